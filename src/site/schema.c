#include "site/schema.h"

#include "site/config.h"
#include "site/site.h"
#include "util/mem.h"

const char *const arch_names[] = {"x86_64", "aarch64", "ppc64le", NULL};
const char *const use_names[] = {"normal", "development", "deprecated", "restricted", NULL};

/* clang-format off */
/* The C type in which util/value.h stores each kind of value. */
#define STORED_LINE const char *
#define STORED_CODE const char *
#define STORED_NAME const char *
#define STORED_HOSTS const char *
#define STORED_RATE const char *
#define STORED_COUNT Number
#define STORED_POSITIVE Number
#define STORED_TIME Minutes
#define STORED_SIZE Mebibytes
#define STORED_FLAG bool

/* The type of a key. Each gives the C type that its field must have, and then members of a Key. */
#define IS(kind_) STORED_##kind_, .type = {.kind = VALUE_##kind_}
#define LIST(kind_) Strings, .type = {.kind = VALUE_##kind_, .list = true}
#define PAIRS(kind_) LIST(kind_), .shape = KEY_PAIRS
#define NAMED(names) int, .type = {.kind = VALUE_CHOICE, .choices = (names)}
#define ONE_OF(...) NAMED(((const char *const[]){__VA_ARGS__, NULL}))
#define FROM(Record, registry_) const Record *, .type = {.kind = VALUE_RECORD, .registry = &(registry_)}
/* The key is not handed down to inner levels. */
#define OWN .own = true

/* A row, for a field of the struct that RECORD names. It does not compile if the field has another C type than the key. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in brackets. */
#define OFFSET(field, Stored) _Generic(((RECORD *)NULL)->field, Stored: offsetof(RECORD, field))
#define ROW(key, field, text, Stored, ...) {.name = (key), .offset = OFFSET(field, Stored), .help = (text), __VA_ARGS__}
#define KEY(field, text, ...) ROW(#field, field, text, __VA_ARGS__)
#define KEY_IN(part, field, text, ...) ROW(#field, part.field, text, __VA_ARGS__)
#define LIMIT(field, text, ...) KEY_IN(limits, field, text, __VA_ARGS__)
#define GROUP(key, text) {.name = (key), .shape = KEY_GROUP, .help = (text), OWN}

/* Rows that several tables have. */
#define PROVENANCE \
    KEY_IN(provenance, source, "The entry of `sources` that the values at this level come from.", IS(NAME), OWN), \
    KEY_IN(provenance, cited, "The keys at this level whose values come from another entry of `sources`, each as `key: source`.", PAIRS(ASSIGNMENT), OWN)
#define LIMITS \
    LIMIT(max_time, "The longest time limit that a job may ask for, or `unlimited`.", IS(TIME)), \
    LIMIT(min_time, "The shortest time limit that a job may ask for.", IS(TIME)), \
    LIMIT(time_by_nodes, "Time limits that depend on a job's size. `{1: 2h, 92: 6h}` allows 2h up to 91 nodes, and 6h from 92 up.", PAIRS(TIME_BIN)), \
    LIMIT(max_nodes, "The most nodes in one job.", IS(POSITIVE)), \
    LIMIT(min_nodes, "The fewest nodes in one job.", IS(POSITIVE)), \
    LIMIT(max_node_minutes, "The limit on a job's nodes multiplied by its minutes.", IS(POSITIVE)), \
    LIMIT(max_cpus, "The most CPUs in one job.", IS(POSITIVE)), \
    LIMIT(max_gpus, "The most GPUs in one job.", IS(POSITIVE)), \
    LIMIT(max_cpus_per_node, "The most CPUs that a job may hold for each of its nodes.", IS(POSITIVE)), \
    LIMIT(max_gpus_per_node, "The most GPUs that a job may hold for each of its nodes.", IS(COUNT))

#define TABLE(name, level_) const KeyTable name##_keys = {.level = (level_), .keys = (name), .count = COUNT_OF(name)}

