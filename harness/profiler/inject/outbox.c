#include "harness/profiler/inject/outbox.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* The program fills one buffer while the other is sent, so that it does not wait for the socket. */
static pthread_mutex_t filling = PTHREAD_MUTEX_INITIALIZER, sending = PTHREAD_MUTEX_INITIALIZER;
static atomic_int descriptor = -1;
static ino_t inode;
static char buffers[2][1 << 20], *pending = buffers[0];
static size_t pending_bytes;

static ino_t inode_of(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? status.st_ino : 0;
}

bool outbox_open(const char *socket_name)
{
    /* An abstract address, which begins with a zero byte and leaves no file behind. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path + 1, socket_name, sizeof address.sun_path - 2);
    const int file = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (file < 0)
        return false;
    if (connect(file, (const struct sockaddr *)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 +
                            strlen(address.sun_path + 1))) != 0) {
        close(file);
        return false;
    }
    inode = inode_of(file);
    descriptor = file;
    return true;
}

bool outbox_is_open(void)
{
    return descriptor >= 0;
}

/* The program may have closed every descriptor, and opened a file of its own under this number. */
static bool is_still_ours(int file)
{
    return file >= 0 && inode_of(file) == inode;
}

void outbox_abandon(void)
{
    const int file = atomic_exchange(&descriptor, -1);
    if (is_still_ours(file))
        close(file);
}

static void send_all(const char *bytes, size_t size)
{
    const int errno_before = errno;
    for (size_t sent = 0; sent < size && outbox_is_open();) {
        errno = 0;
        const ssize_t count = is_still_ours(descriptor)
                                  ? send(descriptor, bytes + sent, size - sent, MSG_NOSIGNAL)
                                  : -1;
        if (count > 0)
            sent += (size_t)count;
        else if (errno != EINTR)
            outbox_abandon();
    }
    errno = errno_before;
}

void outbox_put(struct event event, const void *extra)
{
    if (!outbox_is_open())
        return;
    pthread_mutex_lock(&filling);
    while (pending_bytes + sizeof event + event.extra_bytes > sizeof buffers[0]) {
        pthread_mutex_unlock(&filling);
        if (!outbox_is_open())
            return;
        outbox_flush();
        pthread_mutex_lock(&filling);
    }
    memcpy(pending + pending_bytes, &event, sizeof event);
    if (extra)
        memcpy(pending + pending_bytes + sizeof event, extra, event.extra_bytes);
    pending_bytes += sizeof event + event.extra_bytes;
    pthread_mutex_unlock(&filling);
}

void outbox_put_text(struct event event, const char *text)
{
    event.extra_bytes = (uint32_t)strnlen(text, MOST_EXTRA_BYTES);
    outbox_put(event, text);
}

void outbox_flush(void)
{
    if (!outbox_is_open())
        return;
    pthread_mutex_lock(&sending);
    pthread_mutex_lock(&filling);
    const char *full = pending;
    const size_t size = pending_bytes;
    pending = buffers[pending == buffers[0]];
    pending_bytes = 0;
    pthread_mutex_unlock(&filling);
    send_all(full, size);
    pthread_mutex_unlock(&sending);
}
