#include "harness/core/model/terms.h"

const char *const bottleneck_names[] = {
    [BOTTLENECK_TRANSFERS] = "transfers",   [BOTTLENECK_BANDWIDTH] = "memory bandwidth",
    [BOTTLENECK_COALESCING] = "coalescing", [BOTTLENECK_OCCUPANCY] = "occupancy",
    [BOTTLENECK_DIVERGENCE] = "divergence", [BOTTLENECK_BARRIERS] = "barriers",
    [BOTTLENECK_TAIL] = "partial wave",     [BOTTLENECK_COMPUTE] = "compute",
    [BOTTLENECK_LATENCY] = "latency",       [BOTTLENECK_LAUNCHES] = "launches",
    [BOTTLENECK_OFFLOAD] = "offload",       [BOTTLENECK_OWN] = "own experiments",
};
const char *const better_names[] = {"", "higher", "lower"};
const char *const kind_names[] = {"cost", "cure", "ceiling", "fit"};
const char *const role_names[] = {"key", "result", "detail"};
const char *const status_names[] = {"ok", "skipped", "failed"};
const char *const mode_names[] = {"full", "quick", "custom", "once", "check"};
const char *const side_names[] = {"device", "host"};
const char *const subject_names[] = {"card", "link", "host"};
const char *const throttle_names[] = {"power-limit", "heat", "power-brake", "hardware-slowdown"};
