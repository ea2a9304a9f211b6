/* srun, Slurm's launcher. */
#include "sched/slurm/srun.h"
#include "launch/launcher.h"
#include "sched/slurm/parts.h"
#include "util/text.h"

#include <string.h>

static const KnownOption known[] = {
    {"nodes", FIELD_NODES, {"N"}},
    {"ntasks", FIELD_TASKS, {"n"}},
    {"ntasks-per-node", FIELD_TASKS_PER_NODE, {"tasks-per-node"}},
    {"cpus-per-task", FIELD_CPUS_PER_TASK, {"c"}},
    {"gpus", FIELD_GPUS, {"G"}},
    {"gpus-per-node", FIELD_GPUS_PER_NODE, {0}},
    {"gpus-per-task", FIELD_GPUS_PER_TASK, {0}},
    {"label", FIELD_LABEL, {"l"}},
    {"unbuffered", FIELD_UNBUFFERED, {"u"}},
    {"output", FIELD_OUTPUT, {"o"}},
    {"error", FIELD_ERROR, {"e"}},
    {"input", FIELD_INPUT, {"i"}},
    {"chdir", FIELD_CHDIR, {"D"}},
    {"exact", FIELD_IMPLIED, {0}},
    {"exclusive", FIELD_IMPLIED, {0}},
    {"overlap", FIELD_IMPLIED, {0}},
    {"job-name", FIELD_NAME, {"J"}},
    {"kill-on-bad-exit", FIELD_OTHER, {"K"}},
    {"wait", FIELD_OTHER, {"W"}},
    {"distribution", FIELD_OTHER, {"m"}},
    {"cpu-bind", FIELD_OTHER, {"cpu_bind"}},
    {"partition", FIELD_OTHER, {"p"}},
    {"account", FIELD_OTHER, {"A"}},
    {"qos", FIELD_OTHER, {"q"}},
    {"constraint", FIELD_OTHER, {"C"}},
    {"nodelist", FIELD_OTHER, {"w"}},
    {"exclude", FIELD_OTHER, {"x"}},
    {"overcommit", FIELD_OTHER, {"O"}},
    {0},
};

/* clang-format off */
static const char *const valued[] = {
    "b", "B", "d", "F", "J", "L", "m", "M", "r", "S", "t", "T", "W",
    "accel-bind", "acctg-freq", "bb", "bbf", "bcast-exclude", "begin", "cluster-constraint",
    "clusters", "comment", "container", "container-id", "core-spec", "cores-per-socket", "cpu-bind",
    "cpu_bind", "cpu-freq", "cpus-per-gpu", "deadline", "delay-boot", "dependency", "distribution",
    "environment", "epilog", "export", "extra", "extra-node-info", "gpu-bind", "gpu-freq",
    "gpus-per-socket", "gres", "gres-flags", "het-group", "hint", "job-name", "jobid", "licenses",
    "mail-type", "mail-user", "mcs-label", "mem", "mem-bind", "mem-per-cpu", "mem-per-gpu",
    "mincpus", "mpi", "msg-timeout", "network", "nodefile", "ntasks-per-core", "ntasks-per-gpu",
    "ntasks-per-socket", "open-mode", "pack-group", "prefer", "priority", "profile", "prolog",
    "relative", "reservation", "segment", "signal", "slurmd-debug", "sockets-per-node", "switches",
    "task-epilog", "task-prolog", "thread-spec", "threads", "threads-per-core", "time", "time-min",
    "tmp", "tres-bind", "tres-per-task", "wait", "wckey",
    /* Plugins add these. */
    "container-env", "container-image", "container-mounts", "container-name", "container-save",
    "container-workdir", "uenv", "view", NULL};

static const char *const flags[] = {
    "l", "u", "v", "s", "O", "Q", "K", "k", "E", "X", "Z", "H", "I",
    "label", "unbuffered", "verbose", "quiet", "exact", "exclusive", "overlap", "whole",
    "overcommit", "oversubscribe", "kill-on-bad-exit", "no-kill", "pty", "preserve-env",
    "multi-prog", "contiguous", "x11", "disable-status", "interactive", "propagate", "bcast",
    "compress", "hold", "immediate", "nice", "no-allocate", "quit-on-interrupt", "reboot",
    "resv-ports", "send-libs", "spread-job", "test-only", "use-min-nodes", "external-launcher",
    "oom-kill-step", "wait-for-children",
    /* Pyxis adds these. */
    "container-writable", "container-readonly", "container-mount-home", "no-container-mount-home",
    "container-remap-root", "no-container-remap-root", "container-entrypoint",
    "no-container-entrypoint", NULL};

static const char *const planned_options[] = {
    "nodes", "ntasks", "ntasks-per-node", "ntasks-per-core", "ntasks-per-gpu", "cpus-per-task",
    "cpus-per-gpu", "threads-per-core", "hint", "gpus", "gpus-per-node", "gpus-per-task", "gres",
    "tres-per-task", "mem", "mem-per-cpu", "mem-per-gpu", "time", "t", "partition", "account", "qos",
    "nodelist", "exclude", "jobid", "multi-prog", "test-only", NULL};

