/* The shell scripts that the script calls, and that the port cannot read. */
#include "port/stages.h"

#include "port/lines.h"
#include "util/file.h"

#include <string.h>

/* A job script often ends with its scheduler's name. */
static bool is_shell_file(const char *path)
{
    static const char *const endings[] = {".sh", ".bash", ".csh", ".ksh", ".zsh", NULL};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && schedulers[i]; i++)
        if (schedulers[i]->reader && text_equal(ending + 1, schedulers[i]->name))
            return true;
    return ending && text_is_among(ending, endings);
}

/* `program` is one of the command's words. NULL if it runs no shell script. */
static const ShellWord *script_run_by(const ShellCommand *command, const ShellWord *program)
{
    static const char *const shells[] = {"bash", "sh", "csh", "tcsh", "ksh", "zsh", NULL};
    if (is_shell_file(program->text))
        return program;
    if (!text_is_among(path_base(program->text), shells))
        return NULL;

    for (const ShellWord *word = program + 1; word < command->words + command->count; word++) {
        if (text_equal(word->text, "-c"))
            return NULL;
        if (word->text[0] != '-')
            return word;
    }
    return NULL;
}

/* `line` is the command's, or NULL if it has no launcher. */
static const ShellWord *called_script(const ShellCommand *command, const PortLine *line)
{
    if (command->name >= command->count || command->place.is_text)
        return NULL;

    const ShellWord *name = &command->words[command->name];
    if (scan_runs_unseen_text(command))
        return text_equal(name->text, "eval") ? NULL : name + 1;

    return script_run_by(command, line ? lines_program(line) : name);
}

void port_called_scripts(Port *port)
{
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        const PortLine *line = lines_at(port, scan_command_end(command) - 1);
        if (line && line->command != command)
            line = NULL;

        const ShellWord *script = called_script(command, line);
        if (script && port_changes_scheduler(port))
            port_mark(port, script->start, "%.200s is not ported; see that it needs no %s variable",
                      script->text, port->from->variable_prefix);
        else if (script && line && line->to != line->line.launcher)
            port_mark(port, script->start,
                      "%.200s is not ported; see that it needs no variable of %s's", script->text,
                      launcher_command(line->line.launcher));
    }
}
