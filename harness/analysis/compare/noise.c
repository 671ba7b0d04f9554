#include "harness/analysis/compare/noise.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

/* What sound runs have shown of single constants. It is kept here and not in their descriptors, so
 * that it also holds for runs that were stored before it was known. */
static const struct {
    const char *name;
    double noise;
} known_spreads[] = {
    /* Two H200s with the same rate from DRAM differ by 3.9% in its latency, and by 10% in how fast
     * it serves scattered words. */
    {"dram_latency_cycles", 0.045},
    {"dram_latency_ns", 0.045},
    {"gather_slowdown", 0.12},
    {"atomic_scattered_gop_per_s", 0.12},
    /* Under this load, chips that state one clock ran at 1971 and 2059 MHz. */
    {"tensor_fp64_gflop_per_s", 0.08},
    /* It is judged by the sustained rate, so it must allow what that does. */
    {"tensor_sustained_slowdown", 0.08},
    /* Two runs in a row on one H100 differ by 10%. */
    {"kernel_boundary_cycles", 0.15},
    /* Sound H100s take from 1031 to 1079 cycles. */
    {"cluster_sync_cycles", 0.06},
    /* With so few warps, sound cards of one model differ by up to 4.8%. */
    {"async_copy_speedup", 0.06},
    {"bulk_copy_speedup", 0.06},
    {"register_prefetch_speedup", 0.06},
    /* Sound hosts take from 3.0 to 5.3 us. Twice as long must still be a loss. */
    {"launch_queued_us", 0.85},
    /* These calls enter the host's kernel, and can differ twofold between hosts. */
    {"malloc_free_us", 1},
    {"pool_speedup", 1},
    {"host_alloc_free_us", 1},
    {"host_register_us", 1},
    {"context_start_ms", 1},
    {"first_launch_us", 1},
};

static double usual_noise(const struct constant *figure)
{
    /* Sound hosts mostly lie within a factor of 1.6, in a pinned copy and in a launch. A link that
     * has lost half its lanes differs by a factor of two. */
    if (figure->subject == SUBJECT_LINK)
        return 0.65;
    if (figure->subject == SUBJECT_HOST)
        return 0.2;
    /* A size is never timed: it is fitted to a curve's bend, which moves more than the curve. */
    return text_equal(figure->unit, unit_name(UNIT_BYTES)) ? 0.06 : 0.03;
}

double noise_between_runs(const struct constant *figure)
{
    double noise = fmax(usual_noise(figure), figure->spread_pct / 100);
    for (size_t i = 0; i < COUNT_OF(known_spreads); i++)
        if (text_equal(figure->name, known_spreads[i].name))
            noise = fmax(noise, known_spreads[i].noise);
    return noise;
}
