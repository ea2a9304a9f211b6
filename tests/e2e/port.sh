# shellcheck shell=bash disable=SC2154,SC2016,SC1003
# hpcgen port.

script() { printf '%s\n' '#!/bin/bash' "$@" >job.sh; }

# Leaves the port in the file ported.sh, which must pass check.
port() { # TARGET ARGUMENTS...
    expect 0 hpcgen port --to "$@"
    printf '%s\n' "$out" >ported.sh
    hpcgen check --site "$1" ported.sh >"$HOME/.found" || fail "$(<"$HOME/.found")"
}

# Each rank prints its number, the number of ranks, how many GPUs it sees, and its arguments.
write_probe() {
    program probe 'mask=${ROCR_VISIBLE_DEVICES:-${CUDA_VISIBLE_DEVICES:--1}}
gpus=$(tr , "\n" <<<"$mask" | grep -vc -- -1)
echo "${OMPI_COMM_WORLD_RANK:-${FLUX_TASK_RANK:-$SLURM_PROCID}}/${OMPI_COMM_WORLD_SIZE:-${FLUX_JOB_SIZE:-$SLURM_NTASKS}}" \
    "gpus=$gpus ${SETTING-} $*" >>"$SEEN"'
}

# Gives the script to the model's own command, and leaves what the ranks saw in $seen.
run_on() { # MODEL FILE
    export SEEN=$PWD/seen
    : >"$SEEN"
    (
        use_model "$1"
        if [ "$1" = corona ]; then
            flux job status "$(flux batch "$2")"
        else
            id=$(sbatch --parsable "$2")
            eventually 30 has_completed "$id"
        fi
    ) || fail "$2 failed on $1: $(cat "$2" ./*.out)"
    seen=$(sort "$SEEN")
}

has_completed() { [ "$(squeue -h -t all -j "$1" -o %T)" = COMPLETED ]; }

test_slurm_to_flux_ranks_see_the_same() {
    need flux
    write_probe
    script '#SBATCH -A ap_x -p arcturus_gpu -N 2 --ntasks-per-node=2 --gpus-per-task=1 -c 4 -t 5 -J name' \
        'cd "$SLURM_SUBMIT_DIR"' 'srun -c "$SLURM_CPUS_PER_TASK" \' \
        '    ./probe "$SLURM_JOB_NAME" $SLURM_NNODES $((SLURM_NTASKS * SLURM_CPUS_PER_TASK))' \
        'srun -N1 -n1 probe "$(scontrol show hostnames "$SLURM_JOB_NODELIST" | wc -l)" alone'
    run_on vaughan job.sh
    local original=$seen
    has "$original" '3/4 gpus=1  name 2 16' '0/1 gpus=1  2 alone'
    port corona --from vaughan job.sh
    run_on corona ported.sh
    same "$seen" "$original"
}

test_flux_to_slurm_ranks_see_the_same() {
    need flux
    write_probe
    script '#flux: -N 2' '#flux: -t 5m' \
        'flux run -N2 -n4 -g1 -c2 -o gpu-affinity=per-task --env=SETTING=on ./probe "$(flux getattr size)"'
    run_on corona job.sh
    local original=$seen
    has "$original" '3/4 gpus=1 on 2'
    port vaughan-arcturus_gpu --from corona -A ap_x job.sh
    run_on vaughan ported.sh
    same "$seen" "$original"
}

test_slurm_to_slurm_ranks_see_the_same() {
    use_mpi
    write_probe
    script '#SBATCH -N 2 --ntasks-per-node=2 --gres=gpu:MI300X:2 -c 4 -t 5' \
        'mpirun -np $SLURM_NTASKS --map-by ppr:2:node --bind-to none -x SETTING="a b" ./probe $SLURM_NNODES'
    run_on oci job.sh
    local original=$seen
    has "$original" '3/4 gpus=2 a b 2'
    port vaughan-arcturus_gpu --from oci -A ap_x job.sh
    has "$out" --gpus-per-node=2 --cpus-per-task=2 'srun '
    has "$err" 'srun may fail with the status of those that it ends'
    run_on vaughan ported.sh
    same "$seen" "$original"
}

test_mpirun_with_no_count_fills_whole_nodes() {
    use_mpi
    write_probe
    script '#SBATCH --exclusive -N 2 -c 96 -t 5' 'mpirun ./probe'
    run_on oci job.sh
    has "$seen" '3/4 '
    port vaughan-zen2 -A ap_x --from oci job.sh
    has "$out" --ntasks-per-node=1 'here that is 1'
    port bwunicluster-cpu --from oci job.sh
    has "$out" --ntasks=4 --cpus-per-task=96
    lacks "$out" filled
}

