/* What a launcher line really starts: its own sizes, with the job's and the launcher's defaults.
 *
 * In a job of 2 nodes and 8 tasks, a line with `-n 2` starts 2 tasks on 2 nodes under one launcher,
 * and on 1 node under another. Each launcher's record has its rules. Nothing here does any I/O. */
#pragma once

#include "launch/line.h"

/* A job, as a launcher inside it finds it. A size is UNSET if it is not known.
 * sched/allocation.h makes one from a header. */
typedef struct Allocation {
    /* UNSET where the scheduler decides. */
    Number nodes;
    /* These are UNSET unless the header says so. `tasks` may be the product of two others. */
    Number tasks;
    Number tasks_per_node;
    Number cpus_per_task;
    Number gpus;
    Number gpus_per_task;

    /* What the job holds on its fullest node, which may be more than it asked for. */
    Number cpus_per_node;
    /* 0 for a job with no GPU. */
    Number gpus_per_node;
    /* Those of a whole node, which may be more than the job asks for; else 0. */
    Number node_gpus;
    /* 1, unless the site counts threads as CPUs. */
    Number cpus_per_core;
    bool whole_nodes;

    /* These two are for writing a line, and allocation_of() leaves them false. */
    /* A step takes all of a node's share of the job's memory, whatever its size. */
    bool shares_memory;
    /* The scheduler's launcher passes on the script's variables only if it is told to. */
    bool withholds_variables;
} Allocation;

/* Each size of the result is a number, or shell text, or absent if it cannot be told:
 *
 *   nodes, tasks    in all
 *   tasks_per_node  on the fullest node
 *   cpus_per_task   absent if neither the line nor the header gives any: a task then needs one
 *   gpus_per_task   only where each task sees none but its own
 *   gpus_per_node   on the fullest node; absent for a step that sees no GPU
 *
 * It does not say whether the step fits the job. For a line that is `opaque` or `uncertain`, it
 * tells only what the options that were read would start. */
Step line_resolve(const LaunchLine *line, const Allocation *job);

/* The rest is for the launchers' rules. */

/* How many tasks the job has on its fullest node; UNSET if the header does not count tasks. */
Number allocation_tasks_per_node(const Allocation *job);
/* The header's CPUs for a task, unless the step has too many tasks on a node for that. */
Quantity resolve_inherited_cpus(const Step *step, const Allocation *job);
/* Gives a step that has its tasks as many of `nodes` as it can use, with the tasks in equal parts.
 */
void resolve_spread(Step *step, Quantity nodes);
/* Gives it as few nodes as it needs, if each takes up to `per_node` tasks. */
void resolve_packed(Step *step, Quantity per_node);
