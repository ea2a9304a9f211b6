# shellcheck shell=bash disable=SC2154,SC2016
# @affinity: its verdicts on stand-ins for the sites' nodes, and whole jobs on real launchers.
# $flat is the report with single spaces between its words.

# shellcheck source=/dev/null
. "$TESTS/fixtures/affinity/nodes.sh"
unset "${!OMP_@}" {ROCR,HIP,CUDA}_VISIBLE_DEVICES CUDA_DEVICE_ORDER

# Seven cores for each rank, as on Frontier, and these GPUs in turn.
frontier_ranks() { # GPU...
    local gpu
    request amd 8 7 GPUS=8 GPUS_PER_RANK=1 USABLE_CORES=56
    for gpu; do rank "$((next_rank * 8 + 1))-$((next_rank * 8 + 7))" ROCR_VISIBLE_DEVICES="$gpu"; done
}

test_frontiers_published_map_passes_and_gpus_in_rank_order_are_far() {
    frontier_node
    frontier_ranks 4 5 2 3 6 7 0 1
    judged 0
    has "$out" '
  RANK  MARK  HOST  CORES  NUMA  GPUS
  0     0     n001  1-7    0     4
' '
  OMP_NUM_THREADS=7, OMP_PLACES unset, OMP_PROC_BIND unset
' '
  NUMA 3  cores 48-63       .6666666 .7777777
          GPU 0             c1:00.0  rank 6
          GPU 1             c6:00.0  rank 7
'
    same "${out##*$'\n'}" PASS

    frontier_ranks 0 1 2 3 4 5 6 7
    judged 0
    has "$flat" '0 0 n001 1-7 0 0 far' 'c1:00.0 rank 0, far' 'ranks 0-1,4-7: far GPU, though the job has one' 'PASS, with warnings'
}

test_amd_masks_apply_in_the_runtimes_order() {
    frontier_node
    request amd 6 1 GPUS=6 GPUS_PER_RANK=1
    rank 1 ROCR_VISIBLE_DEVICES=5,4 CUDA_VISIBLE_DEVICES=1
    rank 2 ROCR_VISIBLE_DEVICES=4,5 HIP_VISIBLE_DEVICES=1,1 CUDA_VISIBLE_DEVICES=0
    rank 17 ROCR_VISIBLE_DEVICES=GPU-ABCDEF0123456702,9,3
    rank 18 ROCR_VISIBLE_DEVICES=3 CUDA_VISIBLE_DEVICES=3
    rank 33 HIP_VISIBLE_DEVICES= CUDA_VISIBLE_DEVICES=6
    rank 34 ROCR_VISIBLE_DEVICES=GPU-abc
    judged 1
    has "$flat" 'n001 1 0 4 1' 'n001 2 0 5 2' 'n001 17 1 2 3' 'none (ROCR=3 CUDA=3) FAIL' \
        'rank 3: no GPU: CUDA_VISIBLE_DEVICES names none of the 1 that ROCR_VISIBLE_DEVICES leaves: two masks filter twice' \
        'rank 4: no GPU: HIP_VISIBLE_DEVICES names none of the 8 that it can open' 'rank 5: no GPU'
}

test_under_cgroups_gpu_0_is_told_apart_by_its_address() {
    frontier_node
    # The kernel does not show a GPU that is outside the cgroup, but it still counts.
    : >"$KFD/1/properties"
    request amd 2 1 GPUS=2 GPUS_PER_RANK=1
    DEVICES=dri/renderD132 rank 1 ROCR_VISIBLE_DEVICES=0
    DEVICES=dri/renderD130 rank 33 ROCR_VISIBLE_DEVICES=0
    judged 0
    has "$flat" 'GPU 4 d1:00.0 rank 0' 'GPU 2 c9:00.0 rank 1, far' 'rank 1: far GPU, and none could be near'

    request amd 2 1 GPUS=2 GPUS_PER_RANK=1
    DEVICES=dri/renderD132 rank 1 ROCR_VISIBLE_DEVICES=0
    DEVICES=dri/renderD132 rank 2 ROCR_VISIBLE_DEVICES=0
    judged 1
    has "$flat" 'GPUs FAIL ranks 0-1: sharing GPU 4'
}

