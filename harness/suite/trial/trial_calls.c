/* A trial's notes, and its checked calls to the GPU. */

#include "harness/suite/trial/trial_state.h"

#include <limits.h>

const struct card *trial_card(const struct trial *trial)
{
    return &trial->device->card;
}

uint32_t trial_seed(const struct trial *trial)
{
    return trial->sampling.seed;
}

const struct constants *trial_constants(const struct trial *trial)
{
    return trial->constants;
}

bool trial_is_once(const struct trial *trial)
{
    return trial->sampling.once;
}

bool trial_is_first_to_ask(struct trial *trial)
{
    const bool is_first = trial->device->last_to_ask != trial->experiment;
    trial->device->last_to_ask = trial->experiment;
    return is_first && !trial->reading && !trial->sampling.once;
}

struct vitals trial_vitals(struct trial *trial)
{
    const struct sensor_reading reading = device_read_sensors(trial->device);
    trial->throttled |= reading.reasons;
    return (struct vitals){reading.sm_mhz, sensors_power_w(), sensors_power_limit_w(),
                           sensors_temperature_c(), reading.reasons != 0};
}

unsigned trial_use_all_cores(struct trial *trial)
{
    host_bind(&trial->device->host, false);
    trial->unbound = true;
    return trial->device->host.cores;
}

void trial_take_core(const struct trial *trial, unsigned nth)
{
    host_take_core(&trial->device->host, nth);
}

void trial_doubt(struct trial *trial, doubt_set doubts)
{
    if (!trial->reading)
        trial->row->doubts |= doubts;
}

void trial_detail(struct trial *trial, const char *name, double value)
{
    if (!trial->reading)
        trial->row->details[detail_index(trial->experiment, name)] = value;
}

void trial_expect(struct trial *trial, const struct counter *counter, double least, double most)
{
    unsigned index = 0;
    while (index < MAX_COUNTERS && trial->experiment->counters[index] != counter)
        index++;
    trial_require(trial,
                  index < MAX_COUNTERS || fail(&trial->error, "the descriptor lacks the counter %s",
                                               counter->column.name));
    if (trial->reading) {
        trial->reading->expected[index].stated = true;
        trial->reading->expected[index].least = least;
        trial->reading->expected[index].most = most;
    }
}

struct launch_resources trial_resources(struct trial *trial, const struct launch *launch)
{
    if (!launch->kernel)
        trial_skip(trial, "this build has no kernel for the point");
    if (launch->blocks > INT_MAX)
        trial_skip(trial, "%zu blocks are more than a grid holds", launch->blocks);
    if (launch->cluster_blocks > 0)
        trial_need_architecture(trial, 90, "a cluster of blocks");
    if (launch->dependent)
        trial_need_architecture(trial, 90, "programmatic dependent launch");
    if (launch->cooperative && !trial->device->card.launches_cooperatively)
        trial_skip(trial, "this card has no cooperative launches");
    struct launch_resources resources;
    trial_require(trial, gpu_launch_resources(launch, &resources, &trial->error));
    if (resources.wave_blocks == 0)
        trial_skip(trial,
                   "an SM of this card cannot hold %u threads of %u registers with %s of "
                   "shared memory",
                   launch_block_threads(launch), resources.registers,
                   as_size((double)launch->shared_bytes).text);
    return resources;
}

void trial_map_tiles(struct trial *trial, struct tiled_matrix matrix,
                     uint8_t map[GPU_TENSOR_MAP_BYTES])
{
    trial_need_architecture(trial, 90, "a tensor map");
    trial_require(trial, gpu_map_tiles(matrix, map, &trial->error));
}

size_t trial_wave(struct trial *trial, const struct launch *launch)
{
    return trial_resources(trial, launch).wave_blocks;
}

/* Launches of one kernel and shape are taken to be alike, so only the first is made. */
static void rehearse_launch(struct trial *trial, const struct launch *launch)
{
    struct rehearsal *rehearsal = trial->rehearsal;
    for (size_t i = 0; i < rehearsal->count; i++)
        if (rehearsal->seen[i].kernel == launch->kernel &&
            rehearsal->seen[i].blocks == launch->blocks)
            return;
    if (rehearsal->count < MOST_REHEARSED)
        rehearsal->seen[rehearsal->count++] = *launch;
    struct launch alone = *launch;
    alone.stream = 0;
    double time_us = 0;
    trial_require(trial, gpu_wait_for_all(&trial->error) && gpu_start_timer(&trial->error) &&
                             gpu_launch(&alone, &trial->error) &&
                             gpu_stop_timer(&time_us, &trial->error));
    trial_limit_launch(trial, time_us);
}

void trial_launch(struct trial *trial, const struct launch *launch)
{
    trial_stop_if_interrupted(trial);
    if (trial->rehearsal)
        rehearse_launch(trial, launch);
    else
        trial_require(trial, gpu_launch(launch, &trial->error));
    trial->launches++;
}

void trial_copy(struct trial *trial, void *to, const void *from, size_t bytes, unsigned stream)
{
    trial_stop_if_interrupted(trial);
    trial_require(trial, gpu_copy(to, from, bytes, stream, &trial->error));
}

void trial_zero(struct trial *trial, void *device, size_t bytes)
{
    trial_require(trial, gpu_set(device, 0, bytes, &trial->error));
}

void trial_order(struct trial *trial, unsigned first_stream, unsigned then_stream)
{
    trial_require(trial, gpu_order(first_stream, then_stream, &trial->error));
}

void trial_rest(struct trial *trial, double time_us)
{
    /* The floor also stands in for a clock that the driver does not state. */
    const double sm_mhz = fmax(trial->device->card.sm_mhz, 1000);
    trial_require(trial, gpu_spin((uint64_t)(time_us * sm_mhz), &trial->error));
}

void trial_wait(struct trial *trial, unsigned stream)
{
    trial_require(trial, gpu_wait(stream, &trial->error));
}

void trial_hold_stream(struct trial *trial, double time_us)
{
    const double longest_us = 20e3, stated_mhz = trial->device->card.sm_mhz, assumed_mhz = 3000;
    const double cycles =
        fmin(time_us, longest_us) * (isnan(stated_mhz) ? assumed_mhz : stated_mhz);
    trial_require(trial, gpu_spin((uint64_t)cycles, &trial->error));
}

void trial_record_graph(struct trial *trial, trial_step *work, const void *context)
{
    trial_require(trial, gpu_begin_graph(&trial->error));
    trial->recording = true;
    work(trial, context);
    trial->recording = false;
    trial_require(trial, gpu_end_graph(&trial->error));
}

void trial_replay_graph(struct trial *trial)
{
    trial_require(trial, gpu_replay_graph(&trial->error));
    trial->launches++;
}
