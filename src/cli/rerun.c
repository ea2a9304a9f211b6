/* rerun: the recorded request of a job, with some options changed, goes to submit. */
#include "cli/rerun.h"

#include "cli/print.h"
#include "cli/rerun_members.h"
#include "cli/session.h"
#include "cli/target.h"
#include "dispatch/environment.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "dispatch/git.h"
#include "dispatch/origin.h"
#include "dispatch/sweep_runs.h"
#include "dispatch/sync.h"
#include "dispatch/unfinished.h"
#include "job/logname.h"
#include "job/logs.h"
#include "sched/driver.h"
#include "store/last.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_VARIABLES_SHOWN = 10
};

typedef struct {
    const Arguments *arguments;
    Job *job;
    /* The recorded request, as it is being changed. */
    Request request;
    /* The options that were typed. */
    Request changes;
    RerunMembers members;
    Strings notes;
} Rerun;

/* A target such as `here` means whichever cluster answers now, and a job that is long over was not
 * asked after. */
static bool is_on_another_cluster(const Job *job)
{
    if (job->contact != CONTACT_NONE)
        return job->contact == CONTACT_ELSEWHERE;

    const Driver *driver = driver_of(job->scheduler, &job->reached);
    bool may_lead_elsewhere = driver->aim || catalog_name_is_here(job->origin.target);
    if (!may_lead_elsewhere || !job->controller || !job->id)
        return false;

    ForeignSearch search = {.since = UNSET, .identifies = true};
    Answer answer = {0};
    Error ignored;
    return !driver->query(&job->reached, NULL, 0, driver->describe ? &search : NULL, &answer,
                          &ignored) ||
           !text_equal(answer.controller, job->controller);
}

static bool find_job(Rerun *rerun, Error *error)
{
    Jobs jobs;
    if (!find_jobs(&rerun->arguments->operands, FIND_TO_ACT, &jobs, error))
        return false;

    print_notes(&jobs.notes);
    rerun->job = jobs.items[0];
    if (!origin_request(rerun->job, &rerun->request, error))
        return FAIL(error, error->status, "%s\n  so it cannot be rerun; use 'hpcgen submit'",
                    error->message);

    follow_refresh(&rerun->job, 1, true);
    if (is_on_another_cluster(rerun->job))
        return FAIL(error, STATUS_SCHEDULER,
                    "the job %s belongs to the cluster '%s', which does not answer here",
                    job_label(rerun->job), rerun->job->controller);
    return true;
}

static bool check_options(const Rerun *rerun, Error *error)
{
    const Arguments *arguments = rerun->arguments;
    const Request *changes = &arguments->request;
    const Job *job = rerun->job;

    if (changes->array && (arguments->failed || job->named.count > 0))
        return FAIL(error, STATUS_USAGE, "--array and %s both say which members run; keep one",
                    arguments->failed ? "--failed" : "the index after the job's id");
    if (arguments->no_sync && session_sync_mode(arguments) != SYNC_NOTHING)
        return FAIL(error, STATUS_USAGE, "--sync and --no-sync contradict each other; keep one");
    if (job->chain && job->named.count > 0)
        return FAIL(error, STATUS_USAGE, "a chain can be rerun only as a whole");
    if (text_equal(rerun->request.batch, "-") && !changes->batch && !changes->run)
        return FAIL(error, STATUS_USAGE, "the job's script came from stdin; name it with --batch");
    return true;
}

/* What changes by itself */

static void leave_out(Rerun *rerun, const Option *option)
{
    if (!request_has(&rerun->request, option) || request_has(&rerun->arguments->request, option))
        return;

    strings_format(&rerun->notes, "%s is left out, since the job %s has waited for that already",
                   request_spelling(&rerun->request, option), job_label(rerun->job));
    request_clear(&rerun->request, option);
}

static void leave_out_past_waits(Rerun *rerun)
{
    if (text_equal(rerun->changes.dependency, "none")) {
        request_clear(&rerun->changes, OPTION(dependency));
        request_clear(&rerun->request, OPTION(dependency));
    }
    if (!unfinished_has_started(rerun->job))
        return;

    /* `singleton` and `aftercorr` still mean something for the new job. */
    const char *dependency = rerun->request.dependency;
    if (!text_mentions_any(dependency, (const char *const[]){"singleton", "aftercorr", NULL}))
        leave_out(rerun, OPTION(dependency));
    leave_out(rerun, OPTION(begin));
}

/* The new job's log would have the same name. */
static bool is_reused(const char *pattern)
{
    if (logs_is_linked(pattern))
        return true;
    return pattern && !text_starts_with(pattern, "/dev/") && !logname_has(pattern, "jJA");
}

static void keep_earlier_logs(Rerun *rerun)
{
    const Job *job = rerun->job;
    const Request *changes = &rerun->arguments->request;
    if (changes->open_mode != OPEN_UNSET || rerun->request.open_mode == OPEN_APPEND)
        return;

    const char *output = job->cases ? job->case_output : job->output;
    const char *error = job->cases ? job->case_error : job->error;
    if (!is_reused(output) && !is_reused(error))
        return;

    rerun->request.open_mode = OPEN_APPEND;
    strings_add(&rerun->notes,
                "the job adds to the earlier logs; --open-mode truncate replaces them");
}

