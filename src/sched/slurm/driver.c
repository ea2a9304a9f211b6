/* Slurm through its commands: submitting and cancelling. query.c asks after jobs. */
#include "sched/slurm/command.h"
#include "sched/slurm/driver_traits.h"
#include "sched/slurm/messages.h"
#include "sched/slurm/parts.h"
#include "sched/slurm/query.h"
#include "sched/slurm/tag.h"
#include "sched/slurm/unrecorded.h"
#include "sched/slurm/writer.h"
#include "sched/writer.h"

#include <string.h>

/* For a reply of sbatch that has no job id. */
static Status failure_status(const Reply *reply)
{
    const char *said = buffer_text(&reply->err);
    SlurmMeaning meaning = slurm_message_meaning(FROM_SBATCH, said);
    if (reply->status == 0 || reply->signalled || meaning == MEANS_REPLY_LOST)
        return STATUS_REPLY_LOST;

    /* sbatch puts its name before each of its messages, so any other is not Slurm's verdict. */
    if (meaning == MEANS_OUTAGE || !strstr(said, "sbatch"))
        return STATUS_SCHEDULER;
    return STATUS_REFUSED;
}

/* What `sbatch --parsable` prints: `ID` or `ID;CLUSTER`. A part that is not there is NULL. */
typedef struct {
    const char *id;
    const char *cluster;
} Receipt;

static Receipt parse_receipt(const char *line)
{
    size_t digits = strspn(line, "0123456789");
    const char *rest = line + digits;
    if (digits == 0 || (*rest != '\0' && *rest != ';'))
        return (Receipt){0};

    Receipt receipt = {.id = text_copy(line, digits)};
    if (*rest == ';' && text_is_word(rest + 1, "_.-"))
        receipt.cluster = rest + 1;
    return receipt;
}

/* A site's filter may print lines of its own, so the last line that is a receipt counts. */
static Receipt find_receipt(const Reply *reply)
{
    if (reply->status != 0)
        return (Receipt){0};

    Strings lines = strings_split(buffer_text(&reply->out), "\r\n");
    for (size_t i = lines.count; i-- > 0;) {
        Receipt receipt = parse_receipt(lines.items[i]);
        if (receipt.id)
            return receipt;
    }
    return (Receipt){0};
}

static bool changes_request(const char *variable)
{
    return text_starts_with(variable, "SBATCH_") || text_equal(variable, "SLURM_CLUSTERS") ||
           text_equal(variable, "SLURM_HINT");
}

static void note_ignored_variables(const Command *command, Strings *notes)
{
    Strings dropped = process_dropped(command);
    for (size_t i = 0; i < dropped.count; i++)
        if (changes_request(dropped.items[i]))
            strings_format(notes,
                           "%s is ignored, since it would change the request that was checked",
                           dropped.items[i]);
}

static bool sbatch_command(const Submission *submission, const Job *job, Command *command,
                           Error *error)
{
    const Plan *plan = submission->plan;
    Strings options;
    if (!slurm_writer.options(plan, FOR_BATCH, &options, error))
        return false;

    /* Slurm keeps the script's name, so the tag is there even if the comment cannot hold it. */
    *command = driver_command_on(&job->route, STRINGS("sbatch", "--parsable"));
    command->input = submission->script;
    command->input_file = submission->script_path;

    const char *comment = slurm_tag_comment(&options, job->tag);
    if (comment)
        strings_add(&command->argv, comment);

    /* It may be how the site starts jobs clean. */
    if (plan->site->environment == ENVIRONMENT_CLEAN)
        strings_add(&command->keep, "SBATCH_EXPORT");

    /* Slurm puts the folder before a log's name, and would read these characters as a pattern. */
    if (strpbrk(job->folder, "%\\"))
        return slurm_log_options(plan, job->folder, &command->argv, error);
    return true;
}

static bool submit(const Submission *submission, Job *job, Strings *notes, Error *error)
{
    Route *route = &job->route;
    Command sbatch;
    if (!sbatch_command(submission, job, &sbatch, error))
        return false;
    if (!route->ssh)
        note_ignored_variables(&sbatch, notes);

    Command show_config = driver_command_on(route, slurm_config_words(route));
    Reply reply;
    Reply config;
    bool replied = route_run_beside(route, &sbatch, &reply, &show_config, &config, error);
    job->controller = slurm_config_controller(buffer_text(&config.out));
    if (!replied)
        return false;

    Receipt receipt = find_receipt(&reply);
    job->id = receipt.id;
    if (!job->id) {
        Status status = failure_status(&reply);
        const char *what =
            status == STATUS_REFUSED ? "Slurm refused the job" : "sbatch gave no job id";
        return FAIL(error, status, "%s:%s", what, driver_complaint(&reply));
    }

    /* The site has sent the job on to another of its clusters. */
    if (receipt.cluster && !text_equal(receipt.cluster, route->federated)) {
        route->federated = receipt.cluster;
        job->controller = NULL;
    }

    if (reply.err.length > 0)
        strings_format(notes, "Slurm says:%s", driver_complaint(&reply));
    return true;
}

static bool cancel(const Route *route, Job *const *jobs, size_t count, Error *error)
{
    Strings words = slurm_aim(route, STRINGS("scancel"));
    for (size_t i = 0; i < count; i++) {
        Strings ids = slurm_named_ids(jobs[i]);
        strings_extend(&words, &ids);
    }

    Reply reply;
    if (!driver_ask(route, words, &reply, error))
        return false;

    /* scancel can fail with a status of 0. */
    if (slurm_message_meaning(FROM_OTHER_COMMAND, buffer_text(&reply.err)) == MEANS_OUTAGE)
        return FAIL(error, STATUS_SCHEDULER, "scancel failed:%s", driver_complaint(&reply));
    return true;
}

/* An array's waiting members share one record. One that is cancelled vanishes from it, and Slurm
 * then takes an afterok on it as met. An update gives the member a record of its own. */
static void prepare_dependency(const Route *route, const Job *job)
{
    bool is_named = job->named.count > 0;
    const Member *member = is_named ? job_member(job, job->named.indices[0]) : job_last_member(job);
    if (job->member_count <= 1 || (is_named && member->state != STATE_WAITING))
        return;

    /* Each of these sets what the member has already. */
    const char *setting = text_format("JobName=%s", job->name);
    if (!is_named)
        setting = text_format("Dependency=afterany:%s_%lld", job->id, member->index - 1);

    Strings words = STRINGS("scontrol", "update",
                            text_format("JobId=%s_%lld", job->id, member->index), setting);
    Reply reply;
    Error ignored;
    driver_ask(route, slurm_aim(route, words), &reply, &ignored);
}

const Driver slurm_driver = {
    .traits = &slurm_driver_traits,
    .command = "sbatch",
    .submit = submit,
    .query = slurm_query,
    .cancel = cancel,
    .describe = slurm_describe,
    .prepare_dependency = prepare_dependency,
};
