# shellcheck shell=bash disable=SC2154,SC2016
# What status shows, and the ways to name a job: members, names, several, and jobs without a record.

# Each takes a name and shell code, and prints the id of a job that hpcgen does not know of.
slurm_job() { sbatch --parsable -J "$1" "${@:3}" --wrap "$2"; }
flux_job() { FLUX_F58_FORCE_ASCII=1 flux submit --job-name="$1" --output="$1-{{id}}.log" "${@:3}" bash -c "$2"; }

on_slurm() {
    use_model oci
    target=(oci -G 0 -c 1) native=slurm_job later=--begin=tomorrow
}

on_flux() {
    use_model corona
    target=(corona) native=flux_job later=--begin-time=+1d
}

row_of() { hpcgen status | grep "^$1 "; }
counts_are() { [[ $(hpcgen status) == *"$1"* ]]; }

times_and_waits() {
    local first second late
    export TZ=EAST-11
    first=$(hpcgen submit "${target[@]}" -t 10m -J opener --run "$GATE")
    second=$(hpcgen submit "${target[@]}" -t 2h -d afterok:opener true)
    late=$(hpcgen submit "${target[@]}" --begin now+3d true)
    eventually 30 status_is "$first" running
    eventually 30 counts_are "it waits for job $first"

    expect 0 hpcgen status
    [[ $out =~ running\ +[0-9]+s\ +(9m[0-9]+s|10m00s)\ +1 ]] || fail "no times in: $out"
    [[ $out =~ waiting\ +-\ +2h00m\ +1 ]] || fail "no limit in: $out"
    has "$out" "expected to start $(date -d '+3 days' +%F)"

    expect 0 hpcgen status --json "$first" "$second" "$late"
    same "$(jq -c '.[:2] | map([.elapsed != null, .time_limit, .nodes, .expected_start, .awaited])' <<<"$out")" \
        "[[true,600,1,null,[]],[false,7200,1,null,[\"$first\"]]]"
    same "$(jq '.[2] | (.expected_start - .submitted) / 3600 | round' <<<"$out")" 72

    expect 0 hpcgen cancel --json "$late" "$second" "$first" && same "$(jq length <<<"$out")" 3
}

members_and_names() {
    id=$(hpcgen submit "${target[@]}" -J scan -a 1-3%2 --run 'echo "case $HPCGEN_ARRAY_INDEX"; [ "$HPCGEN_ARRAY_INDEX" != 1 ] || exit 7; '"$GATE")
    expect 7 timeout 60 hpcgen wait "${id}_1" && has "$err" "job ${id}_1: failed (exit status 7)"
    expect 0 hpcgen logs scan_1 && has "$out" 'case 1' && lacks "$out" 'case 2' '==>'
    expect 0 hpcgen cancel last_2 && has "$err" "job ${id}_2 is cancelled"
    expect 2 hpcgen cancel "${id}_3" "${id}_9" && has "$err" 'no index 9'
    touch go
    expect 0 timeout 60 hpcgen wait scan_3
    eventually 30 counts_are '1 done, 1 failed, 1 cancelled'
    expect 0 hpcgen logs "${id}_3" "${id}_1" && has "$out" 'case 1' 'case 3' '==> ' && lacks "$out" 'case 2'

    # Of two jobs of one name, the later is meant only while it alone is live.
    local again
    again=$(hpcgen submit "${target[@]}" -J scan --begin now+1d true)
    expect 0 hpcgen cancel scan && has "$err" "job $again is cancelled"
    expect 2 hpcgen logs scan && has "$err" '2 jobs have the name' ":$id " ":$again "
}

foreign_jobs() {
    local own running held
    own=$(hpcgen submit "${target[@]}" -J twin --begin now+1d true)
    running=$($native other "echo hello; $GATE; exit 5")
    held=$($native twin true "$later")
    eventually 30 status_is "$running" running

    expect 0 hpcgen status --json
    same "$(jq -c 'map([.id, .name, .foreign])' <<<"$out")" "[[\"$own\",\"twin\",false],[\"$running\",\"other\",true],[\"$held\",\"twin\",true]]"
    expect 2 hpcgen cancel twin && has "$err" '2 jobs have the name'
    expect 0 hpcgen cancel "$held" && has "$err" 'is cancelled'
    expect 0 hpcgen cancel "$own"

    hpcgen logs -f other >followed &
    local follower=$!
    eventually 30 grep -q hello followed
    touch go
    expect 5 timeout 60 hpcgen wait "$running"
    wait "$follower"
    expect 0 hpcgen logs "here:$running" && same "$out" hello
    expect 0 hpcgen status && lacks "$out" other
    expect 0 hpcgen status --since 1h && has "$out" other 'exit status 5'
    same "$(find "$HOME/.local/state/hpcgen/jobs" -name '*.json' | wc -l)" 1
}

test_times_and_waits_on_slurm() { on_slurm; times_and_waits; }
test_members_and_names_on_slurm() { on_slurm; members_and_names; }
test_foreign_jobs_on_slurm() { on_slurm; foreign_jobs; }
test_times_and_waits_on_flux() { full_only; on_flux; times_and_waits; }
test_members_and_names_on_flux() { full_only; on_flux; members_and_names; }
test_foreign_jobs_on_flux() { full_only; on_flux; foreign_jobs; }

