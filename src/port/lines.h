/* The script's launcher lines, and what each started on the source. */
#pragma once

#include "launch/launcher.h"
#include "port/sizes.h"

typedef struct PortLine {
    LaunchLine line;
    const ShellCommand *command;
    /* How many values its sizes may have, as in a loop over a list. */
    size_t choice_count;
    /* The launcher that it has in the ported script. NULL until that is written. */
    const Launcher *to;
    /* A `NAME=VALUE` for each variable that the port sets for this line alone. */
    Strings variables;

    /* Another line's step, or another of its own, may run at the same time. */
    bool has_neighbours;
    /* The first of those lines; NULL if there are none, or if their steps cannot be counted. */
    const struct PortLine *group;
    /* The new job has CPUs for all of them at once. */
    bool fits_beside_others;
} PortLine;

/* Fills port->lines. */
void lines_find(Port *port);
/* The line whose command has this offset, or NULL. */
const PortLine *lines_at(const Port *port, size_t offset);
/* The word that names what it starts. */
const ShellWord *lines_program(const PortLine *line);
/* The launcher that should start such a line on the target. `step` may be NULL. */
const Launcher *lines_launcher_on_target(const Port *port, const Launcher *from, const Step *step);

/* What the line starts inside `job`. Each size whose number is known on that side has it as its
 * value. `choice` is as in shell/values.h. */
Step lines_resolve(const Port *port, Side side, const LaunchLine *line, const Allocation *job,
                   Number choice);
/* What it started on the source, in the source's words and CPUs. A line that filled its nodes has
 * no more tasks than the target's nodes hold. */
Step lines_old_step(const Port *port, const PortLine *line, Number choice);
/* A whole node of the target, in the source's unit; UNSET if it is not known. */
Number lines_target_node_cpus(const Port *port);
