#include "sched/accountant.h"
#include "sched/driver.h"
#include "sched/slurm/accountant_steps.h"
#include "sched/slurm/command.h"
#include "sched/slurm/parts.h"

#include "sched/slurm/period.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Between two samples of a task: Slurm's default, and more than sites choose. */
    USUAL_INTERVAL = 30,
    LONGEST_INTERVAL = 300,
    /* In a federation, the bits above these name the cluster that took the job. */
    LOCAL_ID_BITS = 26
};

/* For a site that takes no samples while a task runs. */
#define NEVER INT32_MAX

static Strings accounts_words(const Route *route, const Job *job)
{
    const char *id = job->id;
    if (job->indices && job->member_count == 1)
        id = driver_traits(job->scheduler)->ids.of_member(job, &job->members[0]);

    Strings words = STRINGS("sacct", "--noheader", "--duplicates", "--parsable2", "--noconvert",
                            text_format("--jobs=%s", id), slurm_runs_format);
    if (strtoll(job->id, NULL, 10) >> LOCAL_ID_BITS > 0)
        strings_add(&words, "--federation");
    return slurm_aim(route, words);
}

/* From `30` or `task=30,energy=60`. */
static Seconds ask_interval(const Route *route)
{
    Reply reply;
    Error ignored;
    driver_ask(route, slurm_config_words(route), &reply, &ignored);
    const char *setting = slurm_config_value(buffer_text(&reply.out), "JobAcctGatherFrequency");
    if (!setting)
        return USUAL_INTERVAL;

    const char *for_tasks = strcasestr(setting, "task=");
    const char *digits = for_tasks ? for_tasks + strlen("task=") : setting;
    Seconds interval;
    if (!count_parse(text_copy(digits, strcspn(digits, ",")), &interval))
        return USUAL_INTERVAL;
    return interval > 0 ? interval : NEVER;
}

/* The controller is asked only if its answer could matter. */
static Seconds sampling_interval(const Route *route, const Job *job, const SlurmRun *runs)
{
    for (size_t i = 0; i < job->member_count; i++)
        if (runs[i].step_count > 0 && slurm_run_escapes_sampling(&runs[i], LONGEST_INTERVAL))
            return ask_interval(route);
    return LONGEST_INTERVAL;
}

/* NULL if the run's CPU time and memory are known. */
static const char *gap_in(const Usage *usage, const SlurmRun *run, Seconds interval)
{
    if (run->step_count == 0)
        return "sacct lists no steps for the job, so its CPU and memory use are not known";
    if (!is_set(usage->cpu_milliseconds))
        return "Slurm measured nothing; the site may not gather CPU and memory use";
    if (is_set(usage->peak_memory))
        return NULL;

    if (interval == NEVER)
        return "this site does not sample memory while a task runs";
    if (slurm_run_escapes_sampling(run, interval))
        return text_format("memory is sampled every %llds, so a shorter run or step is missed",
                           interval);
    return "Slurm has no sample of the memory";
}

static void apply_runs(const Route *route, const Job *job, const SlurmRun *runs, Usage *usages,
                       Strings *gaps)
{
    Seconds interval = sampling_interval(route, job, runs);

    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        bool never_ran = !member->host && runs[i].step_count == 0 && runs[i].elapsed <= 0;
        if (!state_is_over(member->state) || never_ran)
            continue;
        if (!runs[i].is_complete) {
            strings_add_once(gaps, "sacct does not have the end of the run, or not yet");
            continue;
        }

        usages[i] = slurm_run_usage(&runs[i], interval);
        const char *gap = gap_in(&usages[i], &runs[i], interval);
        if (gap)
            strings_add_once(gaps, gap);
        if (usages[i].gpus > 0 && !is_set(usages[i].gpu_percent))
            strings_add_once(gaps, "no GPU use was recorded: the site does not measure it, or no "
                                   "process used a GPU");
    }
}

static const char *refusal_text(const Reply *reply)
{
    if (strstr(buffer_text(&reply->err), "storage is disabled"))
        return "this site has no job accounting, so only the time is known";

    Strings lines = strings_split(driver_complaint(reply), "\n");
    return text_format("sacct did not answer: %s", text_trim(lines.items[0]));
}

static bool measure(const Route *route, const Job *job, Usage *usages, Strings *gaps, Error *error)
{
    if (route->rest) {
        strings_add(gaps, "CPU, memory and GPU use are not available over REST");
        return true;
    }

    Reply reply;
    switch (driver_run(route, accounts_words(route, job), &reply, error)) {
    case COMMAND_SUCCEEDED:
        apply_runs(route, job, slurm_read_runs(buffer_text(&reply.out), job), usages, gaps);
        return true;
    case COMMAND_FAILED:
        strings_add(gaps, refusal_text(&reply));
        return true;
    case COMMAND_UNANSWERED:
        break;
    }

    if (route->ssh)
        return false;
    strings_add(gaps, "sacct, which has the figures, cannot be run on this machine");
    return true;
}

const Accountant slurm_accountant = {.measure = measure, .period = slurm_period};
