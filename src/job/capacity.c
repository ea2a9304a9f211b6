#include "job/capacity.h"

#include "util/hostlist.h"
#include "util/text.h"

Number capacity_threads_counted(const NodeType *type, const Request *request)
{
    if (is_set(request->threads_per_core))
        return request->threads_per_core;
    if (request->hint == HINT_NOMULTITHREAD || request->hint == HINT_COMPUTE_BOUND)
        return 1;
    if (request->hint == HINT_MULTITHREAD)
        return number_or(type->threads_per_core, 1);
    return node_cpus_per_core(type);
}

Number capacity_held_cpus(const NodeType *type, const Request *request, Number tasks, Number cpus)
{
    Number threads = capacity_threads_counted(type, request);
    Number cores = divide_up(multiply(tasks, cpus), threads);

    if (request->ntasks_per_core == 1)
        cores = multiply(tasks, divide_up(cpus, threads));
    else if (is_set(request->ntasks_per_core))
        cores = number_max(cores, divide_up(tasks, request->ntasks_per_core));
    return multiply(cores, node_cpus_per_core(type));
}

Number capacity_cpus_per_task(const NodeType *type, const Request *request, Number tasks,
                              Number held)
{
    Number threads = capacity_threads_counted(type, request);
    Number cores = held / node_cpus_per_core(type);
    return request->ntasks_per_core == 1 ? cores / tasks * threads : cores * threads / tasks;
}

Number capacity_cpus_with_gpus(const Partition *partition, const NodeType *type, Number gpus)
{
    Number cpus = node_cpus(type);
    if (gpus == 0)
        return UNSET;
    if (is_set(partition->default_cpus_per_gpu))
        return number_limit(partition->default_cpus_per_gpu * gpus, cpus);
    if (partition->gpus_optional || type->gpus <= 0 || !is_set(cpus))
        return UNSET;

    /* The share of a shared node's only GPU would be the whole node. */
    if (type->gpus == 1 && partition->sharing == SHARING_SHARED)
        return UNSET;
    return cpus * number_min(gpus, type->gpus) / type->gpus;
}

static Number for_each_gpu(Number each, Number gpus)
{
    return is_set(each) && gpus > 0 ? multiply(each, gpus) : UNSET;
}

Number capacity_most_cpus_with_gpus(const Partition *partition, const NodeType *type, Number gpus)
{
    return for_each_gpu(number_limit(partition->max_cpus_per_gpu, type->gpu_max_cpus), gpus);
}

Mebibytes capacity_node_memory(const NodeType *type)
{
    return number_or(type->usable_memory, type->memory);
}

Mebibytes capacity_memory(const Partition *partition, const NodeType *type)
{
    return number_limit(partition->max_memory, capacity_node_memory(type));
}

Mebibytes capacity_memory_with_gpus(const Partition *partition, const NodeType *type, Number gpus)
{
    return for_each_gpu(number_limit(partition->max_memory_per_gpu, type->gpu_max_memory), gpus);
}

/* Past a cap for each CPU, the scheduler adds as many CPUs to each task, and all must fit. */
static Mebibytes memory_with_added_cpus(const Partition *partition, const NodeType *type,
                                        Number tasks)
{
    Mebibytes each = partition->max_memory_per_cpu;
    Number cpus = node_cpus(type);
    if (!is_set(each) || !is_set(cpus) || tasks > cpus)
        return UNSET;
    return multiply(each, cpus - cpus % tasks);
}

Mebibytes capacity_job_memory(const Partition *partition, const NodeType *type, Number gpus,
                              Number tasks)
{
    Mebibytes limit = capacity_memory(partition, type);
    limit = number_limit(limit, capacity_memory_with_gpus(partition, type, gpus));
    return number_limit(limit, memory_with_added_cpus(partition, type, tasks));
}

/* How many times `total` holds `each`; UNSET if either is not known, or nothing is needed. */
static Number times_in(Number total, Number each)
{
    return is_set(total) && each > 0 ? total / each : UNSET;
}

