#!/usr/bin/env bash
# configure.sh BUILD [CMAKE_OPTION]...
# Configures every time, so that a new GPU or package is noticed, and shows only what needs reading.
set -euo pipefail

build=$1
shift
mkdir -p "$build"
log=$build/configure.log
if cmake -S "$(dirname "$0")/.." -B "$build" "$@" >"$log"; then
    sed -n 's/^-- warpgauge: //p' "$log" >&2
    exit 0
fi

echo "Configuring failed; its steps are in $log" >&2
# For a compiler that did not work CMake caches no options, and would later build unoptimised.
if [[ ! -e $build/cmake_install.cmake ]]; then
    rm -rf "$build/CMakeCache.txt" "$build"/CMakeFiles/[0-9]*
fi
exit 1
