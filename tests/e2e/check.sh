# shellcheck shell=bash disable=SC2154,SC2016,SC1112,SC1111
# hpcgen check.

script() { printf '%s\n' '#!/bin/bash' "$@" >job.sh; }

# The rules that job.sh breaks, as `severity:rule`, in order. SITE is the site to check for.
findings() {
    hpcgen check --site "${SITE:-none}" job.sh >"$HOME/.found" || (($? == 1)) || fail "hpcgen check broke down on: $(<job.sh)"
    sed -nE 's/^job\.sh:[0-9]+:[0-9]+: (error|warning): .* \[([a-z-]+)\]$/\1:\2/p' "$HOME/.found" | paste -sd ' '
}

finds() { # FINDINGS LINE...
    script "${@:2}"
    local found
    found=$(findings)
    [ "$found" = "$1" ] || fail "wanted '$1' for:"$'\n'"$(<job.sh)"$'\n'"got:"$'\n'"$(<"$HOME/.found")"
}

passes() { finds '' "$@"; }

test_every_rule_has_a_case() {
    local rule rules
    rules=$(hpcgen manual rules | grep -oP '^\| `\K[a-z-]+')
    has "$rules" bom two-field-time mixed-prefix
    for rule in $rules; do
        grep -qE "(error|warning|E|W):$rule\b" "$TESTS/e2e/check.sh" "$TESTS/unit/lint_rules.c" || fail "no test makes $rule fire"
    done
}

test_every_reported_rule_has_a_row() {
    local rule reported
    reported=$(grep -rhPzo --include='*.c' '(lint_report|header_refuse|header_drop_words)\(\s*[\w>-]+,\s*"\K[^"]+' \
        "$TESTS/../src" | tr '\0' '\n' | sort -u)
    has "$reported" bom two-field-time mixed-prefix
    expect 0 hpcgen manual rules
    for rule in $reported; do has "$out" "| \`$rule\` |"; done
}

test_a_step_may_use_the_spare_cpus_of_whole_nodes() {
    program job.sh $'#SBATCH -A dp999 -t 10 -N 2 --ntasks-per-node=4 -p cosma8\nsrun -n 16 ./prog'
    expect 0 hpcgen check --site cosma job.sh && lacks "$out" step-too-large
    sed -i 's/cosma8/cosma8-serial/' job.sh
    expect 0 hpcgen check --site cosma job.sh && has "$out" step-too-large
}

test_every_launcher_is_held_to_the_jobs_size() {
    finds warning:step-too-large '#SBATCH -n 8' 'mpirun -np 800 ./prog'
    finds warning:step-too-large '#flux: -n 8' 'mpiexec -n 9 ./prog'
    passes '#SBATCH -n 8' 'mpirun -np 8 -N 4 ./prog' 'flux run -N 9 -n 800 ./prog'
    finds warning:step-too-large '#SBATCH -N 2 --ntasks-per-node=4' 'srun -n 16 ./prog'
    finds warning:step-too-large '#SBATCH -N 2 --ntasks-per-node=4' 'mpirun -np 16 ./prog'
    passes '#SBATCH -N 2 --ntasks-per-node=4' 'srun -n 8 ./prog'
    passes '#SBATCH -N 2-4 --ntasks-per-node=4' 'srun -n 16 ./prog'
    passes '#SBATCH --ntasks-per-node=4' 'srun -n 16 ./prog'
    passes '#SBATCH -N 2 --ntasks-per-node=4 --gpus-per-node=1 --cpus-per-gpu=8' 'srun -n 16 ./prog'
    passes '#SBATCH -N 2 --ntasks-per-node=4 --mincpus=8' 'srun -n 16 ./prog'
    passes '#SBATCH -n 2 -c 4' 'mpirun -np 8 ./prog'
    passes '#SBATCH -n 8 --exclusive' 'mpirun -np 64 ./prog'
    passes '#SBATCH -n 8' 'export OMPI_MCA_rmaps_base_oversubscribe=1' 'mpirun -np 800 ./prog'
    local option
    for option in --oversubscribe '--map-by :OVERSUBSCRIBE' '-H a:800' '--hostfile hosts' --use-hwthread-cpus \
        --unheard-of '$MPI_ARGS'; do
        passes '#SBATCH -n 8' "mpirun -np 16 $option ./prog"
    done
}

