/* Each shell gets a few lines that ask `hpcgen complete` for the candidates. */
#include "cli/command.h"
#include "cli/print.h"
#include "site/catalog.h"
#include "store/store.h"
#include "util/embedded.h"

#include <string.h>

/* What the words before the cursor have said so far. */
typedef struct {
    Strings operands;
    /* The option whose value comes next, or NULL. */
    const Option *awaiting_value;
} Typed;

static int run_completion(Arguments *arguments)
{
    const char *shell = arguments->operands.items[0];
    const char *code = embedded_text(text_format("templates/completion/hpcgen.%s", shell));
    if (!code) {
        Error error = {.status = STATUS_USAGE,
                       .message = "there is completion for bash, zsh and fish"};
        return print_error(&error);
    }

    fputs(code, stdout);
    return STATUS_OK;
}

static Strings target_names(void)
{
    Strings targets = STRINGS(HERE);
    Catalog catalog;
    Error ignored;
    if (!catalog_open(&catalog, &ignored))
        return targets;

    Strings names = catalog_site_names(&catalog);
    for (size_t i = 0; i < names.count; i++) {
        const Site *site;
        if (catalog_load(&catalog, names.items[i], &site, &ignored))
            site_add_target_names(site, &targets);
    }
    return targets;
}

static Strings partition_names(const char *target_name)
{
    Catalog catalog;
    Target target;
    Error ignored;
    if (!catalog_open(&catalog, &ignored) ||
        !catalog_find(&catalog, target_name, &target, &ignored))
        return (Strings){0};

    return site_partition_names(target.site);
}

static Strings job_names(void)
{
    Jobs jobs = {0};
    Error ignored;
    store_list(false, &jobs, &ignored);

    Strings names = STRINGS("last");
    for (size_t i = 0; i < jobs.count; i++)
        if (jobs.items[i]->id)
            strings_add(&names, jobs.items[i]->id);
    return names;
}

static Strings option_values(const Option *option, const Strings *operands)
{
    if (option == OPTION(partition) && operands->count > 0)
        return partition_names(operands->items[0]);
    if (text_equal(option->placeholder, "TARGET"))
        return target_names();
    return value_choices(&option->type);
}

static Strings operand_values(const Subcommand *command, const Strings *operands)
{
    if (command->operands == OPERANDS_TARGET && operands->count == 0)
        return target_names();
    if (command->operands == OPERANDS_JOBS)
        return job_names();
    if (command == &help_command)
        return command_next_words("");
    if (command == &completion_command)
        return STRINGS("bash", "zsh", "fish");
    return (Strings){0};
}

/* Unlike arguments_parse, this accepts a line that is unfinished or wrong. */
static Typed read_typed(const Options *options, const Strings *words)
{
    Typed typed = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];

        if (typed.awaiting_value) {
            /* bash splits --option=value into three words. */
            if (!text_equal(word, "="))
                typed.awaiting_value = NULL;
        } else if (word[0] == '-') {
            const Option *option = options_find(options, word);
            if (option && option->placeholder)
                typed.awaiting_value = option;
        } else {
            strings_add(&typed.operands, word);
        }
    }
    return typed;
}

/* `words` are those between the command's name and the word at the cursor. */
static Strings candidates_for(const Subcommand *command, const Strings *words, const char *partial)
{
    Options options = command_all_options(command);
    Typed typed = read_typed(&options, words);

    bool is_program_argument = command->takes_program && typed.operands.count > command->most;
    if (is_program_argument)
        return (Strings){0};

    if (typed.awaiting_value)
        return option_values(typed.awaiting_value, &typed.operands);
    if (partial[0] == '@' && command->takes_program)
        return payload_names();
    if (partial[0] == '-')
        return options_long_names(&options);
    return operand_values(command, &typed.operands);
}

/* With no candidates, the shell offers files. */
static Strings candidates(const Strings *before, const char *partial)
{
    if (before->count == 0)
        return command_next_words("");

    const Subcommand *command;
    size_t used;
    Error ignored;
    if (!command_find(before, &command, &used, &ignored))
        return command_next_words(text_format("%s ", before->items[0]));

    Strings words = strings_slice(before, used, before->count);
    return candidates_for(command, &words, partial);
}

static int run_complete(Arguments *arguments)
{
    const Strings *words = &arguments->operands;
    Strings before = strings_slice(words, 0, words->count - 1);
    const char *partial = words->items[words->count - 1];

    Strings all = candidates(&before, partial);
    strings_sort(&all);

    for (size_t i = 0; i < all.count; i++) {
        bool is_repeat = i > 0 && text_equal(all.items[i], all.items[i - 1]);
        if (!is_repeat && text_starts_with(all.items[i], partial))
            puts(all.items[i]);
    }
    return STATUS_OK;
}

const Subcommand completion_command = {
    .name = "completion",
    .usage = "bash|zsh|fish",
    .summary = "Print the code that gives your shell tab completion for hpcgen.",
    .examples = "source <(hpcgen completion bash)",
    .operands = OPERANDS_WORDS,
    .fewest = 1,
    .most = 1,
    .run = run_completion,
};

const Subcommand complete_command = {
    .name = "complete",
    .usage = "-- WORD... PARTIAL",
    .operands = OPERANDS_WORDS,
    .fewest = 1,
    .most = SIZE_MAX,
    .run = run_complete,
};
