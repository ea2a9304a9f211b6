#include "dispatch/follow.h"

#include "dispatch/cases.h"
#include "dispatch/reach.h"
#include "sched/driver.h"
#include "transport/remote.h"
#include "util/clock.h"
#include "util/mem.h"

#include <time.h>

enum {
    /* A submission this old has either reached the scheduler or never will. */
    ARRIVAL_SECONDS = 120,
    /* No scheduler is likely to say more of a job that ended so long ago. */
    DOUBT_SECONDS = 7 * 24 * 3600,
    /* The pause grows with the square of the round. */
    FIRST_PAUSE_MS = 200,
    PAUSE_GROWTH_MS = 20,
    LONGEST_PAUSE_MS = 20000,
    /* Over a longer pause, the ssh session is closed. */
    LONGEST_IDLE_SESSION_MS = 2000
};

/* What a round of queries is to learn. */
typedef struct {
    bool thorough;
    /* It also counts the cases of live jobs, and asks why jobs wait. */
    bool is_for_showing;
    /* NULL for none. */
    Listing *listing;
} Round;

static bool was_made(const Job *job, const Member *member)
{
    if (driver_traits(job->scheduler)->members_are_jobs)
        return job_member_id(job, member) != NULL;
    return job->id != NULL;
}

/* For a member that seemed to be live, and that the scheduler does not list. */
static void conclude_member(const Job *job, Member *member, bool has_history)
{
    member->state = STATE_UNKNOWN;
    member->elapsed = UNSET;
    if (job->id_reused) {
        member->reason = "the scheduler has another job under its id";
    } else if (was_made(job, member)) {
        member->reason = "the scheduler forgot it before its end was learnt";
    } else if (has_history) {
        member->state = STATE_NOT_MADE;
        member->reason = "the submission never reached the scheduler";
    } else {
        member->reason = "the scheduler does not list it, and keeps no history";
    }
}

static void conclude_unlisted(Job *job, bool has_history)
{
    bool may_still_arrive = time(NULL) - job_last_sent(job) <= ARRIVAL_SECONDS;

    for (size_t i = 0; i < job->member_count; i++) {
        Member *member = &job->members[i];
        if (member->listed || member->queued || state_is_over(member->state))
            continue;
        if (was_made(job, member) || !may_still_arrive)
            conclude_member(job, member, has_history);
    }
}

/* An end that is only inferred may be the word of the wrong cluster. */
static bool is_in_doubt(const Job *job)
{
    size_t inferred =
        job_count_in_state(job, STATE_UNKNOWN) + job_count_in_state(job, STATE_NOT_MADE);
    return inferred > 0 && !job->controller;
}

static bool ended_long_ago(const Job *job)
{
    return job_is_over(job) && time(NULL) - job_last_news(job) > DOUBT_SECONDS;
}

/* A job that has ended may be requeued for as long as the scheduler holds it. */
static bool is_final(const Job *job)
{
    if (job_has_queued_member(job) || !job_is_over(job))
        return false;
    return !is_in_doubt(job) || ended_long_ago(job);
}

static const char *trouble_text(const char *site, const Route *route, const char *message)
{
    return text_format("%s (%s): %s", site, route_text(route), message);
}

/* The first trouble is kept, since it is that of the job's own route. */
static void note_trouble(Job *job, const Route *route, Contact contact, const char *message)
{
    if (job->trouble)
        return;

    job->contact = contact;
    job->trouble = trouble_text(job->site, route, message);
}

/* That a job is missing means something only on its own cluster. */
static bool is_own_cluster(Job *job, const Route *route, const Answer *answer)
{
    if (!job->controller || job_count_listed(job) > 0)
        return true;

    /* Over REST the controller's name is the URL, which cannot be compared with another kind. */
    bool was_sent_by_rest = job->route.rest != NULL;
    bool is_asked_by_rest = route->rest != NULL;
    if (was_sent_by_rest != is_asked_by_rest || text_equal(job->controller, answer->controller))
        return true;

    if (answer->controller)
        note_trouble(job, route, CONTACT_ELSEWHERE,
                     text_format("the job %s belongs to the cluster '%s', and this is '%s'\n"
                                 "  run hpcgen there, or give the site an 'ssh' in config.yaml",
                                 job_label(job), job->controller, answer->controller));
    else
        note_trouble(job, route, CONTACT_FAILED, "the scheduler did not say which cluster it is");
    return false;
}

/* Returns the job as it was, so that an answer that does not count can be undone. */
static const Job *begin_query(Job *job)
{
    job->id_reused = false;
    for (size_t i = 0; i < job->member_count; i++) {
        Member *member = &job->members[i];
        member->listed = false;
        member->queued = false;
        member->leaving = false;
    }
    return job_copy(job);
}

