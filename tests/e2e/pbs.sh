# shellcheck shell=bash disable=SC2154,SC2016
# PBS scripts: they are named for what they are, and their ports run as PBS would have run them.
# No PBS runs here, so what a test expects is from the sources and manual pages of OpenPBS and Torque.

script() { printf '%s\n' '#!/bin/bash' "$@" >job.pbs; }

# Leaves the port in the file ported.sh, which must pass check.
port() { # MODEL [OPTION...]
    local target=(corona)
    if [ "$1" = vaughan ]; then target=(vaughan-zen2 -A ap_x); fi
    if [ "$1" = gpu ]; then target=(vaughan-arcturus_gpu -A ap_x); fi
    expect 0 hpcgen port --to "${target[@]}" "${@:2}" job.pbs
    printf '%s\n' "$out" >ported.sh
    hpcgen check --site "${target[0]}" ported.sh >"$HOME/.found" || fail "$(<"$HOME/.found")"
}

# Each rank prints its number, the number of ranks, and its arguments.
write_probe() {
    program probe 'echo "${FLUX_TASK_RANK:-$SLURM_PROCID}/${FLUX_JOB_SIZE:-$SLURM_NTASKS} $*" >>"$SEEN"'
}

has_completed() { [ "$(squeue -h -t all -j "$1" -o %T | sort -u)" = COMPLETED ]; }

# Gives the port to the model's own command. Leaves the id in $id, and what the job saw in $seen.
run_port() { # MODEL [OPTION...]
    port "$@"
    export SEEN=$PWD/seen
    : >"$SEEN"
    id=$(
        if [ "$1" = corona ]; then
            use_model corona
            id=$(flux job id --to=f58plain "$(flux batch ported.sh)")
            flux job status "$id" >&2 || exit
        else
            use_model vaughan
            id=$(sbatch --parsable ported.sh)
            eventually 60 has_completed "$id"
        fi
        echo "$id"
    ) || fail "the port failed on $1: $(tail -n 30 ported.sh ./*.[oe]*)"
    seen=$(sort "$SEEN")
}

test_check_and_submit_name_the_scheduler() {
    script '#PBS -l select=2:ncpus=16' ./fit
    expect 1 hpcgen check job.pbs
    has "$out" 'job.pbs:2:1: error: this is a script for PBS' "'hpcgen port --to TARGET'"
    expect 1 hpcgen check --site vaughan-zen2 job.pbs
    has "$out" "'hpcgen port --to vaughan-zen2'"
    expect 1 hpcgen submit vaughan-zen2 -A ap_x --batch job.pbs
    has "$err" 'a script for PBS' 'hpcgen port --to vaughan-zen2 job.pbs'

    script '#BSUB -W 12:00' ./fit
    expect 1 hpcgen check job.pbs
    has "$out" 'a script for LSF'
    lacks "$out" 'hpcgen port'
    expect 2 hpcgen port --to corona job.pbs
    has "$err" 'a script for LSF'
}

test_header_is_mapped() {
    script '#PBS -N fit -q work -r n -h -m ae -M a@b' '#PBS -l select=2:ncpus=16:mpiprocs=4:mem=32gb:model=bro' \
        '#PBS -l walltime=12:00:00 -W depend=afterok:7.server' 'cd $PBS_O_WORKDIR' 'qstat -f $PBS_JOBID'
    port vaughan
    has "$out" --job-name=fit --nodes=2 --ntasks-per-node=4 --cpus-per-task=4 --mem=32G --time=12:00:00 \
        --no-requeue --hold --mail-type=FAIL,END 'cd $SLURM_SUBMIT_DIR'
    has "$err" model=bro afterok:7.server 'job.pbs:6: qstat' 'as with qsub -V'
    lacks "$out" $'\n#PBS' '$HOME'

    port corona
    has "$out" --urgency=hold
    has "$err" '#PBS -q work' 'Flux sends no mail'
    lacks "$err" '-r n' 'left out #PBS -l select'
}

test_what_the_header_leaves_open_is_marked() {
    script '#PBS -l nodes=2:ppn=2 -o logs/a.log' 'cd $PBS_O_WORKDIR' 'mkdir -p logs' 'rm -f logs/*' ./start-all
    mkdir logs
    port corona
    has "$err" 'no walltime' 'make logs before' "job.pbs:5: this may take away the job's own log" 'on the other nodes'
    has "$out" 'export PBS_NODEFILE='

    script '#PBS -N a' 'mpirun -np $(wc -l <$PBS_NODEFILE) ./fit'
    port corona
    has "$err" 'gives no size'
    script '#PBS -l select=2:ncpus=8' 'mpirun ./fit'
    port vaughan
    has "$err" 'job.pbs:3: with no mpiprocs'
    script '#PBS -J 1-4' 'mkdir "${PBS_JOBID%%[*}"'
    port vaughan
    has "$err" "job.pbs:3: PBS's id for a member"
    has "$out" 'export PBS_ARRAY_INDEX=${SLURM_ARRAY_TASK_ID:?}'
    script '#PBS -l select=1:ncpus=1:ngpus=1 -v CUDA_VISIBLE_DEVICES=' ./fit
    port gpu
    has "$err" "would hide the job's own GPUs"
    lacks "$out" 'export CUDA'
}

