#!/usr/bin/env bash
# A file's cached result must not outlive a change to anything that clang-tidy reads.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

command -v jq >/dev/null || fail "tidy: needs jq"
export PATH=$scratch/bin:$PATH TIDY_CACHE=$scratch/passed
tidy=("$source_folder/scripts/tidy.sh" build)
# shellcheck disable=SC2016
stand_in "$scratch/bin/clang-tidy" '[[ $1 != --version ]] || exec echo version 1
    echo checked; ! grep -q fault harness/*'

# enter_checkout NAME [COMPILER_OPTION]
enter_checkout() {
    mkdir -p "$scratch/$1"/{build,harness}
    cd "$scratch/$1"
    echo '#include "a.h"' >harness/a.c
    echo '/* sound */' | tee .clang-tidy >harness/a.h
    local file=$PWD/harness/a.c
    jq -n --arg file "$file" --arg command "cc ${2-} -o a.o -c $file" \
        '[{$file, $command, directory: "/"}]' >build/compile_commands.json
}

expect_checked() {
    expect_status "$1" "${tidy[@]}"
    expect_equal "$output" checked
}

test_another_clone_of_what_has_passed_is_not_checked() {
    enter_checkout first
    expect_checked 0
    enter_checkout second
    expect_status 0 "${tidy[@]}"
    expect_equal "$output" ''
}

test_a_fault_in_a_header_fails_every_time() {
    enter_checkout first
    echo '/* fault */' >harness/a.h
    expect_checked 123
    expect_checked 123
}

test_other_checks_or_options_check_it_again() {
    enter_checkout first
    echo more >>.clang-tidy
    expect_checked 0
    enter_checkout first -DOTHER
    expect_checked 0
}

run_tests
