/* While hpcgen follows a job, `kubectl logs --follow` runs from each round to the next. It catches
 * what a node drops, or takes along, before the next reading. */
#pragma once

#include "sched/kubernetes/kubectl.h"

/* Its `id` is 0 if there is none. */
typedef Running LogStream;

/* Takes over the stream that the round before has left for this pod, which may be NULL. */
LogStream stream_take(const char *pod);
/* Leaves one for the next round, unless there are too many. `words` are those of `kubectl logs`. */
void stream_start(const Kubectl *kubectl, const char *pod, Strings words);
/* A stream ends about a second after its container. This waits a little longer than that. */
void stream_await_end(const LogStream *stream);
/* Lets it catch up, and ends it. True if it had come to the log's end by itself. */
bool stream_finish(LogStream *stream, Buffer *streamed);
void stream_discard(LogStream *stream);
