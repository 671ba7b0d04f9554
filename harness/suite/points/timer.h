#pragma once

enum timer {
    /* CUDA events around stream 0: for a grid. */
    TIMER_EVENTS,
    /* The kernel's own clock64, which it stores at `cycles`: for a warp or a block. */
    TIMER_CYCLES,
    /* The host's clock around `work`, which must wait for whatever it means to include. */
    TIMER_HOST,
};
