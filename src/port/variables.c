/* The variables of the source's scheduler in the batch shell. Each is renamed, and defined where
 * the target would not give it the same value, or else it is marked. */
#include "port/stages.h"

#include "port/definitions.h"
#include "port/guards.h"
#include "port/job_id.h"
#include "port/regions.h"
#include "port/renaming.h"
#include "port/sizes.h"
#include "port/tasks.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

/* How the script reads one variable. */
typedef struct {
    const char *name;
    bool is_read;
    /* Somewhere, it is more than printed or tested, and nothing allows for its being empty. That
     * could turn a job's own folder into the one above it. */
    bool must_be_set;
    /* Up to this offset, the script has allowed for that. */
    size_t guarded_until;
} VariableUse;

typedef struct {
    VariableUse of_meaning[MEANING_COUNT];
    /* Those that have no counterpart. */
    VariableUse *lost;
    size_t lost_count;
    IdUses of_id;
} Uses;

/* A program or a launcher that looks for the old name would have found the script's value. */
static bool is_for_programs(const Port *port, const ShellCommand *command, const char *name)
{
    const Launcher *launcher = port->from->launcher;
    bool is_option = launcher && launcher->option_variables && port->line_count > 0 &&
                     text_is_among(name, launcher->option_variables);
    return is_option || *scan_command_name(command);
}

/* The variable was in the job's environment, so a plain assignment reached the programs too. */
static void keep_exported(Port *port, const ShellCommand *command, const char *name)
{
    if (!port_changes_scheduler(port) || *scan_command_name(command) ||
        !port_is_source_variable(port, name))
        return;

    for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++)
        if (text_is_among(name, port->from->dialect->variables[meaning]))
            strings_add_once(&port->first_commands, text_format("export %s", name));
}

static void rename_assignment(Port *port, const ShellCommand *command, size_t index)
{
    const ShellWord *word = &command->words[index];
    const char *name = text_copy(word->text, strcspn(word->text, "="));
    if (!shell_is_name(name) || !text_starts_with(port->text + word->start, name))
        return;

    Meaning meaning;
    if (!renaming_find(port, name, &meaning)) {
        keep_exported(port, command, name);
        return;
    }

    ShellSpan span = {.start = word->start, .end = word->start + strlen(name)};
    const char *new_name = renaming_new_name(port, meaning);
    regions_set(port, span, REGION_DONE);
    if (text_equal(name, new_name))
        return;

    /* It is set for one command, which may be a program or one of the script's functions. */
    if (index < command->name && *scan_command_name(command) && strchr(word->text, '=')) {
        const char *value = text_copy(port->text + span.end, word->end - span.end);
        port_insert(port, span.start, text_format("%s%s ", new_name, renaming_text(port, value)));
        return;
    }

    port_replace(port, span, new_name);
    if (scheduler_of_variable(name) && is_for_programs(port, command, name))
        port_mark(port, span.start, "this now sets %s, so whatever reads %s does not get it",
                  new_name, name);
}

static void rename_assignments(Port *port)
{
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        size_t assignments = scan_assignment_count(command);
        for (size_t j = 0; j < assignments; j++)
            rename_assignment(port, command, j);
    }
}

static void note_use(const Port *port, const ShellVariable *variable, VariableUse *use)
{
    use->is_read = true;
    if (variable->start < use->guarded_until)
        return;

    Region region = region_at(port, variable->start);
    use->guarded_until = guards_reach(port, variable);
    if (variable->start >= use->guarded_until && region != REGION_TESTED &&
        region != REGION_PRINTED)
        use->must_be_set = true;
}

static bool has_lost_directive(const Port *port, const char *name)
{
    return header_find(&port->header, 0, name) && !port_writes_option(port, name);
}

static bool has_no_counterpart(const Port *port, const char *name)
{
    if (!port_is_source_variable(port, name))
        return false;

    if (values_is_own(&port->values, name))
        return false;
    if (port_changes_scheduler(port))
        return true;

    for (const OptionalVariable *each = port->from->dialect->optional_variables; each && each->name;
         each++)
        if (text_equal(each->name, name))
            return each->directive ? has_lost_directive(port, each->directive) : !port->same_site;
    return false;
}

