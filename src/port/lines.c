#include "port/lines.h"

#include "job/capacity.h"
#include "launch/foreign.h"
#include "launch/read.h"
#include "port/renaming.h"
#include "sched/allocation.h"
#include "util/file.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>

enum {
    SIZE_COUNT = 9
};

typedef struct {
    Quantity *items[SIZE_COUNT];
} Sizes;

static Sizes sizes_of(Step *step)
{
    return (Sizes){{&step->nodes, &step->tasks, &step->tasks_per_node, &step->cpus_per_task,
                    &step->cores_per_task, &step->cpus, &step->gpus, &step->gpus_per_node,
                    &step->gpus_per_task}};
}

static const Launcher *launcher_named(const Port *port, const char *program)
{
    const Launcher *own = port->from->dialect->read_only_launcher;
    if (own && text_is_among(program, own->programs))
        return own;

    const Launcher *launcher = launcher_of_program(program);
    if (launcher)
        return launcher_works_under(launcher, port->from) ? launcher : NULL;
    return port->same_site ? NULL : foreign_launcher(program);
}

/* Each of these runs the rest of its words as a command, on the same host. */
static bool is_wrapper(const char *name)
{
    static const char *const wrappers[] = {"nice", "ionice", "setsid", NULL};
    return text_is_among(name, wrappers);
}

static bool read_line(const Port *port, ShellCommand command, LaunchLine *line)
{
    if (is_wrapper(scan_command_name(&command)))
        while (command.name < command.count && !launcher_named(port, scan_command_name(&command)))
            command.name++;

    const Launcher *launcher = launcher_named(port, scan_command_name(&command));
    return launcher && !command.place.is_text && line_read_as(launcher, port->text, &command, line);
}

/* The variable that the shell text starts with, if the script sets it; else NULL. */
static const ShellAssigned *first_variable(const Port *port, const char *text)
{
    if (text[0] != '$')
        return NULL;

    const char *name = text + strspn(text, "${");
    return values_of(&port->values, text_copy(name, renaming_name_length(name)));
}

/* What stands in the program's place is a variable that the script gives an option. */
static bool hides_options(const Port *port, const char *program)
{
    const ShellAssigned *variable = first_variable(port, program);
    for (size_t i = 0; variable && i < variable->texts.count; i++)
        if (text_trim(variable->texts.items[i])[0] == '-')
            return true;
    return false;
}

/* The shell text is a list of words, an argument, or a variable that may lead to an option. */
static bool may_hide_options(const Port *port, const char *text, int depth)
{
    enum {
        DEEPEST_VARIABLE = 2
    };

    const char *word = text_copy(text, strcspn(text, " "));
    if (word[0] != '$')
        return word[0] == '-';
    if (strpbrk(word, "@*") || strstr(word, ":--") || strstr(word, ":=-"))
        return true;
    if (strchr(word, '/'))
        return false;
    if (isdigit((unsigned char)word[strspn(word, "${")]))
        return true;

    const ShellAssigned *variable = first_variable(port, word);
    if (!variable)
        return false;
    if (variable->is_open || depth == DEEPEST_VARIABLE)
        return true;

    for (size_t i = 0; i < variable->texts.count; i++)
        if (may_hide_options(port, text_trim(variable->texts.items[i]), depth + 1))
            return true;
    return false;
}

static bool may_be_in_folder(const Port *port, const LaunchLine *line)
{
    static const char *const installed[] = {"bash",       "sh",       "env",     "echo",
                                            "hostname",   "python",   "python3", "singularity",
                                            "apptainer",  "torchrun", "julia",   "Rscript",
                                            "nvidia-smi", "rocm-smi", NULL};

    const char *start = port->text + line->span.end;
    const char *program = text_copy(start, strcspn(start, " \t\n;&|<>)`"));
    return !strchr(program, '/') && !text_is_among(program, installed);
}

static size_t count_choices(const Port *port, Step step)
{
    size_t count = 1;
    Sizes sizes = sizes_of(&step);
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        const char *text = sizes.items[i]->value;
        size_t own = text ? sizes_choice_count(port, text) : 1;
        if (own > count)
            count = own;
    }
    return count;
}

/* Its own, or that of a block around it. */
static bool gets_input(const ShellScan *scan, const ShellPlace *place)
{
    const ShellPlace *outer = scan_outer_place(scan, place);
    return place->has_input || (outer && gets_input(scan, outer));
}

/* Which tasks get the input matters only if the script gives the line one. */
static void read_input(LaunchLine *line, bool has_input)
{
    Step *step = &line->step;
    for (size_t i = 0; i < line->option_count; i++) {
        LineOption *option = &line->options[i];
        if (option->field == FIELD_INPUT && text_equal(option->value, "0")) {
            option->field = FIELD_IMPLIED;
            step->copies_input = false;
        }
    }

    step->feeds_first_task = has_input && !step->copies_input;
    step->copies_input = has_input && step->copies_input;
}

/* Something that holds for a place, such as being in the background, and so for each function that
 * is called there. */
typedef struct {
    bool (*holds_in_place)(const ShellScan *scan, const ShellPlace *place);
    Strings functions;
} Trait;

static bool has_trait(const ShellScan *scan, const ShellPlace *place, const Trait *trait)
{
    const char *function = scan_function_of(scan, place);
    return trait->holds_in_place(scan, place) ||
           (function && strings_contain(&trait->functions, function));
}

