/* The small languages of src/job, and requests by themselves. */
#include "planner.h"

#include "job/constraint.h"
#include "job/cost.h"
#include "job/logname.h"
#include "job/planning.h"

typedef struct {
    const char *text;
    /* What it is read as; NULL if it is refused. */
    const char *meaning;
    /* For one that is refused: what is offered in its place, or NULL. */
    const char *nearest;
} Reading;

static const Reading dependencies[] = {
    {"afterok:1", "afterok 1", NULL},
    {"AfterAny:1:2, after:3", "afterany 1,afterany 2,after 3", NULL},
    {"afternotok:7_2?aftercorr:8+1", "afternotok 7_2?aftercorr 8+1", NULL},
    {"afterok:ƒ2x", "afterok f2x", NULL},
    {"singleton", "singleton -", NULL},
    {"265", NULL, "afterok:265"},
    {"last", NULL, "afterok:last"},
    {"265:266", NULL, "afterok:265:266"},
    {"afterany:1,2", NULL, "afterany:1,afterany:2"},
    {"1?2", NULL, "afterok:1?afterok:2"},
    {"afterokk:5", NULL, "afterok:5"},
    {"afternotk:5", NULL, "afternotok:5"},
    {"afternok:1", NULL, NULL},
    {"afterk:1", NULL, NULL},
    {"afterfail:12", NULL, NULL},
    {"afterok123", NULL, NULL},
    {"whenever", NULL, NULL},
    {"afterok", NULL, NULL},
    {"afterok:1:", NULL, NULL},
    {"afterok::1", NULL, NULL},
    {"afterok:a/b", NULL, NULL},
    {"afterok:my-run.2", "afterok my-run.2", NULL},
    {"singleton:1", NULL, NULL},
    {"afterok:1,afterok:2?afterok:3", NULL, NULL},
    {",", NULL, NULL},
    {":", NULL, NULL},
};

static const Reading begins[] = {
    {"now", "+0", NULL},
    {"now+2h", "+7200", NULL},
    {"now+90s", "+90", NULL},
    {"+5", "+5", NULL},
    {"Tomorrow", "00:00:00", NULL},
    {"midnight", "00:00:00", NULL},
    {"noon", "12:00:00", NULL},
    {"18:00", "18:00:00", NULL},
    {"8:05:09", "08:05:09", NULL},
    {"2030-01-02", "2030-01-02 00:00:00", NULL},
    {"2030-01-02T08:00", "2030-01-02 08:00:00", NULL},
    {"2030-01-02 08:00:30", "2030-01-02 08:00:30", NULL},
    {"1970-01-01", "1970-01-01 00:00:00", NULL},
    {"1969-12-31", NULL, NULL},
    {"now1", NULL, NULL},
    {"2030-02-30", NULL, NULL},
    {"18:00x", NULL, NULL},
    {"now+unlimited", NULL, NULL},
    {"now+01:30", NULL, NULL},
    {"now+2x", NULL, NULL},
    {"now+1hour30", NULL, NULL},
    {"now+", NULL, NULL},
    {"tomorrow 8am", NULL, NULL},
    {"afternoon", NULL, NULL},
    {"soon", NULL, NULL},
    {"tommorow", NULL, "tomorrow"},
    {"-5", NULL, NULL},
    {"2h", NULL, "now+2h"},
    {"18", NULL, NULL},
    {"tomorow", NULL, "tomorrow"},
};

static const Reading signals[] = {
    {"USR1", "USR1@60", NULL},
    {"b:sigusr2@30", "USR2@30", NULL},
    {"15@1", "TERM@1", NULL},
    {"USR2@90s", "USR2@90", NULL},
    {"USR2@1.5m", "USR2@90", NULL},
    {"URG@65535", "URG@65535", NULL},
    {"URG@65536", NULL, "URG@65535"},
    {"INT@0", NULL, "INT@1"},
    {"INT@soon", NULL, NULL},
    {"USR1@unlimited", NULL, NULL},
    {"USR3", NULL, NULL},
    {"TREM", NULL, "TERM"},
    {"USER1@2m", NULL, "USR1@120"},
    {"ALRM", NULL, NULL},
    {"ALRM@30", NULL, NULL},
    {"KILL", NULL, NULL},
};

static const Reading mail_types[] = {
    {"end", "END", NULL},
    {"fail, END,fail", "FAIL,END", NULL},
    {"none", "NONE", NULL},
    {"NONE,BEGIN", "BEGIN", NULL},
    {"fial", NULL, "FAIL"},
    {"end,begn", NULL, "END,BEGIN"},
    {"end,xyzzy", NULL, NULL},
    {"done", NULL, NULL},
    {"suspend", NULL, NULL},
    {"time_limit_70", NULL, NULL},
    {"failed,time_limit_80", NULL, "FAIL,TIME_LIMIT_80"},
    {",", NULL, NULL},
};

