/* Launcher lines: each stays and is adjusted, or is written again by the target's launcher. */
#include "port/stages.h"

#include "job/advice.h"
#include "launch/read.h"
#include "port/changes.h"
#include "port/neighbours.h"
#include "port/options.h"
#include "port/regions.h"
#include "port/step.h"
#include "port/verify.h"
#include "script/launch.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

static bool write_step(const Port *port, Templates *templates, const PortLine *line, Step step,
                       const char **text, Error *error)
{
    /* The line is marked for GPUs that the job lacks, and would never start with them. */
    if (port->new_job.gpus_per_node == 0)
        step.gpus_per_node = step.gpus_per_task = (Quantity){0};

    if (line->to->write) {
        *text = line->to->write(&step, &port->new_job);
        return true;
    }

    Step complete = port_complete_step(port, line, step);
    return launch_line(templates, port->plan.partition, line->to, &complete, text, error);
}

/* The site's advice is for a job, so it is asked about one of the step's size. */
static Plan plan_of_step(const Port *port, const Launcher *launcher, const Step *step)
{
    Plan plan = port->plan;
    plan.launcher = launcher;
    plan.nodes = number_max(quantity_count(step->nodes), 1);
    plan.tasks = number_max(quantity_count(step->tasks), 1);
    plan.tasks_per_node = number_max(quantity_count(step->tasks_per_node), 1);
    plan.cpus_per_task = number_max(quantity_count(step->cpus_per_task), 1);
    plan.gpus_per_node = number_max(quantity_count(step->gpus_per_node), 0);
    plan.gpus_per_task = number_max(quantity_count(step->gpus_per_task), 0);

    /* The port writes this line itself, so advice for bound threads applies. */
    plan.request.script = NULL;
    plan.advice = advice_choose(&plan);
    return plan;
}

/* An advised option that names a variable keeps the site from setting it, and then the advice sets
 * it. A script's own choice stands, and the workers that Python forks must not be pinned. */
static void add_advised_variables(const Port *port, PortLine *line, const Plan *plan,
                                  const char *options)
{
    const char *program = lines_program(line)->text;
    if (strstr(program, "python") || strstr(program, "torch") || text_ends_with(program, ".py"))
        return;

    Strings variables = {0};
    for (size_t i = 0; i < plan->advice.taken.count; i++) {
        const Strings *environment = &plan->advice.taken.items[i]->environment;
        for (size_t j = 0; j < environment->count; j++) {
            const char *assignment = environment->items[j];
            const char *name = text_copy(assignment, strcspn(assignment, "="));
            if (!strcasestr(options, name))
                continue;
            if (values_of(&port->values, name) ||
                scan_assigned(line->command, line->command->count, name))
                return;

            strings_format(&variables, "%s=${%s-%s}", name, name,
                           shell_quote_posix(assignment + strlen(name) + 1));
        }
    }
    strings_extend(&line->variables, &variables);
}

static const char *take_advice(const Port *port, PortLine *line, const Step *step)
{
    Plan plan = plan_of_step(port, line->to, step);
    Strings advised = launch_advised_options(&plan);
    if (advised.count == 0)
        return "";

    const char *options = text_format(" %s", strings_join(&advised, " "));
    add_advised_variables(port, line, &plan, options);
    return options;
}

static void mark_difference(Port *port, const PortLine *line, const char *written)
{
    void *round = mem_mark();
    const char *text = text_format("%s program", written);
    ShellScan scan = scan_script(text);

    /* A substitution in a size is a command of its own, and comes first. */
    LaunchLine ported;
    const char *difference = "see that this starts the same tasks as before";
    if (scan.command_count > 0 && line_read(text, &scan.commands[scan.command_count - 1], &ported))
        difference = verify_difference(port, line, &ported);

    /* A mark has to outlive the round. */
    if (difference)
        port_mark(port, line->line.span.start, "%s", difference);
    else
        mem_free_since(round);
}

