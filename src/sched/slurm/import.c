#include "sched/slurm/import.h"

#include "job/flow.h"
#include "sched/slurm/import_gpus.h"
#include "sched/slurm/values.h"
#include "util/duration.h"
#include "util/mem.h"
#include "util/range.h"
#include "util/size.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

/* Each import_ function takes one directive. It returns false if the request cannot hold the
 * directive, which then goes to Import.others. A value that is refused goes nowhere. */

static void refuse_time(Import *import, const Directive *directive)
{
    Minutes meant;
    Error ignored;
    if (duration_parse(directive->value, &meant, &ignored) && meant != UNLIMITED)
        import_refuse_with_fix(import, directive, duration_clock(meant));
    else
        import_refuse(import, directive, "minutes, H:M:S or D-H:M:S");
}

static bool import_time(Import *import, const Directive *directive)
{
    const char *time = slurm_read_time(directive->value);
    if (!time) {
        refuse_time(import, directive);
        return true;
    }

    const Option *option = import_option(directive);
    return option && import_set(import, directive, option, time);
}

static void refuse_size(Import *import, const Directive *directive)
{
    Mebibytes meant;
    Error ignored;
    if (size_parse(directive->value, &meant, &ignored))
        import_refuse_with_fix(import, directive, size_text(meant));
    else
        import_refuse(import, directive, "a whole number with K, M, G or T");
}

static bool import_size(Import *import, const Directive *directive)
{
    const char *size = slurm_read_size(directive->value);
    if (!size) {
        refuse_size(import, directive);
        return true;
    }

    const Option *option = import_option(directive);
    return option && import_set(import, directive, option, size);
}

static bool import_nodes(Import *import, const Directive *directive)
{
    NodeRange nodes;
    if (!slurm_read_node_range(directive->value, &nodes)) {
        import_refuse(import, directive, "a number of nodes, or a range such as 2-4");
        return true;
    }

    import->most_nodes = UNSET;
    if (nodes.most > nodes.least) {
        import->most_nodes = nodes.most;
        import->inexact |= KEEPS_SHAPE;
    }
    return import_set_count(import, directive, OPTION(nodes), number_max(nodes.least, 1));
}

static bool import_count(Import *import, const Directive *directive)
{
    Number count;
    const char *rest;
    if (!slurm_read_number(directive->value, &count, &rest))
        return false;
    return import_set_count(import, directive, import_option(directive), count);
}

/* With a value, such as `user`, it does not give the job whole nodes. */
static bool import_exclusive(Import *import, const Directive *directive)
{
    return !directive->value && import_set(import, directive, OPTION(exclusive), "true");
}

static bool import_partition(Import *import, const Directive *directive)
{
    import->partitions = strings_split(directive->value, ",");
    if (import->partitions.count > 1)
        import->inexact |= KEEPS_PARTITION;

    const char *first = import->partitions.count > 0 ? import->partitions.items[0] : "";
    return import_set(import, directive, OPTION(partition), first);
}

/* sbatch looks only at the first letter. */
static bool import_open_mode(Import *import, const Directive *directive)
{
    int letter = tolower((unsigned char)directive->value[0]);
    if (letter != 'a' && letter != 't')
        import_refuse(import, directive, "append or truncate");

    return import_set(import, directive, OPTION(open_mode), letter == 'a' ? "append" : "truncate");
}

static bool import_array(Import *import, const Directive *directive)
{
    if (import->header->components > 1)
        return false;

    const char *indices = text_replace(text_replace(directive->value, "[", ""), "]", "");
    if (!range_is_well_formed(indices)) {
        import_refuse(import, directive, RANGE_EXAMPLES);
        return true;
    }

    /* An array that is too large for hpcgen may still be fine for Slurm. */
    Range range;
    Error too_large;
    if (!range_parse(indices, &range, &too_large))
        return false;
    return import_set(import, directive, OPTION(array), range_text(&range));
}

static bool import_dependency(Import *import, const Directive *directive)
{
    Flow flow = {0};
    if (!flow_parse_dependencies_on_ids(directive->value, &flow))
        return false;
    return import_set(import, directive, OPTION(dependency), directive->value);
}

static bool import_begin(Import *import, const Directive *directive)
{
    /* The plan would write this word back as `00:00:00`, which hides what the user meant. */
    if (text_equal(directive->value, "tomorrow"))
        return false;

    Flow flow = {0};
    Error ignored;
    if (!flow_parse_begin(directive->value, &flow, &ignored))
        return false;
    return import_set(import, directive, OPTION(begin), directive->value);
}

