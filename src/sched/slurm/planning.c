#include "job/planning.h"
#include "job/rule.h"
#include "sched/slurm/parts.h"

enum {
    /* The default of MaxArraySize, less one. */
    USUAL_TOP_INDEX = 1000
};

static void array_limit_unknown(const Plan *plan, RuleFindings *found)
{
    if (!plan_is_array(plan) || is_set(plan->partition->max_array_index))
        return;

    Number top = plan->members.indices[plan->members.count - 1];
    if (top > USUAL_TOP_INDEX)
        rule_note(found, "the site's highest array index is not known; Slurm's usual one is %d",
                  USUAL_TOP_INDEX);
}

static void gpu_request_unknown(const Plan *plan, RuleFindings *found)
{
    if (plan->gpus_per_node > 0 && plan->partition->gpu_request == GPUS_UNSET)
        rule_note(found, "the profile does not know how this partition gives out GPUs, so the job "
                         "uses Slurm's usual --gres");
}

static void gpus_not_reserved(const Plan *plan, RuleFindings *found)
{
    if (plan->gpus_per_node > 0 && !partition_counts_gpus(plan->partition))
        rule_note(found,
                  "this partition does not reserve GPUs; the job sees those that its node has");
}

static const PlanRule rules[] = {
    {"array-limit-unknown", PROBLEM_NOTE, array_limit_unknown},
    {"gpu-request-unknown", PROBLEM_NOTE, gpu_request_unknown},
    {"gpus-not-reserved", PROBLEM_NOTE, gpus_not_reserved},
    {0},
};

const Planning slurm_planning = {
    .rules = rules,
    .reserves_cpus = true,
    .reserves_memory = true,
    .has_generic_resources = true,
    .limits_held_gpus = true,
    .follows_gpu_request = true,
    .starts_members = true,
    .writes_logs = true,
};
