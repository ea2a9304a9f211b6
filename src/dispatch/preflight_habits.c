/* What works in a script of one's own, and would go wrong in silence as hpcgen starts it. */
#include "dispatch/preflight.h"

#include "dispatch/code_file.h"
#include "job/tags.h"
#include "port/dialect.h"
#include "shell/scan.h"
#include "util/shell.h"

#include <string.h>

#define OWN_INDEX "HPCGEN_ARRAY_INDEX"

static const char *code_name(const CodeFile *file)
{
    return file->name ? shell_quote(file->name) : "the shell code";
}

/* A launcher inside the program */

/* The launcher that the program is or calls, if it would wait for CPUs that are held; or NULL. */
static const char *waiting_launcher(const CodeFile *file)
{
    const char *inner =
        launcher_is_program(file->program) ? file->program : code_file_launcher(file);

    const Launcher *launcher = launcher_of_program(inner);
    return launcher && launcher->waits_for_free_cpus ? inner : NULL;
}

/* The workers hold all of the job's CPUs. --force is for a call that the cases never reach. */
static bool check_packed_case(const Plan *plan, const CodeFile *file, Error *error)
{
    const char *inner = waiting_launcher(file);
    if (!inner || plan->request.force)
        return true;
    return FAIL(error, STATUS_USAGE,
                "a packed case is one task with its own CPUs already, so %s inside it would wait "
                "for ever\n"
                "  leave out %s, or --pack; if the cases never reach that line, give --force",
                inner, inner);
}

