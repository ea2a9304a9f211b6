# shellcheck shell=bash disable=SC2154,SC2016
# attach, here and through a real sshd that forwards no port.

# shellcheck source=tests/lib/laptop.sh
. "$TESTS/lib/laptop.sh"

PYTHON=/usr/bin/python3

free_port() { $PYTHON -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# Leaves the process in $tunnel, and its address in $url.
open_tunnel() { # JOB PORT
    hpcgen attach "$1" --port "0:$2" --json >tunnel.out 2>tunnel.err &
    tunnel=$!
    at_end kill "$tunnel"
    eventually 60 bash -c "grep -q '}' tunnel.out || ! kill -0 $tunnel"
    url=$(jq -r .url tunnel.out)
    [ -n "$url" ] || fail "$(<tunnel.err)"
}

listeners_on() { ss -Htln "sport = :$1" | awk '{ print $4 }'; }

shell_and_port() { # SITE CHECK_OF_THE_JOB
    need $PYTHON
    laptop "$1"
    local port tunnel url
    port=$(free_port)
    mkdir "$FAR_HOME/run" && head -c 5000000 /dev/urandom >"$FAR_HOME/run/big"
    expect 0 hpcgen submit "$1" -G 2 -D run --run "until [ -e go ]; do sleep 0.1; done; $PYTHON -m http.server -b 127.0.0.1 $port & until [ -e stop ]; do sleep 0.1; done"
    open_tunnel last "$port"
    eventually 5 grep -q "nothing listens on port $port" tunnel.err

    expect 7 hpcgen attach last <<<"touch go; $2; exit 7" && has "$out" 'in the job'
    eventually 20 curl -so /dev/null "$url"
    curl -sS --parallel --parallel-immediate "${url}big?[1-4]" -o 'got#1' 2>/dev/null
    for copy in got{1..4}; do cmp "$copy" "$FAR_HOME/run/big"; done
    same "$(listeners_on "$(jq .local_port tunnel.out)")" "127.0.0.1:$(jq .local_port tunnel.out)"

    # sshd gives a terminal only when it runs as root.
    if ((EUID == 0)); then
        expect 5 script -qec 'stty cols 77 rows 20; hpcgen attach last' /dev/null <<<'echo "$(stty size) in ${PWD##*/}"; seq 20000 | wc -l; seq 20000; exit 5'
        has "$out" '20 77 in run' 19999
    fi

    touch "$FAR_HOME/run/stop"
    expect 0 timeout 60 hpcgen wait last
    wait "$tunnel" || fail "$(<tunnel.err)"
    has "$(<tunnel.err)" 'has ended'
    expect 2 hpcgen attach last && has "$err" 'is not running'
    same "$(logins)" 1
}

test_shell_and_port_on_slurm() { slow; shell_and_port oci '[ "$ROCR_VISIBLE_DEVICES" = 0,1 ] && echo in the job'; }
test_shell_and_port_on_flux() { slow; shell_and_port corona '[ "$(flux getattr instance-level)" = 1 ] && echo in the job'; }

test_on_a_login_node_the_port_is_for_its_user_alone() {
    ((EUID == 0)) || skip 'a second user needs root'
    need $PYTHON
    use_model oci
    local port tunnel url
    port=$(free_port)
    expect 0 hpcgen submit oci -G 0 -c 1 --run "$PYTHON -m http.server -b 127.0.0.1 $port"
    local id=$out
    open_tunnel "$id" "$port"
    eventually 20 curl -sfo /dev/null "$url"
    setpriv --reuid=65534 --regid=65534 --clear-groups curl -q -so /dev/null "$url" && fail 'another user got through'
    eventually 5 grep -q 'it may be another user' tunnel.err

    expect 2 hpcgen attach "$id" --port "$port" && has "$err" 'Address already in use' "--port 0:$port"
    has "$(squeue -hs -o %j)" hpcgen-attach
    kill "$tunnel"
    eventually 20 bash -c '! squeue -hs -o %j | grep -q hpcgen-attach'
    expect 0 hpcgen status "$id" && has "$out" running
    expect 0 hpcgen cancel "$id"
}

members_and_names() { # SITE COMMAND_THAT_PRINTS_AN_ID
    use_model "$1"
    expect 0 hpcgen submit "$1" -J sweep -G 0 -c 1 -a 1-2 --run "$2 >id.\$HPCGEN_ARRAY_INDEX; sleep 100"
    local id=$out index
    eventually 60 test -s id.1 -a -s id.2
    expect 2 hpcgen attach sweep && has "$err" "name one, such as ${id}_1"
    for index in 1 2; do expect 0 hpcgen attach "${id}_$index" <<<"$2" && same "$out" "$(<id.$index)"; done
    expect 0 hpcgen cancel "$id"
}

test_members_on_slurm() { members_and_names oci 'printenv SLURM_JOB_ID'; }

test_members_on_flux() {
    full_only
    members_and_names corona 'flux getattr jobid'
}

test_bad_options() {
    local port
    for port in 0 65536 x 1:2:3 :80 0.0.0.0:80; do expect 2 hpcgen attach 1 --port $port && has "$err" 'is not PORT or HERE:PORT'; done
    expect 2 hpcgen attach 1 8888 && has "$err" '--port 8888'
    expect 2 hpcgen attach 1 --json && has "$err" '--json needs --port'
}

notebook() { # SITE
    need jupyter-server
    laptop "$1"
    local port tunnel url
    port=$(free_port)
    expect 0 hpcgen submit "$1" jupyter-server --allow-root --no-browser --ip=127.0.0.1 --port="$port" --IdentityProvider.token=secret
    open_tunnel last "$port"
    eventually 90 curl -sfo /dev/null "${url}api"
    same "$(curl -so /dev/null -w '%{http_code}' "${url}api/kernels")" 403
    # Jupyter's own Python has a client for websockets.
    expect 0 "$(sed -n '1s/^#!//p' "$(command -v jupyter-server)")" "$TESTS/fixtures/notebook.py" "$url" secret
    same "$out" '3000000 42'
    expect 0 hpcgen cancel last
}

test_jupyter_on_slurm() { slow; notebook oci; }

test_jupyter_on_flux() {
    full_only
    notebook corona
}

test_another_users_server_is_sent_nothing() {
    full_only
    ((EUID == 0)) || skip 'a second user needs root'
    need $PYTHON
    use_model oci
    local port tunnel url
    port=$(free_port)
    (cd / && exec setpriv --reuid=65534 --regid=65534 --clear-groups $PYTHON -m http.server -d /var/empty -b 127.0.0.1 "$port") &>theirs.log &
    at_end kill $!
    eventually 20 curl -so /dev/null "http://127.0.0.1:$port/direct"

    expect 0 hpcgen submit oci -G 0 -c 1 --run "$GATE; $PYTHON -m http.server -b 127.0.0.2 $port"
    open_tunnel last "$port"
    eventually 5 grep -q "another user's program has port $port" tunnel.err
    curl -so /dev/null "${url}?token=secret" && fail 'their server answered'

    # The user's own server is reached, on whichever of the node's addresses it is.
    touch go
    eventually 20 curl -sfo /dev/null "${url}?token=secret"
    has "$(<theirs.log)" direct && lacks "$(<theirs.log)" secret
    expect 0 hpcgen cancel last
}
