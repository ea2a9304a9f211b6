#include "port/neighbours.h"

#include "port/step.h"

static bool may_repeat(const ShellScan *scan, const ShellPlace *start)
{
    for (const ShellPlace *place = start; place; place = scan_outer_place(scan, place))
        if (scan->blocks[place->block].kind == BLOCK_LOOP)
            return true;
    return scan_function_of(scan, start) != NULL;
}

static bool waits_for_all(const ShellScan *scan, const ShellCommand *command)
{
    const ShellPlace *place = &command->place;
    return text_equal(scan_command_name(command), "wait") && command->count == command->name + 1 &&
           !place->is_conditional && !place->is_piped && !place->is_text &&
           !scan->lists[place->list].in_background;
}

static bool is_in_same_branch(const ShellPlace *first, const ShellPlace *second)
{
    return first->block == second->block && first->branch == second->branch;
}

/* The lines from one that starts in the background, up to the `wait` that surely ends them. */
typedef struct {
    PortLine *first;
    PortLine *end;
    bool is_in_one_branch;
} Group;

/* `wait` is NULL at the end of the script. True if a line of it may start again before it ends. */
static bool close_group(const Port *port, const Group *group, const ShellCommand *wait)
{
    bool repeats = false;
    for (PortLine *line = group->first; line < group->end; line++) {
        const ShellPlace *place = &line->command->place;
        bool is_awaited = wait && is_in_same_branch(place, &wait->place) &&
                          scan_in_background(&port->scan, place);
        if (line->line.step.in_background && !is_awaited && may_repeat(&port->scan, place))
            repeats = true;
    }

    for (PortLine *line = group->first; line < group->end; line++) {
        line->has_neighbours = repeats || group->end - group->first > 1;
        line->group = repeats ? NULL : group->first;
    }
    return repeats;
}

/* A line in a function may run at any time, and one in a loop after those below it. */
static void join_stray_lines(Port *port, bool a_group_repeats)
{
    bool has_function = false;
    for (size_t i = 0; i < port->line_count; i++)
        if (scan_function_of(&port->scan, &port->lines[i].command->place))
            has_function = true;

    for (size_t i = 0; i < port->line_count; i++) {
        PortLine *line = &port->lines[i];
        if (has_function || (a_group_repeats && may_repeat(&port->scan, &line->command->place))) {
            line->has_neighbours = true;
            line->group = a_group_repeats ? NULL : port->lines;
        }
    }
}

void neighbours_find(Port *port)
{
    if (!port->has_background_step)
        return;

    Group group = {.end = port->lines};
    bool repeats = false;
    for (size_t i = 0; i < port->scan.command_count; i++) {
        const ShellCommand *command = &port->scan.commands[i];
        PortLine *next = group.end;

        if (next < port->lines + port->line_count && next->command == command) {
            if (!group.first && next->line.step.in_background)
                group = (Group){.first = next, .is_in_one_branch = true};
            if (group.first && !is_in_same_branch(&command->place, &group.first->command->place))
                group.is_in_one_branch = false;
            group.end = next + 1;
        } else if (group.first && waits_for_all(&port->scan, command)) {
            bool is_beside = group.is_in_one_branch &&
                             is_in_same_branch(&command->place, &group.first->command->place);
            if (command->place.block == 0 || is_beside) {
                repeats = close_group(port, &group, command) || repeats;
                group.first = NULL;
            }
        }
    }

    if (group.first)
        repeats = close_group(port, &group, NULL) || repeats;
    join_stray_lines(port, repeats);
}

static bool fit_together(const Port *port, const PortLine *first, const PortLine *end)
{
    Number in_background = 0;
    Number in_foreground = 0;

    for (const PortLine *line = first; line < end; line++) {
        Step step = port_step(port, line, UNSET);
        Number cpus = quantity_count(quantity_product(step.tasks_per_node, step.cpus_per_task));
        if (!is_set(cpus))
            return false;

        if (step.in_background)
            in_background += cpus;
        else
            in_foreground = number_max(in_foreground, cpus);
    }
    return in_background + in_foreground <= port->new_job.cpus_per_node;
}

void neighbours_fit(Port *port)
{
    if (port->line_count == 0)
        return;

    PortLine *last = port->lines + port->line_count;
    for (PortLine *first = port->lines, *end; first < last; first = end) {
        end = first + 1;
        while (end < last && end->group == first->group)
            end++;

        bool fit = first->group && fit_together(port, first, end);
        for (PortLine *line = first; line < end; line++)
            line->fits_beside_others = fit;
    }
}
