#include "util/text.h"

#include "util/mem.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    /* It keeps a short buffer from growing again with each of its first few additions. */
    SPARE_CAPACITY = 32,
    /* Most texts are shorter than this, and are formatted only once. */
    USUAL_TEXT_BYTES = 256,
    STRETCH_BYTES = 64,
};

void buffer_reserve(Buffer *buffer, size_t more)
{
    size_t needed = buffer->length + more;
    if (buffer->data && needed < buffer->capacity)
        return;

    size_t doubled = 2 * buffer->capacity;
    buffer->capacity = (needed > doubled ? needed : doubled) + SPARE_CAPACITY;
    buffer->data = mem_resize(buffer->data, buffer->capacity);
    buffer->data[buffer->length] = '\0';
}

void buffer_add_bytes(Buffer *buffer, const char *bytes, size_t length)
{
    buffer_reserve(buffer, length);
    memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add(Buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, char character)
{
    buffer_add_bytes(buffer, &character, 1);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);

    buffer_add(buffer, text);
    mem_free(text);
}

const char *buffer_text(const Buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *text_copy(const char *bytes, size_t length)
{
    char *copy = mem_alloc_unzeroed(length + 1);
    memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *text_vformat(const char *format, va_list arguments)
{
    char usual[USUAL_TEXT_BYTES];
    va_list first_try;
    va_copy(first_try, arguments);
    size_t length = (size_t)vsnprintf(usual, sizeof usual, format, first_try);
    va_end(first_try);

    if (length < sizeof usual)
        return text_copy(usual, length);

    char *text = mem_alloc_unzeroed(length + 1);
    vsnprintf(text, length + 1, format, arguments);
    return text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *text_trim(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;

    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;

    return text_copy(text, length);
}

char *text_replace(const char *text, const char *old, const char *replacement)
{
    Buffer result = {0};
    for (const char *found = strstr(text, old); found; found = strstr(text, old)) {
        buffer_add_bytes(&result, text, (size_t)(found - text));
        buffer_add(&result, replacement);
        text = found + strlen(old);
    }

    buffer_add(&result, text);
    return result.data;
}

char *text_count(long long count, const char *noun)
{
    return text_format("%lld %s%s", count, noun, count == 1 ? "" : "s");
}

/* U+0080 to U+009F in UTF-8, which terminals obey as they do escape sequences. */
static bool is_wide_control(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] <= 0x9f;
}

const char *text_visible(const char *text)
{
    Buffer visible = {0};
    for (const char *at = text; *at; at++) {
        if (*at == '\n') {
            buffer_add(&visible, "\\n");
        } else if (is_wide_control(at)) {
            /* The second of its two bytes equals its code point. */
            at++;
            buffer_format(&visible, "\\u%04x", (unsigned char)*at);
        } else if (iscntrl((unsigned char)*at)) {
            buffer_format(&visible, "\\x%02x", (unsigned char)*at);
        } else {
            buffer_add_char(&visible, *at);
        }
    }
    return buffer_text(&visible);
}

bool text_equal(const char *left, const char *right)
{
    if (!left || !right)
        return left == right;

    /* Most calls search a table, where the first character saves the call to strcmp. */
    return left[0] == right[0] && strcmp(left, right) == 0;
}

bool text_is_among(const char *text, const char *const *list)
{
    for (; *list; list++)
        if (text_equal(text, *list))
            return true;
    return false;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

size_t text_bom_length(const char *text)
{
    return text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool text_is_word(const char *text, const char *extra)
{
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(extra, *at))
            return false;
    return *text != '\0';
}

bool text_has_control(const char *text)
{
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            return true;
    return false;
}

static bool is_plain(unsigned char byte)
{
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
}

/* With a fixed count and no early return, the compiler tests many bytes at once. */
static bool is_plain_stretch(const char *text)
{
    unsigned char others = 0;
    for (size_t i = 0; i < STRETCH_BYTES; i++)
        others |= !is_plain((unsigned char)text[i]);
    return others == 0;
}

size_t text_plain_length(const char *text)
{
    size_t whole = strlen(text);
    size_t length = 0;
    while (whole - length >= STRETCH_BYTES && is_plain_stretch(text + length))
        length += STRETCH_BYTES;

    while (is_plain((unsigned char)text[length]))
        length++;
    return length;
}

bool text_is_utf8(const char *text)
{
    /* Jansson makes a string only of valid UTF-8. */
    json_t *checked = json_string(text + text_plain_length(text));
    bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

bool text_starts_character(char byte)
{
    /* The bytes that continue a character are 10xxxxxx. */
    return ((unsigned char)byte & 0xc0) != 0x80;
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

bool text_mentions(const char *text, const char *word)
{
    if (!*word)
        return false;

    for (const char *found = strstr(text, word); found; found = strstr(found + 1, word)) {
        bool touched_before = found > text && is_word_character(found[-1]);
        bool touched_after = is_word_character(found[strlen(word)]);
        if (!touched_before && !touched_after)
            return true;
    }
    return false;
}

bool text_mentions_any(const char *text, const char *const *words)
{
    if (!text)
        return false;

    for (; *words; words++)
        if (text_mentions(text, *words))
            return true;
    return false;
}

const char *text_next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end && end[1] ? end + 1 : NULL;
}

const char *text_verbatim(const char *text)
{
    return text;
}
