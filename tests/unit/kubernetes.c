/* Ends of pods that the model cannot bring about, and verdicts over several nodes. Each status has
 * the form that the kubelet gives it, in
 * pkg/kubelet/{kubelet_pods.go,eviction/eviction_manager.go}. */
#include "suites.h"

#include "sched/kubernetes/kept.h"
#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/payload.h"
#include "sched/kubernetes/state.h"
#include "util/file.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define ENDED(phase, more, end)                                                                    \
    "{'phase': '" phase "', " more                                                                 \
    "'containerStatuses': [{'name': 'job', 'state': {'terminated': {" end                          \
    ", 'startedAt': '2027-01-02T08:00:00Z', 'finishedAt': '2027-01-02T08:01:05Z'}}}]}"
#define SUCCEEDED ENDED("Succeeded", "", "'exitCode': 0, 'reason': 'Completed'")
#define FAILED_WITH(status) ENDED("Failed", "", "'exitCode': " #status ", 'reason': 'Error'")
#define EVICTED                                                                                    \
    "'reason': 'Evicted', 'conditions': [{'type': 'DisruptionTarget', 'status': 'True', "          \
    "'message': "                                                                                  \
    "'The node was low on resource: memory. Threshold quantity: 100Mi.'}], "

#define RESUMED                                                                                    \
    "{'conditions': [{'type': 'Suspended', 'status': 'False', 'lastTransitionTime': "              \
    "'2027-01-02T07:00:00Z'}]}"
#define STARTED_LATER ENDED("Succeeded", "'startTime': '2027-01-02T07:00:01Z', ", "'exitCode': 0")

#define ON_ONE_NODE "No verdict: the 2 pods were not on different nodes; several ran on a\n"
#define START "[hpcgen: the start of this log is missing, since a node drops that of a long one]\n"
#define GAP "[hpcgen: the node began a new log here, and lines may be missing]\n"
#define CUT "[hpcgen: the log may end early, since it was gone before its end was copied]\n"

static json_t *parsed(const char *text)
{
    json_t *value = json_loads(text_replace(text, "'", "\""), 0, NULL);
    ck_assert_msg(value, "%s is no JSON", text);
    return value;
}

/* Each pod is its node, and its status. */
static ListedJob listed_with(const char *const (*pods)[2], size_t count)
{
    ListedJob listed = {.name = "job-x",
                        .status = json_object(),
                        .pods = mem_alloc(count * sizeof(Pod)),
                        .pod_count = count};
    for (size_t i = 0; i < count; i++)
        listed.pods[i] = (Pod){.name = "pod", .node = pods[i][0], .status = parsed(pods[i][1])};
    return listed;
}

static Member member_of(const ListedJob *listed)
{
    Job job = {.id = "job-x"};
    Error error;
    ck_assert(job_make_members(&job, &error));
    kubernetes_apply(listed, &job);
    return job.members[0];
}

/* clang-format off */
static const struct {
    const char *status;
    State state;
    Number exit_status;
    const char *reason;
} ends[] = {
    {SUCCEEDED, STATE_COMPLETED, 0, ""},
    {FAILED_WITH(7), STATE_FAILED, 7, ""},
    {ENDED("Failed", "", "'exitCode': 137, 'reason': 'OOMKilled'"), STATE_OUT_OF_MEMORY, 137, "it ran out of memory"},
    {ENDED("Succeeded", "", "'exitCode': 0, 'reason': 'OOMKilled'"), STATE_OUT_OF_MEMORY, 1, "it ran out of memory"},
    {ENDED("Failed", "'reason': 'DeadlineExceeded', ", "'exitCode': 0"), STATE_TIMED_OUT, 124, "it reached its time limit"},
    {"{'phase': 'Failed', 'reason': 'DeadlineExceeded'}", STATE_TIMED_OUT, 124, "its time ran out before its image was pulled and started"},
    {ENDED("Failed", EVICTED, "'exitCode': 0"), STATE_FAILED, 1, "it was evicted: The node was low on resource: memory"},
    {"{'phase': 'Failed', 'reason': 'UnexpectedAdmissionError', 'message': 'Allocate failed'}", STATE_FAILED, 1, "it could not start: Allocate failed"},
    {ENDED("Running", "", "'exitCode': 0"), STATE_RUNNING, UNSET, ""},
};

