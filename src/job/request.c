#include "job/request.h"

#include "util/gres.h"
#include "util/mem.h"
#include "util/shell.h"
#include "util/text.h"

#include <string.h>

static void *field_of(Request *request, const Option *option)
{
    return (char *)request + option->offset;
}

static const void *value_of(const Request *request, const Option *option)
{
    return (const char *)request + option->offset;
}

Request request_empty(void)
{
    Request request = {0};
    for (size_t i = 0; i < request_option_count; i++)
        request_clear(&request, &request_options[i]);
    return request;
}

bool request_has(const Request *request, const Option *option)
{
    return value_is_set(&option->type, value_of(request, option));
}

const Option *request_first_given(const Request *request, const Option *const *options)
{
    for (; options[1]; options++)
        if (request_has(request, options[0]))
            break;
    return options[0];
}

const Option *request_first_with(const Request *request, OptionTrait trait)
{
    for (size_t i = 0; i < request_option_count; i++) {
        const Option *option = &request_options[i];
        if (option_has_trait(option, trait) && request_has(request, option))
            return option;
    }
    return NULL;
}

bool request_set(Request *request, const Option *option, const char *text, Error *error)
{
    return value_parse(&option->type, text, field_of(request, option), error);
}

void request_clear(Request *request, const Option *option)
{
    value_clear(&option->type, field_of(request, option));
}

Strings request_texts(const Request *request, const Option *option)
{
    return value_texts(&option->type, value_of(request, option));
}

const char *request_spelling(const Request *request, const Option *option)
{
    Strings texts = request_texts(request, option);
    if (texts.count == 0 || !option->placeholder)
        return text_format("--%s", option->name);
    return text_format("--%s %s", option->name, shell_join(&texts));
}

static bool gres_has_gpus(const char *text)
{
    GresList list = gres_parse(text);
    return gres_gpu_count(&list) > 0;
}

/* The resources of a --gres that are not GPUs; NULL if there are none. */
static const char *gres_without_gpus(const char *text)
{
    Strings items = strings_split(text ? text : "", ",");
    Strings others = {0};
    for (size_t i = 0; i < items.count; i++) {
        GresList list = gres_parse(items.items[i]);
        if (!is_set(gres_gpu_count(&list)))
            strings_add(&others, items.items[i]);
    }
    return others.count > 0 ? strings_join(&others, ",") : NULL;
}

static void clear_forms(Request *request, FormOf setting)
{
    const char *gres = setting == FORM_OF_GPUS ? gres_without_gpus(request->gres) : request->gres;
    for (size_t i = 0; i < request_option_count; i++)
        if (option_form_of(&request_options[i]) == setting)
            request_clear(request, &request_options[i]);
    request->gres = gres;
}

/* Clears whatever an option of a stronger request takes the place of. */
static void make_room_for(Request *request, const Request *stronger, const Option *option)
{
    bool leaves_gpus =
        option == OPTION(gres) && text_equal(gres_without_gpus(stronger->gres), stronger->gres);

    if (option_form_of(option) != FORM_OF_NOTHING && !leaves_gpus) {
        clear_forms(request, option_form_of(option));
    } else if (option_has_trait(option, TRAIT_ADDS_UP)) {
        /* The list may be shared with the request that this one is a copy of. */
        Strings *list = field_of(request, option);
        *list = strings_copy(list);
    } else {
        request_clear(request, option);
    }
}

static void copy_option(Request *request, const Request *from, const Option *option)
{
    Strings texts = request_texts(from, option);
    Error cannot_happen;
    for (size_t i = 0; i < texts.count; i++)
        request_set(request, option, texts.items[i], &cannot_happen);
}

void request_take(Request *request, const Request *from, const Option *option)
{
    request_clear(request, option);
    copy_option(request, from, option);
}

