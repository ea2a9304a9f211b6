# shellcheck shell=bash disable=SC2154,SC2016
# What status, wait, logs and cancel say on a rough cluster.

test_readme_command_is_followed_through_a_requeue() {
    use_rough cosma
    program prog 'echo "try ${SLURM_RESTART_COUNT:-0}"; touch "began${SLURM_RESTART_COUNT:-0}"; [ -n "$SLURM_RESTART_COUNT" ] || sleep 100; echo done'
    expect 0 hpcgen submit cosma-mi300x ./prog
    id=$out
    hpcgen logs -f "$id" >followed 2>notes &
    local follower=$!
    eventually 30 grep -q 'try 0' followed
    scontrol requeue "$id"
    eventually 30 status_is "$id" waiting
    hurry "$id"
    expect 0 hpcgen wait "$id"
    wait "$follower"
    same "$(grep -v -e slurmstepd -e error: -e Terminated followed | xargs)" 'try 0 try 1 done'
    has "$(<notes)" 'printed again from its start'
}

test_requeue_after_an_end_was_recorded() {
    use_rough oci
    WANT=3 run_job oci --run '[ -e again ] || exit 3; echo second; sleep 100'
    touch again
    scontrol requeue "$id"
    expect 0 hpcgen status && has "$out" waiting && lacks "$out" failed
    hurry "$id"
    eventually 30 bash -c 'hpcgen logs last | grep -q second'
    expect 0 hpcgen cancel "$id" && has "$err" 'is cancelled'
    eventually 10 state_is "$id" CANCELLED
}

test_cancel_fails_while_the_job_is_left() {
    use_rough oci
    expect 0 hpcgen submit oci --begin tomorrow true
    id=$out
    program broken/scancel 'echo "scancel: error: Kill job error on job id $1: Socket timed out on send/recv operation" >&2'
    PATH=$PWD/broken:$PATH expect 3 timeout 100 hpcgen cancel "$id" && has "$err" 'timed out'
    expect 0 hpcgen cancel "$id"
    is_empty "$(squeue -h)"
}

test_status_outlives_the_controllers_memory() {
    use_rough cosma
    local code ids=()
    WANT=137 run_job cosma8-serial -A dp999 --run 'exit 137'
    local seen=$id
    for code in 139 255 3; do ids+=("$(hpcgen submit cosma8-serial -A dp999 --run "exit $code")"); done
    for id in "$seen" "${ids[@]}"; do eventually 60 is_forgotten "$id"; done

    expect 137 hpcgen wait "$seen"
    expect 0 hpcgen status "${ids[@]}"
    # Before 25.11, sacct takes 128 off.
    if [[ $(sacct -nXP -j "${ids[0]}" -o ExitCode) == 11:* ]]; then
        has "$out" 'exit status 11 or 139' 'exit status 127 or 255' 'exit status 3 or 131'
    else
        has "$out" 'exit status 139' 'exit status 255' 'exit status 3'
    fi

    count_calls squeue sacct scontrol
    expect 0 hpcgen status
    # This one is for the jobs that hpcgen did not submit.
    same "$(cut -d' ' -f1 calls)" squeue
}

test_accounts_that_are_down_hinder_only_what_needs_them() {
    use_rough cosma
    local gone array
    gone=$(hpcgen submit cosma8-serial -A dp999 true)
    array=$(hpcgen submit cosma8-serial -A dp999 -a 1-3%1 --run '[ "$HPCGEN_ARRAY_INDEX" = 1 ] || sleep 100')
    eventually 60 is_forgotten "$gone" && eventually 60 is_forgotten "${array}_1"
    program broken/sacct "[ -e '$PWD/back' ] && exec $(command -v sacct) \"\$@\"
        echo 'sacct: error: Problem talking to the database: Connection refused' >&2; exit 1"

    PATH=$PWD/broken:$PATH expect 0 hpcgen status && has "$out" '1 waiting, 1 running'
    PATH=$PWD/broken:$PATH expect 0 hpcgen cancel "$array" && has "$err" 'is cancelled'
    PATH=$PWD/broken:$PATH hpcgen wait "$gone" 2>err &
    local waiter=$!
    eventually 10 grep -q 'trying again' err
    touch back
    wait "$waiter"
}

