/* Jobs and their pods, as one call to kubectl lists them. */
#pragma once

#include "sched/kubernetes/kubectl.h"

#include <jansson.h>

typedef struct {
    const char *name;
    /* NULL until it has a node. */
    const char *node;
    /* For a pod that is being deleted, when it should be gone; else 0. */
    Seconds deadline;
    /* Otherwise the user's program is its command. */
    bool runs_script;
    /* NULL if there is no such pod. */
    const json_t *status;
    /* How a pod that is gone had ended, if its transcript says so; or NULL. */
    const Member *known_end;
} Pod;

typedef struct {
    /* NULL if there is no such Job. Its pods may have been left. */
    const char *name;
    /* NULL unless it runs a payload. */
    const char *payload;
    /* As ANNOTATION_NODES has them; or NULL. */
    const char *node_groups;
    bool is_cancelled;
    bool is_suspended;
    /* How many versions its spec has had. */
    Number generation;
    /* Why its image could not be pulled, if the pods no longer say so; or NULL. */
    const char *pull_error;
    const json_t *status;
    /* One for each completion, by its index. */
    Pod *pods;
    size_t pod_count;
} ListedJob;

/* One for each member of an array, or for each node of a payload. */
size_t kubernetes_pod_count(const Job *job);
/* Gives a ListedJob for each of `jobs`, which are found by their tags. */
bool kubernetes_list(const Kubectl *kubectl, Job *const *jobs, size_t count, ListedJob **listed,
                     Reply *reply, Error *error);

/* Since 1970; 0 for NULL, and for the time of a container that never started. */
Seconds kubernetes_time(const char *text);
/* The text under a key of an object that may be NULL; or NULL. */
const char *kubernetes_text(const json_t *object, const char *key);
/* The condition of this type in a status; or NULL. */
const json_t *kubernetes_condition(const json_t *status, const char *type);
/* The `waiting`, `running` or `terminated` of the pod's container; NULL if it is in another state.
 */
const json_t *kubernetes_container_state(const Pod *pod, const char *state);
