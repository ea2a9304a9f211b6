/* Replies that the models cannot be made to give, such as running out of memory. */
#include "suites.h"

#include "sched/flux/state.h"
#include "sched/flux/unrecorded.h"
#include "sched/slurm/messages.h"
#include "sched/slurm/state.h"
#include "store/record.h"
#include "util/mem.h"

typedef struct {
    const char *rows;
    State state;
    Number status;
    const char *detail;
} Case;

/* The columns of squeue that come before the id. */
#define TIMES "N/A|(null)|0:05|1:00:00|1|n1|"

/* clang-format off */
static const Case slurm_cases[] = {
    {TIMES "7|7|OUT_OF_MEMORY|0:125|None|n1|0|p|hpcgen:abcd|", STATE_OUT_OF_MEMORY, 253, "more memory"},
    {TIMES "7|7|TIMEOUT|0|TimeLimit|n1|0|p|hpcgen:abcd|", STATE_TIMED_OUT, 143, "time limit"},
    {TIMES "7|7|CANCELLED by 0|0:0|None|n1|0|p|(null)|/x/abcd.sh", STATE_CANCELLED, 143, ""},
    {"CLUSTER: a\n" TIMES "7|7|FAILED|768|NonZeroExitCode|n1|0|p|own words|/x/abcd.sh", STATE_FAILED, 3, "exit status 3"},
    {TIMES "7|7|NODE_FAIL|0:0||n1|0|p|hpcgen:abcd|", STATE_FAILED, 1, "a node failed"},
    {TIMES "7|7|PENDING|0|PartitionConfig|n/a|0|p|hpcgen:abcd|", STATE_WAITING, UNSET, "never start"},
    {TIMES "7|7|PENDING|0|QOSMaxWallDurationPerJobLimit|n/a|0|p|hpcgen:abcd|", STATE_WAITING, UNSET, "never start"},
    {TIMES "7|7|COMPLETED|0|None|n1|0|p|hpcgen:0123|\n" TIMES "70|70|COMPLETED|0|None|n1|0|p|hpcgen:abcd|", STATE_UNSEEN, UNSET, ""},
    /* The same id, name and time prove nothing without a tag. */
    {TIMES "7|7|COMPLETED|0|None|n1|0|p|(null)|/x/p", STATE_UNSEEN, UNSET, ""},
    {TIMES "7|7|REVOKED|0|None|n/a|0|p|hpcgen:abcd|", STATE_RUNNING, UNSET, "another cluster"},
    {TIMES "7|7|REVOKED|0|None|n/a|0|p|hpcgen:abcd|\n" TIMES "7|7|FAILED|512|None|n1|0|p|hpcgen:abcd|", STATE_FAILED, 2, "exit status 2"},
    /* Of a job that was requeued, the latest row counts. */
    {TIMES "7|7|NODE_FAIL|1:0|None|n1|5|p|hpcgen:abcd|\n" TIMES "7|7|COMPLETED|0:0|None|n2|9|p|hpcgen:abcd|", STATE_COMPLETED, 0, ""},
};

static const Case flux_cases[] = {
    {"5|60|1|||f7|TIMEOUT|-14|16||n1|timeout|resource allocation expired", STATE_TIMED_OUT, 142, "time limit"},
    {"5|60|1|||f7|FAILED|-128|16|||alloc|unsatisfiable", STATE_FAILED, 1, "never provide"},
    {"5|60|1|||f7|CLEANUP||16||n1|cancel|", STATE_RUNNING, UNSET, "it was cancelled"},
    {"5|60|1|||f7|SCHED||0||||", STATE_WAITING, UNSET, "held"},
    /* The name is that of flux-accounting's src/plugins/accounting.hpp. */
    {"5|60|1|||f7|DEPEND||16|max-running-jobs-user-limit|||", STATE_WAITING, UNSET, "a limit of your bank"},
    {"5|60|1|||f7|DEPEND||16|after-success=f6|||", STATE_WAITING, UNSET, "another job"},
};
/* clang-format on */

static void check_case(const Case *wanted, const char *id,
                       void (*apply)(const char *, Job *const *, size_t))
{
    Job job = {.tag = "abcd", .name = "p", .id = id};
    Error error;
    ck_assert(job_make_members(&job, &error));
    apply(wanted->rows, (Job *const[]){&job}, 1);
    ck_assert_int_eq(job.members->state, wanted->state);
    ck_assert_int_eq(job.members->status, wanted->status);
    ck_assert_contains(job_detail(&job), wanted->detail);
}

