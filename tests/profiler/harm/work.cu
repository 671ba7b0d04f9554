/* The ordinary GPU work that every case does around its own peculiarity. */

#include "tests/profiler/harm/harm.cuh"

__global__ void harm_plain(uint32_t *words)
{
    step_words(words);
}

__global__ void harm_second(uint32_t *words)
{
    step_words(words);
}

work work_start()
{
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
    work job = {};
    CHECK(cudaStreamCreateWithFlags(&job.stream, cudaStreamNonBlocking));
    CHECK(cudaMalloc(&job.words, sizeof words));
    CHECK(cudaMemcpyAsync(job.words, words, sizeof words, cudaMemcpyHostToDevice, job.stream));
    work_wait(job);
    return job;
}

void work_wait(const work &job)
{
    CHECK(cudaStreamSynchronize(job.stream));
}

void work_finish(const work &job)
{
    uint32_t words[WORDS];
    CHECK(cudaMemcpyAsync(words, job.words, sizeof words, cudaMemcpyDeviceToHost, job.stream));
    work_wait(job);
    uint32_t checksum = 0;
    for (const uint32_t word : words)
        checksum = checksum * 31 + word;
    say("checksum %08x after %u steps", checksum, job.steps);
    require(words[0] == stepped(0, job.steps), "a kernel ran twice, or not at all");
}

void launch_plain(work &job)
{
    launch(job, harm_plain);
}

static void run(work &job, void (*kernel)(uint32_t *), unsigned launches)
{
    for (unsigned i = 0; i < launches; i++) {
        launch(job, kernel);
        work_wait(job);
    }
}

void run_plain(work &job, unsigned launches)
{
    run(job, harm_plain, launches);
}

void run_second(work &job, unsigned launches)
{
    run(job, harm_second, launches);
}

unsigned *device_counters(unsigned count)
{
    unsigned *counters;
    CHECK(cudaMalloc(&counters, count * sizeof *counters));
    CHECK(cudaMemset(counters, 0, count * sizeof *counters));
    CHECK(cudaDeviceSynchronize());
    return counters;
}

unsigned *pinned_counter(size_t bytes)
{
    unsigned *counter;
    CHECK(cudaHostAlloc(&counter, bytes, cudaHostAllocMapped));
    *counter = 0;
    return counter;
}

unsigned **stored_on_card(unsigned *pointer, const work &job)
{
    unsigned **stored;
    CHECK(cudaMalloc(&stored, sizeof pointer));
    CHECK(cudaMemcpyAsync(stored, &pointer, sizeof pointer, cudaMemcpyHostToDevice, job.stream));
    work_wait(job);
    return stored;
}

void case_refused(const char *)
{
    work job = work_start();
    harm_second<<<BLOCKS, THREADS, 1 << 20, job.stream>>>(job.words);
    require(cudaGetLastError() != cudaSuccess, "a launch with too much shared memory was taken");
    run_plain(job);
    work_finish(job);
}

void case_plain(const char *)
{
    work job = work_start();
    run_plain(job);
    work_finish(job);
}

void case_second(const char *)
{
    work job = work_start();
    run_second(job);
    work_finish(job);
}