static void follow_calls(const ShellScan *scan, Trait *trait)
{
    Strings *functions = &trait->functions;
    size_t known;
    do {
        known = functions->count;
        for (size_t i = 0; i < scan->command_count && functions->count < MOST_NAMES; i++) {
            const ShellCommand *command = &scan->commands[i];
            const char *name = scan_command_name(command);
            if (scan_defines(scan, name) && has_trait(scan, &command->place, trait))
                strings_add_once(functions, name);
        }
    } while (functions->count > known);
}

void lines_find(Port *port)
{
    Trait background = {.holds_in_place = scan_in_background};
    Trait input = {.holds_in_place = gets_input};
    follow_calls(&port->scan, &background);
    follow_calls(&port->scan, &input);

    for (size_t i = 0; i < port->scan.command_count; i++) {
        PortLine found = {.command = &port->scan.commands[i]};
        LaunchLine *line = &found.line;
        if (!read_line(port, *found.command, line))
            continue;

        const char *program = lines_program(&found)->text;
        line->opaque = line->opaque || hides_options(port, program);
        line->uncertain = line->uncertain || may_hide_options(port, program, 0);
        if (port->site_divides_gpus && !line->step.declines_site_binding)
            line->step.binds_gpus = true;
        line->step.needs_folder_search =
            line->launcher->searches_folder && may_be_in_folder(port, line);
        line->step.in_background = has_trait(&port->scan, &found.command->place, &background);
        read_input(line, has_trait(&port->scan, &found.command->place, &input));
        port->has_background_step = port->has_background_step || line->step.in_background;
        found.choice_count = count_choices(port, line->step);
        APPEND(port->lines, port->line_count, found);
    }
}

/* The scanner lists commands in the order in which they end. */
const PortLine *lines_at(const Port *port, size_t offset)
{
    size_t low = 0;
    size_t high = port->line_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scan_command_end(port->lines[middle].command) <= offset)
            low = middle + 1;
        else
            high = middle;
    }

    bool is_inside = low < port->line_count && port->lines[low].line.span.start <= offset;
    return is_inside ? &port->lines[low] : NULL;
}

const ShellWord *lines_program(const PortLine *line)
{
    const ShellWord *word = line->command->words;
    while (word->start < line->line.span.end)
        word++;
    return word;
}

const Launcher *lines_launcher_on_target(const Port *port, const Launcher *from, const Step *step)
{
    const Launcher *of_scheduler = port->to->launcher;
    /* NULL if the target's profile names none. */
    const Launcher *of_profile = port->plan.partition->launcher;
    if (port->to->dialect->only_own_launcher)
        return of_scheduler;

    /* A line of a launcher that works anywhere stays, unless the profile names the scheduler's. */
    if (!from->scheduler && !from->belongs_to_site)
        return of_profile == of_scheduler ? of_scheduler : from;

    /* A profile names a launcher for MPI's sake. One task needs no MPI, and a line that chooses a
     * PMI has seen to it. */
    bool is_one_task = step && text_equal(step->tasks.word, "1");
    bool needs_sites_mpi = !is_one_task && !(step && step->chooses_pmi);
    bool can_be_ported_to = of_profile && of_profile->grammar;
    return needs_sites_mpi && can_be_ported_to ? of_profile : of_scheduler;
}

static Quantity cpus_from_variable(const Port *port, Side side, const LaunchLine *line)
{
    const char *name = line->launcher->cpus_variable;
    const ShellAssigned *variable = name ? values_of(&port->values, name) : NULL;
    if (!variable || variable->start > line->span.start)
        return (Quantity){0};
    return quantity_of(sizes_evaluate(port, side, text_format("$%s", name), UNSET));
}

Step lines_resolve(const Port *port, Side side, const LaunchLine *line, const Allocation *job,
                   Number choice)
{
    LaunchLine valued = *line;
    Sizes sizes = sizes_of(&valued.step);
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        Quantity *size = sizes.items[i];
        Number count = size->value ? sizes_evaluate(port, side, size->value, choice) : UNSET;
        if (is_set(count))
            size->value = text_format("%lld", count);
    }

    if (!valued.step.cpus_per_task.word)
        valued.step.cpus_per_task = cpus_from_variable(port, side, line);

    Step step = line_resolve(&valued, job);
    if (side == ON_SOURCE && port->from->dialect->finish_step)
        port->from->dialect->finish_step(port, &valued, choice, &step);
    return step;
}

Number lines_target_node_cpus(const Port *port)
{
    const NodeType *type = port->plan.type;
    if (port_knows_cpu_unit(port))
        return allocation_node_cpus(type, port->old_job.cpus_per_core);
    return allocation_node_cpus(type, capacity_threads_counted(type, &port->request));
}

/* `cpus` are the source's, for each. UNSET if it is not known. */
static Number tasks_that_fit_target(const Port *port, Number cpus)
{
    const NodeType *type = port->plan.type;
    Number node = allocation_node_cpus(type, capacity_threads_counted(type, &port->request));
    Number tasks = is_set(node) ? number_max(node / port_cpus(port, cpus, type), 1) : UNSET;
    return number_limit(tasks, port->plan.partition->max_tasks_per_node);
}

Step lines_old_step(const Port *port, const PortLine *line, Number choice)
{
    Allocation job = port->old_job;
    Step step = lines_resolve(port, ON_SOURCE, &line->line, &job, choice);
    if (!step.fills_nodes || !job.whole_nodes)
        return step;

    Number cpus = number_max(quantity_count(step.cpus_per_task), 1);
    Number tasks = tasks_that_fit_target(port, cpus);
    if (is_set(tasks))
        job.cpus_per_node = number_limit(job.cpus_per_node, tasks * cpus);
    return lines_resolve(port, ON_SOURCE, &line->line, &job, choice);
}
