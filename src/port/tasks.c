#include "port/tasks.h"

#include "port/lines.h"
#include "port/regions.h"
#include "port/renaming.h"

#include <string.h>

enum {
    /* It keeps a huge script quick. */
    LONGEST_NAME = 100,
    /* So many bytes before a name tell whether it is read as a variable. */
    NEARBY = 40
};

/* What a launcher tells each task. */
typedef enum {
    TOLD_RANK,
    TOLD_LOCAL_RANK,
    TOLD_TASK_COUNT,
    TOLD_NODE_COUNT,
    TOLD_NOTHING,
} Told;

typedef struct {
    Port *port;
    bool *exported;
    /* The first line, if all have the same launcher before the port and the same after it. */
    const PortLine *usual;
    bool changes_a_launcher;
    /* A line is no longer started by the scheduler's launcher, which set variables for its step. */
    bool leaves_scheduler;
    /* On such a line, the step's value may not have been the job's. */
    bool differs_from_job[MEANING_COUNT];
    bool exports_functions;
    Strings marked;
} Walk;

static const char *const *told_names(const Launcher *launcher, Told told)
{
    if (told == TOLD_LOCAL_RANK)
        return launcher->local_rank_variables;
    return told == TOLD_TASK_COUNT ? launcher->task_count_variables
                                   : launcher->node_count_variables;
}

static Told told_by(const Launcher *launcher, const char *name)
{
    if (!launcher)
        return TOLD_NOTHING;
    if (text_equal(name, launcher->rank_variable) ||
        text_equal(name, launcher->other_rank_variable))
        return TOLD_RANK;

    for (Told told = TOLD_LOCAL_RANK; told < TOLD_NOTHING; told++)
        if (told_names(launcher, told) && text_is_among(name, told_names(launcher, told)))
            return told;
    return TOLD_NOTHING;
}

/* NULL if the launcher has none. */
static const char *name_for(const Launcher *launcher, Told told)
{
    if (told == TOLD_RANK)
        return launcher->rank_variable;
    return told_names(launcher, told) ? told_names(launcher, told)[0] : NULL;
}

/* The job has the same value for its script and for each task of the line. */
static bool is_same_for_tasks(const PortLine *line, Meaning meaning)
{
    static const bool of_job[MEANING_COUNT] = {
        [MEANS_JOB_ID] = true, [MEANS_JOB_NAME] = true,  [MEANS_SUBMIT_FOLDER] = true,
        [MEANS_HOSTS] = true,  [MEANS_PARTITION] = true, [MEANS_ARRAY_INDEX] = true};

    const Step *given = &line->line.step;
    if (meaning == MEANS_CPUS_PER_TASK)
        return !given->cpus_per_task.word || strstr(given->cpus_per_task.word, "CPUS_PER_TASK");
    if (meaning == MEANS_NODES)
        return !given->nodes.word && !given->tasks.word && line->to->scheduler;
    return of_job[meaning];
}

static bool has_left_scheduler(const PortLine *line)
{
    return line->line.launcher->scheduler && line->to != line->line.launcher;
}

/* MEANING_COUNT if the source's scheduler has no such variable with a meaning. */
static Meaning meaning_of(const Port *port, const char *name)
{
    Meaning meaning = 0;
    while (meaning < MEANING_COUNT && !text_is_among(name, port->from->dialect->variables[meaning]))
        meaning++;
    return meaning;
}

/* The scheduler's launcher sets most variables anew for each step. */
static bool is_set_for_step(const PortLine *line, Meaning meaning)
{
    return meaning == MEANING_COUNT ||
           (meaning != MEANS_THIS_HOST && !is_same_for_tasks(line, meaning));
}

/* A shell or another language reads the name there. Anywhere else it may be the user's text. */
static bool is_read_at(const Port *port, size_t offset)
{
    static const char *const readers[] = {"$",    "${",   "environ[", "environ.get(", "getenv(",
                                          "ENV[", "ENV{", "ENVIRON[", "printenv ",    NULL};

    size_t start = offset;
    while (start > 0 && offset - start < NEARBY && port->text[start - 1] != '\n')
        start--;

    size_t end = offset;
    while (end > start && strchr("'\"\\", port->text[end - 1]))
        end--;

    const char *before = text_copy(port->text + start, end - start);
    for (const char *const *reader = readers; *reader; reader++)
        if (text_ends_with(before, *reader))
            return true;

    const char *arithmetic = strstr(before, "$((");
    return arithmetic && !strstr(arithmetic, "))");
}

