#include "transport/rsync.h"

#include "transport/remote.h"
#include "transport/ssh.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* rsync's status when a file went away during the transfer. */
    FILES_VANISHED = 24,
    /* rsync holds each file that it receives against every name that it asked for, so its time
     * grows with the square of their number. */
    MOST_NAMES_RECEIVED = 2000
};

/* The far side says this just before rsync starts there. */
#define READY_MARK "<hpcgen-rsync>"
/* rsync is given no real host or path, so it has nothing to quote or to split. */
#define FAR_FOLDER "far:."

typedef struct {
    const RemoteFolder *there;
    const Strings *names;
    /* From connecting_code. The first run sets it. */
    const char *connecting;
    /* Options, the source and the destination. */
    Strings words;
    bool shows_progress;
} Transfer;

bool rsync_check(const char *purpose, Error *error)
{
    if (!path_search("rsync"))
        return FAIL(error, STATUS_USAGE, "%s needs rsync, and there is none on this machine",
                    purpose);
    return true;
}

/* It may be on the PATH of a login alone. */
static bool find_remote_rsync(const char *host, const char **path, Error *error)
{
    Reply reply;
    if (!remote_ask(host, NULL, "type -P rsync || true", &reply, error))
        return false;

    *path = text_trim(buffer_text(&reply.out));
    if (!**path)
        return FAIL(error, STATUS_SCHEDULER, "%s has no rsync on its PATH", host);
    return true;
}

/* What rsync runs in place of ssh, with a host, `rsync` and its options as arguments. It drops what
 * the login prints, which rsync would take for a broken protocol. */
static bool connecting_code(const RemoteFolder *there, const char **code, Error *error)
{
    const char *rsync;
    if (!find_remote_rsync(there->host, &rsync, error))
        return false;

    const char *server = text_format("cd -- %s && echo '%s' && exec %s \"$@\"",
                                     shell_quote(there->path), READY_MARK, shell_quote(rsync));
    Strings ssh;
    if (!ssh_words(there->host, false, ssh_for_any_shell(server), &ssh, error))
        return false;

    *code = text_format("shift; LC_ALL=C\n"
                        "%s \"$@\" | {\n"
                        "    while read -r line && [[ $line != *'%s' ]]; do :; done\n"
                        "    exec cat\n"
                        "}",
                        shell_join(&ssh), READY_MARK);
    return true;
}

static bool start(const Command *command, const Transfer *transfer, Running *running, Error *error)
{
    Buffer list = tree_name_list(transfer->names);
    int input = file_holding("");
    if (pwrite(input, buffer_text(&list), list.length, 0) != (ssize_t)list.length) {
        close(input);
        return FAIL(error, STATUS_SCHEDULER, "cannot give rsync its list of files");
    }

    *running = (Running){.name = "rsync", .out = file_holding(""), .err = file_holding("")};
    int output = transfer->shows_progress ? STDERR_FILENO : running->out;
    Stream streams[] = {{.file = input, .number = STDIN_FILENO},
                        {.file = output, .number = STDOUT_FILENO},
                        {.file = running->err, .number = STDERR_FILENO}};
    bool started = process_spawn(command, streams, COUNT_OF(streams), &running->id, error);
    close(input);
    return started;
}

static const char *complaint_of(const Reply *reply)
{
    Strings lines = strings_split(buffer_text(&reply->err), "\r\n");
    Buffer text = {0};
    for (size_t i = 0; i < lines.count; i++)
        buffer_format(&text, "\n  %s", text_visible(lines.items[i]));
    return buffer_text(&text);
}

static bool run(Transfer *transfer, Reply *reply, Error *error)
{
    if (!transfer->connecting && !connecting_code(transfer->there, &transfer->connecting, error))
        return false;

    /* Where a server allows one session on a connection, a second would need another login. */
    remote_pause();

    Command command = {.argv = STRINGS("rsync", "--rsh=bash --norc -c 'eval \"$HPCGEN_RSH\"' rsh",
                                       "--blocking-io", "--files-from=-", "--from0", "--links"),
                       .drop = STRINGS("RSYNC_*", "BASH_ENV"),
                       .set = STRINGS(text_format("HPCGEN_RSH=%s", transfer->connecting))};
    if (transfer->shows_progress)
        strings_add(&command.argv, "--info=progress2");
    strings_extend(&command.argv, &transfer->words);

    Running running;
    if (!start(&command, transfer, &running, error) || !process_finish(&running, reply, error))
        return false;

    if (reply->status != 0 && reply->status != FILES_VANISHED)
        return FAIL(error, STATUS_SCHEDULER, "rsync with %s failed:%s", transfer->there->host,
                    complaint_of(reply));
    return true;
}

/* A colon after a slash does not make it a host. */
static const char *folder_word(const char *here)
{
    return text_format("%s/", path_join(".", here));
}

bool rsync_send(const char *here, const RemoteFolder *there, const Strings *names, bool keeps_times,
                Error *error)
{
    Transfer transfer = {.there = there,
                         .names = names,
                         .words = STRINGS(keeps_times ? "--times" : "--no-times", "--ignore-times",
                                          "--executability", folder_word(here), FAR_FOLDER),
                         .shows_progress = isatty(STDERR_FILENO)};
    Reply reply;
    return run(&transfer, &reply, error);
}

bool rsync_receive(const char *here, const RemoteFolder *there, const Strings *names, Error *error)
{
    Transfer transfer = {.there = there,
                         .words = STRINGS("--times", "--ignore-times", "--executability",
                                          "--no-implied-dirs", "--partial", "--ignore-missing-args",
                                          FAR_FOLDER, folder_word(here)),
                         .shows_progress = isatty(STDERR_FILENO)};

    for (size_t start = 0; start < names->count; start += MOST_NAMES_RECEIVED) {
        size_t end = start + MOST_NAMES_RECEIVED;
        Strings part = strings_slice(names, start, end < names->count ? end : names->count);
        transfer.names = &part;

        Reply reply;
        if (!run(&transfer, &reply, error))
            return false;
    }
    return true;
}

/* rsync writes a byte that it cannot print as `\#ooo`. */
static const char *unescaped(const char *line)
{
    enum {
        MARK_LENGTH = 2,
        DIGIT_COUNT = 3
    };
    Buffer name = {0};
    while (*line) {
        if (text_starts_with(line, "\\#") &&
            strspn(line + MARK_LENGTH, "01234567") >= DIGIT_COUNT) {
            const char *digits = text_copy(line + MARK_LENGTH, DIGIT_COUNT);
            buffer_add_char(&name, (char)strtol(digits, NULL, 8));
            line += MARK_LENGTH + DIGIT_COUNT;
        } else {
            buffer_add_char(&name, *line++);
        }
    }
    return buffer_text(&name);
}

bool rsync_compare(const char *here, const RemoteFolder *there, const Strings *names,
                   TreeFiles *different, Error *error)
{
    *different = (TreeFiles){0};
    if (names->count == 0)
        return true;

    Transfer transfer = {.there = there,
                         .names = names,
                         .words = STRINGS("--dry-run", "--checksum", "--out-format=%n",
                                          folder_word(here), FAR_FOLDER)};
    Reply reply;
    if (!run(&transfer, &reply, error))
        return false;

    Strings lines = strings_split(buffer_text(&reply.out), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        TreeFile file = {.name = unescaped(lines.items[i])};
        APPEND(different->items, different->count, file);
    }

    tree_sort(different);
    return true;
}
