#include "sched/kubernetes/objects.h"

#include "sched/kubernetes/labels.h"
#include "util/mem.h"

#include <string.h>
#include <time.h>

typedef enum {
    COLUMN_KIND,
    COLUMN_NAME,
    COLUMN_TAG,
    COLUMN_PAYLOAD,
    COLUMN_CANCELLED,
    COLUMN_NODE_GROUPS,
    COLUMN_SUSPENDED,
    COLUMN_GENERATION,
    COLUMN_SCRIPT,
    COLUMN_NODE,
    COLUMN_DELETED,
    COLUMN_INDEX,
    COLUMN_STATUS,
    COLUMN_COUNT,
} Column;

/* Whole objects would bring each pod's copy of the script. */
static const char row_format[] =
    "--output=jsonpath={range .items[*]}{.kind}|{.metadata.name}|"
    "{.metadata.labels." LABEL_TAG "}|{.metadata.labels." LABEL_PAYLOAD "}|"
    "{.metadata.annotations." ANNOTATION_CANCELLED "}|{.metadata.annotations." ANNOTATION_NODES "}|"
    "{.spec.suspend}|{.metadata.generation}|"
    "{.metadata.labels." LABEL_SCRIPT "}|"
    "{.spec.nodeName}|{.metadata.deletionTimestamp}|"
    "{.metadata.annotations.batch\\.kubernetes\\.io/job-completion-index}|{.status}{\"\\n\"}{end}";

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static const json_t *status_of(const char *const *row)
{
    const json_t *status = json_loads(row[COLUMN_STATUS], 0, NULL);
    return status ? status : json_object();
}

static void read_job(const char *const *row, ListedJob *job)
{
    job->name = row[COLUMN_NAME];
    job->node_groups = unless_empty(row[COLUMN_NODE_GROUPS]);
    job->is_cancelled = *row[COLUMN_CANCELLED] != '\0';
    job->is_suspended = text_equal(row[COLUMN_SUSPENDED], "true");
    job->generation = driver_number(row[COLUMN_GENERATION]);
    job->status = status_of(row);
}

static void read_pod(const char *const *row, ListedJob *job)
{
    size_t index = (size_t)number_or(driver_number(row[COLUMN_INDEX]), 0);
    if (index >= job->pod_count)
        return;

    /* After a suspension, a pod that is going may be listed beside the one in its place. */
    if (job->pods[index].status && *row[COLUMN_DELETED])
        return;

    job->pods[index] = (Pod){.name = row[COLUMN_NAME],
                             .node = unless_empty(row[COLUMN_NODE]),
                             .deadline = kubernetes_time(row[COLUMN_DELETED]),
                             .runs_script = *row[COLUMN_SCRIPT] != '\0',
                             .status = status_of(row)};
}

size_t kubernetes_pod_count(const Job *job)
{
    return job->indices ? job->member_count : (size_t)number_max(job->origin.nodes, 1);
}

bool kubernetes_list(const Kubectl *kubectl, Job *const *jobs, size_t count, ListedJob **listed,
                     Reply *reply, Error *error)
{
    Strings tags = {0};
    json_t *positions = json_object();
    for (size_t i = 0; i < count; i++) {
        strings_add(&tags, jobs[i]->tag);
        json_object_set_new(positions, jobs[i]->tag, json_integer((json_int_t)i));
    }

    /* The Jobs are listed first, so a pod is never older than what its Job says of it. */
    const char *selector =
        text_format("--selector=" LABEL_TAG " in (%s)", strings_join(&tags, ","));
    if (!kubectl_ask(kubectl, STRINGS("get", "jobs.batch,pods", selector, row_format), reply,
                     error))
        return false;

    *listed = mem_alloc(count * sizeof **listed);
    for (size_t i = 0; i < count; i++) {
        size_t pod_count = kubernetes_pod_count(jobs[i]);
        (*listed)[i] =
            (ListedJob){.pods = mem_alloc(pod_count * sizeof(Pod)), .pod_count = pod_count};
    }

    for (const char *line = buffer_text(&reply->out); line; line = text_next_line(line)) {
        const char *row[COLUMN_COUNT];
        if (!driver_split_row(line, row, COLUMN_COUNT))
            continue;

        const json_t *position = json_object_get(positions, row[COLUMN_TAG]);
        if (!position)
            continue;

        ListedJob *job = &(*listed)[json_integer_value(position)];
        job->payload = unless_empty(row[COLUMN_PAYLOAD]);
        if (text_equal(row[COLUMN_KIND], "Job"))
            read_job(row, job);
        else
            read_pod(row, job);
    }
    return true;
}

Seconds kubernetes_time(const char *text)
{
    struct tm date = {0};
    if (!text || !strptime(text, "%Y-%m-%dT%H:%M:%S", &date))
        return 0;
    return number_max(timegm(&date), 0);
}

const char *kubernetes_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const json_t *kubernetes_condition(const json_t *status, const char *type)
{
    const json_t *list = json_object_get(status, "conditions");
    for (size_t i = 0; i < json_array_size(list); i++)
        if (text_equal(kubernetes_text(json_array_get(list, i), "type"), type))
            return json_array_get(list, i);
    return NULL;
}

const json_t *kubernetes_container_state(const Pod *pod, const char *state)
{
    /* The cluster may have added containers of its own. */
    const json_t *containers = json_object_get(pod->status, "containerStatuses");
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *container = json_array_get(containers, i);
        if (text_equal(kubernetes_text(container, "name"), "job"))
            return json_object_get(json_object_get(container, "state"), state);
    }
    return NULL;
}
