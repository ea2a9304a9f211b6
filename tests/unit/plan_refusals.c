/* Requests that are refused: each rule that is broken, and the commands that are offered. */
#include "planner.h"

#include "job/planning.h"
#include "job/rules.h"
#include "util/file.h"

#include <string.h>

typedef struct {
    const char *site;
    const char *arguments;
    /* A line for each: `RULE --OPTION: REASON`, and ` => NEAREST` if there is a nearest value. */
    const char *problems;
    /* A line for each command, from its target on; NULL if none is offered. */
    const char *commands;
} Refused;

#define ZEN "cpu_model: Zen, cores: 16, usable_memory: 64G, "
#define TABLE "--table tests/fixtures/table.csv "
#define PODS SITE("scheduler: kubernetes, alternative: other", CPU ", image: i")
#define GRES ", gpu_request: gres"
#define HOW_TO_GIVE_IT "; give it with -A"
#define NO_CHAIN                                                                                   \
    "a chain cannot have --array or --table; submit a chain for each index, or go on with the "    \
    "members that run out of time with 'hpcgen rerun JOB --failed'"
#define WRITE_A_TYPE                                                                               \
    "write TYPE:ID, where TYPE is afterok, afterany, afternotok, after, aftercorr or singleton"
#define INDEX_IN_CODE                                                                              \
    "shell code has the index as $HPCGEN_ARRAY_INDEX, and not as {index}; --force keeps the text " \
    "as it is"
#define ONE_TASK                                                                                   \
    "a packed case is one task; -c and -G size it, and %N in --array limits how many run at once"
#define ONLY_A_PROGRAM "only a PROGRAM, or what hpcgen_run starts in --run, goes into the container"
#define OVERWRITTEN                                                                                \
    "every member would overwrite it; put {index} in the name, or add --open-mode append"
#define ONLY_USR "the launcher passes on only USR1 and USR2"
#define AMBIGUOUS                                                                                  \
    "partition-ambiguous --partition: several partitions of lab fit, but a program built for one " \
    "may not run on another; name one:\n"
#define SHORT "a: {max_time: 1h}, "

