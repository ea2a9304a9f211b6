/* From a script to a running job: the checks, the copying of files, and the submission. */
#pragma once

#include "dispatch/depend.h"
#include "dispatch/sync.h"

/* What a rerun takes over from the earlier job. Each may be NULL. */
typedef struct {
    /* That of the files which were sent for the earlier job, and which run again. */
    const char *commit;
    /* As in JobOrigin. */
    const char *first_try;
    const char *first_run;
    const char *earlier_indices;
    /* The earlier job's. Under another name, a rerun begins a sweep of its own. */
    const char *name;
} Descent;

typedef struct {
    const Plan *plan;
    const char *script;
    Route route;
    /* Paths to send to a folder of the job's own first; or with `sync`, to the project's copy. */
    Strings copies;
    SyncMode sync;
    /* TARGET as it was typed. */
    const char *target;
    Descent descent;
    AwaitedJobs awaited;
    /* Files that the request was read from, which no log may replace. */
    Strings inputs;
} Sending;

/* Submits the job at most once. It leaves a record, unless the job was certainly not made.
 * After a failure, some of the job was made if it has an id. */
bool send_job(const Sending *sending, Job *job, Strings *notes, Error *error);
/* Runs the script on this machine, in the foreground. */
bool send_to_this_machine(const Sending *sending, int *status, Error *error);
/* Fails, with advice, if this machine lacks the command that reaches the site's scheduler. */
bool send_check_command(const Plan *plan, const Route *route, const char *command, Error *error);
