/* All that hpcgen has read of one pod's log, as it is kept among the records.
 *
 * A node gives only its latest file of a log, so the transcript is joined from many readings. Its
 * lines are those of `kubectl logs --timestamps`. Between them stand hpcgen's own: a line break,
 * and a JSON object with facts or a mark. It only ever grows at its end. */
#pragma once

#include "sched/kubernetes/objects.h"

typedef struct {
    /* Its end, from the anchor on or earlier. A payload's is short, and is held whole. */
    Buffer bytes;
    /* How many bytes come before those. */
    size_t dropped;
    /* The pod's name; NULL before the first reading. */
    const char *pod;
    /* NULL if it is not known. */
    const char *node;
    bool is_payload;
    /* The pod prints FIRST_LINE, so a missing start can be told. */
    bool runs_script;
    /* Lines may be missing at its start or in its middle. */
    bool has_gap;
    /* The pod's log was followed to its end, so it need not be read again. */
    bool has_last_line;

    /* No more will be added. The next two are set only then. */
    bool is_closed;
    /* Lines may be missing at its end. */
    bool is_cut;
    /* Only the state, the status and the reason. */
    Member end;

    /* The place in `bytes` of the pod's last lines that share a timestamp, by which a later reading
     * is joined on. The length is 0 if there are none. */
    size_t anchor;
    size_t anchor_length;
    bool ends_with_mark;
} Transcript;

Transcript transcript_parse(Buffer bytes);
/* A long transcript is taken in pieces, which are cut only before a line that has a timestamp. */
void transcript_parse_more(Transcript *transcript, const Buffer *piece);
/* What the program printed, with hpcgen's marks. */
Buffer transcript_text(const Buffer *piece);
/* kubectl's option for a reading that overlaps the transcript's end. */
const char *transcript_since(const Transcript *transcript);
/* The reading goes on from the transcript's end, with nothing lost. */
bool transcript_is_joined_by(const Transcript *transcript, const Buffer *reading);
/* Leaves only the lines that have a timestamp. The kubelet sends its complaints as if they were
 * the last lines of the log, and this returns false if there were any. */
bool transcript_trim_reading(Buffer *reading);

/* For a pod that is not the transcript's yet. */
void transcript_begin(Transcript *transcript, const Pod *pod, bool is_payload);
/* `reading` is what the node has now, or NULL if it has nothing any more. `streamed` is what
 * kubectl has followed since the reading before, and may be empty. */
void transcript_extend(Transcript *transcript, const Buffer *streamed, const Buffer *reading);
void transcript_note_last_line(Transcript *transcript);
/* `node` names that of a pod which never started, and may be NULL. */
void transcript_close(Transcript *transcript, const Member *end, const char *node, bool is_cut);
