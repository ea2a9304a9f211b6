#include "sched/slurm/options.h"
#include "sched/slurm/parts.h"
#include "sched/slurm/port.h"

static const char *const commands[] = {"sbatch", "scontrol", "squeue", "sacct", "scancel", "sinfo",
                                       "sstat",  "sbcast",   "salloc", "seff",  "srun",    NULL};

static size_t read_query(const char *script, const ShellWord *words, size_t count, Query *query)
{
    (void)script;
    if (count < 3 || !text_equal(words[0].text, "scontrol") || !text_equal(words[1].text, "show") ||
        !text_starts_with(words[2].text, "hostname"))
        return 0;

    *query = count == 3 ? QUERY_JOB_HOSTS : QUERY_LISTED_HOSTS;
    return 3;
}

static bool belongs_to_site(const NativeOption *option)
{
    /* Most options that change a job's size depend on the site's nodes, but not these. */
    static const char *const portable_sizes[] = {"hint",     "threads-per-core", "ntasks-per-core",
                                                 "time-min", "overcommit",       NULL};
    if (option->role == ROLE_RESHAPES)
        return !text_is_among(option->name, portable_sizes);

    static const char *const of_site[] = {
        "account",     "qos",           "constraint",    "nodelist", "exclude",
        "reservation", "dependency",    "gres",          "licenses", "prefer",
        "wckey",       "switches",      "network",       "bb",       "bbf",
        "gpus",        "gpus-per-node", "gpus-per-task", NULL};
    return text_is_among(option->name, of_site) ||
           native_by_name(&slurm_plugin_options, option->name);
}

static const OptionalVariable optional_variables[] = {
    {"SLURM_GPUS", "gpus"},
    {"SLURM_GPUS_PER_TASK", "gpus-per-task"},
    {"SLURM_CPUS_PER_GPU", "cpus-per-gpu"},
    {"SLURM_MEM_PER_NODE", "mem"},
    {"SLURM_MEM_PER_CPU", "mem-per-cpu"},
    {"SLURM_MEM_PER_GPU", "mem-per-gpu"},
    {"SLURM_NTASKS_PER_GPU", "ntasks-per-gpu"},
    {"SLURM_NTASKS_PER_SOCKET", "ntasks-per-socket"},
    {"SLURM_JOB_RESERVATION", "reservation"},
    /* Slurm has none of these, and some sites set them in a prolog. */
    {"SLURM_TMPDIR", NULL},
    {"SLURM_JOBTMP", NULL},
    {"SLURM_SCRATCH", NULL},
    {0},
};

const Dialect slurm_dialect = {
    .variables =
        {
            [MEANS_JOB_ID] = {"SLURM_JOB_ID", "SLURM_JOBID"},
            [MEANS_JOB_NUMBER] = {"SLURM_JOB_ID"},
            [MEANS_NODES] = {"SLURM_JOB_NUM_NODES", "SLURM_NNODES"},
            [MEANS_TASKS] = {"SLURM_NTASKS", "SLURM_NPROCS"},
            [MEANS_CPUS_PER_TASK] = {"SLURM_CPUS_PER_TASK"},
            [MEANS_TASKS_PER_NODE] = {"SLURM_NTASKS_PER_NODE"},
            [MEANS_GPUS_PER_NODE] = {"SLURM_GPUS_ON_NODE", "SLURM_GPUS_PER_NODE"},
            [MEANS_JOB_NAME] = {"SLURM_JOB_NAME"},
            [MEANS_SUBMIT_FOLDER] = {"SLURM_SUBMIT_DIR"},
            [MEANS_HOSTS] = {"SLURM_JOB_NODELIST", "SLURM_NODELIST"},
            [MEANS_PARTITION] = {"SLURM_JOB_PARTITION"},
            [MEANS_ARRAY_INDEX] = {"SLURM_ARRAY_TASK_ID"},
            [MEANS_RANK] = {"SLURM_PROCID"},
            [MEANS_LOCAL_RANK] = {"SLURM_LOCALID"},
            [MEANS_CPUS_ON_NODE] = {"SLURM_CPUS_ON_NODE", "SLURM_JOB_CPUS_PER_NODE"},
            [MEANS_THIS_HOST] = {"SLURMD_NODENAME"},
            [MEANS_NODE_RANK] = {"SLURM_NODEID"},
        },
    .unreliable_variable = "SLURM_GPUS_PER_NODE",
    .listing_variable = "SLURM_JOB_CPUS_PER_NODE",
    .optional_variables = optional_variables,
    .sets_only_given_sizes = true,
    .default_log = "slurm-%j.out",

    .commands = commands,
    .queries =
        {
            [QUERY_JOB_HOSTS] = "scontrol show hostnames",
            [QUERY_LISTED_HOSTS] = "scontrol show hostnames",
            [QUERY_HOST_LIST] = "echo \"$SLURM_JOB_NODELIST\"",
            [QUERY_JOB_ID] = "echo \"$SLURM_JOB_ID\"",
            [QUERY_NODE_COUNT] = "echo \"$SLURM_JOB_NUM_NODES\"",
        },
    .read_query = read_query,

    .hold_option = "--hold",
    .rerun_option = "--requeue",
    .no_rerun_option = "--no-requeue",
    .ignore_foreign_option = "--ignore-pbs",
    .makes_log_folders = true,
    .keeps_gpu_nodes_for_gpu_jobs = true,

    .spell_out = slurm_spell_out,
    .belongs_to_site = belongs_to_site,
    .is_implied = slurm_is_implied,
    .read_warning = slurm_read_warning,

    .drop_invented = slurm_drop_invented,
    .write_warning = slurm_write_warning,
    .adjust_line = slurm_adjust_line,
};
