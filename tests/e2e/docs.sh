# shellcheck shell=bash disable=SC2154,SC2016
# The examples in the README and the docs.

# Writes each fenced block of that language to block.N.
blocks() { # LANGUAGE FILE...
    rm -f block.*
    awk -v fence='```'"$1" '$0 == fence { file = sprintf("block.%02d", ++n); next } /^```/ { file = "" } file { print >file }' "${@:2}"
    compgen -G 'block.*' >/dev/null || fail "no $1 block"
}

write_readme_table() { { echo re,dt && seq -f %.0f,0.5 100 100 800; } >params.csv; }

# A first line "..." stands for all but the end of the output.
test_printed_output_is_what_the_program_prints() {
    local block printed shown
    write_readme_table
    program sim true
    blocks console "$ROOT/README.md" "$ROOT"/docs/{jobs,refusals,sites,practice}.md
    for block in block.*; do
        printed=$(bash -c "$(head -n 1 "$block" | cut -c3-)" 2>&1 || true)
        shown=$(tail -n +2 "$block")
        if [[ $shown == ...$'\n'* ]]; then
            shown=${shown#*$'\n'}
            printed=$(tail -n "$(wc -l <<<"$shown")" <<<"$printed")
        fi
        same "$printed" "$shown"
    done
}

# Runs each line that starts with a prompt. Its output must have the lines below it, but for "...".
replay() { # BLOCK
    local line printed
    while IFS= read -r line; do
        case $line in
        '$ hpcgen status'*)
            expect 3 hpcgen wait last
            ;;&
        '$ '*) printed=$(bash -c "${line#$ }" 2>&1 </dev/null) ;;
        ...) ;;
        *) has $'\n'"$printed"$'\n' $'\n'"$line"$'\n' ;;
        esac
    done <"$1"
}

test_readme_job_from_request_to_rerun() {
    use_model cosma
    write_readme_table
    blocks session "$ROOT/README.md"

    program sim 'if (($1 >= 700)); then echo "step 412: the solver diverged" && exit 3; fi'
    replay block.01

    program sim 'echo "$1" >>ran'
    replay block.02
    same "$(sort ran | xargs)" '700 800'
}

test_profiles_and_config_are_valid() {
    local block
    blocks yaml "$ROOT"/docs/{profiles,practice,templates}.md
    for block in block.*; do
        if grep -q ^sites: "$block"; then mv "$block" config.yaml && block=config.yaml; fi
        expect 0 hpcgen profile check "$block"
    done
}

test_template_examples() {
    blocks mustache "$ROOT/docs/templates.md"
    user_file templates/setup.mustache <block.01
    expect 0 hpcgen submit local --template block.02 --env WORD=ran printenv WORD
    same "$out" "starting on $(hostname) with 1 nodes"$'\nran'
}

# The names by which a link can point to the page's headings.
anchors() { sed -n 's/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

test_links_lead_somewhere() {
    slow
    local page link file
    for page in "$ROOT"/*.md "$ROOT"/docs/*.md; do
        while read -r link; do
            file=$(dirname "$page")/${link%%#*}
            if [[ $link == '#'* ]]; then file=$page; fi

            [ -e "$file" ] || fail "$page: $link"
            [[ $link != *'#'* ]] || grep -qxF -- "${link#*#}" <<<"$(anchors "$file")" || fail "$page: no such heading: $link"
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page" || true)
    done
}

# Runs the blocks that have the pattern, and waits for every job that they make.
cook() { # PATTERN [EXCEPT]
    local block ran=0
    program prog 'echo "ran $*"'
    blocks sh "$ROOT/README.md" "$ROOT/docs/cookbook.md"
    for block in block.*; do
        if ! grep -qE -- "$1" "$block" || grep -qE -- "${2:-^$}" "$block"; then continue; fi
        sed -i 's/now+2h/now+2/' "$block"
        expect 0 bash -e "$block"
        ran=$((ran + 1))
    done
    ((ran > 0)) || fail "no example has $1"
    eventually 150 bash -c '! hpcgen status | grep -qE " (waiting|running)"'
    expect 0 hpcgen status --json
    same "$(jq -r '.[].state' <<<"$out" | sort -u)" completed
}

test_cookbook_on_slurm() {
    use_mpi
    pretend_many_cores
    use_model cosma
    cook 'submit cosma|hpcgen fit' --container
}

test_cookbook_on_flux() {
    slow
    use_model corona
    cook 'submit corona' torchrun
    same "$(cat prog-*_*.out | grep -c 'ran input')" 64
}

test_cookbook_torchrun() {
    slow
    need torchrun
    use_mpi
    use_model corona
    echo 'print("trained")' >train.py
    cook torchrun
}

test_cookbook_container() {
    need apptainer
    use_model cosma
    export APPTAINER_NO_PRIVS=1
    mkdir -p tree/bin
    cp "$(command -v busybox)" tree/bin/sh
    apptainer -q build image.sif tree
    cook --container
    has "$(cat ./*.out)" 0,1
}

test_sourcing_example() {
    use_mpi
    use_model cosma
    program prog 'echo "$ROCR_VISIBLE_DEVICES"'
    hpcgen env cosma-mi300x >site.sh
    blocks bash "$ROOT/docs/sourcing.md"
    sbatch -Q -o own.out block.01
    eventually 40 prints_nothing squeue -h
    same "$(sort own.out | xargs)" '0 1 2 3'
}
