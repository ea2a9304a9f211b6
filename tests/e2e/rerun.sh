# shellcheck shell=bash disable=SC2154,SC2016
# rerun, and the record of a job's origin that it needs.

# shellcheck source=tests/lib/sweep.sh
. "$TESTS/lib/sweep.sh"
# shellcheck source=tests/lib/laptop.sh
. "$TESTS/lib/laptop.sh"

commit_all() {
    git add . && git -c user.name=x -c user.email=x@example.org commit -qm x
    commit=$(git rev-parse --short=12 HEAD)
}

test_rerun_waits_for_the_end_and_keeps_what_was_not_met() {
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow true
    local first=$out
    expect 0 hpcgen submit oci -d afterok:last -a 1-3%2 true
    expect 1 hpcgen rerun last --failed --json
    has "$err" '3 members that still wait or run'
    has "$out" problems

    expect 0 hpcgen cancel last
    expect 0 hpcgen rerun last --failed --dry-run
    has "$out" "afterok:$first" '--array=1-3%2'
    expect 2 hpcgen rerun last --failed -a 1 && has "$err" 'keep one'
    expect 0 hpcgen cancel "$first"
}

test_rerun_reads_a_job_script_again() {
    use_model oci
    program job.sh $'#SBATCH -t 5\n#SBATCH -o job.log\necho "run $1"'
    run_job oci --begin now ./job.sh one
    sed -i 's/-t 5/-t 9/' job.sh
    rerun_job 0 last
    has "$err" 9m '--begin now is left out'
    same "$(<job.log)" $'run one\nrun one'
}

test_a_record_has_its_origin_and_keeps_secrets() {
    need git
    use_model oci
    local kept=${XDG_STATE_HOME:-$HOME/.local/state}/hpcgen/kept commit
    git init -q && echo 1 >file && commit_all

    expect 0 hpcgen submit oci --begin tomorrow true
    echo 2 >file
    expect 0 hpcgen submit oci --begin tomorrow --env TOKEN=hunter2 echo 'a b'
    expect 0 hpcgen status --json
    has "$out" "\"$commit\"" "\"$commit-dirty\"" "echo 'a b'"
    lacks "$out" hunter2
    same "$(stat -c %a "$kept" "$kept"/* | xargs)" '700 600 600'

    expect 1 hpcgen submit oci --force --reservation none true
    same "$(find "$kept" -type f | wc -l)" 2
    scancel -u "$(id -un)"
}

test_an_older_record_cannot_be_rerun() {
    local jobs=${XDG_STATE_HOME:-$HOME/.local/state}/hpcgen/jobs record=$TESTS/fixtures/format-1/record.json
    mkdir -p "$jobs" && cp "$record" "$jobs/$(jq -r .tag "$record").json"
    expect 2 hpcgen rerun "$(jq -r .id "$record")" --failed
    has "$err" 'an older hpcgen submitted it' "use 'hpcgen submit'"
}

test_failures_are_rerun_once() {
    use_model oci
    make_sweep .
    WANT=1 run_job oci --table params.csv ./sim '{re}' '{dt}'
    local first=$id

    expect 0 hpcgen rerun "$first" --failed --begin tomorrow --mem 8G && has "$err" 8G
    local second=$out
    expect 1 hpcgen rerun "$first" --failed && has "$err" "was rerun as the job $second"
    expect 0 hpcgen status "$first" && has "$out" "was rerun as the job $second"
    lacks "$out" 'hpcgen rerun'

    expect 0 hpcgen cancel "$second"
    touch fixed && rm ran
    rerun_job 0 "$first" --failed
    same "$(<ran)" '200 0.2'

    expect 0 hpcgen submit oci --begin tomorrow true
    expect 0 hpcgen rerun "$first" --failed && has "$err" "has succeeded in the job $id"
    same "$(status_of last .id)" "$id"
    same "$(find "$HOME/.local/state/hpcgen/kept" -name '*.table' | wc -l)" 1

    rm ran
    rerun_job 0 "${first}_3"
    same "$(<ran)" '300 0.3'
    scancel -u "$(id -un)"
}

