# shellcheck shell=bash
# The commands that need no scheduler, on small inputs, against an empty C program; and the Python peers.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

# The first target of each site, with an account that it takes. A site's targets differ little in time.
first_targets() {
    hpcgen sites --json | jq -r '.[] | .partitions[0] as $first | $first.target +
        if .scheduler == "slurm" or .scheduler == "flux" then " -A " + ($first.accounts[0] // "x" | gsub("\\[0-9\\]"; "9") | gsub("[?*]"; "x")) else "" end'
}

# Leaves a line for each site in the file `sites`, and prints the lowest, the median and the highest ratio.
on_every_site() { # RUNS COMMAND ARGUMENTS...
    local words
    while read -ra words; do
        [ "$2" = script ] || words=("${words[0]}")
        # A pod has no set-up to source, and finds its program in an image.
        [[ "$2 ${words[0]}" != 'env oke'* ]] || continue
        if [[ ${words[0]} == oke* && $# -gt 2 ]]; then words+=(--container ubuntu); fi
        echo "${words[0]} $(timer "$1" "$BUILT/empty" :: "$HPCGEN" "$2" "${words[@]}" "${@:3}")"
    done < <(first_targets) | sort -gk4,4 >sites

    local target figures
    sed -n "1p; $((($(wc -l <sites) + 1) / 2))p; $(($(wc -l <sites) - 1)),\$p" sites >chosen
    paste <(printf '%s\n' lowest median 'second highest' highest) chosen | while IFS=$'\t' read -r place line; do
        read -r target figures <<<"$line"
        # shellcheck disable=SC2086
        row "$place: $target" $figures
    done
}

test_every_site() {
    heading 'script for a program, on each site'
    on_every_site 200 script ./prog
    heading 'script with the payload, on each site'
    on_every_site 200 script
    heading 'env, on each site'
    on_every_site 50 env
    heading 'show, on each site'
    on_every_site 50 show
}

test_other_commands() {
    printf '#!/bin/bash\n#SBATCH -N 2 --ntasks-per-node=8 --gpus-per-node=8 -t 10\nmpirun ./prog\n' >job.sh
    cp "$ROOT/profiles/cosma.yaml" mine.yaml

    heading 'the other commands'
    against_empty shell oci --dry-run
    against_empty sites
    against_empty fit -G 4 --gpu-mem 80G -t 12h
    against_empty check --site oci job.sh
    against_empty port --to corona job.sh
    LABEL='report, one result' against_empty report "$TESTS/fixtures/format-1/result.json"
    LABEL="profile check, COSMA's" against_empty profile check mine.yaml
    LABEL="profile add, COSMA's" RUNS=30 against_empty profile add --yes --replace mine.yaml
    rm -r "$HOME/.config"
    against_empty profile schema
    against_empty profile keys
    against_empty completion bash
    LABEL='completing a target' against_empty complete -- submit cos
    against_empty help submit
}

test_files_opened() {
    need strace
    strace -f -e trace=%file -o calls "$HPCGEN" script cosma-mi300x ./prog >/dev/null 2>&1
    strace -f -e trace=%file -o baseline "$BUILT/empty"
    printf '\nscript names %s paths more than an empty program does\n' $(($(wc -l <calls) - $(wc -l <baseline))) >&3
}

# PEER_SUBMITIT and PEER_LAUNCHER are commands that print a two-node GPU job; see docs/performance.md.
test_python_peers() {
    [ -n "${PEER_SUBMITIT-}${PEER_LAUNCHER-}" ] || skip 'neither PEER_SUBMITIT nor PEER_LAUNCHER is set'
    heading 'a peer, against hpcgen'
    local peer
    for peer in PEER_SUBMITIT PEER_LAUNCHER; do
        [ -z "${!peer-}" ] || compare "$peer" 21 "$HPCGEN" script oci -N 2 --gpus-per-node 8 -n 16 ./prog :: "${!peer}"
    done
}
