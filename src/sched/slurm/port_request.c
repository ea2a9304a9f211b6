/* What Slurm gave a script without being asked, and what the target has to be asked for. */
#include "sched/slurm/port.h"

#include "port/gpus.h"
#include "port/names.h"
#include "sched/slurm/as_run.h"
#include "sched/slurm/srun.h"

/* With either, a CPU is a core on any site. */
static bool asks_one_thread(const Directive *directive)
{
    const char *word = directive ? directive_word(directive) : "";
    return text_equal(word, "--hint=nomultithread") || text_equal(word, "--threads-per-core=1");
}

static void spell_out_threads(Port *port)
{
    if (asks_one_thread(header_find(&port->header, 0, "threads-per-core")))
        port->request.threads_per_core = 1;
    else if (asks_one_thread(header_find(&port->header, 0, "hint")))
        port->request.hint = HINT_NOMULTITHREAD;
}

/* Each task then sees only its own GPU. */
static void spell_out_gpu_binding(Port *port)
{
    const Directive *directive = header_find(&port->header, 0, "ntasks-per-gpu");
    if (directive && text_equal(directive->value, "1"))
        port->request.ntasks_per_gpu = 1;
    else if (directive)
        port_mark(port, IN_HEADER, "each task now sees all of its node's GPUs, and not only one");
}

/* A site that counts only cores of threaded CPUs may add --threads-per-core itself. */
static bool may_choose_threads(const Port *port)
{
    if (request_chooses_threads(&port->request))
        return true;

    const NodeType *type = port->source ? &port->source->types[0] : NULL;
    return type && type->threads_per_core > node_cpus_per_core(type);
}

/* Another scheduler passes on all variables, so only these are left to set. */
static Strings added_variables(const Port *port, const Directive *directive)
{
    if (!directive || !port_changes_scheduler(port) || !port_is_shell_script(port) ||
        !text_equal(directive->option->name, "export"))
        return (Strings){0};
    return slurm_added_variables(directive->value);
}

static void spell_out_variables(Port *port)
{
    Strings variables = added_variables(port, header_find(&port->header, 0, "export"));
    for (size_t i = 0; i < variables.count; i++) {
        strings_format(&port->first_commands, "export %s", variables.items[i]);
        names_mark_path(port, IN_HEADER, variables.items[i], true);
    }
}

void slurm_spell_out(Port *port)
{
    Request *request = &port->request;
    bool counts_cpus = is_set(request->cpus_per_task) || is_set(request->cpus_per_gpu);
    bool counts_tasks = is_set(request->ntasks) || is_set(request->ntasks_per_node);

    /* A script that leaves a size open may count on having the whole node. */
    bool had_whole_nodes = port->source && port->source->sharing == SHARING_WHOLE;
    if (had_whole_nodes && !(counts_cpus && counts_tasks))
        request->exclusive = true;

    spell_out_threads(port);
    if (is_set(request->nodes) && !counts_tasks && may_choose_threads(port))
        port->doubt_of_filling = "this may now start more ranks; with one thread for each core, "
                                 "older releases of Slurm start one on each node";

    spell_out_variables(port);
    spell_out_gpu_binding(port);
    port_spell_out_gpus(port, true);
    slurm_sizes_as_run(&port->header, 0, request);
}

bool slurm_is_implied(const Port *port, const Directive *directive)
{
    /* slurm_spell_out has put these into the request. */
    if (text_equal(directive->option->name, "ntasks-per-gpu"))
        return port->plan.gpus_per_node > 0;
    if (asks_one_thread(directive) || added_variables(port, directive).count > 0)
        return true;

    /* Such a target gives a task a whole core, and passes on all variables. */
    const char *word = directive_word(directive);
    return port_changes_scheduler(port) &&
           (text_equal(word, "--export=ALL") || text_equal(word, "--ntasks-per-core=1"));
}

/* srun would take the header's CPUs for each task of each step, and keep a step to those. */
void slurm_drop_invented(const Port *port, Strings *words)
{
    const Plan *plan = &port->plan;
    const Request *old = &port->old_request;
    bool is_usual = plan->cpus_per_task == 1 && plan->gpus_per_node == 0;
    bool has_whole_nodes = port->request.exclusive && plan->whole_nodes;

    if (is_set(old->cpus_per_task) || is_set(old->cpus_per_gpu) || !(is_usual || has_whole_nodes) ||
        strings_contain(&plan->partition->required_options, "cpus-per-task"))
        return;

    Strings kept = {0};
    for (size_t i = 0; i < words->count; i++)
        if (!text_starts_with(words->items[i], "--cpus-per-task="))
            strings_add(&kept, words->items[i]);
    *words = kept;
}
