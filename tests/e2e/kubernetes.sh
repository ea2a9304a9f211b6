# shellcheck shell=bash disable=SC2154,SC2016
# Jobs on a real Kubernetes of two nodes.

# shellcheck source=tests/lib/kubernetes.sh
. "$TESTS/lib/kubernetes.sh"

start() { # ARGUMENTS...
    expect 0 hpcgen submit small "$@"
    id=$out
}

# Leaves the id in $id, what `--wait` said in $said, and the log in $log.
finish() { # STATUS ARGUMENTS...
    expect "$1" timeout 200 hpcgen submit small --wait "${@:2}"
    id=$out said=$err
    log=$(hpcgen logs "$id" 2>/dev/null || true)
}

says() { [[ $(status_of "$1" .detail) == *"$2"* ]]; }

has_printed() { hpcgen logs "$1" 2>/dev/null | grep "$2" >/dev/null; }

pod_of() { kubectl get pod -l "job-name=$1" -o name; }

was_rotated() { compgen -G "$KUBE_SANDBOX/gpu-*/logs/${NAMESPACE}_$1-*/job/0.log.*" >/dev/null; }

# A script can wait for this with $AWAIT.
release() { kubectl exec "$(pod_of "$1")" -- touch /tmp/go; }
AWAIT='until rm /tmp/go 2>/dev/null; do sleep 0.2; done'

test_printed_jobs_are_accepted_under_the_baseline_policy() {
    use_cluster
    kubectl label namespace "$NAMESPACE" pod-security.kubernetes.io/warn=baseline >/dev/null
    printf 'a\n1\n' >t.csv
    local request
    for request in '' '-N 4 @accept' '-N 2 -w a,b -x d @health' '-G 8 -t unlimited -J É_1 rocm-smi' '-a 1-9:2%2 --run date' \
        '--table t.csv --container ubuntu:24.04 ./sim {a}' '-G 2 --launcher torchrun --container rocm/pytorch train.py'; do
        # shellcheck disable=SC2086
        hpcgen script oke $request >job.yaml 2>/dev/null
        expect 0 kubectl create --dry-run=server -f job.yaml
        is_empty "$err"
    done
}

test_text_arrives_byte_for_byte() {
    use_cluster
    local words=('$(HOME)' '$$' '$$(HPCGEN_SITE)' '$(HPCGEN_SITE)$' yes 1e3 007 null '' ' a ' $'a\n b\n' $'\n\n' $'\t\r\x01' '#: - [' "'\"\\" '😀é' '$é $€' $'\xe2\x80\xa8\xc2\x85' ---)
    local wanted
    wanted=$(printf '<%s>' "${words[@]}")

    finish 0 --container local/host:1 printf '<%s>' "${words[@]}"
    same "$log" "$wanted"
    finish 0 --setup true printf '<%s>' "${words[@]}" $'\xff'
    same "$log" "$wanted<"$'\xff>'
    finish 0 --env 'A=$(HPCGEN_SITE) $$' --env B=on -G 2 --container local/host:1 printenv A B HPCGEN_JOB_ID OMP_NUM_THREADS
    same "$log" "$(printf '%s\n' '$(HPCGEN_SITE) $$' on "$id" 2)"

    finish 0 --mem 300M --run 'x=$(echo one); [ $$ -gt 1 ] && printf "$x\0"; df -k /dev/shm | grep -o 307200 | head -n 1; grep CapEff /proc/self/status'
    printf 'one\0%s\nCapEff:\t0000000000000000\n' 307200 | cmp - "$id.out"
}

