# shellcheck shell=bash disable=SC2154,SC2016
# The cookbook's recipes for the daily loop, from a laptop. Those written for a login node get --sync.

# shellcheck source=tests/lib/laptop.sh
. "$TESTS/lib/laptop.sh"

# Writes the block under that heading to ../recipe, for the present model's target.
recipe() { # HEADING [SED_SCRIPT]
    awk -v heading="## $1" '/^## / { here = $0 == heading } /^```/ { inside = !inside; next } here && inside' "$ROOT/docs/cookbook.md" |
        sed "s/cosma-mi300x/$TARGET/; ${2-}" >../recipe
    [ -s ../recipe ] || fail "the cookbook has no recipe '$1'"
}

on_cosma() {
    TARGET=cosma-mi300x
    laptop cosma
}

on_corona() {
    full_only
    TARGET=corona
    laptop corona
}

edit_build_run_twice() {
    local answer
    recipe 'From a laptop'
    echo 'sim: sim.o other.o' >Makefile
    echo 'int other;' >other.c
    for answer in 41 42; do
        printf '#include <stdio.h>\nint main(void) { puts("%s"); }\n' $answer >sim.c
        expect 0 bash -e ../recipe
        same "$(<result.txt)" $answer
    done
    same "$(cat make-*.out | grep -c ' other[.]c')" 1
}

sweep_and_second_try() {
    recipe 'A table of parameters, and a second try' 's/10m/3s/; s/ submit / submit --sync /; $a hpcgen fetch last'
    { echo re,dt && seq -f %.0f,0.5 200; } >params.csv
    program sim 'echo "$1 $2" >>ran
        if [[ $1 == @(7|80|199) ]] && mkdir "tried$1" 2>/dev/null; then
            [ "$1" != 80 ] || sleep 60
            echo diverged && exit 3
        fi'

    expect 0 bash ../recipe
    has "$err" '197 done, 2 failed, 1 timed out' diverged
    same "$(wc -l <ran)" 203
    same "$(tail -n 3 ran | sort -n | xargs)" '7 0.5 80 0.5 199 0.5'
}

why_it_waits() {
    recipe 'Why does my job wait?' 's/^hpcgen status/until hpcgen status | grep -q "waits for job"; do sleep 0.2; done; &/'

    expect 0 timeout 60 bash -e ../recipe
    has "$(grep ' after ' <<<"$out")" "waits for job $(head -n 1 <<<"$out")"
    same "$(status_of later) $(status_of after)" 'cancelled cancelled'
}

right_size() {
    recipe 'How large should the job be?' 's/ submit / submit --sync /'
    program sim 'sleep 1'

    expect 0 bash -e ../recipe
    has "$out" 'of 12h'
    local next
    read -ra next < <(tail -n 1 <<<"$out")
    has "${next[*]}" 'hpcgen rerun' --time
    expect 0 "${next[@]}" --wait --json
    (($(status_of last .time_limit) < 3600)) || fail 'the second job is no shorter'
}

a_notebook() {
    need jupyter-server
    local session
    # The job and the laptop share this machine's ports, and Jupyter's server stands for its Lab.
    recipe 'A notebook' 's/^hpcgen attach last --port /exec &8889:/'
    program "$FAR_HOME/bin/jupyter" 'exec jupyter-server --allow-root --ip=127.0.0.1 "${@:2}"'

    bash -e ../recipe >printed 2>&1 &
    session=$!
    at_end kill $session
    eventually 90 curl -sfo /dev/null http://127.0.0.1:8889/api
    has "$(<printed)" http://127.0.0.1:8889/
    expect 0 hpcgen logs jupyter
    curl -sfo /dev/null "http://127.0.0.1:8889/api/kernels?$(grep -om1 'token=[0-9a-f]\+' <<<"$out")"
    expect 0 hpcgen cancel jupyter
    wait $session
}

needs_own_ports() { [ -n "${ISOLATED-}" ] || skip 'fixed ports need a private network, and that needs root'; }

test_edit_build_run_twice_on_cosma() { slow; on_cosma; edit_build_run_twice; }
test_sweep_on_cosma() { on_cosma; sweep_and_second_try; }
test_why_it_waits_on_cosma() { on_cosma; why_it_waits; }
test_right_size_on_cosma() { on_cosma; right_size; }
test_notebook_on_cosma() { full_only; needs_own_ports; on_cosma; a_notebook; }

test_edit_build_run_twice_on_corona() { on_corona; edit_build_run_twice; }
test_sweep_on_corona() { on_corona; sweep_and_second_try; }
test_why_it_waits_on_corona() { on_corona; why_it_waits; }
test_right_size_on_corona() { on_corona; right_size; }
test_notebook_on_corona() { needs_own_ports; on_corona; a_notebook; }

test_a_cluster_with_no_profile() {
    TARGET=here
    use_model oci
    recipe 'A cluster with no profile'
    program sim 'echo ran'
    expect 0 bash -e ../recipe
    has "$out" compute
    same "$(cat sim-*.out)" ran
}
