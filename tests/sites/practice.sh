# shellcheck shell=bash
# Five workloads on each site's model: one GPU, a rank for each GPU, MPI with threads, PyTorch across
# nodes, and a container. What is expected comes from the site's documents.
# shellcheck disable=SC2016,SC2154 # the jobs expand their own variables; run_job sets $log

# shellcheck source=/dev/null
. "$TESTS/lib/hardware.sh"

SOURCING=$'#!/bin/sh\n. ./site.sh || exit\nhpcgen_run probe'

set_up() { # SITE
    on_site "$1"
    printf 'extends: %s\npoll_seconds: 1\n' "$1" | user_file "$1.yaml"
    touch image.sif image.sqsh app.toml
    # It stands for a PyTorch program: each rank says how it would join the others.
    program train 'probe; echo "joins $MASTER_ADDR:$MASTER_PORT as $RANK of $WORLD_SIZE on GPU $LOCAL_RANK with ${LOADEDMODULES-}" $(env | grep "^NCCL_\|^MIOPEN_\|^MPICH_" | sort)'
}

each() { # COUNT TEXT
    seq "$1" | sed "s/.*/$2/" | paste -sd' '
}

# The ranks meet at one address, and each is told a rank of its own.
ranks_can_join() { # COUNT
    same "$(awk '/^joins/ { print $2, $6 }' <<<"$log" | sort -u | wc -l)" 1
    same "$(awk '/^joins/ { print $4 }' <<<"$log" | sort -n | paste -sd' ')" "$(seq -s' ' 0 $(($1 - 1)))"
    has "$log" "of $1 on GPU"
}

# No two ranks of a host have a core in common, and each has so many.
ranks_have_own_cores() { # RANKS CORES
    local held
    held=$(grep -o 'host=[^ ]* cores=[^ ]*' <<<"$log" | awk -F'[= ]' '{
        for (i = split($4, runs, ","); i > 0; i--) { n = split(runs[i], ends, "-"); for (c = ends[1]; c <= ends[n]; c++) print $2, c } }')
    same "$(wc -l <<<"$held") $(sort -u <<<"$held" | wc -l)" "$(($1 * $2)) $(($1 * $2))"
}

test_frontier() {
    set_up frontier
    local job=(frontier -A p -t 5) cores='1-7 9-15 17-23 25-31 33-39 41-47 49-55 57-63' near='4 5 2 3 6 7 0 1'

    run_job "${job[@]}" -G 1 probe
    same "$(ranks cores) $(ranks gpus) $(ranks OMP_NUM_THREADS)" '49-55 0 7'

    run_job "${job[@]}" -N 2 -n 16 probe
    same "$(ranks threads)" "$(twice "$cores")"
    same "$(ranks gpus)" "$(twice "$near")"

    run_job "${job[@]}" -N 1 -n 8 -c 2 probe
    same "$(ranks gpus)" "$near"

    run_job "${job[@]}" -N 1 --ntasks-per-gpu 2 -c 1 probe
    same "$(ranks gpus)" "$(twice "$near")"

    run_job "${job[@]}" -N 1 -n 2 -c 2 -G 0 probe
    same "$(ranks threads)" '1-2 9-10'

    run_job "${job[@]}" -N 1 -n 8 -c 2 --threads-per-core 2 probe
    has "$(ranks threads)" '1,65 9,73 '

    run_job "${job[@]}" -N 2 -n 16 --uses pytorch --module rocm/7.1.1 ./train
    ranks_can_join 16
    same "$(ranks gpus)" "$(twice "$near")"
    has "$log" ':3442 as 15 of 16 on GPU 0 with StdEnv:rocm/7.1.1:rccl-net-plugin/1.0 ' NCCL_SOCKET_IFNAME=hsn0,hsn1,hsn2,hsn3

    run_job "${job[@]}" -N 2 -n 16 --container image.sif ./train
    same "$(ranks gpus)" "$(twice "$near")"
    same "$(calls | sort -u)" 'apptainer exec image.sif ./train'
    has "$log" olcf-container-tools:apptainer-enable-mpi:apptainer-enable-gpu

    run_job "${job[@]}" -N 2 -n 16 @affinity
    has "$log" PASS
    lacks "$log" warning FAIL 'not checked'
    run_job "${job[@]}" -N 1 -n 8 -c 2 --threads-per-core 2 @affinity
    lacks "$log" warning FAIL
    run_job "${job[@]}" -N 1 -n 8 --launcher-option=--gpu-bind=map_gpu:0,1,2,3,4,5,6,7 @affinity
    has "$log" 'far GPU'
    WANT=1 run_job "${job[@]}" -N 1 --ntasks-per-gpu 2 --launcher-option=--gpu-bind=none @affinity
    has "$log" 'each sees 8 GPUs, and the request has one for each'

    hpcgen env frontier >site.sh
    run_script -A p -t 5 -N 2 -n 16 -c 7 --gpus-per-node=8 <<<"$SOURCING"
    same "$(ranks threads) $(ranks gpus)" "$(twice "$cores") $(twice "$near")"
}