test_a_sweep_fails_once_and_is_rerun() {
    slow
    use_cluster
    printf 're\n100\n$(x) 2\n300\n' >t.csv
    finish 7 --table t.csv -a 2-3%1 -J 'My Sweep' --env 'RE={re}' --run 'echo "$HPCGEN_ARRAY_INDEX: $RE"; [ "$RE" = 300 ] || [ -n "${FIXED-}" ] || exit 7'
    has "$id" my-sweep-
    has "$said" '1 done, 1 failed' '| 2: $(x) 2'
    has "$log" '3: 300'
    same "$(kubectl get pods -o name | wc -l)" 2

    local first=$id
    expect 0 timeout 100 hpcgen rerun last --failed --env FIXED=yes --wait
    id=$out
    same "$(<"${id}_2.out")" '2: $(x) 2'
    has "$(hpcgen status last)" .yaml
    expect 0 hpcgen fetch last && is_empty "$out" && has "$err" 'nothing new to copy'

    rm "${first}_3.out"
    expect 0 hpcgen fetch "$(status_of last .name)" && same "$out" "${first}_3.out"

    rm "${id}_2.out"
    kubectl delete job "$id" >/dev/null
    expect 0 hpcgen fetch last && same "$out" "${id}_2.out"
    same "$(<"$out")" '2: $(x) 2'
}

test_why_a_pod_waits() {
    full_only
    use_cluster
    expect 0 hpcgen submit oke --mem 1000G true
    eventually 30 says last 'no node can take it: 0/2 nodes are available: 2 Insufficient'
    expect 124 timeout 5 hpcgen wait last && has "$err" 'cannot start: no node can take it'
    start -w nowhere true
    eventually 30 says "$id" "didn't match Pod's node affinity"
    start --container local/absent:1 true
    eventually 60 says "$id" 'its image cannot be pulled'
    expect 0 hpcgen cancel "$id" && same "$(status_of "$id")" cancelled

    kubectl create quota none --hard=pods=0 >/dev/null
    start true
    eventually 60 says "$id" 'its pod cannot be made'
    kubectl delete jobs --all >/dev/null
}

test_why_a_pod_ended() {
    full_only
    use_cluster
    finish 128 --container local/host:1 no-such-program
    has "$said" 'it could not start' 'executable file not found'

    # The shortest --time is a minute, and a pod's deadline can be brought forward.
    start --run 'trap "exit 0" TERM; echo working; sleep 100 & wait'
    eventually 60 status_is "$id" running
    same "$(kubectl get pod -l "job-name=$id" -o 'jsonpath={.items[0].spec.activeDeadlineSeconds}')" 3600
    kubectl patch "$(kubectl get pod -l "job-name=$id" -o name)" -p '{"spec": {"activeDeadlineSeconds": 1}}' >/dev/null
    expect 124 timeout 100 hpcgen wait "$id" && has "$err" 'time limit' '| working'

    start --container local/absent:1 true
    eventually 60 says "$id" 'its image cannot be pulled'
    kubectl patch "$(pod_of "$id")" -p '{"spec": {"activeDeadlineSeconds": 1}}' >/dev/null
    expect 1 timeout 100 hpcgen wait "$id" && has "$err" 'its image could not be pulled' && lacks "$err" --time

    finish 1 --container local/Host true
    has "$said" 'it could not start' 'image'

    start --run 'trap "exit 0" TERM; echo working; sleep 100 & wait'
    eventually 60 bash -c "hpcgen logs $id 2>/dev/null | grep -q working"
    kubectl delete pod -l "job-name=$id" >/dev/null
    timeout 100 hpcgen wait "$id" 2>/dev/null && fail 'a deleted pod passed for a success'
    lacks "$(status_of "$id")" completed
    prints_nothing kubectl get pod -l "job-name=$id" -o name
}

