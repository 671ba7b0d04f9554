#include "tests/suite/one_trial.h"

struct sampling trial_sampling;

static struct device_context device;
static struct buffer_cache buffers;
static bool is_open;

void open_fake(void)
{
    fake_reset();
    trial_sampling = (struct sampling){0.005, 1};
}

void close_fake(void)
{
    buffer_cache_free(&buffers);
    if (is_open)
        device_close(&device);
    is_open = false;
}

void accept_anything(struct trial *trial, const void *context)
{
    (void)trial, (void)context;
}

static struct one_trial run_trial(enum unit unit, void (*measure)(struct trial *, struct point),
                                  struct row row, struct reading *reading)
{
    struct error error;
    cr_assert(is_open || device_open(&device, 0, !trial_sampling.once, &error), "%s",
              error.message);
    is_open = true;
    buffers.host_bytes = device.host.memory_bytes;
    const struct experiment experiment = {
        .name = "test",
        .variants = {{.name = "only"}},
        .result = {.name = "result", .unit = unit},
        .details = {{.name = "power_w"}, {.name = "idle_power_w"}, {.name = "giga_per_s"}},
        .measure = measure};

    struct trial trial = {.device = &device,
                          .buffers = &buffers,
                          .sampling = trial_sampling,
                          .experiment = &experiment,
                          .row = &row,
                          .reading = reading};
    trial_run(&trial);
    return (struct one_trial){trial.outcome, trial.error, row};
}

struct one_trial one_trial(enum unit unit, void (*measure)(struct trial *, struct point))
{
    return run_trial(unit, measure, row_at((struct point){0}), NULL);
}

struct one_trial counted_trial(struct row timed, void (*measure)(struct trial *, struct point))
{
    return run_trial(UNIT_US, measure, timed, &(struct reading){0});
}
