/* What works in a script of one's own, and would go wrong in silence as hpcgen starts it. */
#include "dispatch/preflight.h"

#include "port/dialect.h"
#include "sched/job_script.h"
#include "shell/scan.h"
#include "transport/files.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

#define OWN_INDEX "HPCGEN_ARRAY_INDEX"

static const char *const shells[] = {"bash", "sh", "dash", "zsh", "ksh", NULL};

/* The file whose code the command runs. */
typedef struct {
    const char *name;
    /* "" if it is not there, or is no text. */
    const char *text;
    bool is_shell;
} CodeFile;

/* A launcher inside the program */

/* As in `MPI="mpirun -np 4"; $MPI ./prog`, or `${MPI:-mpirun} ./prog`. */
static const char *launcher_in_variable(const ShellScan *scan, const char *word)
{
    if (word[0] != '$')
        return NULL;

    const char *start = word + strspn(word, "${");
    const char *name = text_copy(start, scan_name_length(start));
    const char *rest = start + strlen(name);
    if (text_starts_with(rest, ":-"))
        return launcher_first_program(text_replace(rest + strlen(":-"), "}", " "));

    for (size_t i = 0; i < scan->command_count; i++) {
        const ShellCommand *command = &scan->commands[i];
        const char *value = scan_assigned(command, scan_assignment_count(command), name);
        if (value && launcher_first_program(value))
            return launcher_first_program(value);
    }
    return NULL;
}

/* NULL if it calls none. */
static const char *called_launcher(const CodeFile *file)
{
    if (!file->is_shell)
        return NULL;

    const char *launcher = launcher_first_program(file->text);
    ShellScan scan = scan_script(file->text);
    for (size_t i = 0; i < scan.command_count && !launcher; i++) {
        const ShellCommand *command = &scan.commands[i];
        if (command->name < command->count && !command->place.is_text)
            launcher = launcher_in_variable(&scan, command->words[command->name].text);
    }
    return launcher;
}

/* For a lone task that the launcher starts, and that so holds all of the job's step. */
static bool check_lone_task(const Plan *plan, const CodeFile *file, Error *error)
{
    const char *program = plan->request.command.items[0];
    const char *inner = launcher_is_program(program) ? program : called_launcher(file);

    const Launcher *launcher = launcher_of_program(inner);
    if (!launcher || !launcher->waits_for_free_cpus)
        return true;
    return FAIL(error, STATUS_USAGE,
                "hpcgen starts the task with %s, so another %s inside it would wait for ever\n"
                "  run your own line with --run, or your own script with --batch",
                plan_line_launcher(plan)->name, inner);
}

/* With --launcher, the user has said how the program is to be started. */
static bool may_launch_twice(const Plan *plan)
{
    return preflight_starts_each_task(plan) && !plan->request.launcher;
}

static bool check_own_launcher(const Plan *plan, const CodeFile *file, Error *error)
{
    if (!may_launch_twice(plan))
        return true;

    const char *program = plan->request.command.items[0];
    if (plan->tasks == 1)
        return check_lone_task(plan, file, error);
    if (launcher_is_program(program))
        return FAIL(error, STATUS_USAGE,
                    "hpcgen starts the %lld tasks, and %s in each would start them all again\n"
                    "  leave it out, and name it with --launcher if it is not the site's own\n"
                    "  or run your own line once, with --run",
                    plan->tasks, program);

    const char *launcher = called_launcher(file);
    if (!launcher)
        return true;

    const char *quoted = shell_quote(file->name);
    return FAIL(error, STATUS_USAGE,
                "%s calls %s, so starting it for each of %lld tasks would start them all %lld "
                "times\n"
                "  to run it once: --batch %s\n"
                "  to start it for each task: --launcher %s %s",
                quoted, launcher, plan->tasks, plan->tasks, quoted, plan->launcher->name,
                shell_join(&plan->request.command));
}

/* A scheduler's variable for the index of an array */

/* Those of every scheduler but `except`, which may be NULL. */
static Strings index_variables(const Scheduler *except)
{
    Strings names = {0};
    for (size_t i = 0; schedulers[i]; i++) {
        const Dialect *dialect = schedulers[i]->dialect;
        if (!dialect || schedulers[i] == except)
            continue;
        for (const char *const *name = dialect->variables[MEANS_ARRAY_INDEX]; *name; name++)
            strings_add(&names, *name);
    }
    return names;
}

static bool may_lack_index(const Plan *plan)
{
    return plan->members.count > 0 && !plan->request.force;
}

static bool is_set_by_options(const Request *request, const char *name)
{
    return text_mentions(strings_join(&request->env, "\n"), name);
}

