#include "cli/session.h"

#include "cli/accounts.h"
#include "cli/job_file.h"
#include "cli/late_options.h"
#include "cli/print.h"
#include "cli/rerun.h"
#include "cli/standing_notes.h"
#include "cli/target.h"
#include "job/planning.h"
#include "job/tags.h"
#include "sched/driver.h"
#include "script/batch.h"
#include "transport/ssh.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool find_target(const char *name, const Arguments *arguments, Trust trust, Session *session,
                        Error *error)
{
    const Catalog *catalog = &session->catalog;
    if (name &&
        !target_find(catalog, name, arguments, trust, &session->target, &session->here, error))
        return false;
    return config_load(config_path(), catalog, session->target.site, &session->config, error);
}

bool session_open_trusting(const char *name, const Arguments *arguments, Trust trust,
                           Session *session, Error *error)
{
    *session = (Session){0};
    if (!catalog_open(&session->catalog, error) ||
        !find_target(name, arguments, trust, session, error))
        return false;

    print_notes(&session->config.notes);
    return true;
}

bool session_open(const char *name, Session *session, Error *error)
{
    return session_open_trusting(name, NULL, TRUST_NOTHING, session, error);
}

/* From --ssh, or else from the user's settings for a site that this machine is no part of. */
static const char *login_host(const Arguments *arguments, const Session *session)
{
    const Target *target = &session->target;
    const char *host = arguments->ssh;
    bool is_elsewhere = target->site && !session->here.site && !site_is_here(target->site);

    if (!host && !arguments->rest && is_elsewhere)
        host = config_settings(&session->config, target->site, target->partition).ssh;
    return text_equal(host, "none") ? NULL : host;
}

static bool check_reachable(const Site *site, const Route *route, Error *error)
{
    if (route->rest && !site->scheduler->rest_driver)
        return FAIL(error, STATUS_USAGE, "%s has no REST service to reach with --rest", site->name);
    if (route->ssh && site->scheduler->planning->runs_in_image)
        return FAIL(error, STATUS_USAGE,
                    "%s is reached by the %s on this machine, and not over ssh", site->name,
                    site->scheduler->driver->command);
    if (route->ssh && !scheduler_has_queue(site->scheduler))
        return FAIL(error, STATUS_USAGE, "%s has no scheduler to reach with --ssh", site->name);
    return true;
}

SyncMode session_sync_mode(const Arguments *arguments)
{
    if (arguments->sync_anyway)
        return SYNC_ANYWAY;
    return arguments->sync ? SYNC_SAFELY : SYNC_NOTHING;
}

static bool check_sending_files(const Arguments *arguments, const Route *route, Error *error)
{
    bool copies = arguments->copy.count > 0;
    bool syncs = session_sync_mode(arguments) != SYNC_NOTHING;

    if ((copies || syncs) && !route->ssh)
        return FAIL(error, STATUS_USAGE, "%s needs --ssh", copies ? "--copy" : "--sync");
    return true;
}

bool session_route(const Arguments *arguments, Session *session, Error *error)
{
    const Site *site = session->target.site;
    Route route = {.ssh = login_host(arguments, session), .rest = arguments->rest};

    if (arguments->ssh && arguments->rest)
        return FAIL(error, STATUS_USAGE,
                    "--ssh and --rest are two ways to the scheduler; keep one");
    if (site && !check_reachable(site, &route, error))
        return false;
    if (!check_sending_files(arguments, &route, error))
        return false;
    if (route.ssh && !ssh_check_host(route.ssh, error))
        return false;

    if (site && !route.ssh && !route.rest)
        route.setting = driver_setting(site->scheduler);
    session->route = route;
    return true;
}

bool session_request(const Arguments *arguments, Request *request, Error *error)
{
    *request = arguments->request;
    if (arguments->job) {
        if (!job_file_read(arguments->job, request, error))
            return false;
        request_override(request, &arguments->request);
    }

    if (arguments->command->takes_program)
        return request_resolve_body(request, error);

    /* A command without a program gives the job its own name. */
    request->command = STRINGS(arguments->command->name);
    return true;
}

