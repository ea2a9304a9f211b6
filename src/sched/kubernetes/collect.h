/* The Driver's `collect`: adds what pods have printed to their transcripts, and makes the copies in
 * the job's folder from those. */
#pragma once

#include "sched/driver.h"

bool kubernetes_collect(const Route *route, const Job *job, bool follows, CopiedFiles *copied,
                        Error *error);
