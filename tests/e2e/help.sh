# shellcheck shell=bash disable=SC2154,SC2016
# Help, the manual, the generated pages, and completion in the real shells.

test_every_command_has_help_and_examples() {
    local command commands
    expect 0 hpcgen --version && has "$out" 'hpcgen 0.'
    expect 2 hpcgen && has "$err" usage
    commands=$(hpcgen --help | sed -n 's/^  \([a-z][a-z ]*[a-z]\)   *[A-Z].*/\1/p')
    has "$commands" submit 'profile discover'
    while read -r command; do
        # shellcheck disable=SC2086
        expect 0 hpcgen $command --help && has "$out" "usage: hpcgen $command" Examples
        lacks "$out" '(null)'
        is_empty "$(grep -E '^ +(-., )?--[a-z-]+( [^ ]+)? *$' <<<"$out" || true)"
    done <<<"$commands"
    (($(hpcgen --help | wc -L) <= 100)) || fail 'the overview is wider than 100 columns'
}

test_an_option_is_explained_as_its_command_means_it() {
    expect 0 hpcgen help status && has "$out" 'every recorded job' 'A JOB is' && lacks "$out" "site's limits"
    expect 0 hpcgen help check && has "$out" "site's limits" && lacks "$out" 'did not submit'
}

test_manual_page() {
    hpcgen manual >hpcgen.1
    MANWIDTH=200 expect 0 man --warnings -l hpcgen.1
    is_empty "$err"
    has "$out" '--gpus-per-task N' 'profile discover' XDG_STATE_HOME 'The token for --rest' 'hpcgen submit cosma-mi300x ./prog'
}

test_generated_pages_are_current() {
    same "$(hpcgen manual markdown)" "$(<"$ROOT/docs/options.md")"
    same "$(hpcgen manual rules)" "$(<"$ROOT/docs/check-rules.md")"
    same "$(hpcgen profile keys)" "$(<"$ROOT/docs/profile-keys.md")"
}

# Types each line and a tab into an interactive shell, and reads the screen.
shows() { tmux -S "$SCRATCH/tmux" capture-pane -p -t "${1%% *}" | grep -qF -- "$2"; }

completes() { # SHELL_COMMAND SET_UP
    local terminal=(tmux -S "$SCRATCH/tmux" -f /dev/null) typed wanted
    at_end "${terminal[@]}" kill-server
    touch unique-file.sh
    "${terminal[@]}" new-session -d -s "${1%% *}" -x 150 -c "$PWD" "HOME=$HOME PATH=$PATH $1"
    "${terminal[@]}" send-keys -t "${1%% *}" "$2; echo set''up" Enter
    eventually 30 shows "$1" setup
    while IFS='|' read -r typed wanted; do
        "${terminal[@]}" send-keys -t "${1%% *}" C-u "$typed" Tab
        eventually 15 shows "$1" "$wanted"
    done <<'END'
hpcgen subm|hpcgen submit
hpcgen profile disc|hpcgen profile discover
hpcgen script cosma-grace|hpcgen script cosma-gracehopper
hpcgen submit vaughan --gpus-per-t|hpcgen submit vaughan --gpus-per-task
hpcgen submit -t 5 vaughan -p arc|vaughan -p arcturus_gpu
hpcgen submit oci --launcher tor|--launcher torchrun
hpcgen check uniq|hpcgen check unique-file.sh
END
    "${terminal[@]}" kill-session -t "${1%% *}"
}

test_bash_completion() { completes 'bash --norc' 'source <(hpcgen completion bash)'; }
test_zsh_completion() { completes 'zsh -f' 'autoload compinit; compinit -u -D; source <(hpcgen completion zsh)'; }
test_fish_completion() { completes 'fish --no-config' 'set fish_autosuggestion_enabled 0; hpcgen completion fish | source'; }
