/* Keeping records up to date with their schedulers. */
#pragma once

#include "dispatch/listing.h"
#include "sched/driver.h"
#include "store/store.h"

/* Asks each scheduler once, and sets each job's `contact`. A job whose scheduler does not answer
 * stays as it was. `thorough` also asks after final jobs whose end is unknown. */
void follow_refresh(Job *const *jobs, size_t count, bool thorough);
/* As that, and it counts the cases of packed jobs that are running. With a `listing`, the same
 * queries look for foreign jobs, and so does one more for each of its places that is left. */
void follow_list(Job *const *jobs, size_t count, bool thorough, Listing *listing);
/* Asks the scheduler of a foreign job for its folder, command and logs, once the states are fresh.
 * Returns the output that the scheduler keeps in place of a log. */
Buffer follow_describe(Job *job);
/* Brings the files of a job whose scheduler keeps its output; see Driver's `collect`. */
bool follow_collect(const Job *job, bool follows, CopiedFiles *collected, Error *error);
/* The same, for a caller that goes on whatever comes of it. Returns what the user should be told.
 */
Strings follow_collect_quietly(const Job *job, bool follows);
/* As follow_refresh, for one job and by one route alone. */
void follow_refresh_by(const Route *route, Job *job);
/* Milliseconds until the next query, more as `round` grows. */
Number follow_interval(const Job *job, int round);
void follow_pause(const Job *job, int round);
