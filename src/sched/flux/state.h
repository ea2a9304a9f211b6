/* From what Flux says to the states of a job's members. */
#pragma once

#include "sched/flux/ids.h"
#include "store/job.h"

#define FLUX_ROW_FORMAT                                                                            \
    "{runtime:.0f}|{duration:.0f}|{nnodes}|{annotations.sched.t_estimate}|{queue}|"                \
    "{id.f58plain}|{status}|{returncode}|{urgency}|{dependencies}|{nodelist}|{exception.type}|{"   \
    "exception.note}"

/* Rows of FLUX_ROW_FORMAT. */
void flux_apply_rows(const char *text, Job *const *jobs, size_t count);
/* Takes `id` for the job, or one of its members, if the jobspec has the job's tag. */
void flux_adopt(Job *job, const char *id, const char *jobspec);
