#include "job/choose.h"

#include "job/pick.h"
#include "util/mem.h"
#include "util/shell.h"
#include "util/text.h"

#include <string.h>

/* What stands between the words of --dependency. */
#define DEPENDENCY_SEPARATORS ":,? "

/* Always fails, for want of a partition to plan on. */
static bool refuse_partition(const Invocation *invocation, Problem problem, Error *error)
{
    problem.option = OPTION(partition);

    Refusal refusal = {.target = invocation->target->name};
    APPEND(refusal.problems, refusal.problem_count, problem);
    if (invocation->refusal)
        *invocation->refusal = refusal;

    Status status = problem.kind == PROBLEM_USAGE ? STATUS_USAGE : STATUS_REFUSED;
    return FAIL(error, status, "%s", problem.reason);
}

static Problem partition_conflict(const Target *target, const char *named)
{
    return (Problem){
        .rule = "partition-conflict",
        .kind = PROBLEM_USAGE,
        .reason = text_format("%s is the partition %s, but --partition says %s", target->name,
                              target->partition->name, named),
    };
}

static Problem partition_missing(const Site *site)
{
    return (Problem){
        .rule = "partition-missing",
        .kind = PROBLEM_USAGE,
        .reason = text_format(
            "%s has no partition that is used without being named; 'hpcgen show %s' lists them",
            site->name, site->name),
    };
}

static Problem partition_ambiguous(const Site *site, const Strings *fitting)
{
    return (Problem){
        .rule = "partition-ambiguous",
        .kind = PROBLEM_USAGE,
        .reason = text_format("several partitions of %s fit, but a program built for one may not "
                              "run on another; name one:\n%s",
                              site->name, strings_join(fitting, "\n")),
    };
}

static const char *partition_advice(const Strings *names, const char *named)
{
    if (strchr(named, ','))
        return "; name one, since the script is made for its hardware";
    if (strings_nearest(names, named))
        return strings_suggest(names, named);
    return text_format("; it has %s", strings_series(names));
}

static Problem unknown_partition(const Site *site, const char *named)
{
    Strings names = site_partition_names(site);
    const char *advice = partition_advice(&names, named);

    return (Problem){
        .rule = "unknown-partition",
        .kind = PROBLEM_LIMIT,
        .reason = text_format("%s has no partition '%s'%s", site->name, named, advice),
        .nearest = strings_nearest(&names, named),
    };
}

static bool plan_on_picked(const Invocation *invocation, const Request *request, Plan *plan,
                           Error *error)
{
    const Site *site = invocation->target->site;
    Pick pick = pick_partition(site, invocation->config, request);

    if (!pick.plan.partition)
        return refuse_partition(invocation, partition_missing(site), error);
    if (pick.is_ambiguous)
        return refuse_partition(invocation, partition_ambiguous(site, &pick.fitting), error);

    *plan = pick.plan;
    return true;
}

/* A partition that the profile lacks, with the site-wide values. */
static const Partition *unlisted_partition(const Site *site, const Request *request)
{
    NodeType *type = mem_alloc(sizeof *type);
    *type = site->defaults.types[0];
    if (!is_set(type->gpus) && !request_wants_gpus(request))
        type->gpus = 0;

    Partition *partition = mem_alloc(sizeof *partition);
    *partition = site->defaults;
    partition->name = request->partition;
    partition->types = type;
    return partition;
}

static bool plan_on_unlisted(const Invocation *invocation, const Request *request, Plan *plan,
                             Error *error)
{
    const Site *site = invocation->target->site;
    const char *named = request->partition;
    if (!request->force || !text_is_word(named, "_.-"))
        return refuse_partition(invocation, unknown_partition(site, named), error);

    *plan = plan_make(site, unlisted_partition(site, request), invocation->config, request);
    strings_format(&plan->notes,
                   "forced: the profile has no partition '%s', so only the site-wide values apply",
                   named);
    return true;
}

bool choose_plan(const Invocation *invocation, const Request *request, Plan *plan, Error *error)
{
    const Target *target = invocation->target;
    const Partition *partition = target->partition;
    const char *named = request->partition;

    if (partition && named && !text_equal(named, partition->name))
        return refuse_partition(invocation, partition_conflict(target, named), error);
    if (!partition && !named)
        return plan_on_picked(invocation, request, plan, error);

    if (!partition)
        partition = site_partition(target->site, named);
    if (!partition)
        return plan_on_unlisted(invocation, request, plan, error);

    *plan = plan_make(target->site, partition, invocation->config, request);
    return true;
}

