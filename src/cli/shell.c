#include "util/shell.h"
#include "cli/print.h"
#include "cli/session.h"
#include "dispatch/send.h"
#include "sched/driver.h"
#include "script/render.h"
#include "transport/foreground.h"

static bool check_options(const Request *request, Error *error)
{
    Strings names = strings_split(
        "output error open-mode array pack repeat signal container launcher template run batch",
        " ");
    for (size_t i = 0; i < names.count; i++)
        if (request_has(request, option_named(names.items[i])))
            return FAIL(error, STATUS_USAGE,
                        "--%s is for batch jobs, and has no meaning in a shell", names.items[i]);
    return true;
}

static int run(Arguments *arguments)
{
    Session session;
    Request request;
    Command command, here;
    const char *script;
    Error error;
    Ending ending;
    if (!session_request(arguments, &request, &error) || !check_options(&request, &error) ||
        !session_plan(arguments, &session, &error) ||
        !render_shell(&session.plan, &script, &error) ||
        !driver_shell_command(&session.plan, &session.route, script, &command, &error))
        return print_error(&error);
    session_print_summary(&session);
    if (arguments->dry_run) {
        printf("env %s %s\n", shell_join(&command.set), shell_join(&command.argv));
        return STATUS_OK;
    }
    if (!send_check_command(&session.plan, &session.route, command.argv.items[0], &error) ||
        !route_interactive(&session.route, &command, &here, &error) ||
        !foreground_run(&here, 0, &ending, &error))
        return print_error(&error);
    return ending.status;
}

const Subcommand interactive_command = {
    .name = "shell",
    .usage = "TARGET [OPTIONS]",
    .summary = "Open a shell in an allocation.",
    .examples = "hpcgen shell cosma-mi300x -t 30m",
    .options = "job ssh dry-run",
    .takes_request = true,
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run,
};
