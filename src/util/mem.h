/* Memory that callers need not free or check. It lives until the process ends, and running out of
 * it ends the process.
 *
 * A loop that may run for long keeps its memory flat: each round starts with mem_mark and ends with
 * mem_free_since. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Optional, at the start of the program: suits malloc to a process that is soon over. */
void mem_set_up(void);

/* Zeroed. */
void *mem_alloc(size_t size);
void *mem_alloc_unzeroed(size_t size);
void *mem_resize(void *data, size_t size);
/* Optional: for large temporaries, and for libraries that want a matching pair. */
void mem_free(void *data);

/* The start of a round. */
void *mem_mark(void);
/* Frees all that was allocated or resized since the mark. */
void mem_free_since(void *mark);
/* Lets a block outlive every round, until it is resized or given to mem_free. Returns it. */
void *mem_keep(void *data);
/* The status with which the process ends if memory runs out. */
void mem_fail_with(int status);

/* Makes room for one more item in an array that holds `count`, and has only grown this way. */
void *mem_grow(void *items, size_t count, size_t item_size);

#define APPEND(items, count, item)                                                                 \
    do {                                                                                           \
        (items) = mem_grow((items), (count), sizeof(__typeof__(*(items))));                        \
        (items)[(count)] = (item);                                                                 \
        (count)++;                                                                                 \
    } while (0)
