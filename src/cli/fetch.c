#include "dispatch/fetch.h"
#include "cli/command.h"
#include "cli/print.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "dispatch/origin.h"
#include "dispatch/sweep_runs.h"
#include "transport/tree.h"
#include "util/file.h"
#include "util/mem.h"

#include <stdint.h>

static bool find_job(const Arguments *arguments, Job **job, Error *error)
{
    Strings name = strings_slice(&arguments->operands, 0, 1);
    Jobs found;
    if (!find_jobs(&name, FIND_TO_SHOW, &found, error))
        return false;
    print_notes(&found.notes);

    *job = found.items[0];
    if (!route_sees_files(&(*job)->route))
        return FAIL(error, STATUS_USAGE, "files cannot be fetched over REST; the job's are in %s",
                    text_visible((*job)->folder));

    follow_refresh(job, 1, false);
    if ((*job)->trouble)
        print_note("%s", (*job)->trouble);

    follow_describe(*job);
    if (!(*job)->folder)
        return FAIL(error, STATUS_SCHEDULER, "the scheduler does not say where the job %s ran",
                    job_label(*job));
    return true;
}

/* For a name, the other runs that are the latest of some index. */
static Jobs rest_of_sweep(const Job *job, Strings *notes)
{
    Jobs runs = {0};
    Error error;
    if (job->found_by_name && !sweep_recorded_runs(job, &runs, &error))
        strings_add(notes, error.message);
    return runs;
}

static Jobs related_runs(const Job *job, Strings *notes)
{
    Jobs runs = job->named.count == 0 ? origin_tries(job) : (Jobs){0};
    Jobs rest = rest_of_sweep(job, notes);
    for (size_t i = 0; i < rest.count; i++) {
        /* Nothing tells which member wrote a file, so each run is taken as a whole. */
        Job *run = rest.items[i];
        run->named = (Range){0};
        if (!jobs_with_tag(&runs, run->tag))
            APPEND(runs.items, runs.count, run);
    }
    return runs;
}

/* The results of a sweep are those of the job together with those of its related runs. */
static Jobs tries_of(Job *job, Strings *notes)
{
    Jobs tries = related_runs(job, notes);
    Jobs together = {0};
    Strings others = {0};
    for (size_t i = 0; i < tries.count; i++) {
        Job *other = tries.items[i];
        if (text_equal(other->tag, job->tag))
            continue;

        if (text_equal(other->folder, job->folder) && route_equal(&other->route, &job->route)) {
            APPEND(together.items, together.count, other);
            strings_add(&others, job_label(other));
        } else {
            strings_format(
                notes,
                "another run of this job was in another folder; 'hpcgen fetch %s' brings its files",
                job_label(other));
        }
    }

    if (others.count > 0)
        strings_format(notes, "the job and its reruns are fetched together, so this includes %s",
                       strings_join(&others, ", "));
    follow_refresh(together.items, together.count, false);

    APPEND(together.items, together.count, job);
    jobs_sort(&together);
    return together;
}

static bool collects(const Job *job)
{
    return driver_of(job->scheduler, &job->reached)->collect != NULL;
}

static bool collect_files(const Job *job, const Strings *paths, FetchResult *result, Strings *notes,
                          Error *error)
{
    if (paths->count > 0)
        return FAIL(error, STATUS_USAGE, "%s keeps only a job's log, and none of its files",
                    job->scheduler->title);

    CopiedFiles collected;
    bool is_whole = follow_collect(job, false, &collected, error);
    strings_extend(notes, &collected.notes);
    if (!is_whole && collected.paths.count > 0)
        strings_format(notes, "fetched %s", text_count((Number)collected.paths.count, "file"));
    if (!is_whole)
        return false;

    bool is_here = path_is_same_file(job->folder, ".");
    for (size_t i = 0; i < collected.paths.count; i++) {
        const char *path = collected.paths.items[i];
        strings_add(&result->fetched, is_here ? path_base(path) : path);
    }
    result->bytes += collected.bytes;
    return true;
}

