/* Folders that must exist before the job starts. */
#include "lint/checks.h"

#include "job/logname.h"
#include "lint/commands.h"
#include "util/file.h"

#include <string.h>

static bool is_missing(const Lint *lint, const char *path)
{
    if (!lint->folder || directive_has_expansion(path) || path[0] == '~' || path_is_folder(path))
        return false;
    if (path[0] != '/')
        return !path_is_folder(path_join(lint->folder, path));

    /* An absolute path may be another machine's. It counts only if its parent is here, and every
     * machine has a / and a /home. */
    const char *parent = path_folder(path);
    return path_is_folder(parent) && !text_equal(parent, "/") && !text_equal(parent, "/home");
}

static bool makes_folder(const ShellCommand *command, const char *folder)
{
    if (!text_equal(scan_command_name(command), "mkdir"))
        return false;

    for (size_t i = 1; i < command->count; i++)
        if (text_equal(path_base(command->words[i].text), path_base(folder)))
            return true;
    return false;
}

static bool script_makes(const Lint *lint, const char *folder)
{
    for (size_t i = 0; i < lint->scan.command_count; i++)
        if (makes_folder(&lint->scan.commands[i], folder))
            return true;
    return false;
}

/* The index of an array's first member, or NULL. */
static const char *first_member(const Request *request)
{
    return request->array ? text_copy(request->array, strspn(request->array, "0123456789")) : NULL;
}

/* The log's folder, as far as it is known before the job exists. */
static const char *known_folder(const Lint *lint, const char *pattern)
{
    const char *name = lint->import.request.job_name;
    const char *member = first_member(&lint->import.request);
    if (member)
        pattern = text_replace(pattern, "%a", member);

    const char *folder = path_folder(name ? text_replace(pattern, "%x", name) : pattern);

    /* Whatever another tag stands for, the folder above it must exist. */
    const char *tag = strchr(folder, '%');
    return tag ? path_folder(text_format("%.*sx", (int)(tag - folder), folder)) : folder;
}

static void check_log_folder(Lint *lint, const Option *option, const char *pattern)
{
    if (!pattern)
        return;

    const char *effect = lint->checker->missing_folder_effect;
    Severity if_surely_missing = lint->checker->missing_folder_always_fails ? ERROR : WARNING;
    Position at = lint_origin(lint, option)->value_at;

    if (logname_has(path_folder(pattern), "jJAN")) {
        lint_report(lint, "log-folder", if_surely_missing, at,
                    "a folder named after the job cannot exist before it, and %s without a log",
                    effect);
        return;
    }

    /* The working folder has a rule of its own. */
    const char *folder = known_folder(lint, pattern);
    if (text_equal(folder, ".") || findings_have(&lint->findings, at) ||
        !is_missing(lint, path_join(lint->import.request.chdir, folder)))
        return;

    bool is_made_late = script_makes(lint, folder);
    const char *advice =
        is_made_late ? "the script's own mkdir comes too late" : "make it before submitting";
    lint_report(lint, "log-folder", is_made_late ? if_surely_missing : WARNING, at,
                "there is no folder '%s', and %s without a log; %s", folder, effect, advice);
}

void check_log_folders(Lint *lint)
{
    const char *output = lint->import.request.output;
    const char *errors = lint->import.request.error;
    bool share_folder = output && errors && text_equal(path_folder(output), path_folder(errors));

    check_log_folder(lint, OPTION(output), output);
    if (!share_folder)
        check_log_folder(lint, OPTION(error), errors);
}

/* An earlier command may make the folder or move to another, so a sign of either is enough. */
static bool may_prepare_folders(const Lint *lint)
{
    return script_calls(lint, "mkdir") || script_calls(lint, "cd") || script_calls(lint, "pushd") ||
           lint->import.request.chdir;
}

static const LineOption *log_in_folder(const LaunchLine *line)
{
    for (size_t i = 0; i < line->option_count; i++) {
        const LineOption *option = &line->options[i];
        bool is_log = option->field == FIELD_OUTPUT || option->field == FIELD_ERROR;
        if (is_log && option->value && strchr(option->value, '/'))
            return option;
    }
    return NULL;
}

/* Only the first line with a log in a folder is looked at. */
void check_step_log_folders(Lint *lint)
{
    for (size_t i = 0; i < lint->launch_count; i++) {
        const LineOption *log = log_in_folder(&lint->launches[i].line);
        if (!log)
            continue;

        const char *folder = known_folder(lint, text_copy(log->value, strcspn(log->value, "{")));
        if (is_missing(lint, folder) && !may_prepare_folders(lint))
            lint_report(lint, "log-folder", WARNING, lint_position(lint, log->value_span.start),
                        "there is no folder '%s' for this step's log; make it first", folder);
        return;
    }
}

void check_working_folder(Lint *lint)
{
    const char *folder = lint->import.request.chdir;
    if (!folder)
        return;

    Position at = lint_origin(lint, OPTION(chdir))->value_at;
    bool is_relative = !strchr("/~$", folder[0]);
    if (is_relative && lint->checker->needs_absolute_folder)
        lint_report(lint, "working-folder", ERROR, at,
                    "with a relative --%s, %s runs the job in /tmp; write the full path",
                    lint_origin(lint, OPTION(chdir))->option->name, lint->scheduler->title);
    else if (is_missing(lint, folder))
        lint_report(lint, "working-folder", WARNING, at,
                    "there is no folder '%s', so the job would run in /tmp", folder);
}
