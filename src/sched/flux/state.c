#include "sched/flux/state.h"

#include "sched/driver.h"
#include "util/hostlist.h"
#include "util/mem.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Those of FLUX_ROW_FORMAT. */
typedef enum {
    COLUMN_RUN_TIME,
    COLUMN_DURATION,
    COLUMN_NODES,
    COLUMN_ESTIMATE,
    COLUMN_QUEUE,
    COLUMN_ID,
    COLUMN_STATUS,
    COLUMN_RETURN_CODE,
    COLUMN_URGENCY,
    COLUMN_DEPENDENCIES,
    COLUMN_HOSTS,
    COLUMN_EXCEPTION,
    COLUMN_NOTE,
    COLUMN_COUNT,
} Column;

enum {
    /* The return code of a job that never ran. Other negative codes are signals. */
    NEVER_RAN = -128
};

/* With any other status, a job waits. */
static const struct {
    const char *status;
    State state;
} states[] = {
    {"RUN", STATE_RUNNING},   {"CLEANUP", STATE_RUNNING},    {"COMPLETED", STATE_COMPLETED},
    {"FAILED", STATE_FAILED}, {"CANCELED", STATE_CANCELLED}, {"TIMEOUT", STATE_TIMED_OUT},
};

typedef struct {
    const char *type;
    const char *reason;
    /* As in Member. */
    bool interrupted;
} Exception;

static const Exception exceptions[] = {
    {.type = "dependency", .reason = "its dependency can never be met"},
    {.type = "alloc", .reason = "the site can never provide what it asks for"},
    {.type = "node-failure", .reason = REASON_NODE_FAILURE, .interrupted = true},
    {.type = "preempt", .reason = "a job of higher priority took its place", .interrupted = true},
    {.type = "oom", .reason = REASON_OUT_OF_MEMORY},
};

static State state_of(const char *status)
{
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_equal(status, states[i].status))
            return states[i].state;
    return STATE_WAITING;
}

#define REASON_BEGIN "its start time has not come"

static const char *dependency_reason(const char *dependencies)
{
    if (strstr(dependencies, "begin"))
        return REASON_BEGIN;
    if (strstr(dependencies, "after") || strstr(dependencies, "singleton") || !*dependencies)
        return REASON_AWAITS;

    /* flux-accounting holds a job back by giving it dependencies of its own. */
    if (text_starts_with(dependencies, "max-"))
        return text_format("a limit of your bank or its queue is reached (%s)",
                           text_visible(dependencies));
    return text_format("it waits for %s", text_visible(dependencies));
}

/* NULL if nothing holds it back but the scheduler. */
static const char *hindrance(const char *const *row)
{
    if (text_equal(row[COLUMN_STATUS], "DEPEND"))
        return dependency_reason(row[COLUMN_DEPENDENCIES]);
    if (text_equal(row[COLUMN_STATUS], "PRIORITY"))
        return "it has no priority yet; the site may not know your bank";
    if (text_equal(row[COLUMN_URGENCY], "0"))
        return text_format("it is held; 'flux job urgency %s default' releases it",
                           text_visible(row[COLUMN_ID]));
    return NULL;
}

/* Its reason is NULL if the program simply failed. */
static Exception exception_of(const char *const *row)
{
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (text_equal(row[COLUMN_EXCEPTION], exceptions[i].type))
            return exceptions[i];

    const char *note = row[COLUMN_NOTE];
    if (strstr(note, "out of memory"))
        return (Exception){.reason = REASON_OUT_OF_MEMORY};
    if (*note && text_is_utf8(note))
        return (Exception){.reason = text_visible(note)};
    return (Exception){0};
}

static Number exit_status(const char *return_code, State state)
{
    long code = strtol(return_code, NULL, 10);
    if (code <= NEVER_RAN || code > HIGHEST_STATUS)
        return 1;
    if (code < 0)
        return SIGNAL_STATUS_BASE - code;

    /* A job that was stopped never counts as a success. */
    if (code == 0 && state != STATE_COMPLETED)
        return 1;
    return code;
}

/* `Jan02-15:04:05` in UTC. Flux leaves out the year, today's date, and seconds that are 0. */
static Seconds read_begin_date(const char *text)
{
    time_t now = time(NULL);
    struct tm today;
    gmtime_r(&now, &today);

    struct tm date = today;
    date.tm_sec = 0;
    const char *rest = strptime(text, strchr(text, '-') ? "%b%d-%H:%M" : "%H:%M", &date);
    if (!rest)
        return UNSET;
    if (*rest == ':')
        date.tm_sec = (int)strtol(rest + 1, NULL, 10);

    bool is_next_year =
        date.tm_mon < today.tm_mon || (date.tm_mon == today.tm_mon && date.tm_mday < today.tm_mday);
    if (is_next_year)
        date.tm_year++;
    return timegm(&date);
}

