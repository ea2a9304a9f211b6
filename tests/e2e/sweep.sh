# shellcheck shell=bash disable=SC2154,SC2016
# --table and --case-time, with a rerun of what failed.

# shellcheck source=tests/lib/sweep.sh
. "$TESTS/lib/sweep.sh"

test_a_spreadsheets_values_stay_text() {
    printf '\xef\xbb\xbf\r\nre;"flow rate";note;\r\n1,5;"a;""b""";$(touch x) *;\r\n;;;\r\n 007 ;"two\r\nlines";;\r\n' >params.csv
    expect 0 hpcgen submit local --table params.csv --env 'NOTE={note}' bash -c 'printf "<%s>" "$@" "$NOTE"' - '{re}' 'x{flow rate}' '{index}' '{"a": 1}'
    has "$err" 'values such as 1,5'
    same "$(cat bash-*_1.out)" '<1,5><xa;"b"><1><{"a": 1}><$(touch x) *>'
    same "$(cat bash-*_2.out)" $'<007><xtwo\nlines><2><{"a": 1}><>'
    [ ! -e x ] || fail 'a value was run'
}

test_a_variable_with_a_columns_name_is_the_users_own() {
    printf 'name\nHOME\n' >t.csv
    expect 0 hpcgen submit local --table t.csv -o out sh -c 'name=mine; echo ${name} "$1"' - '{name}'
    same "$(<out)" 'mine HOME'
}

test_a_large_table_on_this_machine() {
    { echo re,dt && seq -f "%.0f,it's a value that is long enough to pass the limit on a script's size" 10000; } >t.csv
    expect 0 hpcgen submit local --table t.csv -a 10000 -o out echo '{re}'
    has "$err" 'too large for a script'
    same "$(<out)" 10000
}

test_a_log_that_is_named_after_a_column_can_be_added_to() {
    printf 're\n1\n' >t.csv && echo earlier >1.out
    local round
    for round in a b; do expect 0 hpcgen submit local --table t.csv -o '{re}.out' --open-mode append echo $round; done
    same "$(<1.out)" $'earlier\na\nb'
    expect 0 hpcgen submit local --table t.csv -o '{re}.out' echo c
    same "$(<1.out)" c
}

logs_are_added_to() { # TARGET
    use_model "$1"
    printf 're\n1\n' >t.csv && echo earlier >1.out
    run_job "$1" --table t.csv -o '{re}.out' --open-mode append echo new
    same "$(<1.out)" $'earlier\nnew'
    expect 0 hpcgen status last && has "$out" 'also as  {re}.out'
    expect 0 hpcgen status last_1 && has "$out" 'values   re=1'
}

test_linked_log_is_added_to_on_slurm() { full_only && logs_are_added_to oci; }
test_linked_log_is_added_to_on_flux() { full_only && logs_are_added_to corona; }

test_fit_counts_the_rows() {
    { echo re && seq 3000; } >t.csv
    same "$(hpcgen fit --table t.csv --pack -p cosma8)" "$(hpcgen fit -a 1-3000 --pack -p cosma8)"
    expect 0 hpcgen fit --table t.csv --json && has "$out" 'an array of 3000 jobs'
    expect 2 hpcgen fit --table missing.csv && has "$err" missing.csv
}

test_a_row_of_units_gets_a_note() {
    printf 're\n[1]\n100\n200\n' >t.csv
    expect 0 hpcgen script oci --table t.csv ./sim '{re}'
    has "$err" "row 1 has '[1]' in the column 're'"
}

test_grouped_digits_get_a_note() {
    local value
    for value in '2 000' $'2\xc2\xa0000,5' 1,234.5; do
        printf 're;dt\n%s;1\n' "$value" >t.csv
        expect 0 hpcgen script oci --table t.csv ./sim '{re}' && has "$err" "values such as $value"
    done
}

bad_table() { # CONTENT MESSAGE [OPTION...]
    # shellcheck disable=SC2059
    printf "$1" >t.csv
    expect 2 hpcgen script oci --table t.csv "${@:3}" ./sim '{re}'
    has "$err" "$2"
}

test_a_bad_table_is_refused_with_its_cause() {
    bad_table '' 't.csv is empty'
    bad_table '100,1e-3\n200,0.2\n' 't.csv:1: the first row has only numbers'
    bad_table 're,dt\n' 'no row below'
    bad_table 'My runs\nre,dt\n1,2\n' 't.csv:2: the row has 2 values, but the first row names 1 column'
    bad_table 're,dt\n"1\n",2\n3\n' 't.csv:4: the row has 1 value'
    bad_table 're,dt\n1,"2\n' 't.csv:2: a quote is never closed'
    bad_table 're,dt\n1,"2"x\n' 'text follows a closing quote'
    bad_table 're,re\n1,2\n' "two columns are named 're'"
    bad_table 're,dt\n1,2\nre,dt\n' 't.csv:3: the names of the columns come again'
    bad_table '\xff\xfer\0e\0' UTF-16
    bad_table 're\n\xe9\n' 't.csv:2: the text is not UTF-8'
    bad_table 'Re\tdt\n1\t2\n' "no column 're'; did you mean 'Re'?"
    bad_table 're,dt\n1,2\n1,3\n' 'the rows 1 and 2 would share the log 1.out' -o '{re}.out'
    bad_table 're,dt\n1,\n' "no file's name in row 1" -o 'logs/{dt}'
    printf '#!/bin/bash\n{{{directives}}}\n{{> body}}\n' >own.mustache
    bad_table 're\n1\n' "partials 'variables' and 'body'" --template own.mustache
    { echo re && seq 100001; } >t.csv
    expect 2 hpcgen script oci --table t.csv --pack ./sim && has "$err" 'more than 100000 rows'
}

