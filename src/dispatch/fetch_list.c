#include "dispatch/fetch_list.h"

#include "dispatch/log_set.h"
#include "dispatch/sync.h"
#include "sched/accountant.h"
#include "transport/files.h"
#include "transport/project.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Times are in whole seconds, and the file server has a clock of its own. */
    SLACK_SECONDS = 1,
    NANOSECONDS_PER_SECOND = 1000000000
};

typedef struct {
    const Job *job;
    const RemoteFolder *folder;
    WantedFiles *wanted;
    Strings *notes;
    /* `job` is an earlier try, and the files that changed after it are a later one's. */
    bool is_earlier_try;
} Gathering;

RemoteFolder fetch_root(const RemoteFolder *folder)
{
    return (RemoteFolder){.host = folder->host, .path = "/"};
}

static void add(Gathering *gathering, const char *name, const char *source, Stamp stamp)
{
    Wanted file = {.name = name, .source = source, .stamp = stamp};
    APPEND(gathering->wanted->items, gathering->wanted->count, file);
}

/* Either may be "". */
static const char *joined(const char *folder, const char *name)
{
    if (!*folder || !*name)
        return *name ? name : folder;
    return path_join(folder, name);
}

/* The place of `path` in the job's folder, which is "" for the folder itself; NULL if outside. */
static const char *place_inside(const RemoteFolder *folder, const char *path)
{
    if (text_equal(path, folder->path) || tree_is_below(path, folder->path))
        path += strlen(folder->path);
    else if (path[0] == '/')
        return NULL;
    return tree_inner_name(path + strspn(path, "/"));
}

/* A path outside the job's folder arrives under its own name. */
static bool add_path(Gathering *gathering, const char *path, const char *source, Error *error)
{
    RemoteFolder root = fetch_root(gathering->folder);
    Strings none = {0};
    TreeFiles files;
    if (!tree_search(&root, source, &none, &none, &files, gathering->notes, error))
        return false;

    const char *place = place_inside(gathering->folder, path);
    if (!place)
        place = path_base(source);

    for (size_t i = 0; i < files.count; i++) {
        const TreeFile *file = &files.items[i];
        const char *rest = file->name + strnlen(file->name, strlen(source));
        add(gathering, joined(place, rest + strspn(rest, "/")), file->name, file->stamp);
    }
    return true;
}

static bool add_pattern(Gathering *gathering, const char *pattern, Error *error)
{
    const RemoteFolder *folder = gathering->folder;
    Strings paths;
    if (!tree_expand(folder, pattern, &paths, error))
        return false;
    if (paths.count == 0)
        return FAIL(error, STATUS_USAGE, "there is no %s on %s",
                    shell_quote(path_join(folder->path, pattern)), folder->host);

    Strings sources;
    if (!tree_resolve(folder, &paths, &sources, error))
        return false;

    for (size_t i = 0; i < paths.count; i++)
        if (!add_path(gathering, paths.items[i], sources.items[i], error))
            return false;
    return true;
}

/* A log with the node in its name is looked for, since the node may not be known. */
static bool find_logs(const Job *job, Strings *paths, Error *error)
{
    LogSet logs = {0};
    Strings patterns = {0};
    bool listed = log_set_update(&logs, job_named_part(job), error);
    for (size_t i = 0; i < logs.count; i++) {
        const Log *log = logs.items[i];
        if (log->any_host)
            strings_format(&patterns, "%s", log->any_host);
        strings_format(paths, "%s", log->path);
    }
    log_set_free(&logs);

    Strings found;
    if (!listed || !files_newest(&job->reached, &patterns, &found, error))
        return false;

    for (size_t i = 0; i < found.count; i++)
        if (*found.items[i])
            strings_add(paths, found.items[i]);
    return true;
}

/* The folder that holds all logs outside the job's folder, so that their names differ below it. */
static const char *outside_parent(const RemoteFolder *folder, const Strings *paths,
                                  const Strings *sources)
{
    const char *parent = NULL;
    for (size_t i = 0; i < paths->count; i++) {
        if (place_inside(folder, paths->items[i]))
            continue;

        const char *source = text_format("/%s", sources->items[i]);
        if (!parent)
            parent = path_folder(source);
        while (!tree_is_below(source, parent) && !text_equal(parent, "/"))
            parent = path_folder(parent);
    }
    return parent ? parent + 1 : "";
}

static bool add_logs(Gathering *gathering, Error *error)
{
    const RemoteFolder *folder = gathering->folder;
    RemoteFolder root = fetch_root(folder);
    Strings paths = {0};
    Strings sources;
    TreeFiles files;
    if (!find_logs(gathering->job, &paths, error) ||
        !tree_resolve(folder, &paths, &sources, error) ||
        !tree_look_up(&root, &sources, &files, error))
        return false;

    const char *parent = outside_parent(folder, &paths, &sources);
    for (size_t i = 0; i < paths.count; i++) {
        const char *source = sources.items[i];
        Stamp stamp = tree_stamp(&files, source);
        if (!stamp_is_file(&stamp))
            continue;

        const char *name = place_inside(folder, paths.items[i]);
        if (!name)
            name = source + strlen(parent);
        add(gathering, name + strspn(name, "/"), source, stamp);
    }
    return true;
}

