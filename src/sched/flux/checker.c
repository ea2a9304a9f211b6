#include "sched/flux/lint.h"
#include "sched/flux/parts.h"

/* clang-format off */
static const LintRule rules[] = {
    {.name = "crlf", .meaning = "Flux converts them."},
    {.name = "late-directive", .meaning = "Flux refuses the script, even for a line in a here-document."},
    {.name = "misspelt-directive", .meaning = "Flux does not read `#Flux:`."},
    {.name = "mixed-prefix", .meaning = "Every Flux directive must start in the same way. `##flux:` does not switch one off."},
    {.name = "stray-word", .meaning = "Flux drops the rest of the line."},
    {.name = "unknown-option", .meaning = "`--fix` writes out abbreviations that Flux no longer takes."},
    {.name = "log-folder", .meaning = "Flux then fails the job without a log."},
    {.name = "working-folder", .meaning = "Flux takes a relative `--cwd` for missing."},

    {.name = "encoding", .check = flux_check_encoding,
     .meaning = "Flux takes only UTF-8."},
    {.name = "ignored-option", .check_directive = flux_check_shell_option, .stops_batch = true,
     .meaning = "Flux accepts any `-o` key, and ignores those that it does not know."},
    {.name = "bad-value", .check_directive = flux_check_begin},
    {.name = "bad-value", .check_directive = flux_check_dependency},
    {.name = "log-name", .check_directive = flux_check_log_name},
    {.name = "never-starts", .check_directive = flux_check_start},
    {.name = "conflict", .check = flux_check_sizes},
    {.name = "step-option", .check = flux_check_step_options},
    {.name = "step-settings", .meaning = "Inside a Flux job there is no queue."},
    {.name = "removed-command", .check = flux_check_removed_commands,
     .meaning = "`--fix` takes `mini` out of `flux mini run`."},
    {.name = "unfinished-steps", .check = flux_check_unfinished_steps,
     .meaning = "So is what `flux submit` started."},
    {.name = "hidden-failure", .check = flux_check_hidden_failures,
     .meaning = "`flux queue drain` succeeds even if the jobs that it waited for failed."},
    {.name = "fatal-signal", .check = flux_check_signal,
     .meaning = "Under `flux batch`, `--signal` shuts Flux down on the job's nodes: USR1 and USR2 on all but the first, and TERM, INT, HUP, QUIT and ALRM on all. `hpcgen submit` avoids that."},
    {0},
};
/* clang-format on */

/* --env and the like have a language of their own, in which `$NAME` is expanded. */
static bool takes_templates(const NativeOption *option)
{
    return option->role != ROLE_REQUEST;
}

static bool adds_up(const NativeOption *option)
{
    static const char *const lists[] = {"dependency", "requires", "require", NULL};
    return option->role != ROLE_REQUEST || text_is_among(option->name, lists);
}

const Checker flux_checker = {
    .rules = rules,

    .crlf_severity = WARNING,
    .crlf_effect = "Flux converts but a shell does not",
    .missing_folder_effect = "Flux fails the job",
    .missing_folder_always_fails = true,
    .needs_absolute_folder = true,
    .job_commands = (const char *const[]){"flux cancel", "flux jobs", NULL},
    .runs_inside_other_jobs = true,

    .why_unset = flux_why_unset,
    .fills_field = flux_fills_field,
    .check_lookalike = flux_check_lookalike,
    .takes_templates = takes_templates,
    .adds_up = adds_up,
    .check_partition = flux_check_partition,
};
