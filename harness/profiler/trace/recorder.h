#pragma once

/* From a program's events to its capture, in bounded memory. */

#include "harness/profiler/capture/capture.h"
#include "harness/profiler/trace/events.h"

struct recorder;

/* `start_ns` is when the program was started, by the events' clock. */
struct recorder *recorder_open(struct capture *capture, uint64_t start_ns);
void recorder_take(struct recorder *recorder, const struct event *event, const void *extra);
/* Fills the capture. `card` is the first that the program used, or all zeros. */
void recorder_close(struct recorder *recorder, struct card *card);
