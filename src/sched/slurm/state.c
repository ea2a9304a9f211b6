#include "sched/slurm/state.h"

#include "sched/slurm/tag.h"
#include "util/clock.h"
#include "util/hostlist.h"
#include "util/mem.h"
#include "util/range.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum {
    TERMINATED = SIGNAL_STATUS_BASE + SIGTERM,
    /* Slurm gives this signal to a job whose script it could not start. */
    LAUNCH_FAILED = SIGNAL_STATUS_BASE + 53
};

typedef struct {
    const char *name;
    State state;
    const char *reason;
    /* As in Member. */
    bool leaving;
    bool interrupted;
    bool blocked;
} KnownState;

/* In any other state, a job waits. */
static const KnownState known_states[] = {
    {"RUNNING", STATE_RUNNING, .reason = NULL},
    {"CONFIGURING", STATE_RUNNING, .reason = NULL},
    {"SIGNALING", STATE_RUNNING, .reason = NULL},
    {"RESIZING", STATE_RUNNING, .reason = NULL},
    {"COMPLETING", STATE_RUNNING, .leaving = true},
    {"STAGE_OUT", STATE_RUNNING, .leaving = true},
    {"SUSPENDED", STATE_RUNNING, .reason = "it is suspended"},
    {"STOPPED", STATE_RUNNING, .reason = "it is suspended"},
    {"COMPLETED", STATE_COMPLETED, .reason = NULL},
    {"FAILED", STATE_FAILED, .reason = NULL},
    {"NODE_FAIL", STATE_FAILED, .reason = REASON_NODE_FAILURE, .interrupted = true},
    {"BOOT_FAIL", STATE_FAILED, .reason = REASON_NODE_FAILURE, .interrupted = true},
    {"PREEMPTED", STATE_FAILED, .reason = "a job of higher priority took its place",
     .interrupted = true},
    {"DEADLINE", STATE_FAILED, .reason = "it could not finish before its deadline"},
    {"TIMEOUT", STATE_TIMED_OUT, .reason = "it reached its time limit"},
    {"OUT_OF_MEMORY", STATE_OUT_OF_MEMORY, .reason = "it used more memory than it asked for"},
    {"CANCELLED", STATE_CANCELLED, .reason = NULL},
};

typedef struct {
    const char *phrase;
    const char *plain;
    /* As in Member. */
    bool blocked;
} KnownReason;

/* The first row whose phrase is part of Slurm's reason counts. `{id}` stands for the job's id. */
static const KnownReason reasons[] = {
    {"DependencyNeverSatisfied", "its dependency can never be met", .blocked = true},
    {"Dependency", REASON_AWAITS, .blocked = false},
    {"Priority", "other jobs are ahead of it", .blocked = false},
    {"Resources", "it is next, and waits for free nodes", .blocked = false},
    {"BeginTime", "its start time has not come", .blocked = false},
    {"JobHeldUser", "it is held; 'scontrol release {id}' releases it", .blocked = true},
    {"JobHeldAdmin", "an administrator has held it", .blocked = true},
    {"JobArrayTaskLimit", "the array already runs as many members at once as it may",
     .blocked = false},
    {"ReqNodeNotAvail", "nodes that it needs are down or reserved", .blocked = true},
    {"Nodes required", "nodes that it needs are down or reserved", .blocked = false},
    {"PartitionConfig", "it is past a limit of the partition, and will never start",
     .blocked = true},
    {"PartitionTimeLimit", "its time is past the partition's limit, so it will never start",
     .blocked = true},
    {"PartitionNodeLimit", "it has more nodes than the partition allows, so it will never start",
     .blocked = true},
    {"PerJob", "it is past a limit for one job, and will never start", .blocked = true},
    {"Partition", "the partition is not running jobs", .blocked = true},
    {"QOS", "a limit of your QOS is reached", .blocked = true},
    {"Assoc", "a limit of your account is reached", .blocked = true},
    {"BadConstraints", "no nodes can meet its constraints", .blocked = true},
    {"InvalidAccount", "its account is not valid", .blocked = true},
    {"Reservation", "its reservation has not begun", .blocked = false},
    {"Licenses", "it waits for a licence", .blocked = false},
};

/* `plain` is NULL if Slurm gives none. */
static KnownReason reason_of(const SlurmRow *row)
{
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        KnownReason known = reasons[i];
        if (!strstr(row->reason, known.phrase))
            continue;

        if (strstr(known.plain, "{id}"))
            known.plain = text_replace(known.plain, "{id}", slurm_row_job_id(row));
        return known;
    }

    if (!*row->reason || text_equal(row->reason, "None"))
        return (KnownReason){0};

    /* Such as "launch failed requeued held" and JobHoldMaxRequeue. */
    bool is_held = strstr(row->reason, "held") || strstr(row->reason, "Hold");
    return (KnownReason){.plain = text_visible(row->reason), .blocked = is_held};
}

