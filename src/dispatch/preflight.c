/* A job's program must be there, and able to run. */
#include "dispatch/preflight.h"

#include "dispatch/earlier_steps.h"
#include "job/tags.h"
#include "sched/header.h"
#include "sched/job_script.h"
#include "script/batch.h"
#include "transport/files.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <elf.h>
#include <string.h>

typedef struct {
    const Plan *plan;
    const Route *route;
    /* Where the job will run. */
    const char *folder;
    Strings *notes;
} Check;

static const struct {
    Elf64_Half machine;
    int arch;
} architectures[] = {
    {EM_X86_64, ARCH_X86_64},
    {EM_AARCH64, ARCH_AARCH64},
    {EM_PPC64, ARCH_PPC64LE},
};

bool preflight_starts_each_task(const Plan *plan)
{
    const Request *request = &plan->request;
    bool runs_program = !request->payload && !request->script && !request->run;
    return runs_program && (plan->tasks != 1 || plan_has_launch_line(plan)) && !plan->packed;
}

/* `path` is as the job would use it. */
static bool inspect(const Check *check, const char *path, FileFacts *facts, Error *error)
{
    return files_inspect(check->route, path_join(check->folder, path), false, facts, error);
}

/* For a file that is missing now. True, with a note, if it may be there when it is needed. */
static bool allow_missing(const Check *check, const char *path)
{
    const char *step = earlier_step(check->plan);
    if (step)
        strings_format(check->notes, "%s is not there yet; the job fails unless %s makes it",
                       shell_quote(path), step);
    return step != NULL;
}

static bool check_folder(const Check *check, Error *error)
{
    FileFacts facts;
    if (!files_inspect(check->route, check->folder, false, &facts, error))
        return false;

    /* No earlier step can stand in for this, since the folders of the logs are made in it now. */
    if (!facts.is_folder)
        return FAIL(error, STATUS_USAGE, "--chdir: there is no folder %s",
                    shell_quote(check->folder));
    return true;
}

static bool check_image(const Check *check, const char *image, Error *error)
{
    if (!container_is_file(check->plan->container, image))
        return true;

    FileFacts facts;
    if (!inspect(check, image, &facts, error))
        return false;
    if (facts.exists || allow_missing(check, image))
        return true;
    return FAIL(error, STATUS_USAGE, "there is no image %s", shell_quote(image));
}

static bool check_interpreter(const Check *check, const char *name, const char *text, Error *error)
{
    Strings words = shell_interpreter(text);
    if (words.count == 0)
        return true;
    if (text[strcspn(text, "\r\n")] == '\r')
        return FAIL(error, STATUS_USAGE,
                    "%s has Windows line ends, so it cannot run; 'hpcgen check --fix' fixes that",
                    name);

    const char *interpreter = words.items[0];
    FileFacts facts;
    if (!inspect(check, interpreter, &facts, error))
        return false;
    if (facts.executable)
        return true;
    if (!facts.exists && allow_missing(check, interpreter))
        return true;
    return FAIL(error, STATUS_USAGE, "%s needs the interpreter %s, which is not there", name,
                text_visible(interpreter));
}

/* UNSET for a file that is no binary, or is for a machine that no profile can name. */
static int architecture_of(const Buffer *start)
{
    Elf64_Ehdr header;
    if (start->length < sizeof header || !text_starts_with(start->data, ELFMAG))
        return UNSET;

    memcpy(&header, start->data, sizeof header);
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i].machine == header.e_machine)
            return architectures[i].arch;
    return UNSET;
}

static bool check_architecture(const Plan *plan, const char *name, const Buffer *start,
                               Error *error)
{
    int built_for = architecture_of(start);
    int of_nodes = plan->type->cpu_arch;
    if (plan->request.force || !is_set(built_for) || !is_set(of_nodes) || built_for == of_nodes)
        return true;

    return FAIL(error, STATUS_REFUSED, "%s is built for %s, and the nodes of %s are %s", name,
                arch_names[built_for], plan->partition->name, arch_names[of_nodes]);
}

/* The shell looks for it on PATH. */
static bool is_bare_name(const char *program)
{
    return strchr(program, '/') == NULL;
}

/* " on HOST", or "" for this machine. */
static const char *on_host(const Route *route)
{
    return route->ssh ? text_format(" on %s", route->ssh) : "";
}

/* Where the program was looked for; "" if that goes without saying. */
static const char *searched_place(const Check *check, const char *program)
{
    if (is_bare_name(program))
        return " on PATH";

    bool runs_elsewhere = check->plan->request.chdir || check->route->ssh;
    if (runs_elsewhere && program[0] != '/')
        return text_format(" in %s", text_visible(check->folder));
    return "";
}

static const char *advice_for_missing(const Route *route, const char *program)
{
    if (route->ssh)
        return "; --sync or --copy sends files there";
    return strchr(program, ' ') ? "; for shell text, use --run" : "";
}

