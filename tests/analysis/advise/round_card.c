#include "tests/analysis/advise/round_card.h"

#include "harness/core/base/memory.h"
#include "harness/core/store/run.h"
#include "tests/analysis/advise/advised.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <string.h>
#include <sys/stat.h>

static const char *const constants[] = {
    "bandwidth,dram_copy_gb_per_s,1000",
    "bandwidth,l2_read_gb_per_s,4000",
    "bandwidth,l1_read_gb_per_s,12800",
    "stride,gather_slowdown,25",
    "bandwidth,dram_read_gb_per_s,1000",
    "latency,l1_size_bytes,100000",
    "atomics,atomic_one_address_gop_per_s,1",
    "atomics,atomic_float_one_address_gop_per_s,0.5",
    "atomics,atomic_scattered_gop_per_s,100",
    "offload,cpu_scalar_gflop_per_s,4",
    "roofline,fp32_gflop_per_s,10000",
    "roofline,fp16_gflop_per_s,16000",
    "roofline,fp64_gflop_per_s,500",
    "latency,l2_latency_cycles,200",
    "latency,dram_latency_cycles,640",
    "stride,fetch_bytes,64",
    "divergence-branch,branch_32way_slowdown,32",
    "transfer,pinned_h2d_gb_per_s,20",
    "transfer,pinned_d2h_gb_per_s,25",
    "transfer,pageable_h2d_gb_per_s,5",
    "transfer,pageable_d2h_gb_per_s,10",
    "transfer,copy_latency_us,7",
    "launch,launch_wait_us,10",
    "launch,launch_queued_us,4",
    "launch,launch_graph_us,1",
    "round-trip,round_trip_p50_us,20",
    "round-trip,round_trip_p99_us,520",
    "offload,cpu_80kb_gb_per_s,100",
    "offload,cpu_800kb_gb_per_s,400",
    "offload,cpu_8mb_gb_per_s,400",
    "offload,cpu_80mb_gb_per_s,200",
    "offload,cpu_gb_per_s,50",
    "offload,cpu_core_gb_per_s,10",
    "offload,cpu_fp32_gflop_per_s,800",
    "offload,cpu_fp64_gflop_per_s,400",
    "offload,cpu_core_gflop_per_s,100",
    "offload,cpu_serial_gflop_per_s,2",
    "offload,gpu_serial_gflop_per_s,0.5",
    "offload,cpu_fork_us,2",
    "prediction,prediction_programs,18",
    "prediction,prediction_resident_q3_error_pct,21.5",
    "prediction,prediction_error_pct,4.25",
    "prediction,prediction_worst_error_pct,37.5",
    "prediction,prediction_resident_error_pct,6.5",
    "prediction,prediction_in_range_pct,92.5",
    "prediction,prediction_range_ratio,1.75",
};

const char *run_without(const char *experiments)
{
    const char *folder = scratch_path("run");
    mkdir(folder, 0700);
    char *summary = text_copy(SUMMARY_HEADER ",pct_of_peak,headline\n");
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (!strstr(experiments,
                    kept(text_format("%.*s", (int)strcspn(constants[i], ","), constants[i]))))
            text_append(&summary, "", "%s,,,,,fit,host,,,\n", constants[i]);
    put_in(folder, "summary.csv", kept(summary));
    put_in(folder, "columns.csv", COLUMNS_HEADER "\n");
    put_in(folder, "experiments.csv", EXPERIMENTS_HEADER "\n");
    put_in(folder, "run.csv",
           METADATA_HEADER
           "\nformat_version,1\ncomplete,true\nmode,full\ngpu_name,Round GPU\n"
           "sm_count,100\nsm_mhz,1000\nl2_bytes,40000000\nmemory_bytes,16000000000\n"
           "cpu_name,\"Round CPU, revised\"\ncpu_cores,8\n");
    return folder;
}

const char *csv_of(const char *options)
{
    return csv_on(run_without(""), options);
}

const char *run_with(const char *file, const char *before, const char *after)
{
    const char *run = run_without("");
    edit_file(run, file, before, after);
    return run;
}
