# shellcheck shell=bash disable=SC2154,SC2016
# Whatever loops frees what a round used.

test_wait_does_not_grow() {
    slow
    use_model oci
    expect 0 hpcgen submit oci -a 1-1000 --begin tomorrow true
    # A change of reason would rewrite the record, which takes more than a plain round.
    eventually 30 bash -c 'hpcgen status last | grep -q "start time"'
    count_calls squeue
    without_pauses hpcgen wait last &
    local waiter=$! early late
    eventually 60 has_asked 50 && early=$(peak_memory $waiter)
    eventually 120 has_asked 250 && late=$(peak_memory $waiter)
    kill $waiter
    scancel -n true
    ((late - early < 1000)) || fail "it grew from $early to $late kB in 200 rounds"
}

test_follow_does_not_grow() {
    use_model oci
    expect 0 hpcgen submit oci -a 1-200%200 --pack -G 0 --run 'echo "case $HPCGEN_ARRAY_INDEX"; [ "$HPCGEN_ARRAY_INDEX" != 200 ] || sleep 100'
    PAUSES=$PWD/calls without_pauses hpcgen logs -f last >followed &
    local follower=$! early late
    eventually 60 bash -c '[ "$(grep -c ^case followed)" = 200 ]'
    # The round that printed the last case may not be over, and a later one may yet be the largest.
    eventually 60 has_asked $(($(wc -l <calls) + 300))
    early=$(peak_memory $follower)
    eventually 60 has_asked $(($(wc -l <calls) + 1000))
    late=$(peak_memory $follower)
    kill $follower
    expect 0 hpcgen cancel last
    ((late - early < 1000)) || fail "it grew from $early to $late kB"
}

test_out_of_memory_is_no_status_of_the_job() {
    [[ $(ldd "$HPCGEN") != *asan* ]] || skip 'ASan needs more memory than this test allows'
    mkdir -p "$HOME/.local/state/hpcgen/jobs"
    head -c 60M /dev/zero | tr '\0' ' ' >"$HOME/.local/state/hpcgen/jobs/large.json"
    expect 125 bash -c 'ulimit -v 30000; exec hpcgen wait last' && has "$err" 'out of memory'
}
