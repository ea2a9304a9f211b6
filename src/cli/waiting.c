#include "cli/waiting.h"

#include "cli/job_rows.h"
#include "cli/print.h"
#include "cli/story.h"
#include "dispatch/cases.h"
#include "dispatch/follow.h"
#include "store/record.h"
#include "util/clock.h"
#include "util/mem.h"
#include "util/shell.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum {
    /* For a scheduler that has never answered, and may not be there at all. */
    FIRST_TRIES = 8,
    /* For one that is known to be there. */
    PATIENCE_SECONDS = 3600,
    /* A job that has ended can usually be requeued for five minutes. This is twice that. */
    REQUEUE_SECONDS = 600,
    /* The one round in which the scheduler is also asked why a job still waits. */
    ROUND_OF_REASONS = 5,
    /* The copying of logs rests for at least so long, and for so many times as long as it took. */
    LEAST_REST_SECONDS = 2,
    REST_FACTOR = 4
};

static const char *farewell;

static void on_interrupt(int number)
{
    ssize_t ignored = write(STDERR_FILENO, farewell, strlen(farewell));
    (void)ignored;
    signal(number, SIG_DFL);
    raise(number);
}

static void explain_interrupt(const char *what_goes_on, const char *names, const char *pronoun)
{
    farewell =
        text_format("\nhpcgen: %s; 'hpcgen wait %s' waits again, and 'hpcgen cancel %s' ends %s\n",
                    what_goes_on, names, names, pronoun);
    signal(SIGINT, on_interrupt);
}

void watch_explain_interrupt(const Job *job)
{
    explain_interrupt("the job goes on", job_label(job), "it");
}

/* As the user would write them. */
static void add_names(Strings *names, const Job *job)
{
    if (job->found_by_name && job->named.count > 0) {
        strings_add_once(names, shell_quote(text_visible(job->name)));
        return;
    }

    if (job->named.count == 0 || job->cases) {
        strings_add(names, job_label(job));
        return;
    }

    for (size_t i = 0; i < job->named.count; i++)
        strings_format(names, "%s_%lld", job_label(job), job->named.indices[i]);
}

void watch_explain_interrupt_of_all(const Jobs *jobs)
{
    Strings names = {0};
    for (size_t i = 0; i < jobs->count; i++)
        add_names(&names, jobs->items[i]);

    if (names.count == 1)
        explain_interrupt("the job goes on", names.items[0], "it");
    else
        explain_interrupt("the jobs go on", strings_join(&names, " "), "them");
}

/* A job while the memory that it was in is freed. */
typedef struct {
    char *record;
    /* Its indices are older than any round. */
    Range named;
} KeptJob;

static bool restore_base(Watch *watch, const KeptJob *kept, Error *error)
{
    watch->base = mem_alloc(sizeof *watch->base);
    if (!record_parse(kept->record, watch->base, error))
        return false;

    watch->base->named = kept->named;
    watch->version = store_version(watch->base);
    store_reload(watch->base);
    return true;
}

/* Frees the old bases, and makes new ones with what other processes have learnt. */
static bool renew_bases(Watch *watches, size_t count, Error *error)
{
    KeptJob *kept = mem_keep(mem_alloc(count * sizeof *kept));
    for (size_t i = 0; i < count; i++)
        kept[i] = (KeptJob){.record = mem_keep(record_dump(watches[i].job)),
                            .named = watches[i].job->named};

    if (watches->base_mark)
        mem_free_since(watches->base_mark);
    watches->base_mark = mem_mark();

    bool restored = true;
    for (size_t i = 0; i < count; i++) {
        if (restored)
            restored = restore_base(&watches[i], &kept[i], error);
        mem_free(kept[i].record);
    }
    mem_free(kept);
    return restored;
}

/* Every change is written to the record, so a round that left it alone has changed nothing. */
static bool bases_are_current(const Watch *watches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Watch *watch = &watches[i];
        if (!watch->base || watch->job->unsaved)
            return false;
        if (!is_set(watch->version) || store_version(watch->job) != watch->version)
            return false;
    }
    return true;
}

