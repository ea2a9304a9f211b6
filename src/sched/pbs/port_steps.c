/* What a launcher line started under PBS. */
#include "sched/pbs/port.h"

#include "launch/mpirun.h"
#include "port/lines.h"
#include "port/renaming.h"

#include <stdint.h>
#include <string.h>

static void finish_reading_dsh(LaunchLine *line)
{
    Step *step = &line->step;
    step->coupling = TASKS_INDEPENDENT;
    step->chooses_pmi = true;
    if (line_option(line, "u"))
        step->tasks_per_node = quantity_of(1);

    /* These choose a node, or start the tasks one after another or without waiting. */
    static const char *const unported[] = {"n", "h", "s", "o", NULL};
    for (size_t i = 0; i < line->option_count; i++)
        if (text_is_among(line->options[i].name, unported))
            line->opaque = true;
}

/* It starts a task for each line of the node file, as mpirun does. */
const Launcher pbs_dsh_launcher = {
    .name = "pbsdsh",
    .programs = (const char *const[]){"pbsdsh", NULL},

    .belongs_to_site = true,
    .inherits_job_size = true,
    .rank_variable = "PBS_VNODENUM",

    .grammar = &(const Grammar){.known = (const KnownOption[]){{"c", FIELD_TASKS, {0}},
                                                               {"u", FIELD_IMPLIED, {0}},
                                                               {"v", FIELD_IMPLIED, {0}},
                                                               {0}},
                                .flags = (const char *const[]){"o", "s", "u", "v", NULL},
                                .valued = (const char *const[]){"n", "h", NULL}},
    .finish_reading = finish_reading_dsh,
    .resolve = mpirun_resolve,
};

/* The CPUs that the job has on a node for each of the step's tasks. */
static Quantity share_of_node(const Allocation *job, const Step *step)
{
    Number tasks = quantity_count(step->tasks_per_node);
    if (tasks > 0)
        return quantity_of(number_max(job->cpus_per_node / tasks, 1));
    return quantity_of_word(
        text_format("$((%lld / (%s)))", job->cpus_per_node, step->tasks_per_node.value));
}

/* The shell text that gives each task its count of threads; NULL if the script sets none. */
static const char *threads_text(const Port *port, const LaunchLine *line)
{
    const char *text = NULL;
    const PortLine *whole = lines_at(port, line->span.start);
    if (whole)
        text = scan_assigned(whole->command, whole->command->count, PBS_THREADS);

    for (size_t i = 0; i < line->option_count; i++) {
        const LineOption *option = &line->options[i];
        if (option->field == FIELD_VARIABLE && option->value &&
            text_starts_with(option->value, PBS_THREADS "="))
            text = option->value + strlen(PBS_THREADS "=");
    }

    if (!text && values_of(&port->values, PBS_THREADS))
        return "$" PBS_THREADS;
    return text;
}

/* PBS gives a job CPUs, and does not share them out among ranks. The target does, so a rank has to
 * get those that its threads used, and no more than there are. */
void pbs_finish_step(const Port *port, const LaunchLine *line, Number choice, Step *step)
{
    const Allocation *job = &port->old_job;
    bool says_cpus = line->step.cpus_per_task.word || line->step.cores_per_task.word;
    if (says_cpus || !line->launcher->inherits_job_size || !step->tasks_per_node.word ||
        job->cpus_per_node <= 1)
        return;

    Number had = number_max(quantity_count(step->cpus_per_task), 1);
    Number threads = 1;
    const char *text = threads_text(port, line);
    if (text)
        threads = number_or(sizes_evaluate(port, ON_SOURCE, text, choice), job->cpus_per_node);

    /* Where nothing counts its threads or runs beside it, a rank may have used any idle CPU. */
    if (!text && !port->has_background_step && is_set(quantity_count(step->tasks_per_node)))
        threads = job->cpus_per_node;

    /* A chunk that takes a whole node often counts one CPU, and uses them all. */
    if (job->whole_nodes && quantity_count(step->tasks_per_node) == 1)
        threads = job->cpus_per_node;

    bool may_be_too_many = had == job->cpus_per_node;
    if (threads <= had && !may_be_too_many)
        return;

    /* Where the share is known only when the job runs, a rank simply gets all of it. */
    Quantity share = share_of_node(job, step);
    Number known = quantity_count(share);
    step->cpus_per_task =
        is_set(known) ? quantity_of(number_min(number_max(threads, had), known)) : share;
}

