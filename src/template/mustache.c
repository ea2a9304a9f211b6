#include "template/mustache.h"

#include "template/tokens.h"
#include "util/mem.h"
#include "util/size.h"
#include "util/strings.h"
#include "util/value.h"

#include <string.h>

/* Nested lists and partials multiply, so depth alone does not bound the work. */
enum {
    MOST_STEPS = 2000000,
    MOST_OUTPUT_MIB = 16,
    MOST_OUTPUT_BYTES = MOST_OUTPUT_MIB * BYTES_IN_MEBIBYTE,
};

/* Where names are looked up: the value of the innermost section, then those around it. */
typedef struct Scope {
    const json_t *data;
    const struct Scope *outer;
} Scope;

typedef struct {
    const char *name;
    /* NULL if there is no such partial. */
    const Tokens *tokens;
} Partial;

typedef struct {
    const Mustache *engine;
    Buffer *output;
    Error *error;
    /* Each partial is found and cut into tokens only once. */
    Partial *partials;
    size_t partial_count;
    /* What the enclosing partials put at the start of each line. */
    const char *indent;
    int depth;
    int steps;
} Renderer;

static bool render_range(Renderer *renderer, const Tokens *tokens, size_t from, size_t to,
                         const Scope *scope);

static const char *name_of(const Token *token)
{
    return text_copy(token->text, token->length);
}

/* The first part of a dotted name is looked for in every scope. */
static const json_t *find_in_scopes(const Scope *scope, const char *key)
{
    for (; scope; scope = scope->outer) {
        const json_t *value = json_object_get(scope->data, key);
        if (value)
            return value;
    }
    return NULL;
}

/* NULL if the name is not defined. */
static const json_t *look_up(const Token *token, const Scope *scope)
{
    if (token->length == 1 && token->text[0] == '.')
        return scope->data;

    char *name = text_copy(token->text, token->length);
    char *rest = name;
    const json_t *value = find_in_scopes(scope, strsep(&rest, "."));
    while (value && rest)
        value = json_object_get(value, strsep(&rest, "."));

    mem_free(name);
    return value;
}

static Strings names_in_scopes(const Scope *scope)
{
    Strings names = {0};
    for (; scope; scope = scope->outer) {
        json_t *object = (json_t *)scope->data;
        const char *name;
        json_t *value;
        for (EACH_MEMBER(object, name, value))
            strings_add(&names, name);
    }
    return names;
}

static bool refuse_undefined(Renderer *renderer, const Tokens *tokens, const Token *token,
                             const Scope *scope)
{
    Strings known = names_in_scopes(scope);
    const char *name = name_of(token);
    return FAIL_AT(tokens, token->line, renderer->error, "'%s' is not defined%s",
                   text_visible(name), strings_suggest(&known, name));
}

