#include "suites.h"

#include <jansson.h>

long long random_below(long long limit)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (long long)((state >> 24) % (unsigned long long)limit);
}

/* They are quick, so `make mutate` runs them first, by this name. */
static TCase *planner_tables(void)
{
    TCase *tests = tcase_create("planner");
    add_plan_number_tests(tests);
    add_plan_refusal_tests(tests);
    add_plan_part_tests(tests);
    add_plan_sweep_tests(tests);
    return tests;
}

static TCase *lint_tables(void)
{
    TCase *tests = tcase_create("lint");
    add_lint_tests(tests);
    return tests;
}

static TCase *pbs_tables(void)
{
    TCase *tests = tcase_create("pbs");
    add_pbs_tests(tests);
    return tests;
}

int main(void)
{
    Suite *suite = suite_create("hpcgen");
    TCase *tests = tcase_create("unit");
    json_set_alloc_funcs(mem_alloc, mem_free);
    tcase_set_timeout(tests, 120);
    add_value_tests(tests);
    add_long_text_tests(tests);
    add_mustache_tests(tests);
    add_state_tests(tests);
    add_account_tests(tests);
    add_driver_tests(tests);
    add_import_tests(tests);
    add_plan_tests(tests);
    add_launcher_tests(tests);
    add_resolve_tests(tests);
    add_port_line_tests(tests);
    add_scheduler_tests(tests);
    add_resize_tests(tests);
    add_kubernetes_tests(tests);
    add_case_tests(tests);
    add_loopback_tests(tests);
    suite_add_tcase(suite, tests);
    suite_add_tcase(suite, planner_tables());
    suite_add_tcase(suite, lint_tables());
    suite_add_tcase(suite, pbs_tables());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