static const struct {
    const char *pods[2][2];
    /* The verdict in each pod's result; NULL for no result. */
    const char *verdicts[2];
    State state;
    Number exit_status;
    const char *last_line;
    const char *verdict;
} payloads[] = {
    {{{"a", SUCCEEDED}, {"b", SUCCEEDED}}, {"pass", "pass"}, STATE_COMPLETED, 0, "PASS: all 2 nodes\n", "pass"},
    {{{"a", SUCCEEDED}, {"b", FAILED_WITH(1)}}, {"pass", "fail"}, STATE_FAILED, 1, "FAIL: 1 of 2 nodes: b\n", "fail"},
    {{{"a", FAILED_WITH(3)}, {"b", FAILED_WITH(1)}}, {"none", NULL}, STATE_FAILED, 1, "== b ==\ntable\n[hpcgen: it ended with status 1]\n\nFAIL: 1 of 2 nodes: b\n", "fail"},
    {{{"a", SUCCEEDED}, {"b", FAILED_WITH(3)}}, {"pass", "none"}, STATE_FAILED, 3, "No verdict for 1 of 2 nodes: b\n", "none"},
    {{{"a", SUCCEEDED}, {"b", SUCCEEDED}}, {"none", "pass"}, STATE_COMPLETED, 0, "No verdict for 1 of 2 nodes: a\n", "none"},
    {{{"a", SUCCEEDED}, {"a", SUCCEEDED}}, {"pass", "pass"}, STATE_FAILED, 3, ON_ONE_NODE, "none"},
    {{{"a", SUCCEEDED}, {"a", SUCCEEDED}}, {"none", "none"}, STATE_FAILED, 3, ON_ONE_NODE, "none"},
    {{{"a", SUCCEEDED}, {"b", SUCCEEDED}}, {"pass", NULL}, STATE_COMPLETED, 0, "No verdict for 1 of 2 nodes: b\n", "none"},
};

static const struct {
    ListedJob job;
    const char *job_status;
    /* NULL for no pod. */
    const char *pod_status;
    bool is_deleted;
    State state;
    const char *reason;
} disturbances[] = {
    {{.name = "j", .is_suspended = true}, "{}", NULL, false, STATE_WAITING, "its Job is suspended"},
    {{.name = "j", .is_suspended = true}, "{}", FAILED_WITH(143), true, STATE_WAITING, "its Job is suspended"},
    {{.name = "j", .is_suspended = true}, "{'failed': 1}", FAILED_WITH(143), true, STATE_FAILED, "its pod was deleted"},
    {{.name = "j", .generation = 3}, RESUMED, STARTED_LATER, false, STATE_COMPLETED, "its Job was suspended and resumed"},
    {{.name = "j", .generation = 2}, RESUMED, STARTED_LATER, false, STATE_COMPLETED, NULL},
    {{0}, "{}", NULL, false, STATE_UNKNOWN, "its Job was deleted"},
    {{0}, "{}", SUCCEEDED, false, STATE_COMPLETED, NULL},
    {{0}, "{}", FAILED_WITH(143), true, STATE_CANCELLED, NULL},
    {{.name = "j", .pull_error = "denied"}, "{}", "{'phase': 'Failed', 'reason': 'DeadlineExceeded'}", false, STATE_FAILED, "its image could not be pulled: denied"},
};

/* In a reading, a digit stands for the timestamp of that second, and ^ for the script's first line.
 * A round with a NULL reading is the last, and finds the log gone. */
