#include "kernels/barriers/reduction.h"
#include "tests/support/sass.h"

/* One for each buffer. */
enum { SUMS_IN_LOOP = 2 };

Test(reduction, the_tree_has_a_barrier_at_every_step_and_no_shuffle)
{
    for (unsigned halvings = 5; 1U << halvings <= REDUCTION_MOST_THREADS; halvings++) {
        FOR_EACH_BUILD (kernel, "reduction_rounds.%d.%u", REDUCTION_TREE, 1U << halvings) {
            const struct code loop = sass_loop_with(sass_timed(kernel), "LDS");
            SASS_EXPECT(kernel, sass_count(loop, "BAR") == SUMS_IN_LOOP * (halvings + 1));
            SASS_EXPECT(kernel, sass_count(kernel, "SHFL.BFLY|REDUX") == 0);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(reduction, the_cure_has_a_shuffle_at_every_step_and_one_barrier)
{
    for (unsigned halvings = 5; 1U << halvings <= REDUCTION_MOST_THREADS; halvings++) {
        FOR_EACH_BUILD (kernel, "reduction_rounds.%d.%u", REDUCTION_SHUFFLE, 1U << halvings) {
            const struct code loop = sass_loop_with(sass_timed(kernel), "LDS");
            SASS_EXPECT(kernel, sass_count(loop, "SHFL.BFLY") == SUMS_IN_LOOP * halvings);
            SASS_EXPECT(kernel, sass_count(loop, "BAR") == SUMS_IN_LOOP);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
