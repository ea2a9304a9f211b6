# shellcheck shell=bash disable=SC2154,SC2016
# A job that a federation starts on another of its clusters.

test_job_is_followed_on_a_sibling() {
    printf '%s\n' '#Accounts=main' ClusterName=near 'NodeName=near1 CPUs=224 RealMemory=2097152 Gres=gpu:8' \
        'PartitionName=compute Nodes=near1 Default=YES' >near.conf
    sed 's/near/far/g; /^#Accounts/d' near.conf >far.conf
    use_model "$PWD/near.conf"
    at_end "$TESTS/sandbox/slurm-sandbox" stop "$SCRATCH/m-far"
    BESIDE=$MODEL "$TESTS/sandbox/slurm-sandbox" start "$PWD/far.conf" "$SCRATCH/m-far" >/dev/null
    sacctmgr -iQ add federation both clusters=near,far
    eventually 60 bash -c 'scontrol show federation | grep -q "Sibling: *far.*Yes/Yes Synced:Yes"'

    scontrol update PartitionName=compute State=DOWN
    expect 0 hpcgen submit oci --run "echo \$SLURMD_NODENAME >ran; $GATE; exit 4"
    id=$out
    eventually 60 test -s ran
    same "$(<ran)" far1
    same "$(status_of "$id")" running
    touch go
    expect 4 timeout 60 hpcgen wait "$id"

    rm ran go
    expect 0 hpcgen submit oci --run "touch ran; $GATE"
    eventually 60 test -e ran
    expect 0 hpcgen cancel last
    expect 143 timeout 60 hpcgen wait last
}
