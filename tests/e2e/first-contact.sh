# shellcheck shell=bash disable=SC2154,SC2016
# What a newcomer meets first: the listings, and the hints after a natural mistake.

test_bare_hpcgen_shows_three_examples() {
    expect 2 hpcgen && same "$(grep -c '^  hpcgen ' <<<"$err")" 3
}

test_a_guessed_command_points_to_the_right_one() {
    expect 2 hpcgen list && has "$err" 'hpcgen status' 'hpcgen sites' && lacks "$err" fit
    expect 2 hpcgen run && has "$err" 'hpcgen submit'
    expect 2 hpcgen submit && has "$err" 'hpcgen help submit'
}

test_sites_fit_one_screen() {
    expect 0 hpcgen sites && has "$out" cosma corona
    (($(wc -l <<<"$out") <= 23 && $(wc -L <<<"$out") <= 80)) || fail "it is larger than 80 by 24: $out"
    expect 0 hpcgen sites cosma && has "$out" cosma-mi300x cosma8 '8 MI300X' && lacks "$out" corona
    same "$(hpcgen sites cosma --json)" "$(hpcgen sites --json | jq 'map(select(.name == "cosma"))')"
    expect 2 hpcgen sites cosmo && has "$err" "did you mean 'cosma'"
}

test_fit_sums_up_what_does_not_fit() {
    local request=(-G 4 --gpu-mem 80G -t 12h) misfits
    misfits=$(hpcgen fit "${request[@]}" --json | jq 'map(select(.fits | not)) | length')
    expect 0 hpcgen fit "${request[@]}" && has "$out" cosma-mi300x "$misfits cannot" 'has no GPUs' && lacks "$out" cosma7
    same "$(awk '/^  --/ { sum += $3 } END { print sum }' <<<"$out")" "$misfits"
    has "${out#*wice-gpu_h100}" cosma8-draper
    expect 0 hpcgen fit "${request[@]}" --all && has "$(grep ' cosma7 ' <<<"$out")" 'has no GPUs'
    LCSCHEDCLUSTER=corona expect 0 hpcgen fit -G 1 && has "$(sed -n 2p <<<"$out")" corona-
}

test_show_speaks_in_words() {
    local target all
    all=$(for target in $(hpcgen sites --json | jq -r '.[].partitions[].target'); do hpcgen show "$target"; done)
    has "$all" 'Longest job' 'every job gets whole nodes'
    is_empty "$(grep -E '^  [A-Za-z]+_[a-z_]+  |  true( \[.*)?$' <<<"$all" || true)"
    expect 0 hpcgen show cosma8 && has "$out" 'For a job with srun as its launcher and several tasks' '--without no-srun'
}

test_wrap_points_to_run() {
    expect 2 hpcgen submit oci --wrap 'echo x' && has "$err" "--run 'TEXT'"
}

test_sbatchs_options_work_or_name_the_way() {
    local option
    for option in --gpus --gpus-per-node --gpus-per-task; do
        same "$(hpcgen script oci $option mi300x:2 x)" "$(hpcgen script oci $option 2 --gpu-type mi300x x)"
    done
    expect 1 hpcgen script oci -G a100:2 x && has "$err" '--gpu-type a100'
    expect 2 hpcgen script oci -G mi300x:two x && has "$err" "'mi300x:two' is not a whole number"
    expect 2 hpcgen submit oci --test-only x && has "$err" 'hpcgen submit --dry-run'
    expect 2 hpcgen script oci -N 2-4 x && has "$err" 'one size' '--nodes 2'
    expect 2 hpcgen script oci --mem 90% x && has "$err" '0 asks for all'
    expect 1 hpcgen script oci -p foo x && has "$err" "no partition 'foo'; it has compute"
    expect 2 hpcgen script lumi-foo x && has "$err" "'hpcgen sites lumi' lists its partitions"
    expect 2 hpcgen script lumi-smal x && has "$err" "did you mean 'lumi-small'"
}

test_unknown_option_of_sbatch_is_not_taken_for_a_slip() {
    expect 2 hpcgen script oci --export=ALL,A=1 x && has "$err" '--env NAME=VALUE'
    expect 2 hpcgen script oci -H x && has "$err" '--directive=--hold passes it to Slurm'
    expect 2 hpcgen script oci --nice=10 x && has "$err" '--directive=--nice=10 passes'
    expect 2 hpcgen script oci -i in x && has "$err" '--directive=--input=VALUE passes'
    expect 2 hpcgen script oci -b 18:00 x && has "$err" 'write --begin'
    expect 2 hpcgen script oci --mpi=pmix x && has "$err" --launcher-option=--mpi=VALUE
    expect 2 hpcgen script oci --time-min=5 x && has "$err" 'a job script of your own'
    expect 2 hpcgen script oci --part=compute x && has "$err" "did you mean '--partition'"
    expect 2 hpcgen script oci --quiet x && lacks "$err" 'did you mean'
    expect 2 hpcgen cancel '12_[1,5]' && has "$err" 'name each'
}