test_several_jobs_are_awaited_together() {
    on_slurm
    local ids=() code
    for code in 3 0 9; do ids+=("$(hpcgen submit "${target[@]}" --run "echo says $code; exit $code")"); done
    count_calls squeue
    expect 9 hpcgen wait --json "${ids[@]}" && same "$(jq -c 'map(.status)' <<<"$out")" '[3,0,9]'
    has "$err" 'exit status 3' 'exit status 9' && has "$(head -n 1 calls)" ' --me '
    expect 0 hpcgen logs -f "${ids[@]}" && same "$(grep -c -e says -e '==>' <<<"$out")" 6
    expect 0 hpcgen wait --json "${ids[1]}" && same "$(jq .status <<<"$out")" 0
}

test_packed_cases_are_counted_and_named() {
    on_slurm
    id=$(hpcgen submit "${target[@]}" -a 1-5%2 --pack --case-time 3s \
        --run 'echo "case $HPCGEN_ARRAY_INDEX"; case $HPCGEN_ARRAY_INDEX in 2) exit 3 ;; 5) sleep 60 ;; esac')
    expect 3 timeout 60 hpcgen wait "${id}_2"
    expect 2 hpcgen cancel "${id}_5" && has "$err" 'one by one'
    expect 124 timeout 60 hpcgen wait "$id" && has "$err" '3 done, 1 failed, 1 timed out'
    expect 0 hpcgen logs "${id}_4" && same "$out" 'case 4'
    expect 0 hpcgen logs --json "${id}_4" "${id}_3"
    same "$(jq -c 'map([.id, .text]) | sort' <<<"$out")" "[[\"$id\",\"case 3\\n\"],[\"$id\",\"case 4\\n\"]]"
    same "$(<"$(jq -r '.[0].path' <<<"$out")")" "$(jq -r '.[0].text' <<<"$out")"
    expect 2 hpcgen logs --json -f "$id" && has "$err" 'no --follow'
    expect 2 hpcgen attach "${id}_4" && has "$err" 'cannot be entered alone'
    expect 0 hpcgen status "${id}_4" && has "$out" 'Used by the whole job'
    same "$(status_of "${id}_5")" 'timed out'
    rm -- *.cases.tsv
    expect 0 hpcgen status && has "$out" '3 done, 1 failed, 1 timed out'
    expect 125 hpcgen wait "${id}_1" && has "$err" 'cannot be read'
}

test_another_users_job_is_left_alone() {
    ((EUID == 0)) || skip 'submitting as another user needs root'
    on_slurm
    id=$(sbatch --parsable --uid=nobody -J theirs -D / -o /dev/null --begin=tomorrow --wrap true)
    expect 0 hpcgen status --json && same "$out" '[]'
    expect 2 hpcgen cancel "$id" && has "$err" 'as yours'
    expect 2 hpcgen cancel theirs
    state_is "$id" PENDING
    scancel "$id"
}

test_since_picks_records_by_their_age() {
    mkdir -p "$HOME/.local/state/hpcgen/archive/00"
    jq '.submitted = (now - 10 * 86400 | floor) | .final = true' "$TESTS/fixtures/format-1/record.json" >"$HOME/.local/state/hpcgen/archive/00/x.json"
    expect 0 hpcgen status --since 30d && has "$out" oci-compute
    expect 0 hpcgen status --since 9d && has "$err" 'in the last 9d'
    same "$(hpcgen status --since 30d --json | jq -c '.[0] | [.elapsed, .time_limit, .nodes, .expected_start]')" '[null,null,null,null]'
    expect 2 hpcgen status --since soon && has "$err" --since
    expect 2 hpcgen status --since 1d last && has "$err" 'takes no JOB'
}

test_over_ssh_one_call_lists_all() {
    full_only
    on_slurm
    use_sshd
    local own other
    own=$(hpcgen submit "${target[@]}" --ssh login -a 1-3%1 --pack --run "[ \$HPCGEN_ARRAY_INDEX = 1 ] || sleep 100")
    other=$(slurm_job other 'echo far away; sleep 100')

    # A laptop has no cluster of its own.
    unset SLURM_CONF
    eventually 30 counts_are '1 waiting, 1 running, 1 done'
    count_calls ssh
    expect 0 hpcgen status && has "$out" other
    same "$(grep -vc '^ssh -G' calls)" 1
    expect 0 hpcgen logs "oci:$other" && same "$out" 'far away'
    expect 0 hpcgen cancel other "$own" && has "$err" "job $other is cancelled"
}

test_a_site_that_is_not_asked_is_named() {
    echo 'sites: {oci: {ssh: login.invalid}, corona: {account: x}}' | user_file config.yaml
    program bin/ssh "touch '$PWD/logged-in'; exit 255"
    unset SLURM_CONF FLUX_URI
    PATH=$PWD/bin:$PATH
    expect 0 hpcgen status --since 1d && has "$err" 'with hpcgen in the last 1d' 'did not log in to oci,' '--site oci'
    expect 2 hpcgen cancel 12 && has "$err" 'did not log in to oci; write oci:12'
    expect 2 hpcgen status --site corona && has "$err" "no way to 'corona'"
    [ ! -e logged-in ] || fail 'a login was started'
}

