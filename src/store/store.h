/* Job records. Several processes on several machines may use them at once. */
#pragma once

#include "store/job.h"

const char *store_new_tag(void);
/* Records the intent to submit, with the script. */
bool store_add(const Job *job, const char *script, Error *error);
const char *store_script_path(const Job *job);
/* A number that changes whenever the record is written or moved. */
Number store_version(const Job *job);
/* Takes in what other processes have recorded since the job was read. */
void store_reload(Job *job);
/* As store_reload, and then writes the result. */
bool store_update(Job *job, Error *error);
/* For a job that was certainly not made. */
void store_remove(const Job *job);

/* For a job that another process may still be submitting. */
void store_ask_to_cancel(const Job *job);
bool store_cancel_is_asked(const Job *job);

/* Oldest first. */
bool store_list(bool with_archive, Jobs *jobs, Error *error);
/* The recent records but the job's own, which for a large array takes long to read. */
bool store_list_others(const Job *job, Jobs *jobs, Error *error);
/* The jobs that have `id` as their id or tag, oldest first. `site` is a site or a target, or NULL
 * for any. `recent` is the list without the archive, which one command need read only once. */
bool store_find(const Jobs *recent, const char *site, const char *id, Jobs *found, Error *error);
/* Takes all but the latest ended jobs out of `jobs`, and archives those that are final. */
void store_tidy(Jobs *jobs);
