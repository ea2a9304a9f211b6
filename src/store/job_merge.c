/* Joining what two processes have learnt of one job. */
#include "store/job.h"

static bool knows_better(const Member *member, const Member *other)
{
    /* That the scheduler has forgotten a job says nothing against an end that was seen. */
    bool end_was_seen = state_is_decided(member->state) && member->state != STATE_NOT_MADE;
    if (end_was_seen && other->state == STATE_UNKNOWN)
        return true;
    return member_is_refined_by(other, member);
}

static bool should_take_state(const Member *member, const Member *other, bool other_is_newer)
{
    if (member->state == STATE_UNSEEN || knows_better(other, member))
        return true;
    return other_is_newer && other->state != STATE_UNSEEN && !knows_better(member, other);
}

static void merge_member(Member *member, const Member *other, bool other_is_newer)
{
    if (!member->id)
        member->id = other->id;
    if (!member->host)
        member->host = other->host;

    if (should_take_state(member, other, other_is_newer)) {
        member->state = other->state;
        member->status = other->status;
        member->reason = other->reason;
        member->interrupted = other->interrupted;
        member->approximate = other->approximate;
        member->elapsed = other->elapsed;
        member->time_limit = other->time_limit;
        member->nodes = other->nodes;
        member->node_list = other->node_list;
    }
}

void job_merge(Job *job, const Job *other)
{
    if (!job->id)
        job->id = other->id;
    if (!job->controller)
        job->controller = other->controller;
    if (!job->route.federated)
        job->route.federated = other->route.federated;

    bool other_is_newer = other->asked > job->asked;
    for (size_t i = 0; i < job->member_count && i < other->member_count; i++) {
        Member *member = &job->members[i];
        merge_member(member, &other->members[i], other_is_newer);

        /* It was given up on, and then its submission came through after all. */
        if (member->state == STATE_NOT_MADE && job_member_id(job, member)) {
            const char *id = member->id;
            *member = member_unseen(member->index);
            member->id = id;
        }
    }

    if (other_is_newer)
        job->final = other->final;
    if (other_is_newer && other->case_counts) {
        job->case_counts = other->case_counts;
        job->cases_timed_out = other->cases_timed_out;
    }
    if (!job_is_over(job))
        job->final = false;
    job->asked = number_max(job->asked, other->asked);
    job->sent = number_max(job->sent, other->sent);
}
