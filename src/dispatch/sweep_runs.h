/* A rerun may have only some indices of a sweep. The sweep is then the latest run of each index. */
#pragma once

#include "store/job.h"

/* An array or a packed job, but no chain. */
bool sweep_is_one(const Job *job);
/* The job's own indices and its `earlier_indices`, with the latest limit on how many run. */
Range sweep_indices(const Job *job);
/* The job has fewer indices than that. */
bool sweep_is_partly_in(const Job *job);

/* Of `records`, which are oldest first, those that have the latest run of an index that `job`
 * lacks. They are copies, oldest first too, and each has those indices as its `named`. It fails if
 * some index has no record. */
bool sweep_earlier_among(const Jobs *records, const Job *job, Jobs *runs, Error *error);
/* The same among all records. */
bool sweep_recorded_runs(const Job *job, Jobs *runs, Error *error);
/* As that, with fresh states. */
bool sweep_earlier_runs(const Job *job, Jobs *runs, Error *error);
/* No later run has taken any index of this one. */
bool sweep_names_all_of(const Job *run);
/* Those of its named indices that have not succeeded, or not yet. */
Range sweep_not_succeeded(const Job *run);
/* Copies of the runs that have such indices, in which only those are named. */
Jobs sweep_left_behind(const Jobs *earlier);
/* Those of the job's `indices` whose latest run is a later job's, and has succeeded. */
Range sweep_succeeded_since(const Job *job, const Range *indices);
/* The indices that are named in any of the runs. */
Range sweep_named_indices(const Jobs *runs);

/* "index 2" or "indices 3-4,7". */
const char *sweep_indices_text(const Range *indices);
/* Says what sweep_left_behind has found, and what to do about it. */
const char *sweep_left_behind_text(const Job *job, const Jobs *runs);
/* For a job that is meant by itself, adds that text if anything is known to be left behind. */
void sweep_remind(const Job *job, Strings *notes);
