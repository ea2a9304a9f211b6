/* The programs that a PBS script calls, and that the port cannot read. */
#include "sched/pbs/port.h"

#include "port/dialect.h"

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
