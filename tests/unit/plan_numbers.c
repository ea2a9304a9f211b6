/* Requests that are accepted: what each plan holds, and its notes. */
#include "planner.h"

#include "job/cost.h"
#include "util/duration.h"
#include "util/size.h"

#include <string.h>

typedef struct {
    const char *site;
    const char *arguments;
    /* `KEY=VALUE` words, with the keys of plan_fact. */
    const char *facts;
    /* All of them, with a newline between. */
    const char *notes;
} Accepted;

#define KEEPS_TO(nodes, options)                                                                   \
    "the partition has several kinds of GPU, and the job keeps to the nodes " nodes "; " options   \
    " chooses"
#define SMALL "'small' (4 V100 of 16G)"
#define MIXED_NOTE KEEPS_TO(SMALL, "--gpu-mem or --constraint")
#define LARGE_NOTE KEEPS_TO("'large' (4 V100 of 32G)", "--constraint")
#define UNRESERVED_NOTE "this partition does not reserve GPUs; the job sees those that its node has"
#define NO_MEMORY_NOTE                                                                             \
    "the profile does not know the node's memory, so the scheduler's default applies"
#define NO_COMPILER(name)                                                                          \
    "the profile names no compiler, so the job looks for " name                                    \
    " on PATH and in the usual folders; --module can load it"
#define NO_RCCL_MARK "the profile has no rccl_pass_marks for this job, so there is no speed verdict"
#define UNNAMED_GPU                                                                                \
    "the profile does not tell the GPU's exact model, so there is no speed verdict unless the "    \
    "job finds figures for it"
#define NO_FIGURES                                                                                 \
    "hpcgen has no figures for the MI999, so there is no speed verdict; gpu_peak or "              \
    "gpu_reference in the profile gives one"
#define MI999 CPU ", gpus: 4, gpu_model: MI999, rocm: /r, gpu_request: gres"
#define CLEAN SITE("scheduler: slurm, environment: clean", CPU)

/* A piece of advice for each condition that follows from the job's shape. */
#define SHAPES(keys)                                                                               \
    ADVISED("gpus: {when: gpus}, own: {when: own-gpus}, each: {when: task-per-gpu}, "              \
            "nodes: {when: several-nodes}, tasks: {when: several-tasks}, "                         \
            "whole: {when: whole-nodes}, cores: {when: all-cores}, threads: {when: threads}",      \
            keys)
#define DIVIDED ADVISED("a: {when: divided-gpus}", GPU)
#define DECLARED                                                                                   \
    ADVISED("net: {when: [nccl, several-nodes]}, torch: {when: pytorch, unless: [several-nodes, "  \
            "container]}, mpi: {when: gpu-mpi, if_linked: libgtl, environment: {A: 1}}",           \
            GPU)
#define OFFER "the site has set-up for a program that uses "
#define OFFER_TORCH "PyTorch (add --uses pytorch)"
#define ARCHER2_ENDED                                                                              \
    "standard is deprecated. The service was scheduled to end on 21 November 2026."
#define ARCHER2_GPU_ENDED "gpu is deprecated. The service was scheduled to end on 21 November 2026."
#define SHARED_CORES "there is not a core for each task, so tasks share cores"

/* Partitions that differ in one thing each. */
#define ZEN "cpu_model: Zen, cores: 16, usable_memory: 64G, "
#define TWO(first, second) SEVERAL(ZEN, "a: {" first "}, b: {" second "}")
#define WITH_DEFAULT(first, second)                                                                \
    SEVERAL(ZEN "default_partition: a,", "a: {" first "}, b: {" second "}")
#define GRES ", gpu_request: gres"

