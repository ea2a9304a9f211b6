#include "sched/kubernetes/state.h"

#include "util/duration.h"
#include "util/hostlist.h"
#include "util/mem.h"
#include "util/shorten.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum {
    /* The statuses that other schedulers give these ends. */
    TIMED_OUT = 124,
    CANCELLED = SIGNAL_STATUS_BASE + SIGTERM,
    /* A pod that stays for so long after its deadline is on a node that does not answer. */
    PATIENCE_SECONDS = 300,
    LONGEST_MESSAGE = 240,
    /* A Job that was made suspended, as under Kueue, and then started has had two versions. */
    GENERATIONS_OF_ONE_START = 2
};

#define REASON_LEAVING "it was cancelled, and its processes are being ended"
#define REASON_POD_GONE "it failed or was evicted, and its pod is gone"

static Seconds time_of(const json_t *object, const char *key)
{
    Seconds seconds = kubernetes_time(kubernetes_text(object, key));
    return seconds > 0 ? seconds : UNSET;
}

/* `lead`, with what Kubernetes says in its own words. */
static const char *explained(const char *lead, const json_t *object)
{
    const char *message = kubernetes_text(object, "message");
    if (!message)
        message = kubernetes_text(object, "reason");
    if (!message)
        return lead;

    /* What follows the scheduler's verdict is only about what else it has tried. */
    const char *end = strstr(message, ". ");
    size_t length = end ? (size_t)(end - message) : strlen(message);
    return text_format("%s: %s", lead,
                       text_visible(shortened(text_copy(message, length), LONGEST_MESSAGE)));
}

static bool holds(const json_t *condition)
{
    return text_equal(kubernetes_text(condition, "status"), "True");
}

bool kubernetes_pod_has_run(const Pod *pod)
{
    return kubernetes_container_state(pod, "running") ||
           is_set(time_of(kubernetes_container_state(pod, "terminated"), "startedAt"));
}

bool kubernetes_may_have_run(const Member *member)
{
    return member->host || member->state == STATE_UNKNOWN ||
           text_equal(member->reason, REASON_POD_GONE);
}

static bool has_timed_out(const Pod *pod)
{
    return text_equal(kubernetes_text(pod->status, "reason"), "DeadlineExceeded");
}

bool kubernetes_pod_timed_out_early(const Pod *pod)
{
    return has_timed_out(pod) && !kubernetes_pod_has_run(pod);
}

static bool has_ended(const Pod *pod)
{
    const char *phase = kubernetes_text(pod->status, "phase");
    return text_equal(phase, "Succeeded") || text_equal(phase, "Failed");
}

/* The kernel may have ended only a child, whose parent then ended with 0. */
static bool ran_out_of_memory(const Pod *pod)
{
    const json_t *end = kubernetes_container_state(pod, "terminated");
    return text_equal(kubernetes_text(end, "reason"), "OOMKilled");
}

bool kubernetes_pod_cannot_start(const Pod *pod)
{
    const json_t *waiting = kubernetes_container_state(pod, "waiting");
    const char *reason = kubernetes_text(waiting, "reason");
    const char *message = kubernetes_text(waiting, "message");
    if (text_equal(reason, "InvalidImageName"))
        return true;

    /* CRI-O finds a missing program while it makes the container, and containerd only later. */
    return text_equal(reason, "CreateContainerError") && message &&
           strstr(message, "executable file");
}

/* NULL if nothing is in the way of the pod. */
static const char *hindrance(const Pod *pod)
{
    const json_t *waiting = kubernetes_container_state(pod, "waiting");
    const char *reason = kubernetes_text(waiting, "reason");
    if (reason && strstr(reason, "Image"))
        return explained("its image cannot be pulled", waiting);
    if (reason && strstr(reason, "Error"))
        return explained("its container cannot be made", waiting);
    if (pod->node)
        return NULL;

    const json_t *scheduled = kubernetes_condition(pod->status, "PodScheduled");
    if (text_equal(kubernetes_text(scheduled, "reason"), "Unschedulable"))
        return explained("no node can take it", scheduled);
    if (text_equal(kubernetes_text(scheduled, "reason"), "SchedulingGated"))
        return "it is held at a scheduling gate";
    return NULL;
}

