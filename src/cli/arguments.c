/* Parses the words after a command's name. */
#include "cli/command.h"

#include "cli/option_hints.h"
#include "cli/target.h"
#include "util/mem.h"
#include "util/shell.h"
#include "util/text.h"

#include <string.h>

typedef struct {
    Arguments *arguments;
    Options options;
    const Strings *words;
    /* The index of the word that is being read. */
    size_t at;
    /* A `--` has been read, so no later word is an option. */
    bool after_dashes;
} Parser;

static void *field_of(Arguments *arguments, const Option *option)
{
    bool is_request_option = option_named(option->name) == option;
    if (is_request_option)
        return (char *)&arguments->request + option->offset;
    return (char *)arguments + option->offset;
}

/* Takes the next word as the option's value. */
static bool read_next_value(Parser *parser, const Option *option, const char **value, Error *error)
{
    parser->at++;
    const char *word = parser->at < parser->words->count ? parser->words->items[parser->at] : NULL;

    bool takes_option = option == OPTION(directive) || option == OPTION(launcher_option);

    /* `-J --dry-run` has lost its value, and must not submit a job of that name. */
    bool is_another_option = word && text_starts_with(word, "--") && !takes_option;
    if (!word || is_another_option)
        return FAIL(error, STATUS_USAGE, "--%s needs a value: %s", option->name,
                    option->placeholder);

    *value = word;
    return true;
}

/* `attached` is the value that stands in the option's own word, or NULL. */
static bool read_value(Parser *parser, const Option *option, const char *attached,
                       const char **value, Error *error)
{
    bool is_flag = !option->placeholder;
    if (is_flag && attached)
        return FAIL(error, STATUS_USAGE, "--%s takes no value", option->name);
    if (!is_flag && !attached)
        return read_next_value(parser, option, value, error);

    *value = is_flag ? "true" : attached;
    return true;
}

/* These two options are lists with commas, so a second one adds to the first. */
static const char *joined_to_earlier(const Request *request, const Option *option,
                                     const char *value)
{
    if (option == OPTION(mail_type) && request->mail_type)
        return text_format("%s,%s", request->mail_type, value);
    if (option == OPTION(dependency) && request->dependency)
        return text_format("%s,%s", request->dependency, value);
    return value;
}

/* Of a number of GPUs written as TYPE:N, keeps the type and returns N. Otherwise `value`. */
static const char *take_gpu_type(Request *request, const Option *option, const char *value)
{
    bool counts_gpus = option == OPTION(gpus) || option == OPTION(gpus_per_node) ||
                       option == OPTION(gpus_per_task);
    const char *colon = strchr(value, ':');
    if (!counts_gpus || !colon)
        return value;

    const char *type = text_copy(value, (size_t)(colon - value));
    Number count;
    if (!text_is_word(type, "_.-") || !count_parse(colon + 1, &count))
        return value;

    request->gpu_type = type;
    return colon + 1;
}

/* For a value in a form that hpcgen does not take. Otherwise "". */
static const char *value_hint(const Option *option, const char *value)
{
    Number count;
    Strings ends = strings_split(value, "-");
    if (option == OPTION(nodes) && ends.count == 2 && count_parse(ends.items[0], &count))
        return text_format("; the script is made for one size, so choose one, such as --nodes %lld",
                           count);
    if (option == OPTION(mem) && text_ends_with(value, "%"))
        return "; 0 asks for all of a node's memory, and 'hpcgen show TARGET' says how much that "
               "is";
    return "";
}

/* The word is `--name`, `--name=VALUE`, `-x`, `-xVALUE` or `-x=VALUE`. */
static bool parse_option(Parser *parser, const char *word, Error *error)
{
    size_t length = text_starts_with(word, "--") ? strcspn(word, "=") : strlen("-x");
    const char *typed = text_copy(word, length);
    const Option *option = options_find(&parser->options, typed);
    if (!option)
        return FAIL(error, STATUS_USAGE, "unknown option '%s'%s", text_visible(typed),
                    option_hint(parser->arguments->command, typed, word));

    const char *attached = NULL;
    if (word[length] == '=')
        attached = word + length + 1;
    else if (word[length] != '\0')
        attached = word + length;

    const char *value;
    if (!read_value(parser, option, attached, &value, error))
        return false;
    value = joined_to_earlier(&parser->arguments->request, option, value);
    value = take_gpu_type(&parser->arguments->request, option, value);

    if (!value_parse(&option->type, value, field_of(parser->arguments, option), error))
        return FAIL(error, STATUS_USAGE, "--%s: %s%s", option->name, error->message,
                    value_hint(option, value));
    return true;
}

