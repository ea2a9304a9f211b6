#include "dispatch/log_read.h"

#include "transport/files.h"
#include "util/mem.h"

#include <string.h>

enum {
    /* What one round trip brings at most. */
    BATCH_BYTES = 4 << 20
};

typedef struct {
    const Route *route;
    Log *const *logs;
    size_t count;
    /* For each log. A log is done once its offset has reached this. */
    Number *sizes;
    const LogSink *sink;
} Reading;

/* A log's name has the host's own, which need not be the scheduler's name for the node. */
static bool find_under_other_hosts(const Reading *reading, bool *moved, Error *error)
{
    Strings patterns = {0};
    Log **missing = mem_alloc((reading->count + 1) * sizeof(Log *));
    for (size_t i = 0; i < reading->count; i++) {
        if (!is_set(reading->sizes[i]) && reading->logs[i]->any_host) {
            missing[patterns.count] = reading->logs[i];
            strings_add(&patterns, reading->logs[i]->any_host);
        }
    }

    Strings found;
    if (!files_newest(reading->route, &patterns, &found, error))
        return false;

    for (size_t i = 0; i < found.count; i++) {
        if (*found.items[i]) {
            mem_free((char *)missing[i]->path);
            missing[i]->path = mem_keep(text_format("%s", found.items[i]));
            *moved = true;
        }
    }
    return true;
}

static bool measure(const Reading *reading, Error *error)
{
    Strings paths = {0};
    for (size_t i = 0; i < reading->count; i++)
        strings_add(&paths, reading->logs[i]->path);
    return files_sizes(reading->route, &paths, reading->sizes, error);
}

static void restart(const Reading *reading, Log *log)
{
    log->offset = 0;
    log->tail_length = 0;
    if (reading->sink->restarted)
        reading->sink->restarted(reading->sink->context, log);
}

/* The part starts with the tail that was read before. False if no more of the log can be used. */
static bool take_part(const Reading *reading, Log *log, const Buffer *part)
{
    size_t known = log->tail_length;
    if (part->length < known || memcmp(part->data, log->tail, known) != 0) {
        restart(reading, log);
        return true;
    }

    size_t fresh = part->length - known;
    size_t used =
        fresh ? reading->sink->take(reading->sink->context, log, part->data + known, fresh) : 0;
    log->offset += (Number)used;
    log->tail_length = (size_t)number_min(LOG_TAIL_BYTES, (Number)(known + used));
    memcpy(log->tail, part->data + known + used - log->tail_length, log->tail_length);
    return used > 0;
}

/* Reads from the logs at and after `*next`, and moves that past those that are done. */
static bool read_batch(const Reading *reading, size_t *next, Error *error)
{
    FilePart *parts = NULL;
    size_t *places = mem_alloc((reading->count - *next) * sizeof *places);
    size_t count = 0;
    Number room = BATCH_BYTES;
    for (size_t i = *next; i < reading->count && room > 0; i++) {
        const Log *log = reading->logs[i];
        Number wanted = number_min(reading->sizes[i] - log->offset, room);
        if (wanted <= 0)
            continue;

        FilePart part = {.path = log->path,
                         .offset = log->offset - (Number)log->tail_length,
                         .length = wanted + (Number)log->tail_length};
        places[count] = i;
        APPEND(parts, count, part);
        room -= wanted;
    }

    if (!files_read(reading->route, parts, count, error))
        return false;

    for (size_t i = 0; i < count; i++)
        if (!take_part(reading, reading->logs[places[i]], &parts[i].bytes))
            reading->sizes[places[i]] = 0;
    while (*next < reading->count && reading->logs[*next]->offset >= reading->sizes[*next])
        ++*next;
    return true;
}

bool log_read_new(const Route *route, Log *const *logs, size_t count, const LogSink *sink,
                  size_t *found, Error *error)
{
    Reading reading = {route, logs, count, mem_alloc((count + 1) * sizeof(Number)), sink};
    bool moved = false;
    if (!measure(&reading, error) || !find_under_other_hosts(&reading, &moved, error) ||
        (moved && !measure(&reading, error)))
        return false;

    *found = 0;
    for (size_t i = 0; i < count; i++) {
        *found += is_set(reading.sizes[i]);
        if (is_set(reading.sizes[i]) && reading.sizes[i] < logs[i]->offset)
            restart(&reading, logs[i]);
    }

    for (size_t next = 0; next < count;) {
        void *mark = mem_mark();
        if (!read_batch(&reading, &next, error))
            return false;
        mem_free_since(mark);
    }
    return true;
}
