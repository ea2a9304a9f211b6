# shellcheck shell=bash
# @bandwidth and @accept: measures each node, then judges them together. The job script sources it.
# shellcheck source=/dev/null
. "$PAYLOAD/nodes.sh"
case $PAYLOAD_KIND in
cpu) compiler='C compiler' usual_modules=(gcc GCC) ;;
amd) compiler=hipcc usual_modules=(rocm ROCm) ;;
nvidia) compiler=nvcc usual_modules=(cuda CUDA) ;;
*) compiler='hipcc or nvcc' usual_modules=(cuda CUDA rocm ROCm) ;;
esac

no_compiler=127 status=0
binary=$(bash "$PAYLOAD/build.sh" "$@") || status=$?

# A guess at a module's name costs nothing when the job would otherwise end here.
for names in ${PAYLOAD_MODULES:+"$PAYLOAD_MODULES"} "${usual_modules[@]}"; do
    # shellcheck disable=SC2086 # the profile may name several
    if ((status != 0)) && load_module $names >/dev/null 2>&1; then
        status=0
        binary=$(bash "$PAYLOAD/build.sh" "$@") || status=$?
    fi
done
if ((status == no_compiler)); then
    echo "hpcgen: there is no $compiler on ${PAYLOAD_NODE_NAME:-$(uname -n)}, on PATH or in the usual folders; ${PAYLOAD_COMPILER_ADVICE:-load one with --module}" >&2
elif ((status != 0)); then
    echo "hpcgen: no compiler on ${PAYLOAD_NODE_NAME:-$(uname -n)} could build the test; ${PAYLOAD_COMPILER_ADVICE:-load another with --module}" >&2
fi
((status == 0)) || exit 1

list_nodes | while read -r number host; do print_node_failure "$number" "$host" 'it sent nothing'; done >"$PAYLOAD/lines"

# At the job's time limit, what has come so far is still judged.
trap : term
export PAYLOAD_LAUNCH_STATUS=0
hpcgen_run bash "$PAYLOAD/measure.sh" "$@" >>"$PAYLOAD/lines" || PAYLOAD_LAUNCH_STATUS=$?
"$binary" summarise "$PAYLOAD_RESULT" "$@" <"$PAYLOAD/lines"
