#include "dispatch/cancel.h"

#include "dispatch/follow.h"
#include "sched/driver.h"
#include "util/mem.h"

#include <time.h>

enum {
    PATIENCE_SECONDS = 20,
    /* A submitter that has been silent for so long is not waited for. */
    SILENT_SECONDS = 10
};

/* How far the cancelling of one job has come. */
typedef struct {
    Job *job;
    /* The scheduler has been asked to cancel it: in any round, and in this one. */
    bool asked;
    bool asked_this_round;
    /* Why the latest request failed. Its message is NULL if it did not. */
    Error error;
    /* The scheduler has taken the request, at a site that must not be asked again so soon. */
    bool trusted;
    /* It has a member that was running when it was cancelled; `running` has the indices of such. */
    bool was_running;
    Range running;
} Progress;

/* No member is still on its way to the scheduler. */
static bool is_fully_submitted(const Job *job)
{
    if (!driver_traits(job->scheduler)->members_are_jobs)
        return job->id != NULL;

    const Member *last = job_last_member(job);
    return job_member_id(job, last) || last->state == STATE_NOT_MADE;
}

static bool has_unconfirmed_member(const Job *job)
{
    return job_count_in_state(job_named_part(job), STATE_UNSEEN) > 0;
}

static bool is_being_submitted(const Job *job)
{
    if (job->contact != CONTACT_ANSWERED || !has_unconfirmed_member(job))
        return false;
    return time(NULL) - job_last_sent(job) < SILENT_SECONDS;
}

static bool needs_cancelling(const Progress *progress)
{
    const Job *job = progress->job;
    if (progress->trusted || job->contact != CONTACT_ANSWERED)
        return false;

    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (!member->queued || state_is_over(member->state) || !job_names_index(job, member->index))
            continue;

        /* A member that is leaving may be on its way back into the queue, so it is cancelled
         * once. */
        if (!member->leaving || !progress->asked)
            return true;
    }
    return false;
}

/* A request that was refused, and did not merely fail, would only be refused again. */
static bool is_worth_asking(const Progress *progress)
{
    Status status = progress->error.status;
    return needs_cancelling(progress) && status != STATUS_USAGE && status != STATUS_REFUSED;
}

static bool is_in_grace(const Progress *progress)
{
    const Job *job = progress->job;
    if (progress->trusted || driver_traits(job->scheduler)->grace_seconds == 0)
        return false;

    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].leaving && job_names_index(job, job->members[i].index))
            return true;
    return false;
}

/* Where the scheduler keeps the output, that of a running member goes with it. */
static Strings collect_running(const Progress *progress, bool follows)
{
    if (!progress->was_running)
        return (Strings){0};

    Job part = *progress->job;
    part.named = progress->running;
    return follow_collect_quietly(&part, follows);
}

static void note_running(Progress *progress)
{
    const Job *job = progress->job;
    Job part = *job;
    part.named = (Range){0};
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (member->state != STATE_RUNNING || !job_names_index(job, member->index))
            continue;

        progress->was_running = true;
        if (is_set(member->index))
            job_name_index(&part, member->index);
    }
    progress->running = part.named;
}

static bool share_a_call(const Job *one, const Job *other)
{
    return one->scheduler == other->scheduler && route_equal(&one->reached, &other->reached);
}

/* Cancels the first job, with all later ones that the same call can reach. */
static void cancel_group(Progress *all, size_t count)
{
    const Job *first = all[0].job;
    Jobs jobs = {0};
    Progress **group = mem_alloc(count * sizeof(Progress *));
    for (size_t i = 0; i < count; i++) {
        if (is_worth_asking(&all[i]) && share_a_call(all[i].job, first)) {
            group[jobs.count] = &all[i];
            APPEND(jobs.items, jobs.count, all[i].job);
        }
    }

    jobs_sort(&jobs);
    const Driver *driver = driver_of(first->scheduler, &first->reached);
    Error error = {0};
    bool taken = driver->cancel(&first->reached, jobs.items, jobs.count, &error);

    for (size_t i = 0; i < jobs.count; i++) {
        Progress *progress = group[i];
        progress->asked = true;
        progress->asked_this_round = true;
        progress->error = taken ? (Error){0} : error;
        progress->trusted = taken && is_set(progress->job->poll_seconds);
    }
}

