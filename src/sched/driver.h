/* A scheduler's driver submits jobs, asks after them and cancels them. */
#pragma once

#include "job/plan.h"
#include "store/job.h"

/* The variables of a scheduler. Each list ends with NULL, and may itself be NULL. The lists of all
 * schedulers apply to every command, since hpcgen may run in one's job and talk to another. */
typedef struct {
    /* Shell patterns for those that would change what a command does, and for the exceptions. */
    const char *const *dropped;
    const char *const *kept;
    /* NAME=VALUE, for commands whose output hpcgen reads. */
    const char *const *for_queries;
} DriverVariables;

/* The variable that tells the scheduler's commands which cluster is meant. */
typedef struct {
    /* NULL if there is none. */
    const char *name;
    /* Inside a job the variable is the node's own, and would not hold on a login node. */
    bool (*is_inside_job)(void);
    /* A value that was recorded on another machine may name a file that is not here. */
    bool (*holds_here)(const char *value);
    /* This machine's files or variables name a cluster, so its commands need not look for one. */
    bool (*is_configured)(void);
} ClusterVariable;

/* The forms of a scheduler's job ids. */
typedef struct {
    /* The id as a dependency must spell it; NULL if `text` is not an id. */
    const char *(*parse)(const char *text);
    /* The id as records spell it, from one that the user pasted. NULL if the two never differ. */
    const char *(*respell)(const char *typed);
    /* The id of one member of an array or a chain; NULL if that member was never submitted. */
    const char *(*of_member)(const Job *job, const Member *member);
    /* Where an id stands for a group of jobs or for a part of one, that of the group's first. */
    const char *(*of_leader)(const char *id);
    /* It is hpcgen's own id for an array. Needed only with `members_are_jobs`. */
    bool (*names_array)(const char *id);
} IdForms;

/* What holds for a scheduler's jobs, whichever of its drivers reaches them. */
typedef struct {
    /* It has no arrays, so each member is sent as a job of its own, and gets an id of its own. */
    bool members_are_jobs;
    /* It can run a job again after its end, for as long as it lists the job. */
    bool requeues_ended_jobs;
    /* It takes a dependency on a job that it does not know as met, and gives an id more than once.
     * So hpcgen must look at each awaited job before it submits. */
    bool accepts_any_dependency;
    /* A member that is leaving is gone after about so long, and `cancel` waits for that. It is 0
     * where cleaning a node may take any time. */
    Seconds grace_seconds;

    IdForms ids;
    DriverVariables variables;
    ClusterVariable cluster_variable;

    /* What stands for the index in the log's name of a job that is no array; or NULL. */
    const char *index_of_single_job;
    /* The text that marks a line which it adds to a log only to repeat the exit status; or NULL. */
    const char *status_line_mark;
    /* Endings of file names that mark its job scripts, with NULL last; or NULL. */
    const char *const *script_extensions;

    /* Where its commands reach several clusters, the one that the plan is for, or NULL if the plan
     * names none. The function is NULL where they reach only one. */
    const char *(*federated_cluster)(const Plan *plan);
    /* The words that start an interactive allocation, up to the command that runs in it. `options`
     * are the writer's, and `script` is what that command will be given in a variable. The function
     * is NULL where there are no such allocations. */
    bool (*allocation_words)(const Route *route, const Strings *options, const char *script,
                             Strings *words, Error *error);
} DriverTraits;

/* What a driver needs to submit a job. */
typedef struct {
    const Plan *plan;
    const char *script;
    /* A private file here that holds the script, and has the job's tag in its name. */
    const char *script_path;
    /* With `members_are_jobs`, it is called after each member. If it fails, no more are sent. */
    bool (*member_sent)(Job *job, Error *error);
} Submission;

/* Has a query look for the user's jobs that hpcgen did not submit, as well. */
typedef struct {
    /* Only these, as `ids.parse` spells them, whenever they ended. With none, all live jobs. */
    Strings ids;
    /* With no ids, also those that ended within so long; or UNSET. */
    Seconds since;
    /* The jobs that have records, and so are left out. */
    Jobs recorded;
    /* The answer must name the controller. */
    bool identifies;
} ForeignSearch;

/* What a query learnt of the scheduler itself. */
typedef struct {
    /* As in a job's record. It is asked for only when a job is missing, and else is NULL. */
    const char *controller;
    /* It keeps a history, so a job that it does not list was never made. */
    bool has_history;
    /* Why the accounts did not answer, though the scheduler did; or NULL. */
    const char *accounts_trouble;
    /* The query failed for a reason that is likely to pass. */
    bool outage;
    /* What a search found, as job_new_foreign makes them and with their states. Each is proved to
     * be the user's own. There may be more that have ended than were asked for. */
    Jobs foreign;
} Answer;