test_ranks_get_the_cpus_that_their_threads_had() {
    script '#PBS -l nodes=2:ppn=8' 'export OMP_NUM_THREADS=4' 'mpirun -np 4 -npernode 2 ./fit'
    port vaughan
    has "$(grep ^srun ported.sh)" --ntasks=4 --cpus-per-task=4
    script '#PBS -l select=2:ncpus=1,place=scatter:excl' 'mpirun -np 2 -npernode 1 ./fit'
    port vaughan
    has "$(grep ^srun ported.sh)" --ntasks=2 --cpus-per-task=64
    script '#PBS -l select=2:ncpus=8' 'mpirun -np 16 ./fit'
    port vaughan
    has "$(grep '^OMP.* srun' ported.sh)" --ntasks=16 --cpus-per-task=1
    has "$out" 'export OMP_NUM_THREADS=8 ' 'OMP_NUM_THREADS=1 srun'
    script '#PBS -l nodes=1:ppn=4' 'aprun -n $RANKS -N 4 -d 16 ./fit'
    port vaughan
    has "$out" '#SBATCH --cpus-per-task=16'
}

test_a_size_in_old_arithmetic_stays_whole() {
    script '#PBS -l nodes=1:ppn=4' 'mpirun -np $[HALF * 2] ./fit'
    port vaughan
    has "$(grep ^srun ported.sh)" '--ntasks=$[HALF * 2] '
}

test_a_file_as_people_save_it_gives_the_same_port() {
    script '#PBS -V -l nodes=1:ppn=2,walltime=60' 'cd $PBS_O_WORKDIR' ./fit
    port vaughan
    local clean=$out
    did_not_warn job.pbs:

    printf '\xef\xbb\xbf#!/bin/bash\r\n\t#PBS\t-V \\\r\n -l nodes=1:ppn=2,walltime=60\r\ncd $PBS_O_WORKDIR\r\n./fit\r\n' >job.pbs
    port vaughan
    same "$out" "$clean"
    printf '%s\n' '#PBS -V -l nodes=1:ppn=2,walltime=60' 'cd $PBS_O_WORKDIR' ./fit >job.pbs
    port vaughan
    same "$out" "$clean"
}

test_another_language_has_only_its_header_changed() {
    printf '%s\n' '#PBS -S /bin/tcsh -v A=1' 'cat $PBS_NODEFILE' >job.pbs
    port vaughan
    has "$out" $'#!/bin/tcsh\n#SBATCH' 'cat $PBS_NODEFILE'
    has "$err" 'PBS started the job in "$HOME"' 'PBS set A=1' PBS_NODEFILE
    lacks "$out" export
}

test_what_qsub_refuses_is_refused() {
    script '#PBS -l select=${NODES}' ./fit
    expect 1 hpcgen port --to corona job.pbs
    has "$err" 'job.pbs:2:' 'select=${NODES}'
    script 'set -e' '#PBS -l select=2' ./fit
    expect 2 hpcgen port --to corona job.pbs
    has "$err" 'below its first command'
}

