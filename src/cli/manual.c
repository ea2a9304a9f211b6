/* The manual page, and the reference pages of the docs. The build runs this. */
#include "cli/help.h"
#include "cli/print.h"
#include "lint/lint.h"
#include "util/mem.h"

typedef struct {
    const char *opening;
    const char *(*escape)(const char *text);
    void (*section)(const char *title, const char *column);
    void (*item)(const char *term, const char *meaning);
} Format;

static const char *const statuses[][2] = {
    {"0", "Done."},
    {"1", "The site would not run this request, or check found an error."},
    {"2", "Wrong usage, or an input that cannot be read."},
    {"3", "The scheduler, ssh or the network failed. No job was made, unless the message names the "
          "members of an array."},
    {"4", "The reply was lost, and it is not known whether a job was made."},
    {"125",
     "Any failure of hpcgen's under wait or submit --wait, where every other status is the job's."},
    {"130", "A submission was interrupted; the message says what exists."},
};

static const char *const variables[][2] = {
    {"HPCGEN_PATH",
     "Absolute folders, with colons between, to search first for profiles and templates."},
    {"XDG_CONFIG_HOME",
     "Holds hpcgen/config.yaml, and your own profiles and templates. Default: ~/.config."},
    {"XDG_STATE_HOME", "Holds the records of jobs. Default: ~/.local/state."},
    {"XDG_CACHE_HOME", "Inside a job, holds the payload's builds. Default: ~/.cache."},
    {"SLURM_JWT", "The token for --rest."},
    {"CURL_CA_BUNDLE", "The certificate authorities to trust, in place of the system's."},
    {"NO_COLOR", "Turns colour off."},
};

static const char *roff_escape(const char *text)
{
    return text_format(
        "\\&%s",
        text_replace(text_replace(text_replace(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq"));
}

static void roff_section(const char *title, const char *column)
{
    (void)column;
    printf(".SH %s\n", title);
}

static void roff_item(const char *term, const char *meaning)
{
    printf(".TP\n\\fB%s\\fR\n%s\n", term, meaning);
}

static const char *markdown_escape(const char *text)
{
    return text_replace(text, "|", "\\|");
}

static void markdown_section(const char *title, const char *column)
{
    printf("\n## %s\n\n| %s | Meaning |\n|---|---|\n", title, column);
}

static void markdown_item(const char *term, const char *meaning)
{
    printf("| `%s` | %s |\n", term, meaning);
}

static const Format roff = {".TH HPCGEN 1 \"\" \"hpcgen " VERSION
                            "\"\n.SH NAME\nhpcgen \\- " TAGLINE
                            "\n.SH SYNOPSIS\n\\fBhpcgen\\fR COMMAND [OPTIONS]\n",
                            roff_escape, roff_section, roff_item};
static const Format markdown = {"# Commands and options\n\n`make docs` writes this page from the "
                                "program's own tables. [Jobs](jobs.md) explains the defaults.\n",
                                markdown_escape, markdown_section, markdown_item};

static void print_options(const Format *format, const Option *options, size_t count,
                          const char **group)
{
    for (const Option *option = options; option < options + count; option++) {
        Strings takers = {0};
        for (const Subcommand *const *command = subcommands; options == command_options && *command;
             command++)
            if ((*command)->options && text_mentions((*command)->options, option->name))
                strings_add(&takers, (*command)->name);
        if (!text_equal(*group, option->group))
            format->section(text_format("%s options", *group = option->group), "Option");
        format->item(format->escape(help_spelling(option)),
                     format->escape(takers.count ? text_format("%s For %s.", option->help,
                                                               strings_join(&takers, ", "))
                                                 : option->help));
    }
}

static void print_pairs(const Format *format, const char *title, const char *column,
                        const char *const (*pairs)[2], size_t count)
{
    format->section(title, column);
    for (size_t i = 0; i < count; i++)
        format->item(format->escape(pairs[i][0]), format->escape(pairs[i][1]));
}

static int print_rules(void)
{
    puts("# Rules of `hpcgen check`\n\n`make docs` writes this page from the program's own table. "
         "[Existing scripts](check-and-port.md) explains the command.\n\n| Rule | Finds "
         "|\n|---|---|");
    for (const Rule *rule = lint_rules; rule->name; rule++)
        markdown_item(rule->name, rule->meaning);
    return STATUS_OK;
}

static int run(Arguments *arguments)
{
    if (strings_contain(&arguments->operands, "rules"))
        return print_rules();
    const Format *format = strings_contain(&arguments->operands, "markdown") ? &markdown : &roff;
    const char *group = NULL;
    fputs(format->opening, stdout);
    format->section("Commands", "Command");
    for (const Subcommand *const *command = subcommands; *command; command++)
        if ((*command)->summary)
            format->item(format->escape(
                             text_trim(text_format("%s %s", (*command)->name, (*command)->usage))),
                         format->escape((*command)->summary));
    print_options(format, request_options, request_option_count, &group);
    print_options(format, command_options, command_option_count, &group);
    print_pairs(format, "Exit status", "Status", statuses, COUNT_OF(statuses));
    print_pairs(format, "Environment", "Variable", variables, COUNT_OF(variables));
    if (format == &markdown)
        return STATUS_OK;
    puts(".SH Examples\n.nf");
    for (const Subcommand *const *command = subcommands; *command; command++)
        if ((*command)->examples)
            puts(roff_escape((*command)->examples));
    puts(".fi");
    return STATUS_OK;
}

const Subcommand manual_command = {.name = "manual",
                                   .usage = "[markdown|rules]",
                                   .operands = OPERANDS_WORDS,
                                   .most = 1,
                                   .run = run};
