/* A launcher: the command that starts a job's tasks.
 *
 * Each has one file, which defines its record. A scheduler's own is in that scheduler's folder and
 * record. The others are in this folder, and launcher.c lists them. */
#pragma once

#include "launch/resolve.h"
#include "sched/scheduler.h"

/* When a warning signal other than USR1 and USR2 would not reach the tasks. */
typedef enum {
    OTHER_SIGNALS_ARRIVE,
    OTHER_SIGNALS_LOST,
    OTHER_SIGNALS_LOST_WITH_SEVERAL_TASKS,
    /* They arrive, unless the user's own shell code calls hpcgen_run. */
    OTHER_SIGNALS_LOST_FROM_OWN_CODE,
} OtherSignals;

typedef struct Launcher {
    /* For --launcher and profiles. It comes first, as util/value.h asks. */
    const char *name;
    /* It works only inside this scheduler's jobs; NULL if it works anywhere. */
    const Scheduler *scheduler;
    /* The programs that are this launcher, the usual one first. It ends with NULL. */
    const char *const *programs;
    /* The word after the program, where the program does other things too; else NULL. */
    const char *subcommand;
    /* Another such word, which starts tasks and does not wait for them; or NULL. */
    const char *background_subcommand;

    /* How it behaves. */

    /* It runs once on each node, and starts that node's tasks itself: the same number on each,
     * by default one for each GPU, and each sees all of the node's GPUs. */
    bool runs_on_each_node;
    /* What it starts is a PyTorch program. */
    bool starts_pytorch;
    /* It has the options of launch/container.h, where a site has added them. */
    bool starts_containers;
    /* It gives a program whose name ends in .py to Python. */
    bool runs_python_files;
    /* It waits until enough of the job's CPUs are free, so in a packed case it never starts. */
    bool waits_for_free_cpus;
    /* A size that its line leaves out is the job's. Otherwise it is one task of one core. */
    bool inherits_job_size;
    /* It starts no more tasks on a node than the header has there, whatever CPUs are free. */
    bool counts_slots;
    /* It can give its tasks CPUs and GPUs that another step has. */
    bool can_overlap;
    /* It looks for a program in the working folder too, and not only on PATH. */
    bool searches_folder;
    /* It does not take a relative folder from the script's. It opens a step's files, too, only once
     * it is in that folder. */
    bool needs_full_paths;
    /* What it puts before a line of rank 0 when it is asked to; or NULL. */
    const char *label;
    /* It pads a rank's number there to the width of the last. */
    bool pads_labels;
    /* Only some sites have it, so `port` replaces it on any other. */
    bool belongs_to_site;
    /* It gives each task the GPUs that it asks for, and no others. Otherwise the script does so. */
    bool hands_out_gpus;
    /* It comes with the site's MPI, which has to be loaded first. */
    bool needs_mpi;
    /* It binds a rank to a core or a NUMA domain, whatever CPUs the rank has, unless it gets this
     * option; or NULL. */
    const char *unbinding_option;
    /* It may let the other tasks run on when one fails. The partial `scheduler/rank` ends them. */
    bool misses_failures;
    /* When it ends the other tasks, its status is their signal. The partial
     * `scheduler/task-status` finds that of the task that failed. */
    bool hides_failed_status;
    OtherSignals other_signals;
    /* A task's number in the step; or NULL. */
    const char *rank_variable;
    /* The same, under another maker's launcher of this name; or NULL. */
    const char *other_rank_variable;
    /* A task's number on its node, the usual variable first. It ends with NULL, and may be NULL. */
    const char *const *local_rank_variables;
    /* Likewise, the step's number of tasks, and its number of nodes. */
    const char *const *task_count_variables;
    const char *const *node_count_variables;
    /* It takes a task's CPUs from this variable, if its line gives none; or NULL. */
    const char *cpus_variable;
    /* Other variables that it reads as if they were options. It ends with NULL, and may be NULL. */
    const char *const *option_variables;
    /* Likewise, the header's options that are no size, and that it applies to each step. */
    const char *const *option_directives;
    /* It would take this argument of the program for one of its own; NULL if it takes none. */
    bool (*misreads)(const char *argument);
    /* It passes on every other argument, whatever its bytes. */
    bool passes_any_bytes;
    /* Options with which it chooses each task's GPUs. It ends with NULL, or is NULL. */
    const char *const *gpu_binding_options;

    /* Reading a line. With a grammar, `port` converts its lines, and `check` holds their sizes
     * against the job's. Without one, both leave them alone. */

    const Grammar *grammar;
    /* The options, beyond a step's sizes, that would change what was planned. Ends with NULL. */
    const char *const *planned_options;
    /* Adds to the line's step what the grammar's table cannot say; or NULL. */
    void (*finish_reading)(LaunchLine *line);
    /* Turns the line's step into what it starts inside `job`, for line_resolve(). */
    void (*resolve)(Step *step, const Allocation *job);

    /* Writing a line. */

    /* The template for the line that starts a whole job, which a user or a profile may replace.
     * NULL if the command runs directly. */
    const char *template;
    /* For one that runs on each node: shell code that puts its line in front of "$@". */
    const char *call_template;
    /* For the same: the words between its line and a command that is known already. NULL from it
     * means that the command needs the shell code. */
    const char *(*before_command)(const Strings *command);
    /* The options that give each of a step's tasks its own GPUs; NULL if it has none, or always
     * hands them out. */
    const char *(*gpu_options)(const Step *step);
    /* Adds to that line the options that no template may lose; or NULL. */
    const char *(*finish_line)(const char *line, const Step *step);
    /* The line that starts a resolved step inside `job`. NULL if the template serves for that. */
    const char *(*write)(const Step *step, const Allocation *job);
    /* Each option up to its value, such as `--ntasks=`. NULL is a field that it cannot write,
     * which `port` then marks. */
    const char *spellings[FIELD_COUNT];
} Launcher;

/* The command runs directly. */
extern const Launcher no_launcher;
extern const Registry launcher_registry;

/* Ends with NULL. */
const Launcher *const *launchers_all(void);
bool launcher_works_under(const Launcher *launcher, const Scheduler *scheduler);
/* The words that call it, such as `mpirun`. */
const char *launcher_command(const Launcher *launcher);
/* NULL if `program` is NULL, or is no launcher's. */
const Launcher *launcher_of_program(const char *program);
/* The program starts tasks, whatever its arguments are. */
bool launcher_is_program(const char *program);
/* The name of the first program in the shell code that starts tasks, or NULL. */
const char *launcher_first_program(const char *code);
/* Of a launcher that runs on each node, the value of the option that counts them; or "". */
const char *launcher_nodes_asked(const ShellCommand *command);
/* The shell code starts tasks, but only with launchers that run on each of that many nodes. */
bool launcher_joins_nodes(const char *code, Number nodes);
/* The launcher that the line starts with; NULL if hpcgen does not know it. */
const Launcher *launcher_of_line(const char *line);
/* The launcher would take none of the command's words for its own. NULL stands for any launcher. */
bool launcher_passes_on(const Launcher *launcher, const Strings *command);
