# shellcheck shell=bash
# How fast --pack starts empty cases.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

# Both run in one allocation. The time is that of the work alone, from the script's first command.
against_parallel() { # CASES WORKERS RUNS
    hpcgen script oci -G 0 -c 1 -a "1-$1%$2" --pack -o 'own/{index}.out' /bin/true >pack.sh 2>/dev/null
    rm -rf own peer && mkdir own peer
    cat >both.sh <<END
#!/bin/bash
$(grep '^#SBATCH' pack.sh)
"$BUILT/timer" $3 /bin/bash -c 'seq $1 | parallel -j $2 --joblog joblog "/bin/true >peer/{}.out 2>&1"' :: /bin/bash pack.sh >figures
END
    sbatch --wait --quiet both.sh
    # shellcheck disable=SC2046
    row "$1 cases, $2 workers" $(<figures)
}

test_against_parallel() {
    need parallel
    use_model oci
    heading '--pack, against GNU parallel with --joblog'
    against_parallel 1000 16 3
    against_parallel 1000 128 3
    against_parallel 10000 16 1
}

pack() { hpcgen script local -o none "$@" 2>/dev/null; }

test_table_and_case_time() {
    { echo re,dt && seq -f %.0f,0.125 1000; } >cases.csv
    pack -a 1-1000%4 /bin/true '{index}' >plain.sh
    pack -a %4 --table cases.csv /bin/true '{re}' '{dt}' >table.sh
    pack -a 1-1000%4 --case-time 1m /bin/true '{index}' >limit.sh

    heading '1,000 cases, against plain --pack'
    compare --table 3 /bin/bash plain.sh :: /bin/bash table.sh
    compare --case-time 3 /bin/bash plain.sh :: /bin/bash limit.sh
}
