/* Whether an upload was needed: its data may be on the card already. */

#include "harness/profiler/inject/inject.h"

#include <errno.h>
#include <pthread.h>
#include <sys/uio.h>
#include <unistd.h>

enum { REMEMBERED = 1 << 10, MOST_PIECES = 32, PIECE_BYTES = 32, MOST_UNSEEN = 16 };
/* Looking at more of a copy would cost too much of its time. A smaller copy is judged as small. */
enum { BYTES_FOR_A_PIECE = 1 << 13, LEAST_SAMPLED_BYTES = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The last copy that used a host buffer. */
static struct use {
    uint64_t host;
    size_t bytes;
    enum direction direction;
    /* A hash of each of some pieces, spread over the buffer. */
    uint16_t pieces[MOST_PIECES];
    size_t piece_count;
} uses[REMEMBERED];

/* This thread's downloads whose bytes have not been looked at, since they may not be there yet. */
static _Thread_local struct use unseen[MOST_UNSEEN];
static _Thread_local size_t unseen_count;

/* The system reads the pieces, so that a bad address remains the program's own error. */
static void take_sample(struct use *use)
{
    const size_t fitting = use->bytes / BYTES_FOR_A_PIECE,
                 count = fitting < MOST_PIECES ? fitting : MOST_PIECES;
    char sample[MOST_PIECES][PIECE_BYTES];
    struct iovec pieces[MOST_PIECES];
    for (size_t i = 0; i < count; i++) {
        const uint64_t address = use->host + use->bytes / count * i + PIECE_BYTES;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers. */
        pieces[i] = (struct iovec){(void *)address, PIECE_BYTES};
    }
    const int errno_before = errno;
    const ssize_t bytes = process_vm_readv(getpid(), &(struct iovec){sample, count * PIECE_BYTES},
                                           1, pieces, count, 0);
    errno = errno_before;
    use->piece_count = bytes == (ssize_t)(count * PIECE_BYTES) ? count : 0;
    for (size_t i = 0; i < use->piece_count; i++)
        use->pieces[i] = (uint16_t)hash_bytes(sample[i], PIECE_BYTES);
}

/* Gives the buffer's last use. */
static struct use exchange(struct use use)
{
    pthread_mutex_lock(&lock);
    struct use *slot = &uses[hash_bytes(&use.host, sizeof use.host) % REMEMBERED];
    const struct use last = *slot;
    *slot = use;
    pthread_mutex_unlock(&lock);
    return last;
}

void uploads_note_download(uint64_t host, size_t bytes)
{
    if (bytes >= LEAST_SAMPLED_BYTES && unseen_count < MOST_UNSEEN)
        unseen[unseen_count++] = (struct use){host, bytes, DIRECTION_DOWN};
}

void uploads_see_downloads(void)
{
    if (unseen_count == 0)
        return;
    const uint64_t start_ns = now_ns();
    for (struct use *use = unseen; use < unseen + unseen_count; use++) {
        take_sample(use);
        exchange(*use);
    }
    unseen_count = 0;
    send_own_work(start_ns);
}

enum history uploads_note(uint64_t host, size_t bytes)
{
    if (bytes < LEAST_SAMPLED_BYTES)
        return HISTORY_NEW;
    /* With no wait since its download, the host cannot have changed it. */
    for (size_t i = 0; i < unseen_count; i++) {
        if (unseen[i].host == host && unseen[i].bytes == bytes) {
            unseen[i] = unseen[--unseen_count];
            return HISTORY_RETURNED;
        }
    }
    const uint64_t start_ns = now_ns();
    struct use use = {host, bytes, DIRECTION_UP};
    take_sample(&use);
    const struct use last = exchange(use);
    send_own_work(start_ns);
    if (last.host != host || last.bytes != bytes || use.piece_count == 0 || last.piece_count == 0)
        return HISTORY_NEW;
    size_t same = 0;
    for (size_t i = 0; i < use.piece_count; i++)
        same += use.pieces[i] == last.pieces[i];
    /* A host that only sets a boundary still sends back what it fetched. */
    if (last.direction == DIRECTION_DOWN)
        return 4 * same >= 3 * use.piece_count ? HISTORY_RETURNED : HISTORY_NEW;
    return same == use.piece_count ? HISTORY_UNCHANGED : HISTORY_NEW;
}
