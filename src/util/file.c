/* Reading files. Writing is in file_write.c, and paths are in path.c. */
#include "util/file.h"

#include "util/mem.h"
#include "util/size.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 16384,
    PEEK_MILLISECONDS = 100
};

void file_close_keeping_errno(int file)
{
    int cause = errno;
    close(file);
    errno = cause;
}

bool file_read_open(int file, size_t limit, Buffer *content)
{
    /* Callers use `data` as a string, even for an empty file. */
    *content = (Buffer){0};
    buffer_add(content, "");

    while (content->length < limit) {
        char chunk[CHUNK_BYTES];
        size_t room = limit - content->length;
        size_t wanted = room < sizeof chunk ? room : sizeof chunk;

        ssize_t length = read(file, chunk, wanted);
        if (length < 0)
            return false;
        if (length == 0)
            break;
        buffer_add_bytes(content, chunk, (size_t)length);
    }
    return true;
}

static ssize_t peek_pipe(int file, char *bytes, size_t count)
{
    struct pollfd readable = {.fd = file, .events = POLLIN};
    int copy[2];
    if (poll(&readable, 1, PEEK_MILLISECONDS) <= 0 || pipe2(copy, O_CLOEXEC) != 0)
        return -1;

    ssize_t length = tee(file, copy[1], count, SPLICE_F_NONBLOCK);
    if (length > 0)
        length = read(copy[0], bytes, count);

    close(copy[0]);
    close(copy[1]);
    return length;
}

bool file_continues_with(int file, const char *text)
{
    struct stat info;
    if (fstat(file, &info) != 0)
        return false;

    size_t count = strlen(text);
    char *bytes = mem_alloc(count);
    ssize_t length = -1;
    if (S_ISFIFO(info.st_mode))
        length = peek_pipe(file, bytes, count);
    else if (S_ISREG(info.st_mode))
        length = pread(file, bytes, count, lseek(file, 0, SEEK_CUR));
    return length == (ssize_t)count && memcmp(bytes, text, count) == 0;
}

bool file_read_start(const char *path, size_t limit, Buffer *content)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;

    bool was_read = file_read_open(file, limit, content);
    file_close_keeping_errno(file);
    return was_read;
}

bool file_read(const char *path, size_t limit, Buffer *content, Error *error)
{
    /* One byte more than the limit shows whether the file goes on. */
    if (!file_read_start(path, limit + 1, content))
        return FAIL(error, STATUS_USAGE, "cannot read '%s': %s", text_visible(path),
                    strerror(errno));

    if (content->length > limit)
        return FAIL(error, STATUS_USAGE, "'%s' is larger than the limit of %s", text_visible(path),
                    size_text((Mebibytes)(limit / BYTES_IN_MEBIBYTE)));
    return true;
}

bool file_has_content(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0;
}

int file_holding(const char *text)
{
    int file = memfd_create("hpcgen", MFD_CLOEXEC);
    if (file < 0)
        return -1;

    size_t length = strlen(text);
    if (pwrite(file, text, length, 0) != (ssize_t)length) {
        close(file);
        return -1;
    }
    return file;
}