#define RECORD Site
static const Key site[] = {
    KEY(format, "The version of the file format. Default: 1, the only one so far.", IS(POSITIVE)),
    KEY(extends, "The site, or the path of the profile, that this file starts from.", IS(LINE)),
    KEY(title, "The cluster and who runs it, in a few words.", IS(LINE)),
    KEY(scheduler, "The site's scheduler. Required. `local` runs each job at once, on this machine.", FROM(Scheduler, scheduler_registry)),
    KEY(default_partition, "The partition to use if none is named and the job fits it.", IS(NAME)),
    KEY(environment, "Whether a job starts with the submitter's environment. Default: `inherited`.", ONE_OF("inherited", "clean")),
    KEY(module_reset, "The `module` command that clears the loaded modules before those of `--module` are loaded. Default: `purge`.", ONE_OF("purge", "reset", "restore", "none")),
    KEY(force_purge, "Purge with `module --force purge`, which unloads sticky modules too.", IS(FLAG)),
    KEY(login_shell, "Start job scripts with `#!/bin/bash -l`.", IS(FLAG)),
    KEY(keep_stranded, "Leave a job in the queue when its dependency can no longer be met. Default: it is cancelled.", IS(FLAG)),
    KEY(poll_seconds, "The fewest seconds that hpcgen leaves between two queries while it follows a job.", IS(POSITIVE)),
    KEY(login_hosts, "The login nodes. `hpcgen show` prints them; hpcgen connects only to a host that the user gives.", LIST(LINE)),
    KEY(detect_hosts, "Shell patterns for the host names of the site's machines. On such a machine, `here` means this site.", LIST(LINE)),
    KEY(detect_variables, "Environment variables and their values, any one of which also marks a machine as the site's.", PAIRS(ASSIGNMENT)),
    KEY(notes, "What a user of the site should know. `hpcgen show` prints them.", LIST(LINE)),
    KEY(contacts, "Where to get help.", LIST(LINE)),
    KEY(acknowledgement, "What the site asks of a publication that used it.", IS(LINE)),
    KEY(alternative, "Another target with the same hardware. A refusal points to it when this site's scheduler cannot run a job.", IS(NAME)),
    KEY(checked_live, "Whether the profile has been compared with the real cluster. If not, `hpcgen show` says so.", IS(FLAG)),
    GROUP("sources", "The documents behind the profile, each under a short name."),
    PROVENANCE,
    GROUP("qos_levels", "The qualities of service, by name, each with its limits."),
    GROUP("advice", "What the site advises for some of its jobs, each under a name for `--without`."),
    GROUP("partitions", "Required. The partitions, by name."),
};
TABLE(site, "the site");
#undef RECORD

