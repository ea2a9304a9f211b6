#include "port/start.h"

#include "port/definitions.h"
#include "port/job_id.h"
#include "port/regions.h"
#include "port/renaming.h"
#include "port/sizes.h"
#include "port/stages.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>

void start_add_variable(Start *start, StartVariable variable)
{
    APPEND(start->variables, start->variable_count, variable);
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* From `from` on. */
static const char *next_mention(const Port *port, const char *from, const char *name)
{
    for (const char *at = strstr(from, name); at; at = strstr(at + 1, name)) {
        bool is_whole = (at == port->text || !is_in_name(at[-1])) && !is_in_name(at[strlen(name)]);
        if (is_whole && region_at(port, (size_t)(at - port->text)) != REGION_COMMENT)
            return at;
    }
    return NULL;
}

const char *start_first_mention(const Port *port, const char *name)
{
    return next_mention(port, port->text, name);
}

/* It is read in a here-document or a quoted text, where the port renames nothing. */
static bool is_read_in_text(const Port *port, const char *name)
{
    for (const char *at = start_first_mention(port, name); at;
         at = next_mention(port, at + 1, name)) {
        size_t offset = (size_t)(at - port->text);
        if (!scan_has_variable_at(&port->scan, offset) && offset > 0 && strchr("${'\"", at[-1]))
            return true;
    }
    return false;
}

/* As a shell word. NULL for what only a task has. */
static const char *value_on_target(Port *port, Meaning meaning)
{
    const Dialect *dialect = port->to->dialect;
    if (meaning == MEANS_RANK || meaning == MEANS_LOCAL_RANK)
        return NULL;
    if (meaning == MEANS_JOB_ID && dialect->numeric_job_id)
        return job_id_value(port, &(IdUses){.is_read_in_text = true});
    if (definitions_own_name(meaning)) {
        Number size = sizes_value(port, ON_TARGET, meaning);
        return size >= 0 ? text_format("%lld", size) : NULL;
    }

    const char *defined = dialect->define ? dialect->define(&port->plan, meaning) : NULL;
    return defined ? defined : text_format("${%s:?}", dialect->variables[meaning][0]);
}

static bool has_variable(const Start *start, const char *name)
{
    for (size_t i = 0; i < start->variable_count; i++)
        if (text_equal(start->variables[i].name, name))
            return true;
    return false;
}

static void keep_names_read_in_text(Port *port, Start *start)
{
    for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++) {
        for (const char *const *name = port->from->dialect->variables[meaning]; *name; name++) {
            if (has_variable(start, *name) || !is_read_in_text(port, *name))
                continue;

            const char *value = value_on_target(port, meaning);
            if (value)
                start_add_variable(
                    start, (StartVariable){.name = *name, .value = value, .is_exported = true});
        }
    }
}

/* It is the same folder from wherever the script starts. */
static bool is_absolute(const Port *port, const char *path)
{
    if (path[0] == '/' || path[0] == '~')
        return true;
    if (path[0] != '$')
        return false;

    const char *start = path + strspn(path, "${");
    const char *name = text_copy(start, renaming_name_length(start));
    return text_equal(name, "HOME") ||
           text_is_among(name, port->from->dialect->variables[MEANS_SUBMIT_FOLDER]);
}

static bool ignores_folder(const ShellCommand *command)
{
    static const char *const names[] = {"",         "export", "unset",  "set",    "module",
                                        "ml",       "echo",   "printf", "ulimit", "date",
                                        "hostname", "umask",  NULL};
    return text_is_among(scan_command_name(command), names);
}

/* A redirection or a pattern may name a file in the present folder. */
static bool may_name_folder(const Port *port, size_t end)
{
    for (size_t i = 0; i < end; i++) {
        const char *at = port->text + i;
        bool is_suspect =
            strchr("<>*", *at) || text_starts_with(at, "PWD") || text_starts_with(at, "./");
        if (is_suspect && region_at(port, i) != REGION_COMMENT)
            return true;
    }
    return false;
}

/* Most scripts go to a folder of their own choice before they do anything. */
static bool leaves_folder_at_once(const Port *port)
{
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        if (ignores_folder(command))
            continue;

        bool always_runs = command->place.block == 0 && !command->place.is_conditional;
        return always_runs && text_equal(scan_command_name(command), "cd") &&
               command->count == command->name + 2 &&
               is_absolute(port, command->words[command->name + 1].text) &&
               !may_name_folder(port, command->words[0].start);
    }
    return false;
}

static void add_folder(Port *port, const Start *start)
{
    if (start->folder && !leaves_folder_at_once(port))
        strings_format(&port->first_commands, "cd %s || exit # %s started the job there",
                       start->folder, port->from->title);
}

static void add_variables(Port *port, const Start *start)
{
    for (size_t i = 0; i < start->variable_count; i++) {
        const StartVariable *variable = &start->variables[i];
        const char *remark = variable->remark ? text_format(" # %s", variable->remark) : "";
        strings_format(&port->first_commands, "%s%s=%s%s", variable->is_exported ? "export " : "",
                       variable->name, variable->value, remark);
        if (scheduler_of_variable(variable->name))
            strings_add_once(&port->defined, variable->name);
    }
}

static void mark_source_variables(Port *port)
{
    const char *prefix = port->from->variable_prefix;
    Strings names = {0};
    const char *at = strstr(port->text, prefix);
    while (at && names.count < MOST_NAMES) {
        size_t length = renaming_name_length(at);
        strings_add_once(&names, text_copy(at, length));
        at = strstr(at + length, prefix);
    }

    if (names.count > 0)
        port_mark(port, IN_HEADER, "nothing here sets %s", strings_choice(&names));
}

/* In another language, hpcgen cannot write the commands. */
static void mark_all(Port *port, const Start *start)
{
    const char *title = port->from->title;
    mark_source_variables(port);
    if (start->folder)
        port_mark(port, IN_HEADER, "%s started the job in %s; here it starts where it is submitted",
                  title, start->folder);
    if (start->umask)
        port_mark(port, IN_HEADER, "%s set the umask to %s", title, start->umask);
    if (start->has_own_tmpdir && start_first_mention(port, "TMPDIR"))
        port_mark(port, IN_HEADER, "%s gave the job a TMPDIR of its own; here it may be shared",
                  title);

    for (size_t i = 0; i < start->variable_count; i++)
        port_mark(port, IN_HEADER, "%s set %s=%s", title, start->variables[i].name,
                  start->variables[i].value);
}

void port_start(Port *port)
{
    if (!port->from->dialect->describe_start)
        return;

    Start start = {0};
    port->from->dialect->describe_start(port, &start);
    if (port->porting->options->chdir)
        start.folder = NULL;

    if (!port_is_shell_script(port)) {
        mark_all(port, &start);
        return;
    }

    if (start.umask)
        strings_format(&port->first_commands, "umask %s", start.umask);
    keep_names_read_in_text(port, &start);
    add_variables(port, &start);
    start_add_files(port, &start);
    add_folder(port, &start);
}
