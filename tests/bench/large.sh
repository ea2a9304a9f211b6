# shellcheck shell=bash disable=SC2016
# The commands that need no scheduler, on a large input against a tenth of it. A ratio of 10 is linear.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

# MAKER prints an input of some size, whose path takes the place of the word INPUT.
ten_times() { # LABEL MAKER LARGE_SIZE ARGUMENTS...
    local words=("${@:4}")
    "$2" $(($3 / 10)) >small
    "$2" "$3" >large
    compare "$1" 5 "$HPCGEN" "${words[@]/INPUT/./small}" :: "$HPCGEN" "${words[@]/INPUT/./large}"
}

ordinary_script() { # LINES_OF_BODY
    printf '#!/bin/bash\n#SBATCH -J sweep -A dp004 -p cosma8\n#SBATCH --nodes=2 --ntasks-per-node=8\n#SBATCH -c 16 --time=12:00:00\n#SBATCH -o run-%%j.out\nmodule purge\n'
    seq -f 'export STEP_%.0f="$HOME/run"; mpirun -np "$SLURM_NTASKS" ./prog --input data.h5 # one step' "$1"
}

# Each line gives work to several of the rules that read a body.
busy_script() { # LINES_OF_BODY
    printf '#!/bin/bash\n#SBATCH -N 2 --ntasks-per-node=8\n'
    seq -f 'r=$SLURM_PROCID; while read x; do srun -n 2 --mem=1G --cpu-bind=cores ./p $r %.0f & done <list' "$1"
}

big_profile() { printf 'scheduler: slurm\ndefault_partition: p1\npartitions:\n' && seq -f '  p%.0f: {nodes: 4, cores: 64, memory: 256G, max_time: 1d}' "$1"; }
big_result() { jq --argjson n "$1" '.devices |= [range($n) as $i | .[0] | .host = "n\($i)"]' "$TESTS/fixtures/format-1/result.json"; }
big_template() { printf '#!/bin/bash\n{{{directives}}}\n' && seq -f 'echo %.0f {{name}} {{#slurm}}{{nodes}}{{/slurm}}' "$1"; }
big_table() { echo re,dt && seq -f %.0f,0.125 "$1"; }

test_script() {
    heading 'script, against a tenth of the input'
    ten_times '--template, 20,000 lines' big_template 20000 script oci --run x --template INPUT
    ten_times '--table, 100,000 rows' big_table 100000 script oci --pack --table INPUT x '{re}'
    ten_times '--batch, 0.4 MB' ordinary_script 4400 script cosma --batch INPUT
    compare '--array, 100,000 members' 5 "$HPCGEN" script oci -a 1-10000 x :: "$HPCGEN" script oci -a 1-100000 x
    ten_times 'Kubernetes, --table of 4,000 rows' big_table 4000 script oke --table INPUT x '{re}'
    compare 'Kubernetes, --exclude of 10,000 nodes' 5 "$HPCGEN" script oke -x 'n[1-1000]' x :: "$HPCGEN" script oke -x 'n[1-10000]' x
}

test_large_profile() {
    heading 'a profile of 1,500 partitions, against 150'
    ten_times script big_profile 1500 script INPUT x
    ten_times 'shell --dry-run' big_profile 1500 shell INPUT --dry-run
    ten_times env big_profile 1500 env INPUT
    ten_times show big_profile 1500 show INPUT
    ten_times 'profile check' big_profile 1500 profile check INPUT
    ten_times 'profile add' big_profile 1500 profile add --yes --replace --name added INPUT
    rm -r "$HOME/.config"

    mkdir few many && cp small few/big.yaml && cp large many/big.yaml
    local command
    for command in 'sites big' 'fit -c 4 -t 2h' 'complete -- submit big'; do
        # shellcheck disable=SC2086
        compare "$command" 5 /usr/bin/env "HPCGEN_PATH=$PWD/few" "$HPCGEN" $command :: /usr/bin/env "HPCGEN_PATH=$PWD/many" "$HPCGEN" $command
    done
}

test_check_port_and_report() {
    heading 'against a tenth of the input'
    ten_times 'check, 4 MB' ordinary_script 44000 check --site none INPUT
    ten_times 'check, 4 MB of steps in loops' busy_script 42000 check --site none INPUT
    ten_times 'port, 0.4 MB' ordinary_script 4400 port --to corona -c 6 INPUT
    ten_times 'report --svg, 4,000 GPUs' big_result 4000 report --svg chart.svg INPUT

    heading 'check on 10,000 scripts, against cat'
    mkdir many && ordinary_script 12 >one.sh
    seq -f many/%.0f.sh 10000 | xargs -n 500 sh -c 'tee "$@" <one.sh >/dev/null' -
    compare 'with --site cosma' 3 /bin/cat many/* :: "$HPCGEN" check --site cosma many/*
}

test_discovery() {
    "$TESTS/bench/big-cluster" "$PWD/big"
    PATH=$PWD/big:$PATH
    hpcgen profile discover big >big.yaml

    heading 'recorded replies for 10,000 nodes, against reading them'
    compare 'profile discover' 5 /bin/sh -c 'cat big/*' :: "$HPCGEN" profile discover big
    compare 'profile diff' 5 /bin/sh -c 'cat big/*' :: "$HPCGEN" profile diff ./big.yaml
}
