#pragma once

/* A card of round figures, so that every expectation can be worked out by hand. */

/* With the constants of all experiments but those named. */
const char *run_without(const char *experiments);
/* With every constant, and one text of a file replaced. */
const char *run_with(const char *file, const char *before, const char *after);
/* The answer of `advise` on the whole run. */
const char *csv_of(const char *options);

#define BUS_BOUND                                                                                  \
    "--upload 500MB --download 500MB --bus-rate 25GB/s --kernel-time 40ms --cpu-time 50ms"
/* 1000 blocks for each SM. On the GPU 2.56 ms at the ceiling, 1.4 times that for ordinary code, and
 * a ramp of 1.92 us. On the CPU 32 ms of arithmetic and 3.1 ms of memory. */
#define COMPUTE_BOUND "--items 25.6e6 --flop-per-item 1000 --bytes-per-item 8"
static const double COMPUTE_S = 3.586e-3;
/* On the GPU 1.024 ms at the ceiling, and 1.045 for ordinary code. Its 625 waves of threads wait
 * for 1266 cycles each, or 0.791 ms. On the CPU 0.32 ms of arithmetic and 20.48 ms of memory. */
#define MEMORY_BOUND "--items 128e6 --flop-per-item 2 --bytes-per-item 8"
static const double MEMORY_S = 1.1236e-3;
#define GATHERS "--items 128e6 --items-per-thread 100 --gathers-per-item 1 --gather-table "
#define ATOMICS "--items 1e8 --atomics-per-item 1 --atomic-addresses "
