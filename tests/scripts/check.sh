# shellcheck shell=bash
# What the script tests share. A test is a function named test_*, and run_tests calls each in the
# order of the file, in a subshell that stops at the first command that fails.

# shellcheck disable=SC2034 # For the tests.
source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# So that the options of the make that started the tests do not reach what they test.
unset MAKEFLAGS MAKELEVEL MFLAGS INSTALL ARCHS ARGS VERBOSE CMAKE_ARGS

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# expect_status STATUS COMMAND...  Leaves both of the command's streams in $output.
expect_status() {
    local status=0
    output=$("${@:2}" 2>&1) || status=$?
    [[ $status -eq $1 ]] || fail "status $status, not $1, from: ${*:2}" "$output"
}

expect_output() {
    [[ $output == *"$1"* ]] || fail "'$1' is not in:" "$output"
}

expect_no_output() {
    [[ $output != *"$1"* ]] || fail "'$1' is in:" "$output"
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "got: $1" "not: $2"
}

expect_file() {
    [[ -s $1 ]] || fail "$1 is missing or empty"
}

# stand_in FILE BODY
stand_in() {
    mkdir -p "$(dirname "$1")"
    rm -f "$1"
    printf '#!/bin/bash\n%s\n' "$2" >"$1"
    chmod 755 "$1"
}

# link_programs FOLDER NAME...
link_programs() {
    mkdir -p "$1"
    for name in "${@:2}"; do
        ln -s "$(command -v "$name")" "$1/$name"
    done
}

# at_a_terminal COMMAND...
at_a_terminal() {
    SHELL=$BASH script --quiet --return --command "${*@Q}" /dev/null </dev/null
}

# The status with which a test skips.
readonly NEEDS_GPU=77

run_tests() {
    local passed=0 failed=0 names name status
    mapfile -t names < <(grep -oE '^test_[a-z0-9_]+' "$0")
    for name in "${names[@]}"; do
        # Not in a condition, where bash would ignore set -e.
        set +e
        (
            set -e
            "$name"
        )
        status=$?
        set -e
        if [[ $status -eq 0 ]]; then
            echo "[PASS] ${name#test_}"
            passed=$((passed + 1))
        elif [[ $status -eq $NEEDS_GPU ]]; then
            echo "[SKIP] ${name#test_}: needs a GPU"
        else
            echo "[FAIL] ${name#test_}"
            failed=$((failed + 1))
        fi
    done
    echo "$passed passed, $failed failed"
    [[ $passed -gt 0 && $failed -eq 0 ]]
}
