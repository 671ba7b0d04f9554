/* Unlike cards, about as their drivers describe them. */

#include "harness/core/base/stats.h"
#include "harness/core/base/units.h"
#include "tests/support/fake/fake.h"

#define CHIP(capability, sms, threads, blocks, l2_mib)                                             \
    .architecture = (capability), .sm_count = (sms), .max_threads_per_block = 1024,                \
    .max_threads_per_sm = (threads), .max_blocks_per_sm = (blocks), .registers_per_sm = 65536,     \
    .l2_bytes = (l2_mib)*MIB
#define SHARED_KIB(per_sm, per_block, reserved)                                                    \
    .shared_bytes_per_sm = (per_sm)*KIB, .max_shared_bytes_per_block = (per_block)*KIB,            \
    .reserved_shared_bytes_per_block = (reserved)*KIB
#define MEMORY(gib, mhz, bits)                                                                     \
    .memory_bytes = (gib)*GIB, .memory_mhz = (mhz), .memory_bus_bits = (bits)

const struct card fake_h100 = {
    "NVIDIA H100 Fake",       CHIP(90, 132, 2048, 32, 50),
    SHARED_KIB(228, 227, 1),  MEMORY(80, 2619, 5120),
    .sm_mhz = 1980,           .copy_engines = 3,
    .maps_host_memory = true,
};

const struct card fake_maxwell = {
    "GeForce GTX 750 Ti", CHIP(50, 5, 2048, 32, 2), SHARED_KIB(64, 48, 0),    MEMORY(2, 2700, 128),
    .sm_mhz = 1085,       .copy_engines = 1,        .maps_host_memory = true, .watchdog = true,
};

const struct card fake_t4 = {
    "Tesla T4",     CHIP(75, 40, 1024, 16, 4), SHARED_KIB(64, 64, 0),    MEMORY(15, 5001, 256),
    .sm_mhz = 1590, .copy_engines = 3,         .maps_host_memory = true, .ecc = true,
};

const struct card fake_rtx_4090 = {
    "NVIDIA GeForce RTX 4090",
    CHIP(89, 128, 1536, 24, 72),
    SHARED_KIB(100, 99, 1),
    MEMORY(24, 10501, 384),
    .sm_mhz = 2520,
    .copy_engines = 2,
    .maps_host_memory = true,
    .watchdog = true,
};

const struct card fake_mig_slice = {
    "NVIDIA A100-SXM4-40GB MIG 1g.5gb",
    CHIP(80, 14, 2048, 32, 5),
    SHARED_KIB(164, 163, 1),
    MEMORY(5, 1215, 640),
    .sm_mhz = 1410,
    .copy_engines = 1,
    .maps_host_memory = true,
    .mig = true,
};

const struct card fake_jetson = {
    "Orin",        CHIP(87, 4, 1536, 16, 2), SHARED_KIB(164, 163, 1),  MEMORY(4, NO_VALUE, 64),
    .sm_mhz = 624, .copy_engines = 2,        .maps_host_memory = true, .integrated = true,
};

const struct card fake_b200 = {
    "NVIDIA B200",
    CHIP(100, 148, 2048, 32, 126),
    SHARED_KIB(228, 227, 1),
    MEMORY(179, 3996, 7680),
    .sm_mhz = 1965,
    .copy_engines = 4,
    .maps_host_memory = true,
    .ecc = true,
};

/* Larger than any yet, and its driver gives no clocks. */
const struct card fake_future = {
    "NVIDIA Z900",
    CHIP(170, 400, 3072, 48, 256),
    SHARED_KIB(512, 511, 1),
    MEMORY(512, NO_VALUE, NO_VALUE),
    .sm_mhz = NO_VALUE,
    .copy_engines = 8,
    .maps_host_memory = true,
};
