/* A job of several nodes whose script starts nothing on the others.
 *
 * Much can reach other nodes out of sight: another script, a program that calls a launcher, a
 * variable that holds one. So any sign of these keeps the rule quiet. */
#include "lint/checks.h"

#include "lint/commands.h"
#include "util/file.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>

/* clang-format off */
static const char *const signs_of_spreading[] = {
    "mpi-", "ibrun", "aprun", "jsrun", "charmrun", "ssh", "pdsh", "-np", "node", "host", "ntasks",
    "nprocs", "parallel", "launch", "distrib", "cluster", "dask", "ray ", "spark", "deepspeed",
    "horovod", "nextflow", "snakemake", "julia", "matlab", NULL};

/* These can start their own ranks on the job's nodes. A name may go on with a release. */
static const char *const self_starters[] = {
    "abaqus", "abq", "adf", "ams", "ansys", "ansysedt", "cfx5solve", "comsol", "ctest", "dalton",
    "dscf", "fluent", "g09", "g16", "jobex", "mapdl", "molpro", "orca", "pymolcas", "qchem",
    "ricc2", "ridft", "starccm+"};
/* clang-format on */

static bool starts_own_ranks(const char *word)
{
    const char *name = path_base(word);
    for (size_t i = 0; i < COUNT_OF(self_starters); i++) {
        if (!text_starts_with(name, self_starters[i]))
            continue;

        const char *rest = name + strlen(self_starters[i]);
        if (!*rest || isdigit((unsigned char)*rest))
            return true;
    }
    return false;
}

static bool may_hide_launcher(const ShellCommand *command)
{
    static const char *const shells[] = {"bash", "sh", "csh", "tcsh", "zsh", "eval", "make", NULL};
    const char *name = scan_command_name(command);
    if (!*name || command->place.is_text)
        return false;
    if (text_is_among(name, shells) || name[0] == '$' || strcasestr(name, "run"))
        return true;

    /* What a script sources is mostly its set-up. */
    if (text_equal(name, "source") || text_equal(name, ".") || command_is_housekeeping(command))
        return false;
    for (size_t i = command->name; i < command->count; i++) {
        const char *word = command->words[i].text;
        if (starts_own_ranks(word) || (text_ends_with(word, "sh") && strchr(word, '.')))
            return true;
    }
    return false;
}

static bool is_set_up(const ShellCommand *command)
{
    return command_is_housekeeping(command) || command_is(command, "source") ||
           command_is(command, ".");
}

/* The script's code, without the commands that only print or prepare. */
static const char *working_code(const Lint *lint)
{
    static const char *const idle[] = {"cd", "echo", "hostname", "mkdir", "printf", NULL};
    char *code = script_code(lint);

    for (size_t i = 0; i < lint->scan.command_count; i++) {
        const ShellCommand *command = &lint->scan.commands[i];
        size_t start = command->words[0].start;
        if (text_is_among(scan_command_name(command), idle))
            memset(code + start, ' ', command->words[command->count - 1].end - start);
    }
    return code;
}

/* Also in a text that the script prints, and then runs. */
static bool mentions_launcher(const char *code)
{
    for (const Launcher *const *each = launchers_all(); *each; each++)
        if ((*each)->programs && has_any_part(code, (*each)->programs))
            return true;
    return false;
}

void check_idle_nodes(Lint *lint)
{
    const Request *request = &lint->import.request;
    Number nodes = number_limit(request->nodes, request->ntasks);
    if (request->nodes < 2 || nodes < 2 || lint->launch_count > 0 || lint->header.components > 1)
        return;

    bool has_work = false;
    for (size_t i = 0; i < lint->scan.command_count; i++) {
        if (may_hide_launcher(&lint->scan.commands[i]))
            return;
        has_work = has_work || !is_set_up(&lint->scan.commands[i]);
    }

    const char *code = script_code(lint);
    if (!has_work || mentions_launcher(code) || mentions_job_command(lint, code))
        return;

    if (!has_any_part(working_code(lint), signs_of_spreading))
        lint_report(lint, "idle-nodes", WARNING, lint_origin(lint, OPTION(nodes))->at,
                    "the script runs on the first of these %lld nodes, and calls no launcher such "
                    "as %s; unless its program does, the others stay idle",
                    nodes, launcher_command(lint->scheduler->launcher));
}
