/* The few faults below the header that belong to the scheduler and not to the shell. */
#include "lint/checks.h"

#include "lint/commands.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_own_path(const ShellWord *word)
{
    if (word->literal || strstr(word->text, "$("))
        return false;
    return text_equal(word->text, "$0") || text_equal(word->text, "${0}") ||
           strstr(word->text, "{BASH_SOURCE");
}

/* Only the first is reported. The path itself is good for starting the script again, and only its
 * folder is of no use. */
void check_script_path(Lint *lint)
{
    static const char *const path_commands[] = {"dirname", "readlink", "realpath", NULL};

    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        const ShellWord *last = &command->words[command->count - 1];
        if (!is_own_path(last) || !text_is_among(scan_command_name(command), path_commands))
            continue;

        /* In a branch, it is usually for the case that the script is run by hand. */
        if (script_calls(lint, "dirname") && !scan_is_optional(&lint->scan, &command->place))
            lint_report(
                lint, "script-path", WARNING, lint_position(lint, last->start),
                "the scheduler runs a copy of the script, so this is not where you keep it");
        return;
    }
}

/* A path such as `dt=0.1/prog` is none. */
static bool is_assignment(const char *word)
{
    size_t length = scan_name_length(word);
    if (length == 0 || word[length] != '=')
        return false;
    return !strchr(word, '/') || (length > 2 && isupper((unsigned char)word[length - 1]));
}

/* Only a shell knows `NAME=VALUE program`. */
void check_launched_programs(Lint *lint)
{
    int found = 0;
    for (size_t i = 0; i < lint->launch_count && found < MOST_FINDINGS; i++) {
        const Launch *launch = &lint->launches[i];
        ShellCommand program = launch_program(launch);
        if (!is_assignment(command_argument(&program, 0)) || launch->line.opaque)
            continue;

        found++;
        if (scan_defines(&lint->scan, scan_command_name(launch->command)))
            continue;

        /* Some makers' mpirun may pass its words through a shell. */
        size_t start = program.words[program.name].start;
        Finding *finding = lint_report(lint, "step-option", launch_is_own(launch) ? ERROR : WARNING,
                                       lint_position(lint, start),
                                       "%s takes this for the program; write 'env' before it",
                                       launcher_command(launch->line.launcher));
        if (program.name + 1 < program.count)
            finding_offer_fix(finding, start, 0, "env ");
    }
}

/* Most clusters have bash for sh. So `#!/bin/sh` counts only for a site, and only if this machine,
 * which may be one of the site's, has another shell for it. */
static bool may_be_dash(const Lint *lint)
{
    Strings interpreter = shell_interpreter(lint->text);
    if (interpreter.count == 0)
        return false;

    const char *name = path_base(text_trim(interpreter.items[0]));
    if (text_equal(name, "env") && interpreter.count > 1)
        name = interpreter.items[1];
    if (!text_equal(name, "sh") || !lint->target || !lint->folder)
        return text_equal(name, "dash");

    char shell[PATH_MAX];
    return realpath("/bin/sh", shell) && !text_equal(path_base(shell), "bash");
}

/* Only the first is reported, since one change fixes them all. */
void check_plain_shell(Lint *lint)
{
    if (!may_be_dash(lint))
        return;

    /* A file that it reads, or a login shell, may define `module`. */
    Strings interpreter = shell_interpreter(lint->text);
    bool may_have_module = interpreter.count > 1 && strchr(interpreter.items[1], 'l');
    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        may_have_module = may_have_module || command_is(command, ".");
        bool loads_module = command_is(command, "module") || command_is(command, "ml");
        if (!command_is(command, "source") && (!loads_module || may_have_module))
            continue;

        lint_report(lint, "plain-shell", WARNING, command_position(lint, command),
                    "where sh is dash, as on Debian and Ubuntu, it has neither 'module' nor "
                    "'source'; start the script with #!/bin/bash");
        return;
    }
}

static size_t count_matching_words(const ShellCommand *command, const RemovedCommand *removed)
{
    if (!command_is(command, removed->words[0]))
        return 0;

    size_t count = 1;
    for (; count < COUNT_OF(removed->words) && removed->words[count]; count++)
        if (!text_equal(command_argument(command, count), removed->words[count]))
            return 0;
    return count;
}

static void check_removed_command(Lint *lint, const ShellCommand *command,
                                  const RemovedCommand *removed)
{
    size_t count = count_matching_words(command, removed);
    if (count == 0)
        return;

    /* Another program may have a name of one word, and a branch may be for an old release. */
    bool is_sure = count > 1 && !scan_is_optional(&lint->scan, &command->place);
    size_t start = command->words[command->name].start;
    size_t length = command->words[command->name + count - 1].end - start;
    const char *advice = removed->instead ? text_format("; write '%s'", removed->instead) : "";

    Finding *finding =
        lint_report(lint, "removed-command", is_sure ? ERROR : WARNING, lint_position(lint, start),
                    "%s %s removed '%s'%s", lint->scheduler->title, removed->since,
                    text_copy(lint->text + start, length), advice);
    if (removed->is_renamed && is_sure && text_starts_with(lint->text + start, removed->words[0]))
        finding_offer_fix(finding, start, length, removed->instead);
}

void check_removed_commands(Lint *lint, const RemovedCommand *removed)
{
    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        char initial = scan_command_name(command)[0];
        for (const RemovedCommand *row = removed; row->words[0]; row++)
            if (row->words[0][0] == initial)
                check_removed_command(lint, command, row);
    }
}
