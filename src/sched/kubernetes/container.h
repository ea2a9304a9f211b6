/* The one container of a job's pod. */
#pragma once

#include "job/plan.h"

#include <jansson.h>

#define SHARED_MEMORY_VOLUME "shm"

/* `script` and `names` are as in Writer's `wrap`. */
bool kubernetes_container(const Plan *plan, const char *script, const json_t *names,
                          json_t **container, Error *error);
/* The user's program is the pod's command, with no script, so the image needs no shell. */
bool kubernetes_runs_directly(const Plan *plan);
/* The memory that the pod asks for, such as `230Gi`; NULL if it asks for none. */
const char *kubernetes_memory(const Plan *plan);