static bool member_has_changed(const Member *now, const Member *then)
{
    return now->state != then->state || now->status != then->status ||
           !text_equal(now->id, then->id) || !text_equal(now->reason, then->reason) ||
           !text_equal(now->host, then->host) || now->time_limit != then->time_limit;
}

static bool has_changed(const Job *job, const Job *before)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (member_has_changed(&job->members[i], &before->members[i]))
            return true;

    if (job_is_over(job) && !text_equal(job->case_counts, before->case_counts))
        return true;
    return !text_equal(job->id, before->id) || job->final != before->final;
}

static void undo_query(Job *job, const Job *before)
{
    job->id = before->id;
    job->members = before->members;
}

/* A job with no tag has no record. */
static void save(Job *job)
{
    Error error;
    if (job->tag && !store_update(job, &error))
        job->unsaved = error.message;
}

/* The results are read now, while the ssh session to their site is open. */
static void count_cases(Job *job, const Job *before, const Round *round)
{
    if (!job_is_over(job) || !job_is_over(before)) {
        job->case_counts = NULL;
        job->cases_timed_out = false;
    }

    bool lacks_last_counts = job_is_over(job) && !job->case_counts;
    if (lacks_last_counts || round->is_for_showing)
        cases_count(job);
}

static void accept_answer(Job *job, const Route *route, const Answer *answer, Number asked)
{
    conclude_unlisted(job, answer->has_history);
    job->final = is_final(job);
    job->asked = asked;
    job->contact = CONTACT_ANSWERED;
    job->trouble = NULL;
    job->reached = *route;

    /* What only the accounts can tell is asked again. */
    bool needs_accounts = job_is_over(job) && job_count_listed(job) < job->member_count;
    if (needs_accounts && answer->accounts_trouble) {
        note_trouble(job, route, CONTACT_ANSWERED, answer->accounts_trouble);
        job->final = false;
    }
}

static const Job *first_answered(Job *const *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->contact == CONTACT_ANSWERED)
            return jobs[i];
    return NULL;
}

static void note_failed_search(Listing *listing, const Place *place, const char *message)
{
    const char *site = place->site ? place->site : place->scheduler->title;
    strings_add_once(&listing->troubles, trouble_text(site, &place->route, message));
}

/* These reasons are not stored, since a round that does not ask for them would undo that. */
static void explain_waits(const Driver *driver, const Route *route, Job *const *jobs, size_t count,
                          const Answer *answer)
{
    Jobs all = {0};
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->contact == CONTACT_ANSWERED)
            APPEND(all.items, all.count, jobs[i]);
    for (size_t i = 0; i < answer->foreign.count; i++)
        APPEND(all.items, all.count, answer->foreign.items[i]);

    driver->explain_waits(route, all.items, all.count);
}

static void ask(const Place *place, Job *const *jobs, size_t count, const Round *round)
{
    const Route *route = &place->route;
    const ForeignSearch *search =
        round->listing ? listing_begin(round->listing, place, count > 0) : NULL;
    if (count == 0 && !search)
        return;

    const Job **before = mem_alloc(count * sizeof(Job *));
    for (size_t i = 0; i < count; i++)
        before[i] = begin_query(jobs[i]);

    const Driver *driver = driver_of(place->scheduler, route);
    Number asked = clock_microseconds();
    Answer answer = {0};
    Error error;
    bool answered = driver->query(route, jobs, count, search, &answer, &error);

    for (size_t i = 0; i < count; i++) {
        Job *job = jobs[i];
        if (!answered) {
            Contact contact = answer.outage ? CONTACT_OUTAGE : CONTACT_FAILED;
            note_trouble(job, route, contact, error.message);
        }
        if (!answered || !is_own_cluster(job, route, &answer)) {
            undo_query(job, before[i]);
            continue;
        }

        accept_answer(job, route, &answer, asked);
        if (job->cases)
            count_cases(job, before[i], round);
        if (has_changed(job, before[i]))
            save(job);
    }

    if (answered && round->is_for_showing && driver->explain_waits)
        explain_waits(driver, route, jobs, count, &answer);

    if (search && answered)
        listing_take(round->listing, place, first_answered(jobs, count), &answer);
    else if (search)
        note_failed_search(round->listing, place, error.message);
}

static void ask_by_route(const Route *route, Job *const *jobs, size_t count, const Round *round)
{
    Place place = place_of_job(jobs[0]);
    place.route = *route;
    ask(&place, jobs, count, round);
}

