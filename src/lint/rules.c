#include "lint/rules.h"

#include "lint/checks.h"
#include "util/mem.h"

#include <assert.h>

/* A row with no function names a fault that any scheduler can have, but that only its own reader or
 * checker can find. Without a checker, a scheduler has no `late-directive`, for example. */
/* clang-format off */
const LintRule lint_common_rules[] = {
    {.name = "bom",
     .meaning = "A byte order mark hides `#!`. Fixed by `--fix`."},
    {.name = "crlf", .check = check_line_ends, .without_directives = true,
     .meaning = "Windows line ends. Fixed by `--fix`."},
    {.name = "shebang", .check = check_shebang,
     .meaning = "The file must start with `#!` and an interpreter that exists. `--fix` removes blanks before it."},
    /* It calls the checker's check_lookalike, which reports the next two. */
    {.check = check_lookalikes, .without_directives = true},
    {.name = "late-directive", .stops_batch = true,
     .meaning = "A directive below the header."},
    {.name = "misspelt-directive", .stops_batch = true,
     .meaning = "A directive whose first word is misspelt is a comment. Fixed by `--fix`."},
    {.name = "pasted-character", .check = check_pasted_characters, .stops_batch = true,
     .meaning = "A dash, quote or space from a web page or a word processor. Fixed by `--fix`."},
    {.name = "variable-in-directive", .check_directive = check_expansion, .stops_batch = true,
     .meaning = "`$NAME`, backquotes and `~` are not expanded in a directive."},
    {.name = "placeholder", .check_directive = check_placeholder, .stops_batch = true,
     .meaning = "A value such as `<account>` or `YOUR_ACCOUNT` was copied from documentation and not filled in."},
    {.name = "plugin-option", .check_directive = check_plugin_option,
     .meaning = "The scheduler has this option only where the site has installed a plugin, such as Pyxis, Shifter, EAR or uenv."},
    {.name = "missing-value", .check_directive = check_swallowed_option, .stops_batch = true,
     .meaning = "An option lacks its value."},
    /* All that the reader found, such as the next four, unless a row above has said it better. */
    {.check = check_header_faults},
    {.name = "stray-word",
     .meaning = "A word that is neither an option nor a value."},
    {.name = "unclosed-quote",
     .meaning = "A quote is not closed."},
    {.name = "unknown-option",
     .meaning = "The scheduler has no such option, or the abbreviation could mean several."},
    {.name = "bad-value", .stops_batch = true,
     .meaning = "The scheduler refuses or misreads the value. `--fix` corrects times and sizes that have one meaning."},
    {.name = "repeated-option", .check = check_repeats,
     .meaning = "Only the last of two different values counts."},
    {.name = "conflict", .check = check_signal_time,
     .meaning = "Options that the scheduler refuses together, or of which it ignores one."},
    {.name = "never-starts", .stops_batch = true,
     .meaning = "The job is accepted, and then is held, waits for years, or is not submitted at all."},
    {.name = "log-folder", .check = check_log_folders,
     .meaning = "The log's folder is missing, also after `%x` or the like is expanded."},
    {.name = "log-folder", .check = check_step_log_folders},
    {.name = "log-name",
     .meaning = "A pattern that this scheduler does not expand, or one log for all members of an array."},
    {.name = "working-folder", .check = check_working_folder,
     .meaning = "If its working folder is missing, the job runs in /tmp and succeeds."},
    {.name = "gpu-masks", .check = check_gpu_masks,
     .meaning = "`ROCR_VISIBLE_DEVICES` and a second mask filter twice, which can hide every GPU."},
    {.name = "step-option",
     .meaning = "The launcher refuses an option, a value or a combination on its line. `--fix` corrects what it would in the header."},
    {.name = "step-option", .check = check_launched_programs,
     .meaning = "It also takes `NAME=VALUE` for the program, before which `--fix` writes `env`."},
    {.name = "removed-command",
     .meaning = "The scheduler no longer has this command."},
    {.name = "step-too-large", .check = check_step_sizes,
     .meaning = "A launcher is asked for more nodes, CPUs or GPUs than the job has."},
    {.name = "step-copies", .check = check_step_copies,
     .meaning = "A launcher starts several copies of what seems meant to run once: it has CPUs for a task and no count of tasks, or its program is mpirun."},
    {.name = "early-rank", .check = check_early_ranks,
     .meaning = "The script's own shell expands a task's rank, so all tasks get the same."},
    {.name = "loop-input", .check = check_loop_input,
     .meaning = "A launcher inside `while read` takes the rest of the loop's input."},
    {.name = "unfinished-steps", .check = check_background_work,
     .meaning = "Work that was started with `&` is killed when the script ends without a `wait`."},
    {.name = "idle-nodes", .check = check_idle_nodes,
     .meaning = "The job has several nodes, and the script calls no launcher."},
    {.name = "idle-nodes", .check = check_node_launchers,
     .meaning = "torchrun and `accelerate launch --multi_gpu` do not count, since they have to be started on each node."},
    {.name = "unfilled-blank", .check = check_body_blanks,
     .meaning = "A command still has a blank such as `<input file>`, `/path/to/data`, `YOUR_DIR` or `{{rate}}`."},
    {.name = "unfilled-blank", .check = check_blank_words},
    {.name = "broken-continuation", .check = check_continuations,
     .meaning = "A blank or a comment follows the `\\` that was to continue a line. `--fix` removes blanks if the next line starts with an option."},
    {.name = "plain-shell", .check = check_plain_shell,
     .meaning = "Under dash, `module` and `source` are missing. `#!/bin/sh` counts only with a site, and where this machine's sh is not bash."},
    {.name = "step-settings",
     .meaning = "A step does not get what the header gave."},
    {.name = "untrapped-signal", .check = check_trap,
     .meaning = "`--signal` reaches the script's shell, which dies of it unless it has a trap."},
    {.name = "unset-variable", .check = check_variables,
     .meaning = "The variable is another scheduler's, or is not set in a batch script with this header."},
    {.name = "script-path", .check = check_script_path,
     .meaning = "`$0` is a copy in the scheduler's own folder, so nothing can be found beside it."},

    /* site.c reports these, after every row has run. */
    {.name = "other-scheduler",
     .meaning = "The site runs another scheduler, or the script is for one that hpcgen does not submit to. The message says if `hpcgen port` converts it."},
    {.name = "site-limit",
     .meaning = "The request is past a limit of the site's profile."},
    {.name = "site-required",
     .meaning = "The site needs an account, partition, QOS or time that the script does not give."},
    {.name = "site-forbidden",
     .meaning = "The site rejects this option."},

    /* disable.c reports this. */
    {.name = "unknown-rule",
     .meaning = "A `# hpcgen disable=` comment names no rule."},
    {0},
};
/* clang-format on */