/* clang-format off */
static const Refused refused[] = {
    /* Access. */
    {SLURM(CPU ", forbidden_options: [tmp, exclusive]"), "--exclusive", "forbidden-option --exclusive: the site rejects this option", "lab-main"},
    {SLURM(CPU ", account_required: true"), "", "account-missing --account: this partition needs one" HOW_TO_GIVE_IT, NULL},
    {SLURM(CPU ", account_required: true, accounts: 'p[0-9][0-9]', account_help: ask"), "", "account-missing --account: this partition needs one (pNN)" HOW_TO_GIVE_IT, NULL},
    {SLURM(CPU ", accounts: ours"), "-A x", "account-not-allowed --account: this partition takes only ours => ours", "lab-main --account ours"},
    {SLURM(CPU ", accounts: [ours, 'p?*']"), "-A x", "account-not-allowed --account: this partition takes only ours or p*", "lab-main"},
    {WITH_QOS(CPU), "-q lung", "qos-not-allowed --qos: this partition takes only normal, secret, long or wide => long", "lab-main --qos long"},
    {SITE(QOS_LEVELS, CPU ", qos: normal"), "-q few -N 2 -c 16", "qos-not-allowed --qos: this partition takes only normal", "lab-main --nodes 2 --cpus-per-task 16"},

    /* Kubernetes. */
    {PODS, "-N 2 date", "needs-operator --nodes: on Kubernetes, a program that spans nodes needs an operator; the target other can do that", "lab-main date"},
    {PODS, "-n 2 date", "one-process --ntasks: a pod starts one process; give --launcher torchrun, or drop this option and call the image's own launcher in --run", "lab-main date"},
    {PODS, "-n 2 --run date", "one-process --ntasks: a pod starts one process; drop this option, and give -c and -G for all that --run starts together", "lab-main --run date"},
    {PODS, "./prog", "needs-image --container: a pod cannot see this machine's files, so name an image that has ./prog", NULL},
    {SITE("scheduler: kubernetes", CPU), "date", "needs-image --container: the profile names no image, so the job must", NULL},
    {PODS, "--container x.sif date", "bad-image --container: Kubernetes pulls an image from a registry, as in docker.io/library/ubuntu:24.04", NULL},
    {SITE("scheduler: kubernetes", GPU ", image: i"), "-G 1 date", "needs-gpu-resource --gpus: the profile lacks gpu_resource, so the pod cannot ask for GPUs", NULL},
    {PODS, "-a 1-2 @bandwidth", "payload-in-array --array: on Kubernetes a payload is no array; --nodes tests several nodes", NULL},
    {PODS, "-d afterok:1 date", "scheduler-lacks --dependency: Kubernetes has no such thing; the target other can do that", NULL},
    {PODS, "-A x date", "scheduler-lacks --account: Kubernetes has no such thing", "lab-main date"},

    /* Flow. A suggestion never leaves these out. */
    {SLURM(CPU), "-d 265", "bad-dependency --dependency: " WRITE_A_TYPE " => afterok:265", "lab-main --dependency afterok:265"},
    {SLURM(CPU), "-d afterok", "bad-dependency --dependency: a job id is missing in 'afterok'", NULL},
    {SLURM(CPU), "--begin 2h", "bad-begin --begin: write now+2h, 18:00, tomorrow or 2030-01-02T08:00 => now+2h", "lab-main --begin now+2h"},
    {SLURM(CPU), "--begin soonish", "bad-begin --begin: write now+2h, 18:00, tomorrow or 2030-01-02T08:00", NULL},
    {SLURM(CPU), "--signal KILL", "bad-signal --signal: the signal must be USR1, USR2, TERM, INT, HUP or URG", NULL},
    {SLURM(CPU), "--mail-type fial", "bad-mail-type --mail-type: 'FIAL' is not an event such as BEGIN, END, FAIL or ALL; did you mean 'FAIL'? => FAIL", "lab-main --mail-type FAIL"},
    {SLURM(CPU), "--pack", "pack-without-array --pack: it needs --array or --table", "lab-main"},
    {SLURM(CPU), "--pack --repeat 2 -n 2", "pack-without-array --pack: it needs --array or --table", "lab-main --ntasks 2 --repeat 2"},
    {SLURM(CPU), "-a 1-2 --repeat 2", "array-and-chain --repeat: " NO_CHAIN, NULL},
    {SLURM(CPU), "-a 1..9 --pack", "bad-array --array: '1..9' is not a set of indices; write 1-100, 1,3,5, 0-90:10 or 1-100%4 => 1-9", "lab-main --array 1-9 --pack"},
    {SLURM(CPU), "--repeat 100001", "bad-array --repeat: an array holds at most 100000 indices", NULL},
    {SLURM(CPU ", max_array_index: 9"), "-a 1-10", "max-array-index --array: the highest index allowed is 9; --pack has no such limit", NULL},
    {SLURM(CPU ", max_array_index: 9"), "--repeat 10", "max-array-index --repeat: the highest index allowed is 9; --pack has no such limit => 9", "lab-main --repeat 9"},
    {FLUX(CPU), "-q x --mail-user me --force", "scheduler-lacks --qos: Flux has no such thing\nscheduler-lacks --mail-user: Flux sends no mail", "lab-main --force"},
    {LOCAL(CPU), "-d afterok:1", "scheduler-lacks --dependency: that needs a scheduler", NULL},
    {FLUX(CPU), "-d afterok:1,aftercorr:2", "dependency-unsupported --dependency: Flux has neither aftercorr nor '?'", NULL},
    {FLUX(CPU), "-d afterok:1?afterok:2", "dependency-unsupported --dependency: Flux has neither aftercorr nor '?'", NULL},
    {FLUX(CPU), "--env A=\xe9", "env-not-utf8 --env: Flux passes on only variables in UTF-8", NULL},

    /* The body. */
    {SLURM(CPU), "-J " WORD_OF_200 "x", "name-too-long --job-name: a name goes into the log's, so it has at most 200 bytes", "lab-main"},
    {SLURM(CPU), "--launcher flux", "foreign-launcher --launcher: that launcher belongs to another scheduler", "lab-main"},
    {SLURM(CPU), "--launcher mpirun @health", "launcher-unused --launcher: this payload starts its own tasks", "lab-main @health"},
    {SLURM(CPU), "--launcher mpirun -a 1-2 --pack", "launcher-unused --launcher: a packed array starts its own tasks", "lab-main --array 1-2 --pack"},
    {SLURM(CPU), "--container i.sif @health", "container-unused --container: " ONLY_A_PROGRAM, NULL},
    {SLURM(CPU), "--container i.sif --batch job.sh", "container-unused --container: " ONLY_A_PROGRAM, NULL},
    {SLURM(CPU), "--container i.sif --run true", "container-unused --container: " ONLY_A_PROGRAM, NULL},
    {SLURM(CPU), "-a 1-2 --pack --batch job.sh", "pack-without-program --pack: a packed array takes a PROGRAM or --run", "lab-main --array 1-2 --batch job.sh"},
    {LOCAL(CPU), "-a 1-2 @bandwidth", "pack-without-program --array: a packed array takes a PROGRAM or --run", NULL},
    {SLURM(CPU), "-a 1-2 --pack --run srun~x", "pack-with-launcher --pack: a packed case is one task with its own CPUs already, so leave out its srun", "lab-main --array 1-2 --run 'srun x'"},
    {SLURM(CPU), "-a 1 --run x{index}", "index-in-run --run: " INDEX_IN_CODE " => x${HPCGEN_ARRAY_INDEX}", "lab-main --array 1 --run $'x${HPCGEN_ARRAY_INDEX}'"},
    {SLURM(CPU), "-a 1-2 --run {index}${index}", "index-in-run --run: " INDEX_IN_CODE, NULL},
    {SLURM(CPU), "-a 1-2 --setup {index}", "index-in-setup --setup: " INDEX_IN_CODE, NULL},
    {SLURM(CPU), "-a 1-2 --pack --setup {index}", "index-in-setup --setup: it runs once for all packed cases, so it has no index", NULL},
    {SLURM(CPU), "-a 1 -J {index}", "index-in-shared-option --job-name: all members share it; {index} works in arguments, logs and --env", "lab-main --array 1"},
    {SLURM(CPU), "-a 1-2 -D /{index}", "index-in-shared-option --chdir: all members share it; {index} works in arguments, logs and --env", NULL},

    /* Tables, and a limit for each case. */
    {SLURM(CPU), TABLE "./sim {nmae} {re} ${x} {1..3}", "unknown-column --table: it has no column 'nmae'; did you mean 'name'?", NULL},
    {SLURM(CPU), TABLE "awk {print}", "unknown-column --table: it has no column 'print'; its first row names 're', 'dt', 'name', 'index', and --force keeps the braces as text", NULL},
    {SLURM(CPU), TABLE "./sim {index}", "column-named-index --table: {index} is the row's number, and the column 'index' holds other values; rename the column", NULL},
    {SLURM(CPU), TABLE "-a 0-1", "no-such-row --array: the table's rows are numbered from 1 to 2", NULL},
    {SLURM(CPU), TABLE "-a 2-3", "no-such-row --array: the table's rows are numbered from 1 to 2", NULL},
    {SLURM(CPU), TABLE "--repeat 2", "array-and-chain --repeat: " NO_CHAIN, NULL},
    {SLURM(CPU), TABLE "--run sim~${dt}~{re}", "column-in-shell-code --run: values are never pasted into shell code; add --env 'ROW_re={re}' and write \"$ROW_re\", or keep the text as it is with --force", NULL},
    {SLURM(CPU), TABLE "env /bin/bash -e -lc sim~{re}", "column-in-shell-code --table: a value in the code of -c would run as code; write \"$1\" there and put - '{re}' after the code, or allow it with --force", NULL},
    {SLURM(CPU), TABLE "./sim {re:03d}", "unknown-column --table: it has no column 're:03d'; a value takes no format, so write {re}", NULL},
    {SLURM(CPU), TABLE "--setup cd~{name}", "column-in-shell-code --setup: it has no values; {name} works in arguments, logs and --env", NULL},
    {SLURM(CPU), TABLE "-D /{name}", "column-in-shared-option --chdir: all members share it; {name} works in arguments, logs and --env", NULL},
    {SLURM(CPU), TABLE "-o %A-{re}", "column-with-array-id --output: beside a column, a log's name can have %j but not %A => %j-{re}", "lab-main --output '%j-{re}' --table tests/fixtures/table.csv"},
    {SLURM(CPU), "-a 1-2 --case-time 1m", "case-time-without-pack --case-time: it needs --pack; without that, --time is the limit for each member", NULL},
    {SLURM(CPU), "-a 1-2 --pack --case-time 1:30", "bad-case-time --case-time: '1:30' can be read two ways; write 1h30m for hours and minutes, or 1m30s for minutes and seconds", NULL},

    /* Logs. */
    {SLURM(CPU), "-a 1-2 -o logs/", "log-is-folder --output: that names a folder, and a log needs a file's name => logs/%x-%j.out", "lab-main --output logs/%x-%j.out --array 1-2"},
    {SLURM(CPU), "-o fine -e {index}", "log-index-without-array --error: the job is not an array, so it has no index", "lab-main --output fine"},
    {SLURM(CPU), "-o %j/out", "log-folder-unknown --output: the folder must exist before the job does, so only %x, %u and {index} can be in its name", "lab-main"},
    {SLURM(CPU), "-a 1-2 -o one", "log-overwritten --output: " OVERWRITTEN " => one.{index}", "lab-main --output 'one.{index}' --array 1-2"},
    {SLURM(CPU), "-a 1-2 --pack -e %j", "log-overwritten --error: " OVERWRITTEN " => %j.{index}", "lab-main --error '%j.{index}' --array 1-2 --pack"},
    {SLURM(CPU), "--repeat 2 -o one --open-mode truncate", "log-overwritten --output: " OVERWRITTEN " => one.{index}", "lab-main --output 'one.{index}' --open-mode truncate --repeat 2"},

    /* Hardware. */
    {SLURM(GPU), "--gres shard:x:y", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres gpu:1,gpu:2", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres gpu:1,gpu:2 --gpus-per-node 3", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres gpu:2(S:0)", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres gpu:no_consume:2", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres gpu:a:b:2", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres gpu:99999999999 --force", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N", NULL},
    {SLURM(GPU), "--gres 2", "bad-gres --gres: write gpu:N, gpu:TYPE:N or NAME:N => gpu:2", "lab-main --gres gpu:2"},
    {SLURM(GPU), "--gres gpu:2 --gpus-per-node 1", "gres-count-conflict --gres: --gpus-per-node gives another number", "lab-main --gres gpu:2"},
    {SLURM(GPU), "--exclusive -N 2 --gres gpu:2 --gpus-per-node 4", "gres-count-conflict --gres: --gpus-per-node gives another number", "lab-main --exclusive --nodes 2 --gres gpu:2"},
    {SLURM(GPU), "--gres gpu:v100:2 --gpu-type a100", "gres-type-conflict --gres: --gpu-type gives another type", NULL},
    {SLURM(CPU), "-w a,b -x b", "nodelist-excluded --exclude: --nodelist names the same node", NULL},
    {SLURM(CPU), "-w a,b -N 3", "nodelist-count-conflict --nodes: --nodelist names 2 nodes", "lab-main --nodelist a,b"},
    {SLURM(OLD_AND_NEW), "-w x1", "unknown-host --nodelist: the partition's nodes are o[1-2],n[1-3]", NULL},
    {SLURM(OLD_AND_NEW), "-C old&new", "no-such-features --constraint: no node of the partition has these features", NULL},
    {SLURM(OLD_AND_NEW), "-C old -w n1", "no-such-features --constraint: no node that is left has these features", NULL},
    {SLURM(OLD_AND_NEW), "-C old -N 3", "max-nodes --nodes: the partition has 2 nodes that can run this job => 2", "lab-main --constraint old --nodes 2"},
    {SLURM(OLD_AND_NEW), "-C old -c 9", "cpus-per-node --cpus-per-task: a node has 8 CPUs => 8", "lab-main --constraint old --cpus-per-task 8"},
    {SLURM(GPU), "--gpu-type a10o", "no-such-gpu-type --gpu-type: the partition has A100 => A100", "lab-main --gpu-type A100"},
    {SLURM(GPU), "--gpu-type amd", "no-such-gpu-type --gpu-type: the partition has A100", NULL},
    {SLURM(AMD_GPU), "--gpu-type nvidia", "no-such-gpu-type --gpu-type: the partition has MI210", NULL},
    {SLURM(CPU ", gpus: 2" GRES), "--gpu-type x", "no-such-gpu-type --gpu-type: the partition has GPUs of an unknown type", NULL},
    {SLURM(CPU ", gpu_model: H100 NVL" GRES), "--gres gpu:h100nvl:2", "no-such-gpu-type --gres: the partition has H100 NVL => gpu:H100:2", "lab-main --gres gpu:H100:2"},
    {SLURM(GPU), "--gres gpu:amd:5", "no-such-gpu-type --gres: the partition has A100\ngpus-per-node --gres: a node has 4 A100", NULL},
    {SLURM(BY_FEATURE), "--gpu-mem 33G", "gpu-memory --gpu-mem: the GPUs have 32G => 32G", "lab-main --gpu-mem 32G"},
    {SLURM(BY_FEATURE), "-C v16 --gpu-mem 32G", "gpu-memory --gpu-mem: the GPUs have 16G => 16G", "lab-main --constraint v16 --gpu-mem 16G"},
    {SLURM(AMD_GPU ", gpus_optional: true"), "--gpu-mem 1G", "gpu-memory --gpu-mem: the memory of these GPUs is not known", "lab-main --gpus-per-node 1"},

    /* Tasks, and packed cases. */
    {SLURM(CPU), "-a 1-9 --pack -n 2", "pack-with-tasks --ntasks: " ONE_TASK, "lab-main --array 1-9 --pack"},
    {SLURM(CPU), "-a 1-9 --pack -n 1 --ntasks-per-node 2", "pack-with-tasks --ntasks-per-node: " ONE_TASK, "lab-main --ntasks 1 --array 1-9 --pack"},
    {SLURM(GPU), "-a 1-9 --pack -G 2 --gpus-per-task 1", "pack-gpus-conflict --gpus: in a packed array this sizes one case, and another option gives it 1 GPU", "lab-main --gpus-per-task 1 --array 1-9 --pack"},
    {SLURM(GPU), "-a 1-9 --pack -G 2 --gres gpu:1", "pack-gpus-conflict --gres: in a packed array this sizes one case, and another option gives it 2 GPUs", "lab-main --gres gpu:1 --array 1-9 --pack"},
    {SLURM(CPU), "-a 1-9%2 --pack -N 3", "pack-idle-nodes --nodes: only 2 cases can run at once => 2", "lab-main --nodes 2 --array 1-9%2 --pack"},
    {SLURM(CPU), "-a 1-2 --pack -w a,b,c", "pack-idle-nodes --nodelist: only 2 cases can run at once", NULL},
    {SLURM(CPU), "-a 1-2 --pack -w a,b,c -N 3", "pack-idle-nodes --nodelist: only 2 cases can run at once\npack-idle-nodes --nodes: only 2 cases can run at once => 2", NULL},
    /* Eight cases have the CPUs that their memory needs, so only the time is at fault. */
    {SLURM(CPU ", max_memory_per_cpu: 3G, max_time: 1h"), "-a 1-100 --pack --mem 4G -t 2h", "max-time --time: the limit is 1h => 1h", "lab-main --mem 4G --time 1h --array 1-100 --pack"},
    {SLURM(CPU ", max_time: 1h"), "-a 1-100 --pack --mem 20G -t 2h", "max-time --time: the limit is 1h => 1h", "lab-main --mem 20G --time 1h --array 1-100 --pack"},
    {SLURM(CPU), "-a 1-9 --pack --mem 65G", "max-memory --mem: the limit is 64G => 64G", "lab-main --mem 64G --array 1-9 --pack"},
    {SLURM(GPU), "-a 1-9 --pack -N 2 -G 7", "gpus-per-node --gpus: a node has 4 A100 => 4", "lab-main --nodes 2 --gpus 4 --array 1-9 --pack"},
    {SLURM(CPU), "-N 4 -n 3", "fewer-tasks-than-nodes --ntasks: 3 tasks cannot use 4 nodes => 4", "lab-main --nodes 4 --ntasks 4"},
    {SLURM(CPU), "-N 2 -n 5 --ntasks-per-node 2", "tasks-per-node-conflict --ntasks-per-node: 5 tasks on 2 nodes need 3 on each", "lab-main --nodes 2 --ntasks 5"},
    {SLURM(GPU), "-c 17 --cpus-per-gpu 2", "cpus-per-node --cpus-per-task: a node has 16 CPUs => 16\ncpus-given-twice --cpus-per-gpu: --cpus-per-task is given too; keep one", "lab-main --cpus-per-task 16"},
    {SLURM(GPU), "-c 2 --cpus-per-gpu 2", "cpus-given-twice --cpus-per-gpu: --cpus-per-task is given too; keep one", "lab-main --cpus-per-task 2"},
    {SLURM(CPU ", min_nodes: 3"), "-a 1-2 --pack", "pack-idle-nodes --nodes: only 2 cases can run at once => 2\nmin-nodes --nodes: a job needs at least 3 nodes => 3", NULL},

    /* GPUs. */
    {SLURM(GPU), "-n 2 -G 3 --gpus-per-task 2", "gpus-per-task-conflict --gpus: --gpus-per-task makes it 4", "lab-main --ntasks 2 --gpus-per-task 2"},
    {SLURM(GPU), "-n 64 -G 3 --gpus-per-task 1", "gpus-per-task-conflict --ntasks: --gpus-per-task makes that 64 GPUs, and --gpus gives 3 => 3", "lab-main --ntasks 3 --gpus 3 --gpus-per-task 1"},
    {SLURM(GPU), "-n 4 -G 1 --gpus-per-task 1", "gpus-per-task-conflict --ntasks: --gpus-per-task makes that 4 GPUs, and --gpus gives 1 => 1", "lab-main --ntasks 1 --gpus 1 --gpus-per-task 1"},
    {SLURM(GPU), "-N 2 -n 4 -G 1 --gpus-per-task 1", "gpus-per-task-conflict --gpus: --gpus-per-task makes it 4", "lab-main --nodes 2 --ntasks 4 --gpus-per-task 1"},
    {SLURM(GPU), "-N 2 -G 5 --gpus-per-node 3", "gpus-per-node-conflict --gpus: --gpus-per-node makes it 6 on 2 nodes", "lab-main --nodes 2 --gpus-per-node 3"},
    {SLURM(GPU), "-G 2 --gpus-per-node 0", "gpus-per-node-conflict --gpus: --gpus-per-node makes it 0 on 1 node", "lab-main --gpus-per-node 0"},
    /* The tasks that agree with --gpus come before those that would fit a node. */
    {SLURM(GPU), "-n 20 -G 2 --gpus-per-node 4 --gpus-per-task 1", "gpus-per-task-conflict --ntasks: --gpus-per-task makes that 20 GPUs, and --gpus gives 2 => 2\ntasks-per-node --ntasks: a node has 16 CPUs => 16\ngpus-per-node-conflict --gpus: --gpus-per-node makes it 4 on 1 node\ntasks-need-more-gpus --gpus-per-task: a node's 20 tasks would need 20 GPUs, and 4 are asked for", "lab-main --ntasks 2 --gpus-per-node 4"},
    {SLURM(GPU), "-N 1 -n 2 --gpus-per-node 3 --gpus-per-task 2", "tasks-need-more-gpus --gpus-per-task: a node's 2 tasks would need 4 GPUs, and 3 are asked for", "lab-main --nodes 1 --ntasks 2 --gpus-per-node 3"},
    {SLURM(GPU), "-G 0 --cpus-per-gpu 2 --mem-per-gpu 1G", "option-needs-gpus --cpus-per-gpu: the job asks for no GPU\noption-needs-gpus --mem-per-gpu: the job asks for no GPU", "lab-main --gpus 0"},
    {SLURM(AMD_GPU), "-G 0 @rccl", "payload-needs-gpus --gpus: @rccl needs GPUs", "lab-main @rccl"},
    {SLURM(CPU ", max_gpus: 1"), "-G 2", "no-gpus --gpus: the partition has no GPUs", NULL},
    {SLURM(CPU), "--gpu-mem 1G", "no-gpus --gpu-mem: the partition has no GPUs", NULL},
    {SLURM(CPU), "@rccl", "no-gpus --gpus: the partition has no GPUs", NULL},
    {SLURM(GPU), "--gpus-per-node 5", "gpus-per-node --gpus-per-node: a node has 4 A100 => 4", "lab-main --gpus-per-node 4"},
    {SLURM(GPU), "--gres gpu:5", "gpus-per-node --gres: a node has 4 A100 => gpu:4", "lab-main --gres gpu:4"},
    {SLURM(CPU ", gpus: 1, gpu_model: A30" GRES), "--gres gpu:a30:2", "gpus-per-node --gres: a node has 1 A30 => gpu:a30:1", "lab-main --gres gpu:a30:1"},
    {SLURM(GPU), "-G 40", "gpus-per-node --gpus: the partition has 8 nodes with 4 A100 each => 32", "lab-main --gpus 32"},
    {SLURM(GPU ", max_nodes: 2"), "-G 10", "gpus-per-node --gpus: a job may use 2 nodes, with 4 A100 each => 8", "lab-main --gpus 8"},
    {SLURM(GPU ", max_nodes: 2"), "-N 2 -G 10", "gpus-per-node --gpus: a node has 4 A100 => 8", "lab-main --nodes 2 --gpus 8"},
    {SLURM(GPU), "-N 1 -n 2 --gpus-per-task 5", "gpus-per-node --gpus-per-task: a node has 4 A100 => 2", "lab-main --nodes 1 --ntasks 2 --gpus-per-task 2"},
    {SLURM(GPU), "-N 1 -n 2 --gpus-per-task 4", "gpus-per-node --ntasks: with 4 GPUs for each task, and a node has 4 A100 => 1", "lab-main --nodes 1 --ntasks 1 --gpus-per-task 4"},
    {SLURM(GPU ", max_gpus_per_node: 2"), "--gpus-per-node 3", "max-gpus-per-node --gpus-per-node: a job may use 2 GPUs on a node => 2", "lab-main --gpus-per-node 2"},
    {SLURM(GPU ", max_gpus_per_node: 2"), "--exclusive -G 1", "max-gpus-per-node --exclusive: a job may use 2 GPUs on a node", "lab-main --gpus 1"},
    {SLURM(CPU ", max_cpus_per_node: 8"), "-c 9", "max-cpus-per-node --cpus-per-task: a job may use 8 CPUs on a node => 8", "lab-main --cpus-per-task 8"},
    {SLURM(CPU ", max_cpus_per_node: 8"), "--exclusive -c 2", "max-cpus-per-node --exclusive: a job may use 8 CPUs on a node", "lab-main --cpus-per-task 2"},
    {SLURM(GPU ", max_gpus_per_node: 2"), "--ntasks-per-node 3 --gpus-per-task 1", "max-gpus-per-node --ntasks-per-node: with 1 GPU for each task, and a job may use 2 GPUs on a node => 2", "lab-main --ntasks-per-node 2 --gpus-per-task 1"},
    {SLURM(GPU ", max_gpus: 2, max_nodes: 1"), "-G 16 --gpus-per-node 8", "max-nodes --gpus: that needs 2 nodes, and the limit is 1 node => 8\ngpus-per-node --gpus-per-node: a node has 4 A100 => 4\nmax-gpus --gpus-per-node: a job may use 2 GPUs => 1", "lab-main --gpus 2"},
    {SLURM(GPU ", max_gpus: 4"), "-N 2 -G 6", "max-gpus --gpus: a job may use 4 GPUs => 4", "lab-main --nodes 2 --gpus 4"},
    {SLURM(GPU ", max_gpus: 2"), "-N 2 --gpus-per-node 2", "max-gpus --gpus-per-node: a job may use 2 GPUs => 1", "lab-main --nodes 2 --gpus-per-node 1"},
    {SLURM(GPU ", max_gpus: 4"), "-N 5 --gpus-per-node 2", "max-gpus --nodes: a job may use 4 GPUs => 2", "lab-main --nodes 2 --gpus-per-node 2"},
    {SLURM(GPU ", max_gpus: 3"), "--exclusive", "max-gpus --exclusive: a job may use 3 GPUs", "lab-main"},
    {SLURM(GPU ", max_gpus: 3"), "--exclusive --gpu-type a100", "max-gpus --exclusive: a job may use 3 GPUs", "lab-main --gpu-type a100"},
    {FLUX(GPU ", max_gpus: 3"), "--exclusive -G 4", "max-gpus --gpus: a job may use 3 GPUs => 3", "lab-main --exclusive --gpus 3"},
    {SLURM(GPU ", max_gpus: 3"), "--exclusive -G 1", "max-gpus --exclusive: a whole node holds 4 GPUs, and a job may use 3 GPUs", "lab-main --gpus 1"},
    {SLURM(SLICED ", max_gpus: 4"), "--exclusive -G 1 --gpu-type 1g", "max-gpus --exclusive: a whole node holds 5 GPUs, and a job may use 4 GPUs", "lab-main --gpus 1 --gpu-type 1g"},
    {SLURM(GPU ", max_gpus: 4"), "--exclusive -N 2 --gpus-per-node 1", "max-gpus --nodes: a whole node holds 4 GPUs, and a job may use 4 GPUs => 1", "lab-main --exclusive --nodes 1 --gpus-per-node 1"},
    {SITE(QOS_LEVELS, GPU ", max_gpus: 8"), "-q few -G 4", "max-gpus --gpus: a job may use 3 GPUs under the QOS few => 3", "lab-main --qos few --gpus 3"},
    {SLURM(GPU ", max_gpus: 6"), "--gpus-per-node 7", "gpus-per-node --gpus-per-node: a node has 4 A100 => 4\nmax-gpus --gpus-per-node: a job may use 6 GPUs => 4", "lab-main --gpus-per-node 4"},
    {SLURM(GPU ", min_gpus: 2"), "-N 2 -G 2", "min-gpus --gpus: the partition needs at least 2 GPUs on a node => 4", "lab-main --nodes 2 --gpus 4"},
    {SLURM(GPU), "-N 2 -G 5", "uneven-gpus --gpus: that does not divide evenly over 2 nodes => 6", "lab-main --nodes 2 --gpus 6"},
    {SLURM(GPU), "-N 2 -G 9", "gpus-per-node --gpus: a node has 4 A100 => 8\nuneven-gpus --gpus: that does not divide evenly over 2 nodes => 8", "lab-main --nodes 2 --gpus 8"},
    {SLURM(GPU ", max_gpus: 2"), "-N 2 -G 3 --force", "uneven-gpus --gpus: that does not divide evenly over 2 nodes => 2", "lab-main --nodes 2 --gpus 2 --force"},
    {SLURM(GPU ", min_gpus: 3"), "-N 2 -G 1 --force", "uneven-gpus --gpus: that does not divide evenly over 2 nodes => 6", "lab-main --nodes 2 --gpus 6 --force"},
    {SLURM(GPU), "-G 3 @health", "payload-needs-all-gpus --gpus: @health tests all 4 GPUs of a node", "lab-main @health"},
    {SLURM(GPU), "--gres gpu:1 @health", "payload-needs-all-gpus --gres: @health tests all 4 GPUs of a node => gpu:4", "lab-main --gres gpu:4 @health"},
    {FLUX(GPU), "-N 2 -n 3", "gpus-with-uneven-tasks --ntasks: on shared nodes, Flux gives GPUs only to tasks that divide evenly, or with --gpus-per-task => 4", "lab-main --nodes 2 --ntasks 4"},
    {SLURM(GPU ", max_gpus: 3"), "--ntasks-per-node 4 --gpus-per-task 1", "max-gpus --ntasks-per-node: with 1 GPU for each task, and a job may use 3 GPUs => 3", "lab-main --ntasks-per-node 3 --gpus-per-task 1"},
    {SLURM(GPU ", min_gpus: 1"), "-a 1-9 --pack --gres gpu:0", "min-gpus --gres: the partition needs at least 1 GPU on a node => gpu:1", "lab-main --gres gpu:1 --array 1-9 --pack"},
    {SLURM(GPU ", min_gpus: 4"), "-a 1-2 --pack -G 1", "min-gpus --gpus: the partition needs at least 4 GPUs on a node => 2", "lab-main --gpus 2 --array 1-2 --pack"},
    {SLURM(GPU ", min_nodes: 2"), "-G 1 --gpus-per-node 1", "min-nodes --gpus: a job needs at least 2 nodes", "lab-main --gpus-per-node 1"},

    /* CPUs. */
    {SLURM(CPU ", max_cpus: 20"), "-w a,b -c 16", "max-cpus --nodelist: that makes 32 CPUs, and a job may use 20", "lab-main --nodelist a,b --cpus-per-task 10"},
    {SLURM(CPU), "-N 2 -n 33", "tasks-per-node --ntasks: a node has 16 CPUs => 32", "lab-main --nodes 2 --ntasks 32"},
    {SLURM(CPU), "-n 129", "tasks-per-node --ntasks: the partition has 8 nodes with 16 CPUs each => 128", "lab-main --ntasks 128"},
    {SLURM("nodes: 1, cores: 16, max_tasks_per_node: 4"), "--ntasks-per-node 5 -c 4", "tasks-per-node --ntasks-per-node: the partition has 1 node with room for 4 tasks => 4", "lab-main --ntasks-per-node 4 --cpus-per-task 4"},
    {SLURM(CPU), "-c 17", "cpus-per-node --cpus-per-task: a node has 16 CPUs => 16", "lab-main --cpus-per-task 16"},
    {SLURM(CPU), "-n 2 -c 17", "cpus-per-node --cpus-per-task: a node has 16 CPUs => 16", "lab-main --ntasks 2 --cpus-per-task 16"},
    {SLURM(CPU), "-N 1 -n 2 -c 9", "cpus-per-node --cpus-per-task: that makes 18 on a node, and a node has 16 CPUs => 8", "lab-main --nodes 1 --ntasks 2 --cpus-per-task 8"},
    {SLURM(GPU), "-G 2 --cpus-per-gpu 17", "cpus-per-node --cpus-per-gpu: that makes 34 on a node, and a node has 16 CPUs => 8", "lab-main --cpus-per-gpu 16 --gpus 2"},
    {SLURM(GPU), "--cpus-per-gpu 17", "cpus-per-node --cpus-per-gpu: that makes 17 on a node, and a node has 16 CPUs => 16", "lab-main --cpus-per-gpu 16"},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-G 2 -n 2 -c 4", "max-cpus-per-gpu --cpus-per-task: each GPU may have 3 CPUs, which makes 6 on a node => 3", "lab-main --ntasks 2 --cpus-per-task 3 --gpus 2"},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-n 3 -c 2", "max-cpus-per-gpu --cpus-per-task: each GPU may have 3 CPUs, which makes 3 on a node => 1", "lab-main --ntasks 3 --cpus-per-task 1"},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-n 4", "max-cpus-per-gpu --ntasks: each GPU may have 3 CPUs, which makes 3 on a node => 3", "lab-main --ntasks 3"},
    {SLURM(GPU ", max_cpus_per_gpu: 3"), "-c 17", "cpus-per-node --cpus-per-task: a node has 16 CPUs => 16\nmax-cpus-per-gpu --cpus-per-task: each GPU may have 3 CPUs, which makes 3 on a node => 3", "lab-main --cpus-per-task 3"},
    {SLURM(GPU ", max_cpus_per_gpu: 4"), "-G 4 -c 17", "cpus-per-node --cpus-per-task: a node has 16 CPUs => 16", "lab-main --cpus-per-task 16 --gpus 4"},
    {SLURM(CPU ", sharing: always-shared"), "--exclusive -c 15", "exclusive-ignored --exclusive: the partition ignores it; a whole node is tasks that use all 16 CPUs", "lab-main --cpus-per-task 15"},
    {SLURM(CPU ", max_cpus: 40"), "-N 3 -c 1 --exclusive", "max-cpus --nodes: that makes 48 CPUs, and a job may use 40 => 2", "lab-main --exclusive --nodes 2 --cpus-per-task 1"},
    {SLURM(CPU ", max_cpus: 20"), "-n 16 -c 2", "max-cpus --ntasks: that makes 32 CPUs, and a job may use 20 => 8", "lab-main --ntasks 10 --cpus-per-task 2"},
    {SLURM(CPU ", max_cpus: 5"), "-n 6", "max-cpus --ntasks: that makes 6 CPUs, and a job may use 5 => 5", "lab-main --ntasks 5"},
    {SLURM(CPU ", max_cpus: 6"), "-n 2 -c 4", "max-cpus --cpus-per-task: that makes 8 CPUs, and a job may use 6 => 3", "lab-main --ntasks 2 --cpus-per-task 3"},
    {SLURM(CPU ", max_cpus: 6"), "--exclusive", "max-cpus --exclusive: that makes 16 CPUs, and a job may use 6", "lab-main"},
    {SITE(QOS_LEVELS, CPU), "-q few -N 2 -c 13", "max-cpus --nodes: that makes 26 CPUs, and a job may use 24 under the QOS few => 1", "lab-main --qos few --nodes 1 --cpus-per-task 13"},
    {SITE(QOS_LEVELS, CPU ", max_cpus: 100"), "-q few -N 5 -c 5", "max-cpus --nodes: that makes 25 CPUs, and a job may use 24 under the QOS few => 4", "lab-main --qos few --nodes 4 --cpus-per-task 5"},

    /* Time. */
    {SLURM(CPU ", max_time: 2h"), "-t 121", "max-time --time: the limit is 2h => 2h", "lab-main --time 2h"},
    {SLURM(CPU ", max_time: 2h"), "-t unlimited", "max-time --time: the limit is 2h => 2h", "lab-main --time 2h"},
    {SLURM(CPU ", time_by_nodes: {1: 1h, 4: 2h}"), "-N 4 -t 3h", "max-time --time: the limit is 2h on 4 nodes => 2h", "lab-main --nodes 4 --time 2h"},
    {SITE(QOS_LEVELS, CPU), "-q few -N 5 -t 3h", "max-time --time: the limit is 2h on 5 nodes under the QOS few => 2h", "lab-main --qos few --nodes 5 --time 2h"},
    {WITH_QOS(CPU), "-N 2 -t 8d", "max-time --time: the limit is 24h; the QOS long allows 7d => 24h", "lab-main --nodes 2 --time 24h"},
    {WITH_QOS(CPU), "-N 3 -t 2d", "max-time --time: the limit is 24h; the QOS long allows 7d on up to 2 nodes => 24h", "lab-main --nodes 3 --time 24h"},
    {WITH_QOS(CPU), "-q long -t 8d", "max-time --time: the limit is 7d under the QOS long => 7d", "lab-main --qos long --time 7d"},
    {WITH_QOS(CPU ", max_time: 5h"), "-t 6h", "max-time --time: the limit is 5h => 5h", "lab-main --time 5h"},
    {SITE(QOS_LEVELS, CPU ", qos: [normal, wide]"), "-N 4 -t 2d", "max-time --time: the limit is 24h => 24h", "lab-main --nodes 4 --time 24h"},
    {SITE(QOS_LEVELS, CPU ", qos: [few, wide]"), "-q few -N 5 -t 2d", "max-time --time: the limit is 2h on 5 nodes under the QOS few; the QOS wide allows 48h => 2h", "lab-main --qos few --nodes 5 --time 2h"},
    /* A script of the user's own gets the QOS that the scheduler would give it. */
    {WITH_QOS(CPU), "-t 2d --batch job.sh", "max-time --time: the limit is 24h; the QOS long allows 7d => 24h", "lab-main --time 24h --batch job.sh"},
    {WITH_QOS(CPU), "-q long -t 719", "min-time --time: a job must ask for at least 12h under the QOS long => 12h", "lab-main --qos long --time 12h"},
    {SLURM(CPU), "-t 2 --signal USR1@120", "signal-too-early --signal: the job lasts 2m, so the signal would come as it starts => USR1@60", "lab-main --time 2m --signal USR1@60"},
    {FLUX(CPU), "-t unlimited", "unlimited-time --time: Flux would use the queue's default; give a time", "lab-main"},
    {FLUX(CPU ", max_time: 3h"), "-t unlimited --force", "unlimited-time --time: Flux would use the queue's default; give a time => 3h", "lab-main --time 3h --force"},
    {SITE(QOS_LEVELS, CPU ", qos: [normal, long, wide]"), "-q normal -N 5 -t 2d", "max-nodes --nodes: the limit is 4 nodes under the QOS normal => 4\nmax-time --time: the limit is 24h under the QOS normal; the QOS long allows 7d on up to 2 nodes => 24h", "lab-main --qos normal --nodes 4 --time 24h"},

    /* Memory. */
    {SLURM(CPU), "--mem 1G --mem-per-cpu 1G", "memory-given-twice --mem-per-cpu: --mem is given too; keep one", "lab-main --mem 1G"},
    {SLURM(CPU), "--mem-per-cpu 0", "zero-memory --mem-per-cpu: give a size, or --mem 0 for all of a node's memory", "lab-main"},
    {SLURM(GPU), "--mem-per-gpu 0", "zero-memory --mem-per-gpu: give a size, or --mem 0 for all of a node's memory", "lab-main"},
    {SLURM(CPU), "--mem 65537", "max-memory --mem: the limit is 64G => 64G", "lab-main --mem 64G"},
    {SLURM("memory: 100G"), "--mem 101G", "max-memory --mem: a node has 100G, but hpcgen counts on 90% of what is installed => 90G", "lab-main --mem 90G"},
    /* 90% of 256G is 230.4G. */
    {SLURM("memory: 256G"), "--mem 257G", "max-memory --mem: a node has 256G, but hpcgen counts on 90% of what is installed => 230G", "lab-main --mem 230G"},
    {SLURM(CPU), "-c 2 --mem-per-cpu 33G", "max-memory --mem-per-cpu: that makes 66G on a node, and the limit is 64G => 32G", "lab-main --cpus-per-task 2 --mem-per-cpu 32G"},
    {SLURM("usable_memory: 3M"), "-c 4 --mem-per-cpu 1", "max-memory --mem-per-cpu: that makes 4M on a node, and the limit is 3M", "lab-main --cpus-per-task 4"},
    {SLURM(GPU), "-G 2 --mem-per-gpu 65G", "max-memory --mem-per-gpu: that makes 130G on a node, and the limit is 64G => 32G", "lab-main --mem-per-gpu 32G --gpus 2"},
    {SLURM(GPU ", max_memory_per_gpu: 10G"), "--mem 11G", "max-memory --mem: the limit is 10G => 10G", "lab-main --mem 10G"},
    /* Each of 5 tasks can have 3 of the 16 CPUs. */
    {SLURM(CPU ", max_memory_per_cpu: 2G"), "-n 5 --mem 31G", "max-memory --mem: the limit is 30G => 30G", "lab-main --ntasks 5 --mem 30G"},
    {SLURM(CPU ", max_memory_per_cpu: 2G"), "-n 16 --mem 33G", "max-memory --mem: the limit is 32G => 32G", "lab-main --ntasks 16 --mem 32G"},
    {SLURM(CPU ", min_memory: 1000M"), "-c 3 --mem-per-cpu 333M", "min-memory --mem-per-cpu: that makes 999M on a node, and the partition needs at least 1000M => 334M", "lab-main --cpus-per-task 3 --mem-per-cpu 334M"},
    {SLURM(CPU ", min_memory: 1G"), "--mem 1", "min-memory --mem: the partition needs at least 1G => 1G", "lab-main --mem 1G"},
    {FLUX(CPU), "--mem 1G", "memory-on-shared-node --mem: Flux cannot reserve memory on a shared node; --exclusive gives all of it", "lab-main"},

    /* Nodes. */
    {SLURM(CPU ", min_nodes: 3"), "-N 2", "min-nodes --nodes: a job needs at least 3 nodes => 3", "lab-main --nodes 3"},
    {SLURM(CPU ", min_nodes: 3"), "-n 2", "min-nodes --ntasks: a job needs at least 3 nodes", "lab-main"},
    {WITH_QOS(CPU), "-q wide -w a", "min-nodes --nodelist: a job needs at least 5 nodes under the QOS wide", NULL},
    {SLURM(CPU), "-N 9", "max-nodes --nodes: the partition has 8 nodes => 8", "lab-main --nodes 8"},
    {WITH_QOS(CPU), "-q normal -N 5", "max-nodes --nodes: the limit is 4 nodes under the QOS normal => 4", "lab-main --qos normal --nodes 4"},
    {SLURM(CPU), "-n 18 --ntasks-per-node 2", "max-nodes --ntasks: that needs 9 nodes, and the partition has 8 nodes => 16", "lab-main --ntasks 16 --ntasks-per-node 2"},
    {SLURM(GPU), "-G 27 --gpus-per-node 3", "max-nodes --gpus: that needs 9 nodes, and the partition has 8 nodes => 24", "lab-main --gpus 24 --gpus-per-node 3"},
    {SLURM(CPU ", max_nodes: 1"), "-w a,b", "max-nodes --nodelist: the limit is 1 node", NULL},
    {SLURM(OLD_AND_NEW), "-N 5 -x n1", "max-nodes --nodes: the partition has 4 nodes that can run this job => 4", "lab-main --exclude n1 --nodes 4"},
    {SLURM(BY_FEATURE), "-w s1,l1", "max-nodes --nodelist: the list has 1 node that can run this job; the rest have another kind of GPU than V100 of 16G", NULL},
    {SLURM(OLD_AND_NEW), "-N 4 -c 9", "max-nodes --nodes: the partition has 3 nodes that can run this job; the rest have too few CPUs => 3", "lab-main --nodes 3 --cpus-per-task 9"},
    {SLURM(OLD_AND_NEW), "-N 4 --mem 33G", "max-nodes --nodes: the partition has 3 nodes that can run this job; the rest have too little memory => 3", "lab-main --nodes 3 --mem 33G"},
    {SLURM(OLD_AND_NEW), "-c 17", "cpus-per-node --cpus-per-task: a node has 16 CPUs => 16", "lab-main --cpus-per-task 16"},
    {SLURM(OLD_AND_NEW), "-N 1 -x o[1-2],n[1-3]", "max-nodes --exclude: the partition has 0 nodes that can run this job", NULL},
    {SLURM(OLD_AND_NEW ", min_nodes: 5"), "-x n1", "max-nodes --exclude: the partition has 4 nodes that can run this job", NULL},
    {WITH_QOS(CPU ", max_nodes: 3"), "-q normal -N 4", "max-nodes --nodes: the limit is 3 nodes under the QOS normal => 3", "lab-main --qos normal --nodes 3"},

    /* The launcher, and payloads. */
    {SLURM(CPU), "-N 2 -n 3 --launcher torchrun", "uneven-tasks --ntasks: torchrun needs the same number of tasks on each node", "lab-main --nodes 2 --launcher torchrun"},
    {SLURM(CPU), "-N 2 -n 3 @health", "uneven-tasks --ntasks: the payload needs the same number of tasks on each node", "lab-main --nodes 2 @health"},
    {SLURM(GPU), "@accept", "payload-needs-pass-marks --partition: the profile has no gpu_pass_marks for this hardware, which @accept needs; @bandwidth runs anywhere", NULL},
    {SLURM(CPU ", gpus: 1, gpu_model: MI50" GRES), "@accept", "payload-needs-pass-marks --partition: the profile has no gpu_pass_marks for this hardware, which @accept needs; @bandwidth runs anywhere", NULL},
    {SLURM(CPU ", gpus: 1, gpu_vendor: nvidia" GRES), "@accept", "payload-needs-pass-marks --partition: the profile has no gpu_pass_marks for this hardware, which @accept needs; @bandwidth runs anywhere", NULL},
    {SLURM(GPU), "@health --rvs f", "payload-needs-amd --partition: --rvs is for AMD GPUs", NULL},
    {SLURM(GPU), "@rccl", "payload-needs-amd --partition: @rccl is for AMD GPUs", NULL},
    {SLURM(AMD_GPU), "-n 5 @rccl", "payload-task-per-gpu --ntasks: @rccl runs a task for each GPU", "lab-main @rccl"},
    {SLURM(CPU), "--launcher torchrun --signal TERM@30", "signal-lost --signal: " ONLY_USR " => USR1@30", "lab-main --signal USR1@30 --launcher torchrun"},
    {SLURM(CPU ", launcher: mpirun"), "-n 2 --signal INT", "signal-lost --signal: " ONLY_USR " => USR1@60", "lab-main --ntasks 2 --signal USR1@60"},
    {SLURM(CPU), "--signal INT --run hpcgen_run~x", "signal-lost --signal: " ONLY_USR " => USR1@60", "lab-main --signal USR1@60 --run 'hpcgen_run x'"},
    {FLUX(CPU), "-n 2 --signal INT", "signal-lost --signal: " ONLY_USR " => USR1@60", "lab-main --ntasks 2 --signal USR1@60"},
    {FLUX(CPU), "-n 2 --signal INT --launcher none", "signal-with-several-tasks --signal: " ONLY_USR " => USR1@60", "lab-main --ntasks 2 --signal USR1@60 --launcher none"},

    /* Every broken rule is listed, in the order of the options, and one change may need another. */
    {SLURM(GPU ", max_time: 2h"), "--gpus-per-node 5 -t 3h -N 9", "max-nodes --nodes: the partition has 8 nodes => 8\nmax-time --time: the limit is 2h => 2h\ngpus-per-node --gpus-per-node: a node has 4 A100 => 4", "lab-main --nodes 8 --time 2h --gpus-per-node 4"},
    {SLURM(CPU ", max_time: 2m"), "-t 9 --signal USR1@300", "max-time --time: the limit is 2m => 2m", "lab-main --time 2m --signal USR1@60"},
    {SLURM(CPU ", max_nodes: 2, min_nodes: 2, max_cpus: 20"), "-N 2 -c 16", "max-cpus --nodes: that makes 32 CPUs, and a job may use 20 => 1", "lab-main --nodes 2 --cpus-per-task 10"},

    /* The partition. */
    {SLURM(CPU), "-p other", "partition-conflict --partition: lab-main is the partition main, but --partition says other", NULL},
    {SEVERAL(ZEN, "large: {nodes: 1}"), "-p lerge", "unknown-partition --partition: lab has no partition 'lerge'; did you mean 'large'? => large", NULL},
    {SEVERAL(ZEN, SHORT), "-p x,y --force", "unknown-partition --partition: lab has no partition 'x,y'; name one, since the script is made for its hardware", NULL},
    {SEVERAL(ZEN, "a: {use: restricted}, b: {use: development}"), "--force", "partition-missing --partition: lab has no partition that is used without being named; 'hpcgen show lab' lists them", NULL},
    {SEVERAL(ZEN, SHORT "b: {cpu_model: Xeon}"), "", AMBIGUOUS "  lab-a                      16 cores of Zen\n  lab-b                      16 cores of Xeon", NULL},
    {SEVERAL("", "a: {cores: 8}, b: {nodes: 1}"), "-A us", AMBIGUOUS "  lab-a                      8 cores, account us\n  lab-b                      account us", NULL},
    {SEVERAL(ZEN, SHORT "b: {accounts: us}"), "", AMBIGUOUS "  lab-a                      16 cores of Zen\n  lab-b                      16 cores of Zen, account us", NULL},
    {SEVERAL(ZEN, "a: {" A100 "}, b: {gpus: 2, gpu_arch: sm_90}"), "-G 1", AMBIGUOUS "  lab-a                      4 A100, 16 cores of Zen\n  lab-b                      2 GPUs, 16 cores of Zen", NULL},
    {SEVERAL(ZEN, SHORT), "-p new --force -N 2 -n 1", "fewer-tasks-than-nodes --ntasks: 1 task cannot use 2 nodes => 2", "lab --partition new --nodes 2 --ntasks 2 --force"},

    /* With no partition that fits, the nearest one explains why. */
    {SEVERAL(ZEN, "a: {max_time: 1h, nodes: 1}, b: {max_time: 2h}, c: {max_time: 1h}"), "-N 2 -t 3h", "max-time --time: the limit is 2h => 2h", "lab-b --nodes 2 --time 2h"},
    {SEVERAL(ZEN, "a: {max_time: 1h, account_required: true}, b: {max_time: 2h}"), "-t 3h", "account-missing --account: this partition needs one" HOW_TO_GIVE_IT "\nmax-time --time: the limit is 1h => 1h", NULL},
    {SEVERAL(ZEN "default_partition: a,", SHORT "b: {max_time: 1h, nodes: 1, " A100 "}"), "-N 2 -G 2 -t 2h", "max-nodes --nodes: the partition has 1 node => 1\nmax-time --time: the limit is 1h => 1h", "lab-b --nodes 1 --time 1h --gpus 2"},
    {SEVERAL(ZEN, "a: {cpu_arch: ppc64le, nodes: 1, max_time: 1h}, b: {cpu_arch: aarch64, max_time: 2h}"), "-N 2 -t 3h", "max-nodes --nodes: the partition has 1 node => 1\nmax-time --time: the limit is 1h => 1h", "lab-a --nodes 1 --time 1h"},
    {SEVERAL(ZEN "default_partition: a,", "a: {nodes: 1}, b: {max_time: 1h, " BY_FEATURE "}"), "-C v32 -t 2h", "max-time --time: the limit is 1h => 1h", "lab-b --constraint v32 --time 1h"},
    {SEVERAL(ZEN, SHORT "b: {use: restricted, " A100 "}"), "-G 1", "no-gpus --gpus: the partition has no GPUs", NULL},
    /* A partition with GPUs explains the refusal, although the other has fewer problems. */
    {SEVERAL(ZEN "default_partition: a,", "a: {use: development, nodes: 1, max_time: 1h, " A100 "}, b: {nodes: 2}"), "-N 2 -G 2 -t 2h", "max-nodes --nodes: the partition has 1 node => 1\nmax-time --time: the limit is 1h => 1h", "lab-a --nodes 1 --time 1h --gpus 2"},
    {SEVERAL(ZEN, "a: {gpu_model: MI210}, b: {max_time: 1h, " A100 "}"), "--gpu-type a10o -t 2h", "max-time --time: the limit is 1h => 1h\nno-such-gpu-type --gpu-type: the partition has A100 => A100", "lab-b --time 1h --gpu-type A100"},
    {SEVERAL(ZEN, "a: {gpu_model: H100}, b: {max_time: 1h, " A100 "}"), "--gpu-type a100 -t 2h", "max-time --time: the limit is 1h => 1h", "lab-b --time 1h --gpu-type a100"},
    {SEVERAL(ZEN "default_partition: a,", "a: {account_required: true}, b: {nodes: 1}"), "", "account-missing --account: this partition needs one" HOW_TO_GIVE_IT, NULL},
    {SEVERAL(ZEN "account_required: true,", "a: {max_time: 2h}, b: {max_time: 1h, account_required: false}, c: {max_time: 1h}"), "-t 2h", "account-missing --account: this partition needs one" HOW_TO_GIVE_IT, NULL},

    /* Another partition is offered if it takes the same job: like hardware first. */
    {SEVERAL(ZEN, SHORT "b: {cpu_model: Xeon}, c: {nodes: 1}"), "-p a -t 2h", "max-time --time: the limit is 1h => 1h", "lab-a --time 1h\nlab-c --time 2h"},
    {SEVERAL(ZEN, SHORT "b: {cpu_model: Xeon}, c: {cpu_model: Arm}"), "-p a -t 2h", "max-time --time: the limit is 1h => 1h", "lab-a --time 1h\nlab-b --time 2h"},
    {SEVERAL(ZEN, SHORT "b: {use: development}, c: {accounts: them}, d: {" A100 "}"), "-p a -t 2h", "max-time --time: the limit is 1h => 1h", "lab-a --time 1h"},
    {SEVERAL(ZEN "cpu_arch: x86_64,", SHORT "b: {cpu_arch: aarch64}"), "-p a -t 2h", "max-time --time: the limit is 1h => 1h", "lab-a --time 1h"},
    {SEVERAL(ZEN "cpu_arch: x86_64,", SHORT "b: {cpu_arch: aarch64, " A100 "}"), "-p a -G 1", "no-gpus --gpus: the partition has no GPUs", "lab-b --gpus 1"},
    {SEVERAL(ZEN, SHORT "b: {accounts: us}"), "-p a -t 2h -A us", "max-time --time: the limit is 1h => 1h", "lab-a --account us --time 1h\nlab-b --account us --time 2h"},
    {SEVERAL(ZEN, SHORT "b: {" A100 "}"), "-p a -G 1", "no-gpus --gpus: the partition has no GPUs", "lab-b --gpus 1"},
    {SEVERAL(ZEN, SHORT "b: {nodes: 1}, c: {hosts: h1}"), "-p a -t 2h -w h1", "max-time --time: the limit is 1h => 1h", "lab-a --nodelist h1 --time 1h\nlab-c --nodelist h1 --time 2h"},
    {SEVERAL(ZEN, SHORT "b: {" A100 "}"), "-p b --force @rccl", "payload-needs-amd --partition: @rccl is for AMD GPUs", NULL},
    {SEVERAL(ZEN, SHORT "b: {nodes: 1}, c: {feature: f}"), "-p a -t 2h -C f", "max-time --time: the limit is 1h => 1h", "lab-a --constraint f --time 1h\nlab-c --constraint f --time 2h"},
    {SEVERAL(ZEN, SHORT "b: {" A100 "}, c: {" A100 ", gpu_request: constraint, gpu_constraint: f}"), "-p a -G 1 -C f", "no-gpus --gpus: the partition has no GPUs", "lab-c --constraint f --gpus 1"},

    /* Built-in sites. */
    /* Two nodes have both kinds of slice, and each has 256 CPUs. */
    {"bunya-gpu_cuda", "-A a_x --gpu-type half-a100 -N 3", "max-nodes --nodes: the partition has 2 nodes that can run this job; the rest have another kind of GPU than half-A100 of 40G => 2", "bunya-gpu_cuda --account a_x --nodes 2 --gpu-type half-a100"},
    {"corona", "-t unlimited --force", "unlimited-time --time: Flux would use the queue's default; give a time => 24h", "corona-pbatch --time 24h --force"},
    {"bwunicluster-gpu_h100", "-N 2 -G 9 --force", "uneven-gpus --gpus: that does not divide evenly over 2 nodes => 8", "bwunicluster-gpu_h100 --nodes 2 --gpus 8 --force"},
    {"archer2-gpu", "-A e05 -q gpu-shd -G 16 -n 256 --gpus-per-node 8", "tasks-per-node --ntasks: a node has 32 CPUs => 64\nmax-nodes --ntasks: that needs 2 nodes, and the limit is 1 node under the QOS gpu-shd => 128\ngpus-per-node --gpus-per-node: a node has 4 MI210 => 4\nmax-gpus --gpus-per-node: a job may use 2 GPUs under the QOS gpu-shd => 1", "archer2-gpu --account e05 --qos gpu-shd --ntasks 16 --gpus 2"},
    {"bwunicluster-gpu_h100", "-N 2 -G 7 --force", "uneven-gpus --gpus: that does not divide evenly over 2 nodes => 8", "bwunicluster-gpu_h100 --nodes 2 --gpus 8 --force"},

    {SLURM(THREADS), "--hint multithread --threads-per-core 2", "hint-conflict --hint: --threads-per-core is given too; keep one", "lab-main --threads-per-core 2"},
    {SLURM(THREADS), "--threads-per-core 3", "threads-per-core --threads-per-core: a core has 2 threads => 2", "lab-main --threads-per-core 2"},
    {SLURM(THREADS), "-n 4 --ntasks-per-core 3", "tasks-per-core --ntasks-per-core: a core is 2 CPUs here, and a task has 1 => 2", "lab-main --ntasks 4 --ntasks-per-core 2"},
    {SLURM(THREADS), "-N 1 -n 17 --ntasks-per-core 1", "tasks-per-node --ntasks: a node has room for 16 tasks => 16", "lab-main --nodes 1 --ntasks 16 --ntasks-per-core 1"},
    {FLUX(CPU), "--hint nomultithread", "scheduler-lacks --hint: Flux gives out whole cores", "lab-main"},
    {SLURM(GPU), "-n 3 -G 2 --ntasks-per-gpu 2", "tasks-per-gpu-conflict --ntasks-per-gpu: that makes 4 tasks, and the job has 3", "lab-main --ntasks 3 --gpus 2"},
    {SLURM(GPU ", max_nodes: 4"), "-n 14 --ntasks-per-gpu 2", "max-nodes --ntasks: that needs 7 nodes, and the limit is 4 nodes => 8", "lab-main --ntasks 8 --ntasks-per-gpu 2"},
    {SLURM(GPU), "--gpus-per-task 1 --ntasks-per-gpu 2", "tasks-per-gpu-conflict --ntasks-per-gpu: --gpus-per-task is given too; keep one", "lab-main --gpus-per-task 1"},
    {SLURM(GPU), "--launcher torchrun --ntasks-per-gpu 2", "tasks-per-gpu-conflict --ntasks-per-gpu: this job gives out its GPUs by itself", "lab-main --launcher torchrun"},
    {SLURM(GPU), "-a 1-2 --pack --share-gpus", "share-gpus-conflict --share-gpus: each packed case has GPUs of its own", "lab-main --array 1-2 --pack"},

    {SLURM(CPU ", gres: {nvme: 100}"), "--gres nvme:101", "other-gres --gres: a node has nvme:100", NULL},
    {SEVERAL(ZEN, "main: {nodes: 1}, disk: {gres: {nvme: 100}}"), "--gres nvme:1", "other-gres --gres: the partition has no nvme", "lab-disk --gres nvme:1"},
    {FLUX(CPU), "--gres nvme:1", "gres-unsupported --gres: Flux has no generic resource but GPUs", NULL},

    {SLURM(OLD_AND_NEW ", one_node_type: true"), "-N 4", "max-nodes --nodes: the partition has 3 nodes that can run this job; the rest have other hardware than new => 3", "lab-main --nodes 3"},
    {"archer2-standard", "-A t01 -q reservation", "qos-needs-reservation --qos: it is for a job with --reservation", "archer2-standard --account t01"},
    {SLURM(CPU ", threads_per_core: 2"), "-n 2 --ntasks-per-core 2", "tasks-per-core --ntasks-per-core: a core is 1 CPU here, and a task has 1; --threads-per-core 2 makes it 2 => 1", "lab-main --ntasks 2 --ntasks-per-core 1"},
    {SLURM(CPU), "--launcher-option=-l --run srun~a", "bad-launcher-option --launcher-option: your own code starts the tasks, so give it the option", NULL},
    {SLURM(CPU), "--container a.toml", "container-image --container: this site's containers start from a .sif file or a docker:// address", NULL},
    {SLURM(CPU), "--without a", "unknown-advice --without: the site's profile has no advice", "lab-main"},
    {SLURM(CPU), "--uses jax", "unknown-use --uses: 'jax' is not nccl, pytorch, gpu-mpi or open-mpi", NULL},
    {ADVISED("a: {note: x}, b: {max_cpus: 9}", CPU), "--without b", "unknown-advice --without: the site has no advice 'b'; write all or a", "lab-main"},
    {ADVISED("a: {when: whole-nodes, refusal: share them}", CPU), "--exclusive --without all", "advised-against --exclusive: share them", "lab-main --without all"},
    {ADVISED("a: {when: container, refusal: none here}", CPU), "--container a.sif", "advised-against --container: none here", NULL},
    {ADVISED("a: {when: mpirun, refusal: use srun}", CPU), "--launcher mpirun", "advised-against --launcher: use srun", "lab-main"},
    {ADVISED("a: {max_cpus: 8}", CPU), "-N 2 -c 5", "advised-cpus --cpus-per-task: that makes 10 CPUs, and such a job may use 8 here => 4", "lab-main --nodes 2 --cpus-per-task 4"},
    {ADVISED("a: {max_total_memory: 8G}", CPU), "-N 2 --mem 5G", "advised-memory --mem: that makes 10G in all, and such a job may use 8G here => 4G", "lab-main --nodes 2 --mem 4G"},
    {ADVISED("a: {max_total_memory: 8G}", CPU), "-c 2 --mem-per-cpu 5G", "advised-memory --mem-per-cpu: that makes 10G in all, and such a job may use 8G here => 4G", "lab-main --cpus-per-task 2 --mem-per-cpu 4G"},

    {SLURM(CPU ", container_runtimes: edf"), "--container a.sif", "container-image --container: this site's containers start from an environment file, ./NAME.toml, or the name of one in ~/.edf", NULL},
    {SLURM(CPU ", container_runtimes: pyxis"), "--container a.sqsh -a 1-2 --pack", "container-needs-launcher --container: here only the launcher starts a container, and a packed case has none", NULL},
    {SLURM(CPU ", container_runtimes: pyxis"), "--container a.sqsh --launcher mpirun", "container-needs-launcher --launcher: mpirun cannot start this site's containers", "lab-main --container a.sqsh"},

    {ADVISED("a: {max_total_memory: 8G}", CPU), "--mem 0", "advised-memory --mem: that makes 64G in all, and such a job may use 8G here => 8G", "lab-main --mem 8G"},
    {ADVISED("a: {max_total_memory: 8G}", "cores: 4"), "--mem 0", "advised-memory --mem: that is all of a node's, and such a job may use 8G here => 8G", "lab-main --mem 8G"},
    {SLURM(CPU), "--launcher torchrun --launcher-option=--nproc_per_node=2", "bad-launcher-option --launcher-option: '--nproc_per_node=2' would change the size or place that hpcgen checks", NULL},
    {SLURM(CPU), "--launcher torchrun --launcher-option=--tee~3", "bad-launcher-option --launcher-option: write an option of torchrun as --name=value", NULL},
    {SLURM(CPU), "--launcher mpirun --launcher-option=--map-by~ppr:1:node", "bad-launcher-option --launcher-option: '--map-by ppr:1:node' would change the size or place that hpcgen checks", NULL},
    {SLURM(CPU), "--launcher-option=-n4", "bad-launcher-option --launcher-option: '-n4' would change the size or place that hpcgen checks", NULL},
    {SLURM(CPU), "--launcher-option=--nodel=a", "bad-launcher-option --launcher-option: '--nodel=a' would change the size or place that hpcgen checks", NULL},
    {SLURM(CPU), "--launcher-option=--mpi", "bad-launcher-option --launcher-option: '--mpi' is not an option of srun, with its value if it takes one", NULL},
    {SLURM(CPU), "--launcher-option=-l~other", "bad-launcher-option --launcher-option: '-l other' is not an option of srun, with its value if it takes one", NULL},
    {SLURM(CPU), "--launcher-option=-l --launcher none", "bad-launcher-option --launcher-option: the job has no launcher", NULL},

    {"bunya-gpu_rocm", "-A a_x -G 1 --gpu-type mi300x -c 96 --mem 1T", "max-cpus-per-gpu --cpus-per-task: each GPU may have 24 CPUs, which makes 24 on a node => 24\nmax-memory --mem: the limit is 250000M => 250000M", "bunya-gpu_rocm --account a_x --cpus-per-task 24 --mem 250000M --gpus 1 --gpu-type mi300x"},
    {"kestrel-debug", "-A x -G 2 -c 128 --exclusive", "max-gpus --exclusive: a whole node holds 4 GPUs, and a job may use 2 GPUs\nadvised-against --exclusive: a GPU job in debug may not have whole nodes\nadvised-cpus --cpus-per-task: that makes 128 CPUs, and such a job may use 64 here => 64", "kestrel-debug --account x --cpus-per-task 64 --gpus 2\nkestrel-gpu-h100 --account x --exclusive --cpus-per-task 128 --gpus 2"},
    {"roihu-hugemem", "-A x -c 4 --mem 3T", "max-memory --mem: memory comes with the CPUs, and 4 bring 193184M => 193184M", "roihu-hugemem --account x --cpus-per-task 4 --mem 193184M"},
};
/* clang-format on */

