/* Kernels that wait, and so stall if they are serialised or replayed. Every wait gives up. */

#include "tests/profiler/harm/harm.cuh"

#include <cooperative_groups.h>

constexpr uint64_t PATIENCE_NS = 3000000000;

/* Once it is set no kernel waits, so a whole case loses 3 s and no more. */
static __device__ volatile unsigned timed_out;

static __device__ uint64_t now_ns()
{
    uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

static __device__ bool wait_for(const volatile unsigned *counter, unsigned least)
{
    const uint64_t start = now_ns();
    while (*counter < least) {
        if (timed_out || now_ns() - start > PATIENCE_NS) {
            timed_out = 1;
            return false;
        }
    }
    return true;
}

static void finish_waiting(const work &job)
{
    work_wait(job);
    unsigned gave_up;
    CHECK(cudaMemcpyFromSymbol(&gave_up, timed_out, sizeof gave_up));
    require(!gave_up, "a kernel's wait timed out");
    work_finish(job);
}

enum { ARRIVED, VERDICT, MEETING_COUNTERS };
enum { UNDECIDED, ALL_CAME, GAVE_UP };

/* grid.sync cannot give up. So it is entered only if all blocks are running, by one verdict. */
__global__ void harm_cooperative(uint32_t *words, unsigned *meeting)
{
    __shared__ unsigned verdict;
    if (threadIdx.x == 0) {
        atomicAdd(&meeting[ARRIVED], 1);
        const unsigned own = wait_for(&meeting[ARRIVED], gridDim.x) ? ALL_CAME : GAVE_UP;
        const unsigned earlier = atomicCAS(&meeting[VERDICT], UNDECIDED, own);
        verdict = earlier == UNDECIDED ? own : earlier;
    }
    __syncthreads();
    if (verdict != ALL_CAME)
        return;
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    step_words(words);
    grid.sync();
    const uint32_t opposite = words[WORDS - 1 - own_word()];
    grid.sync();
    words[own_word()] = opposite;
}

void case_cooperative(const char *)
{
    static_assert(LAUNCHES % 2 == 0, "each launch reverses the words");
    work job = work_start();
    unsigned *meetings = device_counters(LAUNCHES * MEETING_COUNTERS);
    for (; job.steps < LAUNCHES; job.steps++) {
        unsigned *meeting = &meetings[job.steps * MEETING_COUNTERS];
        void *arguments[] = {&job.words, &meeting};
        CHECK(cudaLaunchCooperativeKernel((const void *)harm_cooperative, BLOCKS, THREADS,
                                          arguments, 0, job.stream));
        work_wait(job);
    }
    finish_waiting(job);
}

static __device__ void meet(unsigned *own, const unsigned *other, unsigned round)
{
    if (own_word() == 0) {
        atomicExch(own, round);
        wait_for(other, round);
    }
}

__global__ void harm_ping(uint32_t *words, unsigned *rounds, unsigned round)
{
    meet(&rounds[0], &rounds[1], round);
    step_words(words);
}

__global__ void harm_pong(uint32_t *words, unsigned *rounds, unsigned round)
{
    meet(&rounds[1], &rounds[0], round);
    step_words(words);
}

void case_mutual(const char *)
{
    work ping = work_start(), pong = work_start();
    preload(harm_ping);
    preload(harm_pong);
    unsigned *rounds = device_counters(2);
    for (unsigned round = 1; round <= LAUNCHES; round++) {
        launch(ping, harm_ping, rounds, round);
        launch(pong, harm_pong, rounds, round);
        work_wait(ping);
        work_wait(pong);
    }
    finish_waiting(ping);
    finish_waiting(pong);
}

__global__ void harm_host_flag(uint32_t *words, unsigned *flag, unsigned round)
{
    if (own_word() == 0)
        wait_for(flag, round);
    step_words(words);
}

void case_host_flag(const char *)
{
    work job = work_start();
    unsigned *flag = pinned_counter();
    for (unsigned round = 1; round <= LAUNCHES; round++) {
        launch(job, harm_host_flag, flag, round);
        __atomic_store_n(flag, round, __ATOMIC_SEQ_CST);
        work_wait(job);
    }
    finish_waiting(job);
}

__global__ void harm_persistent(uint32_t *words, unsigned *stop)
{
    if (own_word() == 0)
        wait_for(stop, 1);
    step_words(words);
}

void case_persistent(const char *)
{
    work job = work_start(), background = work_start();
    unsigned *stop = pinned_counter();
    /* A profiler may be done with the first kernel, and still have passes left for the second. */
    run_plain(job);
    run_second(job, 3);
    launch(background, harm_persistent, stop);
    run_plain(job);
    run_second(job);
    __atomic_store_n(stop, 1, __ATOMIC_SEQ_CST);
    finish_waiting(background);
    work_finish(job);
}

__global__ void harm_hidden_flag(uint32_t *words, unsigned **flag, unsigned round)
{
    if (own_word() == 0)
        wait_for(*flag, round);
    step_words(words);
}

/* A kernel does not wait in round 0, which is what a profiler sees first. */
static void wait_for_hidden_flag(unsigned first_round)
{
    work job = work_start();
    unsigned *flag = pinned_counter(LARGE_BYTES), **stored = stored_on_card(flag, job);
    for (unsigned round = first_round; round <= LAUNCHES; round++) {
        launch(job, harm_hidden_flag, stored, round);
        __atomic_store_n(flag, round, __ATOMIC_SEQ_CST);
        work_wait(job);
    }
    finish_waiting(job);
}

void case_large_flag(const char *)
{
    wait_for_hidden_flag(1);
}

void case_late_host(const char *)
{
    wait_for_hidden_flag(0);
}

/* It has no volatile load, and so gives up by itself and leaves its mark in the counter after. */
__global__ void harm_atomic_wait(uint32_t *words, unsigned *counters, unsigned round)
{
    const uint64_t start = now_ns();
    while (own_word() == 0 && atomicAdd(&counters[0], 0) < round && !counters[1])
        if (now_ns() - start > PATIENCE_NS)
            counters[1] = 1;
    step_words(words);
}

__global__ void harm_release(unsigned *counters, unsigned round)
{
    counters[0] = round;
}

void case_late_stream(const char *)
{
    work job = work_start(), other = work_start();
    preload(harm_release);
    unsigned *counters = device_counters(2), gave_up;
    for (unsigned round = 0; round <= LAUNCHES; round++) {
        launch(job, harm_atomic_wait, counters, round);
        harm_release<<<1, 1, 0, other.stream>>>(counters, round);
        work_wait(job);
    }
    CHECK(cudaMemcpy(&gave_up, &counters[1], sizeof gave_up, cudaMemcpyDeviceToHost));
    require(!gave_up, "a kernel's wait timed out");
    work_finish(job);
}
