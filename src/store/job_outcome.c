/* How a job stands as a whole, and the words for that. */
#include "store/job.h"

/* Of a job's members, the one with the greatest weight speaks for it. */
enum {
    WEIGHT_SUCCESS = 0,
    WEIGHT_LAST_SUCCESS = 1,
    WEIGHT_UNKNOWN = 2,
    WEIGHT_FAILURE = 3,
    WEIGHT_CHAIN_SUCCESS = 4,
    WEIGHT_UNSEEN = 5,
    WEIGHT_WAITING = 6,
    WEIGHT_RUNNING = 7
};

static int weight_of_end(const Job *job, const Member *member)
{
    bool is_last = member == job_last_member(job);
    if (member->state == STATE_COMPLETED) {
        if (!is_last)
            return WEIGHT_SUCCESS;
        return job->last_link_decides ? WEIGHT_CHAIN_SUCCESS : WEIGHT_LAST_SUCCESS;
    }

    /* A chain goes on after these, so only its last link can make them the outcome. */
    if (job->chain && (member->state == STATE_TIMED_OUT || member->interrupted))
        return is_last ? WEIGHT_FAILURE : WEIGHT_SUCCESS;
    return member->state == STATE_UNKNOWN ? WEIGHT_UNKNOWN : WEIGHT_FAILURE;
}

static int weight(const Job *job, const Member *member)
{
    switch (member->state) {
    case STATE_UNSEEN:
        return WEIGHT_UNSEEN;
    case STATE_WAITING:
        return WEIGHT_WAITING;
    case STATE_RUNNING:
        return WEIGHT_RUNNING;
    default:
        return weight_of_end(job, member);
    }
}

/* Between equals, an array has its highest status, and a chain its first link's. */
static bool outweighs(const Job *job, const Member *member, const Member *earlier)
{
    if (weight(job, member) != weight(job, earlier))
        return weight(job, member) > weight(job, earlier);
    return !job->chain && member->status > earlier->status;
}

const Member *job_outcome(const Job *job)
{
    const Member *outcome = &job->members[0];
    for (size_t i = 1; i < job->member_count; i++)
        if (outweighs(job, &job->members[i], outcome))
            outcome = &job->members[i];
    return outcome;
}

State job_state(const Job *job)
{
    const Member *outcome = job_outcome(job);
    bool has_own_cause = outcome->reason && !outcome->approximate;
    if (job->cases_timed_out && outcome->state == STATE_FAILED && !has_own_cause)
        return STATE_TIMED_OUT;
    return outcome->state;
}

/* NULL if there is nothing to say. */
static const char *reason_of(const Job *job, const Member *outcome)
{
    bool decides_chain = job->last_link_decides && outcome == job_last_member(job);
    if (decides_chain && outcome->status == CHAIN_UNFINISHED)
        return "the chain ran out of time before its program had finished";
    if (!outcome->reason && outcome->state == STATE_FAILED)
        return text_format("exit status %lld", outcome->status);
    return outcome->reason;
}

static const char *counted_word(const Job *job, State state)
{
    if (state == STATE_COMPLETED)
        return "done";
    if (state == STATE_NOT_MADE && job->cases)
        return "not run";
    return state_names[state];
}

const char *job_counts(const Job *job)
{
    Strings parts = {0};
    for (State state = 0; state < STATE_COUNT; state++) {
        size_t count = job_count_in_state(job, state);
        if (count > 0)
            strings_format(&parts, "%zu %s", count, counted_word(job, state));
    }
    return strings_join(&parts, ", ");
}

/* The cases explain a job that runs, or that ended with their status. */
static const char *packed_detail(const Job *job, const char *reason)
{
    if (!job->members[0].reason)
        return job->case_counts;
    return text_format("%s; %s", job->case_counts, reason);
}

/* NULL if no member of an array waits. A chain's links always wait for each other. */
static const Member *first_waiting(const Job *job)
{
    for (size_t i = 0; i < job->member_count && !job->chain; i++)
        if (job->members[i].state == STATE_WAITING)
            return &job->members[i];
    return NULL;
}

const char *job_detail(const Job *job)
{
    const Member *outcome = job_outcome(job);
    const char *reason = reason_of(job, outcome);
    if (job->case_counts)
        return packed_detail(job, reason);
    bool is_one_named_member = job->named.count == 1 && job->member_count == 1;
    if (!job->indices || is_one_named_member)
        return reason ? reason : "";

    const Member *waiting = reason ? NULL : first_waiting(job);
    if (waiting) {
        outcome = waiting;
        reason = waiting->reason;
    }

    if (!reason)
        return job_counts(job);
    return text_format("%s; index %lld: %s", job_counts(job), outcome->index, reason);
}
