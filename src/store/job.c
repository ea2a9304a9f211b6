#include "store/job.h"

#include "site/site.h"
#include "util/mem.h"
#include "util/range.h"

#include <stdlib.h>
#include <string.h>

const char *const state_names[] = {"unconfirmed", "waiting",  "running",   "unknown",
                                   "completed",   "failed",   "timed out", "out of memory",
                                   "cancelled",   "not made", NULL};

bool job_make_members(Job *job, Error *error)
{
    Range range = {.indices = &(Number){UNSET}, .count = 1};
    if (job->indices && !range_parse(job->indices, &range, error))
        return false;
    job->members = mem_alloc(range.count * sizeof *job->members);
    job->member_count = range.count;
    for (size_t i = 0; i < range.count; i++)
        job->members[i] = (Member){.index = range.indices[i], .status = UNSET};
    return true;
}

Job *job_copy(const Job *job)
{
    size_t size = job->member_count * sizeof *job->members;
    Job *copy = mem_alloc(sizeof *copy);
    *copy = *job;
    copy->members = memcpy(mem_alloc(size), job->members, size);
    return copy;
}

static int compare_index(const void *index, const void *member)
{
    Number wanted = *(const Number *)index, own = ((const Member *)member)->index;
    return (wanted > own) - (wanted < own);
}

Member *job_member(const Job *job, Number index)
{
    return bsearch(&index, job->members, job->member_count, sizeof *job->members, compare_index);
}

const char *job_member_id(const Job *job, const Member *member)
{
    return job->indices ? member->id : job->id;
}

bool state_is_over(State state)
{
    return state >= STATE_UNKNOWN;
}

bool job_is_over(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (!state_is_over(job->members[i].state))
            return false;
    return true;
}

const char *job_label(const Job *job)
{
    return job->id ? job->id : job->tag;
}

size_t job_count_in_state(const Job *job, State state)
{
    size_t count = 0;
    for (size_t i = 0; i < job->member_count; i++)
        count += job->members[i].state == state;
    return count;
}

bool job_has_queued_member(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].queued)
            return true;
    return false;
}

bool job_is_submitted(const Job *job)
{
    const Member *last = &job->members[job->member_count - 1];
    if (job->scheduler == SCHEDULER_FLUX)
        return job_member_id(job, last) || last->state == STATE_NOT_MADE;
    return job->id != NULL;
}

static bool is_known_end(State state)
{
    return state_is_over(state) && state != STATE_UNKNOWN && state != STATE_NOT_MADE;
}

/* Of a failure, accounts either take 128 off the status or give 1. Of a job that was stopped, they
 * may have none. */
bool member_is_refined_by(const Member *member, const Member *exact)
{
    if (!member->approximate || exact->approximate || exact->state != member->state)
        return false;
    return member->state != STATE_FAILED || exact->status % 128 == member->status ||
           member->status == 1;
}

static bool knows_better(const Member *member, const Member *other)
{
    /* That the scheduler has forgotten a job says nothing against an end that was seen. */
    return (is_known_end(member->state) && other->state == STATE_UNKNOWN) ||
           member_is_refined_by(other, member);
}

static void merge_member(Member *member, const Member *other, bool other_is_newer)
{
    const char *id = member->id ? member->id : other->id;
    const char *host = member->host ? member->host : other->host;

    bool other_is_news =
        other_is_newer && other->state != STATE_UNSEEN && !knows_better(member, other);
    if (member->state == STATE_UNSEEN || knows_better(other, member) || other_is_news) {
        member->state = other->state;
        member->status = other->status;
        member->reason = other->reason;
        member->interrupted = other->interrupted;
        member->approximate = other->approximate;
    }

    member->id = id;
    member->host = host;
}

void job_merge(Job *job, const Job *other)
{
    bool other_is_newer = other->asked > job->asked;
    if (!job->id)
        job->id = other->id;
    if (!job->controller)
        job->controller = other->controller;
    if (!job->route.federated)
        job->route.federated = other->route.federated;
    if (other_is_newer)
        job->final = other->final;
    job->asked = number_max(job->asked, other->asked);
    job->sent = number_max(job->sent, other->sent);

    for (size_t i = 0; i < job->member_count && i < other->member_count; i++) {
        Member *member = &job->members[i];
        merge_member(member, &other->members[i], other_is_newer);

        /* It was given up on, and then its submission came through after all. */
        if (member->state == STATE_NOT_MADE && job_member_id(job, member))
            *member = (Member){.index = member->index, .id = member->id, .status = UNSET};
    }
    job->final = job->final && job_is_over(job);
}

/* A chain goes on after these, so only its last link can make them the outcome. */
static bool lets_chain_go_on(const Job *job, const Member *member)
{
    return job->chain && (member->state == STATE_TIMED_OUT || member->interrupted);
}

/* The member with the greatest weight speaks for the job. */
static int weight(const Job *job, const Member *member)
{
    enum {
        SUCCESS,
        LAST_SUCCESS,
        UNKNOWN,
        FAILURE,
        CHAIN_SUCCESS,
        LIVE
    };
    bool last = member == &job->members[job->member_count - 1];

    if (!state_is_over(member->state))
        return LIVE + (int)member->state;
    if (member->state == STATE_COMPLETED && last && job->last_link_decides)
        return CHAIN_SUCCESS;
    if (member->state == STATE_COMPLETED)
        return last ? LAST_SUCCESS : SUCCESS;
    if (lets_chain_go_on(job, member))
        return last ? FAILURE : SUCCESS;
    return member->state == STATE_UNKNOWN ? UNKNOWN : FAILURE;
}

const Member *job_outcome(const Job *job)
{
    const Member *outcome = &job->members[0];
    for (size_t i = 1; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        int difference = weight(job, member) - weight(job, outcome);
        if (difference > 0 || (difference == 0 && !job->chain && member->status > outcome->status))
            outcome = member;
    }
    return outcome;
}

const char *job_detail(const Job *job)
{
    const Member *outcome = job_outcome(job);
    const char *reason = outcome->reason;
    bool last = outcome == &job->members[job->member_count - 1];
    if (job->last_link_decides && last && outcome->status == CHAIN_UNFINISHED)
        reason = "the chain ran out of time before its program had finished";
    if (!reason && outcome->state == STATE_FAILED)
        reason = text_format("exit status %lld", outcome->status);
    if (!job->indices)
        return reason ? reason : "";

    Strings parts = {0};
    for (State state = 0; state < STATE_COUNT; state++) {
        size_t count = job_count_in_state(job, state);
        if (count > 0)
            strings_format(&parts, "%zu %s", count, state_names[state]);
    }
    return text_format("%s%s", strings_join(&parts, ", "),
                       reason ? text_format("; index %lld: %s", outcome->index, reason) : "");
}
