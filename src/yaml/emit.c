/* libyaml quotes each scalar. The layout is done here, since libyaml cannot choose between one line
 * and several by what fits, and writes no comments. */
#include "yaml/emit.h"

#include "util/mem.h"
#include "util/value.h"
#include "yaml/tree.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

enum {
    LINE_WIDTH = 100,
    INDENT = 2
};

typedef enum {
    /* Inside brackets. A scalar that is quoted for there is safe anywhere. */
    CONTEXT_FLOW,
    /* After a key that starts its line. Fewer characters need quotes, and lines can be a block. */
    CONTEXT_TOP_LEVEL,
} Context;

typedef struct {
    Buffer *page;
    /* A list or mapping that would pass this column gets a line for each entry. */
    size_t width;
    /* Of a scalar that is a key's whole value. */
    Context context;
    /* As for yaml_add_typed_mapping. */
    bool is_typed;
    bool met_bad_text;
} Emitter;

/* Scalars */

static int collect(void *buffer, unsigned char *bytes, size_t length)
{
    buffer_add_bytes(buffer, (const char *)bytes, length);
    return 1;
}

static yaml_scalar_style_t style_for(const Emitter *emitter, const char *text)
{
    if (emitter->is_typed)
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    if (strchr(text, '\n'))
        return YAML_LITERAL_SCALAR_STYLE;
    /* Other readers of YAML take 12:00:00 for a number. */
    if (strchr(text, ':') || tree_spells_null(text))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return YAML_ANY_SCALAR_STYLE;
}

static int add_scalar(const Emitter *emitter, yaml_document_t *document, const char *text)
{
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                    style_for(emitter, text));
}

/* Makes the document `[TEXT]` or `k: TEXT`. False if the text is not UTF-8. */
static bool fill_document(const Emitter *emitter, yaml_document_t *document, const char *text,
                          Context context)
{
    if (context == CONTEXT_FLOW) {
        int list = yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE);
        int item = add_scalar(emitter, document, text);
        return item && yaml_document_append_sequence_item(document, list, item);
    }

    int mapping = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
    int key = add_scalar(emitter, document, "k");
    int value = add_scalar(emitter, document, text);
    return value && yaml_document_append_mapping_pair(document, mapping, key, value);
}

static bool write_document(const Emitter *ours, const char *text, Context context, Buffer *written)
{
    yaml_document_t document;
    yaml_emitter_t emitter;
    if (!yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1))
        return false;
    if (!fill_document(ours, &document, text, context) || !yaml_emitter_initialize(&emitter)) {
        yaml_document_delete(&document);
        return false;
    }

    yaml_emitter_set_output(&emitter, collect, written);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    bool done = yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return done;
}

/* No reader takes it for anything but this text. */
static bool is_surely_text(const char *text)
{
    static const char *const other_values[] = {"y",   "n",    "yes",   "no",  "on",
                                               "off", "true", "false", "null"};
    for (size_t i = 0; i < COUNT_OF(other_values); i++)
        if (strcasecmp(text, other_values[i]) == 0)
            return false;

    bool starts_safely = isalpha((unsigned char)text[0]) || text[0] == '/';
    return starts_safely && text_is_word(text, "._-/");
}

/* Between double quotes. */
static bool needs_no_escapes(const char *text)
{
    return text[text_plain_length(text)] == '\0' && !strpbrk(text, "\"\\\t\n");
}

static const char *quote(Emitter *emitter, const char *text, Context context)
{
    if (emitter->is_typed && is_surely_text(text))
        return text;

    /* Starting libyaml for each of a Job's scalars would be slow. */
    if (emitter->is_typed && needs_no_escapes(text))
        return text_format("\"%s\"", text);

    Buffer written = {0};
    if (!write_document(emitter, text, context, &written)) {
        emitter->met_bad_text = true;
        return "null";
    }

    /* A block that ends with one of Unicode's line breaks would gain the newline after it. */
    if (context == CONTEXT_TOP_LEVEL && !text_ends_with(written.data, "\n"))
        return quote(emitter, text, CONTEXT_FLOW);

    const char *start = written.data + strlen(context == CONTEXT_FLOW ? "[" : "k: ");
    const char *end = strrchr(start, context == CONTEXT_FLOW ? ']' : '\n');
    return text_copy(start, (size_t)(end - start));
}

