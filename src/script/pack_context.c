/* The names of the partial `pack`, which runs an array's cases inside one job. */
#include "script/context_parts.h"

#include "script/logs.h"
#include "script/own_code.h"
#include "script/words.h"
#include "util/duration.h"
#include "util/mem.h"

#include <strings.h>

static const char *case_command(const Plan *plan)
{
    const Request *request = &plan->request;
    if (request->run)
        return text_format("eval %s", shell_quote(request->run));
    if (request->container)
        return words_program(plan, "hpcgen_run");

    /* This saves a process for each case. */
    Strings words = words_arguments(plan, 0);
    return text_format("exec -- %s", strings_join(&words, " "));
}

/* They end a worker, unless one of them is the user's warning. */
static const char *worker_signals(const Plan *plan)
{
    static const char *const all[] = {"term", "hup", "int", "alrm"};
    const char *warning = plan->flow.signal;

    Strings ending = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (!warning || strcasecmp(all[i], warning) != 0)
            strings_add(&ending, all[i]);
    return strings_join(&ending, " ");
}

static void add_indices(const Range *cases, json_t *pack)
{
    PUT(pack, "indices", json_text(words_indices(cases)));
    PUT(pack, "case_count", json_integer((Number)cases->count));
    PUT(pack, "first_index", json_integer(cases->indices[0]));
    PUT(pack, "last_index", json_integer(cases->indices[cases->count - 1]));
}

static void add_workers(const Plan *plan, json_t *pack)
{
    /* The workers halve the lanes again and again, so they start from a power of two. */
    Number lane_span = 1;
    while (lane_span < plan->tasks)
        lane_span *= 2;

    PUT(pack, "workers", json_integer(plan->tasks));
    PUT(pack, "last_worker", json_integer(plan->tasks - 1));
    PUT(pack, "lane_span", json_integer(lane_span));
    PUT(pack, "worker_signals", json_text(worker_signals(plan)));

    const char *rank = plan->launcher->rank_variable;
    PUT(pack, "worker_rank", json_text(rank ? text_format("${%s:-0}", rank) : NULL));
}

bool context_of_pack(const Plan *plan, json_t **pack, Error *error)
{
    const char *redirection;
    const char *results;
    if (!logs_redirection(plan, plan->case_output, plan->case_error, &redirection, error) ||
        !logs_word(plan, plan->case_results, &results, error))
        return false;

    const Request *request = &plan->request;
    Strings environment = words_case_environment(plan);
    bool calls_run = own_code_may_call_run(plan);
    bool reads = own_code_may_read_in_loop(plan);
    bool exports = reads && own_code_exports_functions(plan);

    *pack = json_object();
    PUT(*pack, "case_command", json_text(text_format("    %s", case_command(plan))));
    PUT(*pack, "case_environment", json_strings(&environment));
    PUT(*pack, "case_redirection", json_text(redirection));
    PUT(*pack, "case_runs", json_boolean(request->container || calls_run));
    PUT(*pack, "case_reads", json_boolean(reads));
    PUT(*pack, "case_exports", json_text(exports ? INPUT_FUNCTIONS : NULL));
    PUT(*pack, "results", json_text(results));

    Seconds limit = plan_case_seconds(plan);
    PUT(*pack, "case_seconds", limit == UNLIMITED ? json_null() : json_integer(limit));
    add_indices(&plan->members, *pack);
    add_workers(plan, *pack);
    return true;
}
