/* Slurm's checks. checker.c has a row for each. */
#pragma once

#include "lint/checks.h"

/* lint_lines.c */
void slurm_check_lookalike(Lint *lint, const Lookalike *line);
void slurm_check_hidden_directives(Lint *lint);

/* lint_options.c */
typedef struct {
    const char *one;
    const char *other;
    /* NULL if every release refuses them. */
    const char *since;
} RefusedPair;

/* Those that sbatch and srun refuse alike. Ends with an empty row. */
extern const RefusedPair slurm_refused_pairs[];
/* The later of the two, if the component has both; else NULL. */
const Directive *slurm_find_pair(const Header *header, int component, const RefusedPair *pair);
const char *slurm_pair_refusal(const RefusedPair *pair, const char *command);

void slurm_check_gres_spelling(Lint *lint, const Directive *directive);
void slurm_check_foreign_override(Lint *lint);
void slurm_check_pairs(Lint *lint);
void slurm_check_gpu_counts(Lint *lint);
void slurm_check_gpu_companions(Lint *lint);
void slurm_check_spare_nodes(Lint *lint);
void slurm_check_tasks_per_node(Lint *lint);
void slurm_check_two_field_time(Lint *lint);
void slurm_check_least_time(Lint *lint);
void slurm_check_start(Lint *lint);
void slurm_check_dependency(Lint *lint);
void slurm_check_mail_type(Lint *lint);
void slurm_check_log_name(Lint *lint);
void slurm_check_job_name(Lint *lint);
bool slurm_adds_up(const NativeOption *option);

/* lint_body.c */
void slurm_check_step_settings(Lint *lint);
void slurm_check_inherited_tasks(Lint *lint);
const char *slurm_why_unset(const Lint *lint, const char *name);
void slurm_check_late_trap(Lint *lint);
void slurm_check_lost_signal(Lint *lint);

/* lint_srun.c */
void slurm_check_srun_options(Lint *lint);
void slurm_check_removed_commands(Lint *lint);

/* lint_site.c */
void slurm_read_as_run(const Subject *subject, Request *request, Partition *partition);
void slurm_check_partition(const Subject *subject, const Partition *partition);
