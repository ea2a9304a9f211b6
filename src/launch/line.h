/* A launcher's command in an existing script, and the grammar by which it is read. */
#pragma once

#include "launch/step.h"

/* An option that hpcgen knows the meaning of, or that has several names. */
typedef struct {
    const char *name;
    StepField field;
    /* Short and older names, without dashes. */
    const char *aliases[4];
} KnownOption;

/* Each list ends with NULL or with an empty row, and may be left out. Options are listed as they
 * may be typed. After an option that is in no list, the program cannot be told and the line is
 * opaque, unless it has the form `--name=value`. */
typedef struct {
    const KnownOption *known;
    /* Options that take no word after them. */
    const char *const *flags;
    /* Options that take two. */
    const char *const *pairs;
    /* Options that take one. A known option that is in neither list above does so too. */
    const char *const *valued;
    /* `-np` is one option, and not two letters. */
    bool long_with_one_dash;
    /* A lone `:` starts the options of another program. */
    bool colon_adds_program;
} Grammar;

typedef struct {
    /* The name in the grammar's table, or else as it was typed, without dashes. */
    const char *name;
    /* As it was typed, without dashes. */
    const char *typed;
    StepField field;
    /* The grammar does not list it. */
    bool is_unknown;
    /* For FIELD_VARIABLE: what goes before the name that the value gives; or NULL. */
    const char *prefix;
    /* A `NAME=VALUE` of plain text for each variable that it sets only if that is not set yet. */
    Strings defaults;
    /* NULL for a flag. */
    const char *value;
    /* The value as it stands in the script, quotes and all. */
    ShellSpan value_span;
    /* The whole option, likewise. */
    ShellSpan span;
} LineOption;

typedef struct {
    const struct Launcher *launcher;
    /* Only what the line itself says. */
    Step step;
    LineOption *options;
    size_t option_count;
    /* From the launcher's name to the program's. */
    ShellSpan span;
    /* The offset after the launcher's name, where an option can be added. */
    size_t options_start;
    /* A variable may hold more options. */
    bool uncertain;
    /* It starts several programs, or has an option after which the program cannot be told. */
    bool opaque;
    /* It has an option that only another maker's launcher of this name takes. */
    bool of_other_maker;
} LaunchLine;

/* The last, or NULL. */
const LineOption *line_option(const LaunchLine *line, const char *name);
bool line_has_field(const LaunchLine *line, StepField field);
/* The word after the command's name; "" if there is none. */
const char *line_subcommand(const ShellCommand *command);
/* ` --ntasks=4`, from its spelling up to the value; "" if the size is absent. */
const char *line_size_option(const char *spelling, Quantity size);
