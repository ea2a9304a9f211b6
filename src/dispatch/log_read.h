/* Reading what has been added to logs, with one round trip for all of them. */
#pragma once

#include "dispatch/log_set.h"

typedef struct {
    /* Is given each piece, and returns how much of it it has used. */
    size_t (*take)(void *context, const Log *log, const char *bytes, size_t length);
    /* The file no longer starts with what was read, and is read again. May be NULL. */
    void (*restarted)(void *context, const Log *log);
    void *context;
} LogSink;

/* `found` is how many of the files exist. */
bool log_read_new(const Route *route, Log *const *logs, size_t count, const LogSink *sink,
                  size_t *found, Error *error);
