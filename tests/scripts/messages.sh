#!/usr/bin/env bash
# What a user sees of a build and of the tests, with stand-ins for cmake and ctest.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

PATH=$scratch/bin:$PATH
build=("$source_folder/scripts/build.sh" "$scratch" 1 warpgauge)

# cmake_prints STATUS LINE...
cmake_prints() {
    printf '%s\n' "${@:2}" >"$scratch/lines"
    stand_in "$scratch/bin/cmake" "cat ${scratch@Q}/lines; exit $1"
}

test_a_failed_build_shows_the_compiler_and_not_the_files() {
    cmake_prints 2 '[  5%] Building C object a.o' '[ 10%] Building C object b.o' 'b.c:1: error: no'
    expect_status 2 "${build[@]}"
    expect_output $'Building warpgauge\nb.c:1: error: no'
    expect_no_output object
    VERBOSE=1 expect_status 2 "${build[@]}"
    expect_output 'object a.o'
}

# Under a make that has a terminal, CMake colours its lines even into a pipe.
test_a_terminal_shows_the_progress_of_make_and_of_ninja() {
    cmake_prints 0 $'[  5%] \e[32mBuilding C object a.o\e[0m' '[7/9] Linking C executable a'
    expect_status 0 at_a_terminal "${build[@]}"
    expect_output 'Building warpgauge: 5%'
    expect_output 'Building warpgauge: 7/9'
}

test_a_build_with_nothing_to_do_is_silent() {
    cmake_prints 0 '[1/1] cd build && cmake -P WriteVersion.cmake' 'ninja: no work to do.' \
        'Scanning dependencies of target core' 'Built target version' '[ 20%] Built target core'
    expect_status 0 "${build[@]}"
    expect_equal "$output" ''
}

test_each_reason_to_skip_is_given_once_and_a_failure_is_kept() {
    mkdir -p "$scratch/Testing/Temporary"
    printf '%s\n' '[SKIP] a::b: needs a GPU: none' '[PASS] a::c: (0.1s)' '[SKIP] a::d: needs a GPU: none' \
        >"$scratch/Testing/Temporary/LastTest.log"
    stand_in "$scratch/bin/ctest" 'exit 0'
    expect_status 0 "$source_folder/scripts/test.sh" "$scratch" 1
    expect_equal "$output" 'Skipped 2: needs a GPU: none'
    stand_in "$scratch/bin/ctest" 'exit 8'
    expect_status 8 "$source_folder/scripts/test.sh" "$scratch" 1
}

run_tests
