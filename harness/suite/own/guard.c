#include "harness/suite/own/guard.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/units.h"

#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

/* If the work was stopped while it held a lock that saving needs. */
enum { SAVING_SECONDS = 20 };

static const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

static sigjmp_buf escape;
static volatile sig_atomic_t is_on, called_exit;
static double allowed_seconds;
static const char *allowed_for;

static void take_back(int number)
{
    if (syscall(SYS_gettid) == getpid())
        siglongjmp(escape, number);
    syscall(SYS_tgkill, getpid(), getpid(), number);
    for (;;)
        pause();
}

static void notice_exit(void)
{
    called_exit = true;
    if (is_on)
        abort();
}

static void set_guard(bool on)
{
    /* For a crash that is a full stack. */
    static char stack[1 << 16];
    static bool is_prepared;
    if (!is_prepared)
        is_prepared = sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0 &&
                      atexit(notice_exit) == 0;
    is_on = on;
    alarm(0);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(
            signals[i],
            &(struct sigaction){.sa_handler = on ? take_back : SIG_DFL, .sa_flags = SA_ONSTACK},
            NULL);
}

void guard_allow(double seconds, const char *doing)
{
    allowed_seconds = seconds;
    allowed_for = doing;
    const struct timeval time = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = time}, NULL);
}

static bool fail_for(int number, struct error *error)
{
    alarm(SAVING_SECONDS);
    if (number == SIGALRM)
        return fail_as(error, ERROR_DEVICE_LOST,
                       "%s took over %s; if that is meant, raise --time-limit", allowed_for,
                       as_duration(allowed_seconds).text);
    if (called_exit)
        return fail_as(error, ERROR_DEVICE_LOST, "its code called exit");
    return fail_as(error, ERROR_DEVICE_LOST, "its code crashed on the host (%s)%s",
                   strsignal(number),
                   number == SIGSEGV ? "; did it read device memory there?" : "");
}

bool guard_run(void (*work)(void), struct error *error)
{
    const int number = sigsetjmp(escape, 1);
    set_guard(number == 0);
    if (number != 0)
        return fail_for(number, error);
    work();
    set_guard(false);
    return true;
}
