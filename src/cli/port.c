#include "port/port.h"
#include "cli/print.h"
#include "cli/session.h"
#include "script/batch.h"

static bool check_arguments(const Arguments *arguments, Error *error)
{
    const Option *option = request_first_with(&arguments->request, TRAIT_BODY);
    if (option)
        return FAIL(error, STATUS_USAGE, "--%s is not a directive, so port has no use for it",
                    option->name);
    if (!arguments->to)
        return FAIL(error, STATUS_USAGE, "usage: hpcgen port %s", port_command.usage);
    return true;
}

/* The start of a suggested command, up to where its target goes. */
static Strings command_words(const Arguments *arguments)
{
    Strings words = STRINGS("hpcgen", "port", arguments->operands.items[0]);
    if (arguments->from)
        strings_format(&words, "--from=%s", arguments->from);
    strings_add(&words, "--to");
    return words;
}

static bool port(const Arguments *arguments, Session *session, Ported *ported, Error *error)
{
    if (!check_arguments(arguments, error) || !session_open(arguments->to, session, error))
        return false;

    Target from;
    if (arguments->from && !catalog_find(&session->catalog, arguments->from, &from, error))
        return false;

    const char *path = arguments->operands.items[0];
    const char *text;
    if (!batch_read(path, &text, error))
        return false;

    Invocation to = {
        .target = &session->target,
        .config = &session->config,
        .command = command_words(arguments),
        .refusal = &session->refusal,
    };
    Porting porting = {
        .text = text,
        .path = text_visible(path),
        .from = arguments->from ? &from : NULL,
        .to = to,
        .options = &arguments->request,
    };
    return port_script(&porting, ported, error);
}

static void print_ported(const Arguments *arguments, const Ported *ported)
{
    for (size_t i = 0; i < ported->remarks.count; i++)
        fprintf(stderr, "%s\n", ported->remarks.items[i]);

    if (arguments->json)
        print_json(json_pack("{so,so}", "script", json_text(ported->script), "remarks",
                             json_strings(&ported->remarks)));
    else
        fputs(ported->script, stdout);
}

static int run(Arguments *arguments)
{
    Session session = {0};
    Ported ported;
    Error error;
    if (!port(arguments, &session, &ported, &error)) {
        if (arguments->json)
            session_print_refusal(&session, &error);
        return print_error(&error);
    }

    session.plan = ported.plan;
    session_print_summary(&session);
    print_ported(arguments, &ported);
    return STATUS_OK;
}

const Subcommand port_command = {
    .name = "port",
    .usage = "--to TARGET [--from TARGET] [OPTIONS] FILE",
    .summary = "Print one of your job scripts, rewritten for another site or scheduler.",
    .description = "A line that needs your attention gets a '# hpcgen port:' comment above it. "
                   "Options such as -A and -t override the script's own directives.",
    .examples = "hpcgen port --to corona --from cosma job.sh > corona.sh",
    .options = "to from json",
    .takes_request = true,
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = 1,
    .run = run,
};
