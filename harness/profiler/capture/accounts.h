#pragma once

/* Going through one lane's events in the order of time, and booking each moment to an account. */

#include "harness/profiler/capture/lanes.h"
#include "harness/profiler/capture/likeness.h"
#include "harness/profiler/capture/steps.h"
#include "harness/profiler/capture/timeline.h"

struct lane_view {
    const struct capture *capture;
    const struct likeness *likeness;
    const enum bearing *bearings;
    /* The event before which all is warm-up, or 0. */
    size_t first_event;
    struct steps steps;
    /* The lane's gaps mostly end when a peer's card has done, so those that do are waits for it. */
    bool follows_peers;
};

struct site_sums {
    /* As in a kernel's or a copy's record. */
    double alone_s, among_kernels_s, idle_s, host_before_s, after_copy, after_kernel;
    /* The idle time that its line is behind. */
    double blamed_s[ACCOUNT_COUNT];
    /* Of its events in the warm-up. */
    struct {
        double count, total_s, bytes, idle_s;
    } warmup;
};

struct accounts {
    struct timeline timeline;
    struct site_sums *sites;
    double startup_s, warmup_s, paused_s, tracing_s;
    /* The median, as traced. */
    double launch_call_s;
    double launch_gaps, launch_gaps_s, waited_gaps, allocation_gaps, host_gaps;
    /* Of the host's time, the part that a peer's card would explain. */
    double behind_peers_s;
    /* The kernels' launches, up to where events were first left out. */
    struct launch_mark *marks;
    size_t mark_count;
};

struct accounts *accounts_of(const struct lane_view *view);
void accounts_free(struct accounts *accounts);
