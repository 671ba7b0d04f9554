#pragma once

/* The hardware counters from which a kernel of someone's program is judged, each for one launch.
 * X(name, column, unit, metric, description). */

#include <stddef.h>

/* clang-format off */
#define KERNEL_COUNTERS(X) \
    X(DURATION_NS, "counted_ns", "ns", "gpu__time_duration.sum", "length of the counted launch") \
    X(ELAPSED_CYCLES, "elapsed_cycles", "cycles", "sm__cycles_elapsed.max", "length of the counted launch") \
    X(ACTIVE_CYCLES, "active_cycles", "cycles", "sm__cycles_active.avg", "cycles in which the average SM held a warp") \
    X(LONGEST_ACTIVE_CYCLES, "longest_active_cycles", "cycles", "sm__cycles_active.max", "cycles in which the busiest SM held a warp") \
    X(WARP_CYCLES, "warp_cycles", "cycles", "sm__warps_active.avg", "resident warps of the average SM, summed over its cycles") \
    X(INSTRUCTIONS, "instructions", "count", "smsp__inst_executed.sum", "instructions that warps executed") \
    X(BUSIEST_SM_INSTRUCTIONS, "busiest_sm_instructions", "count", "sm__inst_executed.max", "instructions on the SM that ran most") \
    X(LANE_INSTRUCTIONS, "lane_instructions", "count", "smsp__thread_inst_executed.sum", "instructions times their active lanes") \
    X(ENABLED_LANE_INSTRUCTIONS, "enabled_lane_instructions", "count", "smsp__thread_inst_executed_pred_on.sum", "instructions times their active lanes whose predicate was true") \
    X(INTEGER_INSTRUCTIONS, "integer_instructions", "count", "sm__inst_executed_pipe_alu.sum", "integer, logic and comparison instructions") \
    X(FP32_INSTRUCTIONS, "fp32_instructions", "count", "sm__inst_executed_pipe_fma.sum", "instructions in the pipe for single precision") \
    X(FP64_INSTRUCTIONS, "fp64_instructions", "count", "sm__inst_executed_pipe_fp64.sum", "double-precision instructions") \
    X(SPECIAL_INSTRUCTIONS, "special_instructions", "count", "sm__inst_executed_pipe_xu.sum", "special functions and conversions") \
    X(CONVERSION_LANES, "conversion_lanes", "count", "smsp__sass_thread_inst_executed_op_conversion_pred_on.sum", "conversions times their active lanes") \
    X(TENSOR_CYCLES, "tensor_cycles", "cycles", "sm__pipe_tensor_cycles_active.avg", "busy cycles of the average SM, summed over its four tensor cores") \
    X(DRAM_READ_BYTES, "dram_read_bytes", "bytes", "dram__bytes_read.sum", "read from DRAM") \
    X(DRAM_WRITE_BYTES, "dram_write_bytes", "bytes", "dram__bytes_write.sum", "written to DRAM") \
    X(L2_SECTORS, "l2_sectors", "count", "lts__t_sectors_srcunit_tex.sum", "sectors of 32 bytes between the SMs and L2") \
    X(L2_WRITE_SECTORS, "l2_write_sectors", "count", "lts__t_sectors_srcunit_tex_op_write.sum", "sectors that the SMs wrote to L2") \
    X(L2_REQUESTS, "l2_requests", "count", "lts__t_requests_srcunit_tex.sum", "requests from the SMs to L2, of up to four sectors") \
    X(L2_WRITE_REQUESTS, "l2_write_requests", "count", "lts__t_requests_srcunit_tex_op_write.sum", "requests from the SMs to L2 that wrote") \
    X(L2_CYCLES, "l2_cycles", "cycles", "lts__cycles_elapsed.avg", "length of the counted launch, by L2's clock") \
    X(BUSIEST_ATOMIC_CYCLES, "busiest_atomic_cycles", "cycles", "lts__d_atomic_input_cycles_active.max", "cycles in which the busiest of L2's atomic units worked") \
    X(REDUCTION_SECTORS, "reduction_sectors", "count", "lts__t_sectors_op_red.sum", "sectors of atomics whose result is unused") \
    X(ATOMIC_SECTORS, "atomic_sectors", "count", "lts__t_sectors_op_atom.sum", "sectors of atomics whose result is used") \
    X(LOAD_REQUESTS, "load_requests", "count", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", "global loads by warps") \
    X(STORE_REQUESTS, "store_requests", "count", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", "global stores by warps") \
    X(LOAD_SECTORS, "load_sectors", "count", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "sectors that global loads touched") \
    X(MISSED_LOAD_SECTORS, "missed_load_sectors", "count", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss.sum", "sectors that global loads did not find in L1") \
    X(STORE_SECTORS, "store_sectors", "count", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "sectors that global stores touched") \
    X(LOADED_BYTES, "loaded_bytes", "bytes", "smsp__sass_data_bytes_mem_global_op_ld.sum", "what global loads asked for") \
    X(STORED_BYTES, "stored_bytes", "bytes", "smsp__sass_data_bytes_mem_global_op_st.sum", "what global stores wrote") \
    X(LOCAL_LOAD_SECTORS, "local_load_sectors", "count", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum", "sectors read from local memory") \
    X(LOCAL_STORE_SECTORS, "local_store_sectors", "count", "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", "sectors written to local memory") \
    X(WAVEFRONTS, "l1_wavefronts", "count", "l1tex__data_pipe_lsu_wavefronts.sum", "passes through L1's data path") \
    X(SHARED_WAVEFRONTS, "shared_wavefronts", "count", "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", "passes through L1's data path for shared memory") \
    X(SHARED_ATOMIC_WAVEFRONTS, "shared_atomic_wavefronts", "count", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum", "passes through L1's data path for atomics in shared memory") \
    X(SHARED_ATOMICS, "shared_atomics", "count", "smsp__inst_executed_op_shared_atom.sum", "atomics in shared memory by warps") \
    X(SHARED_ACCESSES, "shared_accesses", "count", "smsp__sass_inst_executed_op_shared.sum", "accesses to shared memory by warps") \
    X(BANK_CONFLICTS, "bank_conflicts", "count", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", "further passes that bank conflicts caused") \
    X(BARRIER_STALL_PCT, "barrier_stall_pct", "%", "smsp__warps_issue_stalled_barrier.avg", "share of a warp's life spent at barriers") \
    X(MEMORY_STALL_PCT, "memory_stall_pct", "%", "smsp__warps_issue_stalled_long_scoreboard.avg", "share of a warp's life spent waiting for global or local memory")
/* clang-format on */

#define KERNEL_COUNTER_NAME(name, column, unit, metric, description) COUNTED_##name,
enum kernel_counter { KERNEL_COUNTERS(KERNEL_COUNTER_NAME) KERNEL_COUNTER_COUNT };

/* What GeForce chips since Blackwell call two of them; NULL for the rest. */
static inline const char *kernel_counter_newer_metric(enum kernel_counter counter)
{
    return counter == COUNTED_DRAM_READ_BYTES    ? "dram__bytes_op_read.sum"
           : counter == COUNTED_DRAM_WRITE_BYTES ? "dram__bytes_op_write.sum"
                                                 : NULL;
}
