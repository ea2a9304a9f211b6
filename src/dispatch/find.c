#include "dispatch/find.h"

#include "dispatch/find_listed.h"
#include "dispatch/follow.h"
#include "sched/driver.h"
#include "site/catalog.h"
#include "store/last.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>

static bool refuse_unknown(const Finder *finder, const JobName *wanted, Error *error)
{
    Strings lines = {0};
    strings_format(
        &lines,
        "there is no record of the job '%s', and no scheduler that was asked lists it as yours; "
        "'hpcgen status' lists your jobs",
        text_visible(wanted->typed));
    strings_extend(&lines, &finder->recent.notes);

    /* The table of `status` shows a part of an array in this form. */
    if (strstr(wanted->whole, "_["))
        strings_add(&lines, "a JOB is a whole array or one member, so name each, as in 12_1 12_5; "
                            "rerun takes --array 1,5");

    if (!wanted->site) {
        Places asked = places_to_search(&finder->recent, NULL);
        Strings sites = places_left_out(&asked, &finder->recent);
        if (sites.count > 0)
            strings_format(&lines, "hpcgen did not log in to %s; write %s:%s to look there",
                           strings_series(&sites), sites.items[0], text_visible(wanted->typed));
    }
    return FAIL(error, STATUS_USAGE, "%s", strings_join(&lines, "\n  "));
}

static bool find_last(Finder *finder, Job **job, Error *error)
{
    const Jobs *recent = &finder->recent;
    Last last = last_find(recent->count > 0 ? jobs_latest(recent)->tag : NULL);
    Jobs found = {0};
    if (last.tag && !store_find(recent, NULL, last.tag, &found, error))
        return false;
    if (found.count == 0)
        return FAIL(error, STATUS_USAGE,
                    "there is no record of the job 'last'; 'hpcgen status' lists your jobs%s%s",
                    recent->notes.count ? "\n  " : "", strings_join(&recent->notes, "\n  "));

    *job = found.items[0];
    if (!last.superseded)
        return true;

    const char *label = job_label(*job);
    if (finder->acts)
        return FAIL(error, STATUS_USAGE,
                    "'last' names no job, since the latest submit made none; the job before it is "
                    "%s (%s on %s)",
                    label, text_visible((*job)->name), job_site_name(*job));

    strings_format(&finder->notes, "the latest submit made no job; this is %s, the one before it",
                   label);
    return true;
}

/* Over REST the controller's name is only the URL. */
static bool names_controller(const Job *job)
{
    return job->controller && !job->route.rest;
}

static bool is_same_cluster(const Job *one, const Job *other)
{
    if (names_controller(one) && names_controller(other))
        return text_equal(one->controller, other->controller);
    return route_equal(&one->route, &other->route);
}

static bool is_same_site(const Job *one, const Job *other)
{
    return text_equal(job_site_name(one), job_site_name(other));
}

static bool share_site_and_route(const Jobs *jobs)
{
    const Job *latest = jobs_latest(jobs);
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = jobs->items[i];
        if (!is_same_site(job, latest) || !route_equal(&job->route, &latest->route))
            return false;
    }
    return true;
}

static bool span_sites(const Jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (!is_same_site(jobs->items[i], jobs_latest(jobs)))
            return true;
    return false;
}

/* Those of the newest job's site are on several clusters. */
static bool span_clusters(const Jobs *jobs)
{
    const Job *latest = jobs_latest(jobs);
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = jobs->items[i];
        if (is_same_site(job, latest) && !is_same_cluster(job, latest))
            return true;
    }
    return false;
}

/* Clusters that share a home may share a profile too. Then an id means this cluster's job. */
static void drop_other_clusters(Jobs *found)
{
    if (!share_site_and_route(found) || !span_clusters(found))
        return;

    const Route *route = &jobs_latest(found)->route;
    Jobs here = {0};
    for (size_t i = 0; i < found->count; i++) {
        follow_refresh_by(route, found->items[i]);
        if (found->items[i]->contact == CONTACT_ANSWERED)
            APPEND(here.items, here.count, found->items[i]);
    }

    if (here.count > 0)
        *found = here;
}

static const char *name_by_tag(const Job *job)
{
    const char *cluster = job->controller ? job->controller : route_text(&job->route);
    return text_format("%s (%s)", job->tag, cluster);
}

