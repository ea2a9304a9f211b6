/* Which members or packed cases a rerun runs. */
#pragma once

#include "job/request.h"
#include "store/job.h"

typedef struct {
    /* Its states are fresh. */
    const Job *job;
    bool failed_only;
    /* The indices that only earlier runs have are meant too. */
    bool means_sweep;
    /* The recorded request, which gets the indices. */
    Request *request;
    /* The options that were typed. A --table among them gets its rows. */
    Request *changes;
    Strings *notes;
} RerunChoice;

typedef struct {
    /* With --failed and nothing left to run: the job itself, or a later try at its failures. */
    const Job *succeeded_in;
    /* Earlier runs of the sweep were taken into account. */
    bool spans_runs;
    /* As in JobOrigin. */
    const char *first_try;
    const char *earlier_indices;
} RerunMembers;

bool rerun_members_choose(const RerunChoice *choice, RerunMembers *members, Error *error);
