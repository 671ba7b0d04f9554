#include "tests/support/sass.h"

enum { LOAD, POLL, SLEEP };

static const char *const with_and_without[] = {"true", "false"};

/* With no store outside shared memory, no lane can be waiting for another's. */
static void expect_two_timed_paths(struct code kernel, const char *wait)
{
    const struct code timed = sass_timed(kernel), loop = sass_loop_with(timed, wait);
    /* The compiler may take a path's first step out of its loop. */
    SASS_EXPECT(kernel, sass_count(timed, wait) == 2 || sass_count(timed, wait) == 3);
    SASS_EXPECT(kernel, sass_count(loop, wait) == 1);
    SASS_EXPECT(kernel, sass_count(loop, ".*SR_CLOCKLO") == 1);
    SASS_EXPECT(kernel, sass_count(timed, "STG|ATOM|RED|LDS") == 0);
    SASS_EXPECT(kernel, !sass_spills(kernel));
}

Test(divergence_order, each_path_has_its_own_loop_and_only_a_poll_yields)
{
    for (unsigned i = 0; i < 2; i++) {
        FOR_EACH_BUILD (kernel, "divergence_order.%d.%s", LOAD, with_and_without[i]) {
            expect_two_timed_paths(kernel, "LDG");
            SASS_EXPECT(kernel, sass_count(sass_loop_with(kernel, "LDG"), "YIELD") == 0);
        }
        FOR_EACH_BUILD (kernel, "divergence_order.%d.%s", POLL, with_and_without[i]) {
            expect_two_timed_paths(kernel, "LDG");
            SASS_EXPECT(kernel, sass_count(sass_loop_with(kernel, "LDG"), "YIELD") ==
                                    (kernel.architecture >= 70));
        }
        FOR_EACH_BUILD_FROM (70, kernel, "divergence_order.%d.%s", SLEEP, with_and_without[i])
            expect_two_timed_paths(kernel, "NANOSLEEP");
    }
}
