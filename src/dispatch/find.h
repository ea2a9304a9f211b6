/* From the names that a user gives jobs to their records. */
#pragma once

#include "store/store.h"

typedef enum {
    /* After a submit that made no job, `last` is the job before it, with a note. */
    FIND_TO_SHOW,
    /* There it is refused, since the user may mean the job that was not made. */
    FIND_TO_ACT,
} FindPurpose;

/* The one job that each name means, each once. A name is `last`, an id, a tag or a job's name, and
 * may have `SITE:` before it and `_INDEX` after it.
 *
 * The indices are in the job's `named`, which job_names_index and job_named_part read. A job that
 * hpcgen did not submit is `foreign`; one that is named alone, to be shown, has been through
 * follow_describe. The states are not fresh until follow_refresh. */
bool find_jobs(const Strings *names, FindPurpose purpose, Jobs *jobs, Error *error);
/* As that, for an id or a name on this site, and among the records alone. `*job` is NULL if there
 * is no such job. It fails only for a name that is in doubt, or lacks the index. */
bool find_recorded(const char *site, const char *id, Job **job, Error *error);
