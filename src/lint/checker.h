/* What `hpcgen check` knows of one scheduler: a part of the record in sched/scheduler.h. */
#pragma once

#include "lint/subject.h"

/* Rows run in their order: those of lint/rules.c, and then the scheduler's. One name may have
 * several rows. A row with no function only documents what a reader or another row reports. */
typedef struct {
    /* What the function gives to lint_report; a name without a row fails an assertion. NULL for a
     * function that reports for several rules. */
    const char *name;
    /* For the manual, which joins the sentences of a name's rows; or NULL. */
    const char *meaning;
    /* Runs once. */
    void (*check)(Lint *lint);
    /* Runs for each directive. */
    void (*check_directive)(Lint *lint, const Directive *directive);
    /* It also runs on a script that has no directives. */
    bool without_directives;
    /* --batch refuses a script that has an error of this name: the scheduler would take it, and
     * then not do what its header seems to say. One of the name's rows has to say so. */
    bool stops_batch;
} LintRule;

/* A line that is no directive, but stands where one could be meant. */
typedef struct {
    const char *text;
    int number;
    /* The number of the first line above it that is a command; 0 if there is none. */
    int first_command;
} Lookalike;

/* Any function may be NULL. */
typedef struct Checker {
    /* Ends with an empty row. */
    const LintRule *rules;

    /* What comes of Windows line ends: "the file has them, which ...". */
    Severity crlf_severity;
    const char *crlf_effect;
    /* What comes of a log in a folder that is missing, and whether it does in every release. */
    const char *missing_folder_effect;
    bool missing_folder_always_fails;
    /* It does not take a relative working folder from where the job was submitted. */
    bool needs_absolute_folder;
    /* What to write in place of a shell variable in a log's name; or NULL. */
    const char *log_name_advice;
    /* The number of a task's node in its step; or NULL. */
    const char *node_rank_variable;
    /* With these, a script starts, watches or ends work by itself. Ends with NULL, or is NULL. */
    const char *const *job_commands;
    /* A job of another scheduler may start it, and so may have its variables. */
    bool runs_inside_other_jobs;

    /* For one of its own variables. Ends "NAME is not set ..."; NULL if it is set. */
    const char *(*why_unset)(const Lint *lint, const char *name);
    /* Its launcher replaces `{{name}}`. */
    bool (*fills_field)(const char *name);
    void (*check_lookalike)(Lint *lint, const Lookalike *line);
    /* A `$` in this option's value may be meant as it stands. */
    bool (*takes_templates)(const NativeOption *option);
    /* Giving this option again adds to it, and does not replace it. */
    bool (*adds_up)(const NativeOption *option);

    /* Changes the request, and the partition's nodes, to what the scheduler would make of the
     * script. They are then held against the site's limits. */
    void (*read_as_run)(const Subject *subject, Request *request, Partition *partition);
    /* The site's habits that only this scheduler has. */
    void (*check_partition)(const Subject *subject, const Partition *partition);
} Checker;
