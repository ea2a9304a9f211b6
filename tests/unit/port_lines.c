/* What `port` makes of a header and a body. Each expected size is worked out from what the old line
 * starts under its own launcher. */
#include "planner.h"

#include "port/port.h"
#include "shell/values.h"

#include <string.h>

typedef struct {
    const char *from;
    const char *to;
    const char *script;
    /* Texts that the port has, and one that it lacks. */
    const char *has[3];
    const char *lacks;
    /* A part of its one mark, beside any about modules; NULL if it has none. */
    const char *mark;
} Case;

#define CORES "kestrel-standard"
#define GPUS "vaughan-arcturus_gpu"
#define THREADS_SITE "bwunicluster-cpu"
#define MPIRUN "cosma-cosma8"
#define CORONA "corona-pbatch"

#define ONE "#SBATCH -n 1\n"
#define TWO "#SBATCH -n 2 -c 1\n"
#define FOUR "#SBATCH -N 1 -n 4 -c 1\n"
#define EACH_GPU "#SBATCH -N 1 -n 8 -c 6 --gpus-per-task=1\n"
#define TWO_BY_FOUR "#SBATCH -N 2 --ntasks-per-node=4\n"

static const Case cases[] = {
    /* Sizes that a line takes from its job. */
    {CORES, CORONA,
     "#SBATCH -N 2 --ntasks-per-node=4 -c 2\nsrun -n $SLURM_NNODES --ntasks-per-node=1 a",
     .has = {"--nodes=2 --ntasks=$HPCGEN_NODES --cores-per-task=2"}},
    {CORES, MPIRUN, "#SBATCH -N 2 -n 8 -c 1\nsrun -n 2 a", .has = {"-np 2 --map-by ppr:1:node a"}},
    {CORES, MPIRUN, "#SBATCH -N 3 -n 9 -c 1\nsrun -n 4 a",
     .has = {"-np 4 --map-by node --rank-by slot a"}},
    {MPIRUN, CORES, "#SBATCH -N 2 -n 8 -c 1\nmpirun -np 2 a",
     .has = {"srun --nodes=1 --ntasks=2", "--kill-on-bad-exit=1"}},
    {CORONA, CORES, "#flux: -N 4\nflux run -n 4 a",
     .has = {"srun --nodes=1 --ntasks=4", "--wait=30"}},
    {CORES, CORONA, "#SBATCH -N 1\nsrun a", .has = {"--ntasks=1 --cores-per-task=48"}},
    {CORES, CORONA, "#SBATCH -N 1\nsrun --exact -n 2 a &\nwait",
     .has = {"--ntasks=2 --cores-per-task=1"}},
    {CORES, CORONA, "#SBATCH -N 2 --ntasks-per-node=2 -c 1\nsrun -N 1 a", .mark = "older releases"},
    {CORES, CORONA, "#SBATCH -n 4 -c 2\nexport SRUN_CPUS_PER_TASK=1\nsrun a",
     .has = {"--cores-per-task=1"}},

    {CORES, CORES, "#SBATCH -N 1 --threads-per-core=1\nmpirun a", .mark = "start one on each"},

    {THREADS_SITE, CORES, "#SBATCH -N 2\nmpirun a", .has = {"srun --nodes=2 --ntasks=4"}},

    /* The header holds every step, and invents nothing. */
    {CORES, MPIRUN, "#SBATCH -N 2\nsrun -n 16 a", .has = {"#SBATCH --ntasks=16"},
     .lacks = "--cpus-per-task"},
    {CORES, MPIRUN, "#SBATCH -N 2\nfor n in 2 8 4; do srun -n $n a; done",
     .has = {"#SBATCH --ntasks=8", "-np $n"}},
    {CORES, MPIRUN, "#SBATCH -N 2\nsrun -n $1 a", .has = {"-np $1", "--oversubscribe"}},
    {CORONA, MPIRUN, "#flux: -N 1\nsize=2\nflux run -n $((size * 2)) a",
     .has = {"#SBATCH --ntasks=4"}},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 4\nsrun -n 8 -c 1 a $SLURM_NTASKS",
     .has = {"#SBATCH --ntasks=8", "\nHPCGEN_TASKS=2 ", "a $HPCGEN_TASKS"}},
    {CORES, CORONA, "#SBATCH -N 2\nfor c in 1 7; do srun -N 1 -n 8 -c $c a; done",
     .mark = "needs 56 CPUs on a node"},

    /* Sizes that are shell text. */
    {CORES, MPIRUN, "#SBATCH -N 1 -n 8 -c 8\nc=4\nsrun -n 8 -c $c a", .has = {"PE=$c"}},
    {MPIRUN, CORONA, "#SBATCH -N 2 -n 4 -c 4\nmpirun --map-by ppr:2:node:PE=${T:-4} a",
     .has = {"--ntasks=4 --cores-per-task=${T:-4}"}, .mark = "fits a node of 48"},
    {CORES, THREADS_SITE, "#SBATCH -N 2 -n 2 -c 4\nsrun -c $1 a", .has = {"-c $(($1 * 2))"},
     .mark = "fits a node"},
    {CORES, THREADS_SITE, "#SBATCH -N 2 -n 2 -c 4\nsrun -c $SLURM_CPUS_PER_TASK a",
     .has = {"#SBATCH --cpus-per-task=8", "-c $SLURM_CPUS_PER_TASK"}},
    {CORES, THREADS_SITE, "#SBATCH -N 2 -n 2 -c 4 --hint=nomultithread\nsrun a",
     .has = {"#SBATCH --cpus-per-task=4", "--hint=nomultithread"}},
    {CORONA, CORES, "#flux: -N 2\nflux run -N $(flux getattr size) a", .lacks = "flux"},
    {CORES, CORES, "#SBATCH -N 2\nsrun -n $SLURM_NTASKS a", .mark = "the header does not give"},

    /* A variable that may hold another number gives the line no size. */
    {CORES, CORONA, TWO_BY_FOUR "[ -n \"$QUICK\" ] && NP=1\nsrun -n ${NP:-8} a",
     .has = {"--ntasks=${NP:-8}"}, .lacks = "--nodes=1", .mark = "fits a node"},
    {CORES, MPIRUN, TWO_BY_FOUR "n=2\n. ./conf.sh\nsrun -n $n a", .has = {"-np $n"},
     .lacks = "ppr:1:node"},
    {CORONA, MPIRUN, "#flux: -N 1\nn=4\n. ./conf.sh\nflux run -n $n a",
     .has = {"#SBATCH --ntasks=4", "--oversubscribe"}, .mark = "conf.sh is not ported"},

    /* The port stops before it relies on an empty variable. */
    {CORES, CORONA, ONE "[ -d r$SLURM_ARRAY_JOB_ID ] || a; rm -r w/$SLURM_ARRAY_JOB_ID",
     .has = {"${SLURM_ARRAY_JOB_ID:?"}, .mark = "no counterpart"},
    {CORES, CORONA, ONE "a ${SLURM_ARRAY_JOB_ID:-0}; rm -r w/$SLURM_ARRAY_JOB_ID",
     .has = {"${SLURM_ARRAY_JOB_ID:?"}, .mark = "no counterpart"},
    {CORES, CORONA, ONE "[ -n \"$SLURM_ARRAY_JOB_ID\" ] && a; rm -r w/$SLURM_ARRAY_JOB_ID",
     .has = {"${SLURM_ARRAY_JOB_ID:?"}, .mark = "no counterpart"},
    {CORES, CORONA, ONE "if [ -n \"$SLURM_ARRAY_JOB_ID\" ]; then a $SLURM_ARRAY_JOB_ID; fi",
     .lacks = ":?", .mark = "no counterpart"},
    {CORES, CORONA, ONE "echo $SLURM_ARRAY_TASK_ID | xargs rm -r", .has = {":?submit this"}},
    {CORES, CORONA, ONE "{ echo $SLURM_ARRAY_TASK_ID; } >list", .has = {":?submit this"}},
    {CORES, CORONA, ONE "echo $SLURM_ARRAY_TASK_ID >&2 || a >log", .lacks = ":?"},
    {CORES, CORONA, ONE ": ${SLURM_ARRAY_TASK_ID:=1}\na $SLURM_ARRAY_TASK_ID", .lacks = ":?"},

    /* Folders that the old site's variables named. */
    {CORES, CORONA, ONE "a $SCRATCH/in\nrm -r $SCRATCH/* \"${SCRATCH}\"",
     .mark = "does not set SCRATCH",
     .has = {"a $SCRATCH/in", "rm -r ${SCRATCH:?}/* \"${SCRATCH:?}\""}},
    {CORES, CORONA, ONE "cd $RUN", .has = {"cd ${RUN:?}"}, .mark = "does not set RUN"},
    {CORES, CORONA, ONE "export WORK=$WORK/a", .mark = "does not set WORK"},
    {CORES, CORONA, ONE "D=d; cd $D/a; rm $HOME/a ${E:-e}/a; a $N", .lacks = ":?"},
    {CORES, CORONA, ONE "rm -r $SCRATCH/$(date +%F)", .mark = "does not set SCRATCH",
     .has = {"rm -r ${SCRATCH:?}/$(date"}},
    {CORES, CORES, ONE "cd $SCRATCH", .lacks = ":?"},

    /* Names that need no `$`. */
    {CORES, CORONA, ONE "a ${f[SLURM_ARRAY_TASK_ID]} ${g:SLURM_NTASKS:1}",
     .has = {"${f[HPCGEN_ARRAY_INDEX]} ${g:HPCGEN_TASKS:1}", ":?submit this"}},
    {CORES, CORONA, ONE "let \"n = SLURM_NTASKS * 2\"", .has = {"n = HPCGEN_TASKS * 2"}},
    {CORES, CORONA, ONE "a <<E\n$((SLURM_NTASKS * 2)) ${#SLURM_NNODES}\nE",
     .has = {"$((HPCGEN_TASKS * 2)) ${#HPCGEN_NODES}"}},
    {CORES, CORONA, ONE "f[SLURM_NTASKS]=1", .mark = "if this SLURM_NTASKS names"},

    /* GPUs. */
    {GPUS, CORONA, "#SBATCH -N 1 -n 2 -c 1 --gres=gpu:2\nsrun a",
     .has = {"--gpus-per-task=1", "mpibind=off"}, .lacks = "gpu-affinity"},
    {GPUS, CORONA, "#SBATCH -N 2 -n 6 -c 2 --gres=gpu:2\nsrun a",
     .has = {"--tasks-per-node=3 --cores=12 --gpus-per-node=2"}},
    {GPUS, CORONA, "#SBATCH -N 2 -n 3 -c 2 --gres=gpu:2\nsrun a",
     .has = {"CUDA_VISIBLE_DEVICES=0,1 "}},
    {CORONA, GPUS, "#flux: -N 2 -n 2 -g 1\nflux run -n 2 -g 1 a",
     .has = {"#SBATCH --gpus-per-node=2", "srun --nodes=1 --ntasks=2"}},
    {CORONA, GPUS, "#flux: -N 1\nflux run -n 2 -g 1 a",
     .has = {"#SBATCH --gpus-per-node=2", "--gpus-per-task=1"}},
    {GPUS, "oci-compute", "#SBATCH -N 1 -n 2 -c 1 --gres=gpu:2 --exclusive\nsrun a",
     .has = {"env CUDA_VISIBLE_DEVICES=0,1 a"}},
    {"frontier-batch", CORES, "#SBATCH -N 1\nsrun a", .mark = "8 GPUs on each node without asking"},

    /* Variables that tasks read. */
    {CORES, CORONA, "#SBATCH -n 2 -c 1\nsrun sh -c 'a $SLURM_PROCID $SLURM_NTASKS $SLURM_JOB_ID'",
     .has = {"'a $FLUX_TASK_RANK $FLUX_JOB_SIZE $HPCGEN_JOB_ID'", "export HPCGEN_JOB_ID="}},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 1\nsrun sh -c \"a \\$SLURM_LOCALID $SLURM_PROCID\"",
     .has = {"a \\$OMPI_COMM_WORLD_LOCAL_RANK $SLURM_PROCID"}},
    {MPIRUN, CORES, "#SBATCH -n 2 -c 1\ncat >a <<'E'\nb $OMPI_COMM_WORLD_RANK\nE\nmpirun a",
     .has = {"b $SLURM_PROCID"}},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 1\nsrun sh -c 'a $SLURM_NODEID'",
     .mark = "the same SLURM_NODEID"},

    {CORES, MPIRUN, TWO "cat >w <<'E'\na $SLURM_NODEID $SLURM_JOB_ID\nE\nsrun w",
     .mark = "SLURM_NODEID is used inside"},
    {MPIRUN, CORES, TWO "cat >w <<'E'\na $OMPI_COMM_WORLD_SIZE\nE\nmpirun w",
     .has = {"a $SLURM_NTASKS"}},
    {CORES, CORONA, TWO "srun grep SLURM_PROCID log", .has = {"grep SLURM_PROCID log"},
     .mark = "write FLUX_TASK_RANK"},
    {CORES, CORONA, TWO "sed -i 's/SLURM_LOCALID/0/' t\nsrun a", .has = {"s/SLURM_LOCALID/0/"},
     .mark = "SLURM_LOCALID is left"},
    {CORES, CORONA, TWO "srun a 'os.environ[\"SLURM_PROCID\"] $((1 + SLURM_PROCID))'",
     .has = {"environ[\"FLUX_TASK_RANK\"] $((1 + FLUX_TASK_RANK))"}},
    {CORES, CORONA, ONE "[[ -v SLURM_JOB_ID ]] && a", .mark = "SLURM_JOB_ID is not set"},
    {CORES, CORONA, TWO "f() { a $SLURM_PROCID >$SLURM_JOB_ID; }\nexport -f f\nsrun bash -c f",
     .has = {"export HPCGEN_JOB_ID=", "a $FLUX_TASK_RANK"}},
    {CORES, CORONA, TWO "f() { a $SLURM_NTASKS; }\nexport -f f\nsrun bash -c f",
     .has = {"export HPCGEN_TASKS=2"}, .mark = "the same SLURM_NTASKS"},
    {CORES, CORONA, TWO "f() { a $SLURM_NODEID; }\nexport -f f\nsrun bash -c f",
     .mark = "the same SLURM_NODEID"},
    {CORES, MPIRUN, TWO "f() { a $SLURM_NODEID; }\nexport -f f\nsrun bash -c f",
     .mark = "the same SLURM_NODEID"},

    /* What a launcher does unasked. */
    {CORES, CORONA, "#SBATCH -n 1\nsrun a.out", .has = {"--env=\"PATH=$PATH:.\""}},
    {CORES, CORONA, "#SBATCH -n 1\nsrun ./a.out", .lacks = "PATH"},
    {CORES, CORONA, "#SBATCH -n 1\nsrun a {{name}}", .mark = "for its own"},
    {MPIRUN, MPIRUN, "#SBATCH -n 2 -c 1 -m cyclic\nsrun a", .mark = "header's --distribution"},
    {MPIRUN, CORES, "#SBATCH -n 2 -c 1\nmpiexec --env A=1 -env B 2 a", .has = {"env A=1 B=2 a"}},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 1\nmpirun -genvlist PATH a", .mark = "--genvlist suits"},

    {MPIRUN, CORES, TWO "mpirun -x A=1 dt=0.1/a", .mark = "for an assignment"},
    {GPUS, "oci-compute", "#SBATCH -N 1 -n 2 -c 1 --gres=gpu:2 --exclusive\nsrun dt=0.1/a",
     .mark = "for an assignment"},
    {"frontier-batch", "oci-compute", "#SBATCH -N 1 --gres=gpu:4\nsrun --ntasks-per-node=8 a",
     .mark = "start one on each"},

    /* Failure, signals and neighbours. */
    {CORES, MPIRUN, TWO "srun a", .has = {"\n# hpcgen note: mpirun ends the other ranks"}},
    {MPIRUN, CORES, TWO "# hpcgen note: old\nmpirun a", .has = {"\n# hpcgen note: when a rank"},
     .lacks = "note: old"},
    {CORONA, CORES, "#flux: -N 2\nflux run -N 2 -n 4 a", .has = {"\n# hpcgen note: when a rank"}},
    {CORES, CORONA, "#SBATCH -n 2 -c 1\nsrun -K -W 60 a",
     .has = {"-o exit-timeout=60 -o exit-on-error"}},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 1\nsrun -K0 a", .mark = "ended at once"},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 1 --signal=USR1@60\nsrun a", .mark = "do not get the signal"},
    {CORONA, CORES, "#flux: -N 1 --signal=USR1@60s\ntrap : USR1\nflux run a",
     .has = {"--signal=USR1@60"}},
    {CORES, CORONA, "#SBATCH -n 2 -c 1\nfor i in 1 2; do srun --overlap a & done\nwait",
     .mark = "waits for the CPUs"},
    {CORES, MPIRUN, "#SBATCH -n 4 -c 1\nsrun -n 2 a &\nwait", .mark = "side by side"},
    {CORES, MPIRUN, "#SBATCH -n 2 -c 1\nsrun a <input", .has = {"--stdin all"}},

    {GPUS, CORONA, "#SBATCH -n 2 -c 1 --gres=gpu:2\nsrun -n 1 --overlap a &\nsrun -n 1 --overlap b",
     .has = {"CUDA_VISIBLE_DEVICES=0,1"}, .lacks = "--gpus-per-task"},

    {CORES, MPIRUN, TWO_BY_FOUR "srun -n 2 --overlap a &\nwait", .mark = "may wait for another"},
    {MPIRUN, CORES, TWO "mpirun a <input", .has = {" --input=0 "}},
    {MPIRUN, CORONA, TWO "b | mpirun a", .has = {" --input=0 "}},
    {CORES, MPIRUN, TWO "srun --input=0 a <input", .lacks = "--stdin"},
    {CORES, CORONA, TWO "srun a <input", .lacks = "--input"},
    {CORES, MPIRUN, TWO "( srun a ) <input", .has = {"--stdin all"}},
    {CORES, MPIRUN, TWO "f() { srun a; }\nb | f", .has = {"--stdin all"}},
    {MPIRUN, CORES, TWO "{ mpirun a; } <input", .has = {" --input=0 "}},
    {CORONA, CORES, "#flux: -n 2\nflux run -n 2 --input=0 a <input", .has = {" --input=0 "}},

    /* Redirections among a launcher's options. */
    {MPIRUN, CORES, TWO "mpirun -np 2 <input a", .has = {" --input=0 ", " <input a"}},
    {CORES, MPIRUN, TWO "srun -l>o.$SLURM_NTASKS -n 2 2>&1 -c 1 a", .mark = "labels each line",
     .has = {" >o.$SLURM_NTASKS  2>&1 a"}},
    {CORES, CORONA, TWO "srun <<E -n 2 a\nb\nE", .has = {" <<E a\nb\nE"}},
    {GPUS, CORONA, TWO "#SBATCH --gres=gpu:2\nCUDA_VISIBLE_DEVICES=1 mpirun a",
     .mark = "flux run replaces the script's CUDA_VISIBLE_DEVICES"},
    {CORES, CORONA, ONE "cd /data\ncd /tmp\ncd /", .mark = "see that /data exists"},
    {CORES, CORONA, ONE "PATH=$PATH:/apps/bin\na $(pwd)/b/c http://d/e/f",
     .mark = "/apps/bin exists"},
    {CORES, CORONA, ONE "export TMPDIR=/local", .mark = "see that /local exists"},
    {GPUS, "kestrel-gpu-h100", ONE "#SBATCH -G 1\na $SLURM_CPUS_ON_NODE",
     .mark = "gives a GPU job"},
    {CORES, CORONA, ONE "a <<E\nload('/apps/b') $(pwd)/c/d\nE", .mark = "/apps/b exists"},
    {CORES, CORONA, TWO "M=$d/mpirun", .mark = "this mpirun is left"},
    {CORES, CORONA, TWO "n=$(($(srun a | wc -l) + 1))", .has = {"$(($(flux run "}},
    {CORES, CORONA, ONE "ssh login1 a", .mark = "ssh reaches its host"},
    {CORES, CORONA, TWO "srun -K a",
     .has = {"from SLURM_PROCID has to read FLUX_TASK_RANK", "the first to exit has failed"}},
    {CORES, CORONA, ONE "bash step", .mark = "step is not ported; see that it needs no SLURM_"},
    {CORES, MPIRUN, TWO "./a.sh\nsrun ./b.sh",
     .mark = "b.sh is not ported; see that it needs no variable of srun's"},
    {CORES, MPIRUN, "#SBATCH -N 4 -n 4 -c 32\nmpirun -n 4 a",
     .has = {"mpirun --bind-to none -n 4 a"}},
    {CORES, MPIRUN, "#SBATCH -N 4 -n 4 -c 32\n\\mpirun -n 4 a\n$(dirname $b)/mpirun -n 4 a",
     .has = {"\\mpirun --bind-to none -n", "$b)/mpirun --bind-to none -n"}},
    {CORES, MPIRUN, "#SBATCH -N 4 -n 4 -c 32\nmpirun -n 4 --mca hwloc_base_binding_policy core a",
     .lacks = "--bind-to"},
    {CORES, MPIRUN,
     "#SBATCH -N 4 -n 4 -c 32\nexport PRTE_MCA_hwloc_default_binding_policy=core\nmpirun -n 4 a",
     .lacks = "--bind-to"},
    {CORES, THREADS_SITE, "#SBATCH -n 2 -c 4\n\\srun a", .has = {"\\srun --"}},
    {CORES, MPIRUN, "#SBATCH -N 4 -n 4 -c 32\nmpirun --bind-to socket a", .lacks = "none"},
    {CORES, MPIRUN, TWO "mpirun a", .has = {"\nmpirun a"}},
    {CORES, MPIRUN, TWO "srun -K a", .has = {"those that it ends, unlike mpirun"}},

    /* Steps that run side by side. */
    {MPIRUN, CORES, FOUR "mpirun -np 2 a &\nmpirun -np 2 b &\nwait", .lacks = "--overlap"},
    {MPIRUN, CORES, FOUR "for i in 1 2; do\nmpirun -np 2 a &\nmpirun -np 2 b &\nwait\ndone",
     .lacks = "--overlap"},
    {MPIRUN, CORES, FOUR "for i in $*; do mpirun -np 2 a & done\nwait", .has = {"--overlap"},
     .mark = "to the same cores"},
    {MPIRUN, CORES, FOUR "f() { mpirun -np 2 a; }\nf &\nf &\nwait", .mark = "to the same cores"},
    {MPIRUN, CORES, FOUR "g() { mpirun -np 2 a; }\nf() { g; }\nf &\nf &\nwait",
     .mark = "to the same cores"},
    {MPIRUN, CORONA, FOUR "mpirun a\nfor i in $*; do mpirun -np 2 b & done\nwait\nmpirun c",
     .has = {"another step has\nfor i"}, .mark = "waits for the CPUs"},

    /* The job's id as a number, and in the name of its log. */
    {CORES, CORONA, ONE "port=$((SLURM_JOB_ID % 1000))",
     .has = {"$((HPCGEN_JOB_NUMBER % 1000))", "% 9999991))"}},
    {CORES, CORONA, ONE "a --seed $SLURM_JOB_ID\necho $SLURM_JOB_ID",
     .has = {"--seed $HPCGEN_JOB_NUMBER", "echo $HPCGEN_JOB_ID", "f58plain"}},
    {CORES, CORONA, ONE "p=${SLURM_JOB_ID: -4}", .has = {"${HPCGEN_JOB_NUMBER: -4}"}},
    {CORES, CORONA, ONE "j=$SLURM_JOB_ID\na $((j + 1))", .has = {"j=$HPCGEN_JOB_NUMBER"}},
    {CORES, CORONA, ONE "j=$SLURM_JOB_ID\na $((j + 1)) r$j", .mark = "no small number"},
    {CORES, CORONA, ONE "a $SLURM_JOB_ID", .has = {"JOB_ID=$(flux job id --to=dec"},
     .mark = "no small number"},
    {CORES, CORONA, ONE "a -s$SLURM_JOB_ID", .mark = "no small number"},
    {CORES, CORONA, ONE "echo $SLURM_JOB_ID/2 | bc", .has = {"$HPCGEN_JOB_NUMBER/2"}},
    {CORES, CORONA, ONE "a $SLURM_JOB_ID $(date)", .mark = "no small number"},
    {CORES, CORONA, ONE "p=$(($(echo $SLURM_JOB_ID) % 7))", .has = {"echo $HPCGEN_JOB_NUMBER"}},
    {CORES, CORONA, ONE "p=$(bc <<<\"$SLURM_JOB_ID % 7\")", .has = {"$HPCGEN_JOB_NUMBER % 7"}},
    {CORES, CORONA, ONE "n=$(($(wc -l <hosts.$SLURM_JOB_ID) * 2))", .lacks = "JOB_NUMBER"},
    {CORES, CORONA, ONE "n=$(expr $(ls $SLURM_JOB_ID | wc -l) + 1)", .lacks = "JOB_NUMBER"},
    {CORES, CORONA, ONE "j=$SLURM_JOB_ID; let n++\nmkdir $j", .lacks = "JOB_NUMBER"},
    {CORES, CORONA, ONE "mpirun -x SEED=$SLURM_JOB_ID a", .mark = "no small number",
     .has = {"HPCGEN_JOB_ID=$(flux job id --to=dec", "SEED=$HPCGEN_JOB_ID"}},
    {CORES, CORONA, ONE "srun bash -c 'a --seed $SLURM_JOB_ID'", .mark = "no small number"},
    {CORES, CORONA, ONE "cat >in <<E\nrng = $SLURM_JOB_ID\nE", .has = {"= $HPCGEN_JOB_NUMBER"}},
    {CORES, CORONA, ONE "export RUN=$SLURM_JOB_ID", .has = {"--to=dec", "19 digits"}},
    {CORES, CORONA, ONE "mkdir r$SLURM_JOB_ID-$((1 + 1))", .lacks = "--to=dec"},
    {CORES, CORONA, ONE "a --seed=$SLURM_JOB_ID\ncat r$SLURM_JOB_ID", .mark = "no longer the id"},
    {CORES, CORONA, ONE "cp slurm-$SLURM_JOB_ID.out $((SLURM_JOB_ID % 2))",
     .has = {"--output=slurm-{{id.f58plain}}.out", "slurm-$HPCGEN_JOB_ID.out",
             "JOB_ID=$(flux job id --to=f58plain"}},
    {CORES, CORONA, ONE "#SBATCH -o a-%j.log\nj=$SLURM_JOB_ID\ncat a-$j.log",
     .has = {"JOB_ID=$(flux job id --to=f58plain"}, .mark = "no small number"},
    {CORES, CORONA, ONE "# slurm-$ID.out\nslurm-tool", .lacks = "--output"},
    {CORONA, CORES, "#flux: -N 1\ntail flux-*.out", .has = {"--output=flux-%j.out"}},
    {CORONA, CORONA, "#flux: -N 1 --output=a-{{id.dec}}\na", .has = {"a-{{id.dec}}"}},

    /* A step's folder, and the labels of its output. */
    {CORES, CORONA, ONE "srun --chdir=d -o log a",
     .has = {"--cwd=\"$PWD\"/d --output=\"$PWD\"/log"}},
    {MPIRUN, CORONA, TWO "mpirun -wdir \"$d\" ./a", .has = {"--cwd=\"$(realpath -ms -- \"$d\")\""}},
    {MPIRUN, CORES, TWO "mpirun -wdir ~/d ./a", .has = {"--chdir=\"$HOME\"/d"}},
    {CORONA, CORES, "#flux: -N 1\nflux run --cwd=d a", .mark = "if d is relative"},
    {CORES, MPIRUN, TWO "srun -l a | sort", .mark = "such as '[1,0]<stdout>:'"},
    {CORES, MPIRUN, TWO "srun -l a", .has = {"note: mpirun labels"}},
    {CORES, CORONA, TWO "srun -l a | sort", .lacks = "labels"},
    {CORES, CORONA, "#SBATCH -n 11 -c 1\nx=$(srun -l a)", .mark = "labels each line"},

    /* The scheduler's variables, where the script sets them. */
    {CORES, CORONA, ONE "export SLURM_NTASKS=4\na $SLURM_NTASKS",
     .has = {"export SLURM_NTASKS=4\na $SLURM_NTASKS"}},
    {CORES, CORONA, TWO "export SLURM_NTASKS=$((SLURM_NTASKS / 2))", .mark = "does not get it"},
    {CORES, CORONA, ONE "SLURM_JOB_NAME=b\na", .has = {"export SLURM_JOB_NAME\nSLURM_JOB_NAME=b"}},
    {CORES, CORONA, TWO "SLURM_NTASKS=1 a", .has = {"HPCGEN_TASKS=1 SLURM_NTASKS=1 a"}},
    {CORES, GPUS, "#SBATCH -N 1 -G 1\nexport SLURM_NTASKS=2\nsrun a\nsrun -n 4 b",
     .lacks = "--ntasks=1 ", .mark = "same number of tasks"},

    /* Variables that an option adds. The job's value wins over the step's. */
    {CORES, CORONA, ONE "#SBATCH --export=ALL,A=1,B=/old/b\na",
     .has = {"export A=1\nexport B=/old/b"}, .mark = "see that /old/b exists"},
    {CORES, CORONA, ONE "srun --export=ALL,A=1 ./a", .has = {"env A=\"${A-1}\" ./a"}},
    {CORES, CORONA, ONE "A=2\nsrun --export=ALL,A=1 ./a", .mark = "left out"},
    {CORES, CORONA, ONE "srun --export=A=1 ./a", .mark = "left out"},

    /* Corona's pinning of threads. */
    {GPUS, CORONA, EACH_GPU "srun a",
     .has = {"\nOMP_PLACES=${OMP_PLACES-threads} OMP_PROC_BIND=${OMP_PROC_BIND-spread} flux run"}},
    {GPUS, CORONA, EACH_GPU "export OMP_PROC_BIND=close\nsrun a", .lacks = "OMP_PLACES"},
    {GPUS, CORONA, EACH_GPU "srun python a.py", .lacks = "OMP_PLACES"},
    {CORONA, CORES, "#flux: -N 1\nflux run -o mpibind=omp_places,omp_proc_bind a",
     .lacks = "mpibind"},

    /* Other launchers, and lines that cannot be read. */
    {MPIRUN, CORES, "#SBATCH -N 2 -n 8 -c 1\nibrun a", .has = {"srun --nodes=2 --ntasks=8"}},
    {MPIRUN, CORES, "#SBATCH -N 2\naprun -n 8 -N 4 -d 2 a",
     .has = {"--nodes=2 --ntasks=8 --cpus-per-task=2"}},
    {CORES, MPIRUN, "#SBATCH -N 2 -n 8 -c 1\nmpiexec -n 4 --ppn 2 a",
     .has = {"--map-by ppr:2:node"}},
    {CORONA, CORES, "#flux: -N 1\nflux submit a", .mark = "write 'flux run ... &'"},
    {CORONA, CORES, "#flux: -N 1\nflux run --cores=2 --tasks-per-core=2 a", .mark = "line is left"},
    {MPIRUN, CORES, "#SBATCH -N 2\njsrun -n 2 a", .mark = "this jsrun is left"},
    {MPIRUN, CORES, TWO "mpirun.actual -n 2 a", .mark = "if mpirun.actual starts tasks"},
    {MPIRUN, CORES, TWO "$RUN -np 2 a\ncp -np a b", .mark = "if $RUN starts tasks"},
    {CORES, CORONA, TWO "prun a\n./run\nrun() { a; }\nrun", .mark = "if prun starts tasks"},
    {CORES, CORONA, ONE "snakemake --profile p", .mark = "configure it for Flux"},
    {CORES, CORONA, TWO "function f { srun a; }", .has = {"{ flux run "}},
    {MPIRUN, CORONA, "#SBATCH -N 2\nnsys profile mpirun a", .mark = "this mpirun is left"},
    {CORES, CORONA, "#SBATCH -n 2 -c 1\nmore='-n 1'\nsrun $more a", .mark = "this line is left"},
    {CORES, MPIRUN, TWO_BY_FOUR "more='-n 2'\nsrun $more ./a", .mark = "this line is left"},
    {MPIRUN, CORES, TWO "mpirun -np 2 -machinefile h a",
     .mark = "left out the launcher's option -machinefile h; see that the ranks"},
    {CORES, CORONA, TWO "A=(-n 1)\nsrun \"${A[@]}\" a", .mark = "may hold options"},
    {CORES, MPIRUN, TWO "step() { srun \"$@\"; }", .mark = "may hold options"},
    {CORES, CORONA, TWO "X=${X:---label}\nsrun $X a", .mark = "may hold options"},
    {CORES, CORONA, TWO "X=$HOME/a\nY=\"$X -v\"\nsrun $Y", .has = {"flux run"}},
    {CORES, CORONA, "#SBATCH -n 2 -c 1\nSLURM_HINT=x srun a", .mark = "sets SLURM_HINT"},
    {CORES, CORONA, "#SBATCH -n 1\ntrap 'scontrol requeue 1' TERM",
     .mark = "scontrol is the other"},
};

