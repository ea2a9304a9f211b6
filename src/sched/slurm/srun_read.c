/* The options of srun whose meaning depends on their value. */
#include "sched/slurm/srun.h"

#include "util/gres.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>
#include <strings.h>

/* Each read_ function returns false if the step cannot hold what the value says. */

static bool read_kill(const char *value, Step *step)
{
    bool kills = !text_equal(value, "0");
    step->coupling = kills ? TASKS_COUPLED : TASKS_INDEPENDENT;
    step->chooses_ending = step->chooses_ending || !kills;
    return !kills || !*value || text_equal(value, "1");
}

static bool read_wait(const char *value, Step *step)
{
    Number seconds;
    if (!count_parse(value, &seconds))
        return false;

    step->exit_wait = quantity_of(seconds);
    step->chooses_ending = step->chooses_ending || seconds > 0;
    return true;
}

/* What follows the colon only orders the cores within a node. */
static bool read_distribution(const char *value, Step *step)
{
    static const char *const blocks[] = {"block", "block:block", "block:cyclic",
                                         "block:block:block", NULL};
    step->cyclic = text_equal(value, "cyclic") || text_equal(value, "cyclic:cyclic");
    return step->cyclic || text_is_among(value, blocks);
}

static bool read_binding(const char *value, Step *step)
{
    if (text_starts_with(value, "quiet,"))
        value += strlen("quiet,");

    if (text_equal(value, "none") || text_equal(value, "no"))
        step->binding = BIND_NOT;
    else if (text_equal(value, "cores") || text_equal(value, "core"))
        step->binding = BIND_TO_CORES;
    else
        return false;
    return true;
}

static bool read_threads(const char *value, Step *step)
{
    step->counts_cores = text_equal(value, "nomultithread") || text_equal(value, "1");
    return step->counts_cores;
}

static bool read_export(const char *value, Step *step)
{
    (void)step;
    return strcasecmp(value, "ALL") == 0;
}

Strings slurm_added_variables(const char *list)
{
    if (strncasecmp(list, "ALL,", strlen("ALL,")) != 0)
        return (Strings){0};

    Strings items = strings_split(list + strlen("ALL,"), ",");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        size_t length = scan_name_length(item);
        if (length == 0 || item[length] != '=' || !text_is_word(item, "=_.:/+-"))
            return (Strings){0};
    }
    return items;
}

/* Every other launcher tells MPI of the ranks in a way of its own. */
static bool read_mpi(const char *value, Step *step)
{
    step->chooses_pmi = true;
    return text_starts_with(value, "pmi") || text_equal(value, "cray_shasta");
}

static const struct {
    const char *name;
    bool (*read)(const char *value, Step *step);
} readers[] = {
    {"cpu-bind", read_binding},
    {"distribution", read_distribution},
    {"export", read_export},
    {"hint", read_threads},
    {"kill-on-bad-exit", read_kill},
    {"mpi", read_mpi},
    {"threads-per-core", read_threads},
    {"wait", read_wait},
};

/* `gpu:$COUNT`, which no parser can read yet. */
static bool read_gres_variable(const char *value, Step *step)
{
    const char *count = strrchr(value, ':');
    if (!text_starts_with(value, "gpu:") || strchr(value, ',') || count[1] != '$')
        return false;

    step->gpus_per_node = quantity_of_word(count + 1);
    return true;
}

/* A list that holds more than one kind of GPU stays an option of srun's own. */
static bool read_gres(const char *value, Step *step)
{
    if (read_gres_variable(value, step))
        return true;
    if (text_equal(value, "none")) {
        step->gpus_per_node = quantity_of_word("0");
        return true;
    }

    GresList list = gres_parse(value);
    if (list.count != 1 || !gres_is_gpu(&list.items[0]))
        return false;

    if (gres_is_request(&list.items[0]))
        step->gpus_per_node = quantity_of_word(text_format("%lld", list.items[0].count));
    return true;
}

/* `a100:2` asks for two. */
static void drop_gpu_type(Quantity *gpus)
{
    const char *colon = gpus->value ? strchr(gpus->value, ':') : NULL;
    if (colon && text_is_word(text_copy(gpus->value, (size_t)(colon - gpus->value)), "._-"))
        *gpus = quantity_of_word(colon + 1);
}

static void read_option(LineOption *option, Step *step)
{
    const char *value = option->value ? option->value : "";
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (text_equal(option->name, readers[i].name) && readers[i].read(value, step))
            option->field = FIELD_IMPLIED;

    if (text_equal(option->name, "export"))
        option->defaults = slurm_added_variables(value);
    if (text_equal(option->name, "gres") && read_gres(value, step))
        option->field = FIELD_GPUS_PER_NODE;

    /* It only chooses which of the GPUs are a task's own. */
    if (text_equal(option->name, "gpu-bind") && text_equal(value, "closest") &&
        step->gpus_per_task.word)
        option->field = FIELD_IMPLIED;

    bool has_one_node = quantity_count(step->nodes) == 1;
    if (text_equal(option->name, "nodelist") && has_one_node && value[0] == '$')
        option->field = FIELD_HOST;
}

void srun_finish_reading(LaunchLine *line)
{
    Step *step = &line->step;
    step->coupling = TASKS_INDEPENDENT;
    for (size_t i = 0; i < line->option_count; i++)
        read_option(&line->options[i], step);

    drop_gpu_type(&step->gpus);
    drop_gpu_type(&step->gpus_per_node);
    drop_gpu_type(&step->gpus_per_task);

    step->binds_gpus = true;
    step->copies_input = true;
    step->exact = line_option(line, "exact") || line_option(line, "exclusive");
    step->overlaps = line_option(line, "overlap") != NULL;
    step->overcommits = line_option(line, "overcommit") != NULL;
    step->elsewhere = line_option(line, "partition") || line_option(line, "jobid");

    /* A range of nodes is no size that another launcher takes. */
    bool has_node_range = step->nodes.value && text_is_word(step->nodes.value, "-,") &&
                          !is_set(quantity_count(step->nodes));
    if (line_option(line, "multi-prog") || has_node_range)
        line->opaque = true;
}
