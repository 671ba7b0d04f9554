/* Running a point's work: to verify it, to time it, and under the counters. */

#include "harness/base/clock.h"
#include "harness/measure/trial_state.h"

#include <string.h>

/* Seven samples are the fewest whose median has a 95% interval and is one of them. Work so slow
 * that they would take longer than SLOW_SECONDS gets three, and their range as its interval. */
enum { FEWEST_SAMPLES = 7, FEWEST_SLOW_SAMPLES = 3, MOST_SAMPLES = 20000, MOST_PASSES = 64 };
static const double SLOW_SECONDS = 0.15;
/* The time that an unsettled point gets, at a precision of 0.5%. */
static const double CAP_SECONDS = 0.03, CAP_PRECISION = 0.005;

struct sample {
    double result, time_us;
};

static void do_work(struct trial *trial, const struct measurement *measurement)
{
    if (measurement->launch)
        trial_launch(trial, measurement->launch);
    else if (measurement->work)
        measurement->work(trial, measurement->context);
    else
        trial_require(trial, fail(&trial->error, "the experiment gives nothing to time"));
}

static void prepare(struct trial *trial, const struct measurement *measurement)
{
    trial_stop_if_interrupted(trial);
    if (measurement->prepare)
        measurement->prepare(trial, measurement->context);
}

static double time_work_us(struct trial *trial, const struct measurement *measurement)
{
    prepare(trial, measurement);
    double time_us = 0;
    if (measurement->timer == TIMER_HOST) {
        const double start = clock_seconds();
        do_work(trial, measurement);
        time_us = (clock_seconds() - start) * 1e6;
        trial_require(trial, gpu_wait_for_all(&trial->error));
    } else {
        trial_require(trial, gpu_start_timer(&trial->error));
        do_work(trial, measurement);
        trial_require(trial, gpu_stop_timer(&time_us, &trial->error));
    }
    return time_us;
}

static struct sample take_sample(struct trial *trial, const struct measurement *measurement,
                                 double sm_mhz)
{
    const enum unit unit = trial->experiment->result.unit;
    const double amount = measurement->amount > 0 ? measurement->amount : 1;
    const double time_us = time_work_us(trial, measurement);
    double cycles = time_us * sm_mhz, nanoseconds = time_us * 1e3;
    if (measurement->timer == TIMER_CYCLES) {
        uint64_t counted = 0;
        trial_copy(trial, &counted, measurement->cycles, sizeof counted, 0);
        trial_wait(trial, 0);
        cycles = (double)counted;
        nanoseconds = cycles / sm_mhz * 1e3;
    }
    if (unit_is_rate(unit))
        return (struct sample){amount / nanoseconds, time_us};
    return (struct sample){
        (unit == UNIT_CYCLES ? cycles : nanoseconds / unit_nanoseconds(unit)) / amount, time_us};
}

static struct sample verified_sample(struct trial *trial, const struct measurement *measurement,
                                     double sm_mhz)
{
    trial_require(trial, measurement->check.output || measurement->verify ||
                             fail(&trial->error, "the experiment does not verify its result"));
    const struct check checks[] = {measurement->check, measurement->second_check};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].output)
            trial_poison(trial, &checks[i]);
    const struct sample sample = take_sample(trial, measurement, sm_mhz);
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].output)
            trial_check(trial, &checks[i]);
    if (measurement->verify && !trial->rejected)
        measurement->verify(trial, measurement->context);
    trial_require(trial, !trial->rejected);
    return sample;
}

static struct estimate estimate_of(double *sorted, size_t count, double quantile)
{
    sort_values(sorted, count);
    return quantile == 0.5 ? median_of(sorted, count) : quantile_estimate(sorted, count, quantile);
}

static bool is_enough(const struct trial *trial, double *results, size_t count, double quantile,
                      double seconds)
{
    const double precision = trial->rig->sampling.precision;
    if (count >= MOST_SAMPLES)
        return true;
    if (count < (quantile == 0.5 ? FEWEST_SAMPLES : samples_to_bound(quantile)))
        return quantile == 0.5 && count >= FEWEST_SLOW_SAMPLES && seconds > SLOW_SECONDS;
    /* An interval narrows with the root of the time spent. */
    if (seconds > CAP_SECONDS * fmin(100, fmax(1, pow(CAP_PRECISION / precision, 2))))
        return true;
    /* Sorting after every sample would cost more than the samples. */
    if (count > 32 && count % (count > 512 ? 256 : 16) != 0)
        return false;
    const struct estimate estimate = estimate_of(results, count, quantile);
    return (estimate.high - estimate.low) / 2 <= precision * estimate.value;
}

/* The driver wipes freed memory in the background, which takes bandwidth from whatever is timed
 * meanwhile. It cannot be waited for, so the wait is sized by the card's own speed at writing. */
