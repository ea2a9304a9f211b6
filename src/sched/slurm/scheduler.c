#include "sched/slurm/parts.h"

static const Term terms[] = {
    {.ours = "max_array_index", .theirs = "MaxArraySize less one"},
    {.ours = "usable_memory", .theirs = "RealMemory"},
    {.ours = "max_cpus_per_node", .theirs = "cpu in MaxTRESPerNode"},
    {.ours = "max_gpus_per_node", .theirs = "gres/gpu in MaxTRESPerNode"},
    {.ours = "max_memory", .theirs = "MaxMemPerNode, or mem in MaxTRESPerNode"},
    {.ours = "run", .theirs = "like sbatch --wrap"},
    {.ours = "rest", .theirs = "slurmrestd, with the token in SLURM_JWT"},
    {0},
};

const Scheduler slurm_scheduler = {
    .name = "slurm",
    .title = "Slurm",
    .variable_prefix = "SLURM_",
    .terms = terms,
    .launcher = &srun_launcher,
    .planning = &slurm_planning,
    .writer = &slurm_writer,
    .reader = &slurm_reader,
    .checker = &slurm_checker,
    .dialect = &slurm_dialect,
    .driver = &slurm_driver,
    .rest_driver = &slurm_rest_driver,
    .accountant = &slurm_accountant,
    .attacher = &slurm_attacher,
    .discoverer = &slurm_discoverer,
};
