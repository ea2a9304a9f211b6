/* What the user's shell code, of --run or --batch, may need from the script around it. */
#pragma once

#include "job/plan.h"

/* Those that the partial `input` defines. */
#define INPUT_FUNCTIONS "hpcgen_has_read hpcgen_feed read"

bool own_code_may_call_run(const Plan *plan);
/* It may take a list from its standard input, a line for each turn. */
bool own_code_may_read_in_loop(const Plan *plan);
/* It is --run code that hands functions on to other shells. */
bool own_code_exports_functions(const Plan *plan);
