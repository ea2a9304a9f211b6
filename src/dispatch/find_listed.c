#include "dispatch/find_listed.h"

#include "dispatch/cases.h"
#include "dispatch/follow.h"
#include "dispatch/origin.h"
#include "dispatch/sweep_runs.h"
#include "site/catalog.h"
#include "util/mem.h"

#include <ctype.h>

enum {
    /* How far back a name is looked for among the foreign jobs. */
    NAME_SECONDS = 7 * 24 * 3600,
    MOST_MEANINGS_SHOWN = 5
};

bool finder_is_on_site(const Finder *finder, const Job *job, const char *site)
{
    if (!site || !finder->names_here || !catalog_name_is_here(site))
        return job_is_on_site(job, site);
    if (!text_equal(site, HERE) && !job_is_on_site(job, site))
        return false;

    for (size_t i = 0; i < finder->here.count; i++)
        if (place_has_job(&finder->here.items[i], job))
            return true;
    return false;
}

static Jobs jobs_named(const Finder *finder, const Jobs *jobs, const char *site, const char *name)
{
    Jobs named = {0};
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        if (text_equal(job->name, name) && finder_is_on_site(finder, job, site))
            APPEND(named.items, named.count, job);
    }
    return named;
}

bool finder_knows_name(const Finder *finder, const char *site, const char *name)
{
    return jobs_named(finder, &finder->recent, site, name).count > 0;
}

static bool is_recent_name(const Finder *finder, const JobName *wanted)
{
    return finder_knows_name(finder, wanted->site, wanted->whole) ||
           finder_knows_name(finder, wanted->site, wanted->stem);
}

static bool is_number(const char *text)
{
    while (isdigit((unsigned char)*text))
        text++;
    return *text == '\0';
}

/* A cluster that has not answered may have a job of that id or name too. */
static bool check_all_answered(Finder *finder, const Listing *listing, const JobName *wanted,
                               Error *error)
{
    const Strings *troubles = &listing->troubles;
    bool names_one_site = wanted->site != NULL;
    bool is_certain = wanted->job && (names_one_site || !finder->acts);
    if (troubles->count == 0 || is_certain) {
        for (size_t i = 0; i < troubles->count; i++)
            strings_add_once(&finder->notes, troubles->items[i]);
        return true;
    }

    const char *hint = "";
    if (wanted->job)
        hint = text_format("\n  write %s:%s if that is the one", job_site_name(wanted->job),
                           job_label(wanted->job));
    return FAIL(error, STATUS_SCHEDULER, "cannot tell which job '%s' is: %s%s",
                text_visible(wanted->typed), strings_join(troubles, "\n  "), hint);
}

/* `jobs` are oldest first. */
static bool refuse_ambiguous(const char *what, const Jobs *jobs, Error *error)
{
    Strings meanings = {0};
    for (size_t i = jobs->count; i-- > 0 && meanings.count < MOST_MEANINGS_SHOWN;) {
        const Job *job = jobs->items[i];
        const char *label = job->id ? text_format("%s:%s", job_site_name(job), job->id) : job->tag;
        strings_format(&meanings, "%s (%s)", label, state_names[job_state(job)]);
    }
    if (jobs->count > meanings.count)
        strings_add(&meanings, "an earlier one's id");

    return FAIL(error, STATUS_USAGE, "%zu jobs have the %s; write %s", jobs->count, what,
                strings_choice(&meanings));
}

/* By id */

/* Some schedulers spell ids with letters, so a job's name may be a valid id too. Then it is taken
 * as the name. */
static bool may_be_id(const Finder *finder, const JobName *wanted)
{
    return !wanted->job && (is_number(wanted->stem) || !is_recent_name(finder, wanted));
}

