/* The indices of an array job: `1-100:2,200%4`. */
#pragma once

#include "util/error.h"
#include "util/number.h"

#include <stddef.h>

enum {
    RANGE_MOST_INDICES = 100000
};

/* For messages. */
#define RANGE_EXAMPLES "1-100, 1,3,5, 0-90:10 or 1-100%4"

typedef struct {
    /* Ascending, each once. */
    Number *indices;
    size_t count;
    /* The most that may run at once, or UNSET. */
    Number throttle;
} Range;

/* Indices at even steps: `first-last:step`. */
typedef struct {
    Number first;
    Number last;
    Number step;
} Run;

/* Refuses text that is not well formed, or that gives more than RANGE_MOST_INDICES indices. */
bool range_parse(const char *text, Range *range, Error *error);
/* However many indices it gives. */
bool range_is_well_formed(const char *text);

bool range_has(const Range *range, Number index);
/* It has the throttle of `one`, or else that of `other`. */
Range range_union(const Range *one, const Range *other);
/* It has no throttle. */
Range range_without(const Range *range, const Range *left_out);
/* The longest run that starts at index `*position`, which it advances. */
Run range_next_run(const Range *range, size_t *position);
/* Text that range_parse reads back. */
const char *range_text(const Range *range);
