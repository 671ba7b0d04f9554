#pragma once

/* Made-up events for the recorder. Times are in microseconds. */

#include "harness/profiler/trace/recorder.h"

#include <criterion/criterion.h>
#include <string.h>

static inline uint64_t at(double microseconds)
{
    return 1000000 + (uint64_t)(microseconds * 1000);
}

static inline struct shape shape_of(uint64_t name)
{
    return (struct shape){name, {1000, 1, 1}, {256, 1, 1}};
}

static inline struct event kernel(uint64_t name, double start, double end)
{
    return (struct event){.kind = EVENT_KERNEL,
                          .start_ns = at(start),
                          .end_ns = at(end),
                          .kernel = {shape_of(name), 32}};
}

static inline struct event copy(enum direction direction, uint64_t bytes, double start, double end)
{
    return (struct event){
        .kind = EVENT_COPY, .start_ns = at(start), .end_ns = at(end), .copy = {bytes, direction}};
}

static inline struct event call(enum call_kind kind, double start, double end)
{
    return (struct event){.kind = EVENT_CALL,
                          .start_ns = at(start),
                          .end_ns = at(end),
                          .call = {kind, kind == CALL_WAIT || kind == CALL_FREE}};
}

static inline struct capture record(const struct event *events, size_t count)
{
    struct capture capture = {0};
    struct recorder *recorder = recorder_open(&capture, at(0));
    for (size_t i = 0; i < count; i++)
        recorder_take(recorder, &events[i], NULL);
    recorder_close(recorder, &(struct card){0});
    return capture;
}

#define RECORD(...)                                                                                \
    record((const struct event[]){__VA_ARGS__},                                                    \
           sizeof((const struct event[]){__VA_ARGS__}) / sizeof(struct event))
#define EXPECT_US(seconds, microseconds)                                                           \
    cr_expect_float_eq(1e6 * (seconds), microseconds, 0.01, "%s is %g us", #seconds,               \
                       1e6 * (seconds))