/* Returns the jobs that must be looked at again. */
static Jobs cancel_round(Progress *all, size_t count)
{
    for (size_t i = 0; i < count; i++)
        all[i].asked_this_round = false;

    for (size_t i = 0; i < count; i++)
        if (!all[i].asked_this_round && is_worth_asking(&all[i]))
            cancel_group(all + i, count - i);

    Jobs open = {0};
    for (size_t i = 0; i < count; i++) {
        bool needs_checking = all[i].asked_this_round && !all[i].trusted;
        if (needs_checking || is_in_grace(&all[i]) || is_being_submitted(all[i].job))
            APPEND(open.items, open.count, all[i].job);
    }
    return open;
}

static void cancel_until_gone(Progress *all, size_t count)
{
    Seconds grace = 0;
    for (size_t i = 0; i < count; i++)
        grace = number_max(grace, driver_traits(all[i].job->scheduler)->grace_seconds);

    time_t deadline = time(NULL) + PATIENCE_SECONDS + grace;
    for (int round = 0;; round++) {
        Jobs open = cancel_round(all, count);
        if (open.count == 0)
            return;

        if (round > 0)
            follow_pause(open.items[0], round);
        for (size_t i = 0; i < open.count; i++)
            store_reload(open.items[i]);
        follow_refresh(open.items, open.count, false);

        if (time(NULL) >= deadline)
            return;
    }
}

static bool check_nothing_is_left(const Progress *progress, Error *error)
{
    const Job *job = progress->job;
    const char *label = job_named_label(job);
    if (job->trouble && job->contact != CONTACT_ANSWERED)
        return FAIL(error, STATUS_SCHEDULER, "%s", job->trouble);

    if (needs_cancelling(progress) || is_in_grace(progress)) {
        if (progress->error.message)
            return FAIL(error, progress->error.status, "%s", progress->error.message);
        return FAIL(error, STATUS_SCHEDULER,
                    "the job %s was told to stop, but the scheduler still lists it", label);
    }

    if (has_unconfirmed_member(job))
        return FAIL(error, STATUS_REPLY_LOST,
                    "%s the job %s may yet reach the scheduler; try again in two minutes",
                    job->id ? "part of" : "it is not listed, but", label);

    bool is_all_unknown = job_count_in_state(job, STATE_UNKNOWN) == job->member_count;
    if (is_all_unknown && !job->controller)
        return FAIL(error, STATUS_SCHEDULER,
                    "nothing was cancelled: this scheduler does not list the job %s, and its "
                    "record does not say which cluster it belongs to",
                    label);
    return true;
}

Cancellation *cancel_jobs(Job *const *jobs, size_t count)
{
    Progress *all = mem_alloc(count * sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i].job = jobs[i];
        if (jobs[i]->named.count == 0 && !is_fully_submitted(jobs[i])) {
            store_ask_to_cancel(jobs[i]);
            jobs[i]->is_fresh = false;
        }
    }

    /* It asks first, since an id may by now be another job's. */
    follow_refresh(jobs, count, true);
    for (size_t i = 0; i < count; i++) {
        if (driver_of(jobs[i]->scheduler, &jobs[i]->reached)->collect && !jobs[i]->trouble)
            note_running(&all[i]);
        collect_running(&all[i], true);
    }
    cancel_until_gone(all, count);

    Cancellation *results = mem_alloc(count * sizeof *results);
    for (size_t i = 0; i < count; i++) {
        results[i].was_live = all[i].asked;
        results[i].notes = collect_running(&all[i], false);
        check_nothing_is_left(&all[i], &results[i].error);
    }
    return results;
}