test_partitions_of_an_amd_gpu_are_gpus_of_their_own() {
    make_cpus 8 1 2
    add_amd_gpus c1:1 c1:1 c1:1
    sed -i "s/^location_id.*/location_id $((0xc101))/" "$KFD/2/properties"
    sed -i "s/^location_id.*/location_id $((2 << 28 | 0xc100))/" "$KFD/3/properties"
    request amd 3 1 GPUS=3 GPUS_PER_RANK=1
    for gpu in 0 1 2; do rank $((4 + gpu)) ROCR_VISIBLE_DEVICES=$gpu; done
    judged 0
    same "${out##*$'\n'}" PASS
}

test_gpus_shared_by_request_are_no_accident() {
    make_cpus 8 1 2
    add_amd_gpus 03:0 83:1
    request amd 2 1 GPUS=2
    rank 0 && rank 4
    judged 0
    has "$flat" 'ranks 0-1: each sees 2 GPUs' 'PASS, with remarks'
    lacks "$out" far

    request amd 2 1 GPUS=2
    rank 0 && rank 1
    judged 0
    has "$flat" '0-1 (1 far)' 'PASS, with warnings'

    request amd 2 1 GPUS=2
    rank 0 HIP_VISIBLE_DEVICES=0 && rank 4 HIP_VISIBLE_DEVICES=0
    judged 1
    has "$flat" 'sharing GPU 0' 'the ranks see 1 GPU in all, and the request has 2'

    request amd 4 1 GPUS=2
    for cpu in 0 1 4 5; do rank $cpu HIP_VISIBLE_DEVICES=$((cpu / 4)); done
    judged 0
    has "$flat" 'ranks 0-3: sharing GPUs, since the request has more ranks than GPUs'

    request amd 4 1 GPUS=2
    for cpu in 0 1 2 4; do rank $cpu HIP_VISIBLE_DEVICES=$((cpu / 4)); done
    judged 1
    has "$flat" 'ranks 0-2: sharing GPU 0'

    request amd 1 8 GPUS=2 GPUS_PER_RANK=2
    rank 0-7 HIP_VISIBLE_DEVICES=1
    judged 1
    has "$flat" 'only 1 of the 2 GPUs asked for' 'only some of the cores are in the NUMA domain of the GPU'
}

test_grace_hopper_from_the_drivers_files() {
    program bin/nvidia-smi 'echo "Failed to initialize NVML: Driver/library version mismatch"; exit 18'
    PATH=$PWD/bin:$PATH
    grace_hopper_node
    # A GPU whose own node has no CPUs is near the closest node that has.
    add_pci_device 0039:01:00.0 7
    echo 120 120 120 80 255 255 255 10 >node/sys/devices/system/node/node7/distance
    request nvidia 4 72 GPUS=4 GPUS_PER_RANK=1
    rank 0-71 CUDA_VISIBLE_DEVICES=0 ROCR_VISIBLE_DEVICES=3
    rank 72-143 CUDA_VISIBLE_DEVICES=GPU-1932f937
    DEVICES=nvidia1 rank 144-215 CUDA_VISIBLE_DEVICES=0
    rank 216-287 CUDA_VISIBLE_DEVICES=3,-1,0
    judged 0
    has "$flat" 'GPU 2 0029:01:00.0 rank 2' 'GPU 3 0039:01:00.0 rank 3'
    lacks "$out" 'NUMA 4' 'NUMA 7'
    same "${out##*$'\n'}" PASS
}

