# shellcheck shell=bash disable=SC2154,SC2016
# What lies around a job's program: its other ranks, its input, its modules and its terminal.

crashed_rank_ends_the_job() { # TARGET...
    program rank 'case ${SLURM_PROCID:-$FLUX_TASK_RANK} in 0) exit 0 ;; 1) sleep 1.5; eval "$1" ;; *) exec sleep 100 ;; esac'
    WANT=3 run_job "$@" -n 4 ./rank 'exit 3'
    WANT=134 run_job "$@" -n 4 --run 'hpcgen_run ./rank "kill -ABRT \$\$"'
    run_job "$@" -n 2 ./rank 'echo still here'
    has "$log" 'still here'
}

test_crashed_rank_on_slurm() { slow; use_rough cosma && crashed_rank_ends_the_job cosma8-serial -A dp999 --launcher srun; }
test_crashed_rank_on_flux() { slow; use_model corona && crashed_rank_ends_the_job corona; }

launcher_leaves_a_loop_its_list() { # TARGET...
    printf '%s\n' a b >list
    run_job "$@" -n 2 --run '
        while read -r x; do hpcgen_run echo "file $x"; done <list
        cat list | while read -r x; do read -r y <<<"$x"; hpcgen_run echo "pipe $y"; done
        hpcgen_run sed "s/^/fed /" <list
        echo c | hpcgen_run sed "s/^/fed /"
        while true; do
            read -r x || break
            hpcgen_run sh -c "cat; echo late $x"
        done < <(cat list)
        { read -r _; hpcgen_run sed "s/^/rest /"; } <list'
    same "$(sort -u <<<"$log" | xargs)" 'fed a fed b fed c file a file b late a late b pipe a pipe b rest b'
    run_job "$@" -n 2 --run 'export -f hpcgen_run; while read -r x; do bash -c "hpcgen_run echo $x"; done <list'
    same "$(sort <<<"$log" | xargs)" 'a a b b'
}

test_loop_on_slurm() { use_rough cosma && launcher_leaves_a_loop_its_list cosma8-serial -A dp999 --launcher srun; }
test_loop_on_flux() { slow; use_model corona && launcher_leaves_a_loop_its_list corona; }

test_loop_in_a_script_that_sources_the_site() {
    use_mpi
    use_rough cosma
    hpcgen env cosma8-serial >site.sh
    printf '%s\n' a b >list
    local shell
    for shell in bash zsh dash; do
        printf '#!/bin/%s\n%s\n' "$shell" 'set -eu; . ./site.sh
            while read -r x; do hpcgen_run echo "file $x"; done <list
            sed "s/$/,z/" list | while IFS=, read -r x y; do hpcgen_run echo "pipe $x$y"; done
            echo c | hpcgen_run sed "s/^/fed /"' >job.sh
        sbatch -A dp999 -p cosma8-serial -t 5 -n 2 -o log job.sh
        eventually 60 prints_nothing squeue -h
        same "$shell $(xargs <log)" "$shell file a file a file b file b pipe az pipe az pipe bz pipe bz fed c"
    done
}

test_shell_can_start_steps() {
    use_mpi
    pretend_many_cores
    use_rough cosma
    local shell
    for shell in bash sh; do
        SHELL=/bin/$shell expect 0 timeout 60 script -qec 'hpcgen shell cosma8-serial -A dp999 -n 4' /dev/null \
            <<<'srun echo by-srun </dev/null >ran; mpirun echo by-mpirun </dev/null >>ran; hpcgen_run echo by-hpcgen </dev/null >>ran; exit'
        same "$(sort ran | uniq -c | xargs)" '4 by-hpcgen 4 by-mpirun 4 by-srun'
    done
}

test_shell_on_flux_has_hpcgen_run() {
    use_model corona
    SHELL=/bin/sh expect 0 timeout 60 script -qec 'hpcgen shell corona-pdebug -n 2 --env "A={{id}}"' /dev/null <<<'hpcgen_run printenv A </dev/null >ran; exit'
    same "$(xargs <ran)" '{{id}} {{id}}'
}

make_module() {
    mkdir -p modules/tool
    echo 'setenv("TOOL", "one")' >modules/tool/1.lua
}