test_report_looks_like_a_compilers() {
    script '#SBATCH -J é --mem=1.5G' true
    expect 1 hpcgen check job.sh
    same "$out" "job.sh:2:20: error: --mem cannot be '1.5G'; write 1536M [bad-value]
    2 | #SBATCH -J é --mem=1.5G
      |                    ^
  fix | #SBATCH -J é --mem=1536M"
}

test_file_form() {
    printf '\xef\xbb\xbf#!/bin/bash\n#SBATCH -N1\n' >job.sh
    same "$(findings)" error:bom
    finds error:crlf $'#SBATCH -N1\r'
    finds warning:crlf $'#flux: -N1\r'
    printf '#!/bin/bash\r#SBATCH -N1\r' >job.sh
    same "$(findings)" error:crlf
    finds error:encoding '#flux: -N1' $'echo \xe9'
    passes '#SBATCH -N1' $'echo \xe9 a\rb'
    passes '#flux: -N1' 'echo é'
    local start
    for start in $'\n#!/bin/bash' '# no interpreter' '#!bash'; do
        printf '%s\n#SBATCH -N1\n' "$start" >job.sh
        same "$(findings)" error:shebang
    done
    printf '#!/no/such/shell\n#SBATCH -N1\n' >job.sh
    same "$(findings)" warning:shebang
    printf '#! /usr/bin/env bash\n#SBATCH -N1\n' >job.sh
    is_empty "$(findings)"
    echo 'no job script at all' >job.sh
    is_empty "$(findings)"
}

test_lines_that_are_not_read() {
    finds error:late-directive '#SBATCH -N1' 'set -e' '#SBATCH -t 5'
    finds error:late-directive 'set -e' '#SBATCH -t 5'
    finds error:late-directive '#flux: -N1' 'cat <<END' '#flux: -t 5' END
    passes '#SBATCH -N1' 'sbatch <<END' '#SBATCH -t 5' END
    SITE=vaughan passes 'echo "#!/bin/sh' '#SBATCH -t $time' '" | sbatch'
    passes 'set -e' '#flux: -N1'
    finds error:indented-directive '#SBATCH -N1' '  #SBATCH -t 5'
    passes '#SBATCH -N1' '  # a remark' '' '#SBATCH -t 5'
    finds 'error:misspelt-directive error:misspelt-directive' '#sbatch -N1' '#SBACTH -t 5'
    finds error:misspelt-directive '#flux: -N1' '#Flux: -t 5'
    finds warning:misspelt-directive '#SBATCH -N1' '# SBATCH -t 5'
    passes '#SBATCH -N1' '##SBATCH -t 5' '#xSBATCH -t 5' '#sbatch -p debug job.sh' '# SBATCH lines follow'
    finds error:mixed-prefix '#flux: -N1' '##flux: -t 5'
    passes '#flux: -N1' '#flux: # -t 5'
}

test_words() {
    finds error:pasted-character '#SBATCH –-time=5'
    finds error:pasted-character $'#SBATCH -N\xc2\xa02'
    finds 'error:pasted-character error:pasted-character' '#SBATCH -J “my job”'
    passes '#SBATCH -J 1914–18 # from – to'
    finds error:variable-in-directive '#SBATCH -A $project'
    finds error:variable-in-directive '#SBATCH -o ~/log'
    finds warning:variable-in-directive '#SBATCH -J run-${USER}'
    passes '#flux: -N1 --env=A=$HOME'
    finds error:placeholder '#SBATCH -A <project>'
    passes '#SBATCH -C [a|b]'
    finds error:stray-word '#SBATCH -J my long name'
    finds error:stray-word '#flux: -N1' '#flux: --job-name=my name -t 5'
    passes '#SBATCH -J "my name" # a remark'
    finds error:unclosed-quote "#SBATCH -J it's"
    passes "#SBATCH -J its # it's"
}

