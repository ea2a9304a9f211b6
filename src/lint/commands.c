#include "lint/commands.h"

#include "lint/checker.h"
#include "util/mem.h"

#include <string.h>

enum {
    /* A longer sleep is how a script keeps its job alive. */
    LONGEST_PAUSE_SECONDS = 60
};

/* clang-format off */
static const char *const housekeeping[] = {
    "}", ":", "[", "[[", "awk", "basename", "break", "case", "cat", "cd", "chmod", "conda",
    "continue", "cp", "cut", "date", "deactivate", "declare", "df", "dirname", "done", "du", "echo",
    "esac", "exit", "export", "expr", "false", "fi", "for", "free", "function", "grep", "head",
    "hostname", "let", "ln", "local", "ls", "lscpu", "mkdir", "mktemp", "ml", "module", "mv",
    "nvidia-smi", "popd", "printenv", "printf", "pushd", "pwd", "read", "readlink", "realpath",
    "return", "rm", "rmdir", "sed", "seq", "set", "shift", "sort", "tail",
    "tee", "test", "touch", "tr", "trap", "true", "ulimit", "umask", "uname", "uniq", "unset", "wc",
    "which", "whoami"};
/* clang-format on */

Position command_position(const Lint *lint, const ShellCommand *command)
{
    size_t index = command->name < command->count ? command->name : 0;
    return lint_position(lint, command->words[index].start);
}

bool command_is(const ShellCommand *command, const char *name)
{
    return !command->place.is_text && text_equal(scan_command_name(command), name);
}

const char *command_argument(const ShellCommand *command, size_t distance)
{
    size_t index = command->name + distance;
    return index < command->count ? command->words[index].text : "";
}

bool command_has_word(const ShellCommand *command, const char *const *words)
{
    for (size_t i = command->name + 1; i < command->count; i++)
        if (text_is_among(command->words[i].text, words))
            return true;
    return false;
}

static bool is_pause(const ShellCommand *command)
{
    const char *length = command_argument(command, 1);
    const char *unit = length;
    Decimal seconds;
    if (!decimal_read(&unit, &seconds))
        return false;
    return seconds.whole <= LONGEST_PAUSE_SECONDS && (!*unit || text_equal(unit, "s"));
}

/* `tail -f` or `nvidia-smi -l`. */
static bool keeps_watching(const ShellCommand *command)
{
    const char *option = command_argument(command, 1);
    if (command_is(command, "tail"))
        return text_starts_with(option, "-f") || text_starts_with(option, "-F");
    if (!command_is(command, "nvidia-smi"))
        return false;

    for (size_t i = 1; *command_argument(command, i); i++) {
        const char *word = command_argument(command, i);
        if (text_starts_with(word, "-l") || text_starts_with(word, "--loop") ||
            text_ends_with(word, "mon"))
            return true;
    }
    return false;
}

bool command_is_housekeeping(const ShellCommand *command)
{
    const char *name = scan_command_name(command);
    if (!*name || command->place.is_text)
        return true;
    if (text_equal(name, "sleep"))
        return is_pause(command);
    if (keeps_watching(command))
        return false;

    for (size_t i = 0; i < COUNT_OF(housekeeping); i++)
        if (housekeeping[i][0] == name[0] && text_equal(housekeeping[i], name))
            return true;
    return false;
}

ShellCommand launch_program(const Launch *launch)
{
    ShellCommand started = *launch->command;
    while (started.name < started.count &&
           started.words[started.name].start < launch->line.span.end)
        started.name++;
    return started;
}

bool launch_does_work(const Launch *launch)
{
    ShellCommand program = launch_program(launch);
    return !command_is_housekeeping(&program);
}

bool script_calls(const Lint *lint, const char *name)
{
    for (size_t i = 0; i < lint->scan.command_count; i++)
        if (command_is(&lint->scan.commands[i], name))
            return true;
    return false;
}

char *script_code(const Lint *lint)
{
    char *code = text_copy(lint->text, lint->length);
    scan_blank_comments(&lint->scan, code);
    return code;
}

bool has_any_part(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (strcasestr(text, *parts))
            return true;
    return false;
}

bool script_has_background(const Lint *lint)
{
    for (size_t i = 0; i < lint->scan.list_count; i++)
        if (lint->scan.lists[i].in_background)
            return true;
    return false;
}

bool mentions_job_command(const Lint *lint, const char *code)
{
    return lint->checker->job_commands && has_any_part(code, lint->checker->job_commands);
}
