#include "dispatch/origin.h"

#include "job/choose.h"
#include "job/request_yaml.h"
#include "sched/job_script.h"
#include "sched/writer.h"
#include "store/folder.h"
#include "store/store.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>
#include <unistd.h>

static const char *kept_path(const Job *job, const char *extension)
{
    return folder_path(text_format("kept/%s%s", job->tag, extension));
}

static const char *command_text(const Request *request)
{
    if (request->run)
        return request->run;

    Strings words = {0};
    if (request->batch)
        strings_add(&words, request->batch);
    strings_extend(&words, &request->command);

    if (words.count == 0)
        return text_format("@%s", request_any_payload(request)->name);
    return shell_command(&words);
}

/* With the scheduler's own ids, since `last` will soon mean another job. */
static const char *dependency_text(const Flow *flow)
{
    Strings parts = {0};
    for (size_t i = 0; i < flow->dependency_count; i++) {
        const Dependency *dependency = &flow->dependencies[i];
        const char *kind = dependency_names[dependency->kind];
        strings_add(&parts, dependency->id ? text_format("%s:%s", kind, dependency->id) : kind);
    }

    if (parts.count == 0)
        return NULL;
    return strings_join(&parts, flow->any_dependency ? "?" : ",");
}

/* A script of the user's own is read again by a rerun, so its directives are not recorded. */
static Request request_to_record(const Plan *plan)
{
    const Request *asked = plan->asked;
    Request request = asked->script ? *asked->script->options : *asked;

    if (choose_awaits_last(&request))
        request.dependency = dependency_text(&plan->flow);
    return request;
}

/* A rerun shares the earlier job's copy. */
static const char *table_path(const Request *asked, const Job *job)
{
    if (!asked->rows)
        return NULL;

    const char *own = kept_path(job, ".table");
    return text_equal(path_folder(asked->table), path_folder(own)) ? asked->table : own;
}

static bool has_own_table(const Job *job)
{
    return text_equal(job->origin.table, kept_path(job, ".table"));
}

void origin_record(const Plan *plan, const char *target, Job *job)
{
    /* A job can be submitted from a folder that has been removed. */
    const char *folder;
    Error no_folder;
    if (!path_current(&folder, &no_folder))
        folder = NULL;

    const char *extension = job->scheduler->writer->document_extension;
    Request request = request_to_record(plan);
    job->origin = (JobOrigin){.command = command_text(plan->asked),
                              .request = request_to_yaml(&request),
                              .target = target,
                              .folder = folder,
                              .script = kept_path(job, extension ? extension : ".sh"),
                              .table = table_path(plan->asked, job),
                              .time = plan->time,
                              .nodes = plan->nodes,
                              .tasks = plan->tasks,
                              .cpus_per_node = plan_cpus_per_node(plan),
                              .gpus_per_node = plan->gpus_per_node,
                              .memory_per_node = plan->memory_per_node};
}

static bool write_copies(const Plan *plan, const char *script, const Job *job, Error *error)
{
    const JobOrigin *origin = &job->origin;
    if (!folder_make(path_folder(origin->script), error))
        return false;
    if (has_own_table(job) &&
        !file_write(origin->table, plan->asked->rows->source, FILE_PRIVATE, error))
        return false;
    return file_write(origin->script, script, FILE_PRIVATE, error);
}

bool origin_keep(const Plan *plan, const char *script, const Job *job, Error *error)
{
    if (write_copies(plan, script, job, error))
        return true;

    origin_discard(job);
    return FAIL(error, STATUS_USAGE,
                "%s; nothing was submitted, since the job could not be recorded", error->message);
}

void origin_discard(const Job *job)
{
    unlink(job->origin.script);
    if (has_own_table(job))
        unlink(job->origin.table);
}

static bool read_request(const Job *job, Request *request, Error *error)
{
    const char *text = job->origin.request;
    if (!text && job->origin.command)
        return FAIL(error, STATUS_USAGE,
                    "the request of the job %s was not recorded, since part of it is not UTF-8",
                    job_label(job));
    if (!text)
        return FAIL(error, STATUS_USAGE,
                    "there is no record of what the job %s asked for: an older hpcgen submitted "
                    "it, or another tool did",
                    job_label(job));

    const char *name = text_format("the record of the job %s", job_label(job));
    const Node *root;
    return tree_parse(name, text, strlen(text), &root, error) &&
           request_from_yaml(root, request, error);
}

bool origin_request(const Job *job, Request *request, Error *error)
{
    if (!read_request(job, request, error))
        return false;

    request->table = job->origin.table;
    return true;
}

const char *origin_edited_table(const Job *job)
{
    Request request;
    Error ignored;
    if (!job->origin.table || !read_request(job, &request, &ignored))
        return NULL;

    /* A pipe or stdin cannot be read again. */
    const char *path = path_join(job->origin.folder, request.table);
    Sheet now;
    Sheet kept;
    if (text_starts_with(path, "/dev/") || !file_has_content(path) ||
        !sheet_read(path, &now, &ignored) || !sheet_read(job->origin.table, &kept, &ignored))
        return NULL;
    return text_equal(now.source, kept.source) ? NULL : request.table;
}

const char *origin_first_try(const Job *job)
{
    return job->origin.first_try ? job->origin.first_try : job->tag;
}

const char *origin_first_run(const Job *job)
{
    return job->origin.first_run ? job->origin.first_run : origin_first_try(job);
}

static Jobs tries_among(const Jobs *jobs, const Job *job)
{
    Jobs tries = {0};
    for (size_t i = 0; i < jobs->count; i++)
        if (text_equal(origin_first_try(jobs->items[i]), origin_first_try(job)))
            APPEND(tries.items, tries.count, jobs->items[i]);
    return tries;
}

Jobs origin_tries(const Job *job)
{
    Jobs all;
    Error unreadable;
    if (job->foreign || !store_list(true, &all, &unreadable))
        return (Jobs){0};
    return tries_among(&all, job);
}

static Jobs recent_tries(const Job *job)
{
    Jobs others;
    Error unreadable;
    if (job->foreign || !store_list_others(job, &others, &unreadable))
        return (Jobs){0};
    return tries_among(&others, job);
}

Job *origin_later_try(const Job *job, bool with_archive)
{
    Jobs tries = with_archive ? origin_tries(job) : recent_tries(job);
    Job *latest = tries.count > 0 ? jobs_latest(&tries) : NULL;
    return latest && strcmp(latest->tag, job->tag) > 0 ? latest : NULL;
}
