/* profile check, schema and keys. */
#include "cli/command.h"
#include "cli/print.h"
#include "site/config.h"
#include "site/reference.h"
#include "util/file.h"
#include "yaml/tree.h"

static bool check_config(const Catalog *catalog, const Node *root, Error *error)
{
    Config config;
    return config_build(root, catalog, NULL, &config, error) && tree_verdict(&config.notes, error);
}

static bool check_content(const Catalog *catalog, const char *path, const Buffer *content,
                          Error *error)
{
    const Node *root;
    if (!tree_parse(text_visible(path), content->data, content->length, &root, error))
        return false;
    if (text_equal(path_base(path), "config.yaml"))
        return check_config(catalog, root, error);

    const Site *site;
    return catalog_build(catalog, path, root, &site, error);
}

/* STATUS_REFUSED for a file that has problems, and STATUS_USAGE for one that cannot be read. */
static Status check_file(const Catalog *catalog, const char *path, Error *error)
{
    Buffer content = {0};
    if (!file_read(path, TREE_LARGEST_FILE, &content, error))
        return content.length > TREE_LARGEST_FILE ? STATUS_REFUSED : STATUS_USAGE;
    return check_content(catalog, path, &content, error) ? STATUS_OK : STATUS_REFUSED;
}

static int run_check(Arguments *arguments)
{
    Catalog catalog;
    Error error;
    if (!catalog_open(&catalog, &error))
        return print_error(&error);

    Status overall = STATUS_OK;
    json_t *all = json_array();
    for (size_t i = 0; i < arguments->operands.count; i++) {
        const char *path = arguments->operands.items[i];
        Status status = check_file(&catalog, path, &error);
        if (status != STATUS_OK && overall != STATUS_USAGE)
            overall = status;

        Strings problems = strings_split(status == STATUS_OK ? "" : error.message, "\n");
        json_array_append_new(all, json_pack("{so,so}", "file", json_text(path), "problems",
                                             json_strings(&problems)));

        if (status == STATUS_USAGE)
            print_error(&error);
        else if (!arguments->json)
            puts(status == STATUS_OK ? text_format("%s: ok", text_visible(path)) : error.message);
    }

    if (arguments->json)
        print_json(all);
    return overall;
}

static int run_schema(Arguments *arguments)
{
    (void)arguments;
    print_json(reference_json_schema());
    return STATUS_OK;
}

static int run_keys(Arguments *arguments)
{
    (void)arguments;
    fputs(reference_page(), stdout);
    return STATUS_OK;
}

const Subcommand profile_check_command = {
    .name = "profile check",
    .usage = "FILE...",
    .summary = "Find the mistakes in a profile or in config.yaml.",
    .description = "A profile is the YAML file that describes a site, and config.yaml holds your "
                   "own settings. Each mistake is reported with its line and column.",
    .examples = "hpcgen profile check mycluster.yaml",
    .options = "json",
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run_check,
};

const Subcommand profile_schema_command = {
    .name = "profile schema",
    .usage = "",
    .summary = "Print the JSON Schema of profiles, for completion in an editor.",
    .examples = "hpcgen profile schema > profile.schema.json",
    .options = "json",
    .run = run_schema,
};

const Subcommand profile_keys_command = {
    .name = "profile keys",
    .usage = "",
    .summary = "Explain every key that a profile or config.yaml can have.",
    .examples = "hpcgen profile keys",
    .run = run_keys,
};
