/* Where a job's output goes, and the rules that keep it from being lost. */
#include "job/logname.h"
#include "job/steps.h"
#include "util/file.h"

#include <string.h>
#include <strings.h>

/* A name's slash would be a folder, and its braces a Flux tag. */
static const char *default_stem(const char *name)
{
    if (!strpbrk(name, "/{\\"))
        return "%x";
    char *stem = text_replace(name, "%", "%%");
    for (char *at = stem; (at = strpbrk(at, "/{\\"));)
        *at = '_';
    return stem;
}

static const char *read_pattern(Plan *plan, const Option *option, const char *given)
{
    if (!given)
        return NULL;
    if (strcasecmp(given, "none") == 0)
        return "/dev/null";
    const char *pattern = text_replace(given, "{index}", "%a");
    bool one_for_each =
        logname_has(pattern, plan->packed ? "a" : "ajJ") || text_starts_with(pattern, "/dev/");
    if (is_set(plan->request.repeat) && !one_for_each && !is_set(plan->request.open_mode))
        plan->append = true;
    if (text_ends_with(pattern, "/"))
        refuse(plan, PROBLEM_USAGE, option, text_format("%s%%x-%%j.out", given),
               "that names a folder, and a log needs a file's name");
    else if (plan->members.count == 0 && logname_has(pattern, "a") && !plan->request.script)
        refuse(plan, PROBLEM_USAGE, option, NULL, "the job is not an array, so it has no index");
    else if (logname_has(path_folder(pattern), "jJANnts"))
        refuse(plan, PROBLEM_USAGE, option, NULL,
               "the folder must exist before the job does, so only %%x, %%u and {index} can be in "
               "its name");
    else if (plan->members.count > 1 && !one_for_each && !plan->append)
        refuse(
            plan, PROBLEM_USAGE, option, text_format("%s.{index}", given),
            "every member would overwrite it; put {index} in the name, or add --open-mode append");
    return pattern;
}

void settle_logs(Plan *plan)
{
    const Request *request = &plan->request;
    const char *stem = default_stem(plan->name);
    bool local = plan->site->scheduler == SCHEDULER_LOCAL;
    plan->append = request->open_mode == OPEN_APPEND;
    plan->output = read_pattern(plan, OPTION(output), request->output);
    plan->error = read_pattern(plan, OPTION(error), request->error);
    if (plan->packed) {
        plan->case_output = plan->output ? plan->output : text_format("%s-%%j_%%a.out", stem);
        plan->case_error = plan->error;
        plan->case_results = text_format("%s-%%j.cases.tsv", stem);
        plan->output = plan->error = NULL;
    }
    if (!plan->output && !local)
        plan->output = text_format("%s-%s.out", stem, plan_is_array(plan) ? "%A_%a" : "%j");
    /* Two handles on one file would overwrite each other. */
    if (text_equal(plan->output, plan->error))
        plan->error = NULL;
    if (text_equal(plan->case_output, plan->case_error))
        plan->case_error = NULL;
}