/* Those of env_vars[] in Slurm's src/srun/opt.c that change what a step does. */
static const char *const option_variables[] = {
    "SLURM_CPUS_PER_TASK", "SLURM_CPUS_PER_GPU", "SLURM_CPU_BIND",
    "SLURM_DISTRIBUTION", "SLURM_EXACT", "SLURM_EXCLUSIVE", "SLURM_GPUS", "SLURM_GPU_BIND",
    "SLURM_GPUS_PER_NODE", "SLURM_GPUS_PER_TASK", "SLURM_GRES", "SLURM_HINT", "SLURM_HOSTFILE",
    "SLURM_JOB_NODELIST", "SLURM_JOB_NUM_NODES", "SLURM_KILL_BAD_EXIT", "SLURM_LABELIO",
    "SLURM_MEM_BIND", "SLURM_NPROCS", "SLURM_NTASKS", "SLURM_NTASKS_PER_GPU",
    "SLURM_NTASKS_PER_NODE", "SLURM_OVERCOMMIT", "SLURM_OVERLAP", "SLURM_STDERRMODE",
    "SLURM_STDINMODE", "SLURM_STDOUTMODE", "SLURM_TASK_EPILOG", "SLURM_TASK_PROLOG",
    "SLURM_THREADS_PER_CORE", "SLURM_TIMELIMIT", "SLURM_WAIT", "SLURM_WORKING_DIR", NULL};
/* clang-format on */

static const Grammar grammar = {
    .known = known, .flags = flags, .valued = valued, .colon_adds_program = true};

/* Slurm 22.05 applies --ntasks-per-core to the job alone, and packs a step's tasks onto half of the
 * cores. With one CPU for each task, only the other option keeps them apart. */
static const char *core_option(const Step *step)
{
    if (!step->keeps_cores)
        return "";
    return quantity_count(step->cpus_per_task) == 1 ? " --threads-per-core=1"
                                                    : " --ntasks-per-core=1";
}

/* A site's WaitTime and KillOnBadExit must not decide these. They stand first, so that a profile's
 * own line can say otherwise. */
static const char *finish_line(const char *line, const Step *step)
{
    static const char *const endings[] = {
        [TASKS_COUPLED] = "--kill-on-bad-exit=1 --wait=0",
        [TASKS_INDEPENDENT] = "--kill-on-bad-exit=0 --wait=0",
        [TASKS_ISOLATED] = "--kill-on-bad-exit=0 --wait=0 --mpi=none",
    };
    return text_format("srun %s%s%s", endings[step->coupling], core_option(step),
                       line + strlen("srun"));
}

static const char *gpu_options(const Step *step)
{
    if (step->tasks_per_gpu.word)
        return text_format("--ntasks-per-gpu=%s", step->tasks_per_gpu.word);
    if (step->gpu_type)
        return text_format("--gpus-per-task=%s:%s", step->gpu_type, step->gpus_per_task.word);
    return text_format("--gpus-per-task=%s", step->gpus_per_task.word);
}

static const char *const gpu_binding_options[] = {
    "--gpu-bind", "--gpus-per-task", "--ntasks-per-gpu", "--tres-bind", "--tres-per-task", NULL};

static bool misreads(const char *argument)
{
    return text_equal(argument, ":");
}

const Launcher srun_launcher = {
    .name = "srun",
    .scheduler = &slurm_scheduler,
    .programs = (const char *const[]){"srun", NULL},

    .waits_for_free_cpus = true,
    .inherits_job_size = true,
    .can_overlap = true,
    .searches_folder = true,
    .starts_containers = true,
    .hides_failed_status = true,
    .other_signals = OTHER_SIGNALS_LOST_FROM_OWN_CODE,
    .rank_variable = "SLURM_PROCID",
    .local_rank_variables = (const char *const[]){"SLURM_LOCALID", NULL},
    .task_count_variables =
        (const char *const[]){"SLURM_NTASKS", "SLURM_NPROCS", "SLURM_STEP_NUM_TASKS", NULL},
    .node_count_variables = (const char *const[]){"SLURM_NNODES", "SLURM_STEP_NUM_NODES", NULL},
    .cpus_variable = "SRUN_CPUS_PER_TASK",
    .label = "0: ",
    .pads_labels = true,
    .option_variables = option_variables,
    .option_directives = (const char *const[]){"distribution", "gpu-bind", "mem-bind", "overcommit",
                                               "tres-bind", NULL},
    .misreads = misreads,
    .passes_any_bytes = true,
    .gpu_binding_options = gpu_binding_options,

    .grammar = &grammar,
    .planned_options = planned_options,
    .finish_reading = srun_finish_reading,
    .resolve = srun_resolve,

    .template = "launch-srun",
    .finish_line = finish_line,
    .gpu_options = gpu_options,
    .write = srun_write,
    .spellings = {[FIELD_NODES] = "--nodes=",
                  [FIELD_TASKS] = "--ntasks=",
                  [FIELD_TASKS_PER_NODE] = "--ntasks-per-node=",
                  [FIELD_CPUS_PER_TASK] = "--cpus-per-task=",
                  [FIELD_GPUS_PER_TASK] = "--gpus-per-task=",
                  [FIELD_LABEL] = "--label",
                  [FIELD_UNBUFFERED] = "--unbuffered",
                  [FIELD_OUTPUT] = "--output=",
                  [FIELD_ERROR] = "--error=",
                  [FIELD_INPUT] = "--input=",
                  [FIELD_CHDIR] = "--chdir=",
                  [FIELD_NAME] = "--job-name=",
                  [FIELD_HOST] = "--nodelist="},
};