bool lint_rule_ends_table(const LintRule *row)
{
    return !row->name && !row->check && !row->check_directive;
}

static void add_row(RuleList *list, const LintRule *row)
{
    for (size_t i = 0; i < list->count; i++) {
        LintRule *listed = &list->items[i];
        if (text_equal(listed->name, row->name)) {
            if (row->meaning)
                listed->meaning = text_format("%s %s", listed->meaning, row->meaning);
            listed->stops_batch = listed->stops_batch || row->stops_batch;
            return;
        }
    }

    assert(row->meaning && "a name's first row says what it means");
    APPEND(list->items, list->count, *row);
}

static void add_rows(RuleList *list, const LintRule *rows)
{
    for (const LintRule *row = rows; !lint_rule_ends_table(row); row++)
        if (row->name)
            add_row(list, row);
}

RuleList lint_all_rules(void)
{
    RuleList list = {0};
    add_rows(&list, lint_common_rules);
    for (size_t i = 0; schedulers[i]; i++)
        if (schedulers[i]->checker)
            add_rows(&list, schedulers[i]->checker->rules);
    return list;
}

const LintRule *lint_rule_named(const RuleList *rules, const char *name)
{
    for (size_t i = 0; i < rules->count; i++)
        if (text_equal(rules->items[i].name, name))
            return &rules->items[i];
    return NULL;
}