SCATTERED=1,4,9,16,25,36,49,64,81,100,121,144,169,196,225,256,289,324,361,400,441,484,529,576

test_scattered_array_is_whole() {
    use_rough cosma
    expect 0 hpcgen submit cosma-mi300x -a $SCATTERED --begin tomorrow true
    id=$out
    has "$(status_of "$id" .detail)" '24 waiting'
    scancel "$id"
    eventually 60 is_forgotten "$id"
    has "$(status_of "$id" .detail)" '24 cancelled'
}

test_member_that_is_cancelled_while_it_waits() {
    local site
    for site in oci cosma; do
        use_rough $site
        rm -f go
        expect 0 hpcgen submit "${site/cosma/cosma-mi300x}" -a 1-3%1 -o "$site-%N-%a.log" --run "echo hello; $GATE"
        id=$out
        scancel "${id}_2"
        touch go
        expect 143 timeout 100 hpcgen wait "$site:$id" && has "$err" '2 done, 1 cancelled'
        expect 0 hpcgen logs "$site:$id" && same "$(grep -c hello <<<"$out")" 2
    done
}

test_squeue_that_fails_with_status_0_is_an_outage() {
    use_rough oci
    expect 0 hpcgen submit oci true
    program broken/squeue "[ -e '$PWD/back' ] && exec $(command -v squeue) \"\$@\"
        echo 'slurm_load_jobs error: Socket timed out on send/recv operation' >&2"
    PATH=$PWD/broken:$PATH expect 3 hpcgen status && has "$out" 'did not answer'
    PATH=$PWD/broken:$PATH hpcgen wait last 2>err &
    local waiter=$!
    eventually 10 grep -q 'trying again' err
    touch back
    wait "$waiter"
}

test_many_ids_take_one_call_for_the_users_own_jobs() {
    use_rough oci
    local ids
    mapfile -t ids < <(for _ in {1..30}; do hpcgen submit oci --begin tomorrow true 2>/dev/null; done)
    count_calls squeue scancel sacct scontrol
    expect 0 hpcgen status "${ids[@]}"
    has "$(<calls)" ' --me ' && same "$(wc -l <calls)" 1
    : >calls
    expect 0 hpcgen cancel "${ids[@]}"
    same "$(cut -d' ' -f1 calls | xargs)" 'squeue scancel squeue'
}

test_submit_over_ssh_takes_few_calls() {
    use_rough oci
    use_sshd
    program prog true
    count_calls ssh
    expect 0 hpcgen submit oci --ssh login -o logs/%j.out true
    same "$(wc -l <calls)" 2
    : >calls
    expect 0 hpcgen submit oci --ssh login --copy prog ./prog
    same "$(wc -l <calls)" 3
}

test_waiting_logs_in_once() {
    use_rough oci
    use_sshd
    echo '{extends: oci, poll_seconds: 3}' | user_file oci.yaml
    expect 0 hpcgen submit oci --ssh login sleep 2
    echo 'echo again >>logins' >"$FAR_HOME/.profile"
    count_calls ssh
    expect 0 hpcgen wait last
    (($(wc -l <calls) > 2)) || fail 'it needed only one session'
    same "$(<"$FAR_HOME/logins")" again
}

test_login_that_waits_for_the_user_is_shown() {
    use_rough oci
    use_sshd
    program slow/ssh "[[ \$* == -G* ]] || { echo 'Open https://login.example.org/device and enter ABCD' >&2; until [ -e '$PWD/done' ]; do sleep 0.1; done; }
        exec $(command -v ssh) \"\$@\""
    PATH=$PWD/slow:$PATH hpcgen submit oci --ssh login true 2>err &
    local submitter=$!
    eventually 10 grep -q 'enter ABCD' err
    touch "done"
    wait "$submitter"

    expect 0 hpcgen status && did_not_warn Welcome noise
}

test_wait_says_once_why_a_job_cannot_start() {
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow true
    local held=$out
    scontrol uhold "$held"
    scontrol update "JobId=$held" StartTime=now

    count_calls squeue
    hpcgen wait "$held" 2>said &
    local waiter=$!
    eventually 30 has_asked 3
    scontrol release "$held"
    wait "$waiter"
    same "$(<said)" "note: the job $held cannot start: it is held; 'scontrol release $held' releases it"
}
