/* Waiting for a job, for `wait`, `submit --wait` and `logs -f`. */
#pragma once

#include "store/job.h"

typedef struct {
    /* Each poll replaces it with a new copy. */
    Job *job;
    /* What was named of it, as of the latest poll. */
    const Job *part;
    /* Its cases are named as part of a sweep, which is not over before the packed job is. */
    bool awaits_whole_job;
    int round;
    /* The scheduler has answered at least once, so a failure is likely to pass. */
    bool reached;
    /* How many polls in a row have failed, and when the first of them did. */
    int failures;
    Seconds failing_since;
    /* That part has ended, and no more is to be learnt by asking. */
    bool done;
    /* The user has been told why it cannot start. */
    bool told_of_block;

    /* The job as its record had it at `version`, from which each round starts. */
    Job *base;
    Number version;
    /* Where the memory of the base, and that of the round, starts. Of several watches that are
     * polled together, the first has these for all. */
    void *base_mark;
    void *round_mark;
} Watch;

/* One query. It first frees all that was allocated since the one before. Fails only when the
 * scheduler has been out of reach for too long, or is another cluster's. */
bool watch_poll(Watch *watch, Error *error);
/* The same for several, with one query for each cluster. */
bool watch_poll_all(Watch *watches, size_t count, Error *error);
/* One for each job. */
Watch *watch_each(const Jobs *jobs);
bool watch_all_are_done(const Watch *watches, size_t count);
/* The job whose site allows the fewest queries. */
const Job *watch_slowest(const Watch *watches, size_t count);
/* From here on, Ctrl-C says that the job goes on. */
void watch_explain_interrupt(const Job *job);
void watch_explain_interrupt_of_all(const Jobs *jobs);
/* `status` is the job's. `*job` becomes a copy that has its end. A job that has not succeeded
 * has its story told on stderr. */
bool waiting_for(Job **job, bool just_submitted, int *status, Error *error);
/* The same, with the highest of their statuses. */
bool waiting_for_all(Jobs *jobs, int *status, Error *error);
