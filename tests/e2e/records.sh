# shellcheck shell=bash disable=SC2154,SC2016
# Job records, and following jobs through them.

STORE=.local/state/hpcgen

test_record_is_private_and_whole() {
    use_model oci
    mkdir $'odd\xff' && cd $'odd\xff' || exit
    run_job oci echo hello
    same "$(stat -c %a "$HOME/$STORE" "$HOME/$STORE"/jobs/* | xargs)" '700 600 600'
    same "$(jq -c '[.format, .site, .id, .members[0].state]' "$HOME/$STORE"/jobs/*.json)" "[1,\"oci\",\"$id\",\"completed\"]"
    same "$(cat "$HOME/$STORE"/jobs/*.sh)" "$(hpcgen script oci echo hello 2>/dev/null)"
    same "$(jq -c '[has("asked", "sent", "final")]' "$HOME/$STORE"/jobs/*.json)" '[true,true,true]'
    same "$(hpcgen status --json | jq -c '[.[0] | has("tag", "asked", "sent", "final")]')" '[true,true,true,true]'
    cd /
    expect 0 hpcgen logs last && same "$out" hello
}

test_stored_record_still_opens() {
    mkdir -p "$HOME/$STORE/jobs"
    cp "$TESTS/fixtures/format-1/record.json" "$HOME/$STORE/jobs/x.json"
    expect 0 hpcgen status && has "$out" oci-compute '1 done, 1 failed' 'exit status 2'
    echo '{"format": 2}' >"$HOME/$STORE/jobs/y.json"
    echo '{"form' >"$HOME/$STORE/jobs/z.json"
    expect 0 hpcgen status && has "$out" oci-compute && has "$err" 'newer hpcgen' z.json
}

test_record_with_a_route_that_its_scheduler_lacks_is_damaged() {
    mkdir -p "$HOME/$STORE/jobs"
    cp "$TESTS/fixtures/format-1/record.json" "$HOME/$STORE/jobs/x.json"
    jq --arg rest "unix:$PWD/absent" '. + {scheduler: "flux", tag: "y", rest: $rest, members: []}' \
        "$HOME/$STORE/jobs/x.json" >"$HOME/$STORE/jobs/y.json"
    expect 0 hpcgen status && has "$out" oci-compute && has "$err" y.json 'Flux has no REST service'
}

test_end_outlives_the_scheduler_or_is_unknown() {
    slow
    { cat "$TESTS/sandbox/slurm-sites/oci.conf" && echo MinJobAge=2; } >forgetful.conf
    use_model "$PWD/forgetful.conf"
    WANT=3 run_job oci --run 'exit 3'
    expect 0 hpcgen submit oci true
    eventually 100 prints_nothing squeue -h -t all
    expect 0 hpcgen status --json
    same "$(jq -c 'map([.state, .status])' <<<"$out")" '[["failed",3],["unknown",null]]'
    expect 3 hpcgen wait 1
    expect 125 hpcgen wait 2
}

test_same_id_on_two_sites() {
    slow
    use_model oci twin
    run_job oci echo on oci
    mkdir other && cd other || exit
    use_model vaughan twin2
    run_job vaughan -A ap_x echo on vaughan
    expect 2 hpcgen logs 1 && has "$err" oci:1 vaughan:1
    expect 0 hpcgen logs oci:1 && same "$out" 'on oci'
    expect 2 hpcgen cancel 77 && has "$err" 'no record'
}

test_another_job_with_a_reused_id_is_left_alone() {
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow true
    scontrol update "JobId=$out" Comment=hpcgen:0123
    expect 0 hpcgen cancel last && has "$err" 'already ended'
    same "$(squeue -h -o %T -n true)" PENDING
    scancel -n true
}

test_status_asks_once_and_keeps_to_the_sites_pace() {
    use_model oci
    echo '{extends: oci, poll_seconds: 2}' | user_file oci.yaml
    for _ in 1 2 3; do expect 0 hpcgen submit oci --begin tomorrow -J paced true; done
    program counted/squeue "echo call >>'$PWD/calls'; exec $(command -v squeue) \"\$@\""
    PATH=$PWD/counted:$PATH expect 0 hpcgen status
    same "$(wc -l <calls)" 1
    PATH=$PWD/counted:$PATH expect 124 timeout -s INT 3 hpcgen wait last
    has "$err" 'the job goes on'
    (($(wc -l <calls) <= 3)) || fail "it asked $(wc -l <calls) times"
    same "$(squeue -h -n paced | wc -l)" 3
    scancel -n paced
}

test_hundred_at_once() {
    use_model vaughan
    seq 100 | xargs -P 100 -I{} hpcgen submit vaughan -A ap_x --begin tomorrow -J 'many{}' true >ids 2>/dev/null
    expect 0 hpcgen status --json
    same "$(jq -r '.[] | select(.state == "waiting") | .id' <<<"$out" | sort -n)" "$(sort -nu ids)"
    same "$(wc -l <ids)" 100
    xargs scancel <ids
    expect 0 hpcgen status && same "$(grep -c cancelled <<<"$out")" 20
    expect 0 hpcgen status --all && same "$(grep -c cancelled <<<"$out")" 100
    expect 0 hpcgen status "$(sort -n ids | sed -n 1p)" && has "$out" cancelled
}

test_nothing_is_submitted_without_a_record() {
    use_model oci
    touch blocked
    XDG_STATE_HOME=$PWD/blocked expect 2 hpcgen submit oci -J unrecorded true && has "$err" 'nothing was submitted'
    is_empty "$(squeue -h -t all -n unrecorded)"
}

test_full_disk_damages_no_record() {
    unshare --mount true 2>/dev/null || skip 'mounting a small disk needs root'
    use_model oci
    mkdir small
    XDG_STATE_HOME=$PWD/small expect 0 unshare --mount bash -c 'mount -t tmpfs -o size=64k none small && hpcgen submit oci --begin tomorrow true && cp small/hpcgen/jobs/*.json before
        cat /dev/zero >small/filler; hpcgen submit oci -J unrecorded true; echo "status $?"; hpcgen status; cmp before small/hpcgen/jobs/*.json && hpcgen cancel "$(jq -r .id before)"'
    has "$out" 'status 2' waiting && has "$err" 'No space left' 'nothing was submitted'
    is_empty "$(squeue -h -t all -n unrecorded)"
}

test_a_rerun_is_not_archived_before_the_job_that_it_reran() {
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow -J s -a 1-2 true
    expect 0 hpcgen rerun s_2
    local rerun=$out tag
    expect 0 hpcgen cancel "$rerun"
    tag=$(status_of "$rerun" .tag)

    # It is long over, and so are more jobs after it than the table shows.
    local jobs=$HOME/$STORE/jobs number
    jq '.final = true' "$jobs/$tag.json" >final.json && cp final.json "$jobs/$tag.json"
    for number in {100..121}; do
        jq --arg n "$number" '. + {tag: ("f" + $n), id: $n, name: "other"} | del(.first_run)' final.json >"$jobs/f$number.json"
    done

    expect 0 hpcgen status
    same "$(find "$HOME/$STORE/archive" -name '*.json' | wc -l)" 2
    same "$(status_of s_2 .id)" "$rerun"
    expect 0 hpcgen cancel s
}
