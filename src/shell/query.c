/* Questions about a script that has been scanned. */
#include "shell/scan.h"

#include "util/file.h"
#include "util/shell.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    /* Of the commands that are passed in search of the one around them. It keeps a huge script
     * quick. */
    MOST_NESTED_COMMANDS = 50
};

const char *scan_command_name(const ShellCommand *command)
{
    if (command->name >= command->count)
        return "";
    return path_base(command->words[command->name].text);
}

size_t scan_command_end(const ShellCommand *command)
{
    return command->words[command->count - 1].end;
}

bool scan_asks_version(const ShellCommand *command)
{
    return command->count == command->name + 2 &&
           text_equal(command->words[command->name + 1].text, "--version");
}

size_t scan_assignment_count(const ShellCommand *command)
{
    return text_equal(scan_command_name(command), "export") ? command->count : command->name;
}

const char *scan_assigned(const ShellCommand *command, size_t count, const char *name)
{
    const char *value = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *word = command->words[i].text;
        if (text_starts_with(word, name) && word[strlen(name)] == '=')
            value = word + strlen(name) + 1;
    }
    return value;
}

/* Commands are listed in the order in which they end. */
const ShellCommand *scan_command_at(const ShellScan *scan, size_t offset)
{
    size_t low = 0;
    size_t high = scan->command_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scan_command_end(&scan->commands[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < scan->command_count ? &scan->commands[low] : NULL;
}

/* In `a $x $(b)`, b is the first to end after x. */
const ShellCommand *scan_command_holding(const ShellScan *scan, size_t offset)
{
    const ShellCommand *first = scan_command_at(scan, offset);
    if (!first)
        return NULL;

    size_t left = scan->command_count - (size_t)(first - scan->commands);
    for (size_t i = 0; i < left && i < MOST_NESTED_COMMANDS; i++)
        if (first[i].words[0].start <= offset && offset < scan_command_end(&first[i]))
            return &first[i];
    return NULL;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool scan_defines(const ShellScan *scan, const char *name)
{
    const Strings *names = &scan->functions;
    return names->count > 0 &&
           bsearch(&name, names->items, names->count, sizeof name, compare_names);
}

static int compare_starts(const void *left, const void *right)
{
    const ShellVariable *first = left;
    const ShellVariable *second = right;
    return (first->start > second->start) - (first->start < second->start);
}

bool scan_has_variable_at(const ShellScan *scan, size_t offset)
{
    ShellVariable wanted = {.start = offset};
    return scan->variable_count > 0 &&
           bsearch(&wanted, scan->variables, scan->variable_count, sizeof wanted, compare_starts);
}

static bool sets_up_software(const char *argument)
{
    static const char *const files[] = {"activate",      "conda.sh",   ".bashrc",
                                        ".bash_profile", ".profile",   "setvars.sh",
                                        "setup-env.sh",  "deactivate", NULL};
    return text_is_among(path_base(argument), files) || text_starts_with(argument, "/etc/") ||
           strstr(argument, "/init/") || strstr(argument, " shell.bash hook");
}

bool scan_runs_unseen_text(const ShellCommand *command)
{
    static const char *const names[] = {"source", ".", "eval", NULL};
    size_t argument = command->name + 1;
    return argument < command->count && text_is_among(command->words[command->name].text, names) &&
           !sets_up_software(command->words[argument].text);
}

void scan_blank_comments(const ShellScan *scan, char *copy)
{
    for (size_t i = 0; i < scan->comment_count; i++) {
        const ShellSpan *comment = &scan->comments[i];
        memset(copy + comment->start, ' ', comment->end - comment->start);
    }
}

bool scan_is_shell(const char *name)
{
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", NULL};
    return text_is_among(name, shells);
}

bool scan_is_shell_script(const char *text)
{
    Strings interpreter = shell_interpreter(text);
    if (interpreter.count == 0)
        return !text_starts_with(text, "\177ELF");

    const char *name = path_base(text_trim(interpreter.items[0]));
    if (text_equal(name, "env") && interpreter.count > 1)
        name = text_copy(interpreter.items[1], strcspn(interpreter.items[1], " "));

    return scan_is_shell(name);
}

/* A word with an expansion could name any signal. */
static bool may_name_signal(const ShellWord *word, const char *signal)
{
    if (!word->literal)
        return true;

    const char *name = word->text;
    if (strncasecmp(name, "SIG", strlen("SIG")) == 0)
        name += strlen("SIG");
    return strcasecmp(name, signal) == 0;
}

bool scan_traps(const ShellScan *scan, const char *signal)
{
    for (size_t i = 0; i < scan->command_count; i++) {
        const ShellCommand *command = &scan->commands[i];
        if (!text_equal(scan_command_name(command), "trap"))
            continue;

        /* trap ACTION SIGNAL... */
        size_t first_signal = command->name + 2;
        for (size_t j = first_signal; j < command->count; j++)
            if (may_name_signal(&command->words[j], signal))
                return true;
    }
    return false;
}
