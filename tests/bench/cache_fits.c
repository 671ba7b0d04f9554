/* The fits that find caches and TLBs, on planted results. */

#include "bench/latency/knees.h"
#include "tests/bench/planted.h"

#include <criterion/criterion.h>
#include <string.h>

/* 32 cycles up to 256 KiB, 300 up to the size of L2, and 700 beyond. */
static double three_levels(const struct experiment *experiment, struct row *row)
{
    const double bytes = row->point.keys[0];
    const double cycles = bytes <= 256 * KIB ? 32 : bytes <= (double)planted_l2_bytes ? 300 : 700;
    row->details[detail_index(experiment, "cycles")] = cycles;
    return cycles / 2;
}

Test(cache_fits, a_quick_run_finds_dram_and_the_caches_behind_an_l2_over_128_mib)
{
    static const size_t sizes_mib[] = {130, 260, 500};
    for (size_t i = 0; i < COUNT_OF(sizes_mib); i++) {
        planted_l2_bytes = sizes_mib[i] * MIB;
        cr_expect_eq(fitted_on("latency", true, three_levels, "dram_latency_cycles").value, 700);
        cr_expect_eq(fitted_on("latency", true, three_levels, "dram_latency_ns").value, 350);
        cr_expect_eq(fitted_on("latency", true, three_levels, "l1_size_bytes").low, 256 * KIB);
        const struct estimate l2 = fitted_on("latency", true, three_levels, "l2_size_bytes");
        cr_expect(l2.low <= (double)planted_l2_bytes && l2.high >= (double)planted_l2_bytes &&
                  l2.high == 2 * l2.low);
    }
}

/* A made-up L1, and what a load from L2 costs by the number of doublings beyond 8 MiB. */
static struct {
    double sector_bytes, line_bytes, size_bytes, hit_cycles;
    double page_cycles[9];
    /* A second TLB, whose misses cost 100 cycles. */
    double second_reach_bytes;
} caches = {32, 128, 240 * KIB, 32};

static double chased(const struct experiment *experiment, struct row *row)
{
    const double stride = row->point.keys[0], footprint = row->point.keys[1], miss_cycles = 280;
    if (is_variant(experiment, row, "pages"))
        return caches.page_cycles[lround(log2(footprint / (8 * MIB)))];
    if (is_variant(experiment, row, "many-pages"))
        return caches.page_cycles[8] + 100 * fmax(0, 1 - caches.second_reach_bytes / footprint);
    const double lines = footprint / fmax(stride, caches.line_bytes);
    const double missed = is_variant(experiment, row, "in-order")
                              ? fmin(1, stride / caches.sector_bytes)
                              : lines * caches.line_bytes > caches.size_bytes;
    return caches.hit_cycles + missed * (miss_cycles - caches.hit_cycles);
}

static void expect_granule(bool quick, const char *name, double bytes)
{
    const struct estimate found = fitted_on("granularity", quick, chased, name);
    cr_expect_eq(found.value, bytes, "%s is %g for %g", name, found.value, bytes);
    cr_expect(found.low < bytes && found.high >= bytes && found.high <= 4 * found.low, "%s", name);
}

Test(cache_fits, the_sector_and_the_line_are_those_of_the_cache)
{
    static const double planted[][3] = {
        {32, 128, 240 * KIB}, {64, 64, 24 * KIB}, {32, 32, 48 * KIB}, {128, 256, 100 * KIB}};
    for (size_t i = 0; i < 2 * COUNT_OF(planted); i++) {
        caches.sector_bytes = planted[i / 2][0];
        caches.line_bytes = planted[i / 2][1];
        caches.size_bytes = planted[i / 2][2];
        expect_granule(i % 2, "sector_bytes", caches.sector_bytes);
        expect_granule(i % 2, "cache_line_bytes", caches.line_bytes);
    }
}

Test(cache_fits, there_is_no_sector_or_line_beyond_the_sweep_or_without_an_l1)
{
    caches.sector_bytes = caches.line_bytes = 1024;
    cr_expect(isnan(fitted("granularity", chased, "sector_bytes")));
    cr_expect(isnan(fitted("granularity", chased, "cache_line_bytes")));
    caches.sector_bytes = caches.line_bytes = 32;
    caches.hit_cycles = 275;
    cr_expect(isnan(fitted("granularity", chased, "sector_bytes")));
    cr_expect(isnan(fitted("granularity", chased, "cache_line_bytes")));
}

static struct estimate tlb_reach(const double *cycles)
{
    memcpy(caches.page_cycles, cycles, sizeof caches.page_cycles);
    planted_interval_share = 0.0002;
    return fitted_on("granularity", false, chased, "tlb_reach_bytes");
}

