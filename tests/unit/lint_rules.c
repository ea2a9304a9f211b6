/* The rules of `check` that read a script's body, each on both sides of its limit. */
#include "suites.h"

#include "lint/lint.h"

#include <string.h>

typedef struct {
    /* What follows `#!/bin/bash`. */
    const char *script;
    /* As `E:rule` or `W:rule`, in order. */
    const char *findings;
} Case;

#define SLURM "#SBATCH -N 2 --ntasks-per-node=4\n"
#define ONE_NODE "#SBATCH -N 1 -n 4\n"
#define FLUX "#flux: -N 2\n"

/* clang-format off */
static const Case srun_options[] = {
    {SLURM "srun -lN2 -n 8 --cpu-bind=verbose,cores -K1 --mpi pmix --exact ./p --bogus", ""},
    {SLURM "srun --cpu_bind=map_cpu:0,1 --tasks 4 --unbuf -W 60 -- ./p", ""},
    {SLURM "srun --nodes=0 ./p", ""},
    {SLURM "srun --bogus ./p", "E:step-option"},
    {SLURM "stdbuf -oL -eL timeout 1h srun --bogus ./p", "E:step-option"},
    {SLURM "time srun --ntask=2 ./p", "E:step-option"},
    {SLURM "x=$(srun --array=1-4 ./p)", "E:step-option"},
    {SLURM "srun --workdir=/a ./p", "E:step-option"},
    {SLURM "srun -np 4 ./p", "E:step-option"},
    {SLURM "srun -n two ./p", "E:step-option"},
    {SLURM "srun -n --exclusive ./p", "E:step-option"},
    {SLURM "srun --mem=1.5G -t 2h ./p", "E:step-option E:step-option"},
    {SLURM "srun --cpu-bind=numa ./p", "E:step-option"},
    {SLURM "srun --label=yes ./p", "E:step-option"},
    {SLURM "srun --kill-on-bad-exit 1 ./p", "E:step-option"},
    {SLURM "srun --exclusive --overlap ./p", "E:step-option"},
    {SLURM "srun --mem=1G --mem-per-cpu=$m ./p", "E:step-option"},
    {SLURM "srun -n 1 ./a : --bogus ./b", "E:step-option"},
    {SLURM "srun -n $n -c\"$c\" --mem=${m}G -t `limit` --$option -$x ./p", ""},
    {SLURM "srun $OPTIONS --bogus ./p", ""},
    {SLURM "srun --container-image=a --ear=on --uenv a --image=b --module=gpu ./p", ""},
    {SLURM "srun ./p\nwords=(srun --bogus)\necho srun --bogus\ncat <<E\nsrun --bogus\nE", ""},
    {SLURM "srun() { shift; \"$@\"; }\nsrun --bogus ./p", ""},
    {SLURM "srun ./p\nexit\nsrun --bogus ./p", ""},
    {SLURM "srun ./p || exit\nsrun --bogus ./p", "E:step-option"},
    {SLURM "srun -n 2 A=1 ./p", "E:step-option"},
    {SLURM "mpirun -np 2 A=$a ./p", "W:step-option"},
    {FLUX "flux run -N2 A=1 ./p", "E:step-option"},
    {SLURM "A=1 srun --export B=1 env C=1 ./p D=1\nmpirun -x A=1 -genv B=1 ./p\nsrun dt=0.1/p", ""},
    {SLURM "srun LD_PRELOAD=/lib/a.so ./p", "E:step-option"},
    {ONE_NODE "scontrol checkpoint create 1", "E:removed-command"},
    {ONE_NODE "smap -c", "W:removed-command"},
};

