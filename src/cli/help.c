#include "cli/help.h"

#include "cli/print.h"
#include "job/planning.h"
#include "sched/scheduler.h"
#include "util/mem.h"

enum {
    COMMAND_COLUMN_WIDTH = 18,
    OPTION_COLUMN_WIDTH = 28,
};

/* A heading stands above its command in the overview, and holds up to the next. */
static const struct {
    const Subcommand *first;
    const char *heading;
} command_groups[] = {
    {&submit_command, "Run a job"},
    {&status_command, "Follow your jobs"},
    {&sites_command, "Choose where to run"},
    {&check_command, "Keep your own job scripts"},
    {&profile_check_command, "Describe a cluster to hpcgen"},
    {&completion_command, "Get help"},
};

/* For the options that have no help of their own. */
static const struct {
    const char *option;
    const Subcommand *command;
    const char *help;
} meanings_by_command[] = {
    {"site", &check_command,
     "Check against this site's limits too. Default: the site that this machine belongs to; 'none' "
     "turns that off."},
    {"site", &status_command,
     "Also list the jobs on this site that hpcgen did not submit, logging in to it if need be."},
    {"all", &status_command, "List every recorded job, and not only the live and the latest."},
    {"all", &fit_command, "Also list each partition that cannot run the job, with the reason."},
};

const char help_on_targets[] =
    "A TARGET says where a job runs: a site (cosma), a site and partition (cosma-mi300x), or the "
    "path of a profile, which is the YAML file that describes a site. 'here' is the cluster that "
    "you are logged in to, and 'local' is this machine, with no scheduler.";

const char help_on_jobs[] = "A JOB is an id (1234, or cosma:1234), a job's name, or 'last' for the "
                            "job that you submitted last. 1234_7 is member 7 of an array.";

const char *help_tagline(void)
{
    return text_format("write, check, submit and follow jobs on %s", scheduler_titles());
}

const char *help_usage(const Subcommand *command)
{
    if (!*command->usage)
        return command->name;
    return text_format("%s %s", command->name, command->usage);
}

const char *help_readable_titles(const Scheduler *const *candidates)
{
    Strings titles = {0};
    for (size_t i = 0; candidates[i]; i++)
        if (candidates[i]->checker)
            strings_add(&titles, candidates[i]->title);
    return strings_series(&titles);
}

const char *help_summary(const Subcommand *command)
{
    if (!command->summary)
        return "";
    return text_replace(command->summary, "{readable}", help_readable_titles(schedulers));
}

const char *help_description(const Subcommand *command)
{
    if (!command->description)
        return help_summary(command);
    return text_format("%s %s", help_summary(command), command->description);
}

/* " One of a, b or c." for an option that chooses among records; else "". */
static const char *record_choices(const Option *option)
{
    if (option->type.kind != VALUE_RECORD)
        return "";

    Strings names = value_choices(&option->type);
    return text_format(" One of %s.", strings_choice(&names));
}

/* " A only." or " Not on B." if a scheduler that queues jobs lacks the option; else "". */
static const char *scheduler_restriction(const Option *option)
{
    Strings able = {0};
    Strings unable = {0};
    for (size_t i = 0; schedulers[i]; i++) {
        const Scheduler *scheduler = schedulers[i];
        if (!scheduler_has_queue(scheduler))
            continue;

        strings_add(planning_lacks(scheduler, option) ? &unable : &able, scheduler->title);
    }

    if (unable.count == 0)
        return "";
    if (unable.count < able.count)
        return text_format(" Not on %s.", strings_choice(&unable));
    return text_format(" %s only.", strings_choice(&able));
}

static const char *own_help(const Option *option, const Subcommand *command)
{
    if (option->help)
        return option->help;

    Strings all = {0};
    for (size_t i = 0; i < COUNT_OF(meanings_by_command); i++) {
        if (!text_equal(meanings_by_command[i].option, option->name))
            continue;
        if (meanings_by_command[i].command == command)
            return meanings_by_command[i].help;

        strings_format(&all, "For %s: %s", meanings_by_command[i].command->name,
                       meanings_by_command[i].help);
    }
    return strings_join(&all, " ");
}

