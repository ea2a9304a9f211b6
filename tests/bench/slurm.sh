# shellcheck shell=bash disable=SC2016,SC2154
# The commands that work with a scheduler, against Slurm's own, for one job and for many.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

LATER=(oci --begin tomorrow)

submit() { hpcgen submit "$@" 2>/dev/null; }

empty_queue() {
    scancel -u "$(id -un)"
    eventually 60 prints_nothing squeue -h
}

# Slurm would go on listing the ended jobs of the tests before.
use_fresh_model() { use_model oci "${FUNCNAME[1]#test_}"; }

test_submit() {
    use_fresh_model
    hpcgen script "${LATER[@]}" true >job.sh 2>/dev/null
    hpcgen script "${LATER[@]}" -a 1-1000 true >array.sh 2>/dev/null

    heading 'submit and rerun, against sbatch'
    compare 'submit' 50 "$(command -v sbatch)" job.sh :: "$HPCGEN" submit "${LATER[@]}" true
    compare 'rerun' 50 "$(command -v sbatch)" job.sh :: "$HPCGEN" rerun "$(submit "${LATER[@]}" true)"
    compare 'submit, an array of 1,000' 3 "$(command -v sbatch)" array.sh :: "$HPCGEN" submit "${LATER[@]}" -a 1-1000 true
    compare 'rerun, an array of 1,000' 1 "$(command -v sbatch)" array.sh :: "$HPCGEN" rerun last

    need git
    empty_queue
    mkdir project && cd project || return
    seq 1000 | xargs touch -d yesterday
    git init -q && git add . && git -c user.name=x -c user.email=x@example.org commit -qm x
    compare 'submit, in a git repository of 1,000 files' 30 "$(command -v sbatch)" ../job.sh :: "$HPCGEN" submit "${LATER[@]}" true
    release_model
}

fill_store() { # FOLDER COUNT
    mkdir -p "$1/hpcgen/jobs"
    /usr/bin/python3 -c 'import json, sys
record = json.load(open(sys.argv[1]))
for n in range(int(sys.argv[3])):
    json.dump({**record, "id": str(n), "tag": f"{n:022x}"}, open(f"{sys.argv[2]}/hpcgen/jobs/{n:022x}.json", "w"))' "$TESTS/fixtures/format-1/record.json" "$1" "$2"
    XDG_STATE_HOME=$1 hpcgen status >/dev/null
}

test_status() {
    use_fresh_model
    fill_store "$PWD/few" 100 && fill_store "$PWD/lots" 10000
    heading 'status, against 100 ended jobs'
    compare '10,000 ended jobs' 30 /usr/bin/env "XDG_STATE_HOME=$PWD/few" "$HPCGEN" status :: /usr/bin/env "XDG_STATE_HOME=$PWD/lots" "$HPCGEN" status

    heading 'status, against squeue'
    submit "${LATER[@]}" true >/dev/null
    compare 'one job' 30 "$(command -v squeue)" :: "$HPCGEN" status
    compare 'status JOB' 30 "$(command -v squeue)" :: "$HPCGEN" status last

    for _ in {1..100}; do
        submit "${LATER[@]}" true
        sbatch --begin=tomorrow --wrap true
    done >/dev/null
    submit "${LATER[@]}" -a 1-1000 true >/dev/null
    sbatch --begin=tomorrow -a 1-1000 --wrap true >/dev/null
    compare "200 jobs and two arrays of 1,000, half not hpcgen's" 20 "$(command -v squeue)" :: "$HPCGEN" status

    count_calls squeue sacct scontrol
    print_calls calls hpcgen status
    release_model
}

cancel_round() { # JOBS
    local theirs own
    mapfile -t theirs < <(for _ in $(seq "$1"); do sbatch --parsable --begin=tomorrow --wrap true; done)
    mapfile -t own < <(for _ in $(seq "$1"); do submit "${LATER[@]}" true; done)
    timer 1 "$(command -v scancel)" "${theirs[@]}" :: "$HPCGEN" cancel "${own[@]}"
}

test_cancel() {
    use_fresh_model
    heading 'cancel, against scancel'
    compare_rounds 'one job' 11 cancel_round 1
    compare_rounds '200 jobs' 1 cancel_round 200
    release_model
}

