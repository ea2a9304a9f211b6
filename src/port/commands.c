/* The source's commands, other than launcher lines that can be read. Each is replaced or marked,
 * wherever it stands: in a variable, a string or a here-document too. */
#include "port/stages.h"

#include "launch/foreign.h"
#include "port/lines.h"
#include "port/regions.h"
#include "port/renaming.h"
#include "util/file.h"

#include <string.h>

/* False if the command has no counterpart. */
static bool replace_query(Port *port, const ShellWord *words, size_t count)
{
    const Dialect *source = port->from->dialect;
    Query query;
    size_t length = source->read_query ? source->read_query(port->text, words, count, &query) : 0;
    if (length == 0 || !port->to->dialect->queries[query])
        return false;

    /* Of those in a launcher's options, only these are replaced when the line is written. */
    bool is_in_options = region_at(port, words[0].start) == REGION_DONE;
    if (is_in_options)
        return query == QUERY_NODE_COUNT || query == QUERY_JOB_ID;

    ShellSpan span = {.start = words[0].start, .end = words[length - 1].end};
    port_replace(port, span, port->to->dialect->queries[query]);
    return true;
}

static bool is_source_command(const Port *port, const char *name)
{
    return port_changes_scheduler(port) && text_is_among(name, port->from->dialect->commands);
}

/* It submits jobs of its own, to the scheduler that its configuration names. */
static bool runs_workflows(const char *name)
{
    static const char *const programs[] = {"snakemake", "nextflow", "makeflow", "cromwell",
                                           "toil",      "cylc",     "canu",     NULL};
    return text_is_among(name, programs);
}

/* mark_mentions sees to such a word. */
static bool names_known_launcher(const Port *port, const char *word)
{
    const char *name = word + strspn(word, "${");
    const ShellAssigned *variable =
        name > word ? values_of(&port->values, text_copy(name, scan_name_length(name))) : NULL;
    if (variable && variable->texts.count > 0)
        word = variable->texts.items[0];

    const char *program = path_base(text_copy(word, strcspn(word, " ")));
    return launcher_of_program(program) || foreign_launcher(program);
}

/* A site's wrapper has a launcher's kind of name, or takes mpirun's `-np`. */
static bool may_be_unknown_launcher(const Port *port, const ShellCommand *command)
{
    static const char *const others[] = {"cp", "mv", "echo", "printf", "wget", "for", NULL};
    const char *name = scan_command_name(command);
    if (command->place.is_text || text_is_among(name, others))
        return false;

    bool is_installed = !strchr(command->words[command->name].text, '/');
    bool may_start_tasks = is_installed && port->plan.tasks > 1 &&
                           (text_ends_with(name, "run") || strstr(name, "launch"));

    bool looks_like_one =
        may_start_tasks || strcasestr(name, "mpirun") || strcasestr(name, "mpiexec");
    for (size_t i = command->name + 1; i + 1 < command->count; i++)
        looks_like_one = looks_like_one || text_equal(command->words[i].text, "-np");

    for (size_t i = command->name; looks_like_one && i < command->count; i++)
        if (names_known_launcher(port, command->words[i].text))
            return false;

    /* A function's own lines are ported. */
    return looks_like_one && !scan_defines(&port->scan, name);
}

static void mark_source_command(Port *port, const ShellCommand *command)
{
    const char *name = scan_command_name(command);
    size_t place = command->words[command->name].start;
    const Launcher *own = port->from->launcher;

    if (own && text_equal(line_subcommand(command), own->background_subcommand))
        port_mark(port, place,
                  "%s %s is left as it is; write '%s ... &' and a 'wait', and port it again", name,
                  own->background_subcommand, launcher_command(own));
    else
        port_mark(port, place, "%s is the other scheduler's command", name);
}

