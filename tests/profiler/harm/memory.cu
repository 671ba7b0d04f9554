/* What a replay cannot undo or cannot save: host memory, printed text, a full card, a reset. */

#include "tests/profiler/harm/harm.cuh"

#include <cstdio>

__global__ void harm_pinned(uint32_t *words, unsigned *count, unsigned steps)
{
    step_words(words, steps);
    if (own_word() == 0)
        atomicAdd(count, 1);
}

/* No argument shows that it touches the host's memory. */
__global__ void harm_indirect(uint32_t *words, unsigned **count, unsigned steps)
{
    step_words(words, steps);
    if (own_word() == 0)
        atomicAdd(*count, 1);
}

__global__ void harm_printf(uint32_t *words)
{
    step_words(words, HEAVY_STEPS);
    if (own_word() == 0)
        printf(SAID "the kernel has %08x\n", words[0]);
}

__global__ void harm_after_reset(uint32_t *words)
{
    step_words(words);
}

static void count_on_host(bool indirect, unsigned launches, size_t bytes = sizeof(unsigned))
{
    work job = work_start();
    unsigned *count = pinned_counter(bytes), **stored = stored_on_card(count, job);
    run_plain(job);
    const unsigned steps = launches == 1 ? HEAVY_STEPS : 1;
    for (unsigned i = 0; i < launches; i++) {
        if (indirect)
            launch(job, harm_indirect, stored, steps);
        else
            launch(job, harm_pinned, count, steps);
        job.steps += steps - 1;
        work_wait(job);
    }
    work_finish(job);
    say("the host's count is %u after %u launches", *count, launches);
    require(*count == launches, "a kernel was replayed on the host's memory");
}

void case_pinned_once(const char *)
{
    count_on_host(false, 1);
}

void case_pinned_many(const char *)
{
    count_on_host(false, LAUNCHES);
}

void case_indirect_once(const char *)
{
    count_on_host(true, 1);
}

void case_indirect_many(const char *)
{
    count_on_host(true, LAUNCHES);
}

void case_indirect_large(const char *)
{
    count_on_host(true, LAUNCHES, LARGE_BYTES);
}

void case_printf(const char *)
{
    work job = work_start();
    run_plain(job);
    launch(job, harm_printf);
    job.steps += HEAVY_STEPS - 1;
    CHECK(cudaDeviceSynchronize());
    work_finish(job);
}

void case_full_memory(const char *)
{
    const size_t spare_bytes = 300000000;
    work job = work_start();
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    require(free_bytes > spare_bytes, "the card is full already");
    void *held;
    CHECK(cudaMalloc(&held, free_bytes - spare_bytes));
    run_plain(job);
    work_finish(job);
}

void case_reset(const char *)
{
    work before = work_start();
    run_plain(before);
    /* Few enough that the reset comes between a profiler's passes. */
    run_second(before, 3);
    work_finish(before);
    CHECK(cudaDeviceReset());

    work after = work_start();
    run_second(after);
    for (unsigned i = 0; i < LAUNCHES; i++)
        launch(after, harm_after_reset);
    work_finish(after);
}