node_file_case() { # MODEL
    write_probe
    script '#PBS -N fit' '#PBS -l nodes=2:ppn=2,walltime=5:00' 'cd $PBS_O_WORKDIR' \
        'ranks=$(wc -l < $PBS_NODEFILE)' 'hosts=$(uniq "$PBS_NODEFILE" | wc -l)' \
        'echo "$PBS_JOBID $PBS_NODEFILE"' 'uniq -c $PBS_NODEFILE >&2' \
        'mpirun -np $ranks -machinefile $PBS_NODEFILE ./probe $hosts $(grep -c . $PBS_NODEFILE) $PBS_NP $PBS_NUM_PPN $PBS_JOBNAME'
    run_port "$1"
    same "$seen" "$(printf '%s/4 2 4 4 2 fit\n' 0 1 2 3)"

    # Inside a job of the Flux model, every node has the same name.
    local repeats=$'2\n2'
    if [ "$1" = corona ]; then repeats=4; fi
    same "$(awk '$1 ~ /^[0-9]+$/ { print $1 }' "fit.e$id")" "$repeats"

    local logged file
    read -r logged file <"fit.o$id"
    same "$logged" "$id"
    [[ $file == /* && ! -e $file ]] || fail "the node file '$file' is left behind"
}

test_node_file_on_slurm() { node_file_case vaughan; }
test_node_file_on_flux() { full_only && need flux && node_file_case corona; }

start_case() { # MODEL
    script '#PBS -l select=1:ncpus=3 -j oe -W umask=027' "#PBS -v \"LIST='a,b c',OTHER=1\"" \
        'echo "$PWD $(umask) $NCPUS $(printenv OMP_NUM_THREADS) $(printenv LIST)" >>"$SEEN"' \
        'cat >>"$SEEN" <<END' 'from $PBS_O_WORKDIR' END 'touch "$TMPDIR/x"' 'echo "in $(ls "$TMPDIR")" >>"$SEEN"'
    run_port "$1"
    same "$seen" "$HOME 0027 3 3 a,b c"$'\n'"from $PWD"$'\nin x'
    same "$(echo job.pbs.?*)" "job.pbs.o$id"
}

test_start_on_slurm() { full_only && start_case vaughan; }
test_start_on_flux() { full_only && need flux && start_case corona; }

launcher_case() { # MODEL
    write_probe
    script '#PBS -l select=2:ncpus=4:mpiprocs=2:ompthreads=2' 'cd "$PBS_O_WORKDIR"' \
        'mpiexec ./probe all $OMP_NUM_THREADS' 'pbsdsh -- "$PBS_O_WORKDIR/probe" each' \
        'pbsdsh -c 3 "$PBS_O_WORKDIR/probe" some'
    run_port "$1"
    same "$seen" "$({ printf '%s/4 all 2\n' 0 1 2 3 && printf '%s/4 each\n' 0 1 2 3 && printf '%s/3 some\n' 0 1 2; } | sort)"

    # With no mpiprocs the node file has one line, and the script counts the ranks itself.
    script '#PBS -l select=1:ncpus=4' 'cd "$PBS_O_WORKDIR"' 'mpirun -np $NCPUS ./probe $(wc -l <$PBS_NODEFILE)'
    run_port "$1"
    same "$seen" "$(printf '%s/4 1\n' 0 1 2 3)"

    script '#PBS -l select=3:ncpus=1' 'cd "$PBS_O_WORKDIR"' 'mpirun ./probe $(wc -l <$PBS_NODEFILE)'
    run_port "$1"
    same "$seen" "$(printf '%s/3 3\n' 0 1 2)"
}

test_launchers_on_slurm() { full_only && launcher_case vaughan; }
test_launchers_on_flux() { full_only && need flux && launcher_case corona; }

test_gpus_of_a_chunk() {
    full_only
    script '#PBS -l select=1:ncpus=2:ngpus=2' 'echo "${ROCR_VISIBLE_DEVICES:-$CUDA_VISIBLE_DEVICES}" >>"$SEEN"'
    run_port gpu
    same "$seen" 0,1
}

test_arrays_of_both_kinds() {
    full_only
    script '#PBS -N pro -J 2-6:2 -j oe' 'echo "$PBS_JOBNAME $PBS_ARRAY_INDEX" | tee -a "$SEEN"'
    run_port vaughan
    same "$seen" "$(printf 'pro %s\n' 2 4 6)"
    same "$(<"pro.o$id.4")" 'pro 4'

    mkdir run
    script '#PBS -N old -t 1,3 -o all.log -d run' 'echo "$PBS_JOBNAME $PBS_ARRAYID ${PWD##*/}" | tee -a "$SEEN"'
    run_port vaughan
    same "$seen" $'old-1 1 run\nold-3 3 run'
    same "$(<all.log-3)" 'old-3 3 run'
    [ -e "old.e$id-1" ] || fail "no error log among $(ls)"
}

test_an_array_on_flux_goes_through_submit() {
    full_only
    use_model corona
    export SEEN=$PWD/seen
    script '#PBS -N old -t 1-2 -l walltime=5:00' 'cd $PBS_O_WORKDIR' 'echo "$PBS_JOBNAME $PBS_ARRAYID $PWD" >>"$SEEN"'
    port corona
    has "$err" 'Flux has no arrays'
    run_job corona --array 1-2 --batch ported.sh
    same "$(sort "$SEEN")" "old-1 1 $PWD"$'\n'"old-2 2 $PWD"
}

# sbatch itself obeys #PBS lines, even below a command or in a here-document.
test_lines_that_pbs_did_not_read_stay_unread() {
    full_only
    script '#PBS -N first -j oe' 'echo "$PBS_JOBNAME" >>"$SEEN"' '#PBS -N late' 'cat >>"$SEEN" <<END' '#PBS -N inner' END
    run_port vaughan
    has "$err" 'job.pbs:4: PBS ignored this line'
    same "$seen" $'#PBS -N inner\nfirst'
}
