/* `flux run`, Flux's launcher. */
#include "sched/flux/run.h"

#include "launch/launcher.h"
#include "sched/flux/parts.h"
#include <string.h>

static const KnownOption known[] = {
    {"nodes", FIELD_NODES, {"N"}},
    {"ntasks", FIELD_TASKS, {"n"}},
    {"tasks-per-node", FIELD_TASKS_PER_NODE, {0}},
    {"cores-per-task", FIELD_CPUS_PER_TASK, {"c"}},
    {"cores", FIELD_CPUS, {0}},
    {"gpus-per-node", FIELD_GPUS_PER_NODE, {0}},
    {"gpus-per-task", FIELD_GPUS_PER_TASK, {"g"}},
    {"label-io", FIELD_LABEL, {"l"}},
    {"unbuffered", FIELD_UNBUFFERED, {"u"}},
    {"output", FIELD_OUTPUT, {0}},
    {"error", FIELD_ERROR, {0}},
    {"input", FIELD_INPUT, {0}},
    {"cwd", FIELD_CHDIR, {0}},
    {"env", FIELD_VARIABLE, {0}},
    {"exclusive", FIELD_IMPLIED, {"x"}},
    {"job-name", FIELD_NAME, {0}},
    {"setopt", FIELD_OTHER, {"o"}},
    {"queue", FIELD_OTHER, {"q"}},
    {0},
};

/* clang-format off */
static const char *const valued[] = {
    "B", "S", "t", "add-file", "bank", "begin-time", "dependency", "env-file",
    "env-remove", "flags", "job-name", "requires", "resources-json", "resources-shape", "rlimit",
    "setattr", "signal", "taskmap", "tasks-per-core", "time-limit", "urgency", "wait-event", NULL};
/* clang-format on */

static const char *const flags[] = {
    "l", "u", "x", "v", "label-io", "unbuffered", "exclusive", "verbose", "quiet", "dry-run", NULL};

static const char *const planned_options[] = {"cores", "tasks-per-core", "time-limit", "t",
                                              "queue", "dry-run",        NULL};

static const Grammar grammar = {.known = known, .flags = flags, .valued = valued};

/* Flux fills in its tags there. */
static bool misreads(const char *argument)
{
    return strstr(argument, "{{") != NULL;
}

const Launcher flux_run_launcher = {
    .name = "flux",
    .scheduler = &flux_scheduler,
    .programs = (const char *const[]){"flux", NULL},
    .subcommand = "run",
    .background_subcommand = "submit",

    .hands_out_gpus = true,
    .needs_full_paths = true,
    .label = "0: ",
    .misses_failures = true,
    .other_signals = OTHER_SIGNALS_LOST_WITH_SEVERAL_TASKS,
    .rank_variable = "FLUX_TASK_RANK",
    .local_rank_variables = (const char *const[]){"FLUX_TASK_LOCAL_ID", NULL},
    .task_count_variables = (const char *const[]){"FLUX_JOB_SIZE", NULL},
    .node_count_variables = (const char *const[]){"FLUX_JOB_NNODES", NULL},
    .misreads = misreads,

    .grammar = &grammar,
    .planned_options = planned_options,
    .finish_reading = flux_run_finish_reading,
    .resolve = flux_run_resolve,

    .template = "launch-flux",
    .write = flux_run_write,
    .spellings = {[FIELD_NODES] = "--nodes=",
                  [FIELD_TASKS] = "--ntasks=",
                  [FIELD_CPUS_PER_TASK] = "--cores-per-task=",
                  [FIELD_GPUS_PER_TASK] = "--gpus-per-task=",
                  [FIELD_LABEL] = "--label-io",
                  [FIELD_UNBUFFERED] = "--unbuffered",
                  [FIELD_OUTPUT] = "--output=",
                  [FIELD_ERROR] = "--error=",
                  [FIELD_INPUT] = "--input=",
                  [FIELD_CHDIR] = "--cwd=",
                  [FIELD_NAME] = "--job-name=",
                  [FIELD_HOST] = "--requires=host:"},
};