Test(cache_fits, the_tlb_reaches_to_the_end_of_the_first_plateau)
{
    const struct estimate slight =
        tlb_reach((double[]){280.2, 279.8, 280.4, 280, 279.7, 280.3, 285, 287.6, 288.7});
    cr_expect_eq(slight.value, 256 * MIB);
    cr_expect(slight.low == 256 * MIB && slight.high == 512 * MIB);
    const double two_levels[] = {200, 200, 200, 215, 222, 226, 400, 500, 550};
    cr_expect_eq(tlb_reach(two_levels).value, 32 * MIB);
}

Test(cache_fits, the_tlb_has_no_reach_where_the_curve_has_no_knee)
{
    static const double curves[][9] = {
        /* Flat, noisy, and a step too small to tell from the nodes' places. */
        {280, 280, 280, 280, 280, 280, 280, 280, 280},
        {280, 284, 277, 283, 279, 278, 285, 286, 285},
        {280, 280, 280, 280, 280, 281, 281, 281, 281},
        /* A drift with the logarithm of the footprint, and with the footprint itself. */
        {280, 285, 290, 295, 300, 305, 310, 315, 320},
        {281, 282, 284, 288, 296, 312, 344, 408, 536},
        /* A bump, one high point at the end, a fall, and a rise with no plateau before it. */
        {280, 280, 280, 280, 320, 320, 280, 280, 280},
        {280, 280, 280, 280, 280, 280, 280, 280, 320},
        {320, 320, 320, 320, 280, 280, 280, 280, 280},
        {280, 300, 310, 315, 317, 318, 319, 319, 319},
    };
    for (size_t i = 0; i < COUNT_OF(curves); i++)
        cr_expect(isnan(tlb_reach(curves[i]).value), "curve %zu", i);
}

static double second_tlb_reach(const double *cycles, double planted_bytes)
{
    tlb_reach(cycles);
    caches.second_reach_bytes = planted_bytes;
    return fitted("granularity", chased, "tlb_second_reach_bytes");
}

Test(cache_fits, a_second_tlb_needs_a_first_and_two_points_beyond_its_reach)
{
    const double stepped[] = {280, 280, 280, 280, 280, 280, 285, 288, 289},
                 flat[] = {280, 280, 280, 280, 280, 280, 280, 280, 280};
    cr_expect_eq(second_tlb_reach(stepped, 64.0 * GIB), 64.0 * GIB);
    cr_expect_eq(second_tlb_reach(stepped, 62.5 * GIB), 64.0 * GIB, "a few entries short");
    cr_expect_eq(second_tlb_reach(stepped, 16.0 * GIB), 16.0 * GIB);
    cr_expect(isnan(second_tlb_reach(stepped, 68.0 * GIB)));
    cr_expect(isnan(second_tlb_reach(stepped, 128.0 * GIB)));
    cr_expect(isnan(second_tlb_reach(flat, 64.0 * GIB)));
}

static const double *ring_cycles;

static double on_many_pages(const struct experiment *experiment, struct row *row)
{
    const double gib = row->point.keys[1] / GIB;
    if (!is_variant(experiment, row, "many-pages"))
        return gib <= 0.25 ? 272 : 280;
    return ring_cycles[gib <= 60 ? lround(log2(gib / 3.75)) : gib == 68 ? 5 : 6];
}

Test(cache_fits, a_slow_ring_within_the_second_reach_neither_halves_nor_hides_it)
{
    /* As two H200s read. */
    static const double curves[][7] = {{290.7, 290.3, 290.8, 290.8, 295.4, 298.9, 306.6},
                                       {281.2, 282.1, 282.0, 282.3, 284.5, 290.2, 298.1}};
    planted_interval_share = 0.0002;
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        ring_cycles = curves[i];
        cr_expect_eq(fitted("granularity", on_many_pages, "tlb_second_reach_bytes"), 64.0 * GIB);
    }
}

Test(cache_fits, drift_noise_or_a_bump_is_no_second_reach)
{
    static const double curves[][7] = {{281, 282, 284, 288, 296, 298, 299},
                                       {280, 285, 290, 295, 300, 301, 301},
                                       {280, 280, 280, 280, 280, 282, 283},
                                       {280, 295, 280, 280, 280, 290, 298}};
    planted_interval_share = 0.0002;
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        ring_cycles = curves[i];
        cr_expect(isnan(fitted("granularity", on_many_pages, "tlb_second_reach_bytes")), "%zu", i);
    }
}

enum { LOOP_SIZES = 13 };
static const double *loop_cycles;

static double looped(const struct experiment *experiment, struct row *row)
{
    (void)experiment;
    static const double kib[LOOP_SIZES] = {4, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 160, 192};
    for (size_t i = 0; i < LOOP_SIZES; i++)
        if (kib[i] * KIB == row->point.keys[1])
            return loop_cycles[i];
    return NO_VALUE;
}

/* In KiB, and 0 for none. */
static double loop_size(const char *constant)
{
    return fmax(0, fitted("instruction-cache", looped, constant) / KIB);
}

