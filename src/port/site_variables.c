/* Sites name their folders in variables such as SCRATCH. Where one is not set, `$SCRATCH/a` is
 * `/a`, and `cd $SCRATCH` goes home. */
#include "port/stages.h"

#include "port/regions.h"

#include <ctype.h>
#include <string.h>

/* A login, the shell or a usual tool sets it. */
static bool is_set_anywhere(const char *name)
{
    static const char *const names[] = {"HOME",   "PWD",          "OLDPWD",      "USER",
                                        "TMPDIR", "CONDA_PREFIX", "VIRTUAL_ENV", "LOGNAME",
                                        "RANDOM", "HOSTNAME",     "MODULESHOME", NULL};
    return text_is_among(name, names) || text_starts_with(name, "BASH") ||
           text_starts_with(name, "HPCGEN_") || scheduler_of_variable(name);
}

/* The script does not set it, or does so only from its own value. */
static bool comes_from_outside(const Port *port, const ShellVariable *use, const char *name)
{
    const ShellAssigned *own = values_of(&port->values, name);
    return !is_set_anywhere(name) && (!own || (own->start < use->start && use->end < own->end));
}

/* After a `$`, a quote or a brace. */
static bool starts_path(const char *text, const ShellVariable *use)
{
    size_t start = use->start;
    while (start > 0 && use->start - start < strlen("\"${") && strchr("\"${", text[start - 1]))
        start--;
    return start > 0 && strchr(" \t\n=:<>", text[start - 1]);
}

/* With an empty variable, the command would remove other files, or lead the next one to them. */
static bool would_do_harm(const Port *port, const ShellVariable *use)
{
    static const char *const commands[] = {"rm", "cd", "pushd", NULL};
    const ShellCommand *command = scan_command_holding(&port->scan, use->start);
    return command && text_is_among(scan_command_name(command), commands) &&
           command->words[command->name].end < use->start;
}

static bool names_folder(const Port *port, const ShellVariable *use, const char *name)
{
    const char *after = port->text + use->end;
    return after[strspn(after, "}\"")] == '/' || strstr(name, "SCRATCH") || strstr(name, "WORKDIR");
}

static void stop_if_empty(Port *port, const ShellVariable *use, const char *name)
{
    ShellSpan span = {.start = use->start, .end = use->end};
    if (port->text[span.start - 1] == '$')
        port_replace(port, span, text_format("{%s:?}", name));
    else if (port->text[span.end] == '}')
        port_insert(port, span.end, ":?");
}

static bool may_be_of_site(const Port *port, const ShellVariable *use)
{
    Region region = region_at(port, use->start);
    return isupper((unsigned char)port->text[use->start]) && !use->guarded && !use->in_arithmetic &&
           region != REGION_PRINTED && region != REGION_TESTED && starts_path(port->text, use);
}

void port_site_variables(Port *port)
{
    Strings marked = {0};
    for (size_t i = 0; !port->same_site && i < port->scan.variable_count; i++) {
        const ShellVariable *use = &port->scan.variables[i];
        if (!may_be_of_site(port, use))
            continue;

        const char *name = text_copy(port->text + use->start, use->end - use->start);
        bool is_harmful = would_do_harm(port, use);
        if (!comes_from_outside(port, use, name) || !(is_harmful || names_folder(port, use, name)))
            continue;

        if (is_harmful)
            stop_if_empty(port, use, name);
        if (marked.count < MOST_NAMES && !strings_contain(&marked, name)) {
            strings_add(&marked, name);
            port_mark(port, use->start, "the script does not set %.200s; see that it is set on %s",
                      name, port->plan.site->name);
        }
    }
}