static const char *problem_lines(const Refusal *refusal)
{
    Strings lines = {0};
    for (size_t i = 0; i < refusal->problem_count; i++) {
        const Problem *problem = &refusal->problems[i];
        const char *nearest = problem->nearest ? text_format(" => %s", problem->nearest) : "";
        strings_format(&lines, "%s --%s: %s%s", problem->rule, problem->option->name,
                       problem->reason, nearest);
    }
    return strings_join(&lines, "\n");
}

/* The kind that the table in docs/refusals.md gives the rule, or NULL. */
static const char *documented_kind(const char *id)
{
    Buffer page = {0};
    Error error;
    ck_assert_msg(file_read("docs/refusals.md", 1 << 20, &page, &error), "%s", error.message);

    const char *start = text_format("\n| `%s` | ", id);
    const char *row = strstr(buffer_text(&page), start);
    if (!row)
        return NULL;

    const char *kind = row + strlen(start);
    return text_copy(kind, strcspn(kind, " "));
}

static const char *const kind_names[] = {
    [PROBLEM_LIMIT] = "limit",
    [PROBLEM_NO_ACCOUNT] = "limit",
    [PROBLEM_IMPOSSIBLE] = "impossible",
    [PROBLEM_USAGE] = "usage",
};

START_TEST(refuses_a_request)
{
    const Refused *row = &refused[_i];
    Trial trial = {.site = row->site, .arguments = row->arguments};
    Outcome outcome = planner_try(trial);
    const Refusal *refusal = &outcome.refusal;

    planner_expect(trial, "the problems", problem_lines(refusal), row->problems);
    planner_expect(trial, "the commands", strings_join(&refusal->commands, "\n"), row->commands);

    Status status = STATUS_REFUSED;
    for (size_t i = 0; i < refusal->problem_count; i++) {
        const Problem *problem = &refusal->problems[i];
        const char *kind = documented_kind(problem->rule);
        planner_expect(trial, "the kind in docs/refusals.md", kind, kind_names[problem->kind]);
        if (text_equal(kind, "usage"))
            status = STATUS_USAGE;
    }
    ck_assert_int_eq(outcome.error.status, status);
}

