#include "dispatch/follow.h"

#include "dispatch/reach.h"
#include "sched/driver.h"
#include "transport/far.h"
#include "util/clock.h"
#include "util/mem.h"

#include <time.h>

enum {
    /* A submission this old has either reached the scheduler or never will. */
    SETTLED_SECONDS = 120,
    /* No scheduler is likely to say more of a job that ended so long ago. */
    DOUBT_SECONDS = 7 * 24 * 3600,
    LONGEST_PAUSE_MS = 20000,
    LONGEST_IDLE_SESSION_MS = 2000
};

static size_t listed_count(const Job *job)
{
    size_t count = 0;
    for (size_t i = 0; i < job->member_count; i++)
        count += job->members[i].listed;
    return count;
}

static void conclude_unlisted(Job *job, bool has_history)
{
    bool settled = time(NULL) - number_max(job->submitted, job->sent) > SETTLED_SECONDS;

    for (Member *member = job->members; member < job->members + job->member_count; member++) {
        bool was_made = job->scheduler == SCHEDULER_FLUX ? job_member_id(job, member) : job->id;
        if (member->listed || member->queued || state_is_over(member->state) ||
            (!was_made && !settled))
            continue;

        member->state = STATE_UNKNOWN;
        if (job->id_reused) {
            member->reason = "the scheduler has another job under its id";
        } else if (was_made) {
            member->reason = "the scheduler forgot it before its end was learnt";
        } else if (has_history) {
            member->state = STATE_NOT_MADE;
            member->reason = "the submission never reached the scheduler";
        } else {
            member->reason = "the scheduler does not list it, and keeps no history";
        }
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
    Number last_news = number_max(job->submitted, job->asked / 1000000);
    return job_is_over(job) && time(NULL) - last_news > DOUBT_SECONDS;
}

/* Slurm can requeue a job that has ended, for as long as it holds it. */
static bool is_final(const Job *job)
{
    if (job_has_queued_member(job) || !job_is_over(job))
        return false;
    return !is_in_doubt(job) || ended_long_ago(job);
}

/* The first trouble is kept, since it is that of the job's own route. */
static void note_trouble(Job *job, const Route *route, Contact contact, const char *message)
{
    if (job->trouble)
        return;

    job->contact = contact;
    job->trouble = text_format("%s (%s): %s", job->site, route_text(route), message);
}

/* That a job is missing means something only on its own cluster. */
static bool is_own_cluster(Job *job, const Route *route, const Answer *answer)
{
    /* Over REST the controller's name is the URL, which says nothing against another kind. */
    bool comparable = job->controller && !job->route.rest == !route->rest;
    if (!comparable || listed_count(job) > 0 || text_equal(job->controller, answer->controller))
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
        member->listed = member->queued = member->leaving = false;
    }
    return job_copy(job);
}

static bool has_changed(const Job *job, const Job *before)
{
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *now = &job->members[i];
        const Member *then = &before->members[i];
        if (now->state != then->state || now->status != then->status ||
            !text_equal(now->id, then->id) || !text_equal(now->reason, then->reason) ||
            !text_equal(now->host, then->host))
            return true;
    }
    return !text_equal(job->id, before->id) || job->final != before->final;
}

static void save(Job *job)
{
    Error error;
    if (job->tag && !store_update(job, &error))
        job->unsaved = error.message;
}

static void accept_answer(Job *job, const Route *route, const Answer *answer, const Job *before,
                          Number asked)
{
    conclude_unlisted(job, answer->has_history);
    job->final = is_final(job);
    job->asked = asked;
    job->contact = CONTACT_ANSWERED;
    job->trouble = NULL;
    job->reached = *route;

    /* What only the accounts can tell is asked again. */
    if (answer->accounts_trouble && job_is_over(job) && listed_count(job) < job->member_count) {
        note_trouble(job, route, CONTACT_ANSWERED, answer->accounts_trouble);
        job->final = false;
    }

    if (has_changed(job, before))
        save(job);
}

static void ask(const Route *route, Job *const *jobs, size_t count)
{
    const Job **before = mem_alloc(count * sizeof(Job *));
    for (size_t i = 0; i < count; i++)
        before[i] = begin_query(jobs[i]);

    Number asked = clock_microseconds();
    Answer answer = {0};
    Error error;
    bool answered =
        driver_of(jobs[0]->scheduler, route)->query(route, jobs, count, &answer, &error);

    for (size_t i = 0; i < count; i++) {
        Job *job = jobs[i];
        if (!answered)
            note_trouble(job, route, answer.outage ? CONTACT_OUTAGE : CONTACT_FAILED,
                         error.message);

        if (answered && is_own_cluster(job, route, &answer)) {
            accept_answer(job, route, &answer, before[i], asked);
        } else {
            job->id = before[i]->id;
            job->members = before[i]->members;
        }
    }
}

static bool is_worth_asking(const Job *job, bool thorough)
{
    if (thorough && job_count_in_state(job, STATE_UNKNOWN) > 0)
        return true;

    /* Flux never runs a job again. */
    bool ended_for_good = job->scheduler == SCHEDULER_FLUX && job_is_over(job) && !is_in_doubt(job);
    return !job->final && !ended_for_good;
}

/* Asks once for each group of jobs that have the same route. It skips a job that is NULL. */
static void ask_groups(Job *const *jobs, const Route *routes, size_t count)
{
    bool *asked = mem_alloc(count + 1);
    for (size_t first = 0; first < count; first++) {
        if (!jobs[first] || asked[first])
            continue;

        Jobs group = {0};
        APPEND(group.items, group.count, jobs[first]);
        for (size_t i = first + 1; i < count; i++) {
            if (jobs[i] && jobs[i]->scheduler == jobs[first]->scheduler &&
                route_equal(&routes[i], &routes[first])) {
                APPEND(group.items, group.count, jobs[i]);
                asked[i] = true;
            }
        }
        ask(&routes[first], group.items, group.count);
    }
}

void follow_refresh(Job *const *jobs, size_t count, bool thorough)
{
    Job **open = mem_alloc((count + 1) * sizeof(Job *));
    Route *routes = mem_alloc((count + 1) * sizeof *routes);
    for (size_t i = 0; i < count; i++) {
        jobs[i]->contact = CONTACT_NONE;
        jobs[i]->trouble = NULL;
    }

    for (RouteSource source = 0; source < ROUTE_SOURCE_COUNT; source++) {
        for (size_t i = 0; i < count; i++) {
            bool wanted =
                jobs[i]->contact != CONTACT_ANSWERED && is_worth_asking(jobs[i], thorough);
            open[i] = wanted && reach_route(jobs[i], source, &routes[i]) ? jobs[i] : NULL;
        }
        ask_groups(open, routes, count);
    }

    /* A site that is gone must not be tried for ever. */
    for (size_t i = 0; i < count; i++) {
        Job *job = jobs[i];
        bool needs_no_answer = job->trouble ? ended_long_ago(job) : job->contact == CONTACT_NONE;
        if (needs_no_answer && !job->final) {
            job->final = true;
            job->asked = clock_microseconds();
            save(job);
        }
    }
}

void follow_refresh_by(const Route *route, Job *job)
{
    job->trouble = NULL;
    ask(route, &job, 1);
}

Number follow_interval(const Job *job, int round)
{
    return number_max(number_min(200 + 20LL * round * round, LONGEST_PAUSE_MS),
                      job->poll_seconds * 1000);
}

void follow_pause(const Job *job, int round)
{
    Number milliseconds = follow_interval(job, round);
    if (milliseconds > LONGEST_IDLE_SESSION_MS)
        far_pause();
    clock_pause(milliseconds);
}
