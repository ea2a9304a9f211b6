#include "cli/option_hints.h"

#include "sched/reader.h"
#include "sched/scheduler.h"
#include "util/mem.h"
#include "util/shell.h"
#include "util/text.h"

#include <string.h>

/* Options that people bring from the schedulers' own commands. */
static const struct {
    const char *name;
    const char *hint;
} habits[] = {
    {"--wrap", "--run 'TEXT' runs shell code in place of a program"},
    {"--test-only",
     "'hpcgen submit --dry-run' checks the job against the site's profile, and submits nothing"},
    {"--export",
     "--env NAME=VALUE sets a variable, and --directive=--export=NONE leaves out your shell's"},
    {"--mpi", "--launcher-option=--mpi=VALUE passes it to the launcher"},
    {"--cpu-bind", "--launcher-option=--cpu-bind=VALUE passes it to the launcher"},
};

static bool is_long(const char *name)
{
    return text_starts_with(name, "--");
}

static const char *list_hint(const Subcommand *command)
{
    return text_format("; 'hpcgen %s --help' lists them", command->name);
}

static const NativeOption *find_native(const Scheduler *scheduler, const char *name)
{
    if (!scheduler->reader || !scheduler_has_queue(scheduler))
        return NULL;

    const NativeOptions *options = scheduler->reader->options;
    if (is_long(name))
        return native_by_name(options, name + strlen("--"));
    return native_by_letter(options, name[1]);
}

static const char *directive_hint(const Scheduler *scheduler, const NativeOption *native,
                                  const char *word)
{
    const char *attached = is_long(word) ? strchr(word, '=') : NULL;
    const char *value = native->takes == TAKES_VALUE ? "=VALUE" : "";
    const char *option =
        text_format("--directive=--%s%s", native->name, attached ? attached : value);
    return text_format("; %s passes it to %s", shell_quote(option), scheduler->title);
}

/* NULL if there is nothing to say but that the command lacks it. */
static const char *native_hint(const Subcommand *command, const Scheduler *scheduler,
                               const NativeOption *native, const char *word)
{
    const char *own_name = native_request_name(native);
    Options options = command_all_options(command);
    if (own_name && options_find(&options, text_format("--%s", own_name)))
        return text_format("; write --%s", own_name);

    if (native->role == ROLE_OTHER)
        return directive_hint(scheduler, native, word);
    if (native->role == ROLE_RESHAPES)
        return "; it would change the size or place that hpcgen checks, so leave it out, or put it "
               "in the header of a job script of your own";
    return NULL;
}

/* The one name that starts with these letters, which may be an abbreviation; or NULL. */
static const char *only_completion(const Strings *names, const char *start)
{
    Strings longer = {0};
    for (size_t i = 0; i < names->count; i++)
        if (text_starts_with(names->items[i], start))
            strings_add(&longer, names->items[i]);
    return longer.count == 1 ? longer.items[0] : NULL;
}

static const char *spelling_hint(const Subcommand *command, const char *name)
{
    /* One letter is too little to guess from. */
    if (!is_long(name))
        return list_hint(command);

    Options options = command_all_options(command);
    Strings names = options_long_names(&options);
    const char *completion = only_completion(&names, name);
    if (completion)
        return text_format("; did you mean '%s'?", completion);

    const char *suggestion = strings_suggest(&names, name);
    return *suggestion ? suggestion : list_hint(command);
}

const char *option_hint(const Subcommand *command, const char *name, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(habits) && command->takes_program; i++)
        if (text_equal(name, habits[i].name))
            return text_format("; %s", habits[i].hint);

    bool is_native = false;
    for (size_t i = 0; schedulers[i] && command->takes_request && !is_native; i++) {
        const NativeOption *native = find_native(schedulers[i], name);
        const char *hint = native ? native_hint(command, schedulers[i], native, word) : NULL;
        if (hint)
            return hint;
        is_native = native != NULL;
    }

    /* A spelling that is right for another command, or for a scheduler, is no typing mistake. */
    const char *owner = command_with_option(name);
    if (owner)
        return text_format("; it is for 'hpcgen %s', and 'hpcgen %s --help' lists those of %s",
                           owner, command->name, command->name);
    return is_native ? list_hint(command) : spelling_hint(command, name);
}
