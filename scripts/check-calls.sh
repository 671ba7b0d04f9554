#!/usr/bin/env bash
# check-calls.sh LIBRARY...
# Fails if the files of these static libraries use one another in a circle. Includes do not show
# that where several files share a header.
set -euo pipefail

nm --print-file-name --extern-only --portability "$@" | awk -F ']: ' '
    { split($2, symbol, " "); sub(/.*\//, "", $1); file = $1 "]" }
    symbol[2] == "U" { users[symbol[1]] = users[symbol[1]] " " file }
    symbol[2] ~ /^[BDRT]$/ { home[symbol[1]] = file }
    END {
        for (name in home)
            for (i = split(users[name], each, " "); i > 0; i--)
                print each[i], home[name]
    }' | tsort >/dev/null
