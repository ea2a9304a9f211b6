#include "site/catalog.h"

#include "site/profile.h"
#include "site/schema.h"
#include "util/embedded.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/search.h"
#include "yaml/packed.h"

#include <string.h>

enum {
    LONGEST_CHAIN = 8
};

static const char *const extensions[] = {".yaml", ".yml", NULL};

/* Names and paths */

bool catalog_is_profile_file(const char *name)
{
    for (size_t i = 0; extensions[i]; i++)
        if (text_ends_with(name, extensions[i]))
            return true;
    return false;
}

bool catalog_is_path(const char *name)
{
    return catalog_is_profile_file(name) || catalog_target_is_path(name);
}

bool catalog_target_is_path(const char *name)
{
    return strchr(name, '/') != NULL;
}

bool catalog_is_built_in(const char *path)
{
    return path[0] != '/';
}

const char *catalog_name_of(const char *path)
{
    const char *base = path_base(path);
    const char *dot = strrchr(base, '.');
    return dot && dot != base ? text_copy(base, (size_t)(dot - base)) : base;
}

static void add_file(Catalog *catalog, const char *path)
{
    strings_add(&catalog->names, catalog_name_of(path));
    strings_add(&catalog->paths, path);
}

bool catalog_open(Catalog *catalog, Error *error)
{
    *catalog = (Catalog){0};
    Strings paths = {0};
    if (!search_files("profiles", extensions, &paths, error))
        return false;

    for (size_t i = 0; i < paths.count; i++)
        if (!text_equal(catalog_name_of(paths.items[i]), "config"))
            add_file(catalog, paths.items[i]);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (text_starts_with(file->path, "profiles/"))
            add_file(catalog, file->path);
    return true;
}

Strings catalog_site_names(const Catalog *catalog)
{
    Strings names = {0};
    for (size_t i = 0; i < catalog->names.count; i++)
        if (!strings_contain(&names, catalog->names.items[i]))
            strings_add(&names, catalog->names.items[i]);

    strings_sort(&names);
    return names;
}

/* Loading a profile */

/* A profile's file, followed by those that it extends. */
typedef struct {
    const char *paths[LONGEST_CHAIN];
    const Node *roots[LONGEST_CHAIN];
    bool is_unpacked[LONGEST_CHAIN];
    size_t count;
} Chain;

static bool chain_holds(const Chain *chain, const char *path)
{
    for (size_t i = 0; i < chain->count; i++)
        if (text_equal(chain->paths[i], path))
            return true;
    return false;
}

static bool chain_add(Chain *chain, const char *path, const Node *root, Error *error)
{
    chain->paths[chain->count] = path;
    chain->roots[chain->count] = root;
    chain->count++;

    Strings problems = {0};
    bind_format(root, PROFILE_FORMAT, &problems);
    return tree_verdict(&problems, error);
}

static bool read_file(const char *path, Chain *chain, Error *error)
{
    const Node *root;
    return tree_read(path, &root, error) && chain_add(chain, path, root, error);
}

static bool read_built_in(const char *path, Chain *chain, Error *error)
{
    const char *origin = text_format("built-in %s", path_base(path));
    chain->is_unpacked[chain->count] = true;
    return chain_add(chain, path, tree_unpack(origin, embedded_text(path)), error);
}

/* Takes the first profile of that name which is not in the chain yet, so that a file can extend the
 * one that it hides. */
static bool read_named(const Catalog *catalog, const char *name, Chain *chain, Error *error)
{
    for (size_t i = 0; i < catalog->names.count; i++) {
        const char *path = catalog->paths.items[i];
        if (!text_equal(catalog->names.items[i], name) || chain_holds(chain, path))
            continue;
        if (catalog_is_built_in(path))
            return read_built_in(path, chain, error);
        return read_file(path, chain, error);
    }

    Strings names = catalog_site_names(catalog);
    if (strings_contain(&names, name))
        return FAIL(error, STATUS_USAGE, "'%s' would extend itself", name);
    return FAIL(error, STATUS_USAGE, "there is no site '%s'%s", text_visible(name),
                strings_suggest(&names, name));
}

/* Adds the profile that the chain's last file extends. */
static bool read_parent(const Catalog *catalog, const char *parent, Chain *chain, Error *error)
{
    if (chain->count == LONGEST_CHAIN)
        return FAIL(error, STATUS_USAGE, "the chain is a circle, or longer than %d files",
                    LONGEST_CHAIN);
    if (!catalog_is_path(parent))
        return read_named(catalog, parent, chain, error);

    const char *folder = path_folder(chain->paths[chain->count - 1]);
    return read_file(path_join(folder, parent), chain, error);
}

static bool read_parents(const Catalog *catalog, Chain *chain, Error *error)
{
    for (;;) {
        const Node *extends = tree_get(chain->roots[chain->count - 1], "extends");
        if (!extends || extends->kind != NODE_SCALAR)
            return true;

        if (!read_parent(catalog, extends->text, chain, error)) {
            Strings problems = {0};
            tree_complain(&problems, extends, "extends: %s", error->message);
            return tree_verdict(&problems, error);
        }
    }
}

/* The chain holds the site's own file. */
static bool build_site(const Catalog *catalog, Chain *chain, const char *name, const Site **site,
                       Error *error)
{
    if (!read_parents(catalog, chain, error))
        return false;

    const Node *root = chain->roots[chain->count - 1];
    for (size_t i = chain->count - 1; i > 0; i--)
        root = tree_overlay(root, chain->roots[i - 1]);

    Site *built = mem_alloc(sizeof *built);
    *site = built;
    bool is_valid = profile_build(root, name, built, error);

    /* A site keeps no node. The rest of the command reuses their memory, as new pages are slow. */
    for (size_t i = 0; i < chain->count; i++)
        if (chain->is_unpacked[i])
            tree_free_unpacked(chain->roots[i]);
    return is_valid;
}

