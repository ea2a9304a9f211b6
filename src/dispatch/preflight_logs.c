/* A job's logs must be writable, and must not take the place of anything else. */
#include "dispatch/preflight.h"

#include "dispatch/file_kind.h"
#include "job/logname.h"
#include "job/tags.h"
#include "shell/scan.h"
#include "transport/files.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>

/* Where the job runs, and as whom. */
typedef struct {
    const Plan *plan;
    const Route *route;
    const char *folder;
    const char *user;
    /* Files here that the request was read from. */
    const Strings *inputs;
} Workplace;

static const char *index_text(const Plan *plan, size_t position)
{
    return plan->members.count ? text_format("%lld", plan->members.indices[position]) : "0";
}

/* With the parts that are known before the job is submitted. `position` is the member's. */
static LogSpelling known_spelling(const Workplace *place, size_t position)
{
    return (LogSpelling){.literal = text_verbatim,
                         .name = place->plan->name,
                         .user = place->user,
                         .index = index_text(place->plan, position),
                         .pads = true};
}

/* NULL if the pattern of the folder has a part that is not known. */
static const char *log_folder(const Workplace *place, const char *pattern, size_t position)
{
    /* Any values do for these, since only the folder is wanted. */
    LogSpelling spelling = known_spelling(place, position);
    spelling.job_id = "0";
    spelling.array_id = "0";
    spelling.host = "host";

    /* A slash in the job's name makes a folder too, so the whole name is tried first. */
    const char *name = logname_spell(pattern, &spelling);
    if (name)
        return path_folder(name);
    return logname_spell(path_folder(pattern), &spelling);
}

/* One for each member, if the index is part of the folder's name. Each is as the pattern has it, so
 * it may be relative to the job's folder. */
static Strings log_folders(const Workplace *place, const char *pattern)
{
    size_t count = logname_has(path_folder(pattern), "a") ? place->plan->members.count : 1;
    Strings folders = {0};

    for (size_t i = 0; i < count; i++) {
        const char *folder = log_folder(place, pattern, i);
        if (folder)
            strings_add(&folders, folder);
    }
    return folders;
}

static const char *full_folder(const Workplace *place, const char *folder)
{
    return text_equal(folder, ".") ? place->folder : path_join(place->folder, folder);
}

static bool make_folders(const Workplace *place, const Strings *folders, Error *error)
{
    if (text_equal(folders->items[0], "."))
        return true;

    Strings paths = {0};
    for (size_t i = 0; i < folders->count; i++)
        strings_add(&paths, full_folder(place, folders->items[i]));
    return files_make_folders(place->route, &paths, error);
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

    /* Of `--input=FILE`, the file. */
    for (size_t i = 0; i < words.count; i++) {
        const char *equals = strchr(words.items[i], '=');
        if (words.items[i][0] == '-' && equals)
            words.items[i] = equals + 1;
    }
    return words;
}

static Number first_index(const Plan *plan)
{
    return plan->members.count > 0 ? plan->members.indices[0] : 0;
}

/* Those of the first member. */
static Strings job_inputs(const Workplace *place)
{
    const Request *request = &place->plan->request;
    Strings words = input_words(request);
    Strings paths = place->route->ssh ? (Strings){0} : strings_copy(place->inputs);
    if (request->table && !place->route->ssh)
        strings_add(&paths, request->table);

    for (size_t i = 0; i < words.count; i++) {
        const char *word =
            tags_fill(request->rows, words.items[i], first_index(place->plan), text_verbatim);
        strings_add(&paths, path_join(place->folder, word));
    }
    return paths;
}

/* For a log that is one of the job's inputs too. */
static bool check_forced(const Workplace *place, const char *name, Error *error)
{
    if (place->plan->request.force)
        return true;
    return FAIL(error, STATUS_USAGE,
                "the log would overwrite %s, which the job is given to read; --force allows it",
                shell_quote(name));
}

/* Each member's log would be that member's input, whichever of those exist yet. */
static bool is_members_input(const Workplace *place, const char *pattern)
{
    if (!logname_has(pattern, "a"))
        return false;

    Strings words = input_words(&place->plan->request);
    const char *log = text_replace(path_join(place->folder, pattern), "/./", "/");
    for (size_t i = 0; i < words.count; i++) {
        const char *input = path_join(place->folder, text_replace(words.items[i], "{index}", "%a"));
        if (text_equal(log, text_replace(input, "/./", "/")))
            return true;
    }
    return false;
}