/* Such as `after-success=fAbc,begin@15:04`. An older Flux writes `begin-time=SECONDS`. */
static void read_dependencies(const char *text, Member *member)
{
    Strings dependencies = strings_split(text, ",");
    for (size_t i = 0; i < dependencies.count; i++) {
        const char *dependency = dependencies.items[i];
        const char *value = dependency + strcspn(dependency, "=@");
        if (!*value)
            continue;

        const char *id = text_starts_with(dependency, "after") ? flux_plain_id(value + 1) : NULL;
        if (id)
            strings_add(&member->awaited, id);
        else if (text_starts_with(dependency, "begin@"))
            member->expected_start = read_begin_date(value + 1);
        else if (text_starts_with(dependency, "begin-time="))
            member->expected_start = driver_number(value + 1);
    }
}

static void read_wait(const char *const *row, Member *member)
{
    member->reason = hindrance(row);
    member->blocked = member->reason && !text_equal(member->reason, REASON_AWAITS) &&
                      !text_equal(member->reason, REASON_BEGIN);
    member->expected_start = driver_number(row[COLUMN_ESTIMATE]);
    if (!member->reason) {
        member->reason = "it waits for free nodes";
        member->queue = row[COLUMN_QUEUE];
    }

    read_dependencies(row[COLUMN_DEPENDENCIES], member);

    /* While it waits for a job, its start time is only the earliest possible. */
    if (member->expected_start < time(NULL) || member->awaited.count > 0)
        member->expected_start = UNSET;
}

static void apply_row(const char *const *row, Member *member)
{
    State state = state_of(row[COLUMN_STATUS]);
    bool is_over = state_is_over(state);
    const char *host = hostlist_first(row[COLUMN_HOSTS]);
    Seconds duration = driver_number(row[COLUMN_DURATION]);

    /* Flux never runs a job again, so one that has ended is not queued. */
    *member = (Member){.index = member->index,
                       .id = member->id,
                       .state = state,
                       .status = is_over ? exit_status(row[COLUMN_RETURN_CODE], state) : UNSET,
                       .host = host,
                       .elapsed = host ? driver_number(row[COLUMN_RUN_TIME]) : UNSET,
                       .time_limit = duration > 0 ? duration : UNSET,
                       .nodes = driver_number(row[COLUMN_NODES]),
                       .node_list = host ? row[COLUMN_HOSTS] : NULL,
                       .expected_start = UNSET,
                       .listed = true,
                       .queued = !is_over,
                       .leaving = text_equal(row[COLUMN_STATUS], "CLEANUP")};

    if (state == STATE_WAITING) {
        read_wait(row, member);
    } else if (member->leaving && text_equal(row[COLUMN_EXCEPTION], "cancel")) {
        member->reason = "it was cancelled, and its processes are being ended";
    } else if (state == STATE_TIMED_OUT) {
        member->reason = "it reached its time limit";
    } else if (state == STATE_FAILED) {
        Exception exception = exception_of(row);
        member->reason = exception.reason;
        member->interrupted = exception.interrupted;
    }
}

/* An object that has, for each id, the offset of its row in `text`. */
static json_t *index_rows(const char *text)
{
    json_t *offsets = json_object();
    for (const char *line = text; line; line = text_next_line(line)) {
        const char *row[COLUMN_COUNT];
        if (driver_split_row(line, row, COLUMN_COUNT))
            json_object_set_new_nocheck(offsets, row[COLUMN_ID], json_integer(line - text));
    }
    return offsets;
}

static void apply_to_job(const char *text, const json_t *offsets, Job *job)
{
    for (size_t i = 0; i < job->member_count; i++) {
        Member *member = &job->members[i];
        const char *id = job_member_id(job, member);
        const json_t *offset = id ? json_object_get(offsets, id) : NULL;

        const char *row[COLUMN_COUNT];
        if (offset && driver_split_row(text + json_integer_value(offset), row, COLUMN_COUNT))
            apply_row(row, member);
    }
}

void flux_apply_rows(const char *text, Job *const *jobs, size_t count)
{
    const json_t *offsets = index_rows(text);
    for (size_t i = 0; i < count; i++)
        apply_to_job(text, offsets, jobs[i]);
}

void flux_adopt(Job *job, const char *id, const char *jobspec)
{
    const char *tag = NULL;
    json_int_t index = UNSET;
    int mismatch = json_unpack(json_loads(jobspec, 0, NULL), "{s{s{s{ss,s?I}}}}", "attributes",
                               "user", "hpcgen", "tag", &tag, "index", &index);
    if (mismatch || !text_equal(tag, job->tag))
        return;

    if (!job->indices) {
        job->id = flux_plain_id(id);
        return;
    }

    Member *member = job_member(job, index);
    if (member) {
        member->id = flux_plain_id(id);
        flux_name_array(job);
    }
}
