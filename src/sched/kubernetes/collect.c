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

/* For a log that cannot be read any more. True if the stream had reached its end. */
static bool take_rest(Transcript *transcript, LogStream *stream)
{
    Buffer streamed;
    bool has_ended = stream_finish(stream, &streamed);
    bool is_clean = transcript_trim_reading(&streamed);
    transcript_extend(transcript, &streamed, NULL);
    return has_ended && is_clean;
}

/* `*is_current` says that the transcript has the log's last line so far. */
static bool take_log(const Collecting *collecting, Transcript *transcript, LogStream *stream,
                     bool *is_current, Error *error)
{
    Buffer reading;
    Buffer streamed = {0};
    bool answered = read_log(collecting, transcript, &reading, is_current, error);
    if (*is_current && !transcript_is_joined_by(transcript, &reading)) {
        stream_finish(stream, &streamed);
        transcript_trim_reading(&streamed);
    }

    /* The reading must be later than all that was streamed. */
    if (streamed.length > 0)
        answered = read_log(collecting, transcript, &reading, is_current, error);

    transcript_extend(transcript, &streamed, *is_current ? &reading : NULL);
    if (!*is_current)
        *is_current = take_rest(transcript, stream);
    return answered;
}

/* The record may know the end of a pod that has gone since. */
static Member end_of(const Collecting *collecting, size_t position)
{
    const Member *recorded = member_at(collecting->job, position);
    Member end = collecting->states[position];
    bool speaks_for_pod = collecting->job->indices || collecting->listed->pod_count == 1 ||
                          recorded->state == STATE_COMPLETED;
    return speaks_for_pod && state_is_decided(recorded->state) ? *recorded : end;
}

static bool extend(const Collecting *collecting, size_t position, Transcript *transcript,
                   Error *error)
{
    const Pod *pod = &collecting->listed->pods[position];
    Member end = end_of(collecting, position);
    bool has_log = kubernetes_pod_has_run(pod);
    bool is_current = false;

    LogStream stream = transcript->pod ? stream_take(transcript->pod) : (LogStream){0};
    if (!has_log || !text_equal(pod->name, transcript->pod))
        is_current = take_rest(transcript, &stream);
    if (has_log && !text_equal(pod->name, transcript->pod))
        transcript_begin(transcript, pod, collecting->listed->payload != NULL);

    if (has_log && collecting->follows && !state_is_over(end.state))
        stream_start(&collecting->kubectl, pod->name, log_words(transcript));
    bool answered = !has_log || take_log(collecting, transcript, &stream, &is_current, error);
    stream_discard(&stream);

    bool has_run = transcript->pod || kubernetes_may_have_run(&end);
    if (answered && state_is_over(end.state))
        transcript_close(transcript, &end, has_run && !is_current);
    else if (answered && has_log && !is_current && pod->deadline == 0)
        return FAIL(error, STATUS_SCHEDULER, "its node no longer has the log");
    return answered;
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
        size_t old_length = transcript.bytes.length;
        if (!transcript.is_closed && !ask_cluster(route, collecting, error))
            return false;

        Error trouble;
        if (!transcript.is_closed && !extend(collecting, position, &transcript, &trouble))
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

static void write_copy(Collecting *collecting, const char *name, const Buffer *text)
{
    Error trouble;
    if (!kept_copy(collecting->job, name, text, collecting->copied, &trouble))
        add_trouble(collecting, trouble.status, trouble.message);
}

static void tell_losses(Collecting *collecting, const char *name, const Transcript *transcript)
{
    if (transcript->is_cut) {
        const char *loss = transcript->pod ? "may end early" : "lacks what a pod printed";
        add_trouble(
            collecting, STATUS_SCHEDULER,
            text_format("%s %s: the pod's log was gone before hpcgen could copy it", name, loss));
    }

    Strings *notes = &collecting->copied->notes;
    if (transcript->has_gap)
        strings_add_once(notes, text_format("%s has a break, marked with '[hpcgen:'", name));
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
            write_copy(collecting, text_format("%s.json", job->id), &output.result);
        if (output.log.length > 0)
            write_copy(collecting, name, &output.log);
    } else if (transcripts->pod) {
        Buffer text = transcript_text(transcripts);
        write_copy(collecting, name, &text);
        mem_free(text.data);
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