static bool has_a_row(const char *id)
{
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (strstr(text_format("\n%s", refused[i].problems), text_format("\n%s --", id)))
            return true;
    return false;
}

/* refuses_a_request looks each id up in the docs, so with this one no rule is missing there. */
START_TEST(every_rule_has_a_row_and_an_id_of_its_own)
{
    for (size_t i = 0; schedulers[i]; i++) {
        if (!schedulers[i]->planning)
            continue;

        PlanRules rules = rules_under(schedulers[i]);
        Strings seen = {0};
        for (size_t j = 0; j < rules.count; j++) {
            const PlanRule *rule = rules.items[j];
            ck_assert_msg(!strings_contain(&seen, rule->id), "two rules are '%s'", rule->id);
            ck_assert_msg(rule->kind == PROBLEM_NOTE || has_a_row(rule->id),
                          "no row tests the rule '%s'", rule->id);
            strings_add(&seen, rule->id);
        }
    }
}

START_TEST(the_docs_list_no_rule_that_is_gone)
{
    Buffer page = {0};
    Error error;
    ck_assert_msg(file_read("docs/refusals.md", 1 << 20, &page, &error), "%s", error.message);
    const char *table = strstr(buffer_text(&page), "| Rule | Kind |");
    ck_assert_ptr_nonnull(table);

    for (const char *line = table; line && line[0] == '|'; line = text_next_line(line)) {
        if (!text_starts_with(line, "| `"))
            continue;

        const char *start = line + strlen("| `");
        const char *id = text_copy(start, strcspn(start, "`"));
        ck_assert_msg(has_a_row(id), "docs/refusals.md lists '%s', which no row gives", id);
    }
}

