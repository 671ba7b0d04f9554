#pragma once

#include "kernels/common/block_record.h"

/* The stride is an odd number of lines over a small page, to reach every slice of L2. */
enum { L2_MAP_LINES = 512, L2_MAP_STRIDE_BYTES = 4096 + 128, L2_MAP_UNROLLED = 8 };
enum { L2_MAP_THREADS = 1024, L2_MAP_EVERY_SM = SM_IDS };

/* What the kernels tell the host. */
struct l2_map_record {
    uint64_t cycles;
    /* Set by the block that reads, so that no second one on its SM does. */
    uint32_t claimed;
    uint32_t reached_line;
    uint32_t load_cycles[L2_MAP_LINES];
    /* 1 for each id that an SM has. They need not be consecutive. */
    uint8_t sm_exists[SM_IDS];
};

struct l2_map_args {
    /* Each line holds the address of the next, and one more line ends the chain. */
    char *lines;
    /* SM ids. The writer may also be L2_MAP_EVERY_SM. */
    uint32_t writer, reader;
    struct l2_map_record *record;
};

/* A wave of blocks each. Every read needs a write before it. */
KERNEL_GETTER l2_map_write_kernel(void);
KERNEL_GETTER l2_map_read_kernel(void);
