#include "kernels/divergence/divergence_imbalance.h"
#include "tests/support/sass.h"

Test(divergence_imbalance, a_trip_is_arithmetic_and_one_branch)
{
    FOR_EACH_BUILD (kernel, "divergence_imbalance") {
        const struct code trip = sass_loop_with(kernel, "FFMA");
        SASS_EXPECT(kernel, sass_count(trip, "FFMA") == IMBALANCE_TRIP_FMAS);
        SASS_EXPECT(kernel, sass_count(trip, "LDG") == 0);
        SASS_EXPECT(kernel, sass_conditional_branches(trip) == 1);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(divergence_imbalance, the_warp_reconverges_in_every_round)
{
    FOR_EACH_BUILD (kernel, "divergence_imbalance") {
        const struct code round = sass_loop_with(kernel, "LDG");
        SASS_EXPECT(kernel, sass_loops(round) == 2);
        SASS_EXPECT(kernel, sass_count(round, "B?SSY") == 1);
    }
}
