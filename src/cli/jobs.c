/* status, wait and cancel. */
#include "cli/command.h"
#include "cli/job_rows.h"
#include "cli/print.h"
#include "cli/story.h"
#include "cli/waiting.h"
#include "dispatch/cancel.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "dispatch/sweep_parts.h"
#include "store/last.h"
#include "util/duration.h"
#include "util/mem.h"

#include "dispatch/cases.h"

#include <time.h>

/* `named`: the user asked for these very jobs. Returns the command's status. */
static int print_troubles(const Jobs *jobs, bool named)
{
    Strings failures = {0};
    Strings notes = strings_copy(&jobs->notes);
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = jobs->items[i];
        if (job->unsaved)
            strings_add(&notes, job->unsaved);
        if (!job->trouble)
            continue;

        /* In a list, a job on another cluster is only marked, and one that has ended needs no
         * answer. */
        if (!named && (job->contact == CONTACT_ELSEWHERE || job_is_over(job)))
            continue;
        strings_add_once(job_is_over(job) ? &notes : &failures, job->trouble);
    }

    print_notes(&notes);
    for (size_t i = 0; i < failures.count; i++) {
        Error error = {.status = STATUS_SCHEDULER, .message = failures.items[i]};
        print_error(&error);
    }
    return failures.count > 0 ? STATUS_SCHEDULER : STATUS_OK;
}

static void print_jobs(const Arguments *arguments, const Jobs *jobs)
{
    if (arguments->json)
        print_json(job_rows_json(jobs));
    else if (jobs->count > 0)
        job_rows_print(jobs);
    else if (arguments->since)
        print_note("no job has been submitted with hpcgen in the last %s", arguments->since);
    else
        print_note("no job has been submitted with hpcgen yet");
}

/* The rows come first, as they do for several jobs. The story is that of the first. */
static void print_story(const Arguments *arguments, const Jobs *jobs)
{
    /* A named case's row and its story come from one reading of the results. */
    Job *job = jobs->items[0];
    if (job->cases && job->named.count > 0)
        cases_count(job);

    if (!arguments->json) {
        job_rows_print(jobs);
        story_print(job, stdout);
        return;
    }

    json_t *all = job_rows_json(jobs);
    story_add_json(job, json_array_get(all, 0));
    print_json(all);
}

static int show_named(const Arguments *arguments)
{
    Jobs jobs;
    Error error;
    if (!find_jobs(&arguments->operands, FIND_TO_SHOW, &jobs, &error) ||
        !sweep_parts_add(&jobs, PARTS_ALL, &error))
        return print_error(&error);

    follow_list(jobs.items, jobs.count, true, NULL);
    if (arguments->operands.count == 1)
        sweep_parts_put_worst_first(&jobs);

    if (arguments->operands.count == 1 || jobs.count == 1)
        print_story(arguments, &jobs);
    else
        print_jobs(arguments, &jobs);

    fflush(stdout);
    return print_troubles(&jobs, true);
}

/* UNSET without --since. */
static bool read_since(const Arguments *arguments, Seconds *since, Error *error)
{
    *since = UNSET;
    if (!arguments->since)
        return true;
    if (arguments->all || arguments->operands.count > 0)
        return FAIL(error, STATUS_USAGE, "--since picks the jobs, so it takes no %s",
                    arguments->all ? "--all" : "JOB");

    if (!duration_parse_seconds(arguments->since, since, error))
        return FAIL(error, STATUS_USAGE, "--since: %s", error->message);
    if (*since == UNLIMITED)
        return FAIL(error, STATUS_USAGE,
                    "--since needs a time such as 30d; --all lists every record");
    return true;
}

/* Those that have not ended, or were submitted within that time. */
static Jobs jobs_since(const Jobs *records, Seconds since)
{
    Jobs jobs = {.notes = records->notes};
    Seconds earliest = time(NULL) - since;
    for (size_t i = 0; i < records->count; i++) {
        Job *job = records->items[i];
        if (!job_is_over(job) || job->submitted >= earliest)
            APPEND(jobs.items, jobs.count, job);
    }
    return jobs;
}

static bool is_trouble_of_any(const Jobs *jobs, const char *trouble)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (text_equal(jobs->items[i]->trouble, trouble))
            return true;
    return false;
}

/* A cluster that was asked only for foreign jobs does not fail the command. */
static void add_foreign(Jobs *jobs, const Listing *listing)
{
    strings_extend(&jobs->notes, &listing->found.notes);
    for (size_t i = 0; i < listing->troubles.count; i++)
        if (!is_trouble_of_any(jobs, listing->troubles.items[i]))
            strings_format(&jobs->notes, "jobs that hpcgen did not submit may be missing: %s",
                           listing->troubles.items[i]);

    for (size_t i = 0; i < listing->found.count; i++)
        APPEND(jobs->items, jobs->count, listing->found.items[i]);
    if (listing->found.count > 0)
        jobs_sort(jobs);
}

/* --site names one more site to ask, whether or not it was used lately. */
static bool add_named_site(const char *site, const Jobs *records, Listing *listing, Error *error)
{
    Places named = places_to_search(records, site);
    if (named.count == 0)
        return FAIL(error, STATUS_USAGE,
                    "--site: no way to '%s' is known; give the site an 'ssh' in config.yaml",
                    text_visible(site));

    listing->search.identifies = true;
    for (size_t i = 0; i < named.count; i++)
        APPEND(listing->places.items, listing->places.count, named.items[i]);
    return true;
}

