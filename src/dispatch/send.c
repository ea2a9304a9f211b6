#include "dispatch/send.h"

#include "dispatch/copied.h"
#include "dispatch/environment.h"
#include "dispatch/git.h"
#include "dispatch/origin.h"
#include "dispatch/preflight.h"
#include "dispatch/submit_once.h"
#include "dispatch/table_file.h"
#include "job/planning.h"
#include "sched/driver.h"
#include "store/folder.h"
#include "store/store.h"
#include "transport/copy.h"
#include "transport/foreground.h"
#include "util/duration.h"
#include "util/file.h"
#include "util/shell.h"

#include <stdio.h>

enum {
    /* As timeout(1) has it. */
    TIMED_OUT = 124
};

bool send_check_command(const Plan *plan, const Route *route, const char *command, Error *error)
{
    if (route->rest || path_search(route->ssh ? "ssh" : command))
        return true;
    if (route->ssh)
        return FAIL(error, STATUS_SCHEDULER,
                    "there is no ssh on this machine; install the OpenSSH client");

    const Site *site = plan->site;
    if (site->scheduler->planning->runs_in_image)
        return FAIL(error, STATUS_SCHEDULER,
                    "there is no %s on this machine, so it cannot reach %s; install it, or print "
                    "the job with 'hpcgen script'",
                    command, site->name);

    const char *host = site->login_hosts.count > 0 ? site->login_hosts.items[0] : "HOST";
    return FAIL(error, STATUS_SCHEDULER,
                "there is no %s on this machine, so it cannot reach the scheduler of %s\n"
                "  run this on a login node, add --ssh USER@%s, or print the script with 'hpcgen "
                "script'",
                command, site->name, host);
}

/* Where the job will run, and as whom. */
static bool locate(const Plan *plan, const Route *route, const char **folder, const char **user,
                   Error *error)
{
    if (!route_whereabouts(route, folder, user, error))
        return false;

    if (plan->request.chdir)
        *folder = plan->request.chdir;
    return true;
}

static bool check_files(const Sending *sending, const Route *route, const char *folder,
                        const char *user, Strings *notes, Error *error)
{
    const Plan *plan = sending->plan;
    if (plan->site->scheduler->planning->runs_in_image)
        return true;
    if (route_sees_files(route))
        return preflight_program(plan, route, folder, notes, error) &&
               preflight_logs(plan, route, folder, user, &sending->inputs, error);

    strings_add(notes, "over REST, hpcgen cannot check the program or make the log's folder");
    if (!plan->request.chdir)
        return FAIL(error, STATUS_USAGE,
                    "--rest needs --chdir with the job's folder on the cluster");
    return true;
}

static Job describe(const Sending *sending)
{
    const Plan *plan = sending->plan;
    const char *members = plan->members.count > 0 ? range_text(&plan->members) : NULL;
    bool is_chain = is_set(plan->request.repeat);
    Job job = {.tag = store_new_tag(),
               .site = plan->site->name,
               .target = site_target_name(plan->site, plan->partition),
               .name = plan->name,
               .scheduler = plan->site->scheduler,
               .poll_seconds = plan->site->poll_seconds,
               .route = sending->route,
               .output = plan->output,
               .error = plan->error,
               .indices = plan->packed ? NULL : members,
               .chain = is_chain,
               .last_link_decides = is_chain,
               .cases = plan->packed ? members : NULL,
               .case_output = plan->case_output,
               .case_error = plan->case_error,
               .case_results = plan->case_results,
               .sent = UNSET,
               .asked = UNSET};

    const DriverTraits *traits = driver_traits(job.scheduler);
    const char *cluster = traits->federated_cluster ? traits->federated_cluster(plan) : NULL;
    if (cluster)
        job.route.federated = cluster;
    return job;
}

/* The checks that come before any file is copied or made. */
static bool check_first(const Sending *sending, const Job *job, Error *error)
{
    const Route *route = &job->route;
    const char *command = driver_of(job->scheduler, route)->command;

    return folder_check(error) && send_check_command(sending->plan, route, command, error) &&
           copy_check(&sending->copies, error) &&
           depend_check(sending->plan, route, &sending->awaited, error);
}

static bool prepare(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    return locate(sending->plan, &job->route, &job->folder, &job->user, error) &&
           check_files(sending, &job->route, job->folder, job->user, notes, error);
}