static void outlast_wiping(struct trial *trial)
{
    const double times_a_fill = 8, longest_us = 50e3, assumed_mhz = 1500;
    struct rig *rig = trial->rig;
    const double wait_us =
        times_a_fill * (double)rig->stock.released_bytes / rig->fill_gb_per_s / 1e3;
    rig->stock.released_bytes = 0;
    if (wait_us > 100 && !rig->sampling.once)
        trial_require(
            trial, gpu_spin((uint64_t)(fmin(wait_us, longest_us) * assumed_mhz), &trial->error) &&
                       gpu_wait(0, &trial->error));
}

static void sample_until_known(struct trial *trial, const struct measurement *measurement)
{
    const bool converts =
        (measurement->timer == TIMER_CYCLES) != (trial->experiment->result.unit == UNIT_CYCLES);
    const double sm_mhz = converts ? trial_sm_mhz(trial) : NO_VALUE;
    const double quantile = measurement->quantile > 0 ? measurement->quantile : 0.5;
    const struct sampling sampling = trial->rig->sampling;
    struct row *row = trial->row;
    double *results = trial_scratch(trial, MOST_SAMPLES * sizeof *results);
    double *times_us = trial_scratch(trial, MOST_SAMPLES * sizeof *times_us);

    outlast_wiping(trial);
    struct sample sample = verified_sample(trial, measurement, sm_mhz);
    const double start = clock_seconds();
    size_t count = 0;
    do {
        if (!sampling.once)
            sample = take_sample(trial, measurement, sm_mhz);
        results[count] = sample.result;
        times_us[count++] = sample.time_us;
        if (sampling.raw) {
            values_add(&row->raw_results, sample.result);
            values_add(&row->raw_times_us, sample.time_us);
        }
    } while (!sampling.once &&
             !is_enough(trial, results, count, quantile, clock_seconds() - start));

    row->sensors = rig_read_sensors(trial->rig);
    row->timer = measurement->timer;
    row->samples = count;
    row->result = estimate_of(results, count, quantile);
    if (sampling.once)
        row->result.low = row->result.high = NO_VALUE;
    row->lower_quartile = sorted_quantile(results, count, 0.25);
    row->upper_quartile = sorted_quantile(results, count, 0.75);
    row->time_us = median_of(times_us, count).value;
    if (measurement->peak > 0)
        row->pct_of_peak = 100 * row->result.value / measurement->peak;
    trial_require(trial, isfinite(row->result.value) ||
                             fail(&trial->error, "the timer gave no usable reading"));
}

static void count_work(struct trial *trial, const struct measurement *measurement)
{
    const size_t launches_before = trial->launches;
    /* Loads the kernel, and leaves the caches as the timed runs found them. */
    time_work_us(trial, measurement);
    if (trial->launches == launches_before)
        trial_skip(trial, "counters see only kernels, and this point has none");
    bool ready = false;
    for (unsigned pass = 0; !ready; pass++) {
        trial_require(trial,
                      pass < MOST_PASSES || fail(&trial->error, "the profiler never finished"));
        prepare(trial, measurement);
        trial_require(trial, gpu_wait_for_all(&trial->error) && counters_begin_pass(&trial->error));
        do_work(trial, measurement);
        trial_require(trial, gpu_wait_for_all(&trial->error) &&
                                 counters_end_pass(&ready, trial->reading->values, &trial->error));
    }
}

struct estimate trial_measure(struct trial *trial, const struct measurement *measurement)
{
    if (measurement->launch)
        trial_facts(trial, measurement->launch);
    if (trial->reading)
        count_work(trial, measurement);
    else
        sample_until_known(trial, measurement);
    trial->measured = true;
    return trial->row->result;
}

static double time_launch_us(struct trial *trial, const struct launch *launch)
{
    return time_work_us(trial, &(struct measurement){.launch = launch});
}

void trial_calibrate(struct trial *trial, const struct launch *launch, uint32_t *rounds,
                     double target_us)
{
    trial_facts(trial, launch);
    if (trial->rig->sampling.once)
        return;
    /* Small steps while the launch is so short that its fixed cost hides its rate. */
    const double longest_step = 16, most_rounds = 1e9;
    trial_limit_launch(trial, fmin(time_launch_us(trial, launch), time_launch_us(trial, launch)) /
                                  *rounds);
    for (unsigned step = 0; step < 8; step++) {
        const double factor = target_us / time_launch_us(trial, launch);
        *rounds = (uint32_t)fmin(most_rounds, fmax(1, round(*rounds * fmin(factor, longest_step))));
        if (factor < 2)
            return;
    }
}

size_t trial_fastest(struct trial *trial, const struct launch *launches, size_t count)
{
    enum { PROBES = 3 };
    size_t fastest = 0;
    double least_us = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        struct launch_facts facts = {0};
        trial_require(trial,
                      !launches[i].kernel || gpu_launch_facts(&launches[i], &facts, &trial->error));
        if (facts.resident_blocks > 0 && trial->rig->sampling.once)
            return i;
        for (unsigned probe = 0; probe < PROBES && facts.resident_blocks > 0; probe++) {
            const double time_us = time_launch_us(trial, &launches[i]);
            if (time_us < least_us) {
                least_us = time_us;
                fastest = i;
            }
        }
    }
    return fastest;
}
