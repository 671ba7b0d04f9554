#!/usr/bin/env bash
# configure.sh BUILD [CMAKE_OPTION]...
# Configures every time, so that a new GPU, toolkit or package is noticed, and shows only what
# needs reading.
set -euo pipefail

build=$1
shift
mkdir -p "$build"
log=$build/configure.log
if ! cmake -S "$(dirname "$0")/.." -B "$build" -DCMAKE_TARGET_MESSAGES=OFF --no-warn-unused-cli "$@" >"$log"; then
    cat "$log" >&2
    exit 1
fi
sed -n 's/^-- warpgauge: //p' "$log" >&2