test_nvidia_smi_with_mig_and_unlike_gpus() {
    program bin/nvidia-smi '[ -s "$1" ] || set -- "${1%%=*}"; cat "./smi$1" || { echo No devices were found; exit 6; }'
    PATH=$PWD/bin:$PATH
    make_cpus 8 1 2
    add_pci_device 0000:3b:00.0 0
    add_pci_device 0000:af:00.0 1
    printf '%s\n' '00000000:3B:00.0, GPU-5d5b, Enabled, NVIDIA A100-SXM4-40GB' '00000000:AF:00.0, GPU-9b4a, [N/A], Tesla V100' >smi--query-gpu
    printf '%s\n' 'GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-5d5b)' \
        '  MIG 1g.5gb      Device  0: (UUID: MIG-c6d4f1ef-42e4-5de3-91c7-45d71c87eb3f)' \
        '  MIG 1g.5gb      Device  1: (UUID: MIG-cba663e8-9bed-5b25-b243-5985ef7c9beb)' 'GPU 1: Tesla V100 (UUID: GPU-9b4a)' >smi-L
    request nvidia 2 1 GPUS=2 GPUS_PER_RANK=1
    rank 0 CUDA_VISIBLE_DEVICES=MIG-c6d4f1ef-42e4-5de3-91c7-45d71c87eb3f
    rank 1 CUDA_VISIBLE_DEVICES=MIG-cba663e8-9bed-5b25-b243-5985ef7c9beb
    judged 0
    same "${out##*$'\n'}" PASS

    sed -i s/Enabled/Disabled/ smi--query-gpu
    request nvidia 2 1 GPUS=2 GPUS_PER_RANK=1
    rank 0 CUDA_VISIBLE_DEVICES=0
    rank 4 CUDA_VISIBLE_DEVICES=1 CUDA_DEVICE_ORDER=PCI_BUS_ID
    judged 0
    has "$flat" 'rank 0: CUDA counts unlike GPUs fastest first' 'af:00.0 rank 1' 'No verdict'

    rm smi--query-gpu
    request nvidia 1 1 GPUS=1
    rank 0
    judged 1
    has "$flat" 'no GPU: it can open no GPU'
}

test_two_threads_of_one_core_are_one_core() {
    make_cpus 8 2 2
    request cpu 2 1 CPUS_PER_CORE=2
    rank 0 && rank 8
    judged 1
    has "$flat" 'CORES HW THREADS NUMA' '1 1 n001 0 8 0 FAIL' 'cores 0-3 #...' 'ranks 0-1: sharing core 0, as hardware threads of one core'

    # POWER9, as on Bede.
    make_cpus 8 4 2 adjacent
    request cpu 2 4 CPUS_PER_CORE=4
    rank 0-3 && rank 16-19
    judged 0
    has "$flat" '1 1 n001 4 16-19 1' 'cores 4-7 1...'
    same "${out##*$'\n'}" PASS
}

test_cores_shared_by_request_are_no_accident() {
    make_cpus 2 2 1
    request cpu 4 1 CPUS_PER_CORE=2
    for cpu in 0 1 2 3; do rank $cpu; done
    judged 0
    has "$flat" 'cores 0-1 ++' 'since the request needs more than a node has' 'PASS, with remarks'

    request cpu 4 1 CPUS_PER_CORE=2
    for cpu in 0 0 2 2; do rank $cpu; done
    judged 1
    has "$flat" 'ranks 0-3: sharing core 0'
}

test_common_sets_need_room() {
    make_cpus 8 1 2
    request cpu 2 2
    rank 0-3 && rank 0-3
    judged 0
    has "$flat" 'bound to a common set of cores with room for all' 'PASS, with remarks'

    request cpu 2 2
    rank 0-7 OMP_PLACES=cores && rank 0-7 OMP_PLACES=cores
    judged 0
    has "$flat" 'ranks 0-1: not bound' 'OMP_PLACES=cores' 'pin the first thread of each to the same place'

    request cpu 2 2
    rank 0-2 && rank 0-2
    judged 1
    has "$flat" 'sharing cores 0-2' '4 threads in all on 3 common CPUs'

    request cpu 2 1
    rank 0-3 && rank 3-6
    judged 1
    has "$flat" 'sharing core 3' 'cores 0-3 000#'
}

test_threads_need_cpus() {
    make_cpus 8 2 1
    request cpu 3 2
    rank 0 && rank 1,9 && rank 2-3 OMP_NUM_THREADS=2,4
    judged 1
    has "$flat" 'FAIL rank 0: 2 threads on 1 CPU' 'warning rank 1: only 1 of the 2 cores asked for' 'rank 2: OMP_NUM_THREADS=2,4,'
}

