/* Whether an upload was needed: its data may be on the card already. */

#include "harness/profiler/inject/inject.h"

#include <pthread.h>
#include <sys/uio.h>
#include <unistd.h>

enum { REMEMBERED = 1 << 10, PIECES = 32, PIECE_BYTES = 32 };
/* Looking at a smaller upload would cost too much of its time. */
enum { LEAST_SAMPLED_BYTES = 1 << 18 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The last copy that used a host buffer. */
static struct use {
    uint64_t host, device, fingerprint;
    size_t bytes;
    enum direction direction;
} uses[REMEMBERED];

/* A hash of pieces spread over the buffer, or 0. The kernel reads them, so that a bad address
 * remains the program's own error. */
static uint64_t fingerprint_of(uint64_t address, size_t bytes)
{
    if (bytes < LEAST_SAMPLED_BYTES)
        return 0;
    char sample[PIECES * PIECE_BYTES];
    struct iovec pieces[PIECES];
    for (size_t i = 0; i < PIECES; i++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers. */
        pieces[i] = (struct iovec){(void *)(address + (bytes - PIECE_BYTES) / (PIECES - 1) * i),
                                   PIECE_BYTES};
    const ssize_t count =
        process_vm_readv(getpid(), &(struct iovec){sample, sizeof sample}, 1, pieces, PIECES, 0);
    return count == sizeof sample ? hash_bytes(sample, sizeof sample) : 0;
}

enum history uploads_note(struct copy_request copy, enum direction direction)
{
    const bool up = direction == DIRECTION_UP;
    const struct use use = {up ? copy.from : copy.to, up ? copy.to : copy.from,
                            up ? fingerprint_of(copy.from, copy.bytes) : 0, copy.bytes, direction};
    pthread_mutex_lock(&lock);
    struct use *slot = &uses[hash_bytes(&use.host, sizeof use.host) % REMEMBERED];
    const struct use last = *slot;
    *slot = use;
    pthread_mutex_unlock(&lock);
    if (!up || last.host != use.host || last.bytes != use.bytes)
        return HISTORY_NEW;
    if (last.direction == DIRECTION_DOWN)
        return HISTORY_RETURNED;
    return use.fingerprint && use.fingerprint == last.fingerprint ? HISTORY_UNCHANGED : HISTORY_NEW;
}
