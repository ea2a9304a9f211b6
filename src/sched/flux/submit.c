#include "sched/flux/submit.h"

#include "sched/flux/command.h"
#include "sched/flux/ids.h"
#include "sched/flux/writer.h"
#include "util/mem.h"

static bool fail_without_id(const Reply *reply, Error *error)
{
    return FAIL(error, STATUS_REPLY_LOST, "flux gave no job id:%s", driver_complaint(reply));
}

static bool run(const Route *route, Strings arguments, const char *input, Reply *reply,
                Error *error)
{
    Command command = driver_command_on(route, flux_command(route, arguments));
    command.input = input;
    if (!route_run(route, &command, reply, error))
        return false;
    if (reply->status == 0)
        return true;

    const char *said = buffer_text(&reply->err);
    if (reply->signalled || flux_says_reply_lost(said))
        return fail_without_id(reply, error);
    if (flux_says_unreachable(said))
        return FAIL(error, STATUS_SCHEDULER, "cannot reach Flux:%s", driver_complaint(reply));
    return FAIL(error, STATUS_REFUSED, "Flux refused the job:%s", driver_complaint(reply));
}

static bool send_one(const Route *route, Strings arguments, const char *input, const char **id,
                     Strings *notes, Error *error)
{
    Reply reply;
    if (!run(route, arguments, input, &reply, error))
        return false;

    Strings lines = strings_split(buffer_text(&reply.out), "\r\n");
    *id = lines.count > 0 ? flux_plain_id(lines.items[lines.count - 1]) : NULL;
    if (!*id)
        return fail_without_id(&reply, error);

    if (reply.err.length > 0)
        strings_format(notes, "Flux says:%s", driver_complaint(&reply));
    return true;
}

/* The object at a path such as "attributes.system". Those that are missing on the way are made. */
static json_t *object_at(json_t *object, const char *path)
{
    Strings keys = strings_split(path, ".");
    for (size_t i = 0; i < keys.count; i++) {
        const char *key = keys.items[i];
        if (!json_is_object(json_object_get(object, key)))
            json_object_set_new(object, key, json_object());
        object = json_object_get(object, key);
    }
    return object;
}

/* An array that is being sent. Its one jobspec is changed for each member in turn. */
typedef struct {
    const Plan *plan;
    Job *job;
    json_t *jobspec;
    /* Those that the user asked for, which every member has; or NULL. */
    const json_t *dependencies;
} Array;

static void set_variable(const Array *array, const char *name, const char *value)
{
    json_t *environment = object_at(array->jobspec, "attributes.system.environment");
    json_object_set_new(environment, name, json_string(value));
}

static void set_index(const Array *array, Number index)
{
    set_variable(array, "HPCGEN_ARRAY_INDEX", text_format("%lld", index));

    /* By this, a member whose reply was lost is found again. */
    json_t *own_attributes = object_at(array->jobspec, "attributes.user.hpcgen");
    json_object_set_new(own_attributes, "index", json_integer(index));
}

/* A throttle of N makes each member wait for the one N places before it. NULL if there is none. */
static const char *awaited_member(const Array *array, size_t position)
{
    Number throttle = array->plan->members.throttle;
    if (!is_set(throttle) || (Number)position < throttle)
        return NULL;
    return array->job->members[position - (size_t)throttle].id;
}

static void set_dependencies(const Array *array, size_t position)
{
    json_t *dependencies = array->dependencies ? json_deep_copy(array->dependencies) : json_array();
    const char *awaited = awaited_member(array, position);
    if (awaited)
        json_array_append_new(dependencies,
                              json_pack("{ss,ss}", "scheme", "afterany", "value", awaited));

    json_t *system = object_at(array->jobspec, "attributes.system");
    json_object_set_new(system, "dependencies", dependencies);

    if (awaited && array->job->chain) {
        set_variable(array, "HPCGEN_PREVIOUS_JOB", awaited);
        set_variable(array, "HPCGEN_CHAIN", array->job->members[0].id);
    }
}

