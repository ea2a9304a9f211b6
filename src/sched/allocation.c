#include "sched/allocation.h"

#include "job/capacity.h"

static Number product(Number left, Number right)
{
    return left > 0 && right > 0 ? number_min(multiply(left, right), COUNT_MAX) : UNSET;
}

static Number count_nodes(const Request *request)
{
    if (request->nodes > 0)
        return number_limit(request->nodes, request->ntasks);
    if (request->ntasks > 0 && request->ntasks_per_node > 0)
        return divide_up(request->ntasks, request->ntasks_per_node);
    if (request->gpus > 0 && request->gpus_per_node > 0)
        return divide_up(request->gpus, request->gpus_per_node);

    bool may_spread = request->ntasks > 1 || (!is_set(request->ntasks) && request->gpus > 1);
    return may_spread ? UNSET : 1;
}

static Number count_tasks(const Request *request, Number nodes)
{
    if (request->ntasks > 0)
        return request->ntasks;
    if (request->ntasks_per_node > 0)
        return product(nodes, request->ntasks_per_node);
    if (request->gpus > 0 && request->gpus_per_task > 0)
        return divide_up(request->gpus, request->gpus_per_task);

    Number gpus = number_or(request->gpus, product(nodes, request->gpus_per_node));
    return product(gpus, request->ntasks_per_gpu);
}

/* With no count, a job has one task on each node. */
static Number tasks_on_a_node(const Allocation *job)
{
    return is_set(job->tasks) ? allocation_tasks_per_node(job) : 1;
}

static Number count_gpus(const Request *request, const Allocation *job, const NodeType *type)
{
    if (is_set(request->gpus_per_node))
        return request->gpus_per_node;
    if (request->gpus > 0)
        return job->nodes > 0 ? divide_up(request->gpus, job->nodes) : UNSET;
    if (request->gpus_per_task > 0)
        return product(request->gpus_per_task, tasks_on_a_node(job));

    bool has_those_of_node = job->whole_nodes && type && !is_set(request->gpus);
    return has_those_of_node ? number_or(type->gpus, 0) : 0;
}

Number allocation_node_cpus(const NodeType *type, Number cpus_per_core)
{
    Number cpus = node_cpus(type);
    return is_set(cpus) ? cpus / node_cpus_per_core(type) * cpus_per_core : UNSET;
}

static Number count_cpus(const Request *request, const Allocation *job, const Partition *partition)
{
    if (job->whole_nodes)
        return partition ? allocation_node_cpus(&partition->types[0], job->cpus_per_core) : UNSET;
    if (is_set(request->cpus_per_gpu))
        return product(request->cpus_per_gpu, job->gpus_per_node);

    Number cpus = product(tasks_on_a_node(job), number_or(request->cpus_per_task, 1));
    if (!is_set(cpus))
        return UNSET;
    if (partition && !is_set(request->cpus_per_task))
        cpus = number_max(cpus, product(partition->default_cpus_per_gpu, job->gpus_per_node));

    /* A job gets whole cores. */
    return divide_up(cpus, job->cpus_per_core) * job->cpus_per_core;
}

Allocation allocation_of(const Request *request, const Partition *partition)
{
    const NodeType *type = partition ? &partition->types[0] : NULL;
    Allocation job = {
        .nodes = count_nodes(request),
        .tasks_per_node = request->ntasks_per_node,
        .cpus_per_task = request->cpus_per_task,
        .gpus = request->gpus,
        .gpus_per_task = request->gpus_per_task,
        .cpus_per_core = type ? capacity_threads_counted(type, request) : 1,
        .whole_nodes = request->exclusive || (partition && partition->sharing == SHARING_WHOLE),
    };

    job.tasks = count_tasks(request, job.nodes);
    job.gpus_per_node = count_gpus(request, &job, type);
    if (job.whole_nodes && type)
        job.node_gpus = number_max(type->gpus, 0);
    if (request->ntasks_per_gpu == 1 && job.gpus_per_node != 0)
        job.gpus_per_task = 1;
    job.cpus_per_node = count_cpus(request, &job, partition);
    return job;
}