/* The files stay only if a job may need them. */
static void finish_copy(const Job *job, bool sent, const Error *error, Strings *notes)
{
    const Route *route = &job->route;
    bool may_exist = sent || job->id || error->status == STATUS_REPLY_LOST;
    if (may_exist) {
        strings_format(notes, "the files are in %s:%s, where the job runs", route->ssh,
                       route->folder);
        return;
    }

    /* Another try at a host that never answered would only wait again. */
    bool never_answered = !job->folder && error->status == STATUS_SCHEDULER;
    Error ignored;
    if (!never_answered)
        copy_remove(route->ssh, route->folder, &ignored);
}

static bool send_with_copies(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    Route *route = &job->route;
    route->folder = path_join(route->folder, text_format("hpcgen-jobs/%s", job->tag));

    bool sent = copy_send(route->ssh, &sending->copies, route->folder, error) &&
                copied_record(job, &sending->copies, error) &&
                prepare(sending, job, notes, error) && copy_keep(route->ssh, error) &&
                submit_once(sending->plan, sending->script, job, notes, error);
    finish_copy(job, sent, error, notes);
    return sent;
}

static bool send_synced(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    SyncRequest request = {.mode = sending->sync,
                           .extra_paths = sending->copies,
                           .words = sending->plan->request.command};

    /* No other sync may change the files until the job has its record. */
    Ledger ledger = {0};
    bool sent = sync_project(job, &request, &ledger, notes, error) &&
                check_files(sending, &job->route, job->folder, job->user, notes, error) &&
                submit_once(sending->plan, sending->script, job, notes, error);
    ledger_close(&ledger);
    return sent;
}

/* The commit here says nothing of files on another machine, unless they are sent now. */
static bool runs_files_of_this_folder(const Sending *sending)
{
    if (sending->plan->site->scheduler->planning->runs_in_image)
        return false;
    if (sending->route.ssh)
        return sending->sync != SYNC_NOTHING || sending->copies.count > 0;
    return route_sees_files(&sending->route);
}

static bool inherits_environment(const Sending *sending)
{
    const Route *route = &sending->route;
    return !route->ssh && !route->rest && !sending->plan->site->scheduler->planning->runs_in_image;
}

static void add_origin(const Sending *sending, Job *job)
{
    origin_record(sending->plan, sending->target, job);

    JobOrigin *origin = &job->origin;
    origin->first_try = sending->descent.first_try;
    origin->first_run = sending->descent.first_run;
    if (text_equal(job->name, sending->descent.name))
        origin->earlier_indices = sending->descent.earlier_indices;

    if (inherits_environment(sending))
        origin->environment = environment_fingerprint();

    origin->commit = sending->descent.commit;
    if (origin->folder && runs_files_of_this_folder(sending))
        origin->commit = git_commit(origin->folder);
}

bool send_job(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    *job = describe(sending);
    if (!job_make_members(job, error) || !check_first(sending, job, error))
        return false;

    const Driver *driver = driver_of(job->scheduler, &job->route);
    if (driver->aim && !driver->aim(job, error))
        return false;
    add_origin(sending, job);

    if (sending->sync != SYNC_NOTHING)
        return send_synced(sending, job, notes, error);
    if (sending->copies.count > 0)
        return send_with_copies(sending, job, notes, error);
    return prepare(sending, job, notes, error) &&
           submit_once(sending->plan, sending->script, job, notes, error);
}

bool send_to_this_machine(const Sending *sending, int *status, Error *error)
{
    const Plan *plan = sending->plan;
    const Route here = {0};
    const char *folder;
    const char *user;
    if (!locate(plan, &here, &folder, &user, error))
        return false;

    /* The job starts at once, so the user needs no warning of what may go wrong in it. */
    Strings unused_notes = {0};
    if (!check_files(sending, &here, folder, user, &unused_notes, error) ||
        !table_file_send(plan, &here, folder, error))
        return false;

    Command command = {.argv = shell_interpreter(sending->script), .input = sending->script};
    strings_add(&command.argv, FOREGROUND_INPUT_PATH);
    Ending ending;
    if (!foreground_run(&command, plan->time * 60, &ending, error))
        return false;

    *status = ending.timed_out ? TIMED_OUT : ending.status;
    if (ending.timed_out)
        fprintf(stderr, "hpcgen: the job reached its time limit of %s\n",
                duration_text(plan->time));
    return true;
}
