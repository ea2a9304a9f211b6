/* Writes a file so that a failure leaves the old one whole. The static functions return false
 * with the cause in errno. */
#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* This is also the mode that mkostemp gives. */
#define PRIVATE_MODE (S_IRUSR | S_IWUSR)

static bool write_all(int file, const char *text)
{
    const char *bytes = text;
    size_t left = strlen(text);
    while (left > 0) {
        ssize_t written = write(file, bytes, left);
        if (written < 0)
            return false;

        bytes += written;
        left -= (size_t)written;
    }
    return true;
}

/* A network file system may report a failed write only when the file is closed. */
static bool write_and_close(int file, const char *text)
{
    if (!write_all(file, text)) {
        file_close_keeping_errno(file);
        return false;
    }
    return close(file) == 0;
}

/* `old` is the file that the draft will replace, or NULL. */
static bool set_owner_and_mode(int draft, const struct stat *old, mode_t mode)
{
    if (old && fchown(draft, old->st_uid, old->st_gid) != 0)
        return false;
    return mode == PRIVATE_MODE || fchmod(draft, mode) == 0;
}

static bool finish_draft(int draft, const char *text, const struct stat *old, mode_t mode)
{
    if (!set_owner_and_mode(draft, old, mode)) {
        file_close_keeping_errno(draft);
        return false;
    }
    return write_and_close(draft, text);
}

/* Writes a draft in the same folder, and renames it to `path`. */
static bool write_atomically(const char *path, const char *text, const struct stat *old,
                             mode_t mode)
{
    char *draft_path = text_format("%s/.hpcgen-XXXXXX", path_folder(path));
    int draft = mkostemp(draft_path, O_CLOEXEC);
    if (draft < 0)
        return false;

    if (finish_draft(draft, text, old, mode) && rename(draft_path, path) == 0)
        return true;

    int cause = errno;
    unlink(draft_path);
    errno = cause;
    return false;
}

/* The space is reserved first, so that a full disk leaves the file as it was. */
static bool prepare_to_overwrite(int file, off_t length, const struct stat *old, mode_t mode)
{
    int failure = length > 0 ? posix_fallocate(file, 0, length) : 0;
    if (failure != 0) {
        errno = failure;
        return false;
    }

    bool mode_changes = mode != (old->st_mode & ALLPERMS);
    if (mode_changes && fchmod(file, mode) != 0)
        return false;

    return ftruncate(file, length) == 0;
}

static bool write_in_place(const char *path, const char *text, const struct stat *old, mode_t mode)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;

    if (!prepare_to_overwrite(file, (off_t)strlen(text), old, mode)) {
        file_close_keeping_errno(file);
        return false;
    }
    return write_and_close(file, text);
}

static bool has_access_list(const char *path)
{
    return getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
}

static bool replace_file(const char *path, const char *text, const struct stat *old,
                         Privacy privacy)
{
    char target[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return false;

    mode_t mode = old->st_mode & (privacy == FILE_PRIVATE ? S_IRWXU : ALLPERMS);

    /* A renamed draft would lose the other hard links, and the access list. */
    bool keeps_access_list = privacy != FILE_PRIVATE && has_access_list(target);
    if (old->st_nlink > 1 || keeps_access_list)
        return write_in_place(target, text, old, mode);

    if (write_atomically(target, text, old, mode))
        return true;

    /* We may write the file itself, but it belongs to another user or its folder is read-only. */
    if (errno == EPERM || errno == EACCES)
        return write_in_place(target, text, old, mode);
    return false;
}

static bool create_file(const char *path, const char *text, Privacy privacy)
{
    /* The mask can be read only by setting it. */
    mode_t mask = umask(0);
    umask(mask);

    mode_t mode = privacy == FILE_PRIVATE ? PRIVATE_MODE : DEFFILEMODE & ~mask;
    return write_atomically(path, text, NULL, mode);
}

/* A pipe or a device, such as /dev/stdout. */
static bool write_special_file(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    return write_and_close(file, text);
}

bool file_write(const char *path, const char *text, Privacy privacy, Error *error)
{
    struct stat old;
    bool written;
    if (stat(path, &old) != 0)
        written = create_file(path, text, privacy);
    else if (S_ISREG(old.st_mode))
        written = replace_file(path, text, &old, privacy);
    else
        written = write_special_file(path, text);

    if (!written)
        return FAIL(error, STATUS_USAGE, "cannot write '%s': %s", text_visible(path),
                    strerror(errno));
    return true;
}
