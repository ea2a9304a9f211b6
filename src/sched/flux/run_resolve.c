/* `flux run` takes no size from the header. The rules are those of init_jobspec() in flux-core's
 * src/bindings/python/flux/cli/base.py. */
#include "sched/flux/run.h"

/* How many of the step's tasks one of the job's nodes holds; absent if that is not known. */
static Quantity tasks_that_fit(const Step *step, const Allocation *job)
{
    if (job->nodes == 1)
        return step->tasks;

    Number cores = quantity_count(step->cpus_per_task);
    Number gpus = step->gpus_per_task.word ? quantity_count(step->gpus_per_task) : 0;
    if (cores <= 0 || !is_set(gpus) || !is_set(job->cpus_per_node))
        return (Quantity){0};

    Number tasks = job->cpus_per_node / cores;
    Number node_gpus = number_max(job->gpus_per_node, job->node_gpus);
    if (gpus > 0 && node_gpus > 0)
        tasks = number_min(tasks, node_gpus / gpus);
    return quantity_of(tasks);
}

static void place_tasks(Step *step, const Allocation *job)
{
    if (step->tasks_per_node.word) {
        step->tasks = quantity_product(step->nodes, step->tasks_per_node);
        step->even = true;
    } else if (step->nodes.word) {
        step->tasks = quantity_or(step->tasks, step->nodes);
        step->tasks_per_node = quantity_divide_up(step->tasks, step->nodes);
    } else {
        step->tasks = quantity_or(step->tasks, quantity_or(step->cpus, quantity_of(1)));
        resolve_packed(step, tasks_that_fit(step, job));
        if (exceeds(quantity_count(step->nodes), job->nodes))
            resolve_spread(step, quantity_of(job->nodes));
    }
}

static void resolve_gpus(Step *step, const Allocation *job)
{
    if (quantity_count(step->gpus_per_task) == 0)
        step->gpus_per_task = (Quantity){0};
    if (quantity_count(step->gpus_per_node) == 0)
        step->gpus_per_node = (Quantity){0};

    if (step->gpus_per_task.word)
        step->gpus_per_node = quantity_product(step->gpus_per_task, step->tasks_per_node);
    else if (!step->gpus_per_node.word && (step->sees_job_gpus || step->whole_nodes))
        step->gpus_per_node = quantity_of(job->gpus_per_node);

    /* By default, a task sees all that the step has on its node. */
    if (!step->binds_gpus && step->gpus_per_node.word)
        step->gpus_per_task = (Quantity){0};
}

void flux_run_resolve(Step *step, const Allocation *job)
{
    if (!step->whole_nodes && !step->cpus_per_task.word)
        step->cpus_per_task = quantity_of(1);
    place_tasks(step, job);

    if (step->cpus.word)
        step->cpus_per_task = quantity_divide_up(step->cpus, step->tasks);
    resolve_gpus(step, job);
}
