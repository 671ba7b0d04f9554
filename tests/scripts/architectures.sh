#!/usr/bin/env bash
# The choice of architectures, with stand-ins for nvcc and nvidia-smi.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

stand_in "$scratch/nvcc" 'printf "sm_%s\n" 35 61 75 86 90 120 100'
all='sm_61 sm_75 sm_86 sm_90 sm_100 sm_120'

cards() {
    stand_in "$scratch/bin/nvidia-smi" "printf '%s\n' $*"
}

choose() {
    PATH=$scratch/bin:$PATH cmake -DCMAKE_CUDA_COMPILER="$scratch/nvcc" -DWARPGAUGE_ARCHS="$1" \
        -P "$source_folder/cmake/Architectures.cmake"
}

# expect_chosen ARCHS NAMES
expect_chosen() {
    expect_status 0 choose "$1"
    expect_equal "${output##*Kernels are for }" "$2"
}

test_each_kind_of_card_in_the_machine_is_built_for_once() {
    cards 12.0 8.6 8.6
    expect_chosen '' 'sm_86 sm_120'
}

test_with_no_driver_or_no_answer_everything_from_maxwell_on_is_built_for() {
    stand_in "$scratch/bin/nvidia-smi" 'echo "NVML library version: 575.5"; exit 18'
    expect_chosen '' "$all"
    cards "'[N/A]'"
    expect_chosen '' "$all"
}

test_a_card_newer_than_the_toolkit_gets_the_nearest_older_code() {
    cards 13.0
    expect_chosen '' sm_120
    expect_output "does not know the GPU's sm_130"
}

test_a_card_older_than_the_toolkit_is_named() {
    cards 5.2 9.0
    expect_chosen '' sm_90
    expect_output "cannot build for the GPU's sm_52"
}

test_archs_overrides_the_cards() {
    cards 9.0
    expect_chosen all "$all"
    for archs in '100 75' '75;100' sm_75,sm_100 '7.5 10.0'; do
        expect_chosen "$archs" 'sm_75 sm_100'
    done
}

test_an_unknown_architecture_is_refused_by_name() {
    for archs in 91 hopper; do
        expect_status 1 choose "90 $archs"
        expect_output "'$archs'"
    done
}

run_tests
