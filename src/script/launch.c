#include "script/launch.h"

#include "job/capacity.h"
#include "launch/option.h"
#include "sched/writer.h"
#include "script/container.h"
#include "util/mem.h"

static Coupling coupling_of(const Plan *plan)
{
    if (plan->packed)
        return TASKS_ISOLATED;

    /* A payload gives a verdict on each node, also on those beside one that has failed. */
    if (plan->request.payload && plan_starts_once_per_node(plan))
        return TASKS_INDEPENDENT;
    return TASKS_COUPLED;
}

static void set_cpus(const Plan *plan, Number cpus, Step *step)
{
    Number cpus_per_core = capacity_threads_counted(plan->type, &plan->request);

    step->cpus_per_task = quantity_of(cpus);
    step->cores_per_task = quantity_of(divide_up(cpus, cpus_per_core));
    step->keeps_cores = plan->request.ntasks_per_core == 1 && cpus % cpus_per_core != 0;
    step->threaded = cpus > 1 || cpus_per_core > 1;
    step->hybrid = plan_has_meant_cpus(plan) && cpus > 1 && cpus % cpus_per_core == 0;
    step->alone = quantity_count(step->tasks_per_node) == 1;
}

Step launch_job_step(const Plan *plan)
{
    Step step = {.nodes = quantity_of(plan->nodes),
                 .tasks = quantity_of(plan->tasks),
                 .tasks_per_node = quantity_of(plan->tasks_per_node),
                 .gpus_per_node = quantity_of(plan->gpus_per_node),
                 .gpus_per_task = quantity_of(plan->gpus_per_task),
                 .tasks_per_gpu = quantity_of(plan->tasks_per_gpu),
                 .gpu_type = plan->gres_type,
                 .chooses_threads = request_chooses_threads(&plan->request),
                 .even = plan_is_even(plan),
                 .coupling = coupling_of(plan)};
    set_cpus(plan, plan->cpus_per_task, &step);
    return step;
}

Step launch_script_step(const Plan *plan)
{
    Step step = launch_job_step(plan);
    if (!plan_starts_once_per_node(plan))
        return step;

    step.tasks = step.nodes;
    step.tasks_per_node = quantity_of(1);
    step.gpus_per_task = step.gpus_per_node;
    set_cpus(plan, plan->cpus_per_task * plan->tasks_per_node, &step);
    return step;
}

/* docs/templates.md lists these names. */
static json_t *names_of_step(const Step *step)
{
    json_t *data = json_object();
    PUT(data, "nodes", json_text(step->nodes.word));
    PUT(data, "tasks", json_text(step->tasks.word));
    PUT(data, "tasks_per_node", json_text(step->tasks_per_node.word));
    PUT(data, "cpus_per_task", json_text(step->cpus_per_task.word));
    PUT(data, "cores_per_task", json_text(step->cores_per_task.word));
    PUT(data, "gpus_per_node", json_text(step->gpus_per_node.word));
    PUT(data, "gpus_per_task", json_text(step->gpus_per_task.word));

    PUT(data, "shares_gpus", json_boolean(step->gpus_per_node.word && !step->gpus_per_task.word));
    PUT(data, "even", json_boolean(step->even));
    PUT(data, "threaded", json_boolean(step->threaded));
    PUT(data, "hybrid", json_boolean(step->hybrid));
    PUT(data, "alone", json_boolean(step->alone));
    PUT(data, "chooses_threads", json_boolean(step->chooses_threads));
    PUT(data, "coupled", json_boolean(step->coupling == TASKS_COUPLED));
    PUT(data, "isolated", json_boolean(step->coupling == TASKS_ISOLATED));
    return data;
}

static bool find_line_template(Templates *templates, const Partition *partition,
                               const Launcher *launcher, Template *template, Error *error)
{
    if (launcher != partition->launcher || !partition->launch_line)
        return templates_find(templates, launcher->template, template, error);

    *template = (Template){.name = "the profile's launch_line", .text = partition->launch_line};
    return true;
}

/* A replaced template may call another launcher than its own, so the line's first word decides. */
static const char *finish_line(const char *line, const Step *step)
{
    const Launcher *called = launcher_of_line(line);
    return called && called->finish_line ? called->finish_line(line, step) : line;
}

