#include "kernels/coalescing/stride.h"
#include "tests/support/sass.h"

Test(stride, every_access_has_the_stated_width)
{
    for (unsigned words = 1; words <= 4; words *= 2) {
        for (unsigned gather = 0; gather <= 1; gather++) {
            FOR_EACH_BUILD (kernel, "stride_load.%u.%s", words, gather ? "true" : "false") {
                SASS_EXPECT(kernel, sass_loads(kernel, 4 * words) == STRIDE_ACCESSES);
                SASS_EXPECT(kernel, sass_count(kernel, "LDG") == STRIDE_ACCESSES);
                SASS_EXPECT(kernel, !sass_spills(kernel));
            }
        }
        FOR_EACH_BUILD (kernel, "stride_store.%u", words) {
            SASS_EXPECT(kernel, sass_stores(kernel, 4 * words) == STRIDE_ACCESSES);
            SASS_EXPECT(kernel, sass_count(kernel, "STG|LDG") == STRIDE_ACCESSES);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