static const struct {
    struct {
        const char *reading;
        const char *streamed;
    } rounds[4];
    const char *text;
    enum { SCRIPT, PROGRAM } runs;
} logs[] = {
    {{{"1^\n2a\n", ""}, {"2a\n3b", ""}, {"3bc\n4d\n", ""}}, "a\nbc\nd\n", SCRIPT},
    {{{"1^\n2bar 100%\n4a\n", ""}, {"100%\n4a\n5b\n", ""}}, "bar 100%\na\nb\n", SCRIPT},
    {{{"1on stderr\n1^\n", ""}}, "on stderr\n", SCRIPT},
    {{{"1^\n2{}\n2y\n2y\n", ""}, {"2{}\n2y\n2y\n2y\n", ""}}, "{}\ny\ny\ny\n", SCRIPT},
    {{{"5the end\n", ""}}, START "the end\n", SCRIPT},
    {{{"", ""}, {"5the end\n", ""}}, START "the end\n", SCRIPT},
    {{{"", ""}}, START, SCRIPT},
    {{{"5the end\n", ""}}, "the end\n", PROGRAM},
    {{{"1^\n2y\n", ""}, {"5y\n6y\n", ""}}, "y\n" GAP "y\ny\n", SCRIPT},
    {{{"1^\n2a", ""}, {"", ""}, {"", ""}, {"5b\n", ""}}, "a\n" GAP "b\n", SCRIPT},
    {{{"1^\n", ""}, {"4c\n5d\n", "1^\n2a\n3b\n4c\n"}}, "a\nb\n" GAP "c\nd\n", SCRIPT},
    {{{"1^\n", ""}, {"", "1^\n2a\n"}, {"", "3b\n"}, {"4c\n", "4c\n"}}, "a\n" GAP "b\n" GAP "c\n", SCRIPT},
    {{{"1^\n2a\n3b\n", ""}, {"5c\n", "2a\n"}}, "a\nb\n" GAP "c\n", SCRIPT},
    {{{"", ""}, {"3b\n", "1^\n2a\n3b\n"}}, "a\n" GAP "b\n", SCRIPT},
    {{{"1^\n2a", ""}, {NULL, "2ab\n3c"}}, "ab\nc\n" CUT, SCRIPT},
    {{{"1^\n2a\nunable to retrieve container logs", ""}, {NULL, ""}}, "a\n" CUT, SCRIPT},
};
/* clang-format on */

START_TEST(reads_the_end_of_a_pod)
{
    ListedJob listed = listed_with((const char *const[][2]){{"a", ends[_i].status}}, 1);
    Member member = member_of(&listed);
    ck_assert_str_eq(state_names[member.state], state_names[ends[_i].state]);
    ck_assert_int_eq(member.status, ends[_i].exit_status);
    ck_assert_str_eq(member.reason ? member.reason : "", ends[_i].reason);
    ck_assert_int_eq(member.elapsed, strstr(ends[_i].status, "startedAt") ? 65 : UNSET);
}

START_TEST(tells_what_was_done_to_a_job)
{
    Pod pod = {.deadline = disturbances[_i].is_deleted ? time(NULL) : 0};
    if (disturbances[_i].pod_status)
        pod.status = parsed(disturbances[_i].pod_status);

    ListedJob listed = disturbances[_i].job;
    listed.status = parsed(disturbances[_i].job_status);
    listed.pods = &pod;
    listed.pod_count = 1;

    Member member = member_of(&listed);
    ck_assert_str_eq(state_names[member.state], state_names[disturbances[_i].state]);
    if (disturbances[_i].reason)
        ck_assert_msg(text_starts_with(member.reason, disturbances[_i].reason), "%s",
                      member.reason);
    else
        ck_assert_pstr_eq(member.reason, NULL);
}

static Buffer reading_of(const char *text)
{
    Buffer reading = {0};
    for (const char *line = text; line && *line; line = text_next_line(line)) {
        const char *rest = line;
        if (isdigit((unsigned char)*line))
            buffer_format(&reading, "2027-01-02T08:00:0%c.000000000+01:00 ", *rest++);

        const char *whole = text_copy(rest, strcspn(rest, "\n") + (strchr(rest, '\n') != NULL));
        buffer_add(&reading, text_replace(whole, "^", FIRST_LINE));
    }

    transcript_trim_reading(&reading);
    return reading;
}

START_TEST(joins_the_readings_of_a_log)
{
    Transcript transcript = transcript_parse((Buffer){0});
    transcript_begin(&transcript, &(Pod){.name = "p", .runs_script = logs[_i].runs == SCRIPT},
                     false);

    bool is_gone = false;
    for (size_t i = 0; i < COUNT_OF(logs->rounds); i++) {
        if (!logs[_i].rounds[i].reading && !logs[_i].rounds[i].streamed)
            break;

        Buffer reading = reading_of(logs[_i].rounds[i].reading);
        Buffer streamed = reading_of(logs[_i].rounds[i].streamed);
        is_gone = !logs[_i].rounds[i].reading;
        transcript_extend(&transcript, &streamed, is_gone ? NULL : &reading);

        /* Another process goes on from the file, and a copy only ever grows. */
        transcript = transcript_parse(transcript.bytes);
        Buffer so_far = transcript_text(&transcript.bytes);
        ck_assert_msg(text_starts_with(logs[_i].text, buffer_text(&so_far)), "%s", so_far.data);
    }

    transcript_close(&transcript, &(Member){.state = STATE_COMPLETED}, NULL, is_gone);
    transcript = transcript_parse(transcript.bytes);
    Buffer text = transcript_text(&transcript.bytes);
    ck_assert_str_eq(buffer_text(&text), logs[_i].text);
    ck_assert(transcript.is_closed);
    ck_assert_int_eq(transcript.is_cut, is_gone);
}

