#include "dispatch/sweep_runs.h"

#include "dispatch/cases.h"
#include "dispatch/follow.h"
#include "dispatch/origin.h"
#include "util/mem.h"
#include "util/shell.h"
#include "util/shorten.h"

#include <string.h>

enum {
    LONGEST_INDICES = 60
};

bool sweep_is_one(const Job *job)
{
    return job->cases || (job->indices && !job->chain);
}

/* Empty for NULL. */
static Range range_of(const char *text)
{
    Range range;
    Error ignored;
    if (!text || !range_parse(text, &range, &ignored))
        return (Range){.throttle = UNSET};
    return range;
}

static Range own_indices(const Job *job)
{
    return range_of(job->cases ? job->cases : job->indices);
}

Range sweep_indices(const Job *job)
{
    Range own = own_indices(job);
    Range earlier = range_of(job->origin.earlier_indices);
    return range_union(&own, &earlier);
}

bool sweep_is_partly_in(const Job *job)
{
    return job->origin.earlier_indices && sweep_indices(job).count > own_indices(job).count;
}

const char *sweep_indices_text(const Range *indices)
{
    Range plain = *indices;
    plain.throttle = UNSET;
    return text_format("%s %s", indices->count == 1 ? "index" : "indices",
                       shortened(range_text(&plain), LONGEST_INDICES));
}

static bool is_same_sweep(const Job *other, const Job *job)
{
    return sweep_is_one(other) && text_equal(other->name, job->name) &&
           text_equal(origin_first_run(other), origin_first_run(job));
}

bool sweep_earlier_among(const Jobs *records, const Job *job, Jobs *runs, Error *error)
{
    *runs = (Jobs){0};
    Range seen = own_indices(job);
    bool is_at_start = !job->origin.earlier_indices;
    for (size_t i = records->count; i-- > 0 && !is_at_start;) {
        Job *run = records->items[i];
        if (strcmp(run->tag, job->tag) >= 0 || !is_same_sweep(run, job))
            continue;

        Range own = own_indices(run);
        run->named = range_without(&own, &seen);
        if (run->named.count > 0)
            APPEND(runs->items, runs->count, run);
        seen = range_union(&seen, &own);
        is_at_start = !run->origin.earlier_indices;
    }
    jobs_sort(runs);

    Range all = sweep_indices(job);
    Range lost = range_without(&all, &seen);
    if (!is_at_start && lost.count > 0)
        return FAIL(error, STATUS_USAGE,
                    "the record of the %s of '%s' is gone; write %s for its latest rerun alone",
                    sweep_indices_text(&lost), text_visible(job->name), job_label(job));
    return true;
}

bool sweep_earlier_runs(const Job *job, Jobs *runs, Error *error)
{
    Jobs records = {0};
    if (job->origin.earlier_indices && !store_list(true, &records, error))
        return false;
    if (!sweep_earlier_among(&records, job, runs, error))
        return false;

    follow_refresh(runs->items, runs->count, false);
    return true;
}

static Range not_succeeded(const Job *run)
{
    Range left = {.throttle = UNSET};
    if (job_outcome(run)->state == STATE_COMPLETED)
        return left;

    const Job *part = cases_named_part(run);
    for (size_t i = 0; i < part->member_count; i++)
        if (part->members[i].state != STATE_COMPLETED)
            APPEND(left.indices, left.count, part->members[i].index);
    return left;
}

bool sweep_left_behind(const Job *job, Jobs *runs, Error *error)
{
    Jobs earlier;
    if (!sweep_earlier_runs(job, &earlier, error))
        return false;

    *runs = (Jobs){0};
    for (size_t i = 0; i < earlier.count; i++) {
        Job *run = earlier.items[i];
        run->named = not_succeeded(run);
        if (run->named.count > 0)
            APPEND(runs->items, runs->count, run);
    }
    return true;
}

Range sweep_succeeded_since(const Job *job, const Range *indices)
{
    Range done = {.throttle = UNSET};
    Jobs records;
    Error ignored;
    if (!store_list_others(job, &records, &ignored))
        return done;

    Range open = *indices;
    for (size_t i = records.count; i-- > 0;) {
        Job *run = records.items[i];
        if (strcmp(run->tag, job->tag) < 0 || !is_same_sweep(run, job))
            continue;

        Range own = own_indices(run);
        Range others = range_without(&open, &own);
        run->named = range_without(&open, &others);
        open = others;
        if (run->named.count == 0)
            continue;

        follow_refresh(&run, 1, false);
        Range left = not_succeeded(run);
        Range succeeded = range_without(&run->named, &left);
        done = range_union(&done, &succeeded);
    }
    return done;
}

Range sweep_named_indices(const Jobs *runs)
{
    Range all = {.throttle = UNSET};
    for (size_t i = 0; i < runs->count; i++)
        all = range_union(&all, &runs->items[i]->named);
    return all;
}

const char *sweep_left_behind_text(const Job *job, const Jobs *runs)
{
    Strings parts = {0};
    for (size_t i = 0; i < runs->count; i++)
        strings_format(&parts, "the %s in the job %s", sweep_indices_text(&runs->items[i]->named),
                       job_label(runs->items[i]));

    const char *name = text_visible(job->name);
    const char *verb = sweep_named_indices(runs).count == 1 ? "has" : "have";
    return text_format("the job %s is only a part of '%s', of which %s %s not succeeded\n"
                       "  'hpcgen rerun %s --failed' runs all that has failed",
                       job_label(job), name, strings_series(&parts), verb, shell_quote(name));
}

void sweep_remind(const Job *job, Strings *notes)
{
    /* A rerun of failures is the usual kind, and is not worth a search of the archive. */
    if (job->named.count > 0 || job->origin.first_try)
        return;

    Jobs runs;
    Error ignored;
    if (sweep_left_behind(job, &runs, &ignored) && runs.count > 0)
        strings_add(notes, sweep_left_behind_text(job, &runs));
}

/* The user may have named the run as well. */
static void add_run(Jobs *all, const Jobs *named, Job *run)
{
    for (size_t i = 0; i < named->count; i++) {
        Job *same = named->items[i];
        if (!text_equal(same->tag, run->tag))
            continue;

        if (same->named.count > 0)
            same->named = range_union(&same->named, &run->named);
        return;
    }
    APPEND(all->items, all->count, run);
}

static bool add_runs_before(const Job *job, const Jobs *named, Jobs *all, Error *error)
{
    Jobs runs;
    if (!sweep_left_behind(job, &runs, error))
        return false;

    if (runs.count > 0)
        strings_add(&all->notes, sweep_left_behind_text(job, &runs));
    for (size_t i = 0; i < runs.count; i++)
        add_run(all, named, runs.items[i]);
    return true;
}

bool sweep_add_left_behind(Jobs *jobs, Error *error)
{
    Jobs all = {.notes = jobs->notes};
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        if (!job->found_by_name)
            sweep_remind(job, &all.notes);
        else if (!add_runs_before(job, jobs, &all, error))
            return false;
        APPEND(all.items, all.count, job);
    }

    *jobs = all;
    return true;
}
