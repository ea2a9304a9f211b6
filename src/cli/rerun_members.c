#include "cli/rerun_members.h"

#include "dispatch/follow.h"
#include "dispatch/origin.h"
#include "dispatch/unfinished.h"
#include "job/pack.h"
#include "util/mem.h"

#include <string.h>

static bool is_sweep(const Job *job)
{
    return job->cases || (job->indices && !job->chain);
}

static bool is_same_row(const Sheet *old, const Sheet *new, Number row)
{
    for (size_t i = 0; i < old->columns.count; i++) {
        Number column = sheet_column(new, old->columns.items[i]);
        if (is_set(column) &&
            !text_equal(sheet_cell(old, row, (Number)i), sheet_cell(new, row, column)))
            return false;
    }
    return true;
}

/* Indices mean the same rows in a new table only if no row has moved. */
static bool check_new_table(const RerunChoice *choice, const Job *earlier, const Range *indices,
                            Error *error)
{
    Sheet old;
    if (!choice->changes->table || !earlier->origin.table)
        return true;
    if (!sheet_read(earlier->origin.table, &old, error) ||
        !request_read_table(choice->changes, error))
        return false;

    const Sheet *new = choice->changes->rows;
    const char *advice = "correct only the rows that run again, or name the rows with --array";
    if (new->row_count != old.row_count)
        return FAIL(error, STATUS_USAGE, "the new --table has %s, and the job's had %zu\n  %s",
                    text_count((Number) new->row_count, "row"), old.row_count, advice);

    bool *runs_again = mem_alloc((old.row_count + 1) * sizeof(bool));
    for (size_t i = 0; i < indices->count; i++)
        if (indices->indices[i] <= (Number)old.row_count)
            runs_again[indices->indices[i]] = true;

    for (Number row = 1; row <= (Number)old.row_count; row++)
        if (!runs_again[row] && !is_same_row(&old, new, row))
            return FAIL(error, STATUS_USAGE,
                        "row %lld of the new --table has changed, and would not run\n  %s", row,
                        advice);
    return true;
}

/* `earlier` is the job whose indices they are. */
static bool set_indices(const RerunChoice *choice, const Job *earlier, const Range *indices,
                        Error *error)
{
    if (!check_new_table(choice, earlier, indices, error))
        return false;

    Request *request = choice->request;
    request->array = range_text(indices);

    /* The few cases that are left may not fill the nodes that all of them did. */
    Number at_once = pack_cases_at_once(indices);
    bool keeps_nodes = is_set(choice->changes->nodes) || request->nodelist;
    if (choice->job->cases && request->nodes > at_once && !keeps_nodes) {
        strings_format(choice->notes, "--nodes %lld is left out, since so few cases run",
                       request->nodes);
        request->nodes = UNSET;
    }
    return true;
}

/* Without this, a second `rerun --failed` would run the same members again. */
static bool find_latest_try(const RerunChoice *choice, const Job **latest, Error *error)
{
    Job *later = origin_later_try(choice->job, true);
    *latest = later ? later : choice->job;
    if (!later)
        return true;

    const char *news = text_format("what failed in the job %s was rerun as the job %s",
                                   job_label(choice->job), job_label(later));
    follow_refresh(&later, 1, true);
    if (!unfinished_check_over(later, error))
        return FAIL(error, error->status, "%s\n  %s", news, error->message);

    strings_format(choice->notes, "%s, so only what failed there runs", news);
    return true;
}

static bool choose_failed_indices(const RerunChoice *choice, const Job *latest,
                                  RerunMembers *members, Error *error)
{
    Range indices;
    if (!unfinished_indices(latest, &indices, choice->notes, error))
        return false;

    if (indices.count > 0)
        return set_indices(choice, latest, &indices, error);

    members->succeeded_in = latest;
    return true;
}

/* A single job or a chain fails as a whole. */
static bool choose_if_failed(const RerunChoice *choice, const Job *latest, RerunMembers *members,
                             Error *error)
{
    if (!unfinished_check_over(latest, error))
        return false;

    State state = job_outcome(latest)->state;
    if (state == STATE_COMPLETED)
        members->succeeded_in = latest;
    if (state == STATE_UNKNOWN)
        strings_add(choice->notes,
                    "the scheduler has forgotten how the job ended, so that is taken as a failure");
    return true;
}

static bool choose_failed(const RerunChoice *choice, RerunMembers *members, Error *error)
{
    const Job *latest = choice->job;
    members->is_next_try = latest->named.count == 0;
    if (members->is_next_try && !find_latest_try(choice, &latest, error))
        return false;

    if (is_sweep(latest))
        return choose_failed_indices(choice, latest, members, error);
    return choose_if_failed(choice, latest, members, error);
}

/* The recorded indices are rows of the earlier table. Only the limit on how many run stays. */
static void take_all_rows(Request *request)
{
    const char *array = request->array;
    request->array = array ? strchr(array, '%') : NULL;
}

bool rerun_members_choose(const RerunChoice *choice, RerunMembers *members, Error *error)
{
    const Job *job = choice->job;
    *members = (RerunMembers){0};

    bool has_new_table = choice->changes->table && choice->request->table;
    bool keeps_indices = choice->failed_only || job->named.count > 0;
    if (has_new_table && !keeps_indices)
        take_all_rows(choice->request);

    if (choice->failed_only)
        return choose_failed(choice, members, error);

    if (job->named.count > 0) {
        Range indices = job->named;
        indices.throttle = UNSET;
        if (!set_indices(choice, job, &indices, error))
            return false;
    }

    Error live;
    if (!unfinished_check_over(job, &live))
        strings_format(choice->notes, "the job %s has not ended, so both may run at once",
                       job_label(job));
    return true;
}
