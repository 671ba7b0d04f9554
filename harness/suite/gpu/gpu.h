#pragma once

/* Everything that the program asks of CUDA and NVML. A process has one card open at a time.
 * The tests link a fake in place of this folder. */

#include "harness/core/base/error.h"
#include "harness/core/base/named_fields.h"
#include "harness/core/model/card.h"
#include "harness/core/model/error_state.h"
#include "harness/core/model/terms.h"
#include "harness/suite/gpu/pattern.h"

#include <stdint.h>

enum { GPU_STREAMS = 8 };

/* A launch of a kernel that takes one struct by value. */
struct NAMED_FIELDS launch {
    const void *kernel;
    const void *args;
    size_t blocks, shared_bytes;
    unsigned threads, stream;
    /* The second dimension of the grid and of a block; 0 for none. */
    unsigned blocks_y, threads_y;
    /* Blocks along x that form a cluster, up to 8; 0 for no clusters. */
    unsigned cluster_blocks;
    /* All blocks are resident at once, and may wait for each other. */
    bool cooperative;
    /* A programmatic dependent launch: the kernel may start before the one ahead of it in the
     * stream has ended, and must itself wait for that one's results. */
    bool dependent;
};

static inline unsigned launch_block_threads(const struct launch *launch)
{
    return launch->threads * (launch->threads_y ? launch->threads_y : 1);
}

/* What the driver says of a launch. */
struct launch_resources {
    unsigned registers;
    /* The blocks that one SM holds at once, and that the chip does; 0 if the launch cannot run. */
    unsigned resident_blocks;
    size_t wave_blocks;
    size_t local_bytes;
};

/* CUDA versions, as 13000 for 13.0. */
struct gpu_versions {
    int driver, runtime;
};

bool gpu_count(unsigned *count, struct error *error);
bool gpu_describe(unsigned index, struct card *card, struct error *error);
struct gpu_versions gpu_versions(void);
/* Describes the card again, now with what only an open card tells. */
bool gpu_open(unsigned index, struct card *card, struct error *error);
void gpu_close(void);
/* The open card's CUcontext. */
void *gpu_context(void);

/* Pinned memory is also mapped: kernels reach it by the same address. */
enum gpu_memory { GPU_DEVICE_MEMORY, GPU_PINNED_MEMORY };

bool gpu_free_bytes(size_t *bytes, struct error *error);
bool gpu_allocate(enum gpu_memory memory, size_t bytes, void **buffer, struct error *error);
void gpu_release(enum gpu_memory memory, void *buffer);

/* A matrix in device memory with no gaps between its rows, and the tiles that a kernel copies from
 * it. The bytes of both rows are multiples of 16, and neither side of a tile is over 256. */
struct NAMED_FIELDS tiled_matrix {
    const void *start;
    size_t rows, row_bytes;
    unsigned tile_rows, tile_row_bytes;
};

enum { GPU_TENSOR_MAP_BYTES = 128 };
/* Writes the tensor map by which a kernel asks for those tiles, from compute capability 9.0. */
bool gpu_map_tiles(struct tiled_matrix matrix, uint8_t map[GPU_TENSOR_MAP_BYTES],
                   struct error *error);

/* These queue their work and return. */
bool gpu_launch(const struct launch *launch, struct error *error);
bool gpu_copy(void *to, const void *from, size_t bytes, unsigned stream, struct error *error);
bool gpu_set(void *buffer, uint8_t byte, size_t bytes, struct error *error);
/* What is queued on `then` from now on waits for what is already queued on `first`. */
bool gpu_order(unsigned first, unsigned then, struct error *error);

bool gpu_wait(unsigned stream, struct error *error);
bool gpu_wait_for_all(struct error *error);
bool gpu_launch_resources(const struct launch *launch, struct launch_resources *resources,
                          struct error *error);

/* Events around what is queued on stream 0. Stopping waits for it. */
bool gpu_start_timer(struct error *error);
bool gpu_stop_timer(double *time_us, struct error *error);

/* Makes stream 0 the default stream, whose work waits for that of all other streams and holds it
 * back, unless they were created as non-blocking. It cannot be recorded as a graph. */
void gpu_use_default_stream(bool uses);

/* One graph, of what is queued on stream 0 between the first two calls. */
bool gpu_begin_graph(struct error *error);
bool gpu_end_graph(struct error *error);
bool gpu_replay_graph(struct error *error);

/* Names the work for Nsight. */
void gpu_begin_range(const char *name);
void gpu_end_range(void);

/* The first `width` elements of every `pitch`, and `count` of them in all. */
struct elements {
    const void *start;
    /* 1, 2, 4 or 8. */
    size_t bytes_each;
    size_t count, width, pitch;
};

/* The harness's own kernels, on stream 0. Those that have an answer wait for it. */
bool gpu_clock_overhead(double *cycles, struct error *error);
bool gpu_spin(uint64_t cycles, struct error *error);
bool gpu_fill(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed, struct error *error);
/* Of whole words. `sum` is on the device. */
bool gpu_checksum(const void *buffer, size_t bytes, uint64_t *sum, struct error *error);
enum { GPU_GATHER_LIMIT = 1 << 14 };
/* Copies the elements at these indices of the buffer to the host, side by side. */
bool gpu_gather(struct elements elements, const size_t *indices, size_t count, void *values,
                struct error *error);
/* Searches the elements from the `nth` up to the `end`th for poison, which is all bits set, and
 * gives their indices in any order. A count above GPU_GATHER_LIMIT says only that there are too
 * many to list. */
bool gpu_find_poison(struct elements elements, size_t nth, size_t end, size_t *indices,
                     size_t *count, struct error *error);

/* NVML. Whatever it cannot tell is NAN or empty. */
struct sensor_reading {
    double sm_mhz, throttled;
    throttle_set reasons;
};

struct card_status {
    char driver[80];
    /* The limit in force, and the one that the card came with. */
    double power_limit_w, default_power_limit_w;
    double temperature_c;
    double pcie_generation, pcie_width, max_pcie_generation, max_pcie_width;
    /* The card's number in nvidia-smi. */
    double index;
};

/* The driver's reports of faults, each number once. */
enum { MOST_XIDS = 16 };
struct xids {
    unsigned numbers[MOST_XIDS];
    size_t count;
    bool known;
};

void sensors_open(const struct card *card);
struct sensor_reading sensors_read(void);
/* What the board draws now. An older driver has no such reading. */
double sensors_instant_power_w(void);
/* That; or, from an older driver, the mean over up to a second. */
double sensors_power_w(void);
/* What the board has used since the driver was loaded. It rises in steps. */
double sensors_energy_j(void);
double sensors_power_limit_w(void);
double sensors_temperature_c(void);
struct card_status sensors_status(void);
double sensors_processes(void);
struct error_state sensors_errors(void);
/* The second gives those since the first, or none that are known if no watch is on. */
void sensors_start_xid_watch(void);
struct xids sensors_end_xid_watch(void);
void sensors_close(void);
