#include "launch/read.h"

#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *script;
    const Grammar *grammar;
    /* The word to read next, and the end of the command. */
    const ShellWord *word;
    const ShellWord *end;
    LaunchLine *line;
} Reading;

static bool is_listed(const char *typed, const char *const *options)
{
    return options && text_is_among(typed, options);
}

static bool is_named(const KnownOption *known, const char *typed)
{
    for (size_t i = 0; i < COUNT_OF(known->aliases); i++)
        if (text_equal(known->aliases[i], typed))
            return true;
    return text_equal(known->name, typed);
}

static const KnownOption *find_known(const Grammar *grammar, const char *typed)
{
    for (const KnownOption *known = grammar->known; known && known->name; known++)
        if (is_named(known, typed))
            return known;
    return NULL;
}

static bool is_in_grammar(const Grammar *grammar, const char *typed)
{
    return find_known(grammar, typed) || is_listed(typed, grammar->flags) ||
           is_listed(typed, grammar->pairs) || is_listed(typed, grammar->valued);
}

static LineOption option_named(const Grammar *grammar, const char *typed)
{
    const KnownOption *known = find_known(grammar, typed);
    if (!known)
        return (LineOption){.name = typed, .typed = typed, .field = FIELD_OTHER};
    return (LineOption){.name = known->name, .typed = typed, .field = known->field};
}

static void add_option(Reading *reading, LineOption option)
{
    LaunchLine *line = reading->line;
    APPEND(line->options, line->option_count, option);

    Quantity *size = step_size(&line->step, option.field);
    if (size && option.value) {
        ShellSpan span = option.value_span;
        *size = (Quantity){.word = text_copy(reading->script + span.start, span.end - span.start),
                           .value = option.value,
                           .span = span};
    }
}

/* Adds the flags at the start of `-lN2`, and returns the rest of the word: `N2`. */
static const char *read_bundled_flags(Reading *reading)
{
    const ShellWord *word = reading->word;
    const char *rest = word->text + 1;

    while (isalpha((unsigned char)rest[0]) && isalpha((unsigned char)rest[1])) {
        const char *letter = text_copy(rest, 1);
        if (!is_listed(letter, reading->grammar->flags))
            break;

        LineOption flag = option_named(reading->grammar, letter);
        flag.span = (ShellSpan){.start = word->start, .end = word->end};
        add_option(reading, flag);
        rest++;
    }
    return rest;
}

/* Returns the name of the word's option. `attached` is what follows that name in the word. */
static const char *read_name(Reading *reading, const char **attached)
{
    const char *text = reading->word->text;
    bool is_letter = text[1] != '-' && !reading->grammar->long_with_one_dash;

    const char *name = is_letter ? read_bundled_flags(reading) : text + strspn(text, "-");
    bool has_attached_count = name[0] && isdigit((unsigned char)name[1]) && text[1] != '-';
    size_t length = is_letter || has_attached_count ? strnlen(name, 1) : strcspn(name, "=");
    *attached = name + length;
    return text_copy(name, length);
}

static void read_attached_value(Reading *reading, const char *attached, LineOption *option)
{
    const ShellWord *word = reading->word;
    option->value = *attached == '=' ? attached + 1 : attached;

    size_t offset = (size_t)(option->value - word->text);
    option->value_span = (ShellSpan){.start = word->start + offset, .end = word->end};

    /* With a quote before it, the value has no place of its own in the script. */
    if (strncmp(reading->script + word->start, word->text, offset) != 0)
        reading->line->opaque = true;
}

static size_t count_value_words(const Reading *reading, const char *typed)
{
    const Grammar *grammar = reading->grammar;
    if (is_listed(typed, grammar->flags))
        return 0;

    /* A name and its value may be in one word too. */
    const ShellWord *next = reading->word + 1;
    if (is_listed(typed, grammar->pairs))
        return next < reading->end && strchr(next->text, '=') ? 1 : 2;
    if (is_in_grammar(grammar, typed))
        return 1;

    /* This is a guess, so that the sizes after it are read: no option, and not the last word. */
    return reading->end - next > 1 && next->text[0] != '-' ? 1 : 0;
}

