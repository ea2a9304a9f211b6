#include "util/mem.h"

#include "util/error.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One malloc for each block keeps overruns visible to ASan; the list keeps them reachable. */
typedef struct Block {
    struct Block *previous, *next;
    max_align_t data[];
} Block;

static Block *newest;
static int failure_status = STATUS_USAGE;

void mem_fail_with(int status)
{
    failure_status = status;
}

static _Noreturn void out_of_memory(void)
{
    fputs("hpcgen: out of memory\n", stderr);
    exit(failure_status);
}

static Block *detach(void *data)
{
    if (!data)
        return NULL;
    Block *block = (Block *)((char *)data - offsetof(Block, data));
    if (block->previous)
        block->previous->next = block->next;
    if (block->next)
        block->next->previous = block->previous;
    else if (block == newest)
        newest = block->previous;
    block->previous = block->next = NULL;
    return block;
}

void *mem_resize(void *data, size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    Block *block = realloc(detach(data), sizeof(Block) + size);
    if (!block)
        out_of_memory();
    block->previous = newest;
    block->next = NULL;
    if (newest)
        newest->next = block;
    newest = block;
    return block->data;
}

void *mem_alloc(size_t size)
{
    return memset(mem_resize(NULL, size), 0, size);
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
    for (bool last = false; !last;) {
        Block *block = newest;
        last = (void *)block->data == mark;
        newest = block->previous;
        free(block);
    }
    if (newest)
        newest->next = NULL;
}

void *mem_grow(void *items, size_t count, size_t item_size)
{
    enum {
        FIRST_CAPACITY = 4
    };
    if (count == 0)
        return mem_resize(items, FIRST_CAPACITY * item_size);
    bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return full ? mem_resize(items, 2 * count * item_size) : items;
}
