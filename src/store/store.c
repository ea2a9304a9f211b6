#include "store/store.h"

#include "store/folder.h"
#include "store/lock.h"
#include "store/record.h"
#include "transport/files.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/mem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ENDED_KEPT = 20,
    LARGEST_RECORD = 64 << 20,
    TAG_LENGTH = 22,
    /* So many characters from the end of an id name its folder in the archive. */
    FOLDER_NAME_LENGTH = 2
};

static const char *archive_folder(const char *id)
{
    size_t length = strlen(id);
    const char *ending = length > FOLDER_NAME_LENGTH ? id + length - FOLDER_NAME_LENGTH : id;
    return folder_path(text_format("archive/%s", ending));
}

static const char *live_path(const Job *job, const char *extension)
{
    return folder_path(text_format("jobs/%s%s", job->tag, extension));
}

static const char *archived_path(const Job *job, const char *extension)
{
    const char *id = job->id ? job->id : "none";
    return path_join(archive_folder(id), text_format("%s@%s%s", id, job->tag, extension));
}

/* The time comes first, so that tags sort by age. */
const char *store_new_tag(void)
{
    unsigned chance;
    if (getrandom(&chance, sizeof chance, 0) < 0)
        chance = (unsigned)getpid();

    Number now = clock_microseconds();
    return text_format("%09llx%05llx%08x", now / MICROSECONDS_PER_SECOND,
                       now % MICROSECONDS_PER_SECOND, chance);
}

static bool write_record(const char *path, const Job *job, Error *error)
{
    return file_write(path, text_format("%s\n", record_dump(job)), FILE_PRIVATE, error);
}

const char *store_script_path(const Job *job)
{
    return live_path(job, ".sh");
}

bool store_add(const Job *job, const char *script, Error *error)
{
    bool written = folder_make(folder_path("jobs"), error) &&
                   file_write(store_script_path(job), script, FILE_PRIVATE, error) &&
                   write_record(live_path(job, ".json"), job, error);
    if (written)
        return true;

    store_remove(job);
    return FAIL(error, STATUS_USAGE,
                "%s; nothing was submitted, since the job could not be recorded (XDG_STATE_HOME "
                "moves the records)",
                error->message);
}

/* Returns the record's path, or NULL if it is gone. */
static const char *merge_stored(Job *job)
{
    Job without_id = {.tag = job->tag};
    const char *places[] = {live_path(job, ".json"), archived_path(job, ".json"),
                            archived_path(&without_id, ".json")};

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Buffer text;
        Job stored;
        Error damaged;
        if (!file_read_start(places[i], LARGEST_RECORD, &text))
            continue;
        if (record_parse(text.data, &stored, &damaged))
            job_merge(job, &stored);
        return places[i];
    }
    return NULL;
}

Number store_version(const Job *job)
{
    if (job->foreign)
        return UNSET;

    struct stat info;
    if (stat(live_path(job, ".json"), &info) != 0 && stat(archived_path(job, ".json"), &info) != 0)
        return UNSET;

    return (Number)info.st_ino ^ files_modified(&info);
}

void store_reload(Job *job)
{
    if (!job->foreign)
        merge_stored(job);
}

bool store_update(Job *job, Error *error)
{
    const char *lock = live_path(job, ".lock");
    lock_take(lock);

    const char *path = merge_stored(job);
    bool written = !path || write_record(path, job, error);

    lock_release(lock);
    return written;
}

void store_remove(const Job *job)
{
    const char *lock = live_path(job, ".lock");
    lock_take(lock);
    unlink(live_path(job, ".json"));
    unlink(live_path(job, ".sh"));
    unlink(live_path(job, ".cancel"));
    lock_release(lock);
}

void store_ask_to_cancel(const Job *job)
{
    Error ignored;
    file_write(live_path(job, ".cancel"), "", FILE_PRIVATE, &ignored);
}

bool store_cancel_is_asked(const Job *job)
{
    return access(live_path(job, ".cancel"), F_OK) == 0;
}

static bool parse_stored(const char *text, Job *job, Error *error)
{
    if (!record_parse(text, job, error))
        return false;
    if (job->foreign)
        return FAIL(error, STATUS_USAGE, "it is of a job that hpcgen did not submit");
    return true;
}

static void add_record(const char *path, Jobs *jobs)
{
    Buffer text;
    if (!file_read_start(path, LARGEST_RECORD, &text)) {
        /* Another hpcgen may have just archived it. */
        if (errno != ENOENT)
            strings_format(&jobs->notes, "cannot read %s: %s", path, strerror(errno));
        return;
    }

    Error error;
    Job *job = mem_alloc(sizeof *job);
    if (parse_stored(text.data, job, &error))
        APPEND(jobs->items, jobs->count, job);
    else
        strings_format(&jobs->notes, "the record %s is left out: %s", path, error.message);
    mem_free(text.data);
}

