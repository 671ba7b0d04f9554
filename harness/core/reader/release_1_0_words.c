/* Some descriptions of release 1.0 lean on the row above them, which is another once rows are
 * sorted. */

#include "harness/core/base/memory.h"
#include "harness/core/reader/release_1_0.h"

static const struct {
    const char *released, *alone;
} rewordings[] = {
    {"The same, fitted on the double loop",
     "Cycles that a warp loses for each divergent branch, in two nested loops"},
    {"Share of that loss which is paid before the last iteration ends",
     "Share of the cycles lost to divergence that is paid before the loop's last iteration ends"},
    {"Speedup from grouping that work so that a warp takes one path",
     "Speed-up of a 32-way branch from grouping its work so that each warp takes one path"},
    {"The same for arms of 32",
     "Speed-up of branch-free code over a 32-way branch, with 32 multiply-adds an arm"},
    {"Cycles for each divergent level up to that depth",
     "Cycles for each level of nested divergent branches, in a shallow nest"},
    {"Cycles for each divergent level beyond it",
     "Cycles for each level of nested divergent branches, past the depth at which levels start to "
     "cost more"},
    {"Speedup from sorting those, without the time to sort",
     "Speed-up from sorting lanes by their geometrically distributed trip counts, without the time "
     "to sort"},
    {"The same with all 32 fields read", "Gain from a struct of arrays, with all 32 fields read"},
    {"The part of that gain which comes from the padding",
     "Gain in a tiled transpose from padding the tile's rows in shared memory"},
    {"What each further lane on the same bank adds to it",
     "Latency that each further lane on one bank adds to a shared-memory load"},
    {"How long each of those lanes keeps other warps from shared memory",
     "Time for which each lane of a bank conflict keeps other warps from shared memory"},
    {"What each warp in the block adds to it",
     "What each warp in the block adds to a __syncthreads"},
    {"What the barrier costs that block when the slow warp changes each round",
     "Slowdown from a barrier in a block with one slow warp in four, when the slow warp changes "
     "each round"},
    {"What it costs when the slow warp is always the same",
     "Slowdown from a barrier in a block with one slow warp in four, when the slow warp never "
     "changes"},
    {"That sum, by shuffles", "Time for a sum over 1024 threads, by warp shuffles"},
    {"Gain from persistent blocks that draw the same pieces from a queue",
     "Gain from persistent blocks that draw small pieces of work from a queue, at one block more "
     "than there are SMs"},
    {"Gain from running an independent kernel beside that grid instead of after it",
     "Gain from running an independent kernel beside a grid of one block more than there are SMs, "
     "and not after it"},
};

void reword_descriptions(struct table *summary)
{
    const size_t column = table_column(summary, "description");
    for (size_t row = 0; row < table_rows(summary); row++)
        for (size_t i = 0; i < COUNT_OF(rewordings); i++)
            if (text_equal(table_cell(summary, row, column), rewordings[i].released))
                table_replace(summary, row, column, rewordings[i].alone);
}

void reword_headlines(struct table *summary)
{
    for (size_t row = 0; row < table_rows(summary); row++)
        if (text_equal(table_text(summary, row, "name"), "fp16_gflop_per_s") &&
            text_equal(table_text(summary, row, "headline"), "FP16"))
            table_replace(summary, row, table_column(summary, "headline"), "FP16, no tensor cores");
}
