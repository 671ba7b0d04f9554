/* A container's /proc/loadavg is that of the whole machine, or made up. So the load is found as a
 * benchmark would meet it: a thread spins for each core, and adds up the time that it was kept
 * from running. */

#include "harness/suite/machine/host_load.h"

#include "harness/core/base/clock.h"
#include "harness/core/base/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

/* Several time slices; and longer than an interrupt. */
static const double SPIN_SECONDS = 0.012, GAP_SECONDS = 100e-6;
/* OpenMP's own threads spin for some 50 ms after their work, and must be outlasted. */
static const double LONGEST_SECONDS = 0.2;

struct spinner {
    pthread_t thread;
    double ran_seconds, lost_seconds;
};

static void *spin(void *context)
{
    double ran = 0, lost = 0, last = clock_seconds();
    while (ran + lost < SPIN_SECONDS) {
        const double now = clock_seconds();
        *(now - last > GAP_SECONDS ? &lost : &ran) += now - last;
        last = now;
    }
    struct spinner *spinner = context;
    spinner->ran_seconds = ran;
    spinner->lost_seconds = lost;
    return NULL;
}

static double probe(const struct host *host)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof host->permitted, &host->permitted);
    struct spinner *spinners = allocate(host->cores, sizeof *spinners);
    unsigned started = 0;
    while (started < host->cores &&
           pthread_create(&spinners[started].thread, &attributes, spin, &spinners[started]) == 0)
        started++;
    double busy = 0;
    for (unsigned i = 0; i < started; i++) {
        pthread_join(spinners[i].thread, NULL);
        /* A thread that shares its core with one other loses as much as it runs. */
        busy += fmin(1, spinners[i].lost_seconds / fmax(spinners[i].ran_seconds, GAP_SECONDS));
    }
    free(spinners);
    pthread_attr_destroy(&attributes);
    return busy;
}

double host_busy_cores(const struct host *host)
{
    const double start = clock_seconds();
    double least = probe(host);
    while (least >= 0.5 && clock_seconds() - start < LONGEST_SECONDS)
        least = fmin(least, probe(host));
    return least;
}
