#include "template/tokens.h"

#include "util/mem.h"
#include "util/strings.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Tokens *tokens;
    Error *error;
    /* The template's text, and the place that has been reached. */
    const char *start;
    const char *at;
    int line;
    /* The delimiters, which a template may change. */
    const char *open;
    const char *close;
    /* The sections that are still open, as indices of their tokens. */
    size_t sections[MUSTACHE_DEEPEST];
    size_t depth;
} Scanner;

/* The character after the opening delimiter, which says what kind of tag it is. */
typedef enum {
    SIGIL_NONE = '\0',
    SIGIL_RAW = '&',
    SIGIL_TRIPLE = '{',
    SIGIL_SECTION = '#',
    SIGIL_INVERTED = '^',
    SIGIL_END = '/',
    SIGIL_COMMENT = '!',
    SIGIL_PARTIAL = '>',
    SIGIL_DELIMITERS = '=',
} Sigil;

typedef struct {
    Sigil sigil;
    /* Not terminated. */
    const char *name;
    size_t length;
    /* Where its opening delimiter is. */
    const char *opening;
    /* The text that it takes the place of: itself, or its whole line if it stands alone. */
    const char *start;
    const char *end;
    bool stands_alone;
} Tag;

void tokens_error(const Tokens *tokens, int line, Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(format, arguments);
    va_end(arguments);

    error_set(error, STATUS_USAGE, "%s:%d: %s", tokens->name, line, message);
}

#define SYNTAX_ERROR(scanner, ...)                                                                 \
    FAIL_AT((scanner)->tokens, (scanner)->line, (scanner)->error, __VA_ARGS__)

/* The pointer holds until the next token is added. */
static Token *add_token(Scanner *scanner, TokenKind kind, const char *text, size_t length)
{
    Tokens *tokens = scanner->tokens;
    Token token = {.kind = kind, .text = text, .length = length, .line = scanner->line};
    APPEND(tokens->items, tokens->count, token);
    return &tokens->items[tokens->count - 1];
}

static bool starts_line(const Scanner *scanner, const char *at)
{
    return at == scanner->start || at[-1] == '\n';
}

static void mark_line_start(Scanner *scanner)
{
    if (starts_line(scanner, scanner->at))
        add_token(scanner, TOKEN_LINE_START, "", 0);
}

static void advance_to(Scanner *scanner, const char *end)
{
    int newlines = 0;
    for (const char *at = scanner->at; at < end; at++)
        if (*at == '\n')
            newlines++;

    scanner->line += newlines;
    scanner->at = end;
}

/* Each line of text is a token of its own, so that a partial's lines can be indented. */
static void add_text_until(Scanner *scanner, const char *end)
{
    while (scanner->at < end) {
        const char *newline = memchr(scanner->at, '\n', (size_t)(end - scanner->at));
        const char *stop = newline ? newline + 1 : end;

        TokenKind kind = starts_line(scanner, scanner->at) ? TOKEN_LINE_START : TOKEN_TEXT;
        add_token(scanner, kind, scanner->at, (size_t)(stop - scanner->at));

        scanner->at = stop;
        if (newline)
            scanner->line++;
    }
}

static Sigil sigil_of(char character)
{
    switch (character) {
    case SIGIL_RAW:
    case SIGIL_TRIPLE:
    case SIGIL_SECTION:
    case SIGIL_INVERTED:
    case SIGIL_END:
    case SIGIL_COMMENT:
    case SIGIL_PARTIAL:
    case SIGIL_DELIMITERS:
        return (Sigil)character;
    default:
        return SIGIL_NONE;
    }
}

/* Two kinds of tag have a sign at their end too: `{{{name}}}` and `{{=<% %>=}}`. */
static const char *closing_of(const Scanner *scanner, Sigil sigil)
{
    if (sigil == SIGIL_TRIPLE)
        return text_format("}%s", scanner->close);
    if (sigil == SIGIL_DELIMITERS)
        return text_format("=%s", scanner->close);
    return scanner->close;
}

/* False if the tag is not closed. */
static bool read_tag(const Scanner *scanner, const char *opening, Tag *tag)
{
    const char *name = opening + strlen(scanner->open);
    Sigil sigil = sigil_of(*name);
    if (sigil != SIGIL_NONE)
        name++;

    const char *closing = closing_of(scanner, sigil);
    const char *name_end = strstr(name, closing);
    if (!name_end)
        return false;
    const char *end = name_end + strlen(closing);

    while (name < name_end && isspace((unsigned char)*name))
        name++;
    while (name < name_end && isspace((unsigned char)name_end[-1]))
        name_end--;

    *tag = (Tag){
        .sigil = sigil,
        .name = name,
        .length = (size_t)(name_end - name),
        .opening = opening,
        .start = opening,
        .end = end,
    };
    return true;
}

/* The start of the next line, or the end of the text, if only blanks come before it; else NULL. */
static const char *past_blank_line_end(const char *at)
{
    at += strspn(at, " \t");
    if (at[0] == '\0')
        return at;
    if (at[0] == '\n')
        return at + 1;
    if (at[0] == '\r' && at[1] == '\n')
        return at + 2;
    return NULL;
}

