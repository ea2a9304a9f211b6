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
static bool run_may_use(const Request *request, const char *word)
{
    const char *code = text_format("%s\n%s", strings_join(&request->setup, "\n"), request->run);
    return text_mentions(code, word) || runs_unseen_text(code);
}

bool own_code_may_call_run(const Plan *plan)
{
    if (plan->request.run)
        return run_may_use(&plan->request, "hpcgen_run");

    /* A job script would have to inherit the functions, and with it all that it starts. */
    const char *script = words_own_code(plan);
    return script && text_mentions(script, "hpcgen_run");
}

bool own_code_may_read(const Plan *plan)
{
    if (plan->request.run)
        return run_may_use(&plan->request, "read") || own_code_exports_functions(plan);

    const char *script = words_own_code(plan);
    return script && (text_mentions(script, "read") || runs_unseen_text(script));
}

bool own_code_exports_functions(const Plan *plan)
{
    return plan->request.run && strstr(plan->request.run, "export -f");
}
