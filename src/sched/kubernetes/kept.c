#include "sched/kubernetes/kept.h"

#include "store/folder.h"
#include "store/lock.h"
#include "util/file.h"
#include "util/mem.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A log may be larger than the memory. */
    PIECE_BYTES = 1 << 16
};

static const char *kept_path(const Job *job, const char *name)
{
    return folder_path(text_format("kept/%s.logs/%s", job->tag, name));
}

static const char *transcript_path(const Job *job, size_t position)
{
    return kept_path(job, text_format("pod%zu", position));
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

/* False at the end, and for no file. See transcript_parse_more for where it cuts. */
static bool read_piece(FILE *file, Buffer *piece)
{
    char chunk[PIECE_BYTES];
    size_t length = file ? fread(chunk, 1, sizeof chunk, file) : 0;
    if (length == 0)
        return false;

    piece->length = 0;
    buffer_add_bytes(piece, chunk, length);
    for (int next = getc(file); next != EOF; next = getc(file)) {
        if (piece->data[piece->length - 1] == '\n' && isdigit(next)) {
            ungetc(next, file);
            break;
        }
        buffer_add_char(piece, (char)next);
    }
    return true;
}

static void close_if_open(FILE *file)
{
    if (file)
        fclose(file);
}

Transcript kept_transcript(const Job *job, size_t position)
{
    Transcript transcript = transcript_parse((Buffer){0});
    FILE *file = fopen(transcript_path(job, position), "re");
    Buffer piece = {0};
    while (read_piece(file, &piece))
        transcript_parse_more(&transcript, &piece);

    mem_free(piece.data);
    close_if_open(file);
    return transcript;
}

static bool fail_to(const char *verb, const char *path, Error *error)
{
    return FAIL(error, STATUS_USAGE, "cannot %s '%s': %s", verb, text_visible(path),
                strerror(errno));
}

static bool append(const char *path, const Buffer *whole, size_t start, Error *error)
{
    size_t length = whole->length - start;
    FILE *file = fopen(path, "ae");
    bool written = file && fwrite(buffer_text(whole) + start, 1, length, file) == length;
    if (!file || fclose(file) != 0 || !written)
        return fail_to("write", path, error);
    return true;
}

bool kept_save(const Job *job, size_t position, const Transcript *transcript, size_t old_length,
               bool *is_stale, Error *error)
{
    *is_stale = false;
    if (transcript->bytes.length == old_length)
        return true;

    const char *path = transcript_path(job, position);
    off_t old_size = (off_t)(transcript->dropped + old_length);
    struct stat info;
    kept_lock(job);
    *is_stale = (stat(path, &info) == 0 ? info.st_size : 0) != old_size;
    bool written = *is_stale || append(path, &transcript->bytes, old_length, error);

    /* On a full disk, half a timestamp would spoil the line that is added after it. */
    if (!written && truncate(path, old_size) != 0)
        fail_to("write", path, error);

    kept_unlock(job);
    return written;
}

/* A file that is being compared with a text, and then gets the rest of it. */
typedef struct {
    const char *path;
    /* NULL if there was none. */
    FILE *old;
    size_t added;
} Copy;

static bool refuse_changed(const Copy *copy, Error *error)
{
    return FAIL(error, STATUS_REFUSED, "%s is left as you have changed it",
                text_visible(copy->path));
}

static bool copy_text(Copy *copy, const Buffer *text, Error *error)
{
    size_t present = 0;
    if (copy->old && copy->added == 0) {
        char *old = mem_alloc_unzeroed(text->length);
        present = fread(old, 1, text->length, copy->old);
        bool is_same = memcmp(old, buffer_text(text), present) == 0;
        mem_free(old);

        if (ferror(copy->old))
            return fail_to("read", copy->path, error);
        if (!is_same)
            return refuse_changed(copy, error);
    }

    copy->added += text->length - present;
    return present == text->length || append(copy->path, text, present, error);
}

static bool copy_transcript(Copy *copy, const char *path, Error *error)
{
    FILE *file = fopen(path, "re");
    Buffer piece = {0};
    bool copied = file || fail_to("read", path, error);
    while (copied && read_piece(file, &piece)) {
        Buffer text = transcript_text(&piece);
        copied = copy_text(copy, &text, error);
        mem_free(text.data);
    }
    if (copied && ferror(file))
        copied = fail_to("read", path, error);

    mem_free(piece.data);
    close_if_open(file);
    return copied;
}

/* A file that is not a start of the source's text has been changed. */
static bool catch_up(const Job *job, const char *path, CopySource source, CopiedFiles *copied,
                     Error *error)
{
    Copy copy = {.path = path, .old = fopen(path, "re")};
    bool is_new = !copy.old;
    if (is_new && errno != ENOENT)
        return fail_to("read", path, error);

    /* A log that is empty gets its file too. */
    if (is_new && !append(path, &(Buffer){0}, 0, error))
        return false;

    bool is_whole = source.text
                        ? copy_text(&copy, source.text, error)
                        : copy_transcript(&copy, transcript_path(job, source.position), error);
    if (is_whole && !is_new && copy.added == 0 && getc(copy.old) != EOF)
        is_whole = refuse_changed(&copy, error);
    close_if_open(copy.old);

    if (is_whole && (is_new || copy.added > 0)) {
        strings_add(&copied->paths, path);
        copied->bytes += (Number)copy.added;
    }
    return is_whole;
}

bool kept_copy(const Job *job, const char *name, CopySource source, CopiedFiles *copied,
               Error *error)
{
    const char *stand_in = kept_path(job, name);
    Error cause;
    if (catch_up(job, path_join(job->folder, name), source, copied, &cause)) {
        unlink(stand_in);
        return true;
    }

    CopiedFiles not_the_users = {0};
    if (!catch_up(job, stand_in, source, &not_the_users, error)) {
        unlink(stand_in);
        if (!catch_up(job, stand_in, source, &not_the_users, error))
            return false;
    }
    return FAIL(error, cause.status, "%s; the job's own text is in %s", cause.message,
                text_visible(stand_in));
}

const char *kept_stand_in(const Job *job, const char *path)
{
    const char *stand_in = kept_path(job, path_base(path));
    return access(stand_in, F_OK) == 0 ? stand_in : NULL;
}