static bool is_worth_asking(const Job *job, bool thorough)
{
    if (thorough && job_count_in_state(job, STATE_UNKNOWN) > 0)
        return true;
    if (job->final)
        return false;
    if (!job_is_over(job) || is_in_doubt(job))
        return true;
    return driver_traits(job->scheduler)->requeues_ended_jobs;
}

/* The jobs that one query can ask after. */
typedef struct {
    Route route;
    Jobs jobs;
} Group;

typedef struct {
    Group *items;
    size_t count;
} Groups;

static void add_to_group(Groups *groups, const Route *route, Job *job)
{
    for (size_t i = 0; i < groups->count; i++) {
        Group *group = &groups->items[i];
        if (group->jobs.items[0]->scheduler == job->scheduler &&
            route_equal(&group->route, route)) {
            APPEND(group->jobs.items, group->jobs.count, job);
            return;
        }
    }

    Group group = {.route = *route};
    APPEND(group.jobs.items, group.jobs.count, job);
    APPEND(groups->items, groups->count, group);
}

/* Asks after the jobs that still have no answer, and that have a route from this source. */
static void ask_by(RouteSource source, Job *const *jobs, size_t count, const Round *round)
{
    Groups groups = {0};
    for (size_t i = 0; i < count; i++) {
        Job *job = jobs[i];
        if (job->contact == CONTACT_ANSWERED || !is_worth_asking(job, round->thorough))
            continue;

        Route route;
        if (reach_route(job, source, &route))
            add_to_group(&groups, &route, job);
    }

    for (size_t i = 0; i < groups.count; i++) {
        const Group *group = &groups.items[i];
        ask_by_route(&group->route, group->jobs.items, group->jobs.count, round);
    }
}

static bool needs_no_more_queries(const Job *job)
{
    /* A site that is gone must not be tried for ever. */
    if (job->trouble)
        return ended_long_ago(job);

    bool was_not_worth_asking = job->contact == CONTACT_NONE;
    return was_not_worth_asking;
}

static void forget_last_answer(Job *job)
{
    job->contact = CONTACT_NONE;
    job->trouble = NULL;
    job->case_rows = NULL;
}

static void refresh(Job *const *jobs, size_t count, const Round *round)
{
    for (size_t i = 0; i < count; i++) {
        if (!jobs[i]->is_fresh)
            forget_last_answer(jobs[i]);
        jobs[i]->is_fresh = false;
    }

    ask_by(ROUTE_RECORDED, jobs, count, round);
    ask_by(ROUTE_HERE, jobs, count, round);
    ask_by(ROUTE_CONFIGURED, jobs, count, round);

    for (size_t i = 0; i < count; i++) {
        Job *job = jobs[i];
        if (!job->final && needs_no_more_queries(job)) {
            job->final = true;
            job->asked = clock_microseconds();
            save(job);
        }
    }
}

void follow_refresh(Job *const *jobs, size_t count, bool thorough)
{
    refresh(jobs, count, &(Round){.thorough = thorough});
}

void follow_list(Job *const *jobs, size_t count, bool thorough, Listing *listing)
{
    Round round = {.thorough = thorough, .is_for_showing = true, .listing = listing};
    refresh(jobs, count, &round);

    for (size_t i = 0; listing && i < listing->places.count; i++)
        ask(&listing->places.items[i], NULL, 0, &round);
}

Buffer follow_describe(Job *job)
{
    Buffer kept_output = {0};
    if (job->foreign && !job->output)
        driver_of(job->scheduler, &job->reached)->describe(&job->reached, job, &kept_output);
    return kept_output;
}

bool follow_collect(const Job *job, bool follows, CopiedFiles *collected, Error *error)
{
    const Driver *driver = driver_of(job->scheduler, &job->reached);
    *collected = (CopiedFiles){0};
    return !driver->collect || driver->collect(&job->reached, job, follows, collected, error);
}

Strings follow_collect_quietly(const Job *job, bool follows)
{
    CopiedFiles collected;
    Error error;
    if (!follow_collect(job, follows, &collected, &error))
        strings_add(&collected.notes, error.message);
    return collected.notes;
}

void follow_refresh_by(const Route *route, Job *job)
{
    job->trouble = NULL;
    job->case_rows = NULL;
    ask_by_route(route, &job, 1, &(Round){0});
}

Number follow_interval(const Job *job, int round)
{
    Number growing = FIRST_PAUSE_MS + (Number)PAUSE_GROWTH_MS * round * round;
    Number least_for_site = job->poll_seconds * 1000;
    return number_max(number_min(growing, LONGEST_PAUSE_MS), least_for_site);
}

void follow_pause(const Job *job, int round)
{
    Number milliseconds = follow_interval(job, round);
    if (milliseconds > LONGEST_IDLE_SESSION_MS)
        remote_pause();
    clock_pause(milliseconds);
}
