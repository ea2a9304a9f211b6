/* A scheduler's variables that are empty in this job's script. */
#include "lint/checks.h"

#include "lint/commands.h"

#include <string.h>

enum {
    /* Of names that are looked for in the whole script. It keeps a huge script quick. */
    MOST_NAMES = 100,
    LONGEST_LABEL = 60
};

static bool is_test(const ShellCommand *command)
{
    static const char *const tests[] = {"[", "[[", "test", NULL};
    return text_is_among(scan_command_name(command), tests);
}

/* The script gives the variable a value, or asks whether it has one. */
static bool script_looks_after(const Lint *lint, const char *name)
{
    if (strstr(lint->text, text_format("%s=", name)) ||
        strstr(lint->text, text_format("%s:=", name)))
        return true;

    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        for (size_t j = command->name; is_test(command) && j < command->count; j++)
            if (text_mentions(command->words[j].text, name))
                return true;
    }
    return false;
}

/* As B in `${A:-$B}` or `${A:-${B}}`. */
static bool is_fallback(const Lint *lint, const ShellVariable *variable)
{
    size_t start = variable->start;
    while (start > 0 && strchr("${\"", lint->text[start - 1]))
        start--;
    return start >= 2 && lint->text[start - 2] == ':' && strchr("-=", lint->text[start - 1]);
}

/* As in `echo "NAME: $NAME"`, which only shows whatever there is. */
static bool is_labelled(const Lint *lint, const ShellVariable *variable, const char *name)
{
    size_t length = number_min(variable->start, LONGEST_LABEL);
    const char *before = text_copy(lint->text + variable->start - length, length);
    const char *line = strrchr(before, '\n');
    const char *label = strstr(line ? line : before, name);
    return label && label > before && !strchr("${(", label[-1]);
}

/* A script for several schedulers keeps each one's variables in a branch. */
static bool is_in_branch(const Lint *lint, const ShellVariable *variable)
{
    const ShellCommand *command = scan_command_at(&lint->scan, variable->start);
    return command &&
           (command->place.is_conditional || scan_is_optional(&lint->scan, &command->place));
}

/* Ends "NAME is not set ..."; NULL if it may be set. */
static const char *why_unset(const Lint *lint, const Scheduler *owner, const char *name)
{
    if (owner == lint->scheduler)
        return lint->checker->why_unset ? lint->checker->why_unset(lint, name) : NULL;
    if (owner->checker && owner->checker->runs_inside_other_jobs)
        return NULL;
    return text_format("by %s; it is %s's", lint->scheduler->title, owner->title);
}

/* Each name is judged where the script first relies on it, and each cause is reported once. */
void check_variables(Lint *lint)
{
    Strings names = {0};
    Strings reasons = {0};

    for (size_t i = 0; i < lint->scan.variable_count && names.count < MOST_NAMES; i++) {
        const ShellVariable *variable = &lint->scan.variables[i];
        const char *start = lint->text + variable->start;
        const Scheduler *owner = scheduler_of_variable(start);
        if (!owner || variable->guarded || is_fallback(lint, variable))
            continue;

        const char *name = text_copy(start, variable->end - variable->start);
        if (strings_contain(&names, name) || is_labelled(lint, variable, name) ||
            (owner != lint->scheduler && is_in_branch(lint, variable)))
            continue;

        strings_add(&names, name);
        const char *reason = why_unset(lint, owner, name);
        Position at = lint_position(lint, variable->start);
        if (!reason || strings_contain(&reasons, reason) || script_looks_after(lint, name) ||
            findings_have(&lint->findings, at))
            continue;

        strings_add(&reasons, reason);
        lint_report(lint, "unset-variable", WARNING, at, "%s is not set %s", name, reason);
    }
}
