/* A warning signal that ends the script which it was meant to warn. */
#include "lint/checks.h"

const char *lint_untrapped_signal(const Header *header, const char *text)
{
    const char *name = header_script_signal(header);
    Flow flow = {0};
    Error unknown;
    if (!name || !scan_is_shell_script(text) || !flow_parse_signal(name, &flow, &unknown))
        return NULL;

    ShellScan scan = scan_script(text);
    return scan_traps(&scan, flow.signal) || scan_traps(&scan, name) ? NULL : flow.signal;
}

void check_trap(Lint *lint)
{
    const char *signal = lint_untrapped_signal(&lint->header, lint->text);
    if (signal)
        lint_report(lint, "untrapped-signal", WARNING, lint_directive(lint, "signal")->at,
                    "the script's own shell gets this signal, and dies of it; add 'trap : %s'",
                    signal);
}
