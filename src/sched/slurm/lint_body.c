/* What srun and the batch shell do not get from the header. */
#include "sched/slurm/lint.h"

#include "job/flow.h"
#include "lint/commands.h"
#include "sched/header.h"
#include "util/mem.h"

#include <string.h>

/* The header's --export, if it would leave srun's tasks without the script's variables. */
static const Directive *narrow_export(const Lint *lint)
{
    const Directive *export = lint_directive(lint, "export");
    if (!export || strcasestr(export->value, "ALL") || strstr(lint->text, "SLURM_EXPORT_ENV"))
        return NULL;
    return export;
}

/* Only the first line with such a fault is reported, since the others mostly have it too. */
void slurm_check_step_settings(Lint *lint)
{
    const Directive *export = narrow_export(lint);
    bool needs_cpus =
        lint->import.request.cpus_per_task > 1 && !strstr(lint->text, "SRUN_CPUS_PER_TASK");

    for (size_t i = 0; i < lint->launch_count; i++) {
        const LaunchLine *line = &lint->launches[i].line;
        if (!launch_is_own(&lint->launches[i]) || line->uncertain || line->opaque)
            continue;

        Position at = lint_position(lint, line->span.start);
        bool lacks_variables = export && !line_option(line, "export");
        bool lacks_cpus =
            needs_cpus && !line->step.cpus_per_task.word && launch_does_work(&lint->launches[i]);
        if (lacks_variables)
            lint_report(lint, "step-settings", WARNING, at,
                        "--export=%s carries on into srun, whose tasks then lack this script's "
                        "modules and PATH; add --export=ALL",
                        export->value);
        if (lacks_cpus)
            lint_report(
                lint, "step-settings", WARNING, at,
                "in Slurm 22.05 and 23.02, srun does not inherit --cpus-per-task; repeat it here");
        if (lacks_variables || lacks_cpus)
            return;
    }
}

/* The script may change or unset the variable in which srun finds the header's count. */
static bool changes_task_count(const Lint *lint)
{
    return strstr(lint->text, "SLURM_NTASKS=") || script_calls(lint, "unset");
}

/* The tasks that the line seems to ask for; UNSET if that cannot be told. */
static Number tasks_meant(const Step *step, const Allocation *job)
{
    Number per_node = quantity_count(step->tasks_per_node);
    Number nodes = step->nodes.word ? quantity_count(step->nodes) : job->nodes;
    return per_node > 0 && nodes > 0 ? multiply(per_node, nodes) : UNSET;
}

/* Only the first line is reported. */
void slurm_check_inherited_tasks(Lint *lint)
{
    const Allocation *job = &lint->job;
    for (size_t i = 0; i < lint->launch_count && lint->header.components == 1; i++) {
        const Launch *launch = &lint->launches[i];
        const Step *step = &launch->line.step;
        if (!launch_is_own(launch) || launch->line.uncertain || launch->line.opaque ||
            launch->is_for_other_job || step->elsewhere || step->tasks.word)
            continue;

        /* If Slurm chooses the nodes, it puts small tasks together. */
        Number meant = tasks_meant(step, job);
        bool share_nodes = !is_set(job->nodes) && !step->nodes.word && job->tasks > 1 &&
                           !is_set(job->cpus_per_task) && !lint->import.asks_gpus &&
                           quantity_count(step->tasks_per_node) == 1;
        if (!exceeds(job->tasks, meant) && !share_nodes)
            continue;

        if (!changes_task_count(lint))
            lint_report(lint, "step-copies", WARNING, command_position(lint, launch->command),
                        "%ssrun takes the header's count of %lld tasks, and then ignores "
                        "--ntasks-per-node; add --ntasks=%s",
                        step->nodes.word ? "in older releases, " : "", job->tasks,
                        is_set(meant) ? text_format("%lld", meant) : "$SLURM_JOB_NUM_NODES");
        return;
    }
}