test_cancel_keeps_the_logs() {
    full_only
    use_cluster
    start -a 1-3%1 --run 'echo "member $HPCGEN_ARRAY_INDEX"; [ "$HPCGEN_ARRAY_INDEX" = 1 ] || sleep 100'
    hpcgen logs -f "$id" >followed 2>&1 &
    local follower=$!
    at_end kill $follower
    eventually 60 grep -q 'member 2' followed
    rm "${id}_2.out"

    expect 2 timeout 30 hpcgen cancel "${id}_2" && has "$err" 'only as a whole'
    expect 0 hpcgen cancel "$id" && lacks "$err" 'may end early'
    wait $follower
    has "$(status_of "$id" .detail)" '1 done, 2 cancelled'
    same "$(cat "$id"_*.out)" $'member 1\nmember 2'
    same "$(kubectl get pods -o name | wc -l)" 1
}

test_a_copy_outlives_the_nodes_log() {
    full_only
    use_cluster
    start -a 1-2 --run 'echo one; sleep 100'
    eventually 60 bash -c "[ \"\$(hpcgen logs $id 2>/dev/null | grep -c one)\" = 2 ]"

    local file
    for file in "$KUBE_SANDBOX"/gpu-*/logs/"${NAMESPACE}_$id"-0-*/job/0.log; do echo "$(date -u +%FT%T.%NZ) stdout F two" >"$file"; done
    rm -r "$KUBE_SANDBOX"/gpu-*/logs/"${NAMESPACE}_$id"-1-*

    # The node complains until it has begun a new log.
    hpcgen fetch "$id" >/dev/null 2>said || true
    has "$(<said)" "${id}_1.out may lack lines" "${id}_2.out"
    same "$(cat "$id"_[12].out | grep -v hpcgen: | xargs)" 'one two one'
    expect 0 hpcgen cancel "$id"
}

test_a_rotated_log_is_marked_and_a_followed_one_is_whole() {
    slow
    use_cluster
    local burst='seq -f %01000g 12000' unwatched
    start -G 0 --run "$burst; $AWAIT; echo the end"
    unwatched=$id
    start -G 0 --run "echo ready; $AWAIT; $burst; $AWAIT; echo the end"

    # The burst and the rotation both fall between two of its readings.
    hpcgen logs -f "$id" >followed 2>/dev/null &
    local follower=$!
    at_end kill -KILL $follower
    eventually 60 grep -q ready followed
    kill -STOP $follower
    release "$id"
    eventually 40 was_rotated "$id"
    eventually 40 was_rotated "$unwatched"
    kill -CONT $follower
    release "$id" && release "$unwatched"

    wait $follower
    { echo ready && $burst && echo the end; } | cmp - <(grep -v '^.hpcgen: the node began' followed)
    expect 0 timeout 60 hpcgen wait "$unwatched" && has "$err" "$unwatched.out may lack lines"
    has "$(head -n 1 "$unwatched.out")" 'the start of this log is missing'
}

