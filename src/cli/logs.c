#include "cli/command.h"
#include "cli/print.h"
#include "cli/waiting.h"
#include "dispatch/cases.h"
#include "dispatch/find.h"
#include "dispatch/follow.h"
#include "dispatch/log_set.h"
#include "dispatch/sweep_parts.h"
#include "util/clock.h"
#include "util/hash.h"
#include "util/mem.h"

#include <string.h>

enum {
    ROUND_MS = 1000,
    /* With many logs the rounds slow down, to spare the file server. */
    LOGS_PER_SECOND = 2000
};

/* For --json: the whole of one log. */
typedef struct {
    const char *job_id;
    /* NULL for the output that the scheduler keeps. */
    const char *path;
    Buffer text;
} Collected;

/* What all the jobs print to. */
typedef struct {
    /* There can be several logs, so each piece says whose it is. */
    bool with_headings;
    /* The log, or the printer of kept output, that printed last. */
    const void *last_source;

    /* With --json the logs are collected, and printed at the end. */
    bool json;
    Collected *collected;
    size_t collected_count;
} Output;

/* The printing of one job's logs. */
typedef struct {
    Output *output;
    const Job *job;
    LogSet logs;
    bool found_any;
    /* How many logs the latest round looked at. */
    size_t open_count;
    /* How much was printed of the output that the scheduler keeps. */
    size_t kept_printed;
    /* Of the notes on collected logs that were printed last, so that rounds do not repeat them. */
    uint64_t notes_hash;
    /* The scheduler keeps the logs, and a copy is out of date or may end early. */
    bool is_behind;
} Printer;

static void collect(Output *output, const char *bytes, size_t length)
{
    Buffer *text = &output->collected[output->collected_count - 1].text;
    for (size_t i = 0; i < length; i++)
        if (bytes[i] != '\0')
            buffer_add_char(text, bytes[i]);

    /* log_read_new frees all that is allocated while it hands over a piece. */
    if (text->data)
        mem_keep(text->data);
}

/* `path` is NULL for the output that the scheduler keeps. */
static void begin_source(const Printer *printer, const char *path)
{
    Output *output = printer->output;
    if (output->json) {
        Collected log = {.job_id = printer->job->id, .path = path};
        APPEND(output->collected, output->collected_count, log);
        mem_keep(output->collected);
    } else if (output->with_headings) {
        printf("==> %s <==\n", path ? text_visible(path) : text_format("job %s", printer->job->id));
    }
}

/* `log` is NULL for the output that the scheduler keeps. */
static void print_from(const Printer *printer, const Log *log, const char *bytes, size_t length)
{
    Output *output = printer->output;
    const void *source = log ? (const void *)log : printer;
    if (output->last_source != source)
        begin_source(printer, log ? log->path : NULL);
    output->last_source = source;

    if (output->json)
        collect(output, bytes, length);
    else
        fwrite(bytes, 1, length, stdout);
}

static size_t print_piece(void *context, const Log *log, const char *bytes, size_t length)
{
    print_from(context, log, bytes, length);
    return length;
}

static void print_collected(const Output *output)
{
    json_t *all = json_array();
    for (size_t i = 0; i < output->collected_count; i++) {
        const Collected *log = &output->collected[i];
        json_t *object = json_object();
        json_object_set_new(object, "id", json_text(log->job_id));
        json_object_set_new(object, "path", json_text(log->path));
        json_object_set_new(object, "text", json_text(buffer_text(&log->text)));
        json_array_append_new(all, object);
        mem_free(log->text.data);
    }

    print_json(all);
    mem_free(output->collected);
}

static void print_restart(void *context, const Log *log)
{
    (void)context;
    fflush(stdout);
    print_note(
        "%s was overwritten, as happens after a requeue, so it is printed again from its start",
        text_visible(log->path));
}

/* The logs that this round must look at. It sets `open_count`. */
static Log **open_logs(Printer *printer, bool every_log)
{
    Log **open = NULL;
    printer->open_count = 0;

    for (size_t i = 0; i < printer->logs.count; i++) {
        Log *log = printer->logs.items[i];
        if (every_log || log->rounds_left > 0)
            APPEND(open, printer->open_count, log);
        if (log->rounds_left > 0)
            log->rounds_left--;
    }
    return open;
}

static bool print_new(Printer *printer, const Job *job, bool every_log, Error *error)
{
    if (!log_set_update(&printer->logs, job, error))
        return false;

    Log **open = open_logs(printer, every_log);
    LogSink sink = {.take = print_piece, .restarted = print_restart, .context = printer};
    size_t found;
    if (!log_read_new(&job->reached, open, printer->open_count, &sink, &found, error))
        return false;

    if (found > 0)
        printer->found_any = true;
    if (fflush(stdout) != 0)
        return FAIL(error, STATUS_USAGE, "cannot write the output");
    return true;
}

static void bring_copies(Printer *printer, const Job *job, bool follows)
{
    CopiedFiles collected;
    Error error;
    bool is_whole = follow_collect(job, follows, &collected, &error);
    if (!is_whole)
        strings_add(&collected.notes, error.message);
    printer->is_behind = !is_whole && error.status == STATUS_SCHEDULER;

    const char *notes = strings_join(&collected.notes, "\n");
    uint64_t hash = hash_bytes(notes, strlen(notes));
    if (hash != printer->notes_hash)
        print_notes(&collected.notes);
    printer->notes_hash = hash;
}

