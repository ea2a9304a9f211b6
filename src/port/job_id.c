#include "port/job_id.h"

#include "port/dialect.h"
#include "port/own_log.h"
#include "port/programs.h"
#include "port/regions.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    /* So many bytes around a variable tell what it is used for. */
    NEARBY = 100
};

typedef enum {
    /* It is only printed, or tested as a text. */
    USE_TEXT,
    /* A part of a longer name, as in `run-$ID`. */
    USE_NAME,
    USE_ARITHMETIC,
    /* The value of something that is called a seed or a port. */
    USE_SEED,
    USE_UNKNOWN,
} IdUse;

/* The text on its line, on each side of `$NAME` or `${NAME...}` and its quotes. */
typedef struct {
    const char *before;
    const char *after;
} Sides;

static Sides sides_of(const Port *port, const ShellVariable *variable)
{
    const char *text = port->text;
    size_t start = variable->start;
    while (start > 0 && variable->start - start < NEARBY && text[start - 1] != '\n')
        start--;

    size_t end = variable->start;
    while (end > start && strchr("${\"'", text[end - 1]))
        end--;

    const char *after = text_copy(text + variable->end, strnlen(text + variable->end, NEARBY));
    after = text_copy(after, strcspn(after, "\n"));
    if (text[variable->start - 1] == '{' && strchr(after, '}'))
        after = strchr(after, '}') + 1;
    return (Sides){text_copy(text + start, end - start), after + strspn(after, "\"'")};
}

static bool joins_name(char character)
{
    return character && (isalpha((unsigned char)character) || strchr("_-./", character));
}

/* As in `run-$ID` and `$ID.out`, but not in `-s$ID` or `$ID/2`. */
static bool is_in_name(Sides sides)
{
    const char *space = strrchr(sides.before, ' ');
    const char *word = space ? space + 1 : sides.before;
    size_t length = strlen(word);

    bool is_option = length == strlen("-s") && word[0] == '-';
    if (length > 0 && joins_name(word[length - 1]) && !is_option)
        return true;
    return joins_name(sides.after[0]) && !isdigit((unsigned char)sides.after[1]);
}

/* The `seed` of `--seed=`, `--seed `, `seed: ` and `seed(`. */
static const char *key_of(const char *before)
{
    size_t end = strlen(before);
    while (end > 0 && strchr("=:( \t", before[end - 1]))
        end--;

    size_t start = end;
    while (start > 0 && (isalnum((unsigned char)before[start - 1]) || before[start - 1] == '_'))
        start--;
    return text_copy(before + start, end - start);
}

static bool names_seed(const char *key)
{
    const char *last_part = strrchr(key, '_');
    last_part = last_part ? last_part + 1 : key;

    static const char *const names[] = {"port", "rng", "random", "srand"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(last_part, names[i]) == 0)
            return true;
    return strcasestr(key, "seed") != NULL;
}

static bool mentions_any(Sides sides, const char *const *words)
{
    for (; *words; words++)
        if (text_mentions(sides.before, *words) || text_mentions(sides.after, *words))
            return true;
    return false;
}

/* As in `expr $ID % 7` and `$(($(echo $ID) % 7))`, but not in `expr $(ls $ID | wc -l) + 1`. */
static bool feeds_calculation(const Port *port, const ShellVariable *variable, Sides sides)
{
    static const char *const calculators[] = {"expr", "bc", "let", "tail -c", NULL};
    static const char *const feeders[] = {"expr", "let", "echo", "printf", NULL};

    const char *opening = strstr(sides.before, "((");
    bool is_in_brackets = opening && !strstr(opening, "))");
    if (!is_in_brackets && !mentions_any(sides, calculators))
        return false;

    const ShellCommand *command = scan_command_holding(&port->scan, variable->start);
    return !command || strstr(sides.before, "<<<") ||
           text_is_among(scan_command_name(command), feeders);
}

static IdUse use_of(const Port *port, const ShellVariable *variable)
{
    static const char *const comparisons[] = {"-eq", "-ne", "-lt", "-le", "-gt", "-ge", NULL};

    Sides sides = sides_of(port, variable);
    bool is_cut = port->text[variable->end] == ':' && !variable->guarded &&
                  port->text[variable->start - 1] == '{';
    if (variable->in_arithmetic || is_cut)
        return USE_ARITHMETIC;

    Region region = region_at(port, variable->start);
    if (region == REGION_PRINTED && !strchr(sides.before, '%'))
        return USE_TEXT;

    if (is_in_name(sides))
        return USE_NAME;
    if (feeds_calculation(port, variable, sides))
        return USE_ARITHMETIC;
    if (region == REGION_TESTED && !mentions_any(sides, comparisons))
        return USE_TEXT;
    return names_seed(key_of(sides.before)) ? USE_SEED : USE_UNKNOWN;
}

