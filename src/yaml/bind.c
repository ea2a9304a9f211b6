#include "yaml/bind.h"

#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

static void *field_of(const Key *key, void *record)
{
    return (char *)record + key->offset;
}

static const void *value_of(const Key *key, const void *record)
{
    return (const char *)record + key->offset;
}

const Key *bind_find_key(const KeyTable *table, const char *name)
{
    /* Loading a profile spends its time here, and the first two letters rule out most keys. */
    for (size_t i = 0; i < table->count; i++) {
        const char *known = table->keys[i].name;
        if (known[0] == name[0] && known[1] == name[1] && strcmp(known, name) == 0)
            return &table->keys[i];
    }
    return NULL;
}

Strings bind_texts(const Key *key, const void *record)
{
    return value_texts(&key->type, value_of(key, record));
}

void bind_clear(Binding binding, bool own_only)
{
    for (size_t i = 0; i < binding.table->count; i++) {
        const Key *key = &binding.table->keys[i];
        if (key->shape != KEY_GROUP && (key->own || !own_only))
            value_clear(&key->type, field_of(key, binding.record));
    }
}

static bool has_outer_space(const char *text)
{
    if (!*text)
        return false;
    return isspace((unsigned char)text[0]) || isspace((unsigned char)text[strlen(text) - 1]);
}

/* Stores one scalar. In a KEY_PAIRS, `pair_name` is the name that it stands under. */
static void bind_scalar(const Key *key, const Node *node, const char *pair_name, void *field,
                        Strings *problems)
{
    if (node->kind != NODE_SCALAR) {
        const char *expected = key->type.list ? "text for each item" : "one value";
        const char *hint = node->kind == NODE_MAPPING ? "; text that holds ': ' needs quotes" : "";
        tree_complain(problems, node, "%s: expected %s%s", key->name, expected, hint);
        return;
    }

    const char *text = node->text;
    if (key->type.kind == VALUE_LINE && has_outer_space(text))
        text = text_trim(text);
    if (pair_name)
        text = text_format("%s=%s", pair_name, text);

    Error error;
    if (!value_parse(&key->type, text, field, &error))
        tree_complain(problems, node, "%s: %s", key->name, error.message);
}

static void bind_value(const Key *key, const Node *node, void *field, Strings *problems)
{
    value_clear(&key->type, field);

    if (key->type.list && node->kind == NODE_LIST) {
        for (size_t i = 0; i < node->count; i++)
            bind_scalar(key, node->entries[i].value, NULL, field, problems);
    } else if (node->kind != NODE_NULL) {
        bind_scalar(key, node, NULL, field, problems);
    }
}

static void remove_pair(Strings *pairs, const char *name)
{
    const char *prefix = text_format("%s=", name);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (!text_starts_with(pairs->items[i], prefix))
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
}

static void bind_pairs(const Key *key, const Node *mapping, Strings *pairs, Strings *problems)
{
    /* The outer level still uses the list that this one inherited. */
    *pairs = strings_copy(pairs);

    for (size_t i = 0; i < mapping->count; i++) {
        const Entry *entry = &mapping->entries[i];
        remove_pair(pairs, entry->key->text);
        if (entry->value->kind != NODE_NULL)
            bind_scalar(key, entry->value, entry->key->text, pairs, problems);
    }
}

static void bind_key(const Key *key, const Node *node, void *record, Strings *problems)
{
    if (key->shape != KEY_VALUE && node->kind != NODE_MAPPING && node->kind != NODE_NULL) {
        tree_complain(problems, node, "%s: expected indented lines of 'name: ...' below it",
                      key->name);
        return;
    }
    if (key->shape == KEY_GROUP)
        return;

    if (key->shape == KEY_PAIRS && node->kind == NODE_MAPPING)
        bind_pairs(key, node, field_of(key, record), problems);
    else
        bind_value(key, node, field_of(key, record), problems);
}

/* The arguments of bind_mapping that say which keys a mapping may hold. */
typedef struct {
    const Binding *bindings;
    size_t count;
    size_t level;
} Levels;

static bool may_stand_here(const Levels *levels, size_t owner, const Key *key)
{
    return owner == levels->level || !key->own;
}

