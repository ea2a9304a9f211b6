#include "shell/scan.h"

#include "shell/blocks.h"
#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

/* Expansions that are nested deeper are not looked into, so that the stack stays small. */
enum {
    DEEPEST_NESTING = 50,
    LONGEST_OLD_ARITHMETIC = 100
};

typedef struct {
    /* The line that ends it. */
    const char *end;
    /* It was started with `<<-`. */
    bool strips_tabs;
    /* Its end is not quoted, so the shell expands its variables. */
    bool expands;
} HereDocument;

/* Each scan_ function that takes a scanner starts at `at`, and leaves `at` after what it read.
 * Where one takes a `closer`, that is the `)` or backquote that ends the enclosing command
 * substitution, or 0 outside of any. */
typedef struct {
    const char *script;
    const char *at;
    ShellScan found;
    Nesting nesting;
    /* Here-documents whose text starts after the current line. */
    HereDocument *pending;
    size_t pending_count;
    int depth;
} Scanner;

static void scan_commands(Scanner *scanner, char closer);
static void scan_expansion(Scanner *scanner);

static size_t offset(const Scanner *scanner)
{
    return (size_t)(scanner->at - scanner->script);
}

static bool is_among(char character, const char *set)
{
    return character != '\0' && strchr(set, character);
}

static bool looking_at(const Scanner *scanner, const char *text)
{
    return *scanner->at == *text && text_starts_with(scanner->at, text);
}

/* Moves past the text, if it comes next. */
static bool skip_text(Scanner *scanner, const char *text)
{
    if (!looking_at(scanner, text))
        return false;

    scanner->at += strlen(text);
    return true;
}

static void skip_all(Scanner *scanner, const char *characters)
{
    scanner->at += strspn(scanner->at, characters);
}

/* At a backslash that has a character to escape. */
static bool at_escape(const Scanner *scanner)
{
    return scanner->at[0] == '\\' && scanner->at[1] != '\0';
}

