#include "sched/slurm/lint.h"
#include "sched/slurm/parts.h"

/* clang-format off */
static const LintRule rules[] = {
    {.name = "crlf", .meaning = "sbatch refuses them."},
    {.name = "late-directive", .meaning = "Slurm ignores it."},
    {.name = "indented-directive", .stops_batch = true,
     .meaning = "`#SBATCH` counts only in the first column. Fixed by `--fix`."},
    {.name = "misspelt-directive", .meaning = "sbatch does not read `#sbatch` or `#SBTACH`; `# SBATCH` may be meant, and is left, as is a line whose option is unknown or given already."},
    {.name = "missing-value", .meaning = "In sbatch it then takes the next line's option."},
    {.name = "stray-word", .meaning = "sbatch refuses it."},
    {.name = "unknown-option", .meaning = "`--fix` corrects `_` for `-` in sbatch's options."},
    {.name = "log-folder", .meaning = "Slurm before 23.02 then fails the job without a log."},
    {.name = "untrapped-signal", .meaning = "Slurm sends it there only after `B:`."},

    {.name = "foreign-directive", .check = slurm_check_foreign_override, .stops_batch = true,
     .meaning = "sbatch obeys `#PBS` and `#BSUB` lines, and they win over `#SBATCH`."},
    {.name = "bad-value", .check_directive = slurm_check_gres_spelling},
    {.name = "bad-value", .check = slurm_check_mail_type},
    {.name = "conflict", .check = slurm_check_pairs},
    {.name = "conflict", .check = slurm_check_gpu_counts},
    {.name = "conflict", .check = slurm_check_gpu_companions},
    {.name = "conflict", .check = slurm_check_spare_nodes},
    {.name = "conflict", .check = slurm_check_tasks_per_node},
    {.name = "conflict", .check = slurm_check_least_time},
    {.name = "two-field-time", .check = slurm_check_two_field_time,
     .meaning = "To Slurm, `01:30` is a minute and a half."},
    {.name = "never-starts", .check = slurm_check_start},
    {.name = "fixed-job-id", .check = slurm_check_dependency,
     .meaning = "A dependency on a job that Slurm has forgotten is met at once."},
    {.name = "log-name", .check = slurm_check_log_name},
    {.name = "log-name", .check = slurm_check_job_name, .meaning = "Slurm expands none in a job's name."},
    {.name = "hidden-directive", .check = slurm_check_hidden_directives,
     .meaning = "A second `#SBATCH` on a line is a comment."},
    {.name = "step-option", .check = slurm_check_srun_options},
    {.name = "step-too-large", .meaning = "srun is also held to the job's memory."},
    {.name = "removed-command", .check = slurm_check_removed_commands},
    {.name = "late-trap", .check = slurm_check_late_trap,
     .meaning = "The shell runs a trap only after its present command has ended, which is too late for `--signal=B:`."},
    {.name = "lost-signal", .check = slurm_check_lost_signal,
     .meaning = "Without `B:`, `--signal` goes only to srun's tasks, and not to the script's trap."},
    {.name = "step-settings", .check = slurm_check_step_settings,
     .meaning = "srun lacks the CPUs under Slurm 22.05 and 23.02, and the environment after `--export=NONE`."},
    {.name = "step-copies", .check = slurm_check_inherited_tasks,
     .meaning = "srun also ignores `--ntasks-per-node` if the header counts more tasks."},

    /* slurm_check_partition reports these. */
    {.name = "site-gpus",
     .meaning = "A GPU partition is asked for no GPU, or in a form that it does not take."},
    {.name = "site-launcher",
     .meaning = "The site starts MPI programs with their own launcher, such as mpirun. Under srun, each task may be a program of one rank."},
    {0},
};
/* clang-format on */

const Checker slurm_checker = {
    .rules = rules,

    .crlf_severity = ERROR,
    .crlf_effect = "sbatch refuses",
    .missing_folder_effect = "Slurm before 23.02 fails the job",
    .log_name_advice = "%j is the job's id and %u your name",
    .node_rank_variable = "SLURM_NODEID",
    .job_commands = (const char *const[]){"sbatch", "scancel", "squeue", NULL},

    .why_unset = slurm_why_unset,
    .check_lookalike = slurm_check_lookalike,
    .adds_up = slurm_adds_up,
    .read_as_run = slurm_read_as_run,
    .check_partition = slurm_check_partition,
};
