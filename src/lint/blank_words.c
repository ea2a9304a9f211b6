/* Words of a script's commands that were left for their reader, or for a program, to fill in. */
#include "lint/checks.h"

#include "lint/commands.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Its arguments are text, patterns or the names of variables, in which anything may stand. */
static bool takes_text(const ShellCommand *command)
{
    static const char *const names[] = {"echo", "printf", "sed",      "awk",  "grep", "egrep",
                                        "perl", "trap",   "case",     "read", "[",    "[[",
                                        "test", "unset",  "envsubst", NULL};
    return command->place.is_text || text_is_among(scan_command_name(command), names);
}

static bool starts_like_blank_path(const char *value)
{
    static const char *const starts[] = {"/path/to/", "path/to/", "/your/", NULL};
    for (const char *const *start = starts; *start; start++)
        if (strncasecmp(value, *start, strlen(*start)) == 0)
            return true;
    return false;
}

/* `YOUR_PROJECT_DIR`, `your-env` or `CHANGE_ME`. */
static bool starts_like_blank_name(const char *part)
{
    static const char *const starts[] = {"YOUR_",     "YOUR-",      "your_",    "your-",
                                         "<your",     "<YOUR",      "PATH_TO_", "CHANGEME",
                                         "CHANGE_ME", "REPLACE_ME", NULL};
    for (const char *const *start = starts; *start; start++)
        if (part[0] == (*start)[0] && text_starts_with(part, *start))
            return true;
    return false;
}

/* `value` is a word, or what follows its `=`. Any part of a path may be the blank. */
static bool is_blank(const char *value)
{
    if (starts_like_blank_path(value) || starts_like_blank_name(value))
        return true;

    for (const char *slash = strchr(value, '/'); slash; slash = strchr(slash + 1, '/'))
        if (starts_like_blank_name(slash + 1))
            return true;
    return false;
}

/* The name in `{{lr}}` or `{{ run.lr }}`; NULL if the text starts otherwise. */
static const char *field_name(const char *text)
{
    const char *name = text + strlen("{{");
    name += *name == ' ';

    const char *end = name;
    while (scan_name_length(end) > 0) {
        end += scan_name_length(end);
        end += *end == '.';
    }
    bool is_closed = text_starts_with(end + (*end == ' '), "}}");
    return end > name && is_closed ? text_copy(name, (size_t)(end - name)) : NULL;
}

/* A scheduler's own launcher may fill in fields, even inside another scheduler's job. */
static const Checker *find_filler(const Lint *lint)
{
    for (size_t i = 0; schedulers[i]; i++) {
        const Checker *checker = schedulers[i]->checker;
        if (checker && checker->fills_field &&
            text_mentions(lint->text, schedulers[i]->launcher->programs[0]))
            return checker;
    }
    return NULL;
}

/* In single quotes, in a sentence or in `${text/.../...}`, a field is mostly meant as it stands. */
static bool has_field(const Lint *lint, const ShellWord *word, const Checker *filler)
{
    if (!strstr(word->text, "{{"))
        return false;

    const char *written = text_copy(lint->text + word->start, word->end - word->start);
    const char *braces = strstr(written, "{{");
    if (!braces || strpbrk(written, "'\\"))
        return false;

    const char *before = text_copy(written, (size_t)(braces - written));
    const char *expansion = strrchr(before, '{');
    if (strpbrk(before, " \n") || text_ends_with(before, "$") ||
        (expansion && !strchr(expansion, '}')))
        return false;

    /* Without quotes, `{{ lr }}` is three words. */
    const char *name = field_name(lint->text + word->start + strlen(before));
    return name && !(filler && filler->fills_field(name));
}

/* A function or a variable may well be named `your_step`. */
static bool is_name(const ShellCommand *command, size_t index)
{
    if (strpbrk(command->words[index].text, "=/"))
        return false;
    return index == command->name || command_is(command, "export") ||
           command_is(command, "function") ||
           (command_is(command, "for") && index == command->name + 1);
}

static void check_words(Lint *lint, const ShellCommand *command, const Checker *filler)
{
    for (size_t i = 0; i < command->count; i++) {
        const ShellWord *word = &command->words[i];
        const char *equals = strchr(word->text, '=');
        bool has_blank = is_blank(equals ? equals + 1 : word->text) && !is_name(command, i);
        if (!has_blank && !has_field(lint, word, filler))
            continue;

        Position at = lint_position(lint, word->start);
        if (lint->findings.count < MOST_FINDINGS && !findings_have(&lint->findings, at))
            lint_report(lint, "unfilled-blank", WARNING, at,
                        "this looks like a placeholder; fill it in");
        return;
    }
}

void check_blank_words(Lint *lint)
{
    static const char *const signs[] = {"{{",     "your",       "path/to/", "path_to_",
                                        "change", "replace_me", NULL};

    /* Without that line, the text may be in any language. */
    if (!text_starts_with(lint->text, "#!") || !has_any_part(lint->text, signs))
        return;

    const Checker *filler = find_filler(lint);
    for (size_t i = 0; i < lint->scan.command_count; i++)
        if (!takes_text(&lint->scan.commands[i]))
            check_words(lint, &lint->scan.commands[i], filler);
}
