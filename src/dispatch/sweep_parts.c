#include "dispatch/sweep_parts.h"

#include "dispatch/cases.h"
#include "dispatch/sweep_runs.h"
#include "transport/process.h"
#include "util/mem.h"

#include <string.h>

/* The user may have named the run as well. */
static void add_run(Jobs *all, const Jobs *named, Job *run)
{
    if (sweep_names_all_of(run))
        run->named = (Range){0};

    Job *same = jobs_with_tag(named, run->tag);
    if (!same) {
        run->found_by_name = true;
        APPEND(all->items, all->count, run);
    } else if (run->named.count == 0) {
        same->named = run->named;
    } else if (same->named.count > 0) {
        same->named = range_union(&same->named, &run->named);
    }
}

/* A run whose record is gone has ended. */
static Jobs live_runs_before(const Job *job)
{
    Jobs earlier;
    Error ignored;
    sweep_recorded_runs(job, &earlier, &ignored);

    Jobs live = {0};
    for (size_t i = 0; i < earlier.count; i++) {
        Job *run = earlier.items[i];
        run->named = (Range){0};
        if (!job_is_over(run))
            APPEND(live.items, live.count, run);
    }
    return live;
}

static Jobs without_successes(const Jobs *runs, const Jobs *left_behind)
{
    Jobs rest = {0};
    for (size_t i = 0; i < runs->count; i++) {
        Job *run = runs->items[i];
        if (!job_is_over(run) || jobs_with_tag(left_behind, run->tag))
            APPEND(rest.items, rest.count, run);
    }
    return rest;
}

static bool find_runs_before(const Job *job, SweepParts which, Jobs *runs, Strings *notes,
                             Error *error)
{
    if (which == PARTS_LIVE) {
        *runs = live_runs_before(job);
        return true;
    }

    if (!sweep_earlier_runs(job, runs, error))
        return false;

    Jobs left = sweep_left_behind(runs);
    if (left.count > 0 && jobs_count_live(&left) == 0)
        strings_add(notes, sweep_left_behind_text(job, &left));
    if (which == PARTS_UNSUCCESSFUL)
        *runs = without_successes(runs, &left);
    return true;
}

bool sweep_parts_add(Jobs *jobs, SweepParts which, Error *error)
{
    Jobs all = {.notes = jobs->notes};
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        Jobs runs = {0};
        if (job->found_by_name && !find_runs_before(job, which, &runs, &all.notes, error))
            return false;
        if (!job->found_by_name && which != PARTS_LIVE)
            sweep_remind(job, &all.notes);

        for (size_t j = 0; j < runs.count; j++)
            add_run(&all, jobs, runs.items[j]);
        APPEND(all.items, all.count, job);
    }

    *jobs = all;
    return true;
}

/* An end that is not known is worse than any status, and no end is worse still. */
static Number badness(const Job *job)
{
    const Job *part = cases_named_part(job);
    if (!job_is_over(part))
        return HIGHEST_STATUS + 2;
    return number_or(job_outcome(part)->status, HIGHEST_STATUS + 1);
}

void sweep_parts_put_worst_first(const Jobs *parts)
{
    size_t worst = 0;
    for (size_t i = 1; i < parts->count; i++)
        if (badness(parts->items[i]) >= badness(parts->items[worst]))
            worst = i;

    Job *job = parts->items[worst];
    memmove(parts->items + 1, parts->items, worst * sizeof(Job *));
    parts->items[0] = job;
}
