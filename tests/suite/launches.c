/* Launches in two dimensions, in clusters, and cooperative and dependent ones. */

#include "tests/suite/one_trial.h"

TestSuite(launches, .init = open_fake, .fini = close_fake);

static double take_a_while(const void *args)
{
    (void)args;
    return 10;
}

static const struct fake_kernel kernel = {take_a_while};

static struct launch wanted;
static size_t wave_blocks;

/* A launch without blocks gets one wave of them. */
static void measure_wanted(struct trial *trial, struct point point)
{
    (void)point;
    struct launch launch = wanted;
    launch.kernel = &kernel;
    wave_blocks = trial_wave(trial, &launch);
    launch.blocks = launch.blocks ? launch.blocks : wave_blocks;
    trial_measure(trial, &(struct measurement){.launch = &launch, .verify = accept_anything});
}

static struct one_trial launched_on(struct card card, struct launch launch)
{
    close_fake();
    fake.card_count = 0;
    fake_add_card(card);
    fake.last_launch.kernel = NULL;
    wanted = launch;
    return one_trial(UNIT_US, measure_wanted);
}

Test(launches, both_dimensions_reach_the_card_and_count_towards_a_wave)
{
    const struct launch tiles = {.blocks = 5, .blocks_y = 7, .threads = 32, .threads_y = 8};
    EXPECT_END(launched_on(fake_h100, tiles), OUTCOME_DONE, "");
    cr_expect(fake.last_launch.blocks_y == 7 && fake.last_launch.threads_y == 8);
    cr_expect_eq(wave_blocks, 132 * 2048 / 256);
}

Test(launches, a_block_too_large_in_two_dimensions_is_skipped_with_all_its_threads)
{
    EXPECT_END(launched_on(fake_h100, (struct launch){.threads = 64, .threads_y = 32}),
               OUTCOME_SKIPPED, "cannot hold 2048 threads");
}

Test(launches, a_wave_of_clusters_is_whole_clusters)
{
    const struct launch lone = {.threads = 128, .shared_bytes = 200 * KIB, .cluster_blocks = 8};
    EXPECT_END(launched_on(fake_h100, lone), OUTCOME_DONE, "");
    cr_expect(fake.last_launch.cluster_blocks == 8 && fake.last_launch.blocks == 128);
}

Test(launches, clusters_are_skipped_on_an_older_card_and_in_older_code)
{
    const struct launch pairs = {.blocks = 4, .threads = 32, .cluster_blocks = 2};
    EXPECT_END(launched_on(fake_rtx_4090, pairs), OUTCOME_SKIPPED,
               "a cluster of blocks needs compute capability 9.0, and this card has 8.9");
    struct card built_for_ampere = fake_b200;
    built_for_ampere.code_architecture = 80;
    EXPECT_END(launched_on(built_for_ampere, pairs), OUTCOME_SKIPPED,
               "runs code for sm_80; rebuild with `make ARCHS=100`");
    cr_expect_null(fake.last_launch.kernel);
    EXPECT_END(launched_on(fake_b200, pairs), OUTCOME_DONE, "");
}

Test(launches, a_cooperative_wave_runs_where_the_card_has_such_launches)
{
    const struct launch together = {.threads = 256, .cooperative = true};
    EXPECT_END(launched_on(fake_t4, together), OUTCOME_DONE, "");
    cr_expect(fake.last_launch.cooperative && fake.last_launch.blocks == 40 * 1024 / 256);
    EXPECT_END(launched_on(fake_maxwell, together), OUTCOME_SKIPPED, "no cooperative launches");
}

Test(launches, a_dependent_launch_is_skipped_before_hopper)
{
    const struct launch early = {.blocks = 1, .threads = 32, .dependent = true};
    EXPECT_END(launched_on(fake_h100, early), OUTCOME_DONE, "");
    cr_expect(fake.last_launch.dependent);
    EXPECT_END(launched_on(fake_rtx_4090, early), OUTCOME_SKIPPED,
               "programmatic dependent launch needs compute capability 9.0");
}

/* These are mistakes of the experiment, which no card would run. */
Test(launches, a_broken_cluster_or_a_cooperative_grid_beyond_a_wave_fails_the_point)
{
    EXPECT_END(
        launched_on(fake_h100, (struct launch){.blocks = 5, .threads = 32, .cluster_blocks = 2}),
        OUTCOME_FAILED, "refuses");
    struct launch grid = {.blocks = 161, .threads = 256, .cooperative = true};
    EXPECT_END(launched_on(fake_t4, grid), OUTCOME_FAILED, "refuses");
    grid.blocks = 81;
    grid.blocks_y = 2;
    EXPECT_END(launched_on(fake_t4, grid), OUTCOME_FAILED, "refuses");
}
