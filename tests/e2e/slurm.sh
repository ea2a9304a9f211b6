# shellcheck shell=bash disable=SC2154,SC2016
# Jobs on real Slurm models.

# A newer Slurm writes gres/gpu.
record() { scontrol -o show job "$1" | sed "s|=gres/gpu:|=gres:gpu:|"; }

test_readme_command_runs_on_cosma() {
    use_model cosma
    program prog 'echo "ran on $ROCR_VISIBLE_DEVICES/${CUDA_VISIBLE_DEVICES-none} $HPCGEN_SITE $HPCGEN_JOB_ID $HPCGEN_GPU_ARCH"'
    expect 0 hpcgen submit cosma-mi300x ./prog
    id=$out
    expect 0 hpcgen wait "$id"
    same "$(<"prog-$id.out")" "ran on 0/none cosma $id gfx942"
    has "$(record "$id")" Partition=mi300x Account=do018 TimeLimit=01:00:00 gres/gpu=1 MinMemoryNode=230G NumCPUs=12
}

test_cap_on_memory_leaves_the_cpus_alone() {
    use_model cosma
    expect 0 hpcgen submit cosma5 -n 2 --exclusive --begin now+1d true
    has "$(record "$out")" CPUs/Task=128 && scancel "$out"
    expect 1 hpcgen script cosma5 -n 5 --mem 1536G true && has "$err" 'the limit is 1530G'
}

test_record_on_vaughan() {
    use_model vaughan
    run_job vaughan-arcturus_gpu -A ap_x -N 2 -G 4 -t 90m --mem 10G printenv HPCGEN_NODES
    same "$log" $'2\n2'
    has "$(record "$id")" Partition=arcturus_gpu Account=ap_x TimeLimit=01:30:00 TresPerNode=gres:gpu:2 MinMemoryNode=10G NumNodes=2
}

test_record_on_bwunicluster() {
    slow
    use_model bwunicluster
    echo '{extends: bwunicluster, poll_seconds: null}' | user_file bwunicluster.yaml
    run_job bwunicluster-gpu_mi300 -G 2 -t 2h printenv OMP_NUM_THREADS
    same "$log" 48
    has "$err" '48 CPUs (24 cores)'
    has "$(record "$id")" Partition=gpu_mi300 TimeLimit=02:00:00 TresPerNode=gres:gpu:2 mem=256400M
}

test_record_on_oci() {
    use_model oci
    run_job oci-mi300x --exclusive printenv ROCR_VISIBLE_DEVICES
    same "$log" 0,1,2,3,4,5,6,7
    has "$(record "$id")" Partition=compute TimeLimit=01:00:00 TresPerNode=gres:gpu:8 MinMemoryNode=0 NumCPUs=224
}

test_two_node_mpi_is_one_world() {
    use_mpi
    use_model cosma
    mpicc -o world "$TESTS/fixtures/world.c"
    pretend_many_cores
    run_job cosma8 -A dp999 -N 2 -n 4 ./world
    same "$(sort <<<"$log")" "$(printf 'rank %s of 4 on m800%s with 64 threads\n' 0 1 1 1 2 2 3 2)"
    run_job cosma8-serial -A dp999 -N 2 -n 4 -c 8 ./world
    same "$(grep -c 'of 4 .* with 8 threads' <<<"$log")" 4
    run_job cosma8-serial -A dp999 -N 2 -n 3 -c 2 ./world
    same "$(grep -c 'of 3 .* with 2 threads' <<<"$log")" 3
}

# Open MPI 5 refuses to bind a rank to the cores of two sockets.
test_mpi_rank_can_have_a_whole_node() {
    use_mpi
    use_model cosma
    pretend_many_cores
    run_job cosma8 -A dp999 -N 2 -n 2 -c 128 printenv OMP_NUM_THREADS
    same "$log" $'128\n128'

    hpcgen env cosma8 >site.sh
    expect 0 sbatch --wait -A dp999 -p cosma8 -t 5 -N 2 -n 2 -c 128 -o own.out --wrap '. ./site.sh && hpcgen_run printenv OMP_NUM_THREADS'
    same "$(<own.out)" $'128\n128'
}

