# shellcheck shell=bash disable=SC2154,SC2016
# The output that docs/following.md and docs/usage.md show.

SERIAL=(cosma8-serial -A dp999)

# What the page shows below the command, in its first block that has it.
shown() { # PAGE COMMAND
    awk -v prompt="\$ $2" '$0 == prompt { found = 1; next } found && /^```/ { exit } found' "$ROOT/docs/$1"
}

# Leaves the words, without what differs from run to run.
wording() { sed -E 's/(folder).*/\1/; s|/[^ ]*/||g; s/[0-9a-f]{22}/0/; s/[0-9]+m[0-9]+s|[0-9]+/0/g; s/0s/0/g; s/ +/ /g; s/ \[[#+.]{20}\].*//'; }

test_table_is_what_status_prints() {
    slow
    use_model cosma table
    program scan '[ "$1" != 3 ] || exit 2'
    program train "$GATE"
    program plot true

    WANT=2 run_job "${SERIAL[@]}" -a 1-4 ./scan '{index}'
    expect 0 hpcgen submit "${SERIAL[@]}" -t 6h ./train
    eventually 30 status_is "$out" running
    expect 0 hpcgen submit "${SERIAL[@]}" -t 30m -d afterok:last ./plot
    eventually 30 bash -c 'hpcgen status | grep -q "waits for job"'

    expect 0 hpcgen status
    same "$(wording <<<"$out")" "$(shown following.md 'hpcgen status' | wording)"
    expect 0 hpcgen cancel plot train
}

is_accounted() { [ "$(sacct -nP -j "$1" -o State | grep -cE 'COMPLETED|FAILED')" -ge 8 ]; }

test_report_is_what_status_prints() {
    slow
    use_model_with cosma measuring JobAcctGatherFrequency=task=1
    cc -O -o consume "$TESTS/fixtures/consume.c"
    program sim './consume $(($1 / 25)) 0.5 "$1"; if (($1 == 400)); then echo "step 412: the solver diverged" && exit 3; fi'
    printf 're,dt\n100,0.1\n200,0.1\n300,0.1\n400,0.1\n' >params.csv

    WANT=3 run_job "${SERIAL[@]}" --mem 1G -t 10m --table params.csv ./sim '{re}' '{dt}'
    eventually 30 is_accounted "$id"
    expect 0 hpcgen status "$id"
    same "$(wording <<<"$out")" "$(shown usage.md 'hpcgen status 1' | wording)"
}
