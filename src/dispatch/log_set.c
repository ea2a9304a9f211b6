#include "dispatch/log_set.h"

#include "dispatch/log_read.h"
#include "job/logname.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/range.h"
#include "util/shell.h"

#include <limits.h>
#include <search.h>
#include <string.h>

enum {
    /* A log is looked at a few times more after its writer has ended, since NFS lags. */
    ROUNDS_AFTER_END = 3,
    ROUNDS_WHILE_LIVE = INT_MAX
};

/* A member of the job, or one of its packed cases. */
typedef struct {
    Number index;
    const char *id, *host;
    bool ended;
} Writer;

typedef struct {
    const char *name;
    Log log;
} Entry;

static const char *kept(const char *text)
{
    return text ? mem_keep(text_format("%s", text)) : NULL;
}

/* NULL if the name has a part that is not known. */
static const char *log_path(const Job *job, const Writer *writer, const char *pattern,
                            bool any_host)
{
    const char *array_id = job->id ? text_copy(job->id, strcspn(job->id, "+")) : NULL;
    LogSpelling spelling = {.literal = any_host ? shell_quote : text_verbatim,
                            .name = job->name,
                            .user = job->user,
                            .array_id = array_id,
                            .job_id = writer->id,
                            .host = any_host || !writer->host ? "*" : writer->host,
                            .index = is_set(writer->index) ? text_format("%lld", writer->index)
                                                           : "4294967294",
                            .pads = true};
    const char *name = logname_spell(pattern, &spelling);
    if (!name || pattern[0] == '/')
        return name;
    return path_join(any_host ? shell_quote(job->folder) : job->folder, name);
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(((const Entry *)left)->name, ((const Entry *)right)->name);
}

static Log *new_log(LogSet *set, const char *path, const char *any_host)
{
    Entry *entry = mem_keep(mem_alloc(sizeof *entry));
    entry->name = kept(path);
    entry->log =
        (Log){.path = kept(path), .any_host = kept(any_host), .rounds_left = ROUNDS_WHILE_LIVE};
    tsearch(entry, &set->by_name, compare_entries);

    APPEND(set->items, set->count, &entry->log);
    mem_keep(set->items);
    return &entry->log;
}

static void add_log(LogSet *set, const Job *job, const Writer *writer, const char *pattern)
{
    const char *path = pattern ? log_path(job, writer, pattern, false) : NULL;
    if (!path || text_starts_with(path, "/dev/"))
        return;

    Entry **known = tfind(&(Entry){.name = path}, &set->by_name, compare_entries);
    const char *any_host =
        !known && logname_has(pattern, "N") ? log_path(job, writer, pattern, true) : NULL;
    Log *log = known ? &(*known)->log : new_log(set, path, any_host);

    bool has_one_writer = logname_has(pattern, job->cases ? "a" : "aj");
    if (!writer->ended || !has_one_writer)
        log->rounds_left = ROUNDS_WHILE_LIVE;
    else if (log->rounds_left > ROUNDS_AFTER_END)
        log->rounds_left = ROUNDS_AFTER_END;
}

static void add_case(LogSet *set, const Job *job, const Writer *writer)
{
    add_log(set, job, writer, job->case_output);
    add_log(set, job, writer, job->case_error);
}

typedef struct {
    LogSet *set;
    const Job *job;
} Discovery;

/* A row starts with the index, the status or `running`, the seconds and the host. */
static size_t take_results(void *context, const Log *log, const char *bytes, size_t length)
{
    const Discovery *discovery = context;
    const char *line = bytes;
    (void)log;

    for (const char *end; (end = memchr(line, '\n', length - (size_t)(line - bytes)));
         line = end + 1) {
        void *mark = mem_mark();
        Strings fields = strings_split(text_copy(line, (size_t)(end - line)), "\t");
        Writer writer = {.id = discovery->job->id};
        if (fields.count >= 4 && count_parse(fields.items[0], &writer.index) &&
            text_is_word(fields.items[3], "._-") && !text_equal(fields.items[3], "-")) {
            writer.host = fields.items[3];
            writer.ended = !text_equal(fields.items[1], "running");
            add_case(discovery->set, discovery->job, &writer);
        }
        mem_free_since(mark);
    }
    return (size_t)(line - bytes);
}

static bool add_started_cases(LogSet *set, const Job *job, size_t *found, Error *error)
{
    if (!set->results.path)
        set->results.path =
            kept(log_path(job, &(Writer){.index = UNSET, .id = job->id}, job->case_results, false));

    Discovery discovery = {set, job};
    LogSink sink = {.take = take_results, .context = &discovery};
    return log_read_new(&job->reached, (Log *[]){&set->results}, 1, &sink, found, error);
}

/* Without the results, which an older job lacks and a user may remove, any case may have a log. */
static bool add_cases(LogSet *set, const Job *job, Error *error)
{
    size_t found = 0;
    if (job->case_results && !add_started_cases(set, job, &found, error))
        return false;
    if (found > 0 || (job->case_results && !job_is_over(job)))
        return true;

    Range cases;
    if (!range_parse(job->cases, &cases, error))
        return false;
    for (size_t i = 0; i < cases.count; i++)
        add_case(set, job, &(Writer){.index = cases.indices[i], .id = job->id});
    return true;
}

/* Until a member starts, a file of its log's name is an earlier job's. */
static bool has_started(const Job *job, const Member *member)
{
    if (member->host)
        return true;
    if (member->state == STATE_UNSEEN)
        return job->contact != CONTACT_ANSWERED;

    /* An older record has no hosts. */
    if (member->state == STATE_CANCELLED)
        return !job->controller;
    return member->state != STATE_WAITING && member->state != STATE_NOT_MADE;
}

bool log_set_discover(LogSet *set, const Job *job, Error *error)
{
    for (size_t i = 0; job->id && i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (!has_started(job, member))
            continue;
        if (job->cases && !add_cases(set, job, error))
            return false;

        void *mark = mem_mark();
        Writer writer = {.index = member->index,
                         .id = job_member_id(job, member),
                         .host = member->host,
                         .ended = state_is_over(member->state)};
        add_log(set, job, &writer, job->output);
        add_log(set, job, &writer, job->error);
        mem_free_since(mark);
    }
    return true;
}

static void free_entry(void *node)
{
    Entry *entry = node;
    mem_free((char *)entry->name);
    mem_free((char *)entry->log.path);
    mem_free((char *)entry->log.any_host);
    mem_free(entry);
}

void log_set_free(LogSet *set)
{
    tdestroy(set->by_name, free_entry);
    mem_free(set->items);
    mem_free((char *)set->results.path);
    *set = (LogSet){0};
}
