/* When a job starts and what it is told: dependencies, begin time, signal and mail. */
#pragma once

#include "util/number.h"
#include "util/strings.h"

typedef enum {
    AFTER_OK,
    AFTER_ANY,
    AFTER_NOT_OK,
    AFTER_START,
    /* Member by member, between two arrays. */
    AFTER_MEMBER_OK,
    /* No job of the same name is running; it has no id. */
    AFTER_NAMESAKES,
} DependencyKind;

/* One for each kind, and then NULL. */
extern const char *const dependency_names[];
/* What --mail-type takes. It ends with NULL. */
extern const char *const mail_event_names[];

typedef struct {
    DependencyKind kind;
    const char *id;
} Dependency;

/* One of these is set, or none. */
typedef struct {
    Seconds delay_seconds;
    /* `HH:MM:SS`, the next time that it comes. */
    const char *time_of_day;
    /* `YYYY-MM-DD HH:MM:SS`. */
    const char *date;
} Begin;

typedef struct {
    Dependency *dependencies;
    size_t dependency_count;
    /* One dependency is enough. */
    bool any_dependency;
    Begin begin;
    /* Without `SIG`; NULL for none. */
    const char *signal;
    /* How long before the time limit it comes. */
    Seconds signal_seconds;
    const char *mail_type;
} Flow;

/* Each reads the text of one option into its part of the flow, which a failure leaves alone. */
bool flow_parse_dependencies(const char *text, Flow *flow, Error *error);
/* For a directive, which cannot hold the name of a job as an option can. */
bool flow_parse_dependencies_on_ids(const char *text, Flow *flow);
bool flow_parse_begin(const char *text, Flow *flow, Error *error);
bool flow_parse_signal(const char *text, Flow *flow, Error *error);
bool flow_parse_mail_type(const char *text, Flow *flow, Error *error);

/* Each gives what was most likely meant by a text that does not parse; NULL if that is unclear. */
const char *flow_nearest_dependencies(const char *text);
const char *flow_nearest_begin(const char *text);
const char *flow_nearest_signal(const char *text);
const char *flow_nearest_mail_type(const char *text);

/* For a name that flow_parse_signal gave. */
int flow_signal_number(const char *name);