static KnownState state_of(const SlurmRow *row)
{
    for (size_t i = 0; i < COUNT_OF(known_states); i++)
        if (slurm_row_is_in_state(row, known_states[i].name))
            return known_states[i];

    KnownReason reason = reason_of(row);
    return (KnownState){.state = STATE_WAITING, .reason = reason.plain, .blocked = reason.blocked};
}

static Number shell_status(Number code, Number signal_number)
{
    if (signal_number != 0)
        return SIGNAL_STATUS_BASE + signal_number % SIGNAL_STATUS_BASE;
    return code % (HIGHEST_STATUS + 1);
}

/* sacct writes `CODE:SIGNAL`, and squeue the number that wait(2) gave. */
static Number exit_status(const char *text)
{
    Number first;
    if (!count_parse(text_copy(text, strcspn(text, ":")), &first))
        return 0;

    const char *colon = strchr(text, ':');
    if (!colon)
        return shell_status(WEXITSTATUS((int)first), WTERMSIG((int)first));

    Number signal_number;
    if (!count_parse(colon + 1, &signal_number))
        signal_number = 0;
    return shell_status(first, signal_number);
}

/* Says so where the accounts may have changed the status of a program that failed. */
static void qualify_failure(ExitCodeForm form, Member *member)
{
    bool was_signal = member->status > SIGNAL_STATUS_BASE;
    if (form == EXIT_CODE_WHOLE || member->reason || was_signal)
        return;

    /* A failure did not end with 0, so only the higher of the two is left. */
    if (form == EXIT_CODE_SEVEN_BITS && member->status == 0) {
        member->status = SIGNAL_STATUS_BASE;
        return;
    }

    member->approximate = true;
    if (form == EXIT_CODE_LOST)
        member->reason = "its exit status is not known; this Slurm's REST service leaves it out";
    else
        member->reason =
            text_format("exit status %lld or %lld; this Slurm's sacct does not say which",
                        member->status, member->status + SIGNAL_STATUS_BASE);
}

/* NULL if no dependency had a part in it. */
static const char *cancellation_reason(const SlurmRow *row, const Member *member)
{
    if (strstr(row->reason, "DependencyNever"))
        return reason_of(row).plain;

    /* It may be a chain's link, which depends on the one before and is cancelled by it. */
    bool is_later_link = member->index > 1;
    if (strstr(row->reason, "Dependency") && !member->host && !is_later_link)
        return "it was still waiting for another job; Slurm cancels a job whose dependency can "
               "never be met";
    return NULL;
}

static void read_end(const SlurmRows *rows, const SlurmRow *row, const Member *before,
                     Member *member)
{
    member->status = exit_status(row->exit);
    if (member->state == STATE_FAILED && !member->interrupted)
        qualify_failure(rows->exit_codes, member);
    else
        member->approximate = rows->accounts && member->state != STATE_COMPLETED;

    if (member->state == STATE_CANCELLED)
        member->reason = cancellation_reason(row, member);
    if (member->status == LAUNCH_FAILED)
        member->reason = "it could not start; often its log cannot be opened";

    /* A job that was stopped never counts as a success. */
    if (member->state != STATE_COMPLETED && member->status == 0)
        member->status = member->state == STATE_FAILED ? 1 : TERMINATED;

    /* What the controller gave earlier is exact, and stays where the accounts agree with it. */
    if (member_is_refined_by(member, before)) {
        member->status = before->status;
        member->reason = before->reason;
        member->approximate = false;
    }
}

/* Such a row says only that another cluster of the federation has the job. That cluster's own row,
 * or the accounts, have the rest. */
static void apply_revoked(const SlurmRows *rows, Member *member)
{
    if (!rows->accounts)
        member->queued = true;

    bool seemed_to_wait = member->state == STATE_UNSEEN || member->state == STATE_WAITING;
    if (member->queued && seemed_to_wait) {
        member->state = STATE_RUNNING;
        member->reason = "another cluster of the federation has taken it";
    }
}

/* Takes what a member has only once it has started: its host, and an id of its own. */
static void read_start(const SlurmRows *rows, const SlurmRow *row, Member *member)
{
    const char *host = hostlist_first(row->hosts);
    if (!host)
        return;

    member->elapsed = row->elapsed;
    if (text_is_word(row->node_list, "[],-._"))
        member->node_list = row->node_list;

    /* The controller names the node that ran the script. The accounts only list all nodes. */
    if (!rows->accounts || !member->host)
        member->host = host;
    if (is_set(member->index) && text_is_word(row->own_id, ""))
        member->id = row->own_id;
}

/* The ids in `afterok:12_*(unfulfilled),after:13+5(failed)`, where `+5` is a delay. */
static Strings awaited_ids(const char *dependency)
{
    Strings ids = {0};
    Strings parts = strings_split(dependency ? dependency : "", ":,?");
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        size_t length = strspn(part, "0123456789_");
        if (length > 0 && part[length - 1] == '_')
            length--;
        if (length > 0)
            strings_add_once(&ids, text_copy(part, length));
    }
    return ids;
}

