# shellcheck shell=bash disable=SC2154,SC2016
# Requests, defaults and refusals, with no scheduler.

directives() {
    expect 0 hpcgen script "$@" ./prog
    sed -n 's/^#\(SBATCH\|flux:\) //p' <<<"$out" | grep -vE '^--(job-name|output)' | xargs
}

test_defaults() {
    same "$(directives cosma-mi300x)" '--partition=mi300x --account=do018 --time=01:00:00 --nodes=1 --ntasks=1 --cpus-per-task=12 --gpus=1 --mem=230G'
    has "$(directives cosma-mi300x --exclusive)" '--cpus-per-task=96 --gpus=8 --mem=0 --exclusive'
    lacks "$(directives cosma-mi300x -G 0)" gpu
    lacks "$(directives cosma8-shm -A durham)" gpu --mem
    lacks "$(directives cosma-dine2 -A durham)" gpu
    same "$(directives corona)" '--queue=pbatch --time-limit=30m --nodes=1 --nslots=1 --cores-per-slot=48 --gpus-per-slot=8 --exclusive'
    has "$(directives bwunicluster-dev_cpu)" --time=00:30:00
    has "$(directives bwunicluster-highmem)" --mem=380G
    has "$(directives bwunicluster-cpu -n 96 -c 2)" --mem=380000M
    has "$(directives cosma5 --exclusive)" --cpus-per-task=256
    has "$(directives cosma8 -A dp004 -n 512)" '--nodes=4 --ntasks=512 --ntasks-per-node=128 --cpus-per-task=1'
}

test_any_gpu_option_becomes_the_partitions_form() {
    local form
    for form in '-G 2' '--gpus-per-node 2' '--gres gpu:2' '--gres=gpu:mi300x:2' '-n 2 --gpus-per-task 1'; do
        # shellcheck disable=SC2086
        same "$(directives cosma-mi300x $form | grep -oE -- '--g[^ ]*')" --gpus=2
    done
    has "$(directives vaughan-ampere_gpu -A ap_x -G 2)" --gpus-per-node=2
    has "$(directives bwunicluster-gpu_h100 -G 8)" --nodes=2 --gres=gpu:4
    has "$(directives cosma-dine2 -A durham -G 1)" --constraint=gpu
    has "$(directives cosma8-shm2 -A do018 --gpu-type Mi210)" --gres=gpu:instinct_mi210:1
    has "$(directives cosma8-shm2 -A do018 --gpu-type mi100)" --gres=gpu:1 --nodelist=ga004
    has "$(directives cosma-hardwarelab-gpu -A do016 --gpu-mem 90G --gpu-type nvidia)" --nodelist=gn004
}

test_times_and_memory() {
    has "$(directives vaughan -A ap_x -t 2-00:00:00)" --time=2-00:00:00
    has "$(directives corona -t 01:10:00)" --time-limit=70m
    has "$(directives corona -t 2)" --time-limit=2m
    has "$(directives oci --mem 0.5G)" --mem=512M
    has "$(directives oci --mem 0)" --mem=0
    same "$(directives oci --mem-per-gpu 40G | grep -oE -- '--mem[^ ]*')" --mem-per-gpu=40G
    expect 2 hpcgen script oci -t 01:30 x && has "$err" 1h30m 1m30s
    expect 1 hpcgen script cosma-mi300x -t 0 x && has "$err" 'the limit is 24h'
    expect 2 hpcgen script oci --mem 1G --mem-per-cpu 1G x && has "$err" 'keep one'
    expect 1 hpcgen script vaughan-zen2 -A ap_x --mem 256G x && has "$err" 'the limit is 240G' 'or:  hpcgen script vaughan-zen3_512'
    expect 1 hpcgen script corona --mem 300G x && has "$err" 'a node has 256G'
    echo '{extends: oci, memory_request: per-cpu}' | user_file oci.yaml
    has "$(directives oci -c 4 --mem 8G)" --mem-per-cpu=2G
}

