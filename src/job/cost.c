#include "job/cost.h"

#include "job/capacity.h"
#include "util/duration.h"
#include "util/mem.h"
#include "util/text.h"

#include <stdlib.h>

#define MIB_PER_GIB 1024.0
/* Rates are written to a few digits, so this much above a multiple of a step is that multiple. */
#define RATE_TOLERANCE 0.0001

/* What the job keeps from other jobs on each of its nodes. */
typedef struct {
    double cpus;
    double gpus;
    double gib;
    /* Of the node: by its CPUs, or by its GPUs if that is more. */
    double share;
} Holding;

static Mebibytes held_memory(const Plan *plan)
{
    if (plan->whole_nodes || plan->memory_form == MEMORY_WHOLE_NODE)
        return number_or(capacity_node_memory(plan->type), 0);
    return number_or(plan->memory_per_node, 0);
}

static Number held_cpus(const Plan *plan)
{
    Number all = node_cpus(plan->type);
    Number asked = plan_cpus_per_node(plan);
    if (plan->whole_nodes)
        return number_or(all, asked);

    Mebibytes cap = plan->partition->max_memory_per_cpu;
    if (cap <= 0)
        return asked;

    /* The scheduler adds CPUs until their memory covers the request. */
    Number for_memory = number_limit(divide_up(held_memory(plan), cap), all);
    return number_max(asked, for_memory);
}

static double larger(double left, double right)
{
    return left > right ? left : right;
}

static Holding holding(const Plan *plan)
{
    const NodeType *type = plan->type;
    Holding held = {
        .cpus = (double)held_cpus(plan),
        .gpus = (double)plan_held_gpus(plan),
        .gib = (double)held_memory(plan) / MIB_PER_GIB,
        .share = 1,
    };

    if (is_set(node_cpus(type)))
        held.share = held.cpus / (double)node_cpus(type);

    Number all_gpus = capacity_node_gpus(plan->partition, type);
    if (all_gpus > 0)
        held.share = larger(held.share, held.gpus / (double)all_gpus);
    return held;
}

/* A rate that the profile does not give is 0. */
static double rate_of(const char *text)
{
    return text ? strtod(text, NULL) : 0;
}

static double hourly_charge(const Partition *partition, const Holding *held)
{
    double whole_node = rate_of(partition->charge_per_node);
    double parts[] = {
        whole_node * held->share,
        rate_of(partition->charge_per_cpu) * held->cpus,
        rate_of(partition->charge_per_gpu) * held->gpus,
        rate_of(partition->charge_per_gib) * held->gib,
    };

    double sum = 0;
    double largest = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        sum += parts[i];
        largest = larger(largest, parts[i]);
    }
    if (partition->charge_rule != CHARGE_LARGEST)
        return sum;

    /* The parts are then fractions of one node, also on a node with more memory than is usual. */
    return partition->charge_per_node && largest > whole_node ? whole_node : largest;
}

static double round_up(double amount, double step)
{
    if (step <= 0)
        return amount;

    Number steps = (Number)(amount / step + (1 - RATE_TOLERANCE));
    return step * (double)steps;
}

Cost plan_cost(const Plan *plan)
{
    const Partition *partition = plan->partition;
    Holding held = holding(plan);

    double hourly = round_up(hourly_charge(partition, &held), rate_of(partition->charge_step));
    hourly = larger(hourly, rate_of(partition->charge_minimum));
    if (plan->qos && plan->qos->charge_factor)
        hourly *= rate_of(plan->qos->charge_factor);

    size_t jobs = plan_is_array(plan) ? plan->members.count : 1;
    double hours = (double)plan->time / MINUTES_PER_HOUR * (double)plan->nodes * (double)jobs;
    return (Cost){
        .node_hours = hours * held.share,
        .gpu_hours = hours * held.gpus,
        .charge = hours * hourly,
        .unit = partition->charge_unit,
    };
}

const char *amount_text(double amount)
{
    /* Outside these bounds, %g could write an exponent. */
    if (amount >= 100)
        return text_format("%.0f", amount);
    if (amount > 0 && amount < 0.001)
        return text_format("%.6f", amount);
    return text_format("%.3g", amount);
}

const char *cost_text(const Cost *cost)
{
    if (cost->gpu_hours > 0)
        return text_format("%s GPU-hours", amount_text(cost->gpu_hours));
    return text_format("%s node-hours", amount_text(cost->node_hours));
}
