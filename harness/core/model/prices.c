#include "harness/core/model/prices.h"

#include "harness/core/base/text.h"

const struct price_source price_sources[PRICE_COUNT] = {
    [PRICE_DRAM_COPY_GB_PER_S] = {"bandwidth", "dram_copy_gb_per_s", UNIT_GB_PER_S},
    [PRICE_DRAM_READ_GB_PER_S] = {"bandwidth", "dram_read_gb_per_s", UNIT_GB_PER_S},
    [PRICE_L2_READ_GB_PER_S] = {"bandwidth", "l2_read_gb_per_s", UNIT_GB_PER_S},
    [PRICE_FP32_GFLOP_PER_S] = {"roofline", "fp32_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_FP64_GFLOP_PER_S] = {"roofline", "fp64_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_L1_READ_GB_PER_S] = {"bandwidth", "l1_read_gb_per_s", UNIT_GB_PER_S},
    [PRICE_INT32_GOP_PER_S] = {"roofline", "int32_gop_per_s", UNIT_GOP_PER_S},
    [PRICE_SPECIAL_FUNCTION_OP_PER_CYCLE] = {"instructions", "special_function_op_per_cycle",
                                             UNIT_OP_PER_CYCLE},
    [PRICE_TENSOR_FP16_GFLOP_PER_S] = {"tensor", "tensor_fp16_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_ATOMIC_ONE_ADDRESS_GOP_PER_S] = {"atomics", "atomic_one_address_gop_per_s",
                                            UNIT_GOP_PER_S},
    [PRICE_ATOMIC_FLOAT_ONE_ADDRESS_GOP_PER_S] = {"atomics", "atomic_float_one_address_gop_per_s",
                                                  UNIT_GOP_PER_S},
    [PRICE_BLOCK_DISPATCH_NS] = {"dispatch", "block_dispatch_ns", UNIT_NS},
    [PRICE_TRANSPOSE_SLOWDOWN] = {"layout", "transpose_slowdown", UNIT_RATIO},
    [PRICE_L2_LATENCY_CYCLES] = {"latency", "l2_latency_cycles", UNIT_CYCLES},
    [PRICE_DRAM_LATENCY_CYCLES] = {"latency", "dram_latency_cycles", UNIT_CYCLES},
    [PRICE_FETCH_BYTES] = {"stride", "fetch_bytes", UNIT_BYTES},
    [PRICE_BRANCH_32WAY_SLOWDOWN] = {"divergence-branch", "branch_32way_slowdown", UNIT_RATIO},
    [PRICE_PINNED_H2D_GB_PER_S] = {"transfer", "pinned_h2d_gb_per_s", UNIT_GB_PER_S},
    [PRICE_PINNED_D2H_GB_PER_S] = {"transfer", "pinned_d2h_gb_per_s", UNIT_GB_PER_S},
    [PRICE_PAGEABLE_H2D_GB_PER_S] = {"transfer", "pageable_h2d_gb_per_s", UNIT_GB_PER_S},
    [PRICE_PAGEABLE_D2H_GB_PER_S] = {"transfer", "pageable_d2h_gb_per_s", UNIT_GB_PER_S},
    [PRICE_COPY_LATENCY_US] = {"transfer", "copy_latency_us", UNIT_US},
    [PRICE_LAUNCH_WAIT_US] = {"launch", "launch_wait_us", UNIT_US},
    [PRICE_LAUNCH_QUEUED_US] = {"launch", "launch_queued_us", UNIT_US},
    [PRICE_LAUNCH_GRAPH_US] = {"launch", "launch_graph_us", UNIT_US},
    [PRICE_ROUND_TRIP_P50_US] = {"round-trip", "round_trip_p50_us", UNIT_US},
    [PRICE_ROUND_TRIP_P99_US] = {"round-trip", "round_trip_p99_us", UNIT_US},
    [PRICE_GPU_SERIAL_GFLOP_PER_S] = {"offload", "gpu_serial_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_CPU_SERIAL_GFLOP_PER_S] = {"offload", "cpu_serial_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_CPU_CORE_GFLOP_PER_S] = {"offload", "cpu_core_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_CPU_FP32_GFLOP_PER_S] = {"offload", "cpu_fp32_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_CPU_FP64_GFLOP_PER_S] = {"offload", "cpu_fp64_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_CPU_FORK_US] = {"offload", "cpu_fork_us", UNIT_US},
    [PRICE_CPU_CORE_GB_PER_S] = {"offload", "cpu_core_gb_per_s", UNIT_GB_PER_S},
    [PRICE_CPU_80KB_GB_PER_S] = {"offload", "cpu_80kb_gb_per_s", UNIT_GB_PER_S},
    [PRICE_CPU_800KB_GB_PER_S] = {"offload", "cpu_800kb_gb_per_s", UNIT_GB_PER_S},
    [PRICE_CPU_8MB_GB_PER_S] = {"offload", "cpu_8mb_gb_per_s", UNIT_GB_PER_S},
    [PRICE_CPU_80MB_GB_PER_S] = {"offload", "cpu_80mb_gb_per_s", UNIT_GB_PER_S},
    [PRICE_CPU_GB_PER_S] = {"offload", "cpu_gb_per_s", UNIT_GB_PER_S},
    [PRICE_TENSOR_BF16_GFLOP_PER_S] = {"tensor", "tensor_bf16_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_TENSOR_TF32_GFLOP_PER_S] = {"tensor", "tensor_tf32_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_TENSOR_FP8_GFLOP_PER_S] = {"tensor", "tensor_fp8_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_TENSOR_FP64_GFLOP_PER_S] = {"tensor", "tensor_fp64_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_TENSOR_INT8_GOP_PER_S] = {"tensor", "tensor_int8_gop_per_s", UNIT_GOP_PER_S},
    [PRICE_ATOMIC_SCATTERED_GOP_PER_S] = {"atomics", "atomic_scattered_gop_per_s", UNIT_GOP_PER_S},
    [PRICE_ATOMIC_SHARED_ONE_ADDRESS_GOP_PER_S] = {"atomics", "atomic_shared_one_address_gop_per_s",
                                                   UNIT_GOP_PER_S},
    [PRICE_ATOMIC_SHARED_FLOAT_ONE_ADDRESS_GOP_PER_S] =
        {"atomics", "atomic_shared_float_one_address_gop_per_s", UNIT_GOP_PER_S},
    [PRICE_PINNED_BOTH_GB_PER_S] = {"transfer", "pinned_both_gb_per_s", UNIT_GB_PER_S},
    [PRICE_PAGEABLE_H2D_256KIB_GB_PER_S] = {"transfer", "pageable_h2d_256kib_gb_per_s",
                                            UNIT_GB_PER_S},
    [PRICE_PAGEABLE_H2D_4MIB_GB_PER_S] = {"transfer", "pageable_h2d_4mib_gb_per_s", UNIT_GB_PER_S},
    [PRICE_PAGEABLE_D2H_256KIB_GB_PER_S] = {"transfer", "pageable_d2h_256kib_gb_per_s",
                                            UNIT_GB_PER_S},
    [PRICE_PAGEABLE_D2H_4MIB_GB_PER_S] = {"transfer", "pageable_d2h_4mib_gb_per_s", UNIT_GB_PER_S},
    [PRICE_CPU_SCALAR_GFLOP_PER_S] = {"offload", "cpu_scalar_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_MALLOC_FREE_US] = {"allocation", "malloc_free_us", UNIT_US},
    [PRICE_HOST_ALLOC_FREE_US] = {"allocation", "host_alloc_free_us", UNIT_US},
    [PRICE_CONTEXT_START_MS] = {"allocation", "context_start_ms", UNIT_MS},
    [PRICE_FIRST_LAUNCH_US] = {"allocation", "first_launch_us", UNIT_US},
    [PRICE_GATHER_SLOWDOWN] = {"stride", "gather_slowdown", UNIT_RATIO},
    [PRICE_L1_SIZE_BYTES] = {"latency", "l1_size_bytes", UNIT_BYTES},
    [PRICE_FP16_GFLOP_PER_S] = {"roofline", "fp16_gflop_per_s", UNIT_GFLOP_PER_S},
    [PRICE_LAUNCH_DEPENDENT_GRAPH_US] = {"launch", "launch_dependent_graph_us", UNIT_US},
    [PRICE_FUSED_KERNEL_SLOWDOWN] = {"fusion", "fused_kernel_slowdown", UNIT_RATIO},
};

bool prices_restate(struct constants *constants, struct error *error)
{
    for (size_t i = 0; i < constants->count; i++) {
        struct constant *constant = &constants->items[i];
        const struct price_source *source = price_sources;
        while (source < price_sources + PRICE_COUNT &&
               !text_equal(source->constant, constant->name))
            source++;
        /* With no unit stated, the one in the constant's name holds. */
        if (source == price_sources + PRICE_COUNT || !*constant->unit)
            continue;
        const double factor = unit_factor(constant->unit, source->unit);
        if (isnan(factor))
            return fail(error,
                        "summary.csv gives %s in '%s', which cannot be converted; state it in %s",
                        constant->name, constant->unit, unit_name(source->unit));
        constant->estimate = estimate_scale(constant->estimate, factor);
        constant->unit = unit_name(source->unit);
    }
    return true;
}

bool experiment_gives_prices(const char *experiment)
{
    for (enum price price = 0; price < PRICE_COUNT; price++)
        if (text_equal(price_sources[price].experiment, experiment))
            return true;
    return false;
}
