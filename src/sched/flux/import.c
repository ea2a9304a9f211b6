#include "sched/flux/import.h"

#include "job/flow.h"
#include "sched/flux/values.h"
#include "util/duration.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

/* Each import_ function takes one directive. It returns false if the request cannot hold the
 * directive, which then goes to Import.others. */

/* Once the list is this long, further ones go to Import.others, to keep the work linear. */
enum {
    LONGEST_DEPENDENCY_LIST = 1000
};

/* A smaller part of a second comes from floating-point arithmetic, as in 1.1h. */
#define ROUNDING_ERROR 1e-6

static Seconds round_up(double seconds)
{
    Seconds whole = (Seconds)seconds;
    return seconds - (double)whole > ROUNDING_ERROR ? whole + 1 : whole;
}

static void refuse_time(Import *import, const Directive *directive)
{
    Minutes meant;
    Error ignored;
    if (duration_parse(directive->value, &meant, &ignored) && meant != UNLIMITED)
        import_refuse_with_fix(import, directive, text_format("%lldm", meant));
    else
        import_refuse(import, directive, "one number and one unit, such as 90m or 1.5h");
}

static bool import_time(Import *import, const Directive *directive)
{
    request_clear(&import->request, OPTION(time));

    double seconds;
    if (!flux_read_duration(directive->value, SECONDS_PER_MINUTE, &seconds)) {
        /* Flux looks only at the last one. */
        if (header_is_last(import->header, directive))
            refuse_time(import, directive);
        return true;
    }

    /* With 0, the queue's default applies. */
    if (seconds == 0)
        return true;
    return import_set(import, directive, OPTION(time), text_format("%llds", round_up(seconds)));
}

/* Flux wants a number in every directive, but compares only the last one with `least`. A count of 0
 * is the same as none. */
static void import_count_from(Import *import, const Directive *directive, Number least)
{
    const Option *option = import_option(directive);
    request_clear(&import->request, option);

    Number count;
    bool is_number = flux_read_integer(directive->value, &count);
    if (!is_number || (count < least && header_is_last(import->header, directive)))
        import_refuse(import, directive, least > 0 ? "a whole number above 0" : "a whole number");
    else if (count > 0)
        import_set_count(import, directive, option, count);
}

static bool import_count(Import *import, const Directive *directive)
{
    import_count_from(import, directive, 0);
    return true;
}

static bool import_positive(Import *import, const Directive *directive)
{
    import_count_from(import, directive, 1);
    return true;
}

static bool import_brokers(Import *import, const Directive *directive)
{
    Number count;
    if (!flux_read_integer(directive->value, &count))
        import_refuse(import, directive, "a whole number");
    return false;
}

static bool import_exclusive(Import *import, const Directive *directive)
{
    return import_set(import, directive, OPTION(exclusive), "true");
}

static bool import_queue(Import *import, const Directive *directive)
{
    import->partitions = STRINGS(directive->value);
    return import_set(import, directive, OPTION(partition), directive->value);
}

static bool import_log(Import *import, const Directive *directive)
{
    static const struct {
        const char *tag;
        const char *pattern;
    } tags[] = {
        {"{{id}}", "%j"},        {"{{jobid}}", "%j"},       {"{{id.dec}}", "%j"},
        {"{{id.f58}}", "%j"},    {"{{id.f58plain}}", "%j"}, {"{{name}}", "%x"},
        {"{{node.name}}", "%N"},
    };

    const Option *option = import_option(directive);
    request_clear(&import->request, option);

    const char *name = text_replace(directive->value, "%", "%%");
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        name = text_replace(name, tags[i].tag, tags[i].pattern);

    /* A request has no pattern for the other tags, and would take `none` for a file's name. */
    if (strstr(name, "{{") || text_equal(name, "none"))
        return false;
    return import_set(import, directive, option, name);
}

/* Requirements add up. The request holds one list of excluded hosts and one plain property. */
static bool import_requirement(Import *import, const Directive *directive)
{
    const char *text = directive->value;
    if (text_starts_with(text, "-host:") && !import->request.exclude)
        return import_set(import, directive, OPTION(exclude), text + strlen("-host:"));
    if (text_is_word(text, "_") && !import->request.constraint)
        return import_set(import, directive, OPTION(constraint), text);
    return false;
}