static void note_lost(const Port *port, const ShellVariable *variable, const char *name, Uses *uses)
{
    size_t index = 0;
    while (index < uses->lost_count && !text_equal(uses->lost[index].name, name))
        index++;
    if (index == MOST_NAMES)
        return;

    if (index == uses->lost_count)
        APPEND(uses->lost, uses->lost_count, (VariableUse){.name = name});
    note_use(port, variable, &uses->lost[index]);
}

/* Each site has its own number of CPUs for a GPU job that names none. */
static void mark_default_cpus(Port *port, size_t offset, const char *name)
{
    const Request *old = &port->old_request;
    if (port->same_site || !text_is_among(name, port->from->dialect->variables[MEANS_CPUS_ON_NODE]))
        return;

    bool counts_cpus = is_set(old->cpus_per_task) || is_set(old->cpus_per_gpu);
    if (!counts_cpus && port->plan.gpus_per_node > 0 && !port->old_job.whole_nodes)
        port_mark(port, offset, "%s now counts the CPUs that this site gives a GPU job", name);
}

static void rename_uses(Port *port, Uses *uses)
{
    for (size_t i = 0; i < port->scan.variable_count; i++) {
        const ShellVariable *variable = &port->scan.variables[i];
        ShellSpan span = {.start = variable->start, .end = variable->end};
        const char *name = text_copy(port->text + span.start, span.end - span.start);

        mark_default_cpus(port, span.start, name);

        Meaning meaning;
        if (renaming_find(port, name, &meaning)) {
            if (meaning == MEANS_JOB_ID && job_id_note_use(port, variable, &uses->of_id))
                meaning = MEANS_JOB_NUMBER;
            note_use(port, variable, &uses->of_meaning[meaning]);
            port_replace(port, span, renaming_new_name(port, meaning));
        } else if (has_no_counterpart(port, name)) {
            note_lost(port, variable, name, uses);
            port_mark(port, span.start, "%s has no counterpart here", name);
        }
    }
}

static void stop_without_index(Port *port, const VariableUse *use, bool is_read_by_tasks)
{
    bool was_array = port->import.request.array || port->earlier->defined[MEANS_ARRAY_INDEX];
    bool is_needed = was_array || use->must_be_set || is_read_by_tasks;
    if (!is_needed || plan_is_array(&port->plan))
        return;

    definitions_add_stop(port, renaming_new_name(port, MEANS_ARRAY_INDEX),
                         "submit this with hpcgen submit --array");
}

static void define_size(Port *port, Meaning meaning, bool exported)
{
    const char *name = renaming_new_name(port, meaning);
    if (!text_equal(name, definitions_own_name(meaning)) && !sizes_would_change(port, meaning))
        return;

    Number value = sizes_value(port, ON_TARGET, meaning);
    definitions_add(port, name, value < 0 ? NULL : text_format("%lld", value), exported);
}

static void define(Port *port, Meaning meaning, const Uses *uses, bool exported)
{
    const Dialect *dialect = port->to->dialect;
    if (meaning == MEANS_ARRAY_INDEX) {
        stop_without_index(port, &uses->of_meaning[meaning], exported);
    } else if (definitions_own_name(meaning)) {
        define_size(port, meaning, exported);
    } else if (meaning == MEANS_JOB_ID && dialect->numeric_job_id) {
        definitions_add(port, renaming_new_name(port, meaning), job_id_value(port, &uses->of_id),
                        exported);
    } else if (dialect->define && dialect->define(&port->plan, meaning)) {
        definitions_add(port, renaming_new_name(port, meaning),
                        dialect->define(&port->plan, meaning), exported);
        if (meaning == MEANS_SUBMIT_FOLDER && port->request.chdir)
            port_mark(port, IN_HEADER, "%s is now the working folder",
                      renaming_new_name(port, meaning));
    }
}

void port_variables(Port *port)
{
    Uses uses = {0};
    bool exported[MEANING_COUNT] = {false};

    rename_assignments(port);
    rename_uses(port, &uses);
    port_task_variables(port, exported);
    uses.of_id.is_read_in_text = exported[MEANS_JOB_ID];

    for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++)
        if (uses.of_meaning[meaning].is_read || exported[meaning])
            define(port, meaning, &uses, exported[meaning]);

    for (size_t i = 0; i < uses.lost_count; i++)
        if (uses.lost[i].must_be_set)
            definitions_add_stop(port, uses.lost[i].name,
                                 "this site does not set it, so give it a value");
}
