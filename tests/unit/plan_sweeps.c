/* Tables, recorded requests, and the names of jobs of shell code. */
#include "planner.h"

#include "job/first_command.h"
#include "job/request_yaml.h"
#include "job/tags.h"
#include "util/file.h"
#include "util/shell.h"

#include <string.h>

static const Sheet *sheet_of(const char *text)
{
    Sheet *table = mem_alloc(sizeof *table);
    Error error;
    ck_assert_msg(sheet_parse("t.csv", text, strlen(text), table, &error), "%s", error.message);
    return table;
}

/* The ids of its problems, and then its notes. */
static const char *findings_of(const char *table, const char *arguments)
{
    const char *words = text_format("--table /dev/fd/%d %s", file_holding(table), arguments);
    Plan plan = planner_try((Trial){.site = SLURM(CPU), .arguments = words}).plan;

    Strings found = {0};
    for (size_t i = 0; i < plan.problem_count; i++)
        strings_add(&found, plan.problems[i].rule);
    strings_extend(&found, &plan.notes);
    return strings_join(&found, "\n");
}

#define FORMATTED(value)                                                                           \
    "the column 'b' has values such as " value ", which are passed on with their comma or space"
#define UNUSED                                                                                     \
    "the job uses none of the table's values; {COLUMN} works in arguments, logs and --env"

/* clang-format off */
static const struct {
    const char *table;
    const char *arguments;
    const char *findings;
} tables[] = {
    {"a;b\nx;1,5\n", "./sim {b}", FORMATTED("1,5")},
    {"a;b\nx;1\ny;-1.000,5e-3\n", "./sim {b}", FORMATTED("-1.000,5e-3")},
    {"a;b\nx;123,456.5\n", "./sim {b}", FORMATTED("123,456.5")},
    {"a;b\nx;+1 234\n", "./sim {b}", FORMATTED("+1 234")},
    {"a;b\nx;1\u202f234\n", "./sim {b}", FORMATTED("1\u202f234")},
    {"a;b\nx;1,5\n", "./sim {a}", ""},
    {"a;b\nx;,5\ny;1,\n", "./sim {b}", ""},
    {"a;b\nx;1,5x\ny;1 23\n", "./sim {b}", ""},
    {"a;b\nx;1234 567\ny;1 2345\n", "./sim {b}", ""},
    {"a,b\nx,m/s\ny,1\nz,2e3\n", "./sim {b}", "row 1 has 'm/s' in the column 'b', where all others have a number"},
    {"a,b\nx,1\ny,2\nz,3x\n", "./sim {a} {b}", "row 3 has '3x' in the column 'b', where all others have a number"},
    {"a,b\nx,1\ny,\nz,3\n", "./sim {b}", "row 2 has '' in the column 'b', where all others have a number"},
    {"a,b\nx,m/s\ny,1\n", "./sim {b}", ""},
    {"a,b\nx,m/s\ny,1\nz,2\n", "-a 2-3 ./sim {b}", ""},
    {"a,b\nx,m/s\ny,1\nz,2\n", "./sim {a}", ""},
    {"a,b\n1,2\n", "./sim {index}", UNUSED},
    {"a,b\n1,2\n", "--env A={a} ./sim", ""},
    {"a,b\n1,2\n", "-e {a}.err ./sim", ""},
    {"a,b\n1,2\n", "-o {a}.out ./sim", ""},
    {"index,b\n1,x\n2,y\n", "./sim {index} {b}", ""},
    {"index,b\n2,x\n2,y\n", "./sim {index} {b}", "column-named-index"},
    {"index,b\n1,x\n3,y\n", "./sim {index} {b}", "column-named-index"},
    {"flow rate,b\n1,2\n", "./sim {b} {flow~rat}", "unknown-column"},
    {"a,b\n1,2\n", "./sim {b} {a,b} {1} {1x} {c {} ${c} {\"a\":1}", ""},
    {"a,b\n1,2\n", "./sim {b} {c}{d}{c}", "unknown-column\nunknown-column"},
    {"a,b\n1,2\n", "sh -c x - {a}", ""},
    {"a,b\n1,2\n", "gcc -c {a}", ""},
    {"a,b\n1,2\n", "sh run.sh -c {a}", ""},
    {"a,b\n1,2\n", "bash --norc {a}", ""},
    {"a,b\n1,2\n", "sh -c {a}", "column-in-shell-code"},
    {"a,b\n1,2\n", "--force sh -c {a} {c}", ""},
    {"a,b\n1,2\n", "--pack -o %A-{a} ./sim", ""},
    {"a,b\n1,2\n", "--pack -t 1 --case-time 60s ./sim {a}", ""},
    {"a,b\n1,2\n", "--pack -t 1 --case-time 61s ./sim {a}", "the job's limit of 1m comes before that of --case-time"},
};

static const struct {
    const char *text;
    const char *filled;
} fillings[] = {
    {"{b}", "'y z'"},
    {"x{a}{index}-{b}.out", "x32-'y z'.out"},
    {"${a} {c} {a {{a}} {}", "${a} {c} {a {3} {}"},
    {"", ""},
};

static const struct {
    const char *code;
    const char *name;
} names[] = {
    {"make -j4 && ./prog", "make"},
    {"cd x; module load y; A=1 hpcgen_run \"$HOME\"/bin/sim.x", "sim.x"},
    {"hpcgen_run; ./sim", "sim"},
    {"hpcgen_run -x; ./sim", "sim"},
    {"\"$program\"", ""},
    {"while true; do ./sim || break; done", "sim"},
    {"cat list | while read -r x; do ./sim $x; done", "sim"},
    {"for x in $(cat list); do ./sim $x; done", "sim"},
    {"cat list | sort", "cat"},
    {"true", "true"},
};

