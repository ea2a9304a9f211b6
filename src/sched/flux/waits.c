#include "sched/flux/waits.h"

#include "sched/driver.h"
#include "sched/flux/command.h"
#include "util/mem.h"

typedef enum {
    COLUMN_STATE,
    COLUMN_NODES,
    /* With commas between them; empty on a site that has no queues. */
    COLUMN_QUEUES,
    COLUMN_COUNT,
} Column;

/* Each list is asked for when it is first needed, and is empty if Flux does not give it. */
typedef struct {
    const Route *route;
    const char *resources;
    const char *queues;
} Lists;

static const char *ask(const Route *route, Strings arguments)
{
    Reply reply;
    Error ignored;
    if (!driver_ask(route, flux_command(route, arguments), &reply, &ignored))
        return "";
    return buffer_text(&reply.out);
}

/* Of the queue's nodes, those that are `up`, `free` or `down`. */
static Number count_nodes(Lists *lists, const char *queue, const char *state)
{
    if (!lists->resources)
        lists->resources = ask(lists->route, STRINGS("resource", "list", "--states=up,free,down",
                                                     "-no", "{state}|{nnodes}|{queue}"));

    Number count = 0;
    for (const char *line = lists->resources; line; line = text_next_line(line)) {
        const char *row[COLUMN_COUNT];
        if (!driver_split_row(line, row, COLUMN_COUNT) || !text_equal(row[COLUMN_STATE], state))
            continue;

        Strings queues = strings_split(row[COLUMN_QUEUES], ",");
        if (!*queue || strings_contain(&queues, queue))
            count += number_or(driver_number(row[COLUMN_NODES]), 0);
    }
    return count;
}

static bool is_stopped(Lists *lists, const char *queue)
{
    if (!lists->queues)
        lists->queues = ask(lists->route, STRINGS("queue", "list", "-no", "{scheduling}|{queue}"));

    Strings rows = strings_split(lists->queues, "\n");
    return strings_contain(&rows, text_format("stopped|%s", queue));
}

/* NULL if it does wait for other jobs to free their nodes. */
static const char *better_reason(Lists *lists, const char *queue, Number nodes)
{
    Number up = count_nodes(lists, queue, "up");
    if (nodes > up && count_nodes(lists, queue, "down") > 0)
        return text_format(
            "it needs %s, and its queue has only %lld up; the others are down or drained",
            text_count(nodes, "node"), up);

    if (nodes <= count_nodes(lists, queue, "free") && is_stopped(lists, queue))
        return "its queue is stopped, and starts no jobs";
    return NULL;
}

static void explain_job(Lists *lists, Job *job)
{
    bool has_asked = false;
    const char *reason = NULL;
    for (size_t i = 0; i < job->member_count; i++) {
        /* The scheduler has found nodes for a job whose start it can estimate. */
        Member *member = &job->members[i];
        if (!member->queue || is_set(member->expected_start))
            continue;

        /* All members of a job ask for the same. */
        if (!has_asked)
            reason = better_reason(lists, member->queue, number_or(member->nodes, 1));
        has_asked = true;
        if (reason) {
            member->reason = reason;
            member->blocked = true;
        }
    }
}

void flux_explain_waits(const Route *route, Job *const *jobs, size_t count)
{
    Lists lists = {.route = route};
    for (size_t i = 0; i < count; i++)
        explain_job(&lists, jobs[i]);
}
