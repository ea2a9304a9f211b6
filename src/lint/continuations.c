/* A backslash continues a line only if it is that line's last character. */
#include "lint/checks.h"

#include "lint/commands.h"

#include <string.h>

/* The word's backslash that has only blanks or a comment after it on its line; or NULL. */
static const char *stray_backslash(const Lint *lint, const ShellWord *word)
{
    const char *start = lint->text + word->start;
    if (text_starts_with(start, "\\ #"))
        return start;

    size_t length = word->end - word->start;
    if (length < 2 || start[length - 2] != '\\' || !strchr(" \t", start[length - 1]))
        return NULL;

    const char *end = start + length;
    char next = end[strspn(end, " \t")];
    return next == '\n' || next == '#' ? end - 2 : NULL;
}

static void check_backslash(Lint *lint, const ShellCommand *command, const ShellWord *word,
                            const char *backslash)
{
    /* What looks like a comment after `\ ` is none, so a backslash at its end still works. */
    const char *next_line = text_next_line(backslash);
    if (!next_line || (backslash[2] == '#' && next_line[-2] == '\\'))
        return;

    char next = next_line[strspn(next_line, " \t")];
    if (strchr("\r\n#", next))
        return;

    /* A blank is a usual argument, as in `cut -d\ ` and `tr -d \ `. No command starts with `-`. */
    bool is_sure = next == '-';
    bool is_own_word = backslash == lint->text + word->start;
    if (!is_sure && (!is_own_word || command_is(command, "tr") || command_is(command, "cut")))
        return;

    size_t offset = lint_offset(lint, backslash);
    size_t blanks = strspn(backslash + 1, " \t");
    bool has_comment = backslash[1 + blanks] == '#';
    Finding *finding = lint_report(
        lint, "broken-continuation", is_sure ? ERROR : WARNING, lint_position(lint, offset),
        "a %s follows this '\\', so the command ends here, and the next line is run as another",
        has_comment ? "comment" : "blank");
    if (is_sure && !has_comment)
        finding_offer_fix(finding, offset + 1, blanks, "");
}

static void check_command(Lint *lint, const ShellCommand *command)
{
    for (size_t i = 0; i < command->count; i++) {
        const char *backslash = stray_backslash(lint, &command->words[i]);
        if (backslash) {
            check_backslash(lint, command, &command->words[i], backslash);
            return;
        }
    }
}

void check_continuations(Lint *lint)
{
    if (!strstr(lint->text, "\\ ") && !strstr(lint->text, "\\\t"))
        return;

    for (size_t i = 0; i < lint->scan.command_count; i++)
        if (!lint->scan.commands[i].place.is_text)
            check_command(lint, &lint->scan.commands[i]);
}