static const Case flux_options[] = {
    {FLUX "flux run -N2 -n4 -c2 -lo cpu-affinity=per-task -t 5m ./p --bogus", ""},
    {FLUX "flux run -N 2 --tasks-per-node=2 --gpus-per-node=1 ./p", ""},
    {FLUX "flux run -N 1-n 4 ./p", "E:step-option"},
    {FLUX "flux run --ntasks-per-node=2 -N1 ./p", "E:step-option"},
    {FLUX "flux run --label ./p", "E:step-option"},
    {FLUX "flux run --nslots=2 ./p", "E:step-option"},
    {FLUX "flux run --cc=1-4 ./p", "E:step-option"},
    {FLUX "flux run -n x ./p", "E:step-option"},
    {FLUX "flux run -t 00:10:00 ./p", "E:step-option"},
    {FLUX "flux run -N1 -n4 --gpus-per-node=2 ./p", "E:step-option"},
    {FLUX "flux run -N1 --tasks-per-node=$n -c $c ./p", "E:step-option"},
    {FLUX "flux run -N1 --tasks-per-node=2 --tasks-per-core=1 ./p", "E:step-option"},
    {FLUX "flux run --tasks-per-node=2 ./p", "E:step-option"},
    {FLUX "flux run --tasks-per-node=2 $NODES ./p", ""},
    {FLUX "flux run -x -n2 ./p", "E:step-option"},
    {FLUX "flux run -N2 -n1 ./p", "E:step-option"},
    {FLUX "flux run -N2 --cores=3 ./p", "E:step-option"},
    {FLUX "flux submit --cc=1-4 -n {cc} --watch ./p", ""},
    {FLUX "flux submit --mem=1G --wait ./p", "E:step-option"},
    {FLUX "flux bulksubmit --shuffle -n {} --wait ./p ::: 1 2", ""},
    {FLUX "flux mini run -N2 ./p", "E:removed-command"},
    {FLUX "flux run ./p\nflux job cancelall -f", "E:removed-command"},
    {FLUX "if old; then flux mini run ./p; else flux run ./p; fi", "W:removed-command"},
    {"#flux: -N1 --amd-gpumode=CPX\nflux run --amd-gpumode=CPX ./p", "W:plugin-option"},
};

static const Case sizes[] = {
    {SLURM "srun -N 3 ./p", "E:step-too-large"},
    {SLURM "srun -N 3 -n 3 ./p", "E:step-too-large"},
    {SLURM "if big; then srun -N 3 -n 3 ./p; fi", "W:step-too-large"},
    {"#SBATCH -n 2\nsrun -N 4 -n 4 ./p", "E:step-too-large"},
    {SLURM "n=3\nsrun -N $n -n 3 ./p", "W:step-too-large"},
    {SLURM "if big; then n=3; fi\nsrun -N ${n:-1} -n 3 ./p", ""},
    {SLURM "n=3\n. ./conf\nsrun -N $n -n 3 ./p", ""},
    {SLURM "big || exit 0\nsrun -N 3 ./p", "W:step-too-large"},
    {SLURM "cd d || exit\nsrun -N 3 ./p", "E:step-too-large"},
    {SLURM "[ $SLURM_NNODES -ge 3 ] || exit 0\nsrun -N 3 ./p", ""},
    {SLURM "case $SLURM_NNODES in 3) srun -N 3 ./p ;; esac", ""},
    {SLURM "unset SLURM_JOB_ID SLURM_JOBID\nsrun -N 3 ./p", ""},
    {SLURM "srun -N 3 ./p || srun ./p", "W:step-too-large"},
    {SLURM "srun -N 3 ./p || exit", "E:step-too-large"},
    {SLURM "exec srun ./p\nsrun -N 3 ./p", ""},
    {SLURM "exec >log\nexec 200>lock\nsrun -N 3 ./p", "E:step-too-large"},
    {SLURM "exec a | b\nsrun -N 3 ./p", "W:step-too-large"},
    {SLURM "export SLURM_OVERCOMMIT=1\nsrun -n 32 ./p", ""},
    {ONE_NODE "#SBATCH --mem=4G\nif big; then srun --mem=5G ./p; fi", "W:step-too-large"},
    {"#SBATCH -t 5\nsrun -N 4 -n 4 ./p", ""},
    {SLURM "srun -N 1 -n 4 ./p", ""},
    {SLURM "srun -N 1 -n 8 ./p", "W:step-too-large"},
    {"#SBATCH -N 2 -n 8\nsrun -N 1 -n 6 ./p", ""},
    {"#SBATCH -N 2 -n 8\nsrun -N 1 ./p", "W:step-too-large"},
    {SLURM "srun -c 2 ./p", "W:step-too-large"},
    {SLURM "srun -n 4 -c 2 ./p", ""},
    {SLURM "n=8\nsrun -n $((n * 2)) ./p", "W:step-too-large"},
    {SLURM "n=8\nsrun -n \"$n\" ./p", ""},
    {SLURM "n=16\nif small; then n=8; fi\nsrun -n $n ./p", ""},
    {SLURM "srun -O -n 64 ./p", ""},
    {"#SBATCH -c 4\nsrun -c 8 ./p", "W:step-too-large"},
    {"#SBATCH -N 1\nsrun -n 32 ./p", ""},
    {ONE_NODE "#SBATCH --gres=gpu:2\nsrun --gres=gpu:2 ./p", ""},
    {ONE_NODE "#SBATCH --gres=gpu:2\nsrun --gres=gpu:4 ./p", "E:step-too-large"},
    {ONE_NODE "#SBATCH --gpus=2\nsrun --gpus-per-task=1 ./p", "E:step-too-large"},
    {ONE_NODE "#SBATCH --gpus=2\nsrun -n 2 --gpus-per-task=1 ./p", ""},
    {ONE_NODE "srun --gpus-per-task=1 ./p", ""},
    {ONE_NODE "#SBATCH --mem=4G\nsrun --mem=4096 ./p", ""},
    {ONE_NODE "#SBATCH --mem=4G\nsrun --mem=5G ./p", "E:step-too-large"},
    {ONE_NODE "#SBATCH --mem=0\nsrun --mem=5G ./p", ""},
    {FLUX "flux run -N 3 ./p", "E:step-too-large"},
    {FLUX "flux run -N 2 -n 64 -g 1 ./p", ""},
    {"#flux: -n 4 -c 2\nflux run -n 4 -c 2 ./p", ""},
    {"#flux: -n 4 -c 2\nflux run -n 4 -c 3 ./p", "W:step-too-large"},
    {"#flux: -n 4\nflux run --cores=5 ./p", "W:step-too-large"},
    {"#flux: -n 4\nflux run -n 4 -g 1 ./p", "W:step-too-large"},
    {"#flux: -n 2 -g 1\nflux run -n 2 -g 2 ./p", "E:step-too-large"},
    {"#SBATCH --exclusive -c 32\nsrun -c 32 ./p", "W:step-copies"},
    {"#SBATCH --exclusive -c 32 -n 1\nsrun -c 32 ./p", ""},
    {"#SBATCH -c 32\nsrun -c 32 ./p", ""},
    {"#SBATCH -c 32\nsrun -c 8 ./p", "W:step-copies"},
    {SLURM "srun mpirun ./p", "W:step-copies"},
    {SLURM "srun -n 1 mpirun ./p", ""},
    {"#SBATCH -N 2 -n 8\nsrun --ntasks-per-node=1 ./p", "W:step-copies"},
    {"#SBATCH -n 8\nsrun --ntasks-per-node=1 ./p", "W:step-copies"},
    {SLURM "srun --ntasks-per-node=3 ./p", "W:step-copies"},
    {SLURM "srun -N 2 --ntasks-per-node=1 ./p", "W:step-copies"},
    {SLURM "srun --ntasks-per-node=4 ./p\nsrun -n 2 --ntasks-per-node=1 ./p", ""},
    {SLURM "unset SLURM_NTASKS SLURM_NPROCS\nsrun --ntasks-per-node=1 ./p", ""},
    {"#SBATCH -N 2\nsrun --ntasks-per-node=1 ./p", ""},
    {"#SBATCH -N 2 -n 2\nsrun --ntasks-per-node=1 ./p", ""},
    {"#SBATCH -n 256\nsrun --ntasks-per-node=128 ./p", ""},
};

