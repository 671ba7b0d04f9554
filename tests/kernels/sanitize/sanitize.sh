#!/usr/bin/env bash
# sanitize.sh PROGRAM FIRST_BLOCKS_PROGRAM SASS_FOLDER
# Runs the experiments' kernels under compute-sanitizer's memcheck and synccheck, and those that use shared
# memory under racecheck. Needs a GPU.
#   LIMIT_S   after how many seconds a check has hung (600)
set -euo pipefail

program=$1 first_blocks=$2 sass=$3 limit_s=${LIMIT_S:-600}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# check NAME SANITIZER_OPTION... PROGRAM run RUN_OPTION...
#   tries   how often it is started, if it hangs (1)
check() {
    local log=$scratch/$1.log try started
    for ((try = 1; try <= ${tries:-1}; try++)); do
        started=$SECONDS
        # On a gentler signal, warpgauge would wait for the point to end.
        if timeout --signal KILL "$limit_s" compute-sanitizer --error-exitcode 1 "${@:2}" \
            --once --out "$scratch/$1-$try" >"$log" 2>&1; then
            echo "$1, after $SECONDS s: $(tail -n 1 "$log")"
            return
        fi
        cat "$log"
        ((SECONDS - started >= limit_s)) || break
        echo "$1 hung, and was stopped after $limit_s s"
        # An error that was found before the hang must not be tried away.
        ! grep -qE '^=+ .*[Ee]rror detected' "$log" || break
    done
    echo "$1 failed after $SECONDS s"
    touch "$scratch/failed"
}

# The quick sweeps of these leave out some kernels, or some kinds of memory.
in_full=(instructions atomics allocation)

# CUDA 13.0's synccheck hangs in about one launch of a hundred where a few blocks outlast the rest,
# as in placement, even if the kernel is only a loop between two barriers. A hang of our own should
# show in memcheck too, which gets one try.
tries=3 check synccheck --tool synccheck "$program" run --quick
check synccheck-full --tool synccheck "$program" run "${in_full[@]}"
check memcheck --tool memcheck "$program" run --quick &
check memcheck-full --tool memcheck "$program" run "${in_full[@]}" &

# A kernel's name begins with its experiment's, except for the programs of prediction.
mapfile -t kernels < <(grep -rlE '\b(LDS|STS|ATOMS)\b' "$sass" | sed -E 's|.*/||; s|\..*||' | sort -u)
mapfile -t experiments < <("$program" list | awk 'NR > 1 { print length($1), $1 }' | sort -rn | cut -d ' ' -f 2)
for kernel in "${kernels[@]}"; do
    owner=prediction
    for experiment in "${experiments[@]}"; do
        if [[ $kernel == "${experiment//-/_}"* ]]; then
            owner=$experiment
            break
        fi
    done
    case $owner in
    # Its 32 warps of nothing but shared loads would take minutes.
    banks) sweep=(--quick --set warps=2) ;;
    # Its quick sweep has no private counters of floats.
    atomics) sweep=(--quick --set "type=int32,fp32") ;;
    *) sweep=(--quick) ;;
    esac
    # In CUDA 13.0's racecheck a multicast faults if it is not the kernel that is checked.
    [[ $kernel != async_copy_sum ]] || sweep+=(--variant plain --variant cp-async --variant bulk --variant tensor-map)
    check "racecheck-$kernel" --tool racecheck --kernel-name "kns=$kernel" \
        "$first_blocks" run "$owner" "${sweep[@]}" &
done
wait
[[ ! -e $scratch/failed ]]
