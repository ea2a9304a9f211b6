#include "job/advice.h"

#include "job/capacity.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

static bool is_listed(const Request *request, When condition)
{
    return strings_contain(&request->uses, conditions[condition].name);
}

bool advice_is_declared(const Request *request, const Launcher *launcher, When condition)
{
    if (is_listed(request, condition))
        return true;

    bool uses_pytorch = is_listed(request, WHEN_PYTORCH) || launcher->starts_pytorch;
    if (condition == WHEN_PYTORCH)
        return uses_pytorch;

    /* The payload that has a task for each GPU is a test of collectives. */
    bool tests_collectives = request->payload && request->payload->task_per_gpu;
    return condition == WHEN_NCCL && (uses_pytorch || tests_collectives);
}

/* The launcher starts each of the plan's tasks, and they are parts of one program. */
static bool has_ranks(const Plan *plan)
{
    const Payload *payload = plan->request.payload;
    if (plan->packed || plan->launcher->runs_on_each_node)
        return false;
    return !payload || payload->task_per_gpu;
}

static bool has_task_per_gpu(const Plan *plan)
{
    Number gpus = plan->type->gpus;
    return gpus > 0 && plan->gpus_per_node == gpus && plan->tasks_per_node == gpus &&
           plan_is_even(plan) && has_ranks(plan);
}

static bool uses_all_cores(const Plan *plan)
{
    return plan_cpus_per_node(plan) == node_cpus(plan->type);
}

/* Only then do a task's cores lie beside as many GPUs as it is to have, and beside no other task's.
 */
static bool divides_gpus(const Plan *plan)
{
    if (!plan_has_own_gpus(plan) || !plan_is_even(plan) || plan->gpus_per_node != plan->type->gpus)
        return false;
    if (plan->tasks_per_gpu > 0)
        return true;
    if (plan->gpus_per_task * plan->tasks_per_node != plan->gpus_per_node)
        return false;
    return plan->gpus_per_task == 1 || uses_all_cores(plan);
}

/* Threads may be placed only inside a task's own cores. Tasks that all see the same cores would
 * put theirs on the same few. */
static bool has_bound_threads(const Plan *plan)
{
    const Request *request = &plan->request;
    Number per_core = capacity_threads_counted(plan->type, request);
    if (plan->cpus_per_task <= per_core || plan->cpus_per_task % per_core != 0)
        return false;
    if (request->payload || request->script || plan->launcher->runs_on_each_node)
        return false;

    /* The workers that PyTorch forks would all inherit the one core of its first thread. */
    if (is_listed(request, WHEN_PYTORCH))
        return false;

    /* The user's own launcher line, or option, may not bind. */
    if (request_overrides_binding(request))
        return false;
    if (request->run && !plan->packed && plan->tasks > 1 &&
        !text_mentions(request->run, "hpcgen_run"))
        return false;

    bool is_scheduler_bound = plan->tasks > 1 && plan->launcher->scheduler;
    return is_scheduler_bound ||
           (plan_has_meant_cpus(plan) && (plan->tasks == 1 || plan->launcher->template));
}

static bool holds(const Plan *plan, When condition)
{
    const Request *request = &plan->request;
    switch (condition) {
    case WHEN_GPUS:
        return plan->gpus_per_node > 0;
    case WHEN_OWN_GPUS:
        return plan_has_own_gpus(plan);
    case WHEN_TASK_PER_GPU:
        return has_task_per_gpu(plan);
    case WHEN_SEVERAL_NODES:
        return plan->nodes > 1 && !plan->packed;
    case WHEN_SEVERAL_TASKS:
        return plan->tasks > 1 && !plan->packed;
    case WHEN_WHOLE_NODES:
        return plan->whole_nodes;
    case WHEN_DIVIDED_GPUS:
        return divides_gpus(plan);
    case WHEN_ALL_CORES:
        return uses_all_cores(plan);
    case WHEN_THREADS:
        return has_bound_threads(plan);
    case WHEN_MULTITHREAD:
        return request->threads_per_core > 1 || request->hint == HINT_MULTITHREAD;
    case WHEN_PULLED_IMAGE:
        return request->container && strstr(request->container, "://");
    case WHEN_CONTAINER:
        return request->container != NULL;
    default:
        return advice_is_declared(request, plan->launcher, condition);
    }
}

