#include "sched/kubernetes/spread.h"

#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/writer.h"
#include "util/hostlist.h"

#define POD_SPEC "/spec/template/spec"
#define NODE_AFFINITY "/affinity/nodeAffinity"
#define GATE "hpcgen-node"

json_t *kubernetes_addition(const char *path, json_t *value)
{
    return json_pack("{ssssso}", "op", "add", "path", path, "value", value);
}

/* `row` is a node's host name, and then the keys of the taints that keep pods off it. A node that
 * is cordoned or not ready has such a taint. */
static bool takes_job(const Plan *plan, const Strings *row)
{
    for (size_t i = 1; i < row->count; i++)
        if (!strings_contain(&plan->partition->taints, row->items[i]))
            return false;

    Strings named = hostlist_hosts(plan->nodelist);
    Strings excluded = hostlist_hosts(plan->exclude);
    bool is_named = named.count == 0 || strings_contain(&named, row->items[0]);
    return is_named && !strings_contain(&excluded, row->items[0]);
}

static bool list_nodes(const Kubectl *kubectl, const Plan *plan, Strings *hosts, Reply *reply,
                       Error *error)
{
    const char *labels = strings_join(&plan->partition->node_labels, ",");
    const char *format =
        "--output=jsonpath={range .items[*]}{.metadata.labels.kubernetes\\.io/hostname} "
        "{.spec.taints[?(@.effect!=\"PreferNoSchedule\")].key}{\"\\n\"}{end}";
    Strings words = STRINGS("get", "nodes", text_format("--selector=%s", labels), format);
    if (!kubectl_ask(kubectl, words, reply, error))
        return false;

    *hosts = (Strings){0};
    Strings lines = strings_split(buffer_text(&reply->out), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        Strings row = strings_split(lines.items[i], " ");
        if (row.count > 0 && takes_job(plan, &row))
            strings_add(hosts, row.items[0]);
    }
    return true;
}

static const char *deal_out(const Strings *hosts, size_t pod_count)
{
    Strings groups = {0};
    for (size_t pod = 0; pod < pod_count; pod++) {
        Strings group = {0};
        for (size_t i = pod; i < hosts->count; i += pod_count)
            strings_add(&group, hosts->items[i]);
        strings_add(&groups, strings_join(&group, ","));
    }
    return strings_join(&groups, ";");
}

static bool check_enough_nodes(const Plan *plan, const Strings *hosts, Error *error)
{
    if ((Number)hosts->count >= plan->nodes)
        return true;

    Strings named = hostlist_hosts(plan->nodelist);
    Strings unfit = {0};
    for (size_t i = 0; i < named.count; i++)
        if (!strings_contain(hosts, named.items[i]))
            strings_add(&unfit, named.items[i]);

    const char *which = unfit.count > 0 ? text_format(", but not %s", strings_choice(&unfit)) : "";
    return FAIL(error, STATUS_REFUSED,
                "the job tests %lld different nodes, and %s can take it%s; 'kubectl describe "
                "nodes' shows their names, labels and taints",
                plan->nodes, text_count((Number)hosts->count, "node"), which);
}

static bool check_may_open_gates(const Kubectl *kubectl, Error *error)
{
    Reply reply;
    if (kubectl_ask(kubectl, STRINGS("auth", "can-i", "patch", "pods"), &reply, error))
        return true;
    if (!text_starts_with(buffer_text(&reply.out), "no"))
        return false;

    return FAIL(error, STATUS_REFUSED,
                "to give each pod a node of its own, you need the right to patch pods in the "
                "namespace %s; without it, submit one job for each node, with --nodelist",
                kubectl->namespace);
}

bool kubernetes_plan_spread(const Kubectl *kubectl, const Plan *plan, json_t *patch, Strings *notes,
                            Error *error)
{
    Strings hosts = hostlist_hosts(plan->nodelist);
    Reply reply;
    bool is_listed = list_nodes(kubectl, plan, &hosts, &reply, error);
    if (!is_listed && kubectl_met_outage(&reply))
        return false;

    if (!is_listed && hosts.count == 0) {
        strings_add(notes, "you may not list the nodes, so two pods may get one node in turn, and "
                           "the job then has no verdict; --nodelist prevents that");
        return true;
    }
    if (!check_enough_nodes(plan, &hosts, error) || !check_may_open_gates(kubectl, error))
        return false;

    /* The affinity of a pod at a gate can only be narrowed, so it starts with all of the nodes. */
    json_t *affinity =
        kubernetes_node_affinity(json_pack("[o]", kubernetes_host_expression("In", &hosts)));
    json_t *annotations =
        json_pack("{ss}", ANNOTATION_NODES, deal_out(&hosts, (size_t)plan->nodes));
    json_t *gates = json_pack("[{ss}]", "name", GATE);
    json_array_append_new(patch, kubernetes_addition(POD_SPEC NODE_AFFINITY, affinity));
    json_array_append_new(patch, kubernetes_addition(POD_SPEC "/schedulingGates", gates));
    json_array_append_new(patch, kubernetes_addition("/metadata/annotations", annotations));
    return true;
}

static bool is_at_gate(const Pod *pod)
{
    const json_t *scheduled = kubernetes_condition(pod->status, "PodScheduled");
    return text_equal(kubernetes_text(scheduled, "reason"), "SchedulingGated");
}

static bool open_gate(const Kubectl *kubectl, const Pod *pod, const char *group)
{
    Strings hosts = strings_split(group, ",");
    const char *expressions =
        "/spec" NODE_AFFINITY "/" REQUIRED "/nodeSelectorTerms/0/matchExpressions/-";
    json_t *narrowing = kubernetes_addition(expressions, kubernetes_host_expression("In", &hosts));

    /* The cluster may have put gates of its own behind this one. */
    json_t *test =
        json_pack("{ssssss}", "op", "test", "path", "/spec/schedulingGates/0/name", "value", GATE);
    json_t *removal = json_pack("{ssss}", "op", "remove", "path", "/spec/schedulingGates/0");
    json_t *patch = json_pack("[ooo]", test, narrowing, removal);

    Strings words = STRINGS("patch", "pod", pod->name, "--type=json",
                            text_format("--patch=%s", json_dumps(patch, JSON_COMPACT)));
    Reply reply;
    Error tried_again_later;
    return kubectl_ask(kubectl, words, &reply, &tried_again_later);
}

bool kubernetes_open_gates(const Kubectl *kubectl, const ListedJob *listed)
{
    if (!listed->node_groups || listed->is_cancelled)
        return listed->name != NULL;

    Strings groups = strings_split(listed->node_groups, ";");
    bool all_passed = true;
    for (size_t i = 0; i < listed->pod_count && i < groups.count; i++) {
        const Pod *pod = &listed->pods[i];
        if (!pod->status || (is_at_gate(pod) && !open_gate(kubectl, pod, groups.items[i])))
            all_passed = false;
    }
    return all_passed;
}