test_a_name_means_the_latest_rerun() {
    use_model oci
    make_sweep .
    WANT=1 run_job oci --table params.csv ./sim '{re}' '{dt}'
    local first=$id

    touch fixed
    rerun_job 0 sim --failed
    expect 0 hpcgen logs sim && has "$out" "sim-${id}_2.out" '200 0.2' "sim-${first}_3.out"
    lacks "$out" "sim-${first}_2.out"
    has "$err" "the latest run of 'sim' is the job $id, a rerun of the job $first"
    expect 0 hpcgen wait sim
    same "$(status_of sim_2 .id) $(status_of sim_3 .id)" "$id $first"

    # To cancel only the latest would leave the other in the queue.
    expect 0 hpcgen rerun sim --begin tomorrow
    expect 0 hpcgen rerun sim --begin tomorrow
    same "$(status_of sim .id)" "$out"
    expect 2 hpcgen cancel sim && has "$err" '4 jobs have the name'
    scancel -u "$(id -un)"
}

# Rows 2 to 4 fail, and only row 2 is rerun.
a_name_means_the_whole_sweep() { # TARGET OPTIONS...
    printf 'x\n1\n2\n3\n4\n' >rows.csv
    program s 'echo "row$1"; echo "$1" >>ran; [ "$1" = 1 ] || [ -e fixed ]'
    WANT=1 run_job "$@" --table rows.csv ./s '{x}'
    local first=$id
    touch fixed
    rerun_job 0 s_2
    local left="the indices 3-4 in the job $first have not succeeded"

    expect 1 hpcgen wait s --json && has "$err" "$left"
    same "$(jq -r .state <<<"$out")" failed
    same "$(hpcgen status s --json | jq -r '.[].state' | xargs)" 'failed completed'
    expect 0 hpcgen status s && has "$out" "${first}_[1,3-4]" "hpcgen rerun $first --array=3-4"
    expect 1 hpcgen submit "$1" -d afterok:s true && has "$err" "$left"
    expect 0 hpcgen logs s && same "$(grep ^row <<<"$out" | xargs)" 'row1 row3 row4 row2'

    # An id and `last` mean one job.
    expect 0 hpcgen rerun "$id" --failed && has "$err" "nothing failed in the job $id" "$left"
    expect 0 hpcgen wait last && has "$err" "$left"
    expect 0 hpcgen script "$1" -d afterok:last true && has "$err" "$left"
    expect 0 hpcgen rerun "$first" --failed --dry-run && has "$err" 'has succeeded with the index 2;'

    rm ran
    rerun_job 0 s --array 3
    expect 1 hpcgen wait s && has "$err" "the index 4 in the job $first has not"
    rerun_job 0 "${LAST_STEP:-s}" --failed
    same "$(xargs <ran)" '3 4'

    expect 0 hpcgen wait s
    expect 0 hpcgen rerun s --failed && has "$err" "each index of 's' has succeeded"
    expect 0 hpcgen script "$1" -d afterok:s true
    expect 0 hpcgen status s && lacks "$out" 'hpcgen rerun'

    rm ran
    rerun_job 0 s
    same "$(sort ran | xargs)" '1 2 3 4'
}

test_a_name_means_the_whole_array() {
    use_model oci
    a_name_means_the_whole_sweep oci
}

test_a_name_means_all_packed_cases() {
    slow
    use_model oci
    LAST_STEP=last a_name_means_the_whole_sweep oci --pack
}

test_a_name_means_the_whole_array_on_flux() {
    slow
    use_model corona
    a_name_means_the_whole_sweep corona
}

test_a_name_means_all_packed_cases_over_ssh() {
    slow
    laptop oci
    a_name_means_the_whole_sweep oci --pack -D "$PWD"
}

test_a_name_waits_for_the_packed_job_that_was_partly_rerun() {
    slow
    use_model corona
    program s '[ "$1" = 1 ] || { [ -e fixed ]; exit; }; '"$GATE; exit 3"
    expect 0 hpcgen submit corona --pack -a 1-2 ./s '{index}'
    expect 1 hpcgen wait s_2
    touch fixed
    rerun_job 0 s_2
    expect 0 hpcgen wait s_2
    expect 1 hpcgen submit corona -d afterok:s true && has "$err" 'not succeeded yet'

    touch go
    expect 3 hpcgen wait s
    expect 0 hpcgen rerun s --failed --dry-run && has "$err" '1 case,'
}

