/* Why a job waits for nodes. Flux lists it alike whether they are busy, down, or in a stopped
 * queue. */
#pragma once

#include "store/job.h"

/* As `explain_waits` in Driver. */
void flux_explain_waits(const Route *route, Job *const *jobs, size_t count);
