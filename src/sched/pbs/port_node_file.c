/* Most scripts use the node file only to count ranks or nodes, or to tell mpirun what it knows
 * anyway. Without those uses, the port can work out each launcher line's size. */
#include "sched/pbs/port.h"

#include "launch/read.h"

#include <string.h>

enum {
    /* No usual way to count is longer. */
    LONGEST_COUNT = 200,
    /* Of a command that is looked into. It keeps a huge script quick. */
    MOST_WORDS = 50
};

static bool names_node_file(const LineOption *option)
{
    static const char *const options[] = {"machinefile", "hostfile", "f", NULL};
    static const char *const values[] = {"$" PBS_NODE_FILE, "${" PBS_NODE_FILE "}", NULL};
    return text_is_among(option->name, options) && text_is_among(option->value, values);
}

/* Blanks go with it, but a line break stays, so that every line keeps its number. */
static void remove_option(const char *text, const LineOption *option, Edits *edits)
{
    ShellSpan span = option->span;
    if (!memchr(text + span.start, '\n', span.end - span.start))
        edits_add(edits, span.start, span.end + strspn(text + span.end, " \t"), "");
}

/* A pipeline that reads the node file, as far as it has been followed. */
typedef struct {
    bool has_each_host_once;
    bool has_counted;
    /* wc has printed the file's name after the count. */
    bool has_file_name;
} Pipeline;

/* `stage` has no blanks, quotes or braces. False if it does anything but count. */
static bool follow_stage(const char *stage, Pipeline *pipeline)
{
    static const char *const keep_lines[] = {"cat", "sort", "sort-n", NULL};
    static const char *const drop_repeats[] = {"uniq", "sort-u", "awk!seen[$0]++", NULL};
    static const char *const count_lines[] = {"wc-l", "wc--lines", NULL};
    static const char *const first_word[] = {"awkprint$1", "cut-d-f1", "cut-f1-d", NULL};

    bool names_file = strstr(stage, "$" PBS_NODE_FILE) && !strchr(stage, '<');
    const char *command = text_replace(text_replace(stage, "$" PBS_NODE_FILE, ""), "<", "");

    if (pipeline->has_counted) {
        pipeline->has_file_name = false;
        return text_is_among(command, first_word);
    }

    if (text_is_among(command, drop_repeats)) {
        pipeline->has_each_host_once = true;
    } else if (text_is_among(command, count_lines)) {
        pipeline->has_counted = true;
        pipeline->has_file_name = names_file;
    } else {
        return text_is_among(command, keep_lines);
    }
    return true;
}

/* The variable that holds what the command prints, or NULL. */
static const char *variable_for(const char *command, bool lists_hosts_once)
{
    const char *mention = strstr(command, PBS_NODE_FILE);
    if (!mention || strstr(mention + 1, PBS_NODE_FILE))
        return NULL;

    Strings pieces = strings_split(command, " \t\"'{}");
    Strings stages = strings_split(strings_join(&pieces, ""), "|");

    Pipeline pipeline = {.has_each_host_once = lists_hosts_once};
    for (size_t i = 0; i < stages.count; i++)
        if (!follow_stage(stages.items[i], &pipeline))
            return NULL;

    if (!pipeline.has_counted || pipeline.has_file_name)
        return NULL;
    return pipeline.has_each_host_once ? "${PBS_NUM_NODES}" : "${PBS_NP}";
}

/* `offset` is that of the variable's name. */
static void replace_count(const char *text, size_t offset, bool lists_hosts_once, Edits *edits)
{
    size_t start = offset;
    while (start > 0 && offset - start < LONGEST_COUNT && !strchr("(`\n", text[start]))
        start--;

    bool has_brackets = start > 0 && text_starts_with(text + start - 1, "$(");
    if (!has_brackets && text[start] != '`')
        return;

    const char *inside = text_copy(text + start + 1, strnlen(text + start + 1, LONGEST_COUNT));
    size_t length = strcspn(inside, ")`\n");
    if (inside[length] != (has_brackets ? ')' : '`'))
        return;

    const char *variable = variable_for(text_copy(inside, length), lists_hosts_once);
    if (variable)
        edits_add(edits, has_brackets ? start - 1 : start, start + length + 2, variable);
}

