#include "kernels/barriers/straggler.h"
#include "tests/support/sass.h"

Test(straggler, the_two_kernels_differ_by_one_barrier_outside_the_loop_of_steps)
{
    for (unsigned with_barrier = 0; with_barrier <= 1; with_barrier++) {
        FOR_EACH_BUILD (kernel, "straggler_rounds.%s", with_barrier ? "true" : "false") {
            const struct code timed = sass_timed(kernel), steps = sass_loop_with(timed, "FFMA");
            SASS_EXPECT(kernel, sass_count(steps, "FFMA") == STRAGGLER_UNROLLED);
            SASS_EXPECT(kernel, sass_count(timed, "FFMA") == STRAGGLER_UNROLLED);
            SASS_EXPECT(kernel, sass_count(steps, "BAR") == 0);
            SASS_EXPECT(kernel, sass_count(sass_loop_with(timed, "BAR"), "BAR") == with_barrier);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