test_refusal_lists_every_rule_and_a_way_out() {
    expect 1 hpcgen submit cosma-mi300x --time 48h --gpus 9 ./prog
    same "$err" 'hpcgen: cosma-mi300x cannot run this job
  --time 48h: the limit is 24h
  --gpus 9: the partition has 1 node with 8 MI300X
  try: hpcgen submit cosma-mi300x --time 24h --gpus 8 ./prog'
    expect 1 hpcgen script corona-pdebug -t 2h x && has "$err" 'or:  hpcgen script corona-pbatch --time 2h x'
    expect 1 hpcgen script vaughan x && has "$err" myprojectaccounts config.yaml && did_not_warn try:
    expect 1 hpcgen script corona --mail-user a@example.org x && has "$err" 'Flux sends no mail'
    expect 2 hpcgen script oci -a 1-3 -o one.log x && has "$err" 'every member would overwrite it'
    echo '{extends: oci, max_array_index: 1000}' | user_file oci.yaml
    expect 1 hpcgen script oci -a 1001-2000 x && has "$err" 'highest index allowed is 1000'
    expect 0 hpcgen script oci -a 1001-2000 --pack x
}

test_force() {
    expect 0 hpcgen script cosma-mi300x -t 48h -G 9 --force x
    has "$out" --time=2-00:00:00 --gpus=9 --nodes=1 && has "$err" 'forced: --time 48h'
    expect 0 hpcgen script cosma -p brand-new -A dp004 --force x && has "$out" --partition=brand-new
    expect 1 hpcgen script corona -q high --force x
}

test_typing_errors_get_the_nearest_name() {
    expect 2 hpcgen script cosma-mi300 x && has "$err" "did you mean 'cosma-mi300"
    expect 2 hpcgen script Vaughn x && has "$err" "did you mean 'vaughan'"
    expect 1 hpcgen script vaughan -p zen3-512 x && has "$err" "did you mean 'zen3_512'"
    expect 2 hpcgen script oci --ntask 2 x && has "$err" "did you mean '--ntasks'"
    expect 2 hpcgen sumbit oci && has "$err" "did you mean 'submit'"
    expect 1 hpcgen script oci --gpu-type mi30x x && has "$err" '--gpu-type MI300X'
    expect 1 hpcgen script cosma -A do018 --gpu-type mi21o x && has "$err" '--gpu-type MI210'
    expect 2 hpcgen script oci --requeue x && has "$err" --directive=--requeue
}

test_partition_choice() {
    has "$(directives vaughan -A ap_x)" --partition=zen2
    expect 0 hpcgen script vaughan -A ap_x --mem 400G x && has "$err" 'zen3_512 is the only partition that fits'
    expect 0 hpcgen script bwunicluster -n 96 --ntasks-per-node 96 x && has "$err" 'cpu is the smallest partition that fits'
    expect 2 hpcgen script bwunicluster x && has "$err" bwunicluster-cpu_il 'name one' && did_not_warn dev_ gpu_
    expect 2 hpcgen script vaughan -A ap_x -G 1 x && has "$err" ampere_gpu arcturus_gpu
    expect 0 hpcgen script cosma --gpu-type mi300x x && has "$out" --partition=mi300x
}

test_fit() {
    expect 0 hpcgen fit -G 4 --gpu-mem 80G -t 12h --json
    same "$(jq -c '.[] | select(.target == "cosma-mi300x" or .target == "corona-pbatch") | [.fits, (.gpu_hours | if . then . + 0 else . end), .reason]' <<<"$out")" \
        $'[false,null,"--gpu-mem 80G: the GPUs have 32G"]\n[true,48,null]'
    expect 0 hpcgen fit -N 2 -n 128 -t 10h && has "$(grep vaughan-zen2 <<<"$out")" '20 node-hours' 'needs --account'
    expect 1 hpcgen fit --gpu-mem 9T && has "$out" 'No target'
    expect 2 hpcgen fit -N 4 -n 2 && has "$err" 'cannot use'
}