/* clang-format off */
static const Accepted accepted[] = {
    /* Nodes and tasks: the fewest nodes that hold the request, and one task on each. */
    {SLURM(CPU), "", "nodes=1 tasks=1 cpus=1 gpus=0 mem=4G time=1h whole=no qos= account=", NULL},
    {SLURM(CPU), "-N 3", "nodes=3 tasks=3 per_node=1", NULL},
    {SLURM(CPU), "-N 8 -n 8", "nodes=8 tasks=8", NULL},
    {SLURM(CPU), "-n 16", "nodes=1 per_node=16 mem=64G", NULL},
    {SLURM(CPU), "-n 17", "nodes=2 tasks=17 per_node=9", NULL},
    {SLURM(CPU), "-n 7 -c 5", "nodes=3 per_node=3 cpus=5", NULL},
    {SLURM(CPU), "-n 2 -c 16", "nodes=2 per_node=1", NULL},
    {SLURM(CPU), "-N 2 --ntasks-per-node 3", "tasks=6 per_node=3", NULL},
    {SLURM(CPU), "-n 7 --ntasks-per-node 3", "nodes=3 tasks=7 per_node=3", NULL},
    {SLURM(CPU), "-n 9 --mem-per-cpu 8G", "nodes=2 per_node=5 mem=8G/cpu node_mem=40G", NULL},
    {SLURM(CPU), "-n 8 --mem-per-cpu 8G", "nodes=1", NULL},
    {SLURM(CPU), "-w a,b,a", "nodes=2 nodelist=a,b,a", NULL},
    {SLURM(CPU), "-w a,b -N 2 -x c", "nodes=2 exclude=c", NULL},
    {SLURM(CPU ", max_tasks_per_node: 4"), "-n 9", "nodes=3 per_node=3", NULL},
    {SLURM(CPU ", reserved_cores: 2"), "-n 15", "nodes=2", NULL},
    {SLURM(CPU ", min_nodes: 3"), "", "nodes=3 tasks=3", NULL},
    {SLURM(CPU ", min_nodes: 3"), "-n 4", "nodes=3 per_node=2", NULL},
    {SLURM(CPU ", max_nodes: 2"), "-N 2", "nodes=2", NULL},
    {SLURM(CPU ", forbidden_options: [ntasks, tmp, qos]"), "-n 2", "tasks=2", NULL},
    {SLURM("nodes: 8"), "-n 500", "nodes=1 mem=none node_mem=", NO_MEMORY_NOTE},
    {SLURM("cores: 16, usable_memory: 64G"), "-n 1600", "nodes=100", NULL},
    /* 64G hold 10 cores of two 3G threads, but not the 21 threads that would seem to fit. */
    {SLURM(THREADS), "-n 21 --mem-per-cpu 3G --ntasks-per-core 2", "nodes=2 per_node=11 node_mem=36G", NULL},
    {SLURM(THREADS), "-n 20 --mem-per-cpu 3G --ntasks-per-core 2", "nodes=1 node_mem=60G", NULL},
    {SLURM(CPU ", max_memory: 32G"), "-n 8 --mem-per-cpu 8G", "nodes=2", NULL},

    /* CPUs: one for each task, the GPUs' share, or all of a whole node. */
    {SLURM(THREADS), "", "cpus=1 mem=4G", NULL},
    {SLURM(THREADS), "-c 3", "cpus=3 mem=8G", NULL},
    {SLURM(CPU), "--exclusive", "cpus=16 whole=yes mem=all node_mem=", NULL},
    {SLURM(CPU), "--exclusive -n 3", "cpus=5", NULL},
    {SLURM(CPU), "--exclusive --mem-per-cpu 8G", "cpus=8 mem=64G", NULL},
    {SLURM(CPU ", sharing: whole"), "-c 2", "cpus=2 whole=yes mem=all", NULL},
    {SLURM(CPU ", sharing: always-shared"), "--exclusive -n 2", "cpus=8 whole=yes", NULL},
    {SLURM(CPU ", sharing: always-shared"), "", "cpus=1 whole=no", NULL},
    {SLURM(THREADS), "--exclusive -n 6", "cpus=4", NULL},
    {SLURM("nodes: 8"), "--exclusive", "cpus=1 mem=all", NULL},
    {SLURM(CPU ", max_cpus: 32"), "-N 2 --exclusive", "cpus=16", NULL},
    {SLURM(GPU ", max_cpus: 6"), "-N 2", "cpus=3", NULL},
    {SLURM(GPU), "-G 3", "cpus=12 mem=48G", NULL},
    {SLURM(GPU), "-G 1 -n 8", "cpus=1 mem=32G", NULL},
    {SLURM(GPU ", default_cpus_per_gpu: 3"), "-G 2", "cpus=6 mem=32G", NULL},
    {SLURM(GPU ", default_cpus_per_gpu: 5"), "-G 4", "cpus=16", NULL},
    {SLURM(GPU ", default_cpus_per_gpu: 5"), "-G 0", "cpus=1 gpus=0 mem=4G", NULL},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-G 2", "cpus=6", NULL},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-G 2 -n 6 -N 1", "cpus=1", NULL},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-G 0 -c 9", "cpus=9", NULL},
    {SLURM(GPU ", gpus_optional: true"), "-G 2", "cpus=1 mem=4G", NULL},
    {SLURM(CPU ", gpus: 1" GRES), "", "gpus=1 cpus=16 mem=64G", NULL},
    {SLURM(CPU ", gpus: 1, sharing: shared" GRES), "", "gpus=1 cpus=1 mem=4G", NULL},
    {SLURM(CPU ", gpus: 2, sharing: shared" GRES), "", "cpus=8", NULL},
    {SLURM(CPU ", gpu_model: X" GRES), "-G 20", "nodes=1 gpus=20 cpus=1 mem=4G", NULL},
    {SLURM(CPU ", gpu_model: X, default_cpus_per_gpu: 2" GRES), "", "cpus=2 mem=8G", NULL},
    {SLURM("usable_memory: 64G, gpus: 4" GRES), "", "cpus=1 mem=none", NO_MEMORY_NOTE},
    {SLURM(GPU), "-G 2 --cpus-per-gpu 3", "cpus=6", NULL},
    {SLURM(GPU), "-G 2 -n 2 --cpus-per-gpu 3", "cpus=3", NULL},
    {SLURM(GPU), "-G 1 -n 2 --cpus-per-gpu 5", "cpus=2", "5 CPUs do not divide among 2 tasks, so each task gets 2"},
    {SLURM(GPU), "-G 1 -n 2 --cpus-per-gpu 1", "cpus=1", "1 CPU do not divide among 2 tasks, so each task gets 1"},

    /* GPUs: one for each node, all on whole nodes, none where they are optional. */
    {SLURM(GPU), "", "gpus=1 own_gpus=0 cpus=4 mem=16G gres= constraint=", NULL},
    {SLURM(GPU), "-N 2", "gpus=1", NULL},
    {SLURM(GPU), "--exclusive", "gpus=4 cpus=16", NULL},
    {SLURM(CPU ", gpu_model: X" GRES), "--exclusive", "gpus=1", NULL},
    {SLURM(GPU ", gpus_optional: true"), "", "gpus=0", NULL},
    {SLURM(GPU ", gpus_optional: true"), "--gpu-type a100", "gpus=1", NULL},
    {SLURM(GPU ", gpus_optional: true"), "--gpu-mem 40G", "gpus=1", NULL},
    {SLURM(GPU ", gpus_optional: true"), "--cpus-per-gpu 2", "gpus=1 cpus=2", NULL},
    {SLURM(GPU ", gpus_optional: true"), "--mem-per-gpu 2G", "gpus=1 mem=2G/gpu", NULL},
    {SLURM(GPU ", gpus_optional: true, cuda: /c"), "@bandwidth", "gpus=1 name=bandwidth", NULL},
    {SLURM(CPU ", gpu_model: X, gpus_optional: true"), "@bandwidth", "gpus=0", NULL},
    {SLURM(CPU ", default_time: 20m"), "@bandwidth", "time=20m", NULL},
    {SLURM(GPU ", min_gpus: 2"), "", "gpus=2", NULL},
    {SLURM(GPU ", max_gpus: 6"), "-N 2 -G 6", "gpus=3", NULL},
    {SLURM(GPU ", max_gpus: 8"), "-N 2 -G 2 --exclusive", "gpus=1 gpu_hours=8", NULL},
    {FLUX(GPU ", max_gpus: 3"), "-G 3 --exclusive", "gpus=3 gpu_hours=4", NULL},
    {SLURM(SLICED ", max_gpus: 5"), "-G 1 --gpu-type 2g --exclusive", "gpus=1 gpu_hours=5", NULL},
    {SLURM(SLICED ", max_gpus: 4"), "-G 1 --exclusive", "gpus=1 gpu_hours=4", "the partition has several kinds of GPU, and the job keeps to the nodes 'whole' (4 A100); --gpu-type chooses"},
    {SLURM(SLICED ", charge_unit: SU, charge_per_node: 10"), "-G 2 --gpu-type 1g -c 1", "charge=4", NULL},
    {SLURM(GPU), "-G 4", "nodes=1 gpus=4", NULL},
    {SLURM(GPU), "-G 6", "nodes=2 tasks=2 gpus=3", NULL},
    {SLURM(GPU), "-G 6 --gpus-per-node 2", "nodes=3 gpus=2", NULL},
    {SLURM(GPU), "-G 2 --gpus-per-node 1", "nodes=2 gpus=1", NULL},
    {SLURM(GPU), "-G 0 --gpus-per-node 0 --gpus-per-task 0", "nodes=1 tasks=1 gpus=0", NULL},
    {SLURM(GPU), "-G 4 --cpus-per-gpu 8", "nodes=2 gpus=2 cpus=16", NULL},
    {SLURM(GPU), "-G 2 --cpus-per-gpu 16", "nodes=2 gpus=1", NULL},
    {SLURM(THREADS ", " A100 GRES), "-G 4 --cpus-per-gpu 16", "nodes=2 gpus=2 cpus=32", NULL},
    {SLURM(GPU), "-G 1 --ntasks-per-gpu 2 --ntasks-per-node 4", "nodes=1 tasks=2 gpus=1", NULL},
    {SLURM(CPU ", reserved_cores: 4, max_cpus_per_node: 8"), "-n 16", "nodes=2 per_node=8", NULL},
    {SLURM(CPU ", max_cpus_per_node: 1"), "-n 2", "nodes=2 per_node=1", NULL},
    /* The GPUs are alike, although the profile has the GRES type of only some. */
    {SLURM("cores: 16, usable_memory: 64G, " A100 GRES ", node_types: {a: {hosts: a1, gres_type: x}, b: {hosts: b1}}"), "-N 2 -G 2", "nodes=2 gpus=1 exclude=", NULL},
    {SLURM(GPU), "-G 4 --mem-per-gpu 30G", "nodes=2 gpus=2 node_mem=60G", NULL},
    {SLURM(GPU), "-G 2 --mem-per-gpu 64G", "nodes=2 gpus=1", NULL},
    {SLURM(GPU), "-G 4 --cpus-per-gpu 3 --mem-per-cpu 8G", "nodes=2 gpus=2 node_mem=48G", NULL},
    {SLURM(GPU), "--gres gpu", "gpus=1", NULL},
    {SLURM(GPU), "--gres gpu:0", "gpus=0", NULL},
    {SLURM(GPU), "--gres GPU:a100:3 --gpus-per-node 3 --gpu-type A100", "gpus=3 gres=", NULL},
    {SLURM(GPU), "--gres gpu:2 --gpu-type nvidia", "gpus=2", NULL},
    {SLURM(GPU), "--gpu-type sm_80", "gpus=1", NULL},
    {SLURM(AMD_GPU), "--gpu-type amd", "gpus=1", NULL},
    {SLURM(CPU ", gpu_model: H100 NVL" GRES), "--gpu-type h100", "gpus=1", NULL},
    {SLURM(CPU ", gpu_model: H100 NVL" GRES), "--gpu-type h100~nvl", "gpus=1", NULL},
    {SLURM(GPU), "-n 6 --gpus-per-task 1", "nodes=2 gpus=3 own_gpus=1 cpus=4", NULL},
    {SLURM(GPU), "-n 3 --gpus-per-task 2", "nodes=2 per_node=2 gpus=4 own_gpus=2", "GPUs are given by the node, so the job holds 8 for its 3 tasks"},
    {SLURM(GPU), "-N 2 -n 3 --gpus-per-task 1", "gpus=2", "GPUs are given by the node, so the job holds 4 for its 3 tasks"},
    {SLURM(GPU), "-G 6 --gpus-per-task 2 -N 3", "tasks=3 gpus=2", NULL},
    {SLURM(GPU), "-G 3 --gpus-per-task 1", "nodes=1 tasks=3", NULL},
    {SLURM(GPU), "--gpus-per-node 4 --gpus-per-task 2", "tasks=2 own_gpus=2", NULL},
    {SLURM(GPU), "--gpus-per-node 3 --gpus-per-task 1", "tasks=3", NULL},
    {SLURM(GPU), "--gpus-per-task 2", "tasks=1 gpus=2", NULL},
    {SLURM(GPU), "-n 3 --gpus-per-task 1 --gpus-per-node 1", "nodes=3", NULL},
    {SLURM(GPU), "-n 4 --gpus-per-task 2 --cpus-per-gpu 8", "nodes=4 cpus=16", NULL},
    {SLURM(GPU), "-n 4 --gpus-per-task 1 --mem-per-gpu 32G", "nodes=2", NULL},
    {SLURM(GPU), "-G 4 -n 2", "own_gpus=0 cpus=8", NULL},
    {SLURM(GPU ", gpus_split: true"), "-G 4 -n 2", "own_gpus=2", NULL},
    {SLURM(GPU ", gpus_split: true"), "-G 4 -n 3", "own_gpus=0", NULL},
    {SLURM(GPU ", gpus_split: true"), "-G 4", "own_gpus=0", NULL},
    {SLURM(GPU ", gpus_split: true"), "-G 4 --launcher torchrun", "tasks=4 own_gpus=0 launcher=torchrun", NULL},
    {SLURM(CPU), "-N 2 --launcher torchrun", "tasks=2", NULL},
    {SLURM(CPU ", " A100), "", "gpus=1", "the profile does not know how this partition gives out GPUs, so the job uses Slurm's usual --gres"},
    {SLURM(CPU ", " A100 ", gpu_request: none"), "--mem-per-gpu 8G -G 2", "mem=16G", UNRESERVED_NOTE},
    {SLURM(CPU ", " A100 ", gpu_request: constraint, gpu_constraint: gpu"), "-C big", "constraint=big,gpu", UNRESERVED_NOTE},
    {SLURM(CPU ", " A100 ", gpu_request: constraint, gpu_constraint: gpu"), "-C gpu", "constraint=gpu", UNRESERVED_NOTE},
    {SLURM(CPU ", " A100 ", gpu_request: constraint, gpu_constraint: gpu"), "-G 0", "constraint=", NULL},
    {SLURM(CPU ", " A100 ", gpu_request: typed-gres, gres_type: big"), "", "gres=big", NULL},
    {SLURM(GPU ", gres_type: big"), "--gpu-type BIG", "gres=", NULL},
    {FLUX(CPU ", " A100 ", gpu_request: typed-gres, gres_type: big"), "", "gres= mem=none", NULL},
    {SLURM(GPU ", min_nodes: 2"), "-G 2", "nodes=2 gpus=1", NULL},

    /* Memory: the site's default, or the job's share of the node. */
    {SLURM("cores: 10, memory: 100G"), "", "mem=9G", NULL},
    {SLURM("cores: 10, memory: 100G, usable_memory: 95G"), "-c 2", "mem=19G", NULL},
    {SLURM("cores: 10, memory: 100G, max_memory: 50G"), "", "mem=5G", NULL},
    {SLURM("cores: 10, memory: 100G, max_memory: 50G, sure_memory: 40G"), "", "mem=4G", NULL},
    {SLURM("cores: 2, usable_memory: 65000M"), "", "mem=32500M", NULL},
    {SLURM("cores: 2, usable_memory: 65538M"), "", "mem=32G", NULL},
    {SLURM("cores: 2, usable_memory: 69000M"), "", "mem=33G", NULL},
    {SLURM("cores: 4, usable_memory: 2M"), "", "mem=1M", NULL},
    {SLURM(GPU), "-G 1 -c 1", "mem=16G", NULL},
    {SLURM(GPU ", max_memory_per_gpu: 10G"), "-G 2", "mem=20G", NULL},
    {SLURM(CPU ", default_memory_per_cpu: 2G"), "-c 3", "mem=none node_mem=6G", NULL},
    {SLURM(CPU ", default_memory_per_cpu: 4G"), "-c 16", "mem=none node_mem=64G", NULL},
    {SLURM(CPU ", default_memory_per_cpu: 5G"), "-c 16", "mem=64G", "the site's default memory would pass its own limit, so the job asks for 64G"},
    {SLURM(GPU ", default_memory_per_cpu: 1G, default_memory_per_gpu: 7G"), "", "mem=none node_mem=7G", NULL},
    {SLURM(GPU ", default_memory_per_gpu: 7G"), "-G 3", "node_mem=21G", NULL},
    {SLURM(GPU ", default_memory_per_cpu: 1G, default_memory_per_gpu: 7G"), "-G 0", "node_mem=1G", NULL},
    {SLURM(CPU ", min_memory: 20G"), "", "mem=20G", NULL},
    {SLURM(CPU ", min_memory: 20G"), "--mem 20G", "mem=20G", NULL},
    {SLURM(CPU ", min_memory: 2G, default_memory_per_cpu: 2G"), "", "mem=none", NULL},
    {SLURM(CPU), "--mem 64G", "mem=64G node_mem=64G", NULL},
    {SLURM(CPU), "--mem 1", "mem=1M", NULL},
    {SLURM(CPU), "--mem 0", "mem=all cpus=1 whole=no", NULL},
    {SLURM(CPU ", max_memory: 60G"), "--mem 0", "mem=60G", NULL},
    {SLURM(GPU ", max_memory_per_gpu: 10G"), "--exclusive", "mem=40G", NULL},
    {SLURM(CPU ", max_memory_per_cpu: 3G"), "--exclusive", "mem=48G", NULL},
    {SLURM("cores: 16, memory_request: per-cpu"), "--mem 0", "mem=all", NULL},
    {SLURM(CPU ", memory_request: per-cpu"), "--exclusive -c 2", "mem=4G/cpu node_mem=64G", NULL},
    {SLURM(CPU ", memory_request: per-cpu"), "-c 3 --mem 1000M", "mem=334M/cpu node_mem=1002M", NULL},
    {SLURM(CPU ", memory_request: per-cpu"), "-c 3 --mem 64G", "mem=21845M/cpu node_mem=65535M", NULL},
    {SLURM(CPU ", memory_request: per-cpu"), "-c 3 --mem 1", "mem=1M/cpu", NULL},
    {SLURM(GPU ", memory_request: per-cpu"), "--mem-per-gpu 8G", "mem=2G/cpu", NULL},
    {SLURM(CPU ", memory_request: per-node"), "-c 3 --mem-per-cpu 2G", "mem=6G", NULL},
    {SLURM(GPU), "-G 2 --mem-per-gpu 8G", "mem=8G/gpu node_mem=16G", NULL},
    {SLURM(GPU), "--mem-per-cpu 32G", "cpus=2 mem=32G/cpu", NULL},
    {SLURM(GPU), "--mem-per-cpu 1", "cpus=4 node_mem=4M", NULL},
    {SLURM(CPU ", max_memory_per_cpu: 2G"), "-c 2 --mem-per-cpu 2G", "mem=2G/cpu", NULL},
    {SLURM(CPU ", max_memory_per_cpu: 2G"), "--mem-per-cpu 5G", "mem=5G", "above 2G for each CPU the site adds CPUs, so the job holds 3 on a node"},
    {SLURM("cores: 10, memory: 100G"), "--mem 90G", "mem=90G", NULL},
    {SLURM("cores: 10, memory: 100G"), "--mem 100G", "mem=100G", "100G is more than every node is sure to give, and the exact limit is not known; 90G is safer"},
    {SLURM("nodes: 8"), "--mem 900G", "mem=900G", NULL},
    {FLUX("cores: 10, memory: 100G"), "--mem 100G --exclusive", "node_mem=100G", NULL},
    {FLUX("nodes: 8"), "", "mem=none launcher=flux output=%x-%j.out", NULL},
    {SLURM(CPU ", gpus: 1" GRES), "-c 1", "mem=64G", NULL},
    {SLURM(GPU), "-G 0", "cpus=1 mem=4G", NULL},

    /* Time: the site's default, or one hour, and never past a limit. */
    {SLURM(CPU ", default_time: 2h"), "", "time=2h", NULL},
    {SLURM(CPU ", max_time: 30m"), "", "time=30m", NULL},
    {SLURM(CPU ", max_time: 2h"), "-t 2h", "time=2h", NULL},
    {SLURM(CPU ", min_time: 3h"), "", "time=3h", NULL},
    {SLURM(CPU ", min_time: 3h"), "-t unlimited", "time=unlimited", NULL},
    {SLURM(CPU ", max_time: unlimited"), "-t 90d", "time=90d", NULL},
    {SLURM(CPU ", default_time: unlimited, min_time: 1h"), "--signal USR1", "time=unlimited", NULL},
    {SLURM(CPU ", default_time: unlimited, max_node_minutes: 600"), "-N 4", "time=2h30m", NULL},
    {SLURM(CPU ", max_node_minutes: 2"), "-N 4", "time=1m", NULL},
    {SLURM(CPU ", time_by_nodes: {4: 20m, 1: 10m, 6: unlimited}"), "-N 3", "time=10m", NULL},
    {SLURM(CPU ", time_by_nodes: {4: 20m, 1: 10m, 6: unlimited}"), "-N 4", "time=20m", NULL},
    {SLURM(CPU ", time_by_nodes: {4: 20m, 1: 10m, 6: unlimited}"), "-N 6", "time=1h", NULL},
    {SLURM(CPU), "-t 2 --signal TERM@119", "signal=TERM@119", NULL},
    {SLURM(CPU ", max_time: 15m, time_by_nodes: {1: 10m, 4: 20m}"), "-N 4", "time=15m", NULL},

    /* A QOS: the first that fits, which is written only where that is needed. */
    {WITH_QOS(CPU), "", "qos=", NULL},
    {WITH_QOS(CPU ", qos_required: true"), "", "qos=normal", NULL},
    {WITH_QOS(CPU), "-t 2d", "qos=long", NULL},
    {WITH_QOS(CPU), "-N 5", "qos=wide", NULL},
    {WITH_QOS(CPU), "-q LONG", "qos=LONG time=12h", NULL},
    {WITH_QOS(CPU), "-q wide", "nodes=5", NULL},
    {WITH_QOS(CPU), "-q secret -t 30d", "qos=secret", NULL},
    {WITH_QOS(CPU), "-t 2d --force", "qos=long", NULL},
    {SITE(QOS_LEVELS, CPU), "-q anything", "qos=anything", NULL},
    {SITE(QOS_LEVELS, CPU), "-N 8 -t 9d", "qos=", NULL},
    {SITE(QOS_LEVELS, CPU ", qos: long, qos_required: true"), "", "qos=long time=12h", NULL},

    /* An account: the user's, or the only one that the partition takes. */
    {SLURM(CPU ", accounts: ours, account_required: true"), "", "account=ours", NULL},
    {SLURM(CPU ", accounts: [ours, theirs]"), "", "account=", NULL},
    {SLURM(CPU ", accounts: 'p*'"), "", "account=", NULL},
    {SLURM(CPU ", accounts: 'p*'"), "-A p7", "account=p7", NULL},

    /* Types of node. A GPU job keeps to one kind of GPU. */
    {SLURM(OLD_AND_NEW), "--exclusive", "type=old cpus=8 constraint=", NULL},
    {SLURM(OLD_AND_NEW), "-N 5", "nodes=5", NULL},
    {SLURM(OLD_AND_NEW), "-c 9", "type=new constraint=", NULL},
    {SLURM(OLD_AND_NEW), "-c 9 --force", "type=new", NULL},
    {SLURM(OLD_AND_NEW), "--exclusive -w n2", "type=new cpus=16", NULL},
    {SLURM(OLD_AND_NEW), "--exclusive -x o[1-2]", "type=new", NULL},
    {SLURM(OLD_AND_NEW), "--exclusive -C new", "type=new cpus=16 constraint=new", NULL},
    {SLURM(OLD_AND_NEW), "-N 5 -C new|old", "type=old", NULL},
    {SLURM(BY_FEATURE), "", "type=small constraint=v16", MIXED_NOTE},
    {SLURM(BY_FEATURE), "-N 3", "type=large constraint=v32", LARGE_NOTE},
    {SLURM(BY_FEATURE), "-G 0 -N 5", "constraint=", NULL},
    {SLURM(BY_FEATURE), "--gpu-mem 17G", "type=large constraint=v32", NULL},
    {SLURM(BY_FEATURE), "--gpu-mem 16G", "type=small", MIXED_NOTE},
    {SLURM(BY_FEATURE), "-w l[1-3]", "type=large constraint=v32", NULL},
    {SLURM(BY_FEATURE), "-C v32", "type=large constraint=v32", NULL},
    {SLURM(BY_FEATURE), "-C v32&fast", "type=large constraint=v32&fast", NULL},
    {SLURM(BY_FEATURE), "-C v32|v16", "type=small constraint=v32|v16,v16", MIXED_NOTE},
    {SLURM(BY_FEATURE), "-C fast|v32", "type=large constraint=fast|v32,v32", LARGE_NOTE},
    {SLURM(BY_FEATURE), "-C fast", "type=small constraint=fast,v16", MIXED_NOTE},
    {SLURM(BY_FEATURE), "-C v32*1", "constraint=v32*1", NULL},
    {SLURM(BY_FEATURE), "-C fast*1", "constraint=fast*1,v16", MIXED_NOTE},
    {SLURM(BY_HOSTS), "", "exclude=l[1-3] nodelist=", KEEPS_TO(SMALL, "--gpu-mem")},
    {SLURM(BY_HOSTS), "-x s1", "exclude=l[1-3],s1", KEEPS_TO(SMALL, "--gpu-mem")},
    {SLURM(BY_HOSTS), "-N 2", "nodelist=s1,s2 exclude=", KEEPS_TO(SMALL, "--gpu-mem")},
    {SLURM(BY_HOSTS), "-w l2", "type=large nodelist=l2 exclude=", NULL},
    {SLURM("gpu_request: gres, " MIXED("hosts: 's[1-3]'", "nodes: 3, feature: v32")), "-x s1", "nodelist=s2", MIXED_NOTE},
    {SLURM("gpu_request: gres, " MIXED("gres_type: s, feature: v16", "gres_type: l")), "", "gres=s constraint=", KEEPS_TO(SMALL, "--gpu-type")},
    {FLUX(MIXED("gres_type: s, feature: v16", "gres_type: l")), "", "gres= constraint=v16", KEEPS_TO(SMALL, "--gpu-type")},
    {SLURM("cores: 16, usable_memory: 64G, gpu_model: V100, gpu_request: gres, node_types: {four: {hosts: f1, gpus: 4}, two: {hosts: t1, gpus: 2}}"), "-N 2 -G 4", "nodes=2 exclude= nodelist=", NULL},
    {SLURM("cores: 16, usable_memory: 64G, gpu_model: V100, gpu_request: gres, node_types: {four: {hosts: f1, gpus: 4}, two: {hosts: t1, gpus: 2}}"), "-G 3", "nodelist=f1", KEEPS_TO("'four' (4 V100)", "--nodelist")},
    {"iris-gpu", "-G 1 -C volta32", "type=volta32 constraint=volta32", NULL},
    {SLURM("usable_memory: 64G, node_types: {a: {cores: 8, nodes: 1}, b: {cores: 16, nodes: 1}}"), "--exclusive", "type=a", NULL},
    {SLURM("usable_memory: 64G, cores: 8, node_types: {a: {nodes: 1}, b: {feature: b}}"), "-N 9", "nodes=9", NULL},

    /* --force makes notes of the profile's limits, and the plan holds what was asked. */
    {SLURM(GPU), "-N 1 -G 9 --force", "gpus=9 cpus=16 mem=64G", "forced: --gpus 9: a node has 4 A100"},
    {SLURM(CPU), "-c 20 --force", "cpus=20 mem=64G", "forced: --cpus-per-task 20: a node has 16 CPUs"},
    {SLURM(CPU), "--gpu-type x --force", "gpus=1", "forced: --gpu-type x: the partition has no GPUs\nthe profile does not know how this partition gives out GPUs, so the job uses Slurm's usual --gres"},
    {SLURM(CPU ", memory_request: per-cpu"), "-c 2 --mem 80G --force", "mem=40G/cpu", "forced: --mem 80G: the limit is 64G"},
    {SLURM(CPU ", account_required: true"), "--force", "account=", "forced: --account: this partition needs one; give it with -A"},
    {SLURM(OLD_AND_NEW ", max_time: 1h"), "-t 2h --force", "type=old time=2h", "forced: --time 2h: the limit is 1h"},
    {SLURM(GPU), "--gres gpu:new:2 --force", "gres=new gpus=2", "forced: --gres gpu:new:2: the partition has A100"},
    {SLURM(GPU), "--gpu-type new --force", "gres=", "forced: --gpu-type new: the partition has A100"},
    {SLURM(CPU ", " A100 ", gpu_request: typed-gres, gres_type: big"), "--gpu-type new --force", "gres=new", "forced: --gpu-type new: the partition has A100"},
    {SLURM(BY_FEATURE), "--gpu-type new --force", "gres=new constraint=", "forced: --gpu-type new: the partition has V100"},
    {SLURM(BY_FEATURE), "--gpu-mem 80G --force", "constraint=v32", "forced: --gpu-mem 80G: the GPUs have 32G"},
    {SLURM(BY_FEATURE), "-w s1,l1 --force", "constraint=", "forced: --nodelist s1,l1: the list has 1 node that can run this job; the rest have another kind of GPU than V100 of 16G"},
    {SLURM(BY_FEATURE), "-C v16&v32 --force", "constraint=v16&v32", "forced: --constraint 'v16&v32': no node of the partition has these features"},
    {SEVERAL(ZEN, "a: {nodes: 1}"), "-p new --force -N 9", "partition=new nodes=9 gpus=0", "forced: the profile has no partition 'new', so only the site-wide values apply"},
    {SEVERAL(ZEN "gpu_model: X, gpu_request: gres,", "a: {nodes: 1}"), "-p new --force", "gpus=0", "forced: the profile has no partition 'new', so only the site-wide values apply"},
    {SEVERAL(ZEN "gpu_model: X, gpu_request: gres,", "a: {nodes: 1}"), "-p new --force -G 2", "gpus=2", "forced: the profile has no partition 'new', so only the site-wide values apply"},
    {SEVERAL(ZEN A100 GRES ",", "a: {nodes: 1}"), "-p new --force", "gpus=1", "forced: the profile has no partition 'new', so only the site-wide values apply"},

    /* The partition: the site's default if the job fits there, else the smallest that fits. */
    {WITH_DEFAULT("max_time: 2h", "max_time: 1h"), "", "partition=a", NULL},
    {WITH_DEFAULT("max_time: 2h", "max_time: 1h"), "-p b", "partition=b", NULL},
    {SLURM(CPU), "-p main", "partition=main", NULL},
    {WITH_DEFAULT("max_time: 1h", "max_time: 2h"), "-t 2h", "partition=b", "b is the only partition that fits"},
    {WITH_DEFAULT("max_time: 1h", "max_time: 2h"), "-t 2h --force", "partition=b", "b is the only partition that fits"},
    {WITH_DEFAULT("max_time: 1h", "max_time: 2h"), "-t 3h --force", "partition=a", "forced: --time 3h: the limit is 1h"},
    {WITH_DEFAULT("nodes: 1", "max_time: 1h, " A100 GRES), "-G 1 -t 2h --force", "partition=b", "forced: --time 2h: the limit is 1h\nb is the only partition that fits"},
    /* A partition that is known to have the hosts or the feature comes before the default. */
    {WITH_DEFAULT("nodes: 1", BY_FEATURE), "-C v32", "partition=b type=large", "b is the only partition that fits"},
    {WITH_DEFAULT("nodes: 1", BY_FEATURE), "-w l1", "partition=b type=large", "b is the only partition that fits"},
    {WITH_DEFAULT("nodes: 1", A100 ", gpu_request: constraint, gpu_constraint: f"), "-C f", "partition=b", UNRESERVED_NOTE "\nb is the only partition that fits"},
    {WITH_DEFAULT("nodes: 1", OLD_AND_NEW), "-C old", "partition=b", "b is the only partition that fits"},
    {WITH_DEFAULT("hosts: 'n[1-9]'", OLD_AND_NEW), "-w n1", "partition=a", NULL},
    /* Other partitions may have a CPU's feature too. */
    {WITH_DEFAULT("nodes: 1", OLD_AND_NEW), "-C old -c 9", "partition=a", NULL},
    {WITH_DEFAULT("nodes: 1", A100 GRES ", " OLD_AND_NEW), "-C old", "partition=a", NULL},
    {WITH_DEFAULT("nodes: 1", A100 GRES ", " OLD_AND_NEW), "-C new", "partition=a", NULL},
    {WITH_DEFAULT("nodes: 1", BY_FEATURE), "-C fast", "partition=a", NULL},
    {TWO("max_time: 2h", "max_time: 1h"), "", "partition=b", "b is the smallest partition that fits"},
    {TWO("max_time: 1h", "max_time: 1h"), "", "partition=a", "a is the smallest partition that fits"},
    {TWO("max_time: 2h", "max_time: 1h"), "-t 2h", "partition=a", "a is the only partition that fits"},
    {TWO("sharing: whole, cores: 8", "cores: 32"), "", "partition=b", "b is the smallest partition that fits"},
    {TWO("cores: 32, memory: 70G", "memory: 80G"), "", "partition=b", "b is the smallest partition that fits"},
    {TWO("memory: 80G, max_time: 1h", "memory: 70G, max_time: 2h"), "", "partition=b", "b is the smallest partition that fits"},
    {TWO(A100 GRES, "gpus: 2, cores: 32, gpu_arch: sm_80" GRES), "-G 1", "partition=b", "b is the smallest partition that fits"},
    {TWO("use: development", "nodes: 1"), "", "partition=b", "b is the only partition that fits"},
    {TWO(A100 GRES, "nodes: 1"), "", "partition=b", "b is the only partition that fits"},
    {TWO("nodes: 1", A100 GRES), "", "partition=a", "a is the only partition that fits"},
    {TWO(A100 GRES ", gpus_optional: true", "nodes: 1"), "", "partition=b", "b is the smallest partition that fits"},
    {TWO(A100 GRES, A100 GRES ", use: restricted"), "", "partition=a gpus=1", "a is the only partition that fits"},
    {SLURM(CPU ", use: deprecated, notes: [Use another., Soon.]"), "", "partition=main", "main is deprecated. Use another. Soon."},
    {SEVERAL(ZEN, "a: {max_time: 2h, account_required: true}, b: {max_time: 1h}"), "-t 2h -A us", "partition=a", "a is the only partition that fits"},

    /* A partition's limit may replace a QOS's. */
    {SITE(QOS_LEVELS, CPU ", max_cpus: 32, overrides_qos: max_cpus"), "-q few -N 2 -c 16", "nodes=2 cpus=16", NULL},
    {SITE(QOS_LEVELS, CPU ", max_time: 2d, overrides_qos: max_time"), "-q normal -t 2d", "nodes=1", NULL},

    /* Arrays and chains. */
    {SLURM(CPU), "-a 1-10", "members=1-10 packed=no output=%x-%A_%a.out", NULL},
    {SLURM(CPU), "-a 1000", "members=1000", NULL},
    {SLURM(CPU), "-a 1,1001", "packed=no", "the site's highest array index is not known; Slurm's usual one is 1000"},
    {SLURM(CPU ", max_array_index: 5000"), "-a 5000", "members=5000", NULL},
    {SLURM(CPU), "--repeat 3", "members=1-3%1 packed=no append=no", NULL},
    {LOCAL("cores: 4"), "-a 1-10", "packed=yes tasks=4 output= case_output=%x-%j_%a.out", NULL},
    {LOCAL("cores: 4"), "-A x --mem 1G", "output= launcher=none", "--account has no effect without a scheduler\n--mem has no effect without a scheduler"},
    {SLURM(CPU), "-a 1001", "output=%x-%A_%a.out", "the site's highest array index is not known; Slurm's usual one is 1000"},

    /* A packed array has a task for each case that can run at once. */
    {SLURM(CPU ", max_array_index: 9"), "-a 1-2000 --pack", "packed=yes nodes=1 tasks=16 cpus=1", NULL},
    {SLURM(CPU), "-a 1-5 --pack -n 1 --ntasks-per-node 1", "tasks=5", NULL},
    {SLURM(CPU), "-a 1-100%3 --pack", "tasks=3", NULL},
    {SLURM(CPU), "-a 1-100 --pack -c 5 -N 2", "nodes=2 tasks=6 cpus=5", NULL},
    {SLURM(CPU), "-a 1-2 --pack -N 2", "nodes=2 tasks=2", NULL},
    {SLURM(CPU), "-a 1-100 --pack -w a,b", "nodes=2 tasks=32", NULL},
    {SLURM(CPU), "-a 1-2 --pack -w a,b", "nodes=2 tasks=2", NULL},
    {SLURM(CPU ", min_nodes: 3"), "-a 1-100 --pack", "nodes=3 tasks=48", NULL},
    {SLURM(CPU), "-a 1-100 --pack --mem 20G", "tasks=3 mem=60G", NULL},
    {SLURM(CPU), "-a 1-3 --pack --mem 10G -N 2", "tasks=3 mem=20G", NULL},
    {SLURM(CPU), "-a 1-100 --pack --mem 0", "tasks=1 mem=all", NULL},
    {SLURM(CPU), "--table tests/fixtures/table.csv -a %1 -- ./prog {re} {dt} {name}", "members=1-2%1", NULL},
    {SLURM(CPU), "-a 4 -o out.{index}", "members=4", NULL},
    /* Where --exclusive is ignored, the cases must divide the 16 CPUs. */
    {SLURM(CPU ", sharing: always-shared"), "-a 1-100%6 --pack --exclusive", "tasks=4 cpus=4", NULL},
    {SLURM(CPU ", sharing: always-shared"), "-a 1-100 --pack --exclusive --mem 4200M", "tasks=8 cpus=2", NULL},
    {SLURM(CPU ", sharing: always-shared"), "-a 1-12 --pack --exclusive -N 2", "tasks=8 cpus=4", NULL},
    {SLURM(CPU ", sharing: always-shared"), "-a 1-100%6 --pack", "tasks=6 cpus=1", NULL},
    {SLURM(CPU), "-a 1-100%6 --pack --exclusive", "tasks=6 cpus=2", NULL},
    {SLURM(CPU ", min_memory: 20G"), "-a 1-100 --pack --mem-per-cpu 8G", "tasks=8 node_mem=64G", NULL},
    {SLURM("cores: 16"), "-a 1-100 --pack --mem 1G", "tasks=16 mem=16G", NULL},
    /* Each case needs two CPUs for its memory. */
    {SLURM(CPU ", max_memory_per_cpu: 3G"), "-a 1-100 --pack --mem 4G", "tasks=8 mem=32G", "above 3G for each CPU the site adds CPUs, so the job holds 11 on a node"},
    {SLURM(CPU ", max_memory_per_cpu: 4G"), "-a 1-100 --pack", "tasks=16", NULL},
    {SLURM(CPU ", max_cpus: 20"), "-a 1-100 --pack -N 2 -c 2", "tasks=10", NULL},
    {SLURM(CPU ", max_cpus: 5"), "-a 1-100 --pack", "tasks=5", NULL},
    {SLURM("nodes: 8"), "-a 1-100 --pack", "tasks=1", NO_MEMORY_NOTE},
    {SLURM("nodes: 8"), "-a 1-100%7 --pack", "tasks=7", NO_MEMORY_NOTE},
    {SLURM(GPU), "-a 1-100 --pack", "tasks=4 gpus=4 own_gpus=1 cpus=4", NULL},
    {SLURM(GPU), "-a 1-100 --pack --exclusive", "tasks=4 own_gpus=1", NULL},
    {SLURM(GPU), "-a 1-100 --pack -G 2", "tasks=2 gpus=4 own_gpus=2", NULL},
    {SLURM(GPU), "-a 1-100 --pack --gres gpu:2 --gpus-per-task 2", "tasks=2 own_gpus=2", NULL},
    {SLURM(GPU), "-a 1-100 --pack --gpus-per-node 2", "tasks=2 gpus=4", NULL},
    {SLURM(GPU ", max_gpus: 1"), "-a 1-100 --pack -G 0", "tasks=16 gpus=0", NULL},
    {SLURM(GPU ", max_gpus: 4"), "-a 1-100 --pack -N 2 -G 2", "tasks=2 gpus=2", NULL},
    {SLURM(GPU ", max_gpus: 3"), "-a 1-100 --pack", "tasks=3", NULL},
    {SLURM(CPU ", launcher: mpirun"), "-a 1-9 --pack --run mpirun~x", "launcher=srun", NULL},
    {"cosma8", "-A dp004 -a 1-500 --pack -w m8001,m8002", "nodes=2 tasks=256", NULL},

    /* Names and logs. */
    {SLURM(CPU), "", "name=prog output=%x-%j.out error= append=no case_output= results=", NULL},
    {SLURM(CPU), "-J mine", "name=mine", NULL},
    {SLURM(CPU), "--run true", "name=true", NULL},
    {SLURM(CPU), "--batch dir/job.sh arg", "name=job.sh", NULL},
    {SLURM(CPU), "dir/~~", "name=job", NULL},
    {SLURM(CPU), "a\tb\x7f" "é", "name=a_b_é", NULL},
    {SLURM(CPU), "caf\xe9", "name=caf_", NULL},
    {SLURM(CPU), WORD_OF_200 "more", "name=" WORD_OF_200, NULL},
    {SLURM(CPU), "-J a/b{5%", "output=a_b_5%%-%j.out", NULL},
    {SLURM(CPU), "-o a.log -e b.log --open-mode append", "output=a.log error=b.log append=yes", NULL},
    {SLURM(CPU), "-o a.log -e a.log --open-mode truncate", "output=a.log error= append=no", NULL},
    {SLURM(CPU), "-a 1-2 -o NONE -e %x/%u/{index}/e", "output=/dev/null error=%x/%u/%a/e", NULL},
    {SLURM(CPU), "-a 1-2 -o %j -e %J", "append=no", NULL},
    {SLURM(CPU), "-a 7 -o one", "output=one", NULL},
    {SLURM(CPU), "-a 1-2 -o one --open-mode append", "append=yes", NULL},
    {SLURM(CPU), "--repeat 2 -o one", "append=yes", NULL},
    {SLURM(CPU), "--repeat 2 -e one", "append=yes", NULL},
    {SLURM(CPU), "-o %a --batch job.sh {index}", "output=%a", NULL},
    {SLURM(CPU), "-a 1-2 --pack", "output=%x-%j.out case_output=%x-%j_%a.out case_error= results=%x-%j.cases.tsv", NULL},
    {SLURM(CPU), "-a 1-2 --pack -o o%a -e e%a", "output=%x-%j.out error= case_output=o%a case_error=e%a", NULL},
    {SLURM(CPU), "-a 1-2 --pack -o o%a -e o{index}", "case_error=", NULL},

    /* The body. */
    {SLURM(CPU), "", "launcher=srun mail= signal= dependencies=0 delay=", NULL},
    {SLURM(CPU ", launcher: mpirun"), "", "launcher=mpirun", NULL},
    {SLURM(CPU ", launcher: mpirun"), "--launcher none -n 2 --signal TERM", "launcher=none", NULL},
    {SLURM(CPU ", launcher: mpirun"), "--signal TERM", "signal=TERM@60", NULL},
    {SLURM(CPU ", launcher: mpirun"), "-n 2 --signal USR2", "signal=USR2@60", NULL},
    {SLURM(CPU), "-n 2 --signal TERM --run srun~x", "tasks=2", NULL},
    {SLURM(CPU ", launcher: mpirun"), "@health", "launcher=srun whole=yes", NULL},
    {SLURM(AMD_GPU), "--launcher mpirun @rccl", "launcher=mpirun tasks=4 gpus=4 own_gpus=0", NO_RCCL_MARK},
    {SLURM(AMD_GPU ", rccl_pass_marks: 9"), "@rccl", "tasks=4", NULL},
    {SLURM(AMD_GPU ", rccl_pass_marks: 9"), "-N 2 @rccl", "tasks=8", NO_RCCL_MARK},
    {SLURM(AMD_GPU ", rccl_pass_marks: [9, 8]"), "-N 2 @rccl", "tasks=8", NULL},
    {SLURM(AMD_GPU ", rccl_pass_marks: [9, 8]"), "-N 3 @rccl", "tasks=12", NO_RCCL_MARK},
    {SLURM(AMD_GPU ", rccl_pass_marks: 9"), "@rccl -e 8G", "tasks=4", "there is a speed verdict only at the sizes of -b 1G -e 16G -f 2"},
    {SLURM(AMD_GPU ", rocm: /r"), "@bandwidth -s 67108863", "gpus=1", "the arrays are under 512 MiB, so there is no speed verdict"},
    {SLURM(AMD_GPU ", rocm: /r"), "@bandwidth -s 67108864", "gpus=1", NULL},
    {SLURM(AMD_GPU ", rccl_pass_marks: 9"), "-n 2 @rccl", "tasks=2", "there is no speed verdict without a task on each of a node's 4 GPUs"},
    {SLURM(AMD_GPU ", rocm: /r"), "@accept", "gpus=4", NULL},
    {SLURM(MI999 ", gpu_vendor: amd"), "@bandwidth", "gpus=1", NO_FIGURES},
    {SLURM(MI999), "@bandwidth", "gpus=1", UNNAMED_GPU},
    {SLURM(MI999 ", gpu_peak: 900"), "@bandwidth", "gpus=1", NULL},
    {SLURM(MI999 ", gpu_reference: 900"), "@bandwidth", "gpus=1", NULL},
    {SLURM(MI999), "-G 0 @bandwidth", "gpus=0", NULL},
    {SLURM(CPU ", gpus: 1, gpu_model: T4, gpu_arch: sm_75, cuda: /c" GRES), "@bandwidth", "gpus=1", NULL},
    {SLURM(CPU ", gpus: 1, gpu_model: instinct_mi210, rocm: /r" GRES), "@accept", "gpus=1", NULL},
    {SLURM(CPU ", gpus: 1, rocm: /r" GRES), "@accept", "gpus=1", UNNAMED_GPU},
    {SLURM(GPU), "-G 0 @health", "gpus=0", NULL},
    {SLURM(GPU ", cuda_modules: c, gpu_pass_marks: {copy: 20000, mul: 20000, add: 20000, triad: 20000, dot: 20000}"), "@accept", "gpus=4", NULL},
    {SLURM(GPU ", rocm: /r"), "@bandwidth", "gpus=1", NO_COMPILER("nvcc")},
    {SLURM(AMD_GPU ", cuda: /c"), "@bandwidth", "gpus=1", NO_COMPILER("hipcc")},
    {SLURM(AMD_GPU ", rocm: /r"), "@bandwidth", "gpus=1", NULL},
    {SLURM(AMD_GPU ", rocm_modules: r"), "@bandwidth", "gpus=1", NULL},
    {SLURM(CPU ", gpus: 1" GRES), "@bandwidth", "gpus=1", UNNAMED_GPU "\n" NO_COMPILER("hipcc or nvcc")},
    {SLURM(CPU ", gpus: 1, cuda: /c" GRES), "@bandwidth", "gpus=1", UNNAMED_GPU},
    {SLURM(CPU), "--container i.sif", "tasks=1", NULL},
    {SLURM(CPU), "--container i.sif --run hpcgen_run~x", "tasks=1", NULL},
    {SLURM(CPU), "./prog {index}", "members=", "{index} stays as it is, since the job is not an array"},
    {SLURM(CPU), "--env A={index} -J {index} --run {index}", "members=", "{index} stays as it is, since the job is not an array"},
    {SLURM(CPU), "-a 1 --env A={index} --run echo~${index}", "members=1", NULL},
    {SLURM(CPU), "-a 1-2 --force --run echo~{index}", "members=1-2", NULL},
    {SLURM(CPU), "--mail-user me", "mail=END,FAIL", NULL},
    {SLURM(CPU), "--mail-user me --mail-type begin", "mail=BEGIN", NULL},
    {SLURM(CPU), "-d afterok:1:2 --begin now+90s", "dependencies=2 delay=90", NULL},
    {CLEAN, "", "tasks=1", "the site starts jobs in a clean environment, without your modules; --module loads them"},
    {CLEAN, "--module m", "tasks=1", NULL},
    {CLEAN, "@health", "tasks=1", NULL},
    {CLEAN, "--batch job.sh", "tasks=1", NULL},
    {FLUX(CPU), "-t 2m --signal USR2@90s -n 2 -d afterany:f1 --env A=é", "signal=USR2@90", NULL},
    {FLUX(GPU), "-N 2 -n 3 --exclusive", "gpus=4", NULL},
    {FLUX(CPU), "-N 2 -n 3", "per_node=2", NULL},

    /* The cost, if the job runs for all of its time. */
    {SLURM(CPU), "-N 2 -c 4 -t 3h", "node_hours=1.5 gpu_hours=0 cost=1.5~node-hours", NULL},
    {SLURM(CPU), "-c 4 --exclusive -a 1-3", "node_hours=3", NULL},
    {SLURM(CPU), "-a 1-8 --pack", "node_hours=0.5", NULL},
    {SLURM("nodes: 1"), "--mem 1G", "node_hours=1", NULL},
    {SLURM(GPU), "-G 2 -c 1 -t 30m", "node_hours=0.25 gpu_hours=1 cost=1~GPU-hours", NULL},
    {SLURM(CPU ", gpus: 1" GRES), "-c 1 -t 30m", "node_hours=0.5 cost=0.5~GPU-hours", NULL},
    {SLURM(GPU), "-G 1 -c 12", "node_hours=0.75", NULL},
    {SLURM(GPU), "-G 1 --exclusive", "gpu_hours=4", NULL},
    {SLURM(GPU ", charge_unit: SU, charge_per_node: 8, charge_per_cpu: 1, charge_per_gpu: 10, charge_per_gib: 0.5"), "-t 2h", "charge=48", NULL},
    {SLURM(GPU ", charge_unit: SU, charge_per_cpu: 1, charge_per_gpu: 10, charge_per_gib: 0.5, charge_rule: largest"), "", "charge=10", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_node: 8, charge_per_gib: 1, charge_rule: largest"), "--mem 3G", "charge=3", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_node: 8, charge_per_gib: 1, charge_rule: largest"), "--mem 30G", "charge=8", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_gib: 1"), "--mem 0", "charge=64", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_gib: 1"), "--mem 1G --exclusive", "charge=64", NULL},
    {SLURM("cores: 4, charge_unit: SU, charge_per_gib: 1024"), "--exclusive", "charge=0", NULL},
    {SLURM("cores: 4, charge_unit: SU, charge_per_gib: 1024"), "", "charge=0", NO_MEMORY_NOTE},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 1, charge_step: 0.75"), "-c 2", "charge=2.25", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 1.00001, charge_step: 1"), "-c 2", "charge=2", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 1, max_memory_per_cpu: 4G"), "-c 3 --mem 1G", "charge=3", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 1, max_memory_per_cpu: 4G"), "--mem 9G", "charge=3", "above 4G for each CPU the site adds CPUs, so the job holds 3 on a node"},
    {WITH_QOS(CPU ", charge_unit: SU, charge_per_cpu: 1"), "-t 2d", "charge=96", NULL},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 0.25, charge_rule: largest"), "", "charge=0.25", NULL},

    /* Whole cores. A node has 16 of two CPUs each. */
    {SLURM(THREADS), "-n 16", "nodes=1 per_core=1 cpus=1 held=32", NULL},
    {SLURM(THREADS), "-n 17", "nodes=2 per_node=9 per_core=1 held=18", NULL},
    {SLURM(THREADS), "-n 4 -c 3", "per_core=1 held=16", NULL},
    {SLURM(THREADS), "-n 4 -c 2", "per_core= held=8", NULL},
    {SLURM(THREADS), "-n 1", "per_core= held=2", NULL},
    {SLURM(THREADS), "-n 4 --mem-per-cpu 1G", "mem=1G/cpu node_mem=8G", NULL},
    {SLURM(THREADS), "-n 32 --ntasks-per-core 2", "nodes=1 per_core=2 held=32", NULL},
    {SLURM(THREADS), "-n 5 --ntasks-per-core 2", "held=6", NULL},
    {SLURM(CPU ", threads_per_core: 4, cpu_unit: thread"), "-n 8 -c 1 --ntasks-per-core 2", "held=16", NULL},
    {SLURM(THREADS), "-N 1 -n 17", "per_core= held=18", SHARED_CORES},
    {SLURM(THREADS), "-N 1 -n 17 --force", "per_core= held=18", SHARED_CORES},
    {SLURM(THREADS ", max_time: 1h"), "-n 4 -t 2h --force", "per_core=1 held=8", "forced: --time 2h: the limit is 1h"},
    {SLURM(THREADS), "-n 256", "nodes=8 per_core= held=32", SHARED_CORES},
    {SLURM(THREADS), "-a 1-32 --pack", "nodes=1 per_core= per_node=32", NULL},
    {SLURM(CPU), "-n 16", "nodes=1 per_core= held=16", NULL},

    /* --cpus-per-task counts the threads that were chosen. */
    {SLURM(THREADS), "-n 2 -c 4 --hint nomultithread", "held=16 per_core=", NULL},
    {SLURM(THREADS), "-n 2 -c 4 --hint compute_bound", "held=16", NULL},
    {SLURM(THREADS), "-n 5 -c 4 --threads-per-core 1", "nodes=2", NULL},
    {SLURM(THREADS), "-n 2 -c 4 --threads-per-core 1 --mem-per-cpu 1G", "mem=8G", NULL},
    {SLURM(THREADS), "--exclusive --hint nomultithread", "cpus=16 held=32", NULL},
    {SLURM(CPU ", threads_per_core: 2"), "-n 32 --hint multithread", "nodes=1 held=16", NULL},
    {SLURM(CPU ", threads_per_core: 2"), "-c 32 --threads-per-core 2", "held=16", NULL},

    /* Which GPUs a task sees. */
    {SLURM(GPU), "-n 4 -G 4", "own_gpus=1 line=yes", NULL},
    {SLURM(GPU), "-a 1 --pack -G 1", "tasks=1 own_gpus=1 line=yes", NULL},
    {SLURM(GPU), "--gpus-per-task 1", "tasks=1 own_gpus=1 line=no", NULL},
    {SLURM(GPU), "-n 2 -G 4", "own_gpus=0", NULL},
    {SLURM(GPU), "-n 4 -G 2", "own_gpus=0 per_gpu=0", NULL},
    {SLURM(GPU), "-n 4 -G 4 --share-gpus", "own_gpus=0", NULL},
    {SLURM(GPU), "-n 4 --gpus-per-task 1 --share-gpus", "gpus=4 own_gpus=0", NULL},
    {SLURM(GPU), "-n 4 -G 4 --uses nccl", "own_gpus=0", NULL},
    {SLURM(GPU), "-n 4 -G 4 --uses pytorch", "own_gpus=0", NULL},
    {SLURM(GPU), "-n 4 -G 4 --uses gpu-mpi", "own_gpus=1", "the profile has no set-up for GPU-aware MPI, so the script adds none"},
    {SLURM(GPU ", gpus_split: true"), "-n 2 -G 4 --uses nccl", "own_gpus=2", NULL},
    {SLURM(GPU ", gpu_binding: none"), "-n 4 -G 4", "own_gpus=0", NULL},
    {SLURM(GPU), "-G 2 --ntasks-per-gpu 3", "tasks=6 gpus=2 own_gpus=0 per_gpu=3", NULL},
    {SLURM(GPU ", threads_per_core: 2, cpu_unit: thread"), "-G 4 --cpus-per-gpu 8 --hint nomultithread", "nodes=2 gpus=2", NULL},
    {ADVISED("small: {max_cpus: 11}", CPU), "-a 1-50 --pack -c 2", "tasks=5", NULL},
    {ADVISED("small: {max_cpus: 14}", CPU), "-a 1-50 --pack -c 2", "tasks=7", NULL},
    {ADVISED("small: {max_cpus: 3}", CPU), "-a 1-50 --pack -c 2", "tasks=1", NULL},
    {SLURM(CPU ", gpus: 1, gpu_model: A100, gpu_arch: sm_80, gpu_request: gres"), "-n 6 --ntasks-per-gpu 2", "nodes=3 gpus=1 per_gpu=2", NULL},
    {SLURM(GPU), "-n 14 --ntasks-per-gpu 2", "nodes=7 gpus=1 per_gpu=2", NULL},
    {SLURM(CPU ", gpus: 1" GRES), "-n 8 -c 4 --ntasks-per-gpu 2", "nodes=4 gpus=1 per_gpu=2", NULL},
    {SLURM(CPU ", gpu_model: X" GRES), "-n 40 --ntasks-per-gpu 10", "nodes=4 gpus=1 per_gpu=10", NULL},
    {SLURM(GPU), "-n 18 --ntasks-per-gpu 2", "nodes=3 gpus=3 per_gpu=2", NULL},
    {SLURM(GPU), "-G 9 --ntasks-per-gpu 2", "nodes=3 gpus=3 per_gpu=2", NULL},
    {SLURM(GPU), "-n 16 --ntasks-per-gpu 2 --cpus-per-gpu 8", "nodes=4 gpus=2 per_gpu=2", NULL},
    {SLURM(GPU), "-n 12 --ntasks-per-gpu 3 --gpus-per-node 2", "nodes=2 gpus=2 per_gpu=3", NULL},
    {SLURM(GPU), "-n 16 --ntasks-per-gpu 2", "nodes=2 gpus=4 per_gpu=2", NULL},
    {SLURM(GPU), "--gpus-per-node 3 --ntasks-per-gpu 2", "tasks=6 per_gpu=2", NULL},
    {SLURM(GPU), "-G 2 --ntasks-per-gpu 1 --uses nccl", "tasks=2 own_gpus=1 per_gpu=0", NULL},
    {SLURM(GPU), "-G 2 --ntasks-per-gpu 2 --share-gpus", "tasks=4 per_gpu=0", NULL},
    {SLURM(GPU), "-n 4 -G 4 --run srun~./prog", "own_gpus=0", NULL},
    {SLURM(GPU), "-n 4 -G 4 --run hpcgen_run~./prog", "own_gpus=1", NULL},
    {SLURM(GPU), "-n 4 -G 4 --launcher none", "own_gpus=0", NULL},
    {SLURM(WHOLE_GPU ", default_cpus_per_gpu: 3"), "-G 4", "cpus=16", NULL},
    {SLURM(GPU ", launcher: mpirun"), "-n 4 --uses pytorch", "launcher=srun", NULL},
    {SLURM(GPU ", launcher: mpirun"), "-n 4 --uses pytorch --uses open-mpi", "launcher=mpirun", NULL},
    {SLURM(GPU), "--launcher torchrun --launcher-option=--max-restarts=3", "line=no", NULL},
    {SLURM(CPU), "--threads-per-core 2", "cpus=1", "the profile does not know how many threads a core has, so that is not checked"},
    {SLURM(GPU), "-G 1", "own_gpus=0 line=no", NULL},
    {SLURM(WHOLE_GPU), "-G 3", "own_gpus=3 line=yes cpus=16", NULL},
    {SLURM(WHOLE_GPU), "-G 4", "own_gpus=0 line=no", NULL},
    {SLURM(WHOLE_GPU ", default_cpus_per_gpu: 3"), "-G 2", "cpus=6", NULL},
    {SLURM(WHOLE_GPU ", default_cpus_per_gpu: 3"), "-G 2 --exclusive", "cpus=16", NULL},
    {SLURM(CPU), "--launcher-option=--mpi=pmix", "line=yes", NULL},

    /* Conditions. */
    {SHAPES(CPU), "", "advice=", NULL},
    {SHAPES(CPU), "-c 2", "advice=threads", NULL},
    {SHAPES(CPU), "-c 2 --uses pytorch", "advice=", NULL},
    {ADVISED("a: {when: multithread}", THREADS), "--hint multithread", "advice=a", NULL},
    {ADVISED("a: {when: multithread}", THREADS), "--threads-per-core 2", "advice=a", NULL},
    {ADVISED("a: {when: multithread}", THREADS), "--threads-per-core 1", "advice=", NULL},
    {ADVISED("a: {when: pulled-image}", CPU), "--container docker://a", "advice=a", NULL},
    {ADVISED("a: {when: pulled-image}", CPU), "--container a.sif", "advice=", NULL},
    {SHAPES(CPU), "-n 2 -c 2 --launcher-option=--cpu-bind=none", "advice=tasks", NULL},
    {DIVIDED, "-n 4 -G 4 -c 1", "advice=a", NULL},
    {DIVIDED, "-n 2 --gpus-per-task 2 -c 8", "advice=a", NULL},
    {DIVIDED, "-G 4 --ntasks-per-gpu 2 -c 1", "advice=a", NULL},
    {DIVIDED, "-n 2 --gpus-per-task 2 -c 7", "advice=", NULL},
    {DIVIDED, "-n 2 --gpus-per-task 1 -c 8", "advice=", NULL},
    {DIVIDED, "-n 2 --gpus-per-task 1 --gpus-per-node 4", "advice=", NULL},
    {DIVIDED, "-N 2 -n 7 --gpus-per-task 1", "advice=", "GPUs are given by the node, so the job holds 8 for its 7 tasks"},
    {DIVIDED, "-n 4 -G 4 --share-gpus", "advice=", NULL},
    {SLURM(THREADS ", " A100 ", gpu_request: gres"), "-G 4 --ntasks-per-core 2", "cpus=1", NULL},
    {"isambard-ai", "-p interactive --uses nccl", "partition=interactive", NULL},
    {SHAPES(CPU), "-n 2", "advice=tasks", NULL},
    {SHAPES(CPU), "-N 2 -n 4 -c 8", "advice=nodes,tasks,cores,threads", NULL},
    {SHAPES(CPU), "--exclusive", "advice=whole,cores", NULL},
    {SHAPES(CPU), "--exclusive -n 2", "advice=tasks,whole,cores,threads", NULL},
    {SHAPES(CPU), "--exclusive -n 2 --launcher mpirun", "advice=tasks,whole,cores,threads", NULL},
    {SHAPES(CPU), "-n 2 -c 2 --launcher mpirun", "advice=tasks,threads", NULL},
    {SHAPES(CPU), "-n 2 -c 2 --launcher none", "advice=tasks", NULL},
    {SHAPES(CPU), "-n 2 -c 2 --run mpirun~./prog", "advice=tasks", NULL},
    {SHAPES(CPU), "-n 2 -c 2 --run hpcgen_run~./prog", "advice=tasks,threads", NULL},
    {SHAPES(CPU), "-c 2 --run ./prog", "advice=threads", NULL},
    {SHAPES(CPU), "-a 1-32 --pack -N 2", "advice=cores", NULL},
    {SHAPES(THREADS), "-n 2 -c 2", "advice=tasks", NULL},
    {SHAPES(THREADS), "-n 2 -c 4", "advice=tasks,threads", NULL},
    {SHAPES(THREADS), "-n 2 -c 5", "advice=tasks", NULL},
    {SHAPES(GPU), "-G 1", "advice=gpus", NULL},
    {SHAPES(GPU), "-n 2 -G 2 -c 1", "advice=gpus,own,tasks", NULL},
    {SHAPES(GPU), "-n 4 -G 4 -c 1", "advice=gpus,own,each,tasks", NULL},
    {SHAPES(GPU), "-n 4 -G 4 -c 1 --share-gpus", "advice=gpus,each,tasks", NULL},
    {SHAPES(GPU), "-G 4 --ntasks-per-gpu 2 -c 1", "advice=gpus,own,tasks", NULL},
    {SHAPES(GPU), "-G 4 -c 2 --launcher torchrun", "advice=gpus,tasks", NULL},
    {SHAPES(GPU), "-a 1-4 --pack -G 1 -c 1", "advice=gpus,own", NULL},
    {SHAPES(GPU), "-n 4 -G 4 -c 1 --without own --without tasks", "advice=gpus,each", NULL},
    {SHAPES(GPU), "-n 4 -G 4 --without all", "advice=", NULL},
    {ADVISED("a: {partitions: other}, b: {partitions: main}", CPU), "", "advice=b", NULL},
    {ADVISED("a: {when: mpirun, note: use srun}", CPU), "-n 2 --launcher mpirun", "advice=a", "use srun"},
    {ADVISED("a: {when: mpirun, note: use srun}", CPU), "-n 2", "advice=", NULL},

    /* What only the user knows. */
    {DECLARED, "", "advice= if_linked=mpi", OFFER OFFER_TORCH},
    {DECLARED, "-N 2", "advice=", OFFER "NCCL or RCCL (add --uses nccl) or " OFFER_TORCH},
    {DECLARED, "--run ./prog", "if_linked=", OFFER OFFER_TORCH " or GPU-aware MPI (add --uses gpu-mpi)"},
    {DECLARED, "-N 2 --uses nccl", "advice=net if_linked=mpi", NULL},
    {DECLARED, "-N 2 --uses pytorch", "advice=net,torch", NULL},
    {DECLARED, "-N 2 --launcher torchrun --uses gpu-mpi", "advice=net,torch,mpi if_linked=", NULL},
    {DECLARED, "-N 2 --uses pytorch --container a.sif", "advice=net if_linked=", NULL},
    {DECLARED, "--uses pytorch --container a.sif", "advice=torch", NULL},

    /* Containers. */
    {SLURM(CPU), "--container a.sif", "runtime=apptainer line=no", NULL},
    {SLURM(CPU ", container_runtimes: [pyxis, singularity]"), "--container a.sif", "runtime=singularity", NULL},
    {SLURM(CPU ", container_runtimes: [pyxis, singularity]"), "--container ./sandbox", "runtime=singularity", NULL},
    {SLURM(CPU ", container_runtimes: [pyxis, singularity], launcher: mpirun"), "--container a.sqsh", "runtime=pyxis launcher=srun line=yes", NULL},
    {ADVISED("a: {when: edf}, b: {when: pyxis}", CPU ", container_runtimes: edf"), "--container ubuntu", "runtime=edf advice=a", NULL},

    /* Other resources, and sites that set the memory. */
    {SLURM(GPU ", gres: {nvme: 100}"), "--gres gpu:2,nvme:100", "gpus=2", NULL},
    {SLURM(CPU), "--gres shard:2", "gpus=0", "the profile does not know the resource 'shard', so it is not checked"},
    {SLURM(CPU ", sharing: whole, memory_request: none"), "", "mem=none node_mem=64G", NULL},
    {SLURM(CPU ", memory_request: none, default_memory_per_cpu: 3G"), "-c 2", "mem=none node_mem=6G", NULL},
    {SLURM("cores: 16, memory_request: none"), "", "mem=none", NO_MEMORY_NOTE},
    /* A pod has no way to ask for all of the memory but a figure. */
    {SITE("scheduler: kubernetes", CPU ", image: i"), "--mem 0 date", "mem=64G", NULL},
    {SLURM(GPU ", advised_memory_per_gpu: 10G"), "-G 2", "mem=20G", NULL},
    {SLURM(OLD_AND_NEW ", one_node_type: true"), "-N 2", "constraint=old", NULL},
    {SLURM(OLD_AND_NEW ", one_node_type: true"), "-N 3", "constraint=new", NULL},
    {SLURM(OLD_AND_NEW ", one_node_type: true"), "", "constraint=", NULL},
    {SLURM(OLD_AND_NEW ", one_node_type: true"), "-N 2 -C old|new", "constraint=old|new", NULL},

    /* Figures from the sites' own documents. */
    {"isambard-ai", "-G 0 -c 4", "charge=0.25", NULL},
    {"archer2-standard", "-A t01 -N 2 --reservation mine", "qos=reservation charge=3 mem=none", ARCHER2_ENDED},
    {"archer2-gpu", "-A t01 -N 2 -G 8 -n 8 --uses nccl", "qos=gpu-exc whole=yes", ARCHER2_GPU_ENDED},
    {"archer2-gpu", "-A t01 -n 2 -G 1 -c 1 --mem-per-cpu 64G --uses nccl", "mem=128G", ARCHER2_GPU_ENDED},
    {"bunya", "-A a_x -G 1 --gpu-type h100 -p gpu_cuda", "cpus=1 mem=10G", NULL},
    {"bunya", "-A a_x -n 192 --mem-per-cpu 5G", "nodes=2 per_core=1 constraint=epyc4 node_mem=960G", NULL},
    {"bwunicluster-cpu", "-n 96 --mem 100G", "nodes=1 held=192", NULL},
    {"roihu-hugemem", "-A x -c 4 --gres nvme:13000", "mem=none node_mem=193184M", NULL},
    {"clariden", "-A x -G 1 --uses gpu-mpi", "cpus=72 own_gpus=1", NULL},
};