test_a_name_fetches_every_run() {
    slow
    laptop oci
    program s 'echo "$1" >"out$1"; [ "$1" != 2 ] || [ -e again ] || ! touch again'
    WANT=1 run_job oci --copy s -a 1-2 ./s '{index}'
    rerun_job 0 s_2
    expect 0 hpcgen fetch s && has "$out" out1 out2 _1.out "s-${id}_2.out"
}

# Two reruns of one row each are in the queue at once.
a_name_means_every_live_rerun() { # TARGET
    expect 0 hpcgen submit "$1" --begin tomorrow -J my-s -a 1-2 true
    expect 0 hpcgen cancel my-s
    expect 0 hpcgen rerun my-s_1
    local one=$out
    expect 0 hpcgen rerun my-s_2
    local two=$out kind

    for kind in afterok afterany; do
        expect 0 hpcgen script "$1" -d "$kind:my-s" true && has "$out" "${one%+*}" "${two%+*}"
    done
    expect 0 hpcgen script "$1" -d afterok:my-s_1 true && has "$out" "afterok:${one%+*}"
    lacks "$out" "afterok:${two%+*}"
    expect 1 hpcgen rerun my-s --failed && has "$err" 'still waits or runs'
    expect 0 hpcgen cancel my-s && has "$err" "job $one is cancelled" "job $two is cancelled"

    # The latest job succeeds, and the cancelled one before it still counts.
    rerun_job 0 my-s_2 --begin now
    expect 0 hpcgen status my-s --json
    same "$(jq -r '.[] | .id, .state' <<<"$out" | xargs)" "$one cancelled $id completed"
    expect "$(jq '.[0].status' <<<"$out")" hpcgen wait my-s
    expect 0 hpcgen rerun my-s --failed --begin now
    expect 0 hpcgen wait my-s
}

test_a_name_means_every_live_rerun() {
    use_model oci
    a_name_means_every_live_rerun oci

    count_calls squeue
    for command in status wait logs; do
        : >calls
        expect 0 hpcgen "$command" my-s
        same "$(wc -l <calls)" 1
    done
}

test_a_name_costs_no_more_calls_than_an_id() {
    use_model oci
    run_job oci -J once true
    count_calls squeue scontrol sacct
    expect 0 hpcgen wait once
    same "$(wc -l <calls)" 1
}

test_a_name_means_every_live_rerun_on_flux() {
    slow
    use_model corona
    a_name_means_every_live_rerun corona
}

test_a_name_means_a_sweep_whose_first_run_is_archived() {
    slow
    use_rough cosma
    program s '[ "$1" = 1 ] || [ -e fixed ]'
    WANT=1 run_job cosma8-serial -A dp999 -a 1-3 ./s '{index}'
    local first=$id
    eventually 90 is_forgotten "$first"

    touch fixed
    rerun_job 0 s_2
    for _ in {1..19}; do expect 0 hpcgen submit cosma8-serial -A dp999 --begin tomorrow true; done
    scancel -u "$(id -un)"
    eventually 30 bash -c "hpcgen status >/dev/null; ls '$HOME'/.local/state/hpcgen/archive/*/$first@*.json"

    expect 1 hpcgen wait s && has "$err" "the index 3 in the job $first"
    same "$(status_of s_3 .id)" "$first"
    expect 0 hpcgen rerun s --failed --dry-run && has "$out" --array=3
}

test_a_rerun_does_not_undo_a_corrected_row() {
    use_model oci
    make_sweep .
    expect 0 hpcgen submit oci --begin tomorrow --table params.csv ./sim '{re}' '{dt}'
    expect 0 hpcgen cancel last
    sed 's/0.2/0.25/' params.csv >corrected.csv
    expect 0 hpcgen rerun sim_2 --table corrected.csv
    expect 0 hpcgen cancel last
    expect 0 hpcgen rerun sim --dry-run && has "$out" 0.25

    expect 0 hpcgen rerun sim_3
    expect 0 hpcgen cancel last
    expect 2 hpcgen rerun sim --failed && has "$err" 'row 2 has other values'
    expect 0 hpcgen rerun sim --failed --dry-run --table corrected.csv && has "$out" 0.25
}

