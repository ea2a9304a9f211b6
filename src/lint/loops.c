/* A launcher passes all of its input on to a task, and leaves none for a `while read` around it. */
#include "lint/checks.h"

#include "lint/commands.h"
#include "util/mem.h"

#include <string.h>

enum {
    /* Of those that call a launcher. It keeps a huge script quick. */
    MOST_FUNCTIONS = 50
};

/* Its condition reads lines from standard input. */
static bool is_reading_loop(const ShellScan *scan, const ShellBlock *block)
{
    if (block->kind != BLOCK_LOOP || block->first_command >= scan->command_count)
        return false;

    const ShellCommand *condition = &scan->commands[block->first_command];
    if (!command_is(condition, "read") || condition->place.has_input)
        return false;

    /* `-u 3` and `-ru3` name another descriptor. */
    for (size_t i = condition->name + 1; i < condition->count; i++)
        if (condition->words[i].text[0] == '-' && strchr(condition->words[i].text, 'u'))
            return false;
    return true;
}

/* Which blocks are such loops. */
static bool *find_reading_loops(const ShellScan *scan, bool *has_any)
{
    bool *loops = mem_alloc(scan->block_count * sizeof *loops);
    for (size_t i = 0; i < scan->block_count; i++) {
        loops[i] = is_reading_loop(scan, &scan->blocks[i]);
        *has_any = *has_any || loops[i];
    }
    return loops;
}

/* The innermost loop or function that shares its input with the command; 0 if there is none. */
static size_t source_of_input(const ShellScan *scan, const bool *loops, const ShellCommand *command)
{
    const ShellPlace *place = &command->place;
    for (; place && !place->has_input; place = scan_outer_place(scan, place))
        if (loops[place->block] || scan->blocks[place->block].function)
            return place->block;
    return 0;
}

static bool takes_input(const LaunchLine *line)
{
    /* These values name the tasks that get the script's input. Any other replaces it. */
    static const char *const tasks[] = {"0", "all", NULL};

    for (size_t i = 0; i < line->option_count; i++) {
        const LineOption *option = &line->options[i];
        bool is_for_input = option->field == FIELD_INPUT || text_equal(option->name, "stdin");
        if (is_for_input && !(option->value && text_is_among(option->value, tasks)))
            return false;
    }
    return !line->uncertain;
}

static void report_reader(Lint *lint, const ShellCommand *command, const char *reader)
{
    lint_report(lint, "loop-input", WARNING, command_position(lint, command),
                "%s reads the rest of the loop's input, so the loop ends early; add '</dev/null'",
                reader);
}

void check_loop_input(Lint *lint)
{
    const ShellScan *scan = &lint->scan;
    bool has_loop = false;
    const bool *loops = find_reading_loops(scan, &has_loop);
    if (!has_loop)
        return;

    /* The first launcher in a loop takes all, so the next one there is not reported. */
    size_t reported = 0;
    Strings functions = {0};
    for (size_t i = 0; i < lint->launch_count; i++) {
        const Launch *launch = &lint->launches[i];
        size_t source = source_of_input(scan, loops, launch->command);
        if (source == 0 || source == reported || !takes_input(&launch->line))
            continue;

        reported = source;
        if (loops[source])
            report_reader(lint, launch->command, launcher_command(launch->line.launcher));
        else if (functions.count < MOST_FUNCTIONS)
            strings_add_once(&functions, scan->blocks[source].function);
    }

    for (size_t i = 0; i < scan->command_count; i++) {
        const ShellCommand *command = &scan->commands[i];
        const char *name = scan_command_name(command);
        if (strings_contain(&functions, name) && loops[source_of_input(scan, loops, command)])
            report_reader(lint, command, text_format("the launcher in %s", name));
    }
}