static const struct {
    const char *site;
    const char *arguments;
    const char *summary;
} summaries[] = {
    {SLURM(CPU), "", "1 node, 1 task of 1 CPU, 4G, 1h"},
    {SLURM(GPU), "-N 2 -G 4 -A us", "2 nodes, 2 tasks of 8 CPUs, 2 A100 per node, 32G per node, 1h, account us"},
    {SLURM(GPU), "", "1 node, 1 task of 4 CPUs, 1 A100, 16G, 1h"},
    {SLURM(THREADS), "-c 3 --exclusive", "1 whole node, 1 task of 3 CPUs (2 cores), all memory, 1h"},
    {SLURM(CPU), "-a 4", "an array of 1 job, each 1 node, 1 task of 1 CPU, 4G, 1h"},
    {SLURM(CPU), "--repeat 3", "a chain of 3 jobs, each 1 node, 1 task of 1 CPU, 4G, 1h"},
    {SLURM(CPU), "-a 1-9%2 --pack", "9 cases, 2 at a time, on 1 node, 2 tasks of 1 CPU, 8G, 1h"},
    {SLURM(GPU), "-a 1-9 --pack -G 2", "9 cases, 2 at a time, on 1 node, 2 tasks of 8 CPUs, 4 A100, 64G, 1h"},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 3"), "-q low", "1 node, 1 task of 1 CPU, 4G, 1h, QOS low, charged up to 3 SU"},
    {SLURM(CPU ", charge_unit: SU, charge_per_cpu: 3"), "-t unlimited", "1 node, 1 task of 1 CPU, 4G, no time limit"},
    {FLUX(CPU), "", "1 node, 1 task of 1 CPU, 1h"},
    {LOCAL(CPU), "-n 2", "1 node, 2 tasks, 1h"},
    {SLURM(GPU), "-n 4 -G 4", "1 node, 4 tasks of 4 CPUs, 4 A100 (1 for each task), 64G, 1h"},
    {SLURM(GPU), "-n 2 -G 4", "1 node, 2 tasks of 8 CPUs, 4 A100 (each task sees all), 64G, 1h"},
    {SLURM(GPU), "-G 4 --ntasks-per-gpu 2", "1 node, 8 tasks of 2 CPUs, 4 A100 (2 tasks on each), 64G, 1h"},
    {SLURM(THREADS), "-n 2", "1 node, 2 tasks of 1 CPU (1 core), 8G, 1h"},
    {SLURM(THREADS), "-n 2 --ntasks-per-core 2", "1 node, 2 tasks of 1 CPU (cores are shared), 4G, 1h"},
};
/* clang-format on */

