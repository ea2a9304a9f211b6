/* status, wait and cancel. */
#include "cli/command.h"
#include "cli/print.h"
#include "cli/waiting.h"
#include "dispatch/cancel.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "store/last.h"
#include "store/record.h"

#include <time.h>

static bool is_stale(const Job *job)
{
    return job->contact != CONTACT_ANSWERED && !job_is_over(job);
}

static const char *stale_detail(const Job *job)
{
    return job->contact == CONTACT_ELSEWHERE ? "as last seen; it is on another cluster"
                                             : "as last seen; the site did not answer";
}

static json_t *job_json(const Job *job)
{
    json_t *object = record_from_job(job);
    const Member *outcome = job_outcome(job);
    json_object_update_new(
        object, json_pack("{so,ss,so,so,sb}", "id", json_text(job->id), "state",
                          state_names[outcome->state], "detail", json_text(job_detail(job)),
                          "status", json_number_or_null(outcome->status), "stale", is_stale(job)));
    return object;
}

static Strings job_row(const Job *job)
{
    State state = job_outcome(job)->state;
    const char *name = state_names[state];
    char when[32];
    struct tm parts;
    strftime(when, sizeof when, "%F %R",
             localtime_r(&(time_t){(time_t)job->submitted}, &parts) ? &parts
                                                                    : &(struct tm){.tm_mday = 1});
    if (state >= STATE_COMPLETED)
        name = print_coloured(stdout, state == STATE_COMPLETED ? GREEN : RED, name);
    if (is_stale(job) && state == STATE_UNSEEN)
        name = "unknown";
    return STRINGS(job_label(job), job->target, text_visible(job->name), text_format("%s", when),
                   name, is_stale(job) ? stale_detail(job) : job_detail(job));
}

static void print_jobs(const Jobs *jobs, bool as_json)
{
    Table table = {0};
    json_t *all = json_array();
    table_add(&table, STRINGS("JOB", "TARGET", "NAME", "SUBMITTED", "STATE", ""));
    for (size_t i = 0; i < jobs->count; i++) {
        if (as_json)
            json_array_append_new(all, job_json(jobs->items[i]));
        else
            table_add(&table, job_row(jobs->items[i]));
    }

    if (as_json)
        print_json(all);
    else if (jobs->count > 0)
        table_print(&table, "");
    else
        print_note("no job has been submitted with hpcgen yet");
    fflush(stdout);
}

/* In a list, a job on another cluster is only marked, and one that has ended needs no answer. */
static int print_troubles(const Jobs *jobs, bool named)
{
    Strings failures = {0};
    Strings notes = strings_copy(&jobs->notes);
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = jobs->items[i];
        if (job->unsaved)
            strings_add(&notes, job->unsaved);
        if (!job->trouble || (job->contact == CONTACT_ELSEWHERE && !named))
            continue;

        Strings *list = job_is_over(job) ? &notes : &failures;
        if ((named || list == &failures) && !strings_contain(list, job->trouble))
            strings_add(list, job->trouble);
    }

    print_notes(&notes);
    for (size_t i = 0; i < failures.count; i++)
        print_error(&(Error){STATUS_SCHEDULER, failures.items[i]});
    return failures.count ? STATUS_SCHEDULER : STATUS_OK;
}

static int run_status(Arguments *arguments)
{
    Jobs jobs;
    Error error;
    bool named = arguments->operands.count > 0;
    bool found = named ? find_jobs(&arguments->operands, FIND_TO_SHOW, &jobs, &error)
                       : store_list(arguments->all, &jobs, &error);
    if (!found)
        return print_error(&error);

    follow_refresh(jobs.items, jobs.count, named);
    if (!named && !arguments->all) {
        store_tidy(&jobs);
        last_tidy();
    }

    print_jobs(&jobs, arguments->json);
    return print_troubles(&jobs, named);
}

static int run_wait(Arguments *arguments)
{
    Jobs jobs;
    Error error;
    int status;
    if (!find_jobs(&arguments->operands, FIND_TO_ACT, &jobs, &error) ||
        !waiting_for(&jobs.items[0], false, &status, &error)) {
        print_error(&error);
        return STATUS_WAIT_FAILED;
    }

    if (arguments->json)
        print_json(job_json(jobs.items[0]));
    return status;
}

static int run_cancel(Arguments *arguments)
{
    Jobs jobs;
    Error error;
    if (!find_jobs(&arguments->operands, FIND_TO_ACT, &jobs, &error))
        return print_error(&error);

    const Cancellation *results = cancel_jobs(jobs.items, jobs.count);
    int status = STATUS_OK;
    for (size_t i = 0; i < jobs.count; i++) {
        const Job *job = jobs.items[i];
        if (results[i].error.message)
            status = print_error(&results[i].error);
        else if (results[i].was_live)
            fprintf(stderr, "job %s is cancelled\n", job_label(job));
        else if (job_is_over(job))
            fprintf(stderr, "job %s has already ended: %s\n", job_label(job),
                    state_names[job_outcome(job)->state]);
        else
            fprintf(stderr, "job %s has already left the queue\n", job_label(job));
    }
    return status;
}

const Subcommand status_command = {
    .name = "status",
    .usage = "[JOB...]",
    .summary = "Show your jobs on all sites, and why each waits or failed.",
    .examples = "hpcgen status\nhpcgen status last",
    .options = "all json",
    .operands = OPERANDS_JOBS,
    .most = SIZE_MAX,
    .run = run_status,
};

const Subcommand wait_command = {
    .name = "wait",
    .usage = "JOB",
    .summary = "Wait for a job, and exit with its status. JOB is an id, SITE:ID or 'last'.",
    .examples = "hpcgen wait last",
    .options = "json",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = 1,
    .run = run_wait,
};

const Subcommand cancel_command = {
    .name = "cancel",
    .usage = "JOB...",
    .summary = "Cancel a job, with all of its array or chain.",
    .examples = "hpcgen cancel cosma:1234",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run_cancel,
};
