/* From what Kubernetes says of a Job and its pods, to the states of hpcgen's job. */
#pragma once

#include "sched/kubernetes/objects.h"

enum {
    /* With this status a payload says that it has no verdict. */
    NO_VERDICT = 3
};

/* The reason of a member for which Kubernetes has made no pod, though it could have. */
#define REASON_NO_POD "its pod has not been made yet"

/* The pod's container has started, so it has a log. */
bool kubernetes_pod_has_run(const Pod *pod);
/* The kubelet would try for as long as the time limit allows, and never succeed. */
bool kubernetes_pod_cannot_start(const Pod *pod);
/* It has started, or its pod went before hpcgen could see that. */
bool kubernetes_may_have_run(const Member *member);
/* Its time limit came before its container had started. */
bool kubernetes_pod_timed_out_early(const Pod *pod);
/* A member for each of the Job's pods, with no index. */
Member *kubernetes_pod_states(const ListedJob *listed);
void kubernetes_apply(const ListedJob *listed, Job *job);
