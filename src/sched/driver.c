#include "sched/driver.h"

#include "sched/writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_COMPLAINT_LINES = 20,
    /* A longer number is no count and no time, and sums of it could overflow. */
    MOST_DIGITS = 12
};

/* What a surrounding job may have set, under any scheduler. */
static const char *const job_variables[] = {
    /* MPI launchers. */
    "PMI_*", "PMIX_RANK", "PMIX_NAMESPACE", "PMIX_SERVER_*", "OMPI_COMM_WORLD_*",
    /* The job's GPUs. */
    "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
    /* hpcgen's own scripts. */
    "HPCGEN_ARRAY_INDEX", "HPCGEN_PREVIOUS_JOB", "HPCGEN_CHAIN", "HPCGEN_FINISHED",
    "HPCGEN_SUPERVISED", "HPCGEN_SHELL_CODE", "PAYLOAD_*", "BASH_FUNC_hpcgen_*", "BASH_FUNC_read%%",
    NULL};

const Driver *driver_of(const Scheduler *scheduler, const Route *route)
{
    return route->rest ? scheduler->rest_driver : scheduler->driver;
}

const DriverTraits *driver_traits(const Scheduler *scheduler)
{
    return scheduler->driver->traits;
}

/* For what applies to all schedulers together. One with no driver has empty traits. */
static const DriverTraits *traits_or_empty(const Scheduler *scheduler)
{
    static const DriverTraits empty = {0};
    return scheduler_has_queue(scheduler) ? driver_traits(scheduler) : &empty;
}

static void add_all(Strings *list, const char *const *items)
{
    for (size_t i = 0; items && items[i]; i++)
        strings_add(list, items[i]);
}

const char *driver_setting(const Scheduler *scheduler)
{
    const ClusterVariable *variable = &traits_or_empty(scheduler)->cluster_variable;
    const char *value = variable->name ? getenv(variable->name) : NULL;
    if (!value || variable->is_inside_job())
        return NULL;

    return text_format("%s=%s", variable->name, value);
}

const char *driver_respell_id(const char *typed)
{
    const char *id = typed;
    for (size_t i = 0; schedulers[i]; i++) {
        const DriverTraits *traits = traits_or_empty(schedulers[i]);
        if (traits->ids.respell)
            id = traits->ids.respell(id);
    }
    return id;
}

bool driver_is_script_extension(const char *extension)
{
    Strings extensions = {0};
    for (size_t i = 0; schedulers[i]; i++) {
        const DriverTraits *traits = traits_or_empty(schedulers[i]);
        add_all(&extensions, traits->script_extensions);
    }
    return strings_contain(&extensions, extension);
}

/* No variable of the user's or of a surrounding job can change it. */
static Command shielded_command(Strings argv)
{
    Command command = {.argv = argv, .drop = strings_from(job_variables)};
    for (size_t i = 0; schedulers[i]; i++) {
        const DriverTraits *traits = traits_or_empty(schedulers[i]);
        add_all(&command.drop, traits->variables.dropped);
        add_all(&command.keep, traits->variables.kept);
    }
    return command;
}

bool driver_shell_command(const Plan *plan, const Route *route, const char *script,
                          Command *command, Error *error)
{
    const Scheduler *scheduler = plan->site->scheduler;
    if (scheduler_has_queue(scheduler) && !driver_traits(scheduler)->allocation_words)
        return FAIL(error, STATUS_USAGE,
                    "hpcgen cannot open a shell under %s; submit a job instead", scheduler->title);

    *command = (Command){0};
    if (scheduler_has_queue(scheduler)) {
        Strings options;
        Strings words;
        if (!scheduler->writer->options(plan, FOR_SHELL, &options, error) ||
            !driver_traits(scheduler)->allocation_words(route, &options, script, &words, error))
            return false;
        *command = shielded_command(words);
    }

    /* Every user of a machine can read a process's arguments, but not its variables. */
    Strings shell = STRINGS("bash", "--norc", "-c", "eval \"$HPCGEN_SHELL_CODE\"");
    strings_extend(&command->argv, &shell);
    strings_format(&command->set, "HPCGEN_SHELL_CODE=%s", script);
    return true;
}