size_t scan_name_length(const char *text)
{
    if (isdigit((unsigned char)text[0]))
        return 0;

    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* What follows the name in ${NAME:-1}, ${NAME=1} or ${NAME+set}. */
static bool starts_guard(const char *text)
{
    if (*text == ':')
        text++;
    return is_among(*text, "-=+");
}

static void scan_variable(Scanner *scanner, bool in_braces, bool in_arithmetic)
{
    size_t length = scan_name_length(scanner->at);
    if (length == 0)
        return;

    ShellVariable variable = {.start = offset(scanner), .in_arithmetic = in_arithmetic};
    scanner->at += length;
    variable.end = offset(scanner);
    variable.guarded = in_braces && starts_guard(scanner->at);
    APPEND(scanner->found.variables, scanner->found.variable_count, variable);
}

/* At `((`, or at the `[` of the older `$[...]`. In arithmetic, every name is a variable, and `<<`
 * is a shift. With a `stop`, it ends there at the latest, and its commands are not read. */
static void scan_arithmetic(Scanner *scanner, char stop)
{
    const char *brackets = *scanner->at == '[' ? "[]" : "()";
    int open_brackets = 0;

    while (*scanner->at && *scanner->at != stop) {
        if (scan_name_length(scanner->at) > 0) {
            scan_variable(scanner, scanner->at[-1] == '{', true);
            continue;
        }

        bool starts_command =
            looking_at(scanner, "`") || (looking_at(scanner, "$(") && scanner->at[2] != '(');
        if (starts_command && !stop && scanner->depth < DEEPEST_NESTING) {
            scan_expansion(scanner);
            continue;
        }

        if (*scanner->at == brackets[0])
            open_brackets++;
        else if (*scanner->at == brackets[1])
            open_brackets--;
        scanner->at++;

        if (open_brackets == 0)
            return;
    }
}

/* After `$(` or a backquote. */
static void scan_substitution(Scanner *scanner, char closer)
{
    if (scanner->depth == DEEPEST_NESTING)
        return;

    Nesting before = scanner->nesting;
    nesting_open(&scanner->nesting, BLOCK_SUBSTITUTION);
    scanner->depth++;
    scan_commands(scanner, closer);
    scanner->depth--;
    scanner->nesting = before;
}

/* Of the text in single quotes that starts here and ends on this line, with its quotes; else 0. */
static size_t single_quoted_length(const char *text)
{
    if (*text != '\'')
        return 0;

    const char *end = text + 1 + strcspn(text + 1, "'\n");
    return *end == '\'' ? (size_t)(end + 1 - text) : 0;
}

/* What follows the name in ${NAME:-"text"}, up to the closing brace. */
static void scan_to_brace(Scanner *scanner)
{
    bool in_double_quotes = false;
    /* As in ${NAME[index]} and ${NAME:offset:length}. */
    bool in_arithmetic = *scanner->at == '[';
    bool is_substring = *scanner->at == ':' && !is_among(scanner->at[1], "-=+?");

    while (*scanner->at && (*scanner->at != '}' || in_double_quotes)) {
        if (*scanner->at == ']')
            in_arithmetic = false;

        size_t single_quoted = in_double_quotes ? 0 : single_quoted_length(scanner->at);
        if (single_quoted > 0)
            scanner->at += single_quoted;
        else if (is_among(*scanner->at, "$`"))
            scan_expansion(scanner);
        else if ((in_arithmetic || is_substring) && scan_name_length(scanner->at) > 0)
            scan_variable(scanner, false, true);
        else if (skip_text(scanner, "\""))
            in_double_quotes = !in_double_quotes;
        else if (at_escape(scanner))
            scanner->at += 2;
        else
            scanner->at++;
    }
}

/* After `${`. ${#NAME} and ${!NAME} read the variable too. */
static void scan_braced_name(Scanner *scanner)
{
    if (is_among(*scanner->at, "#!"))
        scanner->at++;
    scan_variable(scanner, true, false);
}

static void scan_braced_variable(Scanner *scanner)
{
    scan_braced_name(scanner);
    if (scanner->depth < DEEPEST_NESTING) {
        scanner->depth++;
        scan_to_brace(scanner);
        scanner->depth--;
    }
    skip_text(scanner, "}");
}

/* A `$[` that is not closed nearby is more likely a part of a pattern. */
static bool at_old_arithmetic(const Scanner *scanner)
{
    if (*scanner->at != '[')
        return false;

    const char *rest = text_copy(scanner->at, strnlen(scanner->at, LONGEST_OLD_ARITHMETIC));
    return rest[strcspn(rest, "]\"'\n")] == ']';
}

/* At a `$` or a backquote. */
static void scan_expansion(Scanner *scanner)
{
    if (skip_text(scanner, "`")) {
        scan_substitution(scanner, '`');
        return;
    }

    skip_text(scanner, "$");
    if (looking_at(scanner, "((") || at_old_arithmetic(scanner))
        scan_arithmetic(scanner, '\0');
    else if (skip_text(scanner, "("))
        scan_substitution(scanner, ')');
    else if (skip_text(scanner, "{"))
        scan_braced_variable(scanner);
    else if (!skip_text(scanner, "#"))
        scan_variable(scanner, false, false);
}

/* At `'`, or at `$'`, in which a backslash escapes the next character. */
static void scan_single_quoted(Scanner *scanner, Buffer *text)
{
    bool has_escapes = skip_text(scanner, "$");
    skip_text(scanner, "'");

    while (*scanner->at && *scanner->at != '\'') {
        if (has_escapes && at_escape(scanner))
            scanner->at++;
        buffer_add_char(text, *scanner->at);
        scanner->at++;
    }
    skip_text(scanner, "'");
}

/* A backslash before a newline joins two lines, and leaves nothing. */
static void scan_escape(Scanner *scanner, Buffer *text)
{
    char escaped = scanner->at[1];
    if (escaped != '\n')
        buffer_add_char(text, escaped);
    scanner->at += 2;
}

typedef enum {
    WORD_PLAIN,
    /* An argument of `let`. */
    WORD_ARITHMETIC,
    /* What follows `=~` in a test. */
    WORD_REGEX,
} WordKind;

/* The brackets of a regular expression, or of a pattern such as `@(a|b)`, hold any character of
 * their line. `brackets` counts those that are open. */
static bool ends_word(const Scanner *scanner, const ShellWord *word, WordKind kind, int *brackets)
{
    const char *at = scanner->at;
    bool follows_operator = offset(scanner) > word->start && is_among(at[-1], "?*+@");

    if (*at == '(' && (*brackets > 0 || kind == WORD_REGEX || follows_operator))
        (*brackets)++;
    else if (*brackets == 0)
        return is_among(*at, kind == WORD_REGEX ? " \t\r\n;&)" : " \t\r\n;&|<>()");
    else if (*at == ')')
        (*brackets)--;
    return *at == '\n';
}

/* Of the characters at the start that mean nothing to the shell. */
static size_t plain_length(const char *text)
{
    static const bool is_special[UCHAR_MAX + 1] = {
        ['\0'] = true, [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true, [';'] = true,
        ['&'] = true,  ['|'] = true, ['<'] = true,  ['>'] = true,  ['('] = true,  [')'] = true,
        ['\\'] = true, ['"'] = true, ['\''] = true, ['$'] = true,  ['`'] = true};

    size_t length = 0;
    while (!is_special[(unsigned char)text[length]])
        length++;
    return length;
}

static ShellWord scan_word(Scanner *scanner, char closer, WordKind kind)
{
    ShellWord word = {.start = offset(scanner), .literal = true};
    Buffer text = {0};
    bool in_double_quotes = false;
    int brackets = 0;

    while (*scanner->at) {
        const char *start = scanner->at;
        bool closes_backquote = *start == '`' && closer == '`';
        if (!in_double_quotes && (closes_backquote || ends_word(scanner, &word, kind, &brackets)))
            break;

        if (at_escape(scanner)) {
            scan_escape(scanner, &text);
        } else if (skip_text(scanner, "\"")) {
            in_double_quotes = !in_double_quotes;
        } else if (!in_double_quotes && (*start == '\'' || looking_at(scanner, "$'"))) {
            scan_single_quoted(scanner, &text);
        } else if (*start == '$' || *start == '`') {
            scan_expansion(scanner);
            buffer_add_bytes(&text, start, (size_t)(scanner->at - start));
            word.literal = false;
        } else if (kind == WORD_ARITHMETIC && scan_name_length(start) > 0) {
            scan_variable(scanner, false, true);
            buffer_add_bytes(&text, start, (size_t)(scanner->at - start));
        } else {
            scanner->at += 1 + (kind == WORD_ARITHMETIC ? 0 : plain_length(start + 1));
            buffer_add_bytes(&text, start, (size_t)(scanner->at - start));
        }
    }

    word.end = offset(scanner);
    word.text = buffer_text(&text);
    return word;
}

static bool line_equals(const char *line, const char *text)
{
    size_t length = strcspn(line, "\n");
    if (length > 0 && line[length - 1] == '\r')
        length--;
    return length == strlen(text) && text_starts_with(line, text);
}

/* After a `$` in a here-document. Stops at the end of the line. */
static void scan_variables_of_expansion(Scanner *scanner)
{
    bool has_braces = skip_text(scanner, "{");
    if (has_braces)
        scan_braced_name(scanner);

    if (has_braces ? *scanner->at == '[' : looking_at(scanner, "(("))
        scan_arithmetic(scanner, '\n');
    else if (!has_braces)
        scan_variable(scanner, false, false);
}

/* Stops at the end of the line. */
static void scan_variables_of_line(Scanner *scanner)
{
    while (*scanner->at && *scanner->at != '\n') {
        if (at_escape(scanner) && scanner->at[1] != '\n')
            scanner->at += 2;
        else if (skip_text(scanner, "$"))
            scan_variables_of_expansion(scanner);
        else
            scanner->at++;
    }
}

static void skip_here_document(Scanner *scanner, const HereDocument *document)
{
    while (*scanner->at) {
        if (document->strips_tabs)
            skip_all(scanner, "\t");

        bool is_last = line_equals(scanner->at, document->end);
        if (document->expands && !is_last)
            scan_variables_of_line(scanner);
        scanner->at += strcspn(scanner->at, "\n");
        skip_text(scanner, "\n");
        if (is_last)
            return;
    }
}

static void skip_pending_here_documents(Scanner *scanner)
{
    for (size_t i = 0; i < scanner->pending_count; i++) {
        ShellSpan text = {.start = offset(scanner)};
        skip_here_document(scanner, &scanner->pending[i]);
        text.end = offset(scanner);
        APPEND(scanner->found.documents, scanner->found.document_count, text);
    }
    scanner->pending_count = 0;
}

/* At `<`, `>`, `&>`, or the likes of `2>`. */
static bool at_redirection(const Scanner *scanner)
{
    const char *at = scanner->at;
    if (isdigit((unsigned char)*at))
        at++;
    return *at == '<' || *at == '>' || looking_at(scanner, "&>");
}

/* At `<(` or `>(`, which start a word. */
static bool at_process_substitution(const Scanner *scanner)
{
    return looking_at(scanner, "<(") || looking_at(scanner, ">(");
}

static ShellWord scan_process_substitution(Scanner *scanner)
{
    ShellWord word = {.start = offset(scanner)};
    scanner->at += strlen("<(");
    scan_substitution(scanner, ')');

    word.end = offset(scanner);
    word.text = text_copy(scanner->script + word.start, word.end - word.start);
    return word;
}

/* The target of a redirection is not one of the command's words. */
static void scan_redirection(Scanner *scanner, char closer)
{
    if (looking_at(scanner, "<") || looking_at(scanner, "0<"))
        nesting_redirect_input(&scanner->nesting);
    if (looking_at(scanner, "<") && !looking_at(scanner, "<<"))
        APPEND(scanner->found.inputs, scanner->found.input_count, offset(scanner));
    skip_text(scanner, "1");
    if (looking_at(scanner, "&>") || (looking_at(scanner, ">") && !looking_at(scanner, ">&2")))
        nesting_redirect_output(&scanner->nesting);
    if (isdigit((unsigned char)*scanner->at))
        scanner->at++;

    bool is_here_document = looking_at(scanner, "<<") && !looking_at(scanner, "<<<");
    skip_all(scanner, "<>&|");

    HereDocument document = {0};
    if (is_here_document)
        document.strips_tabs = skip_text(scanner, "-");

    skip_all(scanner, " \t");
    ShellWord target = at_process_substitution(scanner) ? scan_process_substitution(scanner)
                                                        : scan_word(scanner, closer, WORD_PLAIN);

    if (is_here_document) {
        document.end = target.text;
        document.expands = strlen(target.text) == target.end - target.start;
        APPEND(scanner->pending, scanner->pending_count, document);
    }
}

/* A closing backquote ends a comment too, which a closing bracket does not. */
static void scan_comment(Scanner *scanner, char closer)
{
    ShellSpan comment = {.start = offset(scanner)};
    scanner->at += strcspn(scanner->at, closer == '`' ? "\n`" : "\n");
    comment.end = offset(scanner);
    APPEND(scanner->found.comments, scanner->found.comment_count, comment);
}

static bool is_assignment(const char *word)
{
    size_t length = scan_name_length(word);
    return length > 0 && word[length] == '=';
}

/* A keyword, or a command that runs the rest of its words as another command. */
static bool introduces_command(const char *word)
{
    static const char *const introducers[] = {
        "if",   "then", "else",    "elif",  "while", "until",         "do",     "!",       "{",
        "time", "exec", "command", "nohup", "env",   "/usr/bin/time", "stdbuf", "timeout",
    };

    for (size_t i = 0; i < COUNT_OF(introducers); i++)
        if (word[0] == introducers[i][0] && text_equal(word, introducers[i]))
            return true;
    return false;
}

static bool precedes_name(const ShellCommand *command, size_t index)
{
    const char *word = command->words[index].text;
    if (is_assignment(word) || introduces_command(word))
        return true;

    if (index == 0)
        return false;

    /* What stands between them in `time -p a`, `stdbuf -oL -eL a` and `timeout 1h a`. */
    const char *before = command->words[index - 1].text;
    if (text_equal(before, "timeout"))
        return word[0] != '-';
    bool takes_options = text_ends_with(before, "time") || text_equal(before, "stdbuf");
    return word[0] == '-' && (takes_options || before[0] == '-');
}

/* Adds the command to those found, unless it is empty, and empties it. */
static void end_command(Scanner *scanner, ShellCommand *command)
{
    command->place = nesting_end_command(&scanner->nesting, scanner->at, command->count == 0);
    if (command->count > 0)
        APPEND(scanner->found.commands, scanner->found.command_count, *command);
    *command = (ShellCommand){0};
}

/* At the `(` of `NAME()`, of `NAME=(`, of a pattern or of a subshell. */
static void scan_opening_bracket(Scanner *scanner, int *subshells)
{
    Nesting *nesting = &scanner->nesting;
    const ShellScan *found = &scanner->found;
    bool starts_array = offset(scanner) > 0 && scanner->at[-1] == '=';
    scanner->at++;

    const char *next = scanner->at + strspn(scanner->at, " \t");
    if (*next == ')' && !starts_array && found->command_count > 0) {
        const ShellCommand *last = &found->commands[found->command_count - 1];
        nesting->function = last->words[last->count - 1].text;
        scanner->at = next + 1;
    } else if (!nesting->expects_pattern) {
        (*subshells)++;
        nesting_open(nesting, starts_array ? BLOCK_ARRAY : BLOCK_SUBSHELL);
    }
}

static void scan_closing_bracket(Scanner *scanner, int *subshells)
{
    Nesting *nesting = &scanner->nesting;
    scanner->at++;

    if (nesting->expects_pattern) {
        nesting->expects_pattern = false;
    } else if (*subshells > 0) {
        (*subshells)--;
        bool is_array = scanner->found.blocks[nesting->next.block].kind == BLOCK_ARRAY;
        nesting_close(nesting, is_array ? BLOCK_ARRAY : BLOCK_SUBSHELL);
    }
}

/* At a character that ends a command. `subshells` counts the brackets that are open. */
static void scan_separator(Scanner *scanner, int *subshells)
{
    if (skip_text(scanner, "\n"))
        skip_pending_here_documents(scanner);
    else if (looking_at(scanner, "("))
        scan_opening_bracket(scanner, subshells);
    else if (looking_at(scanner, ")"))
        scan_closing_bracket(scanner, subshells);
    else if (skip_text(scanner, ";;&") || skip_text(scanner, ";;") || skip_text(scanner, ";&"))
        nesting_end_branch(&scanner->nesting);
    else if (!skip_text(scanner, "&&") && !skip_text(scanner, "||") && !skip_text(scanner, "|&"))
        scanner->at++;
}

/* Returns whether the shell knows keywords in the place of the next word. */
static bool add_word(Scanner *scanner, ShellCommand *command, ShellWord word, bool may_be_keyword)
{
    APPEND(command->words, command->count, word);
    if (command->name == command->count - 1 && precedes_name(command, command->name))
        command->name++;

    /* The body may start on the same line. */
    if (command->count == 2 && text_equal(command->words[0].text, "function")) {
        end_command(scanner, command);
        scanner->nesting.function = word.text;
        return true;
    }

    bool is_quoted = word.end - word.start != strlen(word.text);
    return may_be_keyword && !is_quoted && nesting_read_keyword(&scanner->nesting, word.text);
}

static bool is_named(const ShellCommand *command, const char *name)
{
    return command->name < command->count && command->words[command->name].text[0] == name[0] &&
           text_equal(command->words[command->name].text, name);
}

static WordKind kind_of_next_word(const ShellCommand *command)
{
    const char *last = command->count > 0 ? command->words[command->count - 1].text : "";
    if (last[0] == '=' && text_equal(last, "=~"))
        return WORD_REGEX;
    return is_named(command, "let") ? WORD_ARITHMETIC : WORD_PLAIN;
}

static void skip_blanks(Scanner *scanner)
{
    skip_all(scanner, " \t\r");
    while (skip_text(scanner, "\\\n"))
        skip_all(scanner, " \t\r");
}

static void scan_commands(Scanner *scanner, char closer)
{
    ShellCommand command = {0};
    int subshells = 0;
    bool may_be_keyword = true;

    for (skip_blanks(scanner); *scanner->at; skip_blanks(scanner)) {
        char next = *scanner->at;
        bool closes_subshell = next == ')' && (subshells > 0 || scanner->nesting.expects_pattern);
        if (next == closer && !closes_subshell) {
            end_command(scanner, &command);
            scanner->at++;
            return;
        }

        WordKind kind = kind_of_next_word(&command);
        if (next == '#') {
            scan_comment(scanner, closer);
        } else if (kind == WORD_REGEX && is_among(next, "(<>|")) {
            add_word(scanner, &command, scan_word(scanner, closer, kind), false);
        } else if (looking_at(scanner, "((")) {
            scan_arithmetic(scanner, '\0');
            may_be_keyword = true;
            /* `do` may follow with no separator. */
            if (is_named(&command, "for"))
                end_command(scanner, &command);
        } else if (at_process_substitution(scanner)) {
            may_be_keyword = add_word(scanner, &command, scan_process_substitution(scanner), false);
        } else if (at_redirection(scanner)) {
            scan_redirection(scanner, closer);
        } else if (is_among(next, "\n;&|()")) {
            end_command(scanner, &command);
            scan_separator(scanner, &subshells);
            may_be_keyword = true;
        } else {
            ShellWord word = scan_word(scanner, closer, kind);
            may_be_keyword = add_word(scanner, &command, word, may_be_keyword);
        }
    }

    end_command(scanner, &command);
}

ShellScan scan_script(const char *script)
{
    Scanner scanner = {.script = script, .at = script};
    scanner.nesting = nesting_start(&scanner.found);
    scan_commands(&scanner, '\0');
    strings_sort(&scanner.found.functions);
    return scanner.found;
}