/* NULL for a value that has no text. */
static const char *scalar_text(const json_t *value)
{
    if (json_is_integer(value))
        return text_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return text_format("%.15g", json_real_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return json_string_value(value);
}

static bool is_truthy(const json_t *value)
{
    if (json_is_array(value))
        return json_array_size(value) > 0;
    if (json_is_string(value))
        return json_string_length(value) > 0;
    return value && !json_is_null(value) && !json_is_false(value);
}

static bool render_value(Renderer *renderer, const Tokens *tokens, const Token *token,
                         const json_t *value)
{
    const char *text = scalar_text(value);
    if (json_is_object(value) && renderer->engine->text_of_object)
        text = renderer->engine->text_of_object(value);
    if (!text && !renderer->engine->strict)
        return true;
    if (!text) {
        const char *reason = json_is_null(value) ? "has no value here" : "is a list or a group";
        return FAIL_AT(tokens, token->line, renderer->error,
                       "'%s' %s, so it can only open a section", name_of(token), reason);
    }

    if (token->kind == TOKEN_ESCAPED)
        text = renderer->engine->escape(text);
    buffer_add(renderer->output, text);
    return true;
}

/* Renders what stands between a section's two tags, once. */
static bool render_body(Renderer *renderer, const Tokens *tokens, const Token *section,
                        const Scope *scope)
{
    size_t first = (size_t)(section - tokens->items) + 1;
    return render_range(renderer, tokens, first, section->section_end, scope);
}

static bool render_section(Renderer *renderer, const Tokens *tokens, const Token *section,
                           const json_t *value, const Scope *scope)
{
    if (!is_truthy(value))
        return true;

    Scope inner = {.data = value, .outer = scope};
    if (!json_is_array(value))
        return render_body(renderer, tokens, section, &inner);

    for (size_t i = 0; i < json_array_size(value); i++) {
        inner.data = json_array_get(value, i);
        if (!render_body(renderer, tokens, section, &inner))
            return false;
    }
    return true;
}

/* A tag that names a value: an interpolation, a section or an inverted section. */
static bool render_tag(Renderer *renderer, const Tokens *tokens, const Token *token,
                       const Scope *scope)
{
    const json_t *value = look_up(token, scope);
    if (!value && renderer->engine->strict)
        return refuse_undefined(renderer, tokens, token, scope);

    if (token->kind == TOKEN_SECTION)
        return render_section(renderer, tokens, token, value, scope);
    if (token->kind != TOKEN_INVERTED)
        return render_value(renderer, tokens, token, value);

    if (is_truthy(value))
        return true;
    return render_body(renderer, tokens, token, scope);
}

static const Partial *known_partial(const Renderer *renderer, const Token *token)
{
    for (size_t i = 0; i < renderer->partial_count; i++) {
        const char *name = renderer->partials[i].name;
        if (strncmp(name, token->text, token->length) == 0 && name[token->length] == '\0')
            return &renderer->partials[i];
    }
    return NULL;
}

/* `tokens` becomes NULL if there is no such partial. */
static bool load_partial(Renderer *renderer, const Token *token, const Tokens **tokens)
{
    const Partial *known = known_partial(renderer, token);
    if (known) {
        *tokens = known->tokens;
        return true;
    }

    const Mustache *engine = renderer->engine;
    Partial partial = {.name = name_of(token)};
    Template template = {0};
    if (!engine->find_partial(engine->partial_source, partial.name, &template, renderer->error))
        return false;

    if (template.text) {
        Tokens *read = mem_alloc(sizeof *read);
        if (!tokens_read(template, read, renderer->error))
            return false;
        partial.tokens = read;
    }

    APPEND(renderer->partials, renderer->partial_count, partial);
    *tokens = partial.tokens;
    return true;
}

static bool render_partial(Renderer *renderer, const Tokens *tokens, const Token *token,
                           const Scope *scope)
{
    const Tokens *partial;
    if (!load_partial(renderer, token, &partial))
        return false;
    if (!partial && !renderer->engine->strict)
        return true;
    if (!partial)
        return FAIL_AT(tokens, token->line, renderer->error, "there is no partial '%s'",
                       name_of(token));

    /* Only a partial that stands alone on its line is indented. */
    const char *outer_indent = renderer->indent;
    char *indent = token->indent ? text_format("%s%s", outer_indent, token->indent) : NULL;
    renderer->indent = indent ? indent : "";

    bool rendered = render_range(renderer, partial, 0, partial->count, scope);

    renderer->indent = outer_indent;
    mem_free(indent);
    return rendered;
}

static bool render_token(Renderer *renderer, const Tokens *tokens, const Token *token,
                         const Scope *scope)
{
    switch (token->kind) {
    case TOKEN_TEXT:
        buffer_add_bytes(renderer->output, token->text, token->length);
        return true;
    case TOKEN_LINE_START:
        buffer_add(renderer->output, renderer->indent);
        buffer_add_bytes(renderer->output, token->text, token->length);
        return true;
    case TOKEN_PARTIAL:
        return render_partial(renderer, tokens, token, scope);
    case TOKEN_ESCAPED:
    case TOKEN_RAW:
    case TOKEN_SECTION:
    case TOKEN_INVERTED:
        return render_tag(renderer, tokens, token, scope);
    }
    return true;
}

static bool check_limits(const Renderer *renderer, const Tokens *tokens, const Token *token)
{
    /* The template itself is the first level. */
    if (renderer->depth > MUSTACHE_DEEPEST + 1)
        return FAIL_AT(tokens, token->line, renderer->error,
                       "sections and partials nest more than %d deep", MUSTACHE_DEEPEST);

    if (renderer->steps > MOST_STEPS || renderer->output->length > MOST_OUTPUT_BYTES)
        return FAIL_AT(tokens, token->line, renderer->error,
                       "the template grows past %d steps or %d MiB", MOST_STEPS, MOST_OUTPUT_MIB);
    return true;
}

static bool render_range(Renderer *renderer, const Tokens *tokens, size_t from, size_t to,
                         const Scope *scope)
{
    renderer->depth++;

    size_t index = from;
    while (index < to) {
        const Token *token = &tokens->items[index];
        renderer->steps++;
        if (!check_limits(renderer, tokens, token) || !render_token(renderer, tokens, token, scope))
            return false;

        bool is_section = token->kind == TOKEN_SECTION || token->kind == TOKEN_INVERTED;
        index = is_section ? token->section_end : index + 1;
    }

    renderer->depth--;
    return true;
}

bool mustache_render(const Mustache *engine, Template template, const json_t *data, Buffer *output,
                     Error *error)
{
    Tokens tokens;
    if (!tokens_read(template, &tokens, error))
        return false;

    Renderer renderer = {.engine = engine, .output = output, .error = error, .indent = ""};
    Scope scope = {.data = data};
    return render_range(&renderer, &tokens, 0, tokens.count, &scope);
}
