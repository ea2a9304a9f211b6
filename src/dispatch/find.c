#include "dispatch/find.h"

#include "dispatch/follow.h"
#include "store/last.h"
#include "util/mem.h"

static bool refuse_unrecorded(const char *name, const Strings *notes, Error *error)
{
    return FAIL(error, STATUS_USAGE,
                "there is no record of the job '%s'; 'hpcgen status' lists the jobs that hpcgen "
                "submitted%s%s",
                text_visible(name), notes->count ? "\n  " : "", strings_join(notes, "\n  "));
}

static bool find_last(const Jobs *recent, FindPurpose purpose, Job **job, Strings *notes,
                      Error *error)
{
    Last last = last_find(recent->count ? recent->items[recent->count - 1]->tag : NULL);
    Jobs found = {0};
    if (last.tag && !store_find(recent, last.tag, &found, error))
        return false;
    if (found.count == 0)
        return refuse_unrecorded("last", &recent->notes, error);

    *job = found.items[0];
    const char *label = job_label(*job);
    if (last.superseded && purpose == FIND_TO_ACT)
        return FAIL(error, STATUS_USAGE,
                    "'last' names no job, since the latest submit made none; the job before it is "
                    "%s (%s on %s)",
                    label, text_visible((*job)->name), (*job)->site);
    if (last.superseded)
        strings_format(notes, "the latest submit made no job; this is %s, the one before it",
                       label);
    return true;
}

static bool is_same_cluster(const Job *one, const Job *other)
{
    if (one->controller && other->controller && !one->route.rest && !other->route.rest)
        return text_equal(one->controller, other->controller);
    return route_equal(&one->route, &other->route);
}

/* Clusters that share a home may share a profile too. Then an id means this cluster's job. */
static void drop_other_clusters(Jobs *found)
{
    const Job *latest = found->items[found->count - 1];
    bool differ = false;
    for (size_t i = 0; i < found->count; i++) {
        if (!text_equal(found->items[i]->site, latest->site) ||
            !route_equal(&found->items[i]->route, &latest->route))
            return;
        differ |= !is_same_cluster(found->items[i], latest);
    }

    Jobs here = {0};
    for (size_t i = 0; differ && i < found->count; i++) {
        follow_refresh_by(&latest->route, found->items[i]);
        if (found->items[i]->contact == CONTACT_ANSWERED)
            APPEND(here.items, here.count, found->items[i]);
    }
    if (here.count > 0)
        *found = here;
}

/* On one cluster, an id that has come round again means its latest job. */
static bool choose(const char *name, const Jobs *found, Job **job, Error *error)
{
    *job = found->items[found->count - 1];
    bool several_sites = false;
    bool several_clusters = false;
    for (size_t i = 0; i < found->count; i++) {
        if (!text_equal(found->items[i]->site, (*job)->site))
            several_sites = true;
        else if (!is_same_cluster(found->items[i], *job))
            several_clusters = true;
    }
    if (!several_sites && !several_clusters)
        return true;

    Strings meanings = {0};
    for (size_t i = 0; i < found->count; i++) {
        const Job *each = found->items[i];
        if (several_clusters)
            strings_format(&meanings, "%s (%s)", each->tag,
                           each->controller ? each->controller : route_text(&each->route));
        else
            strings_format(&meanings, "%s:%s", each->site, each->id);
    }
    return FAIL(error, STATUS_USAGE, "several jobs have the id %s; write %s", name,
                strings_choice(&meanings));
}

static bool find_named(const Jobs *recent, const char *name, Job **job, Error *error)
{
    Jobs found;
    if (!store_find(recent, name, &found, error))
        return false;
    if (found.count == 0) {
        strings_extend(&found.notes, &recent->notes);
        return refuse_unrecorded(name, &found.notes, error);
    }

    drop_other_clusters(&found);
    return choose(name, &found, job, error);
}

static bool contains(const Jobs *jobs, const Job *job)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (text_equal(jobs->items[i]->tag, job->tag))
            return true;
    return false;
}

bool find_jobs(const Strings *names, FindPurpose purpose, Jobs *jobs, Error *error)
{
    Jobs recent;
    *jobs = (Jobs){0};
    if (!store_list(false, &recent, error))
        return false;

    for (size_t i = 0; i < names->count; i++) {
        Job *job;
        bool found = text_equal(names->items[i], "last")
                         ? find_last(&recent, purpose, &job, &jobs->notes, error)
                         : find_named(&recent, names->items[i], &job, error);
        if (!found)
            return false;
        if (!contains(jobs, job))
            APPEND(jobs->items, jobs->count, job);
    }
    return true;
}
