#pragma once

/* Everything that the program asks of CUDA, NVML and CUPTI. A process has one card open at a time.
 * The tests link a fake in place of this folder. */

#include "harness/base/error.h"
#include "harness/gpu/pattern.h"
#include "harness/model/card.h"

#include <stdint.h>

enum { GPU_STREAMS = 8 };

/* A one-dimensional launch of a kernel that takes one struct by value. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of <<<...>>>. */
struct launch {
    const void *kernel;
    const void *args;
    size_t blocks;
    unsigned threads;
    size_t shared_bytes;
    unsigned stream;
};

/* What the driver says of a launch. No resident blocks: it cannot run on this card. */
struct launch_facts {
    unsigned registers, resident_blocks;
    size_t local_bytes;
};

/* CUDA versions, as 13000 for 13.0. */
struct gpu_versions {
    int driver, runtime;
};

bool gpu_count(unsigned *count, struct error *error);
bool gpu_describe(unsigned index, struct card *card, struct error *error);
struct gpu_versions gpu_versions(void);
bool gpu_open(unsigned index, struct error *error);
void gpu_close(void);

/* Pinned memory is also mapped: kernels reach it by the same address. */
enum gpu_memory { GPU_DEVICE_MEMORY, GPU_PINNED_MEMORY };

bool gpu_free_bytes(size_t *bytes, struct error *error);
bool gpu_allocate(enum gpu_memory memory, size_t bytes, void **buffer, struct error *error);
void gpu_release(enum gpu_memory memory, void *buffer);

/* These queue their work and return. */
bool gpu_launch(const struct launch *launch, struct error *error);
bool gpu_copy(void *to, const void *from, size_t bytes, unsigned stream, struct error *error);
bool gpu_set(void *buffer, uint8_t byte, size_t bytes, struct error *error);
/* What is queued on `then` from now on waits for what is already queued on `first`. */
bool gpu_order(unsigned first, unsigned then, struct error *error);

bool gpu_wait(unsigned stream, struct error *error);
bool gpu_wait_for_all(struct error *error);
bool gpu_launch_facts(const struct launch *launch, struct launch_facts *facts, struct error *error);

/* Events around what is queued on stream 0. Stopping waits for it. */
bool gpu_start_timer(struct error *error);
bool gpu_stop_timer(double *time_us, struct error *error);

/* One graph, of what is queued on stream 0 between the first two calls. */
bool gpu_begin_graph(struct error *error);
bool gpu_end_graph(struct error *error);
bool gpu_replay_graph(struct error *error);

/* Names the work for Nsight. */
void gpu_begin_range(const char *name);
void gpu_end_range(void);

/* The first `width` bytes of every `pitch`, for `count` times. All are multiples of four. */
struct strips {
    const void *start;
    size_t count, width, pitch;
};

/* The harness's own kernels, on stream 0. Those that have an answer wait for it. */
bool gpu_clock_overhead(double *cycles, struct error *error);
bool gpu_spin(uint64_t cycles, struct error *error);
bool gpu_fill(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed, struct error *error);
enum { GPU_GATHER_LIMIT = 1 << 14 };
bool gpu_gather(const void *buffer, const size_t *word_indices, size_t count, uint32_t *words,
                struct error *error);
/* The first word from `from` on that is all ones, in words of the strips alone; else SIZE_MAX. */
bool gpu_find_poison(struct strips strips, size_t from, size_t *found, struct error *error);

/* NVML. Whatever it cannot tell is NAN or empty. */
struct sensor_reading {
    double sm_mhz, throttled;
};

struct sensor_facts {
    char driver[80];
    double power_limit_w, temperature_c, processes;
    double pcie_generation, pcie_width, max_pcie_generation, max_pcie_width;
};

void sensors_open(const struct card *card);
struct sensor_reading sensors_read(void);
struct sensor_facts sensors_facts(void);
void sensors_close(void);

/* CUPTI. A failure's message gives the cause and the remedy. */
bool counters_open(struct error *error);
bool counters_know(const char *metric);
/* The names must outlive the passes. */
bool counters_select(const char *const *metrics, size_t count, struct error *error);
/* Launch one kernel between these two, and repeat until `values` are ready. */
bool counters_begin_pass(struct error *error);
bool counters_end_pass(bool *ready, double *values, struct error *error);
void counters_close(void);
