/* Energy, from the board's counter. That rises in steps some 100 ms apart, and is noisy for a load
 * with gaps. So the load is kept steady from before one step until a later one. */

#include "harness/suite/trial/energy.h"

#include "harness/core/base/clock.h"
#include "harness/suite/trial/work.h"

/* Tensor products draw a tenth more once the card has noticed them, which takes it 100 ms. */
static const double SETTLE_SECONDS = 0.12;
/* The program before can leave the card drawing 13% more, for some 3 s. */
static const double AFTER_OPENING_SECONDS = 6;
/* A step is seen up to 1.5 ms off, which is 2% of the shortest span. */
static const double SPAN_SECONDS = 0.075, LONGEST_STEP_SECONDS = 2;
enum { PRECISE_SPANS = 3 };
/* The power that comes with a step scatters less than the steps do. It is taken if they bear it
 * out, which they do not where it lags. */
static const double MOST_DISAGREEMENT = 0.05;
/* Asking for the counter takes 3 ms, and now and then ten times as long. */
static const double QUEUED_SECONDS = 0.04;
/* Idle power follows the chip's heat, which the loads raise by several watts within seconds. */
static const double OLDEST_IDLE_SECONDS = 1.5;

struct load {
    const struct measurement *measurement;
    double start_seconds, run_seconds;
    size_t runs;
};

struct step {
    double seconds, joules;
};

static void keep_queued(struct trial *trial, struct load *load)
{
    const double runs =
        (clock_seconds() + QUEUED_SECONDS - load->start_seconds) / load->run_seconds;
    for (; (double)load->runs < runs; load->runs++)
        work_run(trial, load->measurement);
}

/* With no load, the card idles. */
static struct step step_after(struct trial *trial, struct load *load, double earliest_seconds)
{
    for (double last_joules = NO_VALUE;;) {
        trial_stop_if_interrupted(trial);
        if (load)
            keep_queued(trial, load);
        const double seconds = clock_seconds(), joules = sensors_energy_j();
        if (isnan(joules))
            trial_skip(trial, "NVML gives no energy counter for this card");
        if (joules > last_joules && seconds >= earliest_seconds)
            return (struct step){seconds, joules};
        if (seconds > earliest_seconds + LONGEST_STEP_SECONDS)
            trial_skip(trial, "the card's energy counter stands still");
        last_joules = joules;
    }
}

static double steady_power_w(struct trial *trial, struct load *load)
{
    const double settled_seconds = fmax(clock_seconds() + SETTLE_SECONDS,
                                        trial->device->opened_seconds + AFTER_OPENING_SECONDS);
    const unsigned spans = load && load->measurement->is_extra_precise ? PRECISE_SPANS : 1;
    const struct step first = step_after(trial, load, settled_seconds);
    struct step last = first;
    double read_w = 0;
    for (unsigned span = 0; span < spans; span++) {
        last = step_after(trial, load, last.seconds + SPAN_SECONDS);
        read_w += sensors_instant_power_w() / spans;
    }
    const double counted_w = (last.joules - first.joules) / (last.seconds - first.seconds);
    return fabs(read_w / counted_w - 1) < MOST_DISAGREEMENT ? read_w : counted_w;
}

static double idle_power_w(struct trial *trial)
{
    struct device_context *device = trial->device;
    if (device->idle_power_w == 0 || clock_seconds() - device->idle_seconds > OLDEST_IDLE_SECONDS) {
        device->idle_power_w = steady_power_w(trial, NULL);
        device->idle_seconds = clock_seconds();
    }
    return device->idle_power_w;
}

double energy_sample(struct trial *trial, const struct measurement *measurement, double *run_us)
{
    if (trial->device->card.mig)
        trial_skip(trial, "the energy counter is the whole card's, and this is a MIG slice");
    if (trial->sampling.once)
        trial_skip(
            trial,
            "the kernel ran and is right, but one launch is too short for the energy counter");
    const double idle_w = idle_power_w(trial);
    struct load load = {measurement, .run_seconds = work_time_us(trial, measurement) / 1e6};
    trial_require(trial, gpu_start_timer(&trial->error));
    load.start_seconds = clock_seconds();
    const double power_w = steady_power_w(trial, &load);
    trial_vitals(trial);
    double load_us = 0;
    trial_require(trial, gpu_stop_timer(&load_us, &trial->error));
    if (!(power_w > idle_w))
        trial_skip(trial, "the card draws no more under this load than it did when idle");

    *run_us = load_us / (double)load.runs;
    trial_detail(trial, "power_w", power_w);
    trial_detail(trial, "idle_power_w", idle_w);
    trial_detail(trial, "giga_per_s", measurement->amount / *run_us / 1e3);
    return (power_w - idle_w) * *run_us * 1e6 / measurement->amount;
}
