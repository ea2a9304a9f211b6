#include "cli/command.h"
#include "cli/describe.h"
#include "cli/target.h"

static const char *here_mark(const Site *site)
{
    return site_is_here(site) ? "  <- you are here" : "";
}

static Strings site_row(const Site *site)
{
    bool has_queue = scheduler_has_queue(site->scheduler);
    return STRINGS(site->name, has_queue ? site->scheduler->title : "-",
                   text_format("%s%s", describe_title(site), here_mark(site)));
}

static int list_sites(const Arguments *arguments)
{
    Catalog catalog;
    Error error;
    if (!catalog_open(&catalog, &error))
        return print_error(&error);

    json_t *all = json_array();
    Table table = {0};
    table_add(&table, STRINGS("SITE", "RUNS", ""));

    /* A profile that does not load is reported, and the others are still listed. */
    int status = STATUS_OK;
    Strings names = catalog_site_names(&catalog);
    for (size_t i = 0; i < names.count; i++) {
        const Site *site;
        if (!catalog_load(&catalog, names.items[i], &site, &error))
            status = print_error(&error);
        else if (arguments->json)
            json_array_append_new(all, describe_json(site, NULL));
        else
            table_add(&table, site_row(site));
    }

    if (arguments->json) {
        print_json(all);
        return status;
    }

    table_print(&table, "");
    puts("\n'hpcgen sites NAME' lists a site's targets. On any other cluster, use '" HERE "'.");
    return status;
}

static void print_targets(const Site *site)
{
    printf("%s: %s", print_coloured(stdout, BOLD, site->name), describe_title(site));
    if (scheduler_has_queue(site->scheduler))
        printf(" (%s)", site->scheduler->title);
    printf("%s\n\n", here_mark(site));

    describe_print_targets(site, "");
    puts("\n'hpcgen show TARGET' gives a target's limits.");
}

static int list_targets(const Arguments *arguments)
{
    Trust trust = arguments->refresh ? TRUST_NOTHING : TRUST_RECENT;
    Target target;
    Error error;
    if (!target_open(arguments->operands.items[0], arguments, trust, &target, &error))
        return print_error(&error);

    if (arguments->json)
        print_json(json_pack("[o]", describe_json(target.site, NULL)));
    else
        print_targets(target.site);
    return STATUS_OK;
}

static int run(Arguments *arguments)
{
    if (arguments->operands.count > 0)
        return list_targets(arguments);
    if (!arguments->ssh && !arguments->refresh)
        return list_sites(arguments);

    Error error = {.status = STATUS_USAGE,
                   .message = "--ssh and --refresh are for 'hpcgen sites " HERE "'"};
    return print_error(&error);
}

const Subcommand sites_command = {
    .name = "sites",
    .usage = "[NAME]",
    .summary = "List the sites that hpcgen knows, or the partitions of one.",
    .description =
        "A site is a cluster that has a profile, a YAML file with its partitions and limits. With "
        "NAME, each row gives the TARGET that stands for one partition in other commands.",
    .examples = "hpcgen sites\nhpcgen sites cosma\nhpcgen sites here",
    .options = "ssh refresh json",
    .operands = OPERANDS_TARGET,
    .most = 1,
    .run = run,
};
