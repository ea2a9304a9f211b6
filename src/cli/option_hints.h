/* What to write in place of an option that hpcgen does not know. */
#pragma once

#include "cli/command.h"

/* The end of the message, starting with "; ". `word` is all that was typed, and `name` the option
 * in it without its value. */
const char *option_hint(const Subcommand *command, const char *name, const char *word);