static bool check_missing_program(const Check *check, const char *program, Error *error)
{
    FileFacts in_folder = {0};
    if (is_bare_name(program) && !inspect(check, program, &in_folder, error))
        return false;
    if (in_folder.exists)
        return FAIL(
            error, STATUS_USAGE, "%s is not on PATH%s; for the file in this folder, write %s",
            shell_quote(program), on_host(check->route), shell_quote(path_join(".", program)));

    /* A command and its arguments in one word are a mistake, whatever runs earlier. */
    bool looks_like_shell_text = strchr(program, ' ') != NULL;
    if (!looks_like_shell_text && allow_missing(check, program))
        return true;

    return FAIL(error, STATUS_USAGE, "there is no program %s%s%s%s", shell_quote(program),
                on_host(check->route), searched_place(check, program),
                advice_for_missing(check->route, program));
}

static bool job_may_change_path(const Plan *plan)
{
    const Request *request = &plan->request;
    if (request->module.count > 0 || request->setup.count > 0 || plan->partition->setup)
        return true;

    for (size_t i = 0; i < request->env.count; i++)
        if (text_starts_with(request->env.items[i], "PATH="))
            return true;
    return false;
}

/* Which file the name means is decided only when the job runs. */
static bool is_resolved_later(const Plan *plan, const char *program)
{
    if (is_bare_name(program) && job_may_change_path(plan))
        return true;
    return plan->members.count > 0 && tags_vary(plan->request.rows, program);
}

static bool check_is_no_job_script(const Check *check, const char *name, const char *text,
                                   Error *error)
{
    const Plan *plan = check->plan;
    if (!plan->request.launcher &&
        !batch_check_native(text, name, plan->site, plan->site->name, error))
        return false;

    if (check->route->ssh && header_scheduler(text))
        return FAIL(error, STATUS_USAGE,
                    "%s on %s is a job script; give a copy on this machine, so that its directives "
                    "are checked",
                    name, check->route->ssh);
    return true;
}

static bool check_executable(const Check *check, const char *name, const FileFacts *facts,
                             Error *error)
{
    if (!facts->executable)
        return FAIL(error, STATUS_USAGE,
                    "%s is not executable; 'chmod +x' fixes that, or --batch runs a job script",
                    name);

    /* Only a shell runs such a file, and a launcher is none. */
    const char *text = buffer_text(&facts->start);
    bool is_bare_text = strlen(text) == facts->start.length && !text_starts_with(text, "#!");
    if (is_bare_text && preflight_starts_each_task(check->plan) &&
        plan_has_launch_line(check->plan))
        return FAIL(
            error, STATUS_USAGE,
            "%s has no #! line, so a launcher cannot start it; add one, such as #!/bin/bash", name);

    return check_interpreter(check, name, text, error) &&
           check_architecture(check->plan, name, &facts->start, error);
}

/* Such a file is given to Python, so it is not looked for on PATH, and is not executed. */
static bool is_run_by_python(const Plan *plan, const char *program)
{
    return plan->launcher->runs_python_files && text_ends_with(program, ".py");
}

/* Sets `text` to the start of the program, if it looked there. */
static bool check_program(const Check *check, const char *program, const char **text, Error *error)
{
    bool by_python = is_run_by_python(check->plan, program);
    if (!by_python && is_resolved_later(check->plan, program))
        return true;

    bool is_on_path = is_bare_name(program) && !by_python;
    const char *path = is_on_path ? program : path_join(check->folder, program);
    FileFacts facts;
    if (!files_inspect(check->route, path, is_on_path, &facts, error))
        return false;
    if (!facts.exists)
        return check_missing_program(check, program, error);

    const char *name = shell_quote(program);
    if (facts.is_folder)
        return FAIL(error, STATUS_USAGE, "%s is a folder, not a program", name);

    *text = buffer_text(&facts.start);
    if (!check_is_no_job_script(check, name, *text, error))
        return false;
    if (by_python)
        return true;
    return check_executable(check, name, &facts, error);
}

static bool check_can_start(const Check *check, const char **text, Error *error)
{
    const Request *request = &check->plan->request;
    if (request->container)
        return check_image(check, request->container, error);
    if (request->script)
        return check_interpreter(check, shell_quote(request->batch), request->script->text, error);
    if (request_any_payload(request) || request->run)
        return true;
    return check_program(check, request->command.items[0], text, error);
}

bool preflight_program(const Plan *plan, const Route *route, const char *folder, Strings *notes,
                       Error *error)
{
    Check check = {.plan = plan, .route = route, .folder = folder, .notes = notes};
    if (plan->request.chdir && !check_folder(&check, error))
        return false;

    const char *text = NULL;
    return check_can_start(&check, &text, error) &&
           preflight_habits(plan, route, folder, text, notes, error);
}
