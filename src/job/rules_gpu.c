/* Counts of GPUs: against each other, against the node, and against the site's limits. */
#include "job/rule_tables.h"

#include "job/capacity.h"
#include "job/planning.h"
#include "util/mem.h"

static void gpus_per_task_conflict(const Plan *plan, RuleFindings *found)
{
    const Request *request = &plan->request;
    if (!is_set(request->gpus) || !is_set(request->gpus_per_task))
        return;

    Number total = multiply(request->gpus_per_task, plan->tasks);
    if (request->gpus == total)
        return;

    /* Where fewer tasks would do, the suggestion must not have more GPUs than --gpus gives. */
    Number tasks = divide_up(request->gpus, number_max(1, request->gpus_per_task));
    if (total > request->gpus && tasks < plan->tasks && tasks >= number_or(request->nodes, 1))
        rule_refuse(found, OPTION(ntasks), nearest_count(tasks),
                    "--gpus-per-task makes that %s, and --gpus gives %lld",
                    text_count(total, "GPU"), request->gpus);
    else
        rule_refuse(found, OPTION(gpus), NULL, "--gpus-per-task makes it %lld", total);
}

static void gpus_per_node_conflict(const Plan *plan, RuleFindings *found)
{
    const Request *request = &plan->request;
    if (!is_set(request->gpus) || !is_set(request->gpus_per_node))
        return;

    Number total = request->gpus_per_node * plan->nodes;
    if (request->gpus != total)
        rule_refuse(found, OPTION(gpus), NULL, "--gpus-per-node makes it %lld on %s", total,
                    text_count(plan->nodes, "node"));
}

static void tasks_need_more_gpus(const Plan *plan, RuleFindings *found)
{
    Number needed = number_or(plan->request.gpus_per_task, 0) * plan->tasks_per_node;
    if (needed > plan->gpus_per_node)
        rule_refuse(found, OPTION(gpus_per_task), NULL,
                    "a node's %s would need %lld GPUs, and %lld are asked for",
                    text_count(plan->tasks_per_node, "task"), needed, plan->gpus_per_node);
}

static void option_needs_gpus(const Plan *plan, RuleFindings *found)
{
    if (plan->gpus_per_node > 0)
        return;

    const Option *options[] = {OPTION(cpus_per_gpu), OPTION(mem_per_gpu), OPTION(gpu_mem),
                               OPTION(gpu_type)};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (request_has(plan->asked, options[i]))
            rule_refuse(found, options[i], NULL, "the job asks for no GPU");
}

static void payload_needs_gpus(const Plan *plan, RuleFindings *found)
{
    const Payload *payload = plan->asked->payload;
    if (payload && payload->needs_gpus && plan->gpus_per_node == 0)
        rule_refuse(found, plan->origins.gpus, NULL, "@%s needs GPUs", payload->name);
}

/* A plan with both --gpus and --gpus-per-task has the GPUs of its tasks. If those are not the
 * number in --gpus, a limit that they pass says nothing about that option. */
static bool total_is_in_conflict(const Plan *plan)
{
    const Request *request = &plan->request;
    if (plan->origins.gpus != OPTION(gpus) || !is_set(plan->asked->gpus))
        return false;
    if (plan->packed)
        return plan->asked->gpus != request->gpus_per_task;
    return is_set(request->gpus_per_task) &&
           request->gpus != multiply(request->gpus_per_task, plan->tasks);
}

static void no_gpus(const Plan *plan, RuleFindings *found)
{
    if (plan->gpus_per_node > 0 && !node_has_gpus(plan->type))
        rule_refuse(found, plan->origins.gpus, NULL, "the partition has no GPUs");
}

/* Refuses a plan that has more than `most` GPUs on a node. If one task's GPUs would fit, it is the
 * tasks that are too many. */
static void refuse_above(const Plan *plan, RuleFindings *found, Number most, const char *reason)
{
    if (total_is_in_conflict(plan))
        return;

    Number per_task = plan->request.gpus_per_task;
    bool follows_tasks = plan->origins.gpus == OPTION(gpus_per_task);

    if (follows_tasks && per_task <= most)
        rule_refuse(found, plan->origins.tasks, nearest_tasks(plan, most / per_task),
                    "with %s for each task, and %s", text_count(per_task, "GPU"), reason);
    else
        rule_refuse(found, plan->origins.gpus, nearest_gpus(plan, most), "%s", reason);
}

static void gpus_per_node(const Plan *plan, RuleFindings *found)
{
    const NodeType *type = plan->type;
    if (!node_has_gpus(type) || !exceeds(plan->gpus_per_node, type->gpus))
        return;

    const char *gpus = node_gpu_text(type, type->gpus);
    refuse_above(plan, found, type->gpus, rule_capacity_text(plan, gpus));
}

static bool counts_whole_nodes(const Plan *plan)
{
    return plan->whole_nodes && plan->site->scheduler->planning->limits_held_gpus;
}

static bool whole_node_has_more(const Plan *plan, Number most)
{
    return counts_whole_nodes(plan) && capacity_node_gpus(plan->partition, plan->type) > most;
}

