/* What the checks of a script's body ask of its commands. */
#pragma once

#include "lint/state.h"

/* Where the command's name is. */
Position command_position(const Lint *lint, const ShellCommand *command);
bool command_is(const ShellCommand *command, const char *name);
/* The word that is `distance` places after its name; "" if there is none. */
const char *command_argument(const ShellCommand *command, size_t distance);
/* One of its arguments is among `words`, which ends with NULL. */
bool command_has_word(const ShellCommand *command, const char *const *words);
/* It is none of a job's real work: a keyword, an assignment, or a tool such as `echo` or `cp`. */
bool command_is_housekeeping(const ShellCommand *command);
/* The command that the launcher starts. */
ShellCommand launch_program(const Launch *launch);
/* That is more than housekeeping, such as `hostname`. */
bool launch_does_work(const Launch *launch);
/* The script has a command of this name. */
bool script_calls(const Lint *lint, const char *name);
/* A copy of the script's text, with blanks in place of its comments. */
char *script_code(const Lint *lint);
/* It starts something with `&`. */
bool script_has_background(const Lint *lint);
/* One of `parts`, which ends with NULL, is in the text: in any letter case, and in any word. */
bool has_any_part(const char *text, const char *const *parts);
/* The code has one of the checker's `job_commands`. */
bool mentions_job_command(const Lint *lint, const char *code);
