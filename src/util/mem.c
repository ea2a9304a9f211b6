#include "util/mem.h"

#include "util/error.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is a malloc of its own, so that ASan sees overruns. All are linked in a list,
 * from oldest to newest, so that a round can free its own and none counts as a leak. */
typedef struct Block {
    struct Block *previous;
    struct Block *next;
    max_align_t data[];
} Block;

enum {
    /* An array starts with room for a few items, unless they are large. */
    FEW_ITEMS = 4,
    LARGE_ITEM_BYTES = 128,
    /* Enough for any ordinary command. A page costs nothing until it is written. */
    HEAP_STEP_BYTES = 1 << 20,
};

static Block *newest;
static int failure_status = STATUS_USAGE;

void mem_set_up(void)
{
#ifdef M_TOP_PAD
    /* By default the heap would grow and shrink several times for one script. */
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
#endif
}

void mem_fail_with(int status)
{
    failure_status = status;
}

static _Noreturn void out_of_memory(void)
{
    fputs("hpcgen: out of memory\n", stderr);
    exit(failure_status);
}

/* Takes the block of `data` out of the list, if it is there, and returns it. NULL gives NULL. */
static Block *detach(void *data)
{
    if (!data)
        return NULL;

    Block *block = (Block *)((char *)data - offsetof(Block, data));
    if (block->previous)
        block->previous->next = block->next;
    if (block->next)
        block->next->previous = block->previous;
    if (block == newest)
        newest = block->previous;

    block->previous = NULL;
    block->next = NULL;
    return block;
}

static void attach_as_newest(Block *block)
{
    block->previous = newest;
    block->next = NULL;
    if (newest)
        newest->next = block;
    newest = block;
}

void *mem_resize(void *data, size_t size)
{
    /* Adding the block's header to such a size could wrap around. */
    if (size > SIZE_MAX / 2)
        out_of_memory();

    Block *block = realloc(detach(data), sizeof(Block) + size);
    if (!block)
        out_of_memory();

    attach_as_newest(block);
    return block->data;
}

void *mem_alloc_unzeroed(size_t size)
{
    return mem_resize(NULL, size);
}

void *mem_alloc(size_t size)
{
    return memset(mem_alloc_unzeroed(size), 0, size);
}

void mem_free(void *data)
{
    free(detach(data));
}

void *mem_keep(void *data)
{
    detach(data);
    return data;
}

void *mem_mark(void)
{
    return mem_alloc(1);
}

void mem_free_since(void *mark)
{
    bool freed_mark = false;
    while (!freed_mark) {
        Block *block = newest;
        freed_mark = (void *)block->data == mark;
        newest = block->previous;
        free(block);
    }

    if (newest)
        newest->next = NULL;
}

static bool is_power_of_two(size_t number)
{
    return (number & (number - 1)) == 0;
}

/* The capacity need not be stored: it doubles, so an array is full when its count is a power of
 * two. */
void *mem_grow(void *items, size_t count, size_t item_size)
{
    size_t first_capacity = item_size < LARGE_ITEM_BYTES ? FEW_ITEMS : 1;
    if (count == 0)
        return mem_resize(items, first_capacity * item_size);
    if (count >= first_capacity && is_power_of_two(count))
        return mem_resize(items, 2 * count * item_size);
    return items;
}
