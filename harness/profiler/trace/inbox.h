#pragma once

/* The socket on which the program's processes report. */

#include "harness/core/base/error.h"
#include "harness/profiler/trace/recorder.h"

#include <stddef.h>

struct inbox {
    int listener;
    /* Of an abstract address, which leaves no file behind. */
    char name[16];
    struct sender *senders;
    size_t sender_count, senders_seen;
};

bool inbox_open(struct inbox *inbox, struct error *error);
/* Reads what has come, waiting that long at most, or for ever if it is negative. It also returns
 * when `other` can be read. False if nothing came. */
bool inbox_read(struct inbox *inbox, struct recorder *recorder, int other, int timeout_ms);
void inbox_close(struct inbox *inbox);
