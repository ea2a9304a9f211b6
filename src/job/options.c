/* Every option of a request. Parsing, help, job files and the `try:` line all read this table. */
#include "job/request.h"

#include "util/mem.h"
#include "util/text.h"

#include <assert.h>

/* clang-format off */
#define IS(kind_) {.kind = VALUE_##kind_}
#define LIST(kind_) {.kind = VALUE_##kind_, .list = true}
#define NAMED(names) {.kind = VALUE_CHOICE, .choices = (names)}
#define AT(field) offsetof(Request, field)

static const char *const open_modes[] = {"truncate", "append", NULL};
static const char *const hints[] = {"nomultithread", "multithread", "compute_bound", NULL};

const Option request_options[] = {
    {"partition", 'p', AT(partition), IS(LINE), "NAME", GROUP_PLACE, "The partition, if TARGET does not name one."},
    {"account", 'A', AT(account), IS(LINE), "NAME", GROUP_PLACE, "The account to charge."},
    {"qos", 'q', AT(qos), IS(NAME), "NAME", GROUP_PLACE, "The quality of service (QOS)."},
    {"constraint", 'C', AT(constraint), IS(LINE), "FEATURES", GROUP_PLACE, "Use only nodes that have these features."},
    {"nodelist", 'w', AT(nodelist), IS(HOSTS), "HOSTS", GROUP_PLACE, "Run on these nodes, such as gpu[01-04]."},
    {"exclude", 'x', AT(exclude), IS(HOSTS), "HOSTS", GROUP_PLACE, "Do not run on these nodes."},
    {"reservation", 0, AT(reservation), IS(LINE), "NAME", GROUP_PLACE, "Run in this reservation."},
    {"exclusive", 0, AT(exclusive), IS(FLAG), NULL, GROUP_PLACE, "Take whole nodes, with all their CPUs, memory and GPUs."},

    {"nodes", 'N', AT(nodes), IS(POSITIVE), "N", GROUP_SIZE, "The number of nodes. Default: the fewest that hold the job."},
    {"ntasks", 'n', AT(ntasks), IS(POSITIVE), "N", GROUP_SIZE, "The total number of tasks (MPI ranks). Default: one for each node."},
    {"ntasks-per-node", 0, AT(ntasks_per_node), IS(POSITIVE), "N", GROUP_SIZE, "Tasks on each node."},
    {"cpus-per-task", 'c', AT(cpus_per_task), IS(POSITIVE), "N", GROUP_SIZE, "CPUs for each task. A CPU is a core or a hardware thread, whichever the site counts."},
    {"cpus-per-gpu", 0, AT(cpus_per_gpu), IS(POSITIVE), "N", GROUP_SIZE, "CPUs for each GPU."},
    {"ntasks-per-core", 0, AT(ntasks_per_core), IS(POSITIVE), "N", GROUP_SIZE, "The most tasks that may share a core, on a site that counts hardware threads. Default: 1, if the tasks fit."},
    {"threads-per-core", 0, AT(threads_per_core), IS(POSITIVE), "N", GROUP_SIZE, "How many hardware threads to use on each core. --cpus-per-task then counts only those."},
    {"hint", 0, AT(hint), NAMED(hints), "HINT", GROUP_SIZE, "Use one thread on each core (nomultithread or compute_bound), or all of them (multithread)."},
    {"mem", 0, AT(mem), IS(SIZE), "SIZE", GROUP_SIZE, "Memory on each node, such as 64G. A bare number is MiB, and 0 means all of it."},
    {"mem-per-cpu", 0, AT(mem_per_cpu), IS(SIZE), "SIZE", GROUP_SIZE, "Memory for each CPU."},
    {"mem-per-gpu", 0, AT(mem_per_gpu), IS(SIZE), "SIZE", GROUP_SIZE, "Memory for each GPU."},
    {"time", 't', AT(time), IS(TIME), "TIME", GROUP_SIZE, "The time limit, such as 90m, 1h30m, 2d or 12:00:00. A bare number is minutes. Default: the site's, or 1h."},

    {"gpus", 'G', AT(gpus), IS(COUNT), "N", GROUP_GPUS, "The total number of GPUs, or 0 for none. Default on a GPU partition: one for each node, or all if the job has whole nodes."},
    {"gpus-per-node", 0, AT(gpus_per_node), IS(COUNT), "N", GROUP_GPUS, "GPUs on each node."},
    {"gpus-per-task", 0, AT(gpus_per_task), IS(COUNT), "N", GROUP_GPUS, "GPUs for each task. A task sees only its own."},
    {"ntasks-per-gpu", 0, AT(ntasks_per_gpu), IS(POSITIVE), "N", GROUP_GPUS, "Tasks that share each GPU. They see only that GPU."},
    {"share-gpus", 0, AT(share_gpus), IS(FLAG), NULL, GROUP_GPUS, "Let every task see all of the job's GPUs on its node. Without this, as many tasks as GPUs get one each."},
    {"gres", 0, AT(gres), IS(LINE), "NAME[:TYPE]:N", GROUP_GPUS, "GPUs or other generic resources on each node, such as gpu:2,nvme:100."},
    {"gpu-type", 0, AT(gpu_type), IS(LINE), "TYPE", GROUP_GPUS, "Use only GPUs of this model, architecture or vendor, such as mi300x, sm_90 or amd."},
    {"gpu-mem", 0, AT(gpu_mem), IS(SIZE), "SIZE", GROUP_GPUS, "Use only GPUs that have at least this much memory each."},

    {"job-name", 'J', AT(job_name), IS(LINE), "NAME", GROUP_FILES, "The job's name. Default: the program's, or that of the first command in --run."},
    {"output", 'o', AT(output), IS(LINE), "FILE", GROUP_FILES, "The log file. In its name, %j is the job's id and %x the job's name. Default: NAME-JOBID.out."},
    {"error", 'e', AT(error), IS(LINE), "FILE", GROUP_FILES, "A separate log file for stderr."},
    {"open-mode", 0, AT(open_mode), NAMED(open_modes), "MODE", GROUP_FILES, "What to do if the log file exists: truncate or append."},
    {"chdir", 'D', AT(chdir), IS(LINE), "DIR", GROUP_FILES, "The folder that the job runs in. Default: the current one, or over ssh your home."},

    {"array", 'a', AT(array), IS(LINE), "INDICES", GROUP_FLOW, "Submit an array, with a job for each index: 1-100, 0-90:10 (in steps of 10) or 1-100%4 (four at a time). In arguments, log names and --env, {index} stands for the index."},
    {"table", 0, AT(table), IS(LINE), "FILE", GROUP_FLOW, "Submit an array, with a job for each row of a CSV or TSV file. Wherever {index} works, {COLUMN} stands for the row's value in that column."},
    {"pack", 0, AT(pack), IS(FLAG), NULL, GROUP_FLOW, "Run the array as cases inside one job, as many at once as fit. The sizes then describe one case, but -N and -t the whole job."},
    {"case-time", 0, AT(case_time), IS(LINE), "TIME", GROUP_FLOW, "With --pack, the time limit for each case, such as 30s or 10m."},
    {"dependency", 'd', AT(dependency), IS(LINE), "TYPE:ID", GROUP_FLOW, "Wait for another job, as in afterok:1234 or afterok:last. TYPE is afterok, afterany, afternotok, after, aftercorr or singleton."},
    {"repeat", 0, AT(repeat), IS(POSITIVE), "N", GROUP_FLOW, "Submit a chain of N jobs that run one after another, for a program that restarts from a checkpoint. The chain goes on after a time-out. It stops after a failure, or once a job makes the file $HPCGEN_FINISHED."},
    {"begin", 0, AT(begin), IS(LINE), "WHEN", GROUP_FLOW, "Do not start before this time, such as now+2h, 18:00, tomorrow or 2030-01-02T08:00."},
    {"signal", 0, AT(signal), IS(LINE), "SIG[@SECONDS]", GROUP_FLOW, "Send the program this signal that long before the time limit, as in USR1@300. Default: 60 seconds."},
    {"mail-user", 0, AT(mail_user), IS(LINE), "ADDRESS", GROUP_FLOW, "Send mail about the job to this address."},
    {"mail-type", 0, AT(mail_type), IS(LINE), "EVENTS", GROUP_FLOW, "The events to send mail about. Default with --mail-user: END,FAIL."},

    {"module", 0, AT(module), LIST(LINE), "NAME", GROUP_BODY, "Load this module. The modules that you have loaded now are first purged, or reset as the site advises. Repeatable."},
    {"setup", 0, AT(setup), LIST(CODE), "TEXT", GROUP_BODY, "Run this shell code before the program. Repeatable."},
    {"env", 0, AT(env), LIST(ASSIGNMENT), "NAME=VALUE", GROUP_BODY, "Set a variable in the job's environment. Repeatable."},
    {"container", 0, AT(container), IS(LINE), "IMAGE", GROUP_BODY, "Run each task in a container, under the runtime that the site has."},
    {"launcher", 0, AT(launcher), {.kind = VALUE_RECORD, .registry = &launcher_registry}, "NAME", GROUP_BODY, "The program that starts the tasks. Default: the one that the site advises."},
    {"launcher-option", 0, AT(launcher_option), LIST(LINE), "TEXT", GROUP_BODY, "Add an option to the launcher's command line, such as --mpi=pmix. Repeatable."},
    {"uses", 0, AT(uses), LIST(NAME), "WHAT", GROUP_BODY, "Say what the program uses, to get the site's set-up for it: pytorch, nccl (also for RCCL), gpu-mpi (GPU-aware MPI) or open-mpi. Repeatable."},
    {"without", 0, AT(without), LIST(NAME), "ADVICE", GROUP_BODY, "Leave out the piece of the site's advice that has this name, or 'all' of it. 'hpcgen show TARGET' lists the pieces. Repeatable."},
    {"template", 0, AT(template), IS(LINE), "FILE", GROUP_BODY, "Write the script from this Mustache template."},
    {"directive", 0, AT(directive), LIST(LINE), "TEXT", GROUP_BODY, "Pass the scheduler an option that hpcgen does not have, such as --requeue. Repeatable."},
    {"run", 0, AT(run), IS(CODE), "TEXT", GROUP_BODY, "Run this shell code once, in place of PROGRAM. In it, 'hpcgen_run COMMAND' starts COMMAND once for each task."},
    {"batch", 0, AT(batch), IS(LINE), "FILE", GROUP_BODY, "Run your own job script in place of PROGRAM. Its directives apply, unless an option overrides them."},

    {"force", 0, AT(force), IS(FLAG), NULL, GROUP_REQUEST, "Go ahead even if the job breaks a limit in the site's profile, which may be out of date."},
};

