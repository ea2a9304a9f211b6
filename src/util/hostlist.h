/* Lists of hosts as both schedulers write them: `ga004,mad[04-05,08]`. */
#pragma once

#include "util/number.h"
#include "util/strings.h"

/* Each host once, in order of name. */
bool hostlist_expand(const char *text, Strings *hosts, Error *error);
/* Without making the names, so a host that is named twice counts twice. */
bool hostlist_count(const char *text, Number *count, Error *error);
/* As it is written first; NULL for what is no list, such as Slurm's `n/a`. */
const char *hostlist_first(const char *text);
