#include "job/pack.h"

#include "job/capacity.h"
#include "job/limits.h"
#include "job/shape.h"

Number pack_cases_at_once(const Range *members)
{
    return number_limit((Number)members->count, members->throttle);
}

Number pack_nodes(const Request *request, const Limits *limits)
{
    return number_or(request->nodes, number_max(1, limits->min_nodes));
}

/* Past a cap for each CPU, a case is given more CPUs for its memory. UNSET if there is no cap. */
static Number cases_with_added_cpus(const Request *one_case, const Candidate *candidate)
{
    Mebibytes cap = candidate->partition->max_memory_per_cpu;
    Number cpus = node_cpus(candidate->type);
    if (cap <= 0 || !is_set(cpus) || !is_set(one_case->mem))
        return UNSET;
    return cpus / divide_up(one_case->mem, cap);
}

/* How many cases one node holds; UNSET if it is not known. */
static Number cases_that_fit(const Request *one_case, const Candidate *candidate)
{
    /* Each case asks for all of the node's memory. */
    if (one_case->mem == 0)
        return 1;

    NodeType usable = limits_node_within(candidate->type, &candidate->limits);
    Number cases = capacity_tasks(candidate->partition, &usable, one_case);
    Mebibytes memory = capacity_memory(candidate->partition, candidate->type);
    if (is_set(one_case->mem) && is_set(memory))
        cases = number_limit(cases, memory / one_case->mem);
    return number_limit(cases, cases_with_added_cpus(one_case, candidate));
}

/* How many cases the limits on a whole job leave for each node; UNSET if there are none. */
static Number cases_allowed(const Request *one_case, const Limits *limits, Number nodes)
{
    Number cases = UNSET;
    if (is_set(limits->max_cpus))
        cases = limits->max_cpus / nodes / number_or(one_case->cpus_per_task, 1);
    if (is_set(limits->max_gpus) && one_case->gpus_per_task > 0)
        cases = number_limit(cases, limits->max_gpus / nodes / one_case->gpus_per_task);
    return cases;
}

/* Where --exclusive is ignored, only cases that share out every CPU hold the whole node. */
static Number cases_that_fill(const Normalised *job, const Candidate *candidate, Number most)
{
    Number cpus = node_cpus(candidate->type);
    bool must_fill = job->whole_nodes && candidate->partition->sharing == SHARING_ALWAYS;
    if (!must_fill || !is_set(cpus) || is_set(job->request.cpus_per_task))
        return most;

    Number cases = most;
    while (cpus % cases != 0)
        cases--;
    return cases;
}

Request pack_allocation(const Normalised *job, const Candidate *candidate)
{
    Request request = job->request;
    if (!is_set(request.gpus_per_task)) {
        Number node_gpus = shape_default_gpus(&request, candidate, job->whole_nodes);
        request.gpus_per_task = number_min(1, node_gpus);
    }

    Number cases = pack_cases_at_once(&job->members);
    Number nodes = number_min(pack_nodes(&request, &candidate->limits), cases);
    Number on_each = number_limit(cases_that_fit(&request, candidate),
                                  cases_allowed(&request, &candidate->limits, nodes));

    /* Where nothing is known of the node, %N in --array says how many to run. */
    on_each = number_max(1, number_or(on_each, job->members.throttle));

    if (job->most_cases_on_node > 0)
        on_each = number_min(on_each, job->most_cases_on_node);
    on_each = cases_that_fill(job, candidate, number_min(on_each, divide_up(cases, nodes)));

    request.nodes = nodes;
    request.ntasks = number_min(cases, nodes * on_each);
    if (is_set(request.mem))
        request.mem *= divide_up(request.ntasks, nodes);
    return request;
}
