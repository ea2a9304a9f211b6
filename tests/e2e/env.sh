# shellcheck shell=bash disable=SC2154,SC2016
# `hpcgen env`, in the real shells and inside users' own job scripts.

test_sourcing_is_harmless_in_every_shell() {
    local shell target
    for target in cosma cosma-mi300x cosma8-shm2 corona bwunicluster-gpu_h100 vaughan oci local; do
        hpcgen env "$target" >site.sh
        expect 0 shellcheck site.sh
        for shell in bash zsh dash; do
            expect 0 "$shell" -c 'set -eu; before=$(set +o); . ./site.sh; path=$PATH; . ./site.sh
                [ "$before" = "$(set +o)" ]; [ "$path" = "$PATH" ]; hpcgen_run echo "$HPCGEN_SITE $HPCGEN_NODES $HPCGEN_TASKS"'
            same "$out$err" "${target%%[-8]*} 1 1"
        done
    done
    expect 0 bash -c 'source <(hpcgen env cosma-mi300x); echo $HPCGEN_GPU_ARCH' && same "$out" gfx942
    expect 0 dash -c 'eval "$(hpcgen env oci)"; echo "$NCCL_IB_HCA"' && has "$out" =mlx5_0,
}

test_a_variable_that_the_user_has_set_stays() {
    hpcgen env oci >site.sh
    NCCL_IB_HCA=mine expect 0 dash -c '. ./site.sh && printenv NCCL_IB_HCA'
    same "$out" mine
}

test_an_error_fails_the_script_that_evals_it() {
    local shell arguments
    for shell in bash zsh dash; do
        for arguments in no-such-site '' '--bad cosma'; do
            expect 9 "$shell" -c "eval \"\$(hpcgen env $arguments)\" || exit 9"
        done
    done
}

test_toolkit_and_settings() {
    program rocm-6.9/bin/amd-smi 'echo old'
    program rocm-6.10/bin/amd-smi 'echo new'
    echo "{extends: oci, rocm: [$PWD/rocm-6.10, $PWD/rocm-6.9]}" | user_file oci.yaml
    echo 'sites: {oci: {setup: "RUNS=$((${RUNS-0} + 1)); : $UNSET"}}' | user_file config.yaml
    hpcgen env oci >site.sh
    expect 0 dash -euc '. ./site.sh; . ./site.sh; amd-smi; echo "$RUNS"'
    same "$out" $'new\n1'
    echo 'sites: {oci: {setup: "false"}}' | user_file config.yaml
    hpcgen env oci >site.sh
    expect 9 bash -c '. ./site.sh || exit 9'
}

own_script() { # SHELL TARGET DIRECTIVES
    hpcgen env "$2" >site.sh
    printf '#!/bin/%s\n%s\nset -eu\n. ./site.sh || exit\nhpcgen_run ./rank "a b" : "{{id}}"\n' "$1" "$3" >job.sh
    program rank 'echo "$HPCGEN_NODES $HPCGEN_TASKS $OMP_NUM_THREADS ${ROCR_VISIBLE_DEVICES-${CUDA_VISIBLE_DEVICES-}} $*"'
}

slurm_output() {
    local id
    id=$(sbatch --parsable -o own.out job.sh)
    eventually 40 prints_nothing squeue -h -j "$id"
    sort own.out
}

test_sized_by_a_slurm_allocation() {
    slow
    use_model vaughan
    local shell
    for shell in bash zsh dash; do
        own_script "$shell" vaughan-arcturus_gpu '#SBATCH -A ap_x -p arcturus_gpu -N 2 -n 4 -c 3 --gpus-per-task=1'
        same "$(slurm_output)" "$(printf '2 4 3 %s a b : {{id}}\n' 0 0 1 1)"
    done
}

test_mpirun_on_cosma() {
    slow
    use_mpi
    pretend_many_cores
    use_model cosma
    own_script dash cosma-mi300x '#SBATCH -A do018 -p mi300x -t 5 -n 2 -c 4 --gpus-per-task=2'
    same "$(slurm_output)" "$(printf '1 2 4 %s a b : {{id}}\n' 0,1 2,3)"
}

test_gpus_per_task_as_each_slurm_release_says_it() {
    local said
    hpcgen env vaughan >site.sh
    for said in SLURM_GPUS_PER_TASK={,a100:}2 SLURM_TRES_PER_TASK={gres/gpu=2,cpu:4\,gres:gpu:2,gres/gpu:a100=2\,cpu=4}; do
        same "$(env SLURM_JOB_ID=1 "$said" dash -c '. ./site.sh && echo "$hpcgen_own_gpus"')" 2
    done
}

test_sized_by_a_flux_allocation() {
    use_model corona
    own_script zsh corona '#flux: -N2 -n4 -c5'
    flux job status "$(flux batch --output=own.out job.sh)"
    same "$(sort own.out)" "$(printf '2 4 5 %s a b : {{id}}\n' 0,1,2,3 0,1,2,3 4,5,6,7 4,5,6,7)"
}
