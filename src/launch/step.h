/* A step: one start of a program's tasks, in no launcher's words.
 *
 * `script` and `env` make one from a plan, `check` and `port` read one from a line of a script,
 * and each launcher's file knows how to read and write it. */
#pragma once

#include "shell/scan.h"
#include "util/number.h"

/* A size: a number, or shell text that gives one when the job runs. The zero value is absent. */
typedef struct {
    /* As a script has it, with any quotes. */
    const char *word;
    /* Without them; or the number that the shell text is known to give. */
    const char *value;
    /* Its place, if it was read from a script. */
    ShellSpan span;
} Quantity;

/* Absent unless `count` is above 0. */
Quantity quantity_of(Number count);
Quantity quantity_of_word(const char *word);
/* UNSET if it is absent, or is not a plain number. */
Number quantity_count(Quantity quantity);
Quantity quantity_or(Quantity quantity, Quantity fallback);
/* Each of these is absent if either operand is, and is shell arithmetic unless both are known. */
Quantity quantity_product(Quantity left, Quantity right);
Quantity quantity_divide_up(Quantity dividend, Quantity divisor);
Quantity quantity_min(Quantity left, Quantity right);

typedef enum {
    /* They work together, so the failure of one ends them all. */
    TASKS_COUPLED,
    /* Each runs to its own end. */
    TASKS_INDEPENDENT,
    /* As that, and they are not told of each other through PMI. */
    TASKS_ISOLATED,
} Coupling;

typedef enum {
    BIND_AS_USUAL,
    BIND_NOT,
    BIND_TO_CORES,
} CpuBinding;

typedef struct {
    Quantity nodes;
    Quantity tasks;
    Quantity tasks_per_node;
    /* CPUs as the site counts them, which may be threads. */
    Quantity cpus_per_task;
    Quantity cores_per_task;
    /* In all. Only a line has it. */
    Quantity cpus;
    Quantity gpus;
    Quantity gpus_per_node;
    Quantity gpus_per_task;
    /* Where several tasks see only the same GPU. */
    Quantity tasks_per_gpu;
    /* The scheduler's name for the GPUs' type, where it has to be given; else NULL. */
    const char *gpu_type;

    /* It starts every task of the job. */
    bool fills_job;
    /* It gives no count, and starts as many tasks as the nodes hold. */
    bool fills_nodes;
    /* It has its nodes to itself. */
    bool whole_nodes;
    /* Every node has the same number of tasks. */
    bool even;
    /* Its tasks may be more than the CPUs. */
    bool overcommits;
    /* It runs in another job than the script's, or on hosts that it names itself. */
    bool elsewhere;
    /* Ranks go round the nodes in turn, and not in blocks. */
    bool cyclic;
    /* It has to use all of its nodes, though no number of tasks for each would say so. */
    bool spreads;
    /* Without a count of CPUs, a task has one, and not its share of the job's. */
    bool exact;
    /* It does not wait for CPUs or GPUs that another step has. */
    bool overlaps;
    /* The script goes on while it runs. */
    bool in_background;
    /* Its program may be in the working folder, and is named without that. */
    bool needs_folder_search;
    /* The script gives it standard input, and each task gets a copy. */
    bool copies_input;
    /* It is given an input, which only the first task gets. */
    bool feeds_first_task;
    /* Why the scheduler's releases or settings may start something else; or NULL. */
    const char *doubt;

    /* A task has several CPUs. */
    bool threaded;
    /* Those are meant for it, so each task is bound to its own. */
    bool hybrid;
    /* It is the job's only task on its node, so no binding need keep it from the others. */
    bool alone;
    /* A task's CPUs are not all the threads of its cores, and it still has those to itself. */
    bool keeps_cores;
    /* The user has chosen which of a core's hardware threads to use. */
    bool chooses_threads;
    /* Its CPUs are cores, even where the site counts threads. */
    bool counts_cores;
    CpuBinding binding;
    /* A task sees only the GPUs that it asked for. */
    bool binds_gpus;
    /* It turns off a site's own binding of tasks. */
    bool declines_site_binding;
    /* It asks for no GPU, and still sees the job's. */
    bool sees_job_gpus;

    Coupling coupling;
    /* The others are ended so many seconds after the first task exits. Absent if they are not. */
    Quantity exit_wait;
    /* The line itself says that tasks outlive a failed one, or for how long. */
    bool chooses_ending;
    /* The user has chosen how MPI finds the other ranks. */
    bool chooses_pmi;
} Step;

/* What one option of a launcher means. */
typedef enum {
    /* Something that no other launcher has. */
    FIELD_OTHER,
    /* Another launcher does it unasked, or it is told by the step's other fields. */
    FIELD_IMPLIED,

    FIELD_NODES,
    FIELD_TASKS,
    FIELD_TASKS_PER_NODE,
    FIELD_CPUS_PER_TASK,
    FIELD_CPUS,
    FIELD_GPUS,
    FIELD_GPUS_PER_NODE,
    FIELD_GPUS_PER_TASK,

    /* Each line of output starts with its task's rank. */
    FIELD_LABEL,
    FIELD_UNBUFFERED,
    FIELD_OUTPUT,
    FIELD_ERROR,
    FIELD_INPUT,
    FIELD_CHDIR,
    FIELD_NAME,
    /* The host of a step that has one node. */
    FIELD_HOST,
    /* NAME=VALUE for the tasks. */
    FIELD_VARIABLE,
    FIELD_COUNT,
} StepField;

/* The GPUs that it asks for in all or on each node; UNSET if that is not a plain number. */
Number step_gpu_count(const Step *step);
/* NULL if the field is not a size. */
Quantity *step_size(Step *step, StepField field);

/* A task sees the GPUs that this variable lists. */
#define GPU_MASK "CUDA_VISIBLE_DEVICES="
/* The assignment that shows a task the first `count` of its node's GPUs. */
const char *step_gpu_mask(Number count);
