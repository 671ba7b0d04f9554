#include "harness/profiler/trace/signals.h"

#include "harness/core/base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const int relayed[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD};

/* The members of a group are signalled one after another. */
static const struct timespec SAME_MOMENT = {.tv_nsec = 20 * 1000 * 1000};

static _Noreturn void report_group_signals(int socket)
{
    /* Whoever reads the program's output must see its end. */
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (file != socket)
            close(file);
    for (int number; read(socket, &number, sizeof number) == sizeof number;) {
        sigset_t asked;
        sigemptyset(&asked);
        sigaddset(&asked, number);
        const bool came = sigtimedwait(&asked, NULL, &SAME_MOMENT) == number;
        send(socket, &came, sizeof came, MSG_NOSIGNAL);
    }
    _exit(0);
}

bool relay_open(struct signal_relay *relay, struct error *error)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(relayed); i++)
        sigaddset(&signals, relayed[i]);
    /* If the caller left it ignored, the program's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &relay->mask_before);
    int ends[2];
    relay->file = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    if (relay->file < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (relay->group_probe = fork()) < 0)
        return fail(error, "cannot watch for signals: %s", strerror(errno));
    close(ends[relay->group_probe == 0 ? 0 : 1]);
    if (relay->group_probe == 0)
        report_group_signals(ends[1]);
    relay->group_probe_socket = ends[0];
    return true;
}

static bool came_to_group(const struct signal_relay *relay, int number)
{
    bool came = false;
    return send(relay->group_probe_socket, &number, sizeof number, MSG_NOSIGNAL) == sizeof number &&
           read(relay->group_probe_socket, &came, sizeof came) == sizeof came && came;
}

void relay_pass_on(struct signal_relay *relay, pid_t program)
{
    for (struct signalfd_siginfo signal;
         read(relay->file, &signal, sizeof signal) == sizeof signal;) {
        const int number = (int)signal.ssi_signo;
        if (number != SIGCHLD && program > 0 &&
            !(came_to_group(relay, number) && getpgid(program) == getpgrp()))
            kill(program, number);
    }
}

void relay_close(struct signal_relay *relay)
{
    close(relay->group_probe_socket);
    waitpid(relay->group_probe, NULL, 0);
    /* A signal that ended the program must not now end its diagnosis. */
    relay_pass_on(relay, 0);
    close(relay->file);
    sigprocmask(SIG_SETMASK, &relay->mask_before, NULL);
}
