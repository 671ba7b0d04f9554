#include "kernels/occupancy/async_copy.h"
#include "tests/support/sass.h"

#include <stdio.h>

static void expect_reads_of_shared_memory(struct code kernel, size_t stages)
{
    SASS_EXPECT(kernel, sass_count(kernel, "LDS(\\.U)?\\.128") == stages * ASYNC_COPY_VECTORS);
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

Test(async_copy, plain_loads_pass_through_registers)
{
    for (size_t stages = 1; stages <= ASYNC_COPY_MOST_STAGES; stages *= 2) {
        FOR_EACH_BUILD (kernel, "async_copy_sum.%d.%zu", ASYNC_COPY_PLAIN, stages) {
            const struct code loop = sass_loop_with(kernel, "STS");
            const size_t vectors = stages * ASYNC_COPY_VECTORS;
            SASS_EXPECT(kernel, sass_loads(loop, 16) == vectors);
            SASS_EXPECT(kernel, sass_count(loop, "STS\\.128") == vectors);
            SASS_EXPECT(kernel, sass_count(kernel, "LDGSTS|UBLKCP") == 0);
            SASS_EXPECT(kernel, kernel.registers > 4 * vectors);
            expect_reads_of_shared_memory(kernel, stages);
        }
    }
}

Test(async_copy, cp_async_leaves_all_but_the_oldest_stage_in_flight)
{
    for (size_t stages = 1; stages <= ASYNC_COPY_MOST_STAGES; stages *= 2) {
        char wait[32];
        snprintf(wait, sizeof wait, "DEPBAR\\.LE SB0, 0x%zx", stages - 1);
        FOR_EACH_BUILD_FROM (80, kernel, "async_copy_sum.%d.%zu", ASYNC_COPY_CP_ASYNC, stages) {
            const struct code loop = sass_loop_with(kernel, "LDGSTS");
            SASS_EXPECT(kernel,
                        sass_count(loop, "LDGSTS[A-Z.]*\\.128") == stages * ASYNC_COPY_VECTORS);
            SASS_EXPECT(kernel, sass_count(loop, wait) == stages);
            SASS_EXPECT(kernel, sass_count(kernel, "LDG\\.|STS") == 0);
            expect_reads_of_shared_memory(kernel, stages);
        }
    }
}

Test(async_copy, a_bulk_copy_is_one_instruction_a_tile)
{
    for (size_t stages = 1; stages <= ASYNC_COPY_MOST_STAGES; stages *= 2) {
        FOR_EACH_BUILD_FROM (90, kernel, "async_copy_sum.%d.%zu", ASYNC_COPY_BULK, stages) {
            /* Each stage is asked for once before the loop, and once in it. */
            SASS_EXPECT(kernel, sass_count(kernel, "UBLKCP") == 2 * stages);
            SASS_EXPECT(kernel, sass_count(kernel, "LDG|STS\\.128") == 0);
            expect_reads_of_shared_memory(kernel, stages);
        }
    }
}

Test(async_copy, a_tile_of_a_matrix_is_one_instruction)
{
    for (size_t stages = 1; stages <= ASYNC_COPY_MOST_STAGES; stages *= 2) {
        FOR_EACH_BUILD_FROM (90, kernel, "async_copy_sum.%d.%zu", ASYNC_COPY_TENSOR_MAP, stages) {
            SASS_EXPECT(kernel, sass_count(kernel, "UTMALDG\\.2D ") == 2 * stages);
            SASS_EXPECT(kernel, sass_count(kernel, "LDG|STS\\.128|UBLKCP") == 0);
            expect_reads_of_shared_memory(kernel, stages);
        }
    }
}

static void expect_common_tiles(struct code kernel, const char *copy, size_t cluster_waits)
{
    const struct code loop = sass_loop_with(kernel, "UTMALDG");
    const size_t stages = ASYNC_COPY_COMMON_STAGES;
    SASS_EXPECT(kernel, sass_count(kernel, copy) == 2 * stages);
    SASS_EXPECT(kernel, sass_count(kernel, "UTMALDG") == 2 * stages);
    SASS_EXPECT(kernel, sass_count(kernel, "UCGABAR_WAIT") == 2 * cluster_waits);
    SASS_EXPECT(kernel, loop.count > 0 && sass_count(loop, "MEMBAR|LDG|STS") == 0);
    expect_reads_of_shared_memory(kernel,
                                  stages * ASYNC_COPY_COMMON_TILE_BYTES / ASYNC_COPY_TILE_BYTES);
}

Test(async_copy, only_a_multicast_waits_for_the_cluster_and_it_needs_no_fence)
{
    FOR_THE_SM90A_BUILD (kernel, "async_copy_common.false")
        expect_common_tiles(kernel, "UTMALDG\\.2D ", 0);
    FOR_THE_SM90A_BUILD (kernel, "async_copy_common.true")
        expect_common_tiles(kernel, "UTMALDG\\.2D\\.MULTICAST", ASYNC_COPY_COMMON_STAGES);
}
