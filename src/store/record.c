#include "store/record.h"

#include "util/mem.h"
#include "util/value.h"

#include <stdlib.h>
#include <string.h>

/* The job's fields that are text. */
static const struct {
    const char *key;
    size_t offset;
    bool required;
} texts[] = {
    {"tag", offsetof(Job, tag), true},
    {"site", offsetof(Job, site), true},
    {"target", offsetof(Job, target), true},
    {"name", offsetof(Job, name), true},
    {"id", offsetof(Job, id), false},
    {"ssh", offsetof(Job, route.ssh), false},
    {"rest", offsetof(Job, route.rest), false},
    {"cluster", offsetof(Job, route.setting), false},
    {"folder", offsetof(Job, folder), true},
    {"user", offsetof(Job, user), true},
    {"output", offsetof(Job, output), true},
    {"error", offsetof(Job, error), false},
    {"indices", offsetof(Job, indices), false},
    {"cases", offsetof(Job, cases), false},
    {"case_output", offsetof(Job, case_output), false},
    {"case_error", offsetof(Job, case_error), false},
    {"case_results", offsetof(Job, case_results), false},
    {"federated", offsetof(Job, route.federated), false},
    {"controller", offsetof(Job, controller), false},
    {"command", offsetof(Job, origin.command), false},
    {"request", offsetof(Job, origin.request), false},
    {"typed_target", offsetof(Job, origin.target), false},
    {"submitted_from", offsetof(Job, origin.folder), false},
    {"commit", offsetof(Job, origin.commit), false},
    {"environment", offsetof(Job, origin.environment), false},
    {"first_try", offsetof(Job, origin.first_try), false},
    {"first_run", offsetof(Job, origin.first_run), false},
    {"earlier_indices", offsetof(Job, origin.earlier_indices), false},
    {"script", offsetof(Job, origin.script), false},
    {"table", offsetof(Job, origin.table), false},
};

/* The sizes that it asked for. */
static const struct {
    const char *key;
    size_t offset;
} sizes[] = {
    {"asked_time", offsetof(Job, origin.time)},
    {"asked_nodes", offsetof(Job, origin.nodes)},
    {"asked_tasks", offsetof(Job, origin.tasks)},
    {"asked_cpus_per_node", offsetof(Job, origin.cpus_per_node)},
    {"asked_gpus_per_node", offsetof(Job, origin.gpus_per_node)},
    {"asked_memory_per_node", offsetof(Job, origin.memory_per_node)},
};

/* JSON holds only UTF-8 and a path may hold any bytes, so such a one is kept as {"hex": ...}. */
static json_t *from_bytes(const char *text)
{
    if (text_is_utf8(text))
        return json_string(text);

    Buffer hex = {0};
    for (size_t i = 0; text[i]; i++)
        buffer_format(&hex, "%02x", (unsigned char)text[i]);
    return json_pack("{ss}", "hex", buffer_text(&hex));
}

static const char *to_bytes(const json_t *value)
{
    const char *hex = json_string_value(json_object_get(value, "hex"));
    if (!hex)
        return json_string_value(value);

    Buffer bytes = {0};
    for (; hex[0] && hex[1]; hex += 2) {
        char pair[] = {hex[0], hex[1], '\0'};
        buffer_add_char(&bytes, (char)strtol(pair, NULL, 16));
    }
    return buffer_text(&bytes);
}

static void add_if_known(json_t *object, const char *key, Number number)
{
    if (is_set(number))
        json_object_set_new(object, key, json_integer(number));
}

static json_t *from_member(const Member *member)
{
    json_t *stored = json_object();
    json_object_set_new(stored, "index", json_number_or_null(member->index));
    if (member->id)
        json_object_set_new(stored, "id", json_string(member->id));
    json_object_set_new(stored, "state", json_string(state_names[member->state]));
    json_object_set_new(stored, "status", json_number_or_null(member->status));

    if (member->reason)
        json_object_set_new(stored, "reason", json_string(member->reason));
    if (member->host)
        json_object_set_new(stored, "host", json_string(member->host));
    if (member->interrupted)
        json_object_set_new(stored, "interrupted", json_true());
    if (member->approximate)
        json_object_set_new(stored, "approximate", json_true());

    add_if_known(stored, "elapsed", member->elapsed);
    add_if_known(stored, "time_limit", member->time_limit);
    add_if_known(stored, "nodes", member->nodes);
    if (member->node_list)
        json_object_set_new(stored, "node_list", json_string(member->node_list));
    return stored;
}

/* Members of which nothing is known are left out, since `indices` gives them. */
static json_t *from_members(const Job *job)
{
    json_t *members = json_array();
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (member->id || member->state != STATE_UNSEEN)
            json_array_append_new(members, from_member(member));
    }
    return members;
}

