#include "dispatch/cases.h"

#include "dispatch/case_results.h"
#include "util/mem.h"

#include <signal.h>
#include <string.h>

enum {
    /* As timeout(1) has it. */
    STATUS_OF_TIME_LIMIT = 124,
    /* Of a case that did not succeed, and has no status of its own. */
    STATUS_OF_NO_END = 1
};

static void set_end(Member *member, State state, Number status, const char *reason)
{
    member->state = state;
    member->status = status;
    member->reason = reason;
}

/* The case was still running when the whole job stopped, if it has. */
static void share_end(const Member *whole, Member *member)
{
    if (!state_is_over(whole->state)) {
        member->state = STATE_RUNNING;
        return;
    }

    Cause cause = member_cause(whole);
    State state = cause == CAUSE_NONE ? STATE_FAILED : whole->state;
    Number status = whole->status > 0 ? whole->status : STATUS_OF_NO_END;
    bool job_tells_why = cause != CAUSE_NONE && cause != CAUSE_STATUS && !whole->approximate;
    set_end(member, state, status,
            job_tells_why ? whole->reason : "the job ended before the case did");
}

/* The scheduler signals every process, so a worker may record that as the case's own end. */
static bool was_killed_with_job(const Member *whole, Number status)
{
    bool was_killed = status == SIGNAL_STATUS_BASE + SIGKILL;
    if (member_cause(whole) == CAUSE_OUT_OF_MEMORY)
        return was_killed;

    bool was_stopped = whole->state == STATE_TIMED_OUT || whole->state == STATE_CANCELLED;
    return was_stopped && (was_killed || status == SIGNAL_STATUS_BASE + SIGTERM);
}

/* A program that does not handle --signal dies of it. A crash gives none of these signals. */
static bool died_of_warning(const CaseRow *row)
{
    static const int warnings[] = {SIGUSR1, SIGUSR2, SIGTERM, SIGINT,
                                   SIGHUP,  SIGQUIT, SIGALRM, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        if (row->status == SIGNAL_STATUS_BASE + warnings[i])
            return row->signalled;
    return false;
}

static void take_row(const Member *whole, const CaseRow *row, Member *member)
{
    member->host = row->host;
    member->elapsed = row->elapsed;
    member->nodes = 1;
    set_end(member, STATE_UNSEEN, UNSET, NULL);

    if (row->progress == CASE_TIMED_OUT)
        set_end(member, STATE_TIMED_OUT, STATUS_OF_TIME_LIMIT, REASON_CASE_LIMIT);
    else if (row->progress == CASE_STARTED || was_killed_with_job(whole, row->status))
        share_end(whole, member);
    else if (died_of_warning(row))
        set_end(member, STATE_TIMED_OUT, row->status, "--signal ended it before the time limit");
    else if (row->status != 0)
        set_end(member, STATE_FAILED, row->status, NULL);
    else if (row->signalled)
        set_end(member, STATE_TIMED_OUT, STATUS_OF_TIME_LIMIT,
                "it got --signal, and may only have saved its state");
    else
        set_end(member, STATE_COMPLETED, 0, NULL);
}

/* NULL if the record's cases are damaged. */
static Job *unstarted_cases(const Job *packed, Error *error)
{
    Job *cases = job_copy(packed);
    cases->indices = packed->cases;
    cases->output = packed->case_output;
    cases->error = packed->case_error;
    cases->case_counts = NULL;
    cases->cases_timed_out = false;
    if (!job_make_members(cases, error))
        return NULL;

    bool is_over = job_is_over(packed);
    for (size_t i = 0; i < cases->member_count; i++) {
        Member *member = &cases->members[i];
        member->id = packed->id;
        member->state = STATE_WAITING;
        if (is_over)
            set_end(member, STATE_NOT_MADE, STATUS_OF_NO_END, "it did not start");
    }
    return cases;
}

bool cases_as_members(const Job *packed, const Job **cases, Error *error)
{
    *cases = NULL;
    const char *results;
    if (!case_results_read(packed, &results, error))
        return false;
    if (!results)
        return true;

    *cases = unstarted_cases(packed, error);
    if (!*cases)
        return false;

    /* A case's last row counts. */
    char *rest = text_copy(results, strlen(results));
    while (rest) {
        CaseRow row;
        if (!case_results_parse_row(strsep(&rest, "\n"), &row))
            continue;

        Member *member = job_member(*cases, row.index);
        if (member)
            take_row(&packed->members[0], &row, member);
    }
    return true;
}

void cases_count(Job *packed)
{
    const Job *cases;
    Error ignored;
    if (!case_results_read(packed, &packed->case_rows, &ignored) || !packed->case_rows)
        return;
    if (!cases_as_members(packed, &cases, &ignored))
        return;

    packed->case_counts = job_counts(cases);
    packed->cases_timed_out = job_outcome(cases)->state == STATE_TIMED_OUT;
}

/* For a job whose results cannot be read. NULL if the record's cases are damaged. */
static const Job *cases_without_results(const Job *packed)
{
    Error ignored;
    Job *cases = unstarted_cases(packed, &ignored);
    const Member *whole = &packed->members[0];
    bool may_have_run = whole->host || whole->state == STATE_UNKNOWN;
    if (!cases || !job_is_over(packed) || !may_have_run)
        return cases;

    for (size_t i = 0; i < cases->member_count; i++)
        set_end(&cases->members[i], STATE_UNKNOWN, UNSET, "the job's results cannot be read");
    return cases;
}

const Job *cases_named_part(const Job *job)
{
    if (!job->cases || job->named.count == 0)
        return job_named_part(job);

    const Job *cases;
    Error ignored;
    if (!cases_as_members(job, &cases, &ignored) || !cases)
        cases = cases_without_results(job);
    return job_named_part(cases ? cases : job);
}