# Whatever its shape, each task has as many GPUs as the summary says, and no other task has them.
test_frontier_in_other_shapes() {
    set_up frontier
    local tasks each more
    while read -r tasks each more; do
        read -ra more <<<"$more"
        run_job frontier -A p -t 5 -N 1 -n "$tasks" --gpus-per-task "$each" "${more[@]}" probe
        same "$(ranks gpus | tr ' ' '\n' | awk -F, '{ print NF }' | sort -u)" "$each"
        same "$(ranks gpus | tr ' ,' '\n' | sort -u | wc -l)" $((tasks * each))
    done <<<$'4 1 -c 14\n6 1 -c 8\n4 1\n7 1 -c 1\n1 4 -c 8\n1 4 -c 1\n1 8\n4 2 -c 7\n4 2\n2 4 -c 2\n2 4\n8 1 -c 3\n8 1 -c 14 --threads-per-core 2'

    for each in 2 3 7; do
        run_job frontier -A p -t 5 -N 1 --ntasks-per-gpu "$each" probe
        same "$(ranks gpus | tr ' ' '\n' | sort | uniq -c | awk '{ print $1 }' | paste -sd' ')" "$(each 8 "$each")"
    done
}

test_lumi() {
    set_up lumi
    local job=(-A project_1 -t 5) cores='49-55 57-63 17-23 25-31 1-7 9-15 33-39 41-47' gpus='0 1 2 3 4 5 6 7'

    run_job lumi-small-g "${job[@]}" -G 1 probe
    [[ $(ranks gpus) == [0-7] ]] || fail "not one GPU: $log"
    ranks_have_own_cores 1 7

    run_job lumi-standard-g "${job[@]}" -N 2 -n 16 probe
    same "$(ranks threads) $(ranks gpus)" "$(twice "$cores") $(twice "$gpus")"

    run_job lumi-standard-g "${job[@]}" -N 1 -n 8 -c 6 probe
    same "$(ranks threads) $(ranks OMP_NUM_THREADS)" "$cores $(each 8 6)"

    run_job lumi-standard-g "${job[@]}" -N 1 -n 8 --threads-per-core 2 probe
    same "$(ranks gpus)" "$gpus"

    run_job lumi-standard "${job[@]}" -N 2 --ntasks-per-node 16 -c 8 probe
    ranks_have_own_cores 32 8

    run_job lumi-standard-g "${job[@]}" -N 2 -n 16 --uses pytorch --module aws-ofi-rccl ./train
    ranks_can_join 16
    same "$(ranks threads) $(ranks gpus)" "$(twice "$cores") $(each 16 0,1,2,3,4,5,6,7)"
    has "$log" 'as 15 of 16 on GPU 7' 'NCCL_NET_GDR_LEVEL=3 NCCL_SOCKET_IFNAME=hsn'

    run_job lumi-standard "${job[@]}" -N 1 -n 2 --container image.sif --launcher-option=--mpi=pmi2 probe
    same "$(calls | sort -u | tr -d "\\")" 'singularity exec --bind /scratch/project_1,/project/project_1 image.sif probe'

    hpcgen env lumi-standard-g >site.sh
    run_script "${job[@]}" -p standard-g -N 2 --ntasks-per-node=8 --gpus-per-node=8 <<<"$SOURCING"
    same "$(ranks threads) $(ranks gpus)" "$(twice "$cores") $(twice "$gpus")"
}

