# shellcheck shell=bash
# submit, status and logs, against kubectl.

# shellcheck source=tests/lib/kubernetes.sh
. "$TESTS/lib/kubernetes.sh"
# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

compare_status() { # LABEL
    compare "status of $1, against kubectl get" 9 "$(command -v kubectl)" get jobs,pods :: "$HPCGEN" status
}

compare_logs() { # LINES
    local id
    id=$(hpcgen submit small -G 0 --wait --run "seq $1" 2>/dev/null)
    compare_rounds "first logs of $1 lines, against kubectl logs" 9 first_logs_round "$id"
}

first_logs_round() { # ID
    rm -r "$1.out" "$HOME"/.local/state/hpcgen/kept/*.logs
    timer 1 "$(command -v kubectl)" logs "job/$1" :: "$HPCGEN" logs "$1"
}

test_kubernetes() {
    use_cluster
    # No node has this name, so the pods wait and cost the machine nothing.
    local waiting=(small -w nowhere)
    local create=("$(command -v kubectl)" create -f)
    hpcgen script "${waiting[@]}" true >job.yaml 2>/dev/null
    hpcgen script "${waiting[@]}" -a 1-1000%1 true >array.yaml 2>/dev/null

    heading 'on Kubernetes'
    compare_logs 10
    compare_logs 100000

    hpcgen submit "${waiting[@]}" true &>/dev/null
    compare_status 'a few Jobs'
    compare 'submit, against kubectl create' 9 "${create[@]}" job.yaml :: "$HPCGEN" submit "${waiting[@]}" true

    for _ in {1..200}; do hpcgen submit "${waiting[@]}" true &>/dev/null; done
    compare_status 'over 200 Jobs'
    compare 'an array of 1,000, against kubectl create' 9 "${create[@]}" array.yaml :: \
        "$HPCGEN" submit "${waiting[@]}" -a 1-1000%1 true
}
