/* A job's logs must be writable, and must not take the place of anything else. */
#include "dispatch/preflight.h"

#include "job/logname.h"
#include "transport/files.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <elf.h>
#include <string.h>

/* Where the job runs, and as whom. */
typedef struct {
    const Plan *plan;
    const Route *route;
    const char *folder, *user;
    /* Files here that the request was read from. */
    const Strings *inputs;
} Place;

static const char *index_text(const Plan *plan, size_t position)
{
    return plan->members.count ? text_format("%lld", plan->members.indices[position]) : "0";
}

static Strings log_folders(const Place *place, const char *pattern)
{
    const Plan *plan = place->plan;
    size_t members = logname_has(path_folder(pattern), "a") ? plan->members.count : 1;
    Strings folders = {0};

    for (size_t i = 0; i < members; i++) {
        LogSpelling spelling = {.literal = text_verbatim,
                                .name = plan->name,
                                .user = place->user,
                                .job_id = "0",
                                .array_id = "0",
                                .host = "host",
                                .pads = true,
                                .index = index_text(plan, i)};

        /* A slash in the job's name makes a folder too. */
        const char *name = logname_spell(pattern, &spelling);
        name = name ? path_folder(name) : logname_spell(path_folder(pattern), &spelling);
        if (name)
            strings_add(&folders,
                        text_equal(name, ".") ? place->folder : path_join(place->folder, name));
    }
    return folders;
}

/* The files that the first member names: its program, its arguments and its image. */
static Strings job_inputs(const Place *place)
{
    const Request *request = &place->plan->request;
    Strings words = strings_copy(&request->command);
    if (request->container)
        strings_add(&words, request->container);

    Strings paths = place->route->ssh ? (Strings){0} : strings_copy(place->inputs);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = text_replace(words.items[i], "{index}", index_text(place->plan, 0));
        if (word[0] == '-' && strchr(word, '='))
            word = strchr(word, '=') + 1;
        strings_add(&paths, path_join(place->folder, word));
    }
    return paths;
}

static bool check_replaceable(const Place *place, const char *name, const FileFacts *log,
                              Error *error)
{
    const char *quoted = shell_quote(name);
    if (log->is_folder)
        return FAIL(error, STATUS_USAGE, "the log %s is a folder", quoted);
    if (!log->writable)
        return FAIL(error, STATUS_USAGE, "the log %s cannot be written", quoted);
    if (log->start.length == 0)
        return true;

    const char *start = log->start.data + text_bom_length(log->start.data);
    bool is_script = text_starts_with(start, "#!");
    if (is_script || text_starts_with(start, ELFMAG))
        return FAIL(error, STATUS_USAGE,
                    "the log would overwrite %s, which is a %s; name another, or remove the file",
                    quoted, is_script ? "script" : "program");

    Strings inputs = job_inputs(place);
    const char *same;
    if (!files_find_same(place->route, path_join(place->folder, name), &inputs, &same, error))
        return false;
    return !same || FAIL(error, STATUS_USAGE,
                         "the log would overwrite %s, which the job is given to read", quoted);
}

/* Of an array, the first member's log stands for all. */
static bool check_log(const Place *place, const char *pattern, const char *log_folder, Error *error)
{
    LogSpelling spelling = {.literal = text_verbatim,
                            .name = place->plan->name,
                            .user = place->user,
                            .pads = true,
                            .index = index_text(place->plan, 0)};
    const char *name = logname_spell(pattern, &spelling);
    FileFacts facts = {0};
    if (name && !files_inspect(place->route, path_join(place->folder, name), false, &facts, error))
        return false;
    if (facts.exists)
        return check_replaceable(place, name, &facts, error);

    if (!files_inspect(place->route, log_folder, false, &facts, error))
        return false;
    return facts.writable ||
           FAIL(error, STATUS_USAGE,
                "the job could not write its log in %s; --output names another place",
                shell_quote(log_folder));
}

bool preflight_logs(const Plan *plan, const Route *route, const char *folder, const char *user,
                    const Strings *inputs, Error *error)
{
    Place place = {.plan = plan, .route = route, .folder = folder, .user = user, .inputs = inputs};
    const char *patterns[] = {plan->output, plan->error, plan->case_output, plan->case_error};

    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        Strings folders = patterns[i] ? log_folders(&place, patterns[i]) : (Strings){0};
        if (folders.count == 0)
            continue;

        if (folders.items[0] != folder && !files_make_folders(route, &folders, error))
            return false;
        if (!check_log(&place, patterns[i], folders.items[0], error))
            return false;
    }
    return true;
}
