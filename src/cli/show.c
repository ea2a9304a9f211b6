#include "cli/command.h"
#include "cli/describe.h"
#include "cli/key_words.h"
#include "cli/target.h"
#include "payload/gpu_model.h"
#include "site/schema.h"

#include <string.h>

/* Without these, a request is not fully checked, and the user should know. */
static const char *const enforced_keys[] = {"nodes",         "cores",    "memory",
                                            "usable_memory", "max_time", NULL};
/* These are shown in a form of their own, or not at all. */
static const char *const keys_shown_elsewhere[] = {"notes", "source", "cited", "aliases", NULL};

enum {
    /* A node type, its partition and the site. */
    MOST_LEVELS = 3,
    LABEL_WIDTH = 23,
};

/* A record to print, with a line for each value. */
typedef struct {
    const char *heading;
    /* A sentence to stand below the heading, or NULL. */
    const char *opening;
    const KeyTable *keys;
    const void *record;
    /* The levels that say where its values come from, the innermost first. Any may be NULL. */
    const Provenance *levels[MOST_LEVELS];
    /* Keys about GPUs are left out unless these nodes have such GPUs. NULL shows them all. */
    const NodeType *nodes;
    /* The keys to leave out, and those to print even with no value. */
    Strings hidden;
    Strings expected;
} Block;

static const char *cited_source(const Provenance *provenance, const char *key)
{
    const char *prefix = text_format("%s=", key);
    for (size_t i = 0; i < provenance->cited.count; i++)
        if (text_starts_with(provenance->cited.items[i], prefix))
            return provenance->cited.items[i] + strlen(prefix);
    return NULL;
}

/* With no `key`, the source of the block as a whole. NULL if the profile names none. */
static const char *source_of(const Block *block, const char *key)
{
    for (size_t i = 0; i < MOST_LEVELS; i++) {
        const Provenance *level = block->levels[i];
        if (!level)
            continue;

        const char *cited = key ? cited_source(level, key) : NULL;
        if (cited)
            return cited;
        if (level->source)
            return level->source;
    }
    return NULL;
}

static bool applies_to(const NodeType *nodes, const char *key)
{
    if (text_starts_with(key, "rocm"))
        return node_has_gpus(nodes) && nodes->gpu_vendor != VENDOR_NVIDIA;
    if (text_starts_with(key, "cuda"))
        return node_has_gpus(nodes) && nodes->gpu_vendor != VENDOR_AMD;
    return node_has_gpus(nodes) || !strstr(key, "gpu");
}

/* NULL if the key gets no line. */
static const char *value_text(const Block *block, const Key *key)
{
    if (key->shape == KEY_GROUP || strings_contain(&block->hidden, key->name))
        return NULL;
    if (block->nodes && !applies_to(block->nodes, key->name))
        return NULL;

    Strings texts = bind_texts(key, block->record);
    if (texts.count == 0 && block->nodes) {
        ModelFigure figure = gpu_model_figure(block->nodes, key->name);
        if (figure.texts.count > 0)
            return text_format("%s [%s]", key_words_value(key, &figure.texts), figure.source);
    }
    if (texts.count == 0)
        return strings_contain(&block->expected, key->name) ? "not known, so not enforced" : NULL;

    const char *text = key_words_value(key, &texts);
    const char *source = source_of(block, key->name);
    if (text_equal(source, source_of(block, NULL)))
        return text;
    return text_format("%s [%s]", text, source);
}

/* Shell code keeps its lines. */
static void print_value(const Key *key, const char *text)
{
    const char *label = key_words_label(key);
    Strings lines = strings_split(text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *prefix = text_format("  %-*s", LABEL_WIDTH, i == 0 ? label : "");
        print_wrapped(prefix, text_visible(lines.items[i]));
    }
}

static void print_block(const Block *block)
{
    const char *source = source_of(block, NULL);
    printf("\n%s%s\n", print_coloured(stdout, BOLD, block->heading),
           source ? text_format(" [%s]", source) : "");
    if (block->opening)
        print_wrapped("  ", block->opening);

    for (size_t i = 0; i < block->keys->count; i++) {
        const Key *key = &block->keys->keys[i];
        const char *text = value_text(block, key);
        if (text)
            print_value(key, text_trim(text));
    }
}

static void print_node_type(const Site *site, const Partition *partition, const NodeType *type)
{
    print_block(&(Block){
        .heading = type->name ? text_format("Nodes: %s", type->name) : "Nodes",
        .keys = &node_keys,
        .record = type,
        .levels = {&type->provenance, &partition->provenance, &site->provenance},
        .nodes = type,
        .hidden = strings_from(keys_shown_elsewhere),
        .expected = strings_from(enforced_keys),
    });
}