static bool setting_holds_here(const char *setting)
{
    const char *equals = strchr(setting, '=');
    if (!equals)
        return true;

    const char *name = text_copy(setting, (size_t)(equals - setting));
    for (size_t i = 0; schedulers[i]; i++) {
        const ClusterVariable *variable = &traits_or_empty(schedulers[i])->cluster_variable;
        if (variable->name && text_equal(variable->name, name))
            return variable->holds_here(equals + 1);
    }
    return true;
}

Command driver_command_on(const Route *route, Strings argv)
{
    Command command = shielded_command(argv);
    if (!route->ssh && route->setting && setting_holds_here(route->setting))
        strings_add(&command.set, route->setting);
    return command;
}

CommandResult driver_run(const Route *route, Strings argv, Reply *reply, Error *error)
{
    Command command = driver_command_on(route, argv);
    for (size_t i = 0; schedulers[i]; i++) {
        const DriverTraits *traits = traits_or_empty(schedulers[i]);
        add_all(&command.set, traits->variables.for_queries);
    }

    *reply = (Reply){0};
    if (!route_run(route, &command, reply, error)) {
        /* It can be run again, so a lost reply leaves nothing in doubt. */
        error->status = STATUS_SCHEDULER;
        return COMMAND_UNANSWERED;
    }

    if (reply->status != 0) {
        error_set(error, STATUS_SCHEDULER, "%s failed:%s", argv.items[0], driver_complaint(reply));
        return COMMAND_FAILED;
    }
    return COMMAND_SUCCEEDED;
}

bool driver_ask(const Route *route, Strings argv, Reply *reply, Error *error)
{
    return driver_run(route, argv, reply, error) == COMMAND_SUCCEEDED;
}

bool driver_user_id(const Route *route, const char **id, Error *error)
{
    if (!route->ssh) {
        *id = text_format("%u", (unsigned)geteuid());
        return true;
    }

    Reply reply;
    if (!driver_ask(route, STRINGS("id", "-u"), &reply, error))
        return false;

    *id = text_trim(buffer_text(&reply.out));
    if (!is_set(driver_number(*id)))
        return FAIL(error, STATUS_SCHEDULER, "%s did not say who you are there", route->ssh);
    return true;
}

Number driver_number(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > MOST_DIGITS)
        return UNSET;
    return strtoll(text, NULL, 10);
}

const char *driver_complaint(const Reply *reply)
{
    const Buffer *said = reply->err.length > 0 ? &reply->err : &reply->out;
    Strings lines = strings_split(buffer_text(said), "\r\n");
    if (lines.count == 0)
        return text_format(" status %d, and no message", reply->status);

    Buffer text = {0};
    for (size_t i = 0; i < lines.count && i < MOST_COMPLAINT_LINES; i++)
        buffer_format(&text, "\n  %s", text_visible(lines.items[i]));
    return buffer_text(&text);
}

bool driver_says_any(const char *text, const char *const *phrases)
{
    for (size_t i = 0; phrases[i]; i++)
        if (strstr(text, phrases[i]))
            return true;
    return false;
}

static const char *trim_in_place(char *text)
{
    while (isspace((unsigned char)*text))
        text++;

    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return text;
}

/* An array has thousands of rows, so all fields of one share a copy. */
bool driver_split_row(const char *line, const char **fields, size_t count)
{
    char *rest = text_copy(line, strcspn(line, "\n"));
    for (size_t i = 0; i + 1 < count; i++) {
        fields[i] = trim_in_place(strsep(&rest, "|"));
        if (!rest)
            return false;
    }

    fields[count - 1] = trim_in_place(rest);
    return true;
}