static bool refuse_late_dry_run(const Parser *parser, const Strings *program, Error *error)
{
    Strings without_it = {0};
    for (size_t i = 0; i < program->count; i++)
        if (!text_equal(program->items[i], "--dry-run"))
            strings_add(&without_it, program->items[i]);

    Strings before = strings_slice(parser->words, 0, parser->at);
    const char *start =
        text_format("hpcgen %s %s", parser->arguments->command->name, shell_join(&before));

    return FAIL(error, STATUS_USAGE,
                "--dry-run stands after the program, so it could be hpcgen's or the program's\n"
                "  to print the script: %s --dry-run %s\n"
                "  to pass it on:       %s -- %s",
                start, shell_join(&without_it), start, shell_join(program));
}

/* All the words that are left are the program and its arguments. */
static bool take_program(Parser *parser, Error *error)
{
    Arguments *arguments = parser->arguments;
    Strings program = strings_slice(parser->words, parser->at, parser->words->count);
    arguments->request.command = program;
    arguments->has_undashed_program = !parser->after_dashes;

    /* Passing it on in silence would submit a job that the user may only have wanted to see. */
    bool has_late_dry_run = !parser->after_dashes && strings_contain(&program, "--dry-run");
    if (has_late_dry_run && command_takes_option(arguments->command, "dry-run"))
        return refuse_late_dry_run(parser, &program, error);
    return true;
}

/* TARGET may be left out before a file to run, and then is `here`. */
static bool starts_program(Arguments *arguments, const char *word)
{
    const Subcommand *command = arguments->command;
    Strings *operands = &arguments->operands;
    if (!command->takes_program)
        return false;

    if (command->operands == OPERANDS_TARGET && operands->count == 0 && target_is_program(word))
        strings_add(operands, HERE);
    return operands->count == command->most;
}

/* The same holds where an option says what to run. */
static void imply_target(Arguments *arguments)
{
    const Request *request = &arguments->request;
    const Subcommand *command = arguments->command;
    bool lacks_target = command->operands == OPERANDS_TARGET && arguments->operands.count == 0;

    if (command->takes_program && lacks_target && (request->run || request->batch))
        strings_add(&arguments->operands, HERE);
}

static bool check_operands(const Arguments *arguments, Error *error)
{
    const Subcommand *command = arguments->command;
    const Strings *operands = &arguments->operands;
    if (arguments->help)
        return true;

    if (operands->count < command->fewest)
        return FAIL(error, STATUS_USAGE,
                    "usage: hpcgen %s %s\n  'hpcgen help %s' explains it, with examples",
                    command->name, command->usage, command->name);
    if (operands->count > command->most)
        return FAIL(error, STATUS_USAGE, "'%s' is not expected here\n  usage: hpcgen %s %s",
                    text_visible(operands->items[command->most]), command->name, command->usage);
    return true;
}

bool arguments_parse(const Subcommand *command, const Strings *words, Arguments *arguments,
                     Error *error)
{
    *arguments = (Arguments){.command = command, .request = request_empty()};
    Parser parser = {
        .arguments = arguments, .options = command_all_options(command), .words = words};

    for (; parser.at < words->count; parser.at++) {
        const char *word = words->items[parser.at];
        /* A lone `-` is an operand: it stands for stdin. */
        bool is_option = !parser.after_dashes && word[0] == '-' && word[1] != '\0';

        if (is_option && text_equal(word, "--")) {
            parser.after_dashes = true;
        } else if (is_option) {
            if (!parse_option(&parser, word, error))
                return false;
        } else if (starts_program(arguments, word)) {
            return take_program(&parser, error);
        } else {
            strings_add(&arguments->operands, word);
        }
    }

    imply_target(arguments);
    return check_operands(arguments, error);
}
