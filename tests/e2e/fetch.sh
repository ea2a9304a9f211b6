# shellcheck shell=bash disable=SC2154,SC2016,SC2029
# fetch, through a real sshd and rsync.

# shellcheck source=tests/lib/laptop.sh
. "$TESTS/lib/laptop.sh"

edit_build_run_and_fetch() { # SITE
    SSHD_SESSIONS=1 laptop "$1"
    echo /prog >.gitignore
    printf 'prog: prog.sh\n\tinstall prog.sh prog\n' >Makefile
    program prog.sh 'mkdir -p out; echo one >out/result; echo ran'
    expect 0 hpcgen submit "$1" --sync --wait -o first.log --run 'make && ./prog'
    expect 0 hpcgen fetch last && same "$out" $'first.log\nout/result\nprog'
    has "$err" 'fetching 3 files' 'fetched 3 files'
    did_not_warn 'does not say when'

    sed -i s/one/two/ prog.sh
    expect 0 hpcgen submit "$1" --sync --wait -o second.log --run 'make && ./prog' && has "$err" 'sent 1 file'
    expect 0 hpcgen fetch last --json
    same "$(jq -c '[.fetched, .kept, .ended]' <<<"$out")" '[["out/result","prog","second.log"],[],true]'
    same "$(<out/result)" two
    expect 0 hpcgen fetch last && is_empty "$out"
    same "$(files_in .)" '.gitignore Makefile first.log out/result prog prog.sh second.log'
    same "$(logins)" 1
}

test_the_loop_on_slurm() { edit_build_run_and_fetch oci; }

test_the_loop_on_flux() {
    full_only
    edit_build_run_and_fetch corona
}

# They are asked for 2,000 at a time.
test_thousands_of_files_need_one_login() {
    slow
    SSHD_SESSIONS=1 laptop oci
    touch input
    expect 0 hpcgen submit oci --sync --wait -o log --run 'mkdir out; for n in {1..4000}; do echo $n >out/$n; done'
    expect 0 hpcgen fetch last && has "$err" 'fetched 4001 files'
    same "$(cat out/* | sort -n)" "$(seq 4000)"
    same "$(logins)" 1
}

test_a_file_that_changed_here_is_kept() {
    laptop oci
    echo input | tee untouched edited >same
    expect 0 hpcgen submit oci --copy . --wait -o log --run 'echo job | tee untouched edited same made link/file; ln -sf /etc out' --setup 'mkdir link'
    echo you | tee edited made >./link
    echo job >same
    expect 1 hpcgen fetch last --json
    same "$(jq -c '[.fetched, .unchanged, (.kept | sort)]' <<<"$out")" '[["log","untouched"],["same"],["edited","link/file","made"]]'
    has "$err" 'not overwritten' 'only if you name them: out'
    same "$(cat edited made link untouched | xargs)" 'you you you job'

    rm edited made link
    expect 0 hpcgen fetch last && same "$out" $'edited\nlink/file\nmade'
}

test_only_what_was_written_while_the_job_ran() {
    laptop oci
    mkdir "$FAR_HOME"/{logs,scratch,run}
    touch "$FAR_HOME/run/before"
    ln -s ../scratch "$FAR_HOME/run/big"
    program "$FAR_HOME/run/prog" "for name in $(printf '%q ' "${ODD_NAMES[@]}"); do echo x >\"./\$name\"; done; touch big/{a,b}.h5 big/c"
    # Times are known only to two seconds.
    sleep 3.1
    expect 0 hpcgen submit oci -D run -a 1-2 -o "$FAR_HOME/logs/%a/log" ./prog
    expect 0 hpcgen wait last
    touch -d '1 minute' "$FAR_HOME/run/after"
    expect 0 hpcgen fetch last && has "$err" 'only if you name them: after'
    for name in "${ODD_NAMES[@]}"; do rm "./$name"; done
    same "$(files_in .)" '1/log 2/log'

    expect 0 hpcgen fetch last after 'big/*.h5' "$FAR_HOME/scratch/"
    same "$(xargs <<<"$out")" 'after big/a.h5 big/b.h5 scratch/a.h5 scratch/b.h5 scratch/c'
    expect 2 hpcgen fetch last absent && has "$err" 'there is no' 'run/absent on login'
}

test_one_member_and_a_foreign_job() {
    laptop oci
    expect 0 hpcgen submit oci --wait -a 1-2 -o 'member-%a.log' touch 'result{index}'
    expect 0 hpcgen fetch "${out}_2" && same "$out" member-2.log

    local id
    mkdir "$FAR_HOME/own"
    id=$(ssh login "sbatch --parsable -D $FAR_HOME/own -o own.log --wrap 'touch made; sleep 100'" 2>/dev/null | tail -n 1)
    expect 0 hpcgen attach "oci:$id" <<<'until [ -e made ]; do sleep 0.1; done'
    expect 0 hpcgen fetch "oci:$id" && same "$out" $'made\nown.log'
    expect 0 hpcgen cancel "oci:$id"
}

test_a_sweep_and_its_rerun_come_together() {
    laptop oci
    program sim '[ "$1" != 2 ] || [ -e fixed ] && touch "result$1"'
    expect 1 hpcgen submit oci --sync --wait --pack -G 0 -c 1 -a 1-3 -o none ./sim '{index}'
    local first=$out

    # The first results must be older than the rerun.
    touch fixed && sleep 3
    expect 0 hpcgen rerun last --failed --wait
    expect 0 hpcgen fetch last && has "$err" "so this includes $first"
    same "$(echo result*)" 'result1 result2 result3'
}

test_jobs_with_nothing_to_fetch() {
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow true
    expect 0 hpcgen fetch last && has "$err" "its files are in $PWD already"
    laptop oci
    expect 0 hpcgen submit oci --begin tomorrow true
    touch "$FAR_HOME/other"
    expect 0 hpcgen fetch last && is_empty "$out"
    has "$err" 'is waiting, so fetch again'
}
