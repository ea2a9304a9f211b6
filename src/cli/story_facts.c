#include "cli/story_facts.h"

#include "dispatch/cases.h"
#include "dispatch/follow.h"

#include <string.h>
#include <unistd.h>

/* The first line is the cause, and the rest is detail. */
static void note_failure(Story *story, const char *what, const Error *error)
{
    int length = (int)strcspn(error->message, "\n");
    strings_format(&story->gaps, "%s: %.*s", what, length, error->message);
    if (error->status == STATUS_SCHEDULER || error->status == STATUS_REPLY_LOST)
        story->can_ask = false;
}

static bool can_read_files(const Story *story)
{
    const Job *job = story->job;
    bool files_are_here = !job->reached.ssh && job->contact != CONTACT_ELSEWHERE;
    return route_sees_files(&job->reached) && (story->can_ask || files_are_here);
}

static void gather_usage(Story *story, Job *job)
{
    Usage *usages = usage_from_states(job);

    Error error;
    if (!story->can_ask)
        strings_add(&story->gaps, "the job's site did not answer, so its use is not known");
    else if (!usage_measure(job, usages, &story->gaps, &error))
        note_failure(story, "its use is not known", &error);

    story->usage = usage_sum_up(job, usages);
}

static void gather_cases(Story *story)
{
    if (!story->job->cases || !can_read_files(story))
        return;

    Error error;
    if (!cases_as_members(story->job, &story->cases, &error)) {
        note_failure(story, "the results of its cases cannot be read", &error);
        return;
    }

    if (story->cases) {
        story->cases = job_named_part(story->cases);
        story->case_logs = log_paths(story->cases);
        story->case_times = usage_sum_up(story->cases, usage_from_states(story->cases)).elapsed;
    }
}

/* `job` has all of its members. */
static void gather_failures(Story *story, const Job *job)
{
    /* A packed job can fail before or after all of its cases. */
    const Job *failed = story->cases ? story->cases : story->job;
    story->failures = failures_of(failed);
    if (story->failures.count == 0 && story->cases && story->job->named.count == 0) {
        failed = story->job;
        story->failures = failures_of(failed);
    }

    const Member *example = NULL;
    for (size_t i = 0; i < story->failures.count && !example; i++)
        if (story->failures.items[i].example->host)
            example = story->failures.items[i].example;

    /* If no case started, the job's own log says why. */
    if (!example && story->failures.count > 0 && story->job->cases && story->job->members[0].host) {
        failed = story->job;
        example = &story->job->members[0];
    }

    /* The log does not tell why a job was cancelled, and a server's may end with its token. */
    if (!example || member_cause(example) == CAUSE_CANCELLED || !can_read_files(story))
        return;

    Job *only_example = job_copy(job);
    only_example->named = (Range){0};
    if (is_set(example->index) && !job->cases)
        job_name_index(only_example, example->index);

    CopiedFiles collected;
    Error error;
    Error shortfall;
    bool is_whole = follow_collect(only_example, false, &collected, &shortfall);
    if (!log_tail(failed, example, &story->tail, &error))
        note_failure(story, "its log cannot be read", &error);
    else if (!is_whole)
        strings_add(&story->gaps, strings_split(shortfall.message, "\n").items[0]);
}

static bool lacks_copies(const Story *story)
{
    for (size_t i = 0; i < story->logs.count; i++)
        if (access(story->logs.items[i], F_OK) != 0)
            return true;
    return !job_is_over(story->job);
}

static void explain_gaps(Story *story)
{
    if (!route_sees_files(&story->job->reached) && story->failures.count > 0)
        strings_add(&story->gaps, "logs cannot be read over REST");
    if (driver_of(story->job->scheduler, &story->job->reached)->collect && lacks_copies(story))
        strings_format(&story->gaps, "'hpcgen fetch' copies the logs here, if %s still has them",
                       story->job->scheduler->title);
    if (story->usage.are_running)
        strings_add(&story->gaps, "only the time is known while a job runs");
    if (story->usage.has_unmeasured_nodes)
        strings_add(&story->gaps, "nothing was measured on some of its nodes: they were idle, or "
                                  "the scheduler did not start what ran there");
}

Story story_gather(const Job *job)
{
    Job *part = job_copy(job_named_part(job));
    Story story = {.job = part,
                   .is_chain = job->chain,
                   .can_ask = job->contact == CONTACT_ANSWERED || job->contact == CONTACT_NONE,
                   .logs = log_paths(part)};

    gather_usage(&story, part);
    gather_cases(&story);
    gather_failures(&story, job);
    explain_gaps(&story);
    return story;
}
