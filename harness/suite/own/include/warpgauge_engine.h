#pragma once

/* What warpgauge.cuh asks of the program that loads it. This file is no contract: the program
 * compiles each experiment with the copy that it came with. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum warpgauge_contents {
    WARPGAUGE_RANDOM_BITS,
    WARPGAUGE_RANDOM_FLOATS,
    WARPGAUGE_RANDOM_DOUBLES,
    WARPGAUGE_ZEROS,
    WARPGAUGE_GIVEN,
    WARPGAUGE_OUTPUT,
};

struct warpgauge_array {
    void *data;
    size_t count, element_bytes;
    /* What it holds before the work: a seed's pattern, or the elements at `given` on the host. */
    enum warpgauge_contents contents;
    uint32_t seed;
    const void *given;
};

struct warpgauge_step {
    void (*run)(const void *closure, long long *cycles);
    const void *closure;
};

/* An amount that was not stated is 0. */
struct warpgauge_timing {
    struct warpgauge_step work, before;
    double bytes, flops, per;
    const char *arithmetic;
    bool by_cycles, cold;
};

struct warpgauge_mismatch {
    size_t index;
    double got, wanted;
};

struct warpgauge_reference {
    /* Whether these elements, from the array's `first` on, are right. */
    bool (*agrees)(const void *closure, const void *elements, size_t first, size_t count,
                   struct warpgauge_mismatch *mismatch);
    const void *closure;
};

/* A function that cannot do its job ends the point, by calling the file's `unwind`. */
struct warpgauge_engine {
    double (*axis)(const char *name, const char *values);
    /* Gives the place of this point's word in the list. The axis "variant" holds the variants. */
    size_t (*choice)(const char *name, const char *words);
    size_t (*place_of)(const char *name, const char *word);
    void (*about)(const char *text);
    void (*counter)(const char *metric);
    void (*constant)(const char *name);

    /* `write` gives the elements, for WARPGAUGE_GIVEN. */
    const struct warpgauge_array *(*array)(
        size_t count, size_t element_bytes, enum warpgauge_contents,
        void (*write)(void *elements, size_t count, const void *), const void *closure);
    const void *(*result)(const struct warpgauge_array *array);

    void (*time)(const struct warpgauge_timing *timing);
    void (*expect_elements)(const struct warpgauge_array *array,
                            struct warpgauge_reference reference);
    void (*expect)(bool holds, const char *what);
    void (*skip)(const char *reason);
    void (*fail)(const char *what, const char *cause);
};

struct warpgauge_experiment {
    const char *name;
    void (*body)(void);
    struct warpgauge_experiment *next;
};

/* What a compiled file exports, under the name warpgauge_loaded. */
struct warpgauge_file {
    int toolkit_version;
    void (*unwind)(void);
    struct warpgauge_experiment *experiments;
    /* Set by the program. */
    const struct warpgauge_engine *engine;
};