test_a_long_log_is_followed_in_little_memory() {
    full_only
    use_cluster
    local tick='until rm /tmp/go 2>/dev/null; do echo tick; sleep 1; done'
    start -G 0 --run "echo ready; $AWAIT; seq -f %01000g 40000; sleep 3; $tick; echo two; $AWAIT"
    at_end kubectl --kubeconfig="$KUBECONFIG" delete job "$id"

    # The command that reads the burst holds it for a moment, so others are measured.
    hpcgen logs -f "$id" >burst 2>/dev/null &
    local reader=$!
    at_end kill $reader
    eventually 60 grep -q ready burst
    release "$id"
    eventually 60 grep -q tick burst
    eventually 40 was_rotated "$id"
    kill $reader
    (($(wc -c <burst) > 20000000)) || fail 'the log is too short to tell'

    hpcgen wait "$id" 2>/dev/null &
    local waiter=$!
    hpcgen logs -f "$id" >followed 2>/dev/null &
    local follower=$!
    at_end kill $waiter $follower
    release "$id"
    eventually 60 grep -q two followed
    sleep 5

    local peaks
    peaks="$(peak_memory $waiter) $(peak_memory $follower)"
    release "$id"
    wait $waiter && wait $follower
    cmp followed "$id.out"
    ((${peaks% *} < 20000 && ${peaks#* } < 20000)) || fail "wait and logs -f took $peaks KiB"
}

# Only 16 pods are streamed at once, so one that has ended must give up its place.
test_a_stream_ends_when_another_command_has_copied_its_log() {
    full_only
    use_cluster
    start -G 0 --run "echo one; $AWAIT"
    local short=$id
    start -w nowhere true
    hpcgen logs -f "$short" "$id" >followed 2>/dev/null &
    local follower=$!
    at_end kill -KILL $follower
    eventually 60 grep -q one followed

    kill -STOP $follower
    release "$short"
    expect 0 timeout 60 hpcgen wait "$short"
    kill -CONT $follower
    eventually 20 prints_nothing cat "/proc/$follower/task/$follower/children"
    expect 0 hpcgen cancel "$id"
    wait $follower || true
}

test_a_progress_bar_does_not_stop_the_copy() {
    slow
    use_cluster
    start -G 0 --run "printf %040000d 1; sleep 3; echo; echo one; $AWAIT; echo two"
    eventually 60 has_printed "$id" one
    release "$id"
    expect 0 timeout 60 hpcgen wait "$id"
    printf '%040000d\none\ntwo\n' 1 | cmp - "$id.out"
}

test_a_copy_that_is_cut_or_changed_does_not_pass_for_the_log() {
    slow
    use_cluster
    start -G 0 --run "echo one; $AWAIT; echo two"
    eventually 60 has_printed "$id" one
    release "$id"
    eventually 60 status_is "$id" completed
    kubectl delete "$(pod_of "$id")" >/dev/null
    expect 3 hpcgen fetch "$id" && has "$err" "$id.out may end early"
    has "$(<"$id.out")" $'one\n[hpcgen: the log may end early'
    expect 3 hpcgen fetch "$id"
    expect 3 hpcgen logs "$id" && has "$out" one

    start -G 0 --run "echo one; $AWAIT; echo two; sleep 100"
    eventually 60 has_printed "$id" one
    echo mine >"$id.out"
    release "$id"
    expect 0 hpcgen cancel "$id" && has "$err" 'left as you have changed it'
    expect 0 hpcgen logs "$id" && has "$out" $'one\ntwo' && lacks "$out" mine
    hpcgen fetch "$id" 2>/dev/null && fail 'the changed copy passed'
    same "$(<"$id.out")" mine

    mkdir removed && cd removed || return
    start -G 0 --run 'trap "echo saved; exit" TERM; echo one; sleep 100 & wait'
    cd .. && rmdir removed
    eventually 60 has_printed "$id" one
    expect 0 hpcgen cancel "$id" && has "$err" 'cannot write' "the job's own text is in"
    expect 0 hpcgen logs "$id" && same "$out" $'one\nsaved'
}

test_a_job_that_is_suspended_or_deleted() {
    full_only
    use_cluster
    start -G 0 --run "echo begun; $AWAIT"
    eventually 60 has_printed "$id" begun
    kubectl patch job "$id" -p '{"spec": {"suspend": true}}' >/dev/null
    eventually 60 says "$id" 'its Job is suspended'
    kubectl patch job "$id" -p '{"spec": {"suspend": false}}' >/dev/null
    eventually 60 says "$id" 'may have run before'
    release "$id"
    expect 0 timeout 60 hpcgen wait "$id"
    same "$(cut -c-28 "$id.out")" $'begun\n[hpcgen: the pod was stopped\nbegun'

    start -G 0 sleep 100
    eventually 60 status_is "$id" running
    kubectl delete job "$id" --cascade=foreground >/dev/null
    says "$id" 'its Job was deleted' || fail "it says: $(status_of "$id" .detail)"

    start -G 0 --run 'trap "" TERM; echo begun; sleep 8'
    eventually 60 has_printed "$id" begun
    kubectl delete job "$id" --cascade=orphan >/dev/null
    same "$(status_of "$id")" running
    expect 0 hpcgen cancel "$id" && has "$err" 'is cancelled'
    prints_nothing kubectl get pod -l "job-name=$id" --field-selector status.phase=Running -o name
}

test_a_server_that_is_away_is_a_failure() {
    use_cluster
    start true
    program away/kubectl "exec $(command -v kubectl) \"\$@\" \$([ \"\$1\" = config ] || echo --server=https://127.0.0.1:1)"
    local command
    for command in logs fetch status; do
        PATH=$PWD/away:$PATH expect 3 hpcgen $command "$id"
        has "$err" refused && lacks "$out$err" unconfirmed memcache
    done

    # The server may answer while the node does not.
    program away/kubectl "[[ \$* != *' logs '* ]] || { echo 'Error from server: i/o timeout' >&2; exit 1; }
        exec $(command -v kubectl) \"\$@\""
    eventually 60 status_is "$id" completed
    for command in logs fetch; do
        PATH=$PWD/away:$PATH expect 3 hpcgen $command "$id"
        has "$err" 'may lack its latest lines' 'i/o timeout'
    done

    kubectl config rename-context oke new >/dev/null
    expect 3 hpcgen logs "$id" && has "$err" 'kubectl config rename-context NEW oke'
}

test_the_documented_rights_are_enough() {
    slow
    use_cluster
    sed -n 's/^    \(kubectl create role \)/\1/p' "$TESTS/../docs/kubernetes.md" | bash >/dev/null
    kubectl create rolebinding jobs --role=hpcgen-jobs --serviceaccount="$NAMESPACE:default" >/dev/null
    kubectl create rolebinding logs --role=hpcgen-logs --serviceaccount="$NAMESPACE:default" >/dev/null
    kubectl config set-credentials user --token="$(kubectl create token default)" >/dev/null
    kubectl config set-context --current --user=user >/dev/null

    start -G 0 --run 'echo one; sleep 100'
    eventually 60 has_printed "$id" one
    expect 0 hpcgen cancel "$id"
    expect 1 hpcgen submit small -w gpu-1,gpu-2 @bandwidth && has "$err" 'the right to patch pods'
    same "$(kubectl get jobs -o name)" "job.batch/$id"

    # A pod that can never start must not keep its GPUs, or the other members waiting.
    finish 143 --container local/Host -a 1-3%1 true
    has "$said" '1 failed, 2 cancelled' 'it could not start'
    eventually 60 prints_nothing kubectl get pod -l "job-name=$id" -o name

    start -w nowhere true
    kubectl --user=admin patch role hpcgen-jobs --type=json -p '[{"op": "add", "path": "/rules/0/verbs", "value": ["list"]}]' >/dev/null
    eventually 30 bash -c '! kubectl auth can-i --quiet patch jobs'
    expect 1 timeout 30 hpcgen cancel "$id" && has "$err" 'refused to cancel' 'cannot '
}

test_a_job_stays_with_its_cluster() {
    full_only
    use_cluster
    finish 0 echo first
    local first=$id
    start sleep 100
    rm "$first.out"

    kubectl config set-cluster other --server=https://127.0.0.1:1 >/dev/null
    kubectl config set-context other --cluster=other --user=admin >/dev/null
    kubectl config use-context other >/dev/null
    kubectl config set-context oke --namespace=default >/dev/null
    eventually 60 status_is "$id" running
    same "$(hpcgen logs "$first")" first
    expect 0 timeout 100 hpcgen rerun "$first" --wait && has "$err" "namespace $NAMESPACE of the context oke"
    expect 3 hpcgen submit small true && has "$err" refused

    kubectl config set-context oke --cluster=other >/dev/null
    expect 3 hpcgen cancel "$id" && has "$err" 'belongs to the cluster'
    expect 3 hpcgen rerun "$first"
    kubectl config set-context oke --cluster=oke >/dev/null
    expect 0 hpcgen cancel "$id"
}

test_a_lost_reply_makes_one_job() {
    full_only
    use_cluster
    program lossy/kubectl "$(command -v kubectl) \"\$@\" >lossy/out || exit
        [[ \$* != *' create '* ]] || { echo 'error: unexpected EOF' >&2; exit 1; }; cat lossy/out"
    PATH=$PWD/lossy:$PATH start true
    has "$err" 'found by its tag'
    same "$(kubectl get jobs -o name)" "job.batch/$id"

    kubectl create quota none --hard=count/jobs.batch=0 >/dev/null
    expect 1 hpcgen submit small true && has "$err" 'Kubernetes refused the job' quota
}

test_a_payload_tests_different_nodes_of_a_busy_cluster() {
    slow
    use_cluster
    expect 1 hpcgen submit small -N 3 && has "$err" '3 different nodes, and 2 nodes can take it'
    expect 1 hpcgen submit small -w gpu-1,nope && has "$err" 'but not nope'
    kubectl taint node gpu-1 broken:NoSchedule >/dev/null
    expect 1 hpcgen submit small -N 2 && has "$err" '1 node can take it'
    kubectl taint node gpu-1 broken- >/dev/null

    start -w gpu-2 -c 2 sleep 200
    local blocker=$id
    eventually 60 status_is "$id" running
    start -N 2 -G 0 -c 1 --mem 500M @bandwidth -s 100000 -n 2
    eventually 150 bash -c 'kubectl get pods | grep -q Completed'
    eventually 30 says "$id" 'no node can take it'

    # The first pod goes, as with a node that is scaled away, before the second has started.
    expect 0 hpcgen fetch "$id"
    kubectl delete pod -l "job-name=$id" --field-selector status.phase=Succeeded >/dev/null
    expect 0 hpcgen cancel "$blocker"
    expect 0 timeout 200 hpcgen wait "$id"
    kubectl delete "$(pod_of "$id")" >/dev/null
    rm "$id.json" "$id.out"
    expect 0 hpcgen fetch "$id" && same "$out" "$id.json"$'\n'"$id.out"
    has "$(<"$id.out")" '== gpu-1 ==' '== gpu-2 ==' 'No verdict for 2 of 2 nodes'
    lacks "$(<"$id.out")" hpcgen-result
    same "$(jq -c '[.devices[].host, .missing_nodes, .job]' "$id.json")" "[\"gpu-1\",\"gpu-2\",0,\"$id\"]"
    expect 0 hpcgen report "$id.json" && has "$out" gpu-1 gpu-2
}

test_a_pod_that_is_made_late_passes_its_gate() {
    full_only
    use_cluster
    kubectl create quota none --hard=pods=0 >/dev/null
    start -N 2 -G 0 -c 1 --mem 500M @bandwidth -s 100000 -n 2
    has "$err" "keep 'hpcgen wait' running"
    eventually 60 says "$id" 'its pod cannot be made'

    kubectl delete quota none >/dev/null
    eventually 90 bash -c '[ "$(kubectl get pods | grep -c SchedulingGated)" = 2 ]'
    expect 0 timeout 200 hpcgen wait "$id"
    has "$(<"$id.out")" '== gpu-1 ==' '== gpu-2 =='
}

test_nodes_with_no_gpu_do_not_pass() {
    full_only
    use_cluster
    expect 0 hpcgen submit small -N 2 @health
    timeout 200 hpcgen wait last 2>/dev/null && fail 'it passed'
    expect 0 hpcgen logs last && has "$out" gpu-1 gpu-2
    lacks "$out" PASS

    finish 1 -N 2 @bandwidth
    has "$log" ' on gpu-2' 'with --container' '[hpcgen: it ended with status 1]' 'FAIL: 2 of 2 nodes: gpu-1, gpu-2'
}
