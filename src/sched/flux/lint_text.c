/* Faults of a Flux script outside its directives. */
#include "sched/flux/lint.h"

#include "sched/flux/header.h"
#include "util/mem.h"

#include <string.h>
#include <strings.h>

void flux_check_encoding(Lint *lint)
{
    if (!text_is_utf8(lint->text))
        lint_report(lint, "encoding", ERROR, (Position){.line = 1, .column = 1},
                    "Flux refuses a script that is not UTF-8");
}

/* Every directive must start as the first one does. */
static const char *sentinel_in_use(const Lint *lint)
{
    if (lint->header.line_count == 0)
        return "#flux:";

    const char *first = lint_line(lint, lint->header.lines[0]);
    return text_copy(first, flux_sentinel_length(first));
}

/* Where the options start, if the line is `#Flux -N 2` or the like; else NULL. */
static const char *options_after_slip(const char *line)
{
    if (line[0] != '#' || flux_sentinel_length(line) > 0)
        return NULL;

    const char *word = line[1] == ' ' ? line + 2 : line + 1;
    if (strncasecmp(word, "flux", strlen("flux")) != 0)
        return NULL;

    const char *word_end = word + strlen("flux");
    const char *options = word_end + strspn(word_end, " \t:");
    if (options == word_end || !lookalike_starts_option(options))
        return NULL;

    /* These are a command that is commented out. */
    if (text_starts_with(options, "--parent") || text_starts_with(options, "--help"))
        return NULL;
    return options;
}

void flux_check_lookalike(Lint *lint, const Lookalike *line)
{
    const char *options = line->first_command ? NULL : options_after_slip(line->text);
    if (!options)
        return;

    const char *sentinel = sentinel_in_use(lint);
    Finding *finding = lint_report(
        lint, "misspelt-directive", ERROR, (Position){.line = line->number, .column = 1},
        "Flux reads only '%s', and takes this line for a comment", sentinel);
    finding_offer_fix(finding, lint_offset(lint, line->text), (size_t)(options - line->text),
                      text_format("%s ", sentinel));
}

const char *flux_why_unset(const Lint *lint, const char *name)
{
    static const char *const only_in_tasks[] = {"FLUX_JOB_ID",     "FLUX_JOB_SIZE",
                                                "FLUX_JOB_NNODES", "FLUX_JOB_TMPDIR",
                                                "FLUX_TASK_RANK",  NULL};
    (void)lint;
    return text_is_among(name, only_in_tasks) ? "in a Flux batch script" : NULL;
}

bool flux_fills_field(const char *name)
{
    static const char *const tags[] = {"id",   "jobid", "name", "nnodes", "node",   "ntasks",
                                       "rank", "size",  "task", "taskid", "tmpdir", NULL};
    return text_is_among(text_copy(name, strcspn(name, ".")), tags);
}
