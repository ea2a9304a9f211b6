# shellcheck shell=bash disable=SC2154,SC2016
# What hpcgen_run does with its input, and where it is defined. surroundings.sh has the real launchers.

# Each loop has two turns, and its program would eat the second. It sees the rest of a file, and nothing of a pipe.
make_loops() {
    printf '%s\n' a b >list
    program eat 'echo "$1:$(cat)"'
    echo 'turns() { while read -r x; do hpcgen_run ./eat "$x"; done; }' >lib.sh
    cat >loops.sh <<'END'
#!/bin/bash
. ./lib.sh
while read -r x; do hpcgen_run ./eat "$x"; done <list
while command read -r x 2>/dev/null || builtin read -r x 2>/dev/null; do hpcgen_run ./eat "$x"; done <list
cat list | while true; do
    read -r x || break
    hpcgen_run ./eat "$x" | cat
done
cat list | turns
END
    LOOPS='a:b b: a:b b: a: b: a: b:'
}

FEEDS='hpcgen_run ./eat file <list; echo c | hpcgen_run ./eat pipe
cat list | while read -r x; do echo "$x" | hpcgen_run ./eat turn; hpcgen_run ./eat whole <list; done
{ read -r _; hpcgen_run ./eat rest; } <list'
FED='file:a b pipe:c turn:a whole:a b turn:b whole:a b rest:b'

test_run_code_leaves_a_loop_its_list() {
    make_loops
    expect 0 hpcgen submit local --run "$(<loops.sh)"$'\n'"$FEEDS"
    same "$(xargs <<<"$out")" "$LOOPS $FED"
    expect 0 hpcgen submit local --run $'while true; do\nread -r x || break\nhpcgen_run ./eat $x\ndone < <(cat list)'
    same "$(xargs <<<"$out")" 'a: b:'
    expect 0 hpcgen submit local --batch loops.sh
    same "$(xargs <<<"$out")" "$LOOPS"
    expect 0 hpcgen submit local -a 1 --pack -o case.log --run "$(<loops.sh)"
    same "$(xargs <case.log)" "$LOOPS"
}

test_code_without_a_loop_passes_on_the_rest_of_a_pipe() {
    make_loops
    expect 0 hpcgen submit local --run 'cat list | { read -r _; hpcgen_run ./eat rest; }'
    same "$out" rest:b
}

# It is a file in some shells, and a pipe in others.
test_here_document_loses_no_turn() {
    make_loops
    hpcgen env cosma8-serial >site.sh
    local shell
    for shell in bash zsh dash; do
        expect 0 "$shell" -euc $'. ./site.sh; . ./lib.sh; turns <<LIST\na\nb\nLIST'
        same "$shell $(cut -d: -f1 <<<"$out" | xargs)" "$shell a b"
    done
}

test_sourced_site_leaves_a_loop_its_list() {
    make_loops
    hpcgen env cosma8-serial >site.sh
    local shell
    for shell in bash zsh dash; do
        expect 0 "$shell" -euc ". ./site.sh; . ./loops.sh; $FEEDS"
        same "$shell $(xargs <<<"$out")" "$shell $LOOPS $FED"
    done
}

test_sourced_file_may_call_hpcgen_run() {
    make_loops
    expect 0 hpcgen submit local --run '. ./lib.sh; cat list | turns' && same "$(xargs <<<"$out")" 'a: b:'
    expect 0 hpcgen submit local --setup 'source lib.sh' --run 'turns <list' && same "$(xargs <<<"$out")" 'a:b b:'
    expect 0 hpcgen submit local --run 'export -f hpcgen_run; bash loops.sh' && same "$(xargs <<<"$out")" "$LOOPS"
}

# OLD_BASH may name a bash before 5.1. Otherwise this one only claims to be that old.
test_old_sh_keeps_its_word_splitting() {
    cat >child <<'END'
BASH_VERSION=4.4.20
IFS=, read -r a b <<<1,2
words='p q r'
set -- $words
echo "$a $b $# $(type -t read)"
END
    local start="hpcgen_run ${OLD_BASH:-bash} --posix child"
    printf '#!/bin/bash\nread -r x <child\n%s\n' "$start" >job.sh
    expect 0 hpcgen submit local --batch job.sh && same "$out" '1 2 3 builtin'
    expect 0 hpcgen submit local --run "export -f hpcgen_run; $start" && same "$out" '1 2 3 builtin'
    expect 0 hpcgen submit local -a 1 --pack -o case.log --run "export -f hpcgen_run; $start"
    same "$(<case.log)" '1 2 3 builtin'

    hpcgen script oci -n 2 --run 'export -f hpcgen_run; bash steps' >job.sh
    expect 0 shellcheck job.sh
}

test_mpi_is_loaded_only_if_a_sourced_file_launches() {
    program mpi/mpirun 'echo launched'
    echo "{extends: oci, launcher: mpirun, mpi_setup: 'echo loaded; PATH=$PWD/mpi:\$PATH'}" | user_file oci.yaml
    hpcgen script oci -n 2 --run '. ./lib.sh' >job.sh
    expect 0 shellcheck -e SC1091 job.sh

    # With this the job does not read /etc/profile, which would bring the machine's own mpirun.
    export BASH_ENV=$PWD/module.sh
    echo 'module() { :; }' >module.sh
    mkdir bin
    ln -s "$(command -v bash)" bin/
    : >lib.sh
    expect 0 env PATH="$PWD/bin" SLURM_JOB_ID=1 bash job.sh && is_empty "$out"
    echo 'hpcgen_run true' >lib.sh
    expect 0 env PATH="$PWD/bin" SLURM_JOB_ID=1 bash job.sh && same "$out" $'loaded\nlaunched'
}

test_code_that_cannot_loop_stays_short() {
    lacks "$(hpcgen script corona -n 2 --run 'hpcgen_run ./prog <input')" hpcgen_feed
    lacks "$(hpcgen script corona -n 2 --run '. venv/bin/activate; ./prog')" hpcgen_run
}
