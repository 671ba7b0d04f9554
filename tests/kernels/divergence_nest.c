#include "kernels/divergence/divergence_nest.h"
#include "tests/support/sass.h"

#include <stdlib.h>
#include <string.h>

/* The most meeting points that are set and not yet reached, reading from top to bottom. */
static unsigned deepest_nest(struct code code)
{
    unsigned ends[NEST_DEEPEST], open = 0, deepest = 0;
    for (size_t i = 0; i < code.count; i++) {
        const struct instruction *instruction = &code.instructions[i];
        while (open > 0 && ends[open - 1] <= instruction->address)
            open--;
        const char *target = strstr(instruction->text, "0x");
        if (strstr(instruction->text, "SSY") && target && open < NEST_DEEPEST)
            ends[open++] = (unsigned)strtoul(target, NULL, 16);
        deepest = open > deepest ? open : deepest;
    }
    return deepest;
}

Test(divergence_nest, every_level_is_a_branch_with_a_meeting_point_of_its_own)
{
    for (unsigned depth = 1; depth <= NEST_DEEPEST; depth++) {
        FOR_EACH_BUILD (kernel, "divergence_nest.%u", depth) {
            const struct code timed = sass_timed(kernel);
            SASS_EXPECT(kernel, deepest_nest(timed) == depth);
            SASS_EXPECT(kernel, sass_conditional_branches(timed) >= depth);
            SASS_EXPECT(kernel, sass_count(timed, "FFMA") == 2 * depth + 1);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(divergence_nest, from_volta_on_only_deep_nests_save_barriers_in_registers)
{
    /* Moving a barrier into RZ only clears it. */
    const char *const save = "BMOV[A-Z0-9.]* R[0-9]+, B";
    FOR_EACH_BUILD (kernel, "divergence_nest.8")
        SASS_EXPECT(kernel, sass_count(kernel, save) == 0);
    FOR_EACH_BUILD (kernel, "divergence_nest.%d", NEST_DEEPEST)
        SASS_EXPECT(kernel,
                    (sass_count(sass_timed(kernel), save) > 0) == (kernel.architecture >= 70));
}
