#include "dispatch/depend.h"

#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "dispatch/sweep_runs.h"
#include "dispatch/unfinished.h"
#include "sched/driver.h"
#include "util/mem.h"

#include <time.h>

static bool find_last(const Site *site, Job **job, Error *error)
{
    Strings names = STRINGS("last");
    Jobs found;
    if (!find_jobs(&names, FIND_TO_ACT, &found, error))
        return FAIL(error, STATUS_USAGE, "--dependency: %s", error->message);

    *job = found.items[0];
    if (!text_equal((*job)->site, site->name) || !(*job)->id)
        return FAIL(error, STATUS_USAGE,
                    "--dependency: the last job was not submitted to %s, or its id is not known",
                    site->name);
    return true;
}

bool depend_last_id(const Site *site, const char **id, Error *error)
{
    Job *job;
    if (!find_last(site, &job, error))
        return false;

    *id = job->id;
    return true;
}

/* `*record` is NULL for a job that hpcgen did not submit. */
static bool find_record(const Site *site, const char *id, Job **record, Error *error)
{
    Job *job;
    if (!find_recorded(site->name, id, &job, error))
        return FAIL(error, error->status, "--dependency: %s", error->message);

    *record = job;
    if (job && job->cases && job->named.count > 0)
        return FAIL(error, STATUS_USAGE,
                    "--dependency: no job can wait for one case of a packed job; %s means them all",
                    job_label(job));
    return true;
}

static void add_dependency(Flow *flow, DependencyKind kind, const char *id)
{
    Dependency dependency = {.kind = kind, .id = id};
    APPEND(flow->dependencies, flow->dependency_count, dependency);
}

static bool add_member(Flow *flow, DependencyKind kind, const Job *job, const Member *member,
                       Error *error)
{
    const char *id = driver_traits(job->scheduler)->ids.of_member(job, member);
    if (!id)
        return FAIL(error, STATUS_REFUSED, "--dependency: member %lld of %s was never submitted",
                    member->index, job->id);

    add_dependency(flow, kind, id);
    return true;
}

/* A chain starts with its first link, and ends with its last. */
static bool add_chain(Flow *flow, DependencyKind kind, const Job *chain, Error *error)
{
    const Member *link = kind == AFTER_START ? &chain->members[0] : job_last_member(chain);
    return add_member(flow, kind, chain, link, error);
}

static bool add_each_member(Flow *flow, DependencyKind kind, const Job *array, Error *error)
{
    /* All of a job's dependencies must be met, so this would wait for every member to fail. */
    if (kind == AFTER_NOT_OK && array->member_count > 1)
        return FAIL(error, STATUS_REFUSED,
                    "--dependency: %s cannot wait for any one member of an array to fail",
                    array->scheduler->title);

    for (size_t i = 0; i < array->member_count; i++)
        if (!add_member(flow, kind, array, &array->members[i], error))
            return false;
    return true;
}

static bool add_id(Flow *flow, const Site *site, DependencyKind kind, const char *text,
                   Error *error)
{
    const DriverTraits *traits = driver_traits(site->scheduler);
    if (traits->members_are_jobs && traits->ids.names_array(text))
        return FAIL(error, STATUS_USAGE,
                    "--dependency: there is no record here of the array %s, which %s knows only "
                    "by its members",
                    text, site->scheduler->title);

    const char *id = traits->ids.parse(text);
    if (!id)
        return FAIL(error, STATUS_USAGE, "--dependency: '%s' is not the id of a job on %s", text,
                    site->name);

    add_dependency(flow, kind, id);
    return true;
}

static bool find_awaited(const Site *site, Awaited *awaited, Error *error)
{
    if (text_equal(awaited->given.id, "last"))
        return find_last(site, &awaited->record, error);
    return find_record(site, awaited->given.id, &awaited->record, error);
}

/* The scheduler can wait for the whole of this run in place of its part of the sweep. */
static bool can_await_whole(const Flow *flow, DependencyKind kind, const Job *run)
{
    if (flow->any_dependency || !run->id)
        return false;
    if (kind == AFTER_OK)
        return !job_is_over(run) && sweep_names_all_of(run);
    return kind == AFTER_START || kind == AFTER_ANY;
}

/* The earlier runs that must be awaited too, so that the end of a sweep's latest run does not pass
 * for that of the whole. */
