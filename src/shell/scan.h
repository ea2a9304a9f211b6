/* Finds the commands and variables of a shell script, and knows what is only text: comments,
 * single quotes and here-documents. It does not check the syntax. */
#pragma once

#include "util/strings.h"

typedef struct {
    /* Offsets into the script. */
    size_t start;
    size_t end;
    /* Without its quotes. */
    const char *text;
    /* It has no expansion, so `text` is its value. */
    bool literal;
} ShellWord;

/* Where a command, or a block of them, stands among the others. */
typedef struct {
    /* The innermost block around it, as an index; 0 is the script. */
    size_t block;
    /* Which branch of that block, if it is an `if` or a `case`; counted from 0. */
    unsigned branch;
    /* As an index, the commands that `|`, `&&` and `||` join it with. */
    size_t list;
    /* A pipe or a redirection gives it its standard input. */
    bool has_input;
    /* A pipe or a file takes its standard output. */
    bool has_output;
    /* It follows `|`, and so runs in a subshell. */
    bool is_piped;
    /* It follows `&&` or `||`. */
    bool is_conditional;
    /* Its words are not run: they are patterns of a `case`, or the items of an array. */
    bool is_text;
} ShellPlace;

typedef struct {
    /* It ends with `&`. */
    bool in_background;
} ShellList;

typedef enum {
    BLOCK_SCRIPT,
    BLOCK_LOOP,
    BLOCK_IF,
    BLOCK_CASE,
    BLOCK_GROUP,
    BLOCK_SUBSHELL,
    BLOCK_SUBSTITUTION,
    /* The brackets of `NAME=(...)`. */
    BLOCK_ARRAY,
} BlockKind;

typedef struct {
    BlockKind kind;
    ShellPlace place;
    /* The name of the function whose body it is, or NULL. */
    const char *function;
    /* An index into the commands. For `while`, that is its condition. */
    size_t first_command;
} ShellBlock;

typedef struct {
    ShellWord *words;
    size_t count;
    /* The word that names the command: after assignments, keywords and the likes of `time`. */
    size_t name;
    ShellPlace place;
} ShellCommand;

typedef struct {
    /* Of the name alone. */
    size_t start;
    size_t end;
    /* It has a default or a test, as in ${NAME:-1}. */
    bool guarded;
    /* It is a part of arithmetic, where a name needs no `$`. */
    bool in_arithmetic;
} ShellVariable;

typedef struct {
    size_t start;
    size_t end;
} ShellSpan;

typedef struct {
    ShellCommand *commands;
    size_t command_count;
    ShellVariable *variables;
    size_t variable_count;
    /* Comments that are not inside quotes or a here-document, in order. */
    ShellSpan *comments;
    size_t comment_count;
    /* The text of each here-document, with the line that ends it. */
    ShellSpan *documents;
    size_t document_count;
    /* The offset of each `<` that gives a command a file to read, in order. */
    size_t *inputs;
    size_t input_count;
    ShellBlock *blocks;
    size_t block_count;
    ShellList *lists;
    size_t list_count;
    /* The names of its functions, sorted. */
    Strings functions;
} ShellScan;

ShellScan scan_script(const char *script);
/* Of the variable's name that starts the text; 0 if there is none. */
size_t scan_name_length(const char *text);
/* The command's name, without its folder; "" if it has none. */
const char *scan_command_name(const ShellCommand *command);
/* The offset after its last word. */
size_t scan_command_end(const ShellCommand *command);
/* Its only argument is --version. */
bool scan_asks_version(const ShellCommand *command);
/* How many of its first words may be assignments: those before its name, or all of `export`'s. */
size_t scan_assignment_count(const ShellCommand *command);
/* What the last `NAME=VALUE` among its first `count` words gives the variable; or NULL. */
const char *scan_assigned(const ShellCommand *command, size_t count, const char *name);
/* The first command that ends after the offset; NULL if none does. */
const ShellCommand *scan_command_at(const ShellScan *scan, size_t offset);
/* The innermost command among whose words the offset lies; NULL if none is found nearby. */
const ShellCommand *scan_command_holding(const ShellScan *scan, size_t offset);
/* The script has a function of this name. */
bool scan_defines(const ShellScan *scan, const char *name);
/* The name of a variable that the script's own shell expands starts there. */
bool scan_has_variable_at(const ShellScan *scan, size_t offset);
/* It runs shell text that the script does not hold, other than a well-known set-up of software. */
bool scan_runs_unseen_text(const ShellCommand *command);
/* Puts spaces in place of the comments, in a copy of the script that was scanned. */
void scan_blank_comments(const ShellScan *scan, char *copy);
/* By its `#!` line; a text with none counts. */
bool scan_is_shell_script(const char *text);
/* The program of this name is a shell whose code the scanner reads. */
bool scan_is_shell(const char *name);
/* The script may set a trap for the signal, whose name is given without `SIG`. */
bool scan_traps(const ShellScan *scan, const char *signal);

/* The place of the block around this place; NULL at the top. */
const ShellPlace *scan_outer_place(const ShellScan *scan, const ShellPlace *place);
/* It, or a block around it, is started with `&`. */
bool scan_in_background(const ShellScan *scan, const ShellPlace *place);
/* The name of the function that it is in, or NULL. */
const char *scan_function_of(const ShellScan *scan, const ShellPlace *place);
/* The script may pass it by: it is in a branch or a function. */
bool scan_is_optional(const ShellScan *scan, const ShellPlace *place);
/* The script gets to `later` only through `earlier`, and still has what was set there. */
bool scan_leads_to(const ShellScan *scan, const ShellPlace *earlier, const ShellPlace *later);
