#include "dispatch/send.h"

#include "dispatch/cancel.h"
#include "dispatch/follow.h"
#include "dispatch/preflight.h"
#include "sched/driver.h"
#include "store/folder.h"
#include "store/last.h"
#include "transport/copy.h"
#include "transport/foreground.h"
#include "util/clock.h"
#include "util/duration.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum {
    /* As timeout(1) has it. */
    TIMED_OUT = 124
};

bool send_check_command(const Plan *plan, const Route *route, const char *command, Error *error)
{
    const Site *site = plan->site;
    if (route->rest || path_search(route->ssh ? "ssh" : command))
        return true;
    if (route->ssh)
        return FAIL(error, STATUS_SCHEDULER,
                    "there is no ssh on this machine; install the OpenSSH client");
    return FAIL(
        error, STATUS_SCHEDULER,
        "there is no %s on this machine, so it cannot reach the scheduler of %s\n"
        "  run this on a login node, add --ssh %s, or print the script with 'hpcgen script'",
        command, site->name,
        site->login_hosts.count ? text_format("USER@%s", site->login_hosts.items[0]) : "USER@HOST");
}

static bool prepare(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    const Plan *plan = sending->plan;
    Route *route = &job->route;
    if (sending->copies.count > 0) {
        route->folder = path_join(route->folder, text_format("hpcgen-jobs/%s", job->tag));
        if (!copy_send(route->ssh, &sending->copies, route->folder, error))
            return false;
    }

    if (!route_whereabouts(route, &job->folder, &job->user, error))
        return false;
    if (plan->request.chdir)
        job->folder = plan->request.chdir;

    if (!route_sees_files(route)) {
        strings_add(notes, "over REST, hpcgen cannot check the program or make the log's folder");
        return plan->request.chdir ||
               FAIL(error, STATUS_USAGE,
                    "--rest needs --chdir with the job's folder on the cluster");
    }
    return preflight_program(plan, route, job->folder, error) &&
           preflight_logs(plan, route, job->folder, job->user, &sending->inputs, error);
}

static Job describe(const Sending *sending)
{
    const Plan *plan = sending->plan;
    const char *members = plan->members.count ? range_text(&plan->members) : NULL;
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
               .chain = is_set(plan->request.repeat),
               .last_link_decides = is_set(plan->request.repeat),
               .cases = plan->packed ? members : NULL,
               .case_output = plan->case_output,
               .case_error = plan->case_error,
               .case_results = plan->case_results,
               .sent = UNSET,
               .asked = UNSET};

    const Strings *directives = &plan->partition->directives;
    for (size_t i = 0; i < directives->count; i++)
        if (text_starts_with(directives->items[i], "--clusters="))
            job.route.federated = strchr(directives->items[i], '=') + 1;
    return job;
}

static bool is_sent_one_by_one(const Job *job)
{
    return job->indices && job->scheduler == SCHEDULER_FLUX;
}

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

