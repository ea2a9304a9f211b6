#include "port/gpus.h"
#include "sched/flux/parts.h"
#include "sched/flux/port.h"
#include "sched/flux/writer.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

#define LIST_HOSTS "flux hostlist --expand --delimiter='\\n'"
#define DECIMAL_ID "$(flux job id --to=dec \"$(flux getattr jobid)\")"

/* Flux sets few variables in a batch script, so a port defines HPCGEN_ ones. */
static const char *define(const Plan *plan, Meaning meaning)
{
    switch (meaning) {
    case MEANS_JOB_ID:
        return "$(flux job id --to=f58plain \"$(flux getattr jobid)\")";
    /* An id has 64 bits, and the lowest are mostly zero. A prime of seven digits mixes them all. */
    case MEANS_JOB_NUMBER:
        return "$((" DECIMAL_ID " % 9999991))";
    case MEANS_JOB_NAME:
        return shell_quote(plan->name);
    case MEANS_SUBMIT_FOLDER:
        return "$PWD";
    case MEANS_HOSTS:
        return "$(flux hostlist instance)";
    case MEANS_PARTITION:
        return shell_quote(plan->partition->name);
    case MEANS_THIS_HOST:
        return "$(uname -n)";
    case MEANS_NODE_RANK:
        return "0";
    /* Flux sets these for tasks only. */
    case MEANS_RANK:
        return "${FLUX_TASK_RANK:-0}";
    case MEANS_LOCAL_RANK:
        return "${FLUX_TASK_LOCAL_ID:-0}";
    default:
        return NULL;
    }
}

static size_t read_attribute_query(const ShellWord *words, Query *query)
{
    if (text_equal(words[2].text, "jobid"))
        *query = QUERY_JOB_ID;
    else if (text_equal(words[2].text, "size"))
        *query = QUERY_NODE_COUNT;
    else if (text_equal(words[2].text, "hostlist"))
        *query = QUERY_HOST_LIST;
    else
        return 0;
    return 3;
}

static size_t read_query(const char *script, const ShellWord *words, size_t count, Query *query)
{
    if (count >= 3 && text_equal(words[1].text, "getattr"))
        return read_attribute_query(words, query);

    /* Only the form that a port writes is read back: its four words, and a list. */
    if (count != 5 || !text_starts_with(script + words[0].start, LIST_HOSTS))
        return 0;

    bool is_own_job = text_equal(words[4].text, "instance");
    *query = is_own_job ? QUERY_JOB_HOSTS : QUERY_LISTED_HOSTS;
    return is_own_job ? 5 : 4;
}

/* A site that has the plugin says when to turn it off. */
static bool has_mpibind(const Site *site)
{
    for (size_t i = 0; i < site->advice_count; i++) {
        const char *options = site->advice[i].launcher_options;
        if (options && strstr(options, "mpibind="))
            return true;
    }
    return false;
}

static void spell_out(Port *port)
{
    const Target *from = port->porting->from;
    port->site_divides_gpus = from && has_mpibind(from->site);

    /* A task that asks for no GPU sees none, so a script on whole nodes may not want any. */
    port_spell_out_gpus(port, false);
}

static bool belongs_to_site(const NativeOption *option)
{
    static const char *const of_site[] = {"dependency", "requires", "require", NULL};
    return option->role == ROLE_RESHAPES || text_is_among(option->name, of_site);
}

static void fit_log(Port *port, const Option *option, const char **pattern)
{
    if (!*pattern)
        return;

    /* In a batch script's log, %J is the job's id too. */
    if (!strstr(*pattern, "%%"))
        *pattern = text_replace(*pattern, "%J", "%j");
    if (!flux_can_name_log(*pattern))
        port_drop_option(port, option, "Flux has no tag for a part of this name");
}

static void move_log(const char *folder, const char **pattern)
{
    if (*pattern && **pattern != '/')
        *pattern = path_join(text_replace(folder, "%", "%%"), *pattern);
}

/* Flux does not take a relative folder from where the job was submitted, so the script goes there.
 */