test_a_laptop_asks_the_sites_that_were_used_lately() {
    full_only
    on_slurm
    use_sshd
    local other record
    other=$(slurm_job other true "$later")
    unset SLURM_CONF
    echo 'sites: {oci: {ssh: login}}' | user_file config.yaml
    expect 0 hpcgen status --site oci && has "$out" other && did_not_warn 'did not log in'

    expect 0 hpcgen submit --wait "${target[@]}" true
    record=$(echo "$HOME"/.local/state/hpcgen/jobs/*.json)
    jq -c '.final = true' "$record" >edited && cp edited "$record"
    expect 0 hpcgen status && has "$out" other && did_not_warn 'did not log in'

    jq -c '.submitted -= 2 * 86400' edited >"$record"
    count_calls ssh
    expect 0 hpcgen status && lacks "$out" other && has "$err" 'did not log in' oci
    is_empty "$(<calls)"
    expect 0 hpcgen cancel "oci:$other"
}

test_times_and_members_over_rest() {
    full_only
    on_slurm
    add_rest
    target+=(--rest "$REST")
    times_and_waits
    members_and_names
}

test_forgotten_foreign_array_comes_from_the_accounts() {
    full_only
    use_rough cosma
    id=$(slurm_job old 'echo "member $SLURM_ARRAY_TASK_ID"; [ "$SLURM_ARRAY_TASK_ID" != 1 ] || exit 3; '"$GATE" -A dp999 -p cosma8-serial -t 5 -a 1-3%1)
    eventually 60 state_is "${id}_2" RUNNING
    eventually 60 is_forgotten "${id}_1"
    expect 0 hpcgen cancel old_3 && has "$err" "${id}_3 is cancelled"
    touch go
    expect 143 timeout 60 hpcgen wait old && has "$err" '1 done, 1 failed, 1 cancelled'
    eventually 60 is_forgotten "$id"
    expect 3 hpcgen wait "${id}_1"
    expect 0 hpcgen logs "${id}_2" && same "$out" 'member 2'
    expect 0 hpcgen status --since 1d && has "$out" old '1 done, 1 failed'
}

test_flux_members_and_kept_output() {
    full_only
    on_flux
    local kept
    kept=$(flux submit echo kept by flux)
    expect 0 timeout 60 hpcgen logs -f "$kept" && same "$out" 'kept by flux'

    id=$(hpcgen submit corona -a 1-2 --begin now+1d true)
    expect 0 hpcgen submit corona -d "afterok:${id}_2" true
    has "$(row_of "$out")" "it waits for job ${id}_2"
    expect 0 hpcgen cancel "$(status_of "$id" '.members[1].id')" && has "$err" "${id}_2 is cancelled"
    expect 0 hpcgen cancel "${id%+*}_1" && has "$err" "${id}_1 is cancelled"
}

test_the_id_in_a_flux_arrays_logs_means_all_members() {
    full_only
    on_flux
    id=$(hpcgen submit corona -J pair -a 1-2 --run 'exit $((HPCGEN_ARRAY_INDEX * 3 - 3))')
    local stem=${id%+*} state=$HOME/.local/state/hpcgen
    expect 3 timeout 60 hpcgen wait "$stem" && has "$err" '1 done, 1 failed'
    [ -e "pair-${stem}_2.out" ] || fail "the logs are $(ls)"
    expect 0 hpcgen wait "${stem}_1"

    mkdir -p "$state/archive/00" && mv "$state"/jobs/*.json "$state/archive/00"
    expect 3 hpcgen wait "$stem"
}

test_near_misses_point_the_way() {
    expect 2 hpcgen squeue && has "$err" "'hpcgen status' lists"
    expect 2 hpcgen status --failed && has "$err" "it is for 'hpcgen rerun'"
    expect 2 hpcgen submit ./far-prog && has "$err" 'hpcgen submit TARGET ./far-prog'
}

throttled_and_cancelled() {
    id=$(hpcgen submit "${target[@]}" -a 1-2%1 --run "echo token; touch began; $GATE")
    eventually 30 test -e began
    eventually 30 counts_are '1 waiting, 1 running; index 2: '
    expect 0 hpcgen cancel "$id"
    lacks "$(hpcgen status "${id}_1" | sed -n 2p)" running
    eventually 30 status_is "$id" cancelled
    expect 0 hpcgen status "$id" && lacks "$out" '| token'

    expect 3 hpcgen submit --wait "${target[@]}" --run 'echo why; exit 3' && has "$err" '| why' && lacks "$err" rc2.0
}

test_throttled_and_cancelled_on_slurm() { full_only; on_slurm; throttled_and_cancelled; }
test_throttled_and_cancelled_on_flux() { full_only; on_flux; throttled_and_cancelled; }