test_ended_jobs() {
    use_model oci
    local one long many
    one=$(submit oci -G 0 -c 1 -o one.log echo line)
    long=$(submit oci -G 0 -c 1 -o long.log seq 12000000)
    many=$(submit oci -G 0 -c 1 -a 1-1000%16 --pack -o 'cases/{index}.log' echo line)
    expect 0 hpcgen wait "$one" "$long" "$many"

    heading 'logs, against cat'
    compare 'one line' 30 /bin/cat one.log :: "$HPCGEN" logs "$one"
    compare '100 MB' 5 /bin/cat long.log :: "$HPCGEN" logs "$long"
    compare '1,000 packed cases' 10 /bin/cat cases/*.log :: "$HPCGEN" logs "$many"

    heading 'wait for what has ended, against squeue'
    compare 'one job' 30 "$(command -v squeue)" :: "$HPCGEN" wait "$one"
    compare '1,000 packed cases' 30 "$(command -v squeue)" :: "$HPCGEN" wait "$many"
}

test_shell_and_attach() {
    use_model oci
    program brief "echo \$SLURM_JOB_ID >>$PWD/opened"
    local id terminal=("$(command -v script)" /dev/null -qec)

    heading 'a shell that ends at once'
    compare 'shell, against salloc and srun' 3 "${terminal[@]}" 'salloc -c 1 srun --pty ./brief' :: \
        "${terminal[@]}" "SHELL=$PWD/brief hpcgen shell oci -G 0 -c 1"

    id=$(submit oci -G 0 -c 1 sleep 600)
    eventually 60 state_is "$id" RUNNING
    SHELL=$PWD/brief compare 'attach, against srun --overlap' 10 "$(command -v srun)" --jobid "$id" --overlap ./brief :: "$HPCGEN" attach "$id"
    same "$(grep -c '^[0-9]' opened)" $((2 * 3 + 2 * 10))
    empty_queue
}

growth() { # LABEL COMMAND...
    local process early
    : >calls
    without_pauses "${@:2}" >/dev/null 2>&1 &
    process=$!
    eventually 600 has_asked 20 && early=$(peak_memory $process)
    eventually 1200 has_asked 320
    row "$1" "$early" "$(peak_memory $process)"
    kill $process
}

test_memory_while_waiting() {
    use_model oci
    printf '\n%-54s %10s %10s\n' 'peak kB, 1,000 members' 'round 20' 320 >&3
    expect 0 hpcgen submit "${LATER[@]}" -a 1-1000 true
    # A change of reason would rewrite the record, which takes more than a plain round.
    eventually 30 bash -c 'hpcgen status last | grep -q "start time"'
    count_calls squeue
    growth wait hpcgen wait last
    scancel -n true

    # A round of `logs -f` reads files, and asks the scheduler only now and then.
    expect 0 hpcgen submit oci -G 0 -c 1 -a 1-1000%100 --pack --run 'echo line; [ "$HPCGEN_ARRAY_INDEX" -le 950 ] || sleep 600'
    eventually 60 bash -c '[ "$(cat echo-*_*.out | wc -l)" = 1000 ]' 2>/dev/null
    PAUSES=$PWD/calls growth 'logs -f' hpcgen logs -f last
    expect 0 hpcgen cancel last
    release_model
}

test_here() {
    use_model vaughan
    hpcgen profile discover found >found.yaml
    heading 'against scontrol show node'
    compare 'profile discover' 10 "$(command -v scontrol)" show node :: "$HPCGEN" profile discover found
    compare 'profile diff' 10 "$(command -v scontrol)" show node :: "$HPCGEN" profile diff ./found.yaml

    heading 'script here, cached, against an empty C program'
    hpcgen show here >/dev/null
    LABEL='a built-in profile fits the cluster' against_empty script here -A ap_x true

    # This hides the built-in profile.
    echo '{scheduler: local, partitions: {x: {}}}' | user_file vaughan.yaml
    hpcgen show here >/dev/null
    LABEL='no profile does' against_empty script here -A ap_x true

    heading "submit here, against submit with a profile"
    local job=(-A ap_x --begin tomorrow true)
    compare 'with no profile' 30 "$HPCGEN" submit ./found.yaml "${job[@]}" :: "$HPCGEN" submit here "${job[@]}"
}
