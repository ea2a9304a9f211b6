/* The files arrive in a folder of their own, and each is put in its place only if that is still
 * safe. So an edit during a long transfer is not lost, and no half file takes a whole one's place.
 */
#include "dispatch/fetch.h"

#include "dispatch/fetch_list.h"
#include "transport/process.h"
#include "transport/project.h"
#include "transport/rsync.h"
#include "util/file.h"
#include "util/mem.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 65536,
    BYTES_IN_KIBIBYTE = 1024
};

typedef struct {
    RemoteFolder folder;
    Ledger ledger;
    /* Where the files arrive. */
    const char *staging;
    /* Links that were not fetched. */
    Strings outward_links;
    FetchResult *result;
} Fetch;

const char *fetch_size_text(Number bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    if (bytes < BYTES_IN_KIBIBYTE)
        return text_count(bytes, "byte");

    double size = (double)bytes / BYTES_IN_KIBIBYTE;
    size_t unit = 0;
    for (; size >= BYTES_IN_KIBIBYTE && unit + 1 < COUNT_OF(units); unit++)
        size /= BYTES_IN_KIBIBYTE;
    return text_format("%.1f %s", size, units[unit]);
}

/* Nothing is here, or only what the remote side has had too. */
static bool may_overwrite(const Fetch *fetch, const char *name)
{
    Stamp here = stamp_here(name);
    if (!here.mode)
        return errno == ENOENT;

    const LedgerEntry *entry = ledger_find(&fetch->ledger, name);
    return entry && stamp_equal(&here, &entry->here);
}

static bool needs_transfer(Fetch *fetch, const Wanted *file)
{
    const LedgerEntry *entry = ledger_find(&fetch->ledger, file->name);
    Stamp here = stamp_here(file->name);
    bool was_in_common = entry && entry->here.mode;
    if (here.mode && was_in_common && stamp_equal(&entry->there, &file->stamp)) {
        strings_add(&fetch->result->unchanged, file->name);
        return false;
    }

    /* One that is alike may turn out to be the same. */
    if (may_overwrite(fetch, file->name) || stamp_is_alike(&here, &file->stamp))
        return true;

    strings_add(&fetch->result->kept, file->name);
    return false;
}

static const char *link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : text_copy(target, (size_t)length);
}

/* Here it would lead to something else, and a later fetch could write through it. */
static bool is_outward_link(const char *path)
{
    const char *target = link_target(path);
    if (!target)
        return false;

    Strings parts = strings_split(target, "/");
    return target[0] == '/' || strings_contain(&parts, "..");
}

static bool have_same_bytes(FILE *one, FILE *other)
{
    char left[CHUNK_BYTES];
    char right[CHUNK_BYTES];
    for (;;) {
        size_t length = fread(left, 1, sizeof left, one);
        if (fread(right, 1, sizeof right, other) != length || memcmp(left, right, length) != 0)
            return false;
        if (length < sizeof left)
            return !ferror(one) && !ferror(other);
    }
}

static bool have_same_content(const char *path, const char *other_path)
{
    const char *target = link_target(path);
    if (target)
        return text_equal(target, link_target(other_path));

    FILE *one = fopen(path, "re");
    FILE *other = fopen(other_path, "re");
    bool same = one && other && have_same_bytes(one, other);
    if (one)
        fclose(one);
    if (other)
        fclose(other);
    return same;
}

static bool run_tool(Strings argv, Error *error)
{
    Command command = {.argv = argv};
    Reply reply;
    if (!process_run(&command, &reply, error))
        return false;

    if (reply.status != 0)
        return FAIL(error, STATUS_USAGE, "%s", text_visible(text_trim(buffer_text(&reply.err))));
    return true;
}

static bool put_in_place(const char *staged, const char *name, bool is_needed_again, Error *error)
{
    if (!path_make_folder(path_folder(name), error))
        return false;
    if (is_needed_again)
        return run_tool(STRINGS("cp", "-aT", "--remove-destination", "--", staged, name), error);
    if (rename(staged, name) == 0)
        return true;

    /* A folder here may be a link to another disk. */
    if (errno == EXDEV)
        return run_tool(STRINGS("mv", "-fT", "--", staged, name), error);
    return FAIL(error, STATUS_USAGE, "cannot write '%s': %s", text_visible(name), strerror(errno));
}

