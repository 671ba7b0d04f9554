#include "kernels/bandwidth/fusion.h"
#include "tests/support/sass.h"

Test(fusion, a_thread_moves_one_vector_and_its_operations_touch_no_memory)
{
    FOR_EACH_BUILD (kernel, "fusion_pass") {
        SASS_EXPECT(kernel, sass_loads(kernel, 16) == 1 && sass_stores(kernel, 16) == 1);
        SASS_EXPECT(kernel, sass_count(kernel, "LDG|STG") == 2 && !sass_spills(kernel));
        const struct code operations = sass_loop_with(kernel, "IMAD |XMAD");
        SASS_EXPECT(kernel, sass_count(operations, "IMAD |XMAD") >= FUSION_THREAD_WORDS);
        SASS_EXPECT(kernel, sass_count(operations, "LDG|STG") == 0);
    }
}
