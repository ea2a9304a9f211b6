/* submit, and script, which is submit --dry-run. */
#include "cli/print.h"
#include "cli/session.h"
#include "cli/waiting.h"
#include "dispatch/preflight.h"
#include "dispatch/send.h"
#include "script/render.h"
#include "store/last.h"
#include "transport/files.h"
#include "util/mem.h"

static json_t *plan_json(const Plan *plan)
{
    return json_pack("{ss,ss,so,ss,so,sI,sI,sI,sI,so,so,sb,so}", "site", plan->site->name,
                     "partition", plan->partition->name, "name", json_text(plan->name), "summary",
                     plan_summary(plan), "account", json_text(plan->account), "nodes", plan->nodes,
                     "tasks", plan->tasks, "cpus_per_task", plan->cpus_per_task, "gpus_per_node",
                     plan->gpus_per_node, "memory_per_node",
                     json_number_or_null(plan->memory_per_node), "time", json_integer(plan->time),
                     "whole_nodes", plan->whole_nodes, "notes", json_strings(&plan->notes));
}

static void print_result(const Arguments *arguments, const Plan *plan, const char *key,
                         const char *value, const char *ending)
{
    if (arguments->json) {
        json_t *result = plan_json(plan);
        json_object_set_new(result, key, json_text(value));
        print_json(result);
    } else {
        printf("%s%s", value, ending);
    }
    fflush(stdout);
}

/* The program need not be here, but if it is, the script should not be known to be wrong. */
static bool check_for_printing(const Plan *plan, Error *error)
{
    FileFacts facts = {0};
    const Strings *command = &plan->request.command;
    if (plan->tasks > 1 && command->count > 0 &&
        !files_inspect(&(Route){0}, command->items[0], true, &facts, error))
        return false;
    return preflight_own_launcher(plan, buffer_text(&facts.start), error);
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

static bool send_to_scheduler(const Arguments *arguments, const Sending *sending, int *status,
                              Error *error)
{
    Job *job = mem_alloc(sizeof *job);
    Strings notes = {0};
    bool sent = send_job(sending, job, &notes, error);
    print_notes(&notes);
    if (!sent)
        return false;

    print_result(arguments, sending->plan, "id", job->id, "\n");
    if (ferror(stdout))
        fprintf(stderr, "hpcgen: the job was submitted as %s\n", job->id);
    return !arguments->wait || waiting_for(&job, true, status, error);
}

static bool submit(const Arguments *arguments, int *status, Error *error)
{
    Session session;
    const Plan *plan = &session.plan;
    const char *script;
    if (!arguments->dry_run)
        last_note_attempt();
    if (!session_plan(arguments, &session, error) || !render_script(plan, &script, error) ||
        (arguments->dry_run && !check_for_printing(plan, error)))
        return false;

    session_print_summary(&session);
    if (arguments->dry_run) {
        print_result(arguments, plan, "script", script, "");
        return true;
    }

    Sending sending = {.plan = plan,
                       .script = script,
                       .route = session.route,
                       .copies = arguments->copy,
                       .awaited = session.awaited,
                       .inputs = request_files(arguments, &plan->request)};
    if (plan->site->scheduler == SCHEDULER_LOCAL)
        return send_to_this_machine(&sending, status, error);
    return send_to_scheduler(arguments, &sending, status, error);
}

static int run_submit(Arguments *arguments)
{
    int status = STATUS_OK;
    Error error;
    if (submit(arguments, &status, &error))
        return status;
    status = print_error(&error);
    return arguments->wait ? STATUS_WAIT_FAILED : status;
}

static int run_script(Arguments *arguments)
{
    arguments->dry_run = true;
    return run_submit(arguments);
}

const Subcommand submit_command = {
    .name = "submit",
    .usage = "TARGET [OPTIONS] [--] [PROGRAM [ARGS...]]",
    .summary =
        "Check a job, submit it and print its id. With no PROGRAM, test the memory bandwidth.",
    .examples = "hpcgen submit cosma-mi300x ./prog\nhpcgen submit corona -N 2 -n 16 -t 2h --wait "
                "./mpi_prog input.dat\nhpcgen submit oci -N 2 @accept",
    .options = "job save ssh copy rest dry-run wait json",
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
    .summary = "Print the script that submit would send.",
    .examples = "hpcgen script cosma-mi300x -G 2 -t 4h ./prog > job.sh",
    .options = "job save ssh copy rest json",
    .takes_request = true,
    .takes_program = true,
    .operands = OPERANDS_TARGET,
    .fewest = 1,
    .most = 1,
    .run = run_script,
};
