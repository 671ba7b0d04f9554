#include "harness/core/base/text.h"
#include "tests/bench/hollow.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

TestSuite(peaks, .init = cr_redirect_stderr);

static void expect_peaks_only_beyond_l2(const struct card *card)
{
    struct request request = {0};
    words_add(&request.experiments, "bandwidth");
    hollow_card(card);
    const struct table *points = run_points(hollow_run(request), "bandwidth");
    size_t cached = 0, uncached = 0;
    for (size_t row = 0; row < table_rows(points); row++) {
        if (!text_equal(table_text(points, row, "status"), "ok"))
            continue;
        const double share = table_number(points, row, "pct_of_peak");
        if (table_number(points, row, "touched_bytes") < 4 * (double)card->l2_bytes) {
            cr_expect_str_empty(table_text(points, row, "pct_of_peak"), "row %zu", row);
            cached++;
        } else {
            const double rate = table_number(points, row, "gb_per_s");
            cr_expect_float_eq(share * card_peak_gb_per_s(card) / rate, 100, 0.01, "row %zu", row);
            uncached++;
        }
    }
    cr_expect(cached > 0 && uncached > 0, "%s", card->name);
    words_free(&request.experiments);
}

Test(peaks, a_footprint_in_a_cache_has_no_share_of_the_peak_of_dram)
{
    expect_peaks_only_beyond_l2(&fake_t4);
    expect_peaks_only_beyond_l2(&fake_h100);
    expect_peaks_only_beyond_l2(&fake_b200);
}
