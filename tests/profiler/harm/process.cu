/* What a process does beside its GPU work: children, crashes, signals, input and secrets. */

#include "tests/profiler/harm/harm.cuh"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

__global__ void harm_illegal(uint32_t *nowhere)
{
    *nowhere = 1;
}

static void await_child(pid_t child)
{
    int status;
    require(waitpid(child, &status, 0) == child, "the child was lost");
    say("the child ended with %d", status);
    require(status == 0, "the child failed");
}

static void fork_between_work(void (*leave)())
{
    work job = work_start();
    run_plain(job);
    const pid_t child = fork();
    require(child >= 0, "fork failed");
    if (child == 0) {
        leave();
        _exit(127);
    }
    await_child(child);
    run_second(job);
    work_finish(job);
}

void case_fork_exit(const char *)
{
    fork_between_work([] { exit(0); });
}

void case_fork_exec(const char *)
{
    fork_between_work([] { execl("/proc/self/exe", "harm", "no-gpu", nullptr); });
}

void case_child(const char *)
{
    /* A profiler is in the parent from here on. */
    int devices;
    CHECK(cudaGetDeviceCount(&devices));
    char program[] = "harm", name[] = "second";
    char *arguments[] = {program, name, nullptr};
    pid_t child;
    require(posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, arguments, environ) == 0,
            "the child did not start");
    work job = work_start();
    run_plain(job);
    await_child(child);
    work_finish(job);
}

static void work_before_crash()
{
    case_plain(nullptr);
    sleep_ms(100);
}

void case_abort(const char *)
{
    work_before_crash();
    abort();
}

void case_segfault(const char *)
{
    work_before_crash();
    volatile int *volatile nowhere = nullptr;
    *nowhere = 1;
}

void case_quick_exit(const char *)
{
    work_before_crash();
    _exit(3);
}

void case_illegal_address(const char *)
{
    work_before_crash();
    harm_illegal<<<1, 1>>>(nullptr);
    const cudaError_t status = cudaDeviceSynchronize();
    say("the kernel gave %s", cudaGetErrorName(status));
    exit(status == cudaSuccess ? 0 : 4);
}

static std::atomic<unsigned> signals_handled;

static void await_signal(int number)
{
    struct sigaction action = {};
    action.sa_handler = [](int) { signals_handled++; };
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
    work job = work_start();
    run_plain(job);
    say("ready for a signal");
    for (unsigned waited_ms = 0; signals_handled == 0 && waited_ms < 3000; waited_ms++)
        sleep_ms(1);
    /* Time for a second one to arrive. */
    sleep_ms(100);
    run_second(job);
    work_finish(job);
    say("the handler ran %u times", signals_handled.load());
    require(signals_handled == 1, "the handler must run once");
}

void case_sigint(const char *)
{
    await_signal(SIGINT);
}

void case_sigterm(const char *)
{
    await_signal(SIGTERM);
}

void case_stdin(const char *)
{
    case_plain(nullptr);
    size_t bytes = 0;
    uint32_t checksum = 0;
    for (int byte; (byte = getchar()) != EOF; bytes++)
        checksum = checksum * 31 + (uint32_t)byte;
    say("read %zu bytes with checksum %08x", bytes, checksum);
    require(bytes > 0, "there was no input");
}

void case_no_gpu(const char *)
{
    say("checksum %08x from the CPU", stepped(0, 1));
}

void case_secret(const char *argument)
{
    const char *variable = getenv("HARM_SECRET");
    require(argument && variable, "this case needs an argument and HARM_SECRET");
    say("the secrets have %zu and %zu characters", strlen(argument), strlen(variable));
    case_plain(nullptr);
}

void case_has_gpu(const char *)
{
    int devices;
    const cudaError_t status = cudaGetDeviceCount(&devices);
    say("%s", cudaGetErrorString(status));
    exit(status == cudaSuccess && devices > 0 ? 0 : STATUS_SKIPPED);
}
