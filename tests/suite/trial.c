/* What a trial does for an experiment: sizes, limits, buffers and graphs. */

#include "tests/suite/one_trial.h"

TestSuite(trial, .init = open_fake, .fini = close_fake);

static double run_rounds(const void *rounds)
{
    return 3 + 0.5 * *(const uint32_t *)rounds;
}

static const struct fake_kernel rounds_kernel = {run_rounds};

static void measure_launch(struct trial *trial, const struct launch *launch)
{
    trial_measure(trial, &(struct measurement){.launch = launch, .verify = accept_anything});
}

static void calibrate(struct trial *trial, struct point point)
{
    (void)point;
    uint32_t rounds = 1;
    const struct launch launch = {
        .kernel = &rounds_kernel, .args = &rounds, .blocks = 1, .threads = 1};
    trial_calibrate(trial, &launch, &rounds, 2000);
    measure_launch(trial, &launch);
}

Test(trial, calibration_gives_a_slow_card_as_short_a_launch_as_a_fast_one)
{
    cr_expect_float_eq(one_trial(UNIT_US, calibrate).row.result.value, 2000, 200);
    fake.slowness = 50;
    cr_expect_float_eq(one_trial(UNIT_US, calibrate).row.result.value, 2000, 200);
    fake.slowness = 50000;
    EXPECT_END(one_trial(UNIT_US, calibrate), OUTCOME_SKIPPED, "the limit is 100 ms");
}

static size_t chosen;

static void search(struct trial *trial, struct point point)
{
    (void)point;
    const struct launch launches[] = {
        {.kernel = NULL, .args = &(uint32_t){1}, .blocks = 1, .threads = 1},
        {.kernel = &rounds_kernel, .args = &(uint32_t){1}, .blocks = 1, .threads = 2048},
        {.kernel = &rounds_kernel, .args = &(uint32_t){30}, .blocks = 1, .threads = 1},
        {.kernel = &rounds_kernel, .args = &(uint32_t){10}, .blocks = 1, .threads = 1},
        {.kernel = &rounds_kernel, .args = &(uint32_t){20}, .blocks = 1, .threads = 1},
    };
    chosen = trial_fastest(trial, launches, COUNT_OF(launches));
    measure_launch(trial, &launches[chosen]);
}

Test(trial, a_search_picks_the_fastest_launch_that_can_run)
{
    EXPECT_END(one_trial(UNIT_US, search), OUTCOME_DONE, "");
    cr_expect_eq(chosen, 3);
    trial_sampling.once = true;
    EXPECT_END(one_trial(UNIT_US, search), OUTCOME_DONE, "");
    cr_expect_eq(chosen, 2);
}

static struct launch unfit;

static void measure_unfit(struct trial *trial, struct point point)
{
    (void)point;
    measure_launch(trial, &unfit);
}

Test(trial, a_launch_that_the_card_cannot_hold_is_skipped_with_the_reason)
{
    unfit = (struct launch){.kernel = &rounds_kernel,
                            .args = NULL,
                            .blocks = 1,
                            .threads = 32,
                            .shared_bytes = 300 * KIB};
    EXPECT_END(one_trial(UNIT_US, measure_unfit), OUTCOME_SKIPPED, "300 KiB of shared memory");
    unfit = (struct launch){
        .kernel = &rounds_kernel, .args = NULL, .blocks = (size_t)1 << 32, .threads = 32};
    EXPECT_END(one_trial(UNIT_US, measure_unfit), OUTCOME_SKIPPED, "more than a grid holds");
    unfit = (struct launch){.kernel = NULL, .args = NULL, .blocks = 1, .threads = 32};
    EXPECT_END(one_trial(UNIT_US, measure_unfit), OUTCOME_SKIPPED, "no kernel");
}

static void ask_for_dram(struct trial *trial, struct point point)
{
    (void)point;
    trial_skip(trial, "%s each", as_size((double)trial_dram_bytes(trial, 2, 80)).text);
}

static struct one_trial dram_size(double slowness, size_t free_bytes)
{
    close_fake();
    fake.slowness = slowness;
    fake.taken_bytes = fake_h100.memory_bytes - free_bytes;
    return one_trial(UNIT_US, ask_for_dram);
}

Test(trial, dram_buffers_shrink_on_a_slow_or_full_card_but_never_into_the_l2)
{
    EXPECT_END(dram_size(1, 80 * GIB), OUTCOME_SKIPPED, "4 GiB each");
    EXPECT_END(dram_size(50, 80 * GIB), OUTCOME_SKIPPED, "256 MiB each");
    EXPECT_END(dram_size(1, 2 * GIB), OUTCOME_SKIPPED, "512 MiB each");
    EXPECT_END(dram_size(1, 200 * MIB), OUTCOME_SKIPPED, "cannot hold four times the L2");
}