/* `stream` is "stdout" or "stderr". With no pattern, it stays as it is. */
static bool set_log(const Array *array, const char *stream, const char *pattern, Number index,
                    Error *error)
{
    if (!pattern)
        return true;

    const char *name;
    if (!flux_log_name(array->plan, pattern, index, array->job->members[0].id, &name, error))
        return false;

    json_t *output = object_at(array->jobspec, "attributes.system.shell.options.output");
    json_object_set_new(object_at(output, stream), "path", json_string(name));
    return true;
}

static bool describe_member(const Array *array, size_t position, Error *error)
{
    Number index = array->job->members[position].index;
    set_index(array, index);
    set_dependencies(array, position);

    return set_log(array, "stdout", array->plan->output, index, error) &&
           set_log(array, "stderr", array->plan->error, index, error);
}

/* An array may be large, so only the id and a first note outlive each member's call. */
static bool send_member(const Array *array, Member *member, Strings *notes, Error *error)
{
    void *mark = mem_mark();
    const char *jobspec = json_dumps(array->jobspec, JSON_COMPACT);
    Strings said = {0};
    const char *id;
    if (!send_one(&array->job->route, STRINGS("job", "submit"), jobspec, &id, &said, error))
        return false;

    bool is_news = said.count > 0 && !strings_contain(notes, said.items[0]);
    const char *note = is_news ? mem_keep(text_format("%s", said.items[0])) : NULL;
    member->id = mem_keep(text_format("%s", id));
    mem_free_since(mark);

    if (note)
        strings_add(notes, note);
    return true;
}

static const char *tag_option(const Job *job)
{
    return text_format("--setattr=user.hpcgen.tag=\"%s\"", job->tag);
}

static bool build_jobspec(const Job *job, const char *script, json_t **jobspec, Error *error)
{
    Reply reply;
    if (!run(&job->route, STRINGS("batch", "--dry-run", tag_option(job)), script, &reply, error)) {
        /* A dry run makes no job, so nothing is in doubt. */
        if (error->status == STATUS_REPLY_LOST)
            error->status = STATUS_SCHEDULER;
        return false;
    }

    *jobspec = json_loads(buffer_text(&reply.out), 0, NULL);
    if (!json_is_object(*jobspec))
        return FAIL(error, STATUS_SCHEDULER, "'flux batch --dry-run' printed no job");
    return true;
}

/* `flux batch` takes a tenth of a second to start, so it builds the job once, and the much
 * quicker `flux job submit` sends each member. */
static bool submit_members(const Submission *submission, Job *job, Strings *notes, Error *error)
{
    Array array = {.plan = submission->plan, .job = job};
    if (!build_jobspec(job, submission->script, &array.jobspec, error))
        return false;

    json_t *system = object_at(array.jobspec, "attributes.system");
    array.dependencies = json_incref(json_object_get(system, "dependencies"));

    for (size_t i = 0; i < job->member_count; i++) {
        if (!describe_member(&array, i, error))
            return false;
        if (!send_member(&array, &job->members[i], notes, error))
            return false;

        flux_name_array(job);
        if (!submission->member_sent(job, error))
            return false;
    }
    return true;
}

static bool submit_single(const Submission *submission, Job *job, Strings *notes, Error *error)
{
    Strings arguments = STRINGS("batch", tag_option(job));
    return send_one(&job->route, arguments, submission->script, &job->id, notes, error);
}

static bool has_dependency(const Plan *plan, DependencyKind kind)
{
    for (size_t i = 0; i < plan->flow.dependency_count; i++)
        if (plan->flow.dependencies[i].kind == kind)
            return true;
    return false;
}

/* A refusal may only mean that this Flux is too old for the request. */
static void explain_refusal(const Plan *plan, const Route *route, Error *error)
{
    if (has_dependency(plan, AFTER_START))
        flux_explain_version(route, "0.85", "--dependency after", error);
    else if (has_dependency(plan, AFTER_NAMESAKES))
        flux_explain_version(route, "0.75", "--dependency singleton", error);
    else
        flux_explain_version(route, FLUX_LEAST_VERSION, "hpcgen", error);
}

bool flux_submit(const Submission *submission, Job *job, Strings *notes, Error *error)
{
    job->controller = flux_controller(&job->route);

    bool sent = job->indices ? submit_members(submission, job, notes, error)
                             : submit_single(submission, job, notes, error);
    if (!sent && error->status == STATUS_REFUSED)
        explain_refusal(submission->plan, &job->route, error);
    return sent;
}
