/* A job inherits the environment from which it is submitted, so a rerun may get another. */
#pragma once

#include "util/strings.h"

/* `NAME=CHECKSUM` for each of this process's variables that may matter to a job, with spaces
 * between them. It is 0 for a variable whose name tells of a secret. */
const char *environment_fingerprint(void);
/* The names of the variables that differ between two fingerprints: those that are gone, then those
 * that have changed, then the new ones. `settings` are NAME=VALUE, and override both. */
Strings environment_changes(const char *before, const char *now, const Strings *settings);
