/* stand_in [KERNEL_NAME]: reports like a traced CUDA program, through the injected library's own
 * outbox, with no GPU. Its card waits a millisecond for the host before each of 20 launches. */

#include "harness/profiler/inject/outbox.h"

#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    const char *socket_name = getenv(SOCKET_VARIABLE);
    if (!socket_name || !outbox_open(socket_name))
        return 1;
    const struct card card = {.name = "Stand-in",
                              .uuid = "GPU-00",
                              .architecture = 90,
                              .sm_count = 100,
                              .max_threads_per_sm = 2048,
                              .max_blocks_per_sm = 32,
                              .registers_per_sm = 65536,
                              .shared_bytes_per_sm = 1 << 17,
                              .sm_mhz = 1000,
                              .measured_sm_mhz = 1000,
                              .memory_mhz = 1000,
                              .memory_bus_bits = 4096};
    outbox_put((struct event){.kind = EVENT_CARD, .extra_bytes = sizeof card}, &card);
    outbox_put_text((struct event){.kind = EVENT_NAME, .kernel.shape.name_hash = 1},
                    argc > 1 ? argv[1] : "step(float*)");
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const uint64_t millisecond = 1000000,
                   first_ns = (uint64_t)now.tv_sec * 1000 * millisecond + (uint64_t)now.tv_nsec;
    for (uint64_t start_ns = first_ns; start_ns < first_ns + 60 * millisecond;
         start_ns += 3 * millisecond)
        outbox_put((struct event){.kind = EVENT_KERNEL,
                                  .start_ns = start_ns,
                                  .end_ns = start_ns + 2 * millisecond,
                                  .kernel = {{1, {10000, 1, 1}, {256, 1, 1}}, 32}},
                   NULL);
    outbox_flush();
    return 0;
}