#define RECORD Partition
static const Key partition[] = {
    KEY(aliases, "More names for the partition as a TARGET. If its own name starts with the site's, as `cosma8` does, that is a TARGET already.", LIST(NAME), OWN),
    KEY(notes, "What a user of the partition should know.", LIST(LINE), OWN),
    KEY(use, "What the partition is for. hpcgen chooses only among `normal` ones; the user must name any other.", NAMED(use_names)),
    KEY(unnamed, "Leave the partition's name out of scripts, because the scheduler has a single queue with no name.", IS(FLAG)),
    LIMITS,
    KEY(qos, "Which of the site's `qos_levels` a job here may use. Default: any name passes.", LIST(NAME)),
    KEY(qos_required, "Whether a job must name a QOS. If so, hpcgen writes the first of `qos` that fits the job. If not, a job that names none is held to the limits of the first.", IS(FLAG)),
    KEY(overrides_qos, "The limits, such as `max_time`, for which the partition's value holds even if the job's QOS has a tighter one.", LIST(NAME), OWN),
    KEY(default_time, "The time limit of a job that gives none. Default: 1h, or `max_time` if that is less.", IS(TIME)),
    KEY(max_tasks_per_node, "The most tasks on a node, if the site allows fewer than one for each CPU.", IS(POSITIVE)),
    KEY(min_gpus, "The fewest GPUs that a job may ask for on a node.", IS(COUNT)),
    KEY(max_cpus_per_gpu, "The most CPUs that may go with one GPU.", IS(POSITIVE)),
    KEY(max_memory_per_gpu, "The most memory that may go with one GPU.", IS(SIZE)),
    KEY(max_array_index, "The highest index in an array.", IS(COUNT)),
    KEY(max_memory, "The most memory that a job may ask for on a node.", IS(SIZE)),
    KEY(sure_memory, "If the site's unit for `max_memory` is in doubt (GB or GiB), the lower of the two readings. Defaults stay within it, and a job that asks for more gets a note.", IS(SIZE)),
    KEY(min_memory, "The least memory that a job may ask for on a node.", IS(SIZE)),
    KEY(max_memory_per_cpu, "The most memory that comes with one CPU. A job that asks for more is given, and charged for, more CPUs.", IS(SIZE)),
    KEY(default_memory_per_cpu, "The memory that the scheduler gives for each CPU, if a job asks for none.", IS(SIZE)),
    KEY(default_memory_per_gpu, "The memory that the scheduler gives for each GPU, if a job asks for none.", IS(SIZE)),
    KEY(advised_memory_per_gpu, "The memory that hpcgen asks for with each GPU, if the user gives none. Default: an even share of the node's.", IS(SIZE)),
    KEY(default_cpus_per_gpu, "The CPUs that hpcgen asks for with each GPU, if the user gives none, also on whole nodes. Default: an even share of the node's.", IS(POSITIVE)),
    KEY(sharing, "Whether jobs share nodes. With `whole`, every job gets whole nodes. With `always-shared`, the site ignores `--exclusive`, so a job gets a whole node by asking for all of its CPUs. Default: `shared`.", ONE_OF("shared", "whole", "always-shared")),
    KEY(one_node_type, "Keep all nodes of a job to one of the `node_types`.", IS(FLAG)),
    KEY(gpu_request, "How the scheduler is asked for GPUs: `--gpus=N`, `--gres=gpu:N`, `--gres=gpu:TYPE:N`, `--gpus-per-node=N`, `--constraint`, or not at all. If it is not known, `gres` is used, with a note.", ONE_OF("gpus", "gres", "typed-gres", "gpus-per-node", "constraint", "none")),
    KEY(gpu_constraint, "With `gpu_request: constraint`, the node feature to ask for.", IS(NAME)),
    KEY(gpus_optional, "Give a program no GPU unless the user asks for one, although the nodes have GPUs.", IS(FLAG)),
    KEY(gpus_split, "Give each task GPUs of its own whenever they divide evenly among the tasks, as `--gpus-per-task` would.", IS(FLAG)),
    KEY(gpu_binding, "How a task is kept to its own GPUs. `launcher` uses the launcher's option. `mask` sets `CUDA_VISIBLE_DEVICES` or `ROCR_VISIBLE_DEVICES` in each task. With `none`, tasks get their own only if the user asks. Default: `mask`.", ONE_OF("launcher", "mask", "none")),
    KEY(memory_request, "The form of memory request that the site takes; hpcgen converts other forms to it. With `none`, the site decides a job's memory: hpcgen asks for none unless the user does, and refuses more than the site would give.", ONE_OF("any", "per-node", "per-cpu", "none")),
    KEY(required_options, "The scheduler's options that a script must give, as long names without the dashes. hpcgen always writes `partition` and `time`.", LIST(NAME)),
    KEY(forbidden_options, "The scheduler's options that the site rejects, as long names without the dashes.", LIST(NAME)),
    KEY(directives, "Options for the scheduler that hpcgen adds to every job, each as one `--name=value`.", LIST(OPTION)),
    KEY(account_required, "Whether the site rejects a job that names no account.", IS(FLAG)),
    KEY(accounts, "The accounts that may be used, as names or shell patterns. If there is just one name, hpcgen fills it in.", LIST(LINE)),
    KEY(account_help, "How users find their account. It is shown when a job's account is missing or wrong.", IS(LINE)),
    KEY(charge_unit, "What the site's bills count, such as `node-hours` or `SU`.", IS(LINE)),
    KEY(charge_per_node, "The charge for one node for an hour, in `charge_unit`.", IS(RATE)),
    KEY(charge_per_cpu, "The charge for one CPU for an hour.", IS(RATE)),
    KEY(charge_per_gpu, "The charge for one GPU for an hour.", IS(RATE)),
    KEY(charge_per_gib, "The charge for one GiB of memory for an hour.", IS(RATE)),
    KEY(charge_step, "A node's charge for an hour is rounded up to a multiple of this.", IS(RATE)),
    KEY(charge_minimum, "The least charge for one node for an hour.", IS(RATE)),
    KEY(charge_rule, "Whether the `charge_per_*` charges are added up, or only the largest counts. Default: `sum`.", ONE_OF("sum", "largest")),
    KEY(launcher, "The program that starts a job's tasks, if it has several. Default: the scheduler's own.", FROM(Launcher, launcher_registry)),
    KEY(launch_line, "The launcher's command line, as a [template](templates.md#the-launchers-line), in place of the built-in one.", IS(LINE)),
    KEY(mpi_modules, "Modules to load for a job that uses MPI, if `mpirun` is not on PATH.", LIST(LINE)),
    KEY(mpi_setup, "Shell code to run for a job that uses MPI, if `mpirun` is not on PATH.", IS(CODE)),
    KEY(base_modules, "Modules to load after `module_reset`, and before those of `--module`.", LIST(LINE)),
    KEY(setup, "Shell code to run at the start of every job. Keep it to POSIX sh, since `hpcgen env` prints it too.", IS(CODE)),
    KEY(file_systems, "Folders to mount in a container, on the nodes that have them.", LIST(LINE)),
    KEY(container_runtimes, "The site's container runtimes: `apptainer`, `singularity`, `pyxis`, or `edf` for CSCS's Container Engine. The first that can start the image is used. Default: `apptainer`.", LIST(NAME)),
    KEY(container_finds_gpus, "Whether a container sees the GPUs without Apptainer's `--rocm` or `--nv`.", IS(FLAG)),
    KEY(image, "On a site where every job runs in a container, the image for a job that gives no `--container`. The built-in tests need bash and a compiler in it.", IS(LINE)),
    KEY(gpu_resource, "On a site where every job runs in a container, the name of the GPUs as a resource, such as `amd.com/gpu`.", IS(LINE)),
    KEY(node_labels, "On such a site, the labels that select the partition's nodes, each as `key=value`.", LIST(LINE)),
    KEY(taints, "On such a site, the taints that keep other jobs off those nodes.", LIST(LINE)),
    KEY(rank_environment, "Environment variables to set for the tasks of a parallel job.", PAIRS(ASSIGNMENT)),
    PROVENANCE,
    GROUP("node_types", "If the partition's nodes differ, each type of node, by name."),
};
TABLE(partition, "a partition");
#undef RECORD

