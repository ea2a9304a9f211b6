/* A job's logs must be writable, and must not take the place of anything else. */
#include "dispatch/preflight.h"

#include "job/logname.h"
#include "shell/scan.h"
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

static void add_literal_words(const char *code, Strings *words)
{
    ShellScan scan = scan_script(code);
    for (size_t i = 0; i < scan.command_count; i++)
        for (size_t j = 0; j < scan.commands[i].count; j++)
            if (scan.commands[i].words[j].literal)
                strings_add(words, scan.commands[i].words[j].text);
}

/* The words that may name a file which the job reads. */
static Strings input_words(const Request *request)
{
    Strings words = strings_copy(&request->command);
    if (request->container)
        strings_add(&words, request->container);
    if (request->run)
        add_literal_words(request->run, &words);

    for (size_t i = 0; i < words.count; i++)
        if (words.items[i][0] == '-' && strchr(words.items[i], '='))
            words.items[i] = strchr(words.items[i], '=') + 1;
    return words;
}

/* Those of the first member. */
static Strings job_inputs(const Place *place)
{
    Strings words = input_words(&place->plan->request);
    Strings paths = place->route->ssh ? (Strings){0} : strings_copy(place->inputs);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = text_replace(words.items[i], "{index}", index_text(place->plan, 0));
        strings_add(&paths, path_join(place->folder, word));
    }
    return paths;
}

static bool refuse_input(const Place *place, const char *name, Error *error)
{
    return place->plan->request.force ||
           FAIL(error, STATUS_USAGE,
                "the log would overwrite %s, which the job is given to read; --force allows it",
                shell_quote(name));
}

/* Each member's log would be that member's input, whichever of those exist yet. */
static bool is_members_input(const Place *place, const char *pattern)
{
    Strings words = input_words(&place->plan->request);
    const char *log = text_replace(path_join(place->folder, pattern), "/./", "/");
    for (size_t i = 0; logname_has(pattern, "a") && i < words.count; i++) {
        const char *input = path_join(place->folder, text_replace(words.items[i], "{index}", "%a"));
        if (text_equal(log, text_replace(input, "/./", "/")))
            return true;
    }
    return false;
}

static bool has_script_name(const char *name)
{
    const char *dot = strrchr(path_base(name), '.');
    Strings extensions = STRINGS(".sh", ".py", ".R", ".jl", ".m", ".slurm", ".sbatch");
    return dot && strings_contain(&extensions, dot);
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
    bool is_script = text_starts_with(start, "#!") || has_script_name(name);
    if (is_script || text_starts_with(start, ELFMAG))
        return FAIL(error, STATUS_USAGE,
                    "the log would overwrite %s, which is a %s; name another, or remove the file",
                    quoted, is_script ? "script" : "program");

    Strings inputs = job_inputs(place);
    bool is_input;
    if (!files_is_among(place->route, path_join(place->folder, name), &inputs, &is_input, error))
        return false;
    return !is_input || refuse_input(place, name, error);
}

/* Of an array, the first member's log stands for all. */
static bool check_log(const Place *place, const char *pattern, const char *log_folder, Error *error)
{
    if (is_members_input(place, pattern) &&
        !refuse_input(place, text_replace(pattern, "%a", "{index}"), error))
        return false;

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
