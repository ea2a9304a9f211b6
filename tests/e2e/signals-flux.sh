# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# --signal on Flux reaches each task once, and the job outlives it.
# shellcheck source=/dev/null
. "$TESTS/lib/flow-cases.sh"

test_signal_from_the_clock() {
    use_model corona
    local job=(corona -t 1 --signal USR1@45)
    submit_listener 1 "${job[@]}" ./listener direct
    submit_listener 2 "${job[@]}" -n 2 ./listener run
    submit_listener 2 "${job[@]}" -a 1-2 --pack ./listener pack
    printf '#!/bin/bash\n#flux: -N1 -t 1 --signal=USR1@45s\nflux run -n1 ./listener own\necho after\n' >own.sh
    submit_listener 1 corona own.sh
    check_listeners
}

test_wrappers_outlive_it() {
    use_model corona
    submit_wrapped_listeners corona -t 10 --signal USR1
    eventually 60 bash -c '[ "$(ls ready.* 2>/dev/null | wc -l)" = 5 ]'
    flux job kill --signal=USR1 "${listeners[@]%:*}"
    check_listeners
}
