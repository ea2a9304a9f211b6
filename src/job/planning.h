/* What a job may ask of one scheduler: a part of the record in sched/scheduler.h. */
#pragma once

#include "job/request.h"
#include "site/site.h"

/* An option for which the scheduler has nothing. */
typedef struct {
    const char *option;
    const char *reason;
    /* No other form of the request would do, so the refusal names the site's `alternative`. */
    bool is_fundamental;
} Lack;

typedef struct Planning {
    /* Ends with an empty row; NULL if it lacks nothing. */
    const Lack *lacks;
    /* Rules of its own, as job/rule.h describes them. Ends with an empty row; NULL for none. */
    const struct PlanRule *rules;

    /* It sets CPUs aside for a job. */
    bool reserves_cpus;
    /* It can keep a part of a shared node's memory for a job. */
    bool reserves_memory;
    /* It cannot be asked for all of a node's memory, but only for an amount. */
    bool needs_memory_figure;
    /* Its limits count every GPU of a whole node, and not only those that a job asks for. */
    bool limits_held_gpus;
    /* It can be asked for GPUs in each form of a profile's `gpu_request`, and by their type. */
    bool follows_gpu_request;
    /* It counts other resources of a node by their names. */
    bool has_generic_resources;
    /* It starts a job for each member of an array. Otherwise every array is packed. */
    bool starts_members;
    /* A job's output goes to a file, even if the user names none. */
    bool writes_logs;
    /* The whole job runs in one container image, and sees none of the user's files. */
    bool runs_in_image;
    /* A job's id starts with its name, so the names of its files need only the id. */
    bool id_holds_name;
} Planning;

/* Why the scheduler cannot do what the option asks; NULL if it can. */
const char *planning_lacks(const Scheduler *scheduler, const Option *option);
/* To end a refusal: "; the target x can do that" if the profile has an `alternative`, and else "".
 */
const char *planning_elsewhere(const Site *site);
