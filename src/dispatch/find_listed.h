/* Finding jobs with their schedulers' help: foreign jobs by id, and any job by its name. */
#pragma once

#include "dispatch/place.h"
#include "store/store.h"

/* A name that the user gave, in its parts, and what it means. */
typedef struct {
    const char *typed;
    /* What stands before a colon, or NULL; and the rest. */
    const char *site;
    const char *whole;
    /* The rest without `_INDEX`, and that index. With none, they are `whole` and UNSET. */
    const char *stem;
    Number index;

    /* NULL until it is found. If `whole` found it, `index` is then UNSET. */
    Job *job;
} JobName;

/* What the searches of one command share. */
typedef struct {
    /* The command acts on the job, so a cluster that does not answer leaves the name in doubt. */
    bool acts;
    /* The records that are not in the archive. */
    Jobs recent;
    /* The user has named a job on `here`, which means these clusters. */
    bool names_here;
    Places here;
    Strings notes;
} Finder;

/* As job_is_on_site, but `here` is this machine's cluster, whatever the record calls its own. */
bool finder_is_on_site(const Finder *finder, const Job *job, const char *site);
/* One of the recent records has this very name. */
bool finder_knows_name(const Finder *finder, const char *site, const char *name);
/* Looks for the foreign jobs that those which are not found yet mean as ids. Each cluster is asked
 * once for all that name the same site. */
bool finder_find_ids(Finder *finder, JobName *wanted, size_t count, Error *error);
/* Looks for the job, recorded or foreign, that it means as a name. Finding none is no failure. */
bool finder_find_name(Finder *finder, JobName *wanted, Error *error);
/* The same among the recent records alone, as they stand. */
bool finder_find_recorded_name(Finder *finder, JobName *wanted, Error *error);
