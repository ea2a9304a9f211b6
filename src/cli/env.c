#include "cli/print.h"
#include "cli/session.h"
#include "script/render.h"

static int run(Arguments *arguments)
{
    Session session;
    Error error;
    const char *name = arguments->operands.items[0];
    if (!session_open_trusting(name, arguments, TRUST_RECENT, &session, &error))
        return print_error(&error);
    print_notes(&session.here.notes);

    const char *code;
    if (!render_env(&session.target, &session.config, &arguments->request, &code, &error))
        return print_error(&error);

    fputs(code, stdout);
    return STATUS_OK;
}

const Subcommand env_command = {
    .name = "env",
    .usage = "TARGET [OPTIONS]",
    .summary = "Print a site's set-up as shell code, for your own job script to source.",
    .description =
        "The code loads the site's modules and variables, and defines 'hpcgen_run COMMAND', which "
        "starts COMMAND once for each task. It works in bash, zsh and dash.",
    .examples = "hpcgen env cosma-mi300x > site.sh\n"
                "hpcgen env isambard-ai --uses pytorch > site.sh",
    .options = "uses without share-gpus launcher-option",
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run,
};
