/* harm CASE [ARGUMENT]: programs that a profiler could hang or break. harm.sh runs them. */

#include "tests/profiler/harm/harm.cuh"

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs(SAID, stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    /* Cases fork and crash. */
    fflush(stdout);
}

void require(bool holds, const char *what)
{
    if (!holds) {
        say("wrong: %s", what);
        exit(1);
    }
}

void check_cuda(cudaError_t status, const char *call)
{
    if (status != cudaSuccess) {
        say("wrong: %s gave %s", call, cudaGetErrorName(status));
        exit(1);
    }
}

void sleep_ms(unsigned duration)
{
    timespec left = {duration / 1000, duration % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

int main(int argc, char **argv)
{
#define LIST_CASE(function, name) {name, case_##function},
    const struct {
        const char *name;
        void (*run)(const char *);
    } cases[] = {HARM_CASES(LIST_CASE)};

    for (const auto &known : cases) {
        if (argc > 1 && strcmp(argv[1], known.name) == 0) {
            known.run(argv[2]);
            return 0;
        }
    }
    fputs("usage: harm CASE [ARGUMENT], where CASE is one of:", stderr);
    for (const auto &known : cases)
        fprintf(stderr, " %s", known.name);
    fputc('\n', stderr);
    return 2;
}