static Strings holding_conditions(const Plan *plan)
{
    Strings names = STRINGS(plan->launcher->name);
    if (plan->container)
        strings_add(&names, plan->container->name);

    for (When condition = 0; condition < WHEN_COUNT; condition++)
        if (holds(plan, condition))
            strings_add(&names, conditions[condition].name);
    return names;
}

static bool is_limit(const Advice *advice)
{
    return advice->refusal || is_set(advice->max_cpus) || is_set(advice->max_total_memory);
}

bool advice_is_declined(const Request *request, const Advice *advice)
{
    if (is_limit(advice))
        return false;
    return strings_contain(&request->without, advice->name) ||
           strings_contain(&request->without, "all");
}

/* Inside the job, ldd can tell what the user's PROGRAM is linked with. */
static bool can_inspect_program(const Request *request)
{
    return request->command.count > 0 && !request_any_payload(request) && !request->run &&
           !request->script && !request->container;
}

static void add(AdviceList *list, const Advice *advice)
{
    APPEND(list->items, list->count, advice);
}

PlanAdvice advice_choose(const Plan *plan)
{
    const Site *site = plan->site;
    PlanAdvice chosen = {0};
    if (site->advice_count == 0)
        return chosen;

    Strings holding = holding_conditions(plan);
    for (size_t i = 0; i < site->advice_count; i++) {
        const Advice *advice = &site->advice[i];
        if (!advice_is_for(advice, plan->partition->name) ||
            advice_is_declined(&plan->request, advice))
            continue;

        if (advice_applies(advice, &holding)) {
            add(&chosen.taken, advice);
            continue;
        }

        const Condition *awaited = advice_awaits(advice, &holding);
        if (awaited && advice->if_linked && can_inspect_program(&plan->request))
            add(&chosen.if_linked, advice);
        else if (awaited && !strings_contain(&chosen.awaited, awaited->name))
            strings_add(&chosen.awaited, awaited->name);
    }
    return chosen;
}

static const char *first_unknown(const Strings *given, const Strings *known)
{
    for (size_t i = 0; i < given->count; i++)
        if (!strings_contain(known, given->items[i]))
            return given->items[i];
    return NULL;
}

const char *advice_uses_fault(const Request *request)
{
    Strings known = condition_declared_names();
    const char *unknown = first_unknown(&request->uses, &known);
    return unknown ? text_format("'%s' is not %s", unknown, strings_choice(&known)) : NULL;
}

const char *advice_without_fault(const Site *site, const Request *request)
{
    if (site->advice_count == 0 && request->without.count > 0 &&
        !strings_contain(&request->without, "all"))
        return "the site's profile has no advice";

    Strings known = STRINGS("all");
    for (size_t i = 0; i < site->advice_count; i++)
        if (!is_limit(&site->advice[i]))
            strings_add(&known, site->advice[i].name);

    const char *unknown = first_unknown(&request->without, &known);
    if (!unknown)
        return NULL;
    return text_format("the site has no advice '%s'; write %s", unknown, strings_choice(&known));
}

const char *advice_offer(const Strings *awaited)
{
    Strings offers = {0};
    for (size_t i = 0; i < awaited->count; i++)
        strings_format(&offers, "%s (add --uses %s)", condition_named(awaited->items[i])->declares,
                       awaited->items[i]);
    return text_format("the site has set-up for a program that uses %s", strings_choice(&offers));
}

const Launcher *advice_default_launcher(const Site *site, const Partition *partition,
                                        const Request *request)
{
    /* PyTorch's ranks need no MPI, which may not even be loaded. */
    bool uses_mpi = is_listed(request, WHEN_GPU_MPI) || is_listed(request, WHEN_OPEN_MPI);
    const Launcher *own = site->scheduler->launcher;
    if (is_listed(request, WHEN_PYTORCH) && !uses_mpi && own->template)
        return own;
    return site_launcher(site, partition);
}
