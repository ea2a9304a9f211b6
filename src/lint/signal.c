/* A warning signal that ends the script which it was meant to warn. */
#include "lint/checks.h"

#include <string.h>

/* Flux signals the script's shell in any case, and Slurm does after `B:`. */
const char *lint_untrapped_signal(const Header *header, const char *text)
{
    const Directive *directive = header_find(header, 0, "signal");
    if (!directive || !directive->value || !scan_is_shell_script(text))
        return NULL;

    const char *name = text_copy(directive->value, strcspn(directive->value, "@"));
    if (header->scheduler == SCHEDULER_SLURM && !text_starts_with(name, "B:"))
        return NULL;

    Flow flow = {0};
    Error unknown;
    ShellScan scan = scan_script(text);
    if (!flow_parse_signal(*name ? name : "USR1", &flow, &unknown) ||
        scan_traps(&scan, flow.signal))
        return NULL;
    return flow.signal;
}

void check_trap(Lint *lint)
{
    const char *signal = lint_untrapped_signal(&lint->header, lint->text);
    if (signal)
        lint_report(lint, "untrapped-signal", WARNING, lint_directive(lint, "signal")->at,
                    "the script's own shell gets this signal, and dies of it; add 'trap : %s'",
                    signal);
}
