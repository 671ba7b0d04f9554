#include "harness/core/model/card.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/stats.h"

/* Multiply-adds an SM finishes in a cycle, in the order of enum arithmetic, after the instruction
 * throughput tables of CUDA's programming and best practices guides. Editions differ on FP16 for
 * 8.6, and this is the later one. Zero: no such instruction, or no rate stated for that chip. */
static const struct {
    unsigned architecture;
    unsigned lanes[4];
} throughputs[] = {
    {50, {128, 4, 0, 0}},     {52, {128, 4, 0, 0}},     {53, {128, 4, 256, 0}},
    {60, {64, 32, 128, 0}},   {61, {128, 4, 2, 0}},     {62, {128, 4, 256, 0}},
    {70, {64, 32, 128, 64}},  {72, {64, 0, 128, 64}},   {75, {64, 2, 128, 64}},
    {80, {64, 32, 256, 64}},  {86, {128, 2, 128, 64}},  {87, {128, 2, 0, 64}},
    {89, {128, 2, 128, 64}},  {90, {128, 64, 256, 64}}, {100, {128, 64, 128, 64}},
    {103, {128, 2, 128, 64}}, {120, {128, 2, 128, 64}}, {121, {128, 2, 128, 64}},
};

double card_peak_gb_per_s(const struct card *card)
{
    /* A MIG slice gets a share of the bus, and an integrated GPU does not know its memory's clock.
     */
    if (card->mig || card->integrated)
        return NO_VALUE;
    const double transfers_per_clock = 2;
    return transfers_per_clock * card->memory_mhz * card->memory_bus_bits / 8 / 1e3;
}

double card_peak_gop_per_s(const struct card *card, enum arithmetic arithmetic)
{
    for (size_t i = 0; i < COUNT_OF(throughputs); i++) {
        const unsigned lanes = throughputs[i].lanes[arithmetic];
        if (throughputs[i].architecture == card->architecture && lanes > 0)
            return 2.0 * lanes * card->sm_count * card->measured_sm_mhz / 1e3;
    }
    return NO_VALUE;
}
