/* The programs that a PBS script calls, and that the port cannot read. */
#include "sched/pbs/port.h"

#include "port/lines.h"

#include <string.h>

/* As `torque-launch` and `pbs-spark-submit` are. */
static bool is_made_for_pbs(const Port *port, const char *name)
{
    bool is_marked_anyway = text_is_among(name, port->from->dialect->commands) || strchr(name, '$');
    return (strstr(name, "pbs") || strstr(name, "torque")) && !is_marked_anyway;
}

void pbs_mark_own_tools(Port *port)
{
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        const char *name = scan_command_name(command);
        if (!command->place.is_text && is_made_for_pbs(port, name))
            port_mark(port, command->words[0].start, "see that %.200s works without PBS", name);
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
