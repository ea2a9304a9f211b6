#pragma once

#include "util/mem.h"
#include "util/text.h"

#include <check.h>

#define ADD_TABLE(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)COUNT_OF(table))
#define ck_assert_contains(text, part)                                                             \
    ck_assert_msg(strstr(text, part), "no '%s' in '%s'", part, text)

void add_value_tests(TCase *tests);
void add_long_text_tests(TCase *tests);
void add_mustache_tests(TCase *tests);
void add_state_tests(TCase *tests);
void add_account_tests(TCase *tests);
void add_driver_tests(TCase *tests);
void add_import_tests(TCase *tests);
void add_plan_tests(TCase *tests);
void add_plan_number_tests(TCase *tests);
void add_plan_refusal_tests(TCase *tests);
void add_plan_part_tests(TCase *tests);
void add_launcher_tests(TCase *tests);
void add_lint_tests(TCase *tests);
void add_resolve_tests(TCase *tests);
void add_port_line_tests(TCase *tests);
void add_scheduler_tests(TCase *tests);
void add_resize_tests(TCase *tests);
void add_kubernetes_tests(TCase *tests);
void add_plan_sweep_tests(TCase *tests);
void add_case_tests(TCase *tests);
void add_loopback_tests(TCase *tests);
void add_pbs_tests(TCase *tests);

/* From a fixed seed, so that a failure can be repeated. */
long long random_below(long long limit);
