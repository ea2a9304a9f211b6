/* The user's program, arguments and shell code, spelt for a script. */
#pragma once

#include "job/plan.h"

/* Each from `first` on, quoted, with {index} filled in for an array. */
Strings words_arguments(const Plan *plan, size_t first);
/* `export`'s operands for --env. With {index} in a packed array, they are each case's own. */
Strings words_environment(const Plan *plan, bool for_case);
const char *words_program(const Plan *plan, bool through_hpcgen_run);
/* No launcher would take any of the words for its own. */
bool words_suit_any_launcher(const Strings *words);
const char *words_run_text(const Plan *plan);
/* One command, which fails if the text does. */
const char *words_setup_step(const char *text);