/* Where it runs */

static const char *from_here(const char *here, const char *path)
{
    return !path || text_equal(path, "-") ? path : path_join(here, path);
}

/* The user's paths start in this folder, and the recorded ones in the job's. */
static bool enter_folder(Rerun *rerun, Error *error)
{
    Request *changes = &rerun->changes;
    const char *folder = rerun->job->origin.folder;
    const char *here;
    if (!folder || path_is_same_file(folder, "."))
        return true;
    if (!path_current(&here, error))
        return false;

    changes->table = from_here(here, changes->table);
    changes->batch = from_here(here, changes->batch);
    changes->template = from_here(here, changes->template);
    if (!rerun->job->reached.ssh)
        changes->chdir = from_here(here, changes->chdir);

    if (chdir(folder) != 0)
        return FAIL(error, STATUS_USAGE, "cannot enter %s, where the job was submitted: %s",
                    shell_quote(folder), strerror(errno));

    setenv("PWD", folder, true);
    strings_format(&rerun->notes, "it is submitted from %s, as before", shell_quote(folder));
    return true;
}

/* As a rerun on one machine does, that of a synced job runs the project as it is now. */
static bool syncs(const Rerun *rerun)
{
    if (session_sync_mode(rerun->arguments) != SYNC_NOTHING)
        return true;
    return sync_was_used(rerun->job) && !rerun->arguments->no_sync;
}

/* Over ssh the request does not say where the job ran, since --copy and --sync are no part of it.
 */
static bool needs_folder(const Rerun *rerun)
{
    const Job *job = rerun->job;
    if (!job->route.ssh && !job->reached.ssh)
        return false;

    /* A job that is synced for the first time moves to the project's copy. */
    return sync_was_used(job) || !syncs(rerun);
}

/* Tells the user which version of their files will run, where that may be a surprise. */
static void note_version(Rerun *rerun)
{
    const Job *job = rerun->job;
    const JobOrigin *origin = &job->origin;
    const char *table = rerun->changes.table ? NULL : origin_edited_table(job);
    if (table)
        strings_format(
            &rerun->notes,
            "%s has changed, and the job's own values are used; --table takes the new ones",
            text_visible(table));

    if (job->reached.ssh && !syncs(rerun)) {
        strings_format(&rerun->notes, "no file is sent, so it runs those in %s:%s",
                       job->reached.ssh, text_visible(job->folder));
        return;
    }

    const char *commit = origin->commit ? git_commit(origin->folder) : NULL;
    if (commit && !text_equal(commit, origin->commit))
        strings_format(&rerun->notes, "it runs the commit %s, and the job %s ran %s", commit,
                       job_label(job), origin->commit);
}

static void note_environment(Rerun *rerun)
{
    const Job *job = rerun->job;
    if (!job->origin.environment || job->reached.ssh)
        return;

    Request request = rerun->request;
    request_override(&request, &rerun->changes);
    Strings names =
        environment_changes(job->origin.environment, environment_fingerprint(), &request.env);
    if (names.count == 0)
        return;

    Strings shown = names;
    if (names.count > MOST_VARIABLES_SHOWN) {
        shown = strings_slice(&names, 0, MOST_VARIABLES_SHOWN);
        strings_format(&shown, "%zu more", names.count - MOST_VARIABLES_SHOWN);
    }
    strings_format(&rerun->notes,
                   "it gets this shell's environment, which differs from that of the job %s in %s",
                   job_label(job), strings_series(&shown));
}

/* The earlier target may include a partition, and the user may now name another. */
static const char *target_name(const Rerun *rerun)
{
    const char *typed = rerun->job->origin.target;
    if (!rerun->changes.partition || catalog_target_is_path(typed))
        return typed;
    return catalog_name_is_here(typed) ? HERE : rerun->job->site;
}

/* `last` is one job, but nobody who asks for its failures wants others left out. */
static bool means_sweep(const Rerun *rerun)
{
    const Arguments *arguments = rerun->arguments;
    return rerun->job->found_by_name ||
           (arguments->failed && text_equal(arguments->operands.items[0], "last"));
}

/* The command as it was typed, but for the request's options. `last` may soon mean another job. */
static Strings command_words(const Rerun *rerun)
{
    const char *name = rerun->arguments->operands.items[0];
    if (text_equal(name, "last"))
        name = rerun->members.spans_runs ? rerun->job->name : job_label(rerun->job);

    Strings words = session_command_words(rerun->arguments);
    strings_add(&words, name);
    return words;
}

