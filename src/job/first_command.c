#include "job/first_command.h"

#include "shell/scan.h"
#include "util/file.h"

static const char *const preparing_commands[] = {
    ".",      ":",     "[",     "[[",     "builtin",  "case",   "cd",    "conda", "declare",
    "done",   "esac",  "exit",  "export", "fi",       "for",    "local", "ml",    "mkdir",
    "module", "pushd", "read",  "set",    "shopt",    "source", "spack", "test",  "trap",
    "ulimit", "umask", "unset", "select", "function", NULL,
};

/* NULL for a command that says nothing of what the job does. */
static const char *working_name(const ShellCommand *command)
{
    size_t position = command->name;
    if (text_equal(scan_command_name(command), "hpcgen_run"))
        position++;
    if (position >= command->count)
        return NULL;

    /* The folder may come from a variable, as in "$HOME"/bin/prog. */
    const char *name = path_base(command->words[position].text);
    if (!text_is_word(name, "_.+-") || name[0] == '-' || text_is_among(name, preparing_commands))
        return NULL;
    return name;
}

/* As `cat` does in `cat list | while ...` and in `for x in $(cat list)`. */
static bool only_feeds_another(const ShellScan *scan, const ShellCommand *command)
{
    const ShellPlace *place = &command->place;
    if (scan->blocks[place->block].kind == BLOCK_SUBSTITUTION)
        return true;

    for (size_t i = 0; i < scan->block_count && place->has_output; i++) {
        const ShellBlock *block = &scan->blocks[i];
        if (block->kind == BLOCK_LOOP && block->place.is_piped && block->place.list == place->list)
            return true;
    }
    return false;
}

const char *first_command_name(const char *code)
{
    static const char *const steering_commands[] = {"true", "false", "break", "continue", NULL};
    const char *fallback = NULL;

    ShellScan scan = scan_script(code);
    for (size_t i = 0; i < scan.command_count; i++) {
        const char *name = working_name(&scan.commands[i]);
        if (!name)
            continue;
        if (!text_is_among(name, steering_commands) &&
            !only_feeds_another(&scan, &scan.commands[i]))
            return name;
        if (!fallback)
            fallback = name;
    }
    return fallback;
}
