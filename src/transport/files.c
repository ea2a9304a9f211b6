#include "transport/files.h"

#include "transport/remote.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_BYTES = 65536,
    NANOSECONDS_PER_SECOND = 1000000000
};

/* Runs bash code on the route's machine, with `words` as its arguments. */
static bool ask(const Route *route, const char *code, const char *words, Reply *reply, Error *error)
{
    const char *script = text_format("set -- %s\n%s", words, code);
    if (route->ssh)
        return remote_ask(route->ssh, route->folder, script, reply, error);

    Command bash = {.argv = STRINGS("bash", "--norc"), .input = script};
    return process_run(&bash, reply, error);
}

/* The next of the texts in a reply, each of which ends with a NUL. */
static const char *next_text(const Buffer *reply, size_t *offset)
{
    if (*offset >= reply->length)
        return "";

    const char *text = reply->data + *offset;
    *offset += strlen(text) + 1;
    return text;
}

static bool inspect_remote(const Route *route, const char *path, bool search, FileFacts *facts,
                           Error *error)
{
    /* It prints y or n for each of the tests, and then the start of the file. */
    enum {
        TEST_COUNT = 4
    };
    static const char code[] =
        "file=$1\n"
        "if [ -n \"$2\" ]; then file=$(type -P -- \"$1\"); fi\n"
        "for test in e d x w; do if [ -$test \"$file\" ]; then printf y; else printf n; fi; done\n"
        "if [ -f \"$file\" ] && [ -r \"$file\" ]; then head -c \"$3\" <\"$file\"; fi";

    Strings words = STRINGS(path, search ? "search" : "", text_format("%d", FIRST_BYTES));
    Reply reply;
    if (!ask(route, code, shell_join(&words), &reply, error))
        return false;
    if (reply.out.length < TEST_COUNT)
        return FAIL(error, STATUS_SCHEDULER, "%s gave no answer about '%s'", route->ssh,
                    text_visible(path));

    const char *tests = reply.out.data;
    *facts = (FileFacts){.exists = tests[0] == 'y',
                         .is_folder = tests[1] == 'y',
                         .executable = tests[2] == 'y',
                         .writable = tests[3] == 'y'};
    buffer_add_bytes(&facts->start, tests + TEST_COUNT, reply.out.length - TEST_COUNT);
    return true;
}

static FileFacts inspect_here(const char *path)
{
    struct stat info;
    if (!path || stat(path, &info) != 0)
        return (FileFacts){0};

    FileFacts facts = {.exists = true,
                       .is_folder = S_ISDIR(info.st_mode),
                       .executable = access(path, X_OK) == 0,
                       .writable = access(path, W_OK) == 0};
    if (S_ISREG(info.st_mode))
        file_read_start(path, FIRST_BYTES, &facts.start);
    return facts;
}

bool files_inspect(const Route *route, const char *path, bool search, FileFacts *facts,
                   Error *error)
{
    bool is_on_path = search && !strchr(path, '/');
    if (route->ssh)
        return inspect_remote(route, path, is_on_path, facts, error);

    *facts = inspect_here(is_on_path ? path_search(path) : path);
    return true;
}

bool files_is_among(const Route *route, const char *path, const Strings *others, bool *found,
                    Error *error)
{
    *found = false;
    if (!route->ssh) {
        for (size_t i = 0; i < others->count; i++)
            if (path_is_same_file(path, others->items[i]))
                *found = true;
        return true;
    }

    static const char code[] = "for other in \"${@:2}\"; do\n"
                               "    if [ \"$1\" -ef \"$other\" ]; then echo same; fi\n"
                               "done";
    const char *words = text_format("%s %s", shell_quote(path), shell_join(others));
    Reply reply;
    if (!ask(route, code, words, &reply, error))
        return false;

    *found = reply.out.length > 0;
    return true;
}

bool files_make_folders(const Route *route, const Strings *folders, Error *error)
{
    Reply reply;
    if (route->ssh)
        return ask(route, "printf '%s\\0' \"$@\" | xargs -0 mkdir -p --", shell_join(folders),
                   &reply, error);

    for (size_t i = 0; i < folders->count; i++)
        if (!path_make_folder(folders->items[i], error))
            return false;
    return true;
}

Number files_modified(const struct stat *info)
{
    return (Number)info->st_mtim.tv_sec * NANOSECONDS_PER_SECOND + info->st_mtim.tv_nsec;
}

/* Opening a file makes NFS ask the server, where stat alone gives what it has cached. */
static bool fresh_stat(const char *path, struct stat *info)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return stat(path, info) == 0;

    bool found = fstat(file, info) == 0;
    close(file);
    return found;
}

static FileStamp stamp_here(const char *path)
{
    struct stat info;
    if (!fresh_stat(path, &info) || !S_ISREG(info.st_mode))
        return (FileStamp){.size = UNSET};
    return (FileStamp){.size = info.st_size, .modified = files_modified(&info)};
}

