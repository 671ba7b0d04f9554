#include "tests/support/on_gpu.h"

Test(placement, an_sm_with_two_blocks_holds_up_the_grid)
{
    const struct run *run = measured_on_gpu("placement");
    cr_expect_gt(cell_of(run, "placement", "variant=grid layout=2-on-1", "slowdown"), 1.5);
    cr_expect_gt(cell_of(run, "placement", "variant=one-sm layout=2-on-1 sm=0", "slowdown"), 1.5);
}

Test(placement, a_fifteenth_block_costs_only_where_it_shares_an_sm)
{
    const struct run *run = measured_on_gpu("placement");
    if (figure_of_card(run, "sm_count") < 15)
        cr_skip_test("needs 15 SMs");
    cr_expect_gt(constant_of(run, "gtx570_slowdown"), 1.5);
    cr_expect_lt(cell_of(run, "placement", "variant=grid layout=15-on-15", "time_us"),
                 1.1 * cell_of(run, "placement", "variant=grid layout=14-on-14", "time_us"));
    cr_expect_eq(cell_of(run, "placement", "variant=one-sm layout=15-on-14 sm=14", "time_us"), 0);
    cr_expect_gt(cell_of(run, "placement", "variant=one-sm layout=15-on-15 sm=14", "time_us"), 0);
}

Test(health, every_sm_works_and_the_clock_explains_the_rate)
{
    const struct run *run = measured_on_gpu("health");
    const double sms = figure_of_card(run, "sm_count");
    cr_expect_eq(cell_of(run, "health", "load_ms=100", "working_sms"), sms);
    cr_expect_float_eq(constant_of(run, "slowest_sm_slowdown"), 1.04, 0.04);
    /* An SM makes from 32 to 128 integer multiply-adds a cycle. */
    const double per_cycle = cell_of(run, "health", "load_ms=100", "gop_per_s") * 1e3 / 2 / sms /
                             constant_of(run, "loaded_sm_mhz");
    cr_expect(per_cycle > 30 && per_cycle < 130, "%g multiply-adds a cycle", per_cycle);
}

Test(tail_cure, each_cure_wins_back_idle_sms)
{
    const struct run *run = measured_on_gpu("tail-cure");
    cr_expect_gt(constant_of(run, "tail_cure_speedup"), 1.2);
    cr_expect_gt(constant_of(run, "tail_persistent_speedup"), 1.2);
    cr_expect_gt(constant_of(run, "tail_stream_speedup"), 1.1);
}

Test(overlap, pipelining_hides_a_good_part_of_what_can_be_hidden)
{
    const struct run *run = measured_on_gpu("overlap");
    /* The model knows only the stages, each timed alone, so it expects a gain whatever streams do.
     */
    const double ideal = cell_of(run, "overlap", "variant=in-turn steps=1024 pieces=1", "model") /
                         cell_of(run, "overlap", "variant=pipelined steps=1024 pieces=16", "model");
    if (ideal < 1.3)
        cr_skip_test("needs stages of like length: here they allow a gain of only %.2f", ideal);
    cr_expect_gt(constant_of(run, "overlap_speedup"), 1 + (ideal - 1) / 4);
}

Test(overlap, batching_saves_the_calls)
{
    cr_expect_gt(constant_of(measured_on_gpu("overlap"), "batching_speedup"), 2);
}

Test(launch, waiting_costs_more_than_queuing_and_fusing_least)
{
    const struct run *run = measured_on_gpu("launch");
    cr_expect_gt(constant_of(run, "launch_wait_us"), 1.3 * constant_of(run, "launch_queued_us"));
    cr_expect_gt(constant_of(run, "launch_graph_us"), 0);
    cr_expect_gt(constant_of(run, "graph_speedup"), 1.3);
    cr_expect_gt(cell_of(run, "launch", "variant=graph kernels=256", "slowdown"), 2);
}

Test(launch, a_dependent_launch_shortens_a_kernel_once_the_host_is_out_of_the_way)
{
    const struct run *run = measured_on_gpu("launch");
    if (figure_of_card(run, "compute_capability") < 9)
        cr_skip_test("needs programmatic dependent launch");
    cr_expect_lt(constant_of(run, "launch_dependent_graph_us"),
                 0.9 * constant_of(run, "launch_graph_us"));
    cr_expect_gt(cell_of(run, "launch", "variant=ahead kernels=128", "slowdown"), 1.1);
}

Test(round_trip, a_request_waits_behind_a_kernel_that_fills_the_card)
{
    const struct run *run = measured_on_gpu("round-trip");
    cr_expect_gt(constant_of(run, "round_trip_behind_slowdown"), 1.2);
    cr_expect_lt(1.2 * cell_of(run, "round-trip", "variant=beside percentile=50", "time_us"),
                 cell_of(run, "round-trip", "variant=behind percentile=50", "time_us"));
    cr_expect_geq(cell_of(run, "round-trip", "variant=idle percentile=99", "samples"), 368);
    cr_expect_gt(constant_of(run, "round_trip_p99_us"), constant_of(run, "round_trip_p50_us"));
}

Test(ping_pong, resident_data_is_faster)
{
    cr_expect_gt(constant_of(measured_on_gpu("ping-pong"), "resident_speedup"), 1.5);
}