test_job_over_ssh_has_what_a_login_gives() {
    use_rough cosma
    use_sshd
    make_module
    cat >"$FAR_HOME/.bash_profile" <<END
echo 'Your quota is fine.'; read -r _; cd /tmp
. /usr/share/lmod/lmod/init/bash; module use $PWD/modules
export SCRATCH=/scratch/mine
END
    program "$FAR_HOME/prog" 'module load tool/1; echo "$TOOL $SCRATCH $PWD"'
    expect 0 hpcgen submit cosma-mi300x --ssh login --wait ./prog
    same "$(hpcgen logs last)" "one /scratch/mine $FAR_HOME"

    # Where users cannot change their shell, many a profile ends like this.
    echo 'exec sh' >>"$FAR_HOME/.bash_profile"
    expect 0 hpcgen submit cosma-mi300x --ssh login --wait true
}

test_module_is_there_in_a_clean_job() {
    use_rough cosma
    make_module
    export LMOD_SITE_MODULEPATH=$PWD/modules
    run_job cosma-mi300x --setup 'module load tool/1' printenv TOOL
    same "$log" one
    run_job cosma-mi300x --run 'module load tool/1; echo "$TOOL"'
    same "$log" one
    printf '#!/bin/sh\nmodule load tool/1\necho "$TOOL"\n' >job.sh
    run_job cosma-mi300x --batch job.sh
    same "$log" one
}

# OpenHPC's /etc/profile.d/lmod.sh returns at once where SLURM_NODELIST is set.
test_module_is_there_on_openhpc() {
    unshare --mount true 2>/dev/null || skip 'replacing /etc/profile needs root'
    make_module
    printf '[ -z "$SLURM_NODELIST" ] || return\n. /usr/share/lmod/lmod/init/bash\nmodule use %s\n' "$PWD/modules" >profile
    hpcgen script oci --module tool/1 --run 'echo "$TOOL $SLURM_NODELIST"' >job.sh
    sed -i '/module purge/d' job.sh
    SLURM_JOB_ID=1 SLURM_NODELIST=n1 expect 0 unshare --mount bash -c 'mount --bind profile /etc/profile && bash job.sh'
    same "$out" 'one n1'
}

in_terminal() { tmux -S "$HOME/tmux" "$@"; }
answer() { eventually 10 test -e asking && in_terminal send-keys "$1" Enter; }
is_gone() { [ -s "$1" ] && ! kill -0 "$(<"$1")" 2>/dev/null; }

test_local_job_with_a_limit_belongs_to_the_terminal() {
    need tmux
    program prog 'touch asking; read -r word; rm asking; echo "$word" >typed; sleep 100 & echo $! >child; echo $$ >self; wait'
    program cases 'echo $$ >"case$1"; exec sleep 100'
    in_terminal new-session -d 'HISTFILE= bash --norc'
    at_end tmux -S "$HOME/tmux" kill-server

    in_terminal send-keys 'hpcgen submit local -t 10m ./prog' Enter
    answer hello
    eventually 10 test -s self
    same "$(<typed)" hello
    in_terminal send-keys C-c
    eventually 10 is_gone self
    kill "$(<child)"

    in_terminal send-keys 'hpcgen submit local -t 10m -a 1-2%2 ./cases {index}' Enter
    eventually 10 test -s case1 -a -s case2
    in_terminal send-keys C-c
    eventually 10 is_gone case1 && eventually 10 is_gone case2

    rm self
    in_terminal send-keys 'hpcgen submit local -t 10m ./prog' Enter
    answer again
    eventually 10 test -s self
    in_terminal kill-server
    eventually 10 is_gone self && eventually 10 is_gone child
}

test_local_limit_ends_all_that_the_job_started() {
    hpcgen submit local -t 10m --run '(setsid sleep 100 & echo $! >orphan); sleep 100' 2>err &
    local own=$! status=0
    eventually 10 test -s orphan
    # The limit is an alarm, which this brings forward.
    kill -ALRM "$own"
    wait "$own" || status=$?
    same "$status" 124
    has "$(<err)" 'time limit of 10m'
    is_gone orphan || fail 'a process of the job is left'
}
