#include "launch/launcher.h"

#include "util/file.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

extern const Launcher mpirun_launcher;
extern const Launcher torchrun_launcher;

const Launcher no_launcher = {.name = "none"};

/* Those that belong to no scheduler. */
static const Launcher *const portable[] = {&mpirun_launcher, &torchrun_launcher, &no_launcher};

static const Launcher **list_launchers(void)
{
    const Launcher **all = NULL;
    size_t count = 0;
    for (size_t i = 0; schedulers[i]; i++) {
        const Launcher *own = schedulers[i]->launcher;
        if (own && own->scheduler)
            APPEND(all, count, own);
    }
    for (size_t i = 0; i < COUNT_OF(portable); i++)
        APPEND(all, count, portable[i]);

    APPEND(all, count, NULL);
    return all;
}

const Launcher *const *launchers_all(void)
{
    /* It is needed for every command of a script, so the list is made only once. */
    static const Launcher **all;
    if (!all)
        all = mem_keep(list_launchers());
    return all;
}

static Strings all_names(void)
{
    Strings names = {0};
    for (const Launcher *const *each = launchers_all(); *each; each++)
        strings_add(&names, (*each)->name);
    return names;
}

static const void *find_by_name(const char *name)
{
    for (const Launcher *const *each = launchers_all(); *each; each++)
        if (text_equal((*each)->name, name))
            return *each;
    return NULL;
}

const Registry launcher_registry = {.names = all_names, .find = find_by_name};

bool launcher_works_under(const Launcher *launcher, const Scheduler *scheduler)
{
    return !launcher->scheduler || launcher->scheduler == scheduler;
}

const char *launcher_command(const Launcher *launcher)
{
    if (!launcher->subcommand)
        return launcher->programs[0];
    return text_format("%s %s", launcher->programs[0], launcher->subcommand);
}

const Launcher *launcher_of_program(const char *program)
{
    for (const Launcher *const *each = launchers_all(); *each; each++)
        if ((*each)->programs && text_is_among(program, (*each)->programs))
            return *each;
    return NULL;
}

bool launcher_is_program(const char *program)
{
    const char *name = path_base(program);
    const Launcher *launcher = launcher_of_program(name);
    return text_equal(name, "hpcgen_run") || (launcher && !launcher->subcommand);
}

static bool starts_tasks(const ShellCommand *command)
{
    if (scan_asks_version(command))
        return false;

    const char *name = scan_command_name(command);
    const Launcher *launcher = launcher_of_program(name);
    if (!launcher || !launcher->subcommand)
        return launcher_is_program(name);

    const char *subcommand = line_subcommand(command);
    return text_equal(subcommand, launcher->subcommand) ||
           text_equal(subcommand, launcher->background_subcommand);
}

const char *launcher_first_program(const char *code)
{
    ShellScan scan = scan_script(code);
    for (size_t i = 0; i < scan.command_count; i++)
        if (starts_tasks(&scan.commands[i]))
            return scan_command_name(&scan.commands[i]);
    return NULL;
}

const char *launcher_nodes_asked(const ShellCommand *command)
{
    static const char *const options[] = {"--nnodes", "--num_machines", "--num-machines", NULL};

    for (size_t i = command->name + 1; i < command->count; i++) {
        const char *word = command->words[i].text;
        size_t length = strcspn(word, "=");
        if (!text_is_among(text_copy(word, length), options))
            continue;

        if (word[length] == '=')
            return word + length + 1;
        return i + 1 < command->count ? command->words[i + 1].text : "";
    }
    return "";
}

/* A variable is taken to hold the right number. */
static bool joins_nodes(const ShellCommand *command, Number nodes)
{
    const Launcher *launcher = launcher_of_program(scan_command_name(command));
    const char *asked = launcher_nodes_asked(command);
    return launcher && launcher->runs_on_each_node &&
           (asked[0] == '$' || text_equal(asked, text_format("%lld", nodes)));
}

bool launcher_joins_nodes(const char *code, Number nodes)
{
    bool has_launcher = false;
    ShellScan scan = scan_script(code);
    for (size_t i = 0; i < scan.command_count; i++) {
        if (!starts_tasks(&scan.commands[i]))
            continue;
        if (!joins_nodes(&scan.commands[i], nodes))
            return false;
        has_launcher = true;
    }
    return has_launcher;
}

const Launcher *launcher_of_line(const char *line)
{
    return launcher_of_program(text_copy(line, strcspn(line, " ")));
}

static bool passes_word(const Launcher *launcher, const char *word)
{
    if (launcher->misreads && launcher->misreads(word))
        return false;

    /* Some expand braces, and some take only UTF-8, so only the plainest words are trusted. */
    return launcher->passes_any_bytes || text_is_word(word, " _-./:=@%+,");
}

static bool passes_all_words(const Launcher *launcher, const Strings *command)
{
    for (size_t i = 0; i < command->count; i++)
        if (!passes_word(launcher, command->items[i]))
            return false;
    return true;
}

bool launcher_passes_on(const Launcher *launcher, const Strings *command)
{
    if (command->count > 0 && command->items[0][0] == '-')
        return false;
    if (launcher)
        return passes_all_words(launcher, command);

    for (const Launcher *const *each = launchers_all(); *each; each++)
        if (!passes_all_words(*each, command))
            return false;
    return true;
}
