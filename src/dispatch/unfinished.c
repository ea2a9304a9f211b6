#include "dispatch/unfinished.h"

#include "dispatch/case_results.h"
#include "dispatch/cases.h"
#include "util/mem.h"
#include "util/shell.h"

bool unfinished_check_over(const Job *job, Error *error)
{
    Number live = 0;
    for (size_t i = 0; i < job->member_count; i++)
        if (job_names_index(job, job->members[i].index) && !state_is_over(job->members[i].state))
            live++;
    if (live == 0)
        return true;

    const char *label = job_label(job);
    if (job->contact != CONTACT_ANSWERED)
        return FAIL(error, STATUS_SCHEDULER, "it is not known whether the job %s has ended: %s",
                    label, job->trouble ? job->trouble : "its scheduler did not answer");

    const char *subject =
        job->indices ? text_format(" has %s that", text_count(live, "member")) : "";
    const char *verb = live > 1 ? "wait or run" : "waits or runs";
    return FAIL(error, STATUS_REFUSED,
                "the job %s%s still %s, so it is not known yet what has failed\n"
                "  'hpcgen wait %s' waits for the end, and 'hpcgen cancel %s' ends it now",
                label, subject, verb, label, label);
}

bool unfinished_has_started(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].host || job->members[i].state == STATE_COMPLETED)
            return true;
    return false;
}

static void add_members(const Job *job, Range *indices, Strings *notes)
{
    Number unknown = 0;
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (!job_names_index(job, member->index) || member->state == STATE_COMPLETED)
            continue;

        APPEND(indices->indices, indices->count, member->index);
        if (member->state == STATE_UNKNOWN)
            unknown++;
    }

    if (unknown > 0)
        strings_format(notes,
                       "the scheduler has forgotten how %s ended, so that is taken as a failure",
                       text_count(unknown, "member"));
}

/* With no results, the job's own end says whether no case or every case is left. */
static bool add_cases_without_results(const Job *job, const Range *all, Range *indices,
                                      Error *error)
{
    State state = job_outcome(job)->state;
    if (state == STATE_COMPLETED)
        return true;

    const char *path = case_results_path(job);
    if (unfinished_has_started(job) || state == STATE_UNKNOWN)
        return FAIL(error, STATUS_USAGE,
                    "there is no %s, so it is not known which cases failed\n"
                    "  if the job ended before its first case, 'hpcgen rerun %s' runs them all",
                    path ? shell_quote(path) : "file of results", job_label(job));

    for (size_t i = 0; i < all->count; i++)
        if (job_names_index(job, all->indices[i]))
            APPEND(indices->indices, indices->count, all->indices[i]);
    return true;
}

static bool add_cases(const Job *job, const Range *all, Range *indices, Strings *notes,
                      Error *error)
{
    if (job->id && !route_sees_files(&job->reached))
        return FAIL(error, STATUS_USAGE,
                    "over REST, hpcgen cannot read which cases failed; name them with --array");

    const Job *cases;
    if (!cases_as_members(job, &cases, error))
        return false;
    if (!cases)
        return add_cases_without_results(job, all, indices, error);

    add_members(cases, indices, notes);
    return true;
}

bool unfinished_indices(const Job *job, Range *indices, Strings *notes, Error *error)
{
    Range all;
    if (!unfinished_check_over(job, error) ||
        !range_parse(job->cases ? job->cases : job->indices, &all, error))
        return false;

    *indices = (Range){.throttle = all.throttle};
    if (job->cases)
        return add_cases(job, &all, indices, notes, error);

    add_members(job, indices, notes);
    return true;
}
