# shellcheck shell=bash
# Real schedulers that model the sites. Each starts on first use, and lasts for the test file.

# Runs when the file ends, the latest first.
at_end() { printf '%q ' "$@" >>"$SCRATCH/cleanups" && echo >>"$SCRATCH/cleanups"; }

stop_all() {
    # shellcheck source=/dev/null
    [ ! -f "$SCRATCH/cleanups" ] || . <(tac "$SCRATCH/cleanups") >/dev/null 2>&1
}

# Points this test at a model: a name in tests/sandbox, or the path of a .conf or .toml file.
# MODEL is then its folder. With a LABEL, it is a model of its own.
use_model() { # SITE [LABEL]
    local sandbox=$TESTS/sandbox/slurm-sandbox
    if [[ $1 == corona || $1 == *.toml ]]; then
        need flux
        sandbox=$TESTS/sandbox/flux-sandbox
    fi
    MODEL=$SCRATCH/m-${2:-$(basename "${1%.*}")}
    if [ ! -s "$MODEL.env" ]; then
        at_end flock "$MODEL.stopping" "$sandbox" stop "$MODEL"
        (cd / && HOME=$SCRATCH "$sandbox" start "$1" "$MODEL") >"$MODEL.env" 2>"$MODEL.log" || fail "the model $1 did not start: $(<"$MODEL.log")"
    fi
    # shellcheck source=/dev/null
    . "$MODEL.env"
}

# For a model that no later test uses. It stops while the next test starts its own.
# The lock makes the file's end wait for that, before it removes the folder.
release_model() {
    local sandbox=$TESTS/sandbox/slurm-sandbox
    if [ -n "${FLUX_URI-}" ]; then sandbox=$TESTS/sandbox/flux-sandbox; fi
    flock "$MODEL.stopping" "$sandbox" stop "$MODEL" &>/dev/null 3>&- &
}

# Runs a case that several files share. The file's array `model` is the command that picks its model.
on_model() { # CASE
    # shellcheck disable=SC2154
    "${model[@]}"
    "$1"
}

# Open MPI listens on every address, so it runs only in a network of the tests' own.
use_mpi() {
    [ -n "${ISOLATED-}" ] || skip 'Open MPI needs a private network, and that needs root'
    # Open MPI 5 crashes on a host that has only loopback.
    if [[ $(mpirun --version 2>&1) == *') 5.'* ]] && ! ip link show spare &>/dev/null; then
        ip link add spare type veth && ip address add 192.0.2.1/32 dev spare && ip link set spare up
    fi
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 HWLOC_COMPONENTS=-gl
    export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_btl=self,tcp
}

# For jobs that bind ranks to more cores than this machine has. Call it after use_mpi.
# Open MPI then maps the ranks to two sockets of 64 cores, and its calls to bind them do nothing.
pretend_many_cores() {
    # While this is set, hwloc ignores HWLOC_SYNTHETIC.
    unset HWLOC_COMPONENTS
    export HWLOC_SYNTHETIC='pack:2 numa:1 core:64 pu:1' HWLOC_THISSYSTEM=0 OMPI_MCA_rtc_hwloc_vmhole=none
    export PRTE_MCA_hwloc_default_mem_bind_failure_action=silent
}

# Submits, waits for success, and leaves the id in $id and the default log's text in $log.
run_job() { # TARGET ARGUMENTS...
    local status=0
    id=$(timeout 120 hpcgen submit --wait "$@" 2>"$HOME/.err") || status=$?
    err=$(<"$HOME/.err") log=$(cat -- *-"$id".out 2>/dev/null || true)
    [ "$status" = "${WANT:-0}" ] || fail "status $status: hpcgen submit $*"$'\n'"$err"$'\n'"$log"
}

# Without root, all test files share one network. The Slurm models take their ports from 10240 up.
unused_port() {
    local port
    while port=$((5000 + RANDOM % 5000)) && [ -n "$(ss -Htan "sport = :$port")" ]; do :; done
    echo "$port"
}

# A real sshd on loopback, as the host `login`. Its shell has the present model's variables.
# SSHD_SESSIONS is how many sessions one connection may have at a time.
use_sshd() {
    local folder=$HOME/sshd port variables
    port=$(unused_port)
    FAR_HOME=$HOME/far
    mkdir -p "$folder" "$FAR_HOME" "$HOME/bin"
    if ((EUID == 0)); then mkdir -p /run/sshd; fi
    ssh-keygen -q -t ed25519 -N '' -f "$folder/host"
    ssh-keygen -q -t ed25519 -N '' -f "$folder/user"
    variables=$(sed 's/^export //' "$MODEL.env" | tr '\n' ' ')
    printf 'Welcome.\n123456\n' >"$folder/banner"
    cat >"$folder/config" <<END
ListenAddress 127.0.0.1:$port
HostKey $folder/host
AuthorizedKeysFile $folder/user.pub
PidFile none
UsePAM no
UseDNS no
StrictModes no
MaxSessions ${SSHD_SESSIONS:-200}
AllowTcpForwarding no
Banner $folder/banner
SetEnv $variables HOME=$FAR_HOME
ForceCommand cd $FAR_HOME; echo 654321; echo noise >&2; PATH=$FAR_HOME/bin:$PATH; eval "\$SSH_ORIGINAL_COMMAND"
END
    /usr/sbin/sshd -D -f "$folder/config" -E "$folder/log" </dev/null >/dev/null 2>&1 &
    SSHD=$!
    at_end kill "$SSHD"
    echo "[127.0.0.1]:$port $(<"$folder/host.pub")" >"$folder/known"
    printf 'Host login\n HostName 127.0.0.1\n Port %s\n IdentityFile %s\n UserKnownHostsFile %s\n BatchMode yes\n' \
        "$port" "$folder/user" "$folder/known" >"$folder/client"
    # ssh finds its settings through the password file, and not through HOME.
    program "$HOME/bin/ssh" "exec /usr/bin/ssh -F $folder/client \"\$@\""
    XDG_RUNTIME_DIR=$(mktemp -d "$SCRATCH/r.XXXX")
    export PATH=$HOME/bin:$PATH XDG_RUNTIME_DIR
    at_end "$HOME/bin/ssh" -o "ControlPath=$XDG_RUNTIME_DIR/hpcgen/%C" -O exit login
    eventually 60 grep -qs 'Server listening' "$folder/log"
}

# Adds slurmrestd to the present model; REST is then its address.
add_rest() {
    ((EUID == 0)) || skip 'slurmrestd must be started as another user, and that needs root'
    [ -S "$MODEL/rest/sock" ] || "$TESTS/sandbox/slurm-sandbox" rest "$MODEL" >/dev/null
    SLURM_JWT=$(scontrol token lifespan=36000 | cut -d= -f2)
    export REST=unix:$MODEL/rest/sock SLURM_JWT
}
