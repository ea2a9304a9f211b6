#include "sched/kubernetes/collect.h"

#include "sched/kubernetes/kept.h"
#include "sched/kubernetes/payload.h"
#include "sched/kubernetes/state.h"
#include "sched/kubernetes/stream.h"
#include "util/mem.h"

enum {
    /* For a transcript that other processes keep adding to. */
    MOST_TRIES = 3,
    MOST_TROUBLES_SHOWN = 5
};

typedef struct {
    const Job *job;
    bool follows;
    Kubectl kubectl;
    /* NULL until the cluster has been asked. */
    ListedJob *listed;
    /* The state of each pod, from before its log was read. */
    Member *states;
    CopiedFiles *copied;
    /* A sentence for each file that is not as the job wrote it, and the worst of their statuses. */
    Strings troubles;
    Status status;
} Collecting;

static void add_trouble(Collecting *collecting, Status status, const char *message)
{
    strings_add_once(&collecting->troubles, message);
    if (collecting->status != STATUS_SCHEDULER)
        collecting->status = status;
}

/* All pods of a payload belong to one member. */
static const Member *member_at(const Job *job, size_t position)
{
    return job->indices ? &job->members[position] : job->members;
}

static const char *log_name(const Job *job, const Member *member)
{
    if (is_set(member->index))
        return text_format("%s_%lld.out", job->id, member->index);
    return text_format("%s.out", job->id);
}

static bool is_wanted(const Job *job, const Member *member)
{
    bool is_in_doubt = job->trouble && !state_is_over(member->state);
    return job_names_index(job, member->index) && (kubernetes_may_have_run(member) || is_in_doubt);
}

/* From the pods to their transcripts */

static Strings log_words(const Transcript *transcript)
{
    return STRINGS("logs", transcript->pod, "--container=job", "--timestamps",
                   transcript_since(transcript));
}

/* `*is_there` is false if the node no longer has the log. */
static bool read_log(const Collecting *collecting, const Transcript *transcript, Buffer *reading,
                     bool *is_there, Error *error)
{
    Reply reply;
    bool answered = kubectl_ask(&collecting->kubectl, log_words(transcript), &reply, error);
    *reading = reply.out;
    *is_there = answered && transcript_trim_reading(reading);
    return answered || kubectl_found_nothing(&reply);
}

/* For a log that cannot be read now. A stream also ends when its node's kubelet restarts, so its
 * end is taken for that of the log only if the pod `is_ending`. */
static void take_rest(Transcript *transcript, LogStream *stream, bool is_ending)
{
    if (is_ending)
        stream_await_end(stream);

    Buffer streamed;
    bool has_ended = stream_finish(stream, &streamed);
    bool is_clean = transcript_trim_reading(&streamed);
    if (transcript->has_last_line)
        return;

    transcript_extend(transcript, &streamed, NULL);
    if (is_ending && has_ended && is_clean)
        transcript_note_last_line(transcript);
}

/* The stream is needed only if the node has dropped the transcript's last line. */
static bool take_log(const Collecting *collecting, Transcript *transcript, LogStream *stream,
                     bool *is_there, Error *error)
{
    Buffer reading;
    Buffer streamed = {0};
    bool answered = read_log(collecting, transcript, &reading, is_there, error);
    if (*is_there && !transcript_is_joined_by(transcript, &reading)) {
        stream_finish(stream, &streamed);
        transcript_trim_reading(&streamed);
    }

    /* The reading must be later than all that was streamed. */
    if (streamed.length > 0) {
        mem_free(reading.data);
        answered = read_log(collecting, transcript, &reading, is_there, error);
    }

    transcript_extend(transcript, &streamed, *is_there ? &reading : NULL);

    /* An array may have thousands of logs. */
    mem_free(reading.data);
    mem_free(streamed.data);
    return answered;
}

/* The record may know the end of a pod that has gone since. For a payload on several nodes it has
 * one state for all pods, which is true of each only if that is a success. */
static const Member *state_of(const Collecting *collecting, size_t position)
{
    const Member *recorded = member_at(collecting->job, position);
    bool has_one_pod = collecting->job->indices || collecting->listed->pod_count == 1;
    if (recorded->state == STATE_COMPLETED || (has_one_pod && state_is_decided(recorded->state)))
        return recorded;
    return &collecting->states[position];
}

/* `*is_there` says that the node gave the log as it is now. */
static bool take_news(const Collecting *collecting, const Pod *pod, bool is_over,
                      Transcript *transcript, bool *is_there, Error *error)
{
    LogStream stream = stream_take(transcript->pod);
    bool has_log = kubernetes_pod_has_run(pod);
    bool is_new_pod = has_log && !text_equal(pod->name, transcript->pod);
    if (!has_log || is_new_pod)
        take_rest(transcript, &stream, true);
    if (is_new_pod)
        transcript_begin(transcript, pod, collecting->listed->payload != NULL);

    bool answered = true;
    *is_there = false;
    if (has_log && !transcript->has_last_line) {
        /* The next stream starts before the reading, so that no line falls between them. */
        if (collecting->follows && !is_over)
            stream_start(&collecting->kubectl, pod->name, log_words(transcript));
        answered = take_log(collecting, transcript, &stream, is_there, error);
        if (!*is_there)
            take_rest(transcript, &stream, answered && (is_over || pod->deadline > 0));
    }

    stream_discard(&stream);
    return answered;
}