/* The script's own variable that the word at this offset sets; else NULL. */
static const char *variable_set_at(const Port *port, size_t offset)
{
    for (size_t i = 0; i < port->values.count; i++) {
        const ShellAssigned *variable = &port->values.items[i];
        if (variable->start <= offset && offset < variable->end)
            return variable->name;
    }
    return NULL;
}

/* How the script uses its own copy of the id. */
typedef struct {
    bool as_number;
    bool as_seed;
    bool as_id;
} CopyUses;

static CopyUses uses_of_copy(const Port *port, const char *name)
{
    CopyUses uses = {0};
    for (size_t i = 0; name && i < port->scan.variable_count; i++) {
        const ShellVariable *variable = &port->scan.variables[i];
        if (variable->end - variable->start != strlen(name) ||
            !text_starts_with(port->text + variable->start, name))
            continue;

        IdUse use = use_of(port, variable);
        uses.as_number = uses.as_number || use == USE_ARITHMETIC || use == USE_SEED;
        uses.as_seed = uses.as_seed || use == USE_SEED;
        uses.as_id = uses.as_id || use == USE_NAME || use == USE_UNKNOWN;
    }
    return uses;
}

static void mark_size(Port *port, size_t offset)
{
    port_mark(port, offset,
              "%s's job id is no small number; if this needs one, as a seed does, use %s",
              port->to->title, port->to->dialect->define(&port->plan, MEANS_JOB_NUMBER));
}

/* A program gets it as a whole argument, and may take it for anything. */
static bool is_bare_argument(const Port *port, const ShellVariable *variable)
{
    const ShellCommand *command = scan_command_holding(&port->scan, variable->start);
    if (!command || programs_is_everyday(scan_command_name(command)))
        return false;

    const char *word = strrchr(sides_of(port, variable).before, ' ');
    return word && (word[1] == '\0' || word[1] == '-');
}

bool job_id_note_use(Port *port, const ShellVariable *variable, IdUses *uses)
{
    if (!port->to->dialect->numeric_job_id)
        return false;

    IdUse use = use_of(port, variable);
    if (use == USE_UNKNOWN && uses->followed++ < MOST_NAMES) {
        CopyUses copy = uses_of_copy(port, variable_set_at(port, variable->start));
        if (copy.as_number && !copy.as_id)
            use = copy.as_seed ? USE_SEED : USE_ARITHMETIC;
        else if (copy.as_number || is_bare_argument(port, variable))
            mark_size(port, variable->start);
    }

    /* A launcher's options are written again as a whole, with the id's own name. */
    bool needs_number = use == USE_ARITHMETIC || use == USE_SEED;
    if (needs_number && region_at(port, variable->start) == REGION_DONE) {
        mark_size(port, variable->start);
        use = USE_UNKNOWN;
    }

    if (use == USE_UNKNOWN)
        APPEND(uses->doubtful, uses->doubtful_count, variable->start);
    if (use == USE_SEED && uses->seed == 0)
        uses->seed = variable->start;
    if (use == USE_NAME)
        uses->is_in_a_name = true;
    return use == USE_ARITHMETIC || use == USE_SEED;
}

const char *job_id_value(Port *port, const IdUses *uses)
{
    const Dialect *dialect = port->to->dialect;
    const char *as_in_logs = dialect->define(&port->plan, MEANS_JOB_ID);

    /* A program may name its files after its seed. */
    if (uses->seed > 0 && uses->is_in_a_name)
        port_mark(port, uses->seed,
                  "if a program names files after this number, it is no longer the id in the "
                  "script's names");

    if (uses->doubtful_count == 0 && !uses->is_read_in_text)
        return as_in_logs;

    if (!own_log_may_be_named_by_id(port)) {
        if (uses->is_read_in_text && strcasestr(port->text, "seed"))
            mark_size(port, IN_HEADER);
        port_note(port, "the job's id is now a number of up to 19 digits");
        return dialect->numeric_job_id;
    }

    for (size_t i = 0; i < uses->doubtful_count; i++)
        mark_size(port, uses->doubtful[i]);
    if (uses->is_read_in_text)
        port_mark(port, IN_HEADER,
                  "the job's id now has letters, as in the log's name; see that quoted text does "
                  "not take it for a number");
    return as_in_logs;
}
