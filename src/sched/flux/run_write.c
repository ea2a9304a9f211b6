/* The `flux run` line for a step of a ported script. */
#include "sched/flux/run.h"

#include "launch/launcher.h"
#include "sched/flux/parts.h"
#include "util/text.h"

static const char *size_option(StepField field, Quantity size)
{
    return line_size_option(flux_run_launcher.spellings[field], size);
}

/* Tasks see all that the step has on their node, so each asks for an equal part of what they are to
 * share. Absent if there is no such part. */
static Quantity part_of_shared_gpus(const Step *step)
{
    Number gpus = quantity_count(step->gpus_per_node);
    Number tasks = quantity_count(step->tasks_per_node);
    if (tasks == 1)
        return step->gpus_per_node;

    bool divides = step->even && gpus > 0 && tasks > 0 && gpus % tasks == 0;
    return divides ? quantity_of(gpus / tasks) : (Quantity){0};
}

/* Flux takes sizes for a node or sizes for a task, and no mixture. */
static void add_node_sizes(const Step *step, Buffer *line)
{
    buffer_add(line, line_size_option("--tasks-per-node=", step->tasks_per_node));
    buffer_add(line,
               line_size_option("--cores=", quantity_product(step->tasks, step->cpus_per_task)));
    buffer_add(line, line_size_option("--gpus-per-node=", step->gpus_per_node));
}

/* Flux cannot ask for these GPUs, but on a whole node the tasks can be shown as many. */
static void add_unasked_gpus(const Step *step, const Allocation *job, Buffer *line)
{
    buffer_add(line, " -o gpu-affinity=off");

    Number gpus = quantity_count(step->gpus_per_node);
    if (job->whole_nodes && gpus > 0 && gpus <= job->gpus_per_node)
        buffer_format(line, " --env=%s", step_gpu_mask(gpus));
}

static void add_sizes(const Step *step, const Allocation *job, Buffer *line)
{
    /* GPUs that a step asks for are its alone, so one that overlaps others asks for none. */
    bool asks_none = step->overlaps && job->whole_nodes;
    Quantity part = asks_none ? (Quantity){0} : part_of_shared_gpus(step);
    Quantity gpus_per_task = quantity_or(step->gpus_per_task, part);
    bool gpus_do_not_divide = step->gpus_per_node.word && !gpus_per_task.word;

    buffer_add(line, size_option(FIELD_NODES, step->nodes));
    if (gpus_do_not_divide && !asks_none && step->even && step->nodes.word &&
        step->tasks_per_node.word) {
        add_node_sizes(step, line);
        return;
    }

    buffer_add(line, size_option(FIELD_TASKS, step->tasks));
    buffer_add(line, size_option(FIELD_CPUS_PER_TASK, step->cpus_per_task));
    buffer_add(line, size_option(FIELD_GPUS_PER_TASK, gpus_per_task));
    if (step->gpus_per_task.word)
        buffer_add(line, " -o gpu-affinity=per-task");
    if (gpus_do_not_divide)
        add_unasked_gpus(step, job, line);
}

static void add_manner(const Step *step, Buffer *line)
{
    if (step->binding != BIND_NOT && quantity_count(step->tasks_per_node) != 1)
        buffer_add(line, " -o cpu-affinity=per-task");
    if (step->cyclic)
        buffer_add(line, " --taskmap=cyclic");
    if (step->feeds_first_task)
        buffer_add(line, " --input=0");

    /* By default Flux ends the other tasks 30 seconds after the first one exits. */
    buffer_format(line, " -o exit-timeout=%s",
                  step->exit_wait.word ? step->exit_wait.word : "none");
    if (step->coupling == TASKS_COUPLED)
        buffer_add(line, " -o exit-on-error");
}

const char *flux_run_write(const Step *step, const Allocation *job)
{
    Buffer line = {0};
    buffer_add(&line, "flux run");
    add_sizes(step, job, &line);
    if (quantity_count(step->tasks) != 1)
        add_manner(step, &line);
    if (step->needs_folder_search)
        buffer_add(&line, " --env=\"" PATH_WITH_FOLDER "\"");
    return buffer_text(&line);
}
