#include "sched/kubernetes/stream.h"

#include "util/clock.h"
#include "util/hash.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Each is a process of some 50 MB. */
    MOST_STREAMS = 16,
    /* A stream has caught up once it has been still for one such pause. */
    PAUSE_MS = 200,
    MOST_PAUSES = 15
};

/* They outlive the memory of a round. */
static struct {
    uint64_t pod_hash;
    LogStream stream;
} left[MOST_STREAMS];

LogStream stream_take(const char *pod)
{
    for (size_t i = 0; pod && i < MOST_STREAMS; i++) {
        LogStream stream = left[i].stream;
        if (stream.id != 0 && left[i].pod_hash == hash_bytes(pod, strlen(pod))) {
            left[i].stream.id = 0;
            return stream;
        }
    }
    return (LogStream){0};
}

/* If hpcgen is killed, they end at kubectl's --request-timeout. */
static void discard_all(void)
{
    for (size_t i = 0; i < MOST_STREAMS; i++)
        stream_discard(&left[i].stream);
}

void stream_start(const Kubectl *kubectl, const char *pod, Strings words)
{
    static bool discards_at_exit;
    if (!discards_at_exit)
        discards_at_exit = atexit(discard_all) == 0;

    size_t slot = 0;
    while (slot < MOST_STREAMS && left[slot].stream.id != 0)
        slot++;

    words = kubectl_words(kubectl, words);
    strings_add(&words, "--follow");
    Command command = driver_command_on(kubectl->route, words);
    LogStream stream;
    Error readings_go_on;
    if (slot == MOST_STREAMS || !process_start(&command, &stream, &readings_go_on))
        return;

    stream.name = "kubectl";
    left[slot].pod_hash = hash_bytes(pod, strlen(pod));
    left[slot].stream = stream;
}

static off_t length_of(const LogStream *stream)
{
    struct stat info;
    return fstat(stream->out, &info) == 0 ? info.st_size : 0;
}

static bool has_ended(const LogStream *stream)
{
    siginfo_t end = {0};
    waitid(P_PID, (id_t)stream->id, &end, WEXITED | WNOHANG | WNOWAIT);
    return end.si_pid != 0;
}

void stream_await_end(const LogStream *stream)
{
    for (int i = 0; i < MOST_PAUSES && stream->id != 0 && !has_ended(stream); i++)
        clock_pause(PAUSE_MS);
}

bool stream_finish(LogStream *stream, Buffer *streamed)
{
    *streamed = (Buffer){0};
    if (stream->id == 0)
        return false;

    off_t length = 0;
    for (int i = 0; i < MOST_PAUSES && !has_ended(stream) && length_of(stream) != length; i++) {
        length = length_of(stream);
        clock_pause(PAUSE_MS);
    }

    Reply reply;
    Error its_start_still_serves;
    kill(stream->id, SIGKILL);
    bool is_read = process_finish(stream, &reply, &its_start_still_serves);
    stream->id = 0;
    *streamed = reply.out;
    return is_read && reply.status == 0;
}

void stream_discard(LogStream *stream)
{
    if (stream->id == 0)
        return;

    kill(stream->id, SIGKILL);
    waitpid(stream->id, NULL, 0);
    close(stream->out);
    close(stream->err);
    stream->id = 0;
}