test_options() {
    finds error:unknown-option '#SBATCH --partion=a'
    finds error:unknown-option '#SBATCH --tim=5'
    finds error:unknown-option '#flux: -N1 --mem 5G'
    passes '#SBATCH --part=a --requeue --switches=1@10:00 --tres-bind=gres/gpu:closest'
    finds warning:plugin-option '#SBATCH --container-image=a.sqsh'
    passes '#SBATCH --container=/bundle'
    finds error:missing-value '#SBATCH -J' '#SBATCH -t 5'
    finds error:missing-value '#flux: -N1 --job-name'
    passes '#SBATCH -J' '#SBATCH name'
    finds warning:repeated-option '#SBATCH -t 5' '#SBATCH --time=6'
    passes '#SBATCH -t 5' '#SBATCH --time=5'
    passes '#flux: -N1 --env=A=1 --env=B=2'
    finds error:foreign-directive '#SBATCH -t 5' '#PBS -l walltime=1:00:00'
    finds error:foreign-directive '#SBATCH -t 5' '#PBS is not used'
    passes '#SBATCH -t 5 --ignore-pbs' '#PBS -l walltime=1:00:00'
    finds error:ignored-option '#flux: -N1 -o out.txt'
    finds warning:ignored-option '#flux: -N1 -o gpu-afinity=off'
    passes '#flux: -N1 -o gpu-affinity=off'
}

test_values() {
    finds error:bad-value '#SBATCH -t 2h'
    finds error:bad-value '#SBATCH -t -5'
    finds warning:bad-value '#SBATCH --gres=gpu=1'
    finds 'warning:conflict warning:bad-value' '#SBATCH --mem-per-gpu=1G --gres=gpu=0'
    finds error:bad-value '#SBATCH --hint=nothreads'
    finds warning:bad-value '#SBATCH --mail-type=END,START'
    finds error:bad-value '#flux: -N1 -t 01:00:00'
    finds error:bad-value '#flux: -N1 --begin-time=2030-01-02T03:04:05'
    passes '#SBATCH -t 1-12 --mem=380gb --hint=nomultithread --signal=USR1@60'
    finds warning:two-field-time '#SBATCH -t 01:30'
    passes '#SBATCH -t 30:00'
    finds error:conflict '#SBATCH --mem=1G --mem-per-cpu=1G'
    finds error:conflict '#SBATCH -N4 --gpus=2'
    finds error:conflict '#SBATCH -t 1 --signal=USR1@120'
    finds error:conflict '#flux: -N4 -n2'
    passes '#SBATCH -c 2' '#SBATCH hetjob' '#SBATCH --cpus-per-gpu=2 -G1'
}

test_each_fault_on_a_line_is_found() {
    finds 'error:bad-value error:bad-value error:unknown-option' '#SBATCH -t 1h --mem=1.5G --partion=a'
    finds 'error:unknown-option error:bad-value' '#flux: -N1 --mem=1G -t 1:00:00'
    finds 'error:stray-word error:stray-word' '#SBATCH -J a b --comment c d'
    SITE=vaughan finds 'error:bad-value error:site-limit' '#SBATCH -A ap_x --mem=1.5G -t 9-0'
    finds error:variable-in-directive '#SBATCH -N $nodes'
}

test_jobs_that_go_wrong_quietly() {
    finds warning:never-starts '#SBATCH --hold'
    finds warning:never-starts '#SBATCH --begin=2099-01-01'
    finds error:never-starts '#SBATCH -t 120 --deadline=now+1hour'
    finds warning:never-starts '#flux: -N1 --urgency=hold'
    passes '#SBATCH -t 30 --deadline=now+1hour --begin=now+60'
    finds warning:fixed-job-id '#SBATCH -d afterok:1234'
    passes '#SBATCH -d singleton'
    finds warning:log-folder '#SBATCH -o logs/%j.out'
    finds error:log-folder '#flux: -N1 --output=logs/x' 'mkdir -p logs'
    mkdir logs
    passes '#SBATCH -o logs/%j.out'
    finds warning:log-name '#SBATCH -a 1-4 -o all.out'
    finds warning:log-name '#flux: -N1 --output=%j.out'
    passes '#SBATCH -a 1-4 -o %a.out'
    finds error:working-folder '#flux: -N1 --cwd=logs'
    finds warning:working-folder '#SBATCH -D absent'
    passes '#SBATCH -D logs'
}