static void apply_slurm(const char *text, Job *const *jobs, size_t count)
{
    SlurmRows rows = slurm_read_rows(text);
    slurm_apply_rows(&rows, jobs, count);
}

START_TEST(reads_slurm)
{
    check_case(&slurm_cases[_i], "7", apply_slurm);
}

START_TEST(accounts_leave_the_controllers_status_alone)
{
    Job job = {.tag = "abcd", .name = "p", .id = "7"};
    Error error;
    ck_assert(job_make_members(&job, &error));
    apply_slurm(TIMES "7|7|CANCELLED|768|None|n1|0|p|hpcgen:abcd|", (Job *const[]){&job}, 1);

    SlurmRows rows = slurm_read_accounts(
        "00:00:05|01:00:00|1|n1|7|7|CANCELLED by 0|0:0|None|n1|0|p|sbatch abcd.sh");
    job.members->listed = false;
    slurm_apply_rows(&rows, (Job *const[]){&job}, 1);
    ck_assert(job.members->listed);
    ck_assert_int_eq(job.members->status, 3);
}

START_TEST(reads_flux)
{
    check_case(&flux_cases[_i], "f7", flux_apply_rows);
}

/* The start times are in 2096. */
/* clang-format off */
static const struct {
    const char *row;
    Seconds elapsed;
    Seconds time_limit;
    Number nodes;
    Seconds expected_start;
    const char *awaited;
} time_cases[] = {
    {"1|(null)|1-02:03:04|2-00:00:00|2|n[1-2]|7|7|RUNNING|0|None|n1|0|p|hpcgen:abcd|", 93784, 172800, 2, UNSET, ""},
    {"1|(null)|0:00|UNLIMITED|1|n1|7|7|RUNNING|0|None|n1|0|p|hpcgen:abcd|", 0, UNSET, 1, UNSET, ""},
    {"4000000000|(null)|0:00|30:00|2-4||7|7|PENDING|0|Priority|n/a|0|p|hpcgen:abcd|", UNSET, 1800, 2, 4000000000, ""},
    {"5|(null)|0:00|30:00|1||7|7|PENDING|0|Priority|n/a|0|p|hpcgen:abcd|", UNSET, 1800, 1, UNSET, ""},
    {"N/A|afterok:3_*(unfulfilled),after:4_2+5(unfulfilled)?singleton(unfulfilled)|0:00|1:00|1||7|7|PENDING|0|Dependency|n/a|0|p|hpcgen:abcd|", UNSET, 60, 1, UNSET, "3 4_2"},
    {"65|0|2|||f7|RUN||16||n[1-2]||", 65, UNSET, 2, UNSET, ""},
    {"0|600||4000000000.5||f7|SCHED||16||||", UNSET, 600, UNSET, 4000000000, ""},
    {"0|600|1|||f7|DEPEND||16|begin-time=4000000000.0|||", UNSET, 600, 1, 4000000000, ""},
    {"0|600|1|||f7|DEPEND||16|begin-time=4000000000.0,after-success=ƒ6|||", UNSET, 600, 1, UNSET, "f6"},
};
/* clang-format on */

START_TEST(reads_times_nodes_and_awaited_jobs)
{
    const char *row = time_cases[_i].row;
    bool is_flux = text_mentions(row, "f7");
    Job job = {.tag = "abcd", .name = "p", .id = is_flux ? "f7" : "7"};
    Error error;
    ck_assert(job_make_members(&job, &error));
    (is_flux ? flux_apply_rows : apply_slurm)(row, (Job *const[]){&job}, 1);

    ck_assert_int_eq(job.members->elapsed, time_cases[_i].elapsed);
    ck_assert_int_eq(job.members->time_limit, time_cases[_i].time_limit);
    ck_assert_int_eq(job.members->nodes, time_cases[_i].nodes);
    ck_assert_int_eq(job.members->expected_start, time_cases[_i].expected_start);
    ck_assert_str_eq(strings_join(&job.members->awaited, " "), time_cases[_i].awaited);
}

