#!/usr/bin/env bash
# lint.sh BUILD     checks all code, tests too
# lint.sh --format  rewrites it in the project's format
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t sources < <(find bench examples harness kernels tests -type f -regextype posix-extended \
    -regex '.*\.(c|h|cpp|cu|cuh)' | sort)
if [[ $1 == --format ]]; then
    clang-format -i "${sources[@]}"
    exit
fi

# Every check runs, so that one pass shows all findings.
status=0
clang-format --dry-run --Werror "${sources[@]}" || status=1
find .ci scripts tests -type f \( -name '*.sh' -o -name '*.sbatch' -o -name '*.bash' -o -name run \) \
    -exec shellcheck --external-sources {} + || status=1

scripts/check-structure.sh || status=1
scripts/tidy.sh "$1" || status=1
exit "$status"
