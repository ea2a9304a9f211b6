/* The code that `hpcgen env` prints. It learns the job's size only when it is sourced. */
#include "script/render.h"

#include "job/planning.h"

#include "job/advice.h"
#include "launch/option.h"
#include "script/advice_code.h"
#include "script/context_parts.h"
#include "script/env_launch.h"
#include "script/tools.h"
#include "script/words.h"
#include "util/hostlist.h"

#include <string.h>

static json_t *arch_by_host(const Partition *partition)
{
    json_t *list = json_array();
    if (partition->type_count == 1)
        return list;

    for (size_t i = 0; i < partition->type_count; i++) {
        const NodeType *type = &partition->types[i];
        if (!type->hosts)
            continue;

        Strings hosts = hostlist_hosts(type->hosts);
        json_t *entry = json_object();
        PUT(entry, "hosts", json_text(strings_join(&hosts, " | ")));
        PUT(entry, "arch", json_text(type->gpu_arch ? type->gpu_arch : ""));
        json_array_append_new(list, entry);
    }
    return list;
}

/* NULL if the partition has none of the vendor's GPUs. */
static json_t *toolkit_of(const Partition *partition, GpuVendor vendor)
{
    /* With no partition named, any of the site's GPUs may be there. */
    if (!partition->name)
        return tool_for_gpus(&partition->types[0], vendor, false);

    for (size_t i = 0; i < partition->type_count; i++)
        if (partition->types[i].gpu_vendor == vendor)
            return tool_for_gpus(&partition->types[i], vendor, true);
    return NULL;
}

static json_t *setup_steps(const Partition *partition, const Settings *settings)
{
    Strings code = {0};
    if (partition->setup)
        strings_format(&code, "eval %s", shell_quote_as(SHELL_POSIX, partition->setup));

    if (settings->modules.count > 0) {
        Strings named = strings_copy(&partition->base_modules);
        strings_extend(&named, &settings->modules);

        Strings modules = strings_split(strings_join(&named, " "), " ");
        for (size_t i = 0; i < modules.count; i++)
            strings_format(&code, "module load %s", shell_quote_as(SHELL_POSIX, modules.items[i]));
    }

    for (size_t i = 0; i < settings->setup.count; i++)
        strings_format(&code, "eval %s", shell_quote_as(SHELL_POSIX, settings->setup.items[i]));
    return json_strings(&code);
}

/* A value that the user has set stays. */
static const char *export_unless_set(const Strings *assignments, const char *separator)
{
    Strings operands = {0};
    for (size_t i = 0; i < assignments->count; i++) {
        const char *assignment = assignments->items[i];
        const char *name = text_copy(assignment, strcspn(assignment, "="));
        const char *value = shell_quote_posix(assignment + strlen(name) + 1);
        strings_format(&operands, "[ -n \"${%s+set}\" ] || export %s=%s", name, name, value);
    }
    return strings_join(&operands, separator);
}

static void add_setup(const Partition *partition, const Launcher *launcher,
                      const Settings *settings, json_t *data)
{
    json_t *toolkits = json_array();
    json_array_append_new(toolkits, toolkit_of(partition, VENDOR_AMD));
    json_array_append_new(toolkits, toolkit_of(partition, VENDOR_NVIDIA));
    json_t *mpi = launcher->needs_mpi ? tool_for_mpi(partition) : NULL;
    const char *for_ranks = export_unless_set(&partition->rank_environment, "\n    ");

    PUT(data, "tools", toolkits);
    PUT(data, "mpi", mpi ? mpi : json_null());
    PUT(data, "arch_by_host", arch_by_host(partition));
    PUT(data, "rank_environment", json_text(*for_ranks ? for_ranks : NULL));
    PUT(data, "env_steps", setup_steps(partition, settings));
    PUT(data, "exports_read", json_false());
}

/* How a job's GPUs are given to tasks for which the user's own directives name none. */
static void add_gpu_defaults(const EnvTarget *target, json_t *data)
{
    const Request *request = target->request;
    const Partition *partition = target->partition;
    bool has_collectives = advice_is_declared(request, target->launcher, WHEN_NCCL);
    bool gives_one_each = partition->gpu_binding != BINDING_NONE && !has_collectives;

    PUT(data, "gpus_split", json_boolean(partition->gpus_split && !request->share_gpus));
    PUT(data, "gpu_for_each",
        json_boolean(gives_one_each && !partition->gpus_split && !request->share_gpus));
    PUT(data, "is_only_rank", json_false());
    PUT(data, "has_launcher_options", json_boolean(request->launcher_option.count > 0));
    PUT(data, "pytorch", json_boolean(advice_is_declared(request, target->launcher, WHEN_PYTORCH)));
}