static const struct {
    const char *yaml;
    const char *complaint;
} bad_requests[] = {
    {"{}", "the job file is empty"},
    {"{time: , nodes: 2}", "time has no value"},
    {"{nodes: 2, time: }", "time has no value"},
    {"{command: ./prog input}", "write a list"},
    {"{format: 2, other: 1}", "format"},
    {"{node: 2}", "did you mean 'nodes'"},
};

static const struct {
    const char *recorded;
    const char *changes;
    const char *commands;
} amendments[] = {
    {"-p a --env A=secret -t 2h", "-J x", "again --time 1h --job-name x\nagain --partition b --job-name x"},
    {"-p a", "-t 2h", "again --time 1h\nagain --partition b --time 2h"},
    {"-p b", "-A other", "again\nagain --partition a --account other"},
    {"-p b -A other", "-J x", "again --partition a --job-name x"},
};
/* clang-format on */

START_TEST(finds_what_is_wrong_with_a_table)
{
    ck_assert_str_eq(findings_of(tables[_i].table, tables[_i].arguments), tables[_i].findings);
}

START_TEST(fills_in_tags)
{
    const Sheet *table = sheet_of("a,b\n1,x\n3,y z\n");
    ck_assert_str_eq(tags_fill(table, fillings[_i].text, 2, shell_quote), fillings[_i].filled);
}

START_TEST(only_a_large_table_that_is_used_needs_a_file)
{
    Sheet table = *sheet_of("a\nx\n");
    Request request = planner_request("./sim {a}");
    request.rows = &table;

    table.source_length = 64 << 10;
    ck_assert(!tags_need_file(&request, false));
    table.source_length++;
    ck_assert(tags_need_file(&request, false));

    table.source_length = 512 << 10;
    ck_assert(!tags_need_file(&request, true));
    table.source_length++;
    ck_assert(tags_need_file(&request, true));

    request.command = STRINGS("./sim", "{index}");
    ck_assert(!tags_need_file(&request, true));
    ck_assert(tags_vary(NULL, "{index}") && tags_vary(&table, "{a}") && !tags_vary(&table, "{b}"));
}

START_TEST(a_stronger_table_brings_its_rows)
{
    Request request = planner_request("--table old ./sim");
    Request stronger = planner_request("--table new");
    stronger.rows = sheet_of("a\nx\n");
    request_override(&request, &stronger);

    Error error;
    ck_assert(request_resolve_body(&request, &error));
    ck_assert_ptr_eq(request.rows, stronger.rows);
}

START_TEST(names_shell_code_after_its_first_command)
{
    const char *name = first_command_name(names[_i].code);
    ck_assert_str_eq(name ? name : "", names[_i].name);
}

static bool read_request(const char *yaml, Request *request, Error *error)
{
    const Node *root;
    ck_assert(tree_parse("job.yaml", yaml, strlen(yaml), &root, error));
    return request_from_yaml(root, request, error);
}

START_TEST(a_request_survives_yaml)
{
    Request written =
        planner_request("-p main -t 90 --exclusive --env A=1 --env B=x~y --force ./sim a~b");
    const char *yaml = request_to_yaml(&written);
    ck_assert_contains(yaml, "format: 1\n");

    Request read;
    Error error;
    ck_assert(read_request(yaml, &read, &error));
    Strings words = request_words(&read);
    ck_assert_str_eq(
        shell_join(&words),
        "--partition main --exclusive --time 1h30m --env A=1 --env 'B=x y' --force ./sim 'a b'");

    ck_assert(read_request("{command: ./prog}", &read, &error));
    ck_assert_str_eq(request_to_yaml(&read), "format: 1\ncommand: [./prog]\n");
    read = request_empty();
    ck_assert_str_eq(request_to_yaml(&read), "format: 1\n");
}

START_TEST(refuses_a_bad_job_file)
{
    Request request;
    Error error;
    ck_assert(!read_request(bad_requests[_i].yaml, &request, &error));
    ck_assert_contains(error.message, bad_requests[_i].complaint);
    ck_assert(!strstr(error.message, "other"));
}

START_TEST(a_refused_amendment_offers_only_changes)
{
    Amendment amendment = {.command = STRINGS("again"),
                           .recorded = planner_request(amendments[_i].recorded),
                           .changes = planner_request(amendments[_i].changes)};
    Trial trial = {.site = SEVERAL("cpu_model: Zen, cores: 16, usable_memory: 64G,",
                                   "a: {max_time: 1h}, b: {accounts: [us, we]}"),
                   .arguments =
                       text_format("%s %s", amendments[_i].recorded, amendments[_i].changes),
                   .amendment = &amendment};
    Outcome outcome = planner_try(trial);
    ck_assert_str_eq(strings_join(&outcome.refusal.commands, "\n"), amendments[_i].commands);
    ck_assert(!strstr(outcome.error.message, "secret"));
}

void add_plan_sweep_tests(TCase *tests)
{
    ADD_TABLE(tests, finds_what_is_wrong_with_a_table, tables);
    ADD_TABLE(tests, fills_in_tags, fillings);
    tcase_add_test(tests, only_a_large_table_that_is_used_needs_a_file);
    tcase_add_test(tests, a_stronger_table_brings_its_rows);
    ADD_TABLE(tests, names_shell_code_after_its_first_command, names);
    tcase_add_test(tests, a_request_survives_yaml);
    ADD_TABLE(tests, refuses_a_bad_job_file, bad_requests);
    ADD_TABLE(tests, a_refused_amendment_offers_only_changes, amendments);
}
