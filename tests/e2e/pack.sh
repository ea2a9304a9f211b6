# shellcheck shell=bash disable=SC2154,SC2016
# --pack: cases that are isolated, shared out with little work, and accounted for.

results() { tail -n +2 -- *"-$id.cases.tsv"; }

each_case_is_a_world() { # TARGET...
    mpicc -o world "$TESTS/fixtures/world.c"
    run_job "$@" -a 1-4 --pack ./world
    same "$(cat world-"$id"_*.out | grep -c '^rank 0 of 1 ')" 4
}

test_cases_are_no_mpi_world_under_pmix() {
    slow
    use_mpi
    use_rough oci
    each_case_is_a_world oci
}

test_cases_are_no_mpi_world_on_flux() {
    use_mpi
    use_model corona
    each_case_is_a_world corona
}

text_arrives_whole() { # TARGET...
    local text=$'Dear {{name}}, {{id}} "$x" \\ `y` \'z\'\n\t%s *'
    run_job "$@" -a 1-2 --pack --env 'SEED=s{index}' bash -c 'printf "%s|%s|" "$1" "$SEED"; cat' - "$text"
    same "$(<"bash-${id}_2.out")" "$text|s2|"
    run_job "$@" -a 1-2 --pack --run 'echo "{{name}} ${SLURM_PROCID-$FLUX_TASK_RANK}/${SLURM_NTASKS-$FLUX_JOB_SIZE}"'
    same "$(cat echo-"$id"_?.out)" $'{{name}} 0/1\n{{name}} 0/1'
}

test_text_on_slurm() { use_rough oci && text_arrives_whole oci; }
test_text_on_flux() { slow; use_model corona && text_arrives_whole corona; }

# The variables are read in a second file, where hpcgen cannot see them.
test_case_has_slurms_array_variables() {
    use_rough oci
    echo 'echo "$SLURM_ARRAY_JOB_ID $SLURM_ARRAY_TASK_ID $SLURM_ARRAY_TASK_COUNT $SLURM_ARRAY_TASK_MIN $SLURM_ARRAY_TASK_MAX"' >inner
    program outer 'sh inner'
    run_job oci -a 3,5,9 --pack ./outer
    same "$(cat outer-"$id"_?.out | xargs)" "$id 3 3 3 9 $id 5 3 3 9 $id 9 3 3 9"
}

test_long_case_outlives_the_other_workers() {
    use_rough oci
    run_job oci -N 2 -a 1-4 --pack --run '[ "$HPCGEN_ARRAY_INDEX" != 2 ] || sleep 3'
    has "$log" '4 of 4 cases succeeded'
    same "$(results | awk '$3 >= 3 { print $1 }')" 2
}

one_case_harms_no_other() { # TARGET...
    WANT=143 run_job "$@" -a 1-8%4 --pack --run 'case $HPCGEN_ARRAY_INDEX in 1) kill 0 ;; 2) cd /; exit 3 ;; esac; sleep 0.3; echo fine'
    same "$(results | cut -f1,2 | xargs)" '1 143 2 3 3 0 4 0 5 0 6 0 7 0 8 0'
    has "$log" 'case 2 failed with status 3' '6 of 8 cases succeeded'
}

test_isolation_on_slurm() { use_rough oci && one_case_harms_no_other oci; }
test_isolation_on_flux() { use_model corona && one_case_harms_no_other corona; }

test_no_case_waits_behind_a_slow_one() {
    expect 0 timeout 30 hpcgen submit local -a 1-30%3 --run '
        if [ "$HPCGEN_ARRAY_INDEX" = 1 ]; then until [ "$(wc -l <ran)" = 29 ]; do sleep 0.1; done; else echo >>ran; fi' --setup 'touch ran'
    has "$err" '30 of 30'
}

