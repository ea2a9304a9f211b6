#include "dispatch/log_set.h"

#include "dispatch/case_results.h"
#include "job/logname.h"
#include "sched/driver.h"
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

/* What writes a log: a member of the job, or one of its packed cases. */
typedef struct {
    Number index;
    const char *id;
    /* NULL if it is not known. */
    const char *host;
    bool ended;
} Author;

typedef struct {
    /* The path under which the log was first found. Its own may change. */
    const char *name;
    Log log;
} Entry;

static const char *kept(const char *text)
{
    return text ? mem_keep(text_format("%s", text)) : NULL;
}

static LogSpelling spelling_of(const Job *job, const Author *author)
{
    const DriverTraits *traits = driver_traits(job->scheduler);
    LogSpelling spelling = {.literal = text_verbatim,
                            .name = job->name,
                            .user = job->user,
                            .array_id = traits->ids.of_leader(job->id),
                            .job_id = author->id,
                            .host = author->host ? author->host : "*",
                            .index = traits->index_of_single_job,
                            .pads = true};
    if (is_set(author->index))
        spelling.index = text_format("%lld", author->index);
    return spelling;
}

/* NULL if the name has a part that is not known. */
static const char *spell_path(const Job *job, const char *pattern, const LogSpelling *spelling)
{
    const char *name = logname_spell(pattern, spelling);
    if (!name || pattern[0] == '/')
        return name;
    return path_join(spelling->literal(job->folder), name);
}

static const char *log_path(const Job *job, const Author *author, const char *pattern)
{
    LogSpelling spelling = spelling_of(job, author);
    return spell_path(job, pattern, &spelling);
}

/* As Log has it. */
static const char *any_host_pattern(const Job *job, const Author *author, const char *pattern)
{
    if (!logname_has(pattern, "N"))
        return NULL;

    LogSpelling spelling = spelling_of(job, author);
    spelling.literal = shell_quote;
    spelling.host = "*";
    return spell_path(job, pattern, &spelling);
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

/* NULL if the set has no such log yet. */
static Log *known_log(const LogSet *set, const char *path)
{
    Entry key = {.name = path};
    Entry **found = tfind(&key, &set->by_name, compare_entries);
    return found ? &(*found)->log : NULL;
}

static void add_log(LogSet *set, const Job *job, const Author *author, const char *pattern)
{
    const char *path = pattern ? log_path(job, author, pattern) : NULL;
    if (!path || text_starts_with(path, "/dev/"))
        return;

    const Driver *driver = driver_of(job->scheduler, &job->reached);
    const char *stand_in = driver->stand_in ? driver->stand_in(job, path) : NULL;
    if (stand_in)
        path = stand_in;

    Log *log = known_log(set, path);
    if (!log)
        log = new_log(set, path, any_host_pattern(job, author, pattern));

    /* Packed cases share the job's id, so only the index tells their logs apart. */
    bool has_one_author = logname_has(pattern, job->cases ? "a" : "aj");
    if (!author->ended || !has_one_author)
        log->rounds_left = ROUNDS_WHILE_LIVE;
    else if (log->rounds_left > ROUNDS_AFTER_END)
        log->rounds_left = ROUNDS_AFTER_END;
}

static void add_case(LogSet *set, const Job *job, const Author *author)
{
    if (!job_names_index(job, author->index))
        return;

    add_log(set, job, author, job->case_output);
    add_log(set, job, author, job->case_error);
}

typedef struct {
    LogSet *set;
    const Job *job;
} CaseAdder;

static void add_case_of_row(const CaseAdder *adder, const char *line, size_t length)
{
    void *mark = mem_mark();
    CaseRow row;
    if (case_results_parse_row(text_copy(line, length), &row)) {
        Author author = {.index = row.index,
                         .id = adder->job->id,
                         .host = row.host,
                         .ended = row.progress != CASE_STARTED};
        add_case(adder->set, adder->job, &author);
    }
    mem_free_since(mark);
}

/* It uses only whole rows. */
static size_t take_results(void *context, const Log *log, const char *bytes, size_t length)
{
    (void)log;
    size_t used = 0;
    for (;;) {
        const char *line = bytes + used;
        const char *end = memchr(line, '\n', length - used);
        if (!end)
            return used;

        add_case_of_row(context, line, (size_t)(end - line));
        used += (size_t)(end - line) + 1;
    }
}

static bool add_started_cases(LogSet *set, const Job *job, bool *has_results, Error *error)
{
    Log *results = &set->results;
    if (!results->path)
        results->path = kept(case_results_path(job));

    CaseAdder adder = {.set = set, .job = job};
    LogSink sink = {.take = take_results, .context = &adder};
    size_t found;
    if (!log_read_new(&job->reached, &results, 1, &sink, &found, error))
        return false;

    *has_results = found > 0;
    return true;
}

static bool add_all_cases(LogSet *set, const Job *job, Error *error)
{
    Range cases;
    if (!range_parse(job->cases, &cases, error))
        return false;

    for (size_t i = 0; i < cases.count; i++) {
        Author author = {.index = cases.indices[i], .id = job->id};
        add_case(set, job, &author);
    }
    return true;
}

/* Without the results, which an older job lacks and a user may remove, any case may have a log. */
static bool add_cases(LogSet *set, const Job *job, Error *error)
{
    if (!job->case_results)
        return add_all_cases(set, job, error);

    bool has_results;
    if (!add_started_cases(set, job, &has_results, error))
        return false;
    if (!has_results && job_is_over(job))
        return add_all_cases(set, job, error);
    return true;
}

/* Until a member starts, a file of its log's name is an earlier job's. */
static bool has_started(const Job *job, const Member *member)
{
    if (member->host)
        return true;

    /* If the scheduler cannot be asked, the files are all there is to go by. */
    if (member->state == STATE_UNSEEN)
        return job->contact != CONTACT_ANSWERED;

    /* An older record, which names no controller, has no hosts either. */
    if (member->state == STATE_CANCELLED)
        return !job->controller && !job->foreign;
    return member->state != STATE_WAITING && member->state != STATE_NOT_MADE;
}

static void add_member(LogSet *set, const Job *job, const Member *member)
{
    void *mark = mem_mark();
    Author author = {.index = member->index,
                     .id = job_member_id(job, member),
                     .host = member->host,
                     .ended = state_is_over(member->state)};
    add_log(set, job, &author, job->output);
    add_log(set, job, &author, job->error);
    mem_free_since(mark);
}

bool log_set_update(LogSet *set, const Job *job, Error *error)
{
    if (!job->id)
        return true;

    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (!job_names_index(job, member->index) || !has_started(job, member))
            continue;

        if (job->cases && !add_cases(set, job, error))
            return false;

        bool names_cases = job->cases && job->named.count > 0;
        if (!names_cases)
            add_member(set, job, member);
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
