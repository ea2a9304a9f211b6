/* Dependencies on jobs that hpcgen knows more of than the scheduler does. */
#pragma once

#include "job/plan.h"
#include "store/job.h"

/* A job that the user named in --dependency. */
typedef struct {
    Dependency given;
    /* NULL if there is none. */
    Job *record;
} Awaited;

typedef struct {
    Awaited *items;
    size_t count;
} AwaitedJobs;

/* Turns `last`, a chain and a Flux array into the scheduler's own ids. Reads only records. */
bool depend_expand(Plan *plan, AwaitedJobs *awaited, Error *error);
/* Slurm runs a job at once if it does not know the job that it should wait for, and waits for any
 * job that has the id. */
bool depend_check(const Plan *plan, const Route *route, const AwaitedJobs *awaited, Error *error);
