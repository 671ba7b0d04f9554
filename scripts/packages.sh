#!/usr/bin/env bash
# packages.sh build|bench|plots|test|browser|lint|package|slurm
# Installs the Debian or Ubuntu packages that a goal lacks: directly as root, through sudo at a
# terminal. Otherwise, or with INSTALL=no, it prints the line to run. It fails only if the goal
# cannot do without them.
set -euo pipefail

needed=(build-essential cmake)
wanted=()
analysis=(libcsv-dev gnuplot-nox)
case $1 in
build) ;;
bench) wanted=("${analysis[@]}") ;;
plots) needed+=("${analysis[@]}") ;;
test) needed+=("${analysis[@]}" libcriterion-dev) ;;
browser) needed+=("${analysis[@]}" chromium chromium-driver python3-selenium) ;;
lint) needed+=(libcsv-dev libcriterion-dev clang-format clang-tidy jq shellcheck) ;;
package)
    needed+=("${analysis[@]}")
    # Only a .deb needs these, and only a machine with dpkg makes one.
    ! command -v dpkg >/dev/null || needed+=(dpkg-dev file)
    ;;
slurm) needed+=(libcsv-dev slurmctld slurmd slurm-client munge iproute2) ;;
*)
    echo "packages.sh knows no goal '$1'" >&2
    exit 2
    ;;
esac

# By what a package brings, since a module or a home folder may bring it too.
has() {
    case $1 in
    build-essential) command -v cc && command -v c++ ;;
    gnuplot-nox) command -v gnuplot ;;
    libcsv-dev) cc -E -include csv.h -x c /dev/null ;;
    libcriterion-dev) cc -E -include criterion/criterion.h -x c /dev/null ;;
    chromium-driver) command -v chromedriver ;;
    python3-selenium) /usr/bin/python3 -c 'import selenium' ;;
    dpkg-dev) command -v dpkg-shlibdeps ;;
    slurm-client) command -v sbatch ;;
    iproute2) command -v ip ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

lacking() {
    for package in "$@"; do
        has "$package" || echo "$package"
    done
}

find_missing() {
    mapfile -t missing < <(lacking "${needed[@]}" "${wanted[@]}")
    mapfile -t essential < <(lacking "${needed[@]}")
    [[ ${#missing[@]} -gt 0 ]] || exit 0
}

as_root=()
[[ $(id -u) -eq 0 ]] || as_root=(sudo)

may_install() {
    [[ ${INSTALL:-yes} != no ]] && command -v apt-get >/dev/null &&
        { [[ ${#as_root[@]} -eq 0 ]] || { [[ -t 0 ]] && command -v sudo >/dev/null; }; }
}

# One command, so that sudo asks once. Neither a source that cannot be reached nor a package that is
# only wanted may keep the essential ones out. apt-get's errors are shown, and its chatter is not.
install_missing() {
    local install='apt-get install -y -qq --no-install-recommends' steps
    steps="apt-get update -qq; $install ${missing[*]}"
    [[ ${#essential[@]} -eq 0 || ${essential[*]} == "${missing[*]}" ]] || steps+=" || $install ${essential[*]}"
    "${as_root[@]}" sh -c "export DEBIAN_FRONTEND=noninteractive; $steps" >/dev/null
}

find_missing
if may_install; then
    echo "Installing ${missing[*]} (INSTALL=no prevents this)" >&2
    install_missing || true
    find_missing
fi

if command -v apt-get >/dev/null; then
    sudo=${as_root[*]:+sudo }
    echo "Missing: ${missing[*]}. To install, run:" >&2
    echo "  ${sudo}apt-get update && ${sudo}apt-get install ${missing[*]}" >&2
else
    echo "Missing, by Debian's names: ${missing[*]}. Install this system's equivalents, or load their modules." >&2
fi
[[ ${#essential[@]} -eq 0 ]] || exit 1
echo "Measuring goes on: only the figures and the report need these." >&2
