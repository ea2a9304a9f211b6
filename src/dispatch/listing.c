#include "dispatch/listing.h"

#include "util/clock.h"
#include "util/mem.h"

#include <time.h>

static bool is_same_route(const Place *one, const Place *other)
{
    return one->scheduler == other->scheduler && route_equal(&one->route, &other->route);
}

static bool was_searched(const Listing *listing, const Place *place)
{
    for (size_t i = 0; i < listing->searched.count; i++)
        if (is_same_route(&listing->searched.items[i], place))
            return true;
    return false;
}

/* Those that can be ids of this scheduler, as it spells them. */
static Strings ids_for(const Scheduler *scheduler, const Strings *typed)
{
    Strings ids = {0};
    for (size_t i = 0; i < typed->count; i++) {
        const char *id = driver_traits(scheduler)->ids.parse(typed->items[i]);
        if (id)
            strings_add_once(&ids, id);
    }
    return ids;
}

const ForeignSearch *listing_begin(Listing *listing, const Place *place, bool asks_after_jobs)
{
    if (!driver_of(place->scheduler, &place->route)->describe || was_searched(listing, place))
        return NULL;
    APPEND(listing->searched.items, listing->searched.count, *place);

    ForeignSearch *search = mem_alloc(sizeof *search);
    *search = listing->search;

    /* A recorded job that is listed shows which cluster this is. For one that is not, the driver
     * asks anyway. */
    if (asks_after_jobs)
        search->identifies = false;

    search->ids = ids_for(place->scheduler, &listing->search.ids);
    if (listing->search.ids.count > 0 && search->ids.count == 0)
        return NULL;
    return search;
}

/* Clusters that share a home are reached by the same route, so the route alone does not say which
 * site has answered. NULL if it is none that was meant. */
static Place *meant_place(const Listing *listing, const Place *asked, const Answer *answer)
{
    for (size_t i = 0; i < listing->places.count; i++) {
        Place *place = &listing->places.items[i];
        bool is_its_controller =
            !place->controller || text_equal(place->controller, answer->controller);
        if (is_same_route(place, asked) && is_its_controller)
            return place;
    }
    return NULL;
}

static bool is_wanted(const ForeignSearch *search, const Job *job)
{
    if (search->ids.count > 0 || !job_is_over(job))
        return true;
    return is_set(search->since) && job->submitted >= time(NULL) - search->since;
}

/* Two routes may lead to one cluster. */
static bool was_found(const Jobs *found, size_t earlier_count, const Job *job)
{
    for (size_t i = 0; i < earlier_count; i++) {
        const Job *other = found->items[i];
        if (other->submitted != job->submitted || !text_equal(other->id, job->id))
            continue;

        bool both_name_one = other->controller && job->controller;
        if (both_name_one && !text_equal(other->controller, job->controller))
            continue;
        if (text_equal(other->name, job->name))
            return true;
    }
    return false;
}

static void set_place(Job *job, const Place *place, const Answer *answer)
{
    job->site = place->site;
    job->target = place->site;
    job->scheduler = place->scheduler;
    job->poll_seconds = place->poll_seconds;
    job->route = place->route;
    job->reached = place->route;
    job->controller = answer->controller ? answer->controller : place->controller;
    job->contact = CONTACT_ANSWERED;
    job->asked = clock_microseconds();

    /* A recorded job's folder may be gone. */
    job->route.folder = NULL;
    job->reached.folder = NULL;
}

static void add_jobs(Listing *listing, Place *place, const Answer *answer)
{
    Jobs *found = &listing->found;
    size_t earlier_count = found->count;
    for (size_t i = 0; i < answer->foreign.count; i++) {
        Job *job = answer->foreign.items[i];
        if (!is_wanted(&listing->search, job))
            continue;

        place_identify(place);
        set_place(job, place, answer);
        if (was_found(found, earlier_count, job))
            continue;

        APPEND(found->items, found->count, job);
        if (job->indices && listing->search.ids.count > 0 && !answer->has_history)
            strings_format(
                &found->notes,
                "%s has no job accounting, so members of %s that it has forgotten are not counted",
                place->site, job->id);
    }
}

void listing_take(Listing *listing, const Place *place, const Job *answered, const Answer *answer)
{
    Place of_job;
    Place *meant = meant_place(listing, place, answer);
    if (answered) {
        of_job = place_of_job(answered);
        of_job.route = place->route;
        meant = &of_job;
    }
    if (!meant)
        return;

    add_jobs(listing, meant, answer);
    strings_extend(&listing->found.notes, &answer->foreign.notes);
    if (is_set(listing->search.since) && !answer->has_history) {
        place_identify(meant);
        strings_format(&listing->found.notes,
                       "%s has no job accounting, so jobs that it has forgotten are listed only if "
                       "hpcgen submitted them",
                       meant->site);
    }
}
