#include "job/memory.h"

#include "job/capacity.h"
#include "job/planning.h"
#include "util/size.h"
#include "util/text.h"

#define GIB 1024LL
/* Above this, a default is rounded down to whole GiB, which reads better and costs little. */
#define ROUNDED_ABOVE (32 * GIB)

enum {
    /* Of the installed size, where the profile does not know what the system keeps back. */
    USABLE_PERCENT = 90
};

/* A job on one of its nodes. */
typedef struct {
    const Partition *partition;
    const NodeType *type;
    Number cpus;
    Number gpus;
    bool is_whole;
    /* Schedulers differ in which CPUs they then count for memory. */
    bool chooses_threads;
    /* As in Planning. */
    bool needs_memory_figure;
    /* As in MemoryFacts. */
    Mebibytes limit;
    Mebibytes safe;
} NodeShare;

static Mebibytes known_memory(const Partition *partition, const NodeType *type)
{
    Mebibytes known = number_limit(partition->sure_memory, partition->max_memory);
    return number_limit(known, type->usable_memory);
}

/* What a node is sure to have for jobs. */
static Mebibytes sure_memory(const Partition *partition, const NodeType *type)
{
    Mebibytes known = known_memory(partition, type);
    if (is_set(known) || !is_set(type->memory))
        return known;
    return type->memory * USABLE_PERCENT / 100;
}

Mebibytes memory_rounded(Mebibytes memory)
{
    return memory > ROUNDED_ABOVE ? memory - memory % GIB : memory;
}

const char *memory_safe_text(const Partition *partition, const NodeType *type, Mebibytes safe)
{
    if (is_set(known_memory(partition, type)))
        return text_format("a job is sure to get only %s", size_text(safe));
    return text_format("hpcgen counts on %d%% of what is installed", USABLE_PERCENT);
}

static NodeShare share_of(const Candidate *candidate, const Shape *shape)
{
    const Partition *partition = candidate->partition;
    const NodeType *type = candidate->type;
    Mebibytes limit =
        capacity_job_memory(partition, type, shape->gpus_per_node, shape->tasks_per_node);

    return (NodeShare){
        .partition = partition,
        .type = type,
        .cpus = shape->cpus_per_node,
        .gpus = shape->gpus_per_node,
        .is_whole = shape->whole_nodes,
        .limit = limit,
        .safe = number_limit(sure_memory(partition, type), limit),
    };
}

static Memory unwritten(Mebibytes per_node)
{
    return (Memory){.form = MEMORY_UNWRITTEN, .per_node = per_node};
}

/* Rounds up, unless that alone would pass the limit. */
static Memory divided_among_cpus(const NodeShare *share, Mebibytes per_node)
{
    Number cpus = share->is_whole ? number_or(node_cpus(share->type), share->cpus) : share->cpus;

    Mebibytes each = divide_up(per_node, cpus);
    if (is_set(share->limit) && per_node <= share->limit)
        each = number_min(each, share->limit / cpus);
    each = number_max(1, each);

    return (Memory){.form = MEMORY_CPU, .amount = each, .per_node = multiply(each, cpus)};
}

static Memory in_site_form(const NodeShare *share, Mebibytes per_node)
{
    if (share->partition->memory_request == MEMORY_PER_CPU)
        return divided_among_cpus(share, per_node);
    return (Memory){.form = MEMORY_NODE, .amount = per_node, .per_node = per_node};
}

static bool is_capped(const NodeShare *share)
{
    const Partition *partition = share->partition;
    return is_set(partition->max_memory) || is_set(partition->max_memory_per_cpu) ||
           is_set(capacity_memory_with_gpus(partition, share->type, share->gpus));
}

/* Under a cap, a scheduler refuses a request for all of the memory. It needs a figure there. */
static Memory all_memory(const NodeShare *share)
{
    bool needs_figure = share->needs_memory_figure || is_capped(share) ||
                        share->partition->memory_request == MEMORY_PER_CPU;
    if (needs_figure && is_set(share->safe))
        return in_site_form(share, share->safe);
    return (Memory){.form = MEMORY_WHOLE_NODE, .per_node = UNSET};
}

/* What the scheduler gives a job that asks for none. */
static Mebibytes site_default(const NodeShare *share)
{
    const Partition *partition = share->partition;

    if (share->gpus > 0 && is_set(partition->default_memory_per_gpu))
        return multiply(partition->default_memory_per_gpu, share->gpus);
    if (is_set(partition->default_memory_per_cpu))
        return multiply(partition->default_memory_per_cpu, share->cpus);
    return UNSET;
}

/* `part` of `whole` parts of the memory, and at most all of it. */
static Mebibytes fraction_of(Mebibytes memory, Number part, Number whole)
{
    return memory * number_min(part, whole) / whole;
}