/* Schedulers need an absolute path, and only the far side knows where a relative one starts. */
static bool resolve_folder(const Arguments *arguments, Request *request, Route *route, Error *error)
{
    /* Where files are sent, --chdir says where their folder is made, and the job runs in that. */
    bool sends_files = arguments->copy.count > 0 || session_sync_mode(arguments) != SYNC_NOTHING;
    const char *folder = request->chdir;
    if (!folder || (folder[0] == '/' && !sends_files))
        return true;

    /* A rule refuses it, and has to see it for that. */
    if ((request->array || request->table) && tags_vary(request->rows, folder))
        return true;

    if (route->ssh) {
        route->folder = text_starts_with(folder, "~/") ? folder + strlen("~/") : folder;
        request->chdir = NULL;
        return true;
    }
    if (!route_sees_files(route))
        return FAIL(error, STATUS_USAGE, "--chdir must be an absolute path with --rest");

    const char *here;
    if (!path_current(&here, error))
        return false;
    request->chdir = path_join(here, folder);
    return true;
}

static void add_option_words(Strings *words, const Arguments *arguments, const Option *option)
{
    Strings texts = value_texts(&option->type, (const char *)arguments + option->offset);

    for (size_t i = 0; i < texts.count; i++) {
        if (option->placeholder)
            strings_format(words, "--%s=%s", option->name, texts.items[i]);
        else
            strings_format(words, "--%s", option->name);
    }
}

Strings session_command_words(const Arguments *arguments)
{
    Strings words = STRINGS("hpcgen", arguments->command->name);

    for (size_t i = 0; i < command_option_count; i++) {
        const Option *option = &command_options[i];
        /* A suggestion spells out what the job file holds. */
        bool is_job_file = text_equal(option->name, "job");
        if (command_takes_option(arguments->command, option->name) && !is_job_file)
            add_option_words(&words, arguments, option);
    }
    return words;
}

/* Plans the session's request, and refuses a plan with problems. */
static bool plan_request(const Arguments *arguments, Session *session, Error *error)
{
    Invocation invocation = {
        .target = &session->target,
        .config = &session->config,
        .command = session_command_words(arguments),
        .takes_program = arguments->command->takes_program,
        .refusal = &session->refusal,
    };
    if (arguments->rerunning)
        invocation.amendment = &arguments->rerunning->amendment;
    Request typed = session->request;

    if (!resolve_folder(arguments, &session->request, &session->route, error))
        return false;
    if (!choose_plan(&invocation, &session->request, &session->plan, error))
        return false;
    if (session->plan.problem_count == 0)
        return true;

    /* After a refused submit `last` names no job, so a suggested command needs the id. */
    if (choose_awaits_last(&typed) &&
        !depend_last_id(session->target.site, &invocation.last_id, error))
        return false;

    /* The refusal quotes --chdir as it was typed. */
    Plan refused = session->plan;
    refused.asked = &typed;
    choose_refuse(&invocation, &refused, error);

    /* A discovered site lists the user's own accounts. */
    accounts_explain_plan(&refused, session->here.is_discovered, error);
    return false;
}

/* Adds the directives of the user's own script, if the request names one. */
static bool absorb_script(const Arguments *arguments, Session *session, Error *error)
{
    const Target *target = &session->target;
    if (!arguments->command->takes_program)
        return true;
    return batch_absorb(&session->request, target->site, target->partition, target->name, error);
}

static bool plan_given(const Arguments *arguments, Session *session, Error *error)
{
    session->request = session->given;
    session->plan = (Plan){0};
    session->refusal = (Refusal){0};
    return absorb_script(arguments, session, error) && plan_request(arguments, session, error);
}

static bool refresh_target(const Arguments *arguments, Session *session, Error *error)
{
    session->refusal = (Refusal){0};
    return find_target(arguments->operands.items[0], arguments, TRUST_NOTHING, session, error) &&
           session_route(arguments, session, error);
}

/* It names a pipe or stdin, which can be read only once. */
static bool reads_stream(const Request *request)
{
    for (size_t i = 0; i < request_option_count; i++) {
        const Option *option = &request_options[i];
        if (!text_equal(option->placeholder, "FILE") || !request_has(request, option))
            continue;

        const char *path = request_texts(request, option).items[0];
        struct stat info;
        if (text_equal(path, "-") || (stat(path, &info) == 0 && S_ISFIFO(info.st_mode)))
            return true;
        if (text_equal(path, "/dev/stdin"))
            return true;
    }
    return false;
}

/* The cluster may have changed since the cache was written, so only a fresh answer refuses a job.
 */
static bool plan_despite_cache(const Arguments *arguments, Session *session, Error *error)
{
    if (!session->here.is_cached)
        return plan_given(arguments, session, error);

    /* With --force a stale limit would be no refusal, but a false note. */
    bool may_try_cache = !session->given.force && !reads_stream(&session->given);
    if (may_try_cache && plan_given(arguments, session, error))
        return true;
    return refresh_target(arguments, session, error) && plan_given(arguments, session, error);
}