test_body() {
    finds error:gpu-masks '#SBATCH -G2' 'export ROCR_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=1'
    finds warning:gpu-masks '#SBATCH -G2' 'export CUDA_VISIBLE_DEVICES=$ROCR_VISIBLE_DEVICES'
    passes '#SBATCH -G2' 'export ROCR_VISIBLE_DEVICES=1' '# export HIP_VISIBLE_DEVICES=1'
    finds error:step-too-large '#SBATCH -N2' 'srun -lN3 true'
    finds warning:step-too-large '#flux: -n2' 'flux run -n4 true'
    passes '#SBATCH -N2' 'srun -N2 prog -N3' 'echo "srun -N3 true"'
    finds warning:step-settings '#SBATCH -c 4' 'srun ./prog'
    finds warning:step-settings '#SBATCH --export=NONE' 'srun true'
    finds error:step-settings '#flux: -N1' 'flux run -q pdebug true'
    passes '#SBATCH -c 4 --export=NONE' 'srun -c 4 --export=ALL true'
    finds warning:unfinished-steps '#flux: -N1' 'flux submit true'
    passes '#flux: -N1' 'flux submit true' 'flux watch --all'
    finds warning:fatal-signal '#flux: -N2' '#flux: --signal=USR1@60s' 'trap : USR1'
    finds warning:unset-variable '#flux: -N1' 'echo $FLUX_JOB_ID'
    finds warning:unset-variable '#SBATCH -N1' 'echo $SLURM_CPUS_PER_TASK'
    passes '#SBATCH -N1' 'echo ${SLURM_CPUS_PER_TASK:-1}'
    passes '#flux: -N1' 'a=${A:-"${B}/c"} b="${C//\"/}"' "flux run bash -c 'echo \$FLUX_TASK_RANK \"x\"'"
    finds warning:script-path '#SBATCH -N1' 'cd "$(dirname "$0")"'
    passes '#SBATCH -N1' 'cd "$(dirname "$1")"'
}

test_sites() {
    SITE=corona finds error:other-scheduler '#SBATCH -N1'
    SITE=corona passes '#SBATCH -N1' '#flux: -N1'
    SITE=corona finds error:site-limit '#flux: -N1 -q pdebug -t 2h'
    SITE=cosma finds 'error:site-limit error:site-limit' '#SBATCH -A do018 -p mi300x -t 2-0 -G 9'
    SITE=cosma finds error:site-limit '#SBATCH -A do018 -p mi300 -t 5'
    SITE=cosma passes '#SBATCH -A do018 -p mi300x -t 1-0 -G 8'
    SITE=vaughan finds error:site-required '#SBATCH -N1'
    SITE=vaughan passes '#SBATCH -N1 -A ap_x'
    SITE=vaughan finds error:site-limit '#SBATCH -A ap_x -p zen3_512 --mem=400G' '#SBATCH hetjob' '#SBATCH -p zen2'
    SITE=cosma finds error:site-forbidden '#SBATCH -A dp004 -p cosma8 -t 5 --tmp=1G'
    SITE=bwunicluster passes '#SBATCH -p cpu -t 5 --tmp=1G'
    SITE=bwunicluster finds error:site-gpus '#SBATCH -p gpu_h100 -t 5'
    SITE=oci finds error:site-gpus '#SBATCH --gres=gpu:mi300x:1'
    SITE=oci passes '#SBATCH --gres=gpu:MI300X:1'
    SITE=cosma finds error:site-launcher '#SBATCH -A dp004 -p cosma8 -t 5 -n 4' 'module load openmpi' 'srun prog'
    SITE=oci finds warning:site-launcher '#SBATCH -n 4 -G 1' 'module load openmpi' 'srun prog'
    SITE=cosma passes '#SBATCH -A dp004 -p cosma8 -t 5 -n 4' 'module load openmpi' 'mpirun prog' 'srun -n1 prog'
}

