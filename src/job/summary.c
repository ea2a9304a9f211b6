/* A plan in one line, for people. */
#include "job/capacity.h"
#include "job/cost.h"
#include "job/planning.h"
#include "util/duration.h"
#include "util/size.h"
#include "util/text.h"

static const char *members_text(const Plan *plan)
{
    Number count = (Number)plan->members.count;

    if (plan->packed)
        return text_format("%s, %lld at a time, on ", text_count(count, "case"), plan->tasks);
    if (is_set(plan->request.repeat))
        return text_format("a chain of %s, each ", text_count(count, "job"));
    if (count > 0)
        return text_format("an array of %s, each ", text_count(count, "job"));
    return "";
}

static const char *tasks_text(const Plan *plan)
{
    const char *tasks = text_count(plan->tasks, "task");
    if (!plan->site->scheduler->planning->reserves_cpus)
        return tasks;

    const char *cpus = text_count(plan->cpus_per_task, "CPU");
    Number per_core = capacity_threads_counted(plan->type, &plan->request);
    if (per_core == 1)
        return text_format("%s of %s", tasks, cpus);

    if (plan_shares_cores(plan))
        return text_format("%s of %s (cores are shared)", tasks, cpus);

    Number cores = divide_up(plan->cpus_per_task, per_core);
    return text_format("%s of %s (%s)", tasks, cpus, text_count(cores, "core"));
}

/* Which of a node's GPUs each task sees, where it has several tasks. */
static const char *gpu_sharing_text(const Plan *plan)
{
    if (plan->tasks_per_node == 1 || plan->packed)
        return "";
    if (!request_starts_tasks(&plan->request, plan->launcher) ||
        request_overrides_binding(&plan->request))
        return "";
    if (plan->gpus_per_task > 0)
        return text_format(" (%lld for each task)", plan->gpus_per_task);
    if (plan->tasks_per_gpu > 0)
        return text_format(" (%lld tasks on each)", plan->tasks_per_gpu);
    return plan->gpus_per_node > 1 ? " (each task sees all)" : "";
}

const char *plan_summary(const Plan *plan)
{
    const char *node = plan->whole_nodes ? "whole node" : "node";
    const char *each = plan->nodes > 1 ? " per node" : "";
    Strings parts = {0};

    strings_format(&parts, "%s%s", members_text(plan), text_count(plan->nodes, node));
    strings_add(&parts, tasks_text(plan));
    if (plan->gpus_per_node > 0)
        strings_format(&parts, "%s%s%s", node_gpu_text(plan->type, plan->gpus_per_node), each,
                       gpu_sharing_text(plan));
    bool has_all_unasked = plan->whole_nodes && plan->partition->memory_request == MEMORY_BY_SITE &&
                           plan->memory_form == MEMORY_UNWRITTEN;
    if (plan->memory_form == MEMORY_WHOLE_NODE || has_all_unasked)
        strings_add(&parts, "all memory");
    else if (is_set(plan->memory_per_node))
        strings_format(&parts, "%s%s", size_text(plan->memory_per_node), each);
    strings_add(&parts, plan->time == UNLIMITED ? "no time limit" : duration_text(plan->time));

    if (plan->qos_name)
        strings_format(&parts, "QOS %s", plan->qos_name);
    if (plan->account)
        strings_format(&parts, "account %s", plan->account);

    Cost cost = plan_cost(plan);
    if (cost.unit && plan->time != UNLIMITED)
        strings_format(&parts, "charged up to %s %s", amount_text(cost.charge), cost.unit);
    return strings_join(&parts, ", ");
}