test_logs_and_results_stay_in_the_jobs_folder() {
    mkdir sub
    expect 0 hpcgen submit local -a 1-2 --setup 'cd sub' -o 'logs/{index}' pwd
    same "$(<logs/2)" "$PWD/sub"
    same "$(cut -f1,2 pwd-*.cases.tsv | xargs)" 'index status 1 0 2 0'
}

test_users_variables_and_trap_are_left_alone() {
    expect 0 hpcgen submit local -a 1-2 --setup 'export results=a status=b claims=c; trap "touch cleaned" EXIT' --run 'echo "$results $status $claims"'
    same "$(cat echo-*_2.out)" 'a b c'
    [ -e cleaned ] || fail 'the trap of the set-up did not run'
    expect 2 hpcgen script oci -a 1-2 --pack --run 'srun ./prog' && has "$err" 'leave out its srun'
}

test_program_that_calls_srun_is_no_case() {
    program wrapper 'srun ./prog'
    expect 2 hpcgen script oci -a 1-2 --pack srun ./prog && has "$err" 'srun inside it would wait'
    expect 2 hpcgen script oci -a 1-2 --pack env A=1 srun ./prog && has "$err" 'srun inside it would wait'
    expect 2 hpcgen script oci -a 1-2 --pack ./wrapper && has "$err" 'srun inside it would wait'
    expect 0 hpcgen script oci -a 1-2 --pack --force ./wrapper
    expect 0 hpcgen script oci -a 1-2 ./wrapper
}

test_signal_stops_the_pack_and_a_requeue_goes_on() {
    use_rough oci
    program prog 'trap "sleep 0.5; echo saved$1 >>ran; exit 0" TERM; touch "began$1"; until [ -e go ]; do sleep 0.1; done; echo "done$1" >>ran'
    expect 0 hpcgen submit oci -a 1-3%2 --pack --signal TERM@60 ./prog '{index}'
    id=$out
    eventually 30 test -e began1 -a -e began2
    scancel --batch --signal=TERM "$id"
    expect 1 hpcgen wait "$id"
    same "$(results | cut -f1,2,5 | xargs)" '1 0 yes 2 0 yes 3 not-run -'

    touch go
    scontrol requeue "$id"
    hurry "$id"
    expect 0 hpcgen wait "$id"
    same "$(sort ran | xargs)" 'done1 done2 done3 saved1 saved2'
}

test_cases_that_only_saved_their_state_are_no_success() {
    full_only
    use_model oci
    program prog 'trap "exit 0" TERM; touch began; while :; do sleep 0.1; done'
    expect 0 hpcgen submit oci -a 1 --pack --signal TERM@60 ./prog
    id=$out
    eventually 30 test -e began
    scancel --batch --signal=TERM "$id"
    expect 1 hpcgen wait "$id" && has "$err" '1 timed out'
    expect 124 hpcgen wait "${id}_1"
}

test_case_that_dies_of_the_warning_has_timed_out() {
    use_model oci
    expect 0 hpcgen submit oci -a 1-2%1 --pack --signal USR1@60 --run 'touch began; exec sleep 100'
    id=$out
    eventually 30 test -e began
    scancel --batch --signal=USR1 "$id"
    expect 138 hpcgen wait "$id" && has "$err" "job $id: timed out (1 timed out, 1 not run)"
}

test_work_grows_with_the_cases_alone() {
    slow
    need strace
    echo '{extends: local, partitions: {here: {cores: 64}}}' | user_file local.yaml
    ASAN_OPTIONS=detect_leaks=0 expect 0 strace -f -qq -e trace=%file,%process -o calls hpcgen submit local -a 1-500%56 --run 'echo "$HPCGEN_ARRAY_INDEX" >>ran'
    has "$err" '56 at a time'
    same "$(sort -n ran | xargs)" "$(seq 500 | xargs)"
    local forks looks
    forks=$(grep -cE '^[0-9]+ +(clone|clone3|v?fork)\(' calls) looks=$(grep -c '/\.hpcgen-' calls)
    ((forks < 700 && looks < 500 * 15)) || fail "$forks forks, and $looks looks at the claims"
}

