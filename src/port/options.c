#include "port/options.h"

#include "port/renaming.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

enum {
    LONGEST_QUOTED_OPTION = 200
};

static const char *value_text(const Port *port, const LineOption *option)
{
    ShellSpan span = option->value_span;
    return renaming_text(port, text_copy(port->text + span.start, span.end - span.start));
}

/* verify.c sees to it that the new line says what the step does. */
static bool is_in_step(const LineOption *option)
{
    return option->field == FIELD_IMPLIED || step_size(&(Step){0}, option->field);
}

/* The option is a folder, or a file of a line that also has a folder. */
static bool depends_on_folder(const LaunchLine *line, const LineOption *option)
{
    StepField field = option->field;
    bool is_file = field == FIELD_OUTPUT || field == FIELD_ERROR || field == FIELD_INPUT;
    return field == FIELD_CHDIR || (is_file && line_has_field(line, FIELD_CHDIR));
}

static bool is_full_path(const char *path)
{
    static const char *const starts[] = {"/", "$PWD", "${PWD}", "$HOME", "${HOME}", "$(realpath "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(path + strspn(path, "\"'"), starts[i]))
            return true;
    return false;
}

/* `path` is shell text. */
static const char *as_full_path(const char *path)
{
    if (is_full_path(path))
        return path;
    if (strspn(path + strspn(path, "\""), "$`") > 0)
        return text_format("\"$(realpath -ms -- %s)\"", path);
    return text_format("\"$PWD\"/%s", path);
}

/* NULL if the launcher has nothing like it. */
static const char *respelt(Port *port, const PortLine *line, const LineOption *option)
{
    const char *spelling = line->to->spellings[option->field];
    const char *value = option->value ? value_text(port, option) : "";

    /* Each launcher has patterns of its own for a file's name, and words for no file. */
    static const char *const no_file[] = {"none", "all", "0", NULL};
    if (!spelling || strchr(value, '%') || strstr(value, "{{") || text_is_among(value, no_file))
        return NULL;

    /* The shell expands a tilde only at the start of a word. */
    bool has_tilde = text_equal(value, "~") || text_starts_with(value, "~/");
    if (has_tilde && port->text[option->value_span.start - 1] != '=')
        value = text_format("\"$HOME\"%s", value + 1);

    const Launcher *from = line->line.launcher;
    if (from->needs_full_paths == line->to->needs_full_paths ||
        !depends_on_folder(&line->line, option))
        return text_format("%s%s", spelling, value);

    if (line->to->needs_full_paths)
        value = as_full_path(value);
    else if (!is_full_path(value))
        port_mark(port, line->line.span.start,
                  "if %.200s is relative, it now starts in the script's folder", value);
    return text_format("%s%s", spelling, value);
}

/* `NAME=VALUE` as the script quotes it, if the option sets a variable; else NULL. */
static const char *assignment_of(const Port *port, const LineOption *option)
{
    if (option->field != FIELD_VARIABLE || !option->value || !strchr(option->value, '='))
        return NULL;

    const char *name = text_copy(option->value, strcspn(option->value, "="));
    if (!shell_is_name(name) || strstr(option->value, "{{"))
        return NULL;

    /* Intel's -genv has the name and the value as two words. */
    const char *text = value_text(port, option);
    if (!text_starts_with(text, text_format("%s ", name)))
        return text;

    const char *value = text + strlen(name);
    return text_format("%s=%s", name, value + strspn(value, " "));
}

/* NULL if it has none, or if the script sets one of them: that value may not be exported. */
static const char *defaults_of(const Port *port, const PortLine *line, const LineOption *option)
{
    Buffer words = {0};
    for (size_t i = 0; i < option->defaults.count; i++) {
        const char *item = option->defaults.items[i];
        const char *name = text_copy(item, strcspn(item, "="));
        if (values_of(&port->values, name) ||
            scan_assigned(line->command, line->command->name, name))
            return NULL;
        buffer_format(&words, " %s=\"${%s-%s}\"", name, name, item + strlen(name) + 1);
    }
    return words.length > 0 ? buffer_text(&words) : NULL;
}

static void mark_lost_option(Port *port, const LaunchLine *line, const LineOption *option)
{
    Number length = (Number)(option->span.end - option->span.start);
    const char *advice = line->step.elsewhere ? "; see that the ranks get the right nodes" : "";
    port_mark(port, line->span.start, "left out the launcher's option %.*s%s",
              (int)number_min(length, LONGEST_QUOTED_OPTION), port->text + option->span.start,
              advice);
}

const char *port_carry_options(Port *port, const PortLine *line)
{
    Buffer options = {0};
    Buffer variables = {0};

    for (size_t i = 0; i < line->line.option_count; i++) {
        const LineOption *option = &line->line.options[i];
        if (is_in_step(option))
            continue;

        const char *counterpart = respelt(port, line, option);
        const char *assignment = assignment_of(port, option);
        const char *defaults = defaults_of(port, line, option);
        if (counterpart)
            buffer_format(&options, " %s", counterpart);
        else if (assignment)
            buffer_format(&variables, " %s%s", option->prefix ? option->prefix : "", assignment);
        else if (defaults)
            buffer_add(&variables, defaults);
        else
            mark_lost_option(port, &line->line, option);
    }

    if (variables.length > 0)
        buffer_format(&options, " env%s", buffer_text(&variables));
    return buffer_text(&options);
}

static void mark_variable(Port *port, const LaunchLine *line, const char *name)
{
    port_mark(port, line->span.start, "the script sets %s, which %s read as an option", name,
              launcher_command(line->launcher));
}

static void mark_variables(Port *port, const PortLine *line)
{
    const Launcher *from = line->line.launcher;
    for (const char *const *name = from->option_variables; name && *name; name++)
        if (values_of(&port->values, *name) ||
            scan_assigned(line->command, line->command->name, *name))
            mark_variable(port, &line->line, *name);

    /* The step has this one's value, if that is known. */
    const char *cpus = from->cpus_variable;
    if (!cpus || line->line.step.cpus_per_task.word)
        return;

    bool is_unknown = values_of(&port->values, cpus) &&
                      !is_set(sizes_evaluate(port, ON_SOURCE, text_format("$%s", cpus), UNSET));
    if (is_unknown || scan_assigned(line->command, line->command->name, cpus))
        mark_variable(port, &line->line, cpus);
}

/* A directive that the new header lacks has been marked as dropped, and needs no second mark. */
static void mark_directives(Port *port, const PortLine *line)
{
    const Launcher *from = line->line.launcher;
    for (const char *const *name = from->option_directives; name && *name; name++)
        if (port_writes_option(port, *name))
            port_mark(port, line->line.span.start, "%s does not follow the header's --%s",
                      launcher_command(line->to), *name);
}

static void mark_arguments(Port *port, const PortLine *line)
{
    const Launcher *from = line->line.launcher;
    for (size_t i = 0; line->to->misreads && i < line->command->count; i++) {
        const ShellWord *word = &line->command->words[i];
        bool was_misread = from->misreads && from->misreads(word->text);
        if (word->start >= line->line.span.end && was_misread != line->to->misreads(word->text))
            port_mark(port, line->line.span.start, "%s takes the argument '%.200s' for its own",
                      launcher_command(was_misread ? from : line->to), word->text);
    }
}

void port_mark_other_options(Port *port, const PortLine *line)
{
    mark_variables(port, line);
    mark_directives(port, line);
    mark_arguments(port, line);
}
