#include "port/changes.h"

#include "port/options.h"
#include "port/regions.h"
#include "port/step.h"

#include <string.h>

/* What depends on the other steps, which no line shows by itself. */
static void mark_neighbours(Port *port, const PortLine *line, const Step *step)
{
    const Launcher *from = line->line.launcher;
    const char *to = launcher_command(line->to);
    size_t place = line->line.span.start;

    bool reserves_gpus =
        step->gpus_per_task.word || (step->gpus_per_node.word && !port->new_job.whole_nodes);
    bool shares = step->overlaps && line->has_neighbours;
    if (shares && !line->to->can_overlap && (reserves_gpus || !line->fits_beside_others))
        port_mark(port, place, "%s waits for the CPUs and GPUs that another step has", to);

    /* The old launcher's ranks could move to the job's idle cores. */
    bool is_now_bound = !from->scheduler && line->to->scheduler && line->to->can_overlap;
    if (shares && is_now_bound && step->in_background)
        port_mark(port, place,
                  "%s may bind steps that overlap to the same cores; let them wait for each "
                  "other's, if they need not run at once",
                  to);

    /* It starts its helpers with a step of the scheduler's, which does not overlap. */
    if (step->overlaps && !line->to->scheduler && from->scheduler && port->plan.nodes > 1)
        port_mark(port, place, "in a job of several nodes, one %s may wait for another to end", to);

    bool was_placed = step->in_background && from->scheduler && !step->overlaps;
    if (was_placed && !line->to->scheduler && !step->fills_job)
        port_mark(port, place, "%s gives steps that run side by side the same nodes and cores", to);

    bool had_no_gpus = !step->gpus_per_node.word || line->line.step.sees_job_gpus;
    bool takes_gpus = had_no_gpus && !line->to->hands_out_gpus;
    if (was_placed && takes_gpus && line->to->scheduler && port->plan.gpus_per_node > 0)
        port_mark(port, place, "under %s this takes the job's GPUs, and other steps wait", to);
}

/* A launcher that works anywhere starts the first node's ranks as children of the script. */
static void mark_signal(Port *port, const PortLine *line)
{
    bool had_it = line->line.launcher->scheduler != NULL;
    bool gets_it = line->to->scheduler != NULL;
    if (port->warns_tasks && had_it != gets_it)
        port_mark(port, line->line.span.start, "under %s, %s the signal before the time limit",
                  launcher_command(line->to), gets_it ? "all ranks get" : "the ranks do not get");
}

/* A scheduler's launcher sets each task's mask anew, and any other passes the script's on. */
static void mark_gpu_mask(Port *port, const PortLine *line)
{
    static const char *const masks[] = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", NULL};
    bool was_set_anew = line->line.launcher->scheduler != NULL;
    bool is_set_anew = line->to->scheduler != NULL;
    if (was_set_anew == is_set_anew || port->plan.gpus_per_node <= 0)
        return;

    for (const char *const *mask = masks; *mask; mask++)
        if (values_of(&port->values, *mask) ||
            scan_assigned(line->command, line->command->name, *mask))
            port_mark(port, line->line.span.start, "%s %s the script's %s, and %s did not",
                      launcher_command(line->to), is_set_anew ? "replaces" : "passes on", *mask,
                      launcher_command(line->line.launcher));
}

static void note_status(Port *port, const PortLine *line, const Step *step)
{
    const Launcher *from = line->line.launcher;
    bool ends_others = step->coupling == TASKS_COUPLED || step->exit_wait.word;
    const Launcher *hiding = line->to->hides_failed_status ? line->to : from;
    if (!ends_others || quantity_count(step->tasks) == 1 || !hiding->hides_failed_status)
        return;

    const char *contrast =
        hiding == line->to ? "" : text_format(", unlike %s", launcher_command(line->to));
    port_note(port,
              text_format("when a rank fails, %s may fail with the status of those that it ends%s",
                          launcher_command(hiding), contrast));
}

/* A program that finds its rank there, as many for machine learning do, would run as one copy. */
static void note_rank(Port *port, const PortLine *line, const Step *step)
{
    const Launcher *from = line->line.launcher;
    if (from->scheduler && from != line->to && quantity_count(step->tasks) != 1)
        port_note(port, text_format("a program that read its rank from %s has to read %s",
                                    from->rank_variable, line->to->rank_variable));
}

/* What reads the output may count on the form of its labels. */
static void mark_labels(Port *port, const PortLine *line, const Step *step)
{
    enum {
        MOST_RANKS_OF_ONE_DIGIT = 10
    };

    const LaunchLine *old = &line->line;
    if (!line_has_field(old, FIELD_LABEL) || !line->to->label)
        return;

    Number tasks = quantity_count(step->tasks);
    bool may_be_padded = old->launcher->pads_labels != line->to->pads_labels &&
                         (!is_set(tasks) || tasks > MOST_RANKS_OF_ONE_DIGIT);
    bool is_alike = text_equal(old->launcher->label, line->to->label) && !old->of_other_maker;
    if (is_alike && !may_be_padded)
        return;

    const char *change = text_format(
        "%s labels each line in another form, such as '%s%s'", launcher_command(line->to),
        may_be_padded && line->to->pads_labels ? " " : "", line->to->label);
    const ShellPlace *place = &line->command->place;
    if (regions_is_captured(&port->scan, place) || scan_function_of(&port->scan, place) ||
        line_has_field(old, FIELD_OUTPUT))
        port_mark(port, old->span.start, "%s; see to whatever reads them", change);
    else
        port_note(port, change);
}

