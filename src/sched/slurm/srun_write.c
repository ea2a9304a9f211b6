/* The srun line for a step of a ported script. */
#include "sched/slurm/srun.h"

#include "launch/launcher.h"
#include "sched/slurm/parts.h"
#include "util/text.h"

static const char *size_option(StepField field, Quantity size)
{
    return line_size_option(srun_launcher.spellings[field], size);
}

static Quantity gpus_in_all(const Step *step)
{
    if (step->gpus_per_task.word)
        return quantity_product(step->gpus_per_task, step->tasks);
    return quantity_product(step->gpus_per_node, step->nodes);
}

/* srun takes each of the header's counts of GPUs that the line does not replace. */
const char *srun_gpu_options(const Step *step, const Step *given, const Allocation *job)
{
    Buffer options = {0};
    if (!given->gpus_per_task.word)
        buffer_add(&options, size_option(FIELD_GPUS_PER_TASK, step->gpus_per_task));

    bool is_same_on_each = step->even || !step->gpus_per_task.word;
    bool has_other_count = quantity_count(step->gpus_per_node) != job->gpus_per_node;
    if (!given->gpus_per_node.word && is_same_on_each && has_other_count)
        buffer_add(&options, line_size_option("--gpus-per-node=", step->gpus_per_node));

    Quantity total = gpus_in_all(step);
    if (!given->gpus.word && is_set(job->gpus) && quantity_count(total) != job->gpus)
        buffer_add(&options, line_size_option("--gpus=", total));
    return buffer_text(&options);
}

static void add_sizes(const Step *step, const Allocation *job, Buffer *line)
{
    buffer_add(line, size_option(FIELD_NODES, step->nodes));
    buffer_add(line, size_option(FIELD_TASKS, step->tasks));

    /* Otherwise srun would hold the step to the header's. */
    Number per_node = quantity_count(step->tasks_per_node);
    if (step->even && is_set(job->tasks_per_node) && per_node != job->tasks_per_node)
        buffer_add(line, size_option(FIELD_TASKS_PER_NODE, step->tasks_per_node));

    buffer_add(line, size_option(FIELD_CPUS_PER_TASK, step->cpus_per_task));
    buffer_add(line, srun_gpu_options(step, &(Step){0}, job));
}

static void add_manner(const Step *step, Buffer *line)
{
    static const char *const bindings[] = {[BIND_AS_USUAL] = "",
                                           [BIND_NOT] = " --cpu-bind=none",
                                           [BIND_TO_CORES] = " --cpu-bind=cores"};
    buffer_add(line, bindings[step->binding]);
    if (quantity_count(step->tasks) == 1)
        return;

    if (step->cyclic)
        buffer_add(line, " --distribution=cyclic");
    if (step->feeds_first_task)
        buffer_add(line, " --input=0");
    if (step->coupling == TASKS_COUPLED)
        buffer_add(line, " --kill-on-bad-exit=1");
    buffer_add(line, line_size_option("--wait=", step->exit_wait));
}

const char *srun_write(const Step *step, const Allocation *job)
{
    Buffer line = {0};
    buffer_add(&line, "srun");
    add_sizes(step, job, &line);
    add_manner(step, &line);

    if (step->overlaps)
        buffer_add(&line, " --overlap");
    else if (step->in_background && job->shares_memory)
        buffer_add(&line, " --mem=0");
    if (job->withholds_variables)
        buffer_add(&line, " --export=ALL");
    return buffer_text(&line);
}
