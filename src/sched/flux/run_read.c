/* The options of `flux run` whose meaning depends on their value. */
#include "sched/flux/run.h"

#include "sched/flux/values.h"
#include "util/text.h"

#include <string.h>

#define EXIT_TIMEOUT "exit-timeout="

enum {
    USUAL_EXIT_SECONDS = 30
};

static bool read_exit_timeout(const char *value, Step *step)
{
    if (text_equal(value, "none")) {
        step->exit_wait = (Quantity){0};
        return true;
    }

    double seconds;
    if (!flux_read_duration(value, 1, &seconds) || seconds < 1 || seconds > (double)COUNT_MAX)
        return false;

    step->exit_wait = quantity_of((Number)seconds);
    step->chooses_ending = true;
    return true;
}

/* False if the step cannot hold it. */
static bool read_setting(const char *setting, Step *step)
{
    static const char *const usual[] = {"cpu-affinity=on", "cpu-affinity=per-task",
                                        "gpu-affinity=on", "mpibind=omp_places,omp_proc_bind",
                                        NULL};

    if (text_starts_with(setting, EXIT_TIMEOUT))
        return read_exit_timeout(setting + strlen(EXIT_TIMEOUT), step);

    if (text_equal(setting, "exit-on-error"))
        step->coupling = TASKS_COUPLED;
    else if (text_equal(setting, "mpibind=off"))
        step->declines_site_binding = true;
    else if (text_equal(setting, "cpu-affinity=off"))
        step->binding = BIND_NOT;
    else if (text_equal(setting, "gpu-affinity=per-task"))
        step->binds_gpus = true;
    else if (text_equal(setting, "gpu-affinity=off"))
        step->sees_job_gpus = true;
    else
        return text_is_among(setting, usual);
    return true;
}

/* Such options only undo what Flux, or a plugin of it, does to the tasks' GPUs. */
static void read_gpu_mask(LineOption *option, Step *step)
{
    const char *value = option->value;
    if (value[0] == '-' && text_ends_with(value, "_VISIBLE_DEVICES")) {
        option->field = FIELD_IMPLIED;
    } else if (step->sees_job_gpus && text_starts_with(value, GPU_MASK "0")) {
        option->field = FIELD_GPUS_PER_NODE;
        step->gpus_per_node = quantity_of((Number)strings_split(value, ",").count);
    }
}

static void read_option(LineOption *option, Step *step)
{
    if (text_equal(option->name, "setopt") && read_setting(option->value, step))
        option->field = FIELD_IMPLIED;
    if (option->field == FIELD_VARIABLE && text_equal(option->value, PATH_WITH_FOLDER))
        option->field = FIELD_IMPLIED;
    if (option->field == FIELD_VARIABLE)
        read_gpu_mask(option, step);

    if (text_equal(option->name, "taskmap")) {
        step->cyclic = text_equal(option->value, "cyclic");
        if (step->cyclic || text_equal(option->value, "block"))
            option->field = FIELD_IMPLIED;
    }

    /* A number there names the tasks that get the script's input. A step can name only the first.
     */
    if (option->field == FIELD_INPUT && strspn(option->value, "0123456789") > 0 &&
        !text_equal(option->value, "0"))
        option->field = FIELD_OTHER;
}

void flux_run_finish_reading(LaunchLine *line)
{
    Step *step = &line->step;
    step->coupling = TASKS_INDEPENDENT;
    step->exit_wait = quantity_of(USUAL_EXIT_SECONDS);
    step->copies_input = true;

    for (size_t i = 0; i < line->option_count; i++)
        if (line->options[i].value)
            read_option(&line->options[i], step);

    /* No step can say how many tasks that gives. */
    if (line_option(line, "tasks-per-core"))
        line->opaque = true;

    /* With no count of tasks or cores, nodes are whole nodes. */
    bool has_only_nodes = step->nodes.word && !step->tasks.word && !step->cpus.word;
    step->whole_nodes = line_option(line, "exclusive") || has_only_nodes;
}