static void fit_folder(Port *port)
{
    Request *request = &port->request;
    const char *folder = request->chdir;
    if (!folder || folder[0] == '/' || port->porting->options->chdir)
        return;

    request->chdir = NULL;
    if (text_equal(folder, ".") || text_equal(folder, "./"))
        return;

    move_log(folder, &request->output);
    move_log(folder, &request->error);
    strings_format(&port->first_commands, "cd -- %s || exit", shell_quote_posix(folder));
}

static void drop_unwritable(Port *port)
{
    fit_folder(port);
    fit_log(port, OPTION(output), &port->request.output);
    fit_log(port, OPTION(error), &port->request.error);
    port_drop_option(port, OPTION(array), "Flux has no arrays; give it to hpcgen submit");
}

/* A script for Flux may spell its log's name with the form of the id that its own header chose. */
static void keep_id_forms(const Port *port, Strings *words)
{
    static const char *const logs[] = {"output", "error"};
    const Request *options = port->porting->options;
    if (port_changes_scheduler(port) || options->output || options->error)
        return;

    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        const Directive *old = header_find(&port->header, 0, logs[i]);
        for (size_t j = 0; old && j < words->count; j++)
            if (text_starts_with(words->items[j], text_format("--%s=", logs[i])) &&
                strstr(words->items[j], "{{id."))
                words->items[j] = directive_word(old);
    }
}

const Dialect flux_dialect = {
    .variables =
        {
            [MEANS_JOB_ID] = {"HPCGEN_JOB_ID", "FLUX_JOB_ID", "FLUX_ENCLOSING_ID"},
            [MEANS_JOB_NUMBER] = {"HPCGEN_JOB_NUMBER"},
            [MEANS_NODES] = {"HPCGEN_NODES", "FLUX_JOB_NNODES"},
            [MEANS_TASKS] = {"HPCGEN_TASKS", "FLUX_JOB_SIZE"},
            [MEANS_CPUS_PER_TASK] = {"HPCGEN_CPUS_PER_TASK"},
            [MEANS_TASKS_PER_NODE] = {"HPCGEN_TASKS_PER_NODE"},
            [MEANS_GPUS_PER_NODE] = {"HPCGEN_GPUS_PER_NODE"},
            [MEANS_JOB_NAME] = {"HPCGEN_JOB_NAME"},
            [MEANS_SUBMIT_FOLDER] = {"HPCGEN_SUBMIT_DIR"},
            [MEANS_HOSTS] = {"HPCGEN_NODELIST"},
            [MEANS_PARTITION] = {"HPCGEN_PARTITION"},
            [MEANS_ARRAY_INDEX] = {"HPCGEN_ARRAY_INDEX"},
            [MEANS_RANK] = {"FLUX_TASK_RANK"},
            [MEANS_LOCAL_RANK] = {"FLUX_TASK_LOCAL_ID"},
            [MEANS_CPUS_ON_NODE] = {"HPCGEN_CPUS_ON_NODE"},
            [MEANS_THIS_HOST] = {"HPCGEN_HOST"},
            [MEANS_NODE_RANK] = {"HPCGEN_NODE_RANK"},
        },
    .define = define,
    .numeric_job_id = DECIMAL_ID,
    .default_log = "flux-%j.out",

    .commands = (const char *const[]){"flux", NULL},
    .queries =
        {
            [QUERY_JOB_HOSTS] = (LIST_HOSTS " instance"),
            [QUERY_LISTED_HOSTS] = LIST_HOSTS,
            [QUERY_HOST_LIST] = "flux getattr hostlist",
            [QUERY_JOB_ID] = "flux getattr jobid",
            [QUERY_NODE_COUNT] = "flux getattr size",
        },
    .read_query = read_query,

    .hold_option = "--urgency=hold",
    .counts_cores = true,
    .only_own_launcher = true,

    .spell_out = spell_out,
    .belongs_to_site = belongs_to_site,
    .read_warning = flux_read_warning,

    .drop_unwritable = drop_unwritable,
    .drop_invented = keep_id_forms,
    .write_warning = flux_write_warning,
};