test_options_end_at_the_program() {
    expect 0 hpcgen script -t 5 oci -G2 ./prog -t 9 --help && has "$out" 00:05:00 './prog -t 9 --help'
    expect 2 hpcgen submit oci ./prog --dry-run && has "$err" 'oci --dry-run ./prog' 'oci -- ./prog --dry-run'
    expect 0 hpcgen submit --dry-run oci -- ./prog --dry-run && has "$out" './prog --dry-run'
    expect 2 hpcgen submit oci -J --dry-run ./prog && has "$err" 'needs a value'
    expect 2 hpcgen script oci --run 'a' b && has "$err" 'takes the place'
}

test_launcher_inside_a_launcher_is_refused() {
    program steps 'srun ./prog'
    program talks 'mpirun --version; echo "srun is not called" # mpirun'
    expect 2 hpcgen script oci -n 4 ./steps && has "$err" '--batch ./steps' '--launcher mpirun'
    expect 2 hpcgen script oci -n 4 mpirun ./prog
    expect 0 hpcgen script oci -n 4 --launcher srun ./steps
    expect 0 hpcgen script oci -n 4 ./talks
}

test_launcher_is_found_behind_wrappers_and_variables() {
    program steps 'srun ./prog'
    program named 'MPI="mpirun -np 4"; $MPI ./prog'
    program chosen '${MPI:-mpirun} ./prog'
    local command
    for command in ./named ./chosen 'bash steps' 'bash -eo pipefail steps' 'env A=1 ./steps' 'time sh steps'; do
        # shellcheck disable=SC2086
        expect 2 hpcgen script oci -n 4 $command && has "$err" 'start them all 4 times' --batch
    done
    expect 2 hpcgen script oci -n 4 bash -c 'srun ./prog' && has "$err" "--run 'srun ./prog'"
    expect 2 hpcgen script oci -n 4 env A=1 mpirun ./prog && has "$err" 'all again'
    expect 0 hpcgen script oci -n 4 cat steps

    program marks 'touch ran; mpirun true'
    expect 2 hpcgen submit local -n 2 bash marks && has "$err" '--batch marks'
    [ ! -e ran ] || fail 'it ran'
}

test_torchrun_may_be_the_one_task_of_each_node() {
    program joins 'torchrun --nnodes="$SLURM_NNODES" train.py'
    expect 0 hpcgen script oci -N 2 bash joins
    expect 0 hpcgen script oci -N 2 env A=1 torchrun --nnodes 2 train.py

    expect 2 hpcgen script oci -N 2 -n 4 bash joins && has "$err" 'calls torchrun'
    expect 2 hpcgen script oci -N 2 torchrun train.py && has "$err" 'all again'
    expect 2 hpcgen script oci -N 2 bash -c 'torchrun --nnodes 1 train.py' && has "$err" 'calls torchrun'
    expect 2 hpcgen script oci -N 2 bash -c 'srun torchrun --nnodes 2 train.py' && has "$err" 'calls srun'
}

test_index_variable_is_not_passed_as_text() {
    expect 2 hpcgen script oci -a 1-3 ./prog 'in$SLURM_ARRAY_TASK_ID.dat' && has "$err" "write 'in{index}.dat'"
    expect 2 hpcgen script oci -a 1-3 --pack ./prog '${HPCGEN_ARRAY_INDEX}' && has "$err" "write '{index}'"
    expect 2 hpcgen script oci -a 1-3 --env 'SEED=$SLURM_ARRAY_TASK_ID' ./prog && has "$err" 'SEED={index}'
    expect 0 hpcgen script oci -a 1-3 --force ./prog '$SLURM_ARRAY_TASK_ID'
    expect 0 hpcgen script oci -a 1-3 bash -ec './prog$SLURM_ARRAY_TASK_ID'
}