/* Gets from the scheduler the logs that it keeps, and where a foreign job's are. */
static void describe(Printer *printer, Job *job, bool follows)
{
    bring_copies(printer, job, follows);

    Buffer kept = follow_describe(job);
    printer->job = job;
    if (job->error)
        printer->output->with_headings = true;
    if (kept.length <= printer->kept_printed)
        return;

    print_from(printer, NULL, kept.data + printer->kept_printed,
               kept.length - printer->kept_printed);
    printer->kept_printed = kept.length;
    printer->found_any = true;
}

static void pause_between_rounds(const Printer *printers, size_t count)
{
    Number open_count = 0;
    for (size_t i = 0; i < count; i++)
        open_count += (Number)printers[i].open_count;
    clock_pause(number_max(ROUND_MS, open_count * 1000 / LOGS_PER_SECOND));
}

static bool print_round(Printer *printers, const Watch *watches, size_t count, Error *error)
{
    bool is_last_round = watch_all_are_done(watches, count);
    for (size_t i = 0; i < count; i++) {
        if (print_new(&printers[i], watches[i].job, is_last_round, error))
            continue;

        /* A login node that cannot be reached may be back in the next round. */
        if (is_last_round || error->status != STATUS_SCHEDULER)
            return false;
    }
    return true;
}

/* Files can be read every second, however seldom the scheduler may be asked. */
static bool follow(Printer *printers, Jobs *jobs, Error *error)
{
    size_t count = jobs->count;
    Watch *watches = watch_each(jobs);
    Number next_query = 0;
    watch_explain_interrupt_of_all(jobs);

    for (;;) {
        if (clock_microseconds() >= next_query) {
            if (!watch_poll_all(watches, count, error))
                return false;

            for (size_t i = 0; i < count; i++) {
                jobs->items[i] = watches[i].job;
                describe(&printers[i], watches[i].job, true);
            }
            Number interval = follow_interval(watch_slowest(watches, count), watches->round);
            next_query = clock_microseconds() + interval * 1000;
        }

        void *mark = mem_mark();
        if (!print_round(printers, watches, count, error))
            return false;
        if (watch_all_are_done(watches, count))
            return true;

        mem_free_since(mark);
        pause_between_rounds(printers, count);
    }
}

static bool print_once(Printer *printers, const Jobs *jobs, Error *error)
{
    follow_refresh(jobs->items, jobs->count, false);
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = jobs->items[i];
        if (job->trouble)
            print_note("%s", job->trouble);

        describe(&printers[i], job, false);
        if (!print_new(&printers[i], job, true, error))
            return false;
    }
    return true;
}

/* Returns the command's status. */
static int explain_no_log(const Printer *printer, const Job *job)
{
    const LogSet *logs = &printer->logs;
    const char *place = "";
    if (logs->count > 0)
        place = text_format(" at %s", text_visible(logs->items[0]->path));
    else if (job->foreign && !job->folder)
        place = " that its scheduler can name";

    const Job *part = cases_named_part(job);
    const char *message = text_format("job %s (%s) has no log%s", job_named_label(job),
                                      state_names[job_state(part)], place);
    if (job_is_over(part))
        return print_error(&(Error){.status = STATUS_USAGE, .message = message});

    print_note("%s yet; --follow waits for it", message);
    return STATUS_OK;
}

static bool may_have_several_logs(const Job *job)
{
    if (job->error || job->case_error)
        return true;
    return (job->indices || job->cases) && job->named.count != 1;
}

static bool check_files_are_seen(const Jobs *jobs, Error *error)
{
    for (size_t i = 0; i < jobs->count; i++) {
        const Job *job = jobs->items[i];
        if (!route_sees_files(&job->route))
            return FAIL(error, STATUS_USAGE, "logs cannot be read over REST; the log is %s in %s",
                        job->output, job->folder);
    }
    return true;
}

static int show_logs(const Arguments *arguments, Printer *printers, Jobs *jobs)
{
    Error error;
    bool printed =
        arguments->follow ? follow(printers, jobs, &error) : print_once(printers, jobs, &error);
    if (!printed)
        return print_error(&error);
    if (arguments->json)
        print_collected(printers->output);

    int status = STATUS_OK;
    for (size_t i = 0; i < jobs->count; i++) {
        if (printers[i].is_behind)
            status = STATUS_SCHEDULER;
        else if (!printers[i].found_any &&
                 explain_no_log(&printers[i], jobs->items[i]) != STATUS_OK)
            status = STATUS_USAGE;
    }
    return status;
}

static int run(Arguments *arguments)
{
    if (arguments->json && arguments->follow)
        return print_error(
            &(Error){.status = STATUS_USAGE,
                     .message = "--json prints the logs as they are now, so it takes no --follow"});

    Jobs jobs;
    Error error;
    if (!find_jobs(&arguments->operands, FIND_TO_SHOW, &jobs, &error) ||
        !sweep_parts_add(&jobs, PARTS_ALL, &error))
        return print_error(&error);

    print_notes(&jobs.notes);
    if (!check_files_are_seen(&jobs, &error))
        return print_error(&error);

    Output output = {.with_headings = jobs.count > 1 || may_have_several_logs(jobs.items[0]),
                     .json = arguments->json};
    Printer *printers = mem_alloc(jobs.count * sizeof *printers);
    for (size_t i = 0; i < jobs.count; i++)
        printers[i].output = &output;

    int status = show_logs(arguments, printers, &jobs);
    for (size_t i = 0; i < jobs.count; i++)
        log_set_free(&printers[i].logs);
    return status;
}

const Subcommand logs_command = {
    .name = "logs",
    .usage = "[-f] JOB...",
    .summary = "Print a job's logs, from whichever cluster it runs on.",
    .examples = "hpcgen logs -f last\nhpcgen logs 1240_7",
    .options = "follow json",
    .operands = OPERANDS_JOBS,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run,
};
