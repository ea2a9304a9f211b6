#include "cli/print.h"

#include "util/mem.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_COLUMNS = 12,
    LINE_WIDTH = 100
};

const char *print_coloured(FILE *stream, Colour colour, const char *text)
{
    const char *refusal = getenv("NO_COLOR");
    if ((refusal && *refusal) || text_equal(getenv("TERM"), "dumb") || !isatty(fileno(stream)))
        return text;
    return text_format("\033[%dm%s\033[0m", (int)colour, text);
}

int print_error(const Error *error)
{
    fflush(stdout);
    fprintf(stderr, "%s %s\n", print_coloured(stderr, RED, "hpcgen:"), error->message);
    return (int)error->status;
}

void print_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = text_vformat(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s %s\n", print_coloured(stderr, YELLOW, "note:"), note);
}

void print_notes(const Strings *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        print_note("%s", notes->items[i]);
}

/* A file's name may hold bytes that JSON cannot. */
static void make_printable(json_t *value)
{
    if (json_is_string(value) && !text_is_utf8(json_string_value(value))) {
        char *text = text_format("%s", json_string_value(value));
        for (char *at = text; *at; at++)
            *at = (char)((unsigned char)*at < 0x80 ? *at : '?');
        json_string_set(value, text);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        make_printable(json_array_get(value, i));
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry))
        make_printable(json_object_iter_value(entry));
}

void print_json(json_t *value)
{
    make_printable(value);
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
}

void print_json_line(json_t *value)
{
    make_printable(value);
    json_dumpf(value, stdout, 0);
}

void table_add(Table *table, Strings row)
{
    APPEND(table->rows, table->count, row);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++) {
        if (*text == '\033' && strchr(text, 'm'))
            text = strchr(text, 'm');
        else
            width += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return width;
}

void table_print(const Table *table, const char *indent)
{
    int widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < table->count; i++)
        for (size_t column = 0; column + 1 < table->rows[i].count; column++)
            widths[column] =
                (int)number_max(widths[column], width_of(table->rows[i].items[column]));
    for (size_t i = 0; i < table->count; i++) {
        const Strings *row = &table->rows[i];
        size_t used = row->count;
        while (used > 1 && !*row->items[used - 1])
            used--;
        fputs(indent, stdout);
        for (size_t column = 0; column < used; column++)
            printf("%s%*s", row->items[column],
                   column + 1 < used ? widths[column] - width_of(row->items[column]) + 2 : 0, "");
        putchar('\n');
    }
}

void print_wrapped(const char *first_prefix, const char *text)
{
    Strings words = strings_split(text, " ");
    int indent = width_of(first_prefix), column = indent;
    fputs(first_prefix, stdout);
    for (size_t i = 0; i < words.count; i++) {
        if (i > 0 && column + 1 + width_of(words.items[i]) > LINE_WIDTH) {
            printf("\n%*s", column = indent, "");
        } else if (i > 0) {
            putchar(' ');
            column++;
        }
        fputs(words.items[i], stdout);
        column += width_of(words.items[i]);
    }
    putchar('\n');
}
