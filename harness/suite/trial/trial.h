#pragma once

/* The measuring of one point. The harness owns every buffer and checks every call: a function here
 * that cannot do its job skips or fails the point and does not return. So an experiment holds no
 * resource of its own, and has no error handling. */

#include "harness/core/base/stats.h"
#include "harness/core/model/constants.h"
#include "harness/suite/gpu/gpu.h"
#include "harness/suite/gpu/loan.h"
#include "harness/suite/gpu/new_program.h"
#include "harness/suite/points/descriptor.h"
#include "harness/suite/points/timer.h"
#include "harness/suite/trial/element.h"

struct trial;

enum { WARP_LANES = 32 };

const struct card *trial_card(const struct trial *trial);
/* From --seed, and the same for every point. */
uint32_t trial_seed(const struct trial *trial);
/* The constants of the experiments that ran before this one. */
const struct constants *trial_constants(const struct trial *trial);
/* Under --once, which is for a profiler and fits no constants. */
bool trial_is_once(const struct trial *trial);
/* For what the card needs only once before an experiment's timings: true for the first point that
 * asks, but never in the counting pass or under --once. */
bool trial_is_first_to_ask(struct trial *trial);
/* The SM clock as measured now, to turn cycles into time. */
double trial_sm_mhz(struct trial *trial);
/* The card's theoretical peak at that clock. */
double trial_peak_gop_per_s(struct trial *trial, enum arithmetic arithmetic);

struct vitals {
    double sm_mhz, power_w, power_limit_w, temperature_c;
    bool is_throttled;
};

/* For a long load: how the card is now. Any throttling that this sees is recorded for the point. */
struct vitals trial_vitals(struct trial *trial);
/* Lifts the binding to the card's NUMA node for this point, and counts the cores permitted. */
unsigned trial_use_all_cores(struct trial *trial);
/* After that, keeps the calling thread on the nth of those cores. Any thread may call it. */
void trial_take_core(const struct trial *trial, unsigned nth);

/* Ends the point as skipped, because it does not fit this card. */
PRINTF_LIKE(2) _Noreturn void trial_skip(struct trial *trial, const char *format, ...);
/* Skips unless the card, and the code that was built for it, have that compute capability: 90
 * for 9.0. */
void trial_need_architecture(struct trial *trial, unsigned least, const char *feature);
/* Fails the point, because it computed the wrong thing. Unlike trial_skip it returns, and the point
 * ends when the verifying function does. */
PRINTF_LIKE(2) void trial_reject(struct trial *trial, const char *format, ...);

/* Gives the point the doubts of something that it rests on, such as an earlier constant. */
void trial_doubt(struct trial *trial, doubt_set doubts);
/* Ends the point if a signal asks for that. Every call that queues work does so; long work on the
 * CPU must call this itself. */
void trial_stop_if_interrupted(struct trial *trial);

/* Fills a column named in the descriptor's details. */
void trial_detail(struct trial *trial, const char *name, double value);
/* What a counter must read, if the kernel does what the experiment claims. */
void trial_expect(struct trial *trial, const struct counter *counter, double least, double most);

/* ---- Memory, valid until the point ends. A request that repeats the last point's, in order and
 * size, costs nothing. ---- */

/* Random data that kernels must not change. Element i is pattern_word(seed, i), or pattern_float or
 * pattern_double. */
struct input {
    const void *data;
    uint32_t seed;
};

struct input trial_input(struct trial *trial, size_t bytes, enum pattern pattern);
/* Device memory with any contents. */
void *trial_buffer(struct trial *trial, size_t bytes);
/* Device memory with a copy of the host's. */
void *trial_upload(struct trial *trial, const void *host, size_t bytes);
/* Waits for the GPU, and gives a copy on the host. */
const void *trial_download(struct trial *trial, const void *device, size_t bytes);
/* Writes a pattern into device memory, or into memory from trial_pinned or trial_pageable. */
void trial_fill(struct trial *trial, void *buffer, size_t bytes, enum pattern pattern,
                uint32_t seed);
/* As gpu_map_tiles. Skips the point on a card without tensor maps. */
void trial_map_tiles(struct trial *trial, struct tiled_matrix matrix,
                     uint8_t map[GPU_TENSOR_MAP_BYTES]);

/* Large host buffers with any contents, already paged in. Kernels can reach pinned memory. */
void *trial_pinned(struct trial *trial, size_t bytes);
void *trial_pageable(struct trial *trial, size_t bytes);
/* Small, zeroed host memory. */
void *trial_scratch(struct trial *trial, size_t bytes);

/* The device memory that was free before the first point. */
size_t trial_free_bytes(const struct trial *trial);
/* The size for each of `buffers` buffers that are to be streamed from DRAM: the power of two
 * nearest to `times_l2` times the L2, or less on a slow or full card.
 *
 * A ceiling needs 80 times the L2 or more, so that a launch's start and end, and what stays in L2,
 * do not count. For a ratio, 10 times is enough. The point is skipped if all buffers together are
 * under 4 times the L2. */