test_cores_and_threads_that_a_script_claims() {
    local frontier='#SBATCH -A abc123 -t 60 -N 1' lumi='#SBATCH -A project_465000001 -p standard -t 60 -N 1'
    SITE=frontier finds error:site-limit "$frontier -n 64" true
    SITE=frontier passes "$frontier -n 64 -S 0" true
    SITE=frontier finds error:site-limit "$frontier -n 65 -S 0" true
    SITE=frontier passes "$frontier -n 112 --threads-per-core=2" true
    SITE=lumi finds error:site-limit "$lumi -n 256" true
    SITE=lumi passes "$lumi -n 256 --hint=multithread" true
}

test_partition_that_a_reservation_implies() {
    SITE=isambard-ai passes '#SBATCH --gpus=1 -t 9:00:00' true
    SITE=isambard-ai finds error:site-limit '#SBATCH --gpus=1 -t 9:00:00 --reservation=interactive' true
    SITE=isambard-ai finds error:site-forbidden '#SBATCH --gpus=1 -t 60 -p workq --reservation=interactive' true
}

test_site_is_taken_from_the_machine() {
    script '#flux: -N1 -t 25h'
    LCSCHEDCLUSTER=corona expect 1 hpcgen check job.sh
    has "$err" 'checking for corona'
    LCSCHEDCLUSTER=corona expect 0 hpcgen check --site none job.sh
    expect 2 hpcgen check --site coronna job.sh
}

test_comments_switch_rules_off() {
    passes '# hpcgen disable=never-starts,two-field-time' '#SBATCH -H -t 1:00'
    finds error:bad-value '# hpcgen disable-next=bad-value' '#SBATCH -t 1h' '#SBATCH --mem=1.5G'
    finds 'warning:unknown-rule warning:never-starts' '# hpcgen disable=never-start' '#SBATCH -H'
}

# These values are judged only on submission, so the comparison of the parsers leaves them out.
test_values_are_judged_as_the_controller_does() {
    use_model oci
    local option theirs
    for option in -a{1-4,1-9:2%2,'[1-3]','1,3',4-1,1-4:0,x,-1} -N{0,1-2} --gres={gpu:1,gpu,GPU:1,gpu:MI300X:x} \
        -G{1,MI300X:1,-1} -d{singleton,afterany:1,after:1+5,1,afterok,afterok:x,afterwards:1,afterok:} \
        "-J$(printf %01024d 0)" "-J$(printf %01025d 0)"; do
        script "#SBATCH $option"
        theirs=0
        sbatch --begin=now+1day job.sh >/dev/null 2>&1 || theirs=1
        [[ $(findings) == *error:* ]] && ours=1 || ours=0
        same "${option:0:30} $ours" "${option:0:30} $theirs"
    done
}

test_values_are_judged_as_the_broker_does() {
    use_model corona
    local option theirs
    for option in --urgency={0,31,32,high} --flags={debug,fast} --dependency={singleton,afterok,12}; do
        script "#flux: -N1 --begin-time=+1d $option"
        theirs=0
        flux batch job.sh >/dev/null 2>&1 || theirs=1
        [[ $(findings) == *error:* ]] && ours=1 || ours=0
        same "$option $ours" "$option $theirs"
    done
}

test_fix_changes_only_what_has_one_meaning() {
    printf '\xef\xbb\xbf\n#!/bin/bash\r\n  #SBATCH –-job_name=a\r\n#sbatch -t 1h --mem="1.5G" # 1h\r\n# SBATCH -N2\r\necho \xe9 –  ' >real.sh
    chmod 750 real.sh
    ln -s real.sh job.sh
    expect 0 hpcgen check --fix job.sh
    has "$err" 'job.sh: fixed'
    has "$out" 'warning: with a space'
    cmp real.sh <(printf '#!/bin/bash\n#SBATCH --job-name=a\n#SBATCH -t 01:00:00 --mem="1536M" # 1h\n# SBATCH -N2\necho \xe9 –  ')
    same "$(stat -c '%a' real.sh) $(readlink job.sh) $(find . -mindepth 1 | wc -l)" '750 real.sh 2'
    local inode
    inode=$(stat -c %i real.sh)
    expect 0 hpcgen check --fix job.sh
    same "$err $(stat -c %i real.sh)" " $inode"
}

