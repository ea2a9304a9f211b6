#include "cli/print.h"
#include "cli/session.h"
#include "job/cost.h"
#include "util/mem.h"

enum {
    /* So few are no longer than their summary. */
    MOST_MISFITS_LISTED = 5
};

typedef struct {
    Plan *items;
    size_t count;
} Plans;

static void add_site(Plans *plans, const Site *site, const Session *session)
{
    const Request *request = &session->request;

    for (size_t i = 0; i < site->partition_count; i++) {
        const Partition *partition = &site->partitions[i];
        if (request->partition && !text_equal(request->partition, partition->name))
            continue;

        Plan plan = plan_make(site, partition, &session->config, request);
        APPEND(plans->items, plans->count, plan);
    }
}

/* A profile that cannot be read is reported, and does not hide the others. */
static Plans plan_everywhere(const Session *session)
{
    Strings names = catalog_site_names(&session->catalog);
    Plans plans = {0};

    for (size_t i = 0; i < names.count; i++) {
        const Site *site;
        Error error;
        if (!catalog_load(&session->catalog, names.items[i], &site, &error))
            print_error(&error);
        else if (scheduler_has_queue(site->scheduler))
            add_site(&plans, site, session);
    }
    return plans;
}

static Problem *last_usage_problem(const Plan *plan)
{
    Problem *last = NULL;
    for (size_t i = 0; i < plan->problem_count; i++)
        if (plan->problems[i].kind == PROBLEM_USAGE)
            last = &plan->problems[i];
    return last;
}

/* A request that contradicts itself does so on every site. */
static bool is_wrong_everywhere(const Plans *plans)
{
    for (size_t i = 0; i < plans->count; i++)
        if (!last_usage_problem(&plans->items[i]))
            return false;
    return true;
}

static int refuse_request(const Arguments *arguments, const Plans *plans)
{
    Problem problem = {
        .rule = "unknown-partition",
        .option = OPTION(partition),
        .reason = "no site has that partition",
    };
    Error error = {.status = STATUS_USAGE, .message = problem.reason};

    if (plans->count > 0) {
        const Plan *plan = &plans->items[plans->count - 1];
        problem = *last_usage_problem(plan);
        error.message = problem_text(plan, &problem);
    }

    if (arguments->json)
        print_json(refusal_json(&(Refusal){.problems = &problem, .problem_count = 1}));
    return print_error(&error);
}

static const char *target_of(const Plan *plan)
{
    return site_target_name(plan->site, plan->partition);
}

static bool needs_account(const Plan *plan)
{
    return plan_fits(plan) && plan->problem_count > 0;
}

static Strings remarks_on(const Plan *plan)
{
    Strings remarks = {0};
    if (needs_account(plan))
        strings_add(&remarks, "needs --account");
    if (!use_is_normal(plan->partition->use))
        strings_add(&remarks, use_names[plan->partition->use]);
    return remarks;
}

static const char *why_not(const Plan *plan)
{
    Strings reasons = {0};
    for (size_t i = 0; i < plan->problem_count; i++)
        if (plan->problems[i].kind != PROBLEM_NO_ACCOUNT)
            strings_add(&reasons, problem_text(plan, &plan->problems[i]));
    return strings_join(&reasons, "; ");
}

static void add_fitting_keys(json_t *object, const Plan *plan)
{
    Cost cost = plan_cost(plan);
    Strings remarks = remarks_on(plan);

    json_object_set_new(object, "summary", json_text(plan_summary(plan)));
    json_object_set_new(object, "node_hours", json_real(cost.node_hours));
    json_object_set_new(object, "gpu_hours", json_real(cost.gpu_hours));
    json_object_set_new(object, "charge", cost.unit ? json_real(cost.charge) : json_null());
    json_object_set_new(object, "charge_unit", json_text(cost.unit));
    json_object_set_new(object, "needs_account", json_boolean(needs_account(plan)));
    json_object_set_new(object, "remarks", json_strings(&remarks));
}

static json_t *plan_json(const Plan *plan)
{
    json_t *object = json_object();

    json_object_set_new(object, "target", json_text(target_of(plan)));
    json_object_set_new(object, "fits", json_boolean(plan_fits(plan)));
    if (plan_fits(plan))
        add_fitting_keys(object, plan);
    else
        json_object_set_new(object, "reason", json_text(why_not(plan)));
    json_object_set_new(object, "problems",
                        refusal_problems_json(plan->problems, plan->problem_count));
    return object;
}

static void print_as_json(const Plans *plans)
{
    json_t *all = json_array();
    for (size_t i = 0; i < plans->count; i++)
        json_array_append_new(all, plan_json(&plans->items[i]));
    print_json(all);
}

static Strings fitting_row(const Plan *plan)
{
    Cost cost = plan_cost(plan);
    Strings remarks = remarks_on(plan);
    const char *summary = plan_summary(plan);

    if (remarks.count > 0)
        summary = text_format("%s; %s", summary, strings_join(&remarks, ", "));
    return STRINGS(target_of(plan), cost_text(&cost), summary);
}