static void rename_if_read(Port *port, ShellSpan span, const char *new_name)
{
    const char *name = text_copy(port->text + span.start, span.end - span.start);
    if (is_read_at(port, span.start))
        port_replace(port, span, new_name);
    else if (!text_equal(name, new_name))
        port_mark(port, span.start, "%s is left as it is; if it names the variable, write %s", name,
                  new_name);
}

static void mark_unset(Walk *walk, const PortLine *line, const char *name)
{
    if (line) {
        port_mark(walk->port, line->line.span.start, "under %s, tasks do not have the same %s",
                  launcher_command(line->to), name);
    } else if (walk->marked.count < MOST_NAMES && !strings_contain(&walk->marked, name)) {
        strings_add(&walk->marked, name);
        port_mark(walk->port, IN_HEADER,
                  "%s is used inside quoted text or a here-document, which is left as it is, and "
                  "is not set as it was",
                  name);
    }
}

/* False if it is none of the variables that the line's launcher set. */
static bool rename_for_launcher(Walk *walk, const PortLine *line, ShellSpan span, const char *name)
{
    Told told = told_by(line->line.launcher, name);
    if (told == TOLD_NOTHING)
        return false;
    if (line->to == line->line.launcher)
        return true;

    if (name_for(line->to, told))
        rename_if_read(walk->port, span, name_for(line->to, told));
    else
        mark_unset(walk, line, name);
    return true;
}

static void port_in_line(Walk *walk, const PortLine *line, ShellSpan span, const char *name)
{
    Port *port = walk->port;
    if (rename_for_launcher(walk, line, span, name))
        return;

    Meaning meaning;
    bool is_renamed = renaming_find(port, name, &meaning);
    if (is_renamed && is_same_for_tasks(line, meaning)) {
        walk->exported[meaning] = true;
        rename_if_read(port, span, renaming_new_name(port, meaning));
        return;
    }

    bool is_lost = port_changes_scheduler(port) ||
                   (has_left_scheduler(line) && is_set_for_step(line, meaning_of(port, name)));
    if (is_lost && (is_renamed || port_is_source_variable(port, name)))
        mark_unset(walk, line, name);
}

/* Only a task can have it: it is a rank, or else no scheduler's variable. */
static bool is_only_for_tasks(const Port *port, const char *name)
{
    for (const Launcher *const *each = launchers_all(); *each; each++) {
        Told told = told_by(*each, name);
        if (told <= TOLD_LOCAL_RANK || (told != TOLD_NOTHING && !(*each)->scheduler))
            return launcher_works_under(*each, port->from);
    }
    return false;
}

/* Some line's tasks got it from their step, and no longer do. */
static bool is_lost_with_step(const Walk *walk, const char *name)
{
    if (!walk->leaves_scheduler || !port_is_source_variable(walk->port, name))
        return false;

    Meaning meaning = meaning_of(walk->port, name);
    return meaning == MEANING_COUNT || walk->differs_from_job[meaning];
}

static void mark_moved(Port *port, ShellSpan span, const char *name)
{
    port_mark(port, span.start, "a task may no longer have the same %s", name);
}

/* As in `printenv -0 NAME` and `a[NAME]=1`, but not a label such as `NAME: `. */
static bool may_name_variable(const Port *port, ShellSpan span)
{
    const char *name = text_copy(port->text + span.start, span.end - span.start);
    char next = port->text[span.end];
    return port_changes_scheduler(port) && region_at(port, span.start) == REGION_OTHER &&
           meaning_of(port, name) < MEANING_COUNT && next != ':' && next != '=';
}

