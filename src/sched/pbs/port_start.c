/* What PBS arranges before a script's first command. */
#include "sched/pbs/port.h"

#include "port/dialect.h"
#include "port/names.h"
#include "sched/pbs/chunks.h"
#include "sched/pbs/options.h"
#include "sched/pbs/values.h"
#include "util/duration.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>
#include <strings.h>

enum {
    /* It keeps a huge header quick. */
    MOST_VARIABLES = 1000
};

static void add_export(Start *start, const char *name, const char *value, const char *remark)
{
    StartVariable variable = {.name = name, .value = value, .is_exported = true, .remark = remark};
    start_add_variable(start, variable);
}

static void define_if_used(const Port *port, Start *start, const char *name, const char *value)
{
    if (start_first_mention(port, name))
        add_export(start, name, value, NULL);
}

/* The job inherits the environment that it is submitted from, which is what PBS_O_ names hold. */
static void define_constants(Port *port, Start *start)
{
    static const StartVariable constants[] = {
        {.name = "PBS_O_HOME", .value = "$HOME"},
        {.name = "PBS_O_LANG", .value = "${LANG-}"},
        {.name = "PBS_O_LOGNAME", .value = "$(id -un)"},
        {.name = "PBS_O_PATH", .value = "$PATH"},
        {.name = "PBS_O_SHELL", .value = "$SHELL"},
        {.name = "PBS_O_SYSTEM", .value = "$(uname -s)"},
        {.name = "PBS_JOBDIR", .value = "$HOME"},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        define_if_used(port, start, constants[i].name, constants[i].value);

    /* If it were exported, an MPI library might look for PBS itself. Its value is no variable. */
    if (start_first_mention(port, "PBS_ENVIRONMENT")) {
        start_add_variable(start, (StartVariable){.name = "PBS_ENVIRONMENT", .value = "PBS_BATCH"});
        strings_add(&port->defined, "PBS_BATCH");
    }

    if (port->plan.time > 0)
        define_if_used(port, start, "PBS_WALLTIME",
                       text_format("%lld", port->plan.time * SECONDS_PER_MINUTE));
}

/* Some sites take a variable of -v as the image to run the whole job in. */
static void mark_container(Port *port, const char *name)
{
    bool names_image = strstr(name, "IMAGE") || strstr(name, "CONTAINER");
    if (names_image && !start_first_mention(port, name))
        port_mark(port, IN_HEADER, "if %.200s put the job in a container, nothing here does", name);
}

/* A name with no value passes a variable on, and the job now gets them all. */
static void export_list(Port *port, Start *start, const Directive *directive)
{
    Strings items = pbs_split_list(directive->value);

    for (size_t i = 0; i < items.count; i++) {
        if (start->variable_count >= MOST_VARIABLES) {
            port_mark(port, IN_HEADER, "only the first %d variables are set", MOST_VARIABLES);
            return;
        }

        Setting item = pbs_setting(items.items[i]);
        if (!shell_is_name(item.name)) {
            port_mark(port, IN_HEADER, "left out '%s' of -v, which is no variable", item.name);
        } else if (item.value && text_ends_with(item.name, "_VISIBLE_DEVICES")) {
            port_mark(port, IN_HEADER, "left out %s of -v, since it would hide the job's own GPUs",
                      item.name);
        } else if (item.value) {
            add_export(start, item.name, shell_quote_posix(item.value), NULL);
            names_mark_path(port, IN_HEADER, item.value, true);
            mark_container(port, item.name);
            if (strchr(item.value, '$'))
                port_mark(port, IN_HEADER, "PBS did not expand the $ in %s, and neither does this",
                          item.name);
        }
    }
}

Number pbs_threads(const Port *port, const Chunks *chunks)
{
    if (pbs_family(&port->header) != PBS_PRO)
        return UNSET;

    Number given = number_or(chunks->each.threads, chunks->each.cpus);
    return number_or(port->porting->options->cpus_per_task, given);
}

static void add_given(Strings *given, const Directive *directive, bool pbs_sets_threads)
{
    Strings items = pbs_split_list(directive->value);
    for (size_t i = 0; i < items.count; i++) {
        Setting item = pbs_setting(items.items[i]);
        bool is_replaced = pbs_sets_threads && text_equal(item.name, PBS_THREADS);

        /* PBS did not expand a value. */
        if (item.value && !strchr(item.value, '$') && !is_replaced)
            strings_format(given, "%s=%s", item.name, item.value);
    }
}

Strings pbs_given_variables(Port *port)
{
    Header *header = &port->header;
    Chunks chunks = pbs_chunks(header);
    Number threads = pbs_threads(port, &chunks);

    Strings given = {0};
    for (size_t i = 0; i < header->count; i++)
        if (text_equal(header->directives[i].option->name, "variables"))
            add_given(&given, &header->directives[i], threads > 0);
    if (threads > 0)
        strings_format(&given, "NCPUS=%lld", threads);
    return given;
}

static void export_threads(Port *port, Start *start, const Chunks *chunks)
{
    Number threads = pbs_threads(port, chunks);
    if (threads <= 0)
        return;

    const char *count = text_format("%lld", threads);
    if (start_first_mention(port, "NCPUS"))
        add_export(start, "NCPUS", count, NULL);

    add_export(start, PBS_THREADS, count, "as PBS set it");
    if (!is_set(chunks->each.threads) && !is_set(port->porting->options->cpus_per_task))
        pbs_fit_threads(port, threads);
}

/* Options that change the job's size change its node file too. */
static Number node_file_lines(const Port *port, const Chunks *chunks)
{
    const Request *options = port->porting->options;
    if (is_set(options->ntasks) || is_set(options->ntasks_per_node))
        return port->plan.tasks;
    if (is_set(options->nodes) && !chunks->are_loose)
        return port->plan.nodes * number_max(chunks->each.ranks, 1);
    return number_max(chunks->ranks, 1);
}

/* Only Torque has -d. `-l wd` is a site's addition to PBS Pro that public scripts often have. */
static const char *starting_folder(Port *port)
{
    const char *folder = pbs_value(&port->header, "start-folder");

    /* A sandbox other than the home folder is marked as left out. */
    const char *sandbox = pbs_value(&port->header, "sandbox");
    bool starts_elsewhere =
        pbs_find(&port->header, "wd") || (sandbox && strcasecmp(sandbox, "HOME") != 0);
    if (!folder)
        return starts_elsewhere ? NULL : "\"$HOME\"";
    if (text_equal(folder, ".") || text_equal(folder, "./"))
        return NULL;

    if (folder[0] == '/' || strpbrk(folder, "$~"))
        port_mark(port, IN_HEADER, "see that %s exists on %s", folder, port->plan.site->name);
    return shell_quote_posix(folder);
}

static void define_for_array(const Port *port, Start *start)
{
    const Directive *array = import_origin(&port->import, OPTION(array));
    if (!array)
        return;

    bool is_torque = array->option->letter == 't';
    const char *index = text_format("${%s:?}", port->to->dialect->variables[MEANS_ARRAY_INDEX][0]);

    /* If the script never reads the index, then its program does. */
    const char *name = is_torque ? "PBS_ARRAYID" : "PBS_ARRAY_INDEX";
    if (!start_first_mention(port, name))
        add_export(start, name, index, "for the programs that this script calls");

    if (is_torque)
        define_if_used(port, start, "PBS_JOBNAME",
                       text_format("%s-%s", shell_quote_posix(port->plan.name), index));
}

void pbs_describe_start(Port *port, Start *start)
{
    Header *header = &port->header;
    Chunks chunks = pbs_chunks(header);

    pbs_mark_steps(port, &chunks);
    pbs_mark_own_tools(port);
    start->folder = starting_folder(port);
    start->has_own_tmpdir = true;
    if (start_first_mention(port, PBS_NODE_FILE) || pbs_hides_launcher(port)) {
        start->host_file = PBS_NODE_FILE;
        start->host_lines = node_file_lines(port, &chunks);
    }

    const char *umask = pbs_value(header, "umask");
    if (umask && pbs_is_umask(umask))
        start->umask = umask;

    define_constants(port, start);
    define_for_array(port, start);

    const char *work_folder = pbs_value(header, "work-folder");
    if (work_folder) {
        define_if_used(port, start, "PBS_O_WORKDIR", shell_quote_posix(work_folder));
        names_mark_path(port, IN_HEADER, work_folder, true);
    }

    for (size_t i = 0; i < header->count; i++)
        if (text_equal(header->directives[i].option->name, "variables"))
            export_list(port, start, &header->directives[i]);
    export_threads(port, start, &chunks);
}
