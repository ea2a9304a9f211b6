/* submit, and script, which is submit --dry-run. */
#include "cli/accounts.h"
#include "cli/print.h"
#include "cli/rerun.h"
#include "cli/session.h"
#include "cli/standing_notes.h"
#include "cli/waiting.h"
#include "dispatch/preflight.h"
#include "dispatch/send.h"
#include "script/render.h"
#include "store/last.h"
#include "util/file.h"
#include "util/mem.h"

#include <unistd.h>

static json_t *plan_json(const Session *session)
{
    const Plan *plan = &session->plan;
    Strings notes = session_notes(session);
    json_t *object = json_object();

    json_object_set_new(object, "site", json_text(plan->site->name));
    json_object_set_new(object, "partition", json_text(plan->partition->name));
    json_object_set_new(object, "name", json_text(plan->name));
    json_object_set_new(object, "summary", json_text(plan_summary(plan)));
    json_object_set_new(object, "account", json_text(plan->account));
    json_object_set_new(object, "nodes", json_integer(plan->nodes));
    json_object_set_new(object, "tasks", json_integer(plan->tasks));
    json_object_set_new(object, "cpus_per_task", json_integer(plan->cpus_per_task));
    json_object_set_new(object, "gpus_per_node", json_integer(plan->gpus_per_node));
    json_object_set_new(object, "memory_per_node", json_number_or_null(plan->memory_per_node));
    json_object_set_new(object, "time", json_integer(plan->time));
    json_object_set_new(object, "whole_nodes", json_boolean(plan->whole_nodes));
    json_object_set_new(object, "notes", json_strings(&notes));
    return object;
}

static void print_plan_with(const Session *session, const char *key, const char *value)
{
    json_t *result = plan_json(session);
    json_object_set_new(result, key, json_text(value));
    print_json(result);
}

static void print_script(const Arguments *arguments, const Session *session, const char *script)
{
    if (arguments->json)
        print_plan_with(session, "script", script);
    else
        fputs(script, stdout);
}

static void print_id(const Arguments *arguments, const Session *session, const char *id)
{
    if (arguments->json)
        print_plan_with(session, "id", id);
    else
        puts(id);

    /* The job exists now, so its id must not be lost with a closed stdout. */
    fflush(stdout);
    if (ferror(stdout))
        fprintf(stderr, "hpcgen: the job was submitted as %s\n", id);
}

/* The program need not be here, but if it is, the script should not be known to be wrong. */
static bool check_for_printing(const Plan *plan, Error *error)
{
    const char *folder = plan->request.chdir ? plan->request.chdir : ".";

    /* A look at the disk costs time, and only a program of several tasks is worth it. */
    Route here = {0};
    return preflight_habits(plan, plan->tasks > 1 ? &here : NULL, folder, NULL, NULL, error);
}

static Strings request_files(const Arguments *arguments, const Request *request)
{
    const char *paths[] = {arguments->job, arguments->save, request->batch, request->template};
    Strings files = {0};

    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i])
            strings_add(&files, paths[i]);
    return files;
}

/* A scheduler's own command would submit that script, so the bandwidth test must not run instead.
 */
static bool check_no_script_on_stdin(const Arguments *arguments, Error *error)
{
    const Request *request = &arguments->request;
    bool names_work = request->command.count > 0 || request->run || request->batch ||
                      arguments->job || arguments->rerunning;
    if (names_work || arguments->command != &submit_command)
        return true;

    if (file_continues_with(STDIN_FILENO, "#!"))
        return FAIL(error, STATUS_USAGE,
                    "no program was given, and standard input holds a script\n"
                    "  to submit it, add --batch -; for the bandwidth test, write @bandwidth");
    return true;
}

/* Plans the job, and writes its script. */
static bool prepare(const Arguments *arguments, Session *session, const char **script, Error *error)
{
    if (!check_no_script_on_stdin(arguments, error))
        return false;
    if (!session_plan(arguments, session, error) || !render_script(&session->plan, script, error))
        return false;
    if (!preflight_index_words(&session->plan, error))
        return false;
    if (!arguments->dry_run)
        return true;

    /* Unlike `script`, a rerun is in touch with the scheduler anyway. */
    if (arguments->rerunning &&
        !depend_foresee(&session->plan, &session->route, &session->awaited, error))
        return false;
    return check_for_printing(&session->plan, error);
}

/* With --wait the usual statuses are the job's own, so hpcgen's failures have one apart. */
static int fail(const Arguments *arguments, const Error *error)
{
    int status = print_error(error);
    return arguments->wait ? STATUS_WAIT_FAILED : status;
}

static int fail_unsent(const Arguments *arguments, const Session *session, const Error *error)
{
    if (arguments->json)
        session_print_refusal(session, error);
    return fail(arguments, error);
}

/* Some of the job exists. A script may submit again after a refusal, so this must not look like
 * one. */
static int fail_halfway(const Arguments *arguments, const Session *session, const Job *job,
                        const Error *error)
{
    if (arguments->json) {
        json_t *result = plan_json(session);
        json_object_set_new(result, "id", json_text(job->id));
        json_object_set_new(result, "error", json_text(error->message));
        print_json(result);
    }
    return fail(arguments, error);
}