test_what_cannot_be_read_is_never_a_pass() {
    frontier_node
    add_pci_device 0000:c1:00.0 -1
    request amd 1 1 GPUS=1
    rank 1 ROCR_VISIBLE_DEVICES=0
    judged 0
    has "$flat" 'NUMA ? GPU 0' 'distance not checked' 'No verdict'

    rm -r node/sys/class node/sys/devices/system/cpu/cpu5
    request amd 1 1 GPUS=1
    rank 1 ROCR_VISIBLE_DEVICES=0 OMP_NUM_THREADS=many
    judged 0
    has "$flat" '? (ROCR=0)' 'cores not checked' 'threads not checked' 'GPUs not checked' 'No verdict'
    lacks "$out" PASS
}

test_every_rank_must_report() {
    make_cpus 4 1 1
    request cpu 3 1
    # mpirun's ranks inherit the number of the daemon that started them.
    rank 0 SLURM_PROCID=0 PMI_RANK=2 && rank 1 SLURM_PROCID=0 PMI_RANK=0
    echo 'a word from the launcher' >>reported
    judged 1
    has "$flat" 'a word from the launcher' '2 1 n001 0' '1 of 3 ranks did not report: 1'

    PAYLOAD_RANKS=2 LAUNCHER_STATUS=9 judged 1
    has "$flat" 'the launcher ended with status 9'

    : >reported
    judged 1
    has "$flat" '3 of 3 ranks did not report'
}

test_a_node_name_that_the_launcher_copied_is_not_trusted() {
    make_cpus 2 1 1
    program bin/uname 'echo "$MACHINE.cluster"'
    PATH=$PWD/bin:$PATH
    request cpu 2 1 NODES=2 RANKS_PER_NODE=1
    rank 0 MACHINE=c9 && rank 0 MACHINE=c10
    judged 0
    has "$flat" 'shown: c9, c10' '2 ranks on 2 nodes'
}

# Copies the node's lines to COUNT nodes. On node 217, the second rank gets the first one's CPUs and cores.
spread() { # COUNT
    awk -F'\t' -v OFS='\t' -v nodes="$1" -v ranks="$PAYLOAD_RANKS" '{
        rank = substr($5, 6)
        if ($4 == "rank" && rank == 0) first = $6
        line = $0
        for (node = 1; node <= nodes; node++) {
            $0 = line
            $2 = $3 = sprintf("n%03d", node)
            if ($4 == "rank") $5 = ",,,,," (node - 1) * ranks + rank
            if ($4 == "rank" && node == 217 && rank == 1) $6 = $7 = first
            print
        }
    }' reported >spread
    mv spread reported
    export PAYLOAD_NODES=$1 PAYLOAD_RANKS=$(($1 * PAYLOAD_RANKS))
}

test_large_nodes_fold_and_the_odd_one_is_shown() {
    # Roihu's published map: eight ranks of 48 cores.
    make_cpus 384 1 8
    request cpu 8 48
    for ((first = 0; first < 384; first += 48)); do rank "$first-$((first + 47))"; done
    spread 300
    judged 1
    has "$flat" '299 nodes alike, of which the first is shown: n[001-216], n[218-300]' '== n217, which is like no other node' \
        'ranks 1728-1729: sharing cores 0-47' 'cores FAIL on 1 of 300 nodes' "cores 336-383$(printf ' 77777777%.0s' {1..6})"
    (($(wc -l <<<"$out") < 60))

    judged 1 --all
    same "$(grep -c '^== n' <<<"$out")" 300
}

test_long_table_keeps_its_faults() {
    make_cpus 40 1 1
    request cpu 34 1
    for cpu in {0..19} 19 {21..33}; do rank "$cpu"; done
    judged 1
    has "$flat" '... 11 more ranks 19 j n001 19 0 FAIL 20 k n001 19 0 FAIL ... 11 more ranks 32 w'
}

# The header, the set-up and the function that starts the tasks.
start_of_script() { # TARGET ARGUMENTS...
    hpcgen script --force -J same -t 5 "$@" 2>/dev/null | sed -E '/\(ldd /d; /^(main\(\) \{|hpcgen_run \.\/program.*)$/,$d'
}