json_t *record_from_job(const Job *job)
{
    json_t *record = json_object();
    json_object_set_new(record, "format", json_integer(RECORD_FORMAT));
    json_object_set_new(record, "scheduler", json_string(job->scheduler->name));
    json_object_set_new(record, "submitted", json_integer(job->submitted));
    json_object_set_new(record, "poll_seconds", json_number_or_null(job->poll_seconds));
    json_object_set_new(record, "chain", json_boolean(job->chain));
    json_object_set_new(record, "last_link_decides", json_boolean(job->last_link_decides));
    json_object_set_new(record, "sent", json_number_or_null(job->sent));
    json_object_set_new(record, "asked", json_number_or_null(job->asked));
    json_object_set_new(record, "final", json_boolean(job->final));

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = *(const char *const *)((const char *)job + texts[i].offset);
        if (text)
            json_object_set_new(record, texts[i].key, from_bytes(text));
    }

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Number size = *(const Number *)((const char *)job + sizes[i].offset);
        json_object_set_new(record, sizes[i].key, json_number_or_null(size));
    }

    if (job->foreign)
        json_object_set_new(record, "foreign", json_true());
    if (job->case_counts && job_is_over(job))
        json_object_set_new(record, "case_counts", json_string(job->case_counts));
    if (job->cases_timed_out && job_is_over(job))
        json_object_set_new(record, "cases_timed_out", json_true());

    json_object_set_new(record, "members", from_members(job));
    return record;
}

char *record_dump(const Job *job)
{
    json_t *record = record_from_job(job);
    char *text = json_dumps(record, JSON_COMPACT);
    json_decref(record);
    return text;
}

static Number number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? json_integer_value(value) : UNSET;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static bool read_state(const char *name, State *state)
{
    for (State candidate = 0; candidate < STATE_COUNT; candidate++) {
        if (text_equal(state_names[candidate], name)) {
            *state = candidate;
            return true;
        }
    }
    return false;
}

static bool read_member(const json_t *stored, Job *job, Error *error)
{
    Member *member = job_member(job, number_at(stored, "index"));
    if (!member || !read_state(text_at(stored, "state"), &member->state))
        return FAIL(error, STATUS_USAGE, "its members are damaged");

    member->id = text_at(stored, "id");
    member->status = number_at(stored, "status");
    member->reason = text_at(stored, "reason");
    member->host = text_at(stored, "host");
    member->interrupted = flag_at(stored, "interrupted");
    member->approximate = flag_at(stored, "approximate");
    member->elapsed = number_at(stored, "elapsed");
    member->time_limit = number_at(stored, "time_limit");
    member->nodes = number_at(stored, "nodes");
    member->node_list = text_at(stored, "node_list");
    return true;
}

static bool read_members(const json_t *record, Job *job, Error *error)
{
    if (!job_make_members(job, error))
        return false;

    const json_t *members = json_object_get(record, "members");
    for (size_t i = 0; i < json_array_size(members); i++)
        if (!read_member(json_array_get(members, i), job, error))
            return false;
    return true;
}

static bool read_texts(const json_t *record, Job *job, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = to_bytes(json_object_get(record, texts[i].key));
        if (!text && texts[i].required && !job->foreign)
            return FAIL(error, STATUS_USAGE, "it has no '%s'", texts[i].key);

        *(const char **)((char *)job + texts[i].offset) = text;
    }
    return true;
}

bool record_parse(const char *text, Job *job, Error *error)
{
    json_error_t syntax;
    const json_t *record = json_loads(text, 0, &syntax);
    if (!record)
        return FAIL(error, STATUS_USAGE, "%s", syntax.text);
    if (number_at(record, "format") > RECORD_FORMAT)
        return FAIL(error, STATUS_USAGE, "its format needs a newer hpcgen");

    *job = (Job){.scheduler = scheduler_named(text_at(record, "scheduler")),
                 .submitted = number_at(record, "submitted"),
                 .poll_seconds = number_at(record, "poll_seconds"),
                 .chain = flag_at(record, "chain"),
                 .last_link_decides = flag_at(record, "last_link_decides"),
                 .sent = number_at(record, "sent"),
                 .asked = number_at(record, "asked"),
                 .final = flag_at(record, "final"),
                 .foreign = flag_at(record, "foreign"),
                 .case_counts = text_at(record, "case_counts"),
                 .cases_timed_out = flag_at(record, "cases_timed_out")};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        *(Number *)((char *)job + sizes[i].offset) = number_at(record, sizes[i].key);

    if (!read_texts(record, job, error))
        return false;
    if (!job->scheduler || !scheduler_has_queue(job->scheduler))
        return FAIL(error, STATUS_USAGE, "it names no scheduler");
    if (job->route.rest && !job->scheduler->rest_driver)
        return FAIL(error, STATUS_USAGE, "it has 'rest', and %s has no REST service",
                    job->scheduler->title);

    job->reached = job->route;
    return read_members(record, job, error);
}