static void read_wait(const Pod *pod, Member *member)
{
    member->state = STATE_WAITING;
    member->reason = hindrance(pod);
    member->blocked = member->reason != NULL;
    if (!member->blocked)
        member->reason = pod->node ? "its node is pulling the image, or starting the container"
                                   : "it waits for a node";
}

static void end_as(Member *member, State state, Number status, const char *reason)
{
    member->state = state;
    member->status = status;
    member->reason = reason;
}

static void read_failure(const ListedJob *listed, const Pod *pod, Member *member)
{
    const json_t *end = kubernetes_container_state(pod, "terminated");
    const json_t *disruption = kubernetes_condition(pod->status, "DisruptionTarget");
    Number status = number_max(json_integer_value(json_object_get(end, "exitCode")), 1);

    if (kubernetes_pod_timed_out_early(pod) && listed->pull_error) {
        end_as(member, STATE_FAILED, 1,
               text_format("its image could not be pulled: %s",
                           text_visible(shortened(listed->pull_error, LONGEST_MESSAGE))));
    } else if (has_timed_out(pod)) {
        const char *reason = kubernetes_pod_has_run(pod)
                                 ? "it reached its time limit"
                                 : "its time ran out before its image was pulled and started";
        end_as(member, STATE_TIMED_OUT, TIMED_OUT, reason);
    } else if (ran_out_of_memory(pod)) {
        end_as(member, STATE_OUT_OF_MEMORY, status, REASON_OUT_OF_MEMORY);
    } else if (holds(disruption)) {
        end_as(member, STATE_FAILED, status, explained("it was evicted", disruption));
        member->interrupted = true;
    } else if (pod->deadline > 0) {
        end_as(member, STATE_FAILED, status, "its pod was deleted");
    } else if (!kubernetes_pod_has_run(pod)) {
        /* The runtime's message ends with the cause. */
        const char *message = kubernetes_text(end, "message");
        const char *cause = message ? strstr(message, "exec: ") : NULL;
        const char *reason = cause ? text_format("it could not start: %s", text_visible(cause))
                                   : explained("it could not start", end ? end : pod->status);
        end_as(member, STATE_FAILED, status, reason);
    } else {
        end_as(member, STATE_FAILED, status, NULL);
    }
}

static void read_times(const Pod *pod, Member *member)
{
    const json_t *end = kubernetes_container_state(pod, "terminated");
    Seconds start = time_of(end ? end : kubernetes_container_state(pod, "running"), "startedAt");
    Seconds until = end ? time_of(end, "finishedAt") : time(NULL);
    if (!is_set(start))
        return;

    member->host = pod->node;
    member->node_list = pod->node;
    if (is_set(until))
        member->elapsed = number_max(until - start, 0);
}

static void read_end(const ListedJob *listed, const Pod *pod, bool is_cancelled, Member *member)
{
    /* A program that ends well on TERM has still been stopped before its work was done. */
    bool was_stopped = pod->deadline > 0;
    bool has_succeeded = text_equal(kubernetes_text(pod->status, "phase"), "Succeeded");
    if (was_stopped && is_cancelled)
        end_as(member, STATE_CANCELLED, CANCELLED, NULL);
    else if (!was_stopped && has_succeeded && !ran_out_of_memory(pod))
        end_as(member, STATE_COMPLETED, 0, NULL);
    else
        read_failure(listed, pod, member);
}

