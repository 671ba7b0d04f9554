#include "harness/core/base/memory.h"
#include "harness/core/base/stats.h"
#include "tests/support/on_gpu.h"

static double time_ns(const struct run *run, const char *keys)
{
    return cell_of(run, "offload", keys, "time_ns");
}

Test(offload, the_cpu_wins_small_work_and_the_round_trip_costs_extra)
{
    const struct run *run = measured_on_gpu("offload");
    cr_expect_lt(time_ns(run, "variant=cpu-core flop_per_item=1024 items=100"),
                 time_ns(run, "variant=gpu-round-trip flop_per_item=1024 items=100"));
    cr_expect_lt(1.2 * time_ns(run, "variant=gpu-resident flop_per_item=1024 items=1000000"),
                 time_ns(run, "variant=gpu-round-trip flop_per_item=1024 items=1000000"));
    /* Vectors and independent chains each give at least twice the rate of one scalar chain. */
    cr_expect_gt(constant_of(run, "cpu_core_gflop_per_s"),
                 4 * constant_of(run, "cpu_serial_gflop_per_s"));
}

/* A virtual machine shares its cores with others that it cannot see, so the two rates of one run
 * may come from a slow moment and a fast one. */
Test(offload, the_cpu_is_faster_in_fp32_than_in_fp64)
{
    double ratios[5];
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        const struct run *run = measured_on_gpu("offload");
        ratios[i] =
            constant_of(run, "cpu_fp32_gflop_per_s") / constant_of(run, "cpu_fp64_gflop_per_s");
    }
    const double ratio = median_of(ratios, COUNT_OF(ratios)).value;
    cr_expect_gt(ratio, 1.2, "FP32 is %g times as fast", ratio);
}

Test(prediction, the_model_is_near_the_measured_times)
{
    const struct run *run =
        measured_on_gpu("bandwidth roofline latency stride tensor atomics dispatch transfer launch "
                        "round-trip offload prediction");
    cr_expect_lt(constant_of(run, "prediction_error_pct"), 30);
    cr_expect_lt(constant_of(run, "prediction_resident_error_pct"), 50);
    cr_expect_gt(constant_of(run, "prediction_in_range_pct"), 60);
}