/* Each directive adds one dependency. */
static bool import_dependency(Import *import, const Directive *directive)
{
    const char *earlier = import->request.dependency;
    if (earlier && strlen(earlier) >= LONGEST_DEPENDENCY_LIST)
        return false;

    const char *text = text_replace(directive->value, "afterstart:", "after:");
    Flow flow = {0};
    if (!flow_parse_dependencies_on_ids(text, &flow) || flow.dependency_count != 1)
        return false;

    if (earlier)
        text = text_format("%s,%s", earlier, text);
    return import_set(import, directive, OPTION(dependency), text);
}

/* Of Flux's many forms, the request holds a delay, and a date with a time. */
static bool import_begin(Import *import, const Directive *directive)
{
    const char *text = directive->value;
    double delay;
    if (text[0] == '+' && flux_read_duration(text + 1, 1, &delay))
        return import_set(import, directive, OPTION(begin),
                          text_format("now+%lld", round_up(delay)));

    Flow flow = {0};
    Error ignored;
    if (!strchr(text, ' ') || !flow_parse_begin(text, &flow, &ignored))
        return false;
    return import_set(import, directive, OPTION(begin), text);
}

static bool import_shell_option(Import *import, const Directive *directive)
{
    if (!text_equal(directive->value, "output.mode=append"))
        return false;
    return import_set(import, directive, OPTION(open_mode), "append");
}

static bool import_attribute(Import *import, const Directive *directive)
{
    const char *text = directive->value;
    if (text_starts_with(text, "system."))
        text += strlen("system.");

    if (!text_starts_with(text, "bank="))
        return false;
    return import_set(import, directive, OPTION(account), text + strlen("bank="));
}

static bool import_text(Import *import, const Directive *directive)
{
    return import_set(import, directive, import_option(directive), directive->value);
}

/* Any other option goes to Import.others. So does --signal, which goes to the script, while the
 * request's goes to the program. */
static const struct {
    const char *name;
    bool (*import)(Import *import, const Directive *directive);
} rules[] = {
    {"add-brokers", import_brokers},
    {"bank", import_text},
    {"begin-time", import_begin},
    {"cores-per-slot", import_positive},
    {"cwd", import_text},
    {"dependency", import_dependency},
    {"error", import_log},
    {"exclusive", import_exclusive},
    {"gpus-per-slot", import_count},
    {"job-name", import_text},
    {"nodes", import_positive},
    {"nslots", import_count},
    {"output", import_log},
    {"queue", import_queue},
    {"require", import_requirement},
    {"requires", import_requirement},
    {"setattr", import_attribute},
    {"setopt", import_shell_option},
    {"time-limit", import_time},
};

static bool import_directive(Import *import, const Directive *directive)
{
    const char *advice = flux_value_advice(import->header, directive);
    if (advice)
        import_refuse(import, directive, advice);

    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (text_equal(rules[i].name, directive->option->name))
            return rules[i].import(import, directive);
    return false;
}

/* A value that is no number, such as a variable, is still meant to ask for GPUs. */
static bool asks_gpus(const Header *header, int component)
{
    const Directive *directive = header_find(header, component, "gpus-per-slot");
    if (!directive)
        return false;

    Number count;
    return !flux_read_integer(directive->value, &count) || count > 0;
}

/* Flux has no heterogeneous jobs, so every directive is of the one component. */
void flux_import_component(Import *import, int component)
{
    const Header *header = import->header;

    for (size_t i = 0; i < header->count; i++)
        if (!import_directive(import, &header->directives[i]))
            import_add_other(import, &header->directives[i]);

    /* A slot is only roughly a task, and nodes with no slots are whole nodes. */
    bool has_nodes = is_set(import->request.nodes);
    bool has_slots = is_set(import->request.ntasks);
    if (has_nodes || has_slots)
        import->inexact |= KEEPS_SHAPE;
    if (has_nodes && !has_slots)
        import_set(import, import_origin(import, OPTION(nodes)), OPTION(exclusive), "true");

    import->asks_gpus = asks_gpus(header, component);
}
