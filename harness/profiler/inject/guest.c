/* What all the other files need: CUPTI, the clock, and whether the program is ending. */

#include "harness/profiler/inject/inject.h"

#include <string.h>

struct cupti guest_cupti;
atomic_bool program_is_ending;

uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

struct timespec deadline_in(uint64_t ns)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    ns += (uint64_t)limit.tv_nsec;
    return (struct timespec){limit.tv_sec + (time_t)(ns / 1000000000), (long)(ns % 1000000000)};
}

void send_own_work(uint64_t start_ns)
{
    outbox_put((struct event){.kind = EVENT_PAUSE,
                              .start_ns = start_ns,
                              .end_ns = now_ns(),
                              .pause.idle_from_ns = start_ns},
               NULL);
}

caller_id callers_introduce(enum event_kind kind, const char *text)
{
    const caller_id caller = (caller_id)hash_bytes(text, strlen(text)) | 1;
    outbox_put_text((struct event){.kind = kind, .caller = caller}, text);
    return caller;
}