static void expect_reading(const Reading *row, const char *meaning, const char *nearest)
{
    ck_assert_pstr_eq(meaning, row->meaning);
    if (!meaning)
        ck_assert_pstr_eq(nearest, row->nearest);
}

START_TEST(reads_dependencies)
{
    const Reading *row = &dependencies[_i];
    Flow flow = {0};
    Error error;
    bool valid = flow_parse_dependencies(row->text, &flow, &error);

    Strings terms = {0};
    for (size_t i = 0; i < flow.dependency_count; i++) {
        const Dependency *each = &flow.dependencies[i];
        strings_format(&terms, "%s %s", dependency_names[each->kind], each->id ? each->id : "-");
    }
    const char *meaning = strings_join(&terms, flow.any_dependency ? "?" : ",");
    expect_reading(row, valid ? meaning : NULL, flow_nearest_dependencies(row->text));
}

static const char *begin_text(const Begin *begin)
{
    if (is_set(begin->delay_seconds))
        return text_format("+%lld", begin->delay_seconds);
    return begin->date ? begin->date : begin->time_of_day;
}

START_TEST(reads_a_begin_time)
{
    const Reading *row = &begins[_i];
    Flow flow = {0};
    Error error;
    bool valid = flow_parse_begin(row->text, &flow, &error);
    expect_reading(row, valid ? begin_text(&flow.begin) : NULL, flow_nearest_begin(row->text));
}

START_TEST(reads_a_signal)
{
    const Reading *row = &signals[_i];
    Flow flow = {0};
    Error error;
    bool valid = flow_parse_signal(row->text, &flow, &error);

    const char *meaning = valid ? text_format("%s@%lld", flow.signal, flow.signal_seconds) : NULL;
    expect_reading(row, meaning, flow_nearest_signal(row->text));
}

START_TEST(reads_mail_events)
{
    const Reading *row = &mail_types[_i];
    Flow flow = {0};
    Error error;
    bool valid = flow_parse_mail_type(row->text, &flow, &error);
    expect_reading(row, valid ? flow.mail_type : NULL, flow_nearest_mail_type(row->text));
}

/* For a type with the feature `a`, beside one with `b`. No type is known to have `x`. */
static const struct {
    const char *constraint;
    Match match;
} constraints[] = {
    {"a", MATCH_YES},
    {"b", MATCH_NO},
    {"x", MATCH_UNKNOWN},
    {"A", MATCH_UNKNOWN},
    {"a&a", MATCH_YES},
    {"a&b", MATCH_NO},
    {"b,x", MATCH_NO},
    {"a&x", MATCH_UNKNOWN},
    {"b|a", MATCH_YES},
    {"a|x", MATCH_YES},
    {"b|x", MATCH_UNKNOWN},
    {"b|b|b", MATCH_NO},
    {"[b|a]", MATCH_YES},
    {"(a|x)&b", MATCH_NO},
    {"(b&x)|(a)", MATCH_YES},
    {"b&x-1.5", MATCH_NO},
    /* None of these is read. */
    {"a|x&b", MATCH_UNKNOWN},
    {"b*2", MATCH_UNKNOWN},
    {"b&x*2", MATCH_UNKNOWN},
    {"b&-x", MATCH_UNKNOWN},
    {"not b", MATCH_UNKNOWN},
    {"(b", MATCH_UNKNOWN},
    {"b)", MATCH_UNKNOWN},
    {"b&", MATCH_UNKNOWN},
};

static Match match_on_a(const char *constraint)
{
    NodeType types[] = {{.feature = "a"}, {.feature = "b"}};
    Partition partition = {.types = types, .type_count = COUNT_OF(types)};
    return constraint_match(constraint, &partition, &types[0]);
}

START_TEST(matches_a_constraint)
{
    ck_assert_int_eq(match_on_a(constraints[_i].constraint), constraints[_i].match);
}

START_TEST(reads_brackets_to_a_limited_depth)
{
    const char *nested = "b";
    const char *side_by_side = "b";
    for (int i = 0; i < 20; i++) {
        nested = text_format("(%s)", nested);
        side_by_side = text_format("%s|(b)|(b)", side_by_side);
    }

    ck_assert_int_eq(match_on_a(nested), MATCH_NO);
    ck_assert_int_eq(match_on_a(side_by_side), MATCH_NO);
    ck_assert_int_eq(match_on_a(text_format("(%s)", nested)), MATCH_UNKNOWN);
}

