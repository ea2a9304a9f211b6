/* The tables of commands and of their options, and look-ups in them. */
#include "cli/command.h"

#include "util/mem.h"
#include "util/text.h"

#include <string.h>

/* clang-format off */
const Subcommand *const subcommands[] = {
    &submit_command, &script_command, &interactive_command, &rerun_command,
    &status_command, &logs_command, &wait_command, &cancel_command,
    &fetch_command, &attach_command, &report_command,
    &sites_command, &show_command, &fit_command,
    &check_command, &port_command, &env_command,
    &profile_check_command, &profile_discover_command, &profile_diff_command, &profile_add_command,
    &profile_schema_command, &profile_keys_command,
    &completion_command, &complete_command, &manual_command, &help_command, NULL,
};

#define FLAG(field) offsetof(Arguments, field), {.kind = VALUE_FLAG}, NULL
#define TEXT(field) offsetof(Arguments, field), {.kind = VALUE_LINE}
#define LIST(field) offsetof(Arguments, field), {.kind = VALUE_LINE, .list = true}

/* The name, the letter, the field and its type, the value's name, the heading and the help.
 * An option with no help means something else to each command, which help.c spells out. */
const Option command_options[] = {
    {"job", 0, TEXT(job), "FILE", GROUP_REQUEST, "Read the options and the program from a YAML file. Options on the command line override it."},
    {"save", 0, TEXT(save), "FILE", GROUP_REQUEST, "Save the options and the program in a YAML file, for --job."},
    {"ssh", 0, TEXT(ssh), "[USER@]HOST", GROUP_REMOTE, "Reach the cluster through this login node. 'none' turns off the one in config.yaml."},
    {"copy", 0, LIST(copy), "PATH", GROUP_REMOTE, "Over ssh, send this file or folder to a new folder on the cluster, and run the job there. With --sync, send it even if git ignores it. Repeatable."},
    {"sync", 0, FLAG(sync), GROUP_REMOTE, "Over ssh, update the cluster's copy of the current folder, and run the job in it. The copy stays for later jobs."},
    {"sync-anyway", 0, FLAG(sync_anyway), GROUP_REMOTE, "Do as --sync, even if that changes files that a waiting or running job may use."},
    {"no-sync", 0, FLAG(no_sync), GROUP_REMOTE, "Run in the cluster's copy of the folder as it is, without updating it."},
    {"rest", 0, TEXT(rest), "URL", GROUP_REMOTE, "Submit to the scheduler's REST service, at a URL or unix:SOCKET."},
    {"dry-run", 0, FLAG(dry_run), GROUP_OTHER, "Print what would be submitted, and submit nothing."},
    {"wait", 'W', FLAG(wait), GROUP_OTHER, "Wait for the job to end, and exit with its exit status."},
    {"parsable", 0, FLAG(parsable), GROUP_OTHER, "Print only the job's id on stdout, which is also the default."},
    {"site", 0, TEXT(site), "TARGET", GROUP_OTHER, NULL},
    {"fix", 0, FLAG(fix), GROUP_OTHER, "Edit the files to correct each mistake that has only one possible fix."},
    {"to", 0, TEXT(to), "TARGET", GROUP_OTHER, "The site or partition that the script is to run on."},
    {"from", 0, TEXT(from), "TARGET", GROUP_OTHER, "The site or partition that it runs on now. hpcgen then knows that site's defaults, and whether it counts cores or threads."},
    {"follow", 'f', FLAG(follow), GROUP_OTHER, "Keep printing until the job ends."},
    {"all", 0, FLAG(all), GROUP_OTHER, NULL},
    {"since", 0, TEXT(since), "TIME", GROUP_OTHER, "List the live jobs, and all that were submitted in this much time, such as 30d."},
    {"failed", 0, FLAG(failed), GROUP_OTHER, "Run only the array members or packed cases that did not succeed."},
    {"port", 0, TEXT(port), "[HERE:]PORT", GROUP_OTHER, "Forward the job's PORT to 127.0.0.1 on this machine: to the same port, or to the port HERE."},
    {"refresh", 0, FLAG(refresh), GROUP_OTHER, "With the target 'here', ask the scheduler again instead of using its cached answer."},
    {"csv", 0, FLAG(csv), GROUP_OTHER, "Print the results as CSV."},
    {"svg", 0, TEXT(svg), "FILE", GROUP_OTHER, "Also write a chart to this file."},
    {"name", 0, TEXT(name), "NAME", GROUP_OTHER, "The name to give the site. Default: the file's name."},
    {"sha256", 0, TEXT(sha256), "HEX", GROUP_OTHER, "Refuse the file unless it has this checksum."},
    {"replace", 0, FLAG(replace), GROUP_OTHER, "Replace a site that has the same name."},
    {"yes", 0, FLAG(yes), GROUP_OTHER, "Install the profile without asking."},
    {"json", 0, FLAG(json), GROUP_OTHER, "Print the result as JSON."},
    {"help", 'h', FLAG(help), GROUP_OTHER, "Print this help."},
};
/* clang-format on */