test_archer2() {
    set_up archer2
    local job=(-A t01 -t 5) whole=(-N 2 -n 8 -G 8)

    run_job archer2-gpu "${job[@]}" -G 1 probe
    same "$(ranks gpus)" 0

    run_job archer2-gpu "${job[@]}" "${whole[@]}" probe
    same "$(ranks threads) $(ranks gpus)" "$(twice "$(blocks 4 8)") $(twice '0 1 2 3')"

    run_job archer2-gpu "${job[@]}" "${whole[@]}" -c 2 probe
    same "$(ranks threads)" "$(twice "$(blocks 4 8)")"

    run_job archer2-standard "${job[@]}" -N 2 --ntasks-per-node 8 -c 16 probe
    same "$(ranks threads)" "$(twice "$(blocks 8 16)")"
    same "$(ranks OMP_PLACES)" "$(each 16 cores)"

    run_job archer2-gpu "${job[@]}" "${whole[@]}" --uses pytorch --module pytorch/2.9.1-gpu ./train
    ranks_can_join 8
    same "$(ranks gpus)" "$(each 8 0,1,2,3)"

    run_job archer2-standard "${job[@]}" -N 2 -n 4 --container image.sif bash -c 'echo "$LOADEDMODULES $SINGULARITY_BIND"'
    has "$(calls)" 'singularity exec ' ' image.sif bash'
    has "$log" 'cray-mpich-abi /opt/cray,/var/spool,'
}

test_clariden() {
    set_up clariden
    local job=(clariden -A g1 -t 5)

    run_job "${job[@]}" -G 1 probe
    same "$(ranks cores) $(ranks gpus)" '0-71 0'

    run_job "${job[@]}" -N 2 -n 8 probe
    same "$(ranks cores) $(ranks gpus)" "$(twice "$GRACE_CORES") $(twice '0 1 2 3')"

    run_job "${job[@]}" -N 1 -n 32 -c 8 probe
    ranks_have_own_cores 32 8

    run_job "${job[@]}" -N 2 -n 8 --uses pytorch --directive=--uenv=pytorch/v2.8.0:/user-environment --directive=--view=default ./train
    ranks_can_join 8
    same "$(ranks gpus)" "$(each 8 0,1,2,3)"
    has "$log" 'MPICH_GPU_SUPPORT_ENABLED=0 NCCL_CROSS_NIC=1 NCCL_NET=AWS Libfabric'

    run_job "${job[@]}" -N 2 -n 8 --uses pytorch --container app.toml ./train
    ranks_can_join 8
    has "$(calls)" 'srun --environment=./app.toml'
    lacks "$log" NCCL_NET=
}

test_isambard_ai() {
    set_up isambard-ai
    local job=(isambard-ai -t 5)

    run_job "${job[@]}" -G 1 probe
    same "$(ranks cores) $(ranks gpus)" '0-71 0'

    run_job "${job[@]}" -N 2 -n 8 -G 8 probe
    same "$(ranks cores) $(ranks gpus)" "$(twice "$GRACE_CORES") $(twice '0 1 2 3')"

    run_job "${job[@]}" -N 1 -G 4 --ntasks-per-gpu 2 -c 36 probe
    ranks_have_own_cores 8 36
    same "$(ranks gpus | tr ' ' '\n' | sort | paste -sd' ')" '0 0 1 1 2 2 3 3'

    run_job "${job[@]}" -N 2 -n 8 -G 8 --uses pytorch --setup 'module purge' ./train
    ranks_can_join 8
    has "$log" 'as 7 of 8 on GPU 3 with brics/nccl'

    run_job "${job[@]}" -N 2 -G 8 --container image.sif ./train
    same "$(calls | sort -u)" "apptainer exec --nv --bind $PWD image.sif /host/adapt.sh ./train"
    has "$log" brics/apptainer-multi-node
}

