/* Cuts a template into text and tags. Internal to the engine. */
#pragma once

#include "template/mustache.h"

enum {
    MUSTACHE_DEEPEST = 100
};

typedef enum {
    TOKEN_TEXT,
    /* Text, perhaps empty, that starts a line. An enclosing partial's indentation goes before it.
     */
    TOKEN_LINE_START,
    TOKEN_ESCAPED,
    TOKEN_RAW,
    TOKEN_SECTION,
    TOKEN_INVERTED,
    TOKEN_PARTIAL,
} TokenKind;

typedef struct {
    TokenKind kind;
    /* The literal text, or the tag's name; not terminated. */
    const char *text;
    size_t length;
    int line;
    /* For a section, the index of the first token after it. */
    size_t section_end;
    /* For a partial that stands alone on its line, the blanks before it; else NULL. */
    const char *indent;
} Token;

typedef struct {
    /* The template's name, for messages. */
    const char *name;
    Token *items;
    size_t count;
} Tokens;

/* Describes a fault at a line of the template. */
void tokens_error(const Tokens *tokens, int line, Error *error, const char *format, ...)
    PRINTF_LIKE(4);
#define FAIL_AT(...) (tokens_error(__VA_ARGS__), false)

/* The tokens point into the template's text. */
bool tokens_read(Template template, Tokens *tokens, Error *error);