test_wait_gives_the_jobs_status() {
    use_model oci
    WANT=7 run_job oci --run 'exit 7'
    WANT=137 run_job oci --run 'kill -KILL $$'
    WANT=1 run_job oci --run 'false | cat; echo went on'
    is_empty "$log"
    expect 125 hpcgen submit --wait oci -G 9 -N 1 true
    expect 125 hpcgen submit --wait oci --no-such-option true
}

test_sbatch_variables_change_nothing() {
    use_model vaughan
    SBATCH_PARTITION=zen3 SBATCH_MEM_PER_NODE=100M SBATCH_TIMELIMIT=5 SBATCH_ARRAY_INX=1-3 SLURM_HINT=nomultithread \
        run_job vaughan -A ap_x --mem 8G true
    has "$err" 'SBATCH_PARTITION is ignored' 'SLURM_HINT is ignored'
    has "$(record "$id")" Partition=zen2 MinMemoryNode=8G TimeLimit=01:00:00
    lacks "$(record "$id")" ArrayJobId
}

test_job_submits_the_next() {
    use_model vaughan
    run_job vaughan -A ap_x -n 4 --mem-per-cpu 1G -a 5 --run \
        'hpcgen submit --wait vaughan -A ap_x -n 2 --mem 2G -o inner.out bash -c "echo \$SLURM_NTASKS \${HPCGEN_ARRAY_INDEX-none}"'
    same "$(<inner.out)" $'2 none\n2 none'
}

test_logs_and_folders() {
    use_model oci
    mkdir 'odd %j dir'
    program 'odd %j dir/prog' 'pwd; echo oops >&2'
    run_job oci -D 'odd %j dir' -J 'a/b' -o 'logs/new/%x-%j.log' -e 'errors/100%%.txt' ./prog
    same "$(<"odd %j dir/logs/new/a/b-$id.log")" "$PWD/odd %j dir"
    same "$(<'odd %j dir/errors/100%.txt')" oops
    (cd 'odd %j dir' && run_job oci ./prog && has "$log" oops)
    run_job oci -o kept.log echo one
    run_job oci -o kept.log --open-mode append echo two
    same "$(<kept.log)" $'one\ntwo'
}

test_programs_that_cannot_run_are_refused() {
    use_model oci
    touch plain
    mkdir folder
    program here true
    printf '#!/bin/bash\r\ntrue\r\n' >windows
    printf '#!/no/such/shell\n' >orphan
    chmod +x windows orphan
    local before
    before=$(squeue -h -t all | wc -l)
    expect 2 hpcgen submit oci ./absent && has "$err" 'there is no program ./absent'
    expect 2 hpcgen submit oci ./plain && has "$err" 'not executable'
    expect 2 hpcgen submit oci ./folder && has "$err" 'is a folder'
    expect 2 hpcgen submit oci here && has "$err" 'write ./here'
    expect 2 hpcgen submit oci ./windows && has "$err" 'Windows line ends'
    expect 2 hpcgen submit oci ./orphan && has "$err" /no/such/shell
    expect 2 hpcgen submit oci -D absent true && has "$err" 'no folder'
    expect 2 hpcgen submit oci -o folder true && has "$err" 'is a folder'
    expect 2 hpcgen submit oci -o plain/x.log true && has "$err" 'cannot make the folder'
    [ "$(uname -m)" != x86_64 ] || { expect 1 hpcgen submit cosma-gracehopper -A do016 true && has "$err" 'built for x86_64'; }
    same "$(squeue -h -t all | wc -l)" "$before"
}

test_schedulers_refusal_is_passed_on() {
    use_model oci
    expect 1 hpcgen submit oci -N 5 true
    has "$err" 'Slurm refused the job' 'hpcgen profile diff oci'
    is_empty "$out"
    expect 0 hpcgen status --json && same "$out" '[]'
}

