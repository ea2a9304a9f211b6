#include "sched/driver.h"

#include "sched/kubernetes/collect.h"
#include "sched/kubernetes/kept.h"
#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/parts.h"
#include "sched/kubernetes/spread.h"
#include "sched/kubernetes/state.h"
#include "sched/kubernetes/submit.h"
#include "util/mem.h"

#include <string.h>

enum {
    /* What Kubernetes gives a pod between TERM and KILL. */
    GRACE_SECONDS = 30
};

/* The messages of an object's events that have this reason, oldest first. They last for an hour. */
static Strings events_of(const Kubectl *kubectl, const char *name, const char *reason)
{
    Strings words =
        STRINGS("get", "events", "--sort-by=.lastTimestamp",
                text_format("--field-selector=reason=%s,involvedObject.name=%s", reason, name),
                "--output=jsonpath={range .items[*]}{.message}{\"\\n\"}{end}");
    Reply reply;
    Error ignored;
    if (!kubectl_ask(kubectl, words, &reply, &ignored))
        return (Strings){0};
    return strings_split(buffer_text(&reply.out), "\n");
}

/* A pod that has timed out no longer says that its image could not be pulled. */
static const char *find_pull_error(const Kubectl *kubectl, const ListedJob *listed)
{
    size_t early = 0;
    while (early < listed->pod_count && !kubernetes_pod_timed_out_early(&listed->pods[early]))
        early++;
    if (early == listed->pod_count)
        return NULL;

    /* The deadline itself cancels a pull that was only slow. */
    Strings messages = events_of(kubectl, listed->pods[early].name, "Failed");
    for (size_t i = 0; i < messages.count; i++)
        if (text_starts_with(messages.items[i], "Failed to pull") &&
            !strstr(messages.items[i], "context canceled"))
            return messages.items[i];
    return NULL;
}

/* Only an event says why a Job cannot make its pods, as under a quota. */
static const char *reason_for_no_pod(const Kubectl *kubectl, const Job *job)
{
    if (job_count_in_state(job, STATE_RUNNING) > 0)
        return "it waits for another member to end";

    Strings messages = events_of(kubectl, job->id, "FailedCreate");
    if (messages.count == 0)
        return REASON_NO_POD;
    return text_format("its pod cannot be made: %s",
                       text_visible(messages.items[messages.count - 1]));
}

static void explain_missing_pods(const Kubectl *kubectl, Job *job)
{
    const char *reason = NULL;
    for (size_t i = 0; i < job->member_count; i++) {
        Member *member = &job->members[i];
        if (!member->queued || !text_equal(member->reason, REASON_NO_POD))
            continue;

        if (!reason)
            reason = reason_for_no_pod(kubectl, job);
        member->reason = reason;
        member->blocked = !text_equal(reason, REASON_NO_POD);
    }
}

/* Deleting the Job would lose the results of its pods that have ended. With its deadline past, it
 * ends those that have not, and makes no more. */
static bool stop_job(const Kubectl *kubectl, const char *name, Reply *reply, Error *error)
{
    const char *patch = "--patch={\"metadata\": {\"annotations\": {\"" ANNOTATION_CANCELLED
                        "\": \"yes\"}}, \"spec\": {\"activeDeadlineSeconds\": 1}}";
    return kubectl_ask(kubectl, STRINGS("patch", "job.batch", name, "--type=merge", patch), reply,
                       error);
}

/* They would hold their GPUs until the time limit. */
static void end_hopeless_pods(const Kubectl *kubectl, const ListedJob *listed)
{
    for (size_t i = 0; i < listed->pod_count; i++) {
        const Pod *pod = &listed->pods[i];
        if (!kubernetes_pod_cannot_start(pod))
            continue;

        Strings words = STRINGS("patch", "pod", pod->name,
                                "--patch={\"spec\": {\"activeDeadlineSeconds\": 1}}");
        Reply reply;
        Error ends_at_its_limit;
        if (kubectl_ask(kubectl, words, &reply, &ends_at_its_limit))
            continue;

        /* The Job's other pods have the same image and command, so they cannot start either. */
        if (kubectl_was_forbidden(&reply) && listed->name) {
            stop_job(kubectl, listed->name, &reply, &ends_at_its_limit);
            return;
        }
    }
}

/* A payload's record has one state for all of its pods, so only the transcript knows the end of a
 * pod that went while others still ran. */