/* A tag that is alone on its line takes that line with it, unless it stands for a value. */
static void take_line_if_alone(const Scanner *scanner, Tag *tag)
{
    if (tag->sigil == SIGIL_NONE || tag->sigil == SIGIL_RAW || tag->sigil == SIGIL_TRIPLE)
        return;

    const char *start = tag->opening;
    while (start > scanner->at && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    const char *end = past_blank_line_end(tag->end);

    if (starts_line(scanner, start) && end) {
        tag->start = start;
        tag->end = end;
        tag->stands_alone = true;
    }
}

static bool set_delimiters(Scanner *scanner, const Tag *tag)
{
    const char *text = text_copy(tag->name, tag->length);
    Strings pair = strings_split(text, " \t\r\n");
    if (pair.count != 2)
        return SYNTAX_ERROR(scanner, "'%s' is not a pair of delimiters", text_visible(text));

    scanner->open = pair.items[0];
    scanner->close = pair.items[1];
    return true;
}

static bool open_section(Scanner *scanner, TokenKind kind, const Tag *tag)
{
    if (scanner->depth == MUSTACHE_DEEPEST)
        return SYNTAX_ERROR(scanner, "sections nest more than %d deep", MUSTACHE_DEEPEST);

    scanner->sections[scanner->depth] = scanner->tokens->count;
    scanner->depth++;
    add_token(scanner, kind, tag->name, tag->length);
    return true;
}

/* NULL if no section is open. */
static Token *innermost_section(const Scanner *scanner)
{
    if (scanner->depth == 0)
        return NULL;
    return &scanner->tokens->items[scanner->sections[scanner->depth - 1]];
}

static bool close_section(Scanner *scanner, const Tag *tag)
{
    Token *section = innermost_section(scanner);
    if (!section)
        return SYNTAX_ERROR(scanner, "'%.*s' is closed but was not opened", (int)tag->length,
                            tag->name);
    if (section->length != tag->length || memcmp(section->text, tag->name, tag->length) != 0)
        return SYNTAX_ERROR(scanner, "'%.*s' is closed while '%.*s' from line %d is open",
                            (int)tag->length, tag->name, (int)section->length, section->text,
                            section->line);

    section->section_end = scanner->tokens->count;
    scanner->depth--;
    return true;
}

static void add_partial(Scanner *scanner, const Tag *tag)
{
    Token *partial = add_token(scanner, TOKEN_PARTIAL, tag->name, tag->length);
    if (tag->stands_alone)
        partial->indent = text_copy(tag->start, (size_t)(tag->opening - tag->start));
}

static bool add_tag(Scanner *scanner, const Tag *tag)
{
    if (tag->length == 0 && tag->sigil != SIGIL_COMMENT)
        return SYNTAX_ERROR(scanner, "a tag has no name");

    switch (tag->sigil) {
    case SIGIL_DELIMITERS:
        return set_delimiters(scanner, tag);
    case SIGIL_SECTION:
        return open_section(scanner, TOKEN_SECTION, tag);
    case SIGIL_INVERTED:
        return open_section(scanner, TOKEN_INVERTED, tag);
    case SIGIL_END:
        return close_section(scanner, tag);
    case SIGIL_PARTIAL:
        add_partial(scanner, tag);
        break;
    case SIGIL_RAW:
    case SIGIL_TRIPLE:
        add_token(scanner, TOKEN_RAW, tag->name, tag->length);
        break;
    case SIGIL_NONE:
        add_token(scanner, TOKEN_ESCAPED, tag->name, tag->length);
        break;
    case SIGIL_COMMENT:
        break;
    }
    return true;
}

/* Adds the text before the tag that starts at `opening`, and then the tag. */
static bool scan_through_tag(Scanner *scanner, const char *opening)
{
    Tag tag;
    if (!read_tag(scanner, opening, &tag)) {
        advance_to(scanner, opening);
        return SYNTAX_ERROR(scanner, "a tag opens with '%s' and is not closed", scanner->open);
    }
    take_line_if_alone(scanner, &tag);

    add_text_until(scanner, tag.start);
    if (!tag.stands_alone)
        mark_line_start(scanner);
    if (!add_tag(scanner, &tag))
        return false;

    advance_to(scanner, tag.end);
    return true;
}

bool tokens_read(Template template, Tokens *tokens, Error *error)
{
    *tokens = (Tokens){.name = template.name};
    Scanner scanner = {
        .tokens = tokens,
        .error = error,
        .start = template.text,
        .at = template.text,
        .line = 1,
        .open = "{{",
        .close = "}}",
    };

    const char *opening = strstr(scanner.at, scanner.open);
    while (opening) {
        if (!scan_through_tag(&scanner, opening))
            return false;
        opening = strstr(scanner.at, scanner.open);
    }
    add_text_until(&scanner, scanner.at + strlen(scanner.at));

    const Token *unclosed = innermost_section(&scanner);
    if (unclosed)
        return FAIL_AT(tokens, unclosed->line, error, "the section '%.*s' is not closed",
                       (int)unclosed->length, unclosed->text);
    return true;
}
