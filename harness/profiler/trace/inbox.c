#include "harness/profiler/trace/inbox.h"

#include "harness/core/base/memory.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 18 };

struct sender {
    int socket;
    char *buffer;
    size_t held_bytes;
};

bool inbox_open(struct inbox *inbox, struct error *error)
{
    /* Bound with no name, a socket is given an unused one. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    *inbox = (struct inbox){socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
    if (bind(inbox->listener, (const struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(inbox->listener, SOMAXCONN) != 0 ||
        getsockname(inbox->listener, (struct sockaddr *)&address, &length) != 0)
        return fail(error, "cannot open a socket for the program's trace: %s", strerror(errno));
    snprintf(inbox->name, sizeof inbox->name, "%.15s", address.sun_path + 1);
    return true;
}

/* Any user can reach an abstract address. */
static void accept_sender(struct inbox *inbox)
{
    struct ucred peer;
    socklen_t length = sizeof peer;
    const int socket = accept4(inbox->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket < 0)
        return;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 ||
        (peer.uid != geteuid() && peer.uid != 0)) {
        close(socket);
        return;
    }
    inbox->senders =
        must_have(reallocarray(inbox->senders, inbox->sender_count + 1, sizeof *inbox->senders));
    inbox->senders[inbox->sender_count++] = (struct sender){socket, allocate(BUFFER_BYTES, 1)};
    inbox->senders_seen++;
}

/* False when the sender has gone, or makes no sense. */
static bool receive(struct sender *sender, struct recorder *recorder)
{
    const ssize_t count = read(sender->socket, sender->buffer + sender->held_bytes,
                               BUFFER_BYTES - sender->held_bytes);
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    const char *at = sender->buffer, *end = at + sender->held_bytes + count;
    for (struct event event; (size_t)(end - at) >= sizeof event;
         at += sizeof event + event.extra_bytes) {
        memcpy(&event, at, sizeof event);
        if (event.extra_bytes > MOST_EXTRA_BYTES)
            return false;
        if ((size_t)(end - at) < sizeof event + event.extra_bytes)
            break;
        recorder_take(recorder, &event, at + sizeof event);
    }
    sender->held_bytes = (size_t)(end - at);
    memmove(sender->buffer, at, sender->held_bytes);
    return true;
}

static void drop(struct inbox *inbox, size_t index)
{
    close(inbox->senders[index].socket);
    free(inbox->senders[index].buffer);
    inbox->senders[index] = inbox->senders[--inbox->sender_count];
}

bool inbox_read(struct inbox *inbox, struct recorder *recorder, int other, int timeout_ms)
{
    const size_t count = inbox->sender_count;
    struct pollfd *files = allocate(count + 2, sizeof *files);
    for (size_t i = 0; i < count; i++)
        files[i] = (struct pollfd){inbox->senders[i].socket, POLLIN};
    files[count] = (struct pollfd){inbox->listener, POLLIN};
    files[count + 1] = (struct pollfd){other, POLLIN};
    const bool any = poll(files, count + 2, timeout_ms) > 0;
    for (size_t i = count; i-- > 0;)
        if (files[i].revents && !receive(&inbox->senders[i], recorder))
            drop(inbox, i);
    if (files[count].revents)
        accept_sender(inbox);
    free(files);
    return any;
}

void inbox_close(struct inbox *inbox)
{
    while (inbox->sender_count > 0)
        drop(inbox, inbox->sender_count - 1);
    free(inbox->senders);
    close(inbox->listener);
}