test_a_log_does_not_replace_a_rows_input() {
    printf 'input\nmissing\nb.dat\n' >t.csv && echo data >b.dat
    expect 2 hpcgen submit local --table t.csv -o '{input}' cat '{input}'
    has "$err" 'given to read'
    same "$(<b.dat)" data
}

test_scripts_are_clean() {
    need shellcheck
    make_sweep .
    hpcgen script oci --table params.csv -n 2 -o '{re}/log' ./sim '{re}' '{dt}' >array.sh 2>/dev/null
    hpcgen script oci --table params.csv --pack --case-time 1m -o '{re}/log' ./sim '{re}' >pack.sh 2>/dev/null
    expect 0 shellcheck array.sh pack.sh
}

test_shell_code_names_its_job() {
    local pair
    for pair in 'make=make -j4 && ./prog' 'sim=cd x; module load y; A=1 hpcgen_run "$HOME"/bin/sim' 'job="$program"' 'sim=for i in 1 2; do ./sim; done'; do
        expect 0 hpcgen script oci --json --run "${pair#*=}"
        same "$(jq -r .name <<<"$out")" "${pair%%=*}"
    done
}

failed_members_run_again() { # TARGET
    make_sweep .
    WANT=1 run_job "$1" --table params.csv -o 'logs/re{re}.out' -e 'logs/{index}.err' ./sim '{re}' '{dt}'
    same "$(<logs/re200.out)" '200 0.2'
    local first=$id
    echo earlier >logs/2.err

    echo changed >params.csv && touch fixed && rm ran && mkdir elsewhere
    cd elsewhere && rerun_job 0 last --failed -t 7m && cd ..
    has "$err" 'an array of 1 job' 7m
    same "$(<ran)" '200 0.2'
    same "$(<logs/2.err)" earlier
    expect 0 hpcgen logs "$first" && has "$out" '100 0.1' '200 0.2' '300 0.3'
    expect 0 hpcgen rerun last --failed --json && same "$(jq -c . <<<"$out")" '{"id":null}'
}

test_array_on_slurm() { use_model oci && failed_members_run_again oci; }
test_array_on_flux() { full_only && use_model corona && failed_members_run_again corona; }

failed_cases_run_again() { # TARGET
    make_sweep .
    program slow '[ "$1" != 300 ] || [ -e fixed ] || { trap "exit 0" TERM; sleep 600 & echo $! >sleeper; wait; }; exec ./sim "$@"'
    WANT=124 run_job "$1" --table params.csv --pack --case-time 2s -o 'logs/{re}' ./slow '{re}' '{dt}'
    same "$(statuses)" '1 0 2 1 3 timed-out'
    has "$log" 'case 3 reached its time limit'
    has "$err" "job $id: timed out (1 done, 1 failed, 1 timed out)"
    same "$(status_of "$id" .state)" 'timed out'
    same "$(<logs/100)" '100 0.1'
    eventually 5 bash -c '! ps -o stat= -p "$(<sleeper)" | grep -qv Z'

    touch fixed && rm params.csv
    rerun_job 0 last --failed --case-time 1m
    same "$(statuses)" '2 0 3 0'
    same "$(<logs/300)" '300 0.3'
}

test_pack_on_slurm() { use_model oci && failed_cases_run_again oci; }
test_pack_on_flux() { full_only && use_model corona && failed_cases_run_again corona; }

test_a_case_that_ignores_the_limit_is_killed() {
    full_only
    expect 124 timeout 60 hpcgen submit local -a 1-2%1 --case-time 1s --run '[ "$HPCGEN_ARRAY_INDEX" = 2 ] || { trap "" TERM; sleep 600; }'
    has "$err" 'case 1 reached its time limit' '1 of 2 cases succeeded'
}

test_a_large_table_over_ssh() {
    use_model oci
    use_sshd
    unset SLURM_CONF
    make_sweep .
    { echo re,dt && seq -f "%.0f,it's a value that is long enough to pass the limit on a script's size" 100000; } >params.csv
    WANT=1 run_job oci --ssh login --copy sim --table params.csv -a 200,100000 --pack ./sim '{re}' '{dt}'

    cd "$FAR_HOME"/hpcgen-jobs/* && touch fixed && rm ran
    rerun_job 0 last --failed
    has "$(<ran)" "200 it's a value"
    same "$(statuses)" '200 0'
}

test_results_of_many_cases_are_read_whole() {
    use_model oci
    expect 0 hpcgen submit oci -a 1-100000%2 --pack --begin tomorrow true
    id=$out
    expect 0 hpcgen cancel last
    seq 99999 | awk -v OFS='\t' '{ print $1, $1 == 7, "0.001", "a-node-with-a-long-name", $1 == 9 ? "yes" : "no" }' >"true-$id.cases.tsv"
    expect 0 hpcgen rerun last --failed --dry-run
    has "$out" '{7..7} {9..9} {100000..100000};'
}

test_every_row_of_a_large_table() {
    full_only
    use_model oci
    use_sshd
    { echo re,dt && seq -f "%.0f,it's a value that is long enough to pass the limit on a script's size" 100000; } >params.csv
    expect 0 hpcgen submit oci --ssh login --table params.csv -a %4 --pack -o none --env 'RE={re}' --env 'DT={dt}' \
        --run '[ "$RE" = "$HPCGEN_ARRAY_INDEX" ] && ((RE % 1000)) || [ -e fixed ]' -J big -t 1h
    expect 1 timeout 1500 hpcgen wait last
    has "$(cat "$FAR_HOME"/big-*.out)" '99900 of 100000 cases succeeded'
    touch "$FAR_HOME/fixed"
    rerun_job 0 last --failed
    has "$(<"$FAR_HOME/big-$id.out")" '100 of 100 cases succeeded'
}