test_index_variable_that_the_job_lacks_is_refused() {
    program seeded 'echo "seed $SLURM_ARRAY_TASK_ID"'
    echo 'import os; print(os.environ["SLURM_ARRAY_TASK_ID"])' >seeded.py
    expect 2 hpcgen submit local -a 1-2 ./seeded && has "$err" "--env 'SLURM_ARRAY_TASK_ID={index}'"
    expect 2 hpcgen submit local -a 1-2 --pack python3 -u seeded.py && has "$err" 'seeded.py reads'
    expect 2 hpcgen script corona -a 1-2 --run "$(<seeded)"
    expect 0 hpcgen script oci -a 1-2 --run "$(<seeded)"
    expect 0 hpcgen script corona -a 1-2 --run 'echo "${SLURM_ARRAY_TASK_ID-$HPCGEN_ARRAY_INDEX}"'

    program ported 'echo "seed $1" # This was $SLURM_ARRAY_TASK_ID.'
    program explained $'# Try it with SLURM_ARRAY_TASK_ID=1.\necho "${#1} $SLURM_ARRAY_TASK_ID"'
    expect 0 hpcgen submit local -a 1-2 ./ported '{index}'
    expect 2 hpcgen submit local -a 1-2 ./explained && has "$err" 'explained reads'

    expect 0 hpcgen submit local -a 1-2 --pack -o '{index}.log' --env 'SLURM_ARRAY_TASK_ID={index}' ./seeded
    same "$(cat 1.log 2.log | xargs)" 'seed 1 seed 2'
}

test_directive_cannot_change_what_was_checked() {
    local text
    for text in --time=9-0 -t9 --part=x -Ht5 '--hold -N 9' --tasks-per-node=9 --mincpus=9 --ntasks-per-gpu=2 -Mother --wrap=x --test-only hetjob stray --nonsense; do
        expect 2 hpcgen script oci --directive "$text" x
    done
    for text in -t9d -xN2 --setattr=system.duration=9 '-S queue=x' -Sattributes.system.bank=x --setattr=.resources=x '-o output.stdout.path=x'; do
        expect 2 hpcgen script corona --directive "$text" x
    done
    expect 1 hpcgen script cosma-mi300x --directive --tm=1G x && has "$err" 'rejects --tmp'
    has "$(directives oci --directive '-H --nice')" '--hold --nice'
    has "$(directives corona --directive '-o mpibind=off')" --setopt=mpibind=off
}

test_job_file_gives_the_same_script_on_every_site() {
    local request=(-G 2 -t 12:00:00 -n 2 --mem 1.5G --env 'A=x: y' --module a/1 --setup $'one\ntwo' -J no --exclusive -- ./prog '' null '~' '#' é) site
    expect 0 hpcgen script oci --save job.yaml "${request[@]}"
    for site in oci corona cosma-mi300x; do
        same "$(hpcgen script "$site" --job job.yaml 2>&1)" "$(hpcgen script "$site" "${request[@]}" 2>&1)"
    done
    expect 0 hpcgen script oci --job job.yaml --gpus-per-node 4 --mem-per-gpu 1G ./other
    has "$out" gpus-per-node=4 --mem=4G ./other
    echo 'gpu: 2' >bad.yaml
    expect 2 hpcgen script oci --job bad.yaml && has "$err" bad.yaml:1:1 "did you mean 'gpus'"
    echo 'gpus:' >bad.yaml
    expect 2 hpcgen script oci --job bad.yaml && has "$err" 'gpus has no value'
    : >bad.yaml
    expect 2 hpcgen script oci --job bad.yaml && has "$err" 'is empty'
}

test_script_writes_nothing_and_repeats_itself() {
    expect 0 hpcgen script oci -o logs/x ./prog
    same "$(LC_ALL=C TZ=Asia/Tokyo hpcgen submit --dry-run oci -o logs/x ./prog 2>/dev/null)" "$out"
    is_empty "$(find . "$HOME" -mindepth 1 ! -name .out ! -name .err)"
    expect 2 bash -c 'hpcgen script oci x >/dev/full' && has "$err" 'cannot write'
    did_not_warn $'\e'
}

