#include "lint/lint.h"

#include "lint/checks.h"
#include "lint/disable.h"
#include "lint/launches.h"
#include "lint/rules.h"
#include "lint/site.h"
#include "sched/reader.h"
#include "util/edits.h"
#include "util/mem.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* One fix can bring the next fault to light. */
    FIXING_ROUNDS = 20
};

static const Checker plain_checker = {
    .rules = (const LintRule[]){{0}},
    .crlf_severity = ERROR,
    .crlf_effect = "a shell does not read",
    .missing_folder_effect = "the scheduler may fail the job",
};

/* Otherwise the lines only look like directives: they are in a text that the script prints. */
static bool has_directives(const Lint *lint)
{
    /* Another scheduler's lines are obeyed wherever they stand, in such a text too. */
    bool has_only_foreign = lint->header.count > 0 && lint->scan.command_count > 0;
    size_t first_word = has_only_foreign ? lint->scan.commands[0].words[0].start : 0;
    for (size_t i = 0; i < lint->header.count; i++) {
        const Directive *directive = &lint->header.directives[i];
        if (!directive->foreign || directive->at.line < lint_position(lint, first_word).line)
            has_only_foreign = false;
    }
    if (lint->header.line_count > 0 && !has_only_foreign)
        return true;

    for (size_t i = 0; i < lint->scan.comment_count; i++)
        if (lint->scheduler->reader->identifies_script(lint->text + lint->scan.comments[i].start))
            return true;
    return false;
}

static Lint read_script(const char *text, const Target *target, const char *folder)
{
    Lint lint = {.text = text, .length = strlen(text), .folder = folder, .target = target};
    for (const char *line = text; line; line = text_next_line(line))
        APPEND(lint.line_starts, lint.line_count, lint_offset(&lint, line));
    if (scan_is_shell_script(text))
        lint.scan = scan_script(text);

    lint.scheduler = header_scheduler_at_site(target ? target->site->scheduler : NULL, text);
    lint.header = header_read(lint.scheduler, text);
    lint.import = import_header(&lint.header, 0);

    /* No rule is for a scheduler that no site can have; check_siteless names it. */
    if (lint.scheduler && (!lint.scheduler->writer || !has_directives(&lint)))
        lint.scheduler = NULL;

    lint.checker = &plain_checker;
    if (lint.scheduler && lint.scheduler->checker)
        lint.checker = lint.scheduler->checker;
    if (lint.scheduler)
        read_job_and_launches(&lint);
    return lint;
}

static void run_rule(Lint *lint, const LintRule *rule)
{
    if (!lint->scheduler && !rule->without_directives)
        return;

    if (rule->check)
        rule->check(lint);
    if (rule->check_directive)
        for (size_t i = 0; i < lint->header.count; i++)
            rule->check_directive(lint, &lint->header.directives[i]);
}

static void run_rules(Lint *lint, const LintRule *rules)
{
    for (const LintRule *rule = rules; !lint_rule_ends_table(rule); rule++)
        run_rule(lint, rule);
}

static void run_all_rules(Lint *lint)
{
    run_rules(lint, lint_common_rules);
    run_rules(lint, lint->checker->rules);

    const Target *target = lint->target;
    if (target && scheduler_has_queue(target->site->scheduler) && lint->scheduler &&
        lint->header.line_count > 0)
        check_site(lint, target);
}

/* The checks have seen the text without it, so their offsets move. */
static void report_bom(Lint *lint, size_t length)
{
    for (size_t i = 0; i < lint->findings.count; i++)
        lint->findings.items[i].offset += length;

    Finding *finding =
        lint_report(lint, "bom", ERROR, (Position){.line = 1, .column = 1},
                    "a byte order mark stands before '#!', so the file is not taken for a script");
    finding_offer_fix(finding, 0, length, "");
}

/* Without a row, a rule would be missing from the manual, and could not be switched off. */
static bool every_rule_has_a_row(const Findings *findings)
{
    if (findings->count == 0)
        return true;

    RuleList rules = lint_all_rules();
    for (size_t i = 0; i < findings->count; i++)
        if (!lint_rule_named(&rules, findings->items[i].rule))
            return false;
    return true;
}

static int compare_places(const void *left, const void *right)
{
    const Finding *first = left;
    const Finding *second = right;

    if (first->at.line != second->at.line)
        return first->at.line - second->at.line;
    if (first->at.column != second->at.column)
        return first->at.column - second->at.column;
    return strcmp(first->message, second->message);
}

Findings lint_script(const char *text, const Target *target, const char *folder)
{
    size_t bom_length = text_bom_length(text);
    Lint lint = read_script(text + bom_length, target, folder);

    if (!check_siteless(&lint))
        run_all_rules(&lint);
    if (bom_length > 0)
        report_bom(&lint, bom_length);

    apply_disabling_comments(&lint);
    assert(every_rule_has_a_row(&lint.findings));
    if (lint.findings.count > 1)
        qsort(lint.findings.items, lint.findings.count, sizeof(Finding), compare_places);
    return lint.findings;
}

static Edits fixes_of(const Findings *findings)
{
    Edits fixes = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->replacement)
            edits_add(&fixes, finding->offset, finding->offset + finding->length,
                      finding->replacement);
    }
    return fixes;
}

const char *lint_fix(const char *text, const Target *target)
{
    for (int round = 0; round < FIXING_ROUNDS; round++) {
        Findings findings = lint_script(text, target, NULL);
        Edits fixes = fixes_of(&findings);
        if (fixes.count == 0)
            break;

        text = edits_apply(&fixes, text);
    }
    return text;
}
