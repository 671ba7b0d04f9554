#include "harness/profiler/rules/cause.h"

const struct cause_words cause_words[CAUSE_COUNT] = {
    [CAUSE_PAGEABLE] = {"pageable", "transfer"},
    [CAUSE_SMALL_COPIES] = {"small-copies", "overlap"},
    [CAUSE_ROUND_TRIPS] = {"round-trips", "ping-pong"},
    [CAUSE_LAUNCHES] = {"launches", "launch"},
    [CAUSE_ALLOCATION] = {"allocation", "allocation"},
    [CAUSE_HOST] = {"host", "overlap"},
    [CAUSE_SPILLS] = {"spills", "registers"},
    [CAUSE_COALESCING] = {"coalescing", "layout"},
    [CAUSE_BANKS] = {"banks", "banks"},
    [CAUSE_ATOMICS] = {"atomics", "atomics"},
    [CAUSE_FP64] = {"fp64", "instructions"},
    [CAUSE_DIVERGENCE] = {"divergence", "divergence-imbalance"},
    [CAUSE_BANDWIDTH] = {"bandwidth", "reuse"},
    [CAUSE_OCCUPANCY] = {"occupancy", "occupancy"},
    [CAUSE_PARTIAL_WAVE] = {"partial-wave", "tail-cure"},
    [CAUSE_BARRIERS] = {"barriers", "barrier"},
};
