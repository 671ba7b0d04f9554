#pragma once

/* A GPU that is not there: it takes the place of harness/suite/gpu and of the host's clock at link
 * time. Work is done as it is queued, and time passes only by what that work would take. It refuses
 * what a card would refuse, and also a copy that leaves its buffer. */

#include "harness/suite/gpu/gpu.h"

enum { FAKE_MOST_CARDS = 4, FAKE_POWER_W = 250, FAKE_IDLE_W = 50 };
/* A copy or a fill of this size or more takes its time, and changes nothing. */
enum { FAKE_MOVED_BYTES = 1 << 19 };

/* What a launch's `kernel` points at. It runs on the host, and gives its length in microseconds. */
struct fake_kernel {
    double (*run)(const void *args);
};

struct fake {
    struct card cards[FAKE_MOST_CARDS];
    unsigned card_count;
    /* The cards that cannot be opened, one bit each. */
    unsigned busy_cards;
    /* The card admits no second program. */
    bool exclusive;
    size_t taken_bytes, pinnable_bytes;
    double other_processes;
    /* If not 0, another job takes turns on the card: before a wait ends it gets as long as this
     * process has had, and at least this. */
    double others_slice_us, last_wait_us;
    /* The share of the host's cores that other work keeps busy. */
    double host_load;
    bool throttled, without_nvml;
    /* As read under load. */
    double power_limit_w, temperature_c;
    /* 0 for a driver that has no such reading. Readings are too low and too high by turns. */
    double instant_power_w, instant_error_w;
    /* The time between the energy counter's steps. */
    double energy_step_us;
    /* Drawn with or without work, as by a chip that has warmed. */
    double extra_idle_w;
    /* Until then the card draws FAKE_IDLE_W more, as after another program. */
    double raised_until_us;
    /* Until busy_us gets there, work adds half as much to the idle power. */
    double unnoticed_until_us;
    /* Reasons that every reading shows, and those that only the next one does. */
    throttle_set reasons, fleeting_reasons;
    /* What the card tells of its errors before its first launch, and from then on. */
    struct error_state errors[MOMENT_COUNT];
    struct xids xids;
    /* Times on the fake's clock, if they are not 0. */
    double throttled_until_us, others_leave_us;
    double clock_overhead_cycles;
    /* How many times longer work takes than on the default card. */
    double slowness;
    /* The most by which a timer's reading is too long, as a share of it. */
    double jitter;
    /* How many times its stated clock the card runs at, and the step in which events count. */
    double boost, timer_step_us;
    /* From now on, every call fails. */
    bool lost;

    /* For real kernels, which it cannot run: they take time and do nothing. Device memory then has
     * addresses but no pages, and reads as zeros. */
    bool hollow;
    /* While set, and not hollow, this does a real kernel's work on the host, and gives its length
     * in microseconds. */
    double (*emulate)(const struct launch *launch);
    /* While set, a hollow launch lasts so long for each of so many rounds. */
    const uint32_t *rounds;
    double round_us;
    /* Reads as a count of cycles, and not as zero. */
    const uint64_t *cycles;

    /* Why counters cannot be opened; a metric that the chip lacks; and what the others read. */
    const char *counters_refusal, *unknown_metric;
    double (*read_metric)(const char *metric);

    /* What it has seen. */
    size_t launches, programs_started, device_allocations, device_bytes, pinned_bytes;
    size_t most_pinned_bytes, largest_request_bytes;
    struct launch last_launch;
    bool counters_opened, profiling;
    /* Of the profiler. */
    size_t passes;
    double now_us, busy_us;
};

extern struct fake fake;

/* Back to one idle, healthy card. Call it first in every test. */
void fake_reset(void);
void fake_add_card(struct card card);

extern const struct card fake_h100, fake_maxwell, fake_t4, fake_rtx_4090, fake_mig_slice,
    fake_jetson, fake_b200, fake_future;