static void note_sites_left_out(Jobs *jobs, const Listing *listing)
{
    Strings sites = places_left_out(&listing->searched, &listing->search.recorded);
    if (sites.count > 0)
        strings_format(&jobs->notes,
                       "hpcgen did not log in to %s, so jobs that you submitted there by other "
                       "means are not listed; 'hpcgen status --site %s' lists them",
                       strings_series(&sites), sites.items[0]);
}

static int show_list(const Arguments *arguments, Seconds since)
{
    bool with_archive = arguments->all || is_set(since);
    Jobs records;
    Error error;
    if (!store_list(with_archive, &records, &error))
        return print_error(&error);

    Jobs jobs = is_set(since) ? jobs_since(&records, since) : records;
    Listing listing = {.places = places_to_list(&records),
                       .search = {.since = since, .recorded = records}};
    if (arguments->site && !add_named_site(arguments->site, &records, &listing, &error))
        return print_error(&error);

    follow_list(jobs.items, jobs.count, false, &listing);
    note_sites_left_out(&jobs, &listing);
    if (!with_archive) {
        store_tidy(&jobs);
        last_tidy();
    }

    add_foreign(&jobs, &listing);
    print_jobs(arguments, &jobs);
    fflush(stdout);
    return print_troubles(&jobs, false);
}

static int run_status(Arguments *arguments)
{
    Seconds since;
    Error error;
    if (!read_since(arguments, &since, &error))
        return print_error(&error);
    if (arguments->operands.count == 0)
        return show_list(arguments, since);

    if (arguments->site)
        return print_error(
            &(Error){.status = STATUS_USAGE,
                     .message = "--site takes no JOB; to name a job on one site, write SITE:JOB"});
    return show_named(arguments);
}

static int run_wait(Arguments *arguments)
{
    Jobs jobs;
    Error error;
    int status;
    if (!find_jobs(&arguments->operands, FIND_TO_ACT, &jobs, &error) ||
        !sweep_parts_add(&jobs, PARTS_UNSUCCESSFUL, &error)) {
        print_error(&error);
        return STATUS_WAIT_FAILED;
    }

    print_notes(&jobs.notes);
    if (!waiting_for_all(&jobs, &status, &error)) {
        print_error(&error);
        return STATUS_WAIT_FAILED;
    }

    if (arguments->json) {
        if (arguments->operands.count == 1)
            sweep_parts_put_worst_first(&jobs);

        json_t *all = job_rows_json(&jobs);
        print_json(arguments->operands.count == 1 ? json_array_get(all, 0) : all);
    }
    return status;
}

static void print_cancelled(const Job *job, bool was_live)
{
    const Job *part = job_named_part(job);
    const char *label = job_named_label(job);
    const char *state = state_names[job_state(part)];

    if (was_live)
        fprintf(stderr, "job %s is cancelled\n", label);
    else if (job_is_over(part))
        fprintf(stderr, "job %s has already ended: %s\n", label, state);
    else
        fprintf(stderr, "job %s has already left the queue\n", label);
}

static bool check_no_case_is_named(const Jobs *jobs, Error *error)
{
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = jobs->items[i];
        if (job->cases && job->named.count > 0)
            return FAIL(
                error, STATUS_USAGE,
                "nothing was cancelled: the cases of a packed job cannot be cancelled one by one; "
                "'hpcgen cancel %s' ends them all",
                job_label(job));
    }
    return true;
}

static int run_cancel(Arguments *arguments)
{
    Jobs jobs;
    Error error;
    if (!find_jobs(&arguments->operands, FIND_TO_ACT, &jobs, &error) ||
        !sweep_parts_add(&jobs, PARTS_LIVE, &error) || !check_no_case_is_named(&jobs, &error))
        return print_error(&error);

    const Cancellation *results = cancel_jobs(jobs.items, jobs.count);
    int status = STATUS_OK;
    for (size_t i = 0; i < jobs.count; i++) {
        print_notes(&results[i].notes);
        if (results[i].error.message)
            status = print_error(&results[i].error);
        else
            print_cancelled(jobs.items[i], results[i].was_live);
    }

    if (arguments->json)
        print_json(job_rows_json(&jobs));
    return status;
}

const Subcommand status_command = {
    .name = "status",
    .usage = "[JOB...]",
    .summary = "List your jobs on all sites, or show one job in full.",
    .description = "The list says why each job waits or failed. For one JOB, you also see its "
                   "logs' paths, what it used, and what to ask for next time.",
    .examples = "hpcgen status\nhpcgen status last\nhpcgen status --since 30d",
    .options = "all since site json",
    .operands = OPERANDS_JOBS,
    .most = SIZE_MAX,
    .run = run_status,
};

const Subcommand wait_command = {
    .name = "wait",
    .usage = "JOB...",
    .summary = "Wait for jobs to end, and exit with the highest of their exit statuses.",
    .description = "The status is 125 if hpcgen itself fails, or cannot tell how a job ended. "
                   "Ctrl-C leaves the jobs running.",
    .examples = "hpcgen wait last\nhpcgen wait 1234 1240_7 train",
    .options = "json",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run_wait,
};

const Subcommand cancel_command = {
    .name = "cancel",
    .usage = "JOB...",
    .summary = "Cancel jobs, or single members of an array.",
    .description = "An array or a chain is cancelled as a whole, unless you name one member.",
    .examples = "hpcgen cancel cosma:1234\nhpcgen cancel 1240_7",
    .options = "json",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run_cancel,
};
