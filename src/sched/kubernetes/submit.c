#include "sched/kubernetes/submit.h"

#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/spread.h"
#include "sched/kubernetes/writer.h"
#include "util/clock.h"

#include <string.h>

enum {
    TAG_CHARACTERS_IN_NAME = 6,
    /* For so long a submission waits for its pods to be made, to open their gates. */
    GATE_ROUNDS = 20,
    GATE_PAUSE_MS = 250
};

bool kubernetes_aim(Job *job, Error *error)
{
    Kubectl kubectl;
    if (!kubectl_open(&job->route, &kubectl, error))
        return false;

    job->route.setting =
        text_format(KUBERNETES_VARIABLE "=%s %s", kubectl.namespace, kubectl.context);
    job->controller = kubectl.identity;
    return true;
}

/* The printed Job with the record's tag. kubectl changes it here, and asks no server. */
static bool tagged_job(const Kubectl *kubectl, const Submission *submission, const Job *job,
                       const char **manifest, Strings *notes, Error *error)
{
    json_t *patch = json_pack(
        "[oo]", kubernetes_addition("/metadata/labels/" LABEL_TAG, json_string(job->tag)),
        kubernetes_addition("/spec/template/metadata/labels/" LABEL_TAG, json_string(job->tag)));

    /* With a fixed name, not even a request that kubectl repeats can make a second Job. */
    const Plan *plan = submission->plan;
    const char *random_end = job->tag + strlen(job->tag) - TAG_CHARACTERS_IN_NAME;
    const char *name = text_format("%s%s", kubernetes_name_prefix(plan->name), random_end);
    json_array_append_new(patch, kubernetes_addition("/metadata/name", json_string(name)));

    if (plan->nodes > 1 && !kubernetes_plan_spread(kubectl, plan, patch, notes, error))
        return false;

    Strings words = STRINGS("patch", "--local", "--type=json", "--output=json",
                            text_format("--filename=%s", submission->script_path),
                            text_format("--patch=%s", json_dumps(patch, JSON_COMPACT)));
    Reply reply;
    if (!kubectl_ask(kubectl, words, &reply, error))
        return false;

    *manifest = buffer_text(&reply.out);
    return true;
}

static bool explain_failure(const Reply *reply, Error *error)
{
    const char *complaint = kubectl_complaint(reply);
    if (!kubectl_met_outage(reply))
        return FAIL(error, STATUS_REFUSED, "Kubernetes refused the job:%s", complaint);

    /* With no connection, nothing was sent. */
    static const char *const unconnected[] = {
        "was refused", "connection refused", "no such host", "no route to host", "x509: ", NULL};
    Status status = driver_says_any(complaint, unconnected) ? STATUS_SCHEDULER : STATUS_REPLY_LOST;
    return FAIL(error, status, "kubectl failed:%s", complaint);
}

static bool create(const Kubectl *kubectl, const char *manifest, Job *job, Strings *notes,
                   Error *error)
{
    /* An old server would drop the fields that it does not know, and then retry failed pods. */
    Strings words = STRINGS("create", "--filename=-", "--validate=strict",
                            "--output=jsonpath={.metadata.name}");
    Command command = driver_command_on(kubectl->route, kubectl_words(kubectl, words));
    command.input = manifest;

    Reply reply;
    if (!route_run(kubectl->route, &command, &reply, error))
        return false;
    if (reply.status != 0)
        return explain_failure(&reply, error);

    const char *name = text_trim(buffer_text(&reply.out));
    if (!text_is_word(name, "-"))
        return FAIL(error, STATUS_REPLY_LOST, "kubectl did not say which Job it made");

    /* Such as that the namespace's policy will refuse the pod. */
    if (reply.err.length > 0)
        strings_format(notes, "kubectl says:%s", kubectl_complaint(&reply));

    job->id = name;
    for (size_t i = 0; i < job->member_count; i++)
        job->members[i].state = STATE_WAITING;
    return true;
}

static void open_gates(const Kubectl *kubectl, Job *job, Strings *notes)
{
    for (int round = 0; round < GATE_ROUNDS; round++) {
        ListedJob *listed;
        Reply reply;
        Error ignored;
        if (!kubernetes_list(kubectl, &job, 1, &listed, &reply, &ignored))
            break;
        if (kubernetes_open_gates(kubectl, listed))
            return;
        clock_pause(GATE_PAUSE_MS);
    }
    strings_add(notes, "not all of the pods have been made yet, and one that is made later starts "
                       "only when hpcgen next looks at the job; keep 'hpcgen wait' running");
}

bool kubernetes_submit(const Submission *submission, Job *job, Strings *notes, Error *error)
{
    Kubectl kubectl;
    const char *manifest;
    if (!kubectl_open_for(&job->route, job, &kubectl, error) ||
        !tagged_job(&kubectl, submission, job, &manifest, notes, error) ||
        !create(&kubectl, manifest, job, notes, error))
        return false;

    strings_format(notes, "the Job is in the namespace %s of the context %s", kubectl.namespace,
                   text_visible(kubectl.context));
    if (submission->plan->nodes > 1)
        open_gates(&kubectl, job, notes);
    return true;
}