test_roihu() {
    set_up roihu
    local job=(-A project_2001234 -t 5)

    run_job roihu-gpumedium "${job[@]}" -G 1 probe
    same "$(ranks cores) $(ranks gpus)" '0-71 0'

    run_job roihu-gpularge "${job[@]}" -N 2 -n 8 -G 8 probe
    same "$(ranks cores) $(ranks gpus)" "$(twice "$GRACE_CORES") $(twice '0 1 2 3')"

    run_job roihu-medium "${job[@]}" -N 2 --ntasks-per-node 8 -c 48 probe
    same "$(ranks threads)" "$(twice "$(blocks 8 48)")"
    has "$log" 'OMP_NUM_THREADS=48 OMP_PLACES=cores OMP_PROC_BIND=spread'

    run_job roihu-gpularge "${job[@]}" -N 2 -n 8 -G 8 --uses pytorch --module python-pytorch ./train
    ranks_can_join 8
    lacks "$log" OMP_PLACES

    run_job roihu-gpumedium "${job[@]}" -G 1 --container image.sif probe
    same "$(calls | tr -d "\\")" 'csc-common-bind'$'\n''apptainer exec --nv --bind=/users,/projappl,/scratch image.sif probe'

    run_job roihu-hugemem "${job[@]}" -c 4 --gres nvme:100 probe
}

test_kestrel() {
    set_up kestrel
    local job=(kestrel -A a -t 5)

    run_job "${job[@]}" -G 1 probe
    same "$(ranks gpus)" 0
    ranks_have_own_cores 1 32

    run_job "${job[@]}" -N 2 -n 8 -G 8 probe
    same "$(ranks gpus)" "$(twice '0 1 2 3')"
    ranks_have_own_cores 8 32

    run_job "${job[@]}" -N 2 -n 16 -c 13 probe
    ranks_have_own_cores 16 13
    has "$log" OMP_PROC_BIND=spread

    run_job "${job[@]}" -N 2 -n 8 -G 8 --uses pytorch --module conda ./train
    ranks_can_join 8

    run_job "${job[@]}" -N 2 -n 4 --container image.sif bash -c 'echo "$LOADEDMODULES $PMI_SIZE"'
    has "$log" 'apptainer 4'
}

test_iris() {
    set_up iris

    run_job iris-gpu -t 5 -G 1 probe
    same "$(ranks gpus)" 0
    ranks_have_own_cores 1 7

    run_job iris-gpu -t 5 -n 4 -G 4 probe
    same "$(ranks cores) $(ranks gpus)" "$(blocks 4 7) 0 1 2 3"

    run_job iris -t 5 -N 2 -n 4 -c 14 --module toolchain/foss probe
    same "$(ranks cores)" "$(twice '0-13 14-27')"

    run_job iris-gpu -t 5 -N 2 -n 8 -G 8 --uses pytorch ./train
    ranks_can_join 8

    run_job iris -t 5 -N 2 --container image.sif printenv LOADEDMODULES
    has "$log" tools/Apptainer
}

test_bunya() {
    set_up bunya
    local job=(-A a_group -t 5)

    run_job bunya "${job[@]}" -G 1 --gpu-type h100 probe
    same "$(ranks gpus)" 0

    run_job bunya "${job[@]}" -n 3 -G 3 --gpu-type h100 probe
    same "$(ranks gpus)" '0 1 2'
    ranks_have_own_cores 3 1

    run_job bunya "${job[@]}" -n 24 probe
    ranks_have_own_cores 24 1

    # Only this kind has two live nodes.
    run_job bunya "${job[@]}" -C epyc3 -N 2 -n 4 -c 8 probe
    ranks_have_own_cores 4 4

    run_job bunya "${job[@]}" -n 4 --ntasks-per-core 2 @affinity
    has "$log" 'as the request allows' PASS

    run_job bunya "${job[@]}" -n 4 -c 4 --hint nomultithread probe
    ranks_have_own_cores 4 4

    run_job bunya "${job[@]}" -N 2 -n 4 -G 4 --gpu-type h100 --uses pytorch ./train
    ranks_can_join 4

    run_job bunya "${job[@]}" --container image.sif probe
    has "$(calls)" 'apptainer exec image.sif probe'
}

