/* Energy, from the board's counter. That rises in steps some 100 ms apart, and under load a step
 * can be seen milliseconds late. So a burst of work runs between two steps at which the card is
 * idle. An error in their times then counts at idle power, and a gap in the work not at all. */

#include "harness/suite/trial/energy.h"

#include "harness/core/base/clock.h"
#include "harness/suite/trial/work.h"

/* A whole number of the counter's periods, so that a sensor which samples part of each period sees
 * the right share of the burst. */
static const double BURST_SECONDS = 0.1;
/* The counter trails the load by some 10 ms. */
static const double SETTLE_SECONDS = 0.04;
/* Idle power follows the chip's heat, which the bursts raise by several watts within seconds. */
static const double IDLE_SECONDS = 0.08, OLDEST_IDLE_SECONDS = 0.45;
static const double LONGEST_STEP_SECONDS = 2;
/* Asking for the counter takes 3 ms. An answer that took so much longer can be off by 4% of a
 * burst. */
static const double LATE_SECONDS = 0.01;
enum { MOST_TRIES = 3 };

struct step {
    double seconds, joules;
    bool is_late;
};

static struct step step_after(struct trial *trial, double wait_seconds)
{
    const double earliest_seconds = clock_seconds() + wait_seconds;
    for (double last_joules = NO_VALUE;;) {
        trial_stop_if_interrupted(trial);
        const double seconds = clock_seconds(), joules = sensors_energy_j();
        if (isnan(joules))
            trial_skip(trial, "NVML gives no energy counter for this card");
        if (joules > last_joules && seconds >= earliest_seconds)
            return (struct step){seconds, joules, clock_seconds() - seconds > LATE_SECONDS};
        if (seconds > earliest_seconds + LONGEST_STEP_SECONDS)
            trial_skip(trial, "the card's energy counter stands still");
        last_joules = joules;
    }
}

static struct step timely_step_after(struct trial *trial, double wait_seconds)
{
    struct step step = step_after(trial, wait_seconds);
    for (unsigned tries = 1; step.is_late && tries < MOST_TRIES; tries++)
        step = step_after(trial, 0);
    return step;
}

/* Gives the step that the burst starts from, and leaves a recent reading of idle power. */
static struct step rest(struct trial *trial)
{
    struct device_context *device = trial->device;
    const struct step first = timely_step_after(trial, SETTLE_SECONDS);
    if (device->idle_power_w > 0 && first.seconds - device->idle_seconds < OLDEST_IDLE_SECONDS)
        return first;
    const struct step last = timely_step_after(trial, IDLE_SECONDS);
    device->idle_power_w = (last.joules - first.joules) / (last.seconds - first.seconds);
    device->idle_seconds = last.seconds;
    return last;
}

static double time_runs(struct trial *trial, const struct measurement *measurement, size_t runs)
{
    trial_require(trial, gpu_start_timer(&trial->error));
    for (size_t i = 0; i < runs; i++) {
        work_prepare(trial, measurement);
        work_run(trial, measurement);
    }
    double time_us = 0;
    trial_require(trial, gpu_stop_timer(&time_us, &trial->error));
    return time_us;
}

double energy_sample(struct trial *trial, const struct measurement *measurement, double *run_us)
{
    if (trial->device->card.mig)
        trial_skip(trial, "the energy counter is the whole card's, and this is a MIG slice");
    if (trial->sampling.once)
        trial_skip(
            trial,
            "the kernel ran and is right, but one launch is too short for the energy counter");
    const double runs = ceil(BURST_SECONDS * 1e6 / time_runs(trial, measurement, 1));
    double burst_us = 0;
    struct step start = {0}, end = {.is_late = true};
    for (unsigned tries = 0; end.is_late && tries < MOST_TRIES; tries++) {
        start = rest(trial);
        burst_us = time_runs(trial, measurement, (size_t)runs);
        trial_vitals(trial);
        end = step_after(trial, SETTLE_SECONDS);
    }

    const double idle_w = trial->device->idle_power_w;
    const double joules = end.joules - start.joules - idle_w * (end.seconds - start.seconds);
    const double amount = runs * measurement->amount;
    if (!(joules > 0))
        trial_skip(trial, "the card draws no more under this load than it did when idle");
    trial_detail(trial, "power_w", idle_w + joules / burst_us * 1e6);
    trial_detail(trial, "idle_power_w", idle_w);
    trial_detail(trial, "giga_per_s", amount / burst_us / 1e3);
    *run_us = burst_us / runs;
    return joules * 1e12 / amount;
}
