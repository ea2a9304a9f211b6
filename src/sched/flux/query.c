#include "sched/flux/query.h"

#include "sched/flux/command.h"
#include "sched/flux/state.h"
#include "sched/flux/unrecorded.h"
#include "util/mem.h"

#include <string.h>
#include <time.h>

enum {
    /* Between this machine's clock and Flux's. */
    CLOCK_SLACK_SECONDS = 3600,
    /* For a job that ended while the query before was on its way. */
    QUERY_SLACK_SECONDS = 60,
    /* So many fit in one command line. */
    MOST_IDS = 20000
};

/* `flux` may have failed only because it is too old. */
static bool check_query(const Route *route, CommandResult result, Error *error)
{
    if (result == COMMAND_FAILED)
        flux_explain_version(route, FLUX_LEAST_VERSION, "hpcgen", error);
    return result == COMMAND_SUCCEEDED;
}

/* The members' ids, as the keys of an object. */
static json_t *known_ids(const Job *job)
{
    json_t *known = json_object();
    for (size_t i = 0; i < job->member_count; i++)
        if (job->members[i].id)
            json_object_set_new(known, job->members[i].id, json_true());
    return known;
}

/* The user's recent jobs of the job's name, but for the members that are known already. */
static bool find_candidates(const Route *route, const Job *job, Strings *candidates, Error *error)
{
    Seconds age = time(NULL) - job->submitted + CLOCK_SLACK_SECONDS;
    Strings arguments = STRINGS("jobs", "-a", "--count=0", text_format("--since=-%llds", age),
                                "-no", "{id.f58plain}|{name}");
    Reply list;
    CommandResult result = driver_run(route, flux_command(route, arguments), &list, error);
    if (!check_query(route, result, error))
        return false;

    const json_t *known = known_ids(job);
    const char *wanted_name = text_trim(job->name);
    *candidates = (Strings){0};
    for (const char *line = buffer_text(&list.out); line; line = text_next_line(line)) {
        const char *fields[2];
        if (!driver_split_row(line, fields, COUNT_OF(fields)))
            continue;

        const char *id = fields[0];
        const char *name = fields[1];
        if (text_equal(name, wanted_name) && !json_object_get(known, id))
            strings_add(candidates, id);
    }
    return true;
}

/* `flux jobs` cannot show a tag, so each candidate is asked for its own, all in one call. */
static bool find_by_tag(const Route *route, Job *job, Error *error)
{
    /* It prints `ID|JOBSPEC` for each job that mentions the tag. */
    static const char print_tagged[] =
        "flux=$1 tag=$2; shift 2\n"
        "for id; do\n"
        "    jobspec=$($flux job info \"$id\" jobspec | tr -d '\\n')\n"
        "    case $jobspec in *\"$tag\"*) printf '%s|%s\\n' \"$id\" \"$jobspec\" ;; esac\n"
        "done";

    Strings candidates;
    if (!find_candidates(route, job, &candidates, error))
        return false;
    if (candidates.count == 0)
        return true;

    Strings flux = flux_command(route, (Strings){0});
    Strings words = STRINGS("sh", "-c", print_tagged, "sh", strings_join(&flux, " "), job->tag);
    strings_extend(&words, &candidates);
    Reply reply;
    if (!driver_ask(route, words, &reply, error))
        return false;

    for (const char *line = buffer_text(&reply.out); line; line = text_next_line(line)) {
        const char *fields[2];
        if (driver_split_row(line, fields, COUNT_OF(fields)))
            flux_adopt(job, fields[0], fields[1]);
    }
    return true;
}

/* It has a member that may have reached Flux, though its id never came back. */
static bool lacks_an_id(const Job *job)
{
    for (size_t i = 0; i < job->member_count; i++) {
        const Member *member = &job->members[i];
        if (!job_member_id(job, member) && !state_is_decided(member->state))
            return true;
    }
    return false;
}

/* Of the members whose end is not known, and that this query has not listed yet. */
static Strings open_ids(Job *const *jobs, size_t count)
{
    Strings ids = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < jobs[i]->member_count; j++) {
            const Member *member = &jobs[i]->members[j];
            const char *id = job_member_id(jobs[i], member);
            if (id && !member->listed && !is_set(member->status))
                strings_add(&ids, id);
        }
    }
    return ids;
}

/* Runs a command for many ids, and adds what it prints to `out`. It is no failure if the command
 * complains of one of them with the phrase `harmless`. */
static CommandResult run_for_ids(const Route *route, Strings arguments, const Strings *ids,
                                 const char *harmless, Buffer *out, Error *error)
{
    for (size_t first = 0; first < ids->count; first += MOST_IDS) {
        Number left = (Number)(ids->count - first);
        Strings some = {.items = ids->items + first, .count = (size_t)number_min(left, MOST_IDS)};
        Strings words = flux_command(route, arguments);
        strings_extend(&words, &some);

        Reply reply;
        CommandResult result = driver_run(route, words, &reply, error);
        if (result != COMMAND_SUCCEEDED && !strstr(buffer_text(&reply.err), harmless))
            return result;
        buffer_add(out, buffer_text(&reply.out));
    }
    return COMMAND_SUCCEEDED;
}

