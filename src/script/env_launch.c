#include "script/env_launch.h"

#include "job/advice.h"
#include "launch/option.h"
#include "script/launch.h"
#include "script/task.h"
#include "util/mem.h"

/* How the tasks lie on the nodes. The values are the first digit of SHAPE_WORD. */
typedef enum {
    SPREAD_UNEVEN,
    SPREAD_EVEN,
    SPREAD_ONE_EACH,
} Spread;

/* What decides the launcher's line, and is known only inside the job. */
typedef struct {
    Spread spread;
    bool threaded;
    bool own_gpus;
} JobShape;

static const JobShape shapes[] = {
    {SPREAD_UNEVEN, false, false},  {SPREAD_UNEVEN, false, true},   {SPREAD_UNEVEN, true, false},
    {SPREAD_UNEVEN, true, true},    {SPREAD_EVEN, false, false},    {SPREAD_EVEN, false, true},
    {SPREAD_EVEN, true, false},     {SPREAD_EVEN, true, true},      {SPREAD_ONE_EACH, false, false},
    {SPREAD_ONE_EACH, false, true}, {SPREAD_ONE_EACH, true, false}, {SPREAD_ONE_EACH, true, true},
};

/* The template's `case` is on this word, and these are its values. */
#define SHAPE_WORD                                                                                 \
    "$((hpcgen_even + (HPCGEN_TASKS == HPCGEN_NODES)))"                                            \
    "$((hpcgen_cpus > 1))$((hpcgen_own_gpus > 0))"

static const char *shape_pattern(JobShape shape)
{
    return text_format("%d%d%d", (int)shape.spread, shape.threaded, shape.own_gpus);
}

/* Its sizes are the variables that the template measures. */
static Step step_of_shape(const EnvTarget *target, JobShape shape)
{
    const Partition *partition = target->partition;
    Step step = {.nodes = quantity_of_word("\"$HPCGEN_NODES\""),
                 .tasks = quantity_of_word("\"$HPCGEN_TASKS\""),
                 .tasks_per_node = quantity_of_word("\"$hpcgen_per_node\""),
                 .cpus_per_task = quantity_of_word("\"$hpcgen_cpus\""),
                 .even = shape.spread != SPREAD_UNEVEN,
                 .alone = shape.spread == SPREAD_ONE_EACH,
                 .threaded = shape.threaded,
                 .hybrid = shape.threaded};

    Number per_core = node_cpus_per_core(target->type);
    const char *cores = text_format("$(((hpcgen_cpus + %lld) / %lld))", per_core - 1, per_core);
    step.cores_per_task = per_core > 1 ? quantity_of_word(cores) : step.cpus_per_task;

    /* A job on whole nodes has their GPUs, but such a launcher has to be asked for them. */
    bool has_all_gpus = partition_has_gpus(partition) && partition->sharing == SHARING_WHOLE;
    if (has_all_gpus && target->site->scheduler->launcher->hands_out_gpus)
        step.gpus_per_node = quantity_of_word("\"$hpcgen_gpus\"");
    if (shape.own_gpus)
        step.gpus_per_task = quantity_of_word("\"$hpcgen_own_gpus\"");
    return step;
}

/* `partition` is the target's, or a copy with another launch_line. */
static bool line_of_shape(Templates *templates, const EnvTarget *target, const Partition *partition,
                          JobShape shape, const char **line, Error *error)
{
    Step step = step_of_shape(target, shape);
    if (!launch_line(templates, partition, target->launcher, &step, line, error))
        return false;

    Strings options = {0};
    if (shape.own_gpus && launch_binds_gpus(partition, target->launcher))
        strings_add(&options, target->launcher->gpu_options(&step));

    /* By then the function's arguments are the options that the advice adds. */
    strings_add(&options, "\"$@\"");
    const Strings *given = &target->request->launcher_option;
    for (size_t i = 0; i < given->count; i++)
        strings_add(&options, launcher_option_text(given->items[i], SHELL_POSIX));

    *line = launcher_line_with(*line, &options);
    return true;
}

/* The branches of the template's `case`. Shapes that have the same line share one. */
static json_t *case_branches(const char *const *lines)
{
    json_t *branches = json_array();
    Strings written = {0};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (strings_contain(&written, lines[i]))
            continue;
        strings_add(&written, lines[i]);

        Strings patterns = {0};
        for (size_t j = i; j < COUNT_OF(shapes); j++)
            if (text_equal(lines[j], lines[i]))
                strings_add(&patterns, shape_pattern(shapes[j]));

        bool is_only_line = patterns.count == COUNT_OF(shapes);
        json_t *branch = json_object();
        PUT(branch, "when", json_text(is_only_line ? "*" : strings_join(&patterns, " | ")));
        PUT(branch, "line", json_text(lines[i]));
        json_array_append_new(branches, branch);
    }
    return branches;
}

/* Adds one `case`, which runs if `test` holds, or always if that is NULL. */
static bool add_case(Templates *templates, const EnvTarget *target, const Partition *partition,
                     const char *test, json_t *cases, Error *error)
{
    const char *lines[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (!line_of_shape(templates, target, partition, shapes[i], &lines[i], error))
            return false;

    json_t *entry = json_object();
    PUT(entry, "test", json_text(test));
    PUT(entry, "branches", case_branches(lines));
    json_array_append_new(cases, entry);
    return true;
}

static bool add_cases(Templates *templates, const EnvTarget *target, const EnvAdviceList *list,
                      json_t *data, Error *error)
{
    json_t *cases = json_array();
    PUT(data, "launch_cases", cases);
    PUT(data, "shape_word", json_text(SHAPE_WORD));

    /* The last advice with a line of its own wins, so it is tried first. */
    for (size_t i = list->count; i-- > 0;) {
        const EnvAdvice *item = &list->items[i];
        if (!item->advice->launch_line || item->if_linked ||
            !env_advice_is_for_launcher(target, item->advice))
            continue;

        Partition advised =
            launch_partition_with(target->partition, target->launcher, item->advice);
        if (!add_case(templates, target, &advised, item->test ? item->test : "true", cases, error))
            return false;
    }
    return add_case(templates, target, target->partition, NULL, cases, error);
}

/* The code that runs first in each task, for a job in which each has its own GPUs or not. */
static bool add_task(Templates *templates, const EnvTarget *target, bool own_gpus, json_t *data,
                     Error *error)
{
    const Launcher *launcher = target->launcher;
    bool picks =
        own_gpus && !launcher->hands_out_gpus && !launch_binds_gpus(target->partition, launcher);
    const char *rank = task_local_rank(NULL);

    Strings steps = {0};
    if (launcher->rank_variable && advice_is_declared(target->request, launcher, WHEN_PYTORCH))
        strings_add(&steps, task_pytorch_step(launcher, rank, own_gpus));

    PUT(data, "finds_gpus", json_true());
    PUT(data, "own_gpus", json_text(picks ? "hpcgen_own" : NULL));
    PUT(data, "local_rank", json_text(rank));
    PUT(data, "task_steps", json_strings(&steps));

    const char *text;
    if (!templates_render_named(templates, "task", data, SHELL_POSIX, &text, error))
        return false;

    PUT(data, own_gpus ? "own_task" : "task", json_text(text_trim(text)));
    return true;
}

bool env_add_launch(Templates *templates, const EnvTarget *target, const EnvAdviceList *advice,
                    json_t *data, Error *error)
{
    return add_cases(templates, target, advice, data, error) &&
           add_task(templates, target, false, data, error) &&
           add_task(templates, target, true, data, error);
}
