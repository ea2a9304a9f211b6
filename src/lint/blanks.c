/* Blanks that were copied from documentation or from a template, and were not filled in. */
#include "lint/checks.h"

#include "lint/commands.h"
#include "util/file.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    /* Between the brackets of `<your input file>`. */
    LONGEST_BLANK = 60
};

static bool starts_with_any_case(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

/* `{{name}}`, `{name}`, `@NAME@`, `%%name%%` or `__NAME__`, which a program was to replace. */
static bool is_template_field(const char *value)
{
    static const char *const marks[][2] = {{"{", "}"}, {"@", "@"}, {"%%", "%%"}, {"__", "__"}};

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_starts_with(value, marks[i][0]) && text_ends_with(value, marks[i][1]))
            return strpbrk(value, LETTERS) != NULL;
    return false;
}

static bool is_bracketed(const char *value)
{
    return (value[0] == '<' || value[0] == '[') && isalpha((unsigned char)value[1]);
}

/* `your_account` or `yourNetID`, but not a name such as `youri`. */
static bool says_your(const char *value)
{
    static const char *const things[] = {"acc",   "addr", "adr",  "alloc", "email", "group",
                                         "id",    "mail", "name", "net",   "part",  "proj",
                                         "queue", "user", "qos",  "bank",  NULL};
    const char *your = strcasestr(value, "your");
    if (!your || (your > value && isalpha((unsigned char)your[-1])))
        return false;

    const char *rest = your + strlen("your");
    for (const char *const *thing = things; *thing; thing++)
        if (starts_with_any_case(rest, *thing))
            return true;
    return !islower((unsigned char)*rest);
}

/* Its words ask the reader to write something else. */
static bool asks_to_be_replaced(const char *value)
{
    static const char *const signs[] = {"xxx",        "changeme", "change_me", "change-me", "fixme",
                                        "replace_me", "_here",    "-here",     "???",       NULL};
    return has_any_part(value, signs) || says_your(value);
}

/* It only says what kind of thing belongs there, as in `--account=project_id`. */
static bool names_its_kind(const char *value)
{
    static const char *const kinds[] = {"account", "project", "allocation", "partition", "email",
                                        "mail",    "bank",    "queue",      NULL};
    static const char *const endings[] = {"", "id", "name", "code", "number", "address", NULL};

    char *letters = text_replace(text_replace(value, "_", ""), "-", "");
    for (char *at = letters; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (text_starts_with(letters, "my"))
        letters += strlen("my");

    for (const char *const *kind = kinds; *kind; kind++)
        if (text_starts_with(letters, *kind) && text_is_among(letters + strlen(*kind), endings))
            return true;
    return false;
}

static bool is_blank_address(const char *value)
{
    static const char *const nobody[] = {"user", "username", "name", "netid", "example", NULL};

    /* A real address may stand in angle brackets. */
    const char *at_sign = strchr(value, '@');
    if (value[0] == '<' && at_sign && strchr(value, '>') > at_sign)
        value++;

    const char *user = text_copy(value, strcspn(value, "@"));
    return is_bracketed(value) || is_template_field(value) || asks_to_be_replaced(value) ||
           names_its_kind(user) || text_is_among(user, nobody);
}

static bool is_blank_path(const char *value)
{
    const char *bracket = strchr(value, '<');
    return (bracket && is_bracketed(bracket)) || strcasestr(value, "path/to/") ||
           strcasestr(value, "/your/") || strcasestr(value, "/your_");
}

static void report_blank(Lint *lint, const Directive *directive, Severity severity)
{
    lint_report(lint, "placeholder", severity, directive->value_at,
                "this %s a placeholder; write your own %s", severity == ERROR ? "is" : "looks like",
                directive->option->name);
}

void check_placeholder(Lint *lint, const Directive *directive)
{
    const char *value = directive->value;
    if (!value || directive_has_expansion(value))
        return;

    const Option *option = import_option(directive);
    bool must_exist = option == OPTION(account) || option == OPTION(partition) ||
                      option == OPTION(qos) || option == OPTION(reservation);
    bool is_path = option == OPTION(output) || option == OPTION(error) || option == OPTION(chdir);
    /* Square brackets belong to the language of constraints. */
    bool takes_names = must_exist || (option == OPTION(constraint) && value[0] != '[');

    if (takes_names && (is_bracketed(value) || is_template_field(value)))
        report_blank(lint, directive, ERROR);
    else if ((must_exist && (asks_to_be_replaced(value) || names_its_kind(value))) ||
             (option == OPTION(mail_user) && is_blank_address(value)) ||
             (option == OPTION(job_name) && value[0] == '<' && is_bracketed(value)) ||
             (is_path && is_blank_path(value)))
        report_blank(lint, directive, WARNING);
}

/* The length of `<name>` or `<your file>`, with its brackets; 0 if the text starts otherwise. */
static size_t blank_length(const char *text)
{
    if (!isalpha((unsigned char)text[1]))
        return 0;

    size_t length = 1;
    while (length < LONGEST_BLANK && (isalnum((unsigned char)text[length]) ||
                                      (text[length] && strchr("_-/. ", text[length]))))
        length++;
    return text[length] == '>' && text[length - 1] != ' ' ? length + 1 : 0;
}

/* People keep a run's output in its script, and Python's has lines that end `in <module>`. */
static bool is_in_traceback(const Lint *lint, size_t offset)
{
    size_t length = strlen(", in ");
    return offset >= length && text_starts_with(lint->text + offset - length, ", in ");
}

/* To the shell, the brackets are two redirections, and `prog <in> out` may be meant as that. */
static void check_bracketed_blank(Lint *lint, size_t offset)
{
    const char *start = lint->text + offset;
    size_t length = blank_length(start);
    if (length == 0 || is_in_traceback(lint, offset))
        return;

    const char *blank = text_copy(start, length);
    const char *after = start + length;
    const char *target = after + strspn(after, " \t\r");
    char next = *target;
    /* `>|` and `<(` are operators. */
    bool is_operator = (*after == '|' && after[1] != '|') || text_starts_with(target, "<(");
    bool lacks_target = !next || (strchr("\n;|#<)", next) && !is_operator);
    bool follows_equals = offset > 0 && start[-1] == '=';
    bool is_in_path = *after == '/' || (offset > 0 && start[-1] == '/');
    bool is_phrase =
        strchr(blank, ' ') && !strchr(blank, '.') && !isdigit((unsigned char)after[-2]);

    if (lacks_target || follows_equals || is_in_path || is_phrase || says_your(blank) ||
        strcasestr(blank, "path") || next == '-')
        lint_report(
            lint, "unfilled-blank", lacks_target ? ERROR : WARNING, lint_position(lint, offset),
            "%s is a placeholder, which the shell takes for redirections; fill it in", blank);
}

/* With a comma, braces are the shell's own. */
static void check_blank_name(Lint *lint, const ShellCommand *command)
{
    const char *name = command_argument(command, 0);
    if (strchr("{@%", name[0]) && is_template_field(name) && !strchr(name, ',') &&
        !command->place.is_text)
        lint_report(lint, "unfilled-blank", WARNING, command_position(lint, command),
                    "%s looks like a template's field, and is no command; fill it in", name);
}

void check_body_blanks(Lint *lint)
{
    /* Without that line, the text may be in any language. */
    if (!text_starts_with(lint->text, "#!"))
        return;

    for (size_t i = 0; i < lint->scan.input_count; i++)
        check_bracketed_blank(lint, lint->scan.inputs[i]);

    for (size_t i = 0; i < lint->scan.command_count; i++)
        check_blank_name(lint, &lint->scan.commands[i]);
}