const char *help_meaning(const Option *option, const Subcommand *command)
{
    return text_format("%s%s%s%s", own_help(option, command), record_choices(option),
                       scheduler_terms_for(option->name), scheduler_restriction(option));
}

const char *help_spelling(const Option *option)
{
    Buffer spelling = {0};
    if (option->letter)
        buffer_format(&spelling, "-%c, ", option->letter);
    buffer_format(&spelling, "--%s", option->name);
    if (option->placeholder)
        buffer_format(&spelling, " %s", option->placeholder);
    return buffer_text(&spelling);
}

void help_first_steps(FILE *stream)
{
    fprintf(stream, "hpcgen: %s\n\n", help_tagline());
    fputs(
        "usage: hpcgen COMMAND [OPTIONS]\n\n"
        "  hpcgen submit here -n 8 -t 2h ./prog   Run 8 tasks on this cluster, for up to 2 hours.\n"
        "  hpcgen submit job.sh                   Check your own job script, and submit it.\n"
        "  hpcgen status                          See how your jobs are doing.\n\n"
        "'hpcgen --help' lists the commands, and 'hpcgen sites' the clusters that are built in.\n",
        stream);
}

static void print_heading(const char *heading)
{
    printf("\n%s\n", print_coloured(stdout, BOLD, heading));
}

static void print_paragraph(const char *text)
{
    putchar('\n');
    print_wrapped("", text);
}

void help_overview(void)
{
    printf("hpcgen: %s\n\n", help_tagline());
    puts("usage: hpcgen COMMAND [OPTIONS]");

    size_t group = 0;
    for (size_t i = 0; subcommands[i]; i++) {
        const Subcommand *command = subcommands[i];
        if (group < COUNT_OF(command_groups) && command_groups[group].first == command)
            print_heading(command_groups[group++].heading);
        if (command->summary)
            printf("  %-*s%s\n", COMMAND_COLUMN_WIDTH, command->name, help_summary(command));
    }

    print_paragraph(help_on_targets);
    print_paragraph(
        "'hpcgen help COMMAND' explains a command, with examples and all of its options.");
}

static void print_option(const Option *option, const Subcommand *command)
{
    /* Blanks take the place of a missing `-x, `, so that the long names line up. */
    const char *padding = option->letter ? "" : "    ";
    const char *spelling = text_format("%s%s", padding, help_spelling(option));

    print_wrapped(text_format("  %-*s ", OPTION_COLUMN_WIDTH, spelling),
                  help_meaning(option, command));
}

static void print_options(const Subcommand *command)
{
    Options options = command_all_options(command);
    const char *last_heading = NULL;

    for (size_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        /* Only a request has so many options that they need groups. */
        const char *heading = command->takes_request ? option->group : "Options";
        if (!text_equal(heading, last_heading))
            print_heading(heading);

        last_heading = heading;
        print_option(option, command);
    }
}

void help_for(const Subcommand *command)
{
    printf("usage: hpcgen %s\n", help_usage(command));
    print_paragraph(help_description(command));
    if (command->operands == OPERANDS_JOBS)
        print_paragraph(help_on_jobs);

    if (command->examples) {
        print_heading("Examples");
        printf("  %s\n", text_replace(command->examples, "\n", "\n  "));
    }

    print_options(command);
}

static int run(Arguments *arguments)
{
    if (arguments->operands.count == 0) {
        help_overview();
        return STATUS_OK;
    }

    const Subcommand *command;
    size_t used;
    Error error;
    if (!command_find(&arguments->operands, &command, &used, &error))
        return print_error(&error);

    help_for(command);
    return STATUS_OK;
}

const Subcommand help_command = {
    .name = "help",
    .usage = "[COMMAND]",
    .summary = "Explain a command, with examples and all of its options.",
    .examples = "hpcgen help submit",
    .operands = OPERANDS_WORDS,
    .most = 2,
    .run = run,
};
