/* Both sides of a new program's start: the process that measures its own, and the one that asks. */

#include "harness/suite/gpu/new_program.h"

#include "harness/core/base/clock.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"
#include "harness/suite/gpu/new_program_kernel.h"
#include "harness/suite/gpu/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char ROLE_ARGUMENT[] = "--as-new-program";

/* Not standard output, on which a profiler or a sanitizer may write. */
enum { REPORT_DESCRIPTOR = 3 };
/* Then a start that hangs is ended, so that the run goes on. */
enum { PATIENCE_SECONDS = 60 };

struct report {
    bool ok;
    struct error error;
    struct program_start start;
};

static bool time_launches(uint32_t seed, struct program_start *start, struct error *error)
{
    const char *doing = "launching a kernel";
    enum { LAUNCHES = 2, THREADS = START_WORDS / LAUNCHES };
    struct first_kernel_args args = {.seed = seed};
    bool ok = cuda_ok(cudaMalloc((void **)&args.words, sizeof start->words), doing, error);
    for (unsigned i = 0; ok && i < LAUNCHES; i++, args.first += THREADS) {
        const double began = clock_seconds();
        ok = cuda_ok(cudaLaunchKernel(first_kernel(), (dim3){1, 1, 1}, (dim3){THREADS, 1, 1},
                                      (void *[]){&args}, 0, NULL),
                     doing, error) &&
             cuda_ok(cudaStreamSynchronize(NULL), doing, error);
        start->stage_us[START_FIRST_LAUNCH + i] = (clock_seconds() - began) * 1e6;
    }
    ok = ok &&
         cuda_ok(cudaMemcpy(start->words, args.words, sizeof start->words, cudaMemcpyDeviceToHost),
                 doing, error);
    cudaFree(args.words);
    return ok;
}

static bool time_start(int index, uint32_t seed, struct program_start *start, struct error *error)
{
    const char *doing = "creating a context";
    unsigned count = 0;
    if (!gpu_count(&count, error))
        return false;
    start->stage_us[START_DRIVER] = gpu_own_driver_start_us();
    const double began = clock_seconds();
    /* Before CUDA 12, only the second call creates the context. */
    if (!cuda_ok(cudaSetDevice(index), doing, error) || !cuda_ok(cudaFree(NULL), doing, error))
        return false;
    start->stage_us[START_CONTEXT] = (clock_seconds() - began) * 1e6;
    return time_launches(seed, start, error);
}

bool gpu_act_as_new_program(int argc, char **argv)
{
    if (argc != 4 || !text_equal(argv[1], ROLE_ARGUMENT) || fcntl(REPORT_DESCRIPTOR, F_GETFD) < 0)
        return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(PATIENCE_SECONDS);
    struct report report = {0};
    report.ok = time_start((int)strtol(argv[2], NULL, 10), (uint32_t)strtoul(argv[3], NULL, 10),
                           &report.start, &report.error);
    if (write(REPORT_DESCRIPTOR, &report, sizeof report) < 0)
        tell("a new program cannot report its start: %s", strerror(errno));
    return true;
}

/* Gives 0, or the number of the error. */
static int spawn(uint32_t seed, int report_to, pid_t *child)
{
    struct short_text index_text = as_cell(open_card.index), seed_text = as_cell(seed);
    char *const argv[] = {program_invocation_name, (char *)ROLE_ARGUMENT, index_text.text,
                          seed_text.text, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, report_to, REPORT_DESCRIPTOR);
    const int failure = posix_spawn(child, "/proc/self/exe", &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool collect(pid_t child, int report_from, struct program_start *start, struct error *error)
{
    /* Only once it is gone has it left the card, and the card's list of processes. */
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    struct report report;
    if (read(report_from, &report, sizeof report) != sizeof report)
        return fail(error, "a new program ended without its report: %s",
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it was not warpgauge");
    *start = report.start;
    return report.ok ||
           fail_as(error, ERROR_NO_ROOM, "a second program cannot use this GPU beside the run: %s",
                   report.error.message);
}

bool gpu_start_program(uint32_t seed, struct program_start *start, struct error *error)
{
    /* The report is under PIPE_BUF, so it arrives whole and its writer never waits. */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail(error, "cannot start a new program: %s", strerror(errno));
    pid_t child = 0;
    const int failure = spawn(seed, ends[1], &child);
    const bool ok = failure == 0 ? collect(child, ends[0], start, error)
                                 : fail_as(error, ERROR_NO_ROOM, "cannot start a new program: %s",
                                           strerror(failure));
    close(ends[0]);
    close(ends[1]);
    return ok;
}
