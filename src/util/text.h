/* Strings: building, comparing and classifying them. */
#pragma once

#include "util/error.h"

#include <stdarg.h>
#include <stddef.h>

/* A growing string. The zero value is empty. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} Buffer;

/* Optional. A long text that comes in pieces is then not moved as it grows. */
void buffer_reserve(Buffer *buffer, size_t more);
void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char character);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
const char *buffer_text(const Buffer *buffer);

char *text_copy(const char *bytes, size_t length);
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
char *text_trim(const char *text);
char *text_replace(const char *text, const char *old, const char *replacement);
/* "1 node", "2 nodes". */
char *text_count(long long count, const char *noun);
/* For messages: control characters become escapes, so that they cannot steer a terminal. */
const char *text_visible(const char *text);

/* Either may be NULL. */
bool text_equal(const char *left, const char *right);
/* `list` ends with NULL. False if `text` is NULL. */
bool text_is_among(const char *text, const char *const *list);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* The length of the UTF-8 byte order mark at its start; 0 if there is none. */
size_t text_bom_length(const char *text);
/* True for text that is not empty and holds only ASCII letters, digits and `extra`. */
bool text_is_word(const char *text, const char *extra);
bool text_has_control(const char *text);
/* How many bytes at its start are printable ASCII, tabs or newlines. Fast for a long text. */
size_t text_plain_length(const char *text);
bool text_is_utf8(const char *text);
/* In UTF-8, the byte is the first of a character and not one of those that continue it. */
bool text_starts_character(char byte);
/* `word` stands in `text` with no letter, digit, `_` or `-` touching it. */
bool text_mentions(const char *text, const char *word);
/* `words` ends with NULL. False if `text` is NULL. */
bool text_mentions_any(const char *text, const char *const *words);
/* The start of the line after the one at `line`, or NULL at the end. */
const char *text_next_line(const char *line);
/* Returns its argument. Pass it where a quoting function is expected and no quoting is wanted. */
const char *text_verbatim(const char *text);
