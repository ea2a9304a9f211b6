#include "script/render.h"
#include "sched/job_script.h"

#include "job/tags.h"
#include "sched/header.h"
#include "sched/writer.h"
#include "script/context.h"

#include <string.h>

/* A template must not change what was validated. */
static bool check_directives(const Scheduler *scheduler, const char *script, const char *directives,
                             const char *template, Error *error)
{
    if (!text_starts_with(script, "#!"))
        return FAIL(error, STATUS_USAGE, "%s must start with a line such as #!/bin/bash", template);

    const char *found = writer_directive_lines(scheduler, script, true);
    if (!text_equal(found, directives) || !strstr(script, directives))
        return FAIL(error, STATUS_USAGE,
                    "%s must have {{{directives}}} before its first command, and no other line "
                    "that %s reads as a directive; --directive adds one",
                    template, scheduler->title);
    return true;
}

/* Without that partial, each member would run with empty values. */
static bool check_table(const Plan *plan, const char *script, const char *template, Error *error)
{
    if (!tags_use_table(&plan->request))
        return true;

    if (!strstr(script, "hpcgen_take_row()") || !strstr(script, "\"hpcgen_take_row "))
        return FAIL(error, STATUS_USAGE,
                    "for --table, %s must include the built-in partials 'variables' and 'body'",
                    template);
    return true;
}

static bool check_form(const Scheduler *scheduler, const char *script, Error *error)
{
    if (strlen(script) > LARGEST_SCRIPT)
        return FAIL(error, STATUS_REFUSED, "the script is larger than the limit of %d MiB",
                    LARGEST_SCRIPT >> 20);
    if (scheduler->writer->utf8_only && !text_is_utf8(script))
        return FAIL(error, STATUS_REFUSED, "%s takes only scripts in UTF-8", scheduler->title);
    return true;
}

/* A script that hpcgen wrote has its set-up already, so only its directives are replaced. */
static const char *replace_directives(const Plan *plan, const char *directives)
{
    const char *text = plan->request.script->text;
    Header header = header_read(plan->site->scheduler, text);

    Buffer script = {0};
    size_t next_directive = 0;
    int number = 0;
    for (const char *line = text; line; line = text_next_line(line)) {
        number++;
        if (next_directive < header.line_count && header.lines[next_directive] == number) {
            next_directive++;
            continue;
        }

        buffer_add_bytes(&script, line, strcspn(line, "\n"));
        buffer_add_char(&script, '\n');
        if (number == 1)
            buffer_add(&script, directives);
    }
    return buffer_text(&script);
}

static bool find_script_template(Templates *templates, const Plan *plan, Template *template,
                                 Error *error)
{
    if (plan->request.template)
        return templates_read(plan->request.template, template, error);
    return templates_find(templates, "script", template, error);
}

bool render_script(const Plan *plan, const char **script, Error *error)
{
    const Scheduler *scheduler = plan->site->scheduler;
    const char *directives;
    if (!writer_directives(plan, &directives, error))
        return false;

    if (plan->request.script && plan->request.script->generated) {
        *script = replace_directives(plan, directives);
        return true;
    }

    Templates templates;
    Template template;
    json_t *data;
    if (!templates_open(scheduler, plan->launcher, &templates, error) ||
        !find_script_template(&templates, plan, &template, error) ||
        !context_of_plan(&templates, plan, &data, error))
        return false;

    PUT(data, "directives", json_text(directives));
    if (!templates_render(&templates, template, data, SHELL_BASH, script, error))
        return false;

    const char *name = text_starts_with(template.name, "built-in") ? "the template" : template.name;
    if (!check_directives(scheduler, *script, directives, name, error) ||
        !check_table(plan, *script, name, error) || !check_form(scheduler, *script, error))
        return false;

    const Writer *writer = scheduler->writer;
    return !writer->wrap || writer->wrap(plan, *script, data, script, error);
}

bool render_shell(const Plan *plan, const char **script, Error *error)
{
    Templates templates;
    json_t *data;
    return templates_open(plan->site->scheduler, plan->launcher, &templates, error) &&
           context_of_plan(&templates, plan, &data, error) &&
           templates_render_named(&templates, "shell", data, SHELL_BASH, script, error);
}
