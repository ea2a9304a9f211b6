/* The job's id, where the source's was a small number and the target's is not. */
#pragma once

#include "port/state.h"

/* The script's uses of the id, so far. */
typedef struct {
    /* The offsets of those that may need a number. */
    size_t *doubtful;
    size_t doubtful_count;
    /* How many were looked at more closely. A limit on it keeps a huge script quick. */
    size_t followed;
    /* The first that gives the id itself as a seed or a TCP port; else 0. */
    size_t seed;
    bool is_in_a_name;
    /* Text that the port cannot follow reads it too. */
    bool is_read_in_text;
} IdUses;

/* Notes a use. True if it needs a small number, and not the id. */
bool job_id_note_use(Port *port, const ShellVariable *variable, IdUses *uses);
/* The id as a shell word, in the form that suits the uses. Marks those that no form suits. */
const char *job_id_value(Port *port, const IdUses *uses);
