#!/usr/bin/env bash
# test.sh BUILD JOBS
# Runs the tests, then gives the reasons for those that skipped, which CTest keeps to its log.
set -euo pipefail
cd "$1"

ctest --output-on-failure --parallel "$2"
sed -nE 's/^\[SKIP\] [^ ]+ //p' Testing/Temporary/LastTest.log | sort | uniq -c |
    sed -E 's/^ *([0-9]+) /Skipped \1: /'
