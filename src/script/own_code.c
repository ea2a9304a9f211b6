#include "script/own_code.h"

#include "script/words.h"
#include "shell/scan.h"
#include "util/text.h"

#include <string.h>

static bool runs_unseen_text(const char *code)
{
    ShellScan scan = scan_script(code);
    for (size_t i = 0; i < scan.command_count; i++)
        if (scan_runs_unseen_text(&scan.commands[i]))
            return true;
    return false;
}

/* The set-up runs in the same shell as --run, which can call the functions that it defines. */
static const char *setup_and_run(const Request *request)
{
    return text_format("%s\n%s", strings_join(&request->setup, "\n"), request->run);
}

bool own_code_may_call_run(const Plan *plan)
{
    if (plan->request.run) {
        const char *code = setup_and_run(&plan->request);
        return text_mentions(code, "hpcgen_run") || runs_unseen_text(code);
    }

    /* A job script would have to inherit the functions, and with it all that it starts. */
    const char *script = words_own_code(plan);
    return script && text_mentions(script, "hpcgen_run");
}

static bool may_read_in_loop(const char *code)
{
    static const char *const loops[] = {"while", "until", "for", NULL};
    bool shows_loop = text_mentions(code, "read") && text_mentions_any(code, loops);
    return shows_loop || runs_unseen_text(code);
}

bool own_code_may_read_in_loop(const Plan *plan)
{
    if (plan->request.run)
        return may_read_in_loop(setup_and_run(&plan->request)) || own_code_exports_functions(plan);

    const char *script = words_own_code(plan);
    return script && may_read_in_loop(script);
}

bool own_code_exports_functions(const Plan *plan)
{
    return plan->request.run && strstr(plan->request.run, "export -f");
}