#define PBS "#PBS -V -N j -l walltime=1:00\n#PBS -l "
#define EIGHT_RANKS PBS "select=1:ncpus=8:mpiprocs=8\n"
#define SERIAL PBS "select=1:ncpus=1\n"
#define OWN_TMPDIR "export TMPDIR=\"$HPCGEN_TMPDIR\""

static const Case pbs_cases[] = {
    {NULL, CORES, SERIAL "export TMPDIR=$TMPDIR\ncd $TMPDIR", .has = {OWN_TMPDIR}},
    {NULL, CORES, SERIAL "TMPDIR=${TMPDIR:-/tmp}", .has = {OWN_TMPDIR}},
    {NULL, CORES, SERIAL "if a; then TMPDIR=t; fi\ncd $TMPDIR", .has = {OWN_TMPDIR}},
    {NULL, CORES, SERIAL "TMPDIR=t\ncd $TMPDIR", .lacks = OWN_TMPDIR},
    {NULL, CORES, SERIAL "trap a EXIT\ncd $TMPDIR", .mark = "own trap"},

    /* Threads. */
    {NULL, CORES, EIGHT_RANKS "OMP_NUM_THREADS=3 mpirun -np 2 a", .has = {"--cpus-per-task=3 "}},
    {NULL, CORES, EIGHT_RANKS "mpirun -np 2 -x OMP_NUM_THREADS=3 a", .has = {"--cpus-per-task=3 "}},
    {NULL, CORES, EIGHT_RANKS "mpirun -np 2 -genv OMP_NUM_THREADS 3 a",
     .has = {"--cpus-per-task=3 "}},
    {NULL, CORES, EIGHT_RANKS "mpirun -np 2 a --threads 4", .has = {"--cpus-per-task=4 "}},
    {NULL, CORES, EIGHT_RANKS "./mesh\nmpirun -np 2 a\ntime mpirun b\nmpirun -np 1 c",
     .has = {"export OMP_NUM_THREADS=8 ", "\nOMP_NUM_THREADS=4 srun",
             "time env OMP_NUM_THREADS=1 srun"},
     .lacks = "=8 srun"},
    {NULL, CORES, EIGHT_RANKS "mpirun a\nexport OMP_NUM_THREADS=2\nmpirun -np 4 b",
     .has = {"\nOMP_NUM_THREADS=1 srun", "=2\nsrun"}},
    {NULL, CORES, EIGHT_RANKS "mpirun -np 2 a &\nwait", .mark = "had 8 threads, and now has 1"},
    {NULL, CORES, EIGHT_RANKS ". conf\nmpirun a", .has = {"\nsrun"}, .mark = "conf is not ported"},
    {NULL, CORONA, SERIAL "a --seed ${PBS_JOBID%%.*}", .has = {"--seed ${HPCGEN_JOB_NUMBER%%.*}"}},
    {NULL, CORES, EIGHT_RANKS "export OMP_NUM_THREADS=1\n./prepare\nmpirun a",
     .has = {"--ntasks=8 --cpus-per-task=1 "}},

    /* Variables of the header. */
    {NULL, CORES, EIGHT_RANKS "#PBS -v N=4 -v N=2\nmpirun -np ${N:-8} a",
     .has = {"--ntasks=${N:-8} --ntasks-per-node=${N:-8} --cpus-per-task=4 "}},
    {NULL, CORES, PBS "nodes=1:ppn=8 -v OMP_NUM_THREADS=3\nmpirun -np 2 a",
     .has = {"--cpus-per-task=3 "}},

    {NULL, CORES, SERIAL "#PBS -v LIB=/apps/lib", .mark = "/apps/lib exists"},
    {NULL, CORES, SERIAL "#PBS -v DOCKER_IMAGE=a", .mark = "in a container"},

    /* What the queue may have given. */
    {NULL, CORES, SERIAL "nvidia-smi", .mark = "may have brought a GPU"},
    {NULL, CORES, PBS "mem=1gb\na", .mark = "gives no size"},

    /* The node file. */
    {NULL, CORES, EIGHT_RANKS "PBS_NODEFILE=h\nmpirun a", .mark = "may change PBS_NODEFILE"},
    {NULL, CORES, EIGHT_RANKS "mv h $PBS_NODEFILE\nmpirun a", .mark = "may change"},
    {NULL, CORES, EIGHT_RANKS "cp h $PBS_NODEFILE\nmpirun a", .mark = "may change"},
    {NULL, CORES, EIGHT_RANKS "sed -i 1d $PBS_NODEFILE\nmpirun a", .mark = "may change"},
    {NULL, CORES, EIGHT_RANKS "echo h >>\"$PBS_NODEFILE\"\nmpirun a", .mark = "may change"},
    {NULL, CORES, EIGHT_RANKS "echo PBS_NODEFILE is $(cat $PBS_NODEFILE)\nmpirun a",
     .has = {"--ntasks=8"}},
    {NULL, CORES, EIGHT_RANKS "f=$PBS_NODEFILE\nmpirun a", .mark = "may change"},
    {NULL, CORES, EIGHT_RANKS "sort -uo $PBS_NODEFILE h\nn=$(wc -l <$PBS_NODEFILE)",
     .has = {"n=$(wc -l <$PBS_NODEFILE)"}},
    {NULL, CORES,
     EIGHT_RANKS "cp $PBS_NODEFILE h # $PBS_NODEFILE\nsort -u $PBS_NODEFILE >u\n"
                 "mpirun -np $(wc -l <$PBS_NODEFILE) -f $PBS_NODEFILE a",
     .has = {"--ntasks=$"}, .lacks = "wc"},
    {NULL, CORES, EIGHT_RANKS "n=$(cat $PBS_NODEFILE $PBS_NODEFILE | wc -l)",
     .has = {"$(cat $PBS_NODEFILE $PBS_NODEFILE | wc -l)", "export PBS_NODEFILE="}},

    /* Other scripts, and the job's own log. */
    {NULL, CORES, SERIAL "./step.sh", .mark = "./step.sh is not ported"},
    {NULL, CORES, SERIAL ". conf\nsource venv/bin/activate", .mark = "conf is not ported"},
    {NULL, CORES, EIGHT_RANKS "mpirun bash -e step", .mark = "step is not ported"},
    {NULL, CORES, SERIAL "rm -f $PBS_O_WORKDIR/*", .mark = "own log"},
    {NULL, CORES, SERIAL "#PBS -o logs/a.out\nmkdir -p logs/", .mark = "make logs before"},
    {NULL, CORES, SERIAL "#PBS -N a/b", .mark = "puts its log in a folder"},
    {NULL, CORES, SERIAL "rm $PBS_JOBNAME.o$id $file $a.txt", .mark = "own log"},
    {NULL, CORES, SERIAL "rm $file $a.txt", .lacks = "own log"},
    {NULL, CORES, SERIAL "torque-launch list", .mark = "works without PBS"},
    {NULL, CORES, SERIAL "mv *.o* old\nmv a .", .mark = "own log"},
    {NULL, CORES, SERIAL "rm j.o*", .mark = "own log"},
    {NULL, CORES, SERIAL "find . -type f -delete", .mark = "own log"},
    {NULL, CORES, SERIAL "#PBS -o logs/a.out\nd=./logs\nrm -r $d/", .mark = "own log"},
    {NULL, CORES, SERIAL "rm -r *.o build/* $TMPDIR/*", .lacks = "own log"},
};

