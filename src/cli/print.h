/* Results go to stdout; everything else goes to stderr. */
#pragma once

#include "util/text.h"
#include "util/value.h"

#include <stdio.h>

/* Returns the error's status. */
int print_error(const Error *error);
void print_note(const char *format, ...) PRINTF_LIKE(1);
void print_notes(const Strings *notes);
void print_json(json_t *value);
/* On one line, which it does not end. */
void print_json_line(json_t *value);

typedef enum {
    RED = 31,
    GREEN = 32,
    YELLOW = 33,
    BOLD = 1
} Colour;
/* Plain, unless the stream is a terminal and NO_COLOR is not set. */
const char *print_coloured(FILE *stream, Colour colour, const char *text);

typedef struct {
    Strings *rows;
    size_t count;
} Table;

void table_add(Table *table, Strings row);
/* Columns are aligned; the last one is not padded. */
void table_print(const Table *table, const char *indent);
/* Breaks the text at spaces, to fit a terminal of 100 columns. */
void print_wrapped(const char *first_prefix, const char *text);