static Strings names_allowed(const Levels *levels)
{
    Strings names = {0};
    for (size_t owner = levels->level; owner < levels->count; owner++) {
        const KeyTable *table = levels->bindings[owner].table;
        for (size_t i = 0; i < table->count; i++)
            if (may_stand_here(levels, owner, &table->keys[i]))
                strings_add(&names, table->keys[i].name);
    }
    return names;
}

static void refuse_key(const Levels *levels, const Node *name, Strings *problems)
{
    const KeyTable *here = levels->bindings[levels->level].table;
    for (size_t owner = 0; owner < levels->count; owner++) {
        const KeyTable *table = levels->bindings[owner].table;
        if (bind_find_key(table, name->text)) {
            tree_complain(problems, name, "'%s' belongs to %s, not to %s", name->text, table->level,
                          here->level);
            return;
        }
    }

    Strings allowed = names_allowed(levels);
    tree_complain(problems, name, "unknown key '%s'%s", name->text,
                  strings_suggest(&allowed, name->text));
}

static void bind_entry(const Levels *levels, const Entry *entry, Strings *problems)
{
    for (size_t owner = levels->level; owner < levels->count; owner++) {
        const Binding *binding = &levels->bindings[owner];
        const Key *key = bind_find_key(binding->table, entry->key->text);
        if (key && may_stand_here(levels, owner, key)) {
            bind_key(key, entry->value, binding->record, problems);
            return;
        }
    }
    refuse_key(levels, entry->key, problems);
}

void bind_mapping(const Node *mapping, const Binding *bindings, size_t count, size_t level,
                  Strings *problems)
{
    Levels levels = {.bindings = bindings, .count = count, .level = level};
    for (size_t i = 0; i < mapping->count; i++)
        bind_entry(&levels, &mapping->entries[i], problems);
}

void bind_record(const Node *mapping, Binding binding, Strings *problems)
{
    bind_mapping(mapping, &binding, 1, 0, problems);
}

static bool is_member(const char *group, const Entry *entry, Strings *problems)
{
    const char *name;
    Error error;
    if (!value_parse(&(ValueType){.kind = VALUE_NAME}, entry->key->text, &name, &error)) {
        tree_complain(problems, entry->key, "%s: %s", group, error.message);
        return false;
    }

    const Node *value = entry->value;
    if (value->kind == NODE_SCALAR || value->kind == NODE_LIST) {
        tree_complain(problems, value, "%s: expected indented lines of 'key: value' below it",
                      name);
        return false;
    }

    /* `name:` is a member that sets nothing, and `name: null` takes one away under `extends`. */
    return value->kind == NODE_MAPPING || *value->text == '\0';
}

Node bind_group(const Node *mapping, const char *key, Strings *problems)
{
    Node members = {.kind = NODE_MAPPING};
    const Node *group = tree_get(mapping, key);
    if (!group || group->kind != NODE_MAPPING)
        return members;

    for (size_t i = 0; i < group->count; i++)
        if (is_member(key, &group->entries[i], problems))
            APPEND(members.entries, members.count, group->entries[i]);
    return members;
}

void bind_format(const Node *root, Number known, Strings *problems)
{
    const Node *node = tree_get(root, "format");
    Number format;
    if (!node || !node->text || !count_parse(node->text, &format))
        return;

    if (format > known)
        tree_complain(problems, node,
                      "format %lld needs a newer hpcgen; this one reads format %lld", format,
                      known);
}

static json_t *pairs_json(const Strings *pairs)
{
    json_t *object = json_object();
    for (size_t i = 0; i < pairs->count; i++) {
        const char *pair = pairs->items[i];
        size_t length = strcspn(pair, "=");
        json_object_set_new(object, text_copy(pair, length), json_text(pair + length + 1));
    }
    return object;
}

void bind_to_json(const KeyTable *table, const void *record, json_t *object)
{
    for (size_t i = 0; i < table->count; i++) {
        const Key *key = &table->keys[i];
        if (key->shape == KEY_VALUE)
            json_object_set_new(object, key->name, value_json(&key->type, value_of(key, record)));
        else if (key->shape == KEY_PAIRS)
            json_object_set_new(object, key->name, pairs_json(value_of(key, record)));
    }
}
