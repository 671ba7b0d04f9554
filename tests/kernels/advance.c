/* The kernels that are built on the recurrence of kernels/common/advance.h. */

#include "kernels/common/advance.h"
#include "tests/support/sass.h"

/* The unrolled loop is the one that counts down by ADVANCE_UNROLLED. */
static void expect_every_step(struct code kernel, struct code within)
{
    _Static_assert(ADVANCE_UNROLLED == 0x20, "the pattern below spells it out");
    const struct code loop = sass_loop_with(within, ".*(-0x20|0xffffffe0)");
    /* Before Volta, a 32-bit multiply-add is three XMADs. */
    const size_t wanted = (size_t)ADVANCE_UNROLLED * (kernel.architecture < 70 ? 3 : 1);
    SASS_EXPECT(kernel, sass_count(loop, "IMAD |XMAD") == wanted);
    SASS_EXPECT(kernel, loop.count <= wanted + 8);
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

Test(advance, no_steps_are_folded_and_a_thread_moves_one_word)
{
    FOR_EACH_BUILD (kernel, "advance_words") {
        expect_every_step(kernel, kernel);
        SASS_EXPECT(kernel, sass_loads(kernel, 4) == 1 && sass_stores(kernel, 4) == 1);
    }
}

static size_t place_of(struct code kernel, const char *pattern)
{
    struct code before = kernel;
    while (sass_count(before, pattern) > 0)
        before.count--;
    return before.count;
}

Test(advance, a_dependent_kernel_releases_the_next_and_then_waits_before_it_loads)
{
    FOR_EACH_BUILD_FROM (90, kernel, "advance_dependent") {
        expect_every_step(kernel, kernel);
        SASS_EXPECT(kernel, sass_loads(kernel, 4) == 1 && sass_stores(kernel, 4) == 1);
        SASS_EXPECT(kernel, place_of(kernel, "PREEXIT") < place_of(kernel, "ACQBULK"));
        SASS_EXPECT(kernel, place_of(kernel, "ACQBULK") < place_of(kernel, "LDG"));
    }
}

Test(placement, a_block_asks_for_its_sm_and_times_all_of_its_work)
{
    FOR_EACH_BUILD (kernel, "placement_jobs") {
        expect_every_step(kernel, sass_timed(kernel));
        SASS_EXPECT(kernel, sass_count(kernel, ".*SR_VIRT(UALSM)?ID") > 0);
        SASS_EXPECT(kernel, sass_loop_with(kernel, ".*SR_CLOCKLO").count > 0);
        /* Two blocks must fit the 64K registers of an SM. */
        SASS_EXPECT(kernel, kernel.registers <= 64);
    }
}

Test(tail_cure, both_kernels_do_the_same_arithmetic_and_only_one_has_a_queue)
{
    FOR_EACH_BUILD (kernel, "tail_cure_grid") {
        expect_every_step(kernel, sass_timed(kernel));
        SASS_EXPECT(kernel, sass_count(kernel, "ATOM|RED") == 0);
    }
    FOR_EACH_BUILD (kernel, "tail_cure_persistent") {
        const struct code queue_loop = sass_loop_with(sass_timed(kernel), "ATOM");
        expect_every_step(kernel, queue_loop);
        SASS_EXPECT(kernel, sass_count(queue_loop, "BAR") == 2);
    }
}

Test(health, a_block_times_all_of_its_work_by_both_clocks)
{
    FOR_EACH_BUILD (kernel, "health_load") {
        expect_every_step(kernel, sass_timed(kernel));
        SASS_EXPECT(kernel, sass_count(kernel, ".*SR_GLOBALTIMERLO") >= 2);
        SASS_EXPECT(kernel, sass_count(kernel, ".*SR_VIRT(UALSM)?ID") > 0);
    }
}