static bool dirties;
static uint32_t first_word, input_seed;

static void use_buffers(struct trial *trial, struct point point)
{
    (void)point;
    if (dirties) {
        trial_zero(trial, trial_buffer(trial, KIB), KIB);
    } else {
        const struct input in = trial_input(trial, KIB, PATTERN_WORDS);
        first_word = *(const uint32_t *)trial_download(trial, in.data, KIB);
        input_seed = in.seed;
    }
    trial_pinned(trial, MIB);
    trial_skip(trial, "used");
}

Test(trial, buffers_are_kept_between_points_refilled_when_dirty_and_freed_at_the_end)
{
    one_trial(UNIT_US, use_buffers);
    const size_t allocations = fake.device_allocations;
    dirties = true;
    one_trial(UNIT_US, use_buffers);
    dirties = false;
    EXPECT_END(one_trial(UNIT_US, use_buffers), OUTCOME_SKIPPED, "used");
    cr_expect_eq(first_word, pattern_word(input_seed, 0));
    cr_expect_eq(fake.device_allocations, allocations);
    close_fake();
    cr_expect(fake.device_bytes == 0 && fake.pinned_bytes == 0);
}

Test(trial, a_job_with_little_memory_gets_small_host_buffers)
{
    struct buffer_cache cache = {.host_bytes = GIB};
    void *data = NULL;
    struct error error;
    cr_expect(buffer_cache_pinned(&cache, 256 * MIB, &data, &error));
    cr_expect(!buffer_cache_pinned(&cache, 256 * MIB, &data, &error) &&
              error.kind == ERROR_NO_ROOM);
    cr_expect(!buffer_cache_pageable(&cache, 512 * MIB, &data, &error) &&
              error.kind == ERROR_NO_ROOM);
    buffer_cache_free(&cache);
}

Test(trial, pageable_memory_is_paged_in_once_and_only_where_it_is_taken)
{
    struct buffer_cache cache = {.host_bytes = 64 * MIB};
    void *data = NULL;
    struct error error;
    cr_assert(buffer_cache_pageable(&cache, MIB, &data, &error));
    char *const bytes = data;
    cr_expect_eq(memchr(bytes, 0, 4 * MIB), bytes + MIB);
    memset(bytes, 7, MIB);
    buffer_cache_end_point(&cache);
    cr_assert(buffer_cache_pageable(&cache, 3 * MIB, &data, &error));
    cr_expect_eq(memchr(bytes, 0, 4 * MIB), bytes + 3 * MIB);
    cr_expect_eq(bytes[MIB - 1], 7);
    buffer_cache_free(&cache);
}

static bool skips_while_recording;

static void queue_three(struct trial *trial, const void *rounds)
{
    for (unsigned i = 0; i < 3; i++)
        trial_launch(
            trial,
            &(struct launch){.kernel = &rounds_kernel, .args = rounds, .blocks = 1, .threads = 1});
    if (skips_while_recording)
        trial_skip(trial, "changed its mind");
}

static void replay(struct trial *trial, const void *context)
{
    (void)context;
    trial_replay_graph(trial);
}

static void measure_graph(struct trial *trial, struct point point)
{
    (void)point;
    const uint32_t rounds = 14;
    trial_record_graph(trial, queue_three, &rounds);
    trial_measure(trial, &(struct measurement){.work = replay, .verify = accept_anything});
}

Test(trial, a_point_that_ends_while_recording_a_graph_does_not_spoil_the_next)
{
    skips_while_recording = true;
    EXPECT_END(one_trial(UNIT_US, measure_graph), OUTCOME_SKIPPED, "changed its mind");
    skips_while_recording = false;
    cr_expect_float_eq(one_trial(UNIT_US, measure_graph).row.result.value, 32, 1e-9);
}

static size_t buffer_bytes;

static void take_buffer(struct trial *trial, struct point point)
{
    (void)point;
    trial_buffer(trial, buffer_bytes);
    trial_skip(trial, "taken");
}

static double us_to_replace(size_t bytes)
{
    buffer_bytes = bytes;
    EXPECT_END(one_trial(UNIT_US, take_buffer), OUTCOME_SKIPPED, "taken");
    const double before_us = fake.now_us;
    buffer_bytes = MIB;
    EXPECT_END(one_trial(UNIT_US, take_buffer), OUTCOME_SKIPPED, "taken");
    return fake.now_us - before_us;
}

Test(trial, only_a_huge_buffer_is_waited_for_when_it_is_freed)
{
    fake.cards[0] = fake_h100;
    fake.hollow = true;
    cr_expect_lt(us_to_replace(8 * GIB), 1e3);
    cr_expect_gt(us_to_replace(72 * GIB), 150e3);
}
