/* The cases of a packed job, as the members of an array. */
#pragma once

#include "store/job.h"

/* A copy of the job whose members are all of its cases, with their states, times and logs. It is
 * only to be shown. `*cases` is NULL if there are no results to read them from. */
bool cases_as_members(const Job *packed, const Job **cases, Error *error);
/* Reads the results into `case_rows`, unless they are there, so that one reading serves a whole
 * round. Sets `case_counts` and `cases_timed_out`, which stay as they are if there are no results.
 */
void cases_count(Job *packed);
/* As job_named_part, but cases that were named are the members of the copy. */
const Job *cases_named_part(const Job *job);
