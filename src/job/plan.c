#include "job/plan.h"

#include "job/capacity.h"
#include "util/duration.h"
#include "util/text.h"

bool plan_fits(const Plan *plan)
{
    for (size_t i = 0; i < plan->problem_count; i++)
        if (plan->problems[i].kind != PROBLEM_NO_ACCOUNT)
            return false;
    return true;
}

Number plan_cpus_per_node(const Plan *plan)
{
    return capacity_held_cpus(plan->type, &plan->request, plan->tasks_per_node,
                              plan->cpus_per_task);
}

Number plan_held_gpus(const Plan *plan)
{
    if (plan->whole_nodes)
        return number_max(capacity_node_gpus(plan->partition, plan->type), plan->gpus_per_node);
    return plan->gpus_per_node;
}

bool plan_starts_once_per_node(const Plan *plan)
{
    const Payload *payload = plan->request.payload;
    return plan->launcher->runs_on_each_node || (payload && !payload->task_per_gpu);
}

const Launcher *plan_line_launcher(const Plan *plan)
{
    return plan_starts_once_per_node(plan) ? plan->site->scheduler->launcher : plan->launcher;
}

/* A lone task runs directly, unless it needs something that only a launcher does. */
bool plan_has_launch_line(const Plan *plan)
{
    const Request *request = &plan->request;
    if (!plan_line_launcher(plan)->template)
        return false;
    bool has_options = request->launcher_option.count > 0 && !plan->launcher->runs_on_each_node;
    if (has_options || (plan->container && !plan->container->command))
        return true;
    if (plan_starts_once_per_node(plan))
        return plan->nodes > 1;
    if (plan->tasks > 1 || request->launcher)
        return true;
    if (plan->packed)
        return plan->gpus_per_task > 0 || plan->flow.signal;

    /* The script itself has every GPU of a whole node. */
    return plan->gpus_per_task > 0 && plan->gpus_per_task < plan->type->gpus &&
           plan->partition->sharing == SHARING_WHOLE;
}

bool plan_has_meant_cpus(const Plan *plan)
{
    const Request *request = &plan->request;
    if (is_set(request->cpus_per_task) || is_set(request->cpus_per_gpu))
        return true;
    return plan->gpus_per_task > 0 || (plan->whole_nodes && plan->tasks_per_node > 1);
}

bool plan_has_own_gpus(const Plan *plan)
{
    return plan->gpus_per_task > 0 || plan->tasks_per_gpu > 0;
}

bool plan_shares_cores(const Plan *plan)
{
    Number per_core = capacity_threads_counted(plan->type, &plan->request);
    return plan->tasks_per_node > 1 && plan->cpus_per_task % per_core != 0 &&
           plan->request.ntasks_per_core != 1;
}

bool plan_is_even(const Plan *plan)
{
    return plan->tasks == plan->nodes * plan->tasks_per_node;
}

bool plan_is_array(const Plan *plan)
{
    return plan->members.count > 0 && !plan->packed;
}

Seconds plan_case_seconds(const Plan *plan)
{
    const char *text = plan->request.case_time;
    Seconds seconds;
    Error left_to_the_rules;
    if (!text || !duration_parse_seconds(text, &seconds, &left_to_the_rules))
        return UNLIMITED;
    return seconds;
}

const char *problem_text(const Plan *plan, const Problem *problem)
{
    /* The target named the partition, so there is no option to quote. */
    if (problem->option == OPTION(partition) && !plan->asked->partition)
        return problem->reason;
    return text_format("%s: %s", request_spelling(plan->asked, problem->option), problem->reason);
}

bool plan_breaks_rule(const Plan *plan, const char *rule)
{
    for (size_t i = 0; i < plan->problem_count; i++)
        if (text_equal(plan->problems[i].rule, rule))
            return true;
    return false;
}
