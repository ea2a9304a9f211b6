/* One log, one result and one verdict from the pods of a payload, which each judge one node. */
#pragma once

#include "sched/kubernetes/transcript.h"

typedef struct {
    /* It stops at the first pod that has not ended, so it grows only at its end. */
    Buffer log;
    /* Empty until all pods have ended, and if the payload makes none. */
    Buffer result;
} PayloadOutput;

PayloadOutput kubernetes_payload_output(const Transcript *pods, size_t count);