/* A program may print its results as a table, so such a log can be meant. */
static bool check_is_no_data(const Workplace *place, const char *name, const FileFacts *log,
                             Error *error)
{
    const Request *request = &place->plan->request;
    if (request->force || request->open_mode == OPEN_APPEND ||
        !file_kind_is_data(name, &log->start))
        return true;
    return FAIL(error, STATUS_USAGE,
                "the log would overwrite %s, which looks like data; name another, remove the file, "
                "or give --force",
                shell_quote(name));
}

static bool check_replaceable(const Workplace *place, const char *name, const FileFacts *log,
                              Error *error)
{
    const char *quoted = shell_quote(name);
    if (log->is_folder)
        return FAIL(error, STATUS_USAGE, "the log %s is a folder", quoted);
    if (!log->writable)
        return FAIL(error, STATUS_USAGE, "the log %s cannot be written", quoted);
    if (log->start.length == 0)
        return true;

    const char *kind = file_kind_of_code(name, &log->start);
    if (kind)
        return FAIL(error, STATUS_USAGE,
                    "the log would overwrite %s, which is a %s; name another, or remove the file",
                    quoted, kind);

    Strings inputs = job_inputs(place);
    bool is_input;
    if (!files_is_among(place->route, path_join(place->folder, name), &inputs, &is_input, error))
        return false;
    if (is_input)
        return check_forced(place, name, error);
    return check_is_no_data(place, name, log, error);
}

static bool check_writable(const Workplace *place, const char *folder, Error *error)
{
    FileFacts facts;
    if (!files_inspect(place->route, folder, false, &facts, error))
        return false;

    if (!facts.writable)
        return FAIL(error, STATUS_USAGE,
                    "the job could not write its log in %s; --output names another place",
                    shell_quote(folder));
    return true;
}

/* Of an array, the first member's log stands for all. */
static bool check_log(const Workplace *place, const char *pattern, const char *folder, Error *error)
{
    if (is_members_input(place, pattern) &&
        !check_forced(place, text_replace(pattern, "%a", "{index}"), error))
        return false;

    /* A name that needs the job's id or host cannot be looked for yet. */
    LogSpelling spelling = known_spelling(place, 0);
    const char *name = logname_spell(pattern, &spelling);
    if (!name)
        return check_writable(place, folder, error);

    FileFacts facts;
    if (!files_inspect(place->route, path_join(place->folder, name), false, &facts, error))
        return false;
    if (facts.exists)
        return check_replaceable(place, name, &facts, error);
    return check_writable(place, folder, error);
}

static bool prepare_log(const Workplace *place, const char *pattern, Error *error)
{
    Strings folders = log_folders(place, pattern);
    if (folders.count == 0)
        return true;

    return make_folders(place, &folders, error) &&
           check_log(place, pattern, full_folder(place, folders.items[0]), error);
}

static const char *without_patterns(const char *value)
{
    return text_replace(value, "%", "%%");
}

/* The member itself gives a log a name that has a column. The first row's stands for all. */
static bool prepare_linked_log(const Workplace *place, const char *given, Error *error)
{
    const Request *request = &place->plan->request;
    if (!tags_first_column(request->rows, given))
        return true;

    Strings words = input_words(request);
    if (strings_contain(&words, given) && !check_forced(place, given, error))
        return false;

    const char *first = tags_fill(request->rows, given, first_index(place->plan), without_patterns);
    if (logname_has(path_folder(first), LOGNAME_LATE_TAGS))
        return true;
    return prepare_log(place, first, error);
}

bool preflight_logs(const Plan *plan, const Route *route, const char *folder, const char *user,
                    const Strings *inputs, Error *error)
{
    Workplace place = {
        .plan = plan, .route = route, .folder = folder, .user = user, .inputs = inputs};
    const char *patterns[] = {plan->output, plan->error, plan->case_output, plan->case_error};

    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i] && !prepare_log(&place, patterns[i], error))
            return false;
    return prepare_linked_log(&place, plan->request.output, error) &&
           prepare_linked_log(&place, plan->request.error, error);
}
