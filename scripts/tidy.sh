#!/usr/bin/env bash
# tidy.sh BUILD
# Runs clang-tidy on the host code. A file is left out if it has passed before with the same text,
# headers, options and checks. TIDY_CACHE names the folder that remembers this.
set -euo pipefail

root=$PWD
build=$(realpath "$1")
passed=${TIDY_CACHE:-$build/tidy-passed}
checks=$(clang-tidy --version | grep version && cat .clang-tidy)
export root build passed checks

# tidy_one FILE FOLDER COMMAND
tidy_one() {
    local inputs key
    inputs=$(cd "$2" && eval "${3%% -o *} -M \"\$1\"" | sed '1s/^[^:]*://; s/\\$//' | xargs sha256sum) || return 1
    # Without the checkout's path, so that another clone gains too.
    inputs="$checks $3 $inputs"
    key=$(sha256sum <<<"${inputs//"$root"/}")
    [[ -e $passed/${key%% *} ]] || clang-tidy --quiet -p "$build" "$1" || return 1
    touch "$passed/${key%% *}"
}
export -f tidy_one

mkdir -p "$passed"
find "$passed" -type f -regextype posix-extended -regex '.*/[0-9a-f]{64}' -mtime +30 -delete
# Kernels are left to nvcc's warnings: clang-tidy cannot parse a toolkit newer than itself.
# shellcheck disable=SC2016
jq --join-output --arg root "$root/" '
    map(select(.file | ltrimstr($root) | test("^(bench|harness|tests)/.*\\.c(pp)?$")))
    | if length == 0 then error("no file to check") else unique_by(.file)[] end
    | .file, .directory, .command | . + "\u0000"' "$build/compile_commands.json" |
    xargs -0 -P "$(nproc)" -n 3 bash -o pipefail -c 'tidy_one "$@"' - 2> >(grep -v 'warnings\? generated' >&2)
