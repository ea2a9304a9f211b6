/* What the user asked for, before any site's defaults. options.c documents each field. */
#pragma once

#include "launch/launcher.h"
#include "payload/payload.h"
#include "util/sheet.h"
#include "util/value.h"

#include <stddef.h>

typedef enum {
    OPEN_UNSET = UNSET,
    OPEN_TRUNCATE,
    OPEN_APPEND,
} OpenMode;

typedef enum {
    HINT_UNSET = UNSET,
    HINT_NOMULTITHREAD,
    HINT_MULTITHREAD,
    HINT_COMPUTE_BOUND,
} Hint;

typedef struct Request {
    const char *partition;
    const char *account;
    const char *qos;
    const char *constraint;
    const char *nodelist;
    const char *exclude;
    const char *reservation;
    bool exclusive;

    Number nodes;
    Number ntasks;
    Number ntasks_per_node;
    Number cpus_per_task;
    Number cpus_per_gpu;
    Number ntasks_per_core;
    Number threads_per_core;
    Hint hint;
    Mebibytes mem;
    Mebibytes mem_per_cpu;
    Mebibytes mem_per_gpu;
    Minutes time;

    Number gpus;
    Number gpus_per_node;
    Number gpus_per_task;
    Number ntasks_per_gpu;
    bool share_gpus;
    Mebibytes gpu_mem;
    const char *gres;
    const char *gpu_type;

    const char *job_name;
    const char *output;
    const char *error;
    const char *chdir;
    OpenMode open_mode;

    const char *array;
    const char *table;
    const char *case_time;
    const char *dependency;
    const char *begin;
    const char *signal;
    const char *mail_user;
    const char *mail_type;
    Number repeat;
    bool pack;

    Strings module;
    Strings setup;
    Strings env;
    Strings directive;
    Strings launcher_option;
    Strings uses;
    Strings without;
    const char *container;
    const char *template;
    const char *run;
    const char *batch;
    const Launcher *launcher;
    bool force;

    /* PROGRAM or @NAME, then its arguments. With `batch`, only the arguments. */
    Strings command;
    /* Set where `command` names one, or where nothing else would run. */
    const Payload *payload;
    /* Set in place of `payload` for one that runs as a program, so that it is treated as one. */
    const Payload *bundled_program;
    /* Set once the file of `batch` is read. */
    const struct JobScript *script;
    /* That script is the user's own, and has hpcgen_run start its tasks. */
    bool script_calls_run;
    /* Set once the file of `table` is read. */
    const Sheet *rows;
} Request;

/* The headings under which the help lists the options. */
#define GROUP_PLACE "Where the job runs"
#define GROUP_SIZE "Nodes, CPUs, memory and time"
#define GROUP_GPUS "GPUs"
#define GROUP_FILES "Name, logs and folder"
#define GROUP_FLOW "Arrays, dependencies, signals and mail"
#define GROUP_BODY "What the job runs"
#define GROUP_REQUEST "Checking and saving the options"
#define GROUP_REMOTE "Working from another machine"
#define GROUP_OTHER "Other options"

typedef struct {
    const char *name;
    char letter;
    size_t offset;
    ValueType type;
    /* The value's name in the help, or NULL for a flag. */
    const char *placeholder;
    /* Its heading in the help, and nothing more. */
    const char *group;
    const char *help;
} Option;

/* What code needs to know of a request's option, beyond how to read and show it. */
typedef enum {
    /* It sizes the job, and has a default that a suggested command can fall back on. */
    TRAIT_SIZE = 1 << 0,
    /* The job would do something else without it, so no suggested command leaves it out. */
    TRAIT_ESSENTIAL = 1 << 1,
    /* Its text is a small language of its own, which job/flow.h or util/range.h reads. */
    TRAIT_FLOW = 1 << 2,
    /* It has no meaning in an interactive shell. */
    TRAIT_BATCH_ONLY = 1 << 3,
    /* It shapes the script's body, and has no directive. */
    TRAIT_BODY = 1 << 4,
    /* It reaches the launcher even where the site forbids its directive. */
    TRAIT_FOR_LAUNCHER = 1 << 5,
    /* Later items win by themselves, so a stronger list is added to a weaker one. */
    TRAIT_ADDS_UP = 1 << 6,
} OptionTrait;

/* A setting that can be given in several forms, each with its own option. */
typedef enum {
    FORM_OF_NOTHING,
    FORM_OF_TASKS,
    FORM_OF_CPUS,
    FORM_OF_MEMORY,
    FORM_OF_GPUS,
} FormOf;

extern const Option request_options[];
extern const size_t request_option_count;

const Option *option_at(size_t offset);
#define OPTION(field) option_at(offsetof(Request, field))
/* NULL if there is none. */
const Option *option_named(const char *name);
/* These two are only for the rows of request_options. */
bool option_has_trait(const Option *option, OptionTrait trait);
FormOf option_form_of(const Option *option);

Request request_empty(void);
bool request_has(const Request *request, const Option *option);
/* The first of the options, which end with NULL, that the request has; else the last of them. */
const Option *request_first_given(const Request *request, const Option *const *options);
#define FIRST_GIVEN(request, ...)                                                                  \
    request_first_given(request, (const Option *const[]){__VA_ARGS__, NULL})
/* The first option with that trait that the request has; NULL if there is none. */
const Option *request_first_with(const Request *request, OptionTrait trait);
/* Replaces the value, or adds to a list. */
bool request_set(Request *request, const Option *option, const char *text, Error *error);
void request_clear(Request *request, const Option *option);
Strings request_texts(const Request *request, const Option *option);
/* `--time 48h`, or `--time` if it has no value. */
const char *request_spelling(const Request *request, const Option *option);
/* Reads the file that --table names into `rows`. */
bool request_read_table(Request *request, Error *error);
/* Gives the option the value that it has in `from`, which may be none. */
void request_take(Request *request, const Request *from, const Option *option);
/* Puts `stronger` over `request`. Options that are forms of one setting are replaced together. */
void request_override(Request *request, const Request *stronger);
/* Finds the payload, has the table read, and refuses a request that names two things to run. */
bool request_resolve_body(Request *request, Error *error);
/* The payload whose files the script carries, whether or not it runs as a program; or NULL. */
const Payload *request_any_payload(const Request *request);
bool request_wants_gpus(const Request *request);
/* hpcgen's script starts the tasks with this launcher, and does not leave that to the user's code.
 */
bool request_starts_tasks(const Request *request, const struct Launcher *launcher);
/* A --launcher-option says how tasks are bound, so hpcgen does not know. */
bool request_overrides_binding(const Request *request);
/* It says which of a core's hardware threads to use. */
bool request_chooses_threads(const Request *request);
/* The words after the program's or the payload's name. */
Strings request_arguments(const Request *request);
/* The words of a command line that gives this request. */
Strings request_words(const Request *request);
