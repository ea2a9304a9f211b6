#include "job/suggest.h"

#include "job/constraint.h"
#include "util/shell.h"
#include "util/text.h"

/* One change can break another rule, so changes come in rounds. If two rules undo each other's
 * values, the later rounds leave options out instead. */
enum {
    ROUNDS_WITH_VALUES = 8,
    ROUNDS = 24
};

static void fix_problem(Request *request, const Problem *problem, bool use_nearest)
{
    const Option *option = problem->option;
    bool is_essential = option_has_trait(option, TRAIT_ESSENTIAL);
    Error error;

    if (problem->nearest && (use_nearest || is_essential))
        request_set(request, option, problem->nearest, &error);
    else if (!is_essential)
        request_clear(request, option);
}

static const char *request_text(const Request *request)
{
    Strings words = request_words(request);
    return shell_join(&words);
}

/* False if that changes nothing. */
static bool fix_problems(Request *request, const Plan *plan, bool use_nearest)
{
    const char *before = request_text(request);

    /* Contradictions go first and alone, since the other problems may only follow from them. */
    for (size_t i = 0; i < plan->problem_count; i++)
        if (plan->problems[i].kind == PROBLEM_USAGE)
            fix_problem(request, &plan->problems[i], use_nearest);
    if (!text_equal(request_text(request), before))
        return true;

    for (size_t i = 0; i < plan->problem_count; i++)
        fix_problem(request, &plan->problems[i], use_nearest);
    return !text_equal(request_text(request), before);
}

/* A rule may be broken through several sizes together, and name none of them. */
static bool leave_out_a_size(Request *request)
{
    const Option *size = request_first_with(request, TRAIT_SIZE);
    if (size)
        request_clear(request, size);
    return size != NULL;
}

/* Makes the gentlest change that there is. False if there is none. */
static bool change_request(Request *request, const Plan *plan, int round)
{
    if (round < ROUNDS_WITH_VALUES && fix_problems(request, plan, true))
        return true;
    return fix_problems(request, plan, false) || leave_out_a_size(request);
}

static bool uses_gpus(const Plan *plan)
{
    return plan->gpus_per_node > 0;
}

/* Plans the changed request. If the option that brought the job's GPUs was left out, it asks for
 * one in its place, since a GPU job has to stay one. */
static Plan plan_again(const Plan *refused, const Config *config, Request *request)
{
    Plan plan = plan_make(refused->site, refused->partition, config, request);
    if (uses_gpus(&plan) || !uses_gpus(refused))
        return plan;

    request->gpus_per_node = 1;
    return plan_make(refused->site, refused->partition, config, request);
}

/* Gives the option that value, which is the user's or a lower count, if the request is still
 * accepted with it. */
static bool try_value(const Plan *refused, const Config *config, Request *request,
                      const Option *option, const char *value)
{
    Request changed = *request;
    Error checked_on_reading;
    request_set(&changed, option, value, &checked_on_reading);

    Plan plan = plan_make(refused->site, refused->partition, config, &changed);
    if (plan.problem_count > 0 || (uses_gpus(refused) && !uses_gpus(&plan)))
        return false;

    *request = changed;
    return true;
}

/* UNSET unless the option is a count that the request has. */
static Number count_in(const Request *request, const Option *option)
{
    bool is_count = option->type.kind == VALUE_COUNT || option->type.kind == VALUE_POSITIVE;
    return is_count ? *(const Number *)((const char *)request + option->offset) : UNSET;
}

static const char *summary_of(const Plan *refused, const Config *config, const Request *request)
{
    Plan plan = plan_make(refused->site, refused->partition, config, request);
    return plan_summary(&plan);
}

/* Halves the gap between the request's count, which is accepted, and the user's, which is not. */
static void raise_count(const Plan *refused, const Config *config, Request *request,
                        const Option *option)
{
    Number accepted = number_or(count_in(request, option), 1);
    Number too_many = count_in(refused->asked, option);

    while (too_many - accepted > 1) {
        Number middle = accepted + (too_many - accepted) / 2;
        if (try_value(refused, config, request, option, text_format("%lld", middle)))
            accepted = middle;
        else
            too_many = middle;
    }
}