static const char *memory_fact(const Plan *plan)
{
    switch (plan->memory_form) {
    case MEMORY_UNWRITTEN:
        return "none";
    case MEMORY_WHOLE_NODE:
        return "all";
    case MEMORY_CPU:
        return text_format("%s/cpu", size_text(plan->memory));
    case MEMORY_GPU:
        return text_format("%s/gpu", size_text(plan->memory));
    case MEMORY_NODE:
        break;
    }
    return size_text(plan->memory);
}

static const char *number_fact(Number number)
{
    return is_set(number) ? text_format("%lld", number) : NULL;
}

static const char *flag_fact(bool flag)
{
    return flag ? "yes" : "no";
}

static const char *advice_fact(const AdviceList *list)
{
    Strings names = {0};
    for (size_t i = 0; i < list->count; i++)
        strings_add(&names, list->items[i]->name);
    return strings_join(&names, ",");
}

/* NULL for a value that is absent. */
static const char *plan_fact(const Plan *plan, const char *key)
{
    const Flow *flow = &plan->flow;
    Cost cost = plan_cost(plan);
    const struct {
        const char *key;
        const char *value;
    } facts[] = {
        {"partition", plan->partition->name},
        {"type", plan->type->name},
        {"qos", plan->qos_name},
        {"name", plan->name},
        {"account", plan->account},
        {"time", duration_text(plan->time)},
        {"nodes", number_fact(plan->nodes)},
        {"tasks", number_fact(plan->tasks)},
        {"per_node", number_fact(plan->tasks_per_node)},
        {"cpus", number_fact(plan->cpus_per_task)},
        {"gpus", number_fact(plan->gpus_per_node)},
        {"own_gpus", number_fact(plan->gpus_per_task)},
        {"per_gpu", number_fact(plan->tasks_per_gpu)},
        {"per_core", number_fact(plan->request.ntasks_per_core)},
        {"held", number_fact(plan_cpus_per_node(plan))},
        {"line", flag_fact(plan_has_launch_line(plan))},
        {"runtime", plan->container ? plan->container->name : NULL},
        {"advice", advice_fact(&plan->advice.taken)},
        {"if_linked", advice_fact(&plan->advice.if_linked)},
        {"whole", flag_fact(plan->whole_nodes)},
        {"mem", memory_fact(plan)},
        {"node_mem", is_set(plan->memory_per_node) ? size_text(plan->memory_per_node) : NULL},
        {"gres", plan->gres_type},
        {"nodelist", plan->nodelist},
        {"exclude", plan->exclude},
        {"constraint", strings_join(&plan->constraints, ",")},
        {"launcher", plan->launcher->name},
        {"output", plan->output},
        {"error", plan->error},
        {"case_output", plan->case_output},
        {"case_error", plan->case_error},
        {"results", plan->case_results},
        {"append", flag_fact(plan->append)},
        {"members", plan->members.count > 0 ? range_text(&plan->members) : NULL},
        {"packed", flag_fact(plan->packed)},
        {"dependencies", number_fact((Number)flow->dependency_count)},
        {"delay", number_fact(flow->begin.delay_seconds)},
        {"signal",
         flow->signal ? text_format("%s@%lld", flow->signal, flow->signal_seconds) : NULL},
        {"mail", flow->mail_type},
        {"mail_user", plan->request.mail_user},
        {"modules", strings_join(&plan->request.module, ",")},
        {"setup", strings_join(&plan->request.setup, ",")},
        {"node_hours", text_format("%g", cost.node_hours)},
        {"gpu_hours", text_format("%g", cost.gpu_hours)},
        {"charge", text_format("%g", cost.charge)},
        {"cost", text_replace(cost_text(&cost), " ", "~")},
    };

    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (text_equal(facts[i].key, key))
            return facts[i].value;
    ck_abort_msg("a plan has no fact '%s'", key);
    return NULL;
}

