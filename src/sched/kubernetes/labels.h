/* The labels and annotations by which hpcgen's Jobs and pods are known. */
#pragma once

/* Kubernetes sets these. */
#define LABEL_JOB_NAME "batch.kubernetes.io/job-name"
#define LABEL_JOB_UID "batch.kubernetes.io/controller-uid"
#define LABEL_INDEX "batch.kubernetes.io/job-completion-index"
#define LABEL_HOST "kubernetes.io/hostname"

#define LABEL_MANAGER "app.kubernetes.io/managed-by"
/* The tag of the job's record. */
#define LABEL_TAG "hpcgen-tag"
/* The Job runs this payload. Its pods, if there are several, test one node each. */
#define LABEL_PAYLOAD "hpcgen-payload"
/* The pod runs a script, and not the user's program alone. */
#define LABEL_SCRIPT "hpcgen-script"
#define ANNOTATION_CANCELLED "hpcgen-cancelled"
/* The nodes that each such pod may have, as `a,c;b,d`. */
#define ANNOTATION_NODES "hpcgen-nodes"

/* A pod's script prints this line first, so a log without it has lost its start. */
#define FIRST_LINE "hpcgen-log-start"
/* As in templates/site.mustache. */
#define RESULT_PREFIX "hpcgen-result: "
