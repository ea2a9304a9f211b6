# shellcheck shell=bash disable=SC2154,SC2016
# Arrays, chains and signals, in the same words for each scheduler. $site is the target, with its options.

array_runs_each_index() {
    run_job "${site[@]}" -a 1,4-8:2%2 -o 'case{index}/log' bash -c 'echo "$1 $HPCGEN_ARRAY_INDEX"; mkdir "busy$1"; ls -d busy* | wc -l >>load; sleep 1; rmdir "busy$1"' - 'n{index}'
    same "$(cat case{1,4,6,8}/log)" $'n1 1\nn4 4\nn6 6\nn8 8'
    (($(sort -n load | tail -n 1) <= 2)) || fail 'the throttle was passed'
    expect 0 hpcgen logs "$id" && has "$out" case6/log 'n6 6'
}

array_fails_with_its_worst_member() {
    WANT=2 run_job "${site[@]}" -a 0-2 sh -c 'echo {index}; exit {index}'
    same "$(grep -hx "[0-9]" sh-"${id%+*}"_{0,1,2}.out)" $'0\n1\n2'
    expect 0 hpcgen status "$id" && has "$out" '1 done, 2 failed'
}

dependency_waits_for_a_whole_array() {
    expect 0 hpcgen submit "${site[@]}" -a 1-2 --run 'sleep $((HPCGEN_ARRAY_INDEX * 2)); touch done$HPCGEN_ARRAY_INDEX'
    run_job "${site[@]}" -d "afterok:$out" ls done1 done2
}

dependant_of_a_failed_job_ends() {
    expect 0 hpcgen submit "${site[@]}" --run 'until [ -e go ]; do sleep 0.2; done; false'
    local first=$out
    expect 0 hpcgen submit "${site[@]}" -d afterok:last touch ran
    local second=$out
    expect 0 hpcgen status "$second" && has "$out" waiting
    touch go
    if hpcgen wait "$second" 2>err; then fail 'it counted as a success'; fi
    has "$(<err)" 'dependency can never be met'
    [ ! -e ran ] || fail 'it ran'
    expect 1 hpcgen submit "${site[@]}" -d "afterok:$first" true
}

chain_stops_after_a_failure() {
    WANT=9 run_job "${site[@]}" --repeat 4 -o chain.log --run 'echo "link $HPCGEN_ARRAY_INDEX"; [ "$HPCGEN_ARRAY_INDEX" -lt 2 ] || exit 9'
    same "$(grep link chain.log)" $'link 1\nlink 2'
}

# `time_out ID` makes the running first job of the chain reach its limit.
chain_goes_on_after_a_time_out() {
    expect 0 hpcgen submit "${site[@]}" -t 5 --repeat 2 -o chain.log --run 'echo "link $HPCGEN_ARRAY_INDEX"; [ -e checkpoint ] || { touch checkpoint; sleep 300; }'
    id=$out
    eventually 30 test -e checkpoint
    expect 0 hpcgen submit "${site[@]}" -t 5 --repeat 1 --run 'trap "exit 0" TERM HUP ALRM; touch began; sleep 300'
    local unfinished=$out
    expect 0 hpcgen submit "${site[@]}" -d afterok:last touch after
    local after=$out
    eventually 30 test -e began
    time_out "$id"
    time_out "$unfinished"
    if hpcgen wait "$unfinished" 2>err; then fail 'a last link that timed out was a success'; fi
    has "$(<err)" '1 timed out'
    if hpcgen wait "$after" 2>err; then fail 'the job after it succeeded'; fi
    has "$(<err)" 'dependency can never be met'
    [ ! -e after ] || fail 'the job after it ran'
    expect 0 hpcgen wait "$id"
    same "$(grep ^link chain.log)" $'link 1\nlink 2'
    expect 0 hpcgen status "$id" && has "$out" '1 done, 1 timed out'
}

begin_delays_and_cancel_ends() {
    expect 0 hpcgen submit "${site[@]}" --begin now+2h -a 1-3 touch ran
    id=$out
    eventually 20 bash -c 'hpcgen status last | grep -q "start time has not come"'
    expect 0 hpcgen cancel "$id"
    if hpcgen wait "$id" 2>err; then fail 'it counted as a success'; fi
    has "$(<err)" '3 cancelled'
    [ ! -e ran ] || fail 'it ran'
}

pack_shares_out_gpus_and_reports_failures() {
    WANT=3 run_job "${gpu_site[@]}" -a 1-12 --pack -G 2 --run '
        gpus=${ROCR_VISIBLE_DEVICES-$CUDA_VISIBLE_DEVICES}
        mkdir "holds-$gpus"; echo "case $HPCGEN_ARRAY_INDEX on $gpus"; sleep 0.5; rmdir "holds-$gpus"
        [ "$HPCGEN_ARRAY_INDEX" != 5 ] || exit 3'
    has "$err" '12 cases, 4 at a time'
    has "$log" 'case 5 failed with status 3' '11 of 12 cases succeeded'
    same "$(cat ./*-"$id"_*.out | cut -d' ' -f4 | sort -u | xargs)" '0,1 2,3 4,5 6,7'
    has "$(cat ./*"-${id}_12.out")" 'case 12 on'
    is_empty "$(find . -name '.hpcgen-*')"
}

# The program counts the signals that it gets, and then ends well.
submit_listener() { # TASKS OPTIONS...
    program listener 'n=0; trap "n=\$((n + 1))" USR1; touch "ready.$1.$$"
        until ((n)); do sleep 0.2 & wait $!; done; for _ in 1 2 3 4 5; do sleep 0.2 & wait $!; done; echo "got $n"'
    expect 0 hpcgen submit "${@:2}"

    # A packed case that gets the signal has been stopped early, and so has not succeeded.
    local status=0
    if [[ $* == *--pack* ]]; then status=1; fi
    listeners+=("$out $1 $status")
}

# None of these handles the signal itself, and each would die of it.
submit_wrapped_listeners() { # OPTIONS...
    program wrapper 'trap "echo cleaned" EXIT; ./listener wrapped | cat'
    submit_listener 1 "$@" ./wrapper
    submit_listener 2 "$@" -n 2 ./wrapper
    submit_listener 1 "$@" --run './listener piped | tee piped.log'
    submit_listener 1 "$@" --batch wrapper
}

check_listeners() {
    local each job tasks status
    for each in "${listeners[@]}"; do
        read -r job tasks status <<<"$each"
        expect "$status" timeout 100 hpcgen wait "$job"
        expect 0 hpcgen logs "$job"
        same "$(grep -c '^got 1$' <<<"$out")" "$tasks"
    done
}