test_requeue_keeps_what_has_succeeded() {
    use_rough oci
    expect 0 hpcgen submit oci -a 1-6%1 --pack -e 'err{index}.%N' --run 'echo "$HPCGEN_ARRAY_INDEX" | tee -a ran >&2; [ "$HPCGEN_ARRAY_INDEX" != 4 ] || '"$GATE"
    id=$out
    eventually 30 grep -qsx 4 ran
    eventually 10 bash -c 'hpcgen logs last | grep -q err4'
    expect 0 hpcgen logs "$id" && has "$out" "err4.${HOSTNAME%%.*} <=="$'\n4' && lacks "$out" err5
    scontrol requeue "$id"
    eventually 30 state_is "$id" PENDING
    touch go
    hurry "$id"
    expect 0 hpcgen wait "$id"
    same "$(xargs <ran)" '1 2 3 4 4 5 6'
    same "$(results | cut -f2 | xargs)" '0 0 0 0 0 0'
    is_empty "$(find . -name '.hpcgen-*')"
}

# With a backlog, Slurm sends a task's last output in blocks that ignore the ends of lines.
test_results_do_not_rest_on_the_launchers_lines() {
    use_rough oci
    program cutting/srun "$(command -v srun) \"\$@\" | cut -c 2-"
    PATH=$PWD/cutting:$PATH WANT=3 run_job oci -a 1-30%3 --pack --run '[ "$HPCGEN_ARRAY_INDEX" != 5 ] || exit 3'
    same "$(results | awk '$2 != 0 { print $1, $2 }')" '5 3'
}

test_requeue_after_a_kill_keeps_what_has_succeeded() {
    use_rough oci
    expect 0 hpcgen submit oci -G 0 -a 1-3%1 --pack --run 'echo "$HPCGEN_ARRAY_INDEX" >>ran; [ "$HPCGEN_ARRAY_INDEX" != 2 ] || { own=$BASHPID; echo $$ $(ps -o ppid= $own) $own >shells; '"$GATE; }"
    id=$out
    eventually 30 test -s shells
    xargs kill -KILL <shells
    expect 137 hpcgen wait "$id"
    touch go
    scontrol requeue "$id"
    hurry "$id"
    expect 0 hpcgen wait "$id"
    same "$(xargs <ran)" '1 2 2 3'
    is_empty "$(find . -name '.hpcgen-*')"
}

test_cancelled_pack_says_which_cases_ran() {
    use_rough oci
    expect 0 hpcgen submit oci -a 1-3%1 --pack --run '[ "$HPCGEN_ARRAY_INDEX" = 1 ] || { touch started; sleep 100; }'
    id=$out
    eventually 30 test -e started
    expect 0 hpcgen cancel "$id"
    expect 143 hpcgen wait "$id"
    [[ $(results | cut -f1,2 | xargs) =~ ^'1 0 2 '(143|unfinished)' 3 '(not-run|unfinished|143)$ ]] || fail "$(results)"
}

test_follow_reads_all_cases_without_a_process_for_each() {
    need strace
    use_rough oci
    use_sshd
    expect 0 hpcgen submit oci --ssh login -a 1-200 --pack --run 'echo "out $HPCGEN_ARRAY_INDEX"; sleep 0.05'
    count_calls ssh
    expect 0 hpcgen logs -f last
    same "$(grep '^out' <<<"$out" | sort -k2n | xargs)" "$(seq -f 'out %g' 200 | xargs)"
    same "$(grep -vc -- ' -G ' calls)" 1

    run_job oci -a 1-200 --pack echo 'out {index}'
    ASAN_OPTIONS=detect_leaks=0 expect 0 strace -f -qq -e trace=execve -o started hpcgen logs "$id"
    same "$(grep -c '^out' <<<"$out")" 200
    (($(grep -c '= 0$' started) < 5)) || fail "$(<started)"
}
