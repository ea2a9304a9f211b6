/* Memory. */
#include "job/memory.h"
#include "job/planning.h"
#include "job/rule_tables.h"
#include "util/size.h"

static void memory_given_twice(const Plan *plan, RuleFindings *found)
{
    const Option *first = plan->origins.memory;
    const Option *last =
        FIRST_GIVEN(plan->asked, OPTION(mem_per_gpu), OPTION(mem_per_cpu), OPTION(mem));

    if (first && last != first)
        rule_refuse(found, last, NULL, "--%s is given too; keep one", first->name);
}

static void zero_memory(const Plan *plan, RuleFindings *found)
{
    const char *reason = "give a size, or --mem 0 for all of a node's memory";

    if (plan->asked->mem_per_cpu == 0)
        rule_refuse(found, OPTION(mem_per_cpu), NULL, "%s", reason);
    if (plan->asked->mem_per_gpu == 0)
        rule_refuse(found, OPTION(mem_per_gpu), NULL, "%s", reason);
}

/* Shows the product, where the option's value is for each of several CPUs or GPUs. */
static const char *total_text(const MemoryFacts *memory)
{
    if (memory->units == 1)
        return "";
    return text_format("that makes %s on a node, and ", size_text(memory->asked));
}

static void max_memory(const Plan *plan, RuleFindings *found)
{
    const MemoryFacts *memory = &plan->memory_facts;
    if (!exceeds(memory->asked, memory->limit))
        return;

    Mebibytes nearest = memory->safe / memory->units;
    const char *doubt = "";
    if (memory->safe < memory->limit) {
        nearest = memory_rounded(nearest);
        doubt =
            text_format(", but %s", memory_safe_text(plan->partition, plan->type, memory->safe));
    }

    const char *whose = memory->limit == plan->type->memory ? "a node has" : "the limit is";
    bool follows_cpus = plan->partition->memory_request == MEMORY_BY_SITE && !plan->whole_nodes &&
                        plan->gpus_per_node == 0;
    if (follows_cpus)
        whose = text_format("memory comes with the CPUs, and %lld bring", plan_cpus_per_node(plan));
    rule_refuse(found, plan->origins.memory, nearest > 0 ? size_text(nearest) : NULL, "%s%s %s%s",
                total_text(memory), whose, size_text(memory->limit), doubt);
}

static void min_memory(const Plan *plan, RuleFindings *found)
{
    const MemoryFacts *memory = &plan->memory_facts;
    Mebibytes least = plan->partition->min_memory;

    if (is_set(memory->asked) && memory->asked < least)
        rule_refuse(found, plan->origins.memory, size_text(divide_up(least, memory->units)),
                    "%sthe partition needs at least %s", total_text(memory), size_text(least));
}

static bool reserves_memory(const Plan *plan)
{
    return plan->site->scheduler->planning->reserves_memory;
}

static void memory_near_limit(const Plan *plan, RuleFindings *found)
{
    const MemoryFacts *memory = &plan->memory_facts;
    bool is_in_doubt =
        exceeds(memory->asked, memory->safe) && !exceeds(memory->asked, memory->limit);

    if (is_in_doubt && reserves_memory(plan))
        rule_note(found,
                  "%s is more than every node is sure to give, and the exact limit is not known; "
                  "%s is safer",
                  size_text(memory->asked), size_text(memory_rounded(memory->safe)));
}

static void default_memory_lowered(const Plan *plan, RuleFindings *found)
{
    if (plan->memory_facts.default_lowered)
        rule_note(found,
                  "the site's default memory would pass its own limit, so the job asks for %s",
                  size_text(plan->memory_per_node));
}

static void memory_unknown(const Plan *plan, RuleFindings *found)
{
    bool has_no_figure = plan->memory_form == MEMORY_UNWRITTEN && !is_set(plan->memory_per_node);
    bool has_all = plan->whole_nodes && plan->partition->memory_request == MEMORY_BY_SITE;

    if (has_no_figure && !has_all && !plan->origins.memory && reserves_memory(plan))
        rule_note(found, "the profile does not know the node's memory, so the scheduler's default "
                         "applies");
}

static void memory_adds_cpus(const Plan *plan, RuleFindings *found)
{
    Mebibytes cap = plan->partition->max_memory_per_cpu;
    Mebibytes memory = plan->memory_per_node;

    if (is_set(cap) && memory > multiply(cap, plan_cpus_per_node(plan)))
        rule_note(found,
                  "above %s for each CPU the site adds CPUs, so the job holds %lld on a node",
                  size_text(cap), divide_up(memory, cap));
}

const PlanRule memory_rules[] = {
    {"memory-given-twice", PROBLEM_USAGE, memory_given_twice},
    {"zero-memory", PROBLEM_USAGE, zero_memory},
    {"max-memory", PROBLEM_LIMIT, max_memory},
    {"min-memory", PROBLEM_LIMIT, min_memory},
    {"memory-near-limit", PROBLEM_NOTE, memory_near_limit},
    {"default-memory-lowered", PROBLEM_NOTE, default_memory_lowered},
    {"memory-unknown", PROBLEM_NOTE, memory_unknown},
    {"memory-adds-cpus", PROBLEM_NOTE, memory_adds_cpus},
    {0},
};