static const Case ranks[] = {
    {SLURM "srun ./p --rank $SLURM_PROCID --node ${SLURM_NODEID}", "W:early-rank W:early-rank"},
    {SLURM "srun bash -c \"./p $SLURM_LOCALID\"", "W:early-rank"},
    {SLURM "srun bash -c './p $SLURM_PROCID'", ""},
    {SLURM "srun bash -c \"./p \\$SLURM_PROCID\"", ""},
    {SLURM "r=$((SLURM_PROCID + 1))\nc=\"./p $r\"\nsrun $c\nsrun $c", "W:early-rank"},
    {SLURM "r=$SLURM_PROCID\nr=1\nsrun ./p $r", ""},
    {SLURM "export RANK=$SLURM_PROCID\nsrun ./p", "W:early-rank"},
    {SLURM "RANK=$SLURM_PROCID srun ./p", "W:early-rank"},
    {SLURM "RANK=$SLURM_PROCID\necho $RANK\nsrun ./p", ""},
    {SLURM "f() { export RANK=$SLURM_PROCID; ./p; }\nexport -f f\nsrun bash -c f", ""},
    {SLURM "srun -n 1 ./p $SLURM_PROCID", ""},
    {ONE_NODE "srun ./p $SLURM_NODEID", ""},
    {SLURM "mpirun ./p $OMPI_COMM_WORLD_RANK", "W:early-rank"},
    {FLUX "flux run -N2 ./p $FLUX_TASK_RANK", "W:early-rank"},
};

