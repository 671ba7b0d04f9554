#include "harness/suite/machine/interrupt.h"

#include "harness/core/base/memory.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

/* Wrappers such as timeout and make pass one signal on several times within a moment. */
enum { PATIENCE_SECONDS = 2 };

static volatile sig_atomic_t received, received_at_seconds;

/* A hung GPU never lets the point end, so whoever asks again later is obeyed at once. */
static void note_signal(int number)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (received && now.tv_sec - received_at_seconds >= PATIENCE_SECONDS)
        _exit(128 + number);
    if (!received)
        received_at_seconds = (sig_atomic_t)now.tv_sec;
    received = number;
}

void interrupt_watch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        /* nohup has asked for a hang-up to be ignored. */
        if (signals[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    /* A closed pipe or a limit on file size is then a failed write, and not the end of the run. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int interrupt_signal(void)
{
    return received;
}
