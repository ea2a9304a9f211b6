/* The whole numbers that shell text gives, as far as the script itself tells:
 *
 *     ranks=16
 *     for threads in 1 2 4; do ... $((ranks * threads)) ...; done */
#pragma once

#include "shell/scan.h"
#include "util/number.h"

typedef struct {
    const char *name;
    /* Each text that it is given, without quotes. An empty one is added if it may keep a value from
     * elsewhere, so that it never counts as a constant. */
    Strings texts;
    /* The word that gives the first of them. */
    size_t start;
    size_t end;
    /* The script may see what it held at the start: it is read first, or not surely set. */
    bool is_inherited;
    /* It is changed in a way that cannot be followed, so its texts say nothing. */
    bool is_open;
} ShellAssigned;

typedef struct {
    /* In the order of their names. */
    ShellAssigned *items;
    size_t count;
} ShellValues;

/* For Evaluation.given: the variable is known not to be set. */
#define VALUE_EMPTY (-2LL)

typedef struct {
    const ShellValues *values;
    /* The number in a variable that the script does not set itself, or the one that a command
     * prints; UNSET if it is not known. */
    Number (*given)(const void *context, const char *name);
    const void *context;

    /* Which text to take of a variable that has several, counted from 0. With UNSET, such a
     * variable is not known. */
    Number choice;
    /* It is raised to the most texts that any variable had. */
    size_t choice_count;
} Evaluation;

/* `given` has a `NAME=VALUE` for each variable that the script is known to start with. */
ShellValues values_find(const char *script, const ShellScan *scan, Strings given);
/* NULL if the script does not set it. */
const ShellAssigned *values_of(const ShellValues *values, const char *name);
/* The script surely sets it before it reads it. */
bool values_is_own(const ShellValues *values, const char *name);
/* In evaluate.c. `text` is a word without its quotes. VALUE_EMPTY if it needs a variable that is
 * not set, and else UNSET if it gives no known count. */
Number values_evaluate(Evaluation *evaluation, const char *text);