static void add_statement(Strings *statements, const char *test, const char *code)
{
    if (!*code)
        return;
    strings_add(statements, test ? text_format("if %s; then %s; fi", test, code) : code);
}

static void add_linked(const EnvAdvice *item, Strings *statements)
{
    const char *code =
        text_format("case %s in *%s*) %s ;; esac", advice_code_libraries("\"$1\""),
                    item->advice->if_linked, export_unless_set(&item->advice->environment, "; "));
    add_statement(statements, item->test, code);
}

static void add_advice(const EnvTarget *target, const EnvAdviceList *list, json_t *data)
{
    Strings when_sourced = {0};
    Strings for_command = {0};
    Strings for_launcher = {0};

    for (size_t i = 0; i < list->count; i++) {
        const EnvAdvice *item = &list->items[i];
        const Advice *advice = item->advice;
        if (item->if_linked) {
            add_linked(item, &for_command);
            continue;
        }

        /* The script's own launcher lines may not bind, and then threads must not be placed. */
        bool places_threads = strings_contain(&advice->when, conditions[WHEN_THREADS].name);
        add_statement(places_threads ? &for_command : &when_sourced, item->test,
                      export_unless_set(&advice->environment, "; "));

        Strings steps = advice_code_setup(advice);
        for (size_t j = 0; j < steps.count; j++)
            add_statement(&when_sourced, item->test,
                          text_format("eval %s || return", shell_quote_posix(steps.items[j])));

        if (advice->launcher_options && env_advice_is_for_launcher(target, advice))
            add_statement(&for_launcher, item->test,
                          text_format("set -- \"$@\" %s", advice->launcher_options));
    }

    PUT(data, "advice_steps", json_strings(&when_sourced));
    PUT(data, "command_steps", json_strings(&for_command));
    PUT(data, "launcher_steps", json_strings(&for_launcher));
    PUT(data, "offer", json_text(list->awaited.count > 0 ? advice_offer(&list->awaited) : NULL));
}

static bool check_options(const EnvTarget *target, Error *error)
{
    const Request *request = target->request;
    const char *fault = advice_uses_fault(request);
    if (fault)
        return FAIL(error, STATUS_USAGE, "--uses: %s", fault);

    fault = advice_without_fault(target->site, request);
    if (fault)
        return FAIL(error, STATUS_USAGE, "--without: %s", fault);

    for (size_t i = 0; i < request->launcher_option.count; i++) {
        fault = launcher_option_fault(target->launcher, request->launcher_option.items[i]);
        if (fault)
            return FAIL(error, STATUS_USAGE, "--launcher-option: %s", fault);
    }
    return true;
}

static const Partition *partition_of(const Target *target)
{
    const Site *site = target->site;
    if (target->partition)
        return target->partition;
    return site->partition_count == 1 ? &site->partitions[0] : &site->defaults;
}

/* What holds on each of the partition's nodes. */
static NodeType common_type(const Partition *partition)
{
    NodeType common = partition->types[0];
    for (size_t i = 1; i < partition->type_count; i++) {
        common.gpu_arch = NULL;
        if (common.gpus != partition->types[i].gpus)
            common.gpus = UNSET;
        if (common.cores != partition->types[i].cores)
            common.cores = UNSET;
        if (common.gpu_vendor != partition->types[i].gpu_vendor)
            common.gpu_vendor = VENDOR_UNSET;
    }
    return common;
}

bool render_env(const Target *target, const Config *config, const Request *request,
                const char **code, Error *error)
{
    const Site *site = target->site;
    if (site->scheduler->planning->runs_in_image)
        return FAIL(error, STATUS_USAGE,
                    "%s has no set-up to source, since its jobs run in an image", site->name);

    const Partition *partition = partition_of(target);
    NodeType type = common_type(partition);
    EnvTarget env = {.site = site,
                     .partition = partition,
                     .type = &type,
                     .launcher = advice_default_launcher(site, partition, request),
                     .request = request};
    if (!check_options(&env, error))
        return false;

    json_t *data = context_of_site(site, partition, &type);
    EnvAdviceList advice = env_advice_choose(&env);
    Templates templates;
    if (!templates_open(site->scheduler, env.launcher, &templates, error) ||
        !env_add_launch(&templates, &env, &advice, data, error))
        return false;

    Settings settings = config_settings(config, site, target->partition);
    add_setup(partition, env.launcher, &settings, data);
    add_gpu_defaults(&env, data);
    add_advice(&env, &advice, data);
    return templates_render_named(&templates, "env", data, SHELL_POSIX, code, error);
}