static void read_pod(const ListedJob *listed, const Pod *pod, Member *member)
{
    /* Deleting a Job with its pods is Kubernetes' own way to cancel. */
    bool is_cancelled = listed->is_cancelled || (!listed->name && pod->deadline > 0);
    bool is_abandoned = pod->deadline > 0 && time(NULL) > pod->deadline + PATIENCE_SECONDS;
    read_times(pod, member);

    if (has_ended(pod)) {
        read_end(listed, pod, is_cancelled, member);
    } else if (kubernetes_pod_cannot_start(pod)) {
        const json_t *waiting = kubernetes_container_state(pod, "waiting");
        end_as(member, STATE_FAILED, 1, explained("it could not start", waiting));
    } else if (is_cancelled && (is_abandoned || !member->host)) {
        end_as(member, STATE_CANCELLED, CANCELLED, NULL);
    } else if (is_abandoned) {
        end_as(member, STATE_FAILED, 1, REASON_NODE_FAILURE);
        member->interrupted = true;
    } else if (member->host) {
        member->state = STATE_RUNNING;
        member->leaving = is_cancelled;
        member->reason = is_cancelled ? REASON_LEAVING : NULL;
    } else {
        read_wait(pod, member);
    }
}

/* What a Job remembers of the pods that have ended. */
typedef struct {
    Range succeeded;
    Range failed;
    bool has_given_up;
} Tally;

/* A Job that is not indexed has one pod, and only counts. */
static Range indices_of(const json_t *status, const char *list_key, const char *count_key)
{
    const char *text = kubernetes_text(status, list_key);
    if (!text && json_integer_value(json_object_get(status, count_key)) > 0)
        text = "0";

    Range range;
    Error ignored;
    return text && range_parse(text, &range, &ignored) ? range : (Range){0};
}

static void read_missing_pod(const ListedJob *listed, const Tally *tally, Number index,
                             Member *member)
{
    /* A Job also counts as a success a pod that was evicted, if its program ended well on TERM. */
    if (!listed->name)
        end_as(member, STATE_UNKNOWN, UNSET, "its Job was deleted before hpcgen saw its end");
    else if (range_has(&tally->succeeded, index) && !listed->is_cancelled)
        end_as(member, STATE_UNKNOWN, UNSET,
               "it ended with 0, but its pod is gone, so it may have been stopped early");
    else if (listed->is_cancelled)
        end_as(member, STATE_CANCELLED, CANCELLED, NULL);
    else if (range_has(&tally->failed, index) || tally->has_given_up)
        end_as(member, STATE_FAILED, 1, REASON_POD_GONE);
    else if (listed->is_suspended)
        end_as(member, STATE_WAITING, UNSET,
               "its Job is suspended; once it is resumed, the program starts from the beginning");
    else
        end_as(member, STATE_WAITING, UNSET, REASON_NO_POD);
}

/* A suspension deletes the pods that run. The Job does not count those, and makes new ones. */
static bool will_be_replaced(const ListedJob *listed, const Tally *tally, Number index)
{
    const Pod *pod = &listed->pods[index];
    bool was_suspended = listed->is_suspended || kubernetes_condition(listed->status, "Suspended");
    bool is_counted = range_has(&tally->succeeded, index) || range_has(&tally->failed, index);
    return was_suspended && !is_counted && pod->deadline > 0 && has_ended(pod);
}

static void note_restart(const ListedJob *listed, const Pod *pod, Member *member)
{
    Seconds resumed =
        time_of(kubernetes_condition(listed->status, "Suspended"), "lastTransitionTime");
    bool may_be_second = listed->generation > GENERATIONS_OF_ONE_START && !listed->is_cancelled &&
                         is_set(resumed) && time_of(pod->status, "startTime") >= resumed;
    if (may_be_second && (member->state == STATE_RUNNING || member->state == STATE_COMPLETED))
        member->reason = "its Job was suspended and resumed, so the program may have run before";
}