START_TEST(a_refusal_is_text_and_json)
{
    Trial trial = {.site = SEVERAL(ZEN, "a: {max_time: 1h, accounts: [us, we]}, b: {nodes: 1}"),
                   .arguments = "-p a -t 2h -A x"};
    Outcome outcome = planner_try(trial);

    ck_assert_str_eq(outcome.error.message, "lab-a cannot run this job\n"
                                            "  --account x: this partition takes only us or we\n"
                                            "  --time 2h: the limit is 1h\n"
                                            "  try: lab-a --time 1h\n"
                                            "  or:  lab-b --account x --time 2h");
    ck_assert_str_eq(
        text_replace(json_dumps(refusal_json(&outcome.refusal), JSON_COMPACT), "\"", "'"),
        "{'target':'lab-a','problems':["
        "{'rule':'account-not-allowed','option':'account',"
        "'reason':'this partition takes only us or we','nearest':null},"
        "{'rule':'max-time','option':'time','reason':'the limit is 1h','nearest':'1h'}],"
        "'suggestions':['lab-a --time 1h','lab-b --account x --time 2h']}");
}

START_TEST(a_refusal_quotes_the_partition_only_if_it_was_an_option)
{
    Outcome by_target = planner_try((Trial){.site = SLURM(GPU), .arguments = "@rccl"});
    ck_assert_contains(by_target.error.message, "\n  @rccl is for AMD GPUs");

    Outcome by_option = planner_try((Trial){.site = SLURM(GPU), .arguments = "-p main @rccl"});
    ck_assert_contains(by_option.error.message, "\n  --partition main: @rccl is for AMD GPUs");
}

