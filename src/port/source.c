/* Reads the script that is to be ported. */
#include "port/stages.h"

#include "lint/lint.h"
#include "port/definitions.h"
#include "port/regions.h"
#include "script/batch.h"
#include "util/mem.h"

#include <string.h>

/* "#A or #b:". */
static const char *portable_prefixes(void)
{
    Strings prefixes = {0};
    for (size_t i = 0; schedulers[i]; i++)
        if (scheduler_is_port_source(schedulers[i]))
            strings_add(&prefixes, header_prefix(schedulers[i]));
    return strings_choice(&prefixes);
}

static bool has_own_directives(const Scheduler *scheduler, const char *text)
{
    Header header = header_read(scheduler, text);
    for (size_t i = 0; i < header.count; i++)
        if (!header.directives[i].foreign)
            return true;
    return false;
}

static bool check_scheduler(const Port *port, Error *error)
{
    const Porting *porting = port->porting;
    if (!scheduler_is_port_source(port->from))
        return FAIL(error, STATUS_USAGE, "%s is a %s script, which hpcgen cannot port",
                    porting->path, port->from->title);
    if (porting->from && porting->from->site->scheduler != port->from)
        return FAIL(error, STATUS_USAGE, "%s is a %s script, which %s does not run", porting->path,
                    port->from->title, porting->from->name);
    if (port_changes_scheduler(port) && has_own_directives(port->to, port->text))
        return FAIL(error, STATUS_REFUSED,
                    "%s has directives for %s already; take those out, or submit it as it is",
                    porting->path, port->to->title);
    return true;
}

static bool check_text(const Port *port, Error *error)
{
    const Porting *porting = port->porting;
    Siteless siteless;
    bool is_siteless = header_siteless(port->text, &siteless);
    if (is_siteless && !port->from)
        return FAIL(error, STATUS_USAGE, "%s is a script for %s, which hpcgen cannot port",
                    porting->path, siteless.title);

    /* `check` would only name its scheduler. Its reader's faults are seen to later. */
    if (is_siteless)
        return check_scheduler(port, error);

    void *round = mem_mark();
    Findings findings = lint_script(port->text, NULL, NULL);

    /* With errors, it may have directives that are misspelt. */
    if (!port->from && !lint_has_errors(&findings))
        return FAIL(error, STATUS_USAGE, "%s has no %s directive, so there is nothing to port",
                    porting->path, portable_prefixes());
    if (strstr(port->text, GENERATED_MARK))
        return FAIL(error, STATUS_USAGE,
                    "hpcgen wrote %s; run 'hpcgen script %s' with the same options", porting->path,
                    porting->to.target->name);
    if (port->from && !check_scheduler(port, error))
        return false;

    if (lint_has_errors(&findings))
        return FAIL(error, STATUS_REFUSED,
                    "the script has errors as it stands; fix them first, with 'hpcgen check "
                    "--fix' where it can%s",
                    findings_error_lines(&findings, porting->path));

    mem_free_since(round);
    return true;
}

static bool check_header(const Port *port, Error *error)
{
    const char *path = port->porting->path;
    if (port->header.line_count == 0)
        return FAIL(error, STATUS_USAGE,
                    "%s has directives only in text that it prints, or below its first command, so "
                    "there is nothing to port",
                    path);
    if (port->header.components > 1)
        return FAIL(error, STATUS_REFUSED,
                    "%s is a heterogeneous job, which has to be ported by hand", path);
    return true;
}

/* Of a scheduler that has a checker, a script with faults has been refused already. */
static bool check_import(Port *port, Error *error)
{
    Buffer refused = {0};
    for (size_t i = 0; !port->from->checker && i < port->header.fault_count; i++) {
        const HeaderFault *fault = &port->header.faults[i];
        if (fault->fatal)
            buffer_format(&refused, "\n  %s:%d:%d: %s", port->porting->path, fault->at.line,
                          fault->at.column, fault->message);
        else
            port_mark(port, IN_HEADER, "%s", fault->message);
    }
    if (refused.length > 0)
        return FAIL(error, STATUS_REFUSED, "the script has errors as it stands; fix them first%s",
                    buffer_text(&refused));

    for (size_t i = 0; i < port->import.caveats.count; i++)
        port_mark(port, IN_HEADER, "%s", port->import.caveats.items[i]);
    return true;
}

/* The script's own word counts first, and then --from's. */
static const Partition *source_partition(const Target *from, const char *named)
{
    if (!from)
        return NULL;

    const Partition *partition = site_partition(from->site, named);
    if (!partition)
        partition = from->partition;
    if (!partition && !named)
        partition = site_partition(from->site, from->site->default_partition);
    return partition ? partition : &from->site->defaults;
}

bool port_read_source(Port *port, Error *error)
{
    const char *text = port->porting->text;
    port->text = text_replace(text + text_bom_length(text), "\r\n", "\n");
    port->from = header_scheduler(port->text);
    port->header = header_read(port->from, port->text);
    if (!check_text(port, error) || !check_header(port, error))
        return false;

    port->import = import_header(&port->header, 0);
    port->source = source_partition(port->porting->from, port->import.request.partition);
    if (!check_import(port, error))
        return false;

    if (port->from->dialect->prepare)
        port->from->dialect->prepare(port);
    definitions_read(port);
    if (port_is_shell_script(port))
        port->scan = scan_script(port->text);
    else
        port_mark(port, IN_HEADER,
                  "this is not a shell script, so only its directives are changed");

    port->values = values_find(port->text, &port->scan, port->given_variables);
    regions_find(port);
    return true;
}
