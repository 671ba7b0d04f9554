#include "kernels/barriers/barrier.h"
#include "tests/support/sass.h"

Test(barrier, every_round_keeps_its_block_barrier_inside_the_timed_loop)
{
    FOR_EACH_BUILD (kernel, "barrier_rounds.%d.0", BARRIER_BLOCK)
        SASS_EXPECT(kernel, sass_count(sass_loop_with(sass_timed(kernel), "BAR"), "BAR") == 64);
    for (unsigned work = 1; work <= 128; work *= 2) {
        FOR_EACH_BUILD (kernel, "barrier_rounds.%d.%u", BARRIER_BLOCK, work) {
            const struct code loop = sass_loop_with(sass_timed(kernel), "FFMA");
            SASS_EXPECT(kernel, sass_count(loop, "BAR") > 0);
            SASS_EXPECT(kernel, sass_count(loop, "FFMA") == work * sass_count(loop, "BAR"));
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(barrier, the_other_variants_do_the_same_work_with_no_block_barrier)
{
    for (int kind = BARRIER_WARP; kind <= BARRIER_NONE; kind++) {
        for (unsigned work = 1; work <= 128; work *= 2) {
            FOR_EACH_BUILD (kernel, "barrier_rounds.%d.%u", kind, work) {
                const struct code loop = sass_loop_with(sass_timed(kernel), "FFMA");
                SASS_EXPECT(kernel, sass_count(loop, "FFMA") == (work <= 4 ? 64 * work : 256));
                SASS_EXPECT(kernel, sass_count(loop, "BAR") == 0);
            }
        }
    }
}

Test(barrier, the_clock_starts_before_a_barrier_and_stops_after_a_vote)
{
    FOR_EACH_BUILD (kernel, "barrier_rounds.%d.4", BARRIER_NONE) {
        SASS_EXPECT(kernel, sass_count(sass_timed(kernel), "BAR") == 2);
        SASS_EXPECT(kernel, sass_count(sass_timed(kernel), "BAR.RED") == 1);
        SASS_EXPECT(kernel, sass_count(sass_timed(kernel), "B2R") == 1);
    }
}
