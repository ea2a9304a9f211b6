/* Memory: the user's request in the form that the site takes, or a fair default. */
#pragma once

#include "job/plan.h"
#include "job/shape.h"

typedef struct {
    MemoryForm form;
    /* In that form. */
    Mebibytes amount;
    /* UNSET if it is not known. */
    Mebibytes per_node;
    MemoryFacts facts;
} Memory;

Memory memory_solve(const Request *request, const Candidate *candidate, const Shape *shape,
                    const Scheduler *scheduler);
/* A large size, rounded down to whole GiB. */
Mebibytes memory_rounded(Mebibytes memory);
/* Why a job is offered only `safe`, and not all that it may ask for. */
const char *memory_safe_text(const Partition *partition, const NodeType *type, Mebibytes safe);
