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

static bool is_earlier_run(const Job *other, const Job *job)
{
    return is_same_sweep(other, job) && strcmp(other->tag, job->tag) < 0;
}

bool sweep_earlier_among(const Jobs *records, const Job *job, Jobs *runs, Error *error)
{
    *runs = (Jobs){0};
    Range seen = own_indices(job);
    bool is_at_start = !job->origin.earlier_indices;
    for (size_t i = records->count; i-- > 0 && !is_at_start;) {
        if (!is_earlier_run(records->items[i], job))
            continue;

        Job *run = job_copy(records->items[i]);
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

static bool has_start_of_sweep(const Jobs *records, const Job *job)
{
    for (size_t i = 0; i < records->count; i++)
        if (is_earlier_run(records->items[i], job) && !records->items[i]->origin.earlier_indices)
            return true;
    return false;
}

/* What only the archive has is final. The others may be as the search for the name has left them.
 */
static bool add_archived(const Job *job, Jobs *records, Error *error)
{
    Jobs all;
    if (!store_list(true, &all, error))
        return false;

    Jobs joined = {0};
    for (size_t i = 0; i < all.count; i++) {
        Job *known = jobs_with_tag(records, all.items[i]->tag);
        if (is_earlier_run(all.items[i], job))
            APPEND(joined.items, joined.count, known ? known : all.items[i]);
    }
    *records = joined;
    return true;
}

bool sweep_recorded_runs(const Job *job, Jobs *runs, Error *error)
{
    *runs = (Jobs){0};
    if (!job->origin.earlier_indices)
        return true;

    Jobs records;
    if (job->line)
        records = *job->line;
    else if (!store_list_others(job, &records, error))
        return false;

    if (!has_start_of_sweep(&records, job) && !add_archived(job, &records, error))
        return false;
    return sweep_earlier_among(&records, job, runs, error);
}

bool sweep_earlier_runs(const Job *job, Jobs *runs, Error *error)
{
    if (!sweep_recorded_runs(job, runs, error))
        return false;

    Jobs stale = {0};
    for (size_t i = 0; i < runs->count; i++)
        if (!runs->items[i]->is_fresh)
            APPEND(stale.items, stale.count, runs->items[i]);
    follow_refresh(stale.items, stale.count, false);
    return true;
}

Range sweep_not_succeeded(const Job *run)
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

Jobs sweep_left_behind(const Jobs *earlier)
{
    Jobs runs = {0};
    for (size_t i = 0; i < earlier->count; i++) {
        Job *run = job_copy(earlier->items[i]);
        run->named = sweep_not_succeeded(run);
        if (run->named.count > 0)
            APPEND(runs.items, runs.count, run);
    }
    return runs;
}

bool sweep_names_all_of(const Job *run)
{
    return run->named.count == own_indices(run).count;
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
        Range left = sweep_not_succeeded(run);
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
    for (size_t i = 0; i < runs->count; i++) {
        const Job *run = runs->items[i];
        strings_format(&parts, "the %s in the job %s", sweep_indices_text(&run->named),
                       job_label(run));
    }

    const char *name = text_visible(job->name);
    const char *verb = sweep_named_indices(runs).count == 1 ? "has" : "have";
    bool have_ended = jobs_count_live(runs) == 0;
    const char *advice =
        have_ended
            ? text_format("'hpcgen rerun %s --failed' runs all that has failed", shell_quote(name))
            : text_format("'hpcgen wait %s' waits for all of it", shell_quote(name));
    return text_format("the job %s is only a part of '%s', of which %s %s not succeeded%s\n  %s",
                       job_label(job), name, strings_series(&parts), verb, have_ended ? "" : " yet",
                       advice);
}

void sweep_remind(const Job *job, Strings *notes)
{
    Jobs earlier;
    Error ignored;
    if (job->named.count > 0 || !sweep_recorded_runs(job, &earlier, &ignored))
        return;

    /* A note is not worth a query after a job whose end is known. */
    Jobs live = {0};
    for (size_t i = 0; i < earlier.count; i++)
        if (!job_is_over(earlier.items[i]))
            APPEND(live.items, live.count, earlier.items[i]);
    follow_refresh(live.items, live.count, false);

    Jobs left = sweep_left_behind(&earlier);
    if (left.count > 0)
        strings_add(notes, sweep_left_behind_text(job, &left));
}
