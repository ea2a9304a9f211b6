#include "cli/command.h"
#include "cli/help.h"
#include "cli/print.h"
#include "cli/rerun.h"
#include "store/last.h"
#include "util/mem.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* With --wait every other status is the job's, so all of hpcgen's own failures share one. */
static bool waits_for_job(const Subcommand *command, const Strings *words)
{
    if (command == &submit_command || command == &rerun_command)
        return strings_contain(words, "--wait");
    return command == &wait_command;
}

/* `words` are those after the command's name. */
static int run_command(const Subcommand *command, const Strings *words)
{
    bool waits = waits_for_job(command, words);
    if (waits)
        mem_fail_with(STATUS_WAIT_FAILED);

    Arguments arguments;
    Error error;
    if (!arguments_parse(command, words, &arguments, &error)) {
        /* After a failed submission, `last` must not mean the job before it. */
        if (command == &submit_command)
            last_note_attempt();
        if (command == &rerun_command)
            rerun_note_attempt(words);

        int status = print_error(&error);
        return waits ? STATUS_WAIT_FAILED : status;
    }

    if (arguments.help) {
        help_for(command);
        return STATUS_OK;
    }
    return command->run(&arguments);
}

static bool asks_for_overview(const Strings *words)
{
    const char *first = words->items[0];
    if (text_equal(first, "--help") || text_equal(first, "-h"))
        return true;

    /* `profile` is only the first word of several commands, and has no help of its own. */
    return words->count == 2 && text_equal(first, "profile") &&
           text_equal(words->items[1], "--help");
}

static int run(const Strings *words)
{
    if (words->count == 0) {
        help_first_steps(stderr);
        return STATUS_USAGE;
    }
    if (asks_for_overview(words)) {
        help_overview();
        return STATUS_OK;
    }
    if (text_equal(words->items[0], "--version") || text_equal(words->items[0], "-V")) {
        puts("hpcgen " VERSION);
        return STATUS_OK;
    }

    const Subcommand *command;
    size_t used;
    Error error;
    if (!command_find(words, &command, &used, &error))
        return print_error(&error);

    Strings rest = strings_slice(words, used, words->count);
    return run_command(command, &rest);
}

static void set_up_json(void)
{
    json_set_alloc_funcs(mem_alloc_unzeroed, mem_free);

    /* Without a seed that is not 0, Jansson would spend time reading /dev/urandom. An address on
     * the stack differs from run to run, and the order of keys does not depend on it. */
    char on_stack;
    json_object_seed((size_t)&on_stack | 1);
}

/* Output that could not be written turns a success into a failure. */
static int finish_output(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;

    fprintf(stderr, "hpcgen: cannot write the output: %s\n", strerror(errno));
    return status == STATUS_OK ? STATUS_USAGE : status;
}

int main(int argc, char **argv)
{
    mem_set_up();
    set_up_json();

    Strings words = {.items = (const char **)argv + 1, .count = (size_t)argc - 1};
    int status = run(&words);

    /* Sourcing nothing would succeed, and the job would go on without its set-up. */
    bool is_sourced = words.count > 0 && text_equal(words.items[0], env_command.name);
    if (is_sourced && status != STATUS_OK)
        puts("echo 'hpcgen env failed, so the site is not set up' >&2; false");

    return finish_output(status);
}