static const struct {
    const char *pattern;
    bool pads;
    const char *spelt;
} log_names[] = {
    {"%x-%j.out", false, "<name->12<.out>"},
    {"%A_%a", false, "10<_>3"},
    {"%N%u", false, "hostuser"},
    {"100%%j", false, "<100%j>"},
    {"%q%5", false, "<%q%5>"},
    {"a%", false, "<a%>"},
    {"", false, ""},
    {"%t", false, NULL},
    {"%4a", false, NULL},
    {"%4a%1j%9N", true, "000312host"},
    {"%99j", true, "0000000012"},
};

static const char *bracketed(const char *text)
{
    return text_format("<%s>", text);
}

START_TEST(spells_a_logs_name)
{
    LogSpelling spelling = {
        .literal = bracketed,
        .job_id = "12",
        .array_id = "10",
        .index = "3",
        .host = "host",
        .user = "user",
        .name = "name",
        .pads = log_names[_i].pads,
    };
    ck_assert_pstr_eq(logname_spell(log_names[_i].pattern, &spelling), log_names[_i].spelt);
}

START_TEST(finds_a_tag_in_a_logs_name)
{
    ck_assert(logname_has("x%j%3a", "a"));
    ck_assert(!logname_has("a%j%%a", "a"));
}

static const struct {
    double amount;
    const char *text;
} amounts[] = {
    {0, "0"},       {0.00005, "0.000050"}, {0.001, "0.001"},   {1.2345, "1.23"},
    {99.5, "99.5"}, {100.4, "100"},        {12345.6, "12346"},
};

START_TEST(writes_an_amount)
{
    ck_assert_str_eq(amount_text(amounts[_i].amount), amounts[_i].text);
}

static const struct {
    const char *weaker;
    const char *stronger;
    const char *result;
} overrides[] = {
    {"-N 2 -t 5 ./a", "-N 3", "--nodes 3 --time 5m ./a"},
    {"-p a", "-p b --force", "--partition b --force"},
    {"--mem 1G -c 2", "--mem-per-cpu 2G", "--cpus-per-task 2 --mem-per-cpu 2G"},
    {"-c 2 -n 4 -G 1", "--cpus-per-gpu 3 --ntasks-per-node 2 --gres gpu",
     "--ntasks-per-node 2 --cpus-per-gpu 3 --gres gpu"},
    {"--gres gpu", "-G 4 --gpus-per-task 2", "--gpus 4 --gpus-per-task 2"},
    {"--module a --env A=1", "--module b --env B=2", "--module b --env A=1 --env B=2"},
    {"--exclusive --run x", "./b c", "--exclusive ./b c"},
    {"--batch job.sh", "./b", "./b"},
    {"./a", "--run x", "--run x"},
    {"./a", "--batch job.sh", "--batch job.sh"},
    {"", "-- -a", "-- -a"},
    {"", "-- ./a --dry-run", "-- ./a --dry-run"},
};

static const char *request_line(const Request *request)
{
    Strings words = request_words(request);
    return strings_join(&words, " ");
}

START_TEST(a_stronger_request_overrides_a_weaker_one)
{
    Request weaker = planner_request(overrides[_i].weaker);
    Request stronger = planner_request(overrides[_i].stronger);
    const char *before = request_line(&weaker);

    Request request = weaker;
    request_override(&request, &stronger);
    ck_assert_str_eq(request_line(&request), overrides[_i].result);
    ck_assert_str_eq(request_line(&weaker), before);
}

static const struct {
    const char *arguments;
    /* The payload's name, "" for none, or NULL if the request is refused. */
    const char *payload;
} bodies[] = {
    {"", "bandwidth"},           {"./a", ""},           {"--run x", ""},
    {"--batch j", ""},           {"@health", "health"}, {"@health --rvs f", "health"},
    {"@health x", NULL},         {"@nothing", NULL},    {"--run x ./a", NULL},
    {"--run x --batch j", NULL},
};

START_TEST(finds_what_a_request_runs)
{
    Request request = planner_request(bodies[_i].arguments);
    Error error;
    bool valid = request_resolve_body(&request, &error);

    const char *payload = request.payload ? request.payload->name : "";
    ck_assert_pstr_eq(valid ? payload : NULL, bodies[_i].payload);
}

START_TEST(refuses_a_program_with_no_name)
{
    Request request = request_empty();
    request.command = STRINGS("");
    Error error;
    ck_assert(!request_resolve_body(&request, &error));
}

static const struct {
    const char *arguments;
    bool wants_gpus;
} gpu_wishes[] = {
    {"", false},
    {"-G 0 --gpus-per-node 0 --gpus-per-task 0", false},
    {"--gres gpu:0", false},
    {"--gres gpu=0", false},
    {"--gres shard:1", false},
    {"-G 1", true},
    {"--gpus-per-node 1", true},
    {"--gpus-per-task 1", true},
    {"--gres gpu", true},
};