test_missing_scheduler_is_explained() {
    PATH=$SCRATCH/bin expect 3 hpcgen submit cosma-mi300x ./prog
    has "$err" 'no sbatch' 'hpcgen script'
}

test_local() {
    expect 3 hpcgen submit local --run 'read -r line; echo "$line $HPCGEN_SITE"; exit 3' <<<typed && same "$out" 'typed local'
    expect 0 hpcgen submit local -o 'logs/%x.txt' -J mine echo hello && same "$(<logs/mine.txt)" hello
    expect 0 hpcgen submit local -a 1-3%2 -o 'case{index}' echo '{index}' && same "$(cat case*)" $'1\n2\n3'
    expect 1 hpcgen submit local --begin tomorrow true && has "$err" 'needs a scheduler'
}

test_every_partition_gives_clean_scripts() {
    local target account count=0
    while read -r target account; do
        hpcgen script "$target" -A "$account" ./prog 'a b' >"$target.sh" 2>err || fail "$(<err)"
    done < <(hpcgen sites --json | jq -r '.[].partitions[] | select(.image == null) | "\(.target) \(.accounts[0] // "x" | gsub("\\[0-9\\]"; "9") | gsub("[?*]"; "x"))"')
    [ -s corona-pbatch.sh ] || fail "hpcgen sites listed no partitions"
    for target in 'vaughan-arcturus_gpu -Aap_x' corona oci cosma-mi300x; do
        for account in '-n 2 --gpus-per-task 1' '-a 1-9 --pack' '--repeat 2 --signal USR1' '--launcher torchrun --container i.sif' '-n 2 --module a --setup a&&b'; do
            count=$((count + 1))
            # shellcheck disable=SC2086
            hpcgen script $target $account ./prog '$x' '`' \~"/'" >"extra$count.sh" 2>err || fail "$(<err)"
        done
    done
    expect 0 shellcheck ./*.sh
    expect 0 hpcgen check --site none ./*.sh && is_empty "$out"
}

test_oke_prints_a_job() {
    expect 0 hpcgen script oke -G 2 -t 4h --container docker://me/train:3 python3 train.py no
    same "$(/usr/bin/python3 -c 'import json, sys, yaml
job = yaml.safe_load(sys.stdin)["spec"]
pod = job["template"]["spec"]
container, = pod["containers"]
print(job["backoffLimit"], pod["activeDeadlineSeconds"], *pod["nodeSelector"].values(), pod["tolerations"][0]["key"],
      container["image"], *container["resources"]["limits"].values(), json.dumps(container["command"]))' <<<"$out")" \
        '0 14400 BM.GPU.MI300X.8 amd.com/gpu docker.io/me/train:3 50 256Gi 2 ["python3", "train.py", "no"]'

    expect 0 hpcgen script oke -N 4 @accept && has "$out" 'limits: {cpu: 200, memory: "1Ti", amd.com/gpu: 8}'
    expect 1 hpcgen script oke -N 2 --container me/mpi ./prog && has "$err" 'the target oci can do that'
    expect 1 hpcgen script oke @rccl && has "$err" 'the target oci can do that' && lacks "$err" exclusive
    expect 1 hpcgen script oke -c 4 @accept && has "$err" '--cpus-per-task 4: the test needs a whole node'
    expect 0 hpcgen script oke -G 0 -c 1 --env OMP_NUM_THREADS=3 --container me/sim sim
    has "$out" '# The pod has 2 CPUs' 'limits: {cpu: 2,'
    same "$(grep OMP_NUM_THREADS <<<"$out" | xargs)" '- {name: OMP_NUM_THREADS, value: 3}'
    { echo a && seq 20000; } >large.csv
    expect 1 hpcgen script oke --table large.csv echo '{a}' && has "$err" 'needs a shared folder'
    expect 1 hpcgen script oke --run "$(printf 'x=$(%060000d)$(%060000d)' 1 2)" --setup "$(printf %020000d 1)" && has "$err" '128 KiB'
    expect 2 hpcgen submit oke --ssh login && has "$err" 'not over ssh'
}
