#include "job/normalise.h"

#include "job/advice.h"
#include "job/first_command.h"
#include "job/planning.h"
#include "util/file.h"
#include "util/hostlist.h"
#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

#define USUAL_MAIL_EVENTS "END,FAIL"

static bool is_sound(const Gres *gres)
{
    /* The parser gives COUNT_MAX for any larger count too. */
    bool is_name = isalpha((unsigned char)gres->name[0]) && text_is_word(gres->name, "_-.");
    return is_name && gres_is_request(gres) && gres->count < COUNT_MAX;
}

bool normalise_gres(const char *text, GresRequest *gres)
{
    GresList list = gres_parse(text);
    *gres = (GresRequest){0};

    for (size_t i = 0; i < list.count; i++) {
        const Gres *item = &list.items[i];
        if (!is_sound(item) || (gres_is_gpu(item) && gres->has_gpus))
            return false;

        if (gres_is_gpu(item)) {
            gres->has_gpus = true;
            gres->gpus = *item;
        } else {
            APPEND(gres->others.items, gres->others.count, *item);
        }
    }
    return list.count > 0;
}

/* NULL for a single job. */
static const char *members_text(const Request *request)
{
    const char *array = request->array;

    /* Beside a table, --array picks rows, or as `%N` only says how many run at once. */
    if (request->rows && (!array || array[0] == '%'))
        return text_format("1-%zu%s", request->rows->row_count, array ? array : "");
    if (!array && is_set(request->repeat))
        return text_format("1-%lld%%1", request->repeat);
    return array;
}

bool normalise_members(const Request *request, Range *members, Error *error)
{
    *members = (Range){.throttle = UNSET};
    const char *text = members_text(request);
    if (!text)
        return true;

    Range parsed;
    if (!range_parse(text, &parsed, error))
        return false;
    *members = parsed;
    return true;
}

const char *normalise_only_account(const Partition *partition)
{
    if (partition->accounts.count != 1)
        return NULL;

    const char *account = partition->accounts.items[0];
    bool is_pattern = strpbrk(account, "*?[") != NULL;
    return is_pattern ? NULL : account;
}

bool normalise_fixes_launcher(const Request *request, bool packed)
{
    return packed || (request->payload && !request->payload->task_per_gpu);
}

static Request with_settings(Request request, const Settings *settings)
{
    if (request.module.count == 0)
        request.module = settings->modules;
    if (request.setup.count == 0)
        request.setup = settings->setup;
    if (request.mail_type && !request.mail_user)
        request.mail_user = settings->mail_user;
    return request;
}

static Request with_gres_resolved(Request request)
{
    GresRequest gres;
    if (!request.gres || !normalise_gres(request.gres, &gres) || !gres.has_gpus)
        return request;

    request.gpus_per_node = number_or(request.gpus_per_node, gres.gpus.count);
    if (!request.gpu_type)
        request.gpu_type = gres.gpus.type;
    return request;
}

static GresList other_gres(const Request *request)
{
    GresRequest gres;
    return request->gres && normalise_gres(request->gres, &gres) ? gres.others : (GresList){0};
}

static Request with_nodelist_counted(Request request)
{
    if (request.nodelist && !is_set(request.nodes))
        request.nodes = (Number)hostlist_hosts(request.nodelist).count;
    return request;
}

/* A case is one task, so each form of a GPU count says how many that task has. */
static Request as_one_case(Request request)
{
    Number gpus = number_or(request.gpus, request.gpus_per_node);

    request.gpus_per_task = number_or(request.gpus_per_task, gpus);
    request.gpus = UNSET;
    request.gpus_per_node = UNSET;
    request.ntasks_per_node = UNSET;
    return request;
}

static Request resolve_request(const Request *asked, const Settings *settings, bool packed)
{
    Request request = with_settings(*asked, settings);
    request = with_gres_resolved(request);
    request = with_nodelist_counted(request);
    return packed ? as_one_case(request) : request;
}

/* An account that was saved for the whole site is not meant for a partition with its own. */
static const char *replaced_account(const Partition *partition, const Request *asked,
                                    const Settings *settings)
{
    if (asked->account || !settings->account || settings->own_account)
        return NULL;
    if (!normalise_only_account(partition) || partition_admits(partition, settings->account))
        return NULL;
    return settings->account;
}

static const char *choose_account(const Partition *partition, const Request *asked,
                                  const Settings *settings)
{
    if (asked->account)
        return asked->account;
    if (settings->account && !replaced_account(partition, asked, settings))
        return settings->account;
    return normalise_only_account(partition);
}

