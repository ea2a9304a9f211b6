#include "cli/print.h"
#include "cli/target.h"
#include "lint/lint.h"
#include "sched/header.h"
#include "script/batch.h"
#include "util/file.h"
#include "util/mem.h"

#include <string.h>

enum {
    /* No more of a line than this many bytes is shown. */
    LONGEST_SHOWN = 200
};

/* One run of the command, over all its files. */
typedef struct {
    const Arguments *arguments;
    /* NULL checks for no site. */
    const Target *target;
    /* Asked once, since asking is a system call and there may be very many findings. */
    bool uses_colour;
    bool printed_any;
} CheckRun;

/* A finding's place in its file. */
typedef struct {
    const char *file_name;
    const char *script;
    /* The start of the finding's line, within `script`. */
    const char *line;
} FindingPlace;

/* A finding counts its column in bytes, and editors count it in characters. */
static int column_in_characters(const FindingPlace *place, const Finding *finding)
{
    size_t bytes_before = (size_t)finding->at.column - 1;
    int column = 1;
    for (size_t i = 0; i < bytes_before; i++) {
        char byte = place->line[i];
        if (byte == '\0' || byte == '\n')
            break;
        if (text_starts_character(byte))
            column++;
    }
    return column;
}

/* As much of the line as is shown. A line may be megabytes long, and have many findings. */
static char *start_of_line(const char *line)
{
    char *start = text_copy(line, strnlen(line, LONGEST_SHOWN));
    start[strcspn(start, "\r\n")] = '\0';
    return start;
}

/* A tab becomes one space, so that the caret below the line stands in the right place. */
static const char *shown_line(const char *line)
{
    return text_visible(text_replace(start_of_line(line), "\t", " "));
}

/* The line as --fix would leave it. NULL if the fix only deletes, or reaches beyond the line. */
static const char *fixed_line(const FindingPlace *place, const Finding *finding)
{
    if (!finding->replacement || !*finding->replacement)
        return NULL;

    const char *line = place->line;
    const char *start = place->script + finding->offset;
    const char *end = start + finding->length;
    if (start < line || memchr(line, '\n', (size_t)(end - line)) ||
        memchr(line, '\r', (size_t)(end - line)))
        return NULL;
    if (start - line >= LONGEST_SHOWN)
        return shown_line(line);

    return shown_line(text_format("%.*s%s%s", (int)(start - line), line, finding->replacement,
                                  start_of_line(end)));
}

static const char *severity_name(const Finding *finding)
{
    return finding->severity == ERROR ? "error" : "warning";
}

/* Each is printed at once, as an item of one array, so that memory stays flat over many files. */
static void print_as_json(CheckRun *check, const FindingPlace *place, const Finding *finding)
{
    json_t *object = json_object();
    json_object_set_new(object, "file", json_text(place->file_name));
    json_object_set_new(object, "line", json_integer(finding->at.line));
    json_object_set_new(object, "column", json_integer(column_in_characters(place, finding)));
    json_object_set_new(object, "severity", json_text(severity_name(finding)));
    json_object_set_new(object, "rule", json_text(finding->rule));
    json_object_set_new(object, "message", json_text(finding->message));
    json_object_set_new(object, "fix", json_text(fixed_line(place, finding)));
    json_object_set_new(object, "fixable", json_boolean(finding->replacement != NULL));

    fputs(check->printed_any ? ",\n" : "\n", stdout);
    print_json_line(object);
    check->printed_any = true;
}

static void print_as_text(const CheckRun *check, const FindingPlace *place, const Finding *finding)
{
    const char *severity = severity_name(finding);
    if (check->uses_colour)
        severity = print_coloured(stdout, finding->severity == ERROR ? RED : YELLOW, severity);

    int column = column_in_characters(place, finding);
    printf("%s:%d:%d: %s: %s [%s]\n", text_visible(place->file_name), finding->at.line, column,
           severity, finding->message, finding->rule);

    printf("%5d | %s\n", finding->at.line, shown_line(place->line));
    if (column <= LONGEST_SHOWN)
        printf("      | %*s\n", column, "^");

    if (finding->replacement) {
        const char *fixed = fixed_line(place, finding);
        printf("  fix | %s\n", fixed ? fixed : "run 'hpcgen check --fix'");
    }
}

