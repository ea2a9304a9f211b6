#include "job/select.h"

#include "job/constraint.h"
#include "util/hostlist.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

Number select_nodes_left(const Request *request, const NodeType *type)
{
    if (request->nodelist && type->hosts)
        return hostlist_shared(request->nodelist, type->hosts);
    if (!is_set(type->nodes))
        return UNSET;
    return type->nodes - hostlist_shared(request->exclude, type->hosts);
}

const char *select_partition_hosts(const Partition *partition)
{
    Strings lists = {0};
    for (size_t i = 0; i < partition->type_count; i++) {
        if (!partition->types[i].hosts)
            return NULL;
        strings_add(&lists, partition->types[i].hosts);
    }
    return strings_join(&lists, ",");
}

bool select_unlike_cpus(const NodeType *left, const NodeType *right)
{
    return is_set(left->cpu_arch) && is_set(right->cpu_arch) && left->cpu_arch != right->cpu_arch;
}

bool select_unlike_gpus(const NodeType *left, const NodeType *right)
{
    /* One job cannot ask for both, as with two slices of one model. */
    if (left->gres_type && right->gres_type && !text_equal(left->gres_type, right->gres_type))
        return true;
    return !text_equal(left->gpu_model, right->gpu_model) || left->gpu_memory != right->gpu_memory;
}

Naming select_named_by_hosts(const Partition *partition, const Request *request)
{
    for (size_t i = 0; i < partition->type_count; i++) {
        const NodeType *type = &partition->types[i];
        if (hostlist_shared(request->nodelist, type->hosts) > 0)
            return node_has_gpus(type) ? NAMES_GPU_NODES : NAMES_SOME_NODES;
    }
    return NAMES_NONE;
}

/* Otherwise the feature may be that of a CPU, which other partitions have too. */
static bool feature_chooses_gpus(const Partition *partition, const NodeType *chosen,
                                 const char *constraint)
{
    for (size_t i = 0; i < partition->type_count; i++) {
        const NodeType *type = &partition->types[i];
        bool is_ruled_out = constraint_match(constraint, partition, type) == MATCH_NO;
        if (is_ruled_out && node_has_gpus(type) && !select_unlike_gpus(type, chosen))
            return false;
    }
    return node_has_gpus(chosen);
}

Naming select_named_by_features(const Partition *partition, const Request *request)
{
    const char *constraint = request->constraint;
    if (!constraint)
        return NAMES_NONE;
    if (text_equal(constraint, partition->gpu_constraint))
        return NAMES_GPU_NODES;

    for (size_t i = 0; i < partition->type_count; i++) {
        const NodeType *type = &partition->types[i];
        if (constraint_match(constraint, partition, type) != MATCH_YES)
            continue;
        return feature_chooses_gpus(partition, type, constraint) ? NAMES_GPU_NODES
                                                                 : NAMES_SOME_NODES;
    }
    return NAMES_NONE;
}

static void add_type(NodeTypes *types, const NodeType *type)
{
    APPEND(types->items, types->count, type);
}

static NodeTypes all_types(const Partition *partition)
{
    NodeTypes types = {0};
    for (size_t i = 0; i < partition->type_count; i++)
        add_type(&types, &partition->types[i]);
    return types;
}

static NodeTypes with_nodes_left(NodeTypes types, const Request *request)
{
    NodeTypes kept = {0};
    for (size_t i = 0; i < types.count; i++)
        if (select_nodes_left(request, types.items[i]) != 0)
            add_type(&kept, types.items[i]);
    return kept;
}

/* Those that are known to have them come before those that may have them. */
static NodeTypes with_features(NodeTypes types, const Partition *partition, const char *constraint)
{
    NodeTypes kept = {0};
    for (size_t i = 0; i < types.count; i++)
        if (constraint_match(constraint, partition, types.items[i]) == MATCH_YES)
            add_type(&kept, types.items[i]);
    for (size_t i = 0; i < types.count; i++)
        if (constraint_match(constraint, partition, types.items[i]) == MATCH_UNKNOWN)
            add_type(&kept, types.items[i]);
    return kept;
}

static bool has_gpu_type(const NodeType *type, const char *wanted)
{
    const char *model = type->gpu_model;
    const char *names[] = {
        model,
        /* An `H100 NVL` is an H100. */
        model ? text_copy(model, strcspn(model, " ")) : NULL,
        type->gres_type,
        type->gpu_arch,
        type->gpu_vendor == VENDOR_AMD ? "amd" : NULL,
        type->gpu_vendor == VENDOR_NVIDIA ? "nvidia" : NULL,
    };

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && strcasecmp(names[i], wanted) == 0)
            return true;
    return false;
}

static NodeTypes with_gpu_type(NodeTypes types, const char *wanted)
{
    NodeTypes kept = {0};
    for (size_t i = 0; i < types.count; i++)
        if (has_gpu_type(types.items[i], wanted))
            add_type(&kept, types.items[i]);
    return kept;
}

static NodeTypes with_gpu_memory(NodeTypes types, Mebibytes least)
{
    NodeTypes kept = {0};
    for (size_t i = 0; i < types.count; i++)
        if (types.items[i]->gpu_memory >= least)
            add_type(&kept, types.items[i]);
    return kept;
}

static Strings gpu_models(NodeTypes types)
{
    Strings models = {0};
    for (size_t i = 0; i < types.count; i++) {
        const char *model = types.items[i]->gpu_model;
        if (model && !strings_contain(&models, model))
            strings_add(&models, model);
    }
    return models;
}

static Mebibytes most_gpu_memory(NodeTypes types)
{
    Mebibytes most = UNSET;
    for (size_t i = 0; i < types.count; i++)
        most = number_max(most, types.items[i]->gpu_memory);
    return most;
}

/* Takes the `kept` types in place of the `types`, unless there are none. */
static bool narrow(NodeTypes *types, NodeTypes kept)
{
    if (kept.count == 0)
        return false;
    *types = kept;
    return true;
}

Selection select_types(const Partition *partition, const Request *request)
{
    Selection selection = {0};
    NodeTypes types = all_types(partition);
    /* Where there are no GPUs at all, a rule says that instead. */
    bool has_gpus = partition_has_gpus(partition);

    narrow(&types, with_nodes_left(types, request));
    selection.lacks_features =
        !narrow(&types, with_features(types, partition, request->constraint));

    if (has_gpus && request->gpu_type) {
        selection.gpu_models = gpu_models(types);
        selection.lacks_gpu_type = !narrow(&types, with_gpu_type(types, request->gpu_type));
    }

    /* If no GPU has enough memory, those with the most come nearest. */
    if (has_gpus && is_set(request->gpu_mem)) {
        Mebibytes most = most_gpu_memory(types);
        selection.lacks_gpu_memory = most < request->gpu_mem;
        types = with_gpu_memory(types, number_min(request->gpu_mem, most));
    }

    selection.types = types;
    return selection;
}