/* A line that was continued before its program stays so. */
static const char *gap_before_program(const Port *port, ShellSpan span)
{
    const char *last_break = memrchr(port->text + span.start, '\n', span.end - span.start);
    if (!last_break)
        return " ";

    const char *indent = last_break + 1;
    return text_format(" \\\n%s", text_copy(indent, strspn(indent, " \t")));
}

/* Redirections may stand among the old options, as in `mpirun -np 4 <in a`. They stay. */
static void replace_launcher(Port *port, const PortLine *line, const char *text)
{
    const ShellWord *program = lines_program(line);
    ShellSpan rest = line->line.span;

    for (const ShellWord *word = &line->command->words[line->command->name]; word < program;
         word++) {
        const char *gap = text_copy(port->text + word->end, word[1].start - word->end);
        if (!strpbrk(gap, "<>"))
            continue;

        /* A number just before `>` would name a stream. */
        port_replace(port, (ShellSpan){.start = rest.start, .end = word->end},
                     gap[0] == ' ' ? text : text_format("%s ", text));
        rest.start = word[1].start;
        text = "";
    }

    port_replace(port, rest,
                 *text ? text_format("%s%s", text, gap_before_program(port, rest)) : "");
}

static bool rewrite_line(Port *port, Templates *templates, PortLine *line, const Step *step,
                         Error *error)
{
    const char *start;
    if (!write_step(port, templates, line, *step, &start, error))
        return false;

    mark_difference(port, line, start);
    changes_mark_launcher(port, line, step);

    const char *options = port_carry_options(port, line);
    const char *text = text_format("%s%s%s", start, take_advice(port, line, step), options);
    replace_launcher(port, line, text);
    if (strstr(text, " env "))
        changes_mark_program_of_env(port, line);
    return true;
}

/* The line as it is once its own sizes are in the target's words and CPUs. */
static LaunchLine with_new_sizes(const Port *port, const LaunchLine *line)
{
    LaunchLine kept = *line;
    for (StepField field = 0; field < FIELD_COUNT; field++) {
        Quantity *size = step_size(&kept.step, field);
        if (size && size->span.end > size->span.start) {
            ShellSpan span = size->span;
            *size = port_step_size(port, line, field);
            size->span = span;
        }
    }
    return kept;
}

static void write_new_sizes(Port *port, const LaunchLine *line, LaunchLine kept)
{
    Step old = line->step;
    for (StepField field = 0; field < FIELD_COUNT; field++) {
        const Quantity *size = step_size(&kept.step, field);
        if (size && !text_equal(size->word, step_size(&old, field)->word))
            port_replace(port, size->span, size->word);
    }
}

/* Such options name the old site's hosts, count on its sockets, or may be its MPI's own. */
static void mark_placement_options(Port *port, const LaunchLine *line)
{
    for (size_t i = 0; i < line->option_count; i++) {
        const LineOption *option = &line->options[i];
        bool places_tasks = option->field == FIELD_OTHER &&
                            text_is_among(option->name, line->launcher->planned_options);
        if (places_tasks || option->is_unknown)
            port_mark(port, line->span.start, "see that %s's --%s suits %s",
                      launcher_command(line->launcher), option->name, port->plan.site->name);
    }
}

/* As in `--mca hwloc_base_binding_policy core`, or in a variable for this line or all of them. */
static bool sets_binding_policy(const Port *port, const ShellCommand *command)
{
    static const char *const variables[] = {
        "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
        "PRTE_MCA_hwloc_default_binding_policy", "PRTE_MCA_rmaps_default_mapping_policy"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (values_of(&port->values, variables[i]))
            return true;

    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->words[i].text;
        if (strstr(word, "_binding_policy") || strstr(word, "_mapping_policy"))
            return true;
    }
    return false;
}

static bool chooses_binding(const LaunchLine *line)
{
    static const char *const options[] = {"bind-to", "cpu-bind", "map-by",        "rankfile",
                                          "rf",      "cpu-set",  "cpus-per-proc", "npersocket",
                                          "depth",   NULL};
    for (size_t i = 0; i < line->option_count; i++)
        if (text_is_among(line->options[i].name, options))
            return true;
    return line->opaque || line->uncertain;
}

