/* Modules and paths belong to one site, and only their user knows what they are on another. */
#include "port/names.h"

#include "port/dialect.h"
#include "port/stages.h"
#include "util/file.h"
#include "util/mem.h"

#include <string.h>

static bool is_under(const char *path, const char *folder)
{
    if (!text_starts_with(path, folder))
        return false;

    char next = path[strlen(folder)];
    return next == '/' || next == '\0';
}

/* Some paths are looked at before there is a plan. */
static const Partition *planned_partition(const Port *port)
{
    return port->plan.partition ? port->plan.partition : port_target_partition(port);
}

static bool exists_on_target(const Port *port, const char *path)
{
    static const char *const everywhere[] = {"/bin",  "/sbin", "/usr/bin", "/usr/sbin", "/dev",
                                             "/proc", "/sys",  "/tmp",     "/etc",      "/var/tmp"};
    for (size_t i = 0; i < COUNT_OF(everywhere); i++)
        if (is_under(path, everywhere[i]))
            return true;

    const Strings *file_systems = &planned_partition(port)->file_systems;
    for (size_t i = 0; i < file_systems->count; i++)
        if (is_under(path, file_systems->items[i]))
            return true;
    return false;
}

/* It has the form `/NAME/...`, and the target is not known to have it. */
static bool is_site_path(const Port *port, const char *path)
{
    if (path[0] != '/' || !strchr(path + 1, '/'))
        return false;

    const char *top = text_copy(path + 1, strcspn(path + 1, "/"));
    return text_is_word(top, "_.-") && !exists_on_target(port, path);
}

bool names_mark_path(Port *port, size_t offset, const char *word, bool is_folder)
{
    if (!strchr(word, '/'))
        return false;

    Strings parts = strings_split(word, " \t\n=:,'\"(");
    for (size_t i = 0; i < parts.count; i++) {
        const char *path = text_copy(parts.items[i], strcspn(parts.items[i], ")"));
        if (is_site_path(port, is_folder ? text_format("%s/", path) : path)) {
            port_mark(port, offset, "see that %.200s exists on %s", path,
                      port->porting->to.target->site->name);
            return true;
        }
    }
    return false;
}

static void mark_first_path(Port *port, const ShellCommand *command)
{
    /* Their patterns look like paths. */
    static const char *const take_patterns[] = {"sed", "awk", "grep", NULL};
    const char *name = scan_command_name(command);
    if (text_is_among(name, take_patterns))
        return;

    for (size_t i = 0; i < command->count; i++) {
        /* What follows a substitution is no whole path, and its commands come by themselves. */
        const char *word = command->words[i].text;
        if (!command->words[i].literal)
            word = text_copy(word, strcspn(word, "(`"));

        bool is_folder = text_equal(name, "cd") || i < scan_assignment_count(command);
        if (names_mark_path(port, command->words[i].start, word, is_folder))
            return;
    }
}

/* Hosts have other names on the target, and not every site lets a job log in to its nodes. */
static void mark_login(Port *port, const ShellCommand *command)
{
    static const char *const programs[] = {"ssh", "scp", "rsh", "pdsh", NULL};
    for (size_t i = 0; i < command->count && i <= command->name; i++) {
        const char *word = command->words[i].text;
        const char *equals = strchr(word, '=');
        const char *program = path_base(equals ? equals + 1 : word);
        if (text_is_among(program, programs))
            port_mark(port, command->words[i].start,
                      "see that %s reaches its host from a job on %s", program,
                      port->plan.site->name);
    }
}

static bool names_module(const ShellCommand *command)
{
    static const char *const without_name[] = {"purge", "list", "reset", "restore",
                                               "avail", "",     NULL};
    const char *name = scan_command_name(command);
    if (!text_equal(name, "module") && !text_equal(name, "ml"))
        return false;

    size_t last = command->count - 1;
    return last > command->name && !text_is_among(command->words[last].text, without_name);
}

static void mark_log_folder(Port *port)
{
    if (!port->from->dialect->makes_log_folders || port->to->dialect->makes_log_folders)
        return;

    /* The old header's, since the new one's may have the working folder before it. */
    const Request *request = &port->old_request;
    const char *log = request->output;
    if (!log || !strchr(log, '/'))
        log = request->error;

    bool has_folder = log && strchr(log, '/') && !text_equal(path_folder(log), ".");
    if (has_folder && !text_starts_with(log, "/dev/"))
        port_mark(port, IN_HEADER, "%s makes no folder for a log, so make %s before submitting",
                  port->to->title, path_folder(log));
}

static void mark_header_paths(Port *port)
{
    const char *paths[] = {port->request.chdir, port->request.output, port->request.error};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && is_site_path(port, paths[i]))
            port_mark(port, IN_HEADER, "see that the folder of %s exists on %s", paths[i],
                      port->plan.site->name);
}

void port_site_names(Port *port)
{
    mark_log_folder(port);
    if (port->same_site)
        return;

    mark_header_paths(port);
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        if (names_module(command))
            port_mark(port, command->words[command->name].start,
                      "module names differ between sites; 'module avail' on %s lists its own",
                      port->plan.site->name);
        else
            mark_first_path(port, command);
        mark_login(port, command);
    }

    for (size_t i = 0; i < port->scan.document_count; i++) {
        ShellSpan span = port->scan.documents[i];
        names_mark_path(port, span.start, text_copy(port->text + span.start, span.end - span.start),
                        false);
    }
}