void request_override(Request *request, const Request *stronger)
{
    if (stronger->command.count > 0 || stronger->run || stronger->batch) {
        request->command = stronger->command;
        request->payload = stronger->payload;
        request->bundled_program = stronger->bundled_program;
        request->run = NULL;
        request->batch = NULL;
    }
    if (stronger->table)
        request->rows = stronger->rows;

    for (size_t i = 0; i < request_option_count; i++)
        if (request_has(stronger, &request_options[i]))
            make_room_for(request, stronger, &request_options[i]);
    for (size_t i = 0; i < request_option_count; i++)
        copy_option(request, stronger, &request_options[i]);
}

Strings request_arguments(const Request *request)
{
    const Strings *command = &request->command;
    if (command->count == 0)
        return (Strings){0};
    return (Strings){.items = command->items + 1, .count = command->count - 1};
}

static bool resolve_payload(Request *request, Error *error)
{
    const Strings *command = &request->command;
    Strings arguments = request_arguments(request);

    const Payload *payload;
    if (!payload_find(command->items[0], &payload, error))
        return false;

    if (payload->runs_as_program)
        request->bundled_program = payload;
    else
        request->payload = payload;
    return payload_check_arguments(payload, &arguments, error);
}

const Payload *request_any_payload(const Request *request)
{
    return request->payload ? request->payload : request->bundled_program;
}

bool request_read_table(Request *request, Error *error)
{
    Sheet *rows = mem_alloc(sizeof *rows);
    if (!sheet_read(request->table, rows, error))
        return FAIL(error, STATUS_USAGE, "--table: %s", error->message);

    request->rows = rows;
    return true;
}

bool request_resolve_body(Request *request, Error *error)
{
    if (request->table && !request->rows && !request_read_table(request, error))
        return false;

    const char *program = request->command.count > 0 ? request->command.items[0] : NULL;
    if (request->run && (program || request->batch))
        return FAIL(error, STATUS_USAGE,
                    "--run takes the place of a program, but '%s' follows; quote all of the shell "
                    "text as one word",
                    text_visible(request->batch ? request->batch : program));
    if (request->run || request->batch)
        return true;

    if (!program) {
        request->payload = payload_default();
        return true;
    }
    if (program[0] == '\0')
        return FAIL(error, STATUS_USAGE, "the program's name is empty");
    if (program[0] == '@')
        return resolve_payload(request, error);
    return true;
}

bool request_starts_tasks(const Request *request, const Launcher *launcher)
{
    if (!launcher->template)
        return false;
    if (request->batch || request->script)
        return request->script_calls_run;
    return !request->run || text_mentions(request->run, "hpcgen_run");
}

bool request_overrides_binding(const Request *request)
{
    const char *options = strings_join(&request->launcher_option, " ");
    return strstr(options, "bind") || strstr(options, "affinity");
}

bool request_chooses_threads(const Request *request)
{
    return is_set(request->threads_per_core) || request->hint != HINT_UNSET;
}

bool request_wants_gpus(const Request *request)
{
    if (request->gpus > 0 || request->gpus_per_node > 0 || request->gpus_per_task > 0)
        return true;
    if (request->gres && gres_has_gpus(request->gres))
        return true;
    if (request->payload && request->payload->needs_gpus)
        return true;

    /* These say something of the job's GPUs, and so imply that it has some. */
    return request->gpu_type || is_set(request->gpu_mem) || is_set(request->cpus_per_gpu) ||
           is_set(request->mem_per_gpu) || is_set(request->ntasks_per_gpu);
}

/* Without `--` before it, a word of the command could be taken for hpcgen's own option. */
static bool needs_dashes(const Strings *command)
{
    if (command->count == 0)
        return false;
    return command->items[0][0] == '-' || strings_contain(command, "--dry-run");
}

Strings request_words(const Request *request)
{
    Strings words = {0};
    for (size_t i = 0; i < request_option_count; i++) {
        const Option *option = &request_options[i];
        Strings texts = request_texts(request, option);
        for (size_t j = 0; j < texts.count; j++) {
            strings_format(&words, "--%s", option->name);
            if (option->placeholder)
                strings_add(&words, texts.items[j]);
        }
    }

    if (needs_dashes(&request->command))
        strings_add(&words, "--");
    strings_extend(&words, &request->command);
    return words;
}