/* What one run has lost is no reason to leave the others' files behind. */
static bool collect_sweep(Job *job, const Strings *paths, FetchResult *result, Strings *notes,
                          Error *error)
{
    Jobs runs = rest_of_sweep(job, notes);
    follow_refresh(runs.items, runs.count, false);
    APPEND(runs.items, runs.count, job);

    bool is_whole = true;
    for (size_t i = 0; i < runs.count; i++)
        if (!collect_files(runs.items[i], paths, result, notes, error))
            is_whole = false;
    return is_whole;
}

static bool fetch_files(Job *job, const Strings *paths, FetchResult *result, Strings *notes,
                        Error *error)
{
    if (collects(job))
        return collect_sweep(job, paths, result, notes, error);
    if (!job->reached.ssh)
        return true;

    Jobs tries = paths->count > 0 ? (Jobs){.items = &job, .count = 1} : tries_of(job, notes);
    return fetch_job(&tries, paths, result, notes, error);
}

static void print_result_json(const Job *job, const FetchResult *result)
{
    json_t *object = json_object();
    json_object_set_new(object, "id", json_text(job->id));
    json_object_set_new(object, "ssh", json_text(job->reached.ssh));
    json_object_set_new(object, "folder", json_text(job->folder));
    json_object_set_new(object, "ended", json_boolean(job_is_over(job)));
    json_object_set_new(object, "fetched", json_strings(&result->fetched));
    json_object_set_new(object, "unchanged", json_strings(&result->unchanged));
    json_object_set_new(object, "kept", json_strings(&result->kept));
    json_object_set_new(object, "bytes", json_integer(result->bytes));
    print_json(object);
}

static void print_summary(const Job *job, const FetchResult *result)
{
    if (collects(job) && result->fetched.count == 0 && job_is_over(job)) {
        print_note("there is nothing new to copy into %s", text_visible(job->folder));
        return;
    }

    if (!job->reached.ssh && !collects(job)) {
        print_note("the job was submitted from this machine, and its files are in %s already",
                   text_visible(job->folder));
        return;
    }

    fprintf(stderr, "fetched %s (%s)", text_count((Number)result->fetched.count, "file"),
            fetch_size_text(result->bytes));
    if (result->unchanged.count > 0)
        fprintf(stderr, ", and %zu had not changed there", result->unchanged.count);
    fputc('\n', stderr);

    if (!job_is_over(job))
        print_note("the job %s is %s, so fetch again when it has ended", job_label(job),
                   state_names[job_state(job)]);
}

static int report_kept(const FetchResult *result)
{
    if (result->kept.count == 0)
        return STATUS_OK;

    Error error;
    error_set(&error, STATUS_REFUSED,
              "these files were not overwritten, since you have changed them or they did not come "
              "from the job's folder: %s\n"
              "  to get the job's version, move yours aside, or fetch into another folder",
              tree_name_some(&result->kept));
    return print_error(&error);
}

static int run(Arguments *arguments)
{
    Job *job;
    Error error;
    if (!find_job(arguments, &job, &error))
        return print_error(&error);

    Strings paths = strings_slice(&arguments->operands, 1, arguments->operands.count);
    FetchResult result = {0};
    Strings notes = {0};
    bool done = fetch_files(job, &paths, &result, &notes, &error);
    print_notes(&notes);
    if (!done)
        return print_error(&error);

    if (arguments->json)
        print_result_json(job, &result);
    else
        for (size_t i = 0; i < result.fetched.count; i++)
            puts(text_visible(result.fetched.items[i]));

    fflush(stdout);
    print_summary(job, &result);
    return report_kept(&result);
}

const Subcommand fetch_command = {
    .name = "fetch",
    .usage = "JOB [PATH...]",
    .summary = "Bring back the logs and results of a job that ran elsewhere.",
    .description = "For a job that ran over ssh, the files come into this folder. With no PATH, "
                   "those are all in the job's folder that changed while the job ran. Where the "
                   "scheduler keeps the output, the log goes into the folder where you submitted "
                   "the job. A file that you have changed here is not overwritten.",
    .examples = "hpcgen fetch last\nhpcgen fetch 4242 results 'plots/*.png'",
    .options = "json",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run,
};