/* Closes the transcript if its pod has ended. */
static bool extend(const Collecting *collecting, size_t position, Transcript *transcript,
                   Error *error)
{
    const Pod *pod = &collecting->listed->pods[position];
    const Member *member = state_of(collecting, position);
    bool is_over = state_is_over(member->state);
    bool is_there;
    if (!take_news(collecting, pod, is_over, transcript, &is_there, error))
        return false;

    bool has_run = transcript->pod || kubernetes_may_have_run(member);
    bool is_behind = has_run && !is_there && !transcript->has_last_line;
    if (is_over)
        transcript_close(transcript, member, pod->node, is_behind);
    else if (is_behind && kubernetes_pod_has_run(pod) && pod->deadline == 0)
        return FAIL(error, STATUS_SCHEDULER, "its node no longer has the log");
    return true;
}

static bool ask_cluster(const Route *route, Collecting *collecting, Error *error)
{
    if (collecting->listed)
        return true;

    Job *asked = job_copy(collecting->job);
    if (asked->trouble)
        return FAIL(error, STATUS_SCHEDULER,
                    "the cluster did not answer, so the logs are not up to date");

    Reply reply;
    if (!kubectl_open_for(route, asked, &collecting->kubectl, error) ||
        !kubernetes_list(&collecting->kubectl, &asked, 1, &collecting->listed, &reply, error))
        return false;

    collecting->states = kubernetes_pod_states(collecting->listed);
    return true;
}

/* Fails only if the cluster cannot be asked. */
static bool update_transcript(const Route *route, Collecting *collecting, size_t position,
                              Error *error)
{
    const Job *job = collecting->job;
    bool is_stale = true;
    for (int try = 0; try < MOST_TRIES && is_stale; try++) {
        Transcript transcript = kept_transcript(job, position);
        if (transcript.is_closed) {
            /* Another command may have closed it while this one had a stream. */
            LogStream stream = stream_take(transcript.pod);
            stream_discard(&stream);
            mem_free(transcript.bytes.data);
            return true;
        }
        if (!ask_cluster(route, collecting, error))
            return false;

        size_t old_length = transcript.bytes.length;
        Error trouble;
        if (!extend(collecting, position, &transcript, &trouble))
            add_trouble(collecting, STATUS_SCHEDULER,
                        text_format("%s may lack its latest lines: %s",
                                    log_name(job, member_at(job, position)), trouble.message));
        if (!kept_save(job, position, &transcript, old_length, &is_stale, &trouble))
            add_trouble(collecting, trouble.status, trouble.message);
        mem_free(transcript.bytes.data);
    }
    return true;
}

/* From the transcripts to the copies */

static void write_copy(Collecting *collecting, const char *name, CopySource source)
{
    Error trouble;
    if (!kept_copy(collecting->job, name, source, collecting->copied, &trouble))
        add_trouble(collecting, trouble.status, trouble.message);
}

static void tell_losses(Collecting *collecting, const char *name, const Transcript *transcript)
{
    if (transcript->is_cut && transcript->pod)
        add_trouble(collecting, STATUS_SCHEDULER,
                    text_format("%s may end early: the pod's log was gone before hpcgen had copied "
                                "its end",
                                name));
    else if (transcript->is_cut)
        add_trouble(collecting, STATUS_SCHEDULER,
                    text_format("a pod's log was gone before hpcgen could copy it to %s", name));

    Strings *notes = &collecting->copied->notes;
    if (transcript->has_gap)
        strings_add_once(notes, text_format("%s may lack lines where it says '[hpcgen:'", name));
    if (transcript->pod && !transcript->runs_script)
        strings_add_once(notes, "if the program has printed over 10 MiB, the log's start may be "
                                "missing; with --run, hpcgen can tell");
}

/* From the transcripts of `count` pods, which is more than one only for a payload. */
static void copy_member(Collecting *collecting, size_t first, size_t count)
{
    const Job *job = collecting->job;
    const char *name = log_name(job, member_at(job, first));
    Transcript *transcripts = mem_alloc(count * sizeof *transcripts);
    for (size_t i = 0; i < count; i++) {
        transcripts[i] = kept_transcript(job, first + i);
        tell_losses(collecting, name, &transcripts[i]);
    }

    if (count > 1 || transcripts->is_payload) {
        PayloadOutput output = kubernetes_payload_output(transcripts, count);
        if (output.result.length > 0)
            write_copy(collecting, text_format("%s.json", job->id),
                       (CopySource){.text = &output.result});
        if (output.log.length > 0)
            write_copy(collecting, name, (CopySource){.text = &output.log});
    } else if (transcripts->pod) {
        write_copy(collecting, name, (CopySource){.position = first});
        mem_free(transcripts->bytes.data);
    }
}

static bool fail_for_troubles(const Collecting *collecting, Error *error)
{
    Strings shown = collecting->troubles;
    if (shown.count > MOST_TROUBLES_SHOWN) {
        shown = strings_slice(&shown, 0, MOST_TROUBLES_SHOWN);
        strings_format(&shown, "and %zu more", collecting->troubles.count - MOST_TROUBLES_SHOWN);
    }
    return FAIL(error, collecting->status, "%s", strings_join(&shown, "\n  "));
}

bool kubernetes_collect(const Route *route, const Job *job, bool follows, CopiedFiles *copied,
                        Error *error)
{
    if (!job->id)
        return true;

    Collecting collecting = {.job = job, .follows = follows, .copied = copied};
    size_t pod_count = kubernetes_pod_count(job);
    for (size_t i = 0; i < pod_count; i++) {
        if (is_wanted(job, member_at(job, i)) && !update_transcript(route, &collecting, i, error)) {
            add_trouble(&collecting, error->status, error->message);
            break;
        }
    }

    size_t pods_of_member = pod_count / job->member_count;
    for (size_t i = 0; i < job->member_count; i++) {
        if (!is_wanted(job, &job->members[i]))
            continue;

        kept_lock(job);
        copy_member(&collecting, i, pods_of_member);
        kept_unlock(job);
    }
    return collecting.troubles.count == 0 || fail_for_troubles(&collecting, error);
}
