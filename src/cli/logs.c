#include "cli/command.h"
#include "cli/print.h"
#include "cli/waiting.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "dispatch/log_read.h"
#include "util/clock.h"
#include "util/mem.h"

enum {
    ROUND_MS = 1000,
    /* With many logs the rounds slow down, to spare the file server. */
    LOGS_PER_SECOND = 2000
};

typedef struct {
    LogSet logs;
    /* The job can have several logs, so each piece says whose it is. */
    bool with_headings;
    const Log *last_printed;
    bool found_any;
    /* How many logs the latest round looked at. */
    size_t open_count;
} Reader;

static size_t print_piece(void *context, const Log *log, const char *bytes, size_t length)
{
    Reader *reader = context;
    if (reader->with_headings && reader->last_printed != log)
        printf("==> %s <==\n", text_visible(log->path));

    reader->last_printed = log;
    fwrite(bytes, 1, length, stdout);
    return length;
}

static void print_restart(void *context, const Log *log)
{
    (void)context;
    fflush(stdout);
    print_note("%s was written anew, as after a requeue; it follows from its start",
               text_visible(log->path));
}

static bool print_new(Reader *reader, const Job *job, bool every_log, Error *error)
{
    if (!log_set_discover(&reader->logs, job, error))
        return false;

    Log **open = NULL;
    reader->open_count = 0;
    for (size_t i = 0; i < reader->logs.count; i++) {
        Log *log = reader->logs.items[i];
        if (every_log || log->rounds_left > 0)
            APPEND(open, reader->open_count, log);
        if (log->rounds_left > 0)
            log->rounds_left--;
    }

    LogSink sink = {.take = print_piece, .restarted = print_restart, .context = reader};
    size_t found;
    if (!log_read_new(&job->reached, open, reader->open_count, &sink, &found, error))
        return false;

    reader->found_any |= found > 0;
    return fflush(stdout) == 0 || FAIL(error, STATUS_USAGE, "cannot write the output");
}

/* Files can be read every second, however seldom the scheduler may be asked. */
static bool follow(Reader *reader, Job **job, Error *error)
{
    Watch watch = {.job = *job};
    Number next_query = 0;
    watch_explain_interrupt(*job);

    for (;;) {
        if (clock_microseconds() >= next_query) {
            if (!watch_poll(&watch, error))
                return false;
            *job = watch.job;
            next_query = clock_microseconds() + follow_interval(*job, watch.round) * 1000;
        }

        void *mark = mem_mark();
        bool printed = print_new(reader, *job, watch.done, error);
        if (watch.done || (!printed && error->status != STATUS_SCHEDULER))
            return printed;

        mem_free_since(mark);
        clock_pause(number_max(ROUND_MS, (Number)reader->open_count * 1000 / LOGS_PER_SECOND));
    }
}

static bool print_once(Reader *reader, Job *job, Error *error)
{
    follow_refresh(&job, 1, false);
    if (job->trouble)
        print_note("%s", job->trouble);
    return print_new(reader, job, true, error);
}

static bool explain_no_log(const Reader *reader, const Job *job, Error *error)
{
    const char *place =
        reader->logs.count ? text_format(" at %s", text_visible(reader->logs.items[0]->path)) : "";
    const char *message = text_format("job %s (%s) has no log%s", job_label(job),
                                      state_names[job_outcome(job)->state], place);
    if (job_is_over(job))
        return FAIL(error, STATUS_USAGE, "%s", message);

    print_note("%s yet; --follow waits for it", message);
    return true;
}

static bool show_logs(const Arguments *arguments, Reader *reader, Error *error)
{
    Jobs found;
    if (!find_jobs(&arguments->operands, FIND_TO_SHOW, &found, error))
        return false;
    print_notes(&found.notes);

    Job *job = found.items[0];
    if (!route_sees_files(&job->route))
        return FAIL(error, STATUS_USAGE, "REST cannot read files; the log is %s in %s", job->output,
                    job->folder);

    reader->with_headings = job->indices || job->cases || job->error;
    bool printed = arguments->follow ? follow(reader, &job, error) : print_once(reader, job, error);
    return printed && (reader->found_any || explain_no_log(reader, job, error));
}

static int run(Arguments *arguments)
{
    Reader reader = {0};
    Error error;
    bool shown = show_logs(arguments, &reader, &error);
    log_set_free(&reader.logs);
    return shown ? STATUS_OK : print_error(&error);
}

const Subcommand logs_command = {
    .name = "logs",
    .usage = "[-f] JOB",
    .summary = "Print a job's log, from wherever it runs.",
    .examples = "hpcgen logs -f last",
    .options = "follow",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = 1,
    .run = run,
};
