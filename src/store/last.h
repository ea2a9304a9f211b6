/* What `last` means: the latest job of the nearest shell that has submitted one. */
#pragma once

#include "util/error.h"

typedef struct {
    /* NULL where no job has been submitted. */
    const char *tag;
    /* A submit came after that job, and made none. */
    bool superseded;
} Last;

/* Notes that this process has begun a submit, which may yet be refused. */
void last_note_attempt(void);
void last_note_job(const char *tag);
/* Takes that back, for a job that the scheduler refused. */
void last_note_refusal(const char *tag);
/* `newest_tag` is that of the latest job of any session, or NULL. It stands in where this session
 * has none. */
Last last_find(const char *newest_tag);
/* Forgets the sessions that have submitted nothing for a month. */
void last_tidy(void);
