/* Commands, written as code for the far shell. */
#include "transport/far.h"

#include "transport/ssh.h"
#include "util/file.h"
#include "util/shell.h"

enum {
    NOT_FOUND = 127,
    HIGHEST_SIGNAL_STATUS = 254
};

static const char *change_folder(const char *folder)
{
    return folder ? text_format("cd -- %s || exit\n", shell_quote(path_join(".", folder))) : "";
}

static const char *drop_variables(const Command *command)
{
    if (command->drop.count == 0)
        return "";

    const char *kept = command->keep.count ? strings_join(&command->keep, "|") : "''";
    return text_format("for name in $(compgen -e); do\n"
                       "    case $name in %s) ;; %s) unset \"$name\" ;; esac\n"
                       "done\n",
                       kept, strings_join(&command->drop, "|"));
}

static const char *set_variables(const Command *command)
{
    return command->set.count ? text_format("export %s\n", shell_join(&command->set)) : "";
}

static const char *command_code(const char *folder, const Command *command)
{
    const char *input = shell_quote_as(SHELL_POSIX, command->input ? command->input : "");
    const char *words = shell_command(&command->argv);
    Buffer code = {0};
    buffer_format(&code, "%s%s%s", drop_variables(command), set_variables(command),
                  change_folder(folder));

    if (!command->input_file) {
        buffer_format(&code, "printf %%s %s | %s", input, words);
        return code.data;
    }

    const char *file = text_format("\"$draft\"/%s", shell_quote(path_base(command->input_file)));
    buffer_add(&code, "draft=$(mktemp -d) || exit\ntrap 'rm -rf \"$draft\"' EXIT\n");
    buffer_format(&code, "printf %%s %s >%s && %s %s", input, file, words, file);
    return code.data;
}

bool far_run(const char *host, const char *folder, const Command *command, Reply *reply,
             Error *error)
{
    if (!far_eval(host, command_code(folder, command), reply, error))
        return false;

    reply->signalled = reply->status > 128 && reply->status <= HIGHEST_SIGNAL_STATUS;
    return reply->status != NOT_FOUND ||
           FAIL(error, STATUS_SCHEDULER,
                "%s has no %s on its PATH; is it a login node of this site?", host,
                command->argv.items[0]);
}

bool far_ask(const char *host, const char *folder, const char *code, Reply *reply, Error *error)
{
    if (!far_eval(host, text_format("%s%s", change_folder(folder), code), reply, error)) {
        error->status = STATUS_SCHEDULER;
        return false;
    }

    return reply->status == 0 || FAIL(error, STATUS_USAGE, "on %s: %s", host,
                                      text_visible(text_trim(buffer_text(&reply->err))));
}

/* Anyone can read a process's arguments, so the code travels in a private file. */
bool far_interactive(const char *host, const char *folder, const Command *command, Command *here,
                     Error *error)
{
    const char *code = text_format("rm -f \"${BASH_SOURCE[0]}\"\n%s%s%s%sexec %s\n", ssh_login_code,
                                   drop_variables(command), set_variables(command),
                                   change_folder(folder), shell_join(&command->argv));
    const char *upload =
        text_format("file=$(mktemp ~/.hpcgen-XXXXXX) && printf %%s %s >\"$file\" && printf %%s "
                    "\"$file\"",
                    shell_quote(code));

    Reply file;
    if (!far_ask(host, NULL, upload, &file, error))
        return false;
    far_close();

    const char *start = text_format(". %s", shell_quote(buffer_text(&file.out)));
    *here = (Command){0};
    return ssh_words(host, true, ssh_for_any_shell(start), &here->argv, error);
}
