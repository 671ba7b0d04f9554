#!/usr/bin/env bash
# packages.sh build|bench|plots|test|lint
# Installs the Debian or Ubuntu packages that a goal lacks: directly as root, through sudo at a
# terminal. Otherwise, or with INSTALL=no, it prints the line to run. It fails only if the goal
# cannot do without them.
set -euo pipefail

goal=$1

has() {
    case $1 in
    build-essential) command -v cc && command -v c++ ;;
    gnuplot-nox) command -v gnuplot ;;
    libcsv-dev) cc -E -include csv.h -x c /dev/null ;;
    libcriterion-dev) cc -E -include criterion/criterion.h -x c /dev/null ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

lacking() {
    for package in "$@"; do
        has "$package" || echo "$package"
    done
}

needed=(build-essential cmake)
wanted=()
case $goal in
bench) wanted=(libcsv-dev gnuplot-nox) ;;
plots) needed+=(libcsv-dev gnuplot-nox) ;;
test) needed+=(libcsv-dev gnuplot-nox libcriterion-dev) ;;
lint) needed+=(libcsv-dev libcriterion-dev clang-format clang-tidy shellcheck) ;;
esac

mapfile -t missing < <(lacking "${needed[@]}" "${wanted[@]}")
[[ ${#missing[@]} -gt 0 ]] || exit 0

as_root=()
[[ $(id -u) -eq 0 ]] || as_root=(sudo)

may_install() {
    [[ ${INSTALL:-yes} != no ]] && command -v apt-get >/dev/null &&
        { [[ ${#as_root[@]} -eq 0 ]] || { [[ -t 0 ]] && command -v sudo >/dev/null; }; }
}

if may_install; then
    echo "Installing ${missing[*]} (INSTALL=no prevents this)" >&2
    # A source that cannot be reached must not keep the others from being used.
    "${as_root[@]}" apt-get update -qq >&2 || true
    if "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2; then
        exit 0
    fi
fi

echo "Missing: ${missing[*]}. To install them, run:" >&2
echo "  ${as_root[*]}${as_root[*]:+ }apt-get install ${missing[*]}" >&2
[[ -z $(lacking "${needed[@]}") ]] || exit 1
echo "Measuring goes on without them; they are only for the figures." >&2