/* The same part of the node's memory as the job has of its CPUs, or of its GPUs if that is more. */
static Mebibytes fair_share(const NodeShare *share)
{
    const Partition *partition = share->partition;
    const NodeType *type = share->type;
    Mebibytes all = sure_memory(partition, type);
    if (!is_set(all))
        return UNSET;

    Mebibytes memory = UNSET;
    if (is_set(node_cpus(type)))
        memory = fraction_of(all, share->cpus, node_cpus(type));
    bool gpus_bring_a_share = is_set(capacity_cpus_with_gpus(partition, type, share->gpus));
    if (gpus_bring_a_share && type->gpus > 0)
        memory = number_max(memory, fraction_of(all, share->gpus, type->gpus));
    if (!is_set(memory))
        return UNSET;

    memory = number_limit(memory, capacity_memory_with_gpus(partition, share->type, share->gpus));
    return number_max(memory_rounded(memory), 1);
}

static Memory default_memory(const NodeShare *share)
{
    const Partition *partition = share->partition;
    if (partition->memory_request == MEMORY_BY_SITE)
        return unwritten(share->is_whole ? share->type->usable_memory : site_default(share));
    if (share->is_whole)
        return all_memory(share);
    if (share->gpus > 0 && is_set(partition->advised_memory_per_gpu))
        return in_site_form(
            share,
            number_limit(multiply(partition->advised_memory_per_gpu, share->gpus), share->safe));

    Mebibytes given = site_default(share);
    Mebibytes usual = number_or(given, fair_share(share));
    if (usual < share->partition->min_memory)
        return in_site_form(share, share->partition->min_memory);

    if (exceeds(given, share->limit)) {
        Memory lowered = in_site_form(share, share->safe);
        lowered.facts.default_lowered = true;
        return lowered;
    }

    /* The site's own default needs no directive. */
    if (is_set(given) || !is_set(usual))
        return unwritten(usual);
    return in_site_form(share, usual);
}

/* One of --mem, --mem-per-cpu and --mem-per-gpu. */
typedef struct {
    MemoryForm form;
    Mebibytes amount;
    /* How many times a node needs that amount. */
    Number units;
} MemoryOption;

static MemoryOption given_option(const Request *request, const NodeShare *share, const Shape *shape)
{
    if (is_set(request->mem))
        return (MemoryOption){.form = MEMORY_NODE, .amount = request->mem, .units = 1};

    /* A request that chooses its threads means those, and not the CPUs that they come with. */
    Number cpus =
        share->chooses_threads ? shape->tasks_per_node * shape->cpus_per_task : share->cpus;
    if (is_set(request->mem_per_cpu))
        return (MemoryOption){.form = MEMORY_CPU, .amount = request->mem_per_cpu, .units = cpus};

    return (MemoryOption){
        .form = MEMORY_GPU, .amount = request->mem_per_gpu, .units = number_max(1, share->gpus)};
}

/* The scheduler would multiply the option by the same CPUs or GPUs as the plan does. */
static bool can_keep_form(const NodeShare *share, const MemoryOption *option)
{
    const Partition *partition = share->partition;

    /* On a whole node it multiplies by all of the node's. */
    if (share->is_whole || partition->memory_request == MEMORY_PER_NODE)
        return false;

    /* With no CPUs in the header, the scheduler would count those that the site gives. */
    bool site_gives_cpus =
        strings_contain(&partition->forbidden_options, OPTION(cpus_per_task)->name);
    if (option->form == MEMORY_CPU)
        return !site_gives_cpus && !share->chooses_threads &&
               !exceeds(option->amount, partition->max_memory_per_cpu);
    if (option->form == MEMORY_GPU)
        return partition->memory_request != MEMORY_PER_CPU && partition_counts_gpus(partition);
    return false;
}

static Memory given_memory(const NodeShare *share, const MemoryOption *option, Mebibytes per_node)
{
    /* Only --mem can be 0. A rule refuses that in the other forms. */
    if (option->amount == 0)
        return option->form == MEMORY_NODE ? all_memory(share) : unwritten(UNSET);

    if (can_keep_form(share, option))
        return (Memory){.form = option->form, .amount = option->amount, .per_node = per_node};
    return in_site_form(share, per_node);
}

Memory memory_solve(const Request *request, const Candidate *candidate, const Shape *shape,
                    const Scheduler *scheduler)
{
    NodeShare share = share_of(candidate, shape);
    share.needs_memory_figure = scheduler->planning->needs_memory_figure;
    share.chooses_threads =
        capacity_threads_counted(share.type, request) != node_cpus_per_core(share.type);
    if (share.partition->memory_request == MEMORY_BY_SITE && !share.is_whole) {
        share.limit = number_limit(share.limit, site_default(&share));
        share.safe = number_limit(share.safe, share.limit);
    }

    MemoryOption option = given_option(request, &share, shape);
    Mebibytes asked = option.amount > 0 ? multiply(option.amount, option.units) : UNSET;

    Memory memory = unwritten(UNSET);
    if (is_set(option.amount))
        memory = given_memory(&share, &option, asked);
    else if (scheduler->planning->reserves_memory)
        memory = default_memory(&share);

    memory.facts.asked = asked;
    memory.facts.units = option.units;
    memory.facts.limit = share.limit;
    memory.facts.safe = share.safe;
    return memory;
}
