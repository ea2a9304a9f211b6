#include "script/batch.h"
#include "lint/signal.h"

#include "lint/lint.h"
#include "sched/import.h"
#include "script/batch_keep.h"
#include "util/file.h"
#include "util/mem.h"
#include "util/shell.h"

#include <string.h>
#include <sys/stat.h>

/* How much of a program is searched for directives. */
enum {
    FIRST_BYTES = 65536
};

static bool is_utf16(const char *text)
{
    return text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff");
}

bool batch_read(const char *path, const char **text, Error *error)
{
    Buffer content;
    if (!file_read(text_equal(path, "-") ? "/dev/stdin" : path, LARGEST_SCRIPT, &content, error))
        return false;

    *text = content.data;
    if (is_utf16(*text))
        return FAIL(error, STATUS_USAGE,
                    "'%s' is saved as UTF-16, which no scheduler reads; save it as UTF-8",
                    text_visible(path));
    if (strlen(*text) != content.length)
        return FAIL(error, STATUS_USAGE, "'%s' is not text: it holds NUL bytes",
                    text_visible(path));
    return true;
}

/* The file of the request's PROGRAM, in the job's folder or on PATH; NULL if it is no file. */
static const char *find_program(const Request *request)
{
    const char *program = request->command.items[0];
    const char *path = path_join(request->chdir, program);

    struct stat info;
    if (stat(path, &info) != 0) {
        path = strchr(program, '/') ? NULL : path_search(program);
        if (!path || stat(path, &info) != 0)
            return NULL;
    }
    return S_ISREG(info.st_mode) ? path : NULL;
}

static bool has_directives(const char *path)
{
    Buffer start;
    if (!file_read_start(path, FIRST_BYTES, &start))
        return false;

    /* A script with the wrong line ends is found too, so that it can be refused for them. */
    const char *text = text_replace(start.data, "\r", "\n");
    return header_is_job_script(text);
}

/* A PROGRAM that holds directives is taken as if --batch had named it. */
static void take_program_as_script(Request *request)
{
    if (request->run || request->payload || request->container || request->launcher)
        return;

    const char *path = find_program(request);
    if (!path || !has_directives(path))
        return;

    request->batch = path;
    request->command = strings_slice(&request->command, 1, request->command.count);
}

static bool read_script(const Request *request, const Site *site, const char *target,
                        JobScript *script, Error *error)
{
    if (!batch_read(request->batch, &script->text, error))
        return false;
    if (!batch_check_text(script->text, request, site, target, error))
        return false;

    script->generated = strstr(script->text, GENERATED_MARK) != NULL;
    if (script->generated)
        return batch_check_generated(script->text, request, site, error);
    return true;
}

static void note_signal(const Header *header, JobScript *script)
{
    const char *untrapped = lint_untrapped_signal(header, script->text);
    script->signal = untrapped ? untrapped : header_script_signal(header);
    script->dies_of_signal = untrapped != NULL;
}

bool batch_absorb(Request *request, const Site *site, const Partition *partition,
                  const char *target, Error *error)
{
    if (!request->batch)
        take_program_as_script(request);
    if (!request->batch)
        return true;

    JobScript *script = mem_alloc(sizeof *script);
    if (!read_script(request, site, target, script, error))
        return false;

    Request *given = mem_alloc(sizeof *given);
    *given = *request;
    script->options = given;

    Header header = header_read(site->scheduler, script->text);
    Import import = import_header(&header, 0);
    const Partition *rules = partition ? partition : &site->defaults;
    if (!batch_check_header(&header, script->text, request, rules, error))
        return false;

    /* A partition that TARGET names overrides the script's, as --partition would. */
    Request options = *request;
    if (partition && !options.partition)
        options.partition = partition->name;

    import_threads(&header, 0, &options);
    batch_keep_directives(&header, &import, &options, script);
    note_signal(&header, script);

    *request = import.request;
    request_override(request, &options);
    request->script = script;
    request->script_calls_run = !script->generated && text_mentions(script->text, "hpcgen_run");
    if (partition && text_equal(request->partition, partition->name))
        request->partition = NULL;
    return true;
}