/* Lower comes first. */
typedef enum {
    RANK_HERE,
    RANK_ORDINARY,
    RANK_ONLY_WHEN_NAMED,
    RANK_COUNT,
} Rank;

static Rank rank_of(const Plan *plan)
{
    if (site_is_here(plan->site))
        return RANK_HERE;
    return use_is_normal(plan->partition->use) ? RANK_ORDINARY : RANK_ONLY_WHEN_NAMED;
}

static void print_fitting(const Plans *plans)
{
    Table table = {0};
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < plans->count; i++)
            if (plan_fits(&plans->items[i]) && rank_of(&plans->items[i]) == rank)
                table_add(&table, fitting_row(&plans->items[i]));

    const char *heading = table.count > 0 ? "These can run it:" : "No target can run it.";
    puts(print_coloured(stdout, BOLD, heading));
    table_print(&table, "  ");
}

static void print_each_misfit(const Plans *misfits)
{
    Table table = {0};
    for (size_t i = 0; i < misfits->count; i++)
        table_add(&table, STRINGS(target_of(&misfits->items[i]), why_not(&misfits->items[i])));

    printf("\n%s\n", print_coloured(stdout, BOLD, "These cannot:"));
    table_print(&table, "  ");
}

/* Of a plan that does not fit. */
static const Problem *first_obstacle(const Plan *plan)
{
    const Problem *problem = plan->problems;
    while (problem->kind == PROBLEM_NO_ACCOUNT)
        problem++;
    return problem;
}

static size_t count_equal(const Strings *texts, const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < texts->count; i++)
        if (text_equal(texts->items[i], text))
            count++;
    return count;
}

static const char *most_common(const Strings *texts)
{
    const char *most = texts->items[0];
    for (size_t i = 1; i < texts->count; i++)
        if (count_equal(texts, texts->items[i]) > count_equal(texts, most))
            most = texts->items[i];
    return most;
}

/* One row for all the targets that this option rules out first, if there are any. */
static void add_obstacle_row(const Plans *misfits, const Option *option, Table *table)
{
    Strings reasons = {0};
    for (size_t i = 0; i < misfits->count; i++) {
        const Problem *problem = first_obstacle(&misfits->items[i]);
        if (problem->option == option)
            strings_add(&reasons, problem->reason);
    }
    if (reasons.count == 0)
        return;

    const char *reason = most_common(&reasons);
    size_t alike = count_equal(&reasons, reason);
    if (alike < reasons.count)
        reason = text_format("on %zu of them, %s", alike, reason);

    table_add(table, STRINGS(request_spelling(misfits->items[0].asked, option),
                             text_count((long long)reasons.count, "target"), reason));
}

static void sum_up_misfits(const Plans *misfits)
{
    Table table = {0};
    for (size_t i = 0; i < request_option_count; i++)
        add_obstacle_row(misfits, &request_options[i], &table);

    const char *heading = text_format("%zu cannot; --all says why for each:", misfits->count);
    printf("\n%s\n", print_coloured(stdout, BOLD, heading));
    table_print(&table, "  ");
}

static void print_as_tables(const Plans *plans, bool all)
{
    print_fitting(plans);

    Plans misfits = {0};
    for (size_t i = 0; i < plans->count; i++)
        if (!plan_fits(&plans->items[i]))
            APPEND(misfits.items, misfits.count, plans->items[i]);

    if (misfits.count > MOST_MISFITS_LISTED && !all)
        sum_up_misfits(&misfits);
    else if (misfits.count > 0)
        print_each_misfit(&misfits);
}

static bool any_fits(const Plans *plans)
{
    for (size_t i = 0; i < plans->count; i++)
        if (plan_fits(&plans->items[i]))
            return true;
    return false;
}

static int run(Arguments *arguments)
{
    Session session;
    Error error;
    if (!session_open(NULL, &session, &error) ||
        !session_request(arguments, &session.request, &error) ||
        !request_resolve_body(&session.request, &error)) {
        if (arguments->json)
            session_print_refusal(&session, &error);
        return print_error(&error);
    }

    /* Each site has its own names for its advice, and no limit depends on it. */
    session.request.without = (Strings){0};
    Plans plans = plan_everywhere(&session);
    if (is_wrong_everywhere(&plans))
        return refuse_request(arguments, &plans);

    if (arguments->json)
        print_as_json(&plans);
    else
        print_as_tables(&plans, arguments->all);
    return any_fits(&plans) ? STATUS_OK : STATUS_REFUSED;
}

const Subcommand fit_command = {
    .name = "fit",
    .usage = "[OPTIONS]",
    .summary = "List the partitions, on all sites, that could run a job.",
    .description = "Describe the job with submit's options. Only the profiles are read, so the "
                   "list says nothing of how busy a partition is.",
    .examples = "hpcgen fit -G 4 --gpu-mem 80G -t 12h",
    .options = "job all json",
    .takes_request = true,
    .run = run,
};
