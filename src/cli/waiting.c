#include "cli/waiting.h"

#include "cli/print.h"
#include "dispatch/follow.h"
#include "store/record.h"
#include "util/clock.h"
#include "util/mem.h"

#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_TRIES = 8,
    PATIENCE_SECONDS = 3600,
    /* Slurm's usual memory for a job that has ended, twice over. */
    REQUEUE_SECONDS = 600
};

static const char *farewell;

static void on_interrupt(int number)
{
    ssize_t ignored = write(STDERR_FILENO, farewell, strlen(farewell));
    (void)ignored;
    signal(number, SIG_DFL);
    raise(number);
}

void watch_explain_interrupt(const Job *job)
{
    farewell = text_format(
        "\nhpcgen: the job goes on; 'hpcgen wait %s' waits again, and 'hpcgen cancel %s' ends it\n",
        job_label(job), job_label(job));
    signal(SIGINT, on_interrupt);
}

/* The job outlives the old base as text, and takes in what other processes have learnt. */
static bool renew_base(Watch *watch, Error *error)
{
    char *record = mem_keep(record_dump(watch->job));
    if (watch->base_mark)
        mem_free_since(watch->base_mark);
    watch->base_mark = mem_mark();

    watch->base = mem_alloc(sizeof *watch->base);
    bool parsed = record_parse(record, watch->base, error);
    mem_free(record);
    if (parsed)
        store_reload(watch->base);
    return parsed;
}

/* Every change is written to the record, so a round that left it alone has changed nothing. */
static bool begin_round(Watch *watch, Error *error)
{
    Number version = store_version(watch->job);
    if (watch->base && version == watch->version && is_set(version) && !watch->job->unsaved) {
        watch->base->asked = watch->job->asked;
        mem_free_since(watch->round_mark);
    } else if (!renew_base(watch, error)) {
        return false;
    }

    watch->version = version;
    watch->round_mark = mem_mark();
    watch->job = job_copy(watch->base);
    return true;
}

static bool is_worth_retrying(const Watch *watch)
{
    const Job *job = watch->job;
    if (job->contact == CONTACT_ELSEWHERE)
        return false;

    bool just_ended = clock_microseconds() - job->asked < REQUEUE_SECONDS * 1000000LL;
    bool awaits_accounts =
        job->contact == CONTACT_ANSWERED && job_count_in_state(job, STATE_UNKNOWN) > 0;
    if (job_is_over(job) && !awaits_accounts)
        return job->contact != CONTACT_ANSWERED && just_ended && watch->failures < FIRST_TRIES;
    if (watch->reached || awaits_accounts || job->contact == CONTACT_OUTAGE)
        return time(NULL) - watch->failing_since < PATIENCE_SECONDS;
    return watch->failures < FIRST_TRIES;
}

bool watch_poll(Watch *watch, Error *error)
{
    if (!begin_round(watch, error))
        return false;

    const Job *job = watch->job;
    follow_refresh(&watch->job, 1, watch->round++ == 0);
    if (!job->trouble) {
        watch->reached = true;
        watch->failures = 0;
        watch->done = job_is_over(job);
        return true;
    }

    if (watch->failures++ == 0)
        watch->failing_since = time(NULL);
    if (is_worth_retrying(watch)) {
        if (watch->failures == 1)
            print_note("%s\n  trying again", job->trouble);
        return true;
    }

    watch->done = job_is_over(job);
    if (watch->done)
        print_note("%s\n  this is the end that was recorded", job->trouble);
    return watch->done ||
           FAIL(error, STATUS_SCHEDULER, "%s\n  the job is not affected", job->trouble);
}

static const char *progress_text(const Job *job)
{
    const char *detail = job_detail(job);
    return text_format("job %s: %s%s%s%s", job_label(job), state_names[job_outcome(job)->state],
                       *detail ? " (" : "", detail, *detail ? ")" : "");
}

static bool watch_to_end(Watch *watch, bool terminal, Error *error)
{
    time_t start = time(NULL);
    while (watch_poll(watch, error) && !watch->done) {
        long waited = (long)(time(NULL) - start);
        if (terminal)
            fprintf(stderr, "\r\033[K%ld:%02ld %.70s", waited / 60, waited % 60,
                    progress_text(watch->job));
        follow_pause(watch->job, watch->round);
    }

    if (terminal)
        fputs("\r\033[K", stderr);
    return watch->done;
}

bool waiting_for(Job **job, bool just_submitted, int *status, Error *error)
{
    Watch watch = {.job = *job, .reached = just_submitted};
    bool terminal = isatty(STDERR_FILENO);
    watch_explain_interrupt(*job);
    if (just_submitted)
        follow_pause(*job, 0);
    if (!watch_to_end(&watch, terminal, error))
        return false;

    *job = watch.job;
    const Member *outcome = job_outcome(*job);
    if (!is_set(outcome->status))
        return FAIL(error, STATUS_SCHEDULER, "%s", progress_text(*job));

    if (terminal || outcome->status != 0)
        fprintf(stderr, "%s\n", progress_text(*job));
    *status = (int)outcome->status;
    return true;
}
