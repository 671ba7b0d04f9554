#!/usr/bin/env bash
# scripts/packages.sh on a pretended machine, whose PATH holds only stand-ins.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

# machine USER_ID [INSTALLED_PACKAGE]...
# shellcheck disable=SC2016
machine() {
    export MACHINE
    MACHINE=$(mktemp -d -p "$scratch")
    local bin=$MACHINE/bin
    touch "$MACHINE/calls"
    link_programs "$bin" bash sh ln
    stand_in "$bin/id" "echo $1"
    stand_in "$MACHINE/compiler" '[[ -e $MACHINE/${3##*/} ]]'
    stand_in "$bin/sudo" 'echo sudo >>"$MACHINE/calls"; [[ -z $NOT_A_SUDOER ]] && exec "$@"'
    stand_in "$bin/apt-get" '
        echo "$1" >>"$MACHINE/calls"
        [[ $1 == install ]] || exit "${UPDATE_STATUS:-0}"
        [[ " $* " != *" ${UNAVAILABLE:-none} "* ]] || { echo "E: Unable to locate $UNAVAILABLE" >&2; exit 100; }
        for package in "${@:2}"; do
            case $package in
            -*) continue ;;
            build-essential) files="bin/cc bin/c++" ;;
            cmake) files=bin/cmake ;;
            gnuplot-nox) files=bin/gnuplot ;;
            libcsv-dev) files=csv.h ;;
            libcriterion-dev) files=criterion.h ;;
            esac
            echo "Unpacking $package"
            for file in $files; do ln -s "$MACHINE/compiler" "$MACHINE/$file"; done
        done'
    "$bin/apt-get" install "${@:2}" >/dev/null
    : >"$MACHINE/calls"
}

without_terminal() {
    PATH=$MACHINE/bin "$source_folder/scripts/packages.sh" "$1" </dev/null
}

with_terminal() {
    at_a_terminal env PATH="$MACHINE/bin" "$source_folder/scripts/packages.sh" "$1"
}

expect_calls() {
    expect_equal "$(paste -s -d ' ' "$MACHINE/calls")" "$1"
}

test_a_machine_that_lacks_nothing_is_left_alone() {
    machine 0 build-essential cmake libcsv-dev gnuplot-nox libcriterion-dev
    for goal in build bench plots test; do
        expect_status 0 without_terminal "$goal"
        expect_equal "$output" ''
    done
    expect_calls ''
}

test_root_installs_what_is_lacking_and_says_which() {
    machine 0 build-essential gnuplot-nox
    expect_status 0 without_terminal test
    expect_equal "$output" 'Installing cmake libcsv-dev libcriterion-dev (INSTALL=no prevents this)'
    expect_calls 'update install'
    expect_file "$MACHINE/criterion.h"
}

test_a_user_at_a_terminal_installs_through_sudo() {
    machine 1000
    expect_status 0 with_terminal bench
    expect_output 'Installing build-essential cmake libcsv-dev gnuplot-nox'
    expect_no_output Missing
    expect_calls 'sudo update install'
}

test_a_user_without_a_terminal_gets_the_line_to_run() {
    machine 1000 build-essential cmake libcsv-dev
    expect_status 1 without_terminal test
    expect_output 'sudo apt-get update && sudo apt-get install gnuplot-nox libcriterion-dev'
    expect_calls ''
    PATH=$MACHINE/bin "$BASH" -c "${output##*$'\n'}" >/dev/null
    expect_status 0 without_terminal test
}

test_install_no_holds_for_root_and_at_a_terminal() {
    export INSTALL=no
    machine 0 build-essential
    expect_status 1 without_terminal build
    expect_output '  apt-get update && apt-get install cmake'
    expect_calls ''
    machine 1000 build-essential
    expect_status 1 with_terminal build
    expect_calls ''
}

test_measuring_goes_on_without_libcsv_and_gnuplot_and_plotting_does_not() {
    machine 1000 build-essential cmake
    expect_status 0 without_terminal bench
    expect_output 'apt-get install libcsv-dev gnuplot-nox'
    expect_output 'Measuring goes on'
    expect_status 1 without_terminal plots
}

test_measuring_goes_on_when_sudo_refuses() {
    machine 1000 build-essential cmake
    NOT_A_SUDOER=1 expect_status 0 with_terminal bench
    expect_output 'Measuring goes on'
    expect_calls sudo
}

test_a_source_that_cannot_be_reached_does_not_stop_the_installing() {
    machine 0 build-essential
    UPDATE_STATUS=100 expect_status 0 without_terminal build
    expect_file "$MACHINE/bin/cmake"
}

test_a_package_that_cannot_be_had_does_not_keep_cmake_out() {
    machine 0 build-essential
    UNAVAILABLE=libcsv-dev expect_status 0 without_terminal bench
    expect_output 'E: Unable to locate libcsv-dev'
    expect_output 'Missing: libcsv-dev gnuplot-nox.'
    expect_file "$MACHINE/bin/cmake"
}

test_another_distribution_is_not_told_to_run_apt_get() {
    machine 0 build-essential
    rm "$MACHINE/bin/apt-get"
    expect_status 1 without_terminal build
    expect_output cmake
    expect_no_output apt-get
}

run_tests
