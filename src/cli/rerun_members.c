#include "cli/rerun_members.h"

#include "dispatch/follow.h"
#include "dispatch/origin.h"
#include "dispatch/sweep_runs.h"
#include "dispatch/unfinished.h"
#include "job/pack.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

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

/* A job that is named by its id runs its own failures, whatever other reruns have done. */
static void note_later_successes(const RerunChoice *choice, const Job *job, const Range *indices)
{
    Range done = sweep_succeeded_since(job, indices);
    if (done.count > 0)
        strings_format(choice->notes,
                       "a later rerun has succeeded with the %s; 'hpcgen rerun %s --failed' leaves "
                       "out all that has succeeded",
                       sweep_indices_text(&done), shell_quote(text_visible(job->name)));
}

static bool choose_failed_indices(const RerunChoice *choice, const Job *latest,
                                  RerunMembers *members, Error *error)
{
    Range indices;
    if (!unfinished_indices(latest, &indices, choice->notes, error))
        return false;

    if (indices.count == 0) {
        members->succeeded_in = latest;
        return true;
    }

    note_later_successes(choice, latest, &indices);
    return set_indices(choice, latest, &indices, error);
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
    if (latest->named.count == 0) {
        members->first_try = origin_first_try(latest);
        if (!find_latest_try(choice, &latest, error))
            return false;
    }

    if (sweep_is_one(latest))
        return choose_failed_indices(choice, latest, members, error);
    return choose_if_failed(choice, latest, members, error);
}

/* A rerun of a few cases leaves out --nodes, which more of them need again. */
static void restore_nodes(Request *request, const Jobs *earlier)
{
    for (size_t i = earlier->count; i-- > 0 && !is_set(request->nodes);) {
        Request recorded;
        Error ignored;
        if (earlier->items[i]->cases && origin_request(earlier->items[i], &recorded, &ignored))
            request->nodes = recorded.nodes;
    }
}

/* UNSET if the rows are the same in both jobs' tables, or one of those cannot be read. */
static Number first_other_row(const Job *job, const Job *run, const Range *rows)
{
    const char *own_path = job->origin.table;
    const char *other_path = run->origin.table;
    Sheet own;
    Sheet other;
    Error ignored;
    if (!own_path || !other_path || text_equal(own_path, other_path) ||
        !sheet_read(own_path, &own, &ignored) || !sheet_read(other_path, &other, &ignored))
        return UNSET;

    for (size_t i = 0; i < run->named.count; i++) {
        Number row = run->named.indices[i];
        if (!range_has(rows, row) || row > (Number)other.row_count)
            continue;
        if (row > (Number)own.row_count || !is_same_row(&other, &own, row))
            return row;
    }
    return UNSET;
}

/* The latest run's table is used, which must not undo a row that another rerun has corrected. */
static bool check_same_rows(const RerunChoice *choice, const Jobs *earlier, const Range *rows,
                            Error *error)
{
    for (size_t i = 0; i < earlier->count && !choice->changes->table; i++) {
        const Job *run = earlier->items[i];
        Number row = first_other_row(choice->job, run, rows);
        if (is_set(row))
            return FAIL(error, STATUS_USAGE,
                        "row %lld has other values in the job %s than in the job %s; name the "
                        "right ones with --table",
                        row, job_label(run), job_label(choice->job));
    }
    return true;
}

/* The indices whose latest run has not succeeded, in whichever job that was. */
static bool choose_failed_of_sweep(const RerunChoice *choice, const Jobs *earlier,
                                   RerunMembers *members, Error *error)
{
    const Job *job = choice->job;
    Range indices;
    if (!unfinished_indices(job, &indices, choice->notes, error))
        return false;

    for (size_t i = 0; i < earlier->count; i++) {
        Range more;
        if (!unfinished_indices(earlier->items[i], &more, choice->notes, error))
            return false;
        indices = range_union(&indices, &more);
    }

    if (!check_same_rows(choice, earlier, &indices, error))
        return false;

    members->first_try = origin_first_try(earlier->items[0]);
    if (indices.count > 0)
        return set_indices(choice, job, &indices, error);

    members->succeeded_in = job;
    return true;
}

static bool take_whole_sweep(const RerunChoice *choice, const Jobs *earlier, Error *error)
{
    Range own = sweep_indices(choice->job);
    Range others = sweep_named_indices(earlier);
    Range all = range_union(&own, &others);
    choice->request->array = range_text(&all);
    return check_same_rows(choice, earlier, &all, error);
}

static void note_if_live(const Job *job, Strings *notes)
{
    Error live;
    if (!unfinished_check_over(job, &live))
        strings_format(notes, "the job %s has not ended, so both may run at once", job_label(job));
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
    bool begins_anew =
        !keeps_indices && !choice->changes->array && (has_new_table || choice->means_sweep);
    if (sweep_is_one(job) && !begins_anew) {
        Range so_far = sweep_indices(job);
        members->earlier_indices = range_text(&so_far);
    }

    Jobs earlier = {0};
    if (choice->means_sweep && !choice->changes->array && !sweep_earlier_runs(job, &earlier, error))
        return false;
    members->spans_runs = earlier.count > 0;
    restore_nodes(choice->request, &earlier);

    if (begins_anew && members->spans_runs && !take_whole_sweep(choice, &earlier, error))
        return false;
    if (has_new_table && !keeps_indices)
        take_all_rows(choice->request);

    if (choice->failed_only && members->spans_runs)
        return choose_failed_of_sweep(choice, &earlier, members, error);
    if (choice->failed_only)
        return choose_failed(choice, members, error);

    if (job->named.count > 0) {
        Range indices = job->named;
        indices.throttle = UNSET;
        if (!set_indices(choice, job, &indices, error))
            return false;
    }

    for (size_t i = 0; i < earlier.count; i++)
        note_if_live(earlier.items[i], choice->notes);
    note_if_live(job, choice->notes);
    return true;
}
