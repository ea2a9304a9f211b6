/* The routes by which a job's scheduler may be reached. A home can be shared by several clusters
 * and a laptop, so the route of the submission need not hold on this machine. */
#pragma once

#include "store/job.h"

/* In the order in which they are tried. */
typedef enum {
    WAY_RECORDED,
    /* The scheduler's commands here, as this process's environment aims them. */
    WAY_HERE,
    /* The site's `ssh` in config.yaml. */
    WAY_CONFIGURED,
    WAY_COUNT,
} Way;

/* False if the job has no such route, or an earlier way is the same. */
bool reach_route(const Job *job, Way way, Route *route);
