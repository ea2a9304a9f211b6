# shellcheck shell=bash
# The story of a large array, against the one call to the accounts that it needs.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

all_are_accounted() { [ "$(sacct -nP -j "$1" -o State | grep -c COMPLETED)" = 2000 ]; }

test_story_of_an_array() {
    local id call own
    use_model_with cosma forgetful MinJobAge=600
    id=$(hpcgen submit cosma8-serial -A dp999 -a 1-1000 --mem 100M true 2>/dev/null)
    eventually 900 all_are_accounted "$id"

    call=$(count_calls sacct && hpcgen status "$id" >/dev/null && cat calls)
    read -ra own <<<"$call"
    heading 'status JOB for 1,000 members'
    compare 'while Slurm lists it, against its sacct' 20 "$(command -v sacct)" "${own[@]:1}" :: "$HPCGEN" status "$id"

    sed -i 's/^MinJobAge=.*/MinJobAge=2/' "$SLURM_CONF"
    scontrol reconfigure
    eventually 300 is_forgotten "$id"
    compare 'once it is forgotten, against its sacct' 20 "$(command -v sacct)" "${own[@]:1}" :: "$HPCGEN" status "$id"
}
