# shellcheck shell=bash disable=SC2154,SC2016
# hpcgen replaces only a file of the kind that it writes, and lets no secret be read.

test_no_file_of_another_kind_is_replaced() {
    program train.sh 'echo trained'
    echo 1,2 >input.dat
    cp /bin/true binary
    sha256sum ./* >"$HOME/sums"

    expect 2 hpcgen submit local --save ./train.sh input.dat && has "$err" 'not a job file'
    expect 2 hpcgen submit local --save train.sh --batch train.sh && has "$err" 'not a job file'
    expect 2 hpcgen submit local -o train.sh --batch train.sh && has "$err" 'which is a script'
    expect 2 hpcgen submit local -e binary true && has "$err" 'which is a program'
    expect 2 hpcgen submit local -o input.dat ./train.sh ./input.dat && has "$err" 'given to read'
    expect 2 hpcgen submit local -a 1-2 -o 'input.dat' --open-mode append ./train.sh --in=input.dat
    expect 2 hpcgen submit local -o input.dat --run 'sort input.dat' && has "$err" 'given to read'
    expect 2 hpcgen submit local -a 1-2 -o 'in{index}.dat' cat './in{index}.dat' && has "$err" 'given to read'
    expect 2 hpcgen report --svg input.dat "$TESTS/fixtures/format-1/result.json" && has "$err" 'not a chart'
    sha256sum --quiet -c "$HOME/sums"

    echo 'time: 10' >own.yaml
    echo 'print(1)' >train.py
    expect 2 hpcgen submit local --save own.yaml cat own.yaml && has "$err" 'given to read'
    expect 2 hpcgen submit local -o train.py python3 -m train && has "$err" 'which is a script'
    expect 2 hpcgen submit local --save job.yaml -o job.yaml true && has "$err" 'given to read'
    for _ in 1 2; do
        expect 0 hpcgen submit local --save job.yaml -o run.log ./train.sh
        expect 0 hpcgen report --svg chart.svg "$TESTS/fixtures/format-1/result.json"
    done
}

test_log_replaces_no_source_and_no_data() {
    echo 'int main(void) {}' | tee sim.c solver.F90 Makefile >kernel.cu
    echo 1,2 >results.csv
    printf 'a\0b' | tee mesh.h5 >old.log
    sha256sum sim.c solver.F90 Makefile kernel.cu results.csv mesh.h5 >"$HOME/sums"

    local file
    for file in sim.c solver.F90 Makefile kernel.cu; do
        expect 2 hpcgen submit local -o "$file" --force echo x && has "$err" 'which is a source file'
    done
    expect 2 hpcgen submit local -o results.csv echo x && has "$err" 'looks like data'
    expect 2 hpcgen submit local -e mesh.h5 echo x && has "$err" 'looks like data'
    sha256sum --quiet -c "$HOME/sums"

    expect 0 hpcgen submit local -o results.csv --open-mode append echo 3,4
    same "$(xargs <results.csv)" '1,2 3,4'
    expect 0 hpcgen submit local -o results.csv --force echo 5,6
    same "$(<results.csv)" 5,6
    expect 0 hpcgen submit local -o old.log echo x
}

test_saved_secrets_are_private() {
    umask 022
    expect 0 hpcgen script oci --save job.yaml true
    same "$(stat -c %a job.yaml)" 644
    expect 0 hpcgen script oci --env TOKEN=x --save job.yaml true
    same "$(stat -c %a job.yaml)" 600
}

# The shell lists the arguments of every process, here and on the far side alike.
shell_shows_no_secret() { # OPTIONS...
    echo 'env: [TOKEN=hush-hush]' >job.yaml
    SHELL=/bin/sh expect 0 timeout 60 script -qec "hpcgen shell oci --job job.yaml $*" /dev/null <<<"ps -eww -o args >$PWD/seen; echo \"got \$TOKEN\"; exit"
    has "$out" 'got hush-hush'
    has "$(<seen)" salloc
    lacks "$(<seen)" hush-hush
}

test_shell_keeps_secrets_out_of_arguments() {
    use_model oci
    shell_shows_no_secret
    ((EUID == 0)) || return 0
    use_sshd
    shell_shows_no_secret --ssh login
    is_empty "$(find "$FAR_HOME" -name '.hpcgen-*')"
}

test_copies_that_collide_are_refused() {
    use_model oci
    use_sshd
    mkdir -p old/data new/data
    touch {old,new}/{in.txt,data/x} old/only
    cd new || exit
    local pair
    for pair in './in.txt ../old/in.txt' 'data/ ../old/data' '../old/data/ data/x' '. ../old/in.txt'; do
        expect 2 hpcgen submit oci --ssh login --copy "${pair% *}" --copy "${pair#* }" true
        has "$err" 'under one name'
    done
    expect 0 hpcgen submit oci --ssh login --copy . --copy ./in.txt --copy ../old/only --copy ../new/data/ --wait ls in.txt only data/x
}

is_clean() { [ -z "$(ls -A "$FAR_HOME/hpcgen-jobs" 2>/dev/null)" ]; }

test_copy_for_a_job_that_is_not_made_is_removed() {
    use_model oci
    use_sshd
    mkdir locked
    touch locked/file
    chmod 555 locked
    expect 2 hpcgen submit oci --ssh login --copy . ./typo && did_not_warn 'the files are in'
    is_clean || fail 'a copy is left after a missing program'
    expect 1 hpcgen submit oci --ssh login --copy . -N 5 true
    is_clean || fail 'a copy is left after a refusal'

    # It is killed after the copy, while it looks at the program.
    program "$FAR_HOME/bin/head" "kill -KILL \$(cat $PWD/victim)"
    hpcgen submit oci --ssh login --copy locked true 2>/dev/null &
    echo $! >victim
    if wait $!; then fail 'it was not killed'; fi
    eventually 10 is_clean
    chmod 755 locked
}

test_fix_changes_only_scripts_and_keeps_their_links() {
    printf 'a,b\r\n1,2\r\n' | tee table.csv >before.csv
    expect 2 hpcgen check --site none --fix table.csv && has "$err" 'not a script'
    cmp table.csv before.csv

    printf '#!/bin/bash\r\n#SBATCH -t 5\r\ntrue\r\n' | tee linked.sh >alone.sh
    ln linked.sh twin.sh
    ((EUID != 0)) || chown nobody:nogroup linked.sh alone.sh
    local owners
    owners=$(stat -c '%U %G %a' linked.sh alone.sh)
    expect 0 hpcgen check --site none --fix linked.sh alone.sh
    same "$(<twin.sh)" $'#!/bin/bash\n#SBATCH -t 5\ntrue'
    same "$(<alone.sh)" "$(<twin.sh)"
    same "$(stat -c '%U %G %a' linked.sh alone.sh)" "$owners"
}

test_no_home_is_a_clear_error() {
    use_model oci
    expect 2 env -u HOME hpcgen submit oci -J homeless true && has "$err" 'set HOME or XDG_STATE_HOME'
    expect 2 env -u HOME hpcgen status && has "$err" 'set HOME or XDG_STATE_HOME'
    is_empty "$(squeue -h -t all -n homeless)"
    expect 0 env -u HOME hpcgen submit local true
}