static Sending sending_of(const Arguments *arguments, const Session *session, const char *script)
{
    Sending sending = {
        .plan = &session->plan,
        .script = script,
        .route = session->route,
        .copies = arguments->copy,
        .sync = session_sync_mode(arguments),
        .target = session->target.name,
        .awaited = session->awaited,
        .inputs = request_files(arguments, &session->plan.request),
    };
    if (arguments->rerunning)
        sending.descent = arguments->rerunning->descent;
    return sending;
}

/* Tells the user what the job will be, and submits it. */
static bool send_once(const Arguments *arguments, const Session *session, const char *script,
                      Job *job, Error *error)
{
    Strings standing = session_print_news(session);
    Sending sending = sending_of(arguments, session, script);
    Strings notes = {0};

    bool sent = send_job(&sending, job, &notes, error);
    print_notes(&notes);
    if (sent)
        standing_notes_remember(&session->plan, &standing);
    return sent;
}

/* The scheduler refused a job whose defaults came from the cache, and nothing was made. `error`
 * keeps that refusal if a fresh answer gives the same script. */
static bool send_afresh(const Arguments *arguments, Session *session, const char *refused_script,
                        Job *job, Error *error)
{
    Error refusal = *error;
    const char *script;
    if (!session_plan_afresh(arguments, session, error) ||
        !render_script(&session->plan, &script, error))
        return false;

    if (text_equal(script, refused_script)) {
        *error = refusal;
        return false;
    }

    print_note("the scheduler refused that, since the cluster has changed; the job is now:");
    return send_once(arguments, session, script, job, error);
}

static int send_to_queue(const Arguments *arguments, Session *session, const char *script)
{
    Job *job = mem_alloc(sizeof *job);
    Error error;

    bool sent = send_once(arguments, session, script, job, &error);
    if (!sent && !job->id && error.status == STATUS_REFUSED && session->here.is_cached)
        sent = send_afresh(arguments, session, script, job, &error);

    if (!sent && job->id)
        return fail_halfway(arguments, session, job, &error);
    if (!sent) {
        /* A fresh plan that was refused has said all there is to say. */
        if (session->plan.site && session->refusal.problem_count == 0)
            accounts_explain_submission(&session->plan, &session->route, &error);
        return fail_unsent(arguments, session, &error);
    }
    print_id(arguments, session, job->id);

    int status = STATUS_OK;
    if (arguments->wait && !waiting_for(&job, true, &status, &error))
        return fail(arguments, &error);
    return status;
}

static int send_script(const Arguments *arguments, Session *session, const char *script)
{
    if (scheduler_has_queue(session->plan.site->scheduler))
        return send_to_queue(arguments, session, script);

    session_print_summary(session);
    Sending sending = sending_of(arguments, session, script);
    int status = STATUS_OK;
    Error error;
    if (!send_to_this_machine(&sending, &status, &error))
        return fail_unsent(arguments, session, &error);
    return status;
}

static int run_submit(Arguments *arguments)
{
    /* A rerun has seen to `last` itself. */
    if (!arguments->dry_run && !arguments->rerunning)
        last_note_attempt();

    Session session = {0};
    const char *script;
    Error error;
    if (!prepare(arguments, &session, &script, &error))
        return fail_unsent(arguments, &session, &error);

    if (!arguments->dry_run)
        return send_script(arguments, &session, script);

    session_print_summary(&session);
    print_script(arguments, &session, script);
    return STATUS_OK;
}

static int run_script(Arguments *arguments)
{
    arguments->dry_run = true;
    return run_submit(arguments);
}

const Subcommand submit_command = {
    .name = "submit",
    .usage = "TARGET [OPTIONS] [--] [PROGRAM [ARGS...]]",
    .summary = "Check a job against the site's limits, submit it, and print its id.",
    .description = "TARGET is a site (cosma), a site and partition (cosma-mi300x), or 'here' for "
                   "the cluster that you are logged in to. hpcgen's own options go "
                   "before PROGRAM. PROGRAM runs once for each task, or once in all if it is a job "
                   "script of your own. With no PROGRAM, the job measures the memory bandwidth; "
                   "@accept, @affinity, @health and @rccl name the other built-in tests.",
    .examples = "hpcgen submit here -n 8 -t 2h ./prog input.dat\n"
                "hpcgen submit job.sh\n"
                "hpcgen submit cosma-mi300x ./prog\n"
                "hpcgen submit corona -N 2 -n 16 --wait ./mpi_prog\n"
                "hpcgen submit corona --array 1-10 ./prog '{index}'\n"
                "hpcgen submit oci -N 2 @accept",
    .options = "job save ssh copy sync sync-anyway rest dry-run wait parsable json",
    .takes_request = true,
    .takes_program = true,
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run_submit,
};

const Subcommand script_command = {
    .name = "script",
    .usage = "TARGET [OPTIONS] [--] [PROGRAM [ARGS...]]",
    .summary = "Print the job script that submit would send, and submit nothing.",
    .description = "The job is checked as it is for submit, whose help explains TARGET and "
                   "PROGRAM. The script goes to stdout, and runs where hpcgen is not installed.",
    .examples = "hpcgen script cosma-mi300x -G 2 -t 4h ./prog > job.sh",
    .options = "job save ssh copy sync sync-anyway rest json",
    .takes_request = true,
    .takes_program = true,
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run_script,
};