# The request that the file's header makes, as directives in hpcgen's own form.
request() {
    grep '^#' "$2" >header.sh
    hpcgen script "$1" --batch header.sh -J same 2>/dev/null | grep -E '^#(SBATCH|flux:)' | sort
}

there_and_back() { # HOME TARGET [OPTION...]
    port "$2" --from "$1" "${@:3}" job.sh
    mv ported.sh there.sh
    port "$1" --from "$2" there.sh
    same "$(request "$1" ported.sh)" "$(request "$1" job.sh)"
}

test_there_and_back_gives_the_same_request() {
    script '#SBATCH -A ap_x -N 2 -n 8 -c 4 -t 90 --mem=8G -J "a b" -o %x-%j.log --mail-user=a@b --mail-type=END' \
        '#SBATCH -q long -C fast --requeue --signal=B:USR1@45 --open-mode=append' 'module load gcc' \
        'for host in $(scontrol show hostnames); do srun -c 4 ./prog $SLURM_JOB_ID "$host"; done'
    there_and_back vaughan-zen2 corona
    lacks "$out" HPCGEN_ flux corona dropped
    same "$(grep -c 'hpcgen port:' ported.sh)" 1
    has "$out" "'module avail' on vaughan" '$(scontrol show hostnames)' './prog $SLURM_JOB_ID'
    there_and_back vaughan-zen2 bwunicluster-cpu
    script '#SBATCH -p mi300x -A do018 -N 1 -n 3 -c 2 -G 4 -t 60' 'mpirun -np 3 ./prog'
    there_and_back cosma-mi300x corona
    there_and_back cosma-mi300x oci
    script '#flux: -N 2 -n 4 -c 6 -g 1 -t 30m -B bank --setattr=thp=always' 'flux run -N 2 -n 4 -c 6 -g 1 ./prog'
    port vaughan-arcturus_gpu --from corona -A ap_x job.sh
    mv ported.sh there.sh
    port corona --from vaughan there.sh
    has "$out" --nodes=2 --nslots=4 --cores-per-slot=6 --gpus-per-slot=1 --time-limit=30m '#flux: --bank=bank' \
        '#flux: --setattr=thp=always'
    lacks "$out" --mem 'hpcgen port'
}

test_header_is_mapped() {
    script '#SBATCH -p cosma8 -A dp004 -N 2 -t 1-0 # two nodes' '#SBATCH -o out/%x.%j -d afterok:7' './prog'
    port bwunicluster-cpu --from cosma job.sh
    has "$out" --partition=cpu --exclusive --time=1-00:00:00 '# two nodes' '--output=out/%x.%j'
    has "$err" 'dropped #SBATCH --account=dp004 # it belongs to cosma' 'dropped #SBATCH --dependency=afterok:7'
    script '#SBATCH -n 4 -J x -o %x.%j -a 1-3 --mail-type=END' 'srun ./prog $SLURM_ARRAY_TASK_ID'
    port corona job.sh
    has "$out" '--output={{name}}.{{id.f58plain}}' --cores-per-slot=1 HPCGEN_ARRAY_INDEX
    has "$err" 'Flux has no arrays' 'Flux sends no mail'
}

test_flux_tasks_come_from_its_launcher_lines() {
    script '#flux: -N 2' 'flux run -N2 -n16 -g1 ./prog'
    port oci --from corona job.sh
    has "$out" --ntasks=16 --gpus-per-node=8 'mpirun -np 16'
    script '#flux: -N 2' 'flux run -N2 -n96 ./prog'
    port vaughan-zen2 --from corona -A ap_x job.sh
    has "$out" '#SBATCH --ntasks=96' --exclusive 'srun --nodes=2 --ntasks=96 --cpus-per-task=1 --wait=30 --export=ALL ./prog'
    lacks "$out" gpu
}

test_launcher_options() {
    script '#SBATCH -N 2 -n 4 --gpus-per-node=2' 'srun -lN1 -n1 --gres=gpu:1 --cpu-bind=ldoms ./one' \
        'mpirun -n 4 -genv A "b c" -x PATH --mca btl self --wdir /tmp ./two' 'mpirun --strange ./three four' \
        'mpirun -n 1 ./five : -n 3 ./six' 'timeout 5 srun ./seven' 'run="srun -n 2"'
    port corona job.sh
    has "$out" '--label-io ./one' '--cwd=/tmp env A="b c" OMPI_MCA_btl=self ./two' $'\nmpirun --strange ./three four' \
        $'\nmpirun -n 1 ./five : -n 3 ./six' 'timeout 5 flux run --nodes=2 --ntasks=4'
    has "$err" "job.sh:3: left out the launcher's option --cpu-bind=ldoms" 'job.sh:5: this line is left' \
        'job.sh:6: this line is left' 'job.sh:8: srun is the other'
    did_not_warn job.sh:4 job.sh:7
}