/* The new site's NUMA domains may have fewer cores than a rank. */
static void keep_cores(Port *port, const PortLine *line, const Step *step)
{
    const LaunchLine *old = &line->line;
    Number cpus = quantity_count(step->cpus_per_task);
    bool has_cores = step->exact && (!is_set(cpus) || cpus > port->new_job.cpus_per_core);
    if (!line->to->unbinding_option || !has_cores || chooses_binding(old) ||
        sets_binding_policy(port, line->command))
        return;

    port_insert(port, old->options_start, text_format(" %s", line->to->unbinding_option));
}

/* False if it has to be written again, though its launcher stays. */
static bool keep_line(Port *port, const PortLine *line, const Step *step)
{
    const LaunchLine *old = &line->line;
    const Dialect *dialect = port->to->dialect;
    LaunchLine kept = with_new_sizes(port, old);

    if (line->to == port->to->launcher && dialect->adjust_line) {
        Step found = lines_resolve(port, ON_TARGET, &kept, &port->new_job, UNSET);
        dialect->adjust_line(port, old, step, &found);
        write_new_sizes(port, old, kept);
        return true;
    }

    const char *difference = verify_difference(port, line, &kept);
    if (!difference && old->of_other_maker && !port->same_site)
        difference = "these options are for another MPI than this site's";
    if (difference && !old->opaque)
        return false;

    if (difference)
        port_mark(port, old->span.start, "%s", difference);
    if (!port->same_site && !line->to->scheduler) {
        mark_placement_options(port, old);
        keep_cores(port, line, step);
    }
    write_new_sizes(port, old, kept);
    return true;
}

static void leave_line(Port *port, PortLine *line)
{
    port_mark(port, line->line.span.start, "this line is left as it is; %s starts tasks with %s",
              port->plan.site->name, launcher_command(line->to));
    line->to = line->line.launcher;
    port->has_left_line = true;
}

/* Steps that overlap may be bound to the same cores, so those that fit get their own. GPUs have to
 * be shared in any case. */
static bool gets_own_cores(const Port *port, const PortLine *line)
{
    return !line->line.launcher->scheduler && line->to->scheduler && line->to->can_overlap &&
           line->fits_beside_others && port->plan.gpus_per_node == 0;
}

static bool port_line(Port *port, Templates *templates, PortLine *line, Error *error)
{
    Step step = port_step(port, line, UNSET);
    line->to = lines_launcher_on_target(port, line->line.launcher, &step);
    regions_set(port, line->line.span, REGION_DONE);
    if (line->has_neighbours && gets_own_cores(port, line))
        step.overlaps = false;

    bool stays = line->to == line->line.launcher && keep_line(port, line, &step);
    if (!stays && (line->line.opaque || !step.tasks.word)) {
        leave_line(port, line);
        return true;
    }

    if (!stays || !step.doubt)
        verify_fit(port, line);
    changes_hide_spare_gpus(port, line);
    return stays || rewrite_line(port, templates, line, &step, error);
}

bool port_launchers(Port *port, Error *error)
{
    Templates templates;
    if (!templates_open(port->to, port->plan.launcher, &templates, error))
        return false;

    neighbours_fit(port);
    for (size_t i = 0; i < port->line_count; i++) {
        changes_mark_sizes(port, &port->lines[i]);
        if (!port_line(port, &templates, &port->lines[i], error))
            return false;
    }
    return true;
}

void port_line_variables(Port *port)
{
    for (size_t i = 0; i < port->line_count; i++) {
        const PortLine *line = &port->lines[i];
        if (line->variables.count == 0)
            continue;

        /* After the likes of `nohup`, an assignment would be taken for the program. */
        size_t start = line->line.span.start;
        bool is_first = line->command->words[0].start == start;
        port_insert(
            port, start,
            text_format("%s%s ", is_first ? "" : "env ", strings_join(&line->variables, " ")));
    }
}