static void max_gpus(const Plan *plan, RuleFindings *found)
{
    Number most = plan->limits.max_gpus;
    Number held = counts_whole_nodes(plan) ? plan_held_gpus(plan) : plan->gpus_per_node;
    if (!node_has_gpus(plan->type) || !exceeds(multiply(held, plan->nodes), most))
        return;

    const char *reason =
        text_format("a job may use %s%s", text_count(most, "GPU"), rule_qos_text(plan));
    if (held > plan->gpus_per_node)
        reason = text_format("a whole node holds %s, and %s", text_count(held, "GPU"), reason);

    if (whole_node_has_more(plan, most)) {
        rule_refuse(found, OPTION(exclusive), NULL, "%s", reason);
        return;
    }

    /* Fewer GPUs on each node help only if a limit counts those asked for, and every node can still
     * have one. */
    bool fewer_help = !counts_whole_nodes(plan) && plan->nodes <= most;
    if (fewer_help && request_has(plan->asked, plan->origins.gpus)) {
        refuse_above(plan, found, number_limit(most / plan->nodes, plan->type->gpus), reason);
        return;
    }

    const Option *option = FIRST_GIVEN(plan->asked, OPTION(nodelist), OPTION(nodes), OPTION(ntasks),
                                       OPTION(exclusive), plan->origins.gpus);
    Number nodes = most / held;
    rule_refuse(found, option, option == OPTION(nodes) ? nearest_count(nodes) : NULL, "%s", reason);
}

static void max_gpus_per_node(const Plan *plan, RuleFindings *found)
{
    Number most = plan->limits.max_gpus_per_node;
    if (!node_has_gpus(plan->type) || !is_set(most))
        return;

    const char *reason =
        text_format("a job may use %s on a node%s", text_count(most, "GPU"), rule_qos_text(plan));
    if (whole_node_has_more(plan, most))
        rule_refuse(found, OPTION(exclusive), NULL, "%s", reason);
    else if (plan->gpus_per_node > most)
        refuse_above(plan, found, most, reason);
}

static void min_gpus(const Plan *plan, RuleFindings *found)
{
    Number least = plan->partition->min_gpus;
    if (plan->gpus_per_node < least)
        rule_refuse(found, plan->origins.gpus, nearest_gpus(plan, least),
                    "the partition needs at least %s on a node", text_count(least, "GPU"));
}

/* The nearest number of GPUs for each node that the hardware and the limits allow. */
static Number allowed_on_each_node(const Plan *plan)
{
    Number gpus = number_max(plan->gpus_per_node, plan->partition->min_gpus);
    if (node_has_gpus(plan->type))
        gpus = number_limit(gpus, plan->type->gpus);
    if (plan->limits.max_gpus >= plan->nodes)
        gpus = number_min(gpus, plan->limits.max_gpus / plan->nodes);
    return gpus;
}

static void uneven_gpus(const Plan *plan, RuleFindings *found)
{
    const Request *request = &plan->request;
    if (!is_set(request->gpus) || is_set(request->gpus_per_task) || is_set(request->gpus_per_node))
        return;

    if (request->gpus % plan->nodes != 0)
        rule_refuse(found, OPTION(gpus), nearest_gpus(plan, allowed_on_each_node(plan)),
                    "that does not divide evenly over %lld nodes", plan->nodes);
}

static void payload_needs_all_gpus(const Plan *plan, RuleFindings *found)
{
    const Payload *payload = plan->asked->payload;
    if (!payload || !payload->whole_nodes || plan->gpus_per_node == 0)
        return;

    /* Left out, any other form gives all of them. */
    const Option *option = plan->origins.gpus;
    const char *nearest = option == OPTION(gres) ? nearest_gpus(plan, plan->type->gpus) : NULL;
    if (plan->gpus_per_node < plan->type->gpus)
        rule_refuse(found, option, nearest, "@%s tests all %lld GPUs of a node", payload->name,
                    plan->type->gpus);
}

static void spare_gpus(const Plan *plan, RuleFindings *found)
{
    if (plan->request.gpus_per_task > 0 && !plan_is_even(plan))
        rule_note(found, "GPUs are given by the node, so the job holds %lld for its %lld tasks",
                  multiply(plan->gpus_per_node, plan->nodes), plan->tasks);
}

const PlanRule gpu_rules[] = {
    {"gpus-per-task-conflict", PROBLEM_USAGE, gpus_per_task_conflict},
    {"gpus-per-node-conflict", PROBLEM_USAGE, gpus_per_node_conflict},
    {"tasks-need-more-gpus", PROBLEM_USAGE, tasks_need_more_gpus},
    {"option-needs-gpus", PROBLEM_USAGE, option_needs_gpus},
    {"payload-needs-gpus", PROBLEM_USAGE, payload_needs_gpus},
    {"no-gpus", PROBLEM_LIMIT, no_gpus},
    {"gpus-per-node", PROBLEM_LIMIT, gpus_per_node},
    {"max-gpus", PROBLEM_LIMIT, max_gpus},
    {"max-gpus-per-node", PROBLEM_LIMIT, max_gpus_per_node},
    {"min-gpus", PROBLEM_LIMIT, min_gpus},
    {"uneven-gpus", PROBLEM_IMPOSSIBLE, uneven_gpus},
    {"payload-needs-all-gpus", PROBLEM_USAGE, payload_needs_all_gpus},
    {"spare-gpus", PROBLEM_NOTE, spare_gpus},
    {0},
};