test_srun_keeps_its_own_size() {
    script '#SBATCH -N 2' 'srun --nodes=1 ./a' 'srun -p gpu ./b'
    port kestrel-standard -A x job.sh
    has "$out" 'srun --ntasks=1 --nodes=1 ./a' $'\nsrun -p gpu ./b' "srun's --partition suits kestrel"
}

test_options_behind_a_variable_are_left() {
    script '#flux: -N 2' 'FLUX_MINE=-l' 'flux run $FLUX_MINE --nodes=2 ./a'
    port vaughan-zen2 -A ap_x job.sh
    has "$out" $'starts tasks with srun\nflux run $FLUX_MINE --nodes=2 ./a'
    did_not_warn counterpart
}

test_assigned_variables_are_renamed_too() {
    script '#SBATCH -n 4' 'SLURM_NTASKS=$((SLURM_NTASKS / 2))' 'echo $SLURM_NTASKS'
    port corona job.sh
    same "$(bash ported.sh)" 2
}

test_logs_on_flux() {
    script '#SBATCH -o logs/%J.out -e %u.err'
    port corona job.sh
    has "$out" '--output=logs/{{id.f58plain}}.out' 'make logs before' 'dropped #SBATCH --error=%u.err'
}

test_value_of_several_lines_survives() {
    need flux
    script '#flux: -N 1' '#flux: -S note="""' '#flux: one' "#flux:   it's two" '#flux: """' true
    port corona-pdebug job.sh
    has "$(flux batch --dry-run --env=-* ported.sh)" "\"one\\n  it's two\\n\""
}

test_text_is_left_as_it_is() {
    local body=('# srun -n 4 $SLURM_NTASKS' "echo 'srun \$SLURM_JOB_ID'" 'cat <<END' 'srun a' 'module load b' END
        'echo "one' 'srun two"' $'\tx=( 1   2 )  ')
    script '#SBATCH -n 4' "${body[@]}"
    port corona job.sh
    same "$(tail -n ${#body[@]} ported.sh)" "$(printf '%s\n' "${body[@]}")"
    has "$err" 'SLURM_JOB_ID is used inside quoted text'
}

test_site_names_are_marked() {
    script '#SBATCH -n 1' 'if true; then' '    module load gcc' '    cp /cosma8/data/x /tmp/y' 'fi' 'ls /p/lustre3/z $SLURM_TOPOLOGY_ADDR'
    expect 0 hpcgen port --to corona --json job.sh
    has "$out" '"remarks"'
    port corona job.sh
    has "$out" $'    # hpcgen port: module names differ' $'exists on corona\n    cp /cosma8'
    has "$err" 'job.sh:4: module names' 'job.sh:5: see that /cosma8/data/x' 'job.sh:7: SLURM_TOPOLOGY_ADDR has no counterpart'
    did_not_warn /p/lustre3 /tmp/y
    bash -n ported.sh
}

# srun takes --overc for --overcommit.
test_a_line_with_an_unknown_option_is_left() {
    script '#SBATCH -n 4' 'srun --overc ./a b' 'mpirun --unheard-of ./c' 'srun --mem-bind local ./d'
    port corona job.sh
    has "$out" $'\nsrun --overc ./a b' $'\nmpirun --unheard-of ./c' '_DEVICES ./d'
    has "$err" 'job.sh:3: this line is left' 'job.sh:4: this line is left' 'option --mem-bind local'
    script '#SBATCH -N 2' 'srun -N 1 --overc ./a b'
    port vaughan-zen2 -A ap_x job.sh
    has "$err" 'job.sh:3: see that srun still starts the same number'
}

test_gpus_that_the_job_lacks_are_left_out() {
    local option
    for option in --gres=gpu --gres=gpu:1 --gpus=1 --gpus-per-task=1; do
        script '#SBATCH -n 1' "srun $option ./prog"
        port corona job.sh
        has "$err" "needs more GPUs on a node than the job's 0"
        lacks "$(grep '^flux run' ported.sh)" gpus
    done
    for option in --gres=gpu:1 --exclusive; do
        script "#SBATCH -n 1 $option" 'srun --gres=gpu ./prog'
        port corona job.sh
        has "$out" --gpus-per-task=1
        did_not_warn 'needs more'
    done
}

test_variables_in_the_batch_shell_keep_their_values() {
    script '#SBATCH -N 2 -n 4' 'set -u' 'echo "$SLURM_PROCID $SLURM_NODEID ${SLURM_CPUS_PER_TASK-none}"' \
        'cat <<END' '$SLURM_NTASKS' END
    port corona job.sh
    same "$(bash ported.sh)" $'0 0 none\n4'
}