/* From seconds with nine decimals, after a point or the locale's comma. */
static Number parse_nanoseconds(const char *seconds)
{
    const char *digits = text_replace(text_replace(seconds, ".", ""), ",", "");
    return strtoll(digits, NULL, 10);
}

static bool stamps_remote(const Route *route, const Strings *paths, FileStamp *stamps, Error *error)
{
    /* It prints the name, the size and the time of each file that exists. */
    static const char code[] =
        "for file; do\n"
        "    if [ -f \"$file\" ]; then true <\"$file\"; printf '%s\\0' \"$file\"; fi\n"
        "done | xargs -0r stat -L --printf '%n\\0%s\\0%.9Y\\0' -- || true";
    Reply reply;
    if (!ask(route, code, shell_join(paths), &reply, error))
        return false;

    size_t offset = 0;
    const char *found = next_text(&reply.out, &offset);
    for (size_t i = 0; i < paths->count; i++) {
        stamps[i] = (FileStamp){.size = UNSET};
        if (text_equal(found, paths->items[i])) {
            stamps[i].size = strtoll(next_text(&reply.out, &offset), NULL, 10);
            stamps[i].modified = parse_nanoseconds(next_text(&reply.out, &offset));
            found = next_text(&reply.out, &offset);
        }
    }
    return true;
}

bool files_stamps(const Route *route, const Strings *paths, FileStamp *stamps, Error *error)
{
    if (route->ssh && paths->count > 0)
        return stamps_remote(route, paths, stamps, error);

    for (size_t i = 0; i < paths->count; i++)
        stamps[i] = stamp_here(paths->items[i]);
    return true;
}

bool files_newest(const Route *route, const Strings *patterns, Strings *paths, Error *error)
{
    static const char code[] =
        "for pattern; do\n"
        "    eval \"files=($pattern)\"; newest=\n"
        "    for file in \"${files[@]}\"; do [[ $file -nt $newest ]] && newest=$file; done\n"
        "    printf '%s\\0' \"$newest\"\n"
        "done";
    Reply reply = {0};
    if (patterns->count > 0 && !ask(route, code, shell_join(patterns), &reply, error))
        return false;

    size_t offset = 0;
    *paths = (Strings){0};
    for (size_t i = 0; i < patterns->count; i++)
        strings_add(paths, next_text(&reply.out, &offset));
    return true;
}

/* As pread, for a path. */
static ssize_t read_at(const char *path, char *bytes, size_t length, off_t offset)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;

    ssize_t got = pread(file, bytes, length, offset);
    int cause = errno;
    close(file);
    errno = cause;
    return got;
}

/* A file that has gone is empty. */
static bool read_here(FilePart *part, Error *error)
{
    char *bytes = mem_alloc_unzeroed((size_t)part->length + 1);
    ssize_t length = read_at(part->path, bytes, (size_t)part->length, part->offset);
    if (length < 0 && errno != ENOENT) {
        const char *cause = strerror(errno);
        return FAIL(error, STATUS_USAGE, "cannot read %s: %s", text_visible(part->path), cause);
    }

    part->bytes = (Buffer){.data = bytes, .length = (size_t)number_max(length, 0)};
    bytes[part->bytes.length] = '\0';
    return true;
}

/* It prints each part, and `end_mark` after each. */
static const char *reading_code(const FilePart *parts, size_t count, const char *end_mark)
{
    Buffer code = {0};
    buffer_format(&code,
                  "part() {\n"
                  "    [ ! -e \"$1\" ] || dd if=\"$1\" skip=\"$2\" count=\"$3\" bs=1M "
                  "iflag=skip_bytes,count_bytes status=none || exit\n"
                  "    printf %%s '%s'\n"
                  "}\n",
                  end_mark);
    for (size_t i = 0; i < count; i++)
        buffer_format(&code, "part %s %lld %lld\n", shell_quote(parts[i].path), parts[i].offset,
                      parts[i].length);
    return buffer_text(&code);
}

static bool read_remote(const Route *route, FilePart *parts, size_t count, Error *error)
{
    const char *end_mark = text_format("<hpcgen-part-%llx>", clock_microseconds());
    Reply reply;
    if (!ask(route, reading_code(parts, count, end_mark), "", &reply, error))
        return false;

    char *rest = reply.out.data;
    for (size_t i = 0; i < count; i++) {
        size_t left = reply.out.length - (size_t)(rest - reply.out.data);
        char *end = memmem(rest, left, end_mark, strlen(end_mark));
        if (!end)
            return FAIL(error, STATUS_SCHEDULER, "the reply of %s was cut short", route->ssh);

        *end = '\0';
        parts[i].bytes = (Buffer){.data = rest, .length = (size_t)(end - rest)};
        rest = end + strlen(end_mark);
    }
    return true;
}

bool files_read(const Route *route, FilePart *parts, size_t count, Error *error)
{
    if (route->ssh && count > 0)
        return read_remote(route, parts, count, error);

    for (size_t i = 0; i < count; i++)
        if (!read_here(&parts[i], error))
            return false;
    return true;
}
