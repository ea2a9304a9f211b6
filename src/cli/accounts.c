#include "cli/accounts.h"

#include "discover/discoverer.h"
#include "discover/known_site.h"

static void add_line(Error *error, const char *line)
{
    error_set(error, error->status, "%s\n  %s", error->message, line);
}

/* The site's own word, or else the scheduler's command. */
static const char *how_to_find(const Plan *plan)
{
    if (plan->partition->account_help)
        return text_format("to find your account: %s", plan->partition->account_help);
    return text_format("to find your account, run on the cluster: %s",
                       plan->site->scheduler->discoverer->accounts_command);
}

void accounts_explain_plan(const Plan *refused, bool lists_own_accounts, Error *error)
{
    const Site *site = refused->site;
    bool is_missing = plan_breaks_rule(refused, "account-missing");
    if (!is_missing && !plan_breaks_rule(refused, "account-not-allowed"))
        return;

    if (!lists_own_accounts && (site->scheduler->discoverer || refused->partition->account_help))
        add_line(error, how_to_find(refused));
    if (is_missing)
        add_line(error, text_format("to save it, write in ~/.config/hpcgen/config.yaml: "
                                    "sites: {%s: {account: NAME}}",
                                    site->name));
}

/* False if the scheduler does not tell the user's accounts. */
static bool add_own_accounts(const Plan *plan, const Route *route, Error *error)
{
    Discovery live;
    Error ignored;
    if (route->rest || !known_site_discover(route, plan->site, plan->partition, &live, &ignored))
        return false;
    if (live.user_accounts.count == 0)
        return false;

    add_line(error, text_format("your accounts: %s; -A chooses one",
                                strings_join(&live.user_accounts, ", ")));

    const Partition *partition = site_partition(&live.site, plan->partition->name);
    if (partition && partition->accounts.count > 0)
        add_line(error,
                 text_format("%s takes %s", partition->name, strings_choice(&partition->accounts)));
    return true;
}

void accounts_explain_submission(const Plan *plan, const Route *route, Error *error)
{
    const Discoverer *discoverer = plan->site->scheduler->discoverer;
    if (!discoverer || error->status != STATUS_REFUSED)
        return;
    if (!text_mentions_any(error->message, discoverer->account_words))
        return;

    if (!add_own_accounts(plan, route, error))
        add_line(error, how_to_find(plan));
}