/* The first signal only stops the sending, so that the user can be told what exists. */
static void catch_interrupts(bool wanted)
{
    struct sigaction action = {.sa_handler = wanted ? on_interrupt : SIG_DFL,
                               .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

/* Writes a copy, so that the memory which merging takes can be freed. */
static void record_progress(const Job *job)
{
    void *mark = mem_mark();
    Error ignored;
    store_update(job_copy(job), &ignored);
    mem_free_since(mark);
}

/* Other processes learn from the record which members exist, and that more are coming. */
static bool after_member(Job *job, Error *error)
{
    enum {
        LEAST_GAP_MICROSECONDS = 500000,
        GAP_PER_WRITING_TIME = 10
    };
    static Number next_write;
    Number now = clock_microseconds();
    job->sent = now / 1000000;
    if (now >= next_write) {
        record_progress(job);
        Number taken = clock_microseconds() - now;
        next_write = now + number_max(LEAST_GAP_MICROSECONDS, GAP_PER_WRITING_TIME * taken);
    }

    if (interrupted)
        return FAIL(error, STATUS_INTERRUPTED, "the submission was interrupted");
    return !store_cancel_is_asked(job) || FAIL(error, STATUS_INTERRUPTED, "the job was cancelled");
}

/* `in_doubt`: the member after those that exist was on its way when the reply was lost. */
static bool report_partial(Job *job, bool in_doubt, Error *error)
{
    Range made = {.indices = NULL, .throttle = UNSET};
    for (size_t i = 0; i < job->member_count && job->members[i].id; i++)
        APPEND(made.indices, made.count, job->members[i].index);
    if (made.count == job->member_count)
        return true;

    for (size_t i = made.count + in_doubt; i < job->member_count; i++)
        job->members[i].state = STATE_NOT_MADE;
    Error ignored;
    store_update(job, &ignored);

    const char *doubt =
        in_doubt ? text_format(", and %lld may", job->members[made.count].index) : "";
    return FAIL(error, error->status,
                "%s\n  submission stopped halfway: the members %s exist%s; 'hpcgen cancel %s' "
                "removes them",
                error->message, range_text(&made), doubt, job->id);
}

/* Never a second attempt: only a search for the first. */
static bool recover(Job *job, Strings *notes, Error *error)
{
    bool reply_lost = error->status == STATUS_REPLY_LOST;
    size_t unsent = 0;
    while (unsent < job->member_count && job->members[unsent].id)
        unsent++;
    if (reply_lost)
        follow_refresh_by(&job->route, job);

    if (job->id && is_sent_one_by_one(job)) {
        if (interrupted)
            error_set(error, STATUS_INTERRUPTED, "the submission was interrupted");
        return report_partial(job, reply_lost && !job->members[unsent].id, error);
    }
    if (job->id) {
        strings_add(notes, "the scheduler's reply was lost, but the job was found by its tag");
        return true;
    }
    if (reply_lost)
        return FAIL(error, STATUS_REPLY_LOST,
                    "%s\n  it is not known whether the job was made; do not submit it again until "
                    "'hpcgen status %s' has settled that",
                    error->message, job->tag);

    store_remove(job);
    last_note_refusal(job->tag);
    if (error->status == STATUS_REFUSED && !job->route.rest)
        return FAIL(error, STATUS_REFUSED,
                    "%s\n  if the profile is out of date, 'hpcgen profile diff %s' shows where",
                    error->message, job->site);
    return false;
}

static bool take_back(Job *job, Error *error)
{
    const Cancellation *result = cancel_jobs(&job, 1);
    if (result->error.message) {
        *error = result->error;
        return false;
    }
    return FAIL(error, STATUS_REFUSED, "the job %s was cancelled while it was being submitted",
                job->id);
}

static bool submit(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    job->submitted = time(NULL);
    if (!store_add(job, sending->script, error))
        return false;
    last_note_job(job->tag);

    Submission submission = {.plan = sending->plan,
                             .script = sending->script,
                             .script_path = store_script_path(job),
                             .member_sent = after_member};
    if (is_sent_one_by_one(job))
        catch_interrupts(true);
    bool sent = driver_of(job->scheduler, &job->route)->submit(&submission, job, notes, error) ||
                recover(job, notes, error);
    if (is_sent_one_by_one(job))
        catch_interrupts(false);

    Error unsaved;
    if (!store_update(job, &unsaved))
        strings_format(notes, "%s; 'hpcgen status' will still find the job by its tag",
                       unsaved.message);
    return job->id && store_cancel_is_asked(job) ? take_back(job, error) : sent;
}

bool send_job(const Sending *sending, Job *job, Strings *notes, Error *error)
{
    const Plan *plan = sending->plan;
    bool copies = sending->copies.count > 0;
    *job = describe(sending);
    const Route *route = &job->route;

    if (!folder_check(error) ||
        !send_check_command(plan, route, driver_of(job->scheduler, route)->command, error) ||
        !copy_check(&sending->copies, error) || !job_make_members(job, error) ||
        !depend_check(plan, route, &sending->awaited, error))
        return false;

    bool sent = prepare(sending, job, notes, error) && (!copies || copy_keep(route->ssh, error)) &&
                submit(sending, job, notes, error);

    Error ignored;
    bool may_exist = sent || job->id || error->status == STATUS_REPLY_LOST;
    if (copies && may_exist)
        strings_format(notes, "the files are in %s:%s, where the job runs", route->ssh,
                       route->folder);
    else if (copies && (job->folder || error->status != STATUS_SCHEDULER))
        copy_remove(route->ssh, route->folder, &ignored);
    return sent;
}

bool send_to_this_machine(const Sending *sending, int *status, Error *error)
{
    const Plan *plan = sending->plan;
    const Route here = {0};
    const char *folder;
    const char *user;
    if (!route_whereabouts(&here, &folder, &user, error))
        return false;
    if (plan->request.chdir)
        folder = plan->request.chdir;
    if (!preflight_program(plan, &here, folder, error) ||
        !preflight_logs(plan, &here, folder, user, &sending->inputs, error))
        return false;

    Command command = {.argv = shell_interpreter(sending->script), .input = sending->script};
    Ending ending;
    strings_add(&command.argv, FOREGROUND_INPUT_PATH);
    if (!foreground_run(&command, plan->time * 60, &ending, error))
        return false;

    *status = ending.timed_out ? TIMED_OUT : ending.status;
    if (ending.timed_out)
        fprintf(stderr, "hpcgen: the job reached its time limit of %s\n",
                duration_text(plan->time));
    return true;
}
