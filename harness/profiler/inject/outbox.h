#pragma once

/* The socket to warpgauge. What has been sent survives whatever then happens to the program. */

#include "harness/profiler/trace/events.h"

bool outbox_open(const char *socket_name);
/* False once warpgauge has gone, and in a forked child. */
bool outbox_is_open(void);
void outbox_abandon(void);
void outbox_put(struct event event, const void *extra);
void outbox_put_text(struct event event, const char *text);
void outbox_flush(void);
