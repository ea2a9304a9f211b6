/* Lines that srun refuses, and commands that Slurm no longer has. */
#include "sched/slurm/lint.h"

#include "lint/commands.h"
#include "lint/step_options.h"
#include "sched/slurm/header.h"
#include "sched/slurm/values.h"
#include "util/size.h"

/* Beside those that sbatch refuses too. */
static const RefusedPair srun_pairs[] = {
    {"exact", "whole", NULL},      {"exclusive", "overlap", NULL}, {"relative", "nodelist", NULL},
    {"relative", "exclude", NULL}, {"pty", "output", NULL},        {"pty", "error", NULL},
    {"pty", "input", NULL},        {"quiet", "verbose", NULL},     {0},
};

static void refuse_pairs(Header *options, const RefusedPair *pairs)
{
    for (const RefusedPair *pair = pairs; pair->one; pair++) {
        const Directive *later = slurm_find_pair(options, 0, pair);
        if (later)
            header_refuse(options, "conflict", later->at, "%s", slurm_pair_refusal(pair, "srun"));
    }
}

/* srun's value may be left out only where it is attached, so `-K 1` runs a program named 1. */
static void refuse_number_as_program(Header *options, const Word *program)
{
    Number number;
    if (options->count > 0 && options->fault_count == 0 && count_parse(program->text, &number))
        header_refuse(options, "bad-value", program->at,
                      "srun takes '%s' for the program; it is not the value of --%s", program->text,
                      options->directives[options->count - 1].option->name);
}

/* Unlike sbatch, srun takes `--nodes=0`. */
static void allow_no_nodes(Header *options)
{
    for (size_t i = 0; i < options->count; i++) {
        Directive *option = &options->directives[i];
        if (text_equal(option->value, "0") && text_equal(option->option->name, "nodes"))
            option->value = NULL;
    }
}

/* srun reads `-np 4` as `-n p`. */
static bool refuse_mpirun_count(Header *options)
{
    const Directive *tasks = header_find(options, 0, "ntasks");
    if (!tasks || !text_equal(tasks->value, "p"))
        return false;

    HeaderFault *fault =
        header_refuse(options, "unknown-option", tasks->at, "'-np' is mpirun's; write -n");
    header_offer_fix(fault, "-np", "-n");
    return true;
}

/* UNSET if the option is not given, or is not a plain size. */
static Mebibytes memory_of(const Directive *option)
{
    const char *text = option ? slurm_read_size(option->value) : NULL;
    if (!text)
        return UNSET;

    Request request = request_empty();
    Error ignored;
    return request_set(&request, OPTION(mem), text, &ignored) ? request.mem : UNSET;
}

/* A size of 0 stands for all that there is. */
static void check_memory(Lint *lint, const ShellCommand *command, const Header *options)
{
    const Directive *asked = header_find(options, 0, "mem");
    if (!asked || header_find(options, 0, "jobid") || lint->header.components > 1)
        return;

    Mebibytes held = lint->import.request.mem;
    if (held > 0 && memory_of(asked) > held)
        lint_report(lint, "step-too-large",
                    scan_is_optional(&lint->scan, &command->place) ? WARNING : ERROR, asked->at,
                    "this asks for %s on a node, and the job has %s", asked->value,
                    size_text(held));
}

static void check_part(Lint *lint, const ShellCommand *command, size_t first)
{
    Header options = {.scheduler = lint->scheduler, .components = 1};
    Words words = step_words(lint, command, first);
    const Word *program = slurm_read_srun_options(&options, &words);

    allow_no_nodes(&options);
    if (!refuse_mpirun_count(&options))
        step_judge_values(&options);
    if (program)
        refuse_number_as_program(&options, program);
    if (options.count > 1) {
        refuse_pairs(&options, slurm_refused_pairs);
        refuse_pairs(&options, srun_pairs);
    }
    step_report_faults(lint, &options);
    check_memory(lint, command, &options);
}

/* Each part of a heterogeneous step has options of its own. */
static void check_line(Lint *lint, const ShellCommand *command)
{
    ShellCommand part = *command;
    size_t first = command->name + 1;

    for (size_t end = first; end <= command->count && !lint_is_full(lint); end++) {
        if (end < command->count && !text_equal(command->words[end].text, ":"))
            continue;

        part.count = end;
        if (first < end && command->words[first].text[0] == '-')
            check_part(lint, &part, first);
        first = end + 1;
    }
}

void slurm_check_srun_options(Lint *lint)
{
    if (scan_defines(&lint->scan, "srun"))
        return;

    for (size_t i = 0; i < lint->scan.command_count; i++)
        if (command_is(&lint->scan.commands[i], "srun"))
            check_line(lint, &lint->scan.commands[i]);
}

void slurm_check_removed_commands(Lint *lint)
{
    static const RemovedCommand removed[] = {
        {.words = {"srun_cr"}, .since = "19.05"},
        {.words = {"smap"}, .since = "20.02", .instead = "sinfo"},
        {.words = {"scontrol", "checkpoint"}, .since = "20.02"},
        {.words = {NULL}},
    };
    check_removed_commands(lint, removed);
}
