#include "port/step.h"

#include "port/renaming.h"

static Quantity with_count(const char *word, Number count)
{
    return (Quantity){.word = word, .value = is_set(count) ? text_format("%lld", count) : word};
}

static bool gives(const Port *port, Quantity size, Number count, Number choice)
{
    return sizes_evaluate(port, ON_TARGET, size.word, choice) == count;
}

/* Shell text stays, unless it is known to give another number on the target. */
static Quantity on_target(const Port *port, Quantity size, Number choice)
{
    if (!size.word)
        return size;

    Number count = quantity_count(size);
    if (is_set(count) && !gives(port, size, count, choice))
        return quantity_of_word(size.value);
    return with_count(renaming_text(port, size.word), count);
}

/* `before` is the number of such CPUs in a core. */
static Quantity cpus_on_target(const Port *port, Quantity cpus, Number before, Number choice)
{
    Number after = port->new_job.cpus_per_core;
    if (!cpus.word || !port_knows_cpu_unit(port) || before == after)
        return on_target(port, cpus, choice);

    Number old = quantity_count(cpus);
    Number count = is_set(old) ? divide_up(old, before) * after : UNSET;
    bool is_number = is_set(quantity_count(quantity_of_word(cpus.word)));
    if (is_set(count) && gives(port, cpus, count, choice))
        return with_count(renaming_text(port, cpus.word), count);
    if (is_set(count) && (is_number || !gives(port, cpus, old, choice)))
        return quantity_of(count);

    Quantity text = quantity_of_word(renaming_text(port, cpus.word));
    Quantity cores = quantity_divide_up(text, quantity_of(before));
    return with_count(quantity_product(cores, quantity_of(after)).word, count);
}

static Number old_cpus_per_core(const Port *port, const LaunchLine *line)
{
    bool counts_cores = line->step.counts_cores && line->step.cpus_per_task.word;
    return counts_cores ? 1 : port->old_job.cpus_per_core;
}

/* A step that is given no CPUs may use all that the job has on its nodes. */
static Quantity share_of_cpus(const Port *port, const Step *step)
{
    Number per_core = port->new_job.cpus_per_core;
    Number cores = sizes_meant_cpus(port) / per_core;
    Number tasks = quantity_count(step->tasks_per_node);

    if (tasks > 0)
        return quantity_of(number_max(cores / tasks * per_core, 1));
    if (!port->request.exclusive || !step->tasks_per_node.word)
        return quantity_of(port_cpus(port, 1, port->plan.type));

    const char *operand = text_replace(step->tasks_per_node.word, "\"", "");
    Quantity own = quantity_of_word(text_format("$((%lld / %s))", cores, operand));
    return quantity_product(own, quantity_of(per_core));
}

static void set_cpus(const Port *port, const LaunchLine *line, Number choice, Step *step)
{
    /* Steps that ran side by side must not each take all of the job's CPUs. */
    bool takes_one = step->exact || (step->overlaps && step->in_background);
    if (!step->cpus_per_task.word && takes_one)
        step->cpus_per_task = quantity_of(1);

    step->exact = step->cpus_per_task.word != NULL;
    step->cpus_per_task = step->exact ? cpus_on_target(port, step->cpus_per_task,
                                                       old_cpus_per_core(port, line), choice)
                                      : share_of_cpus(port, step);
}

static void set_gpus(const Port *port, const LaunchLine *line, Number choice, Step *step)
{
    const Step *given = &line->step;
    bool has_own_count = given->gpus.word || given->gpus_per_node.word || step->gpus_per_task.word;
    bool takes_the_jobs =
        !line->launcher->hands_out_gpus || given->sees_job_gpus || given->whole_nodes;

    step->gpus = (Quantity){0};
    step->gpus_per_task = on_target(port, step->gpus_per_task, choice);
    if (has_own_count || given->gpus_per_task.word || !takes_the_jobs)
        step->gpus_per_node = on_target(port, step->gpus_per_node, choice);
    else
        step->gpus_per_node = quantity_of(port->plan.gpus_per_node);
}

static bool is_always_even(const Port *port, const PortLine *line)
{
    for (size_t i = 0; i < line->choice_count; i++)
        if (!lines_old_step(port, line, (Number)i).even)
            return false;
    return true;
}

Step port_step(const Port *port, const PortLine *line, Number choice)
{
    Step step = lines_old_step(port, line, choice);
    step.nodes = on_target(port, step.nodes, choice);
    step.tasks = on_target(port, step.tasks, choice);
    step.tasks_per_node = on_target(port, step.tasks_per_node, choice);
    set_cpus(port, &line->line, choice, &step);
    set_gpus(port, &line->line, choice, &step);

    if (!is_set(choice) && line->choice_count > 1)
        step.even = is_always_even(port, line);
    step.overlaps = step.overlaps && (step.in_background || line->has_neighbours);
    step.fills_job = quantity_count(step.tasks) == port->plan.tasks &&
                     quantity_count(step.nodes) == port->plan.nodes;
    return step;
}

Quantity port_step_size(const Port *port, const LaunchLine *line, StepField field)
{
    Step given = line->step;
    Quantity size = *step_size(&given, field);
    if (!size.word)
        return size;

    size = with_count(size.word, sizes_evaluate(port, ON_SOURCE, size.value, UNSET));
    if (field == FIELD_CPUS_PER_TASK && !given.counts_cores)
        return cpus_on_target(port, size, port->old_job.cpus_per_core, UNSET);
    return on_target(port, size, UNSET);
}

/* Whether `tasks_per_node` on each node in turn reaches the last node. */
static bool fills_nodes_in_turn(const Step *step)
{
    Quantity needed = quantity_divide_up(step->tasks, step->tasks_per_node);
    Number nodes = quantity_count(step->nodes);
    return step->even || (nodes > 0 && quantity_count(needed) == nodes);
}

static bool has_known_size(const Port *port, const PortLine *line)
{
    for (size_t i = 0; i < line->choice_count; i++)
        if (!is_set(quantity_count(lines_old_step(port, line, (Number)i).tasks_per_node)))
            return false;
    return true;
}

Step port_complete_step(const Port *port, const PortLine *line, Step step)
{
    const Plan *plan = &port->plan;
    bool has_placement = step.nodes.word && step.tasks_per_node.word && plan->nodes > 1;
    bool follows_slots = step.fills_job && !step.even;

    step.even = has_placement && !step.cyclic && !follows_slots && fills_nodes_in_turn(&step);
    step.spreads = has_placement && !step.even && (step.cyclic || !follows_slots);
    step.nodes = quantity_or(step.nodes, quantity_of(plan->nodes));
    step.tasks_per_node = quantity_or(step.tasks_per_node, quantity_of(plan->tasks_per_node));

    /* The header could not be made to hold a count that is only known when the job runs. */
    bool has_spare_cpus = port->old_job.cpus_per_node > plan->tasks_per_node;
    step.overcommits = has_spare_cpus && !has_known_size(port, line);

    Number per_core = port->new_job.cpus_per_core;
    Number cpus = quantity_count(step.cpus_per_task);
    step.cores_per_task = quantity_divide_up(step.cpus_per_task, quantity_of(per_core));
    step.threaded = cpus != 1;
    step.hybrid = step.exact && step.binding != BIND_NOT && (!is_set(cpus) || cpus > per_core);
    step.gpus_per_task = (Quantity){0};
    return step;
}
