#include "site/reference.h"

#include "sched/scheduler.h"
#include "site/schema.h"
#include "util/mem.h"
#include "util/text.h"

/* An editor's YAML reader has already made numbers and booleans of some text, so besides a string
 * each kind of value may be one of these. */
typedef enum {
    OR_NUMBER,
    OR_INTEGER,
    OR_BOOLEAN,
    OR_ANY_SCALAR,
} Alternative;

/* clang-format off */
static const struct {
    /* For the reference page. */
    const char *words;
    Alternative alternative;
    /* What a string must match, or NULL. */
    const char *pattern;
} kinds[] = {
    [VALUE_LINE] = {"text", OR_ANY_SCALAR, "^\\s*[^\\s\\x00-\\x1f\\x7f][^\\x00-\\x1f\\x7f]*\\s*$"},
    [VALUE_CODE] = {"shell code", OR_ANY_SCALAR, "\\S"},
    [VALUE_NAME] = {"name", OR_ANY_SCALAR, "^[A-Za-z0-9_.][A-Za-z0-9_.-]*$"},
    [VALUE_HOSTS] = {"hosts", OR_NUMBER, "^[A-Za-z0-9_.][A-Za-z0-9_.,\\[\\]-]*$"},
    [VALUE_ASSIGNMENT] = {"text", OR_ANY_SCALAR, NULL},
    [VALUE_TIME_BIN] = {"time", OR_NUMBER, NULL},
    [VALUE_RATE] = {"decimal", OR_NUMBER, "^[0-9]*\\.?[0-9]+$"},
    [VALUE_OPTION] = {"option", OR_NUMBER, "^--[A-Za-z0-9_./:=@%+,&|-]*$"},
    [VALUE_COUNT] = {"number", OR_INTEGER, "^[0-9]+$"},
    [VALUE_POSITIVE] = {"number", OR_INTEGER, "^0*[1-9][0-9]*$"},
    [VALUE_TIME] = {"time", OR_NUMBER, "^([Uu]nlimited|UNLIMITED|infinite|INFINITE|[0-9.]+|([0-9.]+ *[dhmsDHMS][A-Za-z]* *)+|[0-9]+-[0-9]+(:[0-9]+){0,2}|[0-9]+(:[0-9]+){2})$"},
    [VALUE_SIZE] = {"size", OR_NUMBER, "^[0-9]*\\.?[0-9]+ *([KMGTkmgt]([Ii]?[Bb])?)?$"},
    [VALUE_FLAG] = {"true or false", OR_BOOLEAN, "^(true|false|yes|no|on|off)$"},
};
/* clang-format on */

static const char *key_help(const Key *key)
{
    return text_format("%s%s", key->help, scheduler_terms_for(key->name));
}

/* The page */

static const char *type_words(const Key *key)
{
    if (key->shape != KEY_VALUE)
        return "mapping";

    Strings choices = value_choices(&key->type);
    if (choices.count > 0)
        return text_format("`%s`", strings_join(&choices, "`, `"));

    const char *words = kinds[key->type.kind].words;
    return key->type.list ? text_format("%s, or a list", words) : words;
}

typedef struct {
    const char *heading;
    /* May be NULL. */
    const char *remark;
    const KeyTable *table;
} Section;

static const Section sections[] = {
    {"Site", "These keys go at the top level of a profile.", &site_keys},
    {"Partition",
     "These go in an entry of `partitions`. All but `aliases`, `notes`, `overrides_qos` and "
     "`node_types` can also go at the top level, where they hold for every partition.",
     &partition_keys},
    {"Node type",
     "These describe the hardware. They go in an entry of `node_types`, in a partition whose nodes "
     "are all alike, or at the top level.",
     &node_keys},
    {"QOS",
     "These go in an entry of `qos_levels`. If the partition sets the same limit, the tighter one "
     "holds.",
     &qos_keys},
    {"Advice",
     "These go in an entry of `advice`. [Site practice](practice.md#advice-in-a-profile) has an "
     "example, and lists the conditions.",
     &advice_keys},
    {"Source", "These go in an entry of `sources`.", &source_keys},
    {"config.yaml", "These go at the top level of `~/.config/hpcgen/config.yaml`.", &config_keys},
    {"config.yaml: a site",
     "These go in an entry of `sites`. It may also hold `partitions`, with the same keys for each "
     "partition that differs.",
     &settings_keys},
};

static void add_section(Buffer *page, const Section *section)
{
    buffer_format(page, "\n## %s\n\n", section->heading);
    if (section->remark)
        buffer_format(page, "%s\n\n", section->remark);

    buffer_add(page, "| Key | Value | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; i < section->table->count; i++) {
        const Key *key = &section->table->keys[i];
        buffer_format(page, "| `%s` | %s | %s |\n", key->name, type_words(key), key_help(key));
    }
}

