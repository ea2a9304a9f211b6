#include "sched/kubernetes/payload.h"

#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/state.h"
#include "util/value.h"

#include <string.h>

enum {
    /* Enough for every figure that a payload writes, and too few to show a double's error. */
    RESULT_DIGITS = 12
};

typedef struct {
    Buffer log;
    /* The pods' results so far, as one; or NULL. */
    json_t *result;
    /* For each pod with no result, a row as the `nodes` of a result has them. */
    json_t *silent_rows;
    /* The names of nodes. */
    Strings failed;
    Strings unjudged;
    Strings silent;
    Strings repeated;
    Strings seen;
} Judging;

/* Adds the text for the user to `log`, and returns the result; or NULL. */
static json_t *split_log(const Transcript *pod, Buffer *log)
{
    Buffer text = transcript_text(&pod->bytes);
    Buffer result = {0};
    for (const char *line = buffer_text(&text); line && *line; line = text_next_line(line)) {
        size_t length = strcspn(line, "\n");
        if (text_starts_with(line, RESULT_PREFIX))
            buffer_add_bytes(&result, line + strlen(RESULT_PREFIX), length - strlen(RESULT_PREFIX));
        else
            buffer_add_bytes(log, line, line[length] ? length + 1 : length);
    }
    return json_loads(buffer_text(&result), 0, NULL);
}

static void merge_result(Judging *judging, json_t *result)
{
    if (!judging->result) {
        judging->result = result;
        return;
    }

    json_array_extend(json_object_get(judging->result, "nodes"), json_object_get(result, "nodes"));
    json_array_extend(json_object_get(judging->result, "devices"),
                      json_object_get(result, "devices"));
}

/* NULL for a pod that has ended well. */
static const char *end_text(const Member *end)
{
    if (end->reason)
        return end->reason;
    if (end->state == STATE_CANCELLED)
        return "it was cancelled";
    return end->status != 0 ? text_format("it ended with status %lld", end->status) : NULL;
}

static void judge_pod(Judging *judging, const Transcript *pod, const char *name, json_t *result)
{
    const Member *end = &pod->end;
    bool was_stopped = end->state == STATE_UNKNOWN || end->state == STATE_CANCELLED;
    bool has_no_verdict = was_stopped || end->status == NO_VERDICT;
    bool has_failed = !has_no_verdict && end->status != 0;
    if (has_failed)
        strings_add_once(&judging->failed, name);
    else if (has_no_verdict || pod->is_cut ||
             text_equal(kubernetes_text(result, "verdict"), "none"))
        strings_add_once(&judging->unjudged, name);

    if (strings_contain(&judging->seen, name))
        strings_add_once(&judging->repeated, name);
    strings_add(&judging->seen, name);

    if (result) {
        merge_result(judging, result);
        return;
    }

    const char *reason = end_text(end) ? end_text(end) : "its result was lost";
    strings_add_once(&judging->silent, name);
    json_array_append_new(judging->silent_rows,
                          json_pack("{sososs}", "host", json_text(name), "reason",
                                    json_text(reason), "verdict", has_failed ? "fail" : "none"));
}

/* Adds it to the log, and returns it as a result spells it. */
static const char *judge(Judging *judging, size_t count)
{
    Buffer *log = &judging->log;
    if (judging->failed.count > 0) {
        buffer_format(log, "FAIL: %zu of %zu nodes: %s\n", judging->failed.count, count,
                      strings_join(&judging->failed, ", "));
        return "fail";
    }

    if (judging->repeated.count > 0) {
        buffer_format(log,
                      "No verdict: the %zu pods were not on different nodes; several ran on %s\n",
                      count, strings_join(&judging->repeated, ", "));
        return "none";
    }

    /* Some payloads make no result at all. */
    Strings *unjudged = &judging->unjudged;
    for (size_t i = 0; judging->result && i < judging->silent.count; i++)
        strings_add_once(unjudged, judging->silent.items[i]);
    if (unjudged->count > 0) {
        buffer_format(log, "No verdict for %zu of %zu nodes: %s\n", unjudged->count, count,
                      strings_join(unjudged, ", "));
        return "none";
    }

    buffer_format(log, "PASS: all %zu nodes\n", count);
    return "pass";
}

/* False if a pod has not ended. */
static bool add_sections(Judging *judging, const Transcript *pods, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Transcript *pod = &pods[i];
        if (!pod->pod && !pod->is_closed)
            return false;

        const char *name = pod->node ? pod->node : text_format("pod %zu", i + 1);
        buffer_format(&judging->log, "== %s ==\n", name);
        json_t *result = split_log(pod, &judging->log);
        if (!pod->is_closed)
            return false;

        if (end_text(&pod->end))
            buffer_format(&judging->log, "[hpcgen: %s]\n", end_text(&pod->end));
        buffer_add_char(&judging->log, '\n');
        judge_pod(judging, pod, name, result);
    }
    return true;
}

PayloadOutput kubernetes_payload_output(const Transcript *pods, size_t count)
{
    Judging judging = {.silent_rows = json_array()};
    json_t *result = NULL;
    if (count == 1) {
        result = split_log(pods, &judging.log);
    } else if (add_sections(&judging, pods, count)) {
        result = judging.result;
        json_object_set_new(result, "verdict", json_string(judge(&judging, count)));
        json_array_extend(json_object_get(result, "nodes"), judging.silent_rows);
    }

    PayloadOutput output = {.log = judging.log};
    if (result)
        buffer_format(&output.result, "%s\n",
                      json_dumps(result, JSON_INDENT(1) | JSON_REAL_PRECISION(RESULT_DIGITS)));
    return output;
}
