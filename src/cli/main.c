#include "cli/command.h"
#include "cli/help.h"
#include "cli/print.h"
#include "store/last.h"
#include "util/mem.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* With --wait every other status is the job's, so all of hpcgen's own failures share one. */
static bool waits(const Subcommand *command, const Strings *words)
{
    return command == &wait_command ||
           (command == &submit_command && strings_contain(words, "--wait"));
}

static int run(Strings words)
{
    const Subcommand *command;
    Arguments arguments;
    Error error;
    size_t used;
    if (words.count == 0) {
        help_overview(stderr);
        return STATUS_USAGE;
    }
    if (text_equal(words.items[0], "--version") || text_equal(words.items[0], "-V")) {
        puts("hpcgen " VERSION);
        return STATUS_OK;
    }
    if (text_equal(words.items[0], "--help") || text_equal(words.items[0], "-h") ||
        (words.count == 2 && text_equal(words.items[0], "profile") &&
         text_equal(words.items[1], "--help")))
        words = STRINGS("help");
    if (!command_find(&words, &command, &used, &error))
        return print_error(&error);
    Strings rest = {words.items + used, words.count - used};
    if (waits(command, &rest))
        mem_fail_with(STATUS_WAIT_FAILED);
    if (!arguments_parse(command, &rest, &arguments, &error)) {
        if (command == &submit_command)
            last_note_attempt();
        int status = print_error(&error);
        return waits(command, &rest) ? STATUS_WAIT_FAILED : status;
    }
    if (!arguments.help)
        return command->run(&arguments);
    help_for(command);
    return STATUS_OK;
}

int main(int count, char **words)
{
    json_set_alloc_funcs(mem_alloc, mem_free);
    /* Jansson would read /dev/urandom for this; its tables keep their order anyway. */
    json_object_seed((size_t)&count | 1);
    int status = run((Strings){(const char **)words + 1, (size_t)count - 1});
    /* Sourcing nothing would succeed, and the job would go on without its set-up. */
    if (status != STATUS_OK && count > 1 && text_equal(words[1], env_command.name))
        puts("echo 'hpcgen env failed, so the site is not set up' >&2; false");
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "hpcgen: cannot write the output: %s\n", strerror(errno));
    return status ? status : STATUS_USAGE;
}