START_TEST(reads_on_from_the_last_line_in_the_nodes_time_zone)
{
    Transcript transcript = transcript_parse(reading_of("0a\n"));
    ck_assert_str_eq(transcript_since(&transcript), "--since-time=2027-01-02T07:59:59+01:00");
}

START_TEST(judges_all_nodes_together)
{
    ListedJob listed = listed_with(payloads[_i].pods, 2);
    Member member = member_of(&listed);
    ck_assert_str_eq(state_names[member.state], state_names[payloads[_i].state]);
    ck_assert_int_eq(member.status, payloads[_i].exit_status);

    const Member *states = kubernetes_pod_states(&listed);
    Transcript pods[2];
    size_t results = 0;
    for (size_t pod = 0; pod < 2; pod++) {
        const char *verdict = payloads[_i].verdicts[pod];
        const char *result = "";
        if (verdict) {
            result = text_format("2" RESULT_PREFIX "{\"devices\": [%zu], \"nodes\": [],\n"
                                 "2" RESULT_PREFIX "\"verdict\": \"%s\"}\n",
                                 pod, verdict);
            results++;
        }

        Buffer reading = reading_of(text_format("1table\n%s", result));
        pods[pod] = transcript_parse((Buffer){0});
        transcript_begin(&pods[pod], &listed.pods[pod], true);
        transcript_extend(&pods[pod], &(Buffer){0}, &reading);
        transcript_close(&pods[pod], &states[pod], NULL, false);
    }

    PayloadOutput output = kubernetes_payload_output(pods, 2);
    const json_t *result = json_loads(buffer_text(&output.result), 0, NULL);
    ck_assert_msg(text_ends_with(buffer_text(&output.log), payloads[_i].last_line), "%s",
                  buffer_text(&output.log));
    ck_assert_str_eq(kubernetes_text(result, "verdict"), payloads[_i].verdict);
    ck_assert_uint_eq(json_array_size(json_object_get(result, "devices")), results);

    /* A node with no result is named, and has failed only if its pod has. */
    const json_t *silent = json_array_get(json_object_get(result, "nodes"), 0);
    ck_assert_pstr_eq(kubernetes_text(silent, "host"), results == 2 ? NULL : "b");
    ck_assert_pstr_eq(kubernetes_text(silent, "verdict"),
                      results == 2 ? NULL : payloads[_i].verdict);
}

START_TEST(names_the_node_of_a_pod_that_never_started)
{
    Member refused = {.state = STATE_FAILED, .status = 1, .reason = "it could not start"};
    Transcript pods[2] = {transcript_parse((Buffer){0}), transcript_parse((Buffer){0})};
    transcript_close(&pods[0], &refused, "a", false);
    transcript_close(&pods[1], &refused, NULL, false);
    pods[0] = transcript_parse(pods[0].bytes);

    PayloadOutput output = kubernetes_payload_output(pods, 2);
    ck_assert_msg(text_ends_with(buffer_text(&output.log), "FAIL: 2 of 2 nodes: a, pod 2\n"), "%s",
                  buffer_text(&output.log));
}

START_TEST(knows_the_last_line_of_its_own_pod_only)
{
    Transcript transcript = transcript_parse(reading_of("1a"));
    transcript_note_last_line(&transcript);
    transcript = transcript_parse(transcript.bytes);
    Buffer text = transcript_text(&transcript.bytes);
    ck_assert_str_eq(buffer_text(&text), "a");
    ck_assert(transcript.has_last_line && !transcript.has_gap);

    transcript_begin(&transcript, &(Pod){.name = "next"}, false);
    ck_assert(!transcript.has_last_line);
}

