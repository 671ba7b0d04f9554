#include "harness/suite/trial/sampling.h"

#include "harness/core/base/clock.h"
#include "harness/suite/trial/energy.h"
#include "harness/suite/trial/work.h"

/* Seven samples are the fewest whose median has a 95% interval and is one of them. Work that is too
 * slow for them gets three, and their range as its interval. */
enum { FEWEST_SAMPLES = 7, FEWEST_SLOW_SAMPLES = 3, MOST_SAMPLES = 20000 };

/* The time after which three samples do, and the time that an unsettled point gets at a precision
 * of CAP_PRECISION. What the host times drifts by far more between runs than more samples would
 * gain. */
static const struct patience {
    double slow_seconds, cap_seconds;
} device_patience = {0.15, 0.03}, host_patience = {0.02, 0.008};
static const double CAP_PRECISION = 0.005;
/* A run of the host's that lasts so long has outlasted whatever a first run pays. */
static const double NO_WARM_UP_US = 15e3;

struct sample {
    double result, time_us;
};

static struct sample take_sample(struct trial *trial, const struct measurement *measurement,
                                 double sm_mhz, size_t nth)
{
    const enum unit unit = trial->experiment->result.unit;
    const double amount = measurement->amount > 0 ? measurement->amount : 1;
    const double time_us =
        measurement->reported_us ? measurement->reported_us[nth] : work_time_us(trial, measurement);
    double cycles = time_us * sm_mhz, nanoseconds = time_us * 1e3;
    if (measurement->timer == TIMER_CYCLES) {
        uint64_t counted = 0;
        trial_copy(trial, &counted, measurement->cycles, sizeof counted, 0);
        trial_wait(trial, 0);
        if (counted == UINT64_MAX || (counted == 0 && !measurement->cycles_may_be_zero))
            trial_reject(trial, "the kernel did not store its count of cycles");
        cycles = (double)counted;
        nanoseconds = cycles / sm_mhz * 1e3;
    }
    if (unit_is_rate(unit))
        return (struct sample){amount / (unit_counts_cycles(unit) ? cycles : nanoseconds), time_us};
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
    if (measurement->timer == TIMER_CYCLES)
        trial_require(trial, gpu_set((void *)measurement->cycles, UINT8_MAX,
                                     sizeof *measurement->cycles, &trial->error));
    const size_t launches_before = trial->launches;
    const struct sample sample = take_sample(trial, measurement, sm_mhz, 0);
    const bool launched = trial->launches > launches_before;
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].output)
            trial_check(trial, &checks[i]);
    if (measurement->verify && !trial->rejected)
        measurement->verify(trial, measurement->context);
    trial_require(trial, !trial->rejected);
    if (launched)
        trial_limit_run(trial, measurement, sample.time_us);
    return sample;
}

static struct estimate estimate_of(double *sorted, size_t count, double quantile)
{
    sort_values(sorted, count);
    return quantile == 0.5 ? median_of(sorted, count) : quantile_estimate(sorted, count, quantile);
}

static double quantile_of(const struct measurement *measurement)
{
    return measurement->quantile > 0 ? measurement->quantile : 0.5;
}

static bool is_enough(const struct trial *trial, const struct measurement *measurement,
                      double *values, size_t count, double seconds)
{
    const struct patience patience =
        measurement->timer == TIMER_HOST ? host_patience : device_patience;
    const double quantile = quantile_of(measurement);
    const double precision = trial->sampling.precision / (measurement->is_extra_precise ? 2 : 1);
    /* An interval narrows with the root of the time spent. */
    const double longer = fmin(100, fmax(1, pow(CAP_PRECISION / precision, 2)));
    if (count >= MOST_SAMPLES)
        return true;
    if (count < (quantile == 0.5 ? FEWEST_SAMPLES : samples_to_bound(quantile)))
        return quantile == 0.5 && count >= FEWEST_SLOW_SAMPLES &&
               seconds > patience.slow_seconds * longer;
    if (seconds > patience.cap_seconds * longer)
        return true;
    /* Sorting after every sample would cost more than the samples. */
    if (count > 32 && count % (count > 512 ? 256 : 16) != 0)
        return false;
    const struct estimate estimate = estimate_of(values, count, quantile);
    return (estimate.high - estimate.low) / 2 <= precision * estimate.value;
}

static void keep_raw(struct trial *trial, struct sample sample)
{
    if (!trial->sampling.raw)
        return;
    values_add(&trial->row->raw_results, sample.result);
    values_add(&trial->row->raw_times_us, sample.time_us);
}

static size_t sample_times(struct trial *trial, const struct measurement *measurement,
                           double sm_mhz, struct sample sample, double *values, double *times_us)
{
    const struct sampling sampling = trial->sampling;
    const bool by_host = measurement->timer == TIMER_HOST;
    const bool first_counts = sampling.once || (by_host && sample.time_us > NO_WARM_UP_US);
    const double start = clock_seconds() - (first_counts ? sample.time_us / 1e6 : 0);
    size_t count = 0;
    do {
        if (count > 0 || !first_counts)
            sample = take_sample(trial, measurement, sm_mhz, count);
        values[count] = sample.result;
        times_us[count++] = sample.time_us;
        keep_raw(trial, sample);
    } while (!sampling.once &&
             (measurement->reported_us
                  ? count < measurement->reported_count
                  : !is_enough(trial, measurement, values, count, clock_seconds() - start)));
    return count;
}

void sample_until_known(struct trial *trial, const struct measurement *measurement)
{
    const bool converts =
        (measurement->timer == TIMER_CYCLES) != unit_counts_cycles(trial->experiment->result.unit);
    double sm_mhz = NO_VALUE;
    trial_require(trial, !converts || device_measure_sm_mhz(trial->device, &sm_mhz, &trial->error));
    struct row *row = trial->row;
    double *values = trial_scratch(trial, MOST_SAMPLES * sizeof *values);
    double *times_us = trial_scratch(trial, MOST_SAMPLES * sizeof *times_us);

    work_outlast_wiping(trial);
    const struct sample first = verified_sample(trial, measurement, sm_mhz);
    size_t count = 1;
    if (trial->experiment->result.unit == UNIT_PJ) {
        values[0] = energy_sample(trial, measurement, &times_us[0]);
        keep_raw(trial, (struct sample){values[0], times_us[0]});
    } else {
        count = sample_times(trial, measurement, sm_mhz, first, values, times_us);
    }

    row->sensors = device_read_sensors(trial->device);
    row->sensors.reasons |= trial->throttled;
    row->sensors.throttled = trial->throttled ? 1 : row->sensors.throttled;
    row->used_card = !measurement->on_host_alone;
    row->is_one_launch = measurement->launch != NULL;
    row->used_all_cores = trial->unbound;
    if (row->used_card && row->sensors.throttled > 0 && !measurement->may_throttle)
        row->doubts |= DOUBT(DOUBT_THROTTLED);
    row->timer = measurement->timer;
    row->samples = count;
    row->result = estimate_of(values, count, quantile_of(measurement));
    if (count == 1)
        row->result.low = row->result.high = NO_VALUE;
    row->lower_quartile = sorted_quantile(values, count, 0.25);
    row->upper_quartile = sorted_quantile(values, count, 0.75);
    row->time_us = median_of(times_us, count).value;
    if (measurement->peak > 0)
        row->pct_of_peak = 100 * row->result.value / measurement->peak;
    trial_require(trial, isfinite(row->result.value) ||
                             fail(&trial->error, "the timer gave no usable reading"));
}