static bool try_case(const Case *row, Ported *ported, Error *error)
{
    Target from = row->from ? planner_target(row->from) : (Target){0};
    Target to = planner_target(row->to);

    Config config = {0};
    Request options = request_empty();
    options.time = 5;
    options.account = text_equal(row->to, MPIRUN) ? "dp004" : "ap_x";

    Porting porting = {.text = text_format("#!/bin/bash\n%s\n", row->script),
                       .path = "job.sh",
                       .from = row->from ? &from : NULL,
                       .to = {.target = &to, .config = &config},
                       .options = &options};
    return port_script(&porting, ported, error);
}

static void check_case(const Case *row)
{
    Ported ported;
    Error error;
    ck_assert_msg(try_case(row, &ported, &error), "%s", error.message);

    for (size_t i = 0; i < COUNT_OF(row->has) && row->has[i]; i++)
        ck_assert_msg(strstr(ported.script, row->has[i]), "no '%s' in %s", row->has[i],
                      ported.script);
    ck_assert_msg(!row->lacks || !strstr(ported.script, row->lacks), "%s", ported.script);

    size_t marks = 0;
    for (size_t i = 0; i < ported.remarks.count; i++) {
        const char *remark = ported.remarks.items[i];
        if (strstr(remark, "module load"))
            continue;

        ck_assert_msg(row->mark && strstr(remark, row->mark), "%s", ported.script);
        marks++;
    }
    ck_assert_msg(marks == (row->mark ? 1 : 0), "%s", ported.script);
}

