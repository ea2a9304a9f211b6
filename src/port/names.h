#pragma once

#include "port/state.h"

/* Marks the word's first path that the target may lack; false if it has none. A word may hold
 * several, as `PATH=$PATH:/a/bin` and a quoted command do. A path with one slash, such as `/data`,
 * counts only with `is_folder`. */
bool names_mark_path(Port *port, size_t offset, const char *word, bool is_folder);
