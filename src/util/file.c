#include "util/file.h"

#include "util/size.h"
#include "util/strings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

bool file_read_open(int file, size_t limit, Buffer *content)
{
    *content = (Buffer){0};
    buffer_add(content, "");
    char chunk[16384];
    ssize_t length = 1;
    while (length > 0 && content->length < limit) {
        size_t room = limit - content->length;
        length = read(file, chunk, room < sizeof chunk ? room : sizeof chunk);
        if (length > 0)
            buffer_add_bytes(content, chunk, (size_t)length);
    }
    return length >= 0;
}

bool file_read_start(const char *path, size_t limit, Buffer *content)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool read = file_read_open(file, limit, content);
    int cause = errno;
    close(file);
    errno = cause;
    return read;
}

bool file_read(const char *path, size_t limit, Buffer *content, Error *error)
{
    if (!file_read_start(path, limit + 1, content))
        return FAIL(error, STATUS_USAGE, "cannot read '%s': %s", text_visible(path),
                    strerror(errno));
    if (content->length > limit)
        return FAIL(error, STATUS_USAGE, "'%s' is larger than the limit of %s", text_visible(path),
                    size_text((Number)(limit >> 20)));
    return true;
}

static bool write_all(int file, const char *bytes, size_t length)
{
    for (ssize_t written; length > 0; bytes += written, length -= (size_t)written)
        if ((written = write(file, bytes, length)) < 0)
            return false;
    return true;
}

static bool write_and_close(int file, const char *bytes, size_t length)
{
    bool written = write_all(file, bytes, length);
    int cause = errno;
    if (close(file) != 0)
        return false;
    errno = cause;
    return written;
}

/* Gives the draft the owner, group and mode of the file that it will replace. */
static bool take_after(int draft, const struct stat *old, mode_t mode)
{
    if (old && fchown(draft, old->st_uid, old->st_gid) != 0)
        return false;
    return mode == 0600 || fchmod(draft, mode) == 0;
}

static bool replace_atomically(const char *path, const char *bytes, size_t length,
                               const struct stat *old, mode_t mode)
{
    char *draft = text_format("%s/.hpcgen-XXXXXX", path_folder(path));
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return false;

    bool alike = take_after(file, old, mode);
    int cause = errno;
    if (write_and_close(file, bytes, length) && alike && rename(draft, path) == 0)
        return true;

    if (alike)
        cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

/* The space is taken first, so that a full disk leaves the file as it was. */
static bool overwrite(const char *path, const char *bytes, size_t length, const struct stat *old,
                      mode_t mode)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;

    int cause = length > 0 ? posix_fallocate(file, 0, (off_t)length) : 0;
    if (cause == 0 && mode != (old->st_mode & ALLPERMS) && fchmod(file, mode) != 0)
        cause = errno;
    if (cause == 0 && ftruncate(file, (off_t)length) == 0)
        return write_and_close(file, bytes, length);

    cause = cause ? cause : errno;
    close(file);
    errno = cause;
    return false;
}

/* A new file could not keep a second name, an access list, or another user's ownership. */
static bool replace(const char *path, const char *bytes, size_t length, const struct stat *old,
                    Privacy privacy)
{
    char target[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return false;

    mode_t mode = old->st_mode & (privacy == FILE_PRIVATE ? S_IRWXU : ALLPERMS);
    bool has_access_list = getxattr(target, "system.posix_acl_access", NULL, 0) > 0;
    bool in_place = old->st_nlink > 1 || (has_access_list && privacy != FILE_PRIVATE);
    if (!in_place && replace_atomically(target, bytes, length, old, mode))
        return true;

    in_place = in_place || errno == EPERM || errno == EACCES;
    return in_place && overwrite(target, bytes, length, old, mode);
}

bool file_write(const char *path, const char *text, Privacy privacy, Error *error)
{
    size_t length = strlen(text);
    struct stat old;
    bool written;

    if (stat(path, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        mode_t mode = privacy == FILE_PRIVATE ? 0600 : 0666 & ~mask;
        written = replace_atomically(path, text, length, NULL, mode);
    } else if (S_ISREG(old.st_mode)) {
        written = replace(path, text, length, &old, privacy);
    } else {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        written = file >= 0 && write_and_close(file, text, length);
    }

    return written ||
           FAIL(error, STATUS_USAGE, "cannot write '%s': %s", text_visible(path), strerror(errno));
}

bool file_has_content(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0;
}

int file_holding(const char *text)
{
    int file = memfd_create("hpcgen", MFD_CLOEXEC);
    size_t length = strlen(text);
    if (file >= 0 && pwrite(file, text, length, 0) != (ssize_t)length) {
        close(file);
        return -1;
    }
    return file;
}

bool path_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool path_is_same_file(const char *path, const char *other)
{
    struct stat one;
    struct stat two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

bool path_make_folder(const char *path, Error *error)
{
    if (path_is_folder(path))
        return true;
    const char *parent = path_folder(path);
    if (!text_equal(parent, path) && !path_make_folder(parent, error))
        return false;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && path_is_folder(path)))
        return true;
    return FAIL(error, STATUS_USAGE, "cannot make the folder '%s': %s", text_visible(path),
                strerror(errno));
}

const char *path_join(const char *folder, const char *path)
{
    if (!folder || path[0] == '/')
        return path;
    return text_format("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", path);
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_copy(path, (size_t)(slash - path));
}

const char *path_search(const char *name)
{
    const char *search_path = getenv("PATH");
    Strings folders = strings_split(search_path ? search_path : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = path_join(folders.items[i], name);
        if (access(path, X_OK) == 0 && !path_is_folder(path))
            return path;
    }
    return NULL;
}

bool path_current(const char **folder, Error *error)
{
    char *current = get_current_dir_name();
    if (!current)
        return FAIL(error, STATUS_USAGE, "cannot tell the current folder: %s", strerror(errno));
    *folder = text_format("%s", current);
    free(current);
    return true;
}

const char *path_in_home(const char *variable, const char *usual)
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && folder[0] == '/')
        return path_join(folder, "hpcgen");
    return home && home[0] == '/' ? path_join(path_join(home, usual), "hpcgen") : NULL;
}

bool path_list(const char *folder, Strings *names, Error *error)
{
    DIR *listing = opendir(folder);
    *names = (Strings){0};
    if (!listing)
        return errno == ENOENT || FAIL(error, STATUS_USAGE, "cannot read the folder '%s': %s",
                                       text_visible(folder), strerror(errno));
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            strings_format(names, "%s", entry->d_name);
    closedir(listing);
    strings_sort(names);
    return true;
}