static const Rerunning *rerunning_of(const Rerun *rerun)
{
    const Job *job = rerun->job;
    Rerunning *rerunning = mem_alloc(sizeof *rerunning);
    rerunning->amendment = (Amendment){.command = command_words(rerun),
                                       .recorded = rerun->request,
                                       .changes = rerun->arguments->request};

    /* Later syncs may have changed the project's copy, but nothing changes a job's own. */
    if (!sync_was_used(job))
        rerunning->descent.commit = job->origin.commit;
    rerunning->descent.first_try = rerun->members.first_try;
    rerunning->descent.first_run = origin_first_run(job);
    rerunning->descent.earlier_indices = rerun->members.earlier_indices;
    rerunning->descent.name = job->name;
    return rerunning;
}

static Arguments submission(const Rerun *rerun)
{
    const Arguments *arguments = rerun->arguments;
    const Job *job = rerun->job;
    const Route *route = &job->reached;
    Request request = rerun->request;

    if (needs_folder(rerun))
        request.chdir = job->folder;
    request_override(&request, &rerun->changes);

    /* Without "none", config.yaml could send the job by another route. */
    const char *no_host = route->rest ? NULL : "none";
    return (Arguments){.command = &submit_command,
                       .request = request,
                       .operands = STRINGS(target_name(rerun)),
                       .ssh = route->ssh ? route->ssh : no_host,
                       .rest = route->rest,
                       .sync = syncs(rerun),
                       .sync_anyway = arguments->sync_anyway,
                       .dry_run = arguments->dry_run,
                       .wait = arguments->wait,
                       .json = arguments->json,
                       .rerunning = rerunning_of(rerun)};
}

static bool choose_members(Rerun *rerun, Error *error)
{
    RerunChoice choice = {.job = rerun->job,
                          .failed_only = rerun->arguments->failed,
                          .means_sweep = means_sweep(rerun),
                          .request = &rerun->request,
                          .changes = &rerun->changes,
                          .notes = &rerun->notes};
    return rerun_members_choose(&choice, &rerun->members, error);
}

static bool prepare(Rerun *rerun, Arguments *submitted, Error *error)
{
    if (!find_job(rerun, error) || !check_options(rerun, error) || !choose_members(rerun, error))
        return false;
    if (rerun->members.succeeded_in)
        return true;

    leave_out_past_waits(rerun);
    keep_earlier_logs(rerun);
    if (!enter_folder(rerun, error))
        return false;
    note_version(rerun);

    /* It tells the scheduler's commands which cluster is meant. */
    const char *setting = rerun->job->reached.setting;
    if (setting)
        putenv(text_format("%s", setting));
    note_environment(rerun);

    *submitted = submission(rerun);
    return true;
}

static int fail(const Rerun *rerun, const Error *error)
{
    if (rerun->arguments->json) {
        Session session = {.target = {.name = rerun->job ? rerun->job->target : NULL}};
        session_print_refusal(&session, error);
    }

    int status = print_error(error);
    return rerun->arguments->wait ? STATUS_WAIT_FAILED : status;
}

static int report_nothing_to_do(const Rerun *rerun)
{
    const Arguments *arguments = rerun->arguments;
    const Job *succeeded = rerun->members.succeeded_in;
    const char *name = text_format("the job %s", job_named_label(rerun->job));
    if (rerun->members.spans_runs)
        fprintf(stderr,
                "hpcgen: the latest run of each index of '%s' has succeeded, the last in %s, so "
                "nothing is submitted\n",
                text_visible(rerun->job->name), name);
    else if (succeeded == rerun->job)
        fprintf(stderr, "hpcgen: nothing failed in %s, so nothing is submitted\n", name);
    else
        fprintf(stderr,
                "hpcgen: what failed in %s has succeeded in the job %s, so nothing is submitted\n",
                name, job_label(succeeded));

    Strings notes = {0};
    if (!means_sweep(rerun))
        sweep_remind(rerun->job, &notes);
    print_notes(&notes);

    /* A script may go on with `wait last`, or depend on it. */
    if (!arguments->dry_run)
        last_note_job(succeeded->tag);
    if (arguments->json)
        print_json(json_pack("{sn}", "id"));
    return STATUS_OK;
}

void rerun_note_attempt(const Strings *words)
{
    if (!strings_contain(words, "last"))
        last_note_attempt();
}

static int run_rerun(Arguments *arguments)
{
    if (!arguments->dry_run)
        rerun_note_attempt(&arguments->operands);

    Rerun rerun = {.arguments = arguments, .changes = arguments->request};
    Arguments *submitted = mem_alloc(sizeof *submitted);
    Error error;
    if (!prepare(&rerun, submitted, &error))
        return fail(&rerun, &error);
    if (rerun.members.succeeded_in)
        return report_nothing_to_do(&rerun);

    print_notes(&rerun.notes);
    return submit_command.run(submitted);
}

const Subcommand rerun_command = {
    .name = "rerun",
    .usage = "JOB [--failed] [OPTIONS]",
    .summary = "Submit an earlier job again, or only its members that failed.",
    .description = "The new job has the same program, options and folder. An option that you give "
                   "here replaces the earlier one.",
    .examples = "hpcgen rerun last -t 4h\nhpcgen rerun 4211 --failed --mem 8G",
    .options = "failed sync sync-anyway no-sync dry-run wait json",
    .takes_request = true,
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = 1,
    .run = run_rerun,
};