static bool import_mail_type(Import *import, const Directive *directive)
{
    /* Before 25.05, sbatch adds the events up. A script that repeats the option means that. */
    const char *events = directive->value;
    if (import->request.mail_type && !directive->foreign)
        events = text_format("%s,%s", import->request.mail_type, events);

    Flow flow = {0};
    Error ignored;
    if (!flow_parse_mail_type(events, &flow, &ignored))
        return false;
    return import_set(import, directive, OPTION(mail_type), flow.mail_type);
}

/* The request's --signal goes to the program; sbatch's goes to the steps or to the script. */
static bool leave_out_of_request(Import *import, const Directive *directive)
{
    (void)directive;
    (void)import;
    return false;
}

static bool import_text(Import *import, const Directive *directive)
{
    const Option *option = import_option(directive);
    return option && import_set(import, directive, option, directive->value);
}

typedef struct {
    const char *name;
    bool (*import)(Import *import, const Directive *directive);
    /* The value is judged only after all options are read, so one that is replaced does no harm. */
    bool judged_last;
    /* Later components of a heterogeneous job have it too, unless they give their own. */
    bool inherited;
    /* A repeat adds to the earlier value, and does not replace it. */
    bool accumulates;
} ImportRule;

static const ImportRule rules[] = {
    {.name = "account", .import = import_text, .inherited = true},
    {.name = "array", .import = import_array, .judged_last = true},
    {.name = "begin", .import = import_begin},
    {.name = "cpus-per-gpu", .import = import_count},
    {.name = "cpus-per-task", .import = import_count},
    {.name = "dependency", .import = import_dependency, .judged_last = true},
    {.name = "exclusive", .import = import_exclusive},
    {.name = "gpus", .import = slurm_import_gpus, .judged_last = true},
    {.name = "gpus-per-node", .import = slurm_import_gpus, .judged_last = true},
    {.name = "gpus-per-task", .import = slurm_import_gpus, .judged_last = true},
    {.name = "gres", .import = slurm_import_gres, .judged_last = true},
    {.name = "mail-type", .import = import_mail_type, .accumulates = true},
    {.name = "mem", .import = import_size, .inherited = true},
    {.name = "mem-per-cpu", .import = import_size},
    {.name = "mem-per-gpu", .import = import_size},
    {.name = "nodes", .import = import_nodes},
    {.name = "ntasks", .import = import_count},
    {.name = "ntasks-per-node", .import = import_count},
    {.name = "open-mode", .import = import_open_mode},
    {.name = "partition", .import = import_partition},
    {.name = "propagate", .import = leave_out_of_request, .judged_last = true},
    {.name = "qos", .import = import_text, .inherited = true},
    {.name = "signal", .import = leave_out_of_request},
    {.name = "tasks-per-node", .import = import_count},
    {.name = "time", .import = import_time, .inherited = true},
    {.name = "time-min", .import = import_time},
    {.name = "tmp", .import = import_size},
};

static const ImportRule *rule_for(const Directive *directive)
{
    static const ImportRule plain_text = {.import = import_text};

    const char *name = directive->option->name;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].name[0] == name[0] && text_equal(rules[i].name, name))
            return &rules[i];
    return &plain_text;
}

/* A directive replaces what earlier ones gave for the same option. */
static void forget_earlier(Import *import, const Directive *directive, const ImportRule *rule)
{
    size_t kept = 0;
    for (size_t i = 0; i < import->other_count; i++)
        if (import->others[i]->option != directive->option)
            import->others[kept++] = import->others[i];
    import->other_count = kept;

    const Option *option = import_option(directive);
    if (option && !rule->accumulates)
        request_clear(&import->request, option);
}

static void import_directive(Import *import, const Directive *directive, const ImportRule *rule)
{
    forget_earlier(import, directive, rule);
    if (rule->judged_last && !header_is_last(import->header, directive))
        return;

    const char *advice = slurm_value_advice(directive->option->name, directive->value);
    if (advice)
        import_refuse(import, directive, advice);
    else if (!rule->import(import, directive))
        import_add_other(import, directive);
}

void slurm_import_component(Import *import, int component)
{
    const Header *header = import->header;

    for (size_t i = 0; i < header->count; i++) {
        const Directive *directive = &header->directives[i];
        if (directive->component > component)
            continue;

        const ImportRule *rule = rule_for(directive);
        if (directive->component == component || rule->inherited)
            import_directive(import, directive, rule);
    }

    import->asks_gpus = slurm_asks_gpus(header, component);
}
