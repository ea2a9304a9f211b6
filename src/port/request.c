/* From the source's directives to a request for the target, and its plan. */
#include "port/stages.h"

#include "job/capacity.h"
#include "job/planning.h"
#include "port/dialect.h"
#include "port/earlier.h"
#include "port/gpus.h"
#include "port/hold.h"
#include "port/lines.h"
#include "port/neighbours.h"
#include "port/own_log.h"
#include "sched/allocation.h"
#include "sched/job_script.h"
#include "util/mem.h"

static void leave_site(Port *port)
{
    const Option *const of_site[] = {OPTION(qos),     OPTION(constraint),  OPTION(nodelist),
                                     OPTION(exclude), OPTION(reservation), OPTION(dependency)};
    for (size_t i = 0; i < COUNT_OF(of_site); i++)
        port_drop_option(port, of_site[i], NULL);

    Request *request = &port->request;
    if (request->gpu_type && !port->porting->options->gpu_type)
        port_mark(port, IN_HEADER,
                  "the GPU type '%s' is the other site's, and is no longer asked for",
                  request->gpu_type);

    request->gpu_type = NULL;
    request->partition = NULL;
    request->account = NULL;
}

/* The number of cores stays, and so does the memory of a task. */
static void convert_cpus(Port *port)
{
    Request *request = &port->request;
    Number *cpus = is_set(request->cpus_per_gpu) ? &request->cpus_per_gpu : &request->cpus_per_task;
    Number before = *cpus;
    if (!is_set(before))
        return;

    const NodeType *target = &port_target_partition(port)->types[0];
    *cpus = port_cpus(port, before, target);
    if (request->mem_per_cpu > 0)
        request->mem_per_cpu = divide_up(request->mem_per_cpu * before, *cpus);

    if (!port_knows_cpu_unit(port) && capacity_threads_counted(target, request) > 1 && before > 1)
        port_mark(port, IN_HEADER,
                  "%s counts threads as CPUs; with --from, the number of cores is kept",
                  port->porting->to.target->site->name);
}

static void mark_account(Port *port)
{
    /* It is still there on the same site, and an earlier port's may be back. */
    const char *account = port->import.request.account;
    if (!account || port->request.account)
        return;

    /* No mark is needed if a port back would fill it in, or could not tell whose it was. */
    const Partition *source = port->source;
    if (source && source->accounts.count == 1 && text_equal(source->accounts.items[0], account))
        return;
    if (!source && port->porting->options->account)
        return;

    port_drop_directive(port, import_origin(&port->import, OPTION(account)), NULL);
}

static void drop_what_target_lacks(Port *port)
{
    for (size_t i = 0; i < request_option_count; i++) {
        const char *reason = planning_lacks(port->to, &request_options[i]);
        if (reason)
            port_drop_option(port, &request_options[i], reason);
    }

    if (port->to->dialect->drop_unwritable)
        port->to->dialect->drop_unwritable(port);

    bool has_whole_nodes =
        port->request.exclusive || port_target_partition(port)->sharing == SHARING_WHOLE;
    if (!port->to->planning->reserves_memory && !has_whole_nodes)
        port_drop_memory(port, text_format("%s cannot reserve memory", port->to->title));
}

/* An option's CPUs are the target's. */
static Number in_source_cpus(const Port *port, Number cpus)
{
    if (!is_set(cpus) || !port_knows_cpu_unit(port))
        return cpus;

    Number before = port->old_job.cpus_per_core;
    Number after = capacity_threads_counted(&port_target_partition(port)->types[0], &port->request);
    return before == after ? cpus : divide_up(cpus, after) * before;
}

/* The launcher lines follow the user's options as they would have followed the header. */
static void note_old_job(Port *port)
{
    port->old_request = port->request;
    port->old_job = allocation_of(&port->old_request, port->source);

    Request options = *port->porting->options;
    options.cpus_per_task = in_source_cpus(port, options.cpus_per_task);
    request_override(&port->old_request, &options);
    port->old_job = allocation_of(&port->old_request, port->source);
}

/* Sites differ in the CPUs that come with a GPU, so those are left to the target. */
static void spell_out_cpus(Request *request)
{
    bool counts_cpus = is_set(request->cpus_per_task) || is_set(request->cpus_per_gpu);
    if (!counts_cpus && !request->exclusive && request->gpus == 0)
        request->cpus_per_task = 1;
}

static void make_request(Port *port)
{
    const Porting *porting = port->porting;
    Request *request = &port->request;

    *request = port->import.request;
    port->from->dialect->spell_out(port);
    note_old_job(port);
    spell_out_cpus(request);
    if (!is_set(request->time) && port->source)
        request->time = port->source->default_time;

    if (porting->to.target->partition)
        request->partition = NULL;
    if (!port->same_site)
        leave_site(port);
    convert_cpus(port);

    port_undo_earlier_marks(port);
    mark_account(port);
    own_log_keep_default_name(port);
    drop_what_target_lacks(port);

    request_override(request, porting->options);
    request->script = batch_any_script();
    request->batch = porting->path;
}

static bool needs_gpu_there(const Port *port)
{
    const Partition *partition = port->plan.partition;
    if (partition->min_gpus > 0)
        return true;
    return port->to->dialect->keeps_gpu_nodes_for_gpu_jobs && partition_has_gpus(partition) &&
           !partition->gpus_optional && !port->plan.whole_nodes;
}

bool port_request(Port *port, Error *error)
{
    const Invocation *to = &port->porting->to;
    make_request(port);
    lines_find(port);
    neighbours_find(port);
    if (!choose_plan(to, &port->request, &port->plan, error))
        return false;

    port_hold_steps(port);
    request_override(&port->request, port->porting->options);
    if (!choose_plan(to, &port->request, &port->plan, error))
        return false;

    bool script_has_no_gpu = port->request.gpus == 0 && !is_set(port->porting->options->gpus);
    if (script_has_no_gpu && needs_gpu_there(port)) {
        port->request.gpus = UNSET;
        port->plan = plan_make(port->plan.site, port->plan.partition, to->config, &port->request);
        port_mark(port, IN_HEADER,
                  "the script asked for no GPU, and on a GPU partition it now asks for one");
    }

    if (port->plan.problem_count > 0)
        return choose_refuse(to, &port->plan, error);

    port_mark_lost_gpus(port);
    return true;
}
