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

typedef struct {
    Job *const *jobs;
    Cancellation *results;
    size_t count;
    /* The scheduler has taken the request, at a site that must not be asked again so soon. */
    bool *trusted;
} Batch;

/* A member that is leaving may be on its way back into the queue, so it is cancelled once. */
static bool has_live_member(const Job *job, bool cancelled_before)
{
    for (size_t i = 0; job->contact == CONTACT_ANSWERED && i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (member->queued && !state_is_over(member->state) &&
            !(member->leaving && cancelled_before))
            return true;
    }
    return false;
}

static bool has_unconfirmed_member(const Job *job)
{
    return job_count_in_state(job, STATE_UNSEEN) > 0;
}

static bool is_being_submitted(const Job *job)
{
    return job->contact == CONTACT_ANSWERED && has_unconfirmed_member(job) &&
           time(NULL) - number_max(job->submitted, job->sent) < SILENT_SECONDS;
}

static bool needs_cancelling(const Batch *batch, size_t at)
{
    return !batch->trusted[at] && has_live_member(batch->jobs[at], batch->results[at].was_live);
}

/* Cancels the job at `first`, with all later ones that the same call can reach. */
static void cancel_group(const Batch *batch, size_t first, bool *done)
{
    const Job *leader = batch->jobs[first];
    Jobs group = {0};
    size_t *places = mem_alloc(batch->count * sizeof *places);
    for (size_t i = first; i < batch->count; i++) {
        Job *job = batch->jobs[i];
        if (needs_cancelling(batch, i) && job->scheduler == leader->scheduler &&
            route_equal(&job->reached, &leader->reached)) {
            places[group.count] = i;
            APPEND(group.items, group.count, job);
        }
    }

    Error error = {0};
    const Driver *driver = driver_of(leader->scheduler, &leader->reached);
    bool taken = driver->cancel(&leader->reached, group.items, group.count, &error);

    for (size_t i = 0; i < group.count; i++) {
        size_t at = places[i];
        done[at] = true;
        batch->results[at].was_live = true;
        batch->results[at].error = taken ? (Error){0} : error;
        batch->trusted[at] = taken && is_set(batch->jobs[at]->poll_seconds);
    }
}

/* Returns the jobs that must be looked at again. */
static Jobs cancel_round(const Batch *batch)
{
    bool *done = mem_alloc(batch->count + 1);
    for (size_t i = 0; i < batch->count; i++)
        if (!done[i] && needs_cancelling(batch, i))
            cancel_group(batch, i, done);

    Jobs open = {0};
    for (size_t i = 0; i < batch->count; i++)
        if ((done[i] && !batch->trusted[i]) || is_being_submitted(batch->jobs[i]))
            APPEND(open.items, open.count, batch->jobs[i]);
    return open;
}

static Error verdict(const Batch *batch, size_t at)
{
    const Job *job = batch->jobs[at];
    const char *label = job_label(job);
    Error error = {0};

    if (job->trouble && job->contact != CONTACT_ANSWERED)
        error_set(&error, STATUS_SCHEDULER, "%s", job->trouble);
    else if (needs_cancelling(batch, at) && batch->results[at].error.message)
        error = batch->results[at].error;
    else if (needs_cancelling(batch, at))
        error_set(&error, STATUS_SCHEDULER, "the scheduler still lists the job %s", label);
    else if (has_unconfirmed_member(job))
        error_set(&error, STATUS_REPLY_LOST,
                  "%s the job %s may yet reach the scheduler; try again in two minutes",
                  job->id ? "part of" : "it is not listed, but", label);
    else if (job_count_in_state(job, STATE_UNKNOWN) == job->member_count && !job->controller)
        error_set(&error, STATUS_SCHEDULER,
                  "nothing was cancelled: this scheduler does not list the job %s, and its record "
                  "does not say which cluster it belongs to",
                  label);
    return error;
}

Cancellation *cancel_jobs(Job *const *jobs, size_t count)
{
    Batch batch = {.jobs = jobs,
                   .results = mem_alloc((count + 1) * sizeof(Cancellation)),
                   .count = count,
                   .trusted = mem_alloc(count + 1)};
    for (size_t i = 0; i < count; i++)
        if (!job_is_submitted(jobs[i]))
            store_ask_to_cancel(jobs[i]);

    /* It asks first, since an id may by now be another job's. */
    follow_refresh(jobs, count, true);

    time_t deadline = time(NULL) + PATIENCE_SECONDS;
    for (int round = 0; round == 0 || time(NULL) < deadline; round++) {
        Jobs open = cancel_round(&batch);
        if (open.count == 0)
            break;

        if (round > 0)
            follow_pause(open.items[0], round);
        for (size_t i = 0; i < open.count; i++)
            store_reload(open.items[i]);
        follow_refresh(open.items, open.count, false);
    }

    for (size_t i = 0; i < count; i++)
        batch.results[i].error = verdict(&batch, i);
    return batch.results;
}