test_a_script_stops_without_a_variable_that_it_relies_on() {
    local name
    for name in SLURM_ARRAY_TASK_ID SLURM_ARRAY_JOB_ID SLURM_TMPDIR; do
        script '#SBATCH --array=1-3' "folder=work/\$$name" 'touch cleaned'
        port corona job.sh
        mv ported.sh there.sh
        port corona-pdebug there.sh
        if bash ported.sh 2>/dev/null || [ -e cleaned ]; then fail "it ran without $name"; fi
        HPCGEN_ARRAY_INDEX=1 SLURM_ARRAY_JOB_ID=1 SLURM_TMPDIR=1 bash ported.sh
        rm cleaned
    done
}

test_a_relative_folder_on_flux() {
    mkdir 'a b'
    script '#SBATCH -D "a b"' 'echo "$SLURM_SUBMIT_DIR $PWD"'
    port corona job.sh
    same "$(bash ported.sh)" "$PWD $PWD/a b"
    script '#SBATCH -D .' pwd
    port corona job.sh
    lacks "$out" cwd 'cd '
}

# The signal comes a few seconds after the start.
test_a_signal_on_flux_reaches_only_those_who_had_it() {
    full_only
    need flux
    export SEEN=$PWD/seen
    program catch 'trap "sleep 1; echo saved >>$SEEN; exit" USR2
for i in {1..100}; do sleep 0.5; done; exit 1'
    script '#SBATCH -N 2 -t 1 --signal=USR2@45' 'srun ./catch | cat' 'echo after >>"$SEEN"'
    port corona job.sh
    run_on corona ported.sh
    same "$seen" $'after\nsaved\nsaved'

    script '#SBATCH -N 2 -t 1 --signal=B:USR1@45' "trap 'echo script >>\$SEEN; exit 0' USR1" 'srun ./catch &' wait
    port corona job.sh
    run_on corona ported.sh
    same "$seen" script
}

test_a_failed_rank_ends_the_others_on_flux() {
    full_only
    use_model corona
    program onefails '[ "$FLUX_TASK_RANK" != 0 ] || exit 9
sleep 50; touch outlived'
    script '#SBATCH -t 1 -n 2' 'srun --kill-on-bad-exit ./onefails'
    port corona job.sh
    if flux job status "$(flux batch ported.sh)" || [ -e outlived ]; then fail 'the other rank ran on'; fi
}

test_input_reaches_the_same_ranks() {
    full_only
    need flux
    program reader 'echo "${FLUX_TASK_RANK:-${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}}:$1:$(cat)" >>"$SEEN"'
    echo x >input
    script '#SBATCH -A ap_x -t 1 -N 1 -n 2' 'srun -n 2 <input ./reader all' \
        '{ mpirun -np 2 --bind-to none ./reader first; } <input'
    port corona --from vaughan job.sh
    run_on corona ported.sh
    same "$(xargs <<<"$seen")" '0:all:x 0:first:x 1:all:x 1:first:'
}

test_a_directive_on_the_first_line_is_replaced() {
    printf '%s\n' '#SBATCH -t 5' '#SBATCH -n 2' '# hpcgen disable=shebang' ./prog >job.sh
    port corona job.sh
    has "$out" '#flux: --time-limit=5m'
    lacks "$out" SBATCH
}

# Work that grows with the square of the line's length takes gigabytes here.
test_a_long_line_takes_little_memory() {
    script '#SBATCH -n 1' "$(printf 'HPCGEN_A=1 squeue   ;%.0s' {1..10000})"
    /usr/bin/python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
sys.exit(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > 400000)' "$HPCGEN" port --to corona job.sh ||
        fail 'it failed, or took more than 400 MB'
}

test_refusals() {
    script '#SBATCH -t 2-0 -G 9 -N 1' true
    expect 1 hpcgen port --to cosma-mi300x job.sh
    has "$err" 'the limit is 24h' 'try: hpcgen port'
    is_empty "$out"
    port cosma-mi300x -t 1d -G 8 - <job.sh
    expect 2 hpcgen port --to cosma --from corona job.sh
    expect 2 hpcgen port --to local job.sh
    expect 2 hpcgen port job.sh
    expect 2 hpcgen port --to oci absent.sh
    script '#SBATCH -t 1h' true
    expect 1 hpcgen port --to oci job.sh
    has "$err" job.sh:2:12
    script '#SBATCH -N 1' '#flux: -N 2' true
    expect 1 hpcgen port --to corona job.sh
    script '#SBATCH -N 1' '#SBATCH hetjob' '#SBATCH -N 1'
    expect 1 hpcgen port --to oci job.sh
    script '#sbatch -N 1'
    expect 1 hpcgen port --to oci job.sh
    has "$err" misspelt-directive
    script true
    expect 2 hpcgen port --to oci job.sh
}
