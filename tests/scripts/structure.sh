#!/usr/bin/env bash
# structure.sh LIBRARY...
# The project's structure holds, and its checks notice each way of breaking it.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

libraries=("$@")
tree=$scratch/tree
check=("$source_folder/scripts/check-structure.sh" "$tree")

copy_the_tree() {
    rm -rf "$tree"
    mkdir "$tree"
    cp -r "$source_folder"/{bench,cmake,harness,kernels,CONTRIBUTING.md} "$tree"
}

test_the_project_passes() {
    copy_the_tree
    expect_status 0 "${check[@]}"
}

test_an_include_outside_the_table_fails() {
    copy_the_tree
    echo '#include "harness/core/store/run.h"' >>"$tree/harness/core/base/text.c"
    echo '#include <harness/suite/runner/runner.h>' >>"$tree/bench/latency/latency.c"
    expect_status 1 "${check[@]}"
    expect_output 'harness/core/base may not include harness/core/store/run.h'
    expect_output 'bench may not include harness/suite/runner/runner.h'
}

test_a_folder_outside_the_table_fails() {
    copy_the_tree
    mkdir "$tree/harness/stray"
    echo '#include "harness/core/base/text.h"' >"$tree/harness/stray/stray.c"
    expect_status 1 "${check[@]}"
    expect_output 'has no line for harness/stray'
}

test_a_table_that_the_manual_does_not_follow_fails() {
    copy_the_tree
    sed -i 's|^module(harness/core/model base)|module(harness/core/model base store)|' "$tree/cmake/Modules.cmake"
    expect_status 1 "${check[@]}"
    expect_output 'needs a row for harness/core/model/ that may include: base store'
}

test_includes_in_a_circle_fail() {
    copy_the_tree
    echo '#include "harness/core/base/files.h"' >>"$tree/harness/core/base/error.c"
    expect_status 1 "${check[@]}"
    expect_output 'include one another in a circle'
}

test_the_project_has_no_calls_in_a_circle() {
    expect_status 0 "$source_folder/scripts/check-calls.sh" "${libraries[@]}"
}

test_calls_in_a_circle_fail() {
    cd "$scratch"
    echo 'void odd(void); void even(void) { odd(); }' >even.c
    echo 'void even(void); void odd(void) { even(); }' >odd.c
    cc -c even.c odd.c
    ar rc libboth.a even.o odd.o
    expect_status 1 "$source_folder/scripts/check-calls.sh" libboth.a
    expect_output 'libboth.a[odd.o]'
}

run_tests
