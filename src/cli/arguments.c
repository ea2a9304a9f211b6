#include "cli/command.h"

#include "sched/header.h"
#include "util/shell.h"
#include "util/text.h"

#include <string.h>

typedef struct {
    Arguments *arguments;
    Options options;
    const Strings *words;
    size_t at;
} Parser;

static void *field_of(Arguments *arguments, const Option *option)
{
    return (option_named(option->name) == option ? (char *)&arguments->request
                                                 : (char *)arguments) +
           option->offset;
}

static bool refuse_unknown(const Parser *parser, const char *typed, Error *error)
{
    const Subcommand *command = parser->arguments->command;
    Strings names = {0};
    for (size_t i = 0; i < parser->options.count; i++)
        strings_format(&names, "--%s", parser->options.items[i]->name);
    const NativeOption *native =
        typed[1] == '-' ? native_by_name(&slurm_options_known, typed + 2) : NULL;
    const char *hint = typed[2] ? strings_suggest(&names, typed) : "";
    if (command->takes_request && native && native->role == ROLE_OTHER)
        hint = text_format("; --directive=%s%s passes it to Slurm", typed,
                           native->takes == TAKES_VALUE ? "=VALUE" : "");
    return FAIL(error, STATUS_USAGE, "unknown option '%s'%s", text_visible(typed),
                *hint ? hint : text_format("; 'hpcgen %s --help' lists them", command->name));
}

static bool take(Parser *parser, const Option *option, const char *attached, Error *error)
{
    const char *value = attached;
    if (!option->placeholder && attached)
        return FAIL(error, STATUS_USAGE, "--%s takes no value", option->name);
    if (option->placeholder && !attached) {
        value = ++parser->at < parser->words->count ? parser->words->items[parser->at] : NULL;
        /* `-J --dry-run` has lost its value, and must not submit a job of that name. */
        if (!value || (text_starts_with(value, "--") && option != OPTION(directive)))
            return FAIL(error, STATUS_USAGE, "--%s needs a value: %s", option->name,
                        option->placeholder);
    }

    /* A second one of these adds to the first. */
    const Request *request = &parser->arguments->request;
    if (option == OPTION(mail_type) && request->mail_type)
        value = text_format("%s,%s", request->mail_type, value);
    if (option == OPTION(dependency) && request->dependency)
        value = text_format("%s,%s", request->dependency, value);

    return value_parse(&option->type, value ? value : "true", field_of(parser->arguments, option),
                       error) ||
           FAIL(error, STATUS_USAGE, "--%s: %s", option->name, error->message);
}

static bool parse_option(Parser *parser, const char *word, Error *error)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    const char *typed = text_copy(word, length),
               *attached = word[length] ? word + length + (word[length] == '=') : NULL;
    for (size_t i = 0; i < parser->options.count; i++) {
        const Option *option = parser->options.items[i];
        if (is_long ? text_equal(option->name, typed + 2) : option->letter == word[1])
            return take(parser, option, attached, error);
    }
    return refuse_unknown(parser, typed, error);
}

static bool take_program(Parser *parser, bool after_dashes, Error *error)
{
    Strings rest = {parser->words->items + parser->at, parser->words->count - parser->at};
    parser->arguments->request.command = strings_copy(&rest);
    if (after_dashes || !strings_contain(&rest, "--dry-run") ||
        !text_mentions(parser->arguments->command->options, "dry-run"))
        return true;
    Strings before = {parser->words->items, parser->at}, without = {0};
    for (size_t i = 0; i < rest.count; i++)
        if (!text_equal(rest.items[i], "--dry-run"))
            strings_add(&without, rest.items[i]);
    const char *start =
        text_format("hpcgen %s %s", parser->arguments->command->name, shell_join(&before));
    return FAIL(error, STATUS_USAGE,
                "--dry-run stands after the program, so it could be hpcgen's or the program's\n"
                "  to print the script: %s --dry-run %s\n  to pass it on:       %s -- %s",
                start, shell_join(&without), start, shell_join(&rest));
}

static bool check_operands(const Arguments *arguments, Error *error)
{
    const Subcommand *command = arguments->command;
    size_t count = arguments->operands.count;
    if (arguments->help || (count >= command->fewest && count <= command->most))
        return true;
    return FAIL(error, STATUS_USAGE, "%susage: hpcgen %s %s",
                count > command->most
                    ? text_format("'%s' is not expected here\n  ",
                                  text_visible(arguments->operands.items[command->most]))
                    : "",
                command->name, command->usage);
}

bool arguments_parse(const Subcommand *command, const Strings *words, Arguments *arguments,
                     Error *error)
{
    *arguments = (Arguments){.command = command, .request = request_empty()};
    Parser parser = {arguments, command_all_options(command), words, 0};
    for (bool after_dashes = false; parser.at < words->count; parser.at++) {
        const char *word = words->items[parser.at];
        if (!after_dashes && text_equal(word, "--")) {
            after_dashes = true;
        } else if (!after_dashes && word[0] == '-' && word[1]) {
            if (!parse_option(&parser, word, error))
                return false;
        } else if (command->takes_program && arguments->operands.count == command->most) {
            return take_program(&parser, after_dashes, error);
        } else {
            strings_add(&arguments->operands, word);
        }
    }
    return check_operands(arguments, error);
}
