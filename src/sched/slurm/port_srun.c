/* An srun line that stays one. It takes sizes from the header, and the new header counts the tasks,
 * has no --gpus-per-task, and may count threads where the old one counted cores. */
#include "sched/slurm/port.h"

#include "launch/launcher.h"
#include "sched/slurm/options.h"
#include "sched/slurm/srun.h"
#include "util/gres.h"
#include "util/mem.h"

#include <string.h>

static bool names_gpu_type(const LineOption *option)
{
    if (text_starts_with(option->name, "gpus") && option->value)
        return option->value[0] != '$' && strchr(option->value, ':');
    if (!text_equal(option->name, "gres") || !option->value)
        return false;

    GresList list = gres_parse(option->value);
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].type && text_is_word(list.items[i].type, "._-"))
            return true;
    return false;
}

static void mark_site_options(Port *port, const LaunchLine *line)
{
    static const char *const of_site[] = {"partition", "account", "qos", "constraint",
                                          "nodelist",  "exclude", "mpi", NULL};

    for (size_t i = 0; i < line->option_count; i++) {
        const LineOption *option = &line->options[i];
        /* Every Slurm has these two plugins. */
        bool is_usual_mpi = text_equal(option->name, "mpi") && (text_equal(option->value, "pmi2") ||
                                                                text_equal(option->value, "none"));
        bool is_of_site =
            option->field != FIELD_HOST && !is_usual_mpi && text_is_among(option->name, of_site);
        if (is_of_site || names_gpu_type(option) ||
            native_by_name(&slurm_plugin_options, option->name))
            port_mark(port, line->span.start, "see that srun's --%s suits %s", option->name,
                      port->plan.site->name);
    }
}

static bool starts_other_tasks(const Port *port, const Step *wanted, const Step *found)
{
    /* Whatever a release of srun made of the old header, it makes of the same one. */
    if (wanted->doubt && port->new_job.tasks == port->old_job.tasks)
        return false;
    return found->doubt || !text_equal(wanted->tasks.value, found->tasks.value);
}

static bool takes_other_cpus(const Port *port, const LaunchLine *line, const Step *wanted,
                             const Step *found)
{
    Number cpus = quantity_count(wanted->cpus_per_task);
    Number inherited = port->new_job.cpus_per_task;
    if (line->step.cpus_per_task.word)
        return false;

    /* A variable of the script's gives it. */
    if (values_of(&port->values, line->launcher->cpus_variable) && found->cpus_per_task.word)
        return cpus != quantity_count(found->cpus_per_task);

    /* Some releases do not take the header's, and a site that binds tasks then gives each one CPU.
     */
    bool may_be_lost =
        cpus > 1 && wanted->exact && !port->same_site && !line->opaque && !line->uncertain;
    return may_be_lost || (is_set(inherited) && cpus != inherited);
}

static const char *added_sizes(const Port *port, const LaunchLine *line, const Step *wanted,
                               const Step *found)
{
    const char *const *spellings = line->launcher->spellings;
    Buffer sizes = {0};

    if (!line->step.tasks.word && starts_other_tasks(port, wanted, found))
        buffer_add(&sizes, line_size_option(spellings[FIELD_TASKS], wanted->tasks));
    if (takes_other_cpus(port, line, wanted, found))
        buffer_add(&sizes, line_size_option(spellings[FIELD_CPUS_PER_TASK], wanted->cpus_per_task));
    if (port->plan.gpus_per_node > 0)
        buffer_add(&sizes, srun_gpu_options(wanted, &line->step, &port->new_job));
    return buffer_text(&sizes);
}

/* What the new site or header would take from the step, and the old ones did not. */
static const char *added_settings(const Port *port, const LaunchLine *line)
{
    const Allocation *job = &port->new_job;
    bool has_memory = line_option(line, "mem") || line_option(line, "mem-per-cpu");
    bool would_wait =
        line->step.in_background && job->shares_memory && !is_set(port->old_request.mem);

    bool had_variables = !header_find(&port->header, 0, "export") && !port->same_site;
    bool loses_variables =
        job->withholds_variables && had_variables && !line_option(line, "export");

    return text_format("%s%s", would_wait && !has_memory ? " --mem=0" : "",
                       loses_variables ? " --export=ALL" : "");
}

/* srun reads these as options, and one that the port adds would override them. */
static bool script_sets_sizes(const Port *port, const LaunchLine *line)
{
    static const char *const names[] = {"SLURM_NTASKS", "SLURM_NPROCS", "SLURM_NTASKS_PER_NODE",
                                        "SLURM_JOB_NUM_NODES"};
    const ShellCommand *command = scan_command_holding(&port->scan, line->span.start);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (values_of(&port->values, names[i]) ||
            (command && scan_assigned(command, command->name, names[i])))
            return true;
    return false;
}

void slurm_adjust_line(Port *port, const LaunchLine *line, const Step *wanted, const Step *found)
{
    const char *sizes = added_sizes(port, line, wanted, found);

    /* Options that could not be read may give sizes of their own. */
    bool is_unsure = line->opaque || line->uncertain || script_sets_sizes(port, line);
    if ((is_unsure && *sizes) || !wanted->tasks.word)
        port_mark(port, line->span.start, "see that srun still starts the same number of tasks");
    else
        port_insert(port, line->options_start, sizes);
    port_insert(port, line->options_start, added_settings(port, line));

    if (!port->same_site)
        mark_site_options(port, line);
}
