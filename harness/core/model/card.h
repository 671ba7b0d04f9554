#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What the driver says of a card. A figure that it does not give is NAN. */
struct card {
    char name[256];
    char uuid[48];
    char pci_address[32];
    /* 90 for compute capability 9.0. */
    unsigned architecture;
    /* The architecture of the kernels that it runs. That is lower than its own if the build did not
     * name this card. It is known once the card is open. */
    unsigned code_architecture;
    /* The driver compiled them from PTX. */
    bool code_is_jit;
    unsigned sm_count;
    unsigned max_threads_per_block, max_threads_per_sm, max_blocks_per_sm;
    unsigned registers_per_sm;
    unsigned copy_engines;
    size_t shared_bytes_per_sm, max_shared_bytes_per_block, reserved_shared_bytes_per_block;
    size_t l2_bytes, memory_bytes;
    double sm_mhz, memory_mhz, memory_bus_bits;
    /* Once the card is open and warm. A GeForce card runs some 20% over the `sm_mhz` it states. */
    double measured_sm_mhz;
    bool ecc, integrated, watchdog, maps_host_memory, mig, mps;
    bool launches_cooperatively;
    /* Linux sees the card's memory as one of its own nodes, as on GH200. */
    bool memory_is_numa_node;
    unsigned memory_numa_node;
};

enum arithmetic { ARITHMETIC_FP32, ARITHMETIC_FP64, ARITHMETIC_FP16, ARITHMETIC_INT32 };

/* Theoretical peaks, with a multiply-add as two operations and no tensor cores. They are NAN where
 * they cannot be known, as on an architecture newer than this program. That of arithmetic is at
 * the measured clock. */
double card_peak_gb_per_s(const struct card *card);
double card_peak_gop_per_s(const struct card *card, enum arithmetic arithmetic);
