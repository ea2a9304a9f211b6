/* The jobs that a command takes for the name of a sweep that is spread over several. */
#pragma once

#include "store/job.h"

/* Which of the runs before the latest. */
typedef enum {
    /* Each with the indices whose latest run it is. */
    PARTS_ALL,
    /* As that, without the runs that have ended with all of those indices done. */
    PARTS_UNSUCCESSFUL,
    /* Those that have not ended, each as a whole. */
    PARTS_LIVE,
} SweepParts;

/* Puts these before each job that was found by its name. A note tells of what has not succeeded,
 * also where a job is meant by itself. */
bool sweep_parts_add(Jobs *jobs, SweepParts which, Error *error);
/* Moves to the front the part that speaks for the sweep: one that has not ended, else the one with
 * the highest status, else the latest. The states are fresh. */
void sweep_parts_put_worst_first(const Jobs *parts);