static void recall_gone_pods(const Job *job, ListedJob *listed)
{
    if (job->indices || listed->pod_count == 1)
        return;

    for (size_t i = 0; i < listed->pod_count; i++) {
        Pod *pod = &listed->pods[i];
        if (pod->status)
            continue;

        Transcript *transcript = mem_alloc(sizeof *transcript);
        *transcript = kept_transcript(job, i);
        if (!transcript->is_closed || !state_is_decided(transcript->end.state))
            continue;

        pod->node = transcript->node;
        pod->known_end = &transcript->end;
        if (transcript->pod)
            transcript->end.host = transcript->node;
    }
}

static bool query(const Route *route, Job *const *jobs, size_t count, const ForeignSearch *search,
                  Answer *answer, Error *error)
{
    (void)search;
    Kubectl kubectl;
    if (!kubectl_open(route, &kubectl, error))
        return false;

    answer->controller = kubectl.identity;

    /* A context that now leads to another cluster is not used. */
    Jobs own = {0};
    for (size_t i = 0; i < count; i++)
        if (text_equal(jobs[i]->controller, kubectl.identity))
            APPEND(own.items, own.count, jobs[i]);
    if (own.count == 0)
        return true;

    ListedJob *listed;
    Reply reply;
    if (!kubernetes_list(&kubectl, own.items, own.count, &listed, &reply, error)) {
        answer->outage = kubectl_met_outage(&reply);
        return false;
    }

    for (size_t i = 0; i < own.count; i++) {
        kubernetes_open_gates(&kubectl, &listed[i]);
        end_hopeless_pods(&kubectl, &listed[i]);
        recall_gone_pods(own.items[i], &listed[i]);
        listed[i].pull_error = find_pull_error(&kubectl, &listed[i]);
        kubernetes_apply(&listed[i], own.items[i]);
        explain_missing_pods(&kubectl, own.items[i]);
    }
    return true;
}

/* For a Job that was deleted without its pods. */
static bool delete_orphans(const Kubectl *kubectl, const Job *job, Reply *reply, Error *error)
{
    Strings words =
        STRINGS("delete", "pods", text_format("--selector=" LABEL_TAG "=%s", job->tag),
                "--field-selector=status.phase!=Succeeded,status.phase!=Failed", "--wait=false");
    return kubectl_ask(kubectl, words, reply, error);
}

static bool cancel_job(const Route *route, const Job *job, Error *error)
{
    if (job->named.count > 0)
        return FAIL(error, STATUS_USAGE, "on Kubernetes an array can be cancelled only as a whole");

    Kubectl kubectl;
    if (!kubectl_open_for(route, job, &kubectl, error))
        return false;

    Reply reply;
    if (stop_job(&kubectl, job->id, &reply, error))
        return true;
    if (kubectl_found_nothing(&reply) && delete_orphans(&kubectl, job, &reply, error))
        return true;

    if (kubectl_was_forbidden(&reply))
        return FAIL(error, STATUS_REFUSED, "Kubernetes refused to cancel the job:%s",
                    kubectl_complaint(&reply));
    return false;
}

static bool cancel(const Route *route, Job *const *jobs, size_t count, Error *error)
{
    bool all_taken = true;
    for (size_t i = 0; i < count; i++)
        if (!cancel_job(route, jobs[i], error))
            all_taken = false;
    return all_taken;
}

static const char *parse_id(const char *text)
{
    return text_is_word(text, "-") ? text : NULL;
}

static const char *id_of_member(const Job *job, const Member *member)
{
    (void)member;
    return job->id;
}

static bool is_inside_job(void)
{
    return false;
}

static bool holds_here(const char *value)
{
    (void)value;
    return true;
}

static const DriverTraits traits = {
    .grace_seconds = GRACE_SECONDS,
    .ids = {.parse = parse_id, .of_member = id_of_member, .of_leader = text_verbatim},
    .cluster_variable = {.name = KUBERNETES_VARIABLE,
                         .is_inside_job = is_inside_job,
                         .holds_here = holds_here},
};

const Driver kubernetes_driver = {
    .traits = &traits,
    .command = "kubectl",
    .aim = kubernetes_aim,
    .submit = kubernetes_submit,
    .query = query,
    .cancel = cancel,
    .collect = kubernetes_collect,
    .stand_in = kept_stand_in,
};
