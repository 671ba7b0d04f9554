/* One core needs over half a second for a GiB of new pages, so several share the work. They are not
 * OpenMP's, which would not keep to the caller's NUMA node. */

#include "harness/suite/trial/page_in.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum { SHARES = 8 };

struct share {
    char *first, *end;
    pthread_t thread;
    bool has_thread;
};

static void *write_share(void *context)
{
    const struct share *share = context;
    return memset(share->first, 1, (size_t)(share->end - share->first));
}

void page_in(char *memory, size_t bytes)
{
    struct share shares[SHARES];
    for (size_t i = 0; i < SHARES; i++) {
        shares[i] = (struct share){memory + bytes * i / SHARES, memory + bytes * (i + 1) / SHARES};
        shares[i].has_thread =
            pthread_create(&shares[i].thread, NULL, write_share, &shares[i]) == 0;
    }
    for (size_t i = 0; i < SHARES; i++)
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
        else
            write_share(&shares[i]);
}