static const char *scalar_text(Emitter *emitter, json_t *value, Context context)
{
    if (json_is_string(value))
        return quote(emitter, json_string_value(value), context);
    return json_dumps(value, JSON_ENCODE_ANY);
}

/* Merges. JSON has no anchors, so the entry's key holds the text up to the value. The space in it
 * keeps it apart from any key that a profile can have. */

#define MERGE_NEW "<<: &"
#define MERGE_AGAIN "<<: *"

void yaml_merge_new(json_t *mapping, const char *anchor, json_t *values)
{
    json_object_set(mapping, text_format(MERGE_NEW "%s", anchor), values);
}

void yaml_merge_again(json_t *mapping, const char *anchor)
{
    json_object_set_new(mapping, text_format(MERGE_AGAIN "%s", anchor), json_null());
}

/* Values on one line */

static const char *value_text(Emitter *emitter, json_t *value, Context context);

static const char *key_text(Emitter *emitter, const char *key)
{
    if (text_starts_with(key, MERGE_NEW))
        return key;
    return text_format("%s:", quote(emitter, key, CONTEXT_FLOW));
}

static const char *entry_text(Emitter *emitter, const char *key, json_t *value, Context context)
{
    if (text_starts_with(key, MERGE_AGAIN))
        return key;
    return text_format("%s %s", key_text(emitter, key), value_text(emitter, value, context));
}

static const char *list_text(Emitter *emitter, json_t *list)
{
    Strings items = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        strings_add(&items, value_text(emitter, json_array_get(list, i), CONTEXT_FLOW));
    return text_format("[%s]", strings_join(&items, ", "));
}

static const char *mapping_text(Emitter *emitter, json_t *mapping)
{
    Strings entries = {0};
    const char *key;
    json_t *value;
    for (EACH_MEMBER(mapping, key, value))
        strings_add(&entries, entry_text(emitter, key, value, CONTEXT_FLOW));
    return text_format("{%s}", strings_join(&entries, ", "));
}

static const char *value_text(Emitter *emitter, json_t *value, Context context)
{
    if (json_is_array(value))
        return list_text(emitter, value);
    if (json_is_object(value))
        return mapping_text(emitter, value);
    return scalar_text(emitter, value, context);
}

/* Lines */

static bool holds_mappings(json_t *mapping)
{
    const char *key;
    json_t *member;
    for (EACH_MEMBER(mapping, key, member))
        if (json_is_object(member))
            return true;
    return false;
}

/* A block would change a control character, a line break of Unicode's, and space at either end. */
static bool suits_block(const char *text)
{
    static const char *const unsafe[] = {"\u2028", "\u2029", "\ufeff", "\ufffe", "\uffff"};
    enum {
        LATIN_LEAD = 0xc2,
        LAST_LATIN_CONTROL = 0x9f
    };
    if (!text || !text_ends_with(text, "\n") || isspace((unsigned char)text[0]) ||
        text_ends_with(text, "\n\n"))
        return false;

    const char *rest = text + text_plain_length(text);
    for (size_t i = 0; i < COUNT_OF(unsafe); i++)
        if (strstr(rest, unsafe[i]))
            return false;

    for (const unsigned char *at = (const unsigned char *)rest; *at; at++) {
        bool is_control = iscntrl(*at) && *at != '\n' && *at != '\t';
        if (is_control || (*at == LATIN_LEAD && at[1] <= LAST_LATIN_CONTROL))
            return false;
    }
    return true;
}

static bool holds_blocks(json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        if (json_is_object(item) || suits_block(json_string_value(item)))
            return true;
    }
    return false;
}

