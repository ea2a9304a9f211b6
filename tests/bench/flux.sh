# shellcheck shell=bash disable=SC2016
# submit and status, against Flux's own commands.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

test_flux() {
    use_model corona
    local later=(corona --begin now+1d)
    hpcgen script "${later[@]}" true >job.sh 2>/dev/null

    heading 'on Flux'
    compare 'submit, against flux batch' 9 "$(command -v flux)" batch job.sh :: "$HPCGEN" submit "${later[@]}" true
    compare 'an array of 100, against a loop of flux batch' 1 /bin/bash -c 'for i in {1..100}; do flux batch --env=I=$i job.sh; done' :: \
        "$HPCGEN" submit "${later[@]}" -a 1-100 true
    compare 'status of those 218 jobs, against flux jobs' 9 "$(command -v flux)" jobs :: "$HPCGEN" status
    flux cancel --all 2>/dev/null
}
