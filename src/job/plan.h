/* A request worked out for one partition: every default filled in and every rule applied.
 *
 * planner.c makes a plan, in stages. Each takes its inputs as arguments, and returns its result.
 *
 *   normalise.h  the request with the user's settings, --gres, --pack and node lists resolved
 *   select.h     the types of node that the request allows
 *   solve.h      the numbers, for one such type under one QOS
 *   rules.h      what is wrong with the finished plan, and what the user should know of it
 *   suggest.h    for a refused plan, the nearest request that would be accepted */
#pragma once

#include "job/flow.h"
#include "job/request.h"
#include "job/select.h"
#include "launch/container.h"
#include "site/config.h"
#include "util/gres.h"
#include "util/range.h"

typedef enum {
    /* The profile says no; --force overrules it. */
    PROBLEM_LIMIT,
    /* An account is needed that only the user knows; --force overrules it. */
    PROBLEM_NO_ACCOUNT,
    /* The scheduler cannot do it. */
    PROBLEM_IMPOSSIBLE,
    /* The request is wrong on any site. */
    PROBLEM_USAGE,
    /* It refuses nothing, and goes among the plan's notes. */
    PROBLEM_NOTE,
} ProblemKind;

typedef struct {
    /* The id of the rule that found it. docs/refusals.md lists them, and they never change. */
    const char *rule;
    ProblemKind kind;
    const Option *option;
    const char *reason;
    /* The nearest value that this rule allows; NULL if there is none. A suggestion then leaves
     * the option out, unless it has TRAIT_ESSENTIAL. */
    const char *nearest;
} Problem;

typedef enum {
    /* The site's default applies, or the scheduler does not count memory. */
    MEMORY_UNWRITTEN,
    MEMORY_WHOLE_NODE,
    MEMORY_NODE,
    MEMORY_CPU,
    MEMORY_GPU,
} MemoryForm;

/* Which of the user's options each value follows from, and so which one a refusal names. Where the
 * user gave none, it is the one that would set the value. */
typedef struct {
    const Option *nodes;
    const Option *tasks;
    const Option *cpus;
    const Option *gpus;
    const Option *gpu_type;
    const Option *members;
    /* NULL if the user asked for no memory. */
    const Option *memory;
    /* The account in config.yaml, if it had to give way to the partition's only one. */
    const char *replaced_account;
} Origins;

/* What the rules need to know of a plan's memory. Each size is for one node, or UNSET. */
typedef struct {
    /* What the user's option comes to, before it is rounded to the site's form. */
    Mebibytes asked;
    /* How many CPUs or GPUs the option's value was multiplied by for that. */
    Number units;
    /* The most that the job can have. */
    Mebibytes limit;
    /* The most that is sure to be accepted, where the exact limit is in doubt. */
    Mebibytes safe;
    /* The site's default passes the limit, so the job asks for less. */
    bool default_lowered;
} MemoryFacts;

typedef struct {
    AdviceList taken;
    /* The job takes each if it finds that the program is linked with a certain library. */
    AdviceList if_linked;
    /* The values of --uses that would bring more. */
    Strings awaited;
} PlanAdvice;

typedef struct {
    const Site *site;
    const Partition *partition;
    /* One of the selection's types. */
    const NodeType *type;
    Selection selection;
    /* As given, which is what problems quote. */
    const Request *asked;
    /* Normalised, and for --pack with the size of the allocation. */
    Request request;
    Origins origins;

    /* The partition's and the QOS's together. */
    Limits limits;
    /* The one that applies, if the profile knows it. */
    const Qos *qos;
    /* The name to write, if any. */
    const char *qos_name;

    const char *name;
    const char *account;
    Minutes time;

    Number nodes;
    Number tasks;
    /* On the fullest node. */
    Number tasks_per_node;
    Number cpus_per_task;
    Number gpus_per_node;
    /* 0 where the tasks on a node share its GPUs. */
    Number gpus_per_task;
    /* Above 0 where so many tasks, which are more than one, see only the same GPU. */
    Number tasks_per_gpu;
    /* Each task would have had whole cores, but the job is then refused. */
    bool whole_cores_yielded;
    /* The job has its nodes to itself, by its own wish or the site's. */
    bool whole_nodes;

    MemoryForm memory_form;
    /* In that form. */
    Mebibytes memory;
    /* UNSET if it is not known. */
    Mebibytes memory_per_node;
    MemoryFacts memory_facts;

    /* What holds the job to its nodes, the user's own wishes included. */
    const char *gres_type;
    const char *nodelist;
    const char *exclude;
    Strings constraints;
    /* For each node, beside its GPUs. */
    GresList other_gres;
    /* How many of the partition's nodes could run the job; UNSET if it is not known. */
    Number nodes_available;
    /* The job is kept off nodes with other GPUs. */
    bool pinned;

    const Launcher *launcher;
    /* NULL for a job with no container. */
    const ContainerRuntime *container;
    PlanAdvice advice;
    /* In the patterns of job/logname.h; NULL for none. */
    const char *output;
    const char *error;
    /* For --pack: each case's logs, and the file with each case's status and run time. */
    const char *case_output;
    const char *case_error;
    const char *case_results;
    bool append;

    /* Empty for a single job. For --repeat it is 1-N, one at a time. */
    Range members;
    /* The members run inside this one job. */
    bool packed;
    Flow flow;

    Problem *problems;
    size_t problem_count;
    /* How many problems --force turned into notes. */
    size_t forced_count;
    Strings notes;
} Plan;

/* In planner.c. Tries each QOS and type of node that the request allows; see `problem_count`. */
Plan plan_make(const Site *site, const Partition *partition, const Config *config,
               const Request *request);
/* In summary.c. One line, without the target's name. */
const char *plan_summary(const Plan *plan);

/* The plan has no problems, or would have none with the user's account. */
bool plan_fits(const Plan *plan);
/* One of its problems is from the rule of this id. */
bool plan_breaks_rule(const Plan *plan, const char *rule);
/* As the scheduler allocates them: whole cores. */
Number plan_cpus_per_node(const Plan *plan);
/* On each node. A job that has whole nodes holds all of their GPUs, whatever it asks for. */
Number plan_held_gpus(const Plan *plan);
/* One process on each node starts the work there. */
bool plan_starts_once_per_node(const Plan *plan);
/* The launcher whose line the script has, which for such a plan is the scheduler's own. */
const Launcher *plan_line_launcher(const Plan *plan);
/* The script starts the program through that line, and not directly. */
bool plan_has_launch_line(const Plan *plan);
/* A task's CPUs are known to be meant for it: the user asked for them, or they are its share of
 * the GPUs' or of a whole node. */
bool plan_has_meant_cpus(const Plan *plan);
/* Each task sees only some of the job's GPUs on its node. */
bool plan_has_own_gpus(const Plan *plan);
/* Two tasks may be on the hardware threads of one core. */
bool plan_shares_cores(const Plan *plan);
/* Each node has the same number of tasks. */
bool plan_is_even(const Plan *plan);
/* The scheduler starts a job for each member. */
bool plan_is_array(const Plan *plan);
/* The limit of --case-time; UNLIMITED if there is none. */
Seconds plan_case_seconds(const Plan *plan);
/* `--time 48h: the limit is 24h`. */
const char *problem_text(const Plan *plan, const Problem *problem);
