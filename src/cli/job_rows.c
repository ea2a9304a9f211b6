#include "cli/job_rows.h"

#include "cli/print.h"
#include "dispatch/cases.h"
#include "sched/driver.h"
#include "store/record.h"
#include "store/store.h"
#include "util/duration.h"
#include "util/mem.h"

#include <time.h>

#define NOT_KNOWN "-"

enum {
    MOST_AWAITED_SHOWN = 3
};

static bool is_stale(const Job *job)
{
    return job->contact != CONTACT_ANSWERED && !job_is_over(job);
}

/* The member whose time and nodes stand for the job's: the one that has run longest, of those that
 * run if any does. */
static const Member *longest_member(const Job *job)
{
    const Member *longest = job_outcome(job);
    if (longest->state == STATE_WAITING)
        return longest;

    bool any_runs = longest->state == STATE_RUNNING;
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        bool counts = !any_runs || member->state == STATE_RUNNING;
        if (counts && member->elapsed > longest->elapsed)
            longest = member;
    }
    return longest;
}

/* A record's time is that of its last change, which may be long ago. */
static Seconds time_used(const Job *job)
{
    return is_stale(job) ? UNSET : longest_member(job)->elapsed;
}

static Seconds time_left(const Job *job)
{
    const Member *member = longest_member(job);
    if (job_is_over(job) || is_stale(job) || !is_set(member->time_limit))
        return UNSET;
    return number_max(0, member->time_limit - number_or(member->elapsed, 0));
}

/* Of the member that is expected to start first. */
static Seconds expected_start(const Job *job)
{
    Seconds first = UNSET;
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].state == STATE_WAITING)
            first = number_limit(first, job->members[i].expected_start);
    return first;
}

/* Awaited jobs */

static void add_member_names(json_t *names, const Job *job)
{
    for (size_t i = 0; job->id && i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (member->id)
            json_object_set_new(names, member->id, json_sprintf("%s_%lld", job->id, member->index));
    }
}

/* A scheduler with no arrays waits for each member, under an id that the user never saw. This has,
 * for each such id, the name that the user knows. */
static json_t *member_names(const Jobs *jobs)
{
    json_t *names = json_object();
    for (size_t i = 0; i < jobs->count; i++)
        if (driver_traits(jobs->items[i]->scheduler)->members_are_jobs)
            add_member_names(names, jobs->items[i]);
    return names;
}

/* `*names` is loaded when it is first needed. */
static Strings awaited_jobs(const Job *job, json_t **names)
{
    const Strings *ids = &job_outcome(job)->awaited;
    if (ids->count == 0 || !driver_traits(job->scheduler)->members_are_jobs)
        return *ids;

    if (!*names) {
        Jobs records;
        Error ignored;
        store_list(false, &records, &ignored);
        *names = member_names(&records);
    }

    Strings awaited = {0};
    for (size_t i = 0; i < ids->count; i++) {
        const char *name = json_string_value(json_object_get(*names, ids->items[i]));
        strings_add(&awaited, name ? name : ids->items[i]);
    }
    return awaited;
}

/* "job 12", or "jobs 12, 13, 14 and 2 more". */
static const char *awaited_text(const Strings *awaited)
{
    if (awaited->count == 1)
        return text_format("job %s", awaited->items[0]);

    Strings shown = strings_copy(awaited);
    if (awaited->count > MOST_AWAITED_SHOWN) {
        shown = strings_slice(awaited, 0, MOST_AWAITED_SHOWN);
        strings_format(&shown, "%zu more", awaited->count - MOST_AWAITED_SHOWN);
    }
    return text_format("jobs %s", strings_series(&shown));
}

/* The table */

static const char *date_text(Seconds moment)
{
    time_t seconds = (time_t)moment;
    struct tm parts;

    /* A damaged record can have a time that no calendar holds. */
    if (!localtime_r(&seconds, &parts))
        parts = (struct tm){.tm_mday = 1};

    char text[32];
    strftime(text, sizeof text, "%F %R", &parts);
    return text_format("%s", text);
}

/* In its two largest units: `45s`, `12m05s`, `3h20m`, `2d04h`. */
static const char *time_text(Seconds seconds)
{
    return is_set(seconds) ? duration_figure(seconds) : NOT_KNOWN;
}

