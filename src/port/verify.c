#include "port/verify.h"

#include "port/step.h"
#include "util/mem.h"

static bool differ(Quantity wanted, Quantity found)
{
    Number first = quantity_count(wanted);
    Number second = quantity_count(found);
    return is_set(first) && is_set(second) && first != second;
}

static const char *size_difference(const Step *wanted, const Step *found, const Step *given)
{
    if (differ(wanted->tasks, found->tasks))
        return text_format("this starts %s tasks, and not %s", found->tasks.value,
                           wanted->tasks.value);
    if (differ(wanted->nodes, found->nodes))
        return text_format("this uses %s nodes, and not %s", found->nodes.value,
                           wanted->nodes.value);

    bool says_cpus = given->cpus_per_task.word || given->cores_per_task.word || given->cpus.word;
    bool has_fewer = quantity_count(found->cpus_per_task) < quantity_count(wanted->cpus_per_task);
    if (says_cpus && wanted->exact && has_fewer &&
        differ(wanted->cpus_per_task, found->cpus_per_task))
        return text_format("each task has %s CPUs, and not %s", found->cpus_per_task.value,
                           wanted->cpus_per_task.value);
    return NULL;
}

static const char *gpu_difference(const Launcher *launcher, const Step *wanted, const Step *found)
{
    bool is_alone = quantity_count(wanted->tasks_per_node) == 1;
    if (wanted->gpus_per_task.word && !found->gpus_per_task.word && !is_alone) {
        const char *const *local_rank = launcher->local_rank_variables;
        return text_format("under %s each rank sees all of its node's GPUs; pick one by %s",
                           launcher_command(launcher),
                           local_rank ? local_rank[0] : "its number on the node");
    }

    if (differ(wanted->gpus_per_node, found->gpus_per_node))
        return text_format("the tasks see %s GPUs on a node, and not %s",
                           found->gpus_per_node.value, wanted->gpus_per_node.value);

    bool has_lost_count = !is_set(quantity_count(wanted->gpus_per_node)) &&
                          is_set(quantity_count(found->gpus_per_node));
    if (wanted->gpus_per_node.word && (!found->gpus_per_node.word || has_lost_count))
        return "the tasks may not see the same number of GPUs";
    return NULL;
}

static const char *manner_difference(const Step *wanted, const Step *found)
{
    if (quantity_count(wanted->tasks) == 1)
        return NULL;

    if (wanted->cyclic != found->cyclic && quantity_count(wanted->nodes) != 1)
        return "the ranks are in another order on the nodes";
    if (wanted->coupling == TASKS_COUPLED && found->coupling != TASKS_COUPLED)
        return "the other tasks run on when one fails";

    bool ends_alike = wanted->coupling == found->coupling &&
                      text_equal(wanted->exit_wait.value, found->exit_wait.value);
    if (wanted->chooses_ending && !ends_alike)
        return "the other tasks are ended at once when one fails, and else not at all";
    return NULL;
}

/* A step has been marked already for GPUs that the job lacks. */
static bool has_its_gpus(const Port *port, const Step *step)
{
    return port->new_job.gpus_per_node > 0 &&
           quantity_count(step->gpus_per_node) <= port->new_job.gpus_per_node;
}

const char *verify_difference(const Port *port, const PortLine *line, const LaunchLine *ported)
{
    for (size_t i = 0; i < line->choice_count; i++) {
        Step wanted = port_step(port, line, (Number)i);
        Step found = lines_resolve(port, ON_TARGET, ported, &port->new_job, (Number)i);

        const char *difference = size_difference(&wanted, &found, &ported->step);
        if (!difference && has_its_gpus(port, &wanted))
            difference = gpu_difference(ported->launcher, &wanted, &found);
        if (!difference)
            difference = manner_difference(&wanted, &found);
        if (difference)
            return difference;
    }
    return NULL;
}

static bool has_smaller_nodes(const Port *port)
{
    return port->source && port->old_job.whole_nodes &&
           exceeds(port->old_job.cpus_per_node, lines_target_node_cpus(port));
}

/* NULL if it fits, as far as can be told. */
static const char *misfit(const Port *port, const PortLine *line, const Step *step)
{
    const Allocation *job = &port->new_job;
    if (exceeds(quantity_count(step->nodes), job->nodes))
        return text_format("this needs %s nodes, and the job has %lld", step->nodes.value,
                           job->nodes);

    if (step->gpus_per_node.word && !has_its_gpus(port, step))
        return text_format("this needs more GPUs on a node than the job's %lld",
                           job->gpus_per_node);

    Number tasks = quantity_count(step->tasks_per_node);
    Number cpus = step->exact ? quantity_count(step->cpus_per_task) : 1;
    if (step->overcommits && line->to == line->line.launcher)
        return NULL;

    if (tasks > 0 && cpus > 0 && exceeds(tasks * cpus, job->cpus_per_node))
        return text_format("this needs %lld CPUs on a node, and the job has %lld", tasks * cpus,
                           job->cpus_per_node);
    if ((!is_set(tasks) || !is_set(cpus)) && has_smaller_nodes(port))
        return text_format("see that this fits a node of %lld CPUs", job->cpus_per_node);
    return NULL;
}

void verify_fit(Port *port, const PortLine *line)
{
    void *round = mem_mark();
    for (size_t i = 0; i < line->choice_count; i++) {
        Step step = port_step(port, line, (Number)i);
        const char *reason = misfit(port, line, &step);
        if (reason) {
            port_mark(port, line->line.span.start, "%s", reason);
            return;
        }
    }
    mem_free_since(round);
}
