#pragma once

#include <stdbool.h>

/* The shell's own words, and common tools. Any other command may be the user's program. */
bool programs_is_everyday(const char *name);