static bool begin_round(Watch *watches, size_t count, Error *error)
{
    if (bases_are_current(watches, count)) {
        for (size_t i = 0; i < count; i++)
            watches[i].base->asked = watches[i].job->asked;
        mem_free_since(watches->round_mark);
    } else if (!renew_bases(watches, count, error)) {
        return false;
    }

    watches->round_mark = mem_mark();
    for (size_t i = 0; i < count; i++)
        watches[i].job = job_copy(watches[i].base);
    return true;
}

static bool is_worth_retrying(const Watch *watch)
{
    const Job *job = watch->part;
    if (job->contact == CONTACT_ELSEWHERE)
        return false;

    bool has_tries_left = watch->failures < FIRST_TRIES;
    bool is_patient = time(NULL) - watch->failing_since < PATIENCE_SECONDS;
    bool answered = job->contact == CONTACT_ANSWERED;

    /* The scheduler has forgotten the job, and its accounts are down. */
    if (answered && job_count_in_state(job, STATE_UNKNOWN) > 0)
        return is_patient;

    /* The recorded end will do, unless it is so recent that a requeue may have undone it. */
    if (job_is_over(job)) {
        Seconds age = (clock_microseconds() - job->asked) / MICROSECONDS_PER_SECOND;
        return !answered && age < REQUEUE_SECONDS && has_tries_left;
    }

    if (watch->reached || job->contact == CONTACT_OUTAGE)
        return is_patient;
    return has_tries_left;
}

static bool handle_trouble(Watch *watch, Error *error)
{
    const Job *job = watch->part;
    watch->failures++;
    bool is_first = watch->failures == 1;
    if (is_first)
        watch->failing_since = time(NULL);

    if (is_worth_retrying(watch)) {
        if (is_first)
            print_note("%s\n  trying again", job->trouble);
        return true;
    }

    if (!job_is_over(job))
        return FAIL(error, STATUS_SCHEDULER, "%s\n  the job is not affected", job->trouble);

    print_note("%s\n  so this is the job's end as hpcgen last saw it", job->trouble);
    watch->done = true;
    return true;
}

/* A packed job's cases have no reasons of their own, so this looks at the job's members. */
static void tell_of_block(Watch *watch)
{
    const Job *job = watch->job;
    for (size_t i = 0; i < job->member_count && !watch->told_of_block; i++) {
        const Member *member = &job->members[i];
        if (member->state != STATE_WAITING || !member->blocked ||
            !job_names_index(job, member->index))
            continue;

        if (isatty(STDERR_FILENO))
            fputs(CLEAR_LINE, stderr);
        const char *index = is_set(member->index) ? text_format("_%lld", member->index) : "";
        print_note("the job %s%s cannot start: %s", job_label(job), index, member->reason);
        watch->told_of_block = true;
    }
}

static bool take_answer(Watch *watch, Error *error)
{
    watch->round++;
    watch->part = cases_named_part(watch->job);
    bool is_over = job_is_over(watch->awaits_whole_job ? watch->job : watch->part);
    if (watch->done && is_over)
        return true;

    watch->done = false;
    if (watch->job->trouble)
        return handle_trouble(watch, error);

    watch->reached = true;
    watch->failures = 0;
    watch->done = is_over;
    tell_of_block(watch);
    return true;
}

/* New copies would lose what the search for the job has just learnt. */
static bool has_fresh_job(const Watch *watches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (watches[i].job->is_fresh)
            return true;
    return false;
}

bool watch_poll_all(Watch *watches, size_t count, Error *error)
{
    if (!has_fresh_job(watches, count) && !begin_round(watches, count, error))
        return false;

    Job **jobs = mem_alloc(count * sizeof(Job *));
    for (size_t i = 0; i < count; i++)
        jobs[i] = watches[i].job;

    bool thorough = watches->round == 0;
    if (watches->round == ROUND_OF_REASONS)
        follow_list(jobs, count, thorough, NULL);
    else
        follow_refresh(jobs, count, thorough);

    for (size_t i = 0; i < count; i++)
        if (!take_answer(&watches[i], error))
            return false;
    return true;
}

bool watch_poll(Watch *watch, Error *error)
{
    return watch_poll_all(watch, 1, error);
}