/* By the option's offset. An option that is not listed has no trait. */
static const struct {
    unsigned char traits;
    unsigned char form_of;
} facts[sizeof(Request)] = {
    [AT(constraint)] = {.traits = TRAIT_ESSENTIAL},
    [AT(nodelist)] = {.traits = TRAIT_ESSENTIAL},
    [AT(exclude)] = {.traits = TRAIT_ESSENTIAL},
    [AT(reservation)] = {.traits = TRAIT_ESSENTIAL},
    [AT(exclusive)] = {.traits = TRAIT_SIZE},

    [AT(nodes)] = {.traits = TRAIT_SIZE},
    [AT(ntasks)] = {.traits = TRAIT_SIZE | TRAIT_FOR_LAUNCHER, .form_of = FORM_OF_TASKS},
    [AT(ntasks_per_node)] = {.traits = TRAIT_SIZE | TRAIT_FOR_LAUNCHER, .form_of = FORM_OF_TASKS},
    [AT(cpus_per_task)] = {.traits = TRAIT_SIZE | TRAIT_FOR_LAUNCHER, .form_of = FORM_OF_CPUS},
    [AT(cpus_per_gpu)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_CPUS},
    [AT(ntasks_per_core)] = {.traits = TRAIT_SIZE},
    [AT(threads_per_core)] = {.traits = TRAIT_SIZE},
    [AT(hint)] = {.traits = TRAIT_SIZE},
    [AT(mem)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_MEMORY},
    [AT(mem_per_cpu)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_MEMORY},
    [AT(mem_per_gpu)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_MEMORY},

    [AT(gpus)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_GPUS},
    [AT(gpus_per_node)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_GPUS},
    [AT(gpus_per_task)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_GPUS},
    [AT(ntasks_per_gpu)] = {.traits = TRAIT_SIZE, .form_of = FORM_OF_TASKS},
    [AT(share_gpus)] = {.traits = TRAIT_BODY},
    [AT(gres)] = {.traits = TRAIT_ESSENTIAL, .form_of = FORM_OF_GPUS},
    [AT(gpu_type)] = {.traits = TRAIT_ESSENTIAL},
    [AT(gpu_mem)] = {.traits = TRAIT_SIZE},

    [AT(output)] = {.traits = TRAIT_BATCH_ONLY},
    [AT(error)] = {.traits = TRAIT_BATCH_ONLY},
    [AT(open_mode)] = {.traits = TRAIT_BATCH_ONLY},
    [AT(chdir)] = {.traits = TRAIT_ESSENTIAL},

    [AT(array)] = {.traits = TRAIT_ESSENTIAL | TRAIT_FLOW | TRAIT_BATCH_ONLY},
    [AT(table)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(case_time)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(pack)] = {.traits = TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(dependency)] = {.traits = TRAIT_ESSENTIAL | TRAIT_FLOW},
    [AT(repeat)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(begin)] = {.traits = TRAIT_ESSENTIAL | TRAIT_FLOW},
    [AT(signal)] = {.traits = TRAIT_ESSENTIAL | TRAIT_FLOW | TRAIT_BATCH_ONLY},
    [AT(mail_type)] = {.traits = TRAIT_FLOW},

    [AT(module)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BODY},
    [AT(setup)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BODY},
    [AT(env)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BODY | TRAIT_ADDS_UP},
    [AT(container)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(launcher)] = {.traits = TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(launcher_option)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BODY | TRAIT_ADDS_UP},
    [AT(uses)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BODY},
    [AT(without)] = {.traits = TRAIT_BODY},
    [AT(template)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(directive)] = {.traits = TRAIT_ADDS_UP},
    [AT(run)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
    [AT(batch)] = {.traits = TRAIT_ESSENTIAL | TRAIT_BATCH_ONLY | TRAIT_BODY},
};
/* clang-format on */

const size_t request_option_count = COUNT_OF(request_options);

const Option *option_at(size_t offset)
{
    const Option *option = request_options;
    while (option->offset != offset) {
        option++;
        assert(option < request_options + request_option_count);
    }
    return option;
}

const Option *option_named(const char *name)
{
    for (size_t i = 0; i < request_option_count; i++)
        if (text_equal(request_options[i].name, name))
            return &request_options[i];
    return NULL;
}

bool option_has_trait(const Option *option, OptionTrait trait)
{
    return (facts[option->offset].traits & trait) != 0;
}

FormOf option_form_of(const Option *option)
{
    return (FormOf)facts[option->offset].form_of;
}
