/* What `hpcgen port` knows of one scheduler: a part of the record in sched/scheduler.h.
 * It is used only where scheduler_is_port_source() holds. */
#pragma once

#include "launch/line.h"
#include "port/state.h"

/* What a scheduler's variable holds. */
typedef enum {
    MEANS_JOB_ID,
    /* A small number that is made from the id, to count with. */
    MEANS_JOB_NUMBER,
    MEANS_NODES,
    MEANS_TASKS,
    MEANS_CPUS_PER_TASK,
    MEANS_TASKS_PER_NODE,
    MEANS_GPUS_PER_NODE,
    MEANS_JOB_NAME,
    MEANS_SUBMIT_FOLDER,
    MEANS_HOSTS,
    MEANS_PARTITION,
    MEANS_ARRAY_INDEX,
    MEANS_RANK,
    MEANS_LOCAL_RANK,
    MEANS_CPUS_ON_NODE,
    MEANS_THIS_HOST,
    MEANS_NODE_RANK,
    MEANING_COUNT,
} Meaning;

enum {
    MOST_SYNONYMS = 3
};

/* What a script may ask the scheduler with a command. */
typedef enum {
    /* The job's hosts, one to a line. */
    QUERY_JOB_HOSTS,
    /* The same for a list that follows the command. */
    QUERY_LISTED_HOSTS,
    QUERY_JOB_ID,
    QUERY_NODE_COUNT,
    /* The job's hosts in one word, with ranges. */
    QUERY_HOST_LIST,
    QUERY_COUNT,
} Query;

struct Start;

/* A signal that comes before the time limit, and who gets it. */
typedef struct {
    Flow flow;
    bool to_script;
    bool to_tasks;
} TimeWarning;

/* A variable that a job has only with a certain directive, or only on some sites. */
typedef struct {
    const char *name;
    /* NULL for one that a site adds. */
    const char *directive;
} OptionalVariable;

/* Any function but `spell_out` and `belongs_to_site` may be NULL. */
typedef struct Dialect {
    /* The names for each meaning, of which the first is the one to write. Each ends with NULL. */
    const char *variables[MEANING_COUNT][MOST_SYNONYMS + 1];
    /* One that is set only for some forms of a request, so it is renamed in any port; or NULL. */
    const char *unreliable_variable;
    /* One that lists a value for each node, so it has its meaning only on one node; or NULL. */
    const char *listing_variable;
    /* It ends with an empty row, and may be NULL. */
    const OptionalVariable *optional_variables;
    /* It sets the variable for a count of tasks or CPUs only if the header gives that count. */
    bool sets_only_given_sizes;
    /* The value of a variable that is no size, and that the scheduler does not set in a batch
     * script, as a shell word; else NULL. */
    const char *(*define)(const Plan *plan, Meaning meaning);
    /* The job's id as a shell word that gives a number, if `define` gives none; else NULL. */
    const char *numeric_job_id;
    /* The pattern of a job's log, if its header names none; or NULL. */
    const char *default_log;

    /* The programs that it brings. It ends with NULL. */
    const char *const *commands;
    /* The command for each query. */
    const char *queries[QUERY_COUNT];
    /* How many of the words, which start with one of `commands`, are a query; or 0. */
    size_t (*read_query)(const char *script, const ShellWord *words, size_t count, Query *query);

    /* The option that submits a job on hold. */
    const char *hold_option;
    /* Those that let the scheduler run a job again after a fault, and that forbid it. NULL if it
     * never does. */
    const char *rerun_option;
    const char *no_rerun_option;
    /* The option with which it passes over other schedulers' directives; NULL if it always does. */
    const char *ignore_foreign_option;
    /* A CPU is a core on every site. */
    bool counts_cores;
    bool makes_log_folders;
    /* Every launcher line becomes one of its own launcher's. */
    bool only_own_launcher;
    /* A job with no GPU does not belong on a GPU partition. */
    bool keeps_gpu_nodes_for_gpu_jobs;

    /* As the source. */

    /* Runs once the header is read, and before the commands are. It may set `first_line` and
     * `given_variables`, and change `text` in ways that keep the number of each line. */
    void (*prepare)(Port *port);
    /* port/start.h: says what it arranged before the script's first command. */
    void (*describe_start)(Port *port, struct Start *start);
    /* Adds to the request what the scheduler gave the script without being asked. */
    void (*spell_out)(Port *port);
    /* Corrects what a launcher line started, where the launcher's own rules do not tell all. */
    void (*finish_step)(const Port *port, const LaunchLine *line, Number choice, Step *step);
    /* A launcher that it brings, and that hpcgen only reads; or NULL. */
    const struct Launcher *read_only_launcher;
    /* The next two judge a directive that the request does not hold. */
    /* It means nothing on another site, so it is dropped there with a mark. */
    bool (*belongs_to_site)(const NativeOption *option);
    /* The new header has the same effect without it, so it is dropped with no mark. */
    bool (*is_implied)(const Port *port, const Directive *directive);

    /* False unless the directive asks for a warning signal that hpcgen knows. */
    bool (*read_warning)(Port *port, const Directive *directive, TimeWarning *warning);

    /* As the target. */

    /* Drops from the request what hpcgen can do with this scheduler, but a header cannot. */
    void (*drop_unwritable)(Port *port);
    /* Takes out of the new header's words those that would change the script's own lines. */
    void (*drop_invented)(const Port *port, Strings *words);
    /* Returns the header's word for another scheduler's signal, and adds what else it needs. */
    const char *(*write_warning)(Port *port, const TimeWarning *warning);
    /* A line of its own launcher stays, and would now start `found`. This adds the options with
     * which it starts `wanted`. */
    void (*adjust_line)(Port *port, const LaunchLine *line, const Step *wanted, const Step *found);
} Dialect;