Watch *watch_each(const Jobs *jobs)
{
    Watch *watches = mem_alloc(jobs->count * sizeof *watches);
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        watches[i].job = job;
        watches[i].awaits_whole_job = job->cases && job->found_by_name;
    }
    return watches;
}

/* NULL if all are done. */
static const Watch *first_open(const Watch *watches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!watches[i].done)
            return &watches[i];
    return NULL;
}

bool watch_all_are_done(const Watch *watches, size_t count)
{
    return first_open(watches, count) == NULL;
}

const Job *watch_slowest(const Watch *watches, size_t count)
{
    const Job *slowest = watches->job;
    for (size_t i = 1; i < count; i++)
        if (watches[i].job->poll_seconds > slowest->poll_seconds)
            slowest = watches[i].job;
    return slowest;
}

/* Where the scheduler keeps the output, it may lose some before the job ends. Returns when this is
 * next due. What goes wrong is told at the end. */
static Number keep_up_with_logs(const Watch *watches, size_t count)
{
    Number start = clock_microseconds();
    for (size_t i = 0; i < count; i++)
        if (!watches[i].job->trouble)
            follow_collect_quietly(watches[i].job, true);

    Number end = clock_microseconds();
    return end +
           number_max(LEAST_REST_SECONDS * MICROSECONDS_PER_SECOND, REST_FACTOR * (end - start));
}

static bool watch_to_end(Watch *watches, size_t count, Error *error)
{
    bool terminal = isatty(STDERR_FILENO);
    time_t start = time(NULL);
    Number logs_due = 0;
    bool polled = watch_poll_all(watches, count, error);
    while (polled && !watch_all_are_done(watches, count)) {
        if (clock_microseconds() >= logs_due)
            logs_due = keep_up_with_logs(watches, count);

        long waited = (long)(time(NULL) - start);
        if (terminal)
            fprintf(stderr, CLEAR_LINE "%ld:%02ld %.70s", waited / 60, waited % 60,
                    job_rows_summary(first_open(watches, count)->part));

        follow_pause(watch_slowest(watches, count), watches->round);
        polled = watch_poll_all(watches, count, error);
    }

    if (terminal)
        fputs(CLEAR_LINE, stderr);
    return polled;
}

static void tell_end(const Watch *watch)
{
    bool has_failed = job_outcome(watch->part)->status != 0;
    if (has_failed || isatty(STDERR_FILENO))
        fprintf(stderr, "%s\n", job_rows_summary(watch->part));
    if (!has_failed)
        return;

    follow_describe(watch->job);
    story_print(watch->job, stderr);
}

/* Fails if the end of any job is not known. */
static bool tell_ends(const Watch *watches, size_t count, int *status, Error *error)
{
    Strings unknown = {0};
    Number highest = 0;
    for (size_t i = 0; i < count; i++) {
        Strings notes = follow_collect_quietly(watches[i].job, false);
        print_notes(&notes);

        Number own = job_outcome(watches[i].part)->status;
        highest = number_max(highest, own);
        if (is_set(own))
            tell_end(&watches[i]);
        else
            strings_add(&unknown, job_rows_summary(watches[i].part));
    }

    if (unknown.count > 0)
        return FAIL(error, STATUS_SCHEDULER, "%s", strings_join(&unknown, "\n  "));

    *status = (int)highest;
    return true;
}

bool waiting_for(Job **job, bool just_submitted, int *status, Error *error)
{
    Watch watch = {.job = *job, .reached = just_submitted};
    watch_explain_interrupt(*job);
    if (just_submitted)
        follow_pause(*job, 0);
    if (!watch_to_end(&watch, 1, error))
        return false;

    *job = watch.job;
    return tell_ends(&watch, 1, status, error);
}

bool waiting_for_all(Jobs *jobs, int *status, Error *error)
{
    Watch *watches = watch_each(jobs);
    watch_explain_interrupt_of_all(jobs);
    if (!watch_to_end(watches, jobs->count, error))
        return false;

    for (size_t i = 0; i < jobs->count; i++)
        jobs->items[i] = watches[i].job;
    return tell_ends(watches, jobs->count, status, error);
}