/* Each is set only with one of its options, of which the first is the usual one. */
static const struct {
    const char *name;
    const char *options[6];
} optional_variables[] = {
    {"SLURM_NTASKS",
     {"ntasks", "ntasks-per-node", "tasks-per-node", "ntasks-per-gpu", "gpus-per-task"}},
    {"SLURM_NPROCS",
     {"ntasks", "ntasks-per-node", "tasks-per-node", "ntasks-per-gpu", "gpus-per-task"}},
    {"SLURM_NTASKS_PER_NODE", {"ntasks-per-node", "tasks-per-node"}},
    {"SLURM_NTASKS_PER_SOCKET", {"ntasks-per-socket"}},
    {"SLURM_NTASKS_PER_CORE", {"ntasks-per-core"}},
    {"SLURM_NTASKS_PER_GPU", {"ntasks-per-gpu"}},
    {"SLURM_CPUS_PER_TASK", {"cpus-per-task", "tres-per-task"}},
    {"SLURM_CPUS_PER_GPU", {"cpus-per-gpu"}},
    {"SLURM_GPUS", {"gpus"}},
    {"SLURM_GPUS_PER_NODE", {"gpus-per-node"}},
    {"SLURM_GPUS_PER_TASK", {"gpus-per-task", "tres-per-task"}},
    {"SLURM_MEM_PER_GPU", {"mem-per-gpu"}},
};

static bool header_has_any(const Lint *lint, const char *const *options)
{
    for (; *options; options++)
        if (lint_directive(lint, *options))
            return true;
    return false;
}

const char *slurm_why_unset(const Lint *lint, const char *name)
{
    if (lint->header.components > 1)
        return NULL;

    /* With neither option, the site's default sets one of these. */
    if (text_equal(name, "SLURM_MEM_PER_NODE") && lint_directive(lint, "mem-per-cpu"))
        return "with --mem-per-cpu";
    if (text_equal(name, "SLURM_MEM_PER_CPU") && lint_directive(lint, "mem"))
        return "with --mem";

    for (size_t i = 0; i < COUNT_OF(optional_variables); i++) {
        const char *const *options = optional_variables[i].options;
        if (text_equal(name, optional_variables[i].name) && !header_has_any(lint, options))
            return text_format("unless --%s is given", options[0]);
    }
    return NULL;
}

/* The last trap for the signal, if it does anything; else NULL. */
static const ShellCommand *working_trap(const Lint *lint, const char *signal)
{
    static const char *const no_action[] = {"", ":", "-", "true", NULL};
    const char *number = text_format("%d", flow_signal_number(signal));

    const ShellCommand *trap = NULL;
    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        ShellScan alone = {.commands = &lint->scan.commands[i], .command_count = 1};
        if (scan_traps(&alone, signal) || scan_traps(&alone, number))
            trap = text_is_among(command_argument(command, 1), no_action) ? NULL : command;
    }
    return trap;
}

void slurm_check_lost_signal(Lint *lint)
{
    const Directive *directive = lint_directive(lint, "signal");
    Flow flow = {0};
    Error ignored;
    if (!directive || header_script_signal(&lint->header) ||
        !flow_parse_signal(directive->value, &flow, &ignored))
        return;

    if (working_trap(lint, flow.signal) && !text_mentions(script_code(lint), "srun"))
        lint_report(lint, "lost-signal", WARNING, directive->value_at,
                    "this goes only to srun's tasks, so the script's trap does not get it; write "
                    "--signal=B:%s",
                    directive->value);
}

/* The script's shell gets a chance to run a trap while the work goes on. */
static bool may_run_trap_in_time(const Lint *lint)
{
    const ShellScan *scan = &lint->scan;
    for (size_t i = 0; i < scan->block_count; i++)
        if (scan->blocks[i].kind == BLOCK_LOOP)
            return true;
    return script_has_background(lint);
}

/* With `B:`, nothing but the shell gets the signal, so the command that it waits for runs on. */
void slurm_check_late_trap(Lint *lint)
{
    const char *signal = header_script_signal(&lint->header);
    if (!signal || may_run_trap_in_time(lint))
        return;

    const ShellCommand *trap = working_trap(lint, signal);
    if (trap)
        lint_report(lint, "late-trap", WARNING, command_position(lint, trap),
                    "the shell runs this only after its present command has ended; start the "
                    "program with '&', and then 'wait'");
}