static Origins find_origins(const Partition *partition, const Request *asked,
                            const Settings *settings)
{
    const Option *memory =
        FIRST_GIVEN(asked, OPTION(mem), OPTION(mem_per_cpu), OPTION(mem_per_gpu));

    return (Origins){
        .nodes = FIRST_GIVEN(asked, OPTION(nodelist), OPTION(nodes), OPTION(ntasks), OPTION(gpus),
                             OPTION(nodes)),
        .tasks = FIRST_GIVEN(asked, OPTION(ntasks), OPTION(ntasks_per_node), OPTION(gpus),
                             OPTION(gpus_per_node), OPTION(gres), OPTION(nodes)),
        .cpus =
            FIRST_GIVEN(asked, OPTION(cpus_per_task), OPTION(cpus_per_gpu), OPTION(cpus_per_task)),
        .gpus = FIRST_GIVEN(asked, OPTION(gres), OPTION(gpus_per_node), OPTION(gpus),
                            OPTION(gpus_per_task), OPTION(gpu_type), OPTION(gpu_mem),
                            OPTION(cpus_per_gpu), OPTION(mem_per_gpu), OPTION(gpus)),
        .gpu_type = FIRST_GIVEN(asked, OPTION(gpu_type), OPTION(gres)),
        .members = FIRST_GIVEN(asked, OPTION(array), OPTION(table), OPTION(repeat)),
        .memory = request_has(asked, memory) ? memory : NULL,
        .replaced_account = replaced_account(partition, asked, settings),
    };
}

/* A file's name may hold bytes that a directive cannot. */
static const char *name_from_path(const char *path)
{
    char *name = text_format("%.*s", LONGEST_JOB_NAME, path_base(path));
    bool is_utf8 = text_is_utf8(name);

    for (char *at = name; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool is_usable = isascii(byte) ? !iscntrl(byte) : is_utf8;
        if (!is_usable)
            *at = '_';
    }
    return name;
}

static const char *choose_name(const Request *request)
{
    if (request->job_name)
        return request->job_name;

    const Payload *payload = request_any_payload(request);
    if (payload)
        return payload->name;

    const char *name = "";
    const char *command = request->run ? first_command_name(request->run) : NULL;
    if (command)
        name = name_from_path(command);
    else if (request->batch)
        name = text_equal(request->batch, "-") ? "" : name_from_path(request->batch);
    else if (request->command.count > 0)
        name = name_from_path(request->command.items[0]);

    bool is_blank = name[strspn(name, " ")] == '\0';
    return is_blank ? "job" : name;
}

/* If none of the site's runtimes takes the image, a rule refuses it. */
static const ContainerRuntime *choose_container(const Site *site, const Partition *partition,
                                                const char *image)
{
    if (!image || site->scheduler->planning->runs_in_image)
        return NULL;

    const ContainerRuntime *runtime = container_runtime_for(&partition->container_runtimes, image);
    return runtime ? runtime : container_runtime_first(&partition->container_runtimes);
}

static const Launcher *choose_launcher(const Site *site, const Partition *partition,
                                       const Request *request, bool packed)
{
    if (normalise_fixes_launcher(request, packed))
        return site->scheduler->launcher;
    if (request->launcher)
        return request->launcher;

    const ContainerRuntime *container = choose_container(site, partition, request->container);
    bool launcher_starts_container = container && !container->command;
    return launcher_starts_container ? site->scheduler->launcher
                                     : advice_default_launcher(site, partition, request);
}

static bool takes_whole_nodes(const Partition *partition, const Request *request)
{
    if (request->payload && request->payload->whole_nodes)
        return true;
    return request->exclusive || partition->sharing == SHARING_WHOLE;
}

static Flow read_flow(const Request *request)
{
    Flow flow = {.begin = {.delay_seconds = UNSET}};
    Error left_to_the_rules;

    if (request->dependency)
        flow_parse_dependencies(request->dependency, &flow, &left_to_the_rules);
    if (request->begin)
        flow_parse_begin(request->begin, &flow, &left_to_the_rules);
    if (request->signal)
        flow_parse_signal(request->signal, &flow, &left_to_the_rules);

    if (request->mail_type)
        flow_parse_mail_type(request->mail_type, &flow, &left_to_the_rules);
    else if (request->mail_user)
        flow.mail_type = USUAL_MAIL_EVENTS;
    return flow;
}

Normalised normalise(const Site *site, const Partition *partition, const Config *config,
                     const Request *asked)
{
    const Planning *planning = site->scheduler->planning;
    Settings settings = config_settings(config, site, partition);

    Range members;
    Error left_to_the_rules;
    normalise_members(asked, &members, &left_to_the_rules);
    bool is_array = (asked->array || asked->table) && members.count > 0;
    bool packed = is_array && (asked->pack || !planning->starts_members);

    Request request = resolve_request(asked, &settings, packed);
    const char *name = choose_name(&request);
    LogOwner owner = {
        .name = name,
        .has_members = members.count > 0,
        .packed = packed,
        .needs_log = planning->writes_logs,
        .id_holds_name = planning->id_holds_name,
    };

    return (Normalised){
        .site = site,
        .partition = partition,
        .asked = asked,
        .request = request,
        .origins = find_origins(partition, asked, &settings),
        .name = name,
        .account = choose_account(partition, asked, &settings),
        .launcher = choose_launcher(site, partition, &request, packed),
        .container = choose_container(site, partition, request.container),
        .other_gres = other_gres(&request),
        .whole_nodes = takes_whole_nodes(partition, &request),
        .members = members,
        .packed = packed,
        .flow = read_flow(&request),
        .logs = logs_resolve(&request, &owner),
    };
}