const char *reference_page(void)
{
    Buffer page = {0};
    buffer_add(&page, "# Profile keys\n\nThis page lists every key of a profile and of "
                      "`config.yaml`; `make docs` writes it from the program's own tables.\n"
                      "[Profiles](profiles.md) has examples. Only `scheduler` and `partitions` are "
                      "required. hpcgen does not enforce a limit that is left out.\n");

    for (size_t i = 0; i < COUNT_OF(sections); i++)
        add_section(&page, &sections[i]);
    return page.data;
}

/* The JSON Schema */

static json_t *choice_schema(const Strings *choices)
{
    json_t *allowed = json_strings(choices);
    json_array_append_new(allowed, json_null());
    return json_pack("{so}", "enum", allowed);
}

static json_t *json_types_schema(ValueKind kind)
{
    switch (kinds[kind].alternative) {
    case OR_INTEGER:
        return json_pack("{s[s,s,s],si,sI}", "type", "integer", "string", "null", "minimum",
                         kind == VALUE_POSITIVE ? 1 : 0, "maximum", COUNT_MAX);
    case OR_BOOLEAN:
        return json_pack("{s[s,s,s],si}", "type", "boolean", "string", "null", "minimum", 0);
    case OR_ANY_SCALAR:
        return json_pack("{s[s,s,s,s]}", "type", "number", "string", "null", "boolean");
    case OR_NUMBER:
        break;
    }
    return json_pack("{s[s,s,s],si}", "type", "number", "string", "null", "minimum", 0);
}

static json_t *scalar_schema(const ValueType *type)
{
    Strings choices = value_choices(type);
    if (choices.count > 0)
        return choice_schema(&choices);

    json_t *schema = json_types_schema(type->kind);
    if (kinds[type->kind].pattern)
        json_object_set_new(schema, "pattern", json_string(kinds[type->kind].pattern));
    return schema;
}

static json_t *list_schema(const ValueType *type)
{
    json_t *list = json_pack("{ss,so}", "type", "array", "items", scalar_schema(type));
    return json_pack("{s[o,o]}", "anyOf", scalar_schema(type), list);
}

static json_t *mapping_schema(const char *name_pattern, json_t *member)
{
    json_t *names = json_pack("{ss}", "pattern", name_pattern);
    return json_pack("{s[s,s],so,so}", "type", "object", "null", "propertyNames", names,
                     "additionalProperties", member);
}

/* `tables` ends with NULL. Later ones lend only the keys that are handed down. */
static json_t *record_schema(const KeyTable *const *tables);

static json_t *group_schema(const char *name)
{
    static const struct {
        const char *name;
        const KeyTable *tables[3];
    } groups[] = {
        {"sources", {&source_keys}},  {"qos_levels", {&qos_keys}},
        {"advice", {&advice_keys}},   {"partitions", {&partition_keys, &node_keys}},
        {"node_types", {&node_keys}},
    };

    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (text_equal(groups[i].name, name))
            return mapping_schema(kinds[VALUE_NAME].pattern, record_schema(groups[i].tables));
    return NULL;
}

static json_t *key_schema(const Key *key)
{
    if (key->shape == KEY_GROUP)
        return group_schema(key->name);
    if (key->type.kind == VALUE_TIME_BIN)
        return mapping_schema(kinds[VALUE_COUNT].pattern,
                              scalar_schema(&(ValueType){.kind = VALUE_TIME}));
    if (key->shape == KEY_PAIRS)
        return mapping_schema("^[A-Za-z_][A-Za-z0-9_]*$", scalar_schema(&key->type));
    return key->type.list ? list_schema(&key->type) : scalar_schema(&key->type);
}

static void add_properties(json_t *properties, const KeyTable *table, bool handed_down_only)
{
    for (size_t i = 0; i < table->count; i++) {
        const Key *key = &table->keys[i];
        if (handed_down_only && key->own)
            continue;

        json_t *schema = key_schema(key);
        json_object_set_new(schema, "description", json_string(key_help(key)));
        json_object_set_new(properties, key->name, schema);
    }
}

static json_t *record_schema(const KeyTable *const *tables)
{
    json_t *properties = json_object();
    for (size_t level = 0; tables[level]; level++)
        add_properties(properties, tables[level], level > 0);

    return json_pack("{s[s,s],so,sb}", "type", "object", "null", "properties", properties,
                     "additionalProperties", false);
}

json_t *reference_json_schema(void)
{
    json_t *extension = json_pack("{s[s]}", "required", "extends");
    json_t *whole_profile = json_pack("{s[s,s]}", "required", "scheduler", "partitions");
    json_t *schema =
        json_pack("{ss,ss,s[o,o]}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                  "hpcgen site profile", "anyOf", extension, whole_profile);

    const KeyTable *const tables[] = {&site_keys, &partition_keys, &node_keys, NULL};
    json_object_update_new(schema, record_schema(tables));

    json_t *format = json_object_get(json_object_get(schema, "properties"), "format");
    json_object_set_new(format, "maximum", json_integer(PROFILE_FORMAT));
    return schema;
}
