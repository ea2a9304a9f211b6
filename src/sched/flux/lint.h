/* Flux's checks. checker.c has a row for each. */
#pragma once

#include "lint/checks.h"

/* lint_text.c */
void flux_check_encoding(Lint *lint);
void flux_check_lookalike(Lint *lint, const Lookalike *line);
const char *flux_why_unset(const Lint *lint, const char *name);
bool flux_fills_field(const char *name);

/* lint_steps.c */
void flux_check_step_options(Lint *lint);
void flux_check_removed_commands(Lint *lint);
void flux_check_unfinished_steps(Lint *lint);
void flux_check_hidden_failures(Lint *lint);

/* lint_options.c */
void flux_check_shell_option(Lint *lint, const Directive *directive);
void flux_check_begin(Lint *lint, const Directive *directive);
void flux_check_dependency(Lint *lint, const Directive *directive);
void flux_check_log_name(Lint *lint, const Directive *directive);
void flux_check_start(Lint *lint, const Directive *directive);
void flux_check_signal(Lint *lint);
void flux_check_sizes(Lint *lint);
void flux_check_partition(const Subject *subject, const Partition *partition);
