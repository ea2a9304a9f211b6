# shellcheck shell=bash disable=SC2016,SC2154
# What works through ssh, with one shared connection on loopback.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"
# shellcheck source=tests/lib/laptop.sh
. "$TESTS/lib/laptop.sh"

# Leaves in RSYNC a bare rsync that uses hpcgen's connection. It cannot work through a login that prints something.
quiet_laptop() {
    laptop oci
    sed -i 's/echo 654321; //' "$HOME/sshd/config" && kill -HUP "$SSHD"
    eventually 10 bash -c '[ "$(grep -c "Server listening" "$HOME/sshd/log")" = 2 ]'
    RSYNC=("$(command -v rsync)" -a -e "ssh -oControlPath=$XDG_RUNTIME_DIR/hpcgen/%C")
}

MAKE_FILES='for folder in src/part{1..100}; do mkdir -p "$folder" && touch "$folder"/file{1..100}.c; done'

test_unchanged_sync() {
    quiet_laptop
    local submit=("$HPCGEN" submit oci --begin tomorrow)
    local rsync=("${RSYNC[@]}" --exclude=.git '--filter=:- .gitignore' ./ login:bare/)
    bash -c "$MAKE_FILES"
    git init -q . && git add .
    expect 0 "${submit[@]}" --sync true
    "${rsync[@]}" 2>/dev/null

    # There is no sync without a submission, so the same rounds time all three.
    for _ in {1..9}; do
        timer 1 "${rsync[@]}" :: "${submit[@]}" true >>"$HOME/first"
        timer 1 /bin/true :: "${submit[@]}" --sync true >>"$HOME/second"
    done

    local alone added
    alone=$(median 1 "$HOME/first")
    added=$(awk "BEGIN { print $(median 2 "$HOME/second") - $(median 2 "$HOME/first") }")
    heading 'what --sync adds to submit, against rsync'
    row '10,000 unchanged files' "$alone" "$added" "$(quotient "$added" "$alone")"
    ssh login 'scancel -u "$(id -un)"' 2>/dev/null
}

fetch_round() { # FAR_FOLDER
    rm -rf src log "$HOME/bare"
    timer 1 "${RSYNC[@]}" "login:$1/" "$HOME/bare/" :: "$HPCGEN" fetch last
}

compare_fetch() { # LABEL ROUNDS FOLDER CODE
    mkdir "$3" && cd "$3" && touch input || return
    expect 0 hpcgen submit oci -G 0 -c 1 --copy input --wait -o log --run "pwd; $4"
    compare_rounds "$1" "$2" fetch_round "$(hpcgen logs last)"
    diff -r --exclude=input . "$HOME/bare"
    cd ..
}

test_fetch() {
    quiet_laptop
    heading 'fetch, against rsync'
    compare_fetch 'one log' 5 small true
    compare_fetch '10,000 new files' 3 large "$MAKE_FILES"
}

test_attach_to_a_port() {
    need curl
    laptop oci
    local port=$((30000 + RANDOM % 2000)) tunnel url
    mkdir "$FAR_HOME/run" && head -c 30000000 /dev/zero >"$FAR_HOME/run/big"
    expect 0 hpcgen submit oci -G 0 -c 1 -D run /usr/bin/python3 -m http.server -b 127.0.0.1 $port

    hpcgen attach last --port "0:$port" --json >tunnel.json 2>/dev/null &
    tunnel=$!
    at_end kill "$tunnel"
    eventually 60 grep -q '}' tunnel.json
    url=$(jq -r .url tunnel.json)
    eventually 20 curl -sfo /dev/null "$url"

    heading 'attach --port, against cat over ssh'
    compare '30 MB' 3 "$(command -v ssh)" "-oControlPath=$XDG_RUNTIME_DIR/hpcgen/%C" login cat run/big :: "$(command -v curl)" -sf "${url}big"
    expect 0 hpcgen cancel last
}

test_calls() {
    laptop oci
    program prog true
    for _ in {1..10}; do
        hpcgen submit oci --begin tomorrow true
        ssh login sbatch --begin=tomorrow --wrap true
    done &>/dev/null
    expect 0 hpcgen submit oci -G 0 -c 1 -a 1-9%1 --pack --run '[ "$HPCGEN_ARRAY_INDEX" = 1 ] || sleep 600'
    eventually 60 bash -c 'hpcgen status | grep -q "1 running, 1 done"'

    local name
    for name in squeue sacct scontrol; do program "$FAR_HOME/bin/$name" "echo $name >>'$PWD/calls'; exec $(command -v $name) \"\$@\""; done
    count_calls ssh

    printf '\ncalls, here and on the cluster\n' >&3
    print_calls 'status, 21 jobs' hpcgen status
    print_calls submit hpcgen submit oci --begin tomorrow true
    print_calls 'submit --copy' hpcgen submit oci --begin tomorrow --copy prog ./prog
}
