#include "sched/kubernetes/kept.h"

#include "store/folder.h"
#include "store/lock.h"
#include "util/file.h"
#include "util/mem.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In effect, no limit. */
#define LARGEST_LOG (SIZE_MAX / 4)

static const char *kept_path(const Job *job, const char *name)
{
    return folder_path(text_format("kept/%s.logs/%s", job->tag, name));
}

static const char *transcript_path(const Job *job, size_t position)
{
    return kept_path(job, text_format("pod%zu", position));
}

/* What a failure leaves is still a start of the whole, so the next round can go on from it. */
static bool append(const char *path, const Buffer *whole, size_t start, Error *error)
{
    size_t length = whole->length - start;
    FILE *file = fopen(path, "ae");
    bool written = file && fwrite(buffer_text(whole) + start, 1, length, file) == length;
    if (!file || fclose(file) != 0 || !written)
        return FAIL(error, STATUS_USAGE, "cannot write '%s': %s", text_visible(path),
                    strerror(errno));
    return true;
}

void kept_lock(const Job *job)
{
    Error the_write_tells;
    folder_make(kept_path(job, ""), &the_write_tells);
    lock_take(kept_path(job, "lock"));
}

void kept_unlock(const Job *job)
{
    lock_release(kept_path(job, "lock"));
}

Transcript kept_transcript(const Job *job, size_t position)
{
    Buffer bytes = {0};
    file_read_start(transcript_path(job, position), LARGEST_LOG, &bytes);
    return transcript_parse(bytes);
}

bool kept_save(const Job *job, size_t position, const Transcript *transcript, size_t old_length,
               bool *is_stale, Error *error)
{
    *is_stale = false;
    if (transcript->bytes.length == old_length)
        return true;

    const char *path = transcript_path(job, position);
    struct stat info;
    kept_lock(job);
    *is_stale = (stat(path, &info) == 0 ? (size_t)info.st_size : 0) != old_length;
    bool written = *is_stale || append(path, &transcript->bytes, old_length, error);
    kept_unlock(job);
    return written;
}

/* A file that is not a start of `text` has been changed. */
static bool catch_up(const char *path, const Buffer *text, CopiedFiles *copied, Error *error)
{
    Buffer old = {0};
    bool exists = file_read_start(path, text->length + 1, &old);
    if (!exists && errno != ENOENT)
        return FAIL(error, STATUS_USAGE, "cannot read '%s': %s", text_visible(path),
                    strerror(errno));

    bool is_start =
        old.length <= text->length && memcmp(buffer_text(&old), buffer_text(text), old.length) == 0;
    mem_free(old.data);
    if (!is_start)
        return FAIL(error, STATUS_REFUSED, "%s is left as you have changed it", text_visible(path));
    if (exists && old.length == text->length)
        return true;
    if (!append(path, text, old.length, error))
        return false;

    strings_add(&copied->paths, path);
    copied->bytes += (Number)(text->length - old.length);
    return true;
}

bool kept_copy(const Job *job, const char *name, const Buffer *text, CopiedFiles *copied,
               Error *error)
{
    const char *stand_in = kept_path(job, name);
    Error cause;
    if (catch_up(path_join(job->folder, name), text, copied, &cause)) {
        unlink(stand_in);
        return true;
    }

    CopiedFiles not_the_users = {0};
    if (!catch_up(stand_in, text, &not_the_users, error) &&
        !file_write_bytes(stand_in, text, FILE_PRIVATE, error))
        return false;
    return FAIL(error, cause.status, "%s; the job's own text is in %s", cause.message,
                text_visible(stand_in));
}

const char *kept_stand_in(const Job *job, const char *path)
{
    const char *stand_in = kept_path(job, path_base(path));
    return access(stand_in, F_OK) == 0 ? stand_in : NULL;
}
