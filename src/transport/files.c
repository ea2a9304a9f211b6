#include "transport/files.h"

#include "transport/far.h"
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
    FIRST_BYTES = 65536
};

/* Runs bash code on the route's machine, with `words` as its arguments. */
static bool ask(const Route *route, const char *code, const char *words, Reply *reply, Error *error)
{
    const char *script = text_format("set -- %s\n%s", words, code);
    if (route->ssh)
        return far_ask(route->ssh, route->folder, script, reply, error);

    return process_run(&(Command){.argv = STRINGS("bash", "--norc"), .input = script}, reply,
                       error);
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

static bool inspect_far(const Route *route, const char *path, bool search, FileFacts *facts,
                        Error *error)
{
    static const char code[] =
        "file=$1\n"
        "if [ -n \"$2\" ]; then file=$(type -P -- \"$1\"); fi\n"
        "for test in e d x w; do if [ -$test \"$file\" ]; then printf y; else printf n; fi; done\n"
        "if [ -f \"$file\" ] && [ -r \"$file\" ]; then head -c \"$3\" <\"$file\"; fi";
    Strings words = STRINGS(path, search ? "search" : "", text_format("%d", FIRST_BYTES));
    Reply reply;
    if (!ask(route, code, shell_join(&words), &reply, error))
        return false;
    if (reply.out.length < 4)
        return FAIL(error, STATUS_SCHEDULER, "%s gave no answer about '%s'", route->ssh,
                    text_visible(path));

    const char *tests = reply.out.data;
    *facts = (FileFacts){.exists = tests[0] == 'y',
                         .is_folder = tests[1] == 'y',
                         .executable = tests[2] == 'y',
                         .writable = tests[3] == 'y'};
    buffer_add_bytes(&facts->start, tests + 4, reply.out.length - 4);
    return true;
}

bool files_inspect(const Route *route, const char *path, bool search, FileFacts *facts,
                   Error *error)
{
    search = search && !strchr(path, '/');
    if (route->ssh)
        return inspect_far(route, path, search, facts, error);

    struct stat info;
    *facts = (FileFacts){0};
    if (search)
        path = path_search(path);
    if (!path || stat(path, &info) != 0)
        return true;

    *facts = (FileFacts){.exists = true,
                         .is_folder = S_ISDIR(info.st_mode),
                         .executable = access(path, X_OK) == 0,
                         .writable = access(path, W_OK) == 0};
    if (S_ISREG(info.st_mode))
        file_read_start(path, FIRST_BYTES, &facts->start);
    return true;
}

bool files_is_among(const Route *route, const char *path, const Strings *others, bool *found,
                    Error *error)
{
    *found = false;
    if (!route->ssh) {
        for (size_t i = 0; i < others->count; i++)
            *found |= path_is_same_file(path, others->items[i]);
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

/* Opening a file makes NFS ask the server, where stat alone gives what it has cached. */
static FileStamp stamp_here(const char *path)
{
    struct stat info;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool found = file >= 0 ? fstat(file, &info) == 0 : stat(path, &info) == 0;
    if (file >= 0)
        close(file);
    if (!found || !S_ISREG(info.st_mode))
        return (FileStamp){.size = UNSET};

    return (FileStamp){info.st_size, info.st_mtim.tv_sec * 1000000000LL + info.st_mtim.tv_nsec};
}

static bool stamps_far(const Route *route, const Strings *paths, FileStamp *stamps, Error *error)
{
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
            const char *seconds = next_text(&reply.out, &offset);
            stamps[i].modified =
                strtoll(text_replace(text_replace(seconds, ".", ""), ",", ""), NULL, 10);
            found = next_text(&reply.out, &offset);
        }
    }
    return true;
}

bool files_stamps(const Route *route, const Strings *paths, FileStamp *stamps, Error *error)
{
    if (route->ssh && paths->count > 0)
        return stamps_far(route, paths, stamps, error);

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

static bool read_here(FilePart *part, Error *error)
{
    char *bytes = mem_resize(NULL, (size_t)part->length + 1);
    int file = open(part->path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file >= 0 ? pread(file, bytes, (size_t)part->length, part->offset) : -1;
    int cause = errno;
    if (file >= 0)
        close(file);
    if (length < 0 && cause != ENOENT)
        return FAIL(error, STATUS_USAGE, "cannot read %s: %s", text_visible(part->path),
                    strerror(cause));

    part->bytes = (Buffer){.data = bytes, .length = (size_t)number_max(length, 0)};
    bytes[part->bytes.length] = '\0';
    return true;
}

static bool read_far(const Route *route, FilePart *parts, size_t count, Error *error)
{
    const char *end_mark = text_format("<hpcgen-part-%llx>", clock_microseconds());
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

    Reply reply;
    if (!ask(route, code.data, "", &reply, error))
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
        return read_far(route, parts, count, error);

    for (size_t i = 0; i < count; i++)
        if (!read_here(&parts[i], error))
            return false;
    return true;
}