static Number cpus_of_one_task(const Request *request)
{
    if (is_set(request->cpus_per_task))
        return request->cpus_per_task;
    return number_or(for_each_gpu(request->cpus_per_gpu, request->gpus_per_task), 1);
}

/* Memory for each CPU is counted over whole cores. */
static Number cpus_with_memory(const NodeType *type, Mebibytes memory, Mebibytes per_cpu)
{
    Number per_core = node_cpus_per_core(type);
    Number cpus = times_in(memory, per_cpu);
    return is_set(cpus) ? cpus - cpus % per_core : UNSET;
}

/* `cpus` are the site's, and may be UNSET. A task has `each` of the request's. */
static Number tasks_in_cpus(const NodeType *type, const Request *request, Number cpus, Number each)
{
    if (!is_set(cpus))
        return UNSET;

    Number cores = cpus / node_cpus_per_core(type);
    Number threads = capacity_threads_counted(type, request);
    if (request->ntasks_per_core == 1)
        return cores / divide_up(each, threads);

    Number tasks = cores * threads / each;
    return is_set(request->ntasks_per_core) ? number_min(tasks, cores * request->ntasks_per_core)
                                            : tasks;
}

Number capacity_tasks_of_one_cpu(const NodeType *type, const Request *request)
{
    return tasks_in_cpus(type, request, node_cpus(type), 1);
}

Number capacity_tasks(const Partition *partition, const NodeType *type, const Request *request)
{
    Mebibytes memory = capacity_memory(partition, type);
    Number cpus =
        number_limit(node_cpus(type), cpus_with_memory(type, memory, request->mem_per_cpu));
    Number gpus = number_limit(type->gpus, request->gpus_per_node);
    Mebibytes task_memory = for_each_gpu(request->mem_per_gpu, request->gpus_per_task);

    Number tasks = partition->max_tasks_per_node;
    tasks = number_limit(tasks, tasks_in_cpus(type, request, cpus, cpus_of_one_task(request)));
    tasks = number_limit(tasks, times_in(memory, task_memory));
    if (gpus > 0)
        tasks = number_limit(tasks, times_in(gpus, request->gpus_per_task));
    return tasks;
}

/* A node's CPUs as the request counts them, which may be one for each core. */
static Number cpus_as_counted(const NodeType *type, const Request *request)
{
    if (!is_set(node_cpus(type)))
        return UNSET;
    return node_cpus(type) / node_cpus_per_core(type) * capacity_threads_counted(type, request);
}

static bool has_other_gpus_on_same_nodes(const NodeType *other, const NodeType *type)
{
    return other->gpus > 0 && !text_equal(other->gres_type, type->gres_type) &&
           hostlist_shared(other->hosts, type->hosts) > 0;
}

Number capacity_node_gpus(const Partition *partition, const NodeType *type)
{
    Number gpus = type->gpus;
    if (gpus <= 0)
        return gpus;

    for (size_t i = 0; i < partition->type_count; i++)
        if (has_other_gpus_on_same_nodes(&partition->types[i], type))
            gpus += partition->types[i].gpus;
    return gpus;
}

/* UNSET unless the request's memory follows from its GPUs. */
static Mebibytes memory_of_one_gpu(const Request *request)
{
    if (is_set(request->mem_per_cpu) && is_set(request->cpus_per_gpu))
        return multiply(request->mem_per_cpu, request->cpus_per_gpu);
    return request->mem_per_gpu;
}

Number capacity_gpus(const Partition *partition, const NodeType *type, const Request *request)
{
    Number by_cpus = times_in(cpus_as_counted(type, request), request->cpus_per_gpu);
    Number by_memory = times_in(capacity_memory(partition, type), memory_of_one_gpu(request));

    /* If not even one GPU can have what is asked, more nodes do not help. A rule refuses that. */
    Number gpus = type->gpus;
    if (by_cpus > 0)
        gpus = number_min(gpus, by_cpus);
    if (by_memory > 0)
        gpus = number_min(gpus, by_memory);
    return gpus;
}
