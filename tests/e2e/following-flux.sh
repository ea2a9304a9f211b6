# shellcheck shell=bash disable=SC2154,SC2016
# Following on Flux, whose arrays are sent member by member.

# From the fourth member on, each takes until ./go exists.
slow_flux() {
    program slow/flux "if [ \"\$2\" = submit ] && [ \"\$(echo x >>'$PWD/sent'; wc -l <'$PWD/sent')\" -ge 4 ]; then
        until [ -e '$PWD/go' ]; do sleep 0.1; done; fi; exec $(command -v flux) \"\$@\""
    PATH=$PWD/slow:$PATH hpcgen submit corona -a 1-8 "$@" >id 2>err &
    SUBMITTER=$!
    eventually 30 bash -c '[ "$(wc -l <sent)" = 4 ]' 2>/dev/null
}

submitter_ends_with() {
    local status=0
    wait "$SUBMITTER" || status=$?
    same "$status" "$1"
}

test_slow_array_loses_no_member_to_a_second_terminal() {
    slow
    use_model corona
    slow_flux true
    # Long enough ago that the rest is given up on.
    sed -i -E 's/"(submitted|sent)":[0-9]+/"\1":'$(($(date +%s) - 600))/g "$HOME"/.local/state/hpcgen/jobs/*.json
    expect 0 hpcgen status last && has "$out" '5 not made'
    touch go
    submitter_ends_with 0
    expect 0 hpcgen wait last
    has "$(status_of last .detail)" '8 done'
}

test_cancel_stops_a_submission_that_is_under_way() {
    use_model corona
    slow_flux --json --begin now+1h true
    hpcgen cancel last 2>cancel.err &
    local canceller=$!
    eventually 10 compgen -G "$HOME/.local/state/hpcgen/jobs/*.cancel"
    touch go
    wait "$canceller"
    is_empty "$(flux jobs -n)"
    submitter_ends_with 1
    has "$(<err)" 'cancelled while it was being submitted'
    same "$(jq -c '[.id, has("problems")]' id)" "$(hpcgen status last --json | jq -c '[.[0].id, false]')"
}

test_json_is_a_refusal_only_if_no_member_was_made() {
    slow
    use_model corona
    program full/flux "if [ \"\$2\" = submit ] && [ \"\$(echo x >>'$PWD/sent'; wc -l <'$PWD/sent')\" -ge 3 ]; then
        echo 'too many jobs' >&2; exit 1; fi; exec $(command -v flux) \"\$@\""
    PATH=$PWD/full:$PATH expect 1 hpcgen submit corona --json --begin now+1h -a 1-4 true
    same "$(jq 'has("problems")' <<<"$out")" false
    has "$(jq -r .error <<<"$out")" 'too many jobs' 'the members 1-2 exist'
    same "$(flux jobs -n | wc -l)" 2
    expect 0 hpcgen cancel "$(jq -r .id <<<"$out")"

    PATH=$PWD/full:$PATH expect 1 hpcgen submit corona --json --begin now+1h -a 1-4 true
    same "$(jq -c '[has("id"), .problems[0].rule, .target]' <<<"$out")" '[false,"other","corona-pbatch"]'
    is_empty "$(flux jobs -n)"
}

test_interrupt_says_what_exists() {
    use_model corona
    slow_flux --begin now+1h true
    kill -INT "$SUBMITTER"
    touch go
    submitter_ends_with 130
    has "$(<err)" 'the members 1-4 exist'
    expect 0 hpcgen cancel last
    is_empty "$(flux jobs -n)"
}

test_lost_reply_where_only_a_login_has_flux() {
    use_model corona
    local flux_folder
    flux_folder=$(dirname "$(command -v flux)")
    [[ $flux_folder != /usr/bin ]] || skip 'flux is on every PATH'
    PATH=${PATH//$flux_folder:/} use_sshd
    PATH=$HOME/bin:$PATH
    program "$FAR_HOME/own/flux" "[ \"\$1\" != batch ] || exec >/dev/null; exec $flux_folder/flux \"\$@\""
    echo "PATH=$FAR_HOME/own:\$PATH" >"$FAR_HOME/.profile"
    expect 0 hpcgen submit corona --ssh login --wait -o '%N.log' echo hello && has "$err" 'found by its tag'
    expect 0 hpcgen logs last && same "$out" hello
}

# The words are those of `flux version`, and of job-manager/dependency.c.
test_older_flux_is_named() {
    use_model corona
    expect 0 hpcgen submit corona --begin now+1h true
    program old/flux "case \$1 in
        version) printf 'commands:    \t\t0.80.0\n' ;;
        batch) echo 'flux-batch: ERROR: dependency scheme \"afterstart\" not supported' >&2; exit 1 ;;
        *) exec $(command -v flux) \"\$@\" ;; esac"
    local first=$out
    PATH=$PWD/old:$PATH expect 1 hpcgen submit corona -d "after:$first" true
    has "$err" 'needs Flux 0.85 or newer, and this site has 0.80.0'
    expect 0 hpcgen cancel "$first"
}

test_status_says_why_no_nodes_come() {
    use_model corona
    expect 0 hpcgen submit corona -N 100 true
    has "$(status_of last .detail)" 'it needs 100 nodes, and its queue has only 4 up'
    expect 0 hpcgen cancel last

    flux queue stop --quiet pdebug
    expect 0 hpcgen submit corona-pdebug true
    expect 0 hpcgen status
    flux queue start --quiet pdebug
    has "$out" 'its queue is stopped'
    expect 0 hpcgen wait last
}

# A scheduler that has never answered is otherwise given up after eight tries.
test_wait_that_starts_in_an_outage_goes_on() {
    slow
    use_model corona
    expect 0 hpcgen submit corona true
    program down/flux "if [ \"\$1\" = jobs ] && [ \"\$(echo x >>'$PWD/asked'; wc -l <'$PWD/asked')\" -le 10 ]; then
        export FLUX_URI=local://$PWD/gone; fi; exec $(command -v flux) \"\$@\""
    PATH=$PWD/down:$PATH expect 0 timeout 120 hpcgen wait last
    has "$err" 'trying again'
}

test_wait_says_once_why_a_job_cannot_start() {
    slow
    use_model corona
    flux queue stop --all --quiet
    expect 0 hpcgen submit corona true
    local stopped=$out
    expect 0 hpcgen submit corona true
    local held=$out
    flux job urgency "$held" hold

    hpcgen wait "$stopped" "$held" 2>said &
    local waiter=$!
    eventually 30 grep -q 'queue is stopped' said
    flux queue start --all --quiet
    flux job urgency "$held" default
    wait "$waiter"
    same "$(grep -c 'cannot start' said)" 2
    has "$(<said)" "the job $held cannot start: it is held; 'flux job urgency $held default' releases it"
}