static void port_outside_line(Walk *walk, ShellSpan span, const char *name)
{
    Port *port = walk->port;
    if (walk->changes_a_launcher && is_only_for_tasks(port, name)) {
        if (!walk->usual || !rename_for_launcher(walk, walk->usual, span, name))
            mark_moved(port, span, name);
        return;
    }

    bool is_lost = port_changes_scheduler(port) ? port_is_source_variable(port, name)
                                                : is_lost_with_step(walk, name);
    if (!is_lost || values_of(&port->values, name))
        return;

    bool is_quoted = span.start > 0 && strchr("'\"", port->text[span.start - 1]);
    if (is_quoted || is_read_at(port, span.start))
        mark_unset(walk, NULL, name);
    else if (region_at(port, span.start) == REGION_TESTED && port_changes_scheduler(port))
        port_mark(port, span.start, "%s is not set here", name);
    else if (may_name_variable(port, span))
        port_mark(port, span.start, "if this %s names the variable, that is not set here", name);
}

/* A variable in a redirection comes after the words of its command. */
static bool may_be_in_function(const ShellScan *scan, size_t offset)
{
    const ShellCommand *command = scan_command_at(scan, offset);
    if (!command)
        return false;
    if (command > scan->commands && offset < command->words[0].start)
        command--;
    return scan_function_of(scan, &command->place) != NULL;
}

/* Tasks may run the function, and then need what the port defines for the script. */
static void port_in_function(Walk *walk, ShellSpan span, const char *name)
{
    Port *port = walk->port;
    Meaning meaning;
    if (!renaming_find(port, name, &meaning)) {
        if (!port_changes_scheduler(port) && is_lost_with_step(walk, name))
            mark_moved(port, span, name);
        return;
    }

    bool is_of_node = meaning == MEANS_THIS_HOST || meaning == MEANS_NODE_RANK;
    if (!is_of_node)
        walk->exported[meaning] = true;
    if (is_of_node || walk->differs_from_job[meaning])
        mark_moved(port, span, name);
}

/* The batch shell expands it, unless it is in a function that the tasks get. */
static void port_shell_variable(Walk *walk, ShellSpan span, const char *name)
{
    Port *port = walk->port;
    if (!walk->exports_functions)
        return;

    if (is_only_for_tasks(port, name)) {
        bool is_schedulers = scheduler_of_variable(name) == port->from;
        bool is_right_for_tasks = is_schedulers && walk->usual && walk->usual->to->scheduler;
        if (walk->changes_a_launcher && !is_right_for_tasks)
            mark_moved(port, span, name);
    } else if (may_be_in_function(&port->scan, span.start)) {
        port_in_function(walk, span, name);
    }
}

static bool exports_functions(const char *text)
{
    return strstr(text, "export -f") || strstr(text, "declare -f") || strstr(text, "typeset -f");
}

static void note_left_step(Walk *walk, const PortLine *line)
{
    walk->leaves_scheduler = true;
    for (Meaning meaning = 0; meaning < MEANING_COUNT; meaning++)
        if (is_set_for_step(line, meaning))
            walk->differs_from_job[meaning] = true;
}

static void compare_launchers(Walk *walk)
{
    const Port *port = walk->port;
    walk->usual = port->lines;

    for (size_t i = 0; i < port->line_count; i++) {
        const PortLine *line = &port->lines[i];
        if (line->to != line->line.launcher)
            walk->changes_a_launcher = true;
        if (has_left_scheduler(line))
            note_left_step(walk, line);
        if (line->to != port->lines->to || line->line.launcher != port->lines->line.launcher)
            walk->usual = NULL;
    }
}

static void port_name(Walk *walk, ShellSpan span)
{
    const Port *port = walk->port;
    const char *name = text_copy(port->text + span.start, span.end - span.start);
    const PortLine *line = lines_at(port, span.start);

    if (scan_has_variable_at(&port->scan, span.start))
        port_shell_variable(walk, span, name);
    else if (line)
        port_in_line(walk, line, span, name);
    else
        port_outside_line(walk, span, name);
}

void port_task_variables(Port *port, bool exported[MEANING_COUNT])
{
    Walk walk = {.port = port, .exports_functions = exports_functions(port->text)};
    walk.exported = exported;
    compare_launchers(&walk);

    for (size_t start = 0; port->text[start]; start++) {
        size_t length = renaming_name_length(port->text + start);
        if (length == 0)
            continue;

        Region region = region_at(port, start);
        bool may_be_one = length <= LONGEST_NAME && memchr(port->text + start, '_', length);
        if (may_be_one && region != REGION_COMMENT && region != REGION_DONE)
            port_name(&walk, (ShellSpan){.start = start, .end = start + length});
        start += length - 1;
    }
}