void changes_mark_launcher(Port *port, const PortLine *line, const Step *step)
{
    const Strings *mpi_modules = &port->plan.partition->mpi_modules;
    size_t place = line->line.span.start;

    if (line->line.uncertain)
        port_mark(port, place, "a variable here may hold options of the old launcher");
    if (step->doubt)
        port_mark(port, place, "%s", step->doubt);

    if (line->to->needs_mpi && mpi_modules->count > 0 && !port->has_named_mpi) {
        port->has_named_mpi = true;
        port_mark(port, place, "this site's MPI is 'module load %s'",
                  strings_join(mpi_modules, " "));
    }

    bool ends_sooner = step->coupling != TASKS_COUPLED && !line->to->scheduler;
    if (ends_sooner)
        port_note(port, text_format("%s ends the other ranks as soon as one fails",
                                    launcher_command(line->to)));

    if (step->coupling == TASKS_COUPLED && line->to->misses_failures &&
        quantity_count(step->tasks) != 1)
        port_note(port, text_format("%s ends the other ranks only if the first to exit has failed",
                                    launcher_command(line->to)));

    note_status(port, line, step);
    note_rank(port, line, step);
    mark_neighbours(port, line, step);
    mark_labels(port, line, step);
    mark_signal(port, line);
    mark_gpu_mask(port, line);
    port_mark_other_options(port, line);
}

/* A line with no count has started as many tasks as a node held. */
static void mark_refilled(Port *port, const PortLine *line)
{
    Step before = lines_resolve(port, ON_SOURCE, &line->line, &port->old_job, UNSET);
    bool fills_whole_nodes = before.fills_nodes && port->old_job.whole_nodes;

    /* The scheduler's launcher prefers the job's count of tasks to the line's count for a node. */
    const Step *given = &line->line.step;
    bool may_take_jobs_count = line->line.launcher->scheduler && !is_set(port->old_job.tasks) &&
                               given->tasks_per_node.word && !given->tasks.word;
    if (port->doubt_of_filling && (fills_whole_nodes || may_take_jobs_count))
        port_mark(port, line->line.span.start, "%s", port->doubt_of_filling);
    if (!fills_whole_nodes)
        return;

    Quantity after = lines_old_step(port, line, UNSET).tasks_per_node;
    if (after.word && (!port->source || !text_equal(before.tasks_per_node.value, after.value)))
        port_mark(port, line->line.span.start, "%s filled each node with ranks; here that is %s",
                  launcher_command(line->line.launcher), after.value);
}

/* A size that reads a variable which the header does not set came from the submit command. */
static void mark_unset_sizes(Port *port, const LaunchLine *line)
{
    Step given = line->step;
    for (StepField field = 0; field < FIELD_COUNT; field++) {
        const Quantity *size = step_size(&given, field);
        if (size && size->value && sizes_needs_unset_variable(port, size->value))
            port_mark(port, line->span.start,
                      "%.200s needs a size that the header does not give; give it to hpcgen port",
                      size->value);
    }
}

void changes_mark_sizes(Port *port, const PortLine *line)
{
    mark_refilled(port, line);
    mark_unset_sizes(port, &line->line);
}

void changes_mark_program_of_env(Port *port, const PortLine *line)
{
    const ShellWord *program = lines_program(line);
    if (strchr(program->text, '='))
        port_mark(port, line->line.span.start,
                  "env takes '%.200s' for an assignment, and runs nothing; give the program a path "
                  "with no =",
                  program->text);
}

static bool has_spare_gpus(bool whole_nodes, const NodeType *type, Number asked)
{
    return whole_nodes && asked > 0 && type->gpus > asked;
}

/* On a whole node the script sees all GPUs, and so do the ranks that are its children. */
void changes_hide_spare_gpus(Port *port, const PortLine *line)
{
    const Plan *plan = &port->plan;
    const Allocation *old = &port->old_job;
    bool saw_all = !line->line.launcher->scheduler && port->source &&
                   has_spare_gpus(old->whole_nodes, &port->source->types[0], old->gpus_per_node);
    bool sees_all =
        !line->to->scheduler && has_spare_gpus(plan->whole_nodes, plan->type, plan->gpus_per_node);

    if (saw_all && !sees_all)
        port_note(
            port,
            "ranks on the first node saw all of its GPUs, and now see those that the job asks for");
    if (saw_all || !sees_all)
        return;

    /* A mask that the script sets would be lost. */
    if (strstr(port->text, "_VISIBLE_DEVICES")) {
        port_mark(port, line->line.span.start,
                  "ranks on the first node now see all of its GPUs, though the job asks for fewer");
        return;
    }

    port_insert(port, line->line.span.end,
                text_format("env %s ", step_gpu_mask(plan->gpus_per_node)));
    changes_mark_program_of_env(port, line);
}
