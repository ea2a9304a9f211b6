/* A backslash continues a line only if it is that line's last character. */
#include "lint/checks.h"

#include "lint/commands.h"

#include <string.h>

/* The offset of the word's backslash that has only blanks or a comment after it; else 0. */
static size_t stray_backslash(const Lint *lint, const ShellWord *word)
{
    if (text_starts_with(lint->text + word->start, "\\ #"))
        return word->start;

    const char *end = lint->text + word->end;
    if (word->end - word->start < 2 || end[-2] != '\\' || !strchr(" \t", end[-1]))
        return 0;

    char next = end[strspn(end, " \t")];
    return next == '\n' || next == '#' ? word->end - 2 : 0;
}

static void check_backslash(Lint *lint, const ShellCommand *command, const ShellWord *word,
                            size_t offset)
{
    const char *backslash = lint->text + offset;
    Position at = lint_position(lint, offset);
    if ((size_t)at.line == lint->line_count)
        return;

    /* What looks like a comment after `\ ` is none, so a backslash at its end still works. */
    const char *next_line = lint_line(lint, at.line + 1);
    if (backslash[2] == '#' && next_line[-2] == '\\')
        return;

    char next = next_line[strspn(next_line, " \t")];
    if (strchr("\r\n#", next))
        return;

    /* A blank is a usual argument, as in `cut -d\ ` and `tr -d \ `. No command starts with `-`. */
    bool is_sure = next == '-';
    bool is_own_word = offset == word->start;
    if (!is_sure && (!is_own_word || command_is(command, "tr") || command_is(command, "cut")))
        return;

    size_t blanks = strspn(backslash + 1, " \t");
    bool has_comment = backslash[1 + blanks] == '#';
    Finding *finding = lint_report(
        lint, "broken-continuation", is_sure ? ERROR : WARNING, at,
        "a %s follows this '\\', so the command ends here, and the next line is run as another",
        has_comment ? "comment" : "blank");
    if (is_sure && !has_comment)
        finding_offer_fix(finding, offset + 1, blanks, "");
}

static void check_command(Lint *lint, const ShellCommand *command)
{
    for (size_t i = 0; i < command->count; i++) {
        size_t backslash = stray_backslash(lint, &command->words[i]);
        if (backslash > 0) {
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
