#!/usr/bin/env bash
# inject.sh WARPGAUGE TESTS_BUILD_FOLDER ARCHITECTURE
# The real injected library under `diagnose`, in programs whose driver and CUPTI are a stand-in.
#   PYTHONS   the interpreters to try, with spaces between; by default python3, if there is one
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/../../scripts/check.sh"

warpgauge=$1 built=$2 cubin=$2/cubins/$3.cubin
export WARPGAUGE_CUPTI_DIR=$built/stand-in
here=$(cd "$(dirname "$0")" && pwd) program=("$built/stand_in_program")
options=() exit_status=0
cd "$scratch"

# diagnose STEP...
diagnose() {
    rm -rf capture
    expect_status "$exit_status" "$warpgauge" diagnose --prices "$source_folder/results/h100" --out capture "${options[@]}" \
        -- "${program[@]}" "$cubin" "$@"
}

# cell FILE ROW_PATTERN COLUMN  Commas within quotes are dropped.
cell() {
    sed -E ':again; s/^(([^",]*,|"[^",]*",)*"[^",]*),/\1/; t again; s/\r$//' "capture/$1.csv" |
        awk -F , -v row="$2" -v name="$3" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR > 1 && $0 ~ row { print $at[name] }'
}

# recorded SITE_PATTERN  The count of such events. The derived files leave out a warm-up, which a busy host can make of any start.
recorded() {
    cell sites "$1" count | awk '{ sum += $1 } END { print sum + 0 }'
}

# launches_of KERNEL [SITE_PATTERN]
launches_of() {
    recorded "^[0-9]+,(kernel|counted),.*,$(cell shapes ",$1," shape),${2:-(true|false)?},(true|false)?,,,"
}

expect_counted() {
    [[ $(cell shapes ",$1," instructions) ]] || fail "$1 was not counted: $(cell shapes ",$1," uncounted)"
}

expect_uncounted() {
    expect_equal "$(cell shapes ",$1," instructions)" ''
    [[ $(cell shapes ",$1," uncounted) == *"$2"* ]] || fail "$1 was not left out for: $2"
}

test_every_launch_is_recorded_and_a_single_one_is_counted() {
    diagnose launch 1 never_cached 100 launch 3000 never_plain 10
    expect_equal "$(launches_of never_plain)" 3000
    expect_equal "$(cell capture ^lost_kernels, value)" 0
    expect_counted never_cached
}

test_a_kernel_that_reads_volatile_memory_is_never_counted() {
    diagnose launch 30 host_volatile 100 wait launch 30 not_in_the_module 100
    expect_uncounted host_volatile volatile
    expect_uncounted not_in_the_module 'may wait'
}

test_a_kernel_with_atomics_is_counted_only_with_nothing_to_wait_for() {
    diagnose launch 30 card_swap 100
    expect_counted card_swap
    for partner in stream 'pin 1000000'; do
        # shellcheck disable=SC2086 # The step has two words.
        diagnose launch 1 card_swap 100 $partner launch 30 card_swap 100 launch 30 never_added 100
        expect_uncounted card_swap atomics
        expect_counted never_added
    done
    cubin=$built/cubins/managed.cubin diagnose launch 30 card_managed 100
    expect_uncounted card_managed atomics
}

test_counting_does_not_wait_for_the_loader() {
    diagnose load "$built/libslow_to_load.so" launch 30 never_plain 100
    expect_counted never_plain
}

test_a_refused_launch_is_not_the_programs_work() {
    diagnose launch 30 never_cached 0 launch 30 never_plain 100
    expect_equal "$(cell kernels ^never_ kernel)" never_plain
    expect_counted never_plain
}

test_a_second_card_is_not_drained_and_describing_it_is_not_the_programs_time() {
    diagnose launch 30 never_plain 100 card 1 launch 30 never_cached 100 drains 1
    expect_equal "${output%%$'\n'*}" '0 drains'
    awk -v paused="$(cell capture ^paused_s, value)" 'BEGIN { exit !(paused >= 0.04) }' ||
        fail "the 50 ms were not taken out"
}