bool launch_line(Templates *templates, const Partition *partition, const Launcher *launcher,
                 const Step *step, const char **line, Error *error)
{
    *line = "";
    if (!launcher->template || launcher->runs_on_each_node)
        return true;

    Template template;
    if (!find_line_template(templates, partition, launcher, &template, error) ||
        !templates_render_line(templates, template, names_of_step(step), line, error))
        return false;

    *line = finish_line(*line, step);
    return true;
}

bool launch_binds_gpus(const Partition *partition, const Launcher *launcher)
{
    return partition->gpu_binding == BINDING_BY_LAUNCHER && launcher->gpu_options;
}

Partition launch_partition_with(const Partition *partition, const Launcher *launcher,
                                const Advice *advice)
{
    Partition advised = *partition;
    advised.launcher = launcher;
    advised.launch_line = advice->launch_line;
    return advised;
}

static AdviceList advice_for_line(const Plan *plan)
{
    const Launcher *usual = site_launcher(plan->site, plan->partition);
    AdviceList list = {0};
    for (size_t i = 0; i < plan->advice.taken.count; i++) {
        const Advice *advice = plan->advice.taken.items[i];
        if (advice_is_for_launcher(advice, plan_line_launcher(plan), usual))
            APPEND(list.items, list.count, advice);
    }
    return list;
}

Strings launch_advised_options(const Plan *plan)
{
    AdviceList advice = advice_for_line(plan);
    Strings options = {0};
    for (size_t i = 0; i < advice.count; i++)
        if (advice.items[i]->launcher_options)
            strings_add(&options, advice.items[i]->launcher_options);
    return options;
}

static void add_given_options(const Plan *plan, Strings *options)
{
    const Strings *given = &plan->request.launcher_option;
    for (size_t i = 0; i < given->count; i++)
        strings_add(options, launcher_option_text(given->items[i], SHELL_BASH));
}

/* The user's come last, where they can override the others. */
static Strings added_options(const Plan *plan, const Step *step)
{
    const Launcher *launcher = plan_line_launcher(plan);

    Strings options = {0};
    if (plan_has_own_gpus(plan) && launch_binds_gpus(plan->partition, launcher))
        strings_add(&options, launcher->gpu_options(step));

    Strings advised = launch_advised_options(plan);
    strings_extend(&options, &advised);

    Strings for_container = container_launcher_options(plan);
    strings_extend(&options, &for_container);

    if (!plan->launcher->runs_on_each_node)
        add_given_options(plan, &options);
    return options;
}

bool launch_line_of_plan(Templates *templates, const Plan *plan, const char **line, Error *error)
{
    *line = "";
    if (!plan_has_launch_line(plan))
        return true;

    const Launcher *launcher = plan_line_launcher(plan);
    AdviceList advice = advice_for_line(plan);
    Partition partition = *plan->partition;
    for (size_t i = 0; i < advice.count; i++)
        if (advice.items[i]->launch_line)
            partition = launch_partition_with(plan->partition, launcher, advice.items[i]);

    Step step = launch_script_step(plan);
    if (!launch_line(templates, &partition, launcher, &step, line, error))
        return false;

    Strings options = added_options(plan, &step);
    *line = launcher_line_with(*line, &options);
    return true;
}

bool launch_node_line(Templates *templates, const Plan *plan, const char **line, Error *error)
{
    *line = "";
    if (!plan->launcher->runs_on_each_node)
        return true;

    Step step = launch_job_step(plan);
    json_t *data = names_of_step(&step);
    PUT(data, "job_port", json_text(launch_job_port(plan->site->scheduler)));

    Template template;
    if (!templates_find(templates, plan->launcher->template, &template, error) ||
        !templates_render_line(templates, template, data, line, error))
        return false;

    Strings words = STRINGS(*line);
    add_given_options(plan, &words);
    *line = strings_join(&words, " ");
    return true;
}

const char *launch_job_port(const Scheduler *scheduler)
{
    if (scheduler->writer->job_id_variable)
        return "$((20000 + HPCGEN_JOB_ID % 10000))";
    return "$((20000 + $(echo \"$HPCGEN_JOB_ID\" | cksum | cut -d' ' -f1) % 10000))";
}
