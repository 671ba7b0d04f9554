#include "harness/measure/metrics.h"

const struct counter counter_divergent_branches = {
    {"divergent_branches", UNIT_COUNT, "branches at which the lanes of a warp parted"},
    "smsp__sass_branch_targets_threads_divergent.sum",
};

const struct counter counter_active_lanes = {
    {"active_lanes", UNIT_COUNT, "lanes active in the average instruction, of 32"},
    "smsp__thread_inst_executed.sum",
    "smsp__inst_executed.sum",
};

const struct counter counter_load_sectors_per_request = {
    {"sectors_per_request", UNIT_COUNT, "32-byte sectors that a warp's global load touches"},
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
};

const struct counter counter_store_sectors_per_request = {
    {"store_sectors_per_request", UNIT_COUNT, "32-byte sectors that a warp's global store touches"},
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
};

const struct counter counter_dram_bytes = {
    {"dram_bytes", UNIT_BYTES, "bytes that one launch reads from and writes to DRAM"},
    "dram__bytes.sum",
};

const struct counter counter_l2_hit_pct = {
    {"l2_hit_pct", UNIT_PERCENT, "share of sectors found in L2"},
    "lts__t_sector_hit_rate.pct",
};

const struct counter counter_bank_conflicts = {
    {"bank_conflicts", UNIT_COUNT, "extra passes that shared-memory loads needed"},
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
};

const struct counter counter_occupancy_pct = {
    {"achieved_occupancy_pct", UNIT_PERCENT,
     "warps resident on a busy SM, of the most it can hold"},
    "sm__warps_active.avg.pct_of_peak_sustained_active",
};

const struct counter counter_spill_sectors = {
    {"spill_sectors", UNIT_COUNT, "sectors loaded from local memory"},
    "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum",
};

const struct counter counter_barrier_stall_pct = {
    {"barrier_stall_pct", UNIT_PERCENT, "share of a warp's time spent waiting at a block barrier"},
    "smsp__warp_issue_stalled_barrier_per_warp_active.pct",
};

const struct counter counter_sm_active_pct = {
    {"sm_active_pct", UNIT_PERCENT, "share of the launch for which the average SM had work"},
    "sm__cycles_active.avg.pct_of_peak_sustained_elapsed",
};
