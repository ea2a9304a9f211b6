# shellcheck shell=bash disable=SC2154,SC2016
# --sync, through a real sshd and rsync.

# shellcheck source=tests/lib/laptop.sh
. "$TESTS/lib/laptop.sh"

# Syncs for a job that never starts, and leaves the remote folder in $far.
sync_only() {
    expect 0 hpcgen submit oci --sync --begin tomorrow "$@" true
    far=$(hpcgen status last --json | jq -r '.. | .folder? // empty' | head -n 1)
    hpcgen cancel last 2>/dev/null
}

test_sends_what_git_would() {
    slow
    laptop oci
    git init -q . && git init -q inner
    mkdir build src
    printf '*.o\n!keep.o\n/build/\n' >.gitignore
    echo 'secret' >.git/info/exclude && echo '*.tmp' >inner/.gitignore
    touch a.o keep.o tracked.o secret build/x src/main.c src/build inner/{a.o,b.tmp}
    ln -s src/main.c link
    git add -f tracked.o
    sync_only
    same "$(files_in "$far")" '.gitignore inner/.gitignore inner/a.o keep.o link src/build src/main.c tracked.o'
    same "$(readlink "$far/link")" src/main.c

    rm -rf .git inner secret
    sync_only
    has "$err" 'nothing to send' 'removed on the cluster too: inner/.gitignore and inner/a.o'
    same "$(files_in "$far")" '.gitignore keep.o link src/build src/main.c tracked.o'
    [ ! -e "$far/inner" ] || fail 'the deleted folder is still there'
    same "$(logins)" 1
}

test_never_loses_what_a_job_wrote() {
    laptop oci
    mkdir folder data
    for name in edited deleted changed both run folder/file; do echo old >$name; done
    sync_only
    for name in made deleted changed both; do echo 'by the job' >"$far/$name"; done
    mkdir "$FAR_HOME/scratch" && ln -s "$FAR_HOME/scratch" "$far/data"

    for name in edited made both data/input; do echo new >$name; done
    expect 1 hpcgen submit oci --sync true && has "$err" 'both, made and data changed both here and in login:' 'ssh login rm'
    same "$(cat "$far/edited" "$far/both")" $'old\nby the job'

    rm -r "$far"/{both,data} made deleted folder
    echo new >folder
    chmod +x run
    touch -d 2001-01-01 edited
    sync_only
    has "$err" 'that version and not yours: changed' 'a job or a build changed them: deleted'
    same "$(cd "$far" && cat edited both folder data/input | uniq)" new
    same "$(cd "$far" && cat made deleted changed | uniq)" 'by the job'
    [ -x "$far/run" ] || fail 'the mode was not sent'
    [ "$far/edited" -nt "$far/made" ] || fail 'make would pass the edit over'
}

test_what_was_fetched_does_not_go_back() {
    laptop oci
    touch source
    expect 0 hpcgen submit oci --sync --wait -o log --run 'echo built | tee prog >settings; mkdir .hpcgen-claims; touch .hpcgen-claims/1'
    expect 0 hpcgen fetch last && same "$out" $'log\nprog\nsettings'
    far=$(status_of last .folder)

    rm "$far/prog" && touch .hpcgen-table-1
    sync_only && has "$err" 'nothing to send'

    echo edited >settings
    expect 1 hpcgen submit oci --sync true && has "$err" 'settings changed both here and in'
    rm "$far/settings"
    sync_only
    same "$(files_in "$far") $(<"$far/settings")" '.hpcgen-claims/1 log settings source edited'
}

test_a_stale_program_from_here_is_rebuilt_there() {
    laptop oci
    printf 'sim: main.sh\n\tinstall main.sh sim\n' >Makefile
    local version
    for version in 1 2; do
        echo "echo $version" >main.sh
        install /bin/false sim && echo $version >>sim && touch -d '1 hour ago' sim
        sync_only && has "$err" 'sent as they are: sim'
        expect 1 make -q -C "$far"
    done

    # This edit was made before the build there, and arrives after it.
    echo 'echo 3' >main.sh && touch -d '1 minute ago' main.sh
    touch "$far/built" && sleep 0.1
    sync_only
    [ "$far/main.sh" -nt "$far/built" ] || fail 'make would pass the edit over'
}

test_ignored_input_is_sent_when_it_is_named() {
    laptop oci
    mkdir -p data/deep && echo 1 >data/deep/x && echo data >.gitignore
    expect 0 hpcgen submit oci --sync --begin tomorrow cat ./data/deep/x
    has "$err" 'the job will not find data/deep/x'
    expect 0 hpcgen cancel last

    sync_only --copy data/
    expect 0 hpcgen submit oci --sync --wait cat data/deep/x && did_not_warn 'will not find'
}