static const Case loops[] = {
    {ONE_NODE "while read x; do srun ./p $x; srun ./q; done <list", "W:loop-input"},
    {ONE_NODE "cat list | while IFS=, read -r a b\ndo\n if ok; then mpirun ./p; fi\ndone", "W:loop-input"},
    {ONE_NODE "while read x; do srun -n1 ./p & done < <(ls)\nwait", "W:loop-input"},
    {ONE_NODE "go() { srun ./p; }\nwhile read x; do go $x; done <list", "W:loop-input"},
    {FLUX "while read x; do flux run ./p; done <<E\na\nE", "W:loop-input"},
    {ONE_NODE "while read x; do srun ./p </dev/null; done <list", ""},
    {ONE_NODE "while read x; do { srun ./p; } <$x; done <list", ""},
    {ONE_NODE "while read x; do echo $x |\n srun ./p; done <list", ""},
    {ONE_NODE "while read x; do srun --input=0 ./p; done <list", "W:loop-input"},
    {FLUX "while read x; do flux run --input=0 ./p; done <list", "W:loop-input"},
    {ONE_NODE "while read x; do srun --input=none ./p; done <list", ""},
    {ONE_NODE "while read -u 3 x; do srun ./p; done 3<list", ""},
    {ONE_NODE "while read x <&3; do srun ./p; done 3<list", ""},
    {ONE_NODE "while read x; do echo done; done <list\nsrun ./p", ""},
    {ONE_NODE "for x in $(cat list); do srun ./p; done", ""},
};

static const Case endings[] = {
    {ONE_NODE "for i in 1 2; do\n srun -n1 ./p &\n sleep 1\ndone\necho started", "W:unfinished-steps"},
    {ONE_NODE "for i in 1 2; do srun -n1 ./p & done\npython merge.py", "W:unfinished-steps"},
    {ONE_NODE "./a &\n(cd b && ./b) &", "W:unfinished-steps"},
    {ONE_NODE "trap wait EXIT\nsrun ./p &", ""},
    {ONE_NODE "./a &\nwait\n./b &", "W:unfinished-steps"},
    {ONE_NODE "(srun ./p &)\nwait", "W:unfinished-steps"},
    {ONE_NODE "ls | while read x; do ./p $x & done\nwait", "W:unfinished-steps"},
    {ONE_NODE "ls | { while read x; do ./p $x & done; wait; }", ""},
    {ONE_NODE "for i in 1 2; do srun -n1 ./p & done\nwait", ""},
    {ONE_NODE "{ ./a; ./b; } >log 2>&1 &\nwait", ""},
    {ONE_NODE "finish() { wait; }\n./a &\nfinish", ""},
    {ONE_NODE "./monitor &\n./p", ""},
    {ONE_NODE "for n in a b; do srun -w $n ray start --block & done\npython train.py", ""},
    {ONE_NODE "./server &\nsleep infinity", ""},
    {ONE_NODE "./p &\nuntil [ -e done ]; do sleep 5; done", ""},
    {ONE_NODE "./a &>log && ./b |& cat\ncase $x in a) ./c ;& b) ./d ;; esac", ""},
    {FLUX "flux submit ./p\nwait", "W:unfinished-steps"},
    {FLUX "flux submit ./p\n# flux queue drain", "W:unfinished-steps"},
    {FLUX "flux submit ./p\nflux queue drain", "W:hidden-failure"},
    {FLUX "flux submit ./p\nflux queue drain\nflux jobs -f failed", ""},
    {FLUX "flux submit ./p\nflux watch --all", ""},
};

static const Case signals[] = {
    {"#SBATCH --signal=B:USR1@60\n./p", "W:untrapped-signal"},
    {"#SBATCH --signal=B:TERM@60\ntrap save 15\n./p &\nwait", ""},
    {"#SBATCH --signal=B:USR1@60\nexec ./p", ""},
    {"#SBATCH --signal=B:URG@60\n./p", ""},
    {"#SBATCH --signal=B:USR1@60\ntrap save USR1\n./p", "W:late-trap"},
    {"#SBATCH --signal=B:USR1@60\ntrap save USR1\nwhile ./step; do :; done", ""},
    {"#SBATCH --signal=USR1@60\ntrap save USR1\n./p &\nwait", "W:lost-signal"},
    {"#SBATCH --signal=15@60\ntrap save SIGTERM\nmpirun ./p &\nwait", "W:lost-signal"},
    {"#SBATCH --signal=USR1@60\ntrap save 10\n./p &\nwait", "W:lost-signal"},
    {"#SBATCH --signal=USR1@60\ntrap save USR1\nsrun ./p &\nwait", ""},
    {"#SBATCH --signal=USR1@60\ntrap clean EXIT\n./p", ""},
    {"#flux: -N1 -t 2m --signal=USR2@90s\ntrap save USR2\nflux run ./p", ""},
};