bool catalog_build(const Catalog *catalog, const char *path, const Node *root, const Site **site,
                   Error *error)
{
    Chain chain = {0};
    const char *name = text_visible(catalog_name_of(path));
    return chain_add(&chain, path, root, error) && build_site(catalog, &chain, name, site, error);
}

bool catalog_load(const Catalog *catalog, const char *name, const Site **site, Error *error)
{
    if (catalog_is_path(name)) {
        const Node *root;
        return tree_read(name, &root, error) && catalog_build(catalog, name, root, site, error);
    }

    Chain chain = {0};
    return read_named(catalog, name, &chain, error) &&
           build_site(catalog, &chain, name, site, error);
}

static void bind_built_in_key(const char *path, const char *name, Site *site)
{
    const Node *value = tree_unpack_key(path, embedded_text(path), name);
    if (!value)
        return;

    Entry entry = {.key = &(Node){.kind = NODE_SCALAR, .text = name}, .value = value};
    Node mapping = {.kind = NODE_MAPPING, .entries = &entry, .count = 1};
    Strings checked_by_tests = {0};
    bind_record(&mapping, (Binding){.table = &site_keys, .record = site}, &checked_by_tests);
}

/* Loading every built-in profile would take several times as long as the rest of a command. None of
 * them extends another, so two keys tell. */
static bool may_be_here(const char *path)
{
    if (!catalog_is_built_in(path))
        return true;

    Site site = {0};
    bind_built_in_key(path, "detect_hosts", &site);
    bind_built_in_key(path, "detect_variables", &site);
    return site_is_here(&site);
}

const Site *catalog_site_here(const Catalog *catalog)
{
    Strings names = {0};
    for (size_t i = 0; i < catalog->names.count; i++)
        if (may_be_here(catalog->paths.items[i]))
            strings_add_once(&names, catalog->names.items[i]);
    strings_sort(&names);

    for (size_t i = 0; i < names.count; i++) {
        const Site *site;
        Error ignored;
        if (catalog_load(catalog, names.items[i], &site, &ignored) && site_is_here(site))
            return site;
    }
    return NULL;
}

/* Finding a target */

/* For `SITE-PARTITION`, and for a partition whose own name starts with the site's. */
static const Partition *partition_after_site(const Site *site, const char *name)
{
    if (!text_starts_with(name, site->name))
        return NULL;

    const char *rest = name + strlen(site->name);
    const Partition *partition = *rest == '-' ? site_partition(site, rest + 1) : NULL;
    return partition ? partition : site_partition(site, name);
}

static const Partition *partition_with_alias(const Site *site, const char *name)
{
    for (size_t i = 0; i < site->partition_count; i++)
        if (strings_contain(&site->partitions[i].aliases, name))
            return &site->partitions[i];
    return NULL;
}

static bool take_if_named(const Site *site, Target *target)
{
    target->site = site;
    if (text_equal(site->name, target->name))
        return true;

    target->partition = partition_after_site(site, target->name);
    if (!target->partition)
        target->partition = partition_with_alias(site, target->name);
    return target->partition != NULL;
}

/* Sites whose names start the target come first, the longest ahead. */
static Strings search_order(const Catalog *catalog, const char *name)
{
    Strings names = catalog_site_names(catalog);
    Strings order = {0};
    for (size_t i = names.count; i > 0; i--)
        if (text_starts_with(name, names.items[i - 1]))
            strings_add(&order, names.items[i - 1]);
    for (size_t i = 0; i < names.count; i++)
        if (!text_starts_with(name, names.items[i]))
            strings_add(&order, names.items[i]);
    return order;
}

static const char *hint_for(const char *name, const Strings *known)
{
    if (catalog_is_path(name))
        return text_format("; for a profile in this folder, write ./%s", name);

    /* The site is right, and the partition is like none of its own. */
    const char *nearest = strings_nearest(known, name);
    if (nearest && !strchr(nearest, '-') && text_starts_with(name, text_format("%s-", nearest)))
        return text_format("; 'hpcgen sites %s' lists its partitions", nearest);

    const char *suggestion = strings_suggest(known, name);
    return *suggestion ? suggestion
                       : "; 'hpcgen sites' lists the sites, and '" HERE "' is this cluster";
}

bool catalog_find(const Catalog *catalog, const char *name, Target *target, Error *error)
{
    *target = (Target){.name = name};
    if (catalog_target_is_path(name))
        return catalog_load(catalog, name, &target->site, error);

    Strings order = search_order(catalog, name);
    Strings known = {0};
    Buffer load_errors = {0};
    for (size_t i = 0; i < order.count; i++) {
        const Site *site;
        if (!catalog_load(catalog, order.items[i], &site, error)) {
            /* A broken profile must not keep the user from other sites. */
            if (text_starts_with(name, order.items[i]))
                return false;
            buffer_format(&load_errors, "\n%s", error->message);
            continue;
        }

        if (take_if_named(site, target))
            return true;
        site_add_target_names(site, &known);
    }

    target->site = NULL;
    return FAIL(error, STATUS_USAGE, "unknown target '%s'%s%s", text_visible(name),
                hint_for(name, &known), buffer_text(&load_errors));
}

bool catalog_name_is_here(const char *name)
{
    return text_equal(name, HERE) || text_starts_with(name, HERE "-");
}