test_ranks_start_as_a_programs_would() {
    local request words wanted
    for request in 'frontier -A x -N 2 -n 16 --gpus-per-task 1' 'corona -N 2 -n 16' 'oci -N 2 --ntasks-per-node 8' \
        'isambard-ai -N 2 --gpus-per-node 4 --launcher torchrun' 'archer2 -A x -n 5 -c 4 -N 2 --signal USR1' \
        'vaughan-ampere_gpu -A ap_x -n 2 --gpus-per-task 2 --container i.sif --module m' 'local -n 2'; do
        read -ra words <<<"$request"
        # A launcher could misread these arguments, so the program too goes through hpcgen_run.
        wanted=$(start_of_script "${words[@]}" ./program : '{}')
        has "$wanted" OMP_NUM_THREADS
        same "$(start_of_script "${words[@]}" @affinity)" "$wanted"
    done
}

test_short_default_time_and_refusals() {
    expect 0 hpcgen script frontier -A x @affinity && has "$out" --time=00:05:00 --job-name=affinity
    echo '{extends: frontier, min_time: 10m}' | user_file frontier.yaml
    expect 0 hpcgen script frontier -A x @affinity && has "$out" --time=00:10:00
    expect 2 hpcgen script frontier -A x @affinity -N 2 && has "$err" 'it takes [--all]'
    expect 2 hpcgen script frontier -A x -a 1-4 --pack @affinity && has "$err" 'a packed array takes a PROGRAM'
}

test_real_binding_on_this_machine() {
    local cpus
    use_mpi
    mapfile -t cpus < <(lscpu --parse=core,cpu | awk -F, '/^[0-9]/ && !seen[$1]++ { print $2 }')
    taskset -c "${cpus[1]-}" true 2>/dev/null || skip 'it takes two cores'
    program bin/pin 'cpus=($PIN); exec taskset -c "${cpus[OMPI_COMM_WORLD_RANK]}" "$@"'
    echo "{extends: local, launch_line: 'mpirun -np {{tasks}} --oversubscribe --bind-to none $PWD/bin/pin'}" | user_file local.yaml

    PIN="${cpus[0]} ${cpus[1]}" expect 0 hpcgen submit local -n 2 @affinity
    same "${out##*$'\n'}" PASS
    PIN="${cpus[1]} ${cpus[1]}" expect 1 hpcgen submit local -n 2 @affinity
    has "$out" 'ranks 0-1: sharing core 1'
    expect 0 hpcgen submit local -n 2 --launcher none @affinity
    has "$out" '1 rank on 1 node'
}

# The models bind no CPUs and have no GPUs. So each job sees the stand-in of a node, and its launcher's real masks.
all_ranks_see_the_node() {
    mkdir node/proc/self
    printf 'Cpus_allowed_list:\t%s\n' "$(<node/sys/devices/system/cpu/online)" >node/proc/self/status
    export AFFINITY_ROOT=$PWD/node
}

test_on_slurm() {
    use_model vaughan
    make_cpus 64 1 2
    add_amd_gpus 27:0 a3:1
    all_ranks_see_the_node
    run_job vaughan-arcturus_gpu -A ap_x -N 2 -n 4 -c 2 --gpus-per-task 1 --without threads @affinity
    has "$log" '2 nodes alike' 'a3:00.0  rank 1' OMP_NUM_THREADS=2 '4 ranks on 2 nodes' 'PASS, with remarks'
    WANT=1 run_job vaughan-arcturus_gpu -A ap_x -n 2 --gpus-per-task 1 --env HIP_VISIBLE_DEVICES=1 @affinity
    has "$log" 'no GPU' 'filter twice'
}

test_on_flux() {
    FLUX_SANDBOX_SIZE=2 use_model corona
    make_cpus 48 2 2
    add_amd_gpus 13:0 16:0 43:0 63:0 93:1 c3:1 c6:1 e3:1
    all_ranks_see_the_node
    # This model has no mpibind, so ranks are not bound, and pinned threads would rightly get a warning.
    run_job corona -n 8 --without threads @affinity
    has "$(tr -s ' ' <<<"$log")" '8 ranks on 1 node' 'GPU 7 e3:00.0 rank 7' 'GPUs pass' 'PASS, with remarks'
}