bool choose_awaits_last(const Request *request)
{
    if (!request->dependency)
        return false;

    Strings words = strings_split(request->dependency, DEPENDENCY_SEPARATORS);
    return strings_contain(&words, "last");
}

/* `dependency` may be NULL. */
static const char *with_last_id(const Invocation *invocation, const char *dependency)
{
    if (!dependency || !invocation->last_id)
        return dependency;

    Buffer text = {0};
    const char *at = dependency;
    while (*at) {
        const char *word = text_copy(at, strcspn(at, DEPENDENCY_SEPARATORS));
        buffer_add(&text, text_equal(word, "last") ? invocation->last_id : word);
        at += strlen(word);
        if (*at)
            buffer_add_char(&text, *at++);
    }
    return buffer_text(&text);
}

/* The command line that runs the request on that partition. */
static const char *command_text(const Invocation *invocation, const Partition *partition,
                                Request request)
{
    const Target *target = invocation->target;
    const Site *site = target->site;
    bool is_path = !text_is_word(target->name, "_.-");
    bool is_listed = site_partition(site, partition->name) != NULL;

    /* A target's name includes the partition, unless it is a path or the profile lacks that one. */
    const char *name = target->name;
    request.partition = NULL;
    if (!is_listed || (is_path && site->partition_count > 1))
        request.partition = partition->name;
    else if (!is_path && partition != target->partition)
        name = site_target_name(site, partition);

    request.dependency = with_last_id(invocation, request.dependency);
    if (!invocation->takes_program) {
        request.command = (Strings){0};
        request.batch = NULL;
    }

    Strings words = strings_copy(&invocation->command);
    Strings options = request_words(&request);
    strings_add(&words, name);
    strings_extend(&words, &options);
    return shell_join(&words);
}

static bool is_same_in_both(const Request *one, const Request *other, const Option *option)
{
    return request_has(one, option) == request_has(other, option) &&
           text_equal(request_spelling(one, option), request_spelling(other, option));
}

/* NULL if the suggestion leaves out a recorded option, which no change can do. */
static const char *amendment_text(const Amendment *amendment, const Plan *refused,
                                  const Request *suggested, const Partition *partition)
{
    Request changes = amendment->changes;
    for (size_t i = 0; i < request_option_count; i++) {
        const Option *option = &request_options[i];
        if (is_same_in_both(suggested, refused->asked, option))
            continue;
        if (!request_has(suggested, option) && request_has(&amendment->recorded, option))
            return NULL;
        request_take(&changes, suggested, option);
    }
    if (partition != refused->partition)
        changes.partition = partition->name;

    Strings words = strings_copy(&amendment->command);
    Strings options = request_words(&changes);
    strings_extend(&words, &options);
    return shell_join(&words);
}

static void offer(const Invocation *invocation, const Plan *refused, const Request *suggested,
                  const Partition *partition, Refusal *refusal)
{
    const char *command;
    if (invocation->amendment)
        command = amendment_text(invocation->amendment, refused, suggested, partition);
    else
        command = command_text(invocation, partition, *suggested);

    if (command)
        strings_add(&refusal->commands, command);
}

bool choose_refuse(const Invocation *invocation, const Plan *refused, Error *error)
{
    Refusal refusal = refusal_of(refused);
    for (size_t i = 0; i < refusal.problem_count; i++) {
        Problem *problem = &refusal.problems[i];
        if (problem->option == OPTION(dependency))
            problem->nearest = with_last_id(invocation, problem->nearest);
    }

    Request nearest;
    if (choose_nearest(refused, invocation->config, &nearest))
        offer(invocation, refused, &nearest, refused->partition, &refusal);

    const Partition *other = suggest_partition(refused, invocation->config);
    if (other)
        offer(invocation, refused, refused->asked, other, &refusal);

    if (invocation->refusal)
        *invocation->refusal = refusal;
    return refusal_fail(&refusal, refused, error);
}