/* A Flux id holds the millisecond of its submission, so no other job has it. */
static bool ask_for_states(const Route *route, Job *const *jobs, size_t count, Error *error)
{
    Strings arguments = STRINGS("jobs", "-no", FLUX_ROW_FORMAT);
    Strings ids = open_ids(jobs, count);
    Buffer rows = {0};
    CommandResult result = run_for_ids(route, arguments, &ids, " unknown", &rows, error);
    if (!check_query(route, result, error))
        return false;

    flux_apply_rows(buffer_text(&rows), jobs, count);
    return true;
}

static bool has_missing_member(Job *const *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (lacks_an_id(jobs[i]))
            return true;
    return open_ids(jobs, count).count > 0;
}

/* How far back a list must go to have the ends that are not known yet; UNSET if there are none. */
static Seconds time_since_news(Job *const *jobs, size_t count)
{
    Seconds longest = UNSET;
    for (size_t i = 0; i < count; i++) {
        Seconds silence = number_max(0, time(NULL) - job_last_news(jobs[i]));
        if (!job_is_over(jobs[i]))
            longest = number_max(longest, silence + QUERY_SLACK_SECONDS);
    }
    return longest;
}

/* One list of the user's jobs has the states of the recorded ones too. */
static bool search_all(const Route *route, Job *const *jobs, size_t count,
                       const ForeignSearch *search, Answer *answer, Error *error)
{
    Strings arguments = STRINGS("jobs", "--count=0", "-no", FLUX_SEARCH_FORMAT);
    Seconds age = number_max(search->since, time_since_news(jobs, count));
    if (is_set(age)) {
        strings_add(&arguments, "-a");
        strings_format(&arguments, "--since=-%llds", age);
    }

    Reply reply;
    CommandResult result = driver_run(route, flux_command(route, arguments), &reply, error);
    if (!check_query(route, result, error))
        return false;

    flux_apply_rows(buffer_text(&reply.out), jobs, count);
    answer->foreign = flux_find_foreign(search, buffer_text(&reply.out), NULL);
    return true;
}

/* Given ids, Flux shows any user's jobs. */
static bool search_ids(const Route *route, const ForeignSearch *search, Answer *answer,
                       Error *error)
{
    const char *user;
    if (!driver_user_id(route, &user, error))
        return false;

    Strings arguments = STRINGS("jobs", "-no", FLUX_SEARCH_FORMAT);
    Buffer rows = {0};
    CommandResult result = run_for_ids(route, arguments, &search->ids, " unknown", &rows, error);
    if (!check_query(route, result, error))
        return false;

    answer->foreign = flux_find_foreign(search, buffer_text(&rows), user);
    return true;
}

static bool run_search(const Route *route, Job *const *jobs, size_t count,
                       const ForeignSearch *search, Answer *answer, Error *error)
{
    if (search->ids.count > 0)
        return search_ids(route, search, answer, error);
    return search_all(route, jobs, count, search, answer, error);
}

/* A query can be repeated, so a lost reply is an outage too. What ssh says of itself is not. */
static bool says_outage(const char *message)
{
    return text_starts_with(message, "flux failed:") &&
           (flux_says_unreachable(message) || flux_says_reply_lost(message));
}

static bool ask_all(const Route *route, Job *const *jobs, size_t count, const ForeignSearch *search,
                    Answer *answer, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (lacks_an_id(jobs[i]) && !find_by_tag(route, jobs[i], error))
            return false;
    if (search && !run_search(route, jobs, count, search, answer, error))
        return false;
    return ask_for_states(route, jobs, count, error);
}

bool flux_query(const Route *route, Job *const *jobs, size_t count, const ForeignSearch *search,
                Answer *answer, Error *error)
{
    if (!ask_all(route, jobs, count, search, answer, error)) {
        answer->outage = says_outage(error->message);
        return false;
    }

    answer->has_history = true;
    bool needs_controller = search && search->identifies;
    if (needs_controller || has_missing_member(jobs, count))
        answer->controller = flux_controller(route);
    return true;
}

bool flux_cancel(const Route *route, Job *const *jobs, size_t count, Error *error)
{
    /* The last first, or cancelling one member would start the one that waits for it. */
    Strings ids = {0};
    for (size_t i = count; i-- > 0;) {
        const Job *job = jobs[i];
        for (size_t j = job->member_count; j-- > 0;)
            if (job->members[j].queued && job_names_index(job, job->members[j].index))
                strings_add(&ids, job_member_id(job, &job->members[j]));
    }

    Buffer unused = {0};
    CommandResult result = run_for_ids(route, STRINGS("cancel"), &ids, "inactive", &unused, error);
    return result == COMMAND_SUCCEEDED;
}