static bool contradicts_another(const Plan *refused, const Option *option)
{
    for (size_t i = 0; i < refused->problem_count; i++)
        if (refused->problems[i].option == option && refused->problems[i].kind == PROBLEM_USAGE)
            return true;
    return false;
}

static void restore_size(const Plan *refused, const Config *config, Request *request,
                         const Option *option)
{
    const Request *asked = refused->asked;
    if (!option_has_trait(option, TRAIT_SIZE) || !request_has(asked, option))
        return;
    if (contradicts_another(refused, option))
        return;

    Strings texts = request_texts(asked, option);
    if (try_value(refused, config, request, option, texts.items[0]))
        return;

    /* An option that was left out does not come back only to repeat what the others say. */
    Request raised = *request;
    raise_count(refused, config, &raised, option);
    if (!text_equal(summary_of(refused, config, &raised), summary_of(refused, config, request)))
        *request = raised;
}

/* An early round may have given up more than the later ones left any need for. GPUs come first,
 * since the CPUs and memory that a job may have often depend on them. */
static void restore_sizes(const Plan *refused, const Config *config, Request *request)
{
    for (size_t i = 0; i < request_option_count; i++)
        if (option_form_of(&request_options[i]) == FORM_OF_GPUS)
            restore_size(refused, config, request, &request_options[i]);
    for (size_t i = 0; i < request_option_count; i++)
        if (option_form_of(&request_options[i]) != FORM_OF_GPUS)
            restore_size(refused, config, request, &request_options[i]);
}

bool choose_nearest(const Plan *refused, const Config *config, Request *nearest)
{
    *nearest = *refused->asked;
    Plan plan = *refused;

    for (int round = 0; plan.problem_count > 0; round++) {
        if (round == ROUNDS || !change_request(nearest, &plan, round))
            return false;
        plan = plan_again(refused, config, nearest);
    }

    restore_sizes(refused, config, nearest);
    return true;
}

/* The hosts and features of one partition are rarely another's, unless the profile says so. */
static bool is_known_to_have_the_nodes(const Plan *plan)
{
    const Partition *partition = plan->partition;
    const char *constraint = plan->asked->constraint;

    if (plan->asked->nodelist && !select_partition_hosts(partition))
        return false;
    return constraint_match(constraint, partition, plan->type) == MATCH_YES ||
           text_equal(constraint, partition->gpu_constraint);
}

/* A program runs on one architecture only. A job that needs other GPUs is not built for here. */
static bool needs_another_build(const Plan *plan, const Plan *refused)
{
    bool lacks_gpus = uses_gpus(refused) && !partition_has_gpus(refused->partition);
    if (lacks_gpus || refused->selection.lacks_gpu_type)
        return false;
    return select_unlike_cpus(plan->type, refused->type);
}

static bool is_alternative(const Plan *plan, const Plan *refused)
{
    /* With --force any partition would take the job, also one that cannot run it. */
    if (plan->problem_count > 0 || plan->forced_count > 0)
        return false;
    if (uses_gpus(plan) != uses_gpus(refused))
        return false;

    if (!is_known_to_have_the_nodes(plan) || needs_another_build(plan, refused))
        return false;

    /* A partition's own account may be one that the user does not have. */
    return !plan->account || text_equal(plan->account, refused->account);
}

static bool has_same_hardware(const Plan *plan, const Plan *other)
{
    return text_equal(plan->type->gpu_arch, other->type->gpu_arch) &&
           text_equal(plan->type->cpu_model, other->type->cpu_model);
}

const Partition *suggest_partition(const Plan *refused, const Config *config)
{
    const Site *site = refused->site;
    const Partition *first = NULL;

    /* Only the account is missing, and another partition is no answer to that. */
    if (plan_fits(refused))
        return NULL;

    for (size_t i = 0; i < site->partition_count; i++) {
        const Partition *partition = &site->partitions[i];
        if (!use_is_normal(partition->use))
            continue;

        Plan plan = plan_make(site, partition, config, refused->asked);
        if (!is_alternative(&plan, refused))
            continue;
        if (has_same_hardware(&plan, refused))
            return partition;
        if (!first)
            first = partition;
    }
    return first;
}
