/* mpirun. It reads the options of Open MPI, MPICH and Intel MPI, and writes Open MPI's. */
#include "launch/mpirun.h"

#include "util/text.h"

#include <string.h>

static const KnownOption known[] = {
    {"np", FIELD_TASKS, {"n", "c"}},
    {"npernode", FIELD_TASKS_PER_NODE, {"N", "ppn", "perhost"}},
    {"depth", FIELD_CPUS_PER_TASK, {"d"}},
    {"tag-output", FIELD_LABEL, {"l", "prepend-rank"}},
    {"wdir", FIELD_CHDIR, {"wd"}},
    {"env", FIELD_VARIABLE, {"x", "genv"}},
    {"allow-run-as-root", FIELD_IMPLIED, {0}},
    {"oversubscribe", FIELD_IMPLIED, {0}},
    {"envall", FIELD_IMPLIED, {"genvall"}},
    {0},
};

/* clang-format off */
static const char *const flags[] = {
    "v", "q", "l", "verbose", "quiet", "oversubscribe", "nooversubscribe", "allow-run-as-root",
    "report-bindings", "display-map", "display-allocation", "print-rank-map", "tag-output",
    "prepend-rank", "timestamp-output", "use-hwthread-cpus", "genvall", "envall", NULL};

static const char *const pairs[] = {"mca", "gmca", "prtemca", "genv", "env", NULL};

static const char *const valued[] = {
    "n", "np", "c", "N", "npernode", "ppn", "perhost", "npersocket", "x", "H", "host", "hosts",
    "hostfile", "machinefile", "f", "rankfile", "rf", "map-by", "bind-to", "rank-by", "wdir", "wd",
    "prefix", "timeout", "output-filename", "bootstrap", "launcher", "iface", "cpu-set",
    "cpus-per-proc", "cpu-bind", "stdin", NULL};
/* clang-format on */

static const char *const planned_options[] = {"H", "host",       "hosts", "hostfile", "machinefile",
                                              "f", "npersocket", "app",   "map-by",   NULL};

static const Grammar grammar = {.known = known,
                                .flags = flags,
                                .pairs = pairs,
                                .valued = valued,
                                .long_with_one_dash = true,
                                .colon_adds_program = true};

static const char *spread_over_nodes(const char *line, const Step *step)
{
    const char *spread = text_format("%s --map-by node", line);
    if (strstr(line, "--map-by"))
        spread = text_replace(line, "--map-by slot", "--map-by node");

    bool needs_order = strstr(spread, "--map-by node") && !step->cyclic;
    return needs_order ? text_format("%s --rank-by slot", spread) : spread;
}

/* Only a step that `port` has read asks for any of these. */
static const char *finish_line(const char *line, const Step *step)
{
    if (step->spreads)
        line = spread_over_nodes(line, step);

    bool says_binding = strstr(line, "--bind-to") || strstr(line, ":PE=");
    if (step->binding != BIND_AS_USUAL && !says_binding)
        line = text_format("%s --bind-to %s", line, step->binding == BIND_NOT ? "none" : "core");

    if (step->overcommits)
        line = text_format("%s --oversubscribe", line);
    return step->copies_input ? text_format("%s --stdin all", line) : line;
}

/* Open MPI looks for these even among the program's arguments. */
static bool misreads(const char *argument)
{
    static const char *const own[] = {":",      "--",   "-am",   "--am", "-tune",
                                      "--tune", "-app", "--app", NULL};
    return text_is_among(argument, own) || (argument[0] == '-' && strstr(argument, "mca"));
}

const Launcher mpirun_launcher = {
    .name = "mpirun",
    .programs = (const char *const[]){"mpirun", "mpiexec", "mpiexec.hydra", NULL},

    .inherits_job_size = true,
    .counts_slots = true,
    .can_overlap = true,
    .searches_folder = true,
    .label = "[1,0]<stdout>:",
    .needs_mpi = true,
    .unbinding_option = "--bind-to none",
    .other_signals = OTHER_SIGNALS_LOST_WITH_SEVERAL_TASKS,
    .rank_variable = "OMPI_COMM_WORLD_RANK",
    .other_rank_variable = "PMI_RANK",
    .local_rank_variables =
        (const char *const[]){"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", NULL},
    .task_count_variables = (const char *const[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", NULL},
    .misreads = misreads,

    .grammar = &grammar,
    .planned_options = planned_options,
    .finish_reading = mpirun_finish_reading,
    .resolve = mpirun_resolve,

    .template = "launch-mpirun",
    .finish_line = finish_line,
    .spellings =
        {[FIELD_TASKS] = "-np ", [FIELD_LABEL] = "--tag-output", [FIELD_CHDIR] = "--wdir "},
};
