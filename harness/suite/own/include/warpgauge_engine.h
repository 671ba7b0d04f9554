#pragma once

/* What warpgauge.cuh asks of the program that loads it. This file is no contract: the program
 * compiles each experiment with the copy that it came with. */

#include <stdbool.h>
#include <stddef.h>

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
    size_t count, element_bytes, id;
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

struct warpgauge_reference {
    double (*wanted)(size_t index, const void *reference);
    /* `got` is an element. Integers are compared as such, since a double may not hold them. */
    double (*value)(const void *got);
    bool (*equals)(const void *got, size_t index, const void *reference);
    const void *closure;
    double tolerance;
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
    struct warpgauge_array (*array)(size_t count, size_t element_bytes, enum warpgauge_contents,
                                    void (*write)(void *elements, size_t count, const void *),
                                    const void *closure);
    void (*before_run)(size_t array, size_t index, void *element);
    const void *(*after_run)(size_t array);

    void (*time)(const struct warpgauge_timing *timing);
    void (*expect_elements)(size_t array, const struct warpgauge_reference *reference);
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
