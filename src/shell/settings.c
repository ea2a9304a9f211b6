#include "shell/settings.h"

#include "util/mem.h"
#include "util/text.h"

#include <stdint.h>
#include <string.h>

#define BLANKS " \t\n\\\"'"

typedef struct {
    const ShellScan *scan;
    ShellSettings found;
} Search;

/* The variable's name starts `name`. */
static void add(Search *search, const char *name, ShellSetting setting)
{
    setting.name = text_copy(name, scan_name_length(name));
    if (*setting.name)
        APPEND(search->found.items, search->found.count, setting);
}

static ShellSpan span_of(const ShellWord *word)
{
    return (ShellSpan){.start = word->start, .end = word->end};
}

static void add_unseen(Search *search, size_t end)
{
    if (end > search->found.unseen_end)
        search->found.unseen_end = end;
}

/* A function may be called at any time. */
static void add_unseen_command(Search *search, const ShellCommand *command)
{
    bool is_in_function = scan_function_of(search->scan, &command->place);
    add_unseen(search, is_in_function ? SIZE_MAX : scan_command_end(command));
}

static bool is_increment(const char *text)
{
    return text_starts_with(text, "++") || text_starts_with(text, "--");
}

/* As in `n++`, `-- n` and `n[0] <<= 2`. The name is `length` bytes at `name`, inside `text`. */
static bool is_changed_by_arithmetic(const char *text, const char *name, size_t length)
{
    const char *before = name;
    while (before > text && strchr(BLANKS, before[-1]))
        before--;
    if (before - text >= 2 && is_increment(before - 2))
        return true;

    const char *after = name + length;
    if (*after == '[')
        after += strspn(after, "[0]");
    after += strspn(after, BLANKS);
    if (is_increment(after) || text_starts_with(after, "<<=") || text_starts_with(after, ">>="))
        return true;

    after += strspn(after, "+-*/%&|^");
    return after[0] == '=' && after[1] != '=';
}

/* What the names in a word are, other than those that follow a `$`. */
typedef enum {
    /* Each is set. */
    WORD_OF_NAMES,
    /* Each may be set. */
    WORD_OF_CODE,
    /* Each is read, unless an operator sets it. */
    WORD_OF_ARITHMETIC,
} WordUse;

static void add_mentions(Search *search, const ShellWord *word, WordUse use)
{
    for (const char *at = word->text; *at; at++) {
        size_t length = scan_name_length(at);
        if (length == 0)
            continue;

        size_t before = (size_t)(at - word->text);
        bool is_read =
            (before > 0 && at[-1] == '$') || (before > 1 && text_starts_with(at - 2, "${"));
        bool is_set = use == WORD_OF_NAMES || is_changed_by_arithmetic(word->text, at, length);
        if (!is_read && (is_set || use == WORD_OF_CODE))
            add(search, at, (ShellSetting){.span = span_of(word), .is_doubtful = !is_set});
        at += length - 1;
    }
}

/* What a command sets there holds for the rest of the script. */
static bool sets_surely(const ShellScan *scan, const ShellPlace *place)
{
    if (scan_is_optional(scan, place) || scan_in_background(scan, place))
        return false;

    for (; place; place = scan_outer_place(scan, place)) {
        BlockKind kind = scan->blocks[place->block].kind;
        if (place->is_piped || kind == BLOCK_SUBSHELL || kind == BLOCK_SUBSTITUTION)
            return false;
    }
    return true;
}

/* `NAME=...`, `NAME+=...` or `NAME[...]=...`. */
static bool is_assignment(const char *word)
{
    const char *rest = word + scan_name_length(word);
    return rest > word && *rest && strchr("=+[", *rest) && strchr(rest, '=');
}

static void add_assignment(Search *search, const ShellWord *word, bool is_sure)
{
    if (!is_assignment(word->text))
        return;

    const char *rest = word->text + scan_name_length(word->text);
    ShellSetting setting = {.span = span_of(word)};
    if (*rest == '=') {
        setting.text = rest + 1;
        setting.is_sure = is_sure;
    }
    add(search, word->text, setting);

    ShellWord subscript = *word;
    subscript.text = *rest == '[' ? text_copy(rest, strcspn(rest, "]")) : "";
    add_mentions(search, &subscript, WORD_OF_ARITHMETIC);
}

/* The name of the variable comes from an expansion, as in `export "$name=1"`. */
static bool hides_name(const ShellWord *word)
{
    char after_name = word->text[scan_name_length(word->text)];
    return !word->literal && (after_name == '$' || after_name == '`');
}

/* `export`, `local` and the like. */
static void add_declaration(Search *search, const ShellCommand *command)
{
    const char *name = scan_command_name(command);
    bool keeps_values = text_equal(name, "export") || text_equal(name, "readonly");
    bool is_sure = sets_surely(search->scan, &command->place);

    for (size_t i = command->name + 1; i < command->count; i++) {
        const ShellWord *word = &command->words[i];
        bool makes_references = word->text[0] == '-' && strchr(word->text, 'n') && !keeps_values;

        if (makes_references)
            add_unseen(search, SIZE_MAX);
        else if (hides_name(word))
            add_unseen_command(search, command);
        else if (is_assignment(word->text))
            add_assignment(search, word, is_sure);
        else if (!keeps_values && word->text[0] != '-')
            add_mentions(search, word, WORD_OF_CODE);
    }
}