START_TEST(a_refusal_names_a_saved_account)
{
    Settings saved = {.account = "saved", .own_account = true};
    Trial trial = {.site = SLURM(CPU ", accounts: us"), .arguments = "", .saved = &saved};
    Outcome outcome = planner_try(trial);
    ck_assert_contains(outcome.error.message, "takes only us, and your saved account is saved\n"
                                              "  try: lab-main --account us");

    saved.own_account = false;
    trial.site = SLURM(CPU ", accounts: [us, we]");
    outcome = planner_try(trial);
    ck_assert_contains(outcome.error.message, "only us or we, and your saved account is saved");
}

/* A path names no partition, so --partition has to, unless there is only one. */
START_TEST(a_suggestion_keeps_the_path_of_a_profile)
{
    Trial trial = {.site = SEVERAL(ZEN, SHORT "b: {nodes: 1}"),
                   .name = "./lab.yaml",
                   .arguments = "-p a -t 2h"};
    Outcome outcome = planner_try(trial);
    ck_assert_str_eq(strings_join(&outcome.refusal.commands, "\n"),
                     "./lab.yaml --partition a --time 1h\n./lab.yaml --partition b --time 2h");

    trial.site = SEVERAL(ZEN, SHORT);
    outcome = planner_try(trial);
    ck_assert_str_eq(strings_join(&outcome.refusal.commands, "\n"), "./lab.yaml --time 1h");
}

