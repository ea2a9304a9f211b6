#include "dispatch/code_file.h"

#include "launch/launcher.h"
#include "shell/scan.h"
#include "transport/files.h"
#include "util/file.h"
#include "util/shell.h"

#include <string.h>

static bool is_shell(const char *program)
{
    return scan_is_shell(path_base(program));
}

static bool is_interpreter(const char *program)
{
    static const char *const others[] = {"Rscript", "julia", "perl", NULL};
    const char *name = path_base(program);
    return is_shell(program) || text_is_among(name, others) || text_starts_with(name, "python");
}

/* As `-c` is among those of `-ec`. */
static bool has_letter(const char *word, char letter)
{
    return word[0] == '-' && word[1] != '-' && strchr(word, letter);
}

bool code_file_is_inline(const Strings *command, size_t position)
{
    if (position < 2 || !has_letter(command->items[position - 1], 'c'))
        return false;

    for (size_t i = 0; i < position; i++)
        if (is_shell(command->items[i]))
            return true;
    return false;
}

/* Of `env A=1 ./prog`, the third word. */
static size_t program_position(const Strings *command)
{
    if (command->count == 1)
        return 0;

    ShellScan scan = scan_script(shell_join(command));
    bool is_understood = scan.command_count == 1 && scan.commands[0].count == command->count;
    return is_understood && scan.commands[0].name < command->count ? scan.commands[0].name : 0;
}

/* Of `bash -eo pipefail job.sh`, the script; of what is no interpreter, the program itself. */
static size_t code_position(const Strings *command, size_t program)
{
    if (!is_interpreter(command->items[program]))
        return program;

    for (size_t i = program + 1; i < command->count; i++) {
        if (command->items[i][0] != '-')
            return i;
        if (is_shell(command->items[program]) && has_letter(command->items[i], 'o'))
            i++;
    }
    return program;
}

bool code_file_read(const Strings *command, const Route *route, const char *folder,
                    const char *first_text, CodeFile *file, Error *error)
{
    size_t program = program_position(command);
    size_t position = code_position(command, program);
    const char *word = command->items[position];
    *file = (CodeFile){.program = command->items[program], .name = word, .text = ""};

    if (code_file_is_inline(command, position)) {
        file->name = NULL;
        file->text = word;
    } else if (position == 0 && first_text) {
        file->text = first_text;
    } else if (route) {
        bool is_on_path = position == program && !strchr(word, '/');
        FileFacts facts;
        if (!files_inspect(route, is_on_path ? word : path_join(folder, word), is_on_path, &facts,
                           error))
            return false;
        file->text = buffer_text(&facts.start);
    }

    bool is_given_to_interpreter = position != program;
    file->is_shell =
        is_given_to_interpreter ? is_shell(file->program) : scan_is_shell_script(file->text);
    return true;
}

/* As in `MPI="mpirun -np 4"; $MPI ./prog`, or `${MPI:-mpirun} ./prog`. */
static const char *launcher_in_variable(const ShellScan *scan, const char *word)
{
    if (word[0] != '$')
        return NULL;

    const char *start = word + strspn(word, "${");
    const char *name = text_copy(start, scan_name_length(start));
    const char *rest = start + strlen(name);
    if (text_starts_with(rest, ":-"))
        return launcher_first_program(text_replace(rest + strlen(":-"), "}", " "));

    for (size_t i = 0; i < scan->command_count; i++) {
        const ShellCommand *command = &scan->commands[i];
        const char *value = scan_assigned(command, scan_assignment_count(command), name);
        if (value && launcher_first_program(value))
            return launcher_first_program(value);
    }
    return NULL;
}

const char *code_file_launcher(const CodeFile *file)
{
    if (!file->is_shell)
        return NULL;

    const char *launcher = launcher_first_program(file->text);
    ShellScan scan = scan_script(file->text);
    for (size_t i = 0; i < scan.command_count && !launcher; i++) {
        const ShellCommand *command = &scan.commands[i];
        if (command->name < command->count && !command->place.is_text)
            launcher = launcher_in_variable(&scan, command->words[command->name].text);
    }
    return launcher;
}