static const char *state_text(const Job *job)
{
    State state = job_state(job);
    if (state == STATE_UNSEEN && is_stale(job))
        return state_names[STATE_UNKNOWN];
    if (state == STATE_RUNNING && job->member_count == 1 && job->members[0].leaving)
        return "ending";
    if (!state_is_decided(state))
        return state_names[state];
    return print_coloured(stdout, state == STATE_COMPLETED ? GREEN : RED, state_names[state]);
}

/* The job's detail, with the jobs that it waits for. */
static const char *detail_with_awaited(const Job *job, json_t **names)
{
    const char *detail = job_detail(job);
    Strings awaited = awaited_jobs(job, names);
    if (awaited.count == 0)
        return detail;

    if (text_equal(job_outcome(job)->reason, REASON_AWAITS))
        return text_replace(detail, REASON_AWAITS,
                            text_format("it waits for %s", awaited_text(&awaited)));
    return text_format("%s (%s)", detail, awaited_text(&awaited));
}

static const char *detail_text(const Job *job, json_t **names)
{
    if (is_stale(job))
        return job->contact == CONTACT_ELSEWHERE ? "as last seen; it is on another cluster"
                                                 : "as last seen; the site did not answer";

    const char *detail = detail_with_awaited(job, names);
    Seconds start = expected_start(job);
    if (!is_set(start) || job_outcome(job)->state != STATE_WAITING)
        return detail;
    return text_format("%s%sexpected to start %s", detail, *detail ? "; " : "", date_text(start));
}

static Strings row_of(const Job *job, json_t **names)
{
    Number nodes = longest_member(job)->nodes;
    return STRINGS(job_named_label(job), job_target_name(job), text_visible(job->name),
                   date_text(job->submitted), state_text(job), time_text(time_used(job)),
                   time_text(time_left(job)),
                   is_set(nodes) ? text_format("%lld", nodes) : NOT_KNOWN, detail_text(job, names));
}

void job_rows_print(const Jobs *jobs)
{
    Table table = {0};
    json_t *names = NULL;
    table_add(&table,
              STRINGS("JOB", "TARGET", "NAME", "SUBMITTED", "STATE", "USED", "LEFT", "NODES", ""));
    for (size_t i = 0; i < jobs->count; i++)
        table_add(&table, row_of(cases_named_part(jobs->items[i]), &names));
    table_print(&table, "");
}

const char *job_rows_summary(const Job *part)
{
    const char *label = job_named_label(part);
    const char *state = state_names[job_state(part)];
    const char *detail = job_detail(part);
    if (!*detail)
        return text_format("job %s: %s", label, state);
    return text_format("job %s: %s (%s)", label, state, detail);
}

/* JSON */

static json_t *object_of(const Job *job, json_t **names)
{
    const Member *outcome = job_outcome(job);
    const Member *longest = longest_member(job);
    Strings awaited = awaited_jobs(job, names);
    json_t *object = record_from_job(job);

    /* They may tell of secrets that were given with --env, or were in the environment. */
    json_object_del(object, "request");
    json_object_del(object, "environment");

    json_object_set_new(object, "id", json_text(job->id));
    json_object_set_new(object, "site", json_text(job_site_name(job)));
    json_object_set_new(object, "target", json_text(job_target_name(job)));
    json_object_set_new(object, "foreign", json_boolean(job->foreign));
    json_object_set_new(object, "state", json_string(state_names[job_state(job)]));
    json_object_set_new(object, "detail", json_text(job_detail(job)));
    json_object_set_new(object, "status", json_number_or_null(outcome->status));
    json_object_set_new(object, "stale", json_boolean(is_stale(job)));

    json_object_set_new(object, "elapsed", json_number_or_null(time_used(job)));
    json_object_set_new(object, "time_limit", json_number_or_null(longest->time_limit));
    json_object_set_new(object, "nodes", json_number_or_null(longest->nodes));
    json_object_set_new(object, "node_list", json_text(longest->node_list));
    json_object_set_new(object, "expected_start", json_number_or_null(expected_start(job)));
    json_object_set_new(object, "awaited", json_strings(&awaited));
    json_object_set_new(object, "case_counts", json_text(job->case_counts));

    /* A record always has these, so a script may expect them. */
    static const char *const keys[] = {"tag", "folder", "user", "output"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!json_object_get(object, keys[i]))
            json_object_set_new(object, keys[i], json_null());
    return object;
}

json_t *job_rows_json(const Jobs *jobs)
{
    json_t *all = json_array();
    json_t *names = NULL;
    for (size_t i = 0; i < jobs->count; i++)
        json_array_append_new(all, object_of(cases_named_part(jobs->items[i]), &names));
    return all;
}
