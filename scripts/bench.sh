#!/usr/bin/env bash
# bench.sh BUILD [RUN_OPTION]...
# Measures, then draws what was measured. With no GPU it says so and draws the recorded runs.
set -euo pipefail

build=$1
shift
program=$build/warpgauge
draw=$(dirname "$0")/draw.sh

nothing_measured() {
    echo "Nothing was measured: $1. The figures show the recorded runs, not this machine." >&2
    "$draw" "$build" --if-possible results/h100 results/h200
    exit
}

# Only a build that has CUDA can list the experiments.
if ! "$program" list >/dev/null 2>&1; then
    if nvidia-smi -L >/dev/null 2>&1; then
        echo "This machine has a GPU but no nvcc: install the CUDA Toolkit, or set CUDA_HOME." >&2
        exit 1
    fi
    nothing_measured "this machine has no NVIDIA GPU and no CUDA Toolkit"
fi

list=$build/measured.txt
: >"$list"
status=0
WARPGAUGE_RUN_LIST=$list "$program" run "$@" || status=$?
[[ $status -ne 3 ]] || nothing_measured "no NVIDIA GPU was found"

mapfile -d '' -t runs <"$list"
if [[ $status -le 1 && ${#runs[@]} -gt 0 ]]; then
    "$draw" "$build" --if-possible "${runs[@]}"
fi
exit "$status"
