#include "job/shape.h"

#include "job/advice.h"
#include "job/capacity.h"
#include "job/limits.h"

Number shape_default_gpus(const Request *request, const Candidate *candidate, bool whole_nodes)
{
    const Partition *partition = candidate->partition;
    const NodeType *type = candidate->type;
    bool wanted = request_wants_gpus(request);

    /* A rule refuses the GPU that is not there. */
    if (!node_has_gpus(type))
        return wanted ? 1 : 0;

    bool payload_tests_them = request->payload && is_set(type->gpus);
    if (partition->gpus_optional && !wanted && !payload_tests_them)
        return 0;
    return whole_nodes ? number_or(type->gpus, 1) : number_max(1, partition->min_gpus);
}

/* The tasks in all, if the request gives or implies a total; else UNSET. */
static Number given_tasks(const Request *request)
{
    if (is_set(request->ntasks))
        return request->ntasks;
    if (request->gpus > 0 && request->gpus_per_task > 0)
        return divide_up(request->gpus, request->gpus_per_task);
    if (request->gpus > 0 && is_set(request->ntasks_per_gpu))
        return number_min(request->gpus * request->ntasks_per_gpu, COUNT_MAX);
    return UNSET;
}

/* The GPUs in all, if the request gives or implies a total; else UNSET. */
static Number given_gpus(const Request *request)
{
    if (request->gpus > 0)
        return request->gpus;
    if (is_set(request->ntasks) && is_set(request->ntasks_per_gpu))
        return divide_up(request->ntasks, request->ntasks_per_gpu);
    return UNSET;
}

static Number most_nodes(const Candidate *candidate)
{
    Number nodes = 0;
    for (size_t i = 0; i < candidate->allowed.count; i++)
        nodes += number_or(candidate->allowed.items[i]->nodes, COUNT_MAX);
    return number_limit(nodes, candidate->limits.max_nodes);
}

/* Tasks that share a GPU are on its node, and each node has the same number of GPUs. */
static Number nodes_for_shared_gpus(Number gpus, Number fewest)
{
    Number on_each = gpus / number_min(fewest, gpus);
    while (gpus % on_each != 0)
        on_each--;
    return gpus / on_each;
}

/* No more than the partition allows, so that a refusal is about what the user gave. Only GPUs that
 * tasks share can call for more. */
static Number fewest_nodes(const Request *request, const Candidate *candidate, Number tasks)
{
    const Partition *partition = candidate->partition;
    NodeType usable = limits_node_within(candidate->type, &candidate->limits);
    const NodeType *type = &usable;
    Number nodes = number_max(1, candidate->limits.min_nodes);

    Number tasks_on_one = capacity_tasks(partition, type, request);
    if (is_set(tasks) && is_set(tasks_on_one))
        nodes = number_max(nodes, divide_up(tasks, number_max(tasks_on_one, 1)));

    Number gpus = given_gpus(request);
    if (is_set(gpus) && type->gpus > 0)
        nodes = number_max(nodes, divide_up(gpus, capacity_gpus(partition, type, request)));

    nodes = number_min(nodes, most_nodes(candidate));
    if (is_set(gpus) && is_set(request->ntasks_per_gpu))
        nodes = nodes_for_shared_gpus(gpus, number_max(nodes, 1));
    return number_limit(nodes, tasks);
}

static Number count_nodes(const Request *request, const Candidate *candidate, Number tasks)
{
    if (is_set(request->nodes))
        return request->nodes;
    if (is_set(given_gpus(request)) && request->gpus_per_node > 0)
        return divide_up(given_gpus(request), request->gpus_per_node);
    if (is_set(tasks) && is_set(request->ntasks_per_node))
        return divide_up(tasks, request->ntasks_per_node);
    return fewest_nodes(request, candidate, tasks);
}

/* The GPUs on each node; UNSET if they follow from its tasks. */
static Number gpus_before_tasks(const Request *request, const Candidate *candidate, Number nodes,
                                bool whole_nodes)
{
    if (is_set(request->gpus_per_node))
        return request->gpus_per_node;
    if (is_set(request->gpus_per_task))
        return UNSET;
    if (is_set(request->gpus))
        return divide_up(request->gpus, nodes);

    Number tasks = request->ntasks_per_node;
    if (is_set(request->ntasks))
        tasks = divide_up(request->ntasks, nodes);
    if (is_set(request->ntasks_per_gpu) && is_set(tasks))
        return divide_up(tasks, request->ntasks_per_gpu);
    return shape_default_gpus(request, candidate, whole_nodes);
}

/* For a request with no total of tasks. `gpus` are the node's, and may be UNSET. */
static Number tasks_on_each_node(const Request *request, const Launcher *launcher, Number gpus)
{
    if (is_set(request->ntasks_per_node))
        return request->ntasks_per_node;
    if (request->gpus_per_task > 0)
        return number_max(1, gpus / request->gpus_per_task);
    if (is_set(request->ntasks_per_gpu))
        return number_min(number_max(1, gpus) * request->ntasks_per_gpu, COUNT_MAX);

    bool payload_needs_it = request->payload && request->payload->task_per_gpu;
    bool task_per_gpu = launcher->runs_on_each_node || payload_needs_it;
    return task_per_gpu ? number_max(1, gpus) : 1;
}

