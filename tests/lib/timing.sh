# shellcheck shell=bash
# For `make bench`, which prints figures and judges none. Each ratio is of two things timed in turn.

BUILT=$(dirname "$HPCGEN")/tests

row() { printf '  %-52s %10s %10s %8s %7s\n' "$@" >&3; }
heading() { printf '\n%-54s %10s %10s %8s %7s\n' "$1" 'base, ms' 'own, ms' ratio MiB >&3; }

# Prints the median milliseconds of each, their ratio, and the command's peak memory.
timer() { "$BUILT/timer" "$@"; } # RUNS BASELINE... :: COMMAND...

compare() { # LABEL RUNS BASELINE... :: COMMAND...
    local figures
    figures=$(timer "${@:2}")
    # shellcheck disable=SC2086
    row "$1" $figures
}

against_empty() { compare "${LABEL:-$*}" "${RUNS:-200}" "$BUILT/empty" :: "$HPCGEN" "$@"; }

median() { sort -gk "$1,$1" "$2" | awk -v column="$1" '{ values[NR] = $column } END { print values[int((NR + 1) / 2)] }'; } # COLUMN FILE
quotient() { awk "BEGIN { printf \"%.3f\", ($1) / ($2) }"; }

# For a command that uses up its input. Each ROUND prepares that, and then calls `timer 1`.
compare_rounds() { # LABEL COUNT ROUND...
    local figures=$HOME/rounds base own
    for _ in $(seq "$2"); do "${@:3}"; done >"$figures"
    base=$(median 1 "$figures") own=$(median 2 "$figures")
    row "$1" "$base" "$own" "$(quotient "$own" "$base")" "$(median 4 "$figures")"
}

# `ssh -G` only reads the settings. An argument with a line break adds a line that names no command.
print_calls() { # LABEL COMMAND...
    : >calls
    "${@:2}" >/dev/null
    row "$1" "$(awk '$1 ~ /^[a-z]+$/ && $1 $2 != "ssh-G" { n[$1]++ } END { for (name in n) print n[name], name }' calls | sort -k2 | paste -sd, | sed 's/,/, /g')"
}
