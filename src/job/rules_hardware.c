/* The options that choose among nodes: --gres, host lists, features and the kind of GPU. */
#include "job/normalise.h"
#include "job/planning.h"
#include "job/rule_tables.h"
#include "util/hostlist.h"
#include "util/size.h"

#include <string.h>
#include <strings.h>

static bool read_gres(const Plan *plan, Gres *gres)
{
    GresRequest request;
    if (!plan->asked->gres || !normalise_gres(plan->asked->gres, &request))
        return false;

    *gres = request.gpus;
    return request.has_gpus;
}

static void bad_gres(const Plan *plan, RuleFindings *found)
{
    const char *text = plan->asked->gres;
    GresRequest gres;
    if (!text || normalise_gres(text, &gres))
        return;

    /* A bare number can only count GPUs. */
    Number count;
    const char *nearest = count_parse(text, &count) ? text_format("gpu:%lld", count) : NULL;
    rule_refuse(found, OPTION(gres), nearest, "write gpu:N, gpu:TYPE:N or NAME:N");
}

static void gres_count_conflict(const Plan *plan, RuleFindings *found)
{
    Number count = plan->asked->gpus_per_node;
    Gres gres;
    if (is_set(count) && read_gres(plan, &gres) && gres.count != count)
        rule_refuse(found, OPTION(gres), NULL, "--gpus-per-node gives another number");
}

static void gres_type_conflict(const Plan *plan, RuleFindings *found)
{
    const char *type = plan->asked->gpu_type;
    Gres gres;
    if (type && read_gres(plan, &gres) && gres.type && strcasecmp(gres.type, type) != 0)
        rule_refuse(found, OPTION(gres), NULL, "--gpu-type gives another type");
}

/* UNSET if the profile does not give the resource for that type. */
static Number most_of(const NodeType *type, const char *name)
{
    const char *start = text_format("%s=", name);
    Number most = UNSET;
    for (size_t i = 0; i < type->gres.count; i++)
        if (text_starts_with(type->gres.items[i], start))
            count_parse(type->gres.items[i] + strlen(start), &most);
    return most;
}

static bool site_has_gres(const Site *site, const char *name)
{
    for (size_t i = 0; i < site->partition_count; i++)
        for (size_t j = 0; j < site->partitions[i].type_count; j++)
            if (is_set(most_of(&site->partitions[i].types[j], name)))
                return true;
    return false;
}

static void other_gres(const Plan *plan, RuleFindings *found)
{
    for (size_t i = 0; i < plan->other_gres.count; i++) {
        const Gres *gres = &plan->other_gres.items[i];
        Number most = most_of(plan->type, gres->name);
        if (exceeds(gres->count, most))
            rule_refuse(found, OPTION(gres), NULL, "a node has %s:%lld", gres->name, most);
        else if (!is_set(most) && site_has_gres(plan->site, gres->name))
            rule_refuse(found, OPTION(gres), NULL, "the partition has no %s", gres->name);
    }
}

static void gres_unsupported(const Plan *plan, RuleFindings *found)
{
    const Scheduler *scheduler = plan->site->scheduler;
    if (plan->other_gres.count > 0 && !scheduler->planning->has_generic_resources)
        rule_refuse(found, OPTION(gres), NULL, "%s has no generic resource but GPUs",
                    scheduler->title);
}

static void gres_unknown(const Plan *plan, RuleFindings *found)
{
    for (size_t i = 0; i < plan->other_gres.count; i++) {
        const char *name = plan->other_gres.items[i].name;
        if (!site_has_gres(plan->site, name))
            rule_note(found, "the profile does not know the resource '%s', so it is not checked",
                      name);
    }
}

static Number named_hosts(const Plan *plan)
{
    return (Number)hostlist_hosts(plan->asked->nodelist).count;
}

static void nodelist_excluded(const Plan *plan, RuleFindings *found)
{
    if (hostlist_shared(plan->asked->nodelist, plan->asked->exclude) > 0)
        rule_refuse(found, OPTION(exclude), NULL, "--nodelist names the same node");
}

static void nodelist_count_conflict(const Plan *plan, RuleFindings *found)
{
    const Request *request = plan->asked;
    if (request->nodelist && is_set(request->nodes) && request->nodes != named_hosts(plan))
        rule_refuse(found, OPTION(nodes), NULL, "--nodelist names %s",
                    text_count(named_hosts(plan), "node"));
}

static void unknown_host(const Plan *plan, RuleFindings *found)
{
    if (!plan->asked->nodelist)
        return;

    const char *known = select_partition_hosts(plan->partition);
    if (known && hostlist_shared(plan->asked->nodelist, known) < named_hosts(plan))
        rule_refuse(found, OPTION(nodelist), NULL, "the partition's nodes are %s", known);
}

static void no_such_features(const Plan *plan, RuleFindings *found)
{
    if (!plan->selection.lacks_features)
        return;

    const Request *request = plan->asked;
    const char *among = request->nodelist || request->exclude ? "that is left" : "of the partition";
    rule_refuse(found, OPTION(constraint), NULL, "no node %s has these features", among);
}

/* The value of --gpu-type or --gres with the model that was most likely meant. */
static const char *nearest_gpu_type(const Plan *plan)
{
    const char *model = strings_nearest(&plan->selection.gpu_models, plan->request.gpu_type);
    Gres gres;
    bool is_in_gres = plan->origins.gpu_type == OPTION(gres) && read_gres(plan, &gres);
    if (!model || !is_in_gres)
        return model;

    /* A model's first word names it too, and --gres has no room for a space. */
    Strings words = strings_split(model, " ");
    return text_format("gpu:%s:%lld", words.items[0], gres.count);
}

static void no_such_gpu_type(const Plan *plan, RuleFindings *found)
{
    const Strings *models = &plan->selection.gpu_models;
    if (plan->selection.lacks_gpu_type)
        rule_refuse(found, plan->origins.gpu_type, nearest_gpu_type(plan), "the partition has %s",
                    models->count > 0 ? strings_choice(models) : "GPUs of an unknown type");
}

static void gpu_memory(const Plan *plan, RuleFindings *found)
{
    if (!plan->selection.lacks_gpu_memory)
        return;

    /* The plan is on one of the types with the most. */
    Mebibytes most = plan->type->gpu_memory;
    if (is_set(most))
        rule_refuse(found, OPTION(gpu_mem), size_text(most), "the GPUs have %s", size_text(most));
    else
        rule_refuse(found, OPTION(gpu_mem), NULL, "the memory of these GPUs is not known");
}

const PlanRule hardware_rules[] = {
    {"bad-gres", PROBLEM_USAGE, bad_gres},
    {"other-gres", PROBLEM_LIMIT, other_gres},
    {"gres-unsupported", PROBLEM_IMPOSSIBLE, gres_unsupported},
    {"gres-unknown", PROBLEM_NOTE, gres_unknown},
    {"gres-count-conflict", PROBLEM_USAGE, gres_count_conflict},
    {"gres-type-conflict", PROBLEM_USAGE, gres_type_conflict},
    {"nodelist-excluded", PROBLEM_USAGE, nodelist_excluded},
    {"nodelist-count-conflict", PROBLEM_USAGE, nodelist_count_conflict},
    {"unknown-host", PROBLEM_LIMIT, unknown_host},
    {"no-such-features", PROBLEM_LIMIT, no_such_features},
    {"no-such-gpu-type", PROBLEM_LIMIT, no_such_gpu_type},
    {"gpu-memory", PROBLEM_LIMIT, gpu_memory},
    {0},
};