test_ranges_may_be_wide_and_each_domain_has_its_own() {
    options=(--range größe)
    diagnose ranges
    expect_equal "$(cell kernels . kernel | sort | xargs)" 'never_cached never_plain'
}

test_only_an_upload_of_the_downloaded_bytes_returns_them() {
    diagnose turns 1000
    expect_equal "$(recorded ,upload,returned,)" 9
    diagnose turns 1048576
    expect_equal "$(cell copies ^upload history)" new
    expect_no_output 'leave the data on the card'
}

# The host runs far ahead, so no buffer that it has filled is done until the card catches up.
test_a_killed_process_loses_only_its_last_work() {
    options=(--no-counters) exit_status=1
    diagnose launch 300 never_plain 5000 sleep 1000000 terminate
    (($(launches_of never_plain) >= 150)) || fail "over a quarter second is lost"
}

test_a_fragment_gets_no_verdict() {
    options=(--no-counters) exit_status=1
    diagnose launch 4 never_plain 1000 wait launch 96 never_plain 1000000 sleep 300000 terminate
    expect_output 'No verdict: 96% of its launches left no record'
    expect_equal "$(cell findings . cause)" ''
}

test_a_graphs_kernels_are_counted_and_each_node_runs_once() {
    local graph=(capture launch 1 never_plain 100 launch 1 never_cached 300 launch 1 never_added 100 instantiate)
    diagnose pin 100 "${graph[@]}" replay 40
    expect_output '120 nodes ran in order, some alone'
    expect_equal "$(cell sites ',launch-call,.*,true,' in_graph | sort -u)" true
    expect_counted never_plain
    expect_counted never_cached
    expect_equal "$(for kernel in $(cell shapes ,never_ kernel); do launches_of "$kernel" true; done | xargs)" '40 40 40'
    REFUSES_ALONE=never_cached diagnose "${graph[@]}" replay 40
    expect_output '120 nodes ran in order, some alone'
    IGNORES_CALLBACKS=yes diagnose "${graph[@]}" replay 40
    expect_output '120 nodes ran in order, none alone'
    diagnose "${graph[@]}" update replay 40
    expect_output '120 nodes ran in order, none alone'
    diagnose capture launch 1 never_plain 100 launch 1 host_volatile 100 instantiate replay 40
    expect_output '80 nodes ran in order, none alone'
}

test_the_longest_kernel_is_counted_by_instruction() {
    diagnose launch 1 never_cached 100 launch 30 never_plain 1000
    expect_equal "$(cell lines ,true, instructions) $(cell lines ,true, idle_lanes)" '8 16'
    expect_equal "$(cell lines ,true, source)" "$(cell kernels ^never_plain, source)"
    expect_equal "$(cell lines ,, source | tail -n 1)" "$(cell shapes ,never_cached, source)"
}

test_a_long_program_keeps_its_launches_in_a_small_capture() {
    options=(--no-counters)
    diagnose launch 400000 never_plain 1
    expect_equal "$(launches_of never_plain)" 400000
    expect_output '% of the time.'
    (($(du -sb capture | cut -f 1) < 20000000)) || fail "the capture is too large"
    [[ ! -e capture/.inbox ]] || fail "the messages were left behind"
    local first=${output%%$'\n'*}
    expect_status 0 "$warpgauge" diagnose capture
    expect_equal "${output%%$'\n'*}" "$first"
}

test_a_trace_that_cannot_be_written_gets_no_verdict() {
    options=(--no-counters) exit_status=1
    # shellcheck disable=SC2016 # The inner shell expands its own words.
    program=(bash -c 'ulimit -f 64; "$@" && echo the program is well' bash "${program[@]}")
    diagnose launch 20 never_plain 100 wait sleep 100000 launch 9000 never_plain 1
    expect_output 'the program is well'
    expect_output 'No verdict: the trace was cut short'
}

