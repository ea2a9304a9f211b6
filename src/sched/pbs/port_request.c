/* What PBS gave a script without being asked, and what of it a port cannot keep. */
#include "sched/pbs/port.h"

#include "port/gpus.h"
#include "sched/pbs/options.h"
#include "util/file.h"

#include <string.h>

enum {
    /* So many bytes after a variable show what is done with it. */
    NEARBY = 100
};

static bool speaks_of_gpus(const ShellScan *scan)
{
    for (size_t i = 0; i < scan->command_count; i++) {
        const ShellCommand *command = &scan->commands[i];
        for (size_t j = 0; j < command->count; j++) {
            const char *word = command->words[j].text;
            if (strcasestr(word, "gpu") || strcasestr(word, "cuda") || strstr(word, "nvidia") ||
                text_equal(word, "--nv"))
                return true;
        }
    }
    return false;
}

static bool asks_gpus(const Port *port)
{
    const Request *options = port->porting->options;
    return port->import.asks_gpus || is_set(options->gpus) || is_set(options->gpus_per_node) ||
           is_set(options->gpus_per_task);
}

/* A PBS queue often stands for a kind of node, so its name is not dropped in silence. */
static void mark_queue(Port *port)
{
    const char *queue = port->import.request.partition;
    const Porting *porting = port->porting;

    bool names_gpus = queue && strcasestr(queue, "gpu");
    if (!asks_gpus(port) && (names_gpus || speaks_of_gpus(&port->scan)))
        port_mark(port, IN_HEADER,
                  "the queue%s%s may have brought a GPU, and the script asks for none; if it needs "
                  "one, add --gpus",
                  queue ? " " : "", queue ? queue : "");
    else if (queue && !porting->to.target->partition && !porting->options->partition)
        port_drop_directive(port, import_origin(&port->import, OPTION(partition)), NULL);
}

/* A member's id is `123[4].server`, from which scripts cut the array's number. */
static void mark_cut_ids(Port *port)
{
    if (!port->import.request.array)
        return;

    for (size_t i = 0; i < port->scan.variable_count; i++) {
        const ShellVariable *variable = &port->scan.variables[i];
        const char *name = port->text + variable->start;
        if (!text_starts_with(name, "PBS_JOBID"))
            continue;

        const char *rest = text_copy(name, strcspn(text_copy(name, strnlen(name, NEARBY)), "\n"));
        if (strchr(rest, '[') || strstr(rest, "cut ") || strstr(rest, "sed "))
            port_mark(port, variable->start,
                      "PBS's id for a member was ARRAY[INDEX].SERVER; here it is an id of its own, "
                      "with neither in it");
    }
}

void pbs_spell_out(Port *port)
{
    Request *request = &port->request;
    const char *path = port->porting->path;
    if (!request->job_name && !text_equal(path, "-"))
        request->job_name = path_base(path);

    port_spell_out_gpus(port, true);

    mark_queue(port);
    mark_cut_ids(port);
    pbs_mark_logs(port);

    if (!is_set(request->time) && !is_set(port->porting->options->time))
        port_mark(port, IN_HEADER,
                  "with no walltime the job had its queue's limit, and now has this site's "
                  "default; give --time");

    if (!pbs_find(&port->header, "all-variables"))
        port_mark(port, IN_HEADER,
                  "the job now gets the environment that it is submitted from, as with qsub -V");
}
