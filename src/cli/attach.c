#include "cli/command.h"
#include "cli/print.h"
#include "cli/waiting.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "sched/attacher.h"
#include "sched/driver.h"
#include "transport/foreground.h"
#include "transport/loopback.h"
#include "transport/relay.h"
#include "transport/tunnel.h"
#include "util/clock.h"

#include <string.h>
#include <unistd.h>

enum {
    HIGHEST_PORT = 65535,
    /* A job's steps end a moment before the scheduler says that the job has. */
    ENDING_MS = 1500
};

/* Its argument is the job's folder, which the job may have removed. */
static const char shell_code[] = "cd -- \"$1\" || cd; exec \"${SHELL:-bash}\"";

typedef struct {
    bool json;
    /* For --port. */
    int port;
    int local_port;
    int listener;
    bool ready;

    Job *job;
    const Member *member;
} Attaching;

static bool parse_port(const char *text, Number lowest, int *port)
{
    Number number;
    if (!count_parse(text, &number) || number < lowest || number > HIGHEST_PORT)
        return false;

    *port = (int)number;
    return true;
}

/* A port that is taken must show before the wait for the job. */
static bool open_port(const char *text, Attaching *attaching, Error *error)
{
    const char *colon = strchr(text, ':');
    const char *here = text_copy(text, strcspn(text, ":"));
    if (!parse_port(colon ? colon + 1 : text, 1, &attaching->port) ||
        !parse_port(here, 0, &attaching->local_port))
        return FAIL(error, STATUS_USAGE, "--port: '%s' is not PORT or HERE:PORT, such as 9000:8888",
                    text_visible(text));

    if (!loopback_listen(&attaching->local_port, &attaching->listener, error))
        return FAIL(error, error->status, "%s\n  --port 0:%d takes a free port here",
                    error->message, attaching->port);
    return true;
}

static bool find_job(const Arguments *arguments, Job **job, Error *error)
{
    Jobs found;
    if (!find_jobs(&arguments->operands, FIND_TO_ACT, &found, error))
        return false;
    print_notes(&found.notes);

    *job = found.items[0];
    if ((*job)->cases && (*job)->named.count > 0)
        return FAIL(error, STATUS_USAGE,
                    "a case of a packed job cannot be entered alone; 'hpcgen attach %s' enters the "
                    "job's first node",
                    job_label(*job));
    if ((*job)->route.rest)
        return FAIL(error, STATUS_USAGE, "attach is not available over REST");
    if (!(*job)->scheduler->attacher)
        return FAIL(error, STATUS_USAGE, "attach is not available under %s",
                    (*job)->scheduler->title);
    return true;
}

/* `*member` is NULL while none of those that were named runs, and one still may. */
static bool choose_member(const Job *job, const Member **member, Error *error)
{
    const Job *part = job_named_part(job);
    if (job_is_over(part))
        return FAIL(error, STATUS_USAGE, "the job %s is not running: its state is '%s'",
                    job_label(job), state_names[job_outcome(part)->state]);

    *member = NULL;
    for (size_t i = 0; i < part->member_count; i++) {
        if (part->members[i].state != STATE_RUNNING)
            continue;
        if (*member)
            return FAIL(error, STATUS_USAGE,
                        "%zu members of the job are running; name one, such as %s_%lld",
                        job_count_in_state(part, STATE_RUNNING), job->id, (*member)->index);
        *member = &part->members[i];
    }
    return true;
}

static bool await_start(Attaching *attaching, Error *error)
{
    Watch watch = {.job = attaching->job};
    bool told = false;
    for (;;) {
        if (!watch_poll(&watch, error))
            return false;

        attaching->job = watch.job;
        if (!watch.job->trouble && !choose_member(watch.job, &attaching->member, error))
            return false;
        if (attaching->member)
            return true;

        if (!told) {
            print_note("waiting for the job %s to start", job_label(watch.job));
            told = true;
        }
        follow_pause(watch.job, watch.round);
    }
}

/* The command here that runs `inside` in the job. */
static bool command_for(const Attaching *attaching, const Strings *inside, bool terminal,
                        Command *command, Error *error)
{
    const Job *job = attaching->job;
    Attachment attachment = {
        .route = &job->reached, .job = job, .member = attaching->member, .terminal = terminal};
    Strings words;
    if (!job->scheduler->attacher->words(&attachment, inside, &words, error))
        return false;

    Command there = driver_command_on(&job->reached, words);
    return route_connected(&job->reached, &there, terminal, command, error);
}

static const char *node_name(const Attaching *attaching)
{
    return attaching->member->host ? attaching->member->host : "its first node";
}

