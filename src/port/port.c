#include "port/port.h"

#include "lint/lint.h"
#include "port/stages.h"
#include "util/mem.h"

/* Turns a place in the edited text into the source's. False if the port wrote what is there. */
static bool find_in_source(const Port *port, const char *edited, Position *at)
{
    const char *line = edited;
    for (int number = port->first_line ? 2 : 1; line && number < at->line; number++)
        line = text_next_line(line);

    size_t origin;
    if (!line || !edits_origin(&port->edits, (size_t)(line - edited + at->column - 1), &origin))
        return false;

    *at = (Position){.line = 1, .column = 1};
    for (size_t i = 0; i < origin && port->text[i]; i++) {
        at->column++;
        if (port->text[i] == '\n')
            *at = (Position){.line = at->line + 1, .column = 1};
    }
    return true;
}

/* The user never sees a port that is refused, so an error in their own text gets its place there.
 */
static const char *error_lines(const Port *port, const char *edited, const Findings *findings)
{
    Findings of_source = {0};
    Findings of_port = {0};
    for (size_t i = 0; i < findings->count; i++) {
        Finding finding = findings->items[i];
        bool is_in_source = finding.severity == ERROR && find_in_source(port, edited, &finding.at);
        Findings *list = is_in_source ? &of_source : &of_port;
        APPEND(list->items, list->count, finding);
    }

    return text_format("%s%s", findings_error_lines(&of_source, port->porting->path),
                       findings_error_lines(&of_port, "port"));
}

/* A port that `check` would refuse is a fault of the port's, and must not reach the queue. */
static bool check_result(const Port *port, const char *edited, const char *script, Error *error)
{
    Target target = *port->porting->to.target;
    target.partition = port->plan.partition;

    Findings findings = lint_script(script, port->request.force ? NULL : &target, NULL);

    /* Such a line has its mark, and the user needs the port to edit it. */
    for (size_t i = 0; port->has_left_line && i < findings.count; i++)
        if (text_equal(findings.items[i].rule, "site-launcher"))
            findings.items[i].severity = WARNING;

    if (lint_has_errors(&findings))
        return FAIL(error, STATUS_REFUSED, "the ported script would not run on %s%s", target.name,
                    error_lines(port, edited, &findings));
    return true;
}

bool port_script(const Porting *porting, Ported *ported, Error *error)
{
    const Target *to = porting->to.target;
    if (!scheduler_is_portable(to->site->scheduler) && scheduler_has_queue(to->site->scheduler))
        return FAIL(error, STATUS_USAGE,
                    "%s runs %s, which takes no job scripts; give the request to 'hpcgen submit' "
                    "as options",
                    to->name, to->site->scheduler->title);
    if (!scheduler_is_portable(to->site->scheduler))
        return FAIL(error, STATUS_USAGE,
                    "%s has no scheduler; 'hpcgen submit %s --batch FILE' runs a script as it is",
                    to->name, to->name);

    /* The plan points to the request in it, and outlives this call. */
    Port *port = mem_alloc(sizeof *port);
    port->porting = porting;
    port->to = to->site->scheduler;
    port->same_site = porting->from && text_equal(porting->from->site->name, to->site->name);

    if (!port_read_source(port, error) || !port_request(port, error) ||
        !port_directives(port, error))
        return false;

    port_start(port);
    if (!port_launchers(port, error))
        return false;

    port_commands(port);
    port_called_scripts(port);
    port_site_names(port);
    port_site_variables(port);
    port_variables(port);
    port_line_variables(port);
    port_header(port);

    const char *edited = edits_apply(&port->edits, port->text);
    const char *script =
        port->first_line ? text_format("%s\n%s", port->first_line, edited) : edited;

    *ported = (Ported){.script = script, .plan = port->plan, .remarks = port->remarks};
    return check_result(port, edited, script, error);
}