test_id_is_found_among_noise_and_its_cluster_kept() {
    use_model cosma
    echo '{extends: cosma, directives: --clusters=cosma}' | user_file cosma.yaml
    program noisy/sbatch "echo 'Balance: 42'; echo 'a warning' >&2; exec $(command -v sbatch) \"\$@\""
    program noisy/squeue "echo \"\$*\" >'$PWD/asked'; exec $(command -v squeue) \"\$@\""
    PATH=$PWD/noisy:$PATH run_job cosma-mi300x echo hello
    same "$log" hello
    has "$err" 'a warning'
    has "$(<asked)" --clusters=cosma
}

test_each_task_has_its_own_gpus() {
    use_model vaughan
    program masks 'echo "$SLURMD_NODENAME ${ROCR_VISIBLE_DEVICES-none} ${CUDA_VISIBLE_DEVICES-none} ${GPU_DEVICE_ORDINAL-none}"'
    run_job vaughan-arcturus_gpu -A ap_x -n 4 --gpus-per-task 1 ./masks
    same "$(sort <<<"$log")" "$(printf 'amdarc%s none none\n' '1 0' '1 1' '2 0' '2 1')"
    run_job vaughan-ampere_gpu -A ap_x -n 2 --gpus-per-task 2 ./masks
    same "$(sort <<<"$log")" "$(printf 'nvam1 none %s none\n' 0,1 2,3)"
    run_job vaughan-ampere_gpu -A ap_x -n 2 -G 2 ./masks
    same "$(sort <<<"$log")" "$(printf 'nvam1 none %s none\n' 0 1)"
    run_job vaughan-ampere_gpu -A ap_x -G 2 --ntasks-per-gpu 2 ./masks
    same "$(sort <<<"$log")" "$(printf 'nvam1 none %s none\n' 0 0 1 1)"
    run_job vaughan-ampere_gpu -A ap_x -n 2 -G 2 --share-gpus ./masks
    same "$(sort -u <<<"$log")" 'nvam1 none 0,1 none'
}

test_each_rank_has_its_own_gpus_under_mpirun() {
    use_mpi
    use_model oci
    program masks 'echo "$SLURMD_NODENAME $ROCR_VISIBLE_DEVICES ${CUDA_VISIBLE_DEVICES-none} $NCCL_IB_SL"'
    run_job oci -N 2 -n 4 --gpus-per-task 2 ./masks
    same "$(sort <<<"$log")" "$(printf 'gpu%s none 0\n' '1 0,1' '1 2,3' '2 0,1' '2 2,3')"
}

test_steps_keep_cpus_and_environment_on_a_clean_site() {
    [ "$(command -v srun)" = /usr/bin/srun ] || skip 'a clean environment would find the system'\''s Slurm, and not this one'
    ((EUID == 0)) || skip 'slurmd makes a login environment only when it runs as root'
    use_model vaughan
    SBATCH_EXPORT=NONE run_job vaughan -A ap_x -n 2 -c 4 --env 'A=b c' bash -c 'echo "$A $SLURM_CPUS_ON_NODE $OMP_NUM_THREADS ${SCRATCH-clean}"'
    same "$log" $'b c 8 4 clean\nb c 8 4 clean'
    has "$err" 'clean environment'
}

test_shell_opens_in_an_allocation() {
    use_model cosma
    expect 0 hpcgen shell cosma-mi300x -t 10 --dry-run
    has "$out" 'srun ' --partition=mi300x --account=do018 --gpus=1 --pty
    SHELL=/bin/sh expect 3 script -qec 'hpcgen shell cosma-mi300x -G 2 --env A=set' /dev/null <<<'echo "got $ROCR_VISIBLE_DEVICES $A $HPCGEN_SITE"; exit 3'
    has "$out" 'got 0,1 set cosma'
}
