#include "planner.h"

#include "cli/command.h"
#include "site/profile.h"
#include "util/embedded.h"
#include "util/file.h"

#include <string.h>

/* Only the profiles that are built in, whatever this user has. */
static Catalog built_in_catalog(void)
{
    Catalog catalog = {0};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (text_starts_with(file->path, "profiles/")) {
            strings_add(&catalog.names, text_replace(path_base(file->path), ".yaml", ""));
            strings_add(&catalog.paths, file->path);
        }
    }
    return catalog;
}

int planner_built_in_count(void)
{
    return (int)built_in_catalog().names.count;
}

const Site *planner_built_in(int index)
{
    Catalog catalog = built_in_catalog();
    const Site *site;
    Error error;
    ck_assert_msg(catalog_load(&catalog, catalog.names.items[index], &site, &error), "%s",
                  error.message);
    return site;
}

static Target target_from_profile(const char *profile)
{
    const Node *root;
    Site *site = mem_alloc(sizeof *site);
    Error error;
    ck_assert_msg(tree_parse("lab.yaml", profile, strlen(profile), &root, &error), "%s: %s",
                  profile, error.message);
    ck_assert_msg(profile_build(root, "lab", site, &error), "%s: %s", profile, error.message);

    const Partition *main = site_partition(site, "main");
    return (Target){.name = main ? "lab-main" : "lab", .site = site, .partition = main};
}

Target planner_target(const char *site)
{
    if (site[0] == '{')
        return target_from_profile(site);

    Catalog catalog = built_in_catalog();
    Target target;
    Error error;
    ck_assert_msg(catalog_find(&catalog, site, &target, &error), "%s", error.message);
    return target;
}

Request planner_request(const char *text)
{
    Strings words = strings_split(text_format("target %s", text), " ");
    for (size_t i = 0; i < words.count; i++)
        words.items[i] = text_replace(words.items[i], "~", " ");

    Arguments arguments;
    Error error;
    ck_assert_msg(arguments_parse(&script_command, &words, &arguments, &error), "%s: %s", text,
                  error.message);
    return arguments.request;
}

Outcome planner_try(Trial trial)
{
    /* The plan points at the request. */
    Request *request = mem_alloc(sizeof *request);
    *request = planner_request(trial.arguments);

    bool says_what_to_run = request->command.count > 0 || request->run || request->batch;
    if (!says_what_to_run)
        request->command = STRINGS("./prog");
    if (request->batch)
        request->script = mem_alloc(1);

    Outcome outcome = {0};
    ck_assert_msg(request_resolve_body(request, &outcome.error), "%s", outcome.error.message);

    Target target = planner_target(trial.site);
    if (trial.name)
        target.name = trial.name;

    Settings saved = trial.saved ? *trial.saved : (Settings){0};
    saved.site = "lab";
    Config config = {.settings = &saved, .count = 1};
    Invocation invocation = {
        .target = &target,
        .config = &config,
        .takes_program = says_what_to_run,
        .amendment = trial.amendment,
        .last_id = trial.last_id,
        .refusal = &outcome.refusal,
    };

    bool planned = choose_plan(&invocation, request, &outcome.plan, &outcome.error);
    if (planned && outcome.plan.problem_count > 0)
        ck_assert(!choose_refuse(&invocation, &outcome.plan, &outcome.error));
    ck_assert(planned || outcome.refusal.problem_count > 0);
    return outcome;
}

void planner_expect(Trial trial, const char *what, const char *actual, const char *expected)
{
    actual = actual ? actual : "";
    expected = expected ? expected : "";
    ck_assert_msg(text_equal(actual, expected), "%s\n  for: %s\n  on:  %s\n  is:  %s\n  not: %s",
                  what, trial.arguments, trial.site, actual, expected);
}