/* A file of the project stays one, so that --sync sends the next edit of it. */
static void record(Fetch *fetch, const Wanted *file)
{
    const LedgerEntry *old = ledger_find(&fetch->ledger, file->name);
    bool is_of_project = old && old->source != SOURCE_FETCHED;
    ledger_put(&fetch->ledger,
               (LedgerEntry){.name = file->name,
                             .source = is_of_project ? SOURCE_SHARED : SOURCE_FETCHED,
                             .here = stamp_here(file->name),
                             .there = file->stamp});
}

static bool place(Fetch *fetch, const Wanted *file, bool is_needed_again, Error *error)
{
    FetchResult *result = fetch->result;
    const char *staged = path_join(fetch->staging, file->source);
    Stamp arrived = stamp_here(staged);
    Stamp here = stamp_here(file->name);

    /* The job has removed it meanwhile. */
    if (!stamp_is_file(&arrived))
        return true;

    if (is_outward_link(staged)) {
        strings_add(&fetch->outward_links, file->name);
    } else if (may_overwrite(fetch, file->name)) {
        if (!put_in_place(staged, file->name, is_needed_again, error))
            return false;
        record(fetch, file);
        strings_add(&result->fetched, file->name);
        result->bytes += arrived.size;
    } else if (stamp_is_alike(&here, &arrived) && have_same_content(staged, file->name)) {
        record(fetch, file);
        strings_add(&result->unchanged, file->name);
    } else {
        strings_add(&result->kept, file->name);
    }
    return true;
}

/* Git must pass over what an interrupted fetch leaves. */
static bool receive(const Fetch *fetch, const WantedFiles *files, Error *error)
{
    Strings sources = {0};
    Number bytes = 0;
    for (size_t i = 0; i < files->count; i++) {
        strings_add(&sources, files->items[i].source);
        bytes += files->items[i].stamp.size;
    }

    if (!path_make_folder(fetch->staging, error) ||
        !file_write(path_join(fetch->staging, ".gitignore"), "*\n", FILE_ORDINARY, error))
        return false;

    fprintf(stderr, "fetching %s (%s) from %s\n", text_count((Number)files->count, "file"),
            fetch_size_text(bytes), tree_place(&fetch->folder));
    RemoteFolder root = fetch_root(&fetch->folder);
    return rsync_receive(fetch->staging, &root, &sources, error);
}

static int compare_sources(const void *left, const void *right)
{
    return strcmp(((const Wanted *)left)->source, ((const Wanted *)right)->source);
}

/* Through links, one remote file may be wanted under several names. */
static bool place_all(Fetch *fetch, WantedFiles *files, Error *error)
{
    qsort(files->items, files->count, sizeof *files->items, compare_sources);
    for (size_t i = 0; i < files->count; i++) {
        const Wanted *file = &files->items[i];
        bool is_needed_again = i + 1 < files->count && compare_sources(file, file + 1) == 0;
        if (!place(fetch, file, is_needed_again, error))
            return false;
    }

    strings_sort(&fetch->result->fetched);
    return run_tool(STRINGS("rm", "-rf", "--", fetch->staging), error);
}

static bool transfer(Fetch *fetch, const WantedFiles *wanted, Error *error)
{
    WantedFiles files = {0};
    for (size_t i = 0; i < wanted->count; i++)
        if (needs_transfer(fetch, &wanted->items[i]))
            APPEND(files.items, files.count, wanted->items[i]);
    if (files.count == 0)
        return true;

    fetch->staging = text_format(PROJECT_STAGING "%s", path_base(fetch->ledger.path));
    if (!receive(fetch, &files, error))
        return false;

    bool placed = place_all(fetch, &files, error);
    return ledger_save(&fetch->ledger, error) && placed;
}

bool fetch_job(const Jobs *tries, const Strings *paths, FetchResult *result, Strings *notes,
               Error *error)
{
    const Job *job = jobs_latest(tries);
    *result = (FetchResult){0};
    Fetch fetch = {.result = result};
    WantedFiles wanted;
    if (!rsync_check("fetch", error) ||
        !tree_open(job->reached.ssh, job->folder, false, &fetch.folder, error) ||
        !fetch_list(tries, &fetch.folder, paths, &wanted, notes, error))
        return false;

    bool done =
        ledger_open(".", &fetch.folder, &fetch.ledger, error) && transfer(&fetch, &wanted, error);
    ledger_close(&fetch.ledger);

    if (fetch.outward_links.count > 0)
        strings_format(notes,
                       "these links may lead out of the job's folder, so they are fetched only if "
                       "you name them: %s",
                       tree_name_some(&fetch.outward_links));
    return done;
}