/* Code that knows hpcgen's variable, or the one that the job has, is taken to look for several. */
static bool check_index_is_set(const Plan *plan, const char *name, const char *code, Error *error)
{
    if (!may_lack_index(plan) || text_mentions(code, OWN_INDEX))
        return true;

    Strings all = index_variables(NULL);
    Strings unset = index_variables(plan_is_array(plan) ? plan->site->scheduler : NULL);
    const char *missing = NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (!text_mentions(code, all.items[i]))
            continue;
        if (!strings_contain(&unset, all.items[i]) ||
            is_set_by_options(&plan->request, all.items[i]))
            return true;
        missing = all.items[i];
    }

    if (!missing)
        return true;
    return FAIL(error, STATUS_USAGE,
                "%s reads $%s, which %s does not have\n"
                "  add --env '%s={index}', or read $" OWN_INDEX,
                name, missing, plan->packed ? "a packed case" : "a job on this site", missing);
}

/* A word with a space in it is taken for code, which the program may give to a shell. */
static bool check_index_is_filled(const char *word, Error *error)
{
    if (strpbrk(word, " \t\n"))
        return true;

    Strings names = index_variables(NULL);
    for (size_t i = 0; i < names.count; i++) {
        const char *fixed = text_replace(word, text_format("${%s}", names.items[i]), "{index}");
        fixed = text_replace(fixed, text_format("$%s", names.items[i]), "{index}");
        if (!text_equal(fixed, word))
            return FAIL(error, STATUS_USAGE,
                        "no shell expands %s, so the job would get that very text\n"
                        "  write %s, or keep the text with --force",
                        shell_quote(word), shell_quote(fixed));
    }
    return true;
}

bool preflight_index_words(const Plan *plan, Error *error)
{
    const Request *request = &plan->request;
    if (!may_lack_index(plan))
        return true;

    Strings words = strings_copy(&request->env);
    if (request->output)
        strings_add(&words, request->output);
    if (request->error)
        strings_add(&words, request->error);

    /* What follows `sh -c` is code. */
    const char *const *command = request->command.items;
    for (size_t i = 0; i < request->command.count; i++) {
        if (i > 0 && text_is_among(path_base(command[i - 1]), shells) && command[i][0] == '-')
            break;
        strings_add(&words, command[i]);
    }

    for (size_t i = 0; i < words.count; i++)
        if (!check_index_is_filled(words.items[i], error))
            return false;
    return true;
}

/* The user's shell code */

/* hpcgen_run learns from the function `read` which pipes it must leave alone. */
static bool check_plain_read(const Plan *plan, const char *name, const char *code, Error *error)
{
    if (plan->request.force || !text_mentions(code, "hpcgen_run"))
        return true;

    static const char *const bypasses[] = {"builtin read", "command read"};
    for (size_t i = 0; i < COUNT_OF(bypasses); i++)
        if (text_mentions(code, bypasses[i]))
            return FAIL(error, STATUS_USAGE,
                        "%s has '%s', so hpcgen_run could swallow a pipe that a loop is reading\n"
                        "  write plain 'read', or keep it with --force",
                        name, bypasses[i]);
    return true;
}

static bool check_code(const Plan *plan, const char *name, const char *code, Error *error)
{
    return check_index_is_set(plan, name, code, error) && check_plain_read(plan, name, code, error);
}

/* The program */

static bool is_interpreter(const char *program)
{
    static const char *const others[] = {"Rscript", "julia", "perl", NULL};
    const char *name = path_base(program);
    return text_is_among(name, shells) || text_is_among(name, others) ||
           text_starts_with(name, "python");
}

/* Of `bash -e job.sh`, the script; of anything else, the program. */
static size_t file_position(const Strings *command)
{
    if (!is_interpreter(command->items[0]))
        return 0;

    for (size_t i = 1; i < command->count; i++)
        if (command->items[i][0] != '-')
            return i;
    return 0;
}

static bool read_code_file(const Plan *plan, const Route *route, const char *folder,
                        const char *program_text, CodeFile *file, Error *error)
{
    const Strings *command = &plan->request.command;
    size_t position = file_position(command);
    *file = (CodeFile){.name = command->items[position], .text = program_text};

    if (position > 0 || !program_text) {
        bool is_on_path = position == 0 && !strchr(file->name, '/');
        const char *path = is_on_path ? file->name : path_join(folder, file->name);
        FileFacts facts;
        if (!files_inspect(route, path, is_on_path, &facts, error))
            return false;
        file->text = buffer_text(&facts.start);
    }

    if (position > 0)
        file->is_shell = text_is_among(path_base(command->items[0]), shells);
    else
        file->is_shell = scan_is_shell_script(file->text);
    return true;
}

bool preflight_habits(const Plan *plan, const Route *route, const char *folder,
                      const char *program_text, Error *error)
{
    const Request *request = &plan->request;
    if (request->run)
        return check_code(plan, "--run", request->run, error);
    if (request->script)
        return request->script->generated ||
               check_code(plan, shell_quote(request->batch), request->script->text, error);

    bool has_program = request->command.count > 0 && !request_any_payload(request);
    if (!has_program || (!may_launch_twice(plan) && !may_lack_index(plan)))
        return true;

    CodeFile file;
    return read_code_file(plan, route, folder, program_text, &file, error) &&
           check_own_launcher(plan, &file, error) &&
           check_index_is_set(plan, shell_quote(file.name), file.text, error);
}