test_script_on_stdin_is_not_swapped_for_the_bandwidth_test() {
    program job.sh 'echo mine'
    expect 2 hpcgen submit oci --dry-run <job.sh && has "$err" 'add --batch -'
    expect 2 bash -c 'cat job.sh | hpcgen submit oci --dry-run' && has "$err" 'add --batch -'
    expect 0 hpcgen submit oci --dry-run --batch - <job.sh && has "$out" 'echo mine' --job-name=job

    # A loop keeps its list.
    same "$(printf 'oci\ncorona\n' | while read -r site; do
        hpcgen submit "$site" --dry-run &>/dev/null && echo "$site"
    done | xargs)" 'oci corona'
}

test_parsable_and_wait_work_as_in_sbatch() {
    use_model oci
    expect 3 hpcgen submit oci --parsable -W --run 'exit 3'
    same "$out" "$(hpcgen status --json last | jq -r '.[0].id')"
}

test_array_that_ignores_its_index_gets_a_note() {
    use_model oci
    program plain 'echo "$1"'
    program reads 'echo "$SLURM_ARRAY_TASK_ID"'
    expect 0 hpcgen submit oci -a 1-2 ./plain in.dat && has "$err" 'every index runs the same command'
    expect 0 hpcgen submit oci -a 1-2 ./plain 'in{index}.dat' && did_not_warn 'same command'
    expect 0 hpcgen submit oci -a 1-2 ./reads && did_not_warn 'same command'
}

test_a_memory_refusal_explains_its_suggestion() {
    expect 1 hpcgen script oci --mem 9T x && has "$err" 'a node has 2T, but hpcgen counts on 90%' '--mem 1843G'
    expect 1 hpcgen script lumi-small -A project_1 --mem 2T x && has "$err" 'sure to get only 224G' '--mem 224G'
}

test_a_missing_account_gets_short_lines() {
    expect 1 hpcgen script cosma8 x && has "$err" 'give it with -A' 'id -Gn' 'sites: {cosma: {account: NAME}}'
    (($(wc -L <<<"$err") <= 100)) || fail "a line is too long: $err"
}

test_a_wrong_account_says_how_to_find_the_right_one() {
    expect 1 hpcgen script lumi-standard -A mine x && has "$err" 'to find your account' lumi-allocations
    echo '{scheduler: flux, partitions: {main: {accounts: [a, b]}}}' | user_file banks.yaml
    expect 1 hpcgen script banks -A c x && has "$err" 'flux account view-user'
}

test_an_option_after_the_program_gets_a_note() {
    expect 0 hpcgen script oci ./prog in.dat -t 5h --mem=8G -p compute
    has "$err" "'-t 5h --mem=8G -p compute' goes to ./prog" && has "$out" './prog in.dat -t 5h'
    expect 0 hpcgen script --json oci ./prog -t5h && has "$(jq -r '.notes[]' <<<"$out")" 'goes to ./prog'
    expect 1 hpcgen script cosma8 ./prog -A dp004 && has "$err" "'-A dp004' goes to" 'needs one'

    local words
    for words in '-t 1h ./prog -t 5h' '-- ./prog -t 5h' './prog -t 8 -n 100 -c x -o out -p 8080' './prog -t fast --mem' './prog -Ab -t 0.5 -'; do
        # shellcheck disable=SC2086
        expect 0 hpcgen script oci $words && did_not_warn 'goes to'
    done
}

test_a_file_never_takes_the_place_of_a_target() {
    program oci 'echo x'
    expect 0 hpcgen script oci true && has "$err" oci-compute:
    echo '{extends: oci}' | user_file a.b.yaml
    program a.b 'echo x'
    expect 0 hpcgen script a.b true && has "$err" a.b-compute:
    program myjob 'echo x'
    expect 2 hpcgen script myjob && has "$err" 'hpcgen script here ./myjob'
    touch empty.txt
    expect 2 hpcgen submit empty.txt && has "$err" 'unknown target'
    expect 2 hpcgen submit absent.sh && has "$err" 'nor is there a job script'
}
