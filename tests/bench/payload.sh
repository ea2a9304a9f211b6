# shellcheck shell=bash
# The bandwidth test on the CPU, against BabelStream; and the time that it takes to build.

# shellcheck source=tests/lib/timing.sh
. "$TESTS/lib/timing.sh"

test_payload() {
    local size kernel own
    [ -x "${BABELSTREAM-}" ] || skip "BABELSTREAM does not name a build of BabelStream's OpenMP model"
    printf '\nbest GB/s on the CPU: hpcgen / BabelStream\n' >&3
    for size in 134217728 '134217728 --float' 30000001 60000000 200000000; do
        # shellcheck disable=SC2086
        hpcgen submit local @bandwidth -n 20 -s $size >/dev/null 2>&1
        # shellcheck disable=SC2086
        OMP_PLACES=cores OMP_PROC_BIND=spread "$BABELSTREAM" -n 20 -s $size >peer.txt 2>/dev/null
        printf '  %-18s' "$size" >&3
        for kernel in Copy Mul Add Triad Dot; do
            own=$(jq ".devices[0].best.${kernel,,}" bandwidth-*.json)
            awk -v own="$own" -v kernel=$kernel '$1 == kernel { printf "  %s %.0f/%.0f = %.2f", kernel, own, $2 / 1000, own * 1000 / $2 }' peer.txt >&3
        done
        echo >&3 && rm bandwidth-*.json
    done
}

# From the command to the result, with the test already in the cache of builds.
test_payload_time() {
    [ -x "${BABELSTREAM-}" ] || skip "BABELSTREAM does not name a build of BabelStream's OpenMP model"
    export OMP_PLACES=cores OMP_PROC_BIND=spread
    expect 0 hpcgen submit local @bandwidth -s 1 -n 1
    heading 'the whole run on the CPU, against BabelStream'
    compare '100,000,000 elements, 20 iterations' 3 "$BABELSTREAM" -s 100000000 -n 20 :: \
        "$HPCGEN" submit local @bandwidth -s 100000000 -n 20
}

against_empty_source() { # SOURCE COMPILER FLAGS...
    local compiler
    compiler=$(command -v "$2") || return 0
    compare "$2 ${*: -1}" 3 "$compiler" "${@:3}" "empty.${1##*.}" :: "$compiler" "${@:3}" "$ROOT/kernels/$1" -lm
}

test_payload_build() {
    echo 'int main() { return 0; }' | tee empty.c >empty.cpp
    heading 'building the payload, against an empty source'
    against_empty_source cpu.c gcc -O3 -fopenmp -march=native
    against_empty_source gpu.cpp hipcc -O3 -std=c++17 --offload-arch=gfx90a
    against_empty_source gpu.cpp nvcc -O3 -x cu -arch=sm_90
}