/* `read`, `unset` and the like, whose arguments up to `end` are names. */
static void add_names(Search *search, const ShellCommand *command, size_t end)
{
    for (size_t i = command->name + 1; i < end && i < command->count; i++) {
        ShellWord word = command->words[i];
        bool is_option = word.text[0] == '-';

        /* A name may be joined to its option, as in `read -raNAME`. */
        if (is_option)
            word.text += strcspn(word.text, "avp");
        if (is_option && *word.text)
            word.text++;

        if (hides_name(&word))
            add_unseen_command(search, command);
        add_mentions(search, &word, is_option ? WORD_OF_CODE : WORD_OF_NAMES);
    }
}

/* for NAME in WORD... */
static void add_loop(Search *search, const ShellCommand *command)
{
    const ShellWord *words = command->words + command->name;
    size_t count = command->count - command->name;
    if (count < 2)
        return;

    ShellSetting setting = {.span = span_of(&words[1]), .is_sure = true};
    bool has_list = count > 2 && text_equal(words[2].text, "in");
    if (!has_list)
        add(search, words[1].text, setting);

    for (size_t i = 3; i < count; i++) {
        setting.text = words[i].text;
        if (has_list)
            add(search, words[1].text, setting);
        else
            add_mentions(search, &words[i], WORD_OF_CODE);
    }
}

static void add_arguments(Search *search, const ShellCommand *command, WordUse use)
{
    bool is_let = text_equal(scan_command_name(command), "let");
    for (size_t i = command->name + 1; i < command->count; i++) {
        if (is_let && hides_name(&command->words[i]))
            add_unseen_command(search, command);
        add_mentions(search, &command->words[i], use);
    }
}

/* Shell code sees the assignments that stand before its name. */
static bool runs_shell_code(const Search *search, const char *name)
{
    static const char *const builtins[] = {"eval", "source", ".", ":", NULL};
    return text_is_among(name, builtins) || scan_defines(search->scan, name);
}

static void add_assignments(Search *search, const ShellCommand *command, const char *name)
{
    bool has_no_command = command->name == command->count || is_assignment(name);
    if (!has_no_command && (command->name == 0 || !runs_shell_code(search, name)))
        return;

    bool is_sure = has_no_command && sets_surely(search->scan, &command->place);
    size_t count = has_no_command ? command->count : command->name;
    for (size_t i = 0; i < count; i++)
        add_assignment(search, &command->words[i], is_sure);
}

static void add_command(Search *search, const ShellCommand *command)
{
    static const char *const declare[] = {"export",  "declare", "local", "readonly",
                                          "typeset", "integer", NULL};
    static const char *const take_names[] = {"read",    "getopts",   "unset", "select",
                                             "mapfile", "readarray", NULL};
    static const char *const take_code[] = {"eval",   "trap", "alias", "builtin",
                                            "coproc", "wait", NULL};

    const char *name = command->name < command->count ? command->words[command->name].text : "";
    const char *argument =
        command->name + 1 < command->count ? command->words[command->name + 1].text : "";

    add_assignments(search, command, name);
    if (scan_runs_unseen_text(command))
        add_unseen_command(search, command);

    if (text_equal(name, "for"))
        add_loop(search, command);
    else if (text_is_among(name, declare))
        add_declaration(search, command);
    else if (text_is_among(name, take_names))
        add_names(search, command, command->count);
    else if (text_equal(name, "printf") && text_starts_with(argument, "-v"))
        add_names(search, command, command->name + 3);
    else if (text_equal(name, "let") || text_equal(name, "[["))
        add_arguments(search, command, WORD_OF_ARITHMETIC);
    else if (text_is_among(name, take_code))
        add_arguments(search, command, WORD_OF_CODE);
}

static void add_arithmetic(Search *search, const char *script, const ShellVariable *variable)
{
    const char *name = script + variable->start;
    size_t length = variable->end - variable->start;
    bool has_braces = name[-1] == '{' && name[length] == '}';
    bool is_expanded = has_braces || name[-1] == '$';
    if (!is_changed_by_arithmetic(script, name, has_braces ? length + 1 : length))
        return;

    /* In `(($name = 1))`, the value is the name of the variable that is set. */
    if (is_expanded)
        add_unseen(search, SIZE_MAX);
    else if (!variable->guarded)
        add(search, name, (ShellSetting){.span = {.start = variable->start, .end = variable->end}});
}

ShellSettings settings_find(const char *script, const ShellScan *scan)
{
    Search search = {.scan = scan};
    for (size_t i = 0; i < scan->command_count; i++)
        add_command(&search, &scan->commands[i]);
    for (size_t i = 0; i < scan->variable_count; i++)
        if (scan->variables[i].in_arithmetic)
            add_arithmetic(&search, script, &scan->variables[i]);
    return search.found;
}