test_fix_on_flux_and_what_it_leaves() {
    script '#flux: -N1 --time=1:30:00' '#FLUX --job-name=a' '#flux: --gpus=4' '# hpcgen disable=crlf' $'true\r'
    expect 1 hpcgen check --fix job.sh
    same "$(sed 1d job.sh)" $'#flux: -N1 --time-limit=90m\n#flux: --job-name=a\n#flux: --gpus=4\n# hpcgen disable=crlf\ntrue\r'
}

test_json_stdin_and_statuses() {
    script '#SBATCH -t 1h' '#SBATCH -H'
    expect 1 hpcgen check --json - <job.sh
    same "$(/usr/bin/python3 -c 'import json, sys
for f in json.load(sys.stdin): print(*(f[k] for k in "file line column severity rule fix fixable".split()))' <<<"$out")" \
        $'<stdin> 2 12 error bad-value #SBATCH -t 01:00:00 True\n<stdin> 3 9 warning never-starts None False'
    expect 2 hpcgen check --fix - <job.sh
    expect 2 hpcgen check absent.sh job.sh
    has "$out" job.sh:2:12
    expect 2 hpcgen check .
    script '#SBATCH -H'
    expect 0 hpcgen check job.sh
    script '#SBATCH -N1'
    expect 0 hpcgen check --json job.sh
    same "$out" '[]'
}

test_what_is_no_script_is_refused() {
    expect 2 hpcgen check "$HPCGEN" /dev/zero
    is_empty "$out"
    printf '#!/bin/sh\n\0' >job.sh
    expect 2 hpcgen check job.sh
    has "$err" 'is not text'
    iconv -t UTF-16 <<<'#!/bin/sh' >job.sh
    expect 2 hpcgen check job.sh
    has "$err" UTF-16
    script '#SBATCH -N1'
    head -c $(((4 << 20) - $(wc -c <job.sh))) <(yes '# remark' || true) >rest
    cat rest >>job.sh
    expect 0 hpcgen check job.sh
    echo >>job.sh
    expect 2 hpcgen check job.sh
    has "$err" 'larger than the limit'
}