/* For a lone task that the launcher starts, and that so holds all of the job's step. */
static bool check_lone_task(const Plan *plan, const CodeFile *file, Error *error)
{
    const char *inner = waiting_launcher(file);
    if (!inner)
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

/* The job has one task on each node, which is what such a launcher needs. */
static bool has_launcher_for_each_node(const Plan *plan, const CodeFile *file)
{
    if (plan->tasks == 1 || plan->tasks != plan->nodes)
        return false;

    const char *code = file->is_shell ? file->text : "";
    if (launcher_is_program(file->program))
        code = shell_join(&plan->request.command);
    return launcher_joins_nodes(code, plan->nodes);
}

static bool check_own_launcher(const Plan *plan, const CodeFile *file, Error *error)
{
    if (plan->packed)
        return check_packed_case(plan, file, error);
    if (!may_launch_twice(plan) || has_launcher_for_each_node(plan, file))
        return true;

    if (plan->tasks == 1)
        return check_lone_task(plan, file, error);
    if (launcher_is_program(file->program))
        return FAIL(error, STATUS_USAGE,
                    "hpcgen starts the %lld tasks, and %s in each would start them all again\n"
                    "  leave it out, and name it with --launcher if it is not the site's own\n"
                    "  or run your own line once, with --run",
                    plan->tasks, file->program);

    const char *launcher = code_file_launcher(file);
    if (!launcher)
        return true;

    const char *once = file->name ? text_format("--batch %s", shell_quote(file->name))
                                  : text_format("--run %s", shell_quote(file->text));
    return FAIL(error, STATUS_USAGE,
                "%s calls %s, so starting it for each of %lld tasks would start them all %lld "
                "times\n"
                "  to run it once: %s\n"
                "  to start it for each task: --launcher %s %s",
                code_name(file), launcher, plan->tasks, plan->tasks, once, plan->launcher->name,
                shell_join(&plan->request.command));
}

/* The index of an array */

static Strings index_variables_of(const Scheduler *scheduler)
{
    Strings names = {0};
    if (!scheduler->dialect)
        return names;

    for (const char *const *name = scheduler->dialect->variables[MEANS_ARRAY_INDEX]; *name; name++)
        strings_add(&names, *name);
    return names;
}

static Strings all_index_variables(void)
{
    Strings names = STRINGS(OWN_INDEX);
    for (size_t i = 0; schedulers[i]; i++) {
        Strings own = index_variables_of(schedulers[i]);
        strings_extend(&names, &own);
    }
    return names;
}

/* The links of a chain have an index too, but are meant to do the same. */
static bool may_lack_index(const Plan *plan)
{
    return plan->members.count > 0 && !is_set(plan->request.repeat) && !plan->request.force;
}

/* Python, R, Julia and Perl write their comments as the shell does. */
static const char *without_comments(const char *text)
{
    ShellScan scan = scan_script(text);
    char *code = text_copy(text, strlen(text));
    scan_blank_comments(&scan, code);
    return code;
}

/* The first of the names that the code has, or NULL. */
static const char *first_mentioned(const char *code, const Strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (text_mentions(code, names->items[i]))
            return names->items[i];
    return NULL;
}

/* Code that also knows a variable which the job has is taken to look for several. */
static bool check_index_is_set(const Plan *plan, const char *name, const char *text, Error *error)
{
    if (!may_lack_index(plan))
        return true;

    const char *code = without_comments(text);
    Strings all = all_index_variables();
    Strings present = index_variables_of(plan->site->scheduler);
    strings_add(&present, OWN_INDEX);

    const char *wanted = first_mentioned(code, &all);
    if (!wanted || first_mentioned(code, &present))
        return true;

    const char *assignment = text_format("%s=", wanted);
    const char *options = strings_join(&plan->request.env, "\n");
    const char *setup = strings_join(&plan->request.setup, "\n");
    if (strstr(code, assignment) || strstr(options, assignment) || strstr(setup, assignment))
        return true;
    return FAIL(error, STATUS_USAGE,
                "%s reads $%s, which a job on this site does not have\n"
                "  add --env '%s={index}', or read $" OWN_INDEX,
                name, wanted, wanted);
}

/* A word with a space in it is taken for code, which the program may give to a shell. */
static bool check_index_is_filled(const char *word, const Strings *names, Error *error)
{
    if (!strchr(word, '$') || strpbrk(word, " \t\n"))
        return true;

    const char *fixed = word;
    for (size_t i = 0; i < names->count; i++) {
        fixed = text_replace(fixed, text_format("${%s}", names->items[i]), "{index}");
        fixed = text_replace(fixed, text_format("$%s", names->items[i]), "{index}");
    }

    if (text_equal(fixed, word))
        return true;
    return FAIL(error, STATUS_USAGE,
                "no shell expands %s, so the job would get that very text\n"
                "  write %s, or keep the text with --force",
                text_visible(shell_quote_posix(word)), shell_quote(fixed));
}

bool preflight_index_words(const Plan *plan, Error *error)
{
    if (!may_lack_index(plan))
        return true;

    const Request *request = &plan->request;
    Strings words = strings_copy(&request->env);
    if (request->output)
        strings_add(&words, request->output);
    if (request->error)
        strings_add(&words, request->error);
    for (size_t i = 0; i < request->command.count; i++)
        if (!code_file_is_inline(&request->command, i))
            strings_add(&words, request->command.items[i]);

    Strings names = all_index_variables();
    for (size_t i = 0; i < words.count; i++)
        if (!check_index_is_filled(words.items[i], &names, error))
            return false;
    return true;
}

static bool any_varies(const Request *request, const Strings *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (tags_vary(request->rows, words->items[i]))
            return true;
    return false;
}

/* The shell in which the command was typed may have put nothing in place of the variable. That
 * leaves no trace, and a program may read the variable unseen, so this cannot be a refusal. */
static void note_same_members(const Plan *plan, const CodeFile *file, Strings *notes)
{
    const Request *request = &plan->request;
    if (!may_lack_index(plan) || plan->members.count == 1)
        return;
    if (any_varies(request, &request->command) || any_varies(request, &request->env))
        return;

    Strings names = all_index_variables();
    const char *code = text_format("%s %s", file->text, strings_join(&request->command, " "));
    if (!first_mentioned(code, &names))
        strings_add(notes, "every index runs the same command; if the program does not read "
                           "$" OWN_INDEX ", give it '{index}'");
}

bool preflight_habits(const Plan *plan, const Route *route, const char *folder,
                      const char *program_text, Strings *notes, Error *error)
{
    const Request *request = &plan->request;
    if (request->run)
        return check_index_is_set(plan, "--run", request->run, error);
    if (request->script)
        return request->script->generated ||
               check_index_is_set(plan, shell_quote(request->batch), request->script->text, error);

    bool has_program = request->command.count > 0 && !request_any_payload(request);
    if (!has_program || (!may_launch_twice(plan) && !may_lack_index(plan)))
        return true;

    CodeFile file;
    if (!code_file_read(&request->command, route, folder, program_text, &file, error))
        return false;
    if (!check_own_launcher(plan, &file, error) ||
        !check_index_is_set(plan, code_name(&file), file.text, error))
        return false;

    if (notes)
        note_same_members(plan, &file, notes);
    return true;
}
