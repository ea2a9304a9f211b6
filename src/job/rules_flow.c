/* Dependencies, signals, mail, arrays and chains, and the options that a scheduler lacks. */
#include "job/normalise.h"
#include "job/planning.h"
#include "job/rule_tables.h"

typedef bool FlowParser(const char *text, Flow *flow, Error *error);
typedef const char *FlowCorrector(const char *text);

static void check_syntax(RuleFindings *found, const Option *option, const char *text,
                         FlowParser *parse, FlowCorrector *nearest)
{
    Flow flow = {0};
    Error error;
    if (text && !parse(text, &flow, &error))
        rule_refuse(found, option, nearest(text), "%s", error.message);
}

static void bad_dependency(const Plan *plan, RuleFindings *found)
{
    check_syntax(found, OPTION(dependency), plan->asked->dependency, flow_parse_dependencies,
                 flow_nearest_dependencies);
}

static void bad_begin(const Plan *plan, RuleFindings *found)
{
    check_syntax(found, OPTION(begin), plan->asked->begin, flow_parse_begin, flow_nearest_begin);
}

static void bad_signal(const Plan *plan, RuleFindings *found)
{
    check_syntax(found, OPTION(signal), plan->asked->signal, flow_parse_signal,
                 flow_nearest_signal);
}

static void bad_mail_type(const Plan *plan, RuleFindings *found)
{
    check_syntax(found, OPTION(mail_type), plan->asked->mail_type, flow_parse_mail_type,
                 flow_nearest_mail_type);
}

static void pack_without_array(const Plan *plan, RuleFindings *found)
{
    if (plan->asked->pack && !plan->asked->array && !plan->asked->table)
        rule_refuse(found, OPTION(pack), NULL, "it needs --array or --table");
}

static void array_and_chain(const Plan *plan, RuleFindings *found)
{
    if ((plan->asked->array || plan->asked->table) && is_set(plan->asked->repeat))
        rule_refuse(
            found, OPTION(repeat), NULL,
            "a chain cannot have --array or --table; submit a chain for each index, or go on "
            "with the members that run out of time with 'hpcgen rerun JOB --failed'");
}

/* The shell writes a range as `1..10`. */
static const char *nearest_array(const char *text)
{
    if (!text)
        return NULL;

    const char *dashed = text_replace(text, "..", "-");
    Range range;
    Error error;
    return range_parse(dashed, &range, &error) ? dashed : NULL;
}

static void bad_array(const Plan *plan, RuleFindings *found)
{
    if (plan->members.count > 0)
        return;

    Range members;
    Error error;
    if (!normalise_members(plan->asked, &members, &error))
        rule_refuse(found, plan->origins.members, nearest_array(plan->asked->array), "%s",
                    error.message);
}

static void max_array_index(const Plan *plan, RuleFindings *found)
{
    const Range *members = &plan->members;
    Number limit = plan->partition->max_array_index;
    if (!plan_is_array(plan) || !exceeds(members->indices[members->count - 1], limit))
        return;

    /* A shorter chain does the same work, but a shorter array would leave cases out. */
    const Option *option = plan->origins.members;
    const char *nearest = option == OPTION(repeat) ? nearest_count(limit) : NULL;
    rule_refuse(found, option, nearest,
                "the highest index allowed is %lld; --pack has no such limit", limit);
}

static void scheduler_lacks(const Plan *plan, RuleFindings *found)
{
    const Lack *lacks = plan->site->scheduler->planning->lacks;
    if (!lacks)
        return;

    for (const Lack *lack = lacks; lack->option; lack++) {
        const Option *option = option_named(lack->option);
        const char *elsewhere = lack->is_fundamental ? planning_elsewhere(plan->site) : "";
        if (request_has(plan->asked, option))
            rule_refuse(found, option, NULL, "%s%s", lack->reason, elsewhere);
    }
}

const PlanRule flow_rules[] = {
    {"bad-dependency", PROBLEM_USAGE, bad_dependency},
    {"bad-begin", PROBLEM_USAGE, bad_begin},
    {"bad-signal", PROBLEM_USAGE, bad_signal},
    {"bad-mail-type", PROBLEM_USAGE, bad_mail_type},
    {"pack-without-array", PROBLEM_USAGE, pack_without_array},
    {"array-and-chain", PROBLEM_USAGE, array_and_chain},
    {"bad-array", PROBLEM_USAGE, bad_array},
    {"max-array-index", PROBLEM_LIMIT, max_array_index},
    {"scheduler-lacks", PROBLEM_IMPOSSIBLE, scheduler_lacks},
    {0},
};