START_TEST(a_suggestion_keeps_the_name_that_was_typed)
{
    Trial trial = {.site = SLURM(CPU), .name = "alias", .arguments = "-N 9"};
    Outcome outcome = planner_try(trial);
    ck_assert_str_eq(strings_join(&outcome.refusal.commands, "\n"), "alias --nodes 8");
}

START_TEST(a_suggestion_has_the_id_of_the_last_job)
{
    Outcome outcome =
        planner_try((Trial){.site = SLURM(CPU), .arguments = "-d last", .last_id = "265"});
    ck_assert_str_eq(outcome.refusal.problems[0].nearest, "afterok:265");
    ck_assert_str_eq(strings_join(&outcome.refusal.commands, "\n"),
                     "lab-main --dependency afterok:265");
}

START_TEST(a_plan_tells_which_rules_it_breaks)
{
    Outcome too_long =
        planner_try((Trial){.site = SLURM(CPU ", max_time: 1h"), .arguments = "-t 2h"});
    ck_assert(plan_breaks_rule(&too_long.plan, "max-time"));
    ck_assert(!plan_breaks_rule(&too_long.plan, "max-nodes"));

    Outcome accepted = planner_try((Trial){.site = SLURM(CPU), .arguments = ""});
    ck_assert(!plan_breaks_rule(&accepted.plan, "max-time"));
}

void add_plan_refusal_tests(TCase *tests)
{
    ADD_TABLE(tests, refuses_a_request, refused);
    tcase_add_test(tests, every_rule_has_a_row_and_an_id_of_its_own);
    tcase_add_test(tests, the_docs_list_no_rule_that_is_gone);
    tcase_add_test(tests, a_refusal_is_text_and_json);
    tcase_add_test(tests, a_refusal_quotes_the_partition_only_if_it_was_an_option);
    tcase_add_test(tests, a_refusal_names_a_saved_account);
    tcase_add_test(tests, a_suggestion_keeps_the_path_of_a_profile);
    tcase_add_test(tests, a_suggestion_keeps_the_name_that_was_typed);
    tcase_add_test(tests, a_suggestion_has_the_id_of_the_last_job);
    tcase_add_test(tests, a_plan_tells_which_rules_it_breaks);
}
