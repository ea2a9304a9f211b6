#include "sched/kubernetes/container.h"

#include "job/planning.h"
#include "job/tags.h"
#include "sched/kubernetes/labels.h"
#include "sched/kubernetes/objects.h"
#include "util/size.h"
#include "util/text.h"
#include "util/value.h"

#include <ctype.h>
#include <string.h>

enum {
    /* Linux takes no longer argument or variable. */
    LONGEST_ARGUMENT = 128 * 1024 - 1
};

/* Kubernetes makes `$` of `$$`, fills in `$(NAME)`, and spoils a character after `$` that is not
 * ASCII. */
static json_t *literal(const char *text)
{
    Buffer escaped = {0};
    for (const char *dollar = strchr(text, '$'); dollar; dollar = strchr(text, '$')) {
        buffer_add_bytes(&escaped, text, (size_t)(dollar - text) + 1);
        text = dollar + 1;
        if (*text == '$' || *text == '(' || !isascii((unsigned char)*text))
            buffer_add_char(&escaped, '$');
    }

    buffer_add(&escaped, text);
    return json_string_nocheck(buffer_text(&escaped));
}

bool kubernetes_runs_directly(const Plan *plan)
{
    /* Only a script can mark the start of the log, so there is one wherever bash is sure to be. */
    const Request *request = &plan->request;
    if (!request->container || request->command.count == 0 ||
        text_equal(request->command.items[0], "bash"))
        return false;

    bool has_own_code = request->run || request->setup.count > 0 || request->template;
    bool has_site_code = plan->partition->setup || plan->advice.taken.count > 0;
    if (has_own_code || has_site_code || request_any_payload(request))
        return false;
    if (plan->members.count > 0 || plan->launcher->template)
        return false;

    return text_is_utf8(strings_join(&request->command, " ")) &&
           text_is_utf8(strings_join(&request->env, " "));
}

/* It replaces an earlier value, as a shell would. */
static void add_variable(json_t *variables, const char *name, const char *value)
{
    for (size_t i = 0; i < json_array_size(variables); i++)
        if (text_equal(kubernetes_text(json_array_get(variables, i), "name"), name))
            json_array_remove(variables, i);

    json_array_append_new(variables, json_pack("{ssso}", "name", name, "value", literal(value)));
}

static void add_field(json_t *variables, const char *name, const char *path)
{
    json_array_append_new(variables, json_pack("{sss{s{ss}}}", "name", name, "valueFrom",
                                               "fieldRef", "fieldPath", path));
}

/* What a script would export. */
static void add_job_variables(const Plan *plan, const json_t *names, json_t *variables)
{
    add_variable(variables, "HPCGEN_SITE", plan->site->name);
    add_variable(variables, "HPCGEN_NODES", text_format("%lld", plan->nodes));
    add_variable(variables, "HPCGEN_TASKS", text_format("%lld", plan->tasks));

    const char *arch = json_string_value(json_object_get(names, "gpu_arch"));
    add_variable(variables, "HPCGEN_GPU_ARCH", arch ? arch : "");

    const json_t *threads = json_object_get(names, "threads");
    if (json_is_integer(threads))
        add_variable(variables, "OMP_NUM_THREADS",
                     text_format("%lld", json_integer_value(threads)));

    for (size_t i = 0; i < plan->request.env.count; i++) {
        const char *assignment = plan->request.env.items[i];
        size_t length = strcspn(assignment, "=");
        add_variable(variables, text_copy(assignment, length), assignment + length + 1);
    }
}

static json_t *variables_of(const Plan *plan, const json_t *names)
{
    json_t *variables = json_array();
    add_field(variables, "HPCGEN_JOB_ID", "metadata.labels['" LABEL_JOB_NAME "']");

    /* A pod's own host name is not its node's. */
    if (request_any_payload(&plan->request))
        add_field(variables, "PAYLOAD_NODE_NAME", "spec.nodeName");
    if (kubernetes_runs_directly(plan))
        add_job_variables(plan, names, variables);
    return variables;
}

