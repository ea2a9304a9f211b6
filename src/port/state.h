/* A port that is under way: what its stages read, and how they change and mark the script. */
#pragma once

#include "port/port.h"
#include "sched/import.h"
#include "shell/values.h"
#include "util/edits.h"
#include "util/text.h"

/* These start a mark, and a mark for a directive that a later port may bring back. */
#define PORT_MARK "# hpcgen port: "
#define DROPPED "dropped "
/* It follows such a directive, if the reason is that it belongs to a site. */
#define BELONGS_TO " # it belongs to "
/* This starts a comment that explains a difference, and asks for no edit. */
#define PORT_NOTE "# hpcgen note: "

enum {
    /* Of the variables that are marked or followed. It keeps a huge script quick. */
    MOST_NAMES = 20
};

typedef struct {
    const Porting *porting;

    /* The script, which stays as it is until the end. */
    const char *text;
    /* A `#!` line that it lacks, or NULL. */
    const char *first_line;
    /* A `NAME=VALUE` for each variable that its header gave it. */
    Strings given_variables;
    Header header;
    Import import;
    ShellScan scan;
    ShellValues values;
    /* regions.h: what each byte of the text is part of. */
    unsigned char *regions;
    /* definitions.h: what an earlier port has defined. */
    struct Definitions *earlier;
    /* lines.h: its launcher lines, in order. */
    struct PortLine *lines;
    size_t line_count;
    bool has_background_step;
    /* A mark has named the site's MPI. */
    bool has_named_mpi;
    /* A launcher line is marked as one that could not be rewritten. */
    bool has_left_line;

    const Scheduler *from;
    const Scheduler *to;
    /* Where the script runs now; NULL if it is not known. */
    const Partition *source;
    bool same_site;

    /* The job on the source, with the sizes that the user's options replace, and what it got. */
    Request old_request;
    Allocation old_job;
    /* On each node, where its tasks had GPUs that the header does not ask for. */
    Number unasked_gpus;
    /* A plugin there gave each task its own GPUs, unless a line turned that off. */
    bool site_divides_gpus;
    /* Why a line with no count of tasks may not have filled its nodes; or NULL. */
    const char *doubt_of_filling;
    /* Its steps got a signal before the time limit. */
    bool warns_tasks;

    /* The job on the target, and what its new header gets. */
    Request request;
    Plan plan;
    /* The words of the new header's directives. */
    Strings new_words;
    Allocation new_job;
    /* Directives that an earlier port dropped, and that the request does not hold. */
    Strings restored;

    Edits edits;
    /* Lines that go below the new directives. */
    Strings header_notes;
    /* Commands that go below those, and so below the definitions of variables. */
    Strings first_commands;
    /* The source's variables that those commands set, and that so keep their names. */
    Strings defined;
    /* The marks, as they are listed on stderr. */
    Strings remarks;
    size_t mark_count;
} Port;

bool port_changes_scheduler(const Port *port);
bool port_is_shell_script(const Port *port);
/* The source's scheduler set this variable, and no command that the port adds does. */
bool port_is_source_variable(const Port *port, const char *name);
/* The target's partition, or before one is chosen, the site-wide values. */
const Partition *port_target_partition(const Port *port);
/* It is known whether the source counts cores or threads. */
bool port_knows_cpu_unit(const Port *port);
/* A count of CPUs on the source, as a node of the target counts them. */
Number port_cpus(const Port *port, Number cpus, const NodeType *target);

/* The new header has the long option, whose name is given without dashes. */
bool port_writes_option(const Port *port, const char *name);

void port_replace(Port *port, ShellSpan span, const char *text);
void port_insert(Port *port, size_t offset, const char *text);
/* `line` points into the text. Its line break goes too. */
void port_remove_line(Port *port, const char *line);

/* The offset for a mark that is about the header, or the whole script. */
enum {
    IN_HEADER = 0
};

/* Says, in the script above that place and on stderr, what the user must see to. */
void port_mark(Port *port, size_t offset, const char *format, ...) PRINTF_LIKE(3);
/* Says once, below the header and on stderr, how a new launcher differs. */
void port_note(Port *port, const char *note);
/* Marks a directive as left out, so that a later port can bring it back. With no `reason`, it is
 * because the directive belongs to the source's site. */
void port_drop_directive(Port *port, const Directive *directive, const char *reason);
/* Takes an option out of the request, and marks the directive that gave it. */
void port_drop_option(Port *port, const Option *option, const char *reason);
/* The same, for each form of a request for memory. */
void port_drop_memory(Port *port, const char *reason);
/* It follows a directive that only states the target's default, and that the next port omits. */
const char *port_default_remark(const char *word);
