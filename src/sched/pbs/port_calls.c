/* The programs and scripts that a PBS script calls, and that the port cannot read. */
#include "sched/pbs/port.h"

#include "port/lines.h"
#include "util/file.h"

#include <string.h>

static bool is_shell_file(const char *path)
{
    static const char *const endings[] = {".sh", ".bash", ".csh", ".ksh", ".zsh", ".pbs", NULL};
    const char *ending = strrchr(path, '.');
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

static const ShellWord *called_script(const Port *port, const ShellCommand *command)
{
    if (command->name >= command->count || command->place.is_text)
        return NULL;

    const ShellWord *name = &command->words[command->name];
    if (scan_runs_unseen_text(command))
        return text_equal(name->text, "eval") ? NULL : name + 1;

    const PortLine *line = lines_at(port, scan_command_end(command) - 1);
    return script_run_by(command, line && line->command == command ? lines_program(line) : name);
}

/* As `torque-launch` and `pbs-spark-submit` are. */
static bool is_made_for_pbs(const Port *port, const char *name)
{
    bool is_marked_anyway = text_is_among(name, port->from->dialect->commands) || strchr(name, '$');
    return (strstr(name, "pbs") || strstr(name, "torque")) && !is_marked_anyway;
}

void pbs_mark_called_scripts(Port *port)
{
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        const ShellWord *script = called_script(port, command);
        if (script)
            port_mark(port, script->start,
                      "%.200s is not ported; see that it needs no PBS_ variable", script->text);
        else if (is_made_for_pbs(port, scan_command_name(command)))
            port_mark(port, command->words[0].start, "see that %.200s works without PBS",
                      scan_command_name(command));
    }
}

/* The shell's own words, and everyday tools that start no OpenMP threads. */
static bool is_everyday_command(const char *name)
{
    static const char *const names[] = {
        "",       ".",      ":",     "[",        "[[",      "}",     "awk",    "basename",
        "bc",     "break",  "case",  "cat",      "cd",      "chmod", "conda",  "continue",
        "cp",     "cut",    "date",  "declare",  "dirname", "done",  "echo",   "esac",
        "exit",   "export", "expr",  "false",    "fi",      "find",  "for",    "function",
        "grep",   "gzip",   "head",  "hostname", "ldd",     "let",   "limit",  "ln",
        "local",  "ls",     "mkdir", "ml",       "module",  "mv",    "popd",   "printenv",
        "printf", "pushd",  "pwd",   "qstat",    "qsub",    "read",  "return", "rm",
        "rmdir",  "rsync",  "sed",   "seq",      "set",     "shift", "sleep",  "sort",
        "source", "tail",   "tar",   "tee",      "test",    "touch", "tr",     "trap",
        "true",   "ulimit", "umask", "uname",    "uniq",    "unset", "wait",   "wc",
        "which",  NULL};
    return text_is_among(name, names);
}

static bool may_start_threads(const Port *port, const ShellCommand *command)
{
    return !command->place.is_text && !is_everyday_command(scan_command_name(command)) &&
           !scan_assigned(command, command->name, PBS_THREADS) &&
           !lines_at(port, scan_command_end(command) - 1);
}

void pbs_mark_threaded_programs(Port *port, Number threads, Number share)
{
    const ShellAssigned *own = values_of(&port->values, PBS_THREADS);

    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        size_t place = command->words[0].start;
        if (own && !own->is_inherited && own->start < place)
            return;

        if (may_start_threads(port, command))
            port_mark(port, place,
                      PBS_THREADS " was %lld here, and is now %lld; if this uses threads, set it",
                      threads, share);
    }
}