static void remove_options(const char *text, const ShellCommand *command, Edits *edits)
{
    LaunchLine line;
    if (!line_read(text, command, &line))
        return;

    for (size_t i = 0; i < line.option_count; i++)
        if (names_node_file(&line.options[i]))
            remove_option(text, &line.options[i], edits);
}

/* As in `sed -ni` and `sort --output`, where the letters are `i` and `o`. */
static bool may_write_its_input(const ShellCommand *command, const char *letters)
{
    for (size_t i = command->name + 1; i < command->count; i++) {
        const char *word = command->words[i].text;
        if (word[0] == '-' && strpbrk(word, letters))
            return true;
    }
    return false;
}

/* As in `-hostfile FILE` and `--sshloginfile=FILE`. */
static bool is_option_for_hosts(const char *word)
{
    static const char *const parts[] = {"host", "machine", "node", "sshlogin", "slf", "cnf", NULL};
    if (word[0] != '-' && word[0] != '+')
        return false;

    const char *name = text_copy(word, strcspn(word, "=$"));
    for (const char *const *part = parts; *part; part++)
        if (strstr(name, *part))
            return true;
    return false;
}

static bool only_reads(const ShellCommand *command, size_t index)
{
    static const char *const readers[] = {"cat",  "wc",   "head", "tail", "cut",    "grep", "ls",
                                          "more", "test", "[",    "[[",   "printf", "echo", NULL};
    if (index <= command->name)
        return false;

    const char *name = scan_command_name(command);
    const char *before = command->words[index - 1].text;
    bool is_first_file = index == command->name + 1 || before[0] == '-';

    if (text_equal(name, "sort"))
        return !may_write_its_input(command, "o");
    if (text_equal(name, "sed") || text_equal(name, "awk"))
        return !may_write_its_input(command, "i");
    if (text_equal(name, "cp") || text_equal(name, "uniq"))
        return is_first_file;
    if (text_starts_with(name, "mpi") && text_equal(before, "-f"))
        return true;
    return text_is_among(name, readers) || is_option_for_hosts(before) ||
           is_option_for_hosts(command->words[index].text);
}

static bool is_only_read_at(const char *text, const ShellScan *scan, size_t offset)
{
    size_t start = offset;
    while (start > 0 && offset - start < LONGEST_COUNT && strchr("${\" \t", text[start - 1]))
        start--;
    if (start > 0 && text[start - 1] == '<')
        return true;

    const ShellCommand *command = scan_command_holding(scan, offset);
    if (!command || command->count > MOST_WORDS)
        return false;

    for (size_t i = 0; i < command->count; i++)
        if (command->words[i].start <= offset && offset < command->words[i].end)
            return only_reads(command, i);
    return false;
}

bool pbs_may_change_node_file(const char *text, const ShellScan *scan)
{
    size_t comment = 0;
    for (const char *at = strstr(text, PBS_NODE_FILE); at; at = strstr(at + 1, PBS_NODE_FILE)) {
        size_t offset = (size_t)(at - text);
        while (comment < scan->comment_count && scan->comments[comment].end <= offset)
            comment++;

        bool is_comment = comment < scan->comment_count && scan->comments[comment].start < offset;
        if (!is_comment && !is_only_read_at(text, scan, offset))
            return true;
    }
    return false;
}

const char *pbs_simplify_node_file(const char *text, bool lists_hosts_once)
{
    if (!strstr(text, PBS_NODE_FILE))
        return text;

    ShellScan scan = scan_script(text);
    if (pbs_may_change_node_file(text, &scan))
        return text;

    Edits edits = {0};
    for (size_t i = 0; i < scan.command_count; i++)
        remove_options(text, &scan.commands[i], &edits);

    /* These two would no longer hold what PBS gave them. */
    bool sets_counts = strstr(text, "PBS_NP=") || strstr(text, "PBS_NUM_NODES=");
    for (size_t i = 0; !sets_counts && i < scan.variable_count; i++)
        if (text_starts_with(text + scan.variables[i].start, PBS_NODE_FILE))
            replace_count(text, scan.variables[i].start, lists_hosts_once, &edits);

    return edits_apply(&edits, text);
}