START_TEST(flux_finds_only_the_users_own_jobs)
{
    const char *text = "job|1000|5|f7|mine\n5|60|1|||f7|RUN||16||n1||\n"
                       "job|1001|5|f8|theirs\n5|60|1|||f8|RUN||16||n1||\n";
    Jobs found = flux_find_foreign(&(ForeignSearch){.since = UNSET}, text, "1000");
    ck_assert_uint_eq(found.count, 1);
    ck_assert_str_eq(found.items[0]->name, "mine");
    ck_assert_int_eq(found.items[0]->members->state, STATE_RUNNING);
}

START_TEST(a_foreign_job_is_not_a_later_one_of_its_id)
{
    Job *job = job_new_foreign("7", "p", 100, NULL);
    apply_slurm(TIMES "7|7|RUNNING|0|None|n1|200|q|(null)|", &job, 1);
    ck_assert(job->id_reused);
    ck_assert(!job->members->listed);

    /* A requeue gives it a later time. */
    apply_slurm(TIMES "7|7|RUNNING|0|None|n1|200|p|(null)|", &job, 1);
    ck_assert(job->members->listed);
}

START_TEST(flux_ids_keep_all_64_bits)
{
    ck_assert_str_eq(flux_plain_id("ƒqvbJP1"), "fqvbJP1");
    ck_assert_str_eq(flux_plain_id("32111591424"), "fqvbJP1");
    ck_assert_str_eq(flux_plain_id("18446744073709551615"), "fjpXCZedGfVQ");
    ck_assert_ptr_null(flux_plain_id("18446744073709551616"));
    ck_assert_ptr_null(flux_plain_id("failed!"));
}

START_TEST(a_lost_array_is_found_and_its_record_reads_back)
{
    Job job = {.scheduler = scheduler_named("slurm"),
               .tag = "abcd",
               .site = "s",
               .target = "s",
               .name = "\xff",
               .folder = "/",
               .user = "u",
               .output = "o",
               .indices = "1-4"};
    Job again;
    Error error;
    ck_assert(job_make_members(&job, &error));
    apply_slurm(TIMES "9_1|10|COMPLETED|0:0||n1|0|p|hpcgen:abcd|\n" TIMES
                      "9_[2-4%2]|9|PENDING|0:0|Priority|n/a|0|p|hpcgen:abcd|",
                (Job *const[]){&job}, 1);
    ck_assert(record_parse(record_dump(&job), &again, &error));
    ck_assert_str_eq(again.id, "9");
    ck_assert_str_eq(again.name, "\xff");
    ck_assert_str_eq(job_detail(&again), "3 waiting, 1 done; index 2: other jobs are ahead of it");
}

static const Member exact_end = {.index = UNSET, .state = STATE_FAILED, .status = 137};

/* Two processes hold one job. One saw its exact end, and the other asked later. */
static const struct {
    Member later;
    State state;
    Number status;
} merge_cases[] = {
    {{.state = STATE_FAILED, .status = 9, .approximate = true}, STATE_FAILED, 137},
    {{.state = STATE_FAILED, .status = 3, .approximate = true}, STATE_FAILED, 3},
    {{.state = STATE_UNKNOWN, .status = UNSET}, STATE_FAILED, 137},
    {{.state = STATE_WAITING, .status = UNSET}, STATE_WAITING, UNSET},
};

static Job *job_asked_at(Number asked, Member member)
{
    return job_copy(&(Job){.id = "7", .asked = asked, .members = &member, .member_count = 1});
}

START_TEST(merging_keeps_the_better_knowledge)
{
    Job *earlier = job_asked_at(1, exact_end);
    job_merge(earlier, job_asked_at(2, merge_cases[_i].later));
    ck_assert_int_eq(earlier->members->state, merge_cases[_i].state);
    ck_assert_int_eq(earlier->members->status, merge_cases[_i].status);

    Job *later = job_asked_at(2, merge_cases[_i].later);
    job_merge(later, job_asked_at(1, exact_end));
    ck_assert_int_eq(later->members->state, merge_cases[_i].state);
    ck_assert_int_eq(later->members->status, merge_cases[_i].status);
}

/* Of two members of an array, the first speaks for it, in either order. */
static const State outcome_cases[][2] = {
    {STATE_RUNNING, STATE_WAITING},   {STATE_WAITING, STATE_UNSEEN},
    {STATE_UNSEEN, STATE_FAILED},     {STATE_CANCELLED, STATE_UNKNOWN},
    {STATE_UNKNOWN, STATE_COMPLETED},
};