/* The files that a driver has written on this machine. */
typedef struct {
    Strings paths;
    Number bytes;
    /* What a reader of the logs should know, such as that one has a gap. */
    Strings notes;
} CopiedFiles;

typedef struct Driver {
    const DriverTraits *traits;
    /* The program that submits; NULL where none is needed. */
    const char *command;
    /* For a REST service, the variable that holds the user's token; else NULL. */
    const char *token_variable;

    /* Where the user's settings choose among clusters: before the job is recorded, sets its route's
     * `setting` and its controller, so that it stays with that cluster. Otherwise NULL. */
    bool (*aim)(Job *job, Error *error);
    /* Sets the job's id and controller, and its members' ids where they have their own. On failure,
     * the members that have an id exist, and the job then has one too. STATUS_REPLY_LOST means that
     * the job, or its next member, may exist as well; any other status, that it does not. */
    bool (*submit)(const Submission *submission, Job *job, Strings *notes, Error *error);
    /* Marks the members that the scheduler lists, and finds jobs with no id by their tags. `search`
     * may be NULL, and is so for a driver with no `describe`. With one, there need be no jobs. */
    bool (*query)(const Route *route, Job *const *jobs, size_t count, const ForeignSearch *search,
                  Answer *answer, Error *error);
    /* After a query, gives better reasons to members that wait, where that takes more calls. NULL
     * where the query has said all. */
    void (*explain_waits)(const Route *route, Job *const *jobs, size_t count);
    /* Cancels what is named of each job. That has a member which the latest query found queued.
     * The jobs are in the order of their submission, so one may wait for those before it. */
    bool (*cancel)(const Route *route, Job *const *jobs, size_t count, Error *error);
    /* Fills in a foreign job's folder, command and logs, as far as the scheduler tells them. Output
     * that the scheduler keeps itself, and not in a file, is added to `kept_output`. */
    void (*describe)(const Route *route, Job *job, Buffer *kept_output);
    /* Where the scheduler keeps the output: copies that of the named members to the logs that the
     * record names, and a payload's result beside them. It does all that it can, and then fails if
     * a file is out of date, may end early, or was changed by the user. `follows` says that the
     * caller will soon call again. NULL where a job writes its own files. */
    bool (*collect)(const Route *route, const Job *job, bool follows, CopiedFiles *collected,
                    Error *error);
    /* With `collect`: the file to read in place of a log that it could not write; or NULL. */
    const char *(*stand_in)(const Job *job, const char *path);
    /* Readies the member that is named, or else a chain's last link, for a dependency on it; NULL
     * where nothing is needed. */
    void (*prepare_dependency)(const Route *route, const Job *job);
} Driver;

/* These two are for a scheduler that has a queue. */
const Driver *driver_of(const Scheduler *scheduler, const Route *route);
const DriverTraits *driver_traits(const Scheduler *scheduler);

/* The variable by which this process's environment names its cluster, as NAME=VALUE; or NULL. */
const char *driver_setting(const Scheduler *scheduler);
/* An id that the user typed, of any scheduler, as records spell it. */
const char *driver_respell_id(const char *typed);
/* The extension, with its dot, marks the job scripts of some scheduler. */
bool driver_is_script_extension(const char *extension);
/* The command for an interactive allocation that runs `script`. */
bool driver_shell_command(const Plan *plan, const Route *route, const char *script,
                          Command *command, Error *error);

/* The rest helps a driver to run its scheduler's commands. */

/* A scheduler's command, aimed at the cluster that the route's `setting` names. No other variable
 * of the user's or of a surrounding job can change it. */
Command driver_command_on(const Route *route, Strings argv);

typedef enum {
    COMMAND_SUCCEEDED,
    /* It ran, and ended with a status other than 0. */
    COMMAND_FAILED,
    /* It could not be started, or its reply did not arrive. */
    COMMAND_UNANSWERED,
} CommandResult;

/* Runs a command that only reads or cancels. Sets the error unless it succeeds. */
CommandResult driver_run(const Route *route, Strings argv, Reply *reply, Error *error);
/* True if driver_run succeeds. */
bool driver_ask(const Route *route, Strings argv, Reply *reply, Error *error);
/* The number of the user that commands run as. */
bool driver_user_id(const Route *route, const char **id, Error *error);
/* A count or a time that a scheduler printed, without its fraction; UNSET if it is no number. */
Number driver_number(const char *text);
/* What the command said, to follow a colon in a message. */
const char *driver_complaint(const Reply *reply);
/* `phrases` ends with NULL. */
bool driver_says_any(const char *text, const char *const *phrases);
/* Splits a line at its first `count - 1` bars; false if it has fewer. */
bool driver_split_row(const char *line, const char **fields, size_t count);
