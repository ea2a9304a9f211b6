#include "cli/print.h"
#include "cli/profile_files.h"
#include "cli/profile_fix.h"
#include "cli/session.h"
#include "discover/compare.h"
#include "discover/known_site.h"
#include "util/escape.h"
#include "util/mem.h"
#include "yaml/emit.h"

/* The report. It is in comments, so that the whole of it is the file to install. */

static const char *value_text(const char *value)
{
    return value ? escape_to_ascii(value) : "none";
}

static const char *change_text(const Difference *difference)
{
    if (difference->kind == ONLY_ON_CLUSTER)
        return "only on the cluster";
    if (difference->kind == ONLY_IN_PROFILE)
        return "only in the profile";
    return text_format("%s: %s -> %s", difference->key, value_text(difference->profile),
                       value_text(difference->cluster));
}

static const char *kept_limit_text(const Difference *difference)
{
    return text_format("%s: %s", difference->key, value_text(difference->profile));
}

static bool is_same_change(const Difference *left, const Difference *right)
{
    return left->kind == right->kind && text_equal(left->key, right->key) &&
           text_equal(left->profile, right->profile) && text_equal(left->cluster, right->cluster);
}

/* One line for each change, with all the places that have it. */
static void add_differences(Buffer *page, const Differences *all,
                            const char *(*describe)(const Difference *))
{
    bool *listed = mem_alloc(all->count * sizeof *listed);
    for (size_t i = 0; i < all->count; i++) {
        const Difference *first = &all->items[i];
        if (listed[i])
            continue;

        Strings places = {0};
        for (size_t j = i; j < all->count; j++) {
            if (is_same_change(first, &all->items[j])) {
                strings_add(&places, all->items[j].place);
                listed[j] = true;
            }
        }

        const char *line = describe(first);
        if (*first->place)
            line = text_format("%s (%s)", line, strings_join(&places, ", "));
        yaml_add_comment(page, "  - ", line);
    }
}

static void add_unknowns(Buffer *page, const Comparison *comparison, const Discovery *discovery)
{
    if (comparison->unconfirmed.count > 0)
        buffer_add(page, "#\n# Kept, since a submit filter or a denied query may hide them:\n");
    add_differences(page, &comparison->unconfirmed, kept_limit_text);

    if (discovery->gaps.count > 0)
        buffer_add(page, "#\n# Unknown, and so not compared:\n");
    for (size_t i = 0; i < discovery->gaps.count; i++)
        yaml_add_comment(page, "  - ", discovery->gaps.items[i]);
}

static void add_fix(Buffer *page, const ProfileFix *fix)
{
    buffer_format(
        page, "#\n# To fix it, save this as FILE and run: hpcgen profile add FILE --name %s%s\n",
        escape_to_ascii(fix->name), fix->replaces ? " --replace" : "");
    if (!fix->replaces)
        buffer_add(page, "# Or copy the values below into the profile itself.\n");

    buffer_add_char(page, '\n');
    yaml_add_mapping(page, fix->mapping);
}

static bool differs(const Comparison *comparison)
{
    return comparison->differences.count > 0;
}

static const char *report_text(const char *target, const Comparison *comparison,
                               const Discovery *discovery, const ProfileFix *fix)
{
    const char *verdict = differs(comparison)
                              ? "differs from the live cluster (profile -> cluster):"
                              : "agrees with the live cluster.";
    Buffer page = {0};
    buffer_format(&page, "# %s %s\n", escape_to_ascii(target), verdict);
    add_differences(&page, &comparison->differences, change_text);
    add_unknowns(&page, comparison, discovery);
    if (differs(comparison))
        add_fix(&page, fix);
    return page.data;
}

/* JSON */