START_TEST(knows_a_request_for_gpus)
{
    Request request = planner_request(gpu_wishes[_i].arguments);
    ck_assert_int_eq(request_wants_gpus(&request), gpu_wishes[_i].wants_gpus);
}

START_TEST(spells_an_option)
{
    Request request = planner_request("--exclusive -J a~b");
    ck_assert_str_eq(request_spelling(&request, OPTION(exclusive)), "--exclusive");
    ck_assert_str_eq(request_spelling(&request, OPTION(job_name)), "--job-name 'a b'");
    ck_assert_str_eq(request_spelling(&request, OPTION(time)), "--time");
}

START_TEST(knows_what_a_scheduler_lacks)
{
    const Scheduler *flux = scheduler_named("flux");
    ck_assert_pstr_eq(planning_lacks(flux, OPTION(mail_type)), "Flux sends no mail");
    ck_assert_pstr_eq(planning_lacks(flux, OPTION(time)), NULL);
    ck_assert_pstr_eq(planning_lacks(scheduler_named("slurm"), OPTION(qos)), NULL);
}

static const char *options_with(OptionTrait trait)
{
    Strings names = {0};
    for (size_t i = 0; i < request_option_count; i++)
        if (option_has_trait(&request_options[i], trait))
            strings_add(&names, request_options[i].name);
    return strings_join(&names, " ");
}

/* The docs promise this list. */
START_TEST(no_suggestion_drops_these_options)
{
    ck_assert_str_eq(
        options_with(TRAIT_ESSENTIAL),
        "constraint nodelist exclude reservation gres gpu-type chdir array table case-time "
        "dependency "
        "repeat begin signal module setup env container launcher-option uses template run batch");
}

/* docs/jobs.md promises sbatch's letters. */
START_TEST(options_have_the_usual_letters)
{
    Strings letters = {0};
    for (size_t i = 0; i < request_option_count; i++)
        if (request_options[i].letter)
            strings_format(&letters, "%c=%s", request_options[i].letter, request_options[i].name);

    ck_assert_str_eq(strings_join(&letters, " "),
                     "p=partition A=account q=qos C=constraint w=nodelist x=exclude N=nodes "
                     "n=ntasks c=cpus-per-task t=time G=gpus J=job-name o=output e=error D=chdir "
                     "a=array d=dependency");
}

START_TEST(a_directive_depends_only_on_ids)
{
    ck_assert(flow_parse_dependencies_on_ids("afterok:7_2:8+1,singleton", &(Flow){0}));
    ck_assert(!flow_parse_dependencies_on_ids("afterok:7:my-run.2", &(Flow){0}));
    ck_assert(!flow_parse_dependencies_on_ids("afterok", &(Flow){0}));
}

START_TEST(knows_a_dependency_on_the_last_job)
{
    ck_assert(choose_awaits_last(&(Request){.dependency = "afterok:7,afterany:last"}));
    ck_assert(!choose_awaits_last(&(Request){.dependency = "afterok:last-run"}));
    ck_assert(!choose_awaits_last(&(Request){0}));
}

void add_plan_part_tests(TCase *tests)
{
    ADD_TABLE(tests, reads_dependencies, dependencies);
    tcase_add_test(tests, a_directive_depends_only_on_ids);
    tcase_add_test(tests, knows_a_dependency_on_the_last_job);
    ADD_TABLE(tests, reads_a_begin_time, begins);
    ADD_TABLE(tests, reads_a_signal, signals);
    ADD_TABLE(tests, reads_mail_events, mail_types);
    ADD_TABLE(tests, matches_a_constraint, constraints);
    tcase_add_test(tests, reads_brackets_to_a_limited_depth);
    ADD_TABLE(tests, spells_a_logs_name, log_names);
    tcase_add_test(tests, finds_a_tag_in_a_logs_name);
    ADD_TABLE(tests, writes_an_amount, amounts);
    ADD_TABLE(tests, a_stronger_request_overrides_a_weaker_one, overrides);
    ADD_TABLE(tests, finds_what_a_request_runs, bodies);
    tcase_add_test(tests, refuses_a_program_with_no_name);
    ADD_TABLE(tests, knows_a_request_for_gpus, gpu_wishes);
    tcase_add_test(tests, spells_an_option);
    tcase_add_test(tests, options_have_the_usual_letters);
    tcase_add_test(tests, knows_what_a_scheduler_lacks);
    tcase_add_test(tests, no_suggestion_drops_these_options);
}