# At this size, work that grows with the square of the input takes minutes.
test_large_scripts_take_linear_time() {
    local part status
    for part in '#SBATCH -t 5\n' '#SBATCH --bogus\n' '#SBATCH hetjob\n' '#flux: -N1 -t 5\n' '#PBS -N a\n' ' #SBATCH -N1\n' \
        '#SBATCH -a 1-99999\n' '#flux: -N1 --dependency=afterok:1\n' 'srun -n 9 a $SLURM_X\n' '$(' '"${a:-' '<<a ' '# hpcgen disable=a' '–'; do
        /usr/bin/python3 -c 'import sys; part = sys.argv[1].replace("\\n", "\n")
print("#!/bin/bash\n" + ("" if "flux" in part else "#SBATCH -n1\n") + part * (1000000 // len(part)))' "$part" >job.sh
        status=0
        timeout 10 hpcgen check --site "$([[ $part == *flux* ]] && echo corona || echo vaughan)" job.sh >/dev/null || status=$?
        ((status <= 1)) || fail "status $status for $part"
    done
}

test_a_long_list_of_resources_takes_linear_time() {
    local item status
    for item in gpu:1 gpu:a100:1 gpu: 'gpu('; do
        /usr/bin/python3 -c 'import sys; print("#!/bin/bash\n#SBATCH --gres=" + sys.argv[1] * (4000000 // len(sys.argv[1])))' \
            "$item," >job.sh
        status=0
        timeout 15 hpcgen check job.sh >"$HOME/.found" || status=$?
        ((status <= 1)) || fail "status $status for $item"
        (($(grep -c '^job.sh' "$HOME/.found" || true) <= 1)) || fail "$item is reported more than once"
    done
}

test_signal_that_ends_the_script() {
    finds warning:untrapped-signal '#flux: -N1 --signal=USR2@90s' 'flux run ./prog'
    finds warning:untrapped-signal '#SBATCH --signal=B:USR1@90' 'trap cleanup EXIT' ./prog
    passes '#flux: -N1 --signal=USR2@90s' "trap 'touch stop' SIGUSR2" 'flux run ./prog'
    passes '#SBATCH --signal=USR1@90' 'srun ./prog'
}

test_a_gpu_job_is_pointed_to_a_gpu_partition() {
    printf '%s\n' '#!/bin/bash' '#SBATCH -p dev_gpu_4 -t 5 --gres=gpu:1' ./p >job.sh
    expect 1 hpcgen check --site bwunicluster job.sh
    has "$out" "no partition 'dev_gpu_4'; did you mean 'dev_gpu_h100'?"
}

test_a_flux_signal_in_seconds_is_not_rounded() {
    printf '%s\n' '#!/bin/bash' '#flux: -N 1 -t 2m --signal=USR2@90s' 'trap : USR2' ./p >job.sh
    expect 0 hpcgen check job.sh
    sed -i s/90s/120s/ job.sh
    expect 1 hpcgen check job.sh
    has "$out" 'the signal comes 120 seconds before the end of a job of 120'
}

test_a_site_tells_how_many_copies_fit() {
    SITE=bwunicluster finds warning:step-copies '#SBATCH -p cpu_il -t 5 --exclusive -c 32' 'srun -c 32 ./p'
    has "$(<"$HOME/.found")" 'which is 4'
    SITE=cosma finds error:step-too-large '#SBATCH -A dp999 -t 10 -N 1 -p cosma8' 'srun -n 1 -c 999 ./p'
}

test_sh_is_doubted_where_it_is_not_bash() {
    [[ $(readlink -f /bin/sh) != */bash ]] || skip 'sh is bash here'
    printf '%s\n' '#!/bin/sh' '#SBATCH -p cpu_il -t 5' 'module list' >job.sh
    same "$(SITE=bwunicluster findings)" warning:plain-shell
    is_empty "$(findings)"
}

test_large_bodies_take_linear_time() {
    full_only
    local header part status
    for header in '#SBATCH -N2 -n2 --mem=1G --signal=B:USR1' '#flux: -N2'; do
        for part in 'srun --bogus a\n' 'srun --mem=1G -n1 a\n' ' -l' ' -n1 :' ' --x' 'flux run -N1 -t 5 a\n' 'flux submit a\n' \
            'while read x; do srun a & ' 'f() { srun a; }; while read x; do f; done\n' '{ ' '( a & ) & ' 'a & wait\n' \
            'r=$SLURM_PROCID; srun a $r\n' ' $SLURM_PROCID' '# SBATCH -t 5\n' '<a' 'a <b>\n' 'trap a USR1\n' 'smap\n' \
            'case a in a) ' 'dirname $0\n' 'srun -o a/b c\n' 'srun --mem=1.5G a;' 'a \ #; ' '(mpirun A=1 a)\n' \
            'a {{b}} $PBS_C\n' 'torchrun a\n'; do
            /usr/bin/python3 -c 'import sys; part = sys.argv[2].replace("\\n", "\n")
print("#!/bin/bash\n" + sys.argv[1] + ("\nsrun" if part[0] == " " else "\n") + part * (4000000 // len(part)))' "$header" "$part" >job.sh
            status=0
            timeout 60 hpcgen check --site none job.sh >/dev/null || status=$?
            ((status <= 1)) || fail "status $status for $part"
        done
    done
}

test_the_hook_stops_a_commit_under_pre_commit() {
    need pre-commit
    local git=(git -c user.name=test -c user.email=test@example.org)
    git init -q ../hooks
    cp "$ROOT/.pre-commit-hooks.yaml" ../hooks
    git -C ../hooks add .
    "${git[@]}" -C ../hooks commit -qm hooks

    git init -q
    sed -n 's/^    //; /^repos:/,/^$/p' "$ROOT/docs/check-and-port.md" |
        sed "s|URL-OR-PATH.*|$PWD/../hooks|; s/TAG-OR-COMMIT/$(git -C ../hooks rev-parse HEAD)/" >.pre-commit-config.yaml
    expect 0 pre-commit install

    script '#SBATCH -p mi300x -A do018 -G 1 -t 48:00:00' ./prog
    echo 'echo not a job' >helper.sh
    git add .
    expect 1 "${git[@]}" commit -m 'too long'
    has "$err" job.sh:2: 24h

    sed -i s/48:00/12:00/ job.sh
    git add .
    expect 0 "${git[@]}" commit -m 'short enough'
}
