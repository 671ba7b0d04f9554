#!/usr/bin/env bash
# check-structure.sh [ROOT]
# Holds the sources' includes, and the table in CONTRIBUTING.md, to the table in cmake/Modules.cmake.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

declare -A may_include
while read -r folder uses; do
    may_include[$folder]=$uses
done < <(sed -nE 's/^module\((.*)\)$/\1/p' cmake/Modules.cmake)

status=0
fault() {
    echo "$*" >&2
    status=1
}

# Under harness/ each folder is a module. The others hold their modules' groups.
find_module() {
    module=${1%/*}
    module=${module%/include}
    [[ $1 == harness/* ]] || module=${1%%/*}
}

check_include() {
    local file=$1 line=$2 header=$3 own
    find_module "$file"
    own=$module
    find_module "$header"
    if [[ ! -v may_include[$own] ]]; then
        fault "$file: cmake/Modules.cmake has no line for $own"
    elif [[ $module != "$own" && " ${may_include[$own]} " != *" ${module##*/} "* &&
        " ${may_include[$own]} " != *" ${module##*/}/${header##*/} "* ]]; then
        fault "$file:$line: $own may not include $header; see cmake/Modules.cmake"
    fi
}

includes=$(grep -rnE '^ *# *include *("|<(bench|harness|kernels|tests)/)' bench harness kernels --exclude=warpgauge.cuh |
    sed -E 's/: *# *include *["<]([^">]*)[">].*/:\1/')
while IFS=: read -r file line header; do
    check_include "$file" "$line" "$header"
done <<<"$includes"

# A C file and its header count as one file.
sed -E 's/(\.[ch])?:[0-9]+:/ /; s/\.h$//' <<<"$includes" | tsort >/dev/null ||
    fault "the files above include one another in a circle"

# A row is | `harness/suite/gpu/` | what it holds | `base`, `model` |.
declare -A documented
while IFS='|' read -r _ folder _ uses _; do
    folder=${folder//[\` ]/}
    documented[${folder%/}]=$(tr -d '`,' <<<"$uses" | xargs)
done < <(grep -E '^\| `(bench|harness|kernels)/' CONTRIBUTING.md)

for folder in "${!may_include[@]}"; do
    [[ ${documented[$folder]-none} == "${may_include[$folder]}" ]] ||
        fault "CONTRIBUTING.md needs a row for $folder/ that may include: ${may_include[$folder]:-nothing}"
done
for folder in "${!documented[@]}"; do
    [[ -v may_include[$folder] ]] || fault "CONTRIBUTING.md has a row for $folder/, which is no module"
done
exit "$status"
