#!/usr/bin/env bash
# clone.sh JOBS
# A new user's way through the last commit: clone, make, package, install, delete the checkout, and
# use what is left. Each test builds on those before. Root runs it as nobody, with no right to
# install, in a path with a space, and with CMake's default generator.
set -euo pipefail
# shellcheck source=tests/scripts/check.sh
source "$(dirname "$0")/check.sh"

jobs=$1
home="$scratch/a home"
checkout="$home/my warpgauge"
bin=$scratch/bin
mkdir -p "$home" "$bin" "$scratch/headers"
git clone --quiet "file://$source_folder" "$checkout"
become=()
if [[ $(id -u) -eq 0 ]]; then
    chown -R nobody: "$scratch"
    become=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi

# The machine's programs, less those that the tests take away or stand in for.
ln -s /usr/bin/* "$bin"
for name in cmake cpack gnuplot; do
    ln -sf "$(command -v "$name")" "$bin/$name"
done
mv "$bin/gnuplot" "$scratch/gnuplot"
stand_in "$bin/nvidia-smi" 'echo 8.6'
toolkit=$(dirname "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")

# in_folder FOLDER COMMAND...  No GPU is visible, so a machine with one gives the same.
in_folder() {
    (cd "$1" && "${become[@]}" env -i HOME="$home" PATH="$bin:$toolkit" CUDA_VISIBLE_DEVICES= \
        "${@:2}" </dev/null)
}

# CMake looks for headers only under a folder that is empty until libcsv "arrives".
make_goal() {
    in_folder "$checkout" make "$@" JOBS="$jobs" CMAKE_ARGS="-DCMAKE_FIND_ROOT_PATH=$scratch/headers \
        -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
}

test_a_compiler_that_does_not_work_stops_the_configuring() {
    stand_in "$bin/cc" 'echo "cannot find crt1.o" >&2; exit 1'
    expect_status 2 make_goal
    expect_output 'cannot find crt1.o'
    expect_output 'Configuring failed'
}

test_once_it_is_mended_make_builds_quietly_for_the_card_it_finds() {
    ln -sf "$(command -v cc)" "$bin/cc"
    expect_status 0 make_goal
    expect_output $'Kernels are for sm_86\n'
    [[ $(wc -l <<<"$output") -le 8 ]] || fail "too much to read:" "$output"
    # A cache left by the failure would have no options to optimise with.
    expect_status 0 grep '"command".*bench/main.c' "$checkout/build/compile_commands.json"
    expect_output ' -O3 '
    expect_status 0 make_goal -j2
    expect_no_output Building
    expect_no_output warning
}

test_without_libcsv_and_gnuplot_it_still_tries_to_measure() {
    expect_status 0 make_goal bench
    expect_output 'apt-get install gnuplot-nox'
    expect_status 3 in_folder "$checkout" build/warpgauge run
    expect_status 1 in_folder "$checkout" build/warpgauge show h100
    expect_output libcsv-dev
}

test_once_they_arrive_make_bench_draws_the_recorded_runs() {
    ln -s /usr /opt "$scratch/headers"
    mv "$scratch/gnuplot" "$bin"
    expect_status 0 make_goal bench
    expect_output 'Nothing was measured'
    expect_file "$checkout/build/report/report.html"
    expect_equal "$(in_folder "$checkout" git status --porcelain)" ''
}

# expect_builds_experiment PROGRAM EXAMPLE
expect_builds_experiment() {
    local work
    work=$(in_folder "$home" mktemp -d -p "$home")
    cp "$2" "$work/mine.cu"
    expect_status 0 in_folder "$work" "$1" run mine.cu --dry-run
    expect_output 'compiling mine.cu'
    expect_output 'scale threads=1024'
    expect_status 3 in_folder "$work" "$1" run mine.cu
    expect_no_output compiling
}

test_the_clone_builds_an_experiment_outside_itself() {
    expect_builds_experiment "$checkout/build/warpgauge" "$checkout/examples/own/scale.cu"
}

test_it_installs_and_packs() {
    expect_status 0 make_goal package ARCHS=86
    expect_output .tar.gz
    in_folder "$checkout" cmake --install build --prefix "$home/installed" >/dev/null
    mkdir "$home/tar" "$home/deb"
    tar -xf "$checkout"/build/warpgauge-*.tar.gz -C "$home/tar" --strip-components=1
    dpkg-deb --extract "$checkout"/build/warpgauge_*.deb "$home/deb"
    expect_status 0 dpkg-deb --field "$checkout"/build/warpgauge_*.deb Depends
    expect_output gnuplot
    expect_output libc6
}

test_make_clean_removes_a_build_folder_and_no_other() {
    make_goal clean BUILD=docs
    make_goal clean
    [[ ! -e $checkout/build ]] || fail "build is still there"
    expect_equal "$(in_folder "$checkout" git status --porcelain)" ''
}

# Through a link, as when the program is put on the PATH from elsewhere.
expect_complete() {
    local prefix=$1 work
    rm -rf "$checkout"
    work=$(in_folder "$home" mktemp -d -p "$home")
    ln -s "$prefix/bin/warpgauge" "$work"
    expect_status 0 in_folder "$work" ./warpgauge --version
    expect_output "$(git -C "$source_folder" rev-parse HEAD | cut -c 1-7)"
    expect_status 0 in_folder "$work" ./warpgauge run stride --dry-run
    expect_status 3 in_folder "$work" ./warpgauge run
    expect_builds_experiment "$work/warpgauge" "$prefix/share/warpgauge/examples/scale.cu"
    expect_status 0 in_folder "$work" ./warpgauge show h100
    expect_output H100
    expect_status 0 in_folder "$work" ./warpgauge compare h100 h200
    expect_output H200
    expect_status 0 in_folder "$work" ./warpgauge plot h100 h200 --only stride --out figures
    expect_file "$work/figures/stride.svg"
    expect_status 0 in_folder "$work" ./warpgauge report h100 --out report.html
    expect_file "$work/report.html"
    expect_status 0 in_folder "$work" ./warpgauge advise h100 --items 1e7 --flop-per-item 100 --bytes-per-item 8
    # shellcheck disable=SC2016
    expect_status 1 in_folder "$work" ./warpgauge diagnose -- sh -c 'test -f "$CUDA_INJECTION64_PATH" && echo "$CUDA_INJECTION64_PATH"'
    expect_output "$prefix/lib/warpgauge/libwarpgauge-trace.so"
    for file in man/man1/warpgauge.1 bash-completion/completions/warpgauge warpgauge/warpgauge.sbatch warpgauge/plots/style.gp warpgauge/published/GH200.csv; do
        expect_file "$prefix/share/$file"
    done
    # shellcheck disable=SC2016
    expect_status 0 in_folder "$work" bash -c 'source "$1"; COMP_WORDS=(warpgauge show h); COMP_CWORD=2
        _warpgauge ./warpgauge h show; echo "${COMPREPLY[*]}"' - "$prefix/share/bash-completion/completions/warpgauge"
    expect_equal "$output" 'h100 h200'
}

test_the_installed_program_needs_no_checkout() {
    expect_complete "$home/installed"
}

test_the_tar_needs_no_checkout() {
    expect_complete "$home/tar"
}

test_the_deb_needs_no_checkout() {
    expect_complete "$home/deb/usr"
}

run_tests
