/* Prints what a program that links the harness finds at the start of main. */

#include "harness/suite/machine/environment.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    cpu_set_t permitted;
    sched_getaffinity(0, sizeof permitted, &permitted);
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    char *ignored = environment_ignored_text();
    printf("cores=%d threads=%d blocking=%s kept=%s ignored=%s\n", CPU_COUNT(&permitted), threads,
           getenv("CUDA_LAUNCH_BLOCKING") ? "yes" : "no", getenv("KEPT") ? "yes" : "no", ignored);
    free(ignored);
    return 0;
}