Member *kubernetes_pod_states(const ListedJob *listed)
{
    Tally tally = {.succeeded = indices_of(listed->status, "completedIndexes", "succeeded"),
                   .failed = indices_of(listed->status, "failedIndexes", "failed"),
                   .has_given_up = holds(kubernetes_condition(listed->status, "Failed"))};

    Member *members = mem_alloc(listed->pod_count * sizeof *members);
    for (size_t i = 0; i < listed->pod_count; i++) {
        const Pod *pod = &listed->pods[i];
        members[i] = member_unseen(UNSET);
        if (pod->known_end) {
            members[i] = *pod->known_end;
        } else if (!pod->status || will_be_replaced(listed, &tally, (Number)i)) {
            read_missing_pod(listed, &tally, (Number)i, &members[i]);
        } else {
            read_pod(listed, pod, &members[i]);
            note_restart(listed, pod, &members[i]);
        }
    }
    return members;
}

/* Each once. */
static Strings nodes_of(const ListedJob *listed)
{
    Strings nodes = {0};
    for (size_t i = 0; i < listed->pod_count; i++)
        if (listed->pods[i].node)
            strings_add_once(&nodes, listed->pods[i].node);
    return nodes;
}

/* The pod of the highest weight speaks for a payload on several nodes. */
typedef enum {
    WEIGHT_PASSED,
    WEIGHT_UNJUDGED,
    WEIGHT_CANCELLED,
    WEIGHT_FAILED,
    WEIGHT_WAITING,
    WEIGHT_RUNNING,
} Weight;

static Weight weight_of(const Member *member)
{
    if (!state_is_over(member->state))
        return member->state == STATE_RUNNING ? WEIGHT_RUNNING : WEIGHT_WAITING;
    if (member->state == STATE_COMPLETED)
        return WEIGHT_PASSED;
    if (member->state == STATE_CANCELLED)
        return WEIGHT_CANCELLED;
    return member->state == STATE_UNKNOWN || member->status == NO_VERDICT ? WEIGHT_UNJUDGED
                                                                          : WEIGHT_FAILED;
}

static Member whole_of(const ListedJob *listed, const Member *pods)
{
    Member whole = pods[0];
    for (size_t i = 1; i < listed->pod_count; i++)
        if (weight_of(&pods[i]) > weight_of(&whole))
            whole = pods[i];

    for (size_t i = 0; i < listed->pod_count; i++) {
        whole.elapsed = number_max(whole.elapsed, pods[i].elapsed);
        if (!whole.host)
            whole.host = pods[i].host;
    }

    Strings nodes = nodes_of(listed);
    if (whole.host)
        whole.node_list = hostlist_compress(&nodes);

    if (whole.state == STATE_COMPLETED && nodes.count < listed->pod_count) {
        const char *had = text_count((Number)nodes.count, "different node");
        end_as(&whole, STATE_FAILED, NO_VERDICT, text_format("its pods had only %s", had));
    }
    return whole;
}

static void update(const Job *job, Member now, Member *member)
{
    /* An end is final, and a pod that is being cleaned away tells less than the record does. */
    if (state_is_decided(member->state))
        now = *member;
    else if (now.state == STATE_UNKNOWN && text_equal(member->reason, REASON_LEAVING))
        end_as(&now, STATE_CANCELLED, CANCELLED, NULL);

    now.index = member->index;
    now.nodes = job->origin.nodes;
    if (!now.host) {
        now.host = member->host;
        now.node_list = member->node_list;
    }
    if (is_set(job->origin.time) && job->origin.time != UNLIMITED)
        now.time_limit = job->origin.time * SECONDS_PER_MINUTE;

    now.listed = true;
    now.queued = !state_is_over(now.state);
    *member = now;
}

void kubernetes_apply(const ListedJob *listed, Job *job)
{
    if (listed->name)
        job->id = listed->name;
    if (!job->id)
        return;

    Member *pods = kubernetes_pod_states(listed);
    if (!job->indices && listed->pod_count > 1) {
        update(job, whole_of(listed, pods), job->members);
        return;
    }

    for (size_t i = 0; i < job->member_count && i < listed->pod_count; i++)
        update(job, pods[i], &job->members[i]);
}
