/* Records what a job was made from, for `status JOB` and `rerun`.
 *
 * `origin.request` holds the values of --env and --setup, which may be secrets. So it must never be
 * printed, and `status --json` must leave out the record's key "request". The same goes for the
 * contents of the kept script. Every other field, and the paths of the copies, can be shown.
 *
 * `origin.commit` is as git_commit gives it. The copies are kept/TAG.sh and kept/TAG.table among
 * the records. Only the user can read them, and they stay in place when the record is archived. */
#pragma once

#include "job/plan.h"
#include "store/job.h"

/* Fills in the job's origin, but for what a rerun may take over. The job has its tag, and no record
 * yet. No file is made. */
void origin_record(const Plan *plan, const char *target, Job *job);
/* Makes the copies, just before the job is sent. After a failure there are none. */
bool origin_keep(const Plan *plan, const char *script, const Job *job, Error *error);
/* Removes them, for a job that was certainly not made. */
void origin_discard(const Job *job);

/* The recorded request, as job_file_read would give it, with the kept copy as its table.
 * Fails for a record that has none. */
bool origin_request(const Job *job, Request *request, Error *error);
/* The file that was the job's --table, if it has changed since; else NULL. */
const char *origin_edited_table(const Job *job);

/* The tag that a job shares with all of its reruns, and with theirs. NULL for a foreign job. */
const char *origin_first_run(const Job *job);

/* A job and the reruns of its failures, and of theirs, are tries at one piece of work. */
const char *origin_first_try(const Job *job);
/* All of them, with the oldest first. */
Jobs origin_tries(const Job *job);
/* The latest, if that came after `job`; else NULL. The archive takes long to read. */
Job *origin_later_try(const Job *job, bool with_archive);
