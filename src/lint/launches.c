#include "lint/launches.h"

#include "launch/read.h"
#include "lint/commands.h"
#include "sched/allocation.h"
#include "shell/values.h"
#include "util/mem.h"

#include <string.h>

enum {
    /* Of sizes that are shell text. It keeps a huge script quick. */
    MOST_EVALUATED_SIZES = 200
};

/* In `exec 200>lock` and `exec {fd}>lock`, what looks like a program is part of a redirection. */
static bool leaves_script(const ShellCommand *command)
{
    const char *name = scan_command_name(command);
    bool has_program = *name && !strchr("0123456789{", name[0]);
    for (size_t i = 0; has_program && i < command->name; i++)
        if (text_equal(command->words[i].text, "exec"))
            return true;
    return command_is(command, "exit");
}

/* In a pipeline or in the background, a command ends only a subshell. */
static bool surely_ends_script(const ShellScan *scan, size_t index)
{
    const ShellCommand *command = &scan->commands[index];
    const ShellPlace *place = &command->place;
    if (place->block != 0 || place->is_conditional || !leaves_script(command))
        return false;

    bool feeds_pipe = index + 1 < scan->command_count && command[1].place.is_piped;
    return !place->is_piped && !feeds_pipe && !scan_in_background(scan, place);
}

/* People keep notes and old commands below an `exit`. */
static void drop_dead_code(ShellScan *scan)
{
    for (size_t i = 0; i < scan->command_count; i++) {
        if (!surely_ends_script(scan, i))
            continue;

        size_t end = scan_command_end(&scan->commands[i]);
        scan->command_count = i + 1;
        while (scan->input_count > 0 && scan->inputs[scan->input_count - 1] > end)
            scan->input_count--;
        while (scan->variable_count > 0 && scan->variables[scan->variable_count - 1].start > end)
            scan->variable_count--;
        return;
    }
}

/* The script may end there because its job is too small. `cd DIR || exit` has another reason. */
static bool may_end_script(const ShellScan *scan, size_t index)
{
    const ShellCommand *command = &scan->commands[index];
    bool follows_cd = index > 0 && command->place.is_conditional && command_is(command - 1, "cd");
    return !follows_cd && leaves_script(command);
}

/* One of its arguments names a variable of the scheduler that has `part` in its name. */
static bool names_variable(const Lint *lint, const ShellCommand *command, const char *part)
{
    const char *prefix = lint->scheduler->variable_prefix;
    for (size_t i = command->name + 1; prefix && i < command->count; i++) {
        const char *name = strstr(command->words[i].text, prefix);
        if (name && strstr(name, part))
            return true;
    }
    return false;
}

static bool tests_job_size(const Lint *lint, const ShellCommand *command)
{
    static const char *const tests[] = {"[", "[[", "test", "case", NULL};
    return text_is_among(scan_command_name(command), tests) &&
           (names_variable(lint, command, "NODES") || names_variable(lint, command, "TASKS"));
}

/* As in `LAUNCHER BIG || LAUNCHER SMALL`. */
static bool has_fallback(const Lint *lint, size_t index)
{
    const ShellCommand *command = &lint->scan.commands[index];
    const char *rest = lint->text + scan_command_end(command);
    return index + 1 < lint->scan.command_count &&
           text_starts_with(rest + strspn(rest, " \t"), "||") &&
           command_is(command + 1, scan_command_name(command));
}

static void read_launches(Lint *lint)
{
    bool may_have_ended = false;
    bool has_tested_size = false;
    bool has_left_job = false;

    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        Launch launch = {.command = command};
        if (!command->place.is_text && line_read(lint->text, command, &launch.line) &&
            launcher_works_under(launch.line.launcher, lint->scheduler)) {
            launch.is_optional = may_have_ended || has_fallback(lint, i) ||
                                 scan_is_optional(&lint->scan, &command->place);
            launch.is_for_other_job = has_left_job || (has_tested_size && launch.is_optional);
            APPEND(lint->launches, lint->launch_count, launch);
        }

        may_have_ended = may_have_ended || may_end_script(&lint->scan, i);
        has_tested_size = has_tested_size || tests_job_size(lint, command);
        has_left_job = has_left_job ||
                       (command_is(command, "unset") && names_variable(lint, command, "_JOB_ID"));
    }
}

static const Partition *find_partition(const Lint *lint)
{
    const Target *target = lint->target;
    const char *named = lint->import.request.partition;
    if (!target || target->site->scheduler != lint->scheduler || lint->import.partitions.count > 1)
        return NULL;

    if (named)
        return site_partition(target->site, named);
    if (target->partition)
        return target->partition;
    return site_partition(target->site, target->site->default_partition);
}

static void read_job(Lint *lint)
{
    Request largest = lint->import.request;
    largest.nodes = number_or(lint->import.most_nodes, largest.nodes);

    lint->partition = find_partition(lint);
    lint->job = allocation_of(&largest, lint->partition);
}

static Number not_known(const void *context, const char *name)
{
    (void)context;
    (void)name;
    return UNSET;
}

/* The script's variables are read only once a size needs one of them. */
typedef struct {
    const Lint *lint;
    ShellValues values;
    int evaluated;
} Sizes;

static void evaluate_size(Sizes *sizes, Quantity *size)
{
    /* The scheduler's own variables give sizes that fit its job. */
    const char *prefix = sizes->lint->scheduler->variable_prefix;
    if (!size || !size->word || !strchr(size->value, '$') ||
        (prefix && strstr(size->value, prefix)))
        return;

    if (sizes->evaluated++ == 0)
        sizes->values = values_find(sizes->lint->text, &sizes->lint->scan, (Strings){0});

    Evaluation evaluation = {.values = &sizes->values, .given = not_known, .choice = UNSET};
    Number count = values_evaluate(&evaluation, size->value);
    if (count > 0)
        size->value = text_format("%lld", count);
}

/* After `ranks=16`, `-n $ranks` is a number too. */
static void evaluate_sizes(Lint *lint)
{
    Sizes sizes = {.lint = lint};
    for (size_t i = 0; i < lint->launch_count && sizes.evaluated < MOST_EVALUATED_SIZES; i++)
        for (StepField field = 0; field < FIELD_COUNT; field++)
            evaluate_size(&sizes, step_size(&lint->launches[i].line.step, field));
}

void read_job_and_launches(Lint *lint)
{
    drop_dead_code(&lint->scan);
    read_job(lint);
    read_launches(lint);
    evaluate_sizes(lint);
}
