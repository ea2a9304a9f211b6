/* The manual page, and the reference pages of the docs. The build runs this. */
#include "cli/help.h"
#include "cli/print.h"
#include "lint/rules.h"
#include "sched/driver.h"
#include "util/mem.h"

/* How a page is written: as roff for `man`, or as Markdown for the docs. */
typedef struct {
    void (*print_opening)(void);
    void (*print_paragraph)(const char *text);
    /* `column` says what the terms of the section are. */
    void (*print_section)(const char *title, const char *column);
    void (*print_item)(const char *term, const char *meaning);
} Format;

typedef struct {
    const char *term;
    const char *meaning;
} Item;

static const Item statuses[] = {
    {"0", "The command succeeded."},
    {"1", "The site would not run the job, or check found an error. No job was made, unless the "
          "message gives its id."},
    {"2", "The command line is wrong, or an input file cannot be read."},
    {"3", "The scheduler, ssh or the network failed. No job was made, unless the message names the "
          "members of an array that were."},
    {"4", "The scheduler's reply was lost, so hpcgen does not know whether a job was made. 'hpcgen "
          "status' finds out."},
    {"125",
     "hpcgen itself failed, in wait or with --wait. There, any other status is the job's own."},
    {"130", "You interrupted a submission. The message says which jobs exist."},
};

static const Item variables[] = {
    {"HPCGEN_PATH",
     "Folders to search first for profiles and templates, as absolute paths with colons between."},
    {"XDG_CONFIG_HOME", "Its subfolder hpcgen holds config.yaml, and your own profiles and "
                        "templates. Default: ~/.config."},
    {"XDG_STATE_HOME",
     "Its subfolder hpcgen holds the records of your jobs. Default: ~/.local/state."},
    {"XDG_CACHE_HOME", "Its subfolder hpcgen holds the scheduler's answer for the target 'here', "
                       "and the compiled bandwidth test. Default: ~/.cache."},
    {"CURL_CA_BUNDLE", "A file of certificate authorities to trust, in place of the system's."},
    {"NO_COLOR", "If it is set, nothing is printed in colour."},
};

static const char introduction[] =
    "hpcgen submits your program to an HPC cluster, and follows it until it ends. You describe the "
    "job with options such as -N, -n and -t. hpcgen checks them against the site's limits, and "
    "writes the job "
    "script as the site's documentation advises.";

static const char on_request_options[] =
    "The options that describe a job are taken by submit, script, rerun and fit, and where they "
    "make sense by shell and port. Each of the others names its commands.";

static const char *roff_escape(const char *text)
{
    text = text_replace(text, "\\", "\\e");
    text = text_replace(text, "-", "\\-");
    text = text_replace(text, "'", "\\(aq");

    /* `\&` prints nothing, and keeps a leading dot from being read as a request. */
    return text_format("\\&%s", text);
}

static void roff_opening(void)
{
    puts(".TH HPCGEN 1 \"\" \"hpcgen " VERSION "\"");
    printf(".SH NAME\nhpcgen \\- %s\n", help_tagline());
    puts(".SH SYNOPSIS\n\\fBhpcgen\\fR COMMAND [OPTIONS]");
    printf(".SH DESCRIPTION\n%s\n", roff_escape(introduction));
}

static void roff_paragraph(const char *text)
{
    printf(".PP\n%s\n", roff_escape(text));
}

static void roff_section(const char *title, const char *column)
{
    (void)column;
    printf(".SH %s\n", title);
}

static void roff_item(const char *term, const char *meaning)
{
    printf(".TP\n\\fB%s\\fR\n%s\n", roff_escape(term), roff_escape(meaning));
}

static void roff_examples(void)
{
    puts(".SH Examples\n.nf");
    for (size_t i = 0; subcommands[i]; i++)
        if (subcommands[i]->examples)
            puts(roff_escape(subcommands[i]->examples));
    puts(".fi");
}

static const char *markdown_escape(const char *text)
{
    return text_replace(text, "|", "\\|");
}

static void markdown_opening(void)
{
    puts("# Commands and options\n");
    puts("This page has what `hpcgen help COMMAND` prints, for all commands at once; `make docs` "
         "writes it. "
         "[Submitting a job](jobs.md) is the place to start, and explains the defaults.");
}

