/* PBS keeps a log elsewhere until the job ends, so a script could make or clear the log's folder.
 */
#include "sched/pbs/port.h"

#include "port/dialect.h"
#include "util/file.h"

#include <fnmatch.h>
#include <string.h>

/* A log of the new job, with one name that its pattern may give. */
typedef struct {
    const char *folder;
    const char *name;
} Log;

static Log log_at(const Port *port, const char *path)
{
    static const char *const numbers[] = {"%j", "%A", "%a", NULL};
    const char *job_name = port->request.job_name ? port->request.job_name : "job";

    const char *name = text_replace(path_base(path), "%x", job_name);
    for (const char *const *number = numbers; *number; number++)
        name = text_replace(name, *number, "1");
    return (Log){.folder = strchr(path, '/') ? path_folder(path) : ".", .name = name};
}

/* The word as a path from the folder that the job is submitted from, as far as that is known. */
static const char *plain_path(const Port *port, const char *word)
{
    const char *path = text_replace(text_replace(word, "{", ""), "}", "");
    if (path[0] == '$') {
        const char *name = text_copy(path + 1, strcspn(path + 1, "/"));
        const ShellAssigned *variable = values_of(&port->values, name);
        if (variable && variable->texts.count > 0 && *variable->texts.items[0])
            path = text_format("%s%s", variable->texts.items[0], path + 1 + strlen(name));
    }

    path = text_replace(text_replace(path, "${PBS_O_WORKDIR}", "."), "$PBS_O_WORKDIR", ".");
    while (text_starts_with(path, "./") && path[2])
        path += strlen("./");
    return text_ends_with(path, "/") ? text_copy(path, strlen(path) - 1) : path;
}

/* `$NAME.o$ID` is `*.o*`. A name that is only a variable says nothing. */
static const char *name_pattern(const char *name)
{
    Buffer pattern = {0};
    for (const char *at = name; *at; at++) {
        buffer_add_char(&pattern, *at == '$' ? '*' : *at);
        if (*at == '$')
            at += scan_name_length(at + 1);
    }

    const char *text = buffer_text(&pattern);
    return text[strspn(text, "*")] ? text : name;
}

static bool may_name_log(const char *path, const Log *log)
{
    if (fnmatch(path, log->folder, FNM_PATHNAME | FNM_LEADING_DIR | FNM_PERIOD) == 0)
        return true;

    /* A path with no folder may follow a `cd`, and a variable may hold any folder. */
    const char *folder = strchr(path, '/') ? path_folder(path) : NULL;
    bool is_unknown = !folder || (strchr(folder, '$') && !strstr(folder, "TMPDIR"));
    return (is_unknown || text_equal(folder, log->folder)) &&
           fnmatch(name_pattern(path_base(path)), log->name, 0) == 0;
}

static bool has_word(const ShellCommand *command, const char *text)
{
    for (size_t i = command->name + 1; i < command->count; i++)
        if (text_equal(command->words[i].text, text))
            return true;
    return false;
}

/* It removes files that its words do not name. */
static bool removes_what_it_finds(const ShellCommand *command)
{
    const char *name = scan_command_name(command);
    if (text_equal(name, "find") || text_equal(name, "xargs"))
        return has_word(command, "-delete") || has_word(command, "rm");
    if (text_equal(name, "rsync"))
        return has_word(command, "--delete");
    return text_equal(name, "git") && has_word(command, "clean");
}

static bool may_remove(const Port *port, const ShellCommand *command, const Log *log)
{
    bool moves = text_equal(scan_command_name(command), "mv");
    if (!moves && !text_equal(scan_command_name(command), "rm"))
        return removes_what_it_finds(command);

    size_t end = moves ? command->count - 1 : command->count;
    for (size_t i = command->name + 1; i < end; i++)
        if (may_name_log(plain_path(port, command->words[i].text), log))
            return true;
    return false;
}

static void mark_removals(Port *port, const char *path)
{
    if (!path || text_starts_with(path, "/dev/"))
        return;

    Log log = log_at(port, path);
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        if (may_remove(port, command, &log))
            port_mark(port, command->words[0].start,
                      "this may take away the job's own log, which PBS delivered only at the end");
    }
}

static bool makes_folder(const Port *port, const char *folder)
{
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        if (!text_equal(scan_command_name(command), "mkdir"))
            continue;

        for (size_t j = command->name + 1; j < command->count; j++)
            if (text_equal(path_base(plain_path(port, command->words[j].text)), path_base(folder)))
                return true;
    }
    return false;
}

/* port/names.c marks every folder for a target that never makes one. */
static void mark_late_folder(Port *port, const char *path)
{
    const char *name = port->request.job_name;
    if (path && name && strchr(name, '/') && strstr(path, "%x"))
        port_mark(port, IN_HEADER,
                  "the / in the job's name puts its log in a folder; give --output");
    else if (path && strchr(path, '/') && port->to->dialect->makes_log_folders &&
             makes_folder(port, path_folder(path)))
        port_mark(port, IN_HEADER,
                  "the log is now opened before the script starts, so make %s before submitting",
                  path_folder(path));
}

void pbs_mark_logs(Port *port)
{
    mark_late_folder(port, port->request.output);
    mark_late_folder(port, port->request.error);
    mark_removals(port, port->request.output);
    mark_removals(port, port->request.error);
}