const size_t command_option_count = COUNT_OF(command_options);

bool command_takes_option(const Subcommand *command, const char *name)
{
    return command->options && text_mentions(command->options, name);
}

Options command_all_options(const Subcommand *command)
{
    Options options = {0};
    for (size_t i = 0; i < request_option_count; i++)
        if (command->takes_request || command_takes_option(command, request_options[i].name))
            APPEND(options.items, options.count, &request_options[i]);

    for (size_t i = 0; i < command_option_count; i++) {
        const Option *option = &command_options[i];
        if (command_takes_option(command, option->name) || text_equal(option->name, "help"))
            APPEND(options.items, options.count, option);
    }
    return options;
}

static bool is_spelt(const Option *option, const char *spelling)
{
    if (text_starts_with(spelling, "--"))
        return text_equal(option->name, spelling + strlen("--"));

    const char short_spelling[] = {'-', option->letter, '\0'};
    return option->letter && text_equal(short_spelling, spelling);
}

const Option *options_find(const Options *options, const char *spelling)
{
    for (size_t i = 0; i < options->count; i++)
        if (is_spelt(options->items[i], spelling))
            return options->items[i];
    return NULL;
}

Strings options_long_names(const Options *options)
{
    Strings names = {0};
    for (size_t i = 0; i < options->count; i++)
        strings_format(&names, "--%s", options->items[i]->name);
    return names;
}

Strings command_next_words(const char *prefix)
{
    Strings words = {0};
    for (size_t i = 0; subcommands[i]; i++) {
        const Subcommand *command = subcommands[i];
        if (!command->summary || !text_starts_with(command->name, prefix))
            continue;

        const char *rest = command->name + strlen(prefix);
        strings_add(&words, text_copy(rest, strcspn(rest, " ")));
    }
    return words;
}

static const Subcommand *command_named(const char *name)
{
    for (size_t i = 0; subcommands[i]; i++)
        if (text_equal(subcommands[i]->name, name))
            return subcommands[i];
    return NULL;
}

const char *command_with_option(const char *typed)
{
    if (!text_starts_with(typed, "--"))
        return NULL;

    for (size_t i = 0; subcommands[i]; i++)
        if (command_takes_option(subcommands[i], typed + strlen("--")))
            return subcommands[i]->name;
    return NULL;
}

/* For a word that people try, and that is no misspelling of a command. Else NULL. */
static const char *hint_for_guess(const char *typed)
{
    if (strstr(typed, "queue") || text_equal(typed, "jobs"))
        return "; 'hpcgen status' lists your jobs";
    if (text_equal(typed, "list") || text_equal(typed, "ls"))
        return "; 'hpcgen status' lists your jobs, and 'hpcgen sites' the clusters";
    if (text_equal(typed, "run") || text_equal(typed, "batch"))
        return "; 'hpcgen submit' submits a job";
    if (text_equal(typed, "version"))
        return "; 'hpcgen --version' prints the version";
    return NULL;
}

static bool refuse_command(const char *typed, Error *error)
{
    Strings second_words = command_next_words(text_format("%s ", typed));
    if (second_words.count > 0)
        return FAIL(error, STATUS_USAGE, "'%s' needs one of %s", typed,
                    strings_choice(&second_words));

    Strings first_words = command_next_words("");
    const char *hint = hint_for_guess(typed);
    if (!hint)
        hint = strings_suggest(&first_words, typed);
    if (!*hint)
        hint = "; 'hpcgen --help' lists them";
    return FAIL(error, STATUS_USAGE, "unknown command '%s'%s", text_visible(typed), hint);
}

bool command_find(const Strings *words, const Subcommand **command, size_t *used, Error *error)
{
    *command = command_named(words->items[0]);
    *used = 1;

    if (!*command && words->count > 1) {
        *command = command_named(text_format("%s %s", words->items[0], words->items[1]));
        *used = 2;
    }

    if (!*command)
        return refuse_command(words->items[0], error);
    return true;
}
