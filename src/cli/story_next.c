#include "cli/story_next.h"

#include "cli/target.h"
#include "dispatch/origin.h"
#include "dispatch/sweep_runs.h"
#include "dispatch/unfinished.h"
#include "script/batch.h"
#include "store/store.h"
#include "usage/resize.h"
#include "util/duration.h"
#include "util/file.h"
#include "util/shell.h"

typedef struct {
    Catalog catalog;
    Target target;
    Config config;
} Profile;

static bool open_profile(const Story *story, Profile *profile, Error *error)
{
    const Job *job = story->job;
    const char *name = job->origin.target ? job->origin.target : job->target;
    if (catalog_target_is_path(name))
        name = path_join(job->origin.folder, name);

    /* A cluster that has no profile may have to be asked for its limits. */
    if (catalog_name_is_here(name) && (!story->can_ask || job->reached.rest))
        return FAIL(error, STATUS_SCHEDULER, "the cluster's limits cannot be asked for");

    const Catalog *catalog = &profile->catalog;
    Arguments route = {.command = &status_command, .ssh = job->reached.ssh};
    Here here;
    return catalog_open(&profile->catalog, error) &&
           target_find(catalog, name, &route, TRUST_RECENT, &profile->target, &here, error) &&
           config_load(config_path(), catalog, profile->target.site, &profile->config, error);
}

/* As `rerun` would plan it, from the job's folder. */
static bool recorded_request(const Job *job, const Target *target, Request *request, Error *error)
{
    if (!origin_request(job, request, error))
        return false;

    /* The job has waited for these already. */
    request->dependency = NULL;
    request->begin = NULL;

    if (request->batch) {
        request->batch = path_join(job->origin.folder, request->batch);
        if (text_starts_with(request->batch, "/dev/") || !file_has_content(request->batch))
            return FAIL(error, STATUS_USAGE, "its script is no longer at %s",
                        text_visible(request->batch));
    }
    if (!request_resolve_body(request, error))
        return false;
    return !request->batch ||
           batch_absorb(request, target->site, target->partition, target->name, error);
}

/* For a job with no recorded request: one of the same size. */
static Request sketched_request(const JobUsage *usage)
{
    Request request = request_empty();
    request.command = STRINGS("job");
    request.partition = usage->partition;
    request.nodes = usage->nodes;
    if (usage->nodes > 0 && usage->cpus > 0) {
        request.cpus_per_task = divide_up(usage->cpus, usage->nodes);
        request.gpus_per_node = divide_up(number_max(usage->gpus, 0), usage->nodes);
    }
    if (is_set(usage->time_limit))
        request.time = divide_up(usage->time_limit, SECONDS_PER_MINUTE);
    return request;
}

/* `rerun --failed` would find something to run, and need not run everything. */
static bool has_failed_members(const Story *story)
{
    const Job *job = story->job;
    if (job->cases)
        return story->cases && failures_of(story->cases).count > 0;
    return job->indices && !job->chain && story->failures.count > 0;
}

/* Another site may have given the same id, and so may this one. */
static const char *unique_name(const Job *job)
{
    Jobs recent;
    Jobs namesakes = {0};
    Error ignored;
    if (store_list_others(job, &recent, &ignored))
        store_find(&recent, NULL, job->id, &namesakes, &ignored);

    const char *name = job->id;
    for (size_t i = 0; i < namesakes.count; i++) {
        const Job *other = namesakes.items[i];
        if (!text_equal(job_site_name(other), job_site_name(job)))
            name = text_format("%s:%s", job_site_name(job), job->id);
        else if (!text_equal(other->tag, job->tag))
            return job->tag;
    }
    return name;
}

static const char *rerun_line(const Story *story, const Strings *options)
{
    const Job *job = story->job;
    Strings words = STRINGS("hpcgen", "rerun");
    const char *name = unique_name(job);

    if (job->named.count == 1)
        name = text_format("%s_%lld", name, job->named.indices[0]);
    strings_add(&words, name);

    if (job->named.count > 1) {
        Range failed = sweep_not_succeeded(job);
        strings_format(&words, "--array=%s", range_text(failed.count > 0 ? &failed : &job->named));
    } else if (job->named.count == 0 && has_failed_members(story)) {
        strings_add(&words, "--failed");
    }

    strings_extend(&words, options);
    return shell_join(&words);
}

static bool shows_what_is_needed(const Story *story)
{
    const Job *job = story->job;
    bool has_failed = story->failures.count > 0;
    bool has_succeeded = job_outcome(job)->state == STATE_COMPLETED;
    if (!job->id || !job_is_over(job) || !(has_failed || has_succeeded))
        return false;

    /* One member that succeeded does not show what the others need, and a chain is one whole. */
    if (job->named.count > 0 && (!has_failed || story->is_chain))
        return false;
    if (!has_failed && sweep_is_partly_in(job))
        return false;

    /* A sketch cannot tell what an option would mean for a chain's links or for packed cases. */
    return job->origin.request || (!job->chain && !job->cases);
}

/* Why there is no line to offer for a job that failed; or NULL. */
static const char *reason_for_no_rerun(const Story *story)
{
    const Job *job = story->job;
    Request request;
    Error ignored;
    if (story->failures.count == 0 || !origin_request(job, &request, &ignored))
        return NULL;

    const Job *later = origin_later_try(job, false);
    if (later)
        return text_format("what failed was rerun as the job %s", job_label(later));
    if (request.dependency && !unfinished_has_started(job))
        return text_format(
            "it never started; 'hpcgen rerun %s' needs another --dependency, or --dependency none",
            unique_name(job));
    return NULL;
}

NextRun story_next_run(const Story *story)
{
    const Job *job = story->job;
    NextRun next = {0};
    Profile profile;
    Error error;
    if (!shows_what_is_needed(story) || !open_profile(story, &profile, &error))
        return next;

    const char *reason = reason_for_no_rerun(story);
    if (reason) {
        strings_add(&next.notes, reason);
        return next;
    }

    Hindsight hindsight = {.target = &profile.target,
                           .config = &profile.config,
                           .is_sketch = !job->origin.request,
                           .usage = &story->usage,
                           .case_times = &story->case_times,
                           .failures = &story->failures};
    if (hindsight.is_sketch) {
        hindsight.request = sketched_request(&story->usage);
    } else if (!recorded_request(job, &profile.target, &hindsight.request, &error)) {
        strings_format(&next.notes, "it cannot be rerun as it was: %s", error.message);
        return next;
    }

    Resizing resizing = resize(&hindsight);
    next.options = resizing.options;
    next.notes = resizing.notes;

    bool has_reason = story->failures.count > 0 || next.options.count > 0;
    if (resizing.is_accepted && !hindsight.is_sketch && has_reason)
        next.command = rerun_line(story, &next.options);
    return next;
}
