/* Starting and ending. */

#include "harness/profiler/inject/inject.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

/* A crash loses the work of the last period, which is ten of these steps. */
static const struct timespec STEP = {.tv_nsec = 2 * 1000 * 1000},
                             PERIOD = {.tv_nsec = 20 * 1000 * 1000};

static void wait_and_sample(void)
{
    if (!callers_sample()) {
        nanosleep(&PERIOD, NULL);
        return;
    }
    for (long left_ns = PERIOD.tv_nsec; left_ns > 0 && !program_is_ending;
         left_ns -= STEP.tv_nsec) {
        nanosleep(&STEP, NULL);
        if (left_ns > STEP.tv_nsec)
            callers_sample();
    }
}

static void *keep_flushing(void *unused)
{
    while (!program_is_ending && outbox_is_open()) {
        wait_and_sample();
        if (!activity_hold())
            continue;
        if (!program_is_ending && outbox_is_open())
            activity_flush();
        activity_release();
    }
    return unused;
}

/* The thread takes none of the program's signals. */
static void start_flushing(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_flushing, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void end(void)
{
    program_is_ending = true;
    if (!calls_allow_flush())
        return;
    activity_flush_all();
    outbox_abandon();
}

int InitializeInjection(void);

/* CUDA calls this from cuInit. It reports success whatever happens, so that the program goes on. */
int InitializeInjection(void)
{
    const char *socket_name = getenv(SOCKET_VARIABLE);
    if (!socket_name || outbox_is_open() || !outbox_open(socket_name))
        return 1;
    pthread_atfork(NULL, NULL, outbox_abandon);
    driver_start();
    callers_start();
    struct error error;
    if (cupti_load(&guest_cupti, &error) && calls_start(&error) && activity_start(&error)) {
        (void)atexit(end);
        start_flushing();
    } else {
        outbox_put_text((struct event){.kind = EVENT_NO_TRACE}, error.message);
        outbox_flush();
        outbox_abandon();
    }
    return 1;
}