static void port_command(Port *port, const ShellCommand *command)
{
    const char *name = scan_command_name(command);
    if (!*name)
        return;

    const ShellWord *words = &command->words[command->name];
    size_t count = command->count - command->name;
    ShellSpan span = {.start = words->start, .end = words->end};

    const PortLine *line = lines_at(port, span.start);
    if (line && line->line.span.start == span.start)
        return;

    if (is_source_command(port, name) && !command->place.is_text) {
        if (!replace_query(port, words, count))
            mark_source_command(port, command);
        regions_set(port, span, REGION_DONE);
    } else if (scan_asks_version(command)) {
        regions_set(port, span, REGION_DONE);
    } else if (port_changes_scheduler(port) && runs_workflows(name)) {
        port_mark(port, span.start, "if %s submits jobs of its own, configure it for %s", name,
                  port->to->title);
    } else if (!port->same_site && may_be_unknown_launcher(port, command)) {
        port_mark(port, span.start,
                  "if %.200s starts tasks, see that it works on %s, and that the header has a "
                  "task for each",
                  name, port->plan.site->name);
    }
}

/* A line that takes its sizes from the header would start something else. */
static bool header_has_changed(const Port *port, const Launcher *launcher)
{
    const Allocation *old = &port->old_job;
    const Allocation *now = &port->new_job;
    if (now->tasks != number_or(old->tasks, old->nodes) ||
        (old->whole_nodes && !is_set(old->tasks)))
        return true;

    bool has_other_unit = port_knows_cpu_unit(port) && old->cpus_per_core != now->cpus_per_core;
    return launcher->scheduler && (old->gpus_per_task > 0 || has_other_unit);
}

static void mark_unread_launcher(Port *port, size_t offset, const Launcher *launcher,
                                 const char *name)
{
    const Launcher *to = lines_launcher_on_target(port, launcher, NULL);
    if (to != launcher)
        port_mark(port, offset, "this %s is left as it is; %s starts tasks with %s", name,
                  port->plan.site->name, launcher_command(to));
    else if (launcher->inherits_job_size && header_has_changed(port, launcher))
        port_mark(port, offset, "see that this %s still starts the same tasks", name);
}

/* The name starts a word or follows `bin/`, or any folder if it is MPI's, and a word ends with it.
 */
static bool may_be_called(const char *text, size_t start, size_t end)
{
    bool follows_folder =
        start >= strlen("bin/") && text_starts_with(text + start - strlen("bin/"), "bin/");
    if (start > 0 && text[start - 1] == '/' && text_starts_with(text + start, "mpi"))
        follows_folder = true;

    bool starts_word = start == 0 || strchr(" \t\n\"'`(;|&=", text[start - 1]);
    return (starts_word || follows_folder) && strchr(" \t\n\"'`);", text[end]);
}

static void mark_mention(Port *port, size_t offset, const char *name)
{
    const Launcher *launcher = launcher_of_program(name);
    if (launcher && launcher->subcommand) {
        /* Its name alone may be an ordinary word. */
        name = launcher_command(launcher);
        if (!text_starts_with(port->text + offset, name))
            return;
    }

    bool is_of_source = launcher && launcher->scheduler == port->from;
    if (!launcher && !port->same_site)
        launcher = foreign_launcher(name);

    if (is_source_command(port, name) || (is_of_source && port_changes_scheduler(port)))
        port_mark(port, offset, "%s is the other scheduler's command", name);
    else if (launcher && !launcher->runs_on_each_node && launcher_works_under(launcher, port->from))
        mark_unread_launcher(port, offset, launcher, name);
}

static void mark_mentions(Port *port)
{
    enum {
        LONGEST_NAME = 20
    };

    for (size_t start = 0; port->text[start]; start++) {
        size_t length = renaming_name_length(port->text + start);
        if (length == 0)
            continue;

        if (length <= LONGEST_NAME && region_at(port, start) == REGION_OTHER &&
            may_be_called(port->text, start, start + length))
            mark_mention(port, start, text_copy(port->text + start, length));
        start += length - 1;
    }
}

void port_commands(Port *port)
{
    for (size_t i = 0; i < port->scan.command_count; i++)
        port_command(port, &port->scan.commands[i]);
    if (port->scan.command_count > 0)
        mark_mentions(port);
}
