#include "kernels/bandwidth/bandwidth.h"
#include "tests/support/sass.h"

static void expect_accesses(enum bandwidth_access access, size_t inputs, size_t outputs)
{
    FOR_EACH_BUILD (kernel, "bandwidth_stream.%d", access) {
        const struct code loop = sass_loop_with(kernel, inputs ? "LDG" : "STG");
        SASS_EXPECT(kernel, sass_loads(loop, 16) == inputs * BANDWIDTH_VECTORS(access));
        SASS_EXPECT(kernel, sass_stores(loop, 16) == outputs * BANDWIDTH_VECTORS(access));
        SASS_EXPECT(kernel,
                    sass_count(loop, "LDG|STG") == (inputs + outputs) * BANDWIDTH_VECTORS(access));
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(bandwidth, a_tile_moves_the_stated_bytes_in_accesses_of_sixteen)
{
    expect_accesses(BANDWIDTH_READ, 1, 0);
    expect_accesses(BANDWIDTH_READ_PAST_L1, 1, 0);
    expect_accesses(BANDWIDTH_WRITE, 0, 1);
    expect_accesses(BANDWIDTH_COPY, 1, 1);
    expect_accesses(BANDWIDTH_TRIAD, 2, 1);
    expect_accesses(BANDWIDTH_VECTOR_TRIAD, 3, 1);
}

Test(bandwidth, the_two_reads_differ_in_whether_their_loads_skip_l1)
{
    const char *past_l1 = "LDG[A-Z0-9_.]*\\.(CG|STRONG\\.GPU)";
    FOR_EACH_BUILD (kernel, "bandwidth_stream.%d", BANDWIDTH_READ_PAST_L1)
        SASS_EXPECT(kernel, sass_count(kernel, past_l1) == sass_count(kernel, "LDG"));
    FOR_EACH_BUILD (kernel, "bandwidth_stream.%d", BANDWIDTH_READ)
        SASS_EXPECT(kernel, sass_count(kernel, past_l1) == 0);
}