test_changes_nothing_under_a_live_job() {
    laptop oci
    echo one | tee input >other
    expect 0 hpcgen submit oci --sync --begin tomorrow true
    local first=$out
    touch input new
    expect 0 hpcgen submit oci --sync --begin tomorrow true && has "$err" "adding new to the folder of the unfinished job $first"
    echo two >input && rm other
    expect 1 hpcgen submit oci --sync true && has "$err" "would change input and other under the unfinished jobs $first and"
    same "$(cat "$FAR_HOME"/hpcgen-projects/*/{input,other})" $'one\none'
    expect 1 hpcgen submit oci --sync --force true
    sync_only --sync-anyway && has "$err" '--sync-anyway: changing input and other'
    same "$(<"$far/input")" two
    expect 0 hpcgen cancel "$first" $((first + 1))
}

test_keeps_projects_and_laptops_apart() {
    laptop oci
    mkdir -p {a,b}/'my 100%' && echo a >'a/my 100%/who' && echo b >'b/my 100%/who'
    cd a/my* && sync_only
    cd ../../b/my* && sync_only
    echo 'other laptop' >./who
    XDG_STATE_HOME=$HOME/other sync_only
    same "$(sort "$FAR_HOME"/hpcgen-projects/my_100_-*/who | xargs)" 'a b other laptop'

    sync_only -D "$FAR_HOME/scratch"
    has "$far" "$FAR_HOME/scratch/hpcgen-projects/my_100_-"
    lacks "$(cat "$HOME"/.local/state/hpcgen/kept/*.sh)" scratch
    lacks "$(hpcgen script oci --sync -D /scratch true)" scratch
}

test_takes_odd_names() {
    laptop oci
    local name
    for name in "${ODD_NAMES[@]}"; do echo one >"./$name"; done
    sync_only
    diff -r . "$far"
    for name in "${ODD_NAMES[@]}"; do echo two >"./$name"; done
    sync_only && has "$err" "sent ${#ODD_NAMES[@]} files"
    diff -r . "$far"
    rm ./* && touch last
    sync_only
    same "$(files_in "$far")" last
}

test_goes_on_after_a_broken_transfer() {
    laptop oci
    echo one | tee a b >c
    program broken/rsync "$(command -v rsync) \"\$@\"; echo 'connection lost' >&2; exit 12"
    echo broken >.gitignore
    PATH=$PWD/broken:$PATH expect 3 hpcgen submit oci --sync true && has "$err" 'connection lost'
    rm c && echo edited >a
    sync_only && has "$err" 'sent 1 file'
    echo two >a && rm b
    sync_only -D "$far"
    same "$(files_in "$far") $(<"$far/a")" '.gitignore a c two'
}

test_without_git() {
    laptop oci
    local name
    mkdir "$HOME/few" .git && touch file .git/HEAD
    for name in hpcgen ssh rsync bash cat find; do ln -s "$(command -v $name)" "$HOME/few"; done
    expect 0 env PATH="$HOME/few" hpcgen submit oci --sync true && has "$err" 'sent 1 file'
    touch .gitignore
    expect 2 env PATH="$HOME/few" hpcgen submit oci --sync true && has "$err" 'needs git to read .gitignore'
    rm "$HOME/few/rsync"
    expect 2 env PATH="$HOME/few" hpcgen submit oci --sync true && has "$err" 'needs rsync'
}

test_refuses_what_cannot_be_meant() {
    need rsync
    expect 2 hpcgen submit oci --sync true && has "$err" '--sync needs --ssh'
    expect 2 hpcgen script oci --sync true && has "$err" '--sync needs --ssh'
    expect 2 hpcgen script oci --ssh login --sync -a 1-2 -D 'x{index}' true && has "$err" 'all members share it'
    expect 2 hpcgen submit local --sync true && has "$err" '--sync needs --ssh'
    program "$HOME/bin/ssh" 'exit 255'
    PATH=$HOME/bin:$PATH
    expect 2 hpcgen submit oci --ssh login --sync --copy /dev/null true && has "$err" 'inside this folder'
    expect 2 hpcgen submit oci --ssh login --sync true && has "$err" 'no file to send'
    cd && expect 2 hpcgen submit oci --ssh login --sync true && has "$err" 'all of your home'
}