const char *kubernetes_memory(const Plan *plan)
{
    return is_set(plan->memory_per_node) ? text_format("%si", size_text(plan->memory_per_node))
                                         : NULL;
}

/* A limit with no request is also the request. */
static json_t *limits_of(const Plan *plan)
{
    json_t *limits = json_pack("{sI}", "cpu", plan_cpus_per_node(plan));
    if (kubernetes_memory(plan))
        json_object_set_new(limits, "memory", json_string(kubernetes_memory(plan)));

    /* Small pods could otherwise take the other GPUs of a whole node. */
    Number gpus =
        plan->whole_nodes ? number_or(plan->type->gpus, plan->gpus_per_node) : plan->gpus_per_node;
    if (plan->gpus_per_node > 0)
        json_object_set_new(limits, plan->partition->gpu_resource, json_integer(gpus));
    return limits;
}

/* OKE's runtime, CRI-O, refuses a name that has no registry. */
static const char *image_of(const Plan *plan)
{
    static const char scheme[] = "docker://";
    const char *image = plan->request.container ? plan->request.container : plan->partition->image;
    if (text_starts_with(image, scheme))
        image += strlen(scheme);
    if (!strchr(image, '/'))
        return text_format("docker.io/library/%s", image);

    const char *first_part = text_copy(image, strcspn(image, "/"));
    bool has_registry = strpbrk(first_part, ".:") || text_equal(first_part, "localhost");
    return has_registry ? image : text_format("docker.io/%s", image);
}

/* `bash -c` has no use for a `#!` line, so the echo takes its place. */
static const char *with_first_line(const char *script)
{
    if (text_starts_with(script, "#!") && text_next_line(script))
        script = text_next_line(script);
    return text_format(
        "echo " FIRST_LINE " # By this line hpcgen knows that the log has its start.\n%s", script);
}

static bool command_of(const Plan *plan, const char *script, json_t **command, Error *error)
{
    if (tags_need_file(&plan->request, plan->packed))
        return FAIL(error, STATUS_REFUSED,
                    "a table over 64 KiB needs a shared folder, and pods have none; split it%s",
                    planning_elsewhere(plan->site));

    Strings words = plan->request.command;
    if (!kubernetes_runs_directly(plan))
        words = STRINGS("bash", "-c", with_first_line(script));

    *command = json_array();
    for (size_t i = 0; i < words.count; i++) {
        if (strlen(words.items[i]) > LONGEST_ARGUMENT)
            return FAIL(error, STATUS_REFUSED,
                        "the script is over 128 KiB, which is the most that a pod's command can "
                        "hold; put the code into the image");
        if (!text_is_utf8(words.items[i]))
            return FAIL(error, STATUS_REFUSED, "Kubernetes takes only scripts in UTF-8");
        json_array_append_new(*command, literal(words.items[i]));
    }
    return true;
}

bool kubernetes_container(const Plan *plan, const char *script, const json_t *names,
                          json_t **container, Error *error)
{
    json_t *command;
    if (!command_of(plan, script, &command, error))
        return false;

    json_t *mounts = json_pack("[{ssss}]", "name", SHARED_MEMORY_VOLUME, "mountPath", "/dev/shm");
    json_t *security =
        json_pack("{sbs{s[s]}}", "allowPrivilegeEscalation", false, "capabilities", "drop", "ALL");

    /* The command comes last, since it may be long. */
    *container = json_pack("{ssss}", "name", "job", "image", image_of(plan));
    json_object_set_new(*container, "resources", json_pack("{so}", "limits", limits_of(plan)));
    json_object_set_new(*container, "securityContext", security);
    json_object_set_new(*container, "volumeMounts", mounts);
    json_object_set_new(*container, "env", variables_of(plan, names));
    json_object_set_new(*container, "command", command);
    return true;
}
