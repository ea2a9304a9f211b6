/* A tree in a form that needs no parsing. The build packs the built-in profiles, since reading
 * their YAML would take most of a command's time. */
#pragma once

#include "yaml/tree.h"

/* The number of nodes comes first. Each node is `KIND LINE COLUMN SIZE `, its text if it has any,
 * a newline, and then its entries. */
const char *tree_pack(const Node *root);
/* Only for what tree_pack wrote; it checks nothing. */
const Node *tree_unpack(const char *file, const char *packed);
/* Frees the nodes that tree_unpack made. Their texts stay. */
void tree_free_unpacked(const Node *root);
/* Only the value of one key of the root, which costs far less; NULL if there is no such key. The
 * key must have started its line in the file. */
const Node *tree_unpack_key(const char *file, const char *packed, const char *key);
