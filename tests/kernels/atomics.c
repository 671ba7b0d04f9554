#include "kernels/barriers/atomics.h"
#include "tests/support/sass.h"

static const char *const global_add[] = {
    [ATOMICS_INT32] = "REDG?\\.E\\.ADD(\\.STRONG| )", [ATOMICS_FP32] = "REDG?\\.E\\.ADD\\.F32"};
/* No card adds floats in shared memory: a loop compares and swaps. */
static const char *const shared_add[] = {
    [ATOMICS_INT32] = "ATOMS\\.ADD", [ATOMICS_FP32] = "ATOMS\\.CAS"};
/* What the compiler uses to sum within a warp before an atomic addition. */
static const char aggregation[] = "REDUX|MATCH|POPC|UPOPC|SHFL\\.(UP|DOWN|BFLY)|ATOMS\\.POPC";

Test(atomics, every_lane_sends_its_own_global_addition_and_waits_for_no_answer)
{
    for (int type = ATOMICS_INT32; type <= ATOMICS_FP32; type++) {
        FOR_EACH_BUILD (kernel, "atomics_add.%d.%d", ATOMICS_GLOBAL, type) {
            SASS_EXPECT(kernel, sass_loop_with(kernel, global_add[type]).count > 0);
            /* Four in the unrolled loop, and one for what is left over. */
            SASS_EXPECT(kernel, sass_count(kernel, global_add[type]) == 5);
            SASS_EXPECT(kernel, sass_count(kernel, aggregation) == 0);
            SASS_EXPECT(kernel, sass_count(kernel, "ATOM|LDG") == 0);
        }
    }
}

Test(atomics, shared_additions_stay_in_shared_memory)
{
    for (int type = ATOMICS_INT32; type <= ATOMICS_FP32; type++) {
        FOR_EACH_BUILD (kernel, "atomics_add.%d.%d", ATOMICS_SHARED, type) {
            SASS_EXPECT(kernel, sass_loop_with(kernel, shared_add[type]).count > 0);
            SASS_EXPECT(kernel, sass_count(kernel, shared_add[type]) == 5);
            SASS_EXPECT(kernel, sass_count(kernel, aggregation) == 0);
            SASS_EXPECT(kernel, sass_count(kernel, "RED|ATOM[G.]") == 0);
        }
    }
}

Test(atomics, the_warp_sums_again_for_every_addition)
{
    for (int type = ATOMICS_INT32; type <= ATOMICS_FP32; type++) {
        FOR_EACH_BUILD (kernel, "atomics_add.%d.%d", ATOMICS_WARP_SUM, type) {
            const struct code loop = sass_loop_with(kernel, global_add[type]);
            SASS_EXPECT(kernel, sass_count(loop, global_add[type]) == 1);
            SASS_EXPECT(kernel, sass_count(loop, "SHFL\\.DOWN") == 5);
        }
    }
}

Test(atomics, private_counters_go_to_global_memory_after_every_batch)
{
    for (int type = ATOMICS_INT32; type <= ATOMICS_FP32; type++) {
        FOR_EACH_BUILD (kernel, "atomics_add.%d.%d", ATOMICS_PRIVATE, type) {
            const struct code batch = sass_loop_with(kernel, "BAR");
            SASS_EXPECT(kernel, sass_count(batch, "BAR") == 2);
            SASS_EXPECT(kernel, sass_count(batch, shared_add[type]) == 4);
            SASS_EXPECT(kernel, sass_count(batch, global_add[type]) == 1);
            SASS_EXPECT(kernel, sass_count(kernel, aggregation) == 0);
        }
    }
}
