/* What has to be settled in a PBS script before the port reads its commands. */
#include "sched/pbs/port.h"

#include "sched/pbs/options.h"
#include "util/shell.h"

#include <string.h>

/* `-S PATH[@HOST][,...]`. */
static const char *named_shell(const Port *port)
{
    const char *list = pbs_value(&port->header, "shell");
    return list ? text_copy(list, strcspn(list, "@,")) : NULL;
}

/* It is only a comment there, but it says what the script is written in. */
static const char *misplaced_first_line(const char *text)
{
    for (const char *line = text; line && header_is_blank_or_comment(line);
         line = text_next_line(line)) {
        const char *start = line + strspn(line, " \t");
        if (text_starts_with(start, "#!/") || text_starts_with(start, "#! /"))
            return text_copy(start, strcspn(start, "\n"));
    }
    return NULL;
}

static bool looks_like_csh(const char *text)
{
    return strstr(text, "\nsetenv ") || strstr(text, "\nendif") || strstr(text, "\nforeach ");
}

/* PBS hands a script to the shell of -S, or else to the login shell, which obeys a `#!` line if
 * there is one. */
static const char *missing_first_line(const Port *port)
{
    const char *shell = named_shell(port);
    const char *misplaced = misplaced_first_line(port->text);

    if (shell_interpreter(port->text).count > 0)
        return NULL;
    if (shell && shell[0] == '/' && !text_has_control(shell))
        return text_format("#!%s", shell);
    if (misplaced)
        return misplaced;
    return looks_like_csh(port->text) ? "#!/bin/csh" : "#!/bin/bash";
}

/* A line that continues a directive would look like a command. */
static const char *with_continuations_as_comments(const Port *port)
{
    const Header *header = &port->header;
    const char *line = port->text;
    int number = 1;
    Edits edits = {0};

    for (size_t i = 0; i < header->line_count; i++) {
        for (; number < header->lines[i]; number++)
            line = text_next_line(line);

        size_t offset = (size_t)(line - port->text);
        if (!header_is_blank_or_comment(line))
            edits_add(&edits, offset, offset, "#");
    }
    return edits_apply(&edits, port->text);
}

static bool has_one_rank_on_each_node(const Port *port)
{
    Request request = port->import.request;
    request_override(&request, port->porting->options);
    return request.ntasks_per_node == 1;
}

static void mark_odd_shell(Port *port)
{
    const char *shell = named_shell(port);
    if (!shell || port->first_line || text_ends_with(shell, "sh"))
        return;

    if (!text_equal(shell, shell_interpreter(port->text).items[0]))
        port_mark(port, IN_HEADER,
                  "PBS started the script through %s; here only its first line counts", shell);
}

void pbs_prepare(Port *port)
{
    port->text = with_continuations_as_comments(port);
    port->first_line = missing_first_line(port);
    if (port_is_shell_script(port))
        port->text = pbs_simplify_node_file(port->text, has_one_rank_on_each_node(port));
    port->given_variables = pbs_given_variables(port);
    mark_odd_shell(port);
}
