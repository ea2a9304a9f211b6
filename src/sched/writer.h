/* How a plan is written for one scheduler: a part of the record in sched/scheduler.h.
 * Nothing here does any I/O. The scheduler's own shell code is in its folder `templates`. */
#pragma once

#include "job/plan.h"

#include <jansson.h>

typedef enum {
    FOR_BATCH,
    /* Leaves out what only a batch job has. */
    FOR_SHELL,
    /* For the header of a user's own script. It leaves out what that script did without: a name,
     * a log, and what hpcgen adds for its own sake. */
    FOR_OWN_SCRIPT,
} Purpose;

typedef struct Writer {
    /* What starts a directive line; NULL where there are none. */
    const char *prefix;
    /* The plan as `--name=value` words. Refuses what the scheduler cannot carry. NULL if it takes
     * no options. */
    bool (*options)(const Plan *plan, Purpose purpose, Strings *words, Error *error);
    /* Where the scheduler is given a document and not a script: that document, which holds the
     * script. `names` are those that the script's templates were given. */
    bool (*wrap)(const Plan *plan, const char *script, const json_t *names, const char **document,
                 Error *error);
    /* With `wrap`: how the name of a file that holds the document ends. */
    const char *document_extension;
    /* One word, as a directive line must spell it. */
    const char *(*quote)(const char *word);
    /* The same for a word that holds line breaks; NULL if no directive can. */
    const char *(*quote_lines)(const char *word);
    /* The option that sends the flow's signal to the script. */
    const char *(*signal_option)(const Flow *flow);
    /* The job's warning signal if the scheduler cannot send it, and else NULL. The directive then
     * asks for URG, and the script sends the real one. Leave it out if any signal can be sent. */
    const char *(*replaced_signal)(const Plan *plan);

    /* The variable that holds the job's id, a number; NULL if `scheduler/job-id` has to find it. */
    const char *job_id_variable;
    /* It refuses a script that is not UTF-8. */
    bool utf8_only;
    /* That signal goes to the script's whole process group, and not to its shell alone. */
    bool signals_process_group;
    /* A variable of its jobs that some sites' /etc/profile takes as a sign to skip the module
     * system; or NULL. */
    const char *profile_skipped_if;
} Writer;

/* Lines that end in a newline; "" where there are none. */
bool writer_directives(const Plan *plan, const char **block, Error *error);
/* Every line of `script` that the scheduler would read as a directive. `in_header` says that no
 * command precedes the script's first line. */
const char *writer_directive_lines(const Scheduler *scheduler, const char *script, bool in_header);
/* Some scheduler would read the line as a directive, even among commands. */
bool writer_looks_like_directive(const char *line);
