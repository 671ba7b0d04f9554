/* One core would need half a second for a GiB of new pages, so several share the work. They are not
 * OpenMP's, whose threads would go on spinning, and would not keep to the caller's NUMA node. */

#include "harness/suite/trial/host_fill.h"

#include "harness/core/base/units.h"

#include <pthread.h>

enum { MOST_SHARES = 8 };
static const size_t LEAST_SHARE_BYTES = 2 * MIB;

struct share {
    void *buffer;
    size_t first, end;
    enum pattern pattern;
    uint32_t seed;
    pthread_t thread;
    bool has_thread;
};

static void *fill_share(void *context)
{
    const struct share *share = context;
    const uint32_t seed = share->seed;
    if (share->pattern == PATTERN_WORDS)
        for (size_t i = share->first; i < share->end; i++)
            ((uint32_t *)share->buffer)[i] = pattern_word(seed, i);
    else if (share->pattern == PATTERN_FLOATS)
        for (size_t i = share->first; i < share->end; i++)
            ((float *)share->buffer)[i] = pattern_float(seed, i);
    else
        for (size_t i = share->first; i < share->end; i++)
            ((double *)share->buffer)[i] = pattern_double(seed, i);
    return NULL;
}

void host_fill(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed)
{
    const size_t count = bytes / (pattern == PATTERN_DOUBLES ? sizeof(double) : sizeof(uint32_t));
    const size_t wanted = bytes / LEAST_SHARE_BYTES + 1;
    const size_t share_count = wanted < MOST_SHARES ? wanted : MOST_SHARES;
    struct share shares[MOST_SHARES];
    for (size_t i = 0; i < share_count; i++) {
        struct share *share = &shares[i];
        *share = (struct share){buffer, count * i / share_count, count * (i + 1) / share_count,
                                pattern, seed};
        share->has_thread =
            i + 1 < share_count && pthread_create(&share->thread, NULL, fill_share, share) == 0;
        if (!share->has_thread)
            fill_share(share);
    }
    for (size_t i = 0; i < share_count; i++)
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
}