#define RECORD NodeType
static const Key node[] = {
    KEY(nodes, "The number of nodes. Default: as many as `hosts` names.", IS(POSITIVE)),
    KEY(hosts, "The nodes' names, such as `gpu[01-04]`.", IS(HOSTS)),
    KEY(feature, "The feature by which `--constraint` selects this type, in a partition that has several.", IS(NAME)),
    KEY(cores, "Physical cores in one node.", IS(POSITIVE)),
    KEY(reserved_cores, "How many of a node's cores the system keeps for itself.", IS(COUNT)),
    KEY(threads_per_core, "Hardware threads in a core.", IS(POSITIVE)),
    KEY(cpu_unit, "What the scheduler counts as a CPU. Default: `core`.", ONE_OF("core", "thread")),
    KEY(cpu_model, "The processor. hpcgen never chooses between partitions that differ in it.", IS(LINE)),
    KEY(cpu_arch, "The CPU architecture. `submit` refuses a program that was built for another.", NAMED(arch_names)),
    KEY(memory, "The memory installed in one node.", IS(SIZE)),
    KEY(usable_memory, "The memory that jobs can ask for on one node. If it is not known, defaults use 90% of `memory`.", IS(SIZE)),
    KEY(gpus, "The GPUs in one node. Default: none, or an unknown number if there is a `gpu_model`.", IS(COUNT)),
    KEY(gpu_model, "The GPU's model, such as `MI300X`. It selects a row of the [table of models](gpu-verdicts.md#the-models).", IS(LINE)),
    KEY(gpu_arch, "The GPU's architecture as the compiler names it, such as `gfx942` or `sm_90`.", IS(NAME)),
    KEY(gpu_vendor, "The GPU's maker. Default: what `gpu_arch` implies.", ONE_OF("amd", "nvidia")),
    KEY(gpu_memory, "The memory of one GPU.", IS(SIZE)),
    KEY(gpu_max_cpus, "As `max_cpus_per_gpu`, for this type of node.", IS(POSITIVE)),
    KEY(gpu_max_memory, "As `max_memory_per_gpu`, for this type of node.", IS(SIZE)),
    KEY(gres, "A node's generic resources other than GPUs, with how many it has, as in `nvme: 3600`. A job is refused if it asks for one that only other nodes of the site have.", PAIRS(ASSIGNMENT)),
    KEY(gres_type, "The scheduler's name for the GPU type, as in `--gres=gpu:TYPE:N`. Letter case matters.", IS(NAME)),
    KEY(gpu_peak, "One GPU's memory bandwidth on paper, in GB/s. Default: its model's.", IS(POSITIVE)),
    KEY(gpu_reference, "What a healthy GPU measures, in GB/s, with the bandwidth test's defaults. Default: its model's.", IS(POSITIVE)),
    KEY(gpu_pass_marks, "The MB/s that `copy`, `mul`, `add`, `triad` and `dot` must each reach in `@accept`. A GPU whose Triad reaches its mark passes `@bandwidth` too. Default: its model's.", PAIRS(ASSIGNMENT)),
    KEY(xgmi, "For `@health`: whether XGMI links every pair of GPUs.", IS(FLAG)),
    KEY(rvs, "For `@health`: whether the ROCm Validation Suite is installed.", IS(FLAG)),
    KEY(numa_domains, "For `@health`: how many NUMA domains a node has.", IS(POSITIVE)),
    KEY(rdma_links, "For `@health`: how many RDMA links should be up.", IS(POSITIVE)),
    KEY(rdma_names, "For `@health`: a shell pattern for the names of those links. Default: any name.", IS(LINE)),
    KEY(rccl_tests, "For `@rccl`: the folder that holds `all_reduce_perf`.", IS(LINE)),
    KEY(rccl_pass_marks, "For `@rccl`: the least average bus bandwidth from 1 to 16 GiB, in GB/s, on one node, two nodes and so on.", LIST(RATE)),
    KEY(rccl_algorithm_bandwidth, "For `@rccl`: the algorithm bandwidth to print for comparison, in GB/s at 16 GiB, on one node, two nodes and so on.", LIST(RATE)),
    KEY(rccl_bus_bandwidth, "For `@rccl`: the bus bandwidth to print for comparison, in the same form.", LIST(RATE)),
    KEY(rocm, "Folders that hold ROCm. The newest version is used.", LIST(LINE)),
    KEY(rocm_modules, "Modules to load for a job that needs `hipcc`, if it is not on PATH.", LIST(LINE)),
    KEY(cuda, "Folders that hold CUDA. The newest version is used.", LIST(LINE)),
    KEY(cuda_modules, "Modules to load for a job that needs `nvcc`, if it is not on PATH.", LIST(LINE)),
    KEY(cc_modules, "Modules to load for a job that needs a C compiler, if `cc` is not on PATH.", LIST(LINE)),
    PROVENANCE,
};
TABLE(node, "a node type");
#undef RECORD