test_a_rerun_names_what_has_changed_in_the_environment() {
    use_model oci
    SEED_A=secret1 SEED_B=secret2 SEED_C=secret3 expect 0 hpcgen submit oci --begin tomorrow --env SEED_C=1 true
    expect 0 hpcgen cancel last
    SEED_B=secret4 SEED_D=secret5 SSH_TTY=other expect 0 hpcgen rerun last --dry-run
    has "$err" 'in SEED_A (no longer set), SEED_B and SEED_D (new)'
    lacks "$err$(cat "$HOME"/.local/state/hpcgen/jobs/*)" secret

    SEED_A=secret1 SEED_B=secret2 expect 0 hpcgen rerun last --dry-run && lacks "$err" environment
    expect 0 hpcgen status --json && lacks "$out" SEED_A

    # With its checksum, a short password could be found by trying them all.
    db_password=4711 CARD_PIN=4711 expect 0 hpcgen submit oci --begin tomorrow true
    has "$(cat "$HOME"/.local/state/hpcgen/jobs/*)" 'db_password=0' 'CARD_PIN=0 '
    expect 0 hpcgen rerun last --dry-run && has "$err" 'CARD_PIN (no longer set)'
    expect 0 hpcgen cancel last
}

a_dry_run_refuses_a_dead_dependency() { # TARGET
    expect 0 hpcgen submit "$1" --begin tomorrow true
    local awaited=$out
    expect 0 hpcgen submit "$1" -d afterok:last true
    local dependant=$out
    expect 0 hpcgen cancel "$dependant"
    expect 0 hpcgen rerun "$dependant" --dry-run

    expect 0 hpcgen cancel "$awaited"
    expect 1 hpcgen rerun "$dependant" --dry-run && has "$err" "afterok:$awaited can never be met"
    expect 1 hpcgen rerun "$dependant"

    # Only Flux refuses to wait for the start of a job that was cancelled.
    local status=0
    [ "$1" != corona ] || status=1
    expect "$status" hpcgen rerun "$dependant" -d "after:$awaited" --dry-run
    expect "$status" hpcgen rerun "$dependant" -d "after:$awaited"
}

# Slurm by itself takes a dependency on such a member as met.
test_no_job_runs_after_a_member_that_was_cancelled_while_it_waited() {
    slow
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow -J q -a 1-4 true
    local array=$out awaited dependants=()
    for awaited in q_2 "${array}_3"; do
        expect 0 hpcgen submit oci -d "afterok:$awaited" touch ran
        dependants+=("$out")
    done

    expect 0 hpcgen cancel q_2 q_3
    expect 143 hpcgen wait "${dependants[@]}"
    prints_nothing find . -name ran
    expect 0 hpcgen cancel q
}

test_a_dry_run_refuses_a_dead_dependency() {
    use_model oci
    a_dry_run_refuses_a_dead_dependency oci
}

test_a_dry_run_refuses_a_dead_dependency_on_flux() {
    slow
    use_model corona
    a_dry_run_refuses_a_dead_dependency corona
}

test_a_sweep_keeps_its_limits_through_a_small_rerun() {
    use_model oci
    make_sweep .
    expect 0 hpcgen submit oci --begin tomorrow --table params.csv -a %2 ./sim '{re}' '{dt}'
    expect 0 hpcgen cancel last
    expect 0 hpcgen rerun sim_2
    expect 0 hpcgen cancel last
    expect 0 hpcgen rerun sim --dry-run && has "$out" --array=1-3%2
    expect 0 hpcgen rerun sim --failed --dry-run && has "$out" --array=1-3%2

    # A new table is a new sweep.
    expect 0 hpcgen rerun sim --table <(head -2 params.csv)
    expect 0 hpcgen cancel last
    expect 0 hpcgen rerun sim --failed --dry-run && has "$out" --array=1%2
}

test_a_new_table_has_its_own_rows() {
    use_model oci
    make_sweep .
    expect 0 hpcgen submit oci --begin tomorrow --table params.csv -a 2%5 ./sim '{re}' '{dt}'
    expect 0 hpcgen cancel last

    sed 's/0.2/0.25/' params.csv >corrected.csv
    expect 0 hpcgen rerun last --failed --dry-run --table - <corrected.csv
    has "$out" 0.25 --array=2%5

    sed -i 's/0.3/0.35/' params.csv
    expect 2 hpcgen rerun last --failed --table params.csv && has "$err" 'row 3 of the new --table has changed'
    expect 0 hpcgen rerun last --failed --dry-run && has "$err" 'params.csv has changed'

    echo 400,0.4 >>corrected.csv
    expect 2 hpcgen rerun last --failed --table corrected.csv && has "$err" 'has 4 rows' 'had 3'
    expect 0 hpcgen rerun last --dry-run --table corrected.csv && has "$out" --array=1-4%5
}