static void print_findings(CheckRun *check, const char *path, const char *script,
                           const Findings *findings)
{
    FindingPlace place = {
        .file_name = text_equal(path, "-") ? "<stdin>" : path,
        .script = script,
        .line = script + text_bom_length(script),
    };
    int line_number = 1;

    /* The findings are in order of place, so one pass over the lines serves them all. */
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        while (line_number < finding->at.line) {
            const char *next = text_next_line(place.line);
            if (!next)
                break;
            place.line = next;
            line_number++;
        }

        if (check->arguments->json)
            print_as_json(check, &place, finding);
        else
            print_as_text(check, &place, finding);
    }
}

/* It has a directive or a `#!` line, even one that comes after blanks or a byte order mark. */
static bool is_script(const char *text)
{
    const char *start = text + text_bom_length(text);
    if (text_starts_with(start + strspn(start, " \t\r\n"), "#!"))
        return true;

    return header_scheduler(text_replace(start, "\r", "\n")) != NULL;
}

/* Rewrites the file, and `*script` with it. */
static bool fix_file(const CheckRun *check, const char *path, const char **script, Error *error)
{
    if (text_equal(path, "-"))
        return FAIL(error, STATUS_USAGE, "--fix changes a file in place, so it cannot take stdin");

    const char *fixed = lint_fix(*script, check->target);
    if (text_equal(fixed, *script))
        return true;
    if (!is_script(*script))
        return FAIL(error, STATUS_USAGE,
                    "--fix leaves '%s' as it is: with no '#!' line and no directive, it is not a "
                    "script",
                    text_visible(path));

    if (!file_write(path, fixed, FILE_ORDINARY, error))
        return false;

    fprintf(stderr, "%s: fixed\n", text_visible(path));
    *script = fixed;
    return true;
}

static int check_file(CheckRun *check, const char *path)
{
    const char *script;
    Error error;
    if (!batch_read(path, &script, &error))
        return print_error(&error);
    if (check->arguments->fix && !fix_file(check, path, &script, &error))
        return print_error(&error);

    Findings findings = lint_script(script, check->target, path_folder(path));
    print_findings(check, path, script, &findings);
    return lint_has_errors(&findings) ? STATUS_REFUSED : STATUS_OK;
}

/* Returns the highest of the files' statuses. */
static int check_files(CheckRun *check, const Strings *paths)
{
    int highest = STATUS_OK;
    for (size_t i = 0; i < paths->count; i++) {
        void *mark = mem_mark();
        int status = check_file(check, paths->items[i]);
        mem_free_since(mark);

        if (status > highest)
            highest = status;
    }
    return highest;
}

/* `name` is the value of --site, or NULL. `target->site` stays NULL if there is no site. */
static bool choose_target(const char *name, Target *target, Error *error)
{
    if (text_equal(name, "none"))
        return true;

    /* A stale answer would find faults that are none. */
    if (name)
        return target_open(name, NULL, TRUST_NOTHING, target, error);

    Catalog catalog;
    if (!catalog_open(&catalog, error))
        return false;

    target->site = catalog_site_here(&catalog);
    if (target->site) {
        target->name = target->site->name;
        print_note(
            "checking for %s, to which this machine belongs; '--site none' checks for no site",
            target->name);
    }
    return true;
}

static int run(Arguments *arguments)
{
    Target target = {0};
    Error error;
    if (!choose_target(arguments->site, &target, &error))
        return print_error(&error);

    CheckRun check = {
        .arguments = arguments,
        .target = target.site ? &target : NULL,
        .uses_colour = print_uses_colour(stdout),
    };

    if (arguments->json)
        putchar('[');
    int status = check_files(&check, &arguments->operands);
    if (arguments->json)
        puts(check.printed_any ? "\n]" : "]");
    return status;
}

const Subcommand check_command = {
    .name = "check",
    .usage = "[--site TARGET] [--fix] FILE...",
    .summary = "Find what would fail or be ignored in your {readable} job scripts.",
    .description =
        "It reads the directives, the launcher lines and the commands round them, and runs "
        "nothing. The exit status is 1 if it finds an error, and 0 if it finds only warnings.",
    .examples = "hpcgen check --site cosma job.sh",
    .options = "site fix json",
    .operands = OPERANDS_FILES,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run,
};
