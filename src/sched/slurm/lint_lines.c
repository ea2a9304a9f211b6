/* Lines that are meant as `#SBATCH`, and that sbatch does not read. */
#include "sched/slurm/lint.h"

#include "sched/slurm/header.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    /* Each is compared with the whole header, so this keeps a huge one quick. */
    MOST_SEARCHED_LINES = 200
};

/* The start of a line, up to its first option. */
typedef struct {
    /* After any indentation. */
    const char *start;
    bool has_hash;
    /* There are blanks between the `#` and the word. */
    bool has_gap;
    const char *word;
    const char *word_end;
} Prefix;

static Prefix read_prefix(const char *line)
{
    Prefix prefix = {.start = line + strspn(line, " \t")};
    prefix.has_hash = *prefix.start == '#';

    const char *after_hash = prefix.has_hash ? prefix.start + 1 : prefix.start;
    prefix.word = after_hash + strspn(after_hash, " \t");
    prefix.has_gap = prefix.word > after_hash;

    prefix.word_end = prefix.word;
    while (isalpha((unsigned char)*prefix.word_end))
        prefix.word_end++;
    return prefix;
}

/* A letter put before the word is how people switch a directive off, so only slips inside count. */
static bool is_slip_of_sbatch(const Prefix *prefix)
{
    static const char *const slips[] = {"SBATCH", "BATCH",  "SATCH",   "SBTCH",   "SBACH",
                                        "SBATH",  "SBATC",  "BSATCH",  "SABTCH",  "SBTACH",
                                        "SBACTH", "SBATHC", "SBATCHH", "SBAATCH", "SBATTCH",
                                        "SBATCG", "SBATCJ", "SBTCAH",  "SBASH"};
    size_t length = (size_t)(prefix->word_end - prefix->word);

    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (strlen(slips[i]) == length && strncasecmp(slips[i], prefix->word, length) == 0)
            return true;
    return false;
}

/* `#sbatch -p debug job.sh` shows how to submit the script. */
static bool is_usage_example(const char *text)
{
    Strings words = strings_split(text_copy(text, strcspn(text, "\r\n")), " \t");
    const char *last = words.items[words.count - 1];
    if (!text_equal(words.items[0], "sbatch") || last[0] == '-')
        return false;
    return text_ends_with(last, ".sh") || strstr(last, ".sbatch") || strstr(last, ".slurm");
}

static void check_misplaced(Lint *lint, const Lookalike *line, const Prefix *prefix, Position at)
{
    if (line->first_command) {
        lint_report(lint, "late-directive", ERROR, at,
                    "sbatch ignores this, because line %d is a command and ends the header; move "
                    "it above that line",
                    line->first_command);
    } else if (prefix->start > line->text) {
        Finding *finding = lint_report(lint, "indented-directive", ERROR, at,
                                       "sbatch ignores a directive that is indented");
        finding_offer_fix(finding, lint_offset(lint, line->text),
                          (size_t)(prefix->start - line->text), "");
    }
}

/* The first option of the line that `text` would be after `#SBATCH`; NULL if it has none. */
static const NativeOption *first_option(const char *text)
{
    Header header = {.components = 1};
    slurm_read_header(&header, text_format("#SBATCH %.*s", (int)strcspn(text, "\n"), text));
    return header.count > 0 ? header.directives[0].option : NULL;
}

/* Among real directives, a space is the usual way to switch one off. So it counts as a slip only in
 * a single line, and for something that a job rarely goes without. */
static bool may_be_meant(const Lint *lint, const Prefix *prefix)
{
    static const char *const basics[] = {"account", "nodes", "ntasks", "partition", "time", NULL};
    if (lint->header.count == 0)
        return true;

    const char *slip = "# SBATCH";
    if (!text_starts_with(prefix->start, slip) || strstr(prefix->word, slip) ||
        strstr(lint->text, slip) != prefix->start)
        return false;

    const NativeOption *option = first_option(prefix->word_end);
    return option && native_is_listed(option, basics) && !lint_directive(lint, option->name);
}

static void check_misspelt(Lint *lint, const Lookalike *line, const Prefix *prefix, Position at)
{
    bool is_right_word = text_starts_with(prefix->word, "SBATCH");
    if (prefix->has_gap) {
        if (is_right_word && may_be_meant(lint, prefix))
            lint_report(lint, "misspelt-directive", WARNING, at,
                        "with a space after '#' this is a comment; write '#SBATCH' to use it, or "
                        "'##SBATCH' to show that it is off");
        return;
    }

    bool is_meant = prefix->has_hash ? !is_usage_example(prefix->word) : is_right_word;
    if (!is_meant)
        return;

    const char *typed = text_copy(prefix->start, (size_t)(prefix->word_end - prefix->start));

    /* With the right word, such a line would be refused, or would compete with another. */
    const NativeOption *option = first_option(prefix->word_end);
    bool is_repeat =
        option && line->number <= MOST_SEARCHED_LINES && lint_directive(lint, option->name);
    bool is_sure = option && !is_repeat;
    Finding *finding = lint_report(lint, "misspelt-directive", is_sure ? ERROR : WARNING, at,
                                   "sbatch reads only '#SBATCH', and not '%s'", typed);
    if (is_sure)
        finding_offer_fix(finding, lint_offset(lint, line->text),
                          (size_t)(prefix->word_end - line->text), "#SBATCH");
}

void slurm_check_lookalike(Lint *lint, const Lookalike *line)
{
    Prefix prefix = read_prefix(line->text);
    if (!lookalike_starts_option(prefix.word_end) || !is_slip_of_sbatch(&prefix))
        return;

    Position at = {.line = line->number, .column = (int)(prefix.start - line->text) + 1};
    const char *typed = text_copy(prefix.start, (size_t)(prefix.word_end - prefix.start));
    if (text_equal(typed, "#SBATCH"))
        check_misplaced(lint, line, &prefix, at);
    else if (!line->first_command)
        check_misspelt(lint, line, &prefix, at);
}

/* An option that the header has already is an alternative, which was put aside on purpose. */
static void check_hidden_directive(Lint *lint, int number)
{
    const char *start = lint_line(lint, number);
    const char *line = text_copy(start, strcspn(start, "\n"));
    const char *comment = strchr(line + 1, '#');
    if (!comment || !text_starts_with(comment, "#SBATCH"))
        return;

    const NativeOption *option = first_option(comment + strlen("#SBATCH"));
    if (!option || lint_directive(lint, option->name))
        return;

    Position at = {.line = number, .column = (int)(comment - line) + 1};
    lint_report(lint, "hidden-directive", WARNING, at,
                "from this '#' on, the line is a comment; give --%s a line of its own",
                option->name);
}

void slurm_check_hidden_directives(Lint *lint)
{
    for (size_t i = 0; i < lint->header.line_count && i < MOST_SEARCHED_LINES; i++)
        check_hidden_directive(lint, lint->header.lines[i]);
}