/* Its records and its copies are in a new folder. */
static Job job_in_new_folder(void)
{
    char *folder = mkdtemp(text_format("/tmp/hpcgen-unit-XXXXXX"));
    ck_assert_ptr_nonnull(folder);
    setenv("XDG_STATE_HOME", folder, true);
    return (Job){.tag = "tag", .folder = folder};
}

static void remove_folder(const Job *job)
{
    Command command = {.argv = STRINGS("rm", "-r", job->folder)};
    Reply reply;
    Error error;
    ck_assert(process_run(&command, &reply, &error));
}

static bool keep_reading(const Job *job, const char *text)
{
    Transcript transcript = kept_transcript(job, 0);
    size_t old_length = transcript.bytes.length;
    if (!transcript.pod)
        transcript_begin(&transcript, &(Pod){.name = "p"}, false);

    Buffer reading = reading_of(text);
    transcript_extend(&transcript, &(Buffer){0}, &reading);

    bool is_stale;
    Error error;
    return kept_save(job, 0, &transcript, old_length, &is_stale, &error) && !is_stale;
}

static Buffer copy_of(const Job *job, bool is_taken)
{
    CopiedFiles copied = {0};
    Error error;
    ck_assert_int_eq(kept_copy(job, "log", (CopySource){0}, &copied, &error), is_taken);

    Buffer text;
    const char *path = is_taken ? path_join(job->folder, "log") : kept_stand_in(job, "log");
    ck_assert(file_read_start(path, SIZE_MAX, &text));
    return text;
}

START_TEST(holds_only_the_end_of_a_long_log)
{
    Job job = job_in_new_folder();
    Buffer wanted = {0};
    const char *last = "";
    for (int second = 1; second <= 9; second++) {
        /* Every third reading ends in the middle of a line, and the next one does not join it. */
        bool is_cut = second % 3 == 0;
        const char *line = text_format("%d%0*d%s", second, 50000, second, is_cut ? "" : "\n");
        ck_assert(keep_reading(&job, text_format("%s%s", last, line)));
        if (second > 1 && !*last)
            buffer_add(&wanted, "\n" GAP);
        buffer_add(&wanted, line + 1);
        last = is_cut ? "" : line;
        ck_assert(text_equal(copy_of(&job, true).data, wanted.data));
    }
    ck_assert_uint_lt(kept_transcript(&job, 0).bytes.length, wanted.length / 2);

    /* The user changes a late byte, and then instead adds one. */
    Error error;
    const char *changes[] = {text_replace(wanted.data, "8\n", "x\n"),
                             text_format("%sx", wanted.data)};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        ck_assert(file_write(path_join(job.folder, "log"), changes[i], FILE_ORDINARY, &error));
        ck_assert(text_equal(copy_of(&job, false).data, wanted.data));
    }
    remove_folder(&job);
}

START_TEST(loses_no_line_to_a_disk_that_was_full)
{
    Job job = job_in_new_folder();
    ck_assert(keep_reading(&job, "1a\n"));

    /* There is room for only the first digits of the next timestamp. */
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    struct rlimit full = {kept_transcript(&job, 0).bytes.length + 6, usual.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    bool is_saved = keep_reading(&job, "1a\n2b\n");
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!is_saved);

    ck_assert(keep_reading(&job, "1a\n2b\n3c\n"));
    ck_assert_str_eq(copy_of(&job, true).data, "a\nb\nc\n");
    remove_folder(&job);
}

void add_kubernetes_tests(TCase *tests)
{
    ADD_TABLE(tests, reads_the_end_of_a_pod, ends);
    ADD_TABLE(tests, tells_what_was_done_to_a_job, disturbances);
    ADD_TABLE(tests, joins_the_readings_of_a_log, logs);
    tcase_add_test(tests, reads_on_from_the_last_line_in_the_nodes_time_zone);
    tcase_add_test(tests, knows_the_last_line_of_its_own_pod_only);
    tcase_add_test(tests, names_the_node_of_a_pod_that_never_started);
    tcase_add_test(tests, holds_only_the_end_of_a_long_log);
    tcase_add_test(tests, loses_no_line_to_a_disk_that_was_full);
    ADD_TABLE(tests, judges_all_nodes_together, payloads);
}
