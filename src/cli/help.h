/* Help, from the tables of commands and options. The manual uses the same texts. */
#pragma once

#include "cli/command.h"
#include "sched/scheduler.h"

#include <stdio.h>

/* For a user who typed no command. */
void help_first_steps(FILE *stream);
void help_overview(void);
void help_for(const Subcommand *command);

/* What the operands TARGET and JOB can be. */
extern const char help_on_targets[];
extern const char help_on_jobs[];

/* What hpcgen is, in one line. */
const char *help_tagline(void);
/* The command's name with its operands. */
const char *help_usage(const Subcommand *command);
/* "" for a command that is kept out of the help. */
const char *help_summary(const Subcommand *command);
/* The summary, and what the command's own help adds to it. */
const char *help_description(const Subcommand *command);
/* The option's own help, and then what the schedulers' records add to it. With no `command`, it
 * covers all that take the option. */
const char *help_meaning(const Option *option, const Subcommand *command);
/* `-t, --time TIME`. */
const char *help_spelling(const Option *option);

/* "A and B", for those whose scripts hpcgen can check. `candidates` ends with NULL. */
const char *help_readable_titles(const Scheduler *const *candidates);
