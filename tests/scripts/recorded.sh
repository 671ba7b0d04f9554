#!/usr/bin/env bash
# Whoever cites a recorded run must be able to check out the code that made it.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"
cd "$source_folder"

[[ -e .git && $(git rev-parse --is-shallow-repository) == false ]] ||
    fail "recorded: needs a clone with its history"

test_each_recorded_run_names_a_commit_of_this_history() {
    for run in results/h100 results/h200; do
        commit=$(sed -nE 's/^commit,([^\r]*)\r?$/\1/p' "$run/run.csv")
        if [[ ! $commit =~ ^[0-9a-f]+$ ]] || ! git merge-base --is-ancestor "$commit" HEAD; then
            fail "$run was made by '$commit', which is no commit of this branch"
        fi
    done
}

run_tests