START_TEST(a_port_starts_the_same_or_is_marked)
{
    check_case(&cases[_i]);
}
END_TEST

START_TEST(a_port_from_pbs_does_too)
{
    check_case(&pbs_cases[_i]);
}
END_TEST

START_TEST(an_error_in_the_body_has_the_sources_place)
{
    Case row = {.to = CORES, .script = EIGHT_RANKS "mpirun a <input>"};
    Ported ported;
    Error error;
    ck_assert(!try_case(&row, &ported, &error));
    ck_assert_contains(error.message, "job.sh:4:10: <input> is a placeholder");
}
END_TEST

static const struct {
    const char *script;
    const char *word;
    Number value;
} numbers[] = {
    {"a=4", "$a", 4},
    {"export a=4; b=$((a * (3 + 2) / 2))", "${b}", 10},
    {"a=4", "$[a-1]", 3},
    {"a=4", "a", UNSET},
    {"a=4", "${a}0", UNSET},
    {"a=4; a=5", "$a", UNSET},
    {"a=$a", "$a", UNSET},
    {"[ -n \"$a\" ] || a=4", "$a", UNSET},
    {"a=4; ((a++))", "$a", UNSET},
    {"a=4; a+=1", "$a", UNSET},
    {"a=4; read a", "$a", UNSET},
    {"a=4 ./prog", "$a", UNSET},
    {"b && a=4", "${a:-8}", UNSET},
    {"f() { local a=4; }", "$a", UNSET},
    {"(a=4)", "$a", UNSET},
    {"a=4; . ./conf", "$a", UNSET},
    {"f() { eval $b; }; a=4; f", "$a", UNSET},
    {". ./conf; a=4; source venv/bin/activate", "$a", 4},
    {"a=4; printf -v a 5", "$a", UNSET},
    {"a=4; mapfile a", "$a", UNSET},
    {"a=4; a[0]=5", "$a", UNSET},
    {"a=4; : $((a <<= 2))", "$a", UNSET},
    {"a=4; ((a <= 2))", "$a", 4},
    {"a=4; let ++a", "$a", UNSET},
    {"a=4; let 'b=1, a=8'", "$a", UNSET},
    {"a=4; let \"b = a * 2\"", "$a", 4},
    {"a=4; (( ++ a ))", "$a", UNSET},
    {"a=4; for ((a = 1; ; )) do b; done", "$a", UNSET},
    {"a=4; for ((i = 1; ; )) do a=5; done", "$a", UNSET},
    {"a=4; for i do a=5; done", "$a", UNSET},
    {"a=4; b[a++]=1", "$a", UNSET},
    {"a=4; echo ${b[a++]}", "$a", UNSET},
    {"a=4; echo ${b:a--}", "$a", UNSET},
    {"a=4; [[ a++ -gt 1 ]]", "$a", UNSET},
    {"a=4; a+=/b/c", "$a", UNSET},
    {"a=4; read -raa", "$a", UNSET},
    {"a=4; read -r b", "$a", 4},
    {"a=4; builtin read a", "$a", UNSET},
    {"a=4; trap 'a=5' USR1", "$a", UNSET},
    {"a=4; trap 'rm $a ${a}' EXIT", "$a", 4},
    {"a=4; function f { a=5; }", "$a", UNSET},
    {"a=4; f() { local a; }", "$a", UNSET},
    {"a=4; f() { b $a; }; a=5 f", "$a", UNSET},
    {"a=4; a=5 b; export a; b -a --a=$a \"a = $a\" ${c[a]}", "$a", 4},
    {"declare -n b=a; a=4; b=5", "$a", UNSET},
    {"a=4; export $(cat .env)", "$a", UNSET},
    {"a=4; declare \"$b=5\"", "$a", UNSET},
    {"a=4; read \"$b\"", "$a", UNSET},
    {"a=4; printf -v \"$b\" 5", "$a", UNSET},
    {"a=4; let $b", "$a", UNSET},
    {"a=4; ((${b} += 1))", "$a", UNSET},
    {"((empty = 2))", "${empty:-3}", UNSET},
    {"a=010", "$((a))", UNSET},
    {"a=0", "$((4 / a))", UNSET},
    {"a=$((empty * 2))", "$a", VALUE_EMPTY},
    {"", "${empty:-3}", 3},
    {"", "${other:-3}", UNSET},
};

static Number only_empty(const void *context, const char *name)
{
    (void)context;
    return text_equal(name, "empty") ? VALUE_EMPTY : UNSET;
}

START_TEST(shell_text_gives_a_number_only_if_that_is_sure)
{
    ShellScan scan = scan_script(numbers[_i].script);
    ShellValues values = values_find(numbers[_i].script, &scan, (Strings){0});
    Evaluation evaluation = {.values = &values, .given = only_empty, .choice = UNSET};
    ck_assert_int_eq(values_evaluate(&evaluation, numbers[_i].word), numbers[_i].value);
}
END_TEST

void add_port_line_tests(TCase *tests)
{
    ADD_TABLE(tests, a_port_starts_the_same_or_is_marked, cases);
    ADD_TABLE(tests, a_port_from_pbs_does_too, pbs_cases);
    tcase_add_test(tests, an_error_in_the_body_has_the_sources_place);
    ADD_TABLE(tests, shell_text_gives_a_number_only_if_that_is_sure, numbers);
}