static bool finish_plan(const Arguments *arguments, Session *session, Error *error)
{
    const char *late = late_options_note(arguments, session->target.site);
    if (late)
        strings_add(&session->plan.notes, late);
    return depend_expand(&session->plan, &session->awaited, error);
}

/* A submission that the scheduler refuses can be planned again, and a shell cannot. */
static Trust trust_of(const Arguments *arguments)
{
    if (arguments->dry_run)
        return TRUST_RECENT;
    return arguments->command == &interactive_command ? TRUST_NOTHING : TRUST_CHECKED;
}

bool session_plan(const Arguments *arguments, Session *session, Error *error)
{
    const char *name = arguments->operands.items[0];
    if (!session_open_trusting(name, arguments, trust_of(arguments), session, error))
        return false;
    if (!session_route(arguments, session, error) ||
        !session_request(arguments, &session->given, error))
        return false;

    if (!plan_despite_cache(arguments, session, error)) {
        /* The option that came too late may be just what the job lacks. */
        const Site *site = session->target.site;
        const char *late = site ? late_options_note(arguments, site) : NULL;
        if (late)
            print_note("%s", late);
        return false;
    }
    if (!finish_plan(arguments, session, error))
        return false;

    if (arguments->save)
        return job_file_write(arguments->save, &session->given, error);
    return true;
}

bool session_plan_afresh(const Arguments *arguments, Session *session, Error *error)
{
    session->awaited = (AwaitedJobs){0};
    return refresh_target(arguments, session, error) && plan_given(arguments, session, error) &&
           finish_plan(arguments, session, error);
}

/* A job that is sent from afar does not inherit this shell's environment. */
static bool loses_modules(const Session *session)
{
    const Plan *plan = &session->plan;
    const Request *request = &plan->request;

    /* In a clean environment no job inherits it, and the plan says so already. */
    if (plan->site->environment == ENVIRONMENT_CLEAN)
        return false;
    if (request->module.count > 0 || request->payload || request->script)
        return false;

    const char *loaded = getenv("LOADEDMODULES");
    return loaded && *loaded && (session->route.ssh || session->route.rest);
}

static const char modules_note[] =
    "the job does not get the modules that you have loaded here; --module loads them";

Strings session_notes(const Session *session)
{
    const Plan *plan = &session->plan;
    Strings notes = strings_copy(&session->here.notes);
    strings_extend(&notes, &plan->notes);

    if (loses_modules(session))
        strings_add(&notes, modules_note);
    if (plan->request.payload && plan->request.command.count == 0)
        strings_add(&notes, "no program was given, so the job runs the bandwidth test");
    return notes;
}

static void print_summary_line(const Plan *plan)
{
    const char *target = site_target_name(plan->site, plan->partition);
    fprintf(stderr, "%s: %s\n", print_coloured(stderr, BOLD, target), plan_summary(plan));
}

void session_print_summary(const Session *session)
{
    Strings notes = session_notes(session);
    print_summary_line(&session->plan);
    print_notes(&notes);
}

Strings session_print_news(const Session *session)
{
    const Plan *plan = &session->plan;
    Strings notes = session_notes(session);
    Strings standing = standing_notes_of(plan);
    strings_add(&standing, modules_note);

    print_summary_line(plan);
    Strings printed = {0};
    for (size_t i = 0; i < notes.count; i++) {
        const char *note = notes.items[i];
        bool is_standing = strings_contain(&standing, note);
        if (is_standing && standing_note_is_known(plan, note))
            continue;

        print_note("%s", note);
        if (is_standing)
            strings_add(&printed, note);
    }
    return printed;
}

/* With the partition, once that is known. */
static const char *refusing_target(const Session *session)
{
    const Target *target = &session->target;
    const Partition *partition = session->plan.partition;
    if (!partition)
        partition = target->partition;
    return partition ? site_target_name(target->site, partition) : target->name;
}

void session_print_refusal(const Session *session, const Error *error)
{
    if (session->refusal.problem_count > 0) {
        print_json(refusal_json(&session->refusal));
        return;
    }

    /* After any other failure a job may exist, or the same command may yet succeed. */
    if (error->status != STATUS_REFUSED && error->status != STATUS_USAGE)
        return;

    /* The job was refused after or beside planning, as for a fault in its own script. */
    Problem problem = {.rule = "other", .reason = error->message};
    Refusal refusal = {
        .target = refusing_target(session), .problems = &problem, .problem_count = 1};
    print_json(refusal_json(&refusal));
}
