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

/* Fails unless `last` names a job of this site. */
bool depend_last_id(const Site *site, const char **id, Error *error);
/* Turns `last`, a chain, and an array that the scheduler knows only by its members, into the
 * scheduler's own ids. Reads only records, unless the job is a rerun of part of a sweep. */
bool depend_expand(Plan *plan, AwaitedJobs *awaited, Error *error);
/* Where the scheduler would accept any dependency, refuses one on a job that it does not know, that
 * is not the one meant, or that has ended in the wrong state. */
bool depend_check(const Plan *plan, const Route *route, const AwaitedJobs *awaited, Error *error);
/* For a dry run: refuses what that, or the scheduler itself, would refuse. It changes nothing. */
bool depend_foresee(const Plan *plan, const Route *route, const AwaitedJobs *awaited, Error *error);
