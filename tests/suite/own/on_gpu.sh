#!/usr/bin/env bash
# on_gpu.sh WARPGAUGE
# `run FILE.cu` with the real nvcc: the examples compile and list anywhere, and are measured if there
# is a GPU.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/../../scripts/check.sh"

warpgauge=$(realpath "$1")
mine=$source_folder/tests/suite/own/on_gpu.cu
strict=(-Werror=all-warnings -Xcompiler '-Wall,-Wextra,-Werror')
export XDG_CACHE_HOME=$scratch/cache
BASH_ARGV0=$(realpath "$0")
cd "$scratch"

has_gpu() {
    "$warpgauge" devices &>/dev/null
}

test_the_examples_compile() {
    for example in "$source_folder"/examples/own/*.cu; do
        expect_status 0 "$warpgauge" run "$example" --dry-run -- "${strict[@]}"
        expect_output 'points; nothing was measured'
    done
}

test_the_examples_are_right() {
    has_gpu || exit "$NEEDS_GPU"
    for example in "$source_folder"/examples/own/*.cu; do
        expect_status 0 "$warpgauge" run "$example" -- "${strict[@]}"
        expect_no_output compiling
        expect_no_output unverified
        expect_output 'The best point'
    done
}

test_a_path_is_never_run_as_a_command() {
    # shellcheck disable=SC2016
    local name='a $(touch ran), `touch ran`.cu'
    cp "$source_folder/examples/own/scale.cu" "$name"
    expect_status 0 "$warpgauge" list "$name"
    expect_output threads
    [[ ! -e ran ]] || fail "the name was run"
}

test_a_library_that_was_not_named_is_a_compile_error() {
    printf '#include <warpgauge.cuh>\nvoid absent();\nWARPGAUGE(a) { trial.time(absent); }\n' >lacks.cu
    expect_status 1 "$warpgauge" list lacks.cu
    expect_output absent
    expect_output 'go after --'
}

test_only_work_that_the_timed_stream_orders_gets_a_time() {
    has_gpu || exit "$NEEDS_GPU"
    expect_status 1 "$warpgauge" run "$mine" streams least in_place product --out streams -- -lcublas
    expect_equal "$(grep ,ok, streams/streams.csv | cut -d, -f1 | xargs)" 'given default blocking joined waiting'
    expect_equal "$(grep -c 'apart,failed,.*another stream' streams/streams.csv)" 2
    expect_equal "$(grep -c 'failed,.*nothing ran' streams/streams.csv)" 2
    expect_equal "$(cat streams/{least,in_place,product}.csv | grep ,failed,)" ''
    expect_equal "$(cat streams/{least,in_place,product}.csv | grep -c ,ok,)" 5
}

test_a_fault_and_a_kernel_that_takes_too_long_lose_no_point() {
    has_gpu || exit "$NEEDS_GPU"
    expect_status 1 "$warpgauge" run "$mine" mistakes --out fault -- -lcublas
    expect_output 'element 1234567 is 0'
    expect_output 'mistakes fault ended the run'
    expect_status 0 grep -q 'refused,failed,.*invalid' fault/mistakes.csv
    expect_status 1 "$warpgauge" run "$mine" mistakes --variant none --variant too-long --time-limit 0.5s --out long -- -lcublas
    expect_output 'raise --time-limit'
    expect_equal "$(cat {fault,long}/mistakes.csv | grep -c ^none,ok,)" 2
}

run_tests
