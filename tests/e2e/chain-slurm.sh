# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# Chains on a Slurm that requeues, has an Epilog, forgets, and keeps no accounts.
# shellcheck source=/dev/null
. "$TESTS/lib/chain-cases.sh"
site=(oci)
model=(use_rough oci)

first_link() { echo "${1}_1"; }
cancel_link() { scancel "$1"; }
warn() { scancel --batch --signal=USR1 "$1"; }

test_failure_stops_a_script_with_traps_of_its_own() { on_model failure_stops_a_script_with_traps_of_its_own; }
test_finished_program_skips_the_other_links() { on_model finished_program_skips_the_other_links; }
test_cancelled_link_stops_the_chain() { on_model cancelled_link_stops_the_chain; }
test_script_with_its_own_signal_and_trap_gets_it() { on_model script_with_its_own_signal_and_trap_gets_it; }
test_last_link_that_saves_and_stops_is_no_success() { on_model last_link_that_saves_and_stops_is_no_success; }

has_run() { [ "$(xargs <ran)" = "$1" ]; }

test_chain_resumes_in_order_after_a_requeue_and_a_node_failure() {
    use_rough oci
    touch ran
    expect 0 hpcgen submit oci --repeat 3 --run "$LINK; $GATE"
    id=$out
    eventually 30 has_run 1
    scontrol requeue "${id}_1"
    eventually 30 state_is "${id}_1" PENDING
    sleep 2
    hurry "${id}_1"
    eventually 30 has_run '1 1'
    fail_node_of "${id}_1"
    hurry "${id}_1"
    eventually 30 has_run '1 1 1'
    touch go
    expect 0 timeout 100 hpcgen wait "$id"
    same "$(xargs <ran)" '1 1 1 2 3'
}

test_chain_goes_on_after_a_node_failure_with_no_requeue() {
    use_rough oci
    expect 0 hpcgen submit oci --repeat 2 --directive=--no-requeue --run "$LINK; "'[ "$HPCGEN_ARRAY_INDEX" = 2 ] || sleep 100'
    id=$out
    eventually 30 test -s ran
    fail_node_of "${id}_1"
    expect 0 timeout 100 hpcgen wait "$id"
    same "$(xargs <ran)" '1 2'
}

test_cancelled_last_link_releases_no_afterok() {
    use_rough oci
    expect 0 hpcgen submit oci --repeat 3 --begin tomorrow true
    id=$out
    expect 0 hpcgen submit oci -d afterok:last touch after
    scancel "${id}_3"
    expect 143 timeout 100 hpcgen wait "$out"
    [ ! -e after ] || fail 'the job after it ran'
    expect 0 hpcgen cancel "$id"
}

test_chain_runs_where_squeue_is_noisy_or_broken() {
    use_rough oci
    local kind
    program noisy/squeue "echo 'squeue: error: Ignoring obsolete FastSchedule=1 option.' >&2; exec $(command -v squeue) \"\$@\""
    program broken/squeue 'exit 127'
    for kind in noisy broken; do
        PATH=$PWD/$kind:$PATH expect 0 hpcgen submit oci --repeat 2 --run "$LINK"
        expect 0 timeout 60 hpcgen wait "$out"
    done
    same "$(xargs <ran)" '1 2 1 2'
}

test_link_asks_again_while_the_controller_is_silent() {
    slow
    use_rough oci
    local controller
    controller=$(<"$(sed -n 's/^SlurmctldPidFile=//p' "$SLURM_CONF")")
    program silent/squeue "if mkdir '$PWD/once' 2>/dev/null; then kill -STOP $controller; trap 'kill -CONT $controller' EXIT; fi
        $(command -v squeue) \"\$@\""
    PATH=$PWD/silent:$PATH expect 0 hpcgen submit oci --repeat 2 --run "$LINK"
    id=$out
    eventually 120 has_run '1 2' 2>/dev/null
    has "$(cat ./*"${id}_1.out")" 'hpcgen: ' 'timed out'
    expect 0 timeout 60 hpcgen wait "$id"
}
