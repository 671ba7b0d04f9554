#!/usr/bin/env bash
# refresh-docs.sh BUILD
# Rewrites the man page from the program's help, and the figures and the table that the docs take
# from the recorded runs.
set -euo pipefail

program=$(realpath "$1/warpgauge")
cd "$(dirname "$0")/.."

page=$(scripts/man-page.sh "$program")
echo "$page" >docs/warpgauge.1

rm -f docs/figures/*.svg
"$program" plot --out docs/figures results/h100 >/dev/null
"$program" plot --out docs/figures --only overview --width page results/h100 >/dev/null
"$program" plot --out docs/figures --width page --constant 'l?_latency_cycles' --constant dram_latency_cycles \
    --published V100 --published A100 --published L40 results/h100 results/h200 >/dev/null
both=$(mktemp -d)
trap 'rm -rf "$both"' EXIT
"$program" plot --out "$both" --only bandwidth --only divergence-loop --name H100 --name H200 \
    results/h100 results/h200 >/dev/null
for figure in "$both"/*.svg; do
    cp "$figure" "docs/figures/both-$(basename "$figure")"
done

{
    sed '/^<!-- The rest is written by/q' docs/results.md
    echo
    "$program" compare --format markdown results/h100 results/h200
} >"$both/results.md"
cp "$both/results.md" docs/results.md