/* Where the scheduler cannot say, it reaches from the submission to now. */
static Period running_period(const Job *job, const RemoteFolder *folder)
{
    Period period = {.start = UNSET, .end = UNSET};
    if (job->scheduler->accountant && job->contact != CONTACT_FAILED)
        period = job->scheduler->accountant->period(&job->reached, job);

    /* A job whose id has come round again shares its rows with an older one. */
    Seconds submitted = job->submitted + folder->clock_lead - SLACK_SECONDS;
    bool is_too_early = is_set(period.start) && period.start < submitted - SLACK_SECONDS;
    if (!is_set(period.start) || is_too_early)
        period.start = submitted;
    if (is_too_early || !job_is_over(job))
        period.end = UNSET;
    return period;
}

/* In a home, the hidden files are those of shells and caches. */
static Strings skipped_paths(const RemoteFolder *folder)
{
    Strings skipped = STRINGS(SYNC_PARENT, "hpcgen-jobs", PROJECT_OWN_FILES "*");
    if (folder->is_home)
        strings_add(&skipped, ".*");
    return skipped;
}

static bool was_sent(const Ledger *ledger, const TreeFile *file)
{
    const LedgerEntry *entry = ledger_find(ledger, file->name);
    return entry && entry->source == SOURCE_SENT && stamp_equal(&entry->there, &file->stamp);
}

static bool is_after(const Stamp *stamp, Seconds end)
{
    return is_set(end) && stamp->time / NANOSECONDS_PER_SECOND > end + SLACK_SECONDS;
}

/* The search goes by the time of any change, since a file that a job unpacks keeps an old one. */
static bool add_written(Gathering *gathering, Error *error)
{
    const Job *job = gathering->job;
    const RemoteFolder *folder = gathering->folder;
    Period period = running_period(job, folder);
    Strings tests = STRINGS("-newerct", text_format("@%lld", period.start - SLACK_SECONDS));
    Strings skipped = skipped_paths(folder);
    Strings itself = STRINGS(".");
    Strings source;
    TreeFiles files;
    if (!tree_resolve(folder, &itself, &source, error) ||
        !tree_search(folder, "", &skipped, &tests, &files, gathering->notes, error))
        return false;

    Ledger sent;
    ledger_read(job->origin.folder ? job->origin.folder : ".", folder, &sent);
    Strings later = {0};
    for (size_t i = 0; i < files.count; i++) {
        const TreeFile *file = &files.items[i];
        if (was_sent(&sent, file))
            continue;

        if (is_after(&file->stamp, period.end))
            strings_add(&later, file->name);
        else
            add(gathering, file->name, joined(source.items[0], file->name), file->stamp);
    }

    if (gathering->is_earlier_try)
        return true;

    if (later.count > 0)
        strings_format(gathering->notes,
                       "these files were written after the job had ended, so they are fetched only "
                       "if you name them: %s",
                       tree_name_some(&later));
    if (job_is_over(job) && !is_set(period.end))
        strings_add(gathering->notes,
                    "the scheduler does not say when the job ended, so files that "
                    "were written there since are included");
    return true;
}

static bool may_have_run(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        bool never_started = member->state == STATE_WAITING || member->state == STATE_NOT_MADE ||
                             member->state == STATE_CANCELLED;
        if (member->host || !never_started)
            return true;
    }
    return false;
}

static int compare_wanted(const void *left, const void *right)
{
    return strcmp(((const Wanted *)left)->name, ((const Wanted *)right)->name);
}

static bool sort_unique(WantedFiles *wanted, Error *error)
{
    if (wanted->count == 0)
        return true;
    qsort(wanted->items, wanted->count, sizeof *wanted->items, compare_wanted);

    size_t kept = 1;
    for (size_t i = 1; i < wanted->count; i++) {
        const Wanted *file = &wanted->items[i];
        const Wanted *previous = &wanted->items[kept - 1];
        if (!text_equal(file->name, previous->name))
            wanted->items[kept++] = *file;
        else if (!text_equal(file->source, previous->source))
            return FAIL(error, STATUS_USAGE,
                        "/%s and /%s would arrive under one name; fetch them by name, into two "
                        "folders",
                        text_visible(previous->source), text_visible(file->source));
    }
    wanted->count = kept;
    return true;
}

static bool add_results(Gathering *gathering, Error *error)
{
    const Job *job = gathering->job;
    if (!may_have_run(job))
        return true;
    if (job->output && !add_logs(gathering, error))
        return false;

    /* Nothing tells which member wrote a file. */
    if (job->named.count > 0) {
        strings_add(gathering->notes, "for one member of an array, only the logs are fetched; to "
                                      "get other files, name them after the job");
        return true;
    }
    return add_written(gathering, error);
}

bool fetch_list(const Jobs *tries, const RemoteFolder *folder, const Strings *paths,
                WantedFiles *wanted, Strings *notes, Error *error)
{
    *wanted = (WantedFiles){0};
    Gathering gathering = {.folder = folder, .wanted = wanted, .notes = notes};
    for (size_t i = 0; i < paths->count; i++)
        if (!add_pattern(&gathering, paths->items[i], error))
            return false;

    for (size_t i = 0; i < tries->count && paths->count == 0; i++) {
        gathering.job = tries->items[i];
        gathering.is_earlier_try = i + 1 < tries->count;
        if (!add_results(&gathering, error))
            return false;
    }
    return sort_unique(wanted, error);
}