#define RECORD Qos
static const Key qos[] = {
    KEY(use, "What the QOS is for. hpcgen chooses only among `normal` ones; the user must name any other.", NAMED(use_names)),
    KEY(notes, "What a user of the QOS should know.", LIST(LINE)),
    KEY(for_reservations, "Use this QOS for a job in a reservation, unless the job names another.", IS(FLAG)),
    KEY(whole_nodes, "Whether jobs under this QOS must take whole nodes. hpcgen then asks for them.", IS(FLAG)),
    KEY(charge_factor, "What this QOS multiplies a job's charge by. Default: 1.", IS(RATE)),
    LIMITS,
    KEY(max_memory, "The most memory that a job may ask for on a node.", IS(SIZE)),
};
TABLE(qos, "a QOS");
#undef RECORD

#define RECORD Advice
static const Key advice[] = {
    KEY(source, "The entry of `sources` that the advice comes from. Default: the site's `source`.", IS(NAME)),
    KEY(when, "The advice applies to a job that meets all of these conditions. Default: it applies to every job.", LIST(NAME)),
    KEY(unless, "It does not apply to a job that meets all of these conditions.", LIST(NAME)),
    KEY(partitions, "It applies only in these partitions. Default: in all.", LIST(NAME)),
    KEY(if_linked, "Part of a library's name. A PROGRAM that is linked with that library gets the `environment`, even without the `--uses` that `when` asks for.", IS(NAME)),
    KEY(directives, "Options for the scheduler, each as one `--name=value`.", LIST(OPTION)),
    KEY(modules, "Modules to load, after the user's.", LIST(LINE)),
    KEY(environment, "Environment variables to set.", PAIRS(ASSIGNMENT)),
    KEY(setup, "Shell code to run after those modules, and after the user's set-up. Keep it to POSIX sh.", IS(CODE)),
    KEY(launcher_options, "Options to add to the partition's launcher, or to the one that `when` names, quoted as for the shell.", IS(LINE)),
    KEY(launch_line, "A template for that launcher's command line, in place of the partition's `launch_line`.", IS(LINE)),
    KEY(container_options, "Options to add to `apptainer exec` or `singularity exec`, quoted as for the shell.", IS(LINE)),
    KEY(container_entry, "A command to put in front of the program, inside the container.", IS(LINE)),
    KEY(note, "A note to print for such a job.", IS(LINE)),
    KEY(refusal, "Refuse such a job, with this reason.", IS(LINE)),
    KEY(max_cpus, "The most CPUs in such a job.", IS(POSITIVE)),
    KEY(max_total_memory, "The most memory that such a job may ask for, on all of its nodes together.", IS(SIZE)),
};
TABLE(advice, "a piece of advice");
#undef RECORD

