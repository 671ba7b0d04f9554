#include "kernels/barriers/grid_sync.h"
#include "tests/support/sass.h"

/* How the load that passes L1 is marked from Volta on, and before. */
#define LOAD_FROM_L2 "LDG.E.(STRONG.GPU|CG)"

static struct code round_of(struct code kernel)
{
    const struct code round = sass_loop_with(kernel, "STG");
    SASS_EXPECT(kernel, sass_count(round, LOAD_FROM_L2) == 1 && sass_stores(round, 4) == 1);
    SASS_EXPECT(kernel, kernel.registers <= 32 && !sass_spills(kernel));
    return round;
}

Test(grid_sync, the_control_waits_for_its_own_block_alone)
{
    FOR_EACH_BUILD (kernel, "grid_sync_rounds.%d", SYNC_BLOCK) {
        SASS_EXPECT(kernel, sass_count(round_of(kernel), "BAR") == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "ATOM|RED|UCGABAR|MEMBAR.(GL|ALL.GPU)") == 0);
    }
}

Test(grid_sync, a_round_of_the_grid_has_a_fence_an_atomic_and_a_loop_that_polls)
{
    FOR_EACH_BUILD_FROM (60, kernel, "grid_sync_rounds.%d", SYNC_GRID) {
        const struct code round = round_of(kernel);
        SASS_EXPECT(kernel, sass_count(round, "MEMBAR.(GL|ALL.GPU|SC.GPU)") > 0);
        SASS_EXPECT(kernel, sass_count(round, "ATOMG?.E.ADD") == 1);
        const struct code polling = sass_loop_with(round, "LDG?.E.(STRONG.GPU|CV)");
        SASS_EXPECT(kernel, polling.count > 0 && sass_count(polling, "STG|ATOM") == 0);
    }
}

Test(grid_sync, a_round_of_a_cluster_has_the_barrier_in_hardware_and_no_atomic)
{
    FOR_EACH_BUILD_FROM (90, kernel, "grid_sync_rounds.%d", SYNC_CLUSTER) {
        const struct code round = round_of(kernel);
        SASS_EXPECT(kernel, sass_count(round, "UCGABAR_ARV") == 1);
        SASS_EXPECT(kernel, sass_count(round, "UCGABAR_WAIT") == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "ATOM|RED") == 0);
    }
}