size_t trial_dram_bytes(struct trial *trial, unsigned buffers, double times_l2);
/* Skips the point if one launch that moves so much DRAM traffic would trouble a watchdog. */
void trial_limit_traffic(struct trial *trial, double bytes);
/* The harness skips a point once it has seen one of its launches last over 100 ms. This spares the
 * card that first launch, where the experiment can predict its length. */
void trial_limit_launch(struct trial *trial, double time_us);

/* ---- Costs that the harness otherwise keeps out of a point ---- */

/* Memory that is really allocated now, and really freed: one loan at a time. What the point still
 * holds when it ends goes back then. */
void *trial_borrow(struct trial *trial, enum lender lender, size_t bytes);
void trial_give_back(struct trial *trial);

struct program_starts {
    const struct program_start *items;
    size_t count;
    /* What START_DRIVER took in the run's own process. */
    double own_driver_us;
};

/* Starts a few new programs on the card, one after the other, or one in a quick run. The other
 * variants of the experiment reuse their times. */
struct program_starts trial_program_starts(struct trial *trial);

/* ---- Work. These queue and return, as their namesakes in gpu.h do. ---- */

void trial_launch(struct trial *trial, const struct launch *launch);
void trial_copy(struct trial *trial, void *to, const void *from, size_t bytes, unsigned stream);
void trial_zero(struct trial *trial, void *device, size_t bytes);
void trial_order(struct trial *trial, unsigned first_stream, unsigned then_stream);
/* Keeps stream 0 nearly idle for about `time_us`. */
void trial_rest(struct trial *trial, double time_us);
void trial_wait(struct trial *trial, unsigned stream);
/* Keeps stream 0 busy for about `time_us`, and 20 ms at most, so that the host can queue work
 * behind it before any of that starts. */
void trial_hold_stream(struct trial *trial, double time_us);

typedef void trial_step(struct trial *trial, const void *context);

/* Records what `work` queues on stream 0 as a graph, to be replayed there. */
void trial_record_graph(struct trial *trial, trial_step *work, const void *context);
void trial_replay_graph(struct trial *trial);

/* Skips the point if the launch cannot run on this card. */
struct launch_resources trial_resources(struct trial *trial, const struct launch *launch);
/* The blocks of this launch that the whole chip holds at once. */
size_t trial_wave(struct trial *trial, const struct launch *launch);

/* Scales *rounds, a field of the launch's arguments that starts small, until the launch lasts about
 * target_us. The result must then be a rate, or a time for each round. */
void trial_calibrate(struct trial *trial, const struct launch *launch, uint32_t *rounds,
                     double target_us);
/* Runs the launch once, waits for it, and gives its time by events. */
double trial_time_us(struct trial *trial, const struct launch *launch);
/* Times each launch briefly, and gives the index of the fastest. Measure that one afresh. */
size_t trial_fastest(struct trial *trial, const struct launch *launches, size_t count);

/* ---- Measuring ---- */

/* An output, on the device or in this point's host memory, and its CPU reference. It is poisoned
 * first. If large, its ends and a random sample are compared, and on the device all of it is
 * searched for poison. */
struct NAMED_FIELDS check {
    void *output;
    size_t count;
    enum element element;
    double (*reference)(size_t index, const void *context);
    /* In place of `reference`, for an element of another type of the same size. It rejects one that
     * is wrong. */
    bool (*agrees)(struct trial *trial, size_t index, const void *element, const void *context);
    const void *context;
    /* The error allowed, relative to the reference or to 1, whichever is larger. */
    double tolerance;
    /* For a costly reference: how many elements to compare, instead of 4096. */
    size_t samples;
    /* For an output with gaps: `width` elements in every `pitch` are written, `count` in all. The
     * reference gets the index in the buffer. */
    size_t width, pitch;
};

/* The reference for a copy of PATTERN_WORDS. Its context is the address of their seed. */
double copied_word(size_t index, const void *seed);

struct NAMED_FIELDS measurement {
    enum timer timer;
    /* What is timed: a launch, or else a function. Counters see its first kernel. */
    const struct launch *launch;
    trial_step *work;
    /* Optional, untimed, before each run. */
    trial_step *prepare;
    const void *context;
    const uint64_t *cycles;
    /* Otherwise a count of zero is taken as a store that did not happen. */
    bool cycles_may_be_zero;
    /* If set, nothing is run, and the samples are these times, which were taken before. */
    const double *reported_us;
    size_t reported_count;

    /* For a rate, the bytes or operations of one run. For a time, what to divide it by, if any. */
    double amount;
    /* Optional, in the result's unit: gives `pct_of_peak`. */
    double peak;
    /* Optional: another quantile than the median. */
    double quantile;
    /* A time is sampled to half of --precision, and an energy is the mean of three readings. */
    bool is_extra_precise;
    /* The point is there to show the card under sustained load, so throttling is no doubt. */
    bool may_throttle;
    /* The card has no part in it, so the card's doubts do not touch it. */
    bool on_host_alone;

    /* Give at least one of these three. They check the first run, which is also the warm-up. */
    struct check check, second_check;
    trial_step *verify;
};

/* Verifies, then samples until the result is known. Call it once for a point. */
struct estimate trial_measure(struct trial *trial, const struct measurement *measurement);
/* For a verifier that has further outputs. It does not poison them. */
void trial_check(struct trial *trial, const struct check *check);
