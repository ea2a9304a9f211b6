# shellcheck shell=bash
# A real Kubernetes of two nodes, for the file of tests that sources this.

# The cluster lives in namespaces of its own, so that file runs again inside them.
if [ -z "${KUBE_SANDBOX-}" ]; then
    "$TESTS/sandbox/kube-sandbox" bash "$TESTS/lib/file.sh" "$1" 2>"$SCRATCH/no-cluster"
    status=$?
    if [ $status != 77 ]; then
        cat "$SCRATCH/no-cluster"
        rm -rf "$SCRATCH"
        exit $status
    fi
fi

# The model's nodes are as small as this machine. Each test has a kubeconfig and a namespace of its own.
use_cluster() {
    [ -n "${KUBE_SANDBOX-}" ] || skip "$(<"$SCRATCH/no-cluster")"
    user_file small.yaml <<<'{extends: oke, image: "local/host:1", cores: 2, reserved_cores: 0, threads_per_core: 1,
        memory: 2G, sure_memory: 1G, default_cpus_per_gpu: 1}'
    cp "$KUBECONFIG" "$HOME/kubeconfig" && export KUBECONFIG=$HOME/kubeconfig

    NAMESPACE=test-$RANDOM
    kubectl create namespace "$NAMESPACE" >/dev/null
    kubectl config set-context --current --namespace="$NAMESPACE" >/dev/null
    eventually 30 kubectl get serviceaccount default &>/dev/null
}