test_ranks_are_kept_apart_and_only_one_is_counted() {
    # shellcheck disable=SC2016
    program=(bash -c 'export WORLD_SIZE=3
        RANK=0 "$@" launch 30 never_plain 1000; RANK=1 "$@" launch 30 never_cached 3000' bash "${program[@]}")
    diagnose
    expect_equal "$(cell ranks . rank | xargs) $(cell ranks ,true, rank)" '0 1 1'
    expect_output 'The straggler is rank 1'
    expect_output 'Only 2 of 3 ranks'
    expect_equal "$(cell kernels . kernel)" never_cached
    [[ $(cell shapes ,never_plain, instructions) && ! $(cell shapes ,never_cached, instructions) ]] ||
        fail "not just the first rank was counted"
}

test_a_capture_is_derived_from_its_events_and_refused_without_them() {
    diagnose launch 30 never_plain 100
    expect_status 0 "$warpgauge" diagnose capture
    local first=$output
    rm capture/{kernels,copies,timeline,ranks,findings}.csv
    sed -i '/^program_s,/d' capture/capture.csv
    for file in events sites; do
        { head -n 1 "capture/$file.csv" && tail -n +2 "capture/$file.csv" | tac; } >reversed
        mv reversed "capture/$file.csv"
    done
    expect_status 0 "$warpgauge" diagnose capture
    expect_equal "$output" "$first"
    sed -i 1s/bank_conflicts/a_later_counter/ capture/shapes.csv
    expect_status 0 "$warpgauge" diagnose capture
    expect_output 'lacks bank_conflicts'
    sed -i '$d' capture/events.csv
    expect_status 1 "$warpgauge" diagnose capture
    expect_output 'events, and capture.csv says'
    sed -i 3d capture/sites.csv
    expect_status 1 "$warpgauge" diagnose capture
    expect_output 'rows are lost or doubled'
}

# marked FILE MARK [NAME]  The file:line that ends in the comment "line: MARK".
marked() {
    echo "${3:-$1}:$(grep -n "line: $2\b" "$here/$1" | cut -d : -f 1)"
}

test_a_call_from_c_has_its_line_if_built_with_g() {
    diagnose turns 0
    expect_equal "$(cell kernels ^never_plain, caller)" "$(marked program.c turn)"
    expect_equal "$(cell copies ^upload.*returned caller)" "$(marked program.c upload)"
    expect_output ', from program.c:'
    ! grep -rqF -e "$here" -e "$built" capture || fail "a folder was recorded"
    strip --strip-debug -o stripped "$built/stand_in_program"
    program=(./stripped)
    diagnose turns 0
    expect_output 'The calling line is unknown: build the program with -g'
}

test_a_gap_in_c_has_the_cpus_line_where_the_system_lets_it_be_sampled() {
    options=(--no-counters)
    diagnose may-sample compute 30
    # Samples cover only the time for which the program has a core, which a busy host makes too little for a verdict.
    if [[ $output == 'may sample'* ]]; then
        expect_equal "$(paste <(cell sites ,sample, count) <(cell sites ,sample, caller) | sort -rn | awk 'NR == 1 { print $2 }')" \
            "$(marked program.c compute)"
    else
        expect_equal "$(cell capture ^host_caller, value)" "$(marked program.c after)"
    fi
}

test_each_python_gives_the_users_line_or_says_that_it_cannot() {
    local python name=übung→.py
    cp "$here/program.py" "$name"
    export PYTHONPATH=$here/site-packages PYTHONDONTWRITEBYTECODE=1
    options=(--no-counters)
    for python in ${PYTHONS-$(command -v python3 || true)}; do
        "$python" -VV
        program=("$python" "$name")
        diagnose
        if ! "$python" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 15) or "t" in sys.abiflags)'; then
            expect_equal "$(cell kernels . caller | xargs)" ''
            expect_output 'The calling line is unknown: this is Python 3.'
            continue
        fi
        for kernel in forward generator backward captured twice; do
            expect_equal "$(cell kernels "^$kernel," caller)" "$(marked program.py "$kernel" "$name")"
        done
        expect_equal "$(cell findings '^1,host,' caller)" "$(marked program.py host "$name")"
    done
}

run_tests
