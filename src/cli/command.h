/* The commands, and the command line once it is parsed. */
#pragma once

#include "job/request.h"

typedef struct Subcommand Subcommand;
typedef struct Rerunning Rerunning;

typedef struct {
    const Subcommand *command;
    Request request;
    Strings operands;
    /* There is a program, and no `--` stood before it. */
    bool has_undashed_program;

    /* A field for each row of command_options, whose help says what it means. */
    bool help;
    bool dry_run;
    bool wait;
    bool parsable;
    bool json;
    bool csv;
    bool fix;
    bool follow;
    bool all;
    bool yes;
    bool replace;
    bool sync;
    bool sync_anyway;
    bool no_sync;
    bool failed;
    bool refresh;
    const char *since;
    const char *port;
    const char *job;
    const char *save;
    const char *ssh;
    const char *rest;
    const char *site;
    const char *to;
    const char *from;
    const char *svg;
    const char *sha256;
    const char *name;
    Strings copy;

    /* Set where `rerun` has made these arguments for `submit`. */
    const Rerunning *rerunning;
} Arguments;

/* What tab completion offers for a command's operands. */
typedef enum {
    OPERANDS_NONE,
    OPERANDS_TARGET,
    OPERANDS_FILES,
    OPERANDS_JOBS,
    OPERANDS_WORDS,
} OperandKind;

struct Subcommand {
    /* One word, or two. */
    const char *name;
    const char *usage;
    /* NULL keeps it out of the help. `{readable}` stands for help_readable_titles. */
    const char *summary;
    /* What the command's own help adds to the summary. May be NULL. */
    const char *description;
    /* One to a line. */
    const char *examples;
    /* Names from command_options or request_options, with spaces between. */
    const char *options;
    /* It takes all of request_options too. */
    bool takes_request;
    /* The words after its operands are a program and its arguments. */
    bool takes_program;
    OperandKind operands;
    /* How many operands it takes. */
    size_t fewest;
    size_t most;
    /* Returns the exit status. */
    int (*run)(Arguments *arguments);
};

/* In the order of the help. Ends with NULL. */
extern const Subcommand *const subcommands[];
/* The options that are not part of a request; their offsets are into Arguments. */
extern const Option command_options[];
extern const size_t command_option_count;

typedef struct {
    const Option **items;
    size_t count;
} Options;

/* The command names this row of command_options in its `options`. */
bool command_takes_option(const Subcommand *command, const char *name);
/* The first command that has `--NAME` among its own options; NULL if none has. */
const char *command_with_option(const char *typed);
Options command_all_options(const Subcommand *command);
/* The option that is spelt `--name` or `-x`, or NULL. */
const Option *options_find(const Options *options, const char *spelling);
/* `--name` for each. */
Strings options_long_names(const Options *options);

/* The next word of each command in the help whose name starts with `prefix`. */
Strings command_next_words(const char *prefix);
/* `used` is how many of the words name it. */
bool command_find(const Strings *words, const Subcommand **command, size_t *used, Error *error);
bool arguments_parse(const Subcommand *command, const Strings *words, Arguments *arguments,
                     Error *error);

extern const Subcommand submit_command;
extern const Subcommand script_command;
extern const Subcommand interactive_command;
extern const Subcommand env_command;
extern const Subcommand sites_command;
extern const Subcommand show_command;
extern const Subcommand fit_command;
extern const Subcommand check_command;
extern const Subcommand port_command;
extern const Subcommand status_command;
extern const Subcommand logs_command;
extern const Subcommand wait_command;
extern const Subcommand cancel_command;
extern const Subcommand rerun_command;
extern const Subcommand fetch_command;
extern const Subcommand attach_command;
extern const Subcommand report_command;
extern const Subcommand profile_check_command;
extern const Subcommand profile_discover_command;
extern const Subcommand profile_diff_command;
extern const Subcommand profile_add_command;
extern const Subcommand profile_schema_command;
extern const Subcommand profile_keys_command;
extern const Subcommand help_command;
extern const Subcommand manual_command;
extern const Subcommand completion_command;
extern const Subcommand complete_command;