static const Case idle_nodes[] = {
    {SLURM "module load python\npython3 fit.py", "W:idle-nodes"},
    {SLURM "# srun ./p\n./p", "W:idle-nodes"},
    {SLURM "echo on $(hostname) of $SLURM_NODELIST\nmodule load openmpi\n./mpi_hello", "W:idle-nodes"},
    {FLUX "./p", "W:idle-nodes"},
    {ONE_NODE "./p", ""},
    {SLURM "echo mpirun ./p >steps\n./steps", ""},
    {SLURM "ibrun ./p", ""},
    {SLURM "$START ./p", ""},
    {SLURM "./steps.sh", ""},
    {SLURM "python3 fit.py --hosts $SLURM_JOB_NODELIST", ""},
    {SLURM "/opt/orca/orca water.inp >water.out", ""},
    {SLURM "abq2024 job=beam cpus=8 interactive", ""},
    {SLURM "fluent 3ddp -g -t8 -i case.jou", ""},
    {SLURM "apptainer exec ansys.sif cfx5solve -def pump.def", ""},
    {SLURM "module load orca\npython orca_plots.py", "W:idle-nodes"},

    {SLURM "torchrun --nnodes=2 --nproc-per-node=4 fit.py", "W:idle-nodes"},
    {SLURM "a=$(srun -n1 hostname)\ntorchrun --nnodes $n fit.py", "W:idle-nodes"},
    {SLURM "srun ./prepare\ntorchrun --nnodes $SLURM_NNODES fit.py", "W:idle-nodes"},
    {SLURM "apptainer exec a.sif python -m torch.distributed.run --nnodes=2:4 fit.py", "W:idle-nodes"},
    {SLURM "accelerate launch --multi_gpu --num_machines 2 fit.py", "W:idle-nodes"},
    {FLUX "torchrun --nnodes=2 fit.py", "W:idle-nodes"},
    {ONE_NODE "torchrun --nproc-per-node=4 fit.py", ""},
    {SLURM "srun -n 2 torchrun --nnodes=2 fit.py\ntorchrun --nnodes=1 score.py", ""},
    {SLURM "srun -r1 -N1 -n1 ./worker &\ntorchrun --nnodes=2 --node-rank=0 fit.py", ""},
    {SLURM "ssh -f $other ./worker\ntorchrun --nnodes=2 fit.py", ""},
    {SLURM "go() { torchrun --nnodes=2 fit.py; }\nexport -f go\nsrun -n 2 bash -c go", ""},
    {SLURM "[ -n \"$1\" ] || exec srun -n 2 $0 task\ntorchrun --nnodes=2 fit.py", ""},
    {SLURM "deepspeed --num_nodes 2 --hostfile hosts fit.py", ""},
    {SLURM "accelerate launch --config_file pdsh.yaml --num_machines 2 --hostfile h fit.py", ""},
};

static const Case variables[] = {
    {ONE_NODE "cd $PBS_O_WORKDIR\n./p $PBS_JOBID", "W:unset-variable"},
    {FLUX "cd ${PBS_O_WORKDIR}\nflux run ./p", "W:unset-variable"},
    {FLUX "flux run ./p $SLURM_JOB_ID $FLUX_JOB_ID", "W:unset-variable W:unset-variable"},
    {ONE_NODE "cd ${PBS_O_WORKDIR:-.}\nid=${SLURM_JOB_ID:-$PBS_JOBID}\n./p $FLUX_URI", ""},
    {ONE_NODE "if [ $queue = pbs ]; then cd $PBS_O_WORKDIR; fi", ""},
    {ONE_NODE "PBS_NODEFILE=$(make_list)\n./p $PBS_NODEFILE", ""},
    {"#SBATCH -N 2\nmpirun -np $SLURM_NTASKS ./p $SLURM_NPROCS", "W:unset-variable"},
    {"#SBATCH -c 4\n./p $((SLURM_NTASKS * SLURM_CPUS_PER_TASK))", "W:unset-variable"},
    {"#SBATCH -t 5\n[ -n \"$SLURM_NTASKS\" ] && ./p $SLURM_NTASKS\n./p $SLURM_CPUS_PER_TASK", "W:unset-variable"},
    {SLURM "mpirun -np $SLURM_NTASKS ./p $SLURM_NTASKS_PER_NODE", ""},
    {"#SBATCH -N 2 --tasks-per-node=4\nmpirun -np $SLURM_NTASKS ./p $SLURM_NTASKS_PER_NODE", ""},
    {"#SBATCH -N 2\nsrun bash -c './p $SLURM_NTASKS' ${SLURM_NTASKS:-1}", ""},
    {ONE_NODE "./p $SLURM_NTASKS_PER_NODE", "W:unset-variable"},
    {ONE_NODE "#SBATCH --gres=gpu:2\n./p $SLURM_GPUS_PER_NODE $SLURM_GPUS_ON_NODE", "W:unset-variable"},
    {ONE_NODE "#SBATCH --gpus-per-node=2\n./p $SLURM_GPUS_PER_NODE $SLURM_MEM_PER_NODE", ""},
    {ONE_NODE "#SBATCH --mem=1G\n./p $SLURM_MEM_PER_CPU", "W:unset-variable"},
    {ONE_NODE "echo \"SLURM_GPUS: $SLURM_GPUS\"", ""},
    {ONE_NODE "./p $SLURM_ARRAY_TASK_ID", ""},
};