Test(cache_fits, an_instruction_cache_has_a_size_only_at_a_clear_step)
{
    static const struct {
        double first, second, cycles[LOOP_SIZES];
    } curves[] = {
        /* Uneven plateaus, and a step that takes two points. */
        {32, 128, {1.15, 1.14, 1.1, 1.09, 1.24, 1.21, 2.26, 2.26, 2.24, 2.23, 2.62, 5.7, 5.7}},
        {16, 64, {2, 2, 2, 2, 3, 4, 4, 4, 4, 9, 9, 9, 9}},
        /* The second step is too low, has no end, or has no plateau before it. */
        {32, 0, {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2.7, 2.7}},
        {32, 0, {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 4, 6}},
        {32, 0, {1, 1, 1, 1, 1, 1, 2, 2, 5, 5, 5, 5, 5}},
        /* Flat, a drift, a slow climb, and a bump. */
        {0, 0, {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}},
        {0, 0, {1, 1.1, 1.2, 1.3, 1.45, 1.6, 1.75, 1.9, 2.1, 2.3, 2.5, 2.8, 3.1}},
        {0, 0, {1, 1, 1, 1, 1.3, 1.5, 1.7, 1.9, 2.2, 2.5, 2.5, 2.5, 2.5}},
        {0, 0, {1, 1, 1, 1, 3, 3, 3, 1, 1, 1, 1, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        loop_cycles = curves[i].cycles;
        cr_expect_eq(loop_size("instruction_cache_size_bytes"), curves[i].first, "curve %zu", i);
        cr_expect_eq(loop_size("instruction_cache_second_size_bytes"), curves[i].second,
                     "curve %zu", i);
    }
}

static double constant_cache_bytes;

static double in_constant_memory(const struct experiment *experiment, struct row *row)
{
    if (is_variant(experiment, row, "chase"))
        return row->point.keys[0] <= constant_cache_bytes ? 30 : 100;
    return is_variant(experiment, row, "constant") ? 2 * row->point.keys[1] : 2;
}

Test(cache_fits, a_miss_in_the_constant_cache_is_priced_only_well_beyond_its_size)
{
    constant_cache_bytes = 2 * KIB;
    for (int quick = 0; quick <= 1; quick++) {
        const char *const names[] = {"constant_cache_size_bytes", "constant_latency_cycles",
                                     "constant_miss_latency_cycles",
                                     "constant_32_addresses_slowdown"};
        const double planted[] = {2 * KIB, 30, 100, 32};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            cr_expect_eq(fitted_on("constant-cache", quick, in_constant_memory, names[i]).value,
                         planted[i], "%s", names[i]);
    }
    constant_cache_bytes = 8 * KIB;
    cr_expect_eq(fitted("constant-cache", in_constant_memory, "constant_cache_size_bytes"),
                 8 * KIB);
    cr_expect(isnan(fitted("constant-cache", in_constant_memory, "constant_miss_latency_cycles")));
}

/* Of 500 loads, `far` take longer than the usual 250 to 309 cycles. One is interrupted. */
static struct two_groups grouped_loads(size_t far, double farther_cycles)
{
    double cycles[500];
    for (size_t i = 0; i < COUNT_OF(cycles); i++)
        cycles[i] = 250 + (double)(i % 60) + (i < far ? farther_cycles : 0);
    cycles[0] = 4e6;
    return two_groups_of(cycles, COUNT_OF(cycles));
}

Test(cache_fits, loads_are_near_and_far_only_across_a_clear_gap)
{
    const struct two_groups groups = grouped_loads(120, 170);
    cr_expect_float_eq(groups.lower_mean, 279, 1);
    cr_expect_float_eq(groups.upper_mean, 449, 1);
    cr_expect_eq(groups.upper_share, 0.24);
    cr_expect(isnan(grouped_loads(0, 0).lower_mean), "one group");
    cr_expect(isnan(grouped_loads(120, 70).lower_mean), "a narrow gap");
    cr_expect(isnan(grouped_loads(20, 170).lower_mean), "a few stragglers");
}

static double split_below_pct;

static double near_and_far(const struct experiment *experiment, struct row *row)
{
    const double sm_pct = row->point.keys[0];
    const bool split = sm_pct < split_below_pct;
    row->details[detail_index(experiment, "near_cycles")] = split ? 250 + sm_pct : NO_VALUE;
    row->details[detail_index(experiment, "far_cycles")] = split ? 450 : NO_VALUE;
    return 320;
}

Test(cache_fits, l2_has_a_near_and_a_far_part_only_if_most_sms_see_both)
{
    split_below_pct = 90.5;
    cr_expect_eq(fitted("l2-map", near_and_far, "l2_near_latency_cycles"), 295);
    cr_expect_eq(fitted("l2-map", near_and_far, "l2_far_latency_cycles"), 450);
    split_below_pct = 50;
    cr_expect(isnan(fitted("l2-map", near_and_far, "l2_near_latency_cycles")));
    cr_expect(isnan(fitted("l2-map", near_and_far, "l2_far_latency_cycles")));
}
