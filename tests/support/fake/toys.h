#pragma once

/* Three small experiments for the fake GPU, whose every figure is known.
 *
 * ramp   variants plain and doubled, steps 1 to 8: takes 12 us + 5 us a step, or 10 us if doubled
 * copy   memory pageable or pinned, size_bytes 4 KiB to 256 KiB: uploads
 * flat   one point of 1000 cycles */

#include "harness/suite/points/descriptor.h"
#include "tests/support/fake/fake.h"

enum { RAMP_STEPS = 8, RAMP_ROWS = 2 * RAMP_STEPS, RAMP_WORDS = 20000, COPY_ROWS = 8 };

struct mishap {
    /* Happens in every launch of ramp's plain variant at so many steps, after its work; */
    void (*happen)(uint32_t *out);
    unsigned steps;
    /* and only in the timing pass, or only in the counting pass. */
    bool while_counting;
};

extern struct mishap toy_mishap;
/* Added to what the counter of ramp's branches reads, which is otherwise as expected. */
extern double toy_miscount;

extern const struct suite toy_suite;

/* Resets the fake too. */
void toys_reset(void);