static bool add_folder(const char *folder, const char *prefix, const char *suffix, Jobs *jobs,
                       Error *error)
{
    Strings names;
    if (!path_list(folder, &names, error))
        return false;

    for (size_t i = 0; i < names.count; i++) {
        if (text_starts_with(names.items[i], prefix) && text_ends_with(names.items[i], suffix))
            add_record(path_join(folder, names.items[i]), jobs);
        mem_free((char *)names.items[i]);
    }
    mem_free(names.items);
    return true;
}

static bool add_archive(const char *suffix, Jobs *jobs, Error *error)
{
    const char *archive = folder_path("archive");
    Strings folders;
    if (!path_list(archive, &folders, error))
        return false;

    for (size_t i = 0; i < folders.count; i++)
        if (!add_folder(path_join(archive, folders.items[i]), "", suffix, jobs, error))
            return false;
    return true;
}

static int compare_tags(const void *left, const void *right)
{
    return strcmp((*(Job *const *)left)->tag, (*(Job *const *)right)->tag);
}

/* A record that is archived while the folders are read is found twice. */
static void sort_unique(Jobs *jobs)
{
    if (jobs->count < 2)
        return;
    qsort(jobs->items, jobs->count, sizeof(Job *), compare_tags);

    size_t kept = 1;
    for (size_t i = 1; i < jobs->count; i++) {
        if (!text_equal(jobs->items[i]->tag, jobs->items[kept - 1]->tag)) {
            jobs->items[kept] = jobs->items[i];
            kept++;
        }
    }
    jobs->count = kept;
}

bool store_list(bool with_archive, Jobs *jobs, Error *error)
{
    *jobs = (Jobs){0};
    if (!folder_check(error) || !add_folder(folder_path("jobs"), "", ".json", jobs, error))
        return false;
    if (with_archive && !add_archive(".json", jobs, error))
        return false;

    sort_unique(jobs);
    return true;
}

bool store_list_others(const Job *job, Jobs *jobs, Error *error)
{
    const char *folder = folder_path("jobs");
    Strings names;
    *jobs = (Jobs){0};
    if (!folder_check(error) || !path_list(folder, &names, error))
        return false;

    for (size_t i = 0; i < names.count; i++) {
        bool is_own = job->tag && text_starts_with(names.items[i], job->tag);
        if (!is_own && text_ends_with(names.items[i], ".json"))
            add_record(path_join(folder, names.items[i]), jobs);
    }
    sort_unique(jobs);
    return true;
}

static void add_matches(const Jobs *jobs, const char *site, const char *id, Jobs *found)
{
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        if (job_is_on_site(job, site) && (text_equal(job->id, id) || text_equal(job->tag, id)))
            APPEND(found->items, found->count, job);
    }
}

/* An id may be that of several jobs, and has its own folder in the archive. A tag is one job's, and
 * a search for it reads every folder. */
static bool search_archive(const char *id, bool was_found, Jobs *archived, Error *error)
{
    bool is_tag = strlen(id) == TAG_LENGTH && text_is_word(id, "");
    if (is_tag)
        return was_found || add_archive(text_format("@%s.json", id), archived, error);

    bool fits_file_name = text_is_word(id, "_+");
    if (!fits_file_name)
        return true;
    return add_folder(archive_folder(id), text_format("%s@", id), ".json", archived, error);
}

bool store_find(const Jobs *recent, const char *site, const char *id, Jobs *found, Error *error)
{
    *found = (Jobs){0};
    add_matches(recent, site, id, found);

    Jobs archived = {0};
    if (!search_archive(id, found->count > 0, &archived, error))
        return false;

    add_matches(&archived, site, id, found);
    found->notes = archived.notes;
    sort_unique(found);
    return true;
}

static void archive(const Job *job)
{
    Error ignored;
    const char *record = archived_path(job, ".json");
    const char *lock = live_path(job, ".lock");
    if (!folder_make(path_folder(record), &ignored))
        return;

    lock_take(lock);
    if (rename(live_path(job, ".json"), record) == 0) {
        rename(live_path(job, ".sh"), archived_path(job, ".sh"));
        unlink(live_path(job, ".cancel"));
    }
    lock_release(lock);
}

/* Or another rerun of the job that it is a rerun of. */
static bool is_rerun_of_any(const Job *job, const Jobs *others)
{
    const char *first_run = job->origin.first_run;
    for (size_t i = 0; first_run && i < others->count; i++) {
        const Job *other = others->items[i];
        if (text_equal(other->tag, first_run) || text_equal(other->origin.first_run, first_run))
            return true;
    }
    return false;
}

void store_tidy(Jobs *jobs)
{
    size_t ended = jobs->count - jobs_count_live(jobs);
    Jobs staying = {0};
    size_t kept = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        bool is_listed = ended <= ENDED_KEPT || !job_is_over(job);
        if (is_listed) {
            jobs->items[kept] = job;
            kept++;
        } else {
            ended--;
        }

        /* If a rerun went first, the name would mean the earlier run again. */
        if (is_listed || !job->final || is_rerun_of_any(job, &staying))
            APPEND(staying.items, staying.count, job);
        else
            archive(job);
    }
    jobs->count = kept;
}