static const Case continuations[] = {
    {ONE_NODE "./p --in a \\ \n  --out b", "E:broken-continuation"},
    {ONE_NODE "./p --in a\\\t \n  --out b", "E:broken-continuation"},
    {ONE_NODE "./p --in a \\ # the input\n  --out b", "E:broken-continuation"},
    {ONE_NODE "./p --in a \\   # the input\n  --out b", "E:broken-continuation"},
    {ONE_NODE "mpirun -np 4 \\  \n  ./p", "W:broken-continuation"},
    {ONE_NODE "./p --in a \\\n  --out b\\ c \\\\ \n./q", ""},
    {ONE_NODE "ls | cut -f1 -d\\ \nls | tr -d \\ \nIFS=\\ \n./p", ""},
    {ONE_NODE "# ./p \\ \n./p 'a \\ \n-b'\ncat <<E\na \\ \n-b\nE", ""},
};

static const Case blanks[] = {
    {"#SBATCH -A YOUR_ACCOUNT", "W:placeholder"},
    {"#SBATCH -A project_200xxxx -p my-partition", "W:placeholder W:placeholder"},
    {"#SBATCH -A {{account}} -p @QUEUE@", "E:placeholder E:placeholder"},
    {"#SBATCH -A project_2001234 -p youri --mail-user=<ann@example.org>", ""},
    {"#SBATCH --mail-user=<netid>@example.org -o /path/to/log", "W:placeholder W:placeholder"},
    {ONE_NODE "conda activate <environment>", "E:unfilled-blank"},
    {ONE_NODE "./p --in=<file> --fast", "W:unfilled-blank"},
    {ONE_NODE "  File \"run.py\", line 1, in <module>", ""},
    {ONE_NODE "./p <in> <(cat)", ""},
    {ONE_NODE "./p `# first` --in=<file> --fast", "W:unfilled-blank"},
    {ONE_NODE "[[ $l =~ (<a>|<b>) ]] && [[ $l =~ x|<a>|b ]] && [[ $l == @(<a>|<b>) ]]", ""},
    {ONE_NODE "[[ $l =~ (a|b) ]] && ./p <in>", "E:unfilled-blank"},
    {ONE_NODE "./p <in.txt>|out.txt", ""},
    {ONE_NODE "./p <in> | tee", "E:unfilled-blank"},
    {ONE_NODE "./p <in>||true", "E:unfilled-blank"},
    {ONE_NODE "X=${Y:-\"a\n<b>\n\"}", ""},
    {ONE_NODE "{{command}}", "W:unfilled-blank"},
    {ONE_NODE "DATA=/path/to/data", "W:unfilled-blank"},
    {ONE_NODE "cd YOUR_PROJECT_DIR", "W:unfilled-blank"},
    {ONE_NODE "source /home/your_id/env/bin/activate\nKEY=\"<your key>\"", "W:unfilled-blank W:unfilled-blank"},
    {ONE_NODE "YOUR_DIR=/a\nexport YOUR_DIR\ncd $YOUR_DIR/${YOUR_RUN}\nyour_step listen2your_heart", ""},
    {ONE_NODE "./p --lr {{lr}}\n./p --lr=\"{{ run.lr }}\"\nmodule load {{ mpi }}", "W:unfilled-blank W:unfilled-blank W:unfilled-blank"},
    {ONE_NODE "./p -o ${out}/{{name}}.log", "W:unfilled-blank"},
    {ONE_NODE "sed s/{{lr}}/1/ a\n./p '{{q}}' \"Say {{q}}\" {{a,b},c} ${t//{{lr}}/1}\ndocker ps --format {{.ID}}", ""},
    {FLUX "flux run --output={{id}}.{{task.id}} ./p {{tmpdir}}", ""},
    {FLUX "flux run ./p --lr {{lr}}", "W:unfilled-blank"},
    {ONE_NODE "pw.x <scf.in> scf.out\nsort <a >b\necho '<name>' /path/to/x # <name>", ""},
};

