/* Tasks and CPUs, against the node and the site's limits. */
#include "job/capacity.h"
#include "job/rule_tables.h"

static Number most_tasks(const Plan *plan)
{
    return number_limit(plan->partition->max_tasks_per_node,
                        capacity_tasks_of_one_cpu(plan->type, &plan->request));
}

/* The rules for CPUs count only the tasks that a node has room for. Any more are one fault, which
 * tasks_per_node reports. */
static Number counted_tasks(const Plan *plan)
{
    return number_limit(plan->tasks_per_node, most_tasks(plan));
}

static Number counted_cpus(const Plan *plan)
{
    return capacity_held_cpus(plan->type, &plan->request, counted_tasks(plan), plan->cpus_per_task);
}

static void tasks_per_node(const Plan *plan, RuleFindings *found)
{
    Number most = most_tasks(plan);
    if (!exceeds(plan->tasks_per_node, most))
        return;

    const char *room = most == node_cpus(plan->type)
                           ? text_count(most, "CPU")
                           : text_format("room for %s", text_count(most, "task"));
    rule_refuse(found, plan->origins.tasks, nearest_tasks(plan, most), "%s",
                rule_capacity_text(plan, room));
}

/* The value of the option that the plan's CPUs come from, for so many on each node. */
static const char *nearest_cpus(const Plan *plan, Number per_node)
{
    if (plan->origins.cpus == OPTION(cpus_per_gpu))
        return nearest_count(per_node / number_max(1, plan->gpus_per_node));
    return nearest_count(
        capacity_cpus_per_task(plan->type, &plan->request, counted_tasks(plan), per_node));
}

static void cpus_per_node(const Plan *plan, RuleFindings *found)
{
    Number most = node_cpus(plan->type);
    Number cpus = counted_cpus(plan);
    if (!exceeds(cpus, most))
        return;

    bool is_product = counted_tasks(plan) > 1 || plan->origins.cpus == OPTION(cpus_per_gpu);
    const char *total = is_product ? text_format("that makes %lld on a node, and ", cpus) : "";
    rule_refuse(found, plan->origins.cpus, nearest_cpus(plan, most), "%sa node has %s", total,
                text_count(most, "CPU"));
}

static void max_cpus_per_gpu(const Plan *plan, RuleFindings *found)
{
    Number most = capacity_most_cpus_with_gpus(plan->partition, plan->type, plan->gpus_per_node);
    Number tasks = counted_tasks(plan);
    if (!exceeds(counted_cpus(plan), most))
        return;

    /* The GPUs may have every CPU of the node, so this limit is not what stands in the way. */
    Number on_node = node_cpus(plan->type);
    if (is_set(on_node) && most >= on_node)
        return;

    const char *reason = text_format("each GPU may have %s, which makes %lld on a node",
                                     text_count(most / plan->gpus_per_node, "CPU"), most);
    if (tasks > most)
        rule_refuse(found, plan->origins.tasks, nearest_tasks(plan, most), "%s", reason);
    else
        rule_refuse(found, plan->origins.cpus, nearest_cpus(plan, most), "%s", reason);
}

static void exclusive_ignored(const Plan *plan, RuleFindings *found)
{
    Number cpus = node_cpus(plan->type);
    bool is_ignored = plan->whole_nodes && plan->partition->sharing == SHARING_ALWAYS;

    if (!is_ignored || plan_cpus_per_node(plan) >= cpus)
        return;

    /* Otherwise a payload has asked for the whole node. */
    if (plan->asked->exclusive)
        rule_refuse(found, OPTION(exclusive), NULL,
                    "the partition ignores it; a whole node is tasks that use all %lld CPUs", cpus);
    else if (request_has(plan->asked, plan->origins.cpus))
        rule_refuse(found, plan->origins.cpus, NULL,
                    "the test needs a whole node, which here is tasks that use all %lld CPUs",
                    cpus);
}

/* `nodes` is how many nodes like the plan's the limit has room for. */
static const char *nearest_within_max_cpus(const Plan *plan, const Option *option, Number nodes)
{
    Number most = plan->limits.max_cpus;

    if (option == OPTION(nodes))
        return nearest_count(nodes);
    if (option == OPTION(cpus_per_task))
        return nearest_count(most / plan->tasks);
    if (option != OPTION(ntasks))
        return NULL;

    if (nodes == 0)
        return nearest_count(most / plan->cpus_per_task);
    return nearest_count(nodes * plan->tasks_per_node);
}

static void max_cpus(const Plan *plan, RuleFindings *found)
{
    Number most = plan->limits.max_cpus;
    Number on_node = plan_cpus_per_node(plan);
    if (plan->whole_nodes)
        on_node = number_or(node_cpus(plan->type), on_node);

    Number total = multiply(on_node, plan->nodes);
    if (!exceeds(total, most))
        return;

    /* Fewer nodes help only if one of them is within the limit. */
    const Request *asked = plan->asked;
    Number nodes = most / on_node;
    const Option *option = plan->origins.nodes;
    if (nodes == 0)
        option = FIRST_GIVEN(asked, OPTION(exclusive), OPTION(cpus_per_task), OPTION(cpus_per_gpu),
                             OPTION(ntasks_per_node), OPTION(ntasks));

    rule_refuse(found, option, nearest_within_max_cpus(plan, option, nodes),
                "that makes %lld CPUs, and a job may use %lld%s", total, most, rule_qos_text(plan));
}

/* The limit is on the job's CPUs divided by its nodes, so one node of an uneven job may pass it. */
static Number cpus_for_each_node(const Plan *plan)
{
    if (plan->whole_nodes && is_set(node_cpus(plan->type)))
        return node_cpus(plan->type);
    if (plan_is_even(plan))
        return plan_cpus_per_node(plan);
    return multiply(plan->tasks, plan->cpus_per_task) / plan->nodes;
}

static void max_cpus_per_node(const Plan *plan, RuleFindings *found)
{
    Number most = plan->limits.max_cpus_per_node;
    if (!exceeds(cpus_for_each_node(plan), most))
        return;

    const char *reason =
        text_format("a job may use %s on a node%s", text_count(most, "CPU"), rule_qos_text(plan));
    if (plan->whole_nodes)
        rule_refuse(found, OPTION(exclusive), NULL, "%s", reason);
    else if (plan->tasks_per_node > most)
        rule_refuse(found, plan->origins.tasks, nearest_tasks(plan, most), "%s", reason);
    else
        rule_refuse(found, plan->origins.cpus, nearest_cpus(plan, most), "%s", reason);
}

const PlanRule cpu_rules[] = {
    {"tasks-per-node", PROBLEM_LIMIT, tasks_per_node},
    {"cpus-per-node", PROBLEM_LIMIT, cpus_per_node},
    {"max-cpus-per-gpu", PROBLEM_LIMIT, max_cpus_per_gpu},
    {"exclusive-ignored", PROBLEM_LIMIT, exclusive_ignored},
    {"max-cpus", PROBLEM_LIMIT, max_cpus},
    {"max-cpus-per-node", PROBLEM_LIMIT, max_cpus_per_node},
    {0},
};
