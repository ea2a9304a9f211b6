/* For the planner's table tests: from a profile and a command line to a plan or a refusal.
 *
 * Each expected value is worked out from docs/ and the row's own profile, and never copied from
 * what the program prints. */
#pragma once

#include "suites.h"

#include "job/choose.h"

/* The site `lab`, with the one partition `main`. `top` has keys for the site as a whole. */
#define SITE(top, keys) "{" top ", partitions: {main: {" keys "}}}"
#define SLURM(keys) SITE("scheduler: slurm", keys)
#define FLUX(keys) SITE("scheduler: flux", keys)
#define LOCAL(keys) SITE("scheduler: local", keys)
/* The site `lab`, with several partitions, of which the request names none. */
#define SEVERAL(top, partitions) "{scheduler: slurm, " top " partitions: {" partitions "}}"

/* 4G for each CPU. */
#define CPU "nodes: 8, cores: 16, usable_memory: 64G"
/* 4 CPUs and 16G for each GPU. */
#define A100 "gpus: 4, gpu_model: A100, gpu_arch: sm_80, gpu_memory: 40G"
#define GPU CPU ", " A100 ", gpu_request: gres"
#define AMD_GPU CPU ", gpus: 4, gpu_model: MI210, gpu_arch: gfx90a, gpu_request: gres"
/* 32 CPUs, with 2G for each. */
#define THREADS CPU ", threads_per_core: 2, cpu_unit: thread"

/* Two nodes with small GPUs and three with large ones, told apart by the keys that are given. */
#define MIXED(small, large)                                                                        \
    "cores: 16, usable_memory: 64G, gpus: 4, gpu_model: V100, gpu_arch: sm_70, node_types: {"      \
    "small: {gpu_memory: 16G, " small "}, large: {gpu_memory: 32G, " large "}}"
#define BY_FEATURE                                                                                 \
    "gpu_request: gres, " MIXED("hosts: 's[1-2]', feature: v16", "hosts: 'l[1-3]', feature: v32")
#define BY_HOSTS "gpu_request: gres, " MIXED("hosts: 's[1-2]'", "hosts: 'l[1-3]'")
/* Two nodes that each have two small slices and three large ones, and a node with four whole GPUs.
 */
#define SLICED                                                                                     \
    "cores: 16, usable_memory: 64G, gpu_model: A100, gpu_arch: sm_80, gpu_request: typed-gres, "   \
    "node_types: {small: {hosts: 's[1-2]', gpus: 2, gres_type: 1g}, "                              \
    "large: {hosts: 's[1-2]', gpus: 3, gres_type: 2g}, whole: {hosts: w1, gpus: 4, gres_type: "    \
    "all}}"
/* Two nodes of 8 cores and three of 16. */
#define OLD_AND_NEW                                                                                \
    "node_types: {old: {hosts: 'o[1-2]', feature: old, cores: 8, usable_memory: 32G}, "            \
    "new: {hosts: 'n[1-3]', feature: new, cores: 16, usable_memory: 64G}}"

#define QOS_LEVELS                                                                                 \
    "scheduler: slurm, qos_levels: {"                                                              \
    "normal: {max_time: 1d, max_nodes: 4}, "                                                       \
    "secret: {use: restricted, max_time: 30d}, "                                                   \
    "long: {min_time: 12h, max_time: 7d, max_nodes: 2, charge_factor: 2}, "                        \
    "wide: {min_nodes: 5, max_time: 2d}, "                                                         \
    "few: {max_cpus: 24, max_gpus: 3, max_node_minutes: 600}}"
#define WITH_QOS(keys) SITE(QOS_LEVELS, keys ", qos: [normal, secret, long, wide]")

#define WHOLE_GPU GPU ", sharing: whole"
#define ADVISED(pieces, keys) SITE("scheduler: slurm, advice: {" pieces "}", keys)

/* Sixty-seven bytes. */
#define LONG_WORD "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmno"
#define WORD_OF_200                                                                                \
    LONG_WORD LONG_WORD "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmn"

typedef struct {
    /* A profile, or the name of a built-in target. */
    const char *site;
    /* The target as the user typed it, if that is not its usual name. */
    const char *name;
    /* Options, with `~` for a space in a word. ./prog follows, unless they say what to run. */
    const char *arguments;
    /* The user's config.yaml, if there is one. */
    const Settings *saved;
    /* For a request that is a recorded one with changes. */
    const Amendment *amendment;
    /* The id of the job that `last` means, if there is one. */
    const char *last_id;
} Trial;

typedef struct {
    Plan plan;
    /* It has no problems if the plan can run. Its commands start at the target's name. */
    Refusal refusal;
    Error error;
} Outcome;

/* Fails the test if the profile or the command line cannot be read. */
Outcome planner_try(Trial trial);
Request planner_request(const char *arguments);
/* A profile, or the name of a built-in target. */
Target planner_target(const char *site);
int planner_built_in_count(void);
const Site *planner_built_in(int index);

/* Fails the test, with the trial in the message, unless the two are equal. NULL is "". */
void planner_expect(Trial trial, const char *what, const char *actual, const char *expected);