static void read_wait(const SlurmRow *row, Member *member)
{
    /* Slurm does not always take back an estimate that has passed. */
    if (row->start >= time(NULL))
        member->expected_start = row->start;
    if (strstr(row->reason, "Dependency"))
        member->awaited = awaited_ids(row->dependency);
}

static void apply_to_member(const SlurmRows *rows, const SlurmRow *row, Member *member)
{
    if (!member || member->listed)
        return;
    if (slurm_row_is_in_state(row, "REVOKED")) {
        apply_revoked(rows, member);
        return;
    }

    /* The accounts lag, so a job that they show as live does not undo an end that was seen. */
    KnownState known = state_of(row);
    if (rows->accounts && !state_is_over(known.state) && is_set(member->status)) {
        member->listed = true;
        return;
    }

    Member before = *member;
    *member = (Member){.index = before.index,
                       .id = before.id,
                       .host = before.host,
                       .state = known.state,
                       .status = UNSET,
                       .reason = known.reason,
                       .interrupted = known.interrupted,
                       .elapsed = UNSET,
                       .time_limit = row->time_limit,
                       .nodes = row->nodes > 0 ? row->nodes : UNSET,
                       .expected_start = UNSET,
                       .blocked = known.blocked,
                       .listed = true,
                       .queued = before.queued || !rows->accounts,
                       .leaving = known.leaving};
    if (member->state == STATE_WAITING)
        read_wait(row, member);
    else
        read_start(rows, row, member);

    if (state_is_over(member->state))
        read_end(rows, row, &before, member);
    else if (!member->queued)
        member->reason =
            "it has left the queue, and Slurm's accounting does not say yet how it ended";
}

static void apply_to_array(const SlurmRows *rows, const SlurmRow *row, Job *job)
{
    Range range;
    if (!slurm_row_indices(row, &range))
        return;

    for (size_t i = 0; i < range.count; i++)
        apply_to_member(rows, row, job_member(job, range.indices[i]));
    if (!slurm_row_is_cut_short(row))
        return;

    /* What was cut off is taken to be every later member that has no row of its own. */
    Number last_listed = range.indices[range.count - 1];
    for (size_t i = 0; i < job->member_count; i++) {
        Member *member = &job->members[i];
        if (member->index > last_listed && !state_is_over(member->state))
            apply_to_member(rows, row, member);
    }
}

/* The accounts keep an array's first list of waiting members until the last one starts. */
static bool is_stale_list(const SlurmRows *rows, const SlurmRow *row, const Job *job)
{
    return rows->accounts && slurm_row_is_list(row) && slurm_row_is_in_state(row, "PENDING") &&
           job_has_queued_member(job);
}

/* `id` is the row's, without an index. */
static void apply_to_job(const SlurmRows *rows, const SlurmRow *row, const char *id, Job *job)
{
    if (job->id && !text_equal(job->id, id) && !text_equal(job->id, row->id))
        return;

    if (!slurm_row_is_proved(rows, row, job)) {
        if (job->id && !rows->accounts)
            job->id_reused = true;
        return;
    }
    if (is_stale_list(rows, row, job))
        return;

    if (!job->id)
        job->id = id;
    if (job->indices)
        apply_to_array(rows, row, job);
    else
        apply_to_member(rows, row, &job->members[0]);
}

void slurm_apply_rows(const SlurmRows *rows, Job *const *jobs, size_t count)
{
    slurm_sort_rows(rows);

    for (size_t i = 0; i < rows->count; i++) {
        const SlurmRow *row = &rows->items[i];
        const char *id = slurm_row_job_id(row);
        if (!*id)
            continue;

        for (size_t j = 0; j < count; j++)
            apply_to_job(rows, row, id, jobs[j]);
    }
}

bool slurm_row_is_over(const SlurmRow *row)
{
    return state_is_over(state_of(row).state);
}

bool slurm_needs_accounts(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (!member->listed && !state_is_over(member->state))
            return true;
    }

    /* A member may have been requeued, and have ended again, since its end was recorded. */
    return job_count_listed(job) < job->member_count && job_is_over(job);
}

void slurm_infer_cancelled(Job *job, Seconds memory, bool accounts)
{
    /* A member that ran would be in the accounts, or the controller would still list it. */
    Seconds silence = clock_microseconds() / MICROSECONDS_PER_SECOND - job_last_news(job);
    bool would_have_left_trace = accounts || silence < memory;
    if (!would_have_left_trace || job_count_listed(job) == 0)
        return;

    for (size_t i = 0; i < job->member_count; i++) {
        Member *member = &job->members[i];
        if (member->listed || member->host || state_is_over(member->state))
            continue;

        *member = member_unseen(member->index);
        member->state = STATE_CANCELLED;
        member->status = TERMINATED;
        member->reason = "it was cancelled before it started";
    }
}
