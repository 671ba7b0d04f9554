#include "kernels/coalescing/layout.h"
#include "tests/support/sass.h"

Test(layout, every_field_is_one_load_of_four_bytes)
{
    for (unsigned fields = 1; fields <= LAYOUT_MOST_FIELDS; fields *= 2) {
        const size_t loads = fields * LAYOUT_RECORDS_PER_THREAD(fields);
        FOR_EACH_BUILD (kernel, "layout_fields.%u", fields) {
            SASS_EXPECT(kernel, sass_loads(kernel, 4) == loads);
            SASS_EXPECT(kernel, sass_count(kernel, "LDG") == loads);
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}

Test(layout, all_moves_load_and_store_alike_and_only_the_tiled_use_shared_memory)
{
    const size_t words = LAYOUT_TILE * LAYOUT_TILE / LAYOUT_THREADS;
    for (int move = LAYOUT_COPY; move <= LAYOUT_PADDED; move++) {
        const bool tiled = move == LAYOUT_TILED || move == LAYOUT_PADDED;
        FOR_EACH_BUILD (kernel, "layout_matrix.%d", move) {
            SASS_EXPECT(kernel, sass_loads(kernel, 4) == words);
            SASS_EXPECT(kernel, sass_stores(kernel, 4) == words);
            SASS_EXPECT(kernel, sass_count(kernel, "LDS") == (tiled ? words : 0));
            SASS_EXPECT(kernel, sass_count(kernel, "BAR") == (tiled ? 1 : 0));
            SASS_EXPECT(kernel, !sass_spills(kernel));
        }
    }
}
