#include "harness/measure/interrupt.h"

#include "harness/base/memory.h"

#include <signal.h>

static volatile sig_atomic_t received;

static void note_signal(int number)
{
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
}

int interrupt_signal(void)
{
    return received;
}