static json_t *difference_json(const Difference *difference)
{
    const char *key = difference->key;
    const char *profile = difference->profile;
    const char *cluster = difference->cluster;
    if (difference->kind != DIFFERENT_VALUE) {
        key = "exists";
        profile = difference->kind == ONLY_IN_PROFILE ? "yes" : "no";
        cluster = difference->kind == ONLY_ON_CLUSTER ? "yes" : "no";
    }

    return json_pack("{so,so,so,so}", "place", json_text(difference->place), "key", json_text(key),
                     "profile", json_text(profile), "cluster", json_text(cluster));
}

static json_t *differences_json(const Differences *differences)
{
    json_t *all = json_array();
    for (size_t i = 0; i < differences->count; i++)
        json_array_append_new(all, difference_json(&differences->items[i]));
    return all;
}

static json_t *report_json(const Comparison *comparison, const Discovery *discovery,
                           const char *report)
{
    json_t *object = json_object();
    json_object_set_new(object, "differences", differences_json(&comparison->differences));
    json_object_set_new(object, "unconfirmed", differences_json(&comparison->unconfirmed));
    json_object_set_new(object, "unknown", json_strings(&discovery->gaps));
    /* This is the fix. Scripts read the key, so its name stays. */
    json_object_set_new(object, "mend", json_text(differs(comparison) ? report : NULL));
    return object;
}

/* The command */

static bool discover_target(const Arguments *arguments, Session *session, Discovery *discovery,
                            Error *error)
{
    if (!session_open(arguments->operands.items[0], session, error))
        return false;

    const Target *target = &session->target;
    if (!target->site->scheduler->discoverer)
        return FAIL(error, STATUS_USAGE, "%s has no scheduler that hpcgen can compare it with",
                    target->site->name);

    if (!session_route(arguments, session, error))
        return false;
    return known_site_discover(&session->route, target->site, target->partition, discovery, error);
}

/* Otherwise the fix would quietly turn one site's profile into another's. */
static void note_if_another_cluster(const Site *site, const Site *live)
{
    for (size_t i = 0; i < live->partition_count; i++)
        if (site_partition(site, live->partitions[i].name) || live->partitions[i].unnamed)
            return;

    print_note(
        "this cluster has none of the partitions of %s; if it is another, --ssh names a login node",
        site->name);
}

static void note_if_fix_fails(const Catalog *catalog, const ProfileFix *fix, const char *report)
{
    const Site *fixed;
    Error error;
    if (!profile_try(catalog, fix->name, report, "the fix", &fixed, &error))
        print_note("the fix needs a change by hand\n%s", error.message);
}

static int run(Arguments *arguments)
{
    Session session;
    Discovery discovery;
    ProfileFix fix;
    Error error;
    if (!discover_target(arguments, &session, &discovery, &error) ||
        !profile_fix_start(&session.catalog, &session.target, &fix, &error))
        return print_error(&error);

    const Target *target = &session.target;
    Comparison comparison = compare_profile(target->site, target->partition, &discovery);
    note_if_another_cluster(target->site, &discovery.site);

    if (!target->partition && discovery.gaps.count == 0)
        json_object_set_new(fix.mapping, "checked_live", json_text("true"));
    json_object_update_recursive(fix.mapping, comparison.fix);

    const char *report = report_text(target->name, &comparison, &discovery, &fix);
    if (arguments->json)
        print_json(report_json(&comparison, &discovery, report));
    else
        fputs(report, stdout);

    if (!differs(&comparison))
        return STATUS_OK;
    note_if_fix_fails(&session.catalog, &fix, report);
    return STATUS_REFUSED;
}

const Subcommand profile_diff_command = {
    .name = "profile diff",
    .usage = "TARGET",
    .summary = "Compare a profile with the real cluster, and print the corrections.",
    .description = "The output is itself a profile, which 'hpcgen profile add' installs. The exit "
                   "status is 0 if the two agree, and 1 if they differ.",
    .examples = "hpcgen profile diff mycluster\nhpcgen profile diff mycluster-gpu > fix.yaml",
    .options = "ssh json",
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run,
};