static bool open_shell(const Attaching *attaching, int *status, Error *error)
{
    const Job *job = attaching->job;
    Strings shell =
        STRINGS("bash", "--norc", "-c", shell_code, "attach", job->folder ? job->folder : ".");
    bool terminal = isatty(STDIN_FILENO);
    Command command;
    if (!command_for(attaching, &shell, terminal, &command, error))
        return false;

    if (terminal)
        print_note("this shell is in the job %s, on %s; the job goes on when you leave it",
                   job_member_id(job, attaching->member), node_name(attaching));

    Ending ending;
    if (!foreground_run(&command, 0, &ending, error))
        return false;
    *status = ending.status;
    return true;
}

static void print_address(const Attaching *attaching)
{
    const char *id = job_member_id(attaching->job, attaching->member);
    const char *url = text_format("http://127.0.0.1:%d/", attaching->local_port);
    print_note("this leads to port %d of the job %s, on %s; Ctrl-C closes it, and the job goes on",
               attaching->port, id, node_name(attaching));

    if (attaching->json) {
        json_t *object = json_object();
        json_object_set_new(object, "id", json_text(id));
        json_object_set_new(object, "node", json_text(attaching->member->host));
        json_object_set_new(object, "port", json_integer(attaching->port));
        json_object_set_new(object, "local_port", json_integer(attaching->local_port));
        json_object_set_new(object, "url", json_text(url));
        print_json(object);
    } else {
        puts(url);
    }
    fflush(stdout);
}

static void tell(void *context, TunnelEvent event)
{
    Attaching *attaching = context;
    if (event == TUNNEL_UNSERVED)
        print_note("nothing listens on port %d of %s now; the address works once something does, "
                   "and 'hpcgen logs %s' may say why or name another port",
                   attaching->port, node_name(attaching), job_label(attaching->job));
    if (event == TUNNEL_STRANGERS_SERVER)
        print_note("another user's program has port %d of %s, so nothing is sent to it; 'hpcgen "
                   "logs %s' may say which port yours took",
                   attaching->port, node_name(attaching), job_label(attaching->job));
    if (event == TUNNEL_STRANGER)
        print_note("a connection that could not be shown to be yours was closed");

    if (event == TUNNEL_READY) {
        attaching->ready = true;
        print_address(attaching);
    }
}

static bool has_ended(const Attaching *attaching)
{
    Job *job = attaching->job;
    clock_pause(ENDING_MS);
    follow_refresh(&job, 1, false);

    const Member *member = job_member(job, attaching->member->index);
    return state_is_over(member->state) || member->leaving;
}

static bool forward_port(Attaching *attaching, Error *error)
{
    Tunnel tunnel = {.listener = attaching->listener, .tell = tell, .context = attaching};
    Strings relay = relay_command(attaching->port);
    Reply reply;
    if (!command_for(attaching, &relay, false, &tunnel.command, error) ||
        !tunnel_run(&tunnel, &reply, error))
        return false;
    close(attaching->listener);

    const char *label = job_label(attaching->job);
    if (!attaching->ready)
        return FAIL(error, STATUS_SCHEDULER, "cannot reach into the job %s:%s", label,
                    driver_complaint(&reply));
    if (!has_ended(attaching))
        return FAIL(error, STATUS_SCHEDULER, "the connection to the job %s was lost:%s", label,
                    driver_complaint(&reply));

    print_note("the job %s has ended", label);
    return true;
}

static bool attach(const Arguments *arguments, int *status, Error *error)
{
    Attaching attaching = {.json = arguments->json};
    if (arguments->operands.count > 1)
        return FAIL(error, STATUS_USAGE, "attach takes one JOB; for a port, write --port %s",
                    text_visible(arguments->operands.items[1]));
    if (arguments->json && !arguments->port)
        return FAIL(error, STATUS_USAGE,
                    "--json needs --port, since a shell has nothing to report");
    if (arguments->port && !open_port(arguments->port, &attaching, error))
        return false;
    if (!find_job(arguments, &attaching.job, error) || !await_start(&attaching, error))
        return false;
    follow_describe(attaching.job);

    if (arguments->port)
        return forward_port(&attaching, error);
    return open_shell(&attaching, status, error);
}

static int run(Arguments *arguments)
{
    int status = STATUS_OK;
    Error error;
    return attach(arguments, &status, &error) ? status : print_error(&error);
}

const Subcommand attach_command = {
    .name = "attach",
    .usage = "JOB [--port [HERE:]PORT]",
    .summary = "Open a shell in a running job, or forward one of its ports to this machine.",
    .description = "If the job is still in the queue, attach waits for it to start. Leaving does "
                   "not end the job.",
    .examples = "hpcgen attach last\nhpcgen attach last --port 8888",
    .options = "port json",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = 2,
    .run = run,
};