static const char *name_by_site(const Job *job)
{
    return text_format("%s:%s", job_site_name(job), job->id);
}

static bool choose(const char *name, const Jobs *found, Job **job, Error *error)
{
    /* On one cluster, an id that has come round again means its latest job. */
    *job = jobs_latest(found);
    bool needs_tag = span_clusters(found);
    if (!needs_tag && !span_sites(found))
        return true;

    Strings meanings = {0};
    for (size_t i = 0; i < found->count; i++) {
        const Job *each = found->items[i];
        strings_add(&meanings, needs_tag ? name_by_tag(each) : name_by_site(each));
    }
    return FAIL(error, STATUS_USAGE, "several jobs have the id %s; write %s", name,
                strings_choice(&meanings));
}

/* Finding none is no failure. */
static bool find_by_record(Finder *finder, JobName *wanted, const char *id, Error *error)
{
    if (!wanted->site && text_equal(id, "last"))
        return find_last(finder, &wanted->job, error);

    /* The store cannot tell which records are of this machine's cluster. */
    const char *site = wanted->site && catalog_name_is_here(wanted->site) ? NULL : wanted->site;
    Jobs namesakes;
    if (!store_find(&finder->recent, site, driver_respell_id(id), &namesakes, error))
        return false;

    Jobs found = {0};
    for (size_t i = 0; i < namesakes.count; i++)
        if (finder_is_on_site(finder, namesakes.items[i], wanted->site))
            APPEND(found.items, found.count, namesakes.items[i]);
    if (found.count == 0) {
        strings_extend(&finder->recent.notes, &namesakes.notes);
        return true;
    }

    drop_other_clusters(&found);
    return choose(id, &found, &wanted->job, error);
}

/* Where each member is a job, it has an id of its own. The first member's id also stands for the
 * whole array, since the logs of all members are named after it. */
static void match_member_id(const Finder *finder, const Jobs *records, JobName *wanted)
{
    const char *id = driver_respell_id(wanted->stem);
    for (size_t i = 0; i < records->count && !wanted->job; i++) {
        Job *job = records->items[i];
        if (!driver_traits(job->scheduler)->members_are_jobs ||
            !finder_is_on_site(finder, job, wanted->site))
            continue;

        if (text_equal(job->members[0].id, id))
            wanted->job = job;

        for (size_t j = 1; j < job->member_count && !is_set(wanted->index); j++) {
            if (text_equal(job->members[j].id, id)) {
                wanted->job = job;
                wanted->index = job->members[j].index;
            }
        }
    }
}

static bool may_be_member_id(const char *text)
{
    const char *id = driver_respell_id(text);
    for (size_t i = 0; schedulers[i]; i++) {
        if (!scheduler_has_queue(schedulers[i]))
            continue;

        const DriverTraits *traits = driver_traits(schedulers[i]);
        if (traits->members_are_jobs && text_equal(traits->ids.parse(id), id))
            return true;
    }
    return false;
}

static bool find_by_member_id(const Finder *finder, JobName *wanted, Error *error)
{
    match_member_id(finder, &finder->recent, wanted);
    if (wanted->job || !may_be_member_id(wanted->stem) ||
        finder_knows_name(finder, wanted->site, wanted->stem))
        return true;

    Jobs all;
    if (!store_list(true, &all, error))
        return false;

    match_member_id(finder, &all, wanted);
    return true;
}

static bool find_in_records(Finder *finder, JobName *wanted, Error *error)
{
    bool is_a_name =
        is_set(wanted->index) && finder_knows_name(finder, wanted->site, wanted->whole);
    if (is_a_name)
        return true;
    if (!find_by_record(finder, wanted, wanted->stem, error))
        return false;

    return wanted->job || find_by_member_id(finder, wanted, error);
}

static JobName split_name(const char *typed, const char *site, const char *whole)
{
    JobName wanted = {.typed = typed, .site = site, .whole = whole, .stem = whole, .index = UNSET};
    const char *bar = strrchr(whole, '_');
    Number index;
    if (bar && bar > whole && count_parse(bar + 1, &index)) {
        wanted.stem = text_copy(whole, (size_t)(bar - whole));
        wanted.index = index;
    }
    return wanted;
}