static bool find_rest_of_sweep(Plan *plan, const Awaited *awaited, Jobs *rest, Error *error)
{
    const Job *job = awaited->record;
    DependencyKind kind = awaited->given.kind;
    bool takes_any_end = kind == AFTER_START || kind == AFTER_ANY;
    *rest = (Jobs){0};
    if (job && !job->found_by_name && !takes_any_end)
        sweep_remind(job, &plan->notes);
    if (!job || !job->found_by_name)
        return true;

    Jobs earlier;
    if (!sweep_earlier_runs(job, &earlier, error))
        return FAIL(error, error->status, "--dependency: %s", error->message);

    Jobs in_the_way = {0};
    for (size_t i = 0; i < earlier.count; i++) {
        Job *run = earlier.items[i];
        if (takes_any_end ? job_is_over(run) : sweep_not_succeeded(run).count == 0)
            continue;

        Jobs *list = can_await_whole(&plan->flow, kind, run) ? rest : &in_the_way;
        APPEND(list->items, list->count, run);
    }

    Jobs left = sweep_left_behind(&in_the_way);
    if (left.count > 0)
        return FAIL(error, STATUS_REFUSED, "--dependency %s:%s is refused: %s",
                    dependency_names[kind], awaited->given.id, sweep_left_behind_text(job, &left));
    return true;
}

static bool add_awaited(Flow *flow, const Site *site, const Awaited *awaited, Error *error)
{
    DependencyKind kind = awaited->given.kind;
    const Job *job = awaited->record;
    if (!job)
        return add_id(flow, site, kind, awaited->given.id, error);

    if (job->named.count > 0)
        return add_member(flow, kind, job, job_member(job, job->named.indices[0]), error);
    if (job->indices && job->chain)
        return add_chain(flow, kind, job, error);
    if (job->indices && driver_traits(job->scheduler)->members_are_jobs)
        return add_each_member(flow, kind, job, error);
    return add_id(flow, site, kind, job->id, error);
}

static bool add_with_sweep(Plan *plan, const Awaited *named, AwaitedJobs *awaited, Error *error)
{
    Jobs rest;
    if (!find_rest_of_sweep(plan, named, &rest, error))
        return false;

    size_t first = awaited->count;
    for (size_t i = 0; i < rest.count; i++) {
        Job *run = rest.items[i];
        run->named = (Range){0};
        Awaited earlier = {.given = {.kind = named->given.kind, .id = run->id}, .record = run};
        APPEND(awaited->items, awaited->count, earlier);
    }
    APPEND(awaited->items, awaited->count, *named);

    for (size_t i = first; i < awaited->count; i++)
        if (!add_awaited(&plan->flow, plan->site, &awaited->items[i], error))
            return false;
    return true;
}

bool depend_expand(Plan *plan, AwaitedJobs *awaited, Error *error)
{
    Flow given = plan->flow;
    Flow *expanded = &plan->flow;
    expanded->dependencies = NULL;
    expanded->dependency_count = 0;
    *awaited = (AwaitedJobs){0};

    for (size_t i = 0; i < given.dependency_count; i++) {
        Awaited one = {.given = given.dependencies[i]};
        if (!one.given.id) {
            add_dependency(expanded, one.given.kind, NULL);
            continue;
        }

        if (!find_awaited(plan->site, &one, error) || !add_with_sweep(plan, &one, awaited, error))
            return false;
    }
    return true;
}

/* `*job` is the record if its job is on this very cluster, and else NULL. Fails if the id came
 * from a record that turns out to be another job's. */
static bool confirm_record(const Route *route, const Awaited *awaited, Job **job, Error *error)
{
    Job *record = awaited->record;
    if (driver_traits(record->scheduler)->accepts_any_dependency)
        follow_refresh_by(route, record);
    else
        follow_refresh(&record, 1, false);

    bool is_another = record->contact == CONTACT_ELSEWHERE || record->id_reused;
    bool was_named = !driver_traits(record->scheduler)->ids.parse(awaited->given.id);
    bool was_relied_on = was_named || (record->chain && record->named.count == 0);
    if (is_another && was_relied_on)
        return FAIL(error, STATUS_REFUSED,
                    "--dependency: the recorded job %s is not on this cluster, where its id may be "
                    "another job's",
                    record->id);

    *job = is_another ? NULL : record;
    return true;
}