static bool take_id(Finder *finder, const Listing *listing, JobName *wanted, Error *error)
{
    Jobs matches = {0};
    for (size_t i = 0; i < listing->found.count; i++) {
        Job *job = listing->found.items[i];
        if (text_equal(job->id, driver_traits(job->scheduler)->ids.parse(wanted->stem)))
            APPEND(matches.items, matches.count, job);
    }

    if (matches.count > 1)
        return refuse_ambiguous(text_format("id %s", wanted->stem), &matches, error);
    if (matches.count == 1)
        wanted->job = matches.items[0];
    return check_all_answered(finder, listing, wanted, error);
}

static bool find_ids_on(Finder *finder, const char *site, JobName *wanted, size_t count,
                        Error *error)
{
    Listing listing = {.places = places_to_search(&finder->recent, site),
                       .search = {.since = UNSET, .identifies = true}};
    for (size_t i = 0; i < count; i++)
        if (may_be_id(finder, &wanted[i]) && text_equal(wanted[i].site, site))
            strings_add(&listing.search.ids, wanted[i].stem);

    follow_list(NULL, 0, false, &listing);
    strings_extend(&finder->notes, &listing.found.notes);

    for (size_t i = 0; i < count; i++) {
        bool was_asked = may_be_id(finder, &wanted[i]) && text_equal(wanted[i].site, site);
        if (was_asked && !take_id(finder, &listing, &wanted[i], error))
            return false;
    }
    return true;
}

bool finder_find_ids(Finder *finder, JobName *wanted, size_t count, Error *error)
{
    Strings sites_done = {0};
    for (size_t i = 0; i < count; i++) {
        const char *site = wanted[i].site;
        const char *key = site ? site : ":";
        if (!may_be_id(finder, &wanted[i]) || strings_contain(&sites_done, key))
            continue;

        strings_add(&sites_done, key);
        if (!find_ids_on(finder, site, wanted, count, error))
            return false;
    }
    return true;
}

/* By name */

/* The latest job, with the job that it is a rerun of and all other reruns of that. */
static Jobs *latest_line(const Jobs *jobs)
{
    Job *latest = jobs_latest(jobs);
    const char *first_run = origin_first_run(latest);
    Jobs *line = mem_alloc(sizeof *line);
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        if (job == latest || (first_run && text_equal(origin_first_run(job), first_run)))
            APPEND(line->items, line->count, job);
    }
    return line;
}

/* Of unrelated jobs with one name, the latest is meant if it alone has not ended. */
static bool stands_out(const Jobs *line, const Jobs *all)
{
    size_t live = jobs_count_live(line);
    return line->count == all->count || (live > 0 && live == jobs_count_live(all));
}

/* A rerun may have only some of the members, so each member has a latest run of its own. */
static Jobs runs_of_index(const Jobs *line, Number index)
{
    Jobs runs = {0};
    for (size_t i = 0; i < line->count; i++)
        if (job_has_index(line->items[i], index))
            APPEND(runs.items, runs.count, line->items[i]);
    if (runs.count > 0)
        return runs;

    /* That run may be in the archive. */
    Jobs earlier;
    Error ignored;
    sweep_recorded_runs(jobs_latest(line), &earlier, &ignored);
    for (size_t i = 0; i < earlier.count; i++) {
        Job *run = earlier.items[i];
        if (range_has(&run->named, index)) {
            run->named = (Range){0};
            APPEND(runs.items, runs.count, run);
        }
    }
    return runs.count > 0 ? runs : *line;
}

static bool index_is_over(const Job *job, Number index)
{
    if (job_is_over(job) || !job_has_index(job, index))
        return job_is_over(job);

    Job *member = job_copy(job);
    job_name_index(member, index);
    return job_is_over(cases_named_part(member));
}

/* An earlier run is still in the queue, and a command that takes the name would pass it by. */
static bool leaves_one_running(const Jobs *runs, Number index)
{
    Jobs parts;
    Error ignored;
    sweep_earlier_among(runs, jobs_latest(runs), &parts, &ignored);

    for (size_t i = 0; i + 1 < runs->count; i++) {
        const Job *run = runs->items[i];
        bool is_passed_by = is_set(index) ? !index_is_over(run, index)
                                          : !job_is_over(run) && !jobs_with_tag(&parts, run->tag);
        if (is_passed_by)
            return true;
    }
    return false;
}