#define ROCR "ROCR_VISIBLE_DEVICES=0"
#define HIP "HIP_VISIBLE_DEVICES=1"

static const Case masks[] = {
    {ONE_NODE ROCR " " HIP " ./p", "E:gpu-masks"},
    {ONE_NODE "export " ROCR "\nif a; then " HIP " ./p; fi", "E:gpu-masks"},
    {ONE_NODE "if a; then export " ROCR "; export " HIP "; fi\n./p", "E:gpu-masks"},
    {ONE_NODE "export " ROCR " " HIP "\n./p\nunset HIP_VISIBLE_DEVICES", "E:gpu-masks"},
    {ONE_NODE "export " ROCR "\nf() { " HIP " ./p; }", "W:gpu-masks"},
    {ONE_NODE ROCR " ./p\n" HIP " ./q", ""},
    {ONE_NODE "if a; then export " ROCR "; else export " HIP "; fi\n./p", ""},
    {ONE_NODE "case $1 in a) export " ROCR ";; b) export " HIP ";; esac\n./p", ""},
    {ONE_NODE "a && export " ROCR " || export " HIP "\n./p", ""},
    {ONE_NODE "(export " ROCR "; ./p)\nexport " HIP "\n./q", ""},
    {ONE_NODE "export HIP_VISIBLE_DEVICES=$ROCR_VISIBLE_DEVICES\nunset ROCR_VISIBLE_DEVICES\n./p", ""},
};

static const Case headers[] = {
    {"#SBATCH -J fit_%j", "W:log-name"},
    {"#SBATCH -c 4\nhost=$(srun -n 1 hostname)", ""},
    {"#SBATCH -c 4\nsrun hostname\nsrun ./p", "W:step-settings"},
    {"#SBATCH -c 4\nsrun nvidia-smi -L", ""},
    {"#SBATCH -N 1\n#sbatch -t 5", "E:misspelt-directive"},
    {"#SBATCH -N 1\n#sbatch --startx\n#SBTACH -N 2", "W:misspelt-directive W:misspelt-directive"},
    {"#SBATCH -J 50%", ""},
    {"#PBS -?\na \"\n#PBS -N late\n\"", ""},
    {"HEADER=\"\n#SBATCH -N $n\n#PBS -t $time\n\"", ""},
    {"#SBATCH --mem=4G#SBATCH --output=fit.log", "W:hidden-directive"},
    {"#SBATCH -p a #SBATCH -p b\n#SBATCH -t 5 # or #SBATCH -N 2", ""},
    {"#SBATCH -N 1 -n 1 --ntasks-per-node=2", "W:conflict"},
    {"#SBATCH -N 2 -n 9 --ntasks-per-node=4", "W:conflict"},
    {"#SBATCH -N 3 -n 100 --ntasks-per-node=48", ""},
    {"#SBATCH --image=a --ear=on --uenv=b", "W:plugin-option W:plugin-option W:plugin-option"},
    {"#SBATCH --volume=a:b\n#SBATCH --volume=c:d", "W:plugin-option"},
    {"#SBATCH -t 3:00 # 3 minutes", ""},
    {"#SBATCH --mail-type=END\n#SBATCH --mail-type=FAIL", ""},
    {"#SBATCH -t 9\n# SBATCH -t 5", ""},
    {"#SBATCH -N 1\n# SBATCH -t 5\n# SBATCH -p a", ""},
    {ONE_NODE "sbatch $(realpath $0)", ""},
    {ONE_NODE "if [ -n \"$SLURM_CPUS_PER_TASK\" ]; then n=$SLURM_CPUS_PER_TASK; fi", ""},
};

/* These are checked in the root folder, which has `tmp` and no `absent`. */
static const Case folders[] = {
    {"#SBATCH -J tmp -o %x/%j.out", ""},
    {"#SBATCH -J absent -o %x/%j.out", "W:log-folder"},
    {"#SBATCH -J absent/fit -o %x.out", "W:log-folder"},
    {"#SBATCH -o absent/%u/%j.out", "W:log-folder"},
    {"#SBATCH -o /absent/%j.out", ""},
    {"#SBATCH -o /usr/absent/%j.out", "W:log-folder"},
    {"#SBATCH -D absent -o fit.out", "W:working-folder"},
    {"#SBATCH -o tmp/%u/%j.out", ""},
    {"#SBATCH -a 1-4 -o absent%a/%j.out", "W:log-folder"},
    {"#SBATCH -o tmp/%j/out", "W:log-folder"},
    {"#flux: -N1 --job-name=absent --output={{name}}/out", "W:log-folder"},
    {"#flux: -N1 --output={{id}}/out", "E:log-folder"},
    {ONE_NODE "srun -o absent/%t.out ./p", "W:log-folder"},
    {ONE_NODE "mkdir absent\nsrun -o absent/%t.out ./p", ""},
    {FLUX "flux run --output=absent/{{id}}.out ./p", "W:log-folder"},
};

