# shellcheck shell=bash disable=SC2154,SC2016
# The user's own job script, given to submit.

script() { printf '%s\n' '#!/bin/bash' "$@" >job.sh; }
record() { scontrol -o show job "$1"; }

test_directives_count_and_the_body_runs_once() {
    slow
    use_model vaughan
    script '#SBATCH -A ap_x -p zen2 -N 2 -n 4 -t 1:30:00 -J mine' '#SBATCH --comment="a b" --mem-per-cpu=1G' \
        'echo "$HPCGEN_SITE $SLURM_NTASKS $#:$1:$2"' 'false | true' 'echo "$unset_is_fine"went on'
    run_job vaughan job.sh 'a b' '$c'
    same "$log" $'vaughan 4 2:a b:$c\nwent on'
    has "$(record "$id")" JobName=mine Partition=zen2 NumNodes=2 TimeLimit=01:30:00 ' Comment=a b ' MinMemoryCPU=1G
}

test_options_override_directives() {
    use_model vaughan
    script '#SBATCH -A $project -p zen3 -t 9-0 --mem-per-cpu=1G -n 2' 'echo "$SLURM_NTASKS $GREETING"; exit 3'
    WANT=3 run_job vaughan-zen2 -A ap_y -t 10 --mem 3G -n 3 --env GREETING=hello --batch job.sh
    same "$log" '3 hello'
    has "$(record "$id")" Account=ap_y Partition=zen2 TimeLimit=00:10:00 MinMemoryNode=3G
}

test_script_has_its_own_interpreter_and_input() {
    use_model vaughan
    printf '%s\n' '#!/usr/bin/env python3' '#SBATCH -A ap_x' 'import sys' 'print(sys.argv[1:], repr(sys.stdin.read()))' \
        'print("""' HPCGEN_END '#SBATCH -N 99"""[1:])' >job.py
    run_job vaughan job.py one
    same "$log" $'[\'one\'] \'\'\nHPCGEN_END\n#SBATCH -N 99'
    printf '%s\n' '#!/bin/sh -e' '#SBATCH -A ap_x' 'false' 'echo went on' >job.sh
    WANT=1 run_job vaughan job.sh
    is_empty "$log"
}

test_script_starts_its_own_tasks() {
    use_model vaughan
    script '#SBATCH -A ap_x -p arcturus_gpu -N 2 --ntasks-per-node=2 --gpus-per-task=1' \
        "srun bash -c 'echo \$SLURMD_NODENAME \$ROCR_VISIBLE_DEVICES'"
    run_job vaughan job.sh
    same "$(sort <<<"$log")" "$(printf 'amdarc%s\n' '1 0' '1 1' '2 0' '2 1')"
}

test_hpcgen_run_gives_each_task_its_own_gpu() {
    use_model vaughan
    script '#SBATCH -A ap_x -p arcturus_gpu -n 2 --gpus=2' 'hpcgen_run printenv ROCR_VISIBLE_DEVICES'
    run_job vaughan job.sh
    same "$(sort <<<"$log" | xargs)" '0 1'
    expect 0 hpcgen script vaughan --launcher-option=--label job.sh
    has "$out" --label
    has "$err" '(1 for each task)'
    expect 0 hpcgen script vaughan --share-gpus job.sh && has "$err" '(each task sees all)'
}

# mpirun starts as many ranks as this variable says.
test_tasks_are_those_that_sbatch_would_give() {
    use_model vaughan
    script '#SBATCH -A ap_x -N 2 -c 16 --exclusive' 'echo "$SLURM_TASKS_PER_NODE"' 'srun --nodes=1 echo once'
    run_job vaughan job.sh
    has "$log" $'4(x2)\nonce'
    sbatch -Q --wait -o plain.out job.sh
    same "$log" "$(<plain.out)"
}

test_launcher_behind_a_wrapper_keeps_the_shape_as_written() {
    script '#SBATCH -A ap_x -N 2' ./prog
    expect 0 hpcgen script vaughan --batch job.sh
    has "$out" '#SBATCH --ntasks'

    script '#SBATCH -A ap_x -N 2' 'MPI=mpirun' 'timeout 1h $MPI ./prog'
    expect 0 hpcgen script vaughan --batch job.sh
    lacks "$out" '#SBATCH --ntasks'
}

test_generated_script_is_not_set_up_twice() {
    use_model vaughan
    hpcgen script vaughan -A ap_x --setup 'echo set up' echo ran >job.sh
    run_job vaughan -t 7 job.sh
    same "$log" $'set up\nran'
    has "$(record "$id")" TimeLimit=00:07:00
    expect 0 hpcgen script vaughan job.sh
    same "$out" "$(<job.sh)"
    expect 2 hpcgen submit vaughan -N 2 job.sh
    expect 2 hpcgen submit oci job.sh
}

test_on_flux() {
    slow
    use_model corona
    script '#flux: -N 2 -n 4 -q pdebug -t 20 --job-name=mine --env=A=1' 'echo "$HPCGEN_SITE $A $1"' \
        'flux run -n 4 printenv FLUX_TASK_RANK | sort | paste -sd ,'
    run_job corona -t 10 job.sh 'x y'
    same "$log" $'corona 1 x y\n0,1,2,3'
    same "$(flux jobs -no '{name} {queue} {nnodes} {duration}' "$id")" 'mine pdebug 2 600.0'
    hpcgen script corona --setup 'echo set up' echo ran >made.sh
    run_job corona made.sh
    same "$log" $'set up\nran'
}

test_on_this_machine() {
    script '#SBATCH -N 40 -p far' 'echo "ran $1"'
    expect 0 hpcgen submit local --batch job.sh here
    has "$out $(cat ./*.out 2>/dev/null || true)" 'ran here'
}

test_other_schedulers_script_is_refused() {
    script '#SBATCH -N 1' true
    expect 1 hpcgen submit corona job.sh
    has "$err" 'hpcgen port --to corona job.sh'
    script '#flux: -N 1' true
    expect 1 hpcgen submit cosma-mi300x --batch job.sh
    has "$err" 'hpcgen port --to cosma-mi300x job.sh'
}

test_request_is_validated() {
    script '#SBATCH -p mi300x -t 2-0 -G 9' true
    expect 1 hpcgen script cosma job.sh
    has "$err" 'the limit is 24h' '8 MI300X'
    script '#SBATCH -p mi300x --tmp=1G' true
    expect 1 hpcgen script cosma job.sh
    has "$err" 'job.sh:2:19: the site rejects --tmp'
    expect 0 hpcgen script cosma --force job.sh
}

test_faulty_scripts_are_refused() {
    script '#SBATCH -t 1h' true
    expect 1 hpcgen script oci job.sh
    has "$err" 'job.sh:2:12: --time cannot be'
    script '#SBATCH -N 1' 'set -e' '#SBATCH -G 8'
    expect 1 hpcgen script oci job.sh
    has "$err" job.sh:4:1 late-directive
    expect 0 hpcgen script oci --force job.sh
    script '#SBATCH -N 1' '#SBATCH hetjob' '#SBATCH -N 1'
    expect 1 hpcgen script oci job.sh
    has "$err" heterogeneous
    script $'#SBATCH -N 1\r'
    expect 1 hpcgen script oci --batch job.sh
    has "$err" 'hpcgen check --fix job.sh'
    expect 2 hpcgen script oci --batch absent.sh
}
