/* Who may use the partition, and how: forbidden options, accounts and QOS. */
#include "job/normalise.h"
#include "job/rule_tables.h"

static void forbidden_option(const Plan *plan, RuleFindings *found)
{
    const Strings *names = &plan->partition->forbidden_options;

    for (size_t i = 0; i < names->count; i++) {
        const Option *option = option_named(names->items[i]);
        if (!option || option_has_trait(option, TRAIT_FOR_LAUNCHER))
            continue;
        if (option == OPTION(partition) && plan->partition->unnamed)
            continue;
        if (request_has(plan->asked, option))
            rule_refuse(found, option, NULL, "the site rejects this option");
    }
}

static void qos_needs_reservation(const Plan *plan, RuleFindings *found)
{
    if (plan->qos && plan->qos->for_reservations && !plan->request.reservation)
        rule_refuse(found, OPTION(qos), NULL, "it is for a job with --reservation");
}

static void deprecated_partition(const Plan *plan, RuleFindings *found)
{
    const Partition *partition = plan->partition;
    if (partition->use == USE_DEPRECATED)
        rule_note(found, "%s is deprecated. %s", partition->name,
                  strings_join(&partition->notes, " "));
}

static void account_replaced(const Plan *plan, RuleFindings *found)
{
    const char *saved = plan->origins.replaced_account;
    if (saved)
        rule_note(found, "%s takes only the account %s, so that is used in place of your saved %s",
                  plan->partition->name, plan->account, saved);
}

/* `dp[0-9][0-9][0-9]` reads better as `dpNNN`. */
static const char *accounts_text(const Partition *partition)
{
    const char *text = strings_choice(&partition->accounts);
    text = text_replace(text, "[0-9]", "N");
    return text_replace(text, "?*", "*");
}

static void account_missing(const Plan *plan, RuleFindings *found)
{
    const Partition *partition = plan->partition;
    if (plan->account || !partition->account_required)
        return;

    const char *form =
        partition->accounts.count > 0 ? text_format(" (%s)", accounts_text(partition)) : "";
    rule_refuse(found, OPTION(account), NULL, "this partition needs one%s; give it with -A", form);
}

static void account_not_allowed(const Plan *plan, RuleFindings *found)
{
    const Partition *partition = plan->partition;
    if (!plan->account || partition_admits(partition, plan->account))
        return;

    const char *saved =
        plan->asked->account ? "" : text_format(", and your saved account is %s", plan->account);
    rule_refuse(found, OPTION(account), normalise_only_account(partition),
                "this partition takes only %s%s", accounts_text(partition), saved);
}

static void qos_not_allowed(const Plan *plan, RuleFindings *found)
{
    const Strings *taken = &plan->partition->qos;
    const char *named = plan->asked->qos;

    if (named && !plan->qos && taken->count > 0)
        rule_refuse(found, OPTION(qos), strings_nearest(taken, named),
                    "this partition takes only %s", strings_choice(taken));
}

const PlanRule access_rules[] = {
    {"forbidden-option", PROBLEM_LIMIT, forbidden_option},
    {"deprecated-partition", PROBLEM_NOTE, deprecated_partition},
    {"account-replaced", PROBLEM_NOTE, account_replaced},
    {"account-missing", PROBLEM_NO_ACCOUNT, account_missing},
    {"account-not-allowed", PROBLEM_LIMIT, account_not_allowed},
    {"qos-needs-reservation", PROBLEM_LIMIT, qos_needs_reservation},
    {"qos-not-allowed", PROBLEM_LIMIT, qos_not_allowed},
    {0},
};
