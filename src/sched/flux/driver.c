#include "sched/driver.h"

#include "sched/flux/command.h"
#include "sched/flux/ids.h"
#include "sched/flux/parts.h"
#include "sched/flux/query.h"
#include "sched/flux/submit.h"
#include "sched/flux/unrecorded.h"
#include "sched/flux/waits.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const dropped_variables[] = {"FLUX_JOB_*", "FLUX_TASK_*", NULL};

/* Flux gives a job's start time in the zone of the command that asks. */
static const char *const query_variables[] = {"TZ=UTC0", NULL};

static const char *id_of_member(const Job *job, const Member *member)
{
    (void)job;
    return member->id;
}

static bool instance_is_here(const char *uri)
{
    static const char socket_scheme[] = "local://";
    if (!text_starts_with(uri, socket_scheme))
        return true;
    return access(uri + strlen(socket_scheme), F_OK) == 0;
}

static bool is_configured(void)
{
    return getenv("FLUX_URI") || access("/run/flux/local", F_OK) == 0;
}

static bool allocation_words(const Route *route, const Strings *options, const char *script,
                             Strings *words, Error *error)
{
    if (!text_is_utf8(script))
        return FAIL(error, STATUS_REFUSED, "flux alloc cannot carry a set-up that is not UTF-8");

    *words = flux_command(route, STRINGS("alloc"));
    strings_extend(words, options);
    return true;
}

static const DriverTraits traits = {
    .members_are_jobs = true,
    .ids = {.parse = flux_plain_id,
            .respell = flux_ascii_id,
            .of_member = id_of_member,
            .of_leader = flux_first_id,
            .names_array = flux_is_array_id},
    .variables = {.dropped = dropped_variables, .for_queries = query_variables},
    .cluster_variable = {.name = "FLUX_URI",
                         .is_inside_job = flux_is_inside_job,
                         .holds_here = instance_is_here,
                         .is_configured = is_configured},
    .status_line_mark = "broker.err[0]: rc2.0: ",
    .allocation_words = allocation_words,
};

const Driver flux_driver = {
    .traits = &traits,
    .command = "flux",
    .submit = flux_submit,
    .query = flux_query,
    .explain_waits = flux_explain_waits,
    .cancel = flux_cancel,
    .describe = flux_describe,
};
