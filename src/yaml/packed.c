#include "yaml/packed.h"

#include "util/mem.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static void pack_node(const Node *node, Buffer *packed, size_t *count)
{
    const char *text = node->text ? node->text : "";
    size_t size = node->text ? strlen(text) : node->count;
    buffer_format(packed, "%d %zu %zu %zu %s\n", (int)node->kind, node->line, node->column, size,
                  text);
    (*count)++;

    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == NODE_MAPPING)
            pack_node(node->entries[i].key, packed, count);
        pack_node(node->entries[i].value, packed, count);
    }
}

const char *tree_pack(const Node *root)
{
    Buffer packed = {0};
    size_t count = 0;
    pack_node(root, &packed, &count);
    return text_format("%zu %s", count, packed.data);
}

typedef struct {
    const char *file;
    /* Into a copy of the packed text, which then holds the text of every node. */
    char *at;
    /* The nodes and their entries come from one block, which starts with the root. */
    Node *free_nodes;
    Entry *free_entries;
} Unpacker;

/* Reads digits and the space after them. */
static size_t next_number(Unpacker *unpacker)
{
    size_t number = 0;
    char *digit = unpacker->at;
    for (; *digit != ' '; digit++)
        number = number * 10 + (size_t)(*digit - '0');

    unpacker->at = digit + 1;
    return number;
}

static const Node *unpack_node(Unpacker *unpacker)
{
    Node *node = unpacker->free_nodes++;
    *node = (Node){.kind = (NodeKind)next_number(unpacker), .file = unpacker->file};
    node->line = next_number(unpacker);
    node->column = next_number(unpacker);

    size_t size = next_number(unpacker);
    if (node->kind == NODE_NULL || node->kind == NODE_SCALAR) {
        node->text = unpacker->at;
        unpacker->at += size;
    } else {
        node->entries = unpacker->free_entries;
        node->count = size;
        unpacker->free_entries += size;
    }

    /* The newline becomes the end of the text. */
    *unpacker->at = '\0';
    unpacker->at++;

    for (size_t i = 0; i < node->count; i++) {
        node->entries[i].key = node->kind == NODE_MAPPING ? unpack_node(unpacker) : NULL;
        node->entries[i].value = unpack_node(unpacker);
    }
    return node;
}

const Node *tree_unpack(const char *file, const char *packed)
{
    Unpacker unpacker = {.file = file, .at = text_copy(packed, strlen(packed))};
    size_t count = next_number(&unpacker);

    /* There are fewer entries than nodes. */
    unpacker.free_nodes = mem_alloc_unzeroed(count * (sizeof(Node) + sizeof(Entry)));
    unpacker.free_entries = (Entry *)(unpacker.free_nodes + count);
    return unpack_node(&unpacker);
}

void tree_free_unpacked(const Node *root)
{
    mem_free((void *)root);
}

/* Returns the end of the node that starts at `at`, and counts it with those below it. */
static const char *skip_node(const char *at, size_t *count)
{
    char *rest;
    NodeKind kind = (NodeKind)strtoul(at, &rest, 10);
    const char *after_line = strchr(rest + 1, ' ');
    const char *after_column = strchr(after_line + 1, ' ');
    size_t size = strtoul(after_column, &rest, 10);
    (*count)++;

    const char *end = rest + strlen(" \n");
    if (kind == NODE_NULL || kind == NODE_SCALAR)
        return end + size;

    size_t below = kind == NODE_MAPPING ? 2 * size : size;
    for (size_t i = 0; i < below; i++)
        end = skip_node(end, count);
    return end;
}

const Node *tree_unpack_key(const char *file, const char *packed, const char *key)
{
    const char *ending = text_format(" 1 %zu %s\n", strlen(key), key);
    const char *found = strstr(packed, ending);
    if (!found)
        return NULL;

    const char *start = found + strlen(ending);
    size_t count = 0;
    int length = (int)(skip_node(start, &count) - start);
    return tree_unpack(file, text_format("%zu %.*s", count, length, start));
}