static void read_value_words(const ShellWord *first, size_t count, LineOption *option)
{
    const ShellWord *last = first + count - 1;
    option->value = count == 1 ? first->text : text_format("%s=%s", first->text, last->text);
    option->value_span = (ShellSpan){.start = first->start, .end = last->end};
    option->span.end = last->end;
}

/* False if the command ends before the option's value does. */
static bool read_option(Reading *reading)
{
    const ShellWord *word = reading->word;
    const char *attached;
    const char *typed = read_name(reading, &attached);
    LineOption option = option_named(reading->grammar, typed);
    option.span = (ShellSpan){.start = word->start, .end = word->end};

    option.is_unknown = !is_in_grammar(reading->grammar, typed);
    if (*attached != '=' && option.is_unknown)
        reading->line->opaque = true;

    size_t value_words = *attached ? 0 : count_value_words(reading, typed);
    if (value_words >= (size_t)(reading->end - word))
        return false;

    if (*attached)
        read_attached_value(reading, attached, &option);
    else if (value_words > 0)
        read_value_words(word + 1, value_words, &option);

    add_option(reading, option);
    reading->word += 1 + value_words;
    return true;
}

/* Stops at the program. False if there is none. */
static bool read_options(Reading *reading)
{
    while (reading->word < reading->end && reading->word->text[0] == '-') {
        if (text_equal(reading->word->text, "--")) {
            reading->word++;
            break;
        }
        if (!read_option(reading))
            return false;
    }
    return reading->word < reading->end;
}

static bool is_named_like_options(const char *variable)
{
    static const char *const hints[] = {"arg", "opt", "flag", "bind"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strcasestr(variable, hints[i]))
            return true;
    return false;
}

static bool is_size_option(const char *word)
{
    static const char *const sizes[] = {
        "--nodes",          "--ntasks",        "--exclusive",     "--ntasks-per-node",
        "--tasks-per-node", "--cpus-per-task", "--gpus-per-task", NULL};
    return text_is_among(text_copy(word, strcspn(word, "=")), sizes);
}

/* What stands in the program's place may be a variable that holds more options. */
static void examine_program(const Reading *reading)
{
    const ShellWord *program = reading->word;
    LaunchLine *line = reading->line;

    if (program->text[0] == '$') {
        line->uncertain = is_named_like_options(program->text);
        if (program + 1 < reading->end && is_size_option(program[1].text))
            line->opaque = true;
    }

    for (const ShellWord *word = program; word < reading->end; word++)
        if (reading->grammar->colon_adds_program && text_equal(word->text, ":"))
            line->opaque = true;
}

bool line_read_as(const Launcher *launcher, const char *script, const ShellCommand *command,
                  LaunchLine *line)
{
    if (!launcher->grammar)
        return false;
    if (launcher->subcommand && !text_equal(line_subcommand(command), launcher->subcommand))
        return false;

    const ShellWord *name = &command->words[command->name];
    Reading reading = {.script = script,
                       .grammar = launcher->grammar,
                       .word = launcher->subcommand ? name + 2 : name + 1,
                       .end = command->words + command->count,
                       .line = line};
    *line = (LaunchLine){.launcher = launcher, .options_start = reading.word[-1].end};
    if (!read_options(&reading))
        return false;

    line->span = (ShellSpan){.start = name->start, .end = reading.word->start};
    examine_program(&reading);
    if (launcher->finish_reading)
        launcher->finish_reading(line);
    return true;
}

bool line_read(const char *script, const ShellCommand *command, LaunchLine *line)
{
    const Launcher *launcher = launcher_of_program(scan_command_name(command));
    return launcher && line_read_as(launcher, script, command, line);
}