static void expect_accepted(Trial trial, const char *facts, const char *notes)
{
    Outcome outcome = planner_try(trial);
    planner_expect(trial, "the refusal", outcome.error.message, NULL);

    Strings pairs = strings_split(facts, " ");
    for (size_t i = 0; i < pairs.count; i++) {
        const char *equals = strchr(pairs.items[i], '=');
        const char *key = text_copy(pairs.items[i], (size_t)(equals - pairs.items[i]));
        planner_expect(trial, key, plan_fact(&outcome.plan, key), equals + 1);
    }
    planner_expect(trial, "the notes", strings_join(&outcome.plan.notes, "\n"), notes);
}

START_TEST(plans_a_request)
{
    const Accepted *row = &accepted[_i];
    expect_accepted((Trial){.site = row->site, .arguments = row->arguments}, row->facts,
                    row->notes);
}

START_TEST(sums_up_a_plan)
{
    Trial trial = {.site = summaries[_i].site, .arguments = summaries[_i].arguments};
    Outcome outcome = planner_try(trial);
    planner_expect(trial, "the summary", plan_summary(&outcome.plan), summaries[_i].summary);
}

START_TEST(saved_settings_yield_to_options)
{
    Settings saved = {
        .account = "saved",
        .mail_user = "me",
        .modules = STRINGS("gcc"),
        .setup = STRINGS("true"),
    };
    Trial trial = {.site = SLURM(CPU), .arguments = "", .saved = &saved};
    expect_accepted(trial, "account=saved modules=gcc setup=true mail_user= mail=", NULL);

    trial.arguments = "--mail-type END";
    expect_accepted(trial, "mail_user=me mail=END", NULL);

    trial.arguments = "-A given --module cuda --setup make --mail-type END --mail-user you";
    expect_accepted(trial, "account=given modules=cuda setup=make mail_user=you", NULL);
}

START_TEST(a_partitions_only_account_replaces_the_one_saved_for_the_site)
{
    Settings saved = {.account = "saved"};
    Trial trial = {.site = SLURM(CPU ", accounts: only"), .arguments = "", .saved = &saved};
    expect_accepted(
        trial, "account=only",
        "main takes only the account only, so that is used in place of your saved saved");

    trial.arguments = "-A only";
    expect_accepted(trial, "account=only", NULL);

    saved.account = "ONLY";
    trial.arguments = "";
    expect_accepted(trial, "account=ONLY", NULL);
}

void add_plan_number_tests(TCase *tests)
{
    ADD_TABLE(tests, plans_a_request, accepted);
    ADD_TABLE(tests, sums_up_a_plan, summaries);
    tcase_add_test(tests, saved_settings_yield_to_options);
    tcase_add_test(tests, a_partitions_only_account_replaces_the_one_saved_for_the_site);
}