START_TEST(a_live_member_speaks_for_an_array_and_else_the_worst)
{
    Member speaker = {.state = outcome_cases[_i][0]};
    Member other = {.state = outcome_cases[_i][1]};

    Job forwards = {.members = (Member[]){speaker, other}, .member_count = 2};
    Job backwards = {.members = (Member[]){other, speaker}, .member_count = 2};
    ck_assert_int_eq(job_outcome(&forwards)->state, speaker.state);
    ck_assert_int_eq(job_outcome(&backwards)->state, speaker.state);
}

static const struct {
    SlurmSource source;
    const char *message;
    SlurmMeaning meaning;
} message_cases[] = {
    {FROM_SBATCH, "Socket timed out on send/recv operation", MEANS_REPLY_LOST},
    {FROM_SBATCH, "Unable to contact slurm controller (connect failure)", MEANS_OUTAGE},
    {FROM_SBATCH, "Unable to contact slurm controller (receive failure)", MEANS_REPLY_LOST},
    {FROM_SBATCH, "Zero Bytes were transmitted or received", MEANS_REPLY_LOST},
    {FROM_SBATCH, "Invalid account or account/partition combination", MEANS_OTHER},
    {FROM_SQUEUE, "slurm_load_jobs error: Invalid job id specified", MEANS_NO_SUCH_JOB},
    {FROM_SQUEUE, "slurm_load_jobs error: Socket timed out", MEANS_OUTAGE},
    {FROM_OTHER_COMMAND, "Invalid job id specified", MEANS_OTHER},
    {FROM_OTHER_COMMAND, "failed to open persistent connection", MEANS_OUTAGE},
    {FROM_REST_SUBMISSION, "Socket timed out on send/recv operation", MEANS_REPLY_LOST},
    {FROM_REST_SUBMISSION, "Zero Bytes were transmitted or received", MEANS_REPLY_LOST},
    {FROM_REST_SUBMISSION, "Header lengths are longer than data received", MEANS_REPLY_LOST},
    {FROM_REST_SUBMISSION, "Connection timed out reading", MEANS_REPLY_LOST},
    {FROM_REST_SUBMISSION, "Protocol authentication error", MEANS_OUTAGE},
    {FROM_SBATCH, "RESPONSE_SUBMIT_BATCH_JOB has authentication error", MEANS_REPLY_LOST},
    {FROM_SQUEUE, "Zero Bytes were transmitted or received", MEANS_OUTAGE},
    {FROM_DISCOVERY, "Unable to contact slurm controller (connect failure)", MEANS_OUTAGE},
    {FROM_DISCOVERY, "'x' can't be reached now, or it is an invalid entry for --cluster.",
     MEANS_OUTAGE},
    {FROM_DISCOVERY, "slurm_load_ctl_conf error: Access/permission denied", MEANS_OTHER},
    {FROM_REST_QUERY, "Job/step already completing or completed", MEANS_NO_SUCH_JOB},
};

START_TEST(a_message_of_slurm_means_what_its_source_allows)
{
    SlurmMeaning meaning =
        slurm_message_meaning(message_cases[_i].source, message_cases[_i].message);
    ck_assert_int_eq(meaning, message_cases[_i].meaning);
}

void add_state_tests(TCase *tests)
{
    ADD_TABLE(tests, reads_slurm, slurm_cases);
    ADD_TABLE(tests, reads_flux, flux_cases);
    ADD_TABLE(tests, reads_times_nodes_and_awaited_jobs, time_cases);
    tcase_add_test(tests, flux_finds_only_the_users_own_jobs);
    tcase_add_test(tests, a_foreign_job_is_not_a_later_one_of_its_id);
    ADD_TABLE(tests, merging_keeps_the_better_knowledge, merge_cases);
    ADD_TABLE(tests, a_live_member_speaks_for_an_array_and_else_the_worst, outcome_cases);
    ADD_TABLE(tests, a_message_of_slurm_means_what_its_source_allows, message_cases);
    tcase_add_test(tests, accounts_leave_the_controllers_status_alone);
    tcase_add_test(tests, flux_ids_keep_all_64_bits);
    tcase_add_test(tests, a_lost_array_is_found_and_its_record_reads_back);
}