static bool ask_unrecorded(const Site *site, const Route *route, const char *id, Job **job,
                           Error *error)
{
    *job = mem_alloc(sizeof **job);
    **job = (Job){.site = site->name,
                  .scheduler = site->scheduler,
                  .submitted = time(NULL),
                  .id = driver_traits(site->scheduler)->ids.of_leader(id)};
    if (!job_make_members(*job, error))
        return false;

    follow_refresh_by(route, *job);
    return true;
}

/* A dependency on a chain is on its last link, which can be cancelled while another still runs. */
static State awaited_state(const Job *job)
{
    State last = job_last_member(job)->state;
    if (job->chain && state_is_over(last) && !job_is_over(job))
        return last;
    return job_state(job);
}

static bool rules_out(const Job *job, State state, DependencyKind kind)
{
    if (!state_is_decided(state))
        return false;
    if (kind == AFTER_OK)
        return state != STATE_COMPLETED;
    if (kind == AFTER_START)
        return !unfinished_has_started(job);

    /* An unrecorded job may be an array, of which only one member's state is known. */
    bool is_recorded = job->tag != NULL;
    return is_recorded && state == STATE_COMPLETED;
}

static bool check_can_be_met(const Job *job, DependencyKind kind, Error *error)
{
    State state = awaited_state(job);
    if (state == STATE_UNKNOWN && driver_traits(job->scheduler)->accepts_any_dependency)
        return FAIL(error, STATUS_REFUSED,
                    "--dependency: %s does not know the job %s, and would start this one at "
                    "once; --force submits it anyway",
                    job->scheduler->title, job->id);

    if (rules_out(job, state, kind))
        return FAIL(error, STATUS_REFUSED,
                    "--dependency %s:%s can never be met: that job has ended as '%s'",
                    dependency_names[kind], job_named_label(job), state_names[state]);
    return true;
}

/* The new job may start only after one kind of end. */
static bool outcome_matters(const Plan *plan, DependencyKind kind)
{
    bool is_lenient = driver_traits(plan->site->scheduler)->accepts_any_dependency;
    if ((is_lenient && plan->request.force) || plan->flow.any_dependency)
        return false;
    return kind == AFTER_OK || kind == AFTER_NOT_OK || (kind == AFTER_START && !is_lenient);
}

/* `*job` is the awaited job with fresh states, or NULL if there was no need to ask. */
static bool check_one(const Plan *plan, const Route *route, const Awaited *awaited, Job **job,
                      Error *error)
{
    DependencyKind kind = awaited->given.kind;
    *job = NULL;
    if (awaited->record && !confirm_record(route, awaited, job, error))
        return false;

    bool needs_outcome = outcome_matters(plan, kind);
    if (!*job && !needs_outcome)
        return true;
    if (!*job && !ask_unrecorded(plan->site, route, awaited->given.id, job, error))
        return false;

    Contact contact = (*job)->contact;
    if (contact != CONTACT_ANSWERED && contact != CONTACT_NONE && !plan->request.force)
        return FAIL(error, STATUS_SCHEDULER, "%s", (*job)->trouble);
    if (needs_outcome)
        return check_can_be_met(job_named_part(*job), kind, error);
    return true;
}

bool depend_check(const Plan *plan, const Route *route, const AwaitedJobs *awaited, Error *error)
{
    if (!driver_traits(plan->site->scheduler)->accepts_any_dependency)
        return true;

    const Driver *driver = driver_of(plan->site->scheduler, route);
    for (size_t i = 0; i < awaited->count; i++) {
        const Awaited *one = &awaited->items[i];
        Job *job;
        if (!check_one(plan, route, one, &job, error))
            return false;

        bool awaits_one_member = job && (job->chain || job->named.count > 0);
        if (awaits_one_member && one->given.kind != AFTER_START && driver->prepare_dependency)
            driver->prepare_dependency(route, job);
    }
    return true;
}

bool depend_foresee(const Plan *plan, const Route *route, const AwaitedJobs *awaited, Error *error)
{
    for (size_t i = 0; i < awaited->count; i++) {
        Job *job;
        if (!check_one(plan, route, &awaited->items[i], &job, error))
            return false;
    }
    return true;
}
