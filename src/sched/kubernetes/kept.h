/* A job's folder among the records, kept/TAG.logs. It has the transcript of each pod, and a
 * stand-in for each copy that cannot be kept up in the job's own folder. */
#pragma once

#include "sched/kubernetes/transcript.h"

/* `position` is the pod's index in its Job. */
Transcript kept_transcript(const Job *job, size_t position);
/* Adds what the transcript has gained since it was read with `old_length` bytes. `*is_stale` says
 * that another process has added to it first, and that nothing was written. */
bool kept_save(const Job *job, size_t position, const Transcript *transcript, size_t old_length,
               bool *is_stale, Error *error);

/* What a copy is made from: `text`, or if that is NULL, the transcript at `position`. */
typedef struct {
    const Buffer *text;
    size_t position;
} CopySource;

/* Around the reading of transcripts and the writing of their copies. */
void kept_lock(const Job *job);
void kept_unlock(const Job *job);
/* Brings the file of this name in the job's folder up to date. If the user has changed the file,
 * or it cannot be written, this fails and names the stand-in that has the text. */
bool kept_copy(const Job *job, const char *name, CopySource source, CopiedFiles *copied,
               Error *error);
/* The Driver's `stand_in`. */
const char *kept_stand_in(const Job *job, const char *path);
