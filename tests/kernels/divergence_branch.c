#include "kernels/divergence/divergence_branch.h"
#include "tests/support/sass.h"

#include <stdio.h>
#include <string.h>

/* Each arm is known by its addend. Maxwell and Pascal keep those in constant memory. */
static bool has_whole_arms(struct code code, unsigned arm, unsigned paths)
{
    for (unsigned path = 0; path < paths && code.architecture >= 70; path++) {
        char step[32];
        snprintf(step, sizeof step, "FFMA .*, %u$", path + 1);
        if (sass_count(code, step) != arm)
            return false;
    }
    return sass_count(code, "FFMA") == (size_t)arm * paths;
}

static size_t predicated_steps(struct code code)
{
    size_t count = 0;
    for (size_t i = 0; i < code.count; i++)
        count += code.instructions[i].predicated && strstr(code.instructions[i].text, "FFMA");
    return count;
}

Test(divergence_branch, the_switch_keeps_32_arms_inside_one_loop)
{
    const unsigned arms[] = {SHORT_ARM, LONG_ARM, HUGE_ARM};
    for (size_t i = 0; i < sizeof arms / sizeof *arms; i++) {
        FOR_EACH_BUILD (kernel, "branch_switch.%u", arms[i]) {
            const struct code loop = sass_loop_with(kernel, "FFMA");
            SASS_EXPECT(kernel, has_whole_arms(loop, arms[i], BRANCH_MOST_PATHS));
            SASS_EXPECT(kernel, sass_count(loop, "B?SSY|PBK") > 0);
            SASS_EXPECT(kernel, arms[i] == SHORT_ARM || predicated_steps(loop) == 0);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(divergence_branch, the_if_else_is_not_predicated)
{
    FOR_EACH_BUILD (kernel, "branch_if_else") {
        const struct code loop = sass_loop_with(kernel, "FFMA");
        SASS_EXPECT(kernel, has_whole_arms(loop, LONG_ARM, 2));
        SASS_EXPECT(kernel, sass_count(loop, "B?SSY") == 1);
        SASS_EXPECT(kernel, predicated_steps(loop) == 0);
        SASS_EXPECT(kernel, !sass_spills(kernel));
    }
}

Test(divergence_branch, branch_free_code_runs_every_arm_and_branches_only_to_loop)
{
    const unsigned arms[] = {SHORT_ARM, LONG_ARM};
    for (size_t i = 0; i < sizeof arms / sizeof *arms; i++) {
        for (unsigned paths = 1; paths <= BRANCH_MOST_PATHS; paths *= 2) {
            FOR_EACH_BUILD (kernel, "branch_select.%u.%u", arms[i], paths) {
                const struct code loop = sass_loop_with(kernel, "FFMA");
                SASS_EXPECT(kernel, has_whole_arms(loop, arms[i], paths));
                SASS_EXPECT(kernel, sass_count(loop, "BRA|BRX") == 1);
                SASS_EXPECT(kernel, !sass_spills(kernel));
            }
        }
    }
}
