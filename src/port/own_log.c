#include "port/own_log.h"

#include "job/logname.h"
#include "port/dialect.h"
#include "port/regions.h"
#include "util/file.h"

#include <string.h>

/* Outside comments, and so outside the header. With `next`, one of those bytes has to follow. */
static bool body_has(const Port *port, const char *text, const char *next)
{
    for (const char *at = strstr(port->text, text); at; at = strstr(at + 1, text)) {
        bool is_followed = !next || strspn(at + strlen(text), next) > 0;
        if (is_followed && region_at(port, (size_t)(at - port->text)) != REGION_COMMENT)
            return true;
    }
    return false;
}

void own_log_keep_default_name(Port *port)
{
    const char *log = port->from->dialect->default_log;
    if (!log || !port_changes_scheduler(port) || header_find(&port->header, 0, "output"))
        return;

    /* A variable, a pattern or a format stands for the id. */
    if (body_has(port, text_copy(log, strcspn(log, "%")), "$*?[{%`\"'"))
        port->request.output = log;
}

/* The script has each fixed part of the name, whatever it puts between them. */
static bool may_be_named(const Port *port, const char *log)
{
    if (!log || !logname_has(log, "jJA"))
        return false;

    for (const char *at = path_base(log); *at;) {
        size_t length = strcspn(at, "%");
        if (length > 0 && !body_has(port, text_copy(at, length), NULL))
            return false;

        /* A tag is a percent sign, perhaps a width, and a letter. */
        at += length;
        at += strspn(at, "%0123456789");
        if (*at)
            at++;
    }
    return true;
}

bool own_log_may_be_named_by_id(const Port *port)
{
    return may_be_named(port, port->request.output) || may_be_named(port, port->request.error);
}