test_bede() {
    set_up bede
    use_mpi
    local job=(-A project -t 5)

    run_job bede-gpu "${job[@]}" -G 1 probe
    same "$(ranks gpus)" 0

    # The site does not publish its wrapper, so the model only notes the call.
    run_job bede-gpu "${job[@]}" -N 2 -n 8 -G 8 probe
    has "$(calls)" 'bede-mpirun --bede-par 1ppg:1tpc '

    run_job bede-gpu "${job[@]}" -G 4 -n 2 -c 16 probe
    same "$(ranks cores)" '0-15 16-31'

    run_job bede-gpu "${job[@]}" -N 2 -n 4 -G 4 --uses pytorch ./train
    ranks_can_join 4

    run_job bede-gpu "${job[@]}" -G 1 --container image.sif probe
    has "$(calls)" 'singularity exec --nv image.sif probe'
}

# Open MPI's settings for the tests' own network, for a site whose jobs start clean.
mpi_options() { export -p | sed -n 's/^declare -x \(OMPI_[^=]*\)="\(.*\)"/--env=\1=\2/p'; }

test_wice() {
    set_up wice
    use_mpi
    local job
    mapfile -t job < <(printf '%s\n' -A lp_myproject -t 5 --module foss --env "VSC_SCRATCH=$PWD" && mpi_options)

    run_job wice-gpu_a100 "${job[@]}" -G 1 probe
    same "$(ranks gpus)" 0

    run_job wice-gpu_a100 "${job[@]}" -n 4 -G 4 probe
    same "$(ranks cores) $(ranks gpus)" "$(blocks 4 18) 0 1 2 3"

    run_job wice "${job[@]}" -N 2 -n 8 -c 18 probe
    ranks_have_own_cores 8 18
    has "$log" OMP_PROC_BIND=true

    run_job wice-gpu_a100 "${job[@]}" -N 2 -n 8 -G 8 --uses pytorch ./train
    ranks_can_join 8

    run_job wice "${job[@]}" --container image.sif probe
    same "$(calls)" "apptainer exec --bind $PWD image.sif probe"
}

test_vaughan() {
    set_up vaughan
    local job=(-A ap_a -t 5 --module calcua/2023a --env "VSC_SCRATCH=$PWD")

    run_job vaughan-ampere_gpu "${job[@]}" -G 1 probe
    same "$(ranks gpus)" 0

    run_job vaughan-arcturus_gpu "${job[@]}" -N 2 -n 4 -G 4 probe
    same "$(ranks gpus)" "$(twice '0 1')"
    ranks_have_own_cores 4 32

    run_job vaughan "${job[@]}" -n 8 -c 7 probe
    ranks_have_own_cores 8 7
    has "$log" OMP_PROC_BIND=true

    run_job vaughan-arcturus_gpu "${job[@]}" -N 2 -n 4 -G 4 --uses pytorch ./train
    ranks_can_join 4
    same "$(ranks gpus)" "$(each 4 0,1)"

    run_job vaughan-arcturus_gpu "${job[@]}" -G 1 --container image.sif probe
    same "$(calls)" "apptainer exec --rocm --bind $PWD image.sif probe"
}

test_cosma() {
    set_up cosma
    use_mpi

    run_job cosma-mi300x -t 5 probe
    same "$(ranks gpus)" 0

    run_job cosma-mi300x -t 5 -n 8 -G 8 probe
    same "$(ranks cores) $(ranks gpus)" "$(blocks 8 12) 0 1 2 3 4 5 6 7"

    run_job cosma8 -A dp999 -t 5 -N 2 -n 4 probe
    same "$(ranks cores)" "$(twice '0-63 64-127')"
    has "$log" 'OMP_NUM_THREADS=64 OMP_PLACES=cores OMP_PROC_BIND=true'

    # No two GPU nodes of one kind are live.
    run_job cosma8 -A dp999 -t 5 -N 2 -n 4 --uses pytorch ./train
    ranks_can_join 4

    run_job cosma-dine2 -A durham -t 5 --container image.sif probe
    same "$(calls)" 'apptainer exec image.sif probe'
    expect 1 hpcgen script cosma8 -A dp999 --container image.sif probe
    has "$err" 'no Apptainer'
}