static const struct {
    const char *before;
    const char *after;
} fixes[] = {
    {SLURM "srun -np 4 --workdir=/a ./p", SLURM "srun -n 4 --chdir=/a ./p"},
    {SLURM "srun \\\n --mem=1.5G --cpus_per_task=1 ./p", SLURM "srun \\\n --mem=1536M --cpus-per-task=1 ./p"},
    {SLURM "srun A=1 B=2 ./p \\ \t\n -v", SLURM "srun env A=1 B=2 ./p \\\n -v"},
    {FLUX "flux mini run --label ./p", FLUX "flux run --label-io ./p"},
    {FLUX "flux run --gpus-per-t=1 ./p", FLUX "flux run --gpus-per-t=1 ./p"},
};
/* clang-format on */

static const char *findings_of(const char *script, const char *folder)
{
    Findings findings = lint_script(script, NULL, folder);
    Strings words = {0};
    for (size_t i = 0; i < findings.count; i++)
        strings_format(&words, "%c:%s", findings.items[i].severity == ERROR ? 'E' : 'W',
                       findings.items[i].rule);
    return strings_join(&words, " ");
}

static void check_cases(const Case *cases, size_t count, const char *folder)
{
    Buffer faults = {0};
    for (size_t i = 0; i < count; i++) {
        const char *found = findings_of(text_format("#!/bin/bash\n%s\n", cases[i].script), folder);
        if (!text_equal(found, cases[i].findings))
            buffer_format(&faults, "\nwanted '%s', got '%s' for:\n%s", cases[i].findings, found,
                          cases[i].script);
    }
    ck_assert_msg(faults.length == 0, "%s", buffer_text(&faults));
}

static const struct {
    const Case *cases;
    size_t count;
} tables[] = {
    {srun_options, COUNT_OF(srun_options)},
    {flux_options, COUNT_OF(flux_options)},
    {sizes, COUNT_OF(sizes)},
    {ranks, COUNT_OF(ranks)},
    {loops, COUNT_OF(loops)},
    {endings, COUNT_OF(endings)},
    {signals, COUNT_OF(signals)},
    {idle_nodes, COUNT_OF(idle_nodes)},
    {variables, COUNT_OF(variables)},
    {continuations, COUNT_OF(continuations)},
    {blanks, COUNT_OF(blanks)},
    {masks, COUNT_OF(masks)},
    {headers, COUNT_OF(headers)},
};

START_TEST(each_script_gets_its_findings)
{
    check_cases(tables[_i].cases, tables[_i].count, NULL);
}
END_TEST

START_TEST(log_patterns_are_expanded_before_their_folder_is_looked_for)
{
    check_cases(folders, COUNT_OF(folders), "/");
}
END_TEST

START_TEST(dash_lacks_module_and_source)
{
    ck_assert_str_eq(findings_of("#!/bin/dash\n" ONE_NODE "module list", NULL), "W:plain-shell");
    ck_assert_str_eq(findings_of("#!/bin/dash\n" ONE_NODE "source a", NULL), "W:plain-shell");
    ck_assert_str_eq(findings_of("#!/bin/dash\n" ONE_NODE ". ./init\nmodule list", NULL), "");
    ck_assert_str_eq(findings_of("#!/bin/sh\n" ONE_NODE "module list", NULL), "");
}
END_TEST

START_TEST(a_launcher_line_is_fixed_where_it_has_one_meaning)
{
    const char *fixed = lint_fix(text_format("#!/bin/bash\n%s", fixes[_i].before), NULL);
    ck_assert_str_eq(fixed + strlen("#!/bin/bash\n"), fixes[_i].after);
}
END_TEST

void add_lint_tests(TCase *tests)
{
    ADD_TABLE(tests, each_script_gets_its_findings, tables);
    tcase_add_test(tests, log_patterns_are_expanded_before_their_folder_is_looked_for);
    tcase_add_test(tests, dash_lacks_module_and_source);
    ADD_TABLE(tests, a_launcher_line_is_fixed_where_it_has_one_meaning, fixes);
}
