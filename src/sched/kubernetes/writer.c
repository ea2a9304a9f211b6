/* A plan as a Job. A pod runs a single job, one member of an array, or a payload on one node. */
#include "sched/kubernetes/writer.h"

#include "sched/kubernetes/container.h"
#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/parts.h"
#include "sched/writer.h"
#include "util/duration.h"
#include "util/hostlist.h"
#include "yaml/emit.h"

#include <ctype.h>
#include <string.h>

enum {
    /* A pod's host name has 63 characters at most, with a random part and an index. */
    LONGEST_NAME = 40,
    /* Each pod has a copy of the script, and the cluster's database has little room. */
    USUAL_PODS_AT_ONCE = 256
};

const char *kubernetes_name_prefix(const char *name)
{
    char *lower = text_copy(name, strnlen(name, LONGEST_NAME));
    for (char *at = lower; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : '-';

    Strings words = strings_split(lower, "-");
    return text_format("%s-", words.count > 0 ? strings_join(&words, "-") : "job");
}

static json_t *labels_of(const Plan *plan)
{
    json_t *labels = json_pack("{ss}", LABEL_MANAGER, "hpcgen");
    const Payload *payload = plan->request.payload;
    if (payload)
        json_object_set_new(labels, LABEL_PAYLOAD, json_string(payload->name));
    return labels;
}

/* Which nodes */

static json_t *selector_of(const Strings *labels)
{
    json_t *selector = json_object();
    for (size_t i = 0; i < labels->count; i++) {
        const char *label = labels->items[i];
        size_t length = strcspn(label, "=");
        const char *value = label[length] ? label + length + 1 : "";
        json_object_set_new(selector, text_copy(label, length), json_text(value));
    }
    return selector;
}

static json_t *tolerations_of(const Strings *taints)
{
    json_t *tolerations = json_array();
    for (size_t i = 0; i < taints->count; i++)
        json_array_append_new(tolerations, json_pack("{sossss}", "key", json_text(taints->items[i]),
                                                     "operator", "Exists", "effect", "NoSchedule"));
    return tolerations;
}

json_t *kubernetes_host_expression(const char *relation, const Strings *hosts)
{
    return json_pack("{ssssso}", "key", LABEL_HOST, "operator", relation, "values",
                     json_strings(hosts));
}

json_t *kubernetes_node_affinity(json_t *expressions)
{
    json_t *terms = json_pack("[{so}]", "matchExpressions", expressions);
    return json_pack("{s{so}}", REQUIRED, "nodeSelectorTerms", terms);
}

static void add_hosts(json_t *expressions, const char *relation, const char *list)
{
    Strings hosts = hostlist_hosts(list);
    if (hosts.count > 0)
        json_array_append_new(expressions, kubernetes_host_expression(relation, &hosts));
}

/* No two running pods of this Job share a node. */
static json_t *anti_affinity(void)
{
    json_t *term = json_pack("{s{s{ss}}}", "labelSelector", "matchLabels", LABEL_MANAGER, "hpcgen");
    json_object_set_new(term, "matchLabelKeys", json_pack("[s]", LABEL_JOB_UID));
    json_object_set_new(term, "topologyKey", json_string(LABEL_HOST));
    return json_pack("{s[o]}", REQUIRED, term);
}

static json_t *affinity_of(const Plan *plan)
{
    json_t *expressions = json_array();
    add_hosts(expressions, "In", plan->nodelist);
    add_hosts(expressions, "NotIn", plan->exclude);

    json_t *affinity = json_object();
    if (json_array_size(expressions) > 0)
        json_object_set_new(affinity, "nodeAffinity", kubernetes_node_affinity(expressions));
    if (plan->nodes > 1)
        json_object_set_new(affinity, "podAntiAffinity", anti_affinity());
    return affinity;
}

static void set_unless_empty(json_t *object, const char *key, json_t *value)
{
    if (json_object_size(value) > 0 || json_array_size(value) > 0)
        json_object_set_new(object, key, value);
}

/* The pod and the Job */

/* The usual 64 MiB is too little for RCCL and PyTorch. What is used counts as the pod's memory. */
static json_t *shared_memory(const Plan *plan)
{
    json_t *folder = json_pack("{ss}", "medium", "Memory");
    if (kubernetes_memory(plan))
        json_object_set_new(folder, "sizeLimit", json_string(kubernetes_memory(plan)));
    return json_pack("{ssso}", "name", SHARED_MEMORY_VOLUME, "emptyDir", folder);
}

static json_t *pod_of(const Plan *plan, json_t *container)
{
    json_t *pod = json_pack("{ss}", "restartPolicy", "Never");

    /* A Job's own deadline would count the wait for a node too. */
    if (plan->time != UNLIMITED)
        json_object_set_new(pod, "activeDeadlineSeconds",
                            json_integer(plan->time * SECONDS_PER_MINUTE));

    set_unless_empty(pod, "nodeSelector", selector_of(&plan->partition->node_labels));
    set_unless_empty(pod, "tolerations", tolerations_of(&plan->partition->taints));
    set_unless_empty(pod, "affinity", affinity_of(plan));

    json_object_set_new(pod, "automountServiceAccountToken", json_false());
    json_object_set_new(pod, "enableServiceLinks", json_false());

    /* As process 1, a program with no handler for TERM would ignore it. */
    json_object_set_new(pod, "shareProcessNamespace", json_true());

    json_object_set_new(pod, "volumes", json_pack("[o]", shared_memory(plan)));
    json_object_set_new(pod, "containers", json_pack("[o]", container));
    return pod;
}

/* No pod is tried again, and one that fails leaves the others to run. */
static json_t *counts_of(const Plan *plan)
{
    if (plan->members.count == 0 && plan->nodes == 1)
        return json_pack("{si}", "backoffLimit", 0);

    Number pods = plan->members.count > 0 ? (Number)plan->members.count : plan->nodes;
    Number at_once = plan->members.count > 0
                         ? number_min(pods, number_or(plan->members.throttle, USUAL_PODS_AT_ONCE))
                         : pods;
    return json_pack("{sssIsIsi}", "completionMode", "Indexed", "completions", pods, "parallelism",
                     at_once, "backoffLimitPerIndex", 0);
}

static bool write_job(const Plan *plan, const char *script, const json_t *names, const char **text,
                      Error *error)
{
    json_t *container;
    if (!kubernetes_container(plan, script, names, &container, error))
        return false;

    json_t *pod_labels = labels_of(plan);
    if (!kubernetes_runs_directly(plan))
        json_object_set_new(pod_labels, LABEL_SCRIPT, json_string("yes"));

    json_t *spec = counts_of(plan);
    json_object_set_new(
        spec, "template",
        json_pack("{s{so}so}", "metadata", "labels", pod_labels, "spec", pod_of(plan, container)));

    json_t *job = json_pack("{ssss}", "apiVersion", "batch/v1", "kind", "Job");
    json_object_set_new(job, "metadata",
                        json_pack("{ssso}", "generateName", kubernetes_name_prefix(plan->name),
                                  "labels", labels_of(plan)));
    json_object_set_new(job, "spec", spec);

    Buffer page = {0};
    buffer_format(&page,
                  "# Generated by hpcgen for %s: %s\n# Start it with: kubectl create -f FILE\n",
                  site_target_name(plan->site, plan->partition), plan_summary(plan));
    if (plan_cpus_per_node(plan) > plan->tasks_per_node * plan->cpus_per_task)
        buffer_format(&page,
                      "# The pod has %lld CPUs, since a CPU is a hardware thread and a job gets "
                      "whole cores.\n",
                      plan_cpus_per_node(plan));
    yaml_add_typed_mapping(&page, job);
    *text = buffer_text(&page);
    return true;
}

const Writer kubernetes_writer = {.wrap = write_job, .document_extension = ".yaml"};