test_bwunicluster() {
    set_up bwunicluster

    run_job bwunicluster-gpu_h100 -t 5 probe
    same "$(ranks gpus)" 0

    run_job bwunicluster-gpu_h100 -t 5 -N 2 -n 8 -G 8 probe
    same "$(ranks gpus)" "$(twice '0 1 2 3')"
    ranks_have_own_cores 8 12

    run_job bwunicluster-cpu -t 5 -n 24 probe
    ranks_have_own_cores 24 1

    hpcgen env bwunicluster-cpu >site.sh
    run_script -p cpu -t 5 -N 1 -n 24 --ntasks-per-core=1 <<<"$SOURCING"
    ranks_have_own_cores 24 1

    run_job bwunicluster-cpu -t 5 -n 4 -c 3 probe
    ranks_have_own_cores 4 2

    run_job bwunicluster-gpu_h100 -t 5 -N 2 -n 8 -G 8 --uses pytorch ./train
    ranks_can_join 8

    run_job bwunicluster-cpu -t 5 --container image.sif probe
    same "$(calls)" 'apptainer exec image.sif probe'
}

test_oci() {
    set_up oci
    use_mpi
    # The stack's line asks for UCX, which Debian's Open MPI may lack.
    program bin/mpirun 'PATH=${PATH#*:} exec mpirun "${@/#ucx/ob1}"'
    PATH=$PWD/bin:$PATH

    run_job oci -t 5 -G 1 probe
    same "$(ranks gpus)" 0

    run_job oci -t 5 -N 2 -n 16 -G 16 probe
    same "$(ranks gpus)" "$(twice '0 1 2 3 4 5 6 7')"
    same "$(ranks cores)" "$(each 8 '0-55 56-111')"

    run_job oci -t 5 -G 0 -N 1 -n 2 -c 112 probe
    ranks_have_own_cores 2 56

    run_job oci -t 5 -N 2 -n 16 -G 16 --uses pytorch ./train
    ranks_can_join 16
    has "$log" NCCL_IB_QPS_PER_CONNECTION=4

    run_job oci -t 5 -N 2 -n 16 -G 16 --container image.sqsh probe
    same "$(ranks gpus)" "$(twice '0 1 2 3 4 5 6 7')"
    has "$(calls)" 'srun --container-image=./image.sqsh' "srun --container-workdir=$PWD"
}

test_corona() {
    FLUX_SANDBOX_SIZE=2 set_up corona

    run_job corona -t 5 -G 1 probe
    [[ $(ranks gpus) == [0-7] ]] || fail "not one GPU: $log"

    # mpibind gives each rank a GPU of its own socket.
    run_job corona -t 5 -N 2 -n 16 probe
    same "$(ranks cores)" "$(twice "$(blocks 8 6)")"
    same "$(ranks gpus | tr ' ' '\n' | xargs -n 4 sh -c 'printf "%s\n" "$@" | sort' - | paste -sd' ')" "$(twice '0 1 2 3 4 5 6 7')"
    has "$log" 'OMP_NUM_THREADS=6 OMP_PLACES=threads OMP_PROC_BIND=spread'

    # The user's placement of threads wins over mpibind's.
    run_job corona -t 5 -N 1 -n 8 --env OMP_PLACES=cores --setup 'export OMP_PROC_BIND=close' probe
    same "$(ranks OMP_PLACES) $(ranks OMP_PROC_BIND)" "$(each 8 cores) $(each 8 close)"
    same "$(ranks cores)" "$(blocks 8 6)"

    # It would put these eight on four GPUs.
    run_job corona -t 5 -N 1 -n 8 -c 2 --gpus-per-task 1 probe
    same "$(ranks gpus | tr ' ' '\n' | sort | paste -sd' ')" '0 1 2 3 4 5 6 7'
    ranks_have_own_cores 8 2

    run_job corona -t 5 -N 1 -n 8 --share-gpus probe
    ranks_have_own_cores 8 6

    run_job corona -t 5 -N 2 -n 4 -c 24 probe
    ranks_have_own_cores 4 24

    run_job corona -t 5 -N 2 -n 16 --uses pytorch ./train
    ranks_can_join 16
    lacks "$log" OMP_PLACES OMP_PROC_BIND

    run_job corona -t 5 --container image.sif probe
    has "$(calls)" 'apptainer exec --rocm image.sif probe'
}
