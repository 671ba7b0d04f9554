#!/usr/bin/env bash
# build.sh BUILD JOBS TARGET
# Builds a target. In place of a line for every file it shows one, with the progress at a terminal.
# What a compiler has to say gets through.
set -euo pipefail

build=$1 jobs=$2 target=$3
# CMake's make is not a part of the make that called this, and must not inherit its options.
unset MAKEFLAGS MAKELEVEL MFLAGS
command=(cmake --build "$build" --parallel "$jobs" --target "$target")
[[ -z ${VERBOSE:-} ]] || exec "${command[@]}"

condense() {
    local step='^\[ *([0-9]+(%|/[0-9]+))\] ' line erase='' began=''
    local chatter='^(ninja: no work|Built target|Scanning dependencies|Consolidate compiler generated)'
    while IFS= read -r line; do
        if [[ $line =~ $step ]]; then
            [[ $line == *Building\ * || $line == *Linking\ * ]] || continue
            if [[ -t 1 ]]; then
                erase=$'\r\e[K'
                printf '%sBuilding %s: %s ' "$erase" "$target" "${BASH_REMATCH[1]}"
            elif [[ ! $began ]]; then
                echo "Building $target"
            fi
            began=yes
        elif [[ ! $line =~ $chatter ]]; then
            printf '%s%s\n' "$erase" "$line"
        fi
    done
    printf '%s' "$erase"
    [[ ! $began ]] || echo "Building $target took $SECONDS s"
}

"${command[@]}" 2>&1 | condense >&2
