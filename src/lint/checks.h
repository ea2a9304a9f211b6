/* The checks that hold for every scheduler. rules.c has a row for each. */
#pragma once

#include "lint/checker.h"

/* form.c */
void check_line_ends(Lint *lint);
void check_shebang(Lint *lint);

/* lookalikes.c */
void check_lookalikes(Lint *lint);
/* After any blanks, the text starts as an option does. */
bool lookalike_starts_option(const char *text);

/* siteless.c: if it reports the script, no other check has anything to say of it. */
bool check_siteless(Lint *lint);

/* pasted.c */
void check_pasted_characters(Lint *lint);

/* directives.c */
void check_expansion(Lint *lint, const Directive *directive);
void check_plugin_option(Lint *lint, const Directive *directive);
void check_swallowed_option(Lint *lint, const Directive *directive);
void check_header_faults(Lint *lint);
/* Reports the fault as an error of this rule, with its fix if it has one. */
void report_fault(Lint *lint, const char *rule, const HeaderFault *fault);
void check_repeats(Lint *lint);
/* Calls `report` for each of the scheduler's own directives that a later one overrides. */
typedef void OverrideReporter(Lint *lint, const Directive *earlier, const Directive *last);
void check_overridden(Lint *lint, OverrideReporter *report);
/* A shell would expand some of it. */
bool directive_has_expansion(const char *value);

/* blanks.c */
void check_placeholder(Lint *lint, const Directive *directive);
void check_body_blanks(Lint *lint);

/* blank_words.c, continuations.c and variables.c */
void check_blank_words(Lint *lint);
void check_continuations(Lint *lint);
void check_variables(Lint *lint);

/* folders.c */
void check_log_folders(Lint *lint);
void check_step_log_folders(Lint *lint);
void check_working_folder(Lint *lint);

/* signal.c */
void check_signal_time(Lint *lint);
void check_trap(Lint *lint);

/* step_sizes.c */
void check_step_sizes(Lint *lint);
void check_step_copies(Lint *lint);

/* ranks.c, loops.c, background.c, idle_nodes.c and node_launchers.c */
void check_early_ranks(Lint *lint);
void check_loop_input(Lint *lint);
void check_background_work(Lint *lint);
void check_idle_nodes(Lint *lint);
void check_node_launchers(Lint *lint);

/* gpu_masks.c */
void check_gpu_masks(Lint *lint);

/* body.c */
void check_script_path(Lint *lint);
void check_launched_programs(Lint *lint);
void check_plain_shell(Lint *lint);

typedef struct {
    /* The command and its subcommands. */
    const char *words[3];
    /* The first release without it. */
    const char *since;
    /* What to write in its place; or NULL. */
    const char *instead;
    /* That takes the same arguments, so `--fix` may write it. */
    bool is_renamed;
} RemovedCommand;

/* For a scheduler's own row. The list ends with an empty row. */
void check_removed_commands(Lint *lint, const RemovedCommand *removed);
