#pragma once

/* What a CUDA program pays when it starts. No process can pay that twice: the driver remembers its
 * own start, and code that it has loaded once. So this program runs itself again, as a new process
 * that does nothing else and reports its times. */

#include "harness/core/base/error.h"

#include <stdint.h>

enum start_stage {
    /* The first CUDA call, which loads and starts the driver. */
    START_DRIVER,
    START_CONTEXT,
    /* Each until the kernel has finished. The first also loads the kernel's module and code. */
    START_FIRST_LAUNCH,
    START_SECOND_LAUNCH,
    START_STAGES,
};

enum { START_WORDS = 32 };

struct program_start {
    double stage_us[START_STAGES];
    /* What the two launches wrote: pattern_word(seed, i), half of the words each. */
    uint32_t words[START_WORDS];
};

/* Starts such a process on the open card, and waits for its end. Fails with ERROR_NO_ROOM where the
 * card does not admit a second program. */
bool gpu_start_program(uint32_t seed, struct program_start *start, struct error *error);

/* For the start of main. If these arguments come from gpu_start_program, it does the new program's
 * work and returns true. */
bool gpu_act_as_new_program(int argc, char **argv);

/* This process's own START_DRIVER; NAN before it. */
double gpu_own_driver_start_us(void);