static void print_partition(const Site *site, const Partition *partition)
{
    for (size_t i = 0; i < partition->type_count; i++)
        print_node_type(site, partition, &partition->types[i]);

    print_block(&(Block){
        .heading = "Limits and rules",
        .keys = &partition_keys,
        .record = partition,
        .levels = {&partition->provenance, &site->provenance},
        .nodes = partition_has_gpus(partition) ? NULL : &partition->types[0],
        .hidden = strings_from(keys_shown_elsewhere),
        .expected = strings_from(enforced_keys),
    });

    for (size_t i = 0; i < partition->qos.count; i++)
        print_block(&(Block){
            .heading = text_format("QOS %s", partition->qos.items[i]),
            .keys = &qos_keys,
            .record = site_qos(site, partition->qos.items[i]),
        });
}

/* With no partition, that of the whole site. */
static void print_advice(const Site *site, const Partition *partition)
{
    for (size_t i = 0; i < site->advice_count; i++) {
        const Advice *advice = &site->advice[i];
        if (partition && !advice_is_for(advice, partition->name))
            continue;

        Strings hidden = STRINGS("source", "when", "unless");
        if (partition)
            strings_add(&hidden, "partitions");

        print_block(&(Block){
            .heading = text_format("Advice '%s'", advice->name),
            .opening = text_format("%s. To leave it out: --without %s",
                                   key_words_advice_scope(advice), advice->name),
            .keys = &advice_keys,
            .record = advice,
            .levels = {&(Provenance){.source = advice->source}, &site->provenance},
            .hidden = hidden,
        });
    }
}

static void print_title(const Site *site, const Partition *partition)
{
    const char *name = partition ? site_target_name(site, partition) : site->name;
    printf("%s: %s\n", print_coloured(stdout, BOLD, name), describe_title(site));

    if (scheduler_has_queue(site->scheduler))
        printf("%s%s. The profile is %s.\n", site->scheduler->title,
               partition ? text_format(", partition %s", partition->name) : "", site->origin);
}

static void print_list(const char *heading, Strings lines)
{
    if (lines.count > 0)
        printf("\n%s\n", print_coloured(stdout, BOLD, heading));
    for (size_t i = 0; i < lines.count; i++)
        print_wrapped("  - ", lines.items[i]);
}

static Strings note_lines(const Site *site, const Partition *partition)
{
    Strings notes = {0};
    if (partition)
        strings_extend(&notes, &partition->notes);
    strings_extend(&notes, &site->notes);
    return notes;
}

static Strings source_lines(const Site *site)
{
    Strings lines = {0};
    for (size_t i = 0; i < site->source_count; i++) {
        const Source *source = &site->sources[i];
        strings_format(&lines, "[%s] %s (%s)", source->name, source->title ? source->title : "",
                       source->date ? source->date : "no date");
    }
    return lines;
}

static void print_site(const Site *site, const Partition *partition)
{
    print_title(site, partition);
    if (partition) {
        print_partition(site, partition);
    } else {
        putchar('\n');
        describe_print_targets(site, "  ");
    }

    print_advice(site, partition);
    print_list("Notes", note_lines(site, partition));
    print_list("Login", site->login_hosts);
    print_list("Contacts", site->contacts);
    if (site->acknowledgement)
        print_list("Acknowledgement", STRINGS(site->acknowledgement));
    print_list("Sources", source_lines(site));

    if (!site->checked_live && site->scheduler->discoverer)
        printf("\nThis profile was not checked on the live cluster; 'hpcgen profile diff %s' does "
               "that.\n",
               site->name);
}

static int run(Arguments *arguments)
{
    Trust trust = arguments->refresh ? TRUST_NOTHING : TRUST_RECENT;
    Target target;
    Error error;
    if (!target_open(arguments->operands.items[0], arguments, trust, &target, &error))
        return print_error(&error);

    const Partition *partition =
        target.site->partition_count == 1 ? target.site->partitions : target.partition;
    if (arguments->json)
        print_json(describe_json(target.site, partition));
    else
        print_site(target.site, partition);
    return STATUS_OK;
}

const Subcommand show_command = {
    .name = "show",
    .usage = "TARGET",
    .summary = "Show a site's or a partition's hardware, limits, advice and contacts.",
    .description = "A name in square brackets is the document that a value comes from; those are "
                   "listed at the end.",
    .examples = "hpcgen show cosma-mi300x\nhpcgen show here",
    .options = "ssh refresh json",
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run,
};
