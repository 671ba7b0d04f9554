#pragma once

/* While the program runs, warpgauge stands in its place in the process tree. A signal that is sent
 * to warpgauge alone is passed on. One that is sent to the whole group, as by Ctrl-C, has reached
 * the program already, and must not come twice. */

#include "harness/core/base/error.h"

#include <signal.h>
#include <sys/types.h>

struct signal_relay {
    /* It can be read when a signal has come, or a child has ended. */
    int file;
    sigset_t mask_before;
    /* An idle process in the group, which can tell whether a signal came to it too. */
    pid_t group_probe;
    int group_probe_socket;
};

bool relay_open(struct signal_relay *relay, struct error *error);
void relay_pass_on(struct signal_relay *relay, pid_t program);
void relay_close(struct signal_relay *relay);
