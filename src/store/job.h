/* A submitted job, as far as hpcgen knows it. An array or a chain is one job with many members. */
#pragma once

#include "sched/scheduler.h"
#include "transport/route.h"
#include "util/number.h"
#include "util/range.h"

typedef enum {
    /* No scheduler has said anything of it yet. */
    STATE_UNSEEN,
    STATE_WAITING,
    STATE_RUNNING,
    /* The scheduler had forgotten it before its end was learnt. */
    STATE_UNKNOWN,
    STATE_COMPLETED,
    STATE_FAILED,
    STATE_TIMED_OUT,
    STATE_OUT_OF_MEMORY,
    STATE_CANCELLED,
    /* The submission stopped before it reached the scheduler. */
    STATE_NOT_MADE,
    STATE_COUNT,
} State;

/* As records and `status` spell them. */
extern const char *const state_names[];

typedef struct {
    /* UNSET for a single job. */
    Number index;
    /* Where it differs from the job's; else NULL. */
    const char *id;
    State state;
    /* The exit status, once it has ended. */
    Number status;
    /* Why it waits or failed, in plain words; or NULL. */
    const char *reason;
    /* The node that ran its script; NULL if it has not started, or that is not known. */
    const char *host;
    /* A failed node or a job of higher priority ended it. */
    bool interrupted;
    /* Its status is from accounts that may have changed it. */
    bool approximate;
    /* For how long it has run, as of the latest query; UNSET if it has not started, or that is not
     * known. */
    Seconds elapsed;
    /* The limit that the scheduler holds it to; UNSET if it has none, or that is not known. */
    Seconds time_limit;
    /* How many nodes it has or waits for; or UNSET. */
    Number nodes;
    /* The nodes that it was given, as a host list; or NULL. */
    const char *node_list;

    /* The rest is what the latest query found, and is not stored. */
    /* When the scheduler expects to start it, since 1970; or UNSET. */
    Seconds expected_start;
    /* The scheduler's ids of the jobs that it still waits for. */
    Strings awaited;
    /* The queue in which it waits, where the driver's `explain_waits` needs that; else NULL. */
    const char *queue;
    /* It waits for more than its turn: it is held, over a limit, or can never start. */
    bool blocked;
    /* The scheduler or its accounts know the member. */
    bool listed;
    /* The scheduler itself still holds it, so its id is not another job's. */
    bool queued;
    /* It has ended or is being ended, and its nodes are being cleaned. */
    bool leaving;
} Member;

/* Why a member did not succeed. */
typedef enum {
    /* It has succeeded, is not over, or its end is not known. */
    CAUSE_NONE,
    /* Its program gave a status other than 0. */
    CAUSE_STATUS,
    /* member_signal says which. */
    CAUSE_SIGNAL,
    CAUSE_OUT_OF_MEMORY,
    CAUSE_TIME_LIMIT,
    CAUSE_NODE_FAILURE,
    CAUSE_CANCELLED,
    /* Its `reason` says what. */
    CAUSE_OTHER,
} Cause;

/* The reasons from which member_cause tells a cause that has no state of its own. */
#define REASON_NODE_FAILURE "a node failed"
#define REASON_OUT_OF_MEMORY "it ran out of memory"
/* Of a case that --case-time ended, and not the limit of the whole job. */
#define REASON_CASE_LIMIT "it reached the time limit of a case"
/* `status` puts the awaited jobs in this one's place. */
#define REASON_AWAITS "it waits for another job"

/* What came of the latest attempt to ask the job's scheduler. */
typedef enum {
    CONTACT_NONE,
    CONTACT_ANSWERED,
    CONTACT_FAILED,
    /* The scheduler's commands ran, and it did not answer them. That is likely to pass. */
    CONTACT_OUTAGE,
    /* Another cluster's scheduler answered. */
    CONTACT_ELSEWHERE,
} Contact;

/* What the job was made from. A record of an older release has none of it: NULL and UNSET. */
typedef struct {
    /* What runs, as a shell would be given it. */
    const char *command;
    /* The request as a job file has it, and TARGET as it was typed. */
    const char *request;
    const char *target;
    /* The folder on the machine that submitted it, and the git commit of the files that it runs. */
    const char *folder;
    const char *commit;
    /* Where the job inherits hpcgen's environment, what environment_fingerprint gave. */
    const char *environment;
    /* For a `rerun --failed`, the tag of the job that began the series of such reruns. */
    const char *first_try;
    /* For any rerun, the tag of the job that `submit` made, from which it descends. */
    const char *first_run;
    /* For a rerun that goes on with a sweep, the indices that the sweep had before it. */
    const char *earlier_indices;
    /* The paths on the submitting machine of the kept copies of the script, and of --table. */
    const char *script;
    const char *table;

    /* What each member asked for. */
    Minutes time;
    Number nodes;
    Number tasks;
    Number cpus_per_node;
    Number gpus_per_node;
    Mebibytes memory_per_node;
} JobOrigin;

