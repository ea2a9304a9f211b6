/* A packed job's results, as status, wait and rerun read them. */
#include "suites.h"

#include "dispatch/cases.h"
#include "dispatch/sweep_runs.h"
#include "dispatch/unfinished.h"
#include "util/hash.h"

typedef struct {
    /* Of the whole job. */
    State job_state;
    Number job_status;
    const char *results;
    /* Of case 1. */
    State state;
    Number status;
} Row;

#define STARTED "index\tstatus\tseconds\thost\tsignalled\n1\trunning\t-\tn1\t-\n"

/* clang-format off */
static const Row rows[] = {
    {STATE_COMPLETED, 0, STARTED "1\t0\t2.5\tn1\tno\n", STATE_COMPLETED, 0},
    {STATE_COMPLETED, 0, STARTED "1\t0\t2.5\tn1\tno\r\n", STATE_COMPLETED, 0},
    {STATE_COMPLETED, 0, STARTED "1\t0\t2.5\tn1\tyes\n", STATE_TIMED_OUT, 124},
    {STATE_FAILED, 3, STARTED "1\t3\t2.5\tn1\tyes\n", STATE_FAILED, 3},
    {STATE_FAILED, 138, STARTED "1\t138\t2.5\tn1\tyes\n", STATE_TIMED_OUT, 138},
    {STATE_FAILED, 138, STARTED "1\t138\t2.5\tn1\tno\n", STATE_FAILED, 138},
    {STATE_FAILED, 139, STARTED "1\t139\t2.5\tn1\tyes\n", STATE_FAILED, 139},
    {STATE_FAILED, 124, STARTED "1\t124\t2.5\tn1\tno\n", STATE_FAILED, 124},
    {STATE_FAILED, 124, STARTED "1\ttimed-out\t2.5\tn1\tno\n", STATE_TIMED_OUT, 124},
    {STATE_FAILED, 1, "1\tnot-run\t-\t-\t-\n", STATE_NOT_MADE, 1},
    /* A case with no end shares that of the job, and never succeeds by it. */
    {STATE_RUNNING, UNSET, STARTED, STATE_RUNNING, UNSET},
    {STATE_COMPLETED, 0, STARTED, STATE_FAILED, 1},
    {STATE_UNKNOWN, UNSET, STARTED, STATE_FAILED, 1},
    {STATE_TIMED_OUT, 143, STARTED, STATE_TIMED_OUT, 143},
    {STATE_CANCELLED, 143, STARTED "1\t137\t2.5\tn1\tno\n", STATE_CANCELLED, 143},
    {STATE_OUT_OF_MEMORY, 253, STARTED "1\t137\t2.5\tn1\tno\n", STATE_OUT_OF_MEMORY, 253},
    /* A row that is cut short, or run into another, does not count. */
    {STATE_RUNNING, UNSET, STARTED "1\t0\t2.5\tn1\tn", STATE_RUNNING, UNSET},
    {STATE_RUNNING, UNSET, STARTED "1\t0\t2\t0\t2.5\tn1\tno\n", STATE_RUNNING, UNSET},
};
/* clang-format on */

START_TEST(all_commands_agree_on_a_case)
{
    const Row *row = &rows[_i];
    Job *job = job_new_foreign("7", "p", 0, NULL);
    job->cases = "1";
    job->case_rows = row->results;
    job->members[0].state = row->job_state;
    job->members[0].status = row->job_status;
    job_name_index(job, 1);

    const Member *member = job_outcome(cases_named_part(job));
    ck_assert_str_eq(state_names[member->state], state_names[row->state]);
    ck_assert_int_eq(member->status, row->status);
    if (!job_is_over(job))
        return;

    Range left;
    Strings notes = {0};
    Error error;
    ck_assert(unfinished_indices(job, &left, &notes, &error));
    ck_assert_uint_eq(left.count, row->state == STATE_COMPLETED ? 0 : 1);

    cases_count(job);
    ck_assert(text_equal(job->case_counts, "1 done") == (row->state == STATE_COMPLETED));
    if (row->job_state == STATE_FAILED)
        ck_assert_int_eq(job_state(job),
                         row->state == STATE_TIMED_OUT ? STATE_TIMED_OUT : STATE_FAILED);
}
END_TEST

typedef struct {
    /* Oldest first, as `NAME INDICES [EARLIER_INDICES]`. The last one is asked about. */
    const char *runs[4];
    /* The earlier runs that still count, or a part of the refusal. */
    const char *found;
} Line;

/* clang-format off */
static const Line lines[] = {
    {{"s 1-4"}, ""},
    {{"s 1-4", "s 2 1-4"}, "0_[1,3-4]"},
    {{"s 1-4", "s 2-3 1-4", "s 3 1-4"}, "0_[1,4] 1_2"},
    {{"s 1-4", "s 1-4 1-4", "s 3-4 1-4"}, "1_[1-2]"},
    {{"s 1-2", "s 9 1-2", "s 1-2 1-2"}, "1_9"},
    /* A new table begins anew, and a rerun under another name is apart. */
    {{"s 1-4", "s 1-2", "s 2 1-2"}, "1_1"},
    {{"s 1-2", "other 1-2", "s 2 1-2"}, "0_1"},
    {{"s 2 1-4", "s 3 1-4"}, "the record of the indices 1,4 of 's' is gone; write 1 for its latest rerun alone"},
};
/* clang-format on */

START_TEST(each_index_has_its_latest_run)
{
    Jobs records = {0};
    Job *job = NULL;
    for (const char *const *run = lines[_i].runs; *run; run++) {
        Strings words = strings_split(*run, " ");
        job = job_new_foreign(text_format("%zu", records.count), words.items[0], 0, words.items[1]);
        job->tag = job->id;
        job->origin.first_run = "first";
        job->origin.earlier_indices = words.count > 2 ? words.items[2] : NULL;
        APPEND(records.items, records.count, job);
    }

    Jobs runs;
    Error error;
    Strings found = {0};
    if (sweep_earlier_among(&records, job, &runs, &error)) {
        for (size_t i = 0; i < runs.count; i++)
            strings_add(&found, job_named_label(runs.items[i]));
    } else {
        strings_add(&found, error.message);
    }
    ck_assert_str_eq(strings_join(&found, " "), lines[_i].found);
}
END_TEST

/* Files are named after these. The values are among those that FNV's authors publish. */
START_TEST(hashes_never_change)
{
    Strings texts = STRINGS("foobar");
    ck_assert_str_eq(hash_text("foobar"), "85944171f73967e8");
    ck_assert_str_eq(hash_texts(&texts), "34531ca7168b8f38");
}
END_TEST

void add_case_tests(TCase *tests)
{
    ADD_TABLE(tests, all_commands_agree_on_a_case, rows);
    ADD_TABLE(tests, each_index_has_its_latest_run, lines);
    tcase_add_test(tests, hashes_never_change);
}