static void add_all(Jobs *jobs, Jobs more)
{
    for (size_t i = 0; i < more.count; i++)
        APPEND(jobs->items, jobs->count, more.items[i]);
}

/* The records that have the name, with or without its index. */
static Jobs candidates_among(const Finder *finder, const Jobs *records, const JobName *wanted)
{
    Jobs candidates = jobs_named(finder, records, wanted->site, wanted->whole);
    if (is_set(wanted->index))
        add_all(&candidates, jobs_named(finder, records, wanted->site, wanted->stem));
    return candidates;
}

static bool take_name(Finder *finder, const Jobs *jobs, JobName *wanted, Error *error)
{
    const char *name = wanted->whole;
    Jobs matches = jobs_named(finder, jobs, NULL, name);
    if (matches.count > 0) {
        wanted->index = UNSET;
    } else {
        name = wanted->stem;
        matches = jobs_named(finder, jobs, NULL, name);
    }
    if (matches.count == 0)
        return true;

    jobs_sort(&matches);
    const char *what = text_format("name '%s'", text_visible(name));
    const Jobs *line = latest_line(&matches);
    if (!stands_out(line, &matches))
        return refuse_ambiguous(what, &matches, error);

    Jobs runs = is_set(wanted->index) ? runs_of_index(line, wanted->index) : *line;
    if (finder->acts && leaves_one_running(&runs, wanted->index))
        return refuse_ambiguous(what, &runs, error);

    wanted->job = jobs_latest(&runs);
    if (!is_set(wanted->index)) {
        wanted->job->found_by_name = true;
        wanted->job->line = line;
    }
    if (runs.count > 1)
        strings_format(
            &finder->notes, "the latest run of '%s' is the job %s, a rerun of the job %s",
            text_visible(wanted->whole), job_label(wanted->job), job_label(runs.items[0]));
    return true;
}

/* A search by name may have left out the members that have ended. */
static bool find_all_members(Finder *finder, JobName *wanted, Error *error)
{
    const Job *array = wanted->job;
    Listing listing = {.search = {.ids = STRINGS(array->id), .since = UNSET, .identifies = true}};
    APPEND(listing.places.items, listing.places.count, place_of_job(array));
    follow_list(NULL, 0, false, &listing);
    strings_extend(&finder->notes, &listing.found.notes);

    wanted->stem = array->id;
    wanted->job = NULL;
    return take_id(finder, &listing, wanted, error);
}

bool finder_find_name(Finder *finder, JobName *wanted, Error *error)
{
    bool is_recent = is_recent_name(finder, wanted);
    if (!is_recent && is_number(wanted->stem))
        return true;

    /* A name that no recent record has is looked for further back, and on more clusters. */
    Listing listing = {.search = {.recorded = finder->recent, .since = UNSET, .identifies = true}};
    if (!is_recent) {
        listing.search.since = NAME_SECONDS;
        if (!store_list(true, &listing.search.recorded, error))
            return false;
    }

    Jobs candidates = candidates_among(finder, &listing.search.recorded, wanted);
    listing.places = places_to_search(is_recent ? &candidates : &finder->recent, wanted->site);
    follow_list(candidates.items, candidates.count, false, &listing);
    for (size_t i = 0; i < candidates.count; i++) {
        Job *job = candidates.items[i];
        job->is_fresh = job->contact == CONTACT_ANSWERED && !job->trouble;
    }

    add_all(&candidates, listing.found);
    if (!take_name(finder, &candidates, wanted, error) ||
        !check_all_answered(finder, &listing, wanted, error))
        return false;

    bool is_foreign_array = wanted->job && wanted->job->foreign && wanted->job->indices;
    return is_foreign_array ? find_all_members(finder, wanted, error) : true;
}

bool finder_find_recorded_name(Finder *finder, JobName *wanted, Error *error)
{
    Jobs candidates = candidates_among(finder, &finder->recent, wanted);
    return take_name(finder, &candidates, wanted, error);
}