static JobName read_name(const Finder *finder, const char *typed)
{
    const char *colon = strchr(typed, ':');
    if (!colon || finder_knows_name(finder, NULL, typed))
        return split_name(typed, NULL, typed);
    return split_name(typed, text_copy(typed, (size_t)(colon - typed)), colon + 1);
}

static void learn_here_if_named(Finder *finder, const JobName *wanted)
{
    if (finder->names_here || !wanted->site || !catalog_name_is_here(wanted->site))
        return;

    finder->names_here = true;
    finder->here = places_here_identified();
}

static bool check_index(const JobName *wanted, Error *error)
{
    const Job *job = wanted->job;
    if (!is_set(wanted->index) || job_has_index(job, wanted->index))
        return true;

    const char *indices = job->cases ? job->cases : job->indices;
    if (!indices)
        return FAIL(error, STATUS_USAGE, "the job %s is no array, so it has no member %lld",
                    job_label(job), wanted->index);
    return FAIL(error, STATUS_USAGE, "the job %s has no index %lld; it has %s", job_label(job),
                wanted->index, indices);
}

static bool is_same_job(const Job *one, const Job *other)
{
    if (one->foreign && other->foreign)
        return text_equal(one->id, other->id) && is_same_cluster(one, other);
    return text_equal(one->tag, other->tag);
}

/* NULL if there is none. */
static Job *same_job_among(const Jobs *jobs, const Job *job)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (is_same_job(jobs->items[i], job))
            return jobs->items[i];
    return NULL;
}

/* A job that is named both whole and in part is meant whole. */
static void add_found(Jobs *jobs, const JobName *wanted)
{
    Job *job = same_job_among(jobs, wanted->job);
    if (job && wanted->job->found_by_name) {
        job->found_by_name = true;
        job->line = wanted->job->line;
    }
    if (job && job->named.count == 0)
        return;
    if (!job) {
        job = wanted->job;
        APPEND(jobs->items, jobs->count, job);
    }

    if (is_set(wanted->index))
        job_name_index(job, wanted->index);
    else
        job->named = (Range){0};
}

static bool find_all(Finder *finder, JobName *wanted, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!find_in_records(finder, &wanted[i], error))
            return false;
    if (!finder_find_ids(finder, wanted, count, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (!wanted[i].job && !finder_find_name(finder, &wanted[i], error))
            return false;
        if (!wanted[i].job)
            return refuse_unknown(finder, &wanted[i], error);
        if (!check_index(&wanted[i], error))
            return false;
    }
    return true;
}

bool find_jobs(const Strings *names, FindPurpose purpose, Jobs *jobs, Error *error)
{
    Finder finder = {.acts = purpose == FIND_TO_ACT};
    *jobs = (Jobs){0};
    if (!store_list(false, &finder.recent, error))
        return false;

    JobName *wanted = mem_alloc(names->count * sizeof *wanted);
    for (size_t i = 0; i < names->count; i++) {
        wanted[i] = read_name(&finder, names->items[i]);
        learn_here_if_named(&finder, &wanted[i]);
    }
    if (!find_all(&finder, wanted, names->count, error))
        return false;

    for (size_t i = 0; i < names->count; i++)
        add_found(jobs, &wanted[i]);
    jobs->notes = finder.notes;

    if (purpose == FIND_TO_SHOW && jobs->count == 1)
        follow_describe(jobs->items[0]);
    return true;
}

bool find_recorded(const char *site, const char *id, Job **job, Error *error)
{
    *job = NULL;
    Finder finder = {.acts = true};
    JobName wanted = split_name(id, site, id);
    Error ignored;
    if (!store_list(false, &finder.recent, &ignored) ||
        !find_in_records(&finder, &wanted, &ignored))
        return true;

    /* A number is the scheduler's id, even if a job has it as its name. */
    bool may_be_name = !wanted.job && !isdigit((unsigned char)id[0]);
    if (may_be_name && !finder_find_recorded_name(&finder, &wanted, error))
        return false;
    if (wanted.job && may_be_name && !check_index(&wanted, error))
        return false;
    if (!wanted.job || !check_index(&wanted, &ignored))
        return true;

    if (is_set(wanted.index))
        job_name_index(wanted.job, wanted.index);
    *job = wanted.job;
    return true;
}
