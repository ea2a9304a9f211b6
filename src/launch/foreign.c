#include "launch/foreign.h"

#include "launch/mpirun.h"
#include "util/mem.h"
#include "util/text.h"

/* TACC's wrapper of mpirun. With no option, it starts each of the job's tasks. */
static const Launcher ibrun = {
    .name = "ibrun",
    .programs = (const char *const[]){"ibrun", NULL},

    .belongs_to_site = true,
    .inherits_job_size = true,
    .searches_folder = true,

    .grammar = &(const Grammar){.known = (const KnownOption[]){{"np", FIELD_TASKS, {"n"}}, {0}},
                                .valued = (const char *const[]){"o", NULL},
                                .long_with_one_dash = true},
    .resolve = mpirun_resolve,
};

static const KnownOption aprun_options[] = {
    {"pes", FIELD_TASKS, {"n"}},
    {"pes-per-node", FIELD_TASKS_PER_NODE, {"N"}},
    {"cpus-per-pe", FIELD_CPUS_PER_TASK, {"d"}},
    {"environment-override", FIELD_VARIABLE, {"e"}},
    {"cpu-binding", FIELD_OTHER, {"cc"}},
    {0},
};

static void finish_reading_aprun(LaunchLine *line)
{
    for (size_t i = 0; i < line->option_count; i++) {
        LineOption *option = &line->options[i];
        bool is_binding = text_equal(option->name, "cpu-binding");
        bool binds_nothing = is_binding && text_equal(option->value, "none");
        bool binds_to_own_cores = is_binding && text_equal(option->value, "depth");
        bool uses_one_thread = text_equal(option->name, "j") && text_equal(option->value, "1");

        if (binds_nothing)
            line->step.binding = BIND_NOT;
        if (binds_nothing || binds_to_own_cores || uses_one_thread)
            option->field = FIELD_IMPLIED;
    }
}

/* It takes no size from the header, and fills one node before it goes on to the next. */
static void resolve_aprun(Step *step, const Allocation *job)
{
    step->tasks = quantity_or(step->tasks, quantity_of(1));
    step->cpus_per_task = quantity_or(step->cpus_per_task, quantity_of(1));
    step->gpus_per_node = quantity_of(job->gpus_per_node);

    Number cpus = quantity_count(step->cpus_per_task);
    Number that_fit = cpus > 0 ? job->cpus_per_node / cpus : 0;
    Quantity per_node = quantity_or(step->tasks_per_node, quantity_of(that_fit));

    Number slots = quantity_count(quantity_product(per_node, quantity_of(job->nodes)));
    if (per_node.word && !exceeds(quantity_count(step->tasks), slots))
        resolve_packed(step, per_node);
    else
        resolve_spread(step, quantity_of(job->nodes));
}

/* That of Cray's ALPS. */
static const Launcher aprun = {
    .name = "aprun",
    .programs = (const char *const[]){"aprun", NULL},

    .belongs_to_site = true,
    .rank_variable = "ALPS_APP_PE",

    .grammar = &(const Grammar){.known = aprun_options,
                                .flags = (const char *const[]){"b", "q", "ss", "T", NULL},
                                .valued = (const char *const[]){"j", "m", "r", "S", "t", "L", NULL},
                                .long_with_one_dash = true,
                                .colon_adds_program = true},
    .finish_reading = finish_reading_aprun,
    .resolve = resolve_aprun,
};

static const Launcher unread = {
    .name = "another site's launcher",
    .programs = (const char *const[]){"jsrun", "lrun", "blaunch", "runjob", "poe", "mpprun",
                                      "ccc_mprun", "mpiexec_mpt", "mpirun_rsh", "gerun", "charmrun",
                                      "cafrun", "oshrun", "upcrun", "ccmrun", NULL},
    .belongs_to_site = true,
};

const Launcher *foreign_launcher(const char *program)
{
    static const Launcher *const all[] = {&ibrun, &aprun, &unread};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (text_is_among(program, all[i]->programs))
            return all[i];
    return NULL;
}
