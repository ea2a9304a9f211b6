#include "job/planning.h"
#include "job/rule.h"
#include "sched/kubernetes/parts.h"

#include <string.h>

#define NO_SUCH_THING "Kubernetes has no such thing"
#define NEEDS_A_FOLDER "that needs a shared folder, and pods have none"
#define KEEPS_THE_LOG "Kubernetes keeps the log; 'hpcgen logs' and 'hpcgen fetch' bring it here"
#define CHOOSES_THREADS "Kubernetes chooses a pod's hardware threads"

static const Lack lacks[] = {
    {.option = "account", .reason = NO_SUCH_THING},
    {.option = "qos", .reason = NO_SUCH_THING},
    {.option = "constraint",
     .reason = "Kubernetes has labels, which a profile names in node_labels"},
    {.option = "reservation", .reason = NO_SUCH_THING},
    {.option = "ntasks-per-core", .reason = CHOOSES_THREADS},
    {.option = "threads-per-core", .reason = CHOOSES_THREADS},
    {.option = "hint", .reason = CHOOSES_THREADS},
    {.option = "output", .reason = KEEPS_THE_LOG},
    {.option = "error", .reason = KEEPS_THE_LOG},
    {.option = "open-mode", .reason = KEEPS_THE_LOG},
    {.option = "chdir", .reason = "a pod starts in its image's folder; use cd in --run"},
    {.option = "pack", .reason = NEEDS_A_FOLDER, .is_fundamental = true},
    {.option = "dependency", .reason = NO_SUCH_THING, .is_fundamental = true},
    {.option = "repeat", .reason = NEEDS_A_FOLDER, .is_fundamental = true},
    {.option = "begin", .reason = NO_SUCH_THING},
    {.option = "signal", .reason = "Kubernetes sends only TERM, at the time limit"},
    {.option = "mail-user", .reason = "Kubernetes sends no mail"},
    {.option = "mail-type", .reason = "Kubernetes sends no mail"},
    {.option = "module",
     .reason = "a pod's software is that of its image, which --container names"},
    {.option = "directive", .reason = "edit what 'hpcgen script' prints, and give that to kubectl"},
    {.option = "batch",
     .reason = "a pod cannot see the script; --run \"$(cat FILE)\" sends its text"},
    {0},
};

static void needs_operator(const Plan *plan, RuleFindings *found)
{
    const Payload *payload = plan->asked->payload;
    const char *elsewhere = planning_elsewhere(plan->site);
    if (payload && payload->task_per_gpu)
        rule_refuse(found, OPTION(partition), NULL,
                    "@%s needs MPI, which spans the nodes of Kubernetes only with an operator%s",
                    payload->name, elsewhere);
    else if (!payload && plan->nodes > 1)
        rule_refuse(found, plan->origins.nodes, NULL,
                    "on Kubernetes, a program that spans nodes needs an operator%s", elsewhere);
}

static void one_process(const Plan *plan, RuleFindings *found)
{
    if (plan->asked->payload || plan->packed || plan->nodes > 1 ||
        plan->launcher->runs_on_each_node)
        return;

    if (plan->tasks == 1)
        return;

    const char *remedy =
        "give --launcher torchrun, or drop this option and call the image's own launcher in --run";
    if (plan->asked->run)
        remedy = "drop this option, and give -c and -G for all that --run starts together";
    rule_refuse(found, plan->origins.tasks, NULL, "a pod starts one process; %s", remedy);
}

static void needs_image(const Plan *plan, RuleFindings *found)
{
    const Request *request = plan->asked;
    if (request->container)
        return;

    const char *program = request->command.count > 0 ? request->command.items[0] : "";
    if (!plan->partition->image)
        rule_refuse(found, OPTION(container), NULL, "the profile names no image, so the job must");
    else if (program[0] != '/' && strchr(program, '/'))
        rule_refuse(found, OPTION(container), NULL,
                    "a pod cannot see this machine's files, so name an image that has %s",
                    text_visible(program));
}

static void bad_image(const Plan *plan, RuleFindings *found)
{
    const char *image = plan->asked->container;
    if (!image)
        return;

    bool is_file = strchr("./~", image[0]) || text_ends_with(image, ".sif") ||
                   text_ends_with(image, ".sqsh") || text_ends_with(image, ".img");
    bool has_other_scheme = strstr(image, "://") && !text_starts_with(image, "docker://");
    if (is_file || has_other_scheme || !text_is_word(image, "._-/:@"))
        rule_refuse(
            found, OPTION(container), NULL,
            "Kubernetes pulls an image from a registry, as in docker.io/library/ubuntu:24.04");
}

static void payload_in_array(const Plan *plan, RuleFindings *found)
{
    if (plan->asked->payload && plan->members.count > 0)
        rule_refuse(found, plan->origins.members, NULL,
                    "on Kubernetes a payload is no array; --nodes tests several nodes");
}

static void needs_gpu_resource(const Plan *plan, RuleFindings *found)
{
    if (plan->gpus_per_node > 0 && !plan->partition->gpu_resource)
        rule_refuse(found, plan->origins.gpus, NULL,
                    "the profile lacks gpu_resource, so the pod cannot ask for GPUs");
}

static const PlanRule rules[] = {
    {"needs-operator", PROBLEM_IMPOSSIBLE, needs_operator},
    {"one-process", PROBLEM_IMPOSSIBLE, one_process},
    {"needs-image", PROBLEM_IMPOSSIBLE, needs_image},
    {"bad-image", PROBLEM_USAGE, bad_image},
    {"payload-in-array", PROBLEM_IMPOSSIBLE, payload_in_array},
    {"needs-gpu-resource", PROBLEM_IMPOSSIBLE, needs_gpu_resource},
    {0},
};

const Planning kubernetes_planning = {
    .lacks = lacks,
    .rules = rules,
    .reserves_cpus = true,
    .reserves_memory = true,
    .needs_memory_figure = true,
    .starts_members = true,
    .writes_logs = true,
    .runs_in_image = true,
    .id_holds_name = true,
};