/* For a request that does not say which task gets which GPU. This reads the shape's tasks and
 * GPUs on a node. */
static bool gives_own_gpus_unasked(const Request *request, const Candidate *candidate,
                                   const Launcher *launcher, const Shape *shape)
{
    const Partition *partition = candidate->partition;
    if (shape->tasks_per_node > 1 && partition->gpus_split)
        return true;
    if (partition->gpu_binding == BINDING_NONE || !request_starts_tasks(request, launcher))
        return false;

    /* Otherwise the task would see all of a whole node's, and not the few that were asked for. */
    if (shape->tasks_per_node == 1)
        return partition->sharing == SHARING_WHOLE &&
               shape->gpus_per_node < candidate->type->gpus && launcher->scheduler;

    /* Collectives need to see the other ranks' GPUs, and each rank picks its own by its number. */
    return shape->tasks_per_node == shape->gpus_per_node &&
           !advice_is_declared(request, launcher, WHEN_NCCL);
}

/* The GPUs that each task has to itself. */
static Number own_gpus(const Request *request, const Candidate *candidate, const Launcher *launcher,
                       const Shape *shape)
{
    /* These pick among all of a node's GPUs themselves. */
    if (launcher->runs_on_each_node || request->payload || request->share_gpus)
        return 0;
    if (request->gpus_per_task > 0)
        return request->gpus_per_task;
    if (shape->gpus_per_node % shape->tasks_per_node != 0)
        return 0;

    if (request->ntasks_per_gpu == 1 || gives_own_gpus_unasked(request, candidate, launcher, shape))
        return shape->gpus_per_node / shape->tasks_per_node;
    return 0;
}

/* The CPUs on each node for a request that asks for none, within every limit; UNSET if nothing
 * brings any with it. This reads all of the shape but its CPUs. */
static Number default_cpus(const Request *request, const Candidate *candidate, const Shape *shape)
{
    const Partition *partition = candidate->partition;
    const NodeType *type = candidate->type;
    Number gpus = shape->gpus_per_node;

    /* Where every job gets whole nodes, a profile may still say which CPUs go with a GPU. */
    bool follows_gpus = gpus > 0 && gpus < type->gpus && is_set(partition->default_cpus_per_gpu) &&
                        !request->exclusive && !request->payload;
    Number cpus = shape->whole_nodes && !follows_gpus
                      ? node_cpus(type)
                      : capacity_cpus_with_gpus(partition, type, gpus);
    if (!is_set(cpus))
        return UNSET;

    cpus = number_limit(cpus, candidate->limits.max_cpus_per_node);
    cpus = number_limit(cpus, capacity_most_cpus_with_gpus(partition, type, gpus));
    Mebibytes memory = capacity_job_memory(partition, type, gpus, shape->tasks_per_node);
    if (request->mem_per_cpu > 0 && is_set(memory))
        cpus = number_min(cpus, memory / request->mem_per_cpu);
    if (is_set(candidate->limits.max_cpus))
        cpus = number_min(cpus, candidate->limits.max_cpus / shape->nodes);
    return cpus;
}

static Number count_cpus_per_task(const Request *request, const Candidate *candidate,
                                  const Shape *shape)
{
    if (is_set(request->cpus_per_task))
        return request->cpus_per_task;

    if (is_set(request->cpus_per_gpu)) {
        Number cpus = number_min(multiply(request->cpus_per_gpu, shape->gpus_per_node), COUNT_MAX);
        return number_max(1, cpus / shape->tasks_per_node);
    }

    const NodeType *type = candidate->type;
    if (request->ntasks_per_core > 1)
        return number_max(1, capacity_threads_counted(type, request) / request->ntasks_per_core);

    /* A default gives each task whole cores. */
    Number cores = number_or(default_cpus(request, candidate, shape), 0) / node_cpus_per_core(type);
    Number cores_per_task = cores / shape->tasks_per_node;
    return number_max(1, cores_per_task * capacity_threads_counted(type, request));
}

Shape shape_solve(const Request *request, const Candidate *candidate, const Launcher *launcher,
                  bool whole_nodes)
{
    Number tasks = given_tasks(request);
    Number nodes = number_max(1, count_nodes(request, candidate, tasks));

    Number gpus = gpus_before_tasks(request, candidate, nodes, whole_nodes);
    Number node_tasks =
        is_set(tasks) ? divide_up(tasks, nodes) : tasks_on_each_node(request, launcher, gpus);
    Number node_gpus = number_or(gpus, request->gpus_per_task * node_tasks);

    Shape shape = {
        .nodes = nodes,
        .tasks = number_or(tasks, nodes * node_tasks),
        .tasks_per_node = node_tasks,
        .gpus_per_node = node_gpus,
        .tasks_per_gpu =
            request->ntasks_per_gpu > 1 && !request->share_gpus ? request->ntasks_per_gpu : 0,
        .whole_nodes = whole_nodes,
    };
    shape.gpus_per_task = own_gpus(request, candidate, launcher, &shape);
    shape.cpus_per_task = count_cpus_per_task(request, candidate, &shape);
    shape.cpus_per_node =
        capacity_held_cpus(candidate->type, request, node_tasks, shape.cpus_per_task);
    return shape;
}
