/* Cancelling jobs, and seeing that nothing of them is left. */
#pragma once

#include "store/store.h"

typedef struct {
    /* A member was waiting or running. */
    bool was_live;
    /* STATUS_OK only if nothing of the job is left. */
    Error error;
    /* Such as that a log could not be saved. */
    Strings notes;
} Cancellation;

/* Cancels what is named of each job, which must not be a packed case. Returns one for each job. */
Cancellation *cancel_jobs(Job *const *jobs, size_t count);