test_a_refused_rerun_offers_a_rerun() {
    use_model vaughan
    expect 0 hpcgen submit vaughan-zen2 -A ap_x --begin tomorrow --env TOKEN=hunter2 -a 1-2 true
    local first=$out offer
    expect 0 hpcgen cancel last

    expect 1 hpcgen rerun last --failed --mem 400G -J larger
    lacks "$err" hunter2 'hpcgen submit'
    has "$err" "try: hpcgen rerun --failed $first --mem " "or:  hpcgen rerun --failed $first --partition "
    while read -ra offer; do
        expect 0 "${offer[@]}" --dry-run && has "$out" hunter2 --job-name=larger
    done < <(grep -o 'hpcgen rerun.*' <<<"$err")
}

test_last_means_no_other_job_after_a_failed_rerun() {
    use_model oci
    local mistake
    for mistake in 777 '777 --no-such-option'; do
        expect 0 hpcgen submit oci --begin tomorrow true
        # shellcheck disable=SC2086
        expect 2 hpcgen rerun $mistake
        expect 2 hpcgen cancel last
    done
    expect 125 hpcgen rerun 777 --wait --no-such-option
    scancel -u "$(id -un)"
}

test_a_job_that_never_started_gets_no_line_that_is_refused() {
    use_model oci
    expect 0 hpcgen submit oci --begin tomorrow true
    local awaited=$out
    expect 0 hpcgen submit oci -d afterok:last true
    expect 0 hpcgen cancel "$awaited" last
    expect 0 hpcgen status last
    has "$out" 'it never started' 'needs another --dependency'
    rerun_job 0 last --dependency none
}

test_here_on_another_cluster_is_refused() {
    full_only
    use_model_with oci alpha ClusterName=alpha MinJobAge=2
    # As on login nodes that share a home, one path leads to either cluster.
    ln -s "$SLURM_CONF" slurm.conf && export SLURM_CONF=$PWD/slurm.conf
    run_job here true
    eventually 90 is_forgotten "$id"
    eventually 30 bash -c "hpcgen status $id >/dev/null; grep -q '\"final\": *true' -r '$HOME/.local/state/hpcgen'"
    expect 0 hpcgen rerun "$id" --dry-run

    use_model_with oci beta ClusterName=beta
    ln -sf "$SLURM_CONF" slurm.conf && export SLURM_CONF=$PWD/slurm.conf
    expect 3 hpcgen rerun "$id" && has "$err" "belongs to the cluster 'alpha"
    prints_nothing squeue -h
}

test_a_synced_job_is_rerun_with_the_fix() {
    laptop oci
    git init -q
    program sim 'echo one; exit 1' && commit_all
    local broken=$commit
    WANT=1 run_job oci -D far-folder --sync --force -o log ./sim

    program sim 'echo two' && commit_all
    rerun_job 1 last --no-sync && has "$err" 'no file is sent'
    same "$(status_of last .commit)" null
    expect 0 hpcgen rerun "$((id - 1))" --dry-run && has "$err" "runs the commit $commit" "ran $broken"

    rerun_job 0 last --failed
    same "$(xargs <"$(echo "$FAR_HOME"/far-folder/*/*/log)")" 'one one two'
    same "$(status_of last .commit)" "$commit"

    # The recorded --force lifts only the profile's limits.
    expect 0 hpcgen rerun last --begin tomorrow
    program sim 'echo three'
    expect 1 hpcgen rerun last && has "$err" 'would change sim under the unfinished job'
    expect 0 hpcgen cancel last
}

test_the_commit_is_that_of_the_files_that_run() {
    full_only
    laptop oci
    git init -q
    program sim true && commit_all
    local sent=$commit
    run_job oci true
    same "$(status_of last .commit)" null

    run_job oci --copy sim ./sim
    program sim false && commit_all
    rerun_job 0 last
    same "$(status_of last .commit)" "$sent"
}
