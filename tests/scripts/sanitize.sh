#!/usr/bin/env bash
# What `make test-sanitizers` makes of errors and hangs, with a stand-in for compute-sanitizer.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

export LIMIT_S=2 PATH=$scratch/bin:$PATH
script=("$source_folder/tests/kernels/sanitize/sanitize.sh" "$scratch/warpgauge" first_blocks "$scratch/sass")
stand_in "$scratch/warpgauge" 'printf "experiment\nbanks\n"'
mkdir "$scratch/sass"
echo LDS >"$scratch/sass/banks_chase.sass"

# sanitizer_does FOLDER_PATTERN COMMAND  Each try has a folder, such as memcheck-1. The others pass.
sanitizer_does() {
    stand_in "$scratch/bin/compute-sanitizer" "[[ \${*: -1} == */$1 ]] || exec echo 0 errors
        $2"
}

test_synccheck_is_tried_again_after_a_hang() {
    sanitizer_does synccheck-1 'sleep 100'
    expect_status 0 "${script[@]}"
    expect_output 'synccheck hung'
    expect_output 'synccheck, after'
    expect_output 'racecheck-banks_chase, after'
}

test_synccheck_fails_if_it_always_hangs() {
    sanitizer_does 'synccheck-[0-9]' 'sleep 100'
    expect_status 1 "${script[@]}"
    expect_equal "$(grep -c 'synccheck hung' <<<"$output")" 3
}

test_an_error_is_never_tried_again() {
    for ending in 'exit 1' 'sleep 100'; do
        sanitizer_does synccheck-1 "echo '========= Barrier error detected.'; $ending"
        expect_status 1 "${script[@]}"
        expect_output 'Barrier error detected'
        expect_output 'synccheck failed'
    done
}

test_a_hang_under_memcheck_fails_at_once() {
    sanitizer_does memcheck-1 'sleep 100'
    expect_status 1 "${script[@]}"
    expect_output 'memcheck failed'
}

run_tests
