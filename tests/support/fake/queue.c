/* The fake's launches, timers and graph. */

#include "harness/core/base/memory.h"
#include "harness/core/base/random.h"
#include "tests/support/fake/internal.h"

#include <limits.h>
#include <math.h>

enum { REGISTERS = 32, WARP_LANES = 32, MOST_RECORDED = 16 };

static const double HOLLOW_LAUNCH_US = 200, EVENT_US = 2, UNSTATED_SM_MHZ = 2500;

static double timer_start_us;
static struct random noise;

/* Of a hollow graph, only the length is kept. */
static struct {
    bool recording;
    size_t count;
    struct launch launches[MOST_RECORDED];
} graph;

static unsigned resident_blocks(const struct launch *launch)
{
    const struct card *card = fake_open_card();
    if (launch->threads == 0 || launch_block_threads(launch) > card->max_threads_per_block ||
        launch->shared_bytes > card->max_shared_bytes_per_block)
        return 0;
    const double threads = ceil((double)launch_block_threads(launch) / WARP_LANES) * WARP_LANES;
    const size_t shared_bytes = launch->shared_bytes + card->reserved_shared_bytes_per_block;
    return (unsigned)fmin(fmin(card->max_blocks_per_sm, card->max_threads_per_sm / threads),
                          (double)card->shared_bytes_per_sm / fmax(1, (double)shared_bytes));
}

static size_t wave_blocks(const struct launch *launch)
{
    const size_t blocks = (size_t)resident_blocks(launch) * fake_open_card()->sm_count;
    return launch->cluster_blocks ? blocks - blocks % launch->cluster_blocks : blocks;
}

static bool allows_attributes(const struct launch *launch)
{
    const struct card *card = fake_open_card();
    const size_t blocks = launch->blocks * (launch->blocks_y ? launch->blocks_y : 1);
    return (!launch->cooperative ||
            (card->launches_cooperatively && blocks <= wave_blocks(launch))) &&
           (!launch->dependent || card->architecture >= 90) &&
           (!launch->cluster_blocks ||
            (card->architecture >= 90 && launch->blocks % launch->cluster_blocks == 0));
}

bool gpu_launch_resources(const struct launch *launch, struct launch_resources *resources,
                          struct error *error)
{
    *resources = (struct launch_resources){.registers = REGISTERS,
                                           .resident_blocks = resident_blocks(launch),
                                           .wave_blocks = wave_blocks(launch)};
    return fake_alive(error) && (launch->kernel || fail(error, "there is no such kernel"));
}

static void run(const struct launch *launch)
{
    fake.launches++;
    fake.last_launch = *launch;
    if (!fake.hollow && fake.emulate)
        fake_spend(fake.emulate(launch));
    else if (!fake.hollow)
        fake_spend(((const struct fake_kernel *)launch->kernel)->run(launch->args));
    else
        fake_spend(fake.rounds ? *fake.rounds * fake.round_us : HOLLOW_LAUNCH_US);
}

bool gpu_launch(const struct launch *launch, struct error *error)
{
    if (!fake_alive(error))
        return false;
    if (!launch->kernel || launch->blocks == 0 || launch->blocks > INT_MAX ||
        launch->stream >= GPU_STREAMS || resident_blocks(launch) == 0 || !allows_attributes(launch))
        return fail(error, "the card refuses %zu blocks of %u threads and %zu shared bytes",
                    launch->blocks, launch->threads, launch->shared_bytes);
    if (graph.recording)
        graph.launches[graph.count++ % MOST_RECORDED] = *launch;
    else
        run(launch);
    return true;
}

bool gpu_wait_for_all(struct error *error)
{
    if (fake.others_slice_us > 0)
        fake.now_us += fmax(fake.others_slice_us, fake.now_us - fake.last_wait_us);
    fake.last_wait_us = fake.now_us;
    return fake_alive(error) && (!graph.recording || fail(error, "waiting while recording"));
}

bool gpu_wait(unsigned stream, struct error *error)
{
    return gpu_order(stream, stream, error) && gpu_wait_for_all(error);
}

bool gpu_order(unsigned first, unsigned then, struct error *error)
{
    return (first < GPU_STREAMS && then < GPU_STREAMS) || fail(error, "there is no such stream");
}

bool gpu_start_timer(struct error *error)
{
    timer_start_us = fake.now_us;
    return fake_alive(error) && (!fake.profiling || fail(error, "timing under the profiler"));
}

bool gpu_stop_timer(double *time_us, struct error *error)
{
    fake.now_us += EVENT_US;
    /* Events count whole nanoseconds, which also hides the rounding of this clock. */
    *time_us =
        round((fake.now_us - timer_start_us) * (1 + fake.jitter * random_unit(&noise)) * 1e3) / 1e3;
    const double step = fake.timer_step_us;
    if (step > 0)
        *time_us = step * (floor(fake.now_us / step) - floor(timer_start_us / step));
    return gpu_wait(0, error);
}

bool gpu_spin(uint64_t cycles, struct error *error)
{
    const double sm_mhz = fake_open_card()->sm_mhz;
    fake.now_us += (double)cycles / (isnan(sm_mhz) ? UNSTATED_SM_MHZ : sm_mhz) / fake.boost;
    return fake_alive(error);
}

bool gpu_clock_overhead(double *cycles, struct error *error)
{
    *cycles = fake.clock_overhead_cycles;
    return fake_alive(error);
}

void gpu_use_default_stream(bool uses)
{
    (void)uses;
}

bool gpu_begin_graph(struct error *error)
{
    if (!gpu_wait_for_all(error))
        return false;
    graph.recording = true;
    graph.count = 0;
    return true;
}

bool gpu_end_graph(struct error *error)
{
    graph.recording = false;
    return fake_alive(error) &&
           (fake.hollow || graph.count <= MOST_RECORDED || fail(error, "the graph is too long"));
}

bool gpu_replay_graph(struct error *error)
{
    for (size_t i = 0; i < graph.count; i++)
        run(&graph.launches[i % MOST_RECORDED]);
    return fake_alive(error);
}
