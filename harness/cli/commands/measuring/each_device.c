#include "harness/cli/commands/measuring/each_device.h"

#include "harness/suite/gpu/gpu.h"
#include "harness/suite/machine/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_index(const char *choice)
{
    return *choice && strlen(choice) < 6 && !choice[strspn(choice, "0123456789")];
}

bool check_device_choice(const char *choice, struct error *error)
{
    return is_index(choice) || text_equal(choice, "all") || strncasecmp(choice, "GPU-", 4) == 0 ||
           strncasecmp(choice, "MIG-", 4) == 0 ||
           fail_as(error, ERROR_USAGE,
                   "--device takes a number, a UUID such as GPU-1a2b, or 'all', not '%s'", choice);
}

static bool find_device(const char *choice, unsigned *device, struct error *error)
{
    unsigned count = 0, matches = 0;
    if (!gpu_count(&count, error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        struct card card = {0};
        if (!is_index(choice) && !gpu_describe(i, &card, error))
            return false;
        if (is_index(choice) ? strtoul(choice, NULL, 10) == i
                             : strncasecmp(card.uuid, choice, strlen(choice)) == 0) {
            *device = i;
            matches++;
        }
    }
    return matches == 1 ||
           fail(error, "--device %s names %s of the %u visible GPUs; see `warpgauge devices`",
                choice, matches ? "more than one" : "none", count);
}

/* A process for each card, so that one card's fault, CUPTI and NUMA binding do not reach the next.
 * CUDA does not survive a fork, so the parent never calls it. */
static enum exit_status in_child(device_action *action, unsigned device, void *context,
                                 bool names_device)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        struct error error = {0};
        const enum exit_status status = action(device, context, &error);
        if (names_device && *error.message)
            fail_within(&error, "GPU %u", device);
        _exit((int)cli_conclude(status, &error));
    }
    if (child < 0) {
        tell("cannot start a process for GPU %u: %s", device, strerror(errno));
        return EXIT_FAILED;
    }
    int status = 0;
    for (bool told = false; waitpid(child, &status, WNOHANG) == 0;) {
        /* A scheduler may signal the parent alone. */
        if (interrupt_signal() && !told)
            told = kill(child, interrupt_signal()) == 0;
        usleep(20000);
    }
    if (WIFSIGNALED(status))
        tell("the run on GPU %u was ended by: %s", device, strsignal(WTERMSIG(status)));
    return WIFEXITED(status) ? (enum exit_status)WEXITSTATUS(status) : EXIT_FAILED;
}

static enum exit_status count_devices(unsigned device, void *count, struct error *error)
{
    (void)device;
    return exit_status_of(gpu_count(count, error), error);
}

static enum exit_status for_all_devices(device_action *action, void *context, struct error *error)
{
    unsigned *count =
        mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (count == MAP_FAILED)
        return exit_status_of(fail(error, "cannot count the GPUs: %s", strerror(errno)), error);
    /* If the caller left it ignored, every child would seem to have succeeded. */
    signal(SIGCHLD, SIG_DFL);
    enum exit_status worst = in_child(count_devices, 0, count, false);
    for (unsigned device = 0; device < *count && !interrupt_signal(); device++) {

        const enum exit_status status = in_child(action, device, context, true);
        worst = status > worst ? status : worst;
    }
    munmap(count, sizeof *count);
    return interrupt_signal() ? (enum exit_status)(EXIT_SIGNAL + interrupt_signal()) : worst;
}

enum exit_status for_each_device(const char *choice, device_action *action, void *context,
                                 struct error *error)
{
    if (text_equal(choice, "all"))
        return for_all_devices(action, context, error);
    unsigned device = 0;
    return find_device(choice, &device, error) ? action(device, context, error)
                                               : exit_status_of(false, error);
}
