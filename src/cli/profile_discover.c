#include "cli/describe.h"
#include "cli/print.h"
#include "cli/profile_files.h"
#include "cli/session.h"
#include "discover/discover.h"
#include "discover/draft.h"
#include "discover/known_site.h"

/* NULL if the user named none. */
static bool read_scheduler(const Arguments *arguments, const Scheduler **scheduler, Error *error)
{
    *scheduler = NULL;
    if (arguments->operands.count == 1)
        return true;

    ValueType type = {.kind = VALUE_RECORD, .registry = &discoverer_registry};
    return value_parse(&type, arguments->operands.items[1], scheduler, error);
}

/* The site's present profile, if that sends jobs to a cluster which it names; or NULL. One that
 * does not load is no obstacle, since this command may be writing its replacement. */
static const Site *profile_naming_cluster(const DiscoveryRequest *request)
{
    Catalog catalog;
    const Site *site;
    Error ignored;
    if (!catalog_open(&catalog, &ignored) ||
        !catalog_load(&catalog, request->name, &site, &ignored))
        return NULL;

    if (request->scheduler && request->scheduler != site->scheduler)
        return NULL;
    return known_site_names_cluster(site) ? site : NULL;
}

static bool discover(const Arguments *arguments, Discovery *discovery, Error *error)
{
    Session session = {0};
    DiscoveryRequest request = {.route = &session.route, .name = arguments->operands.items[0]};
    if (!profile_check_name(request.name, error) ||
        !read_scheduler(arguments, &request.scheduler, error) ||
        !session_route(arguments, &session, error))
        return false;

    const Site *known = profile_naming_cluster(&request);
    if (!known)
        return discover_cluster(&request, discovery, error);

    print_note("%s names its cluster, so that one is read; another NAME reads the login node's",
               known->origin);
    return known_site_discover(request.route, known, NULL, discovery, error);
}

static json_t *discovery_json(const Discovery *discovery, const char *profile)
{
    json_t *object = describe_json(&discovery->site, NULL);
    json_object_set_new(object, "unknown", json_strings(&discovery->gaps));
    json_object_set_new(object, "profile", json_text(profile));
    return object;
}

static bool check_draft(const char *name, const char *profile, Error *error)
{
    const Site *loaded;
    if (profile_try(&(Catalog){0}, name, profile, "the profile", &loaded, error))
        return true;
    return FAIL(error, STATUS_REFUSED, "the cluster has values that need fixing by hand\n%s",
                error->message);
}

static int run(Arguments *arguments)
{
    Discovery discovery;
    Error error;
    if (!discover(arguments, &discovery, &error))
        return print_error(&error);

    for (size_t i = 0; i < discovery.gaps.count; i++)
        print_note("not known: %s", discovery.gaps.items[i]);

    const char *profile = draft_profile(&discovery);
    if (arguments->json)
        print_json(discovery_json(&discovery, profile));
    else
        fputs(profile, stdout);

    if (!check_draft(discovery.site.name, profile, &error))
        return print_error(&error);
    return STATUS_OK;
}

const Subcommand profile_discover_command = {
    .name = "profile discover",
    .usage = "NAME [SCHEDULER]",
    .summary = "Ask a cluster's scheduler for its partitions, and print a profile of it.",
    .description =
        "NAME is what you will call the site. SCHEDULER is needed only if several answer. Nothing "
        "on the cluster is changed; 'hpcgen profile add' installs the result.",
    .examples = "hpcgen profile discover mycluster > mycluster.yaml\n"
                "hpcgen profile discover mycluster --ssh me@login.example.org",
    .options = "ssh json",
    .operands = OPERANDS_WORDS,
    .fewest = 1,
    .most = 2,
    .run = run,
};