/* With no mpiprocs, a chunk has one rank. Some sites change that, and some launchers ignore it. */
static void mark_default_ranks(Port *port, const PortLine *line, Number cpus)
{
    const Step *given = &line->line.step;
    const char *advice = text_format("for one on each CPU, add --ntasks-per-node=%lld -c 1", cpus);
    size_t place = line->line.span.start;
    Step step = lines_old_step(port, line, 0);

    if (!given->tasks.word && !given->tasks_per_node.word)
        port_mark(port, place,
                  "with no mpiprocs this starts one rank on each node, as PBS does unless a site "
                  "changes it; %s",
                  advice);
    else if (!is_set(quantity_count(step.tasks_per_node)) &&
             lines_launcher_on_target(port, line->line.launcher, &step)->counts_slots)
        port_mark(port, place, "the header may have too few ranks for this line; %s", advice);
}

bool pbs_hides_launcher(const Port *port)
{
    return port->plan.nodes > 1 && port->line_count == 0 && port_is_shell_script(port);
}

/* The script, or a file that it sources, may have set the count by the time that the line runs. */
static bool may_have_own_threads(const Port *port, const PortLine *line, size_t first_unseen)
{
    size_t start = line->line.span.start;
    const char *text = threads_text(port, &line->line);
    const ShellAssigned *own = values_of(&port->values, PBS_THREADS);
    if (text && (!own || !text_equal(text, "$" PBS_THREADS)))
        return true;

    size_t first_setting = own && own->start < first_unseen ? own->start : first_unseen;
    bool may_run_later = line->command->place.block != 0;
    return first_setting < (may_run_later ? SIZE_MAX : start);
}

/* The port chose a rank's cores without knowing its share of the node. */
static bool may_leave_cores_idle(const Port *port, const PortLine *line, const Step *step)
{
    const Step *given = &line->line.step;
    Number tasks = quantity_count(step->tasks_per_node);
    Number share = tasks > 0 ? port->old_job.cpus_per_node / tasks : UNSET;
    bool says_cpus = given->cpus_per_task.word || given->cores_per_task.word;
    return !says_cpus && (!is_set(share) || share > quantity_count(step->cpus_per_task));
}

void pbs_fit_threads(Port *port, Number threads)
{
    size_t first_unseen = SIZE_MAX;
    for (size_t i = port->scan.command_count; i-- > 0;)
        if (scan_runs_unseen_text(&port->scan.commands[i]))
            first_unseen = port->scan.commands[i].words[0].start;

    for (size_t i = 0; i < port->line_count; i++) {
        PortLine *line = &port->lines[i];
        Step step = lines_old_step(port, line, UNSET);
        Quantity cores = step.cpus_per_task;
        Number count = quantity_count(cores);
        if (!cores.word || count >= threads || may_have_own_threads(port, line, first_unseen))
            continue;

        const char *value = is_set(count) ? cores.value : renaming_text(port, cores.word);
        strings_format(&line->variables, PBS_THREADS "=%s", value);
        if (is_set(count) && may_leave_cores_idle(port, line, &step))
            port_mark(
                port, line->line.span.start,
                "each rank had %lld threads, and now has %lld; if it uses more, set " PBS_THREADS
                " and port it again",
                threads, count);
        port_note(port, text_format("PBS gave each rank %lld threads; a rank that is bound to "
                                    "fewer cores now has one for each",
                                    threads));
    }
}

void pbs_mark_steps(Port *port, const Chunks *chunks)
{
    const Request *options = port->porting->options;
    bool user_counts = is_set(options->ntasks) || is_set(options->ntasks_per_node);
    bool counts_ranks = user_counts || is_set(chunks->each.ranks);

    bool has_size =
        counts_ranks || chunks->origin || is_set(chunks->each.cpus) || is_set(options->nodes);
    if (!has_size)
        port_mark(
            port, IN_HEADER,
            "the header gives no size; if qsub's command line or the queue did, add it as options");

    if (pbs_hides_launcher(port))
        port_mark(port, IN_HEADER,
                  "no line here starts tasks on the other nodes; see that whatever does so works "
                  "without PBS");

    bool may_change_node_file = pbs_may_change_node_file(port->text, &port->scan);
    for (size_t i = 0; i < port->line_count; i++) {
        const PortLine *line = &port->lines[i];
        const Launcher *launcher = line->line.launcher;

        if (may_change_node_file)
            port_mark(port, line->line.span.start,
                      "the script may change " PBS_NODE_FILE ", from which an MPI took its ranks "
                      "and hosts; here they come from the job");
        if (launcher == &pbs_dsh_launcher && line->line.opaque)
            continue;

        if (launcher == &pbs_dsh_launcher)
            port_mark(port, line->line.span.start,
                      "pbsdsh started its tasks in the home folder, with PBS_ variables; these "
                      "start in the script's folder, without them");
        else if (!counts_ranks && chunks->each.cpus > 1 && launcher->inherits_job_size)
            mark_default_ranks(port, line, chunks->each.cpus);
    }
}