static void markdown_paragraph(const char *text)
{
    printf("\n%s\n", text);
}

static void markdown_section(const char *title, const char *column)
{
    printf("\n## %s\n\n| %s | Meaning |\n|---|---|\n", title, column);
}

static void markdown_item(const char *term, const char *meaning)
{
    printf("| `%s` | %s |\n", markdown_escape(term), markdown_escape(meaning));
}

static const Format roff = {
    .print_opening = roff_opening,
    .print_paragraph = roff_paragraph,
    .print_section = roff_section,
    .print_item = roff_item,
};

static const Format markdown = {
    .print_opening = markdown_opening,
    .print_paragraph = markdown_paragraph,
    .print_section = markdown_section,
    .print_item = markdown_item,
};

static void print_commands(const Format *format)
{
    format->print_section("Commands", "Command");
    for (size_t i = 0; subcommands[i]; i++) {
        const Subcommand *command = subcommands[i];
        if (command->summary)
            format->print_item(help_usage(command), help_description(command));
    }
}

/* " For a and b." for an option that commands take by name; else "". */
static const char *commands_taking(const Option *option)
{
    Strings names = {0};
    for (size_t i = 0; subcommands[i]; i++)
        if (command_takes_option(subcommands[i], option->name))
            strings_add(&names, subcommands[i]->name);

    if (names.count == 0 || !option->help)
        return "";

    bool describes_job = option_named(option->name) != NULL;
    return text_format(" %s %s.", describes_job ? "Also for" : "For", strings_series(&names));
}

static Options all_options(void)
{
    Options options = {0};
    for (size_t i = 0; i < request_option_count; i++)
        APPEND(options.items, options.count, &request_options[i]);
    for (size_t i = 0; i < command_option_count; i++)
        APPEND(options.items, options.count, &command_options[i]);
    return options;
}

static void print_options(const Format *format)
{
    Options options = all_options();
    const char *group = NULL;

    for (size_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        if (!text_equal(group, option->group))
            format->print_section(option->group, "Option");
        group = option->group;

        const char *meaning =
            text_format("%s%s", help_meaning(option, NULL), commands_taking(option));
        format->print_item(help_spelling(option), meaning);
    }
}

static void print_items(const Format *format, const Item *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        format->print_item(items[i].term, items[i].meaning);
}

static void print_token_variables(const Format *format)
{
    for (size_t i = 0; schedulers[i]; i++) {
        const Driver *driver = schedulers[i]->rest_driver;
        if (driver && driver->token_variable)
            format->print_item(driver->token_variable, "The token for --rest.");
    }
}

static void print_reference(const Format *format)
{
    format->print_opening();
    format->print_paragraph(help_on_targets);
    format->print_paragraph(help_on_jobs);
    format->print_paragraph(on_request_options);

    print_commands(format);
    print_options(format);

    format->print_section("Exit status", "Status");
    print_items(format, statuses, COUNT_OF(statuses));

    format->print_section("Environment", "Variable");
    print_items(format, variables, COUNT_OF(variables));
    print_token_variables(format);
}

static int print_rules(void)
{
    puts("# Rules of `hpcgen check`\n\n`make docs` writes this page from the program's own table. "
         "[Existing scripts](check-and-port.md) explains the command.\n\n| Rule | Finds "
         "|\n|---|---|");

    RuleList rules = lint_all_rules();
    for (size_t i = 0; i < rules.count; i++)
        markdown_item(rules.items[i].name, rules.items[i].meaning);
    return STATUS_OK;
}

static int run(Arguments *arguments)
{
    if (strings_contain(&arguments->operands, "rules"))
        return print_rules();

    if (strings_contain(&arguments->operands, "markdown")) {
        print_reference(&markdown);
    } else {
        print_reference(&roff);
        roff_examples();
    }
    return STATUS_OK;
}

const Subcommand manual_command = {
    .name = "manual",
    .usage = "[markdown|rules]",
    .operands = OPERANDS_WORDS,
    .most = 1,
    .run = run,
};