#define RECORD Source
static const Key source[] = {
    KEY(title, "What the document is, and where to find it.", IS(LINE)),
    KEY(date, "When it was written or read.", IS(LINE)),
};
TABLE(source, "a source");
#undef RECORD

#define RECORD Config
static const Key config[] = {
    KEY(format, "The version of the file format. Default: 1, the only one so far.", IS(POSITIVE)),
    GROUP("sites", "Settings for each site, by name."),
};
TABLE(config, "the top of the file");
#undef RECORD

static const Key config_site[] = {
    GROUP("partitions", "Settings that differ for one partition, by name."),
};
TABLE(config_site, "a site");

#define RECORD Settings
static const Key settings[] = {
    KEY(account, "The account for jobs that give no `--account`.", IS(LINE)),
    KEY(mail_user, "The address for jobs that give `--mail-type` and no `--mail-user`.", IS(LINE)),
    KEY(ssh, "The login node to submit through, as `[USER@]HOST`. It is not used on the site's own machines.", IS(LINE)),
    KEY(modules, "Modules to load in jobs that give no `--module`.", LIST(LINE)),
    KEY(setup, "Shell code to run in jobs that give no `--setup`.", LIST(CODE)),
};
TABLE(settings, "a site or one of its partitions");
/* clang-format on */
