# shellcheck shell=bash
# The checks that tests make. None of them passes just because a command failed or printed nothing.

# The status of a subshell, such as $(...), is often lost. So failures go to a file, which file.sh reads after the test.
note_failure() { echo "$*" >>"$FAILURES"; }

fail() {
    local frame=1
    while [[ ${FUNCNAME[frame]} != test_* && -n ${FUNCNAME[frame + 1]-} ]]; do frame=$((frame + 1)); done
    note_failure "line ${BASH_LINENO[frame - 1]}: $*"
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

need() { command -v "$1" >/dev/null || skip "there is no $1"; }

# For a test that does not fit into the five minutes of `make test`. CI runs it.
slow() { [ -n "${SLOW-}${FULL-}" ] || skip "it is slow; 'SLOW=1 make test' runs it"; }

# For one that is too slow for CI too.
full_only() { [ -n "${FULL-}" ] || skip "it is slow; 'make test-long' runs it"; }

# Runs a command that must end with STATUS, and leaves what it printed in $out and $err.
expect() { # STATUS COMMAND...
    local status=0
    "${@:2}" >"$HOME/.out" 2>"$HOME/.err" || status=$?
    out=$(<"$HOME/.out") err=$(<"$HOME/.err")
    [ "$status" = "$1" ] || fail "status $status, not $1: ${*:2}"$'\n'"${out:0:2000}"$'\n'"${err:0:2000}"
}

has() { # TEXT PART...
    local part
    (($# > 1)) || fail 'has needs a part to look for'
    for part in "${@:2}"; do
        [ -n "$part" ] || fail 'every text has the empty part'
        [[ $1 == *"$part"* ]] || fail "no '$part' in:"$'\n'"${1:0:3000}"
    done
}

lacks() { # TEXT PART...
    local part
    (($# > 1)) || fail 'lacks needs a part to look for'
    [ -n "$1" ] || fail "an empty text lacks everything; use is_empty or did_not_warn for: ${*:2}"
    for part in "${@:2}"; do [[ $1 != *"$part"* ]] || fail "'$part' is in:"$'\n'"${1:0:3000}"; done
}

# The last `expect` or `run_job` printed none of these to stderr, and may have printed nothing there.
did_not_warn() { # PART...
    [ -z "$err" ] || lacks "$err" "$@"
}

same() { # GOT WANTED
    [ "$1" = "$2" ] || fail "got:"$'\n'"$1"$'\n'"wanted:"$'\n'"$2"
    [ -n "$2" ] || fail 'both texts are empty; use is_empty if that is meant'
}

is_empty() { [ -z "$1" ] || fail "got:"$'\n'"${1:0:3000}"$'\n'"wanted nothing"; }

# A condition for `eventually`. A command that fails does not meet it.
prints_nothing() { # COMMAND...
    local printed
    printed=$("$@") && [ -z "$printed" ]
}

eventually() { # SECONDS COMMAND...
    local end=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < end)) || fail "after $1 seconds, still not: ${*:2}"
        sleep 0.2
    done
}

# Writes an executable bash script. A job may be starting or reading the old one, so that is replaced and not rewritten.
program() { # FILE TEXT
    local new
    mkdir -p "$(dirname "$1")"
    new=$(dirname "$1")/.program.$BASHPID
    printf '#!/bin/bash\n%s\n' "$2" >"$new"
    chmod +x "$new"
    mv -fT "$new" "$1"
}

# Writes stdin to a file of the user's hpcgen folder.
user_file() {
    mkdir -p "$(dirname "$HOME/.config/hpcgen/$1")"
    cat >"$HOME/.config/hpcgen/$1"
}