/* NULL if the value is to have a line for each of its own entries. */
static const char *one_line(Emitter *emitter, const char *key, json_t *value, int indent)
{
    if (holds_mappings(value) || (emitter->is_typed && holds_blocks(value)))
        return NULL;

    const char *line = entry_text(emitter, key, value, emitter->context);
    bool has_entries = json_object_size(value) > 0 || json_array_size(value) > 0;
    bool too_long = (size_t)indent + strlen(line) > emitter->width;
    return has_entries && too_long ? NULL : line;
}

static void add_line(Emitter *emitter, int indent, const char *line)
{
    buffer_format(emitter->page, "%*s%s\n", indent, "", line);
}

static void add_block_item(Emitter *emitter, const char *text, int indent)
{
    size_t margin_length = (size_t)indent + INDENT;
    const char *margin = text_format("%*s", (int)margin_length, "");
    add_line(emitter, indent, "- |");
    buffer_reserve(emitter->page, strlen(text));

    /* The last line ends with a newline too. */
    const char *line = text;
    while (*line) {
        const char *next = strchr(line, '\n') + 1;
        if (*line != '\n')
            buffer_add_bytes(emitter->page, margin, margin_length);
        buffer_add_bytes(emitter->page, line, (size_t)(next - line));
        line = next;
    }
}

static void add_mapping(Emitter *emitter, json_t *mapping, int indent);

static bool is_nested(json_t *mapping)
{
    const char *key;
    json_t *member;
    for (EACH_MEMBER(mapping, key, member))
        if (json_is_object(member) || holds_blocks(member))
            return true;
    return false;
}

static void add_list(Emitter *emitter, json_t *list, int indent)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        if (emitter->is_typed && suits_block(json_string_value(item))) {
            add_block_item(emitter, json_string_value(item), indent);
        } else if (emitter->is_typed && is_nested(item)) {
            /* The dash takes the place of a space before the first key. */
            size_t start = emitter->page->length;
            add_mapping(emitter, item, indent + INDENT);
            emitter->page->data[start + (size_t)indent] = '-';
        } else {
            add_line(emitter, indent, text_format("- %s", value_text(emitter, item, CONTEXT_FLOW)));
        }
    }
}

static void add_mapping(Emitter *emitter, json_t *mapping, int indent)
{
    const char *key;
    json_t *value;
    for (EACH_MEMBER(mapping, key, value)) {
        const char *line = one_line(emitter, key, value, indent);
        if (line) {
            add_line(emitter, indent, line);
            continue;
        }

        add_line(emitter, indent, key_text(emitter, key));
        if (json_is_array(value))
            add_list(emitter, value, indent + INDENT);
        else
            add_mapping(emitter, value, indent + INDENT);
    }
}

const char *yaml_text(json_t *mapping)
{
    Buffer page = {0};
    Emitter emitter = {.page = &page, .width = SIZE_MAX, .context = CONTEXT_TOP_LEVEL};
    add_mapping(&emitter, mapping, 0);
    return emitter.met_bad_text ? NULL : buffer_text(&page);
}

void yaml_add_mapping(Buffer *page, json_t *mapping)
{
    Emitter emitter = {.page = page, .width = LINE_WIDTH, .context = CONTEXT_FLOW};
    add_mapping(&emitter, mapping, 0);
}

void yaml_add_typed_mapping(Buffer *page, json_t *mapping)
{
    Emitter emitter = {
        .page = page, .width = LINE_WIDTH, .context = CONTEXT_FLOW, .is_typed = true};
    add_mapping(&emitter, mapping, 0);
}

void yaml_add_comment(Buffer *page, const char *lead, const char *text)
{
    size_t line_start = page->length;
    buffer_format(page, "# %s", lead);

    Strings words = strings_split(text, " ");
    for (size_t i = 0; i < words.count; i++) {
        bool fits = page->length - line_start + strlen(words.items[i]) < LINE_WIDTH;
        if (i > 0 && fits) {
            buffer_add_char(page, ' ');
        } else if (i > 0) {
            buffer_add_char(page, '\n');
            line_start = page->length;
            buffer_format(page, "# %*s", (int)strlen(lead), "");
        }
        buffer_add(page, words.items[i]);
    }
    buffer_add_char(page, '\n');
}