typedef struct {
    /* Unique, and in order of time. The scheduler is given it with the job. */
    const char *tag;
    const char *site;
    const char *target;
    const char *name;
    const Scheduler *scheduler;
    /* The least time between two queries that the site allows; or UNSET. */
    Seconds poll_seconds;
    /* Since 1970. */
    Seconds submitted;
    /* How it was submitted. */
    Route route;
    /* The scheduler's name for itself, the same from any machine; NULL if it is not known. */
    const char *controller;
    /* NULL until the scheduler's reply, or a search for the tag, gives it. */
    const char *id;

    JobOrigin origin;

    /* Where it runs, and as whom. */
    const char *folder;
    const char *user;
    /* The patterns of its logs. `error` is NULL if both streams go to `output`. */
    const char *output;
    const char *error;

    /* As range_text writes them; NULL for a single job. */
    const char *indices;
    bool chain;
    /* The chain's last link succeeds only if the whole chain has. */
    bool last_link_decides;
    /* For --pack: the cases, the patterns of their logs, and that of the file of their results. */
    const char *cases;
    const char *case_output;
    const char *case_error;
    const char *case_results;
    /* "194 done, 6 failed", as the results had it when they were last read; or NULL. It is stored
     * only once the job has ended. */
    const char *case_counts;
    /* The worst of those cases ran out of time. It is stored with the counts. */
    bool cases_timed_out;
    /* In the order of their indices. A single job has one. */
    Member *members;
    size_t member_count;

    /* When the latest member was sent, where they are sent one by one; else UNSET. */
    Seconds sent;
    /* When the query that gave these states began, in microseconds; UNSET before the first. */
    Number asked;
    /* It has ended and can never run again, so nothing more can be learnt. */
    bool final;

    /* The rest is not stored. */
    /* hpcgen did not submit it, so it has no record, no tag and no origin but what the scheduler
     * tells. `folder` and `output` are NULL where that is not known. */
    bool foreign;
    /* The indices that the user named as ID_INDEX, ascending; none if the whole job is meant. They
     * are those of members, or of a packed job's cases. The job still has all of its members. */
    Range named;
    /* The user gave its name and no index, which also means the rest of its sweep. */
    bool found_by_name;
    /* For a job that was found by a name, the job and its reruns among those that were searched. */
    const struct Jobs *line;
    /* That search has just asked after it, so the next refresh leaves it out. */
    bool is_fresh;
    /* A packed job's results, if they have been read since the latest query; else NULL. */
    const char *case_rows;
    Contact contact;
    /* The route by which the scheduler answered. */
    Route reached;
    /* The scheduler has another job under this one's id. */
    bool id_reused;
    /* Why the scheduler, or its accounts, did not answer; or NULL. */
    const char *trouble;
    /* Why the record could not be written; or NULL. */
    const char *unsaved;
} Job;

typedef struct Jobs {
    Job **items;
    size_t count;
    /* Such as of records that could not be read. */
    Strings notes;
} Jobs;

enum {
    /* With this status, a chain's last link says that its time ran out with work left. */
    CHAIN_UNFINISHED = 124
};

/* The member neither waits nor runs, though its end may be unknown. */
bool state_is_over(State state);
/* It is over, and how it ended is known. */
bool state_is_decided(State state);
/* `exact` has the status that `member` has only approximately. */
bool member_is_refined_by(const Member *member, const Member *exact);

/* A member of which nothing is known. */
Member member_unseen(Number index);
Cause member_cause(const Member *member);
/* The signal that ended its program, going by its status; 0 if none did. */
int member_signal(const Member *member);

/* A job that hpcgen did not submit, with an unseen member for each of `indices`, which may be NULL.
 * NULL if those are no range. */
Job *job_new_foreign(const char *id, const char *name, Seconds submitted, const char *indices);
/* Makes an unseen member for each of `indices`. */
bool job_make_members(Job *job, Error *error);
/* With members of its own. The texts are shared. */
Job *job_copy(const Job *job);
/* Takes from `other`, a second copy of the job, all that it knows and `job` does not. */
void job_merge(Job *job, const Job *other);

/* It has a member or a packed case of this index. */
bool job_has_index(const Job *job, Number index);
/* Adds to `named`. */
void job_name_index(Job *job, Number index);
/* The user named this index, or the whole job. */
bool job_names_index(const Job *job, Number index);
/* A copy with only the members that were named, to be shown and never to be refreshed or stored. It
 * is the job itself where the whole job, or a packed case, was named. */
const Job *job_named_part(const Job *job);

/* NULL if there is none. */
Member *job_member(const Job *job, Number index);
const Member *job_last_member(const Job *job);
/* The member's own id, which for a single job is the job's; NULL if it is not known. */
const char *job_member_id(const Job *job, const Member *member);
/* Its id, or its tag while the id is not known. */
const char *job_label(const Job *job);
/* With the indices that were named: `12_3` or `12_[3-5]`. */
const char *job_named_label(const Job *job);

/* As the user reads and writes them. A cluster with no profile is recorded as `here`; one that was
 * reached over ssh goes by the name of its login host. */
const char *job_site_name(const Job *job);
const char *job_target_name(const Job *job);
/* `site` is a site or a target, as it is shown or recorded; or NULL for any. */
bool job_is_on_site(const Job *job, const char *site);
bool job_is_over(const Job *job);
size_t job_count_in_state(const Job *job, State state);
size_t job_count_listed(const Job *job);
bool job_has_queued_member(const Job *job);
/* When it was submitted, or its latest member was sent. */
Seconds job_last_sent(const Job *job);
/* When it was submitted, or a query last gave its states. */
Seconds job_last_news(const Job *job);

/* The member that speaks for the whole: one that is live, else the worst, or a chain's last. */
const Member *job_outcome(const Job *job);
/* The state to show. A packed job that failed only by its cases has that of the worst one, as an
 * array does. */
State job_state(const Job *job);
/* "194 done, 5 failed, 1 timed out". */
const char *job_counts(const Job *job);
/* The counts and the outcome's reason, or for a single job only the reason. */
const char *job_detail(const Job *job);

/* NULL if there is none. */
Job *jobs_with_tag(const Jobs *jobs, const char *tag);
size_t jobs_count_live(const Jobs *jobs);
/* In the order in which they were submitted. */
void jobs_sort(const Jobs *jobs);
/* Of a list in that order, which is not empty. */
Job *jobs_latest(const Jobs *jobs);
