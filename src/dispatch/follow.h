/* Keeping records up to date with their schedulers. */
#pragma once

#include "store/store.h"

/* Asks each scheduler once, and sets each job's `contact`. A job whose scheduler does not answer
 * stays as it was. `thorough` also asks after final jobs whose end is unknown. */
void follow_refresh(Job *const *jobs, size_t count, bool thorough);
/* As that, for one job and by one route alone. */
void follow_refresh_by(const Route *route, Job *job);
/* Milliseconds until the next query, more as `round` grows. */
Number follow_interval(const Job *job, int round);
void follow_pause(const Job *job, int round);
