# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# --signal reaches each task once, and the job outlives it. The schedulers' own clocks send it.
# shellcheck source=/dev/null
. "$TESTS/lib/flow-cases.sh"

test_slurm() {
    use_mpi
    use_model vaughan
    local job=(vaughan -A ap_x -t 2 --signal USR1@55)
    submit_listener 1 "${job[@]}" ./listener direct
    submit_listener 2 "${job[@]}" -n 2 ./listener srun
    submit_listener 2 "${job[@]}" -n 2 --launcher mpirun ./listener mpirun
    submit_listener 2 "${job[@]}" -n 2 --run 'hpcgen_run ./listener text; echo after'
    submit_listener 2 "${job[@]}" -a 1-2 --pack ./listener pack
    submit_wrapped_listeners "${job[@]}"
    submit_listener 2 "${job[@]}" -n 2 --launcher mpirun ./wrapper
    printf '#!/bin/bash\n#SBATCH --signal=B:USR1@55\n./listener own\n' >own.sh
    submit_listener 1 vaughan -A ap_x -t 2 own.sh
    check_listeners
}

test_torchrun() {
    need torchrun
    use_mpi
    use_model vaughan
    submit_listener 2 vaughan -A ap_x -t 10 --signal USR1 -n 2 --launcher torchrun ./listener torch
    eventually 60 bash -c '[ "$(ls ready.torch.* 2>/dev/null | wc -l)" = 2 ]'
    scancel --batch --signal=USR1 "$out"
    check_listeners
}
