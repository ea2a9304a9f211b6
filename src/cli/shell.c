#include "util/shell.h"
#include "cli/print.h"
#include "cli/session.h"
#include "dispatch/send.h"
#include "sched/driver.h"
#include "script/render.h"
#include "transport/foreground.h"

static bool check_options(const Arguments *arguments, Error *error)
{
    Request request;
    if (!session_request(arguments, &request, error))
        return false;

    const Option *option = request_first_with(&request, TRAIT_BATCH_ONLY);
    if (option)
        return FAIL(error, STATUS_USAGE, "--%s is for batch jobs, and has no meaning in a shell",
                    option->name);
    return true;
}

/* Plans the job, and makes the scheduler's command that opens the shell. */
static bool prepare(const Arguments *arguments, Session *session, Command *command, Error *error)
{
    if (!check_options(arguments, error) || !session_plan(arguments, session, error))
        return false;

    const char *script;
    if (!render_shell(&session->plan, &script, error))
        return false;
    return driver_shell_command(&session->plan, &session->route, script, command, error);
}

static bool open_shell(const Session *session, const Command *command, Ending *ending, Error *error)
{
    if (!send_check_command(&session->plan, &session->route, command->argv.items[0], error))
        return false;

    Command from_here;
    if (!route_connected(&session->route, command, true, &from_here, error))
        return false;
    return foreground_run(&from_here, 0, ending, error);
}

static int run(Arguments *arguments)
{
    Session session;
    Command command;
    Error error;
    if (!prepare(arguments, &session, &command, &error))
        return print_error(&error);

    session_print_summary(&session);
    if (arguments->dry_run) {
        printf("env %s %s\n", shell_join(&command.set), shell_join(&command.argv));
        return STATUS_OK;
    }

    Ending ending;
    if (!open_shell(&session, &command, &ending, &error))
        return print_error(&error);
    return ending.status;
}

const Subcommand interactive_command = {
    .name = "shell",
    .usage = "TARGET [OPTIONS]",
    .summary = "Start an interactive job, and open a shell in it.",
    .description = "The shell has the site's set-up. In it, 'hpcgen_run COMMAND' starts COMMAND "
                   "once for each task. The job ends when you leave the shell.",
    .examples = "hpcgen shell cosma-mi300x -t 30m",
    .options = "job ssh dry-run",
    .takes_request = true,
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run,
};
