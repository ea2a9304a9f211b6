/* Files and paths. */
#pragma once

#include "util/strings.h"
#include "util/text.h"

#include <sys/types.h>

/* Reads all of `path`, which may be a pipe, and refuses more than `limit` bytes. */
bool file_read(const char *path, size_t limit, Buffer *content, Error *error);
/* At most the first `limit` bytes. On failure errno has the cause. */
bool file_read_start(const char *path, size_t limit, Buffer *content);
/* The same, from a descriptor that is open. */
bool file_read_open(int file, size_t limit, Buffer *content);
/* What an open file or pipe would give next starts with `text`. Nothing is taken from it. A pipe's
 * writer gets a moment to begin. */
bool file_continues_with(int file, const char *text);

typedef enum {
    /* A new file has the mode that the umask gives, and an old one keeps its own. */
    FILE_ORDINARY,
    /* Only its owner can read it. */
    FILE_PRIVATE,
} Privacy;

/* All or nothing. A file that exists keeps its owner, its group and every link to it. */
bool file_write(const char *path, const char *text, Privacy privacy, Error *error);
/* It is a regular file that is not empty, so writing it would lose something. */
bool file_has_content(const char *path);
/* A descriptor for reading `text` from its start, with no name in any folder; or -1. */
int file_holding(const char *text);
/* Closes a descriptor after a failure whose cause is still to be reported. */
void file_close_keeping_errno(int file);

bool path_is_folder(const char *path);
bool path_is_same_file(const char *path, const char *other);
/* As `mkdir -p`. */
bool path_make_folder(const char *path, Error *error);
/* Returns `path` itself if it is absolute, or if `folder` is NULL. */
const char *path_join(const char *folder, const char *path);
const char *path_base(const char *path);
const char *path_folder(const char *path);
/* The executable that the shell would run for a name with no slash, or NULL. */
const char *path_search(const char *name);
bool path_current(const char **folder, Error *error);
/* hpcgen's folder under an XDG `variable`, or under `usual` in the home; NULL with no home. */
const char *path_in_home(const char *variable, const char *usual);
/* The names in a folder, sorted and without the hidden ones. A missing folder is empty. */
bool path_list(const char *folder, Strings *names, Error *error);
