# shellcheck shell=bash disable=SC2154,SC2016
# What `check` says of a script's body, against what the real schedulers do with it.

script() { printf '%s\n' '#!/bin/bash' "$@" >job.sh; }

# Checks job.sh, and then runs it. Its status is in `status`, and its output in the file `log`.
check_and_run() { # RULE, or '' for a script that is to pass
    hpcgen check --site none job.sh >found || true
    if [ -n "$1" ]; then has "$(<found)" "[$1]"; else is_empty "$(<found)"; fi

    status=0
    : >log
    if grep -q '^#flux' job.sh; then
        flux job status "$(flux batch --output=log job.sh)" || status=$?
    else
        sbatch --wait -A ap_x -t 5 -o log job.sh >/dev/null || status=$?
    fi
}

test_every_option_of_srun_is_known() {
    need srun
    local option
    printf 'ClusterName=test\nSlurmctldHost=localhost\n' >slurm.conf
    # getopt answers an empty abbreviation with all of its options.
    SLURM_CONF=$PWD/slurm.conf srun --= 2>&1 | grep -oE "'--[a-z_0-9-]+'" | tr -d "'" >options || true
    (($(wc -l <options) > 100)) || fail "srun lists only $(wc -l <options) options"

    script '#SBATCH -N 1' 'srun --bogus'
    while read -r option; do
        [ "$option" = --autocomplete ] || echo "srun $option" >>job.sh
    done <options
    expect 1 hpcgen check --site none job.sh
    same "$(grep -cE 'has no option|could be|no longer' <<<"$out")" 1
}

test_srun_refuses_what_check_refuses() {
    full_only
    use_model vaughan
    expect 0 salloc -Q -A ap_x -t 30 -N 2 -n 4 --mem=1G "$TESTS/differential/steps.py" "$HPCGEN" srun 400 --seed "${SEED:-1}"
    has "$out" 'srun: 400 lines' ' 0 differences'
    echo "$out" >&3
}

test_flux_run_refuses_what_check_refuses() {
    full_only
    use_model corona
    expect 0 "$TESTS/differential/steps.py" "$HPCGEN" flux 200 --seed "${SEED:-1}"
    has "$out" 'flux: 200 lines' ' 0 differences'
    echo "$out" >&3
}

test_slurm_does_what_the_findings_say() {
    full_only
    use_model vaughan
    local line
    for line in '-N 3' '-n 9' '-N 1 -n 1 -c 5' '--mem=2G'; do
        script '#SBATCH -N 2 --ntasks-per-node=2 --mem=1G' "srun $line true"
        check_and_run step-too-large
        ((status != 0)) || fail "srun $line worked"
    done

    printf '%s\n' a b c >list
    script '#SBATCH -n 1' 'while read -r x; do srun echo "$x"; done <list'
    check_and_run loop-input && same "$(xargs <log)" a
    script '#SBATCH -n 1' 'while read -r x; do srun echo "$x" </dev/null; done <list'
    check_and_run '' && same "$(xargs <log)" 'a b c'

    script '#SBATCH -n 2' 'srun echo "$SLURM_PROCID"'
    check_and_run early-rank && same "$(xargs <log)" '0 0'
    script '#SBATCH -n 1' "srun sh -c 'sleep 20; echo finished' &"
    check_and_run unfinished-steps && lacks "$(<log)" finished
    script '#SBATCH -c 4' 'srun -c 2 echo copy'
    check_and_run step-copies && same "$(xargs <log)" 'copy copy'
}

test_slurm_gives_the_script_only_what_its_header_asks_for() {
    full_only
    use_model vaughan
    script '#SBATCH -N 2' 'echo "[$SLURM_NTASKS$SLURM_NTASKS_PER_NODE$SLURM_CPUS_PER_TASK$PBS_O_WORKDIR]"'
    check_and_run unset-variable && same "$(<log)" '[]'
    script '#SBATCH -N 2 --ntasks-per-node=2' 'echo "$SLURM_NTASKS"'
    check_and_run '' && same "$(<log)" 4

    script '#SBATCH -N 2 -n 4' 'srun --ntasks-per-node=1 echo copy'
    check_and_run step-copies && same "$(grep -c ^copy log)" 4
    script '#SBATCH -N 2 -n 4' 'srun --ntasks=2 --ntasks-per-node=1 echo copy'
    check_and_run '' && same "$(grep -c ^copy log)" 2
    script '#SBATCH -n 1' 'srun A=1 true'
    check_and_run step-option && has "$(<log)" 'A=1: No such file'

    # Slurm looks for due signals twice a minute.
    local body=("trap 'echo trapped; exit' USR1" 'sleep 80 &' wait)
    script '#SBATCH -n 1 --signal=USR1@290' "${body[@]}"
    check_and_run lost-signal && is_empty "$(<log)"
    script '#SBATCH -n 1 --signal=B:USR1@290' "${body[@]}"
    check_and_run '' && has "$(<log)" trapped
}

test_flux_does_what_the_findings_say() {
    full_only
    use_model corona
    local header='#flux: -N 1 -q pdebug -t 5m'
    script "$header" 'flux submit false' 'flux queue drain'
    check_and_run hidden-failure && same "$status" 0
    script "$header" 'flux submit false' 'flux watch --all'
    check_and_run '' && same "$status" 1

    printf '%s\n' a b c >list
    script "$header" 'while read -r x; do flux run echo "$x"; done <list'
    check_and_run loop-input && same "$(xargs <log)" a
    script "$header" 'flux run A=1 true'
    check_and_run step-option && same "$status" 127
    script "$header" 'flux run -N 2 true'
    check_and_run step-too-large && has "$(<log)" unsatisfiable
}
