#include "kernels/latency/cluster.h"
#include "tests/support/sass.h"

/* Another block's shared memory is reached by a generic load. */
static const char
    *const chased[] = {[CLUSTER_IN_SHARED] = "LD.E.64 ", [CLUSTER_IN_L2] = "LDG.E.64.STRONG.GPU "},
           *const streamed[] = {
               [CLUSTER_IN_SHARED] = "LD.E.128 ", [CLUSTER_IN_L2] = "LDG.E.128.STRONG.GPU "};

static struct code timed_round(struct code kernel, const char *load)
{
    const struct code timed = sass_timed(kernel), round = sass_loop_with(timed, load);
    SASS_EXPECT(kernel, sass_count(round, load) == CLUSTER_ROUND_LOADS);
    SASS_EXPECT(kernel, sass_count(timed, "LD[GSL]?[. ]") == CLUSTER_ROUND_LOADS);
    SASS_EXPECT(kernel, sass_count(kernel, "UCGABAR_WAIT") == 2);
    SASS_EXPECT(kernel, sass_count(timed, "UCGABAR") == 0);
    return round;
}

Test(cluster, a_chase_times_only_its_loads_between_the_two_barriers_of_the_cluster)
{
    for (size_t place = CLUSTER_IN_SHARED; place <= CLUSTER_IN_L2; place++)
        FOR_EACH_BUILD_FROM (90, kernel, "cluster_chase.%zu", place)
            SASS_EXPECT(kernel,
                        timed_round(kernel, chased[place]).count <= CLUSTER_ROUND_LOADS + 5);
}

Test(cluster, every_round_of_a_stream_loads_its_vectors_again_and_stores_nothing)
{
    for (size_t place = CLUSTER_IN_SHARED; place <= CLUSTER_IN_L2; place++)
        FOR_EACH_BUILD_FROM (90, kernel, "cluster_stream.%zu", place)
            SASS_EXPECT(kernel, sass_count(timed_round(kernel, streamed[place]), "ST|BAR") == 0);
}
