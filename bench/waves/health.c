#include "kernels/waves/health.h"
#include "bench/common/advance.h"
#include "harness/core/base/clock.h"

enum { LOADED };
enum { LOAD_MS };

/* An SM's time is its median over SURVEYS launches, so that one interruption accuses nobody. */
enum { LAUNCH_US = 1000, LAUNCHES_BETWEEN_WAITS = 50, SURVEYS = 7 };

struct load {
    struct health_args args;
    struct launch launch;
    unsigned launches;
};

/* The first launch was held against the CPU, and all of these are held against the first. */
static void apply_load(struct trial *trial, const void *context)
{
    const struct load *load = context;
    struct health_args args = load->args;
    struct launch launch = load->launch;
    launch.args = &args;
    args.mismatches = trial_buffer(trial, sizeof *args.mismatches);
    trial_zero(trial, args.mismatches, sizeof *args.mismatches);
    /* A card that slows down, or is shared, gets fewer launches and not a longer load. */
    const double end_seconds = clock_seconds() + 1e-6 * LAUNCH_US * load->launches;
    for (unsigned done = 1; done <= load->launches; done++) {
        trial_launch(trial, &launch);
        if (done % LAUNCHES_BETWEEN_WAITS != 0)
            continue;
        trial_wait(trial, 0);
        if (clock_seconds() > end_seconds)
            break;
    }
    const uint32_t *mismatches = trial_download(trial, args.mismatches, sizeof *mismatches);
    if (*mismatches > 0)
        trial_reject(trial, "under load, %u results differed from those of the first launch",
                     *mismatches);
}

/* What one SM did in each launch of the survey. */
struct sm_survey {
    uint64_t start_ns[SURVEYS], end_ns[SURVEYS];
    unsigned blocks[SURVEYS];
};

/* Gives the clock of a typical block. */
static double survey_launch(struct trial *trial, const struct load *load, unsigned turn,
                            struct sm_survey *sms)
{
    const size_t blocks = load->launch.blocks;
    trial_launch(trial, &load->launch);
    const struct health_record *records =
        trial_download(trial, load->args.records, blocks * sizeof *records);
    double *mhz = trial_scratch(trial, blocks * sizeof *mhz);
    size_t timed = 0;
    for (const struct health_record *record = records; record < records + blocks; record++) {
        if (record->end_ns <= record->start_ns)
            continue;
        struct sm_survey *sm = &sms[record->sm % SM_IDS];
        if (sm->blocks[turn]++ == 0 || record->start_ns < sm->start_ns[turn])
            sm->start_ns[turn] = record->start_ns;
        if (record->end_ns > sm->end_ns[turn])
            sm->end_ns[turn] = record->end_ns;
        mhz[timed++] = 1e3 * (double)record->cycles / (double)(record->end_ns - record->start_ns);
    }
    return median_of(mhz, timed).value;
}

static struct estimate block_time_ns(const struct sm_survey *sm)
{
    double times_ns[SURVEYS];
    size_t count = 0;
    for (unsigned turn = 0; turn < SURVEYS; turn++)
        if (sm->blocks[turn] > 0)
            times_ns[count++] = (double)(sm->end_ns[turn] - sm->start_ns[turn]) / sm->blocks[turn];
    return median_of(times_ns, count);
}

static void survey_sms(struct trial *trial, const struct load *load)
{
    struct sm_survey *sms = trial_scratch(trial, SM_IDS * sizeof *sms);
    double mhz[SURVEYS], *times_ns = trial_scratch(trial, SM_IDS * sizeof *times_ns);
    for (unsigned turn = 0; turn < SURVEYS; turn++)
        mhz[turn] = survey_launch(trial, load, turn, sms);
    struct estimate slowest_ns = NO_ESTIMATE;
    size_t working = 0;
    for (unsigned id = 0; id < SM_IDS; id++) {
        const struct estimate time_ns = block_time_ns(&sms[id]);
        if (isnan(time_ns.value))
            continue;
        times_ns[working++] = time_ns.value;
        if (!(time_ns.value <= slowest_ns.value)) {
            slowest_ns = time_ns;
            trial_detail(trial, "slowest_sm_id", id);
        }
    }
    const double typical_ns = median_of(times_ns, working).value;
    trial_detail(trial, "working_sms", (double)working);
    trial_detail(trial, "slowest_sm", slowest_ns.value / typical_ns);
    trial_detail(trial, "slowest_sm_low", slowest_ns.low / typical_ns);
    trial_detail(trial, "slowest_sm_high", slowest_ns.high / typical_ns);
    trial_detail(trial, "loaded_sm_mhz", median_of(mhz, SURVEYS).value);
}

static void measure(struct trial *trial, struct point point)
{
    struct load load = {
        .args = {.recurrence = recurrence_of(8 * ADVANCE_UNROLLED), .seed = trial_seed(trial)},
        .launch = {.kernel = health_kernel(),
                   .args = &load.args,
                   .blocks = 1,
                   .threads = HEALTH_THREADS},
        .launches = trial_is_once(trial) ? 1 : (unsigned)(point.keys[LOAD_MS] * 1e3 / LAUNCH_US),
    };
    load.launch.blocks = trial_wave(trial, &load.launch);
    const size_t words = load.launch.blocks * HEALTH_THREADS;
    load.args.out = trial_buffer(trial, words * sizeof *load.args.out);
    load.args.records = trial_buffer(trial, load.launch.blocks * sizeof *load.args.records);
    uint32_t *steps = &load.args.recurrence.steps;
    trial_calibrate(trial, &load.launch, steps, LAUNCH_US);
    /* The verifier runs just before the samples, so they meet the card as the load left it. */
    trial_measure(trial,
                  &(struct measurement){
                      .launch = &load.launch,
                      .amount = 2.0 * (double)words * *steps,
                      .may_throttle = true,
                      .check = advanced_check(trial, load.args.out, words, load.args.seed, *steps),
                      .verify = apply_load,
                      .context = &load,
                  });
    if (!trial_is_once(trial))
        survey_sms(trial, &load);
}

static struct point control(struct point point)
{
    return (struct point){point.variant, {0}};
}

static void fit(struct results *results)
{
    const double least_load_ms = 100;
    const struct series loaded =
        results_series(results, (struct point){LOADED}, LOAD_MS, least_load_ms, HUGE_VAL);
    if (loaded.count == 0)
        return;
    const struct point longest = loaded.points[loaded.count - 1];
    /* The rate follows the clock, so the spread of its samples is the clock's too. */
    const struct estimate rate = results_at(results, longest);
    results_add_constant(
        results, "loaded_sm_mhz",
        estimate_scale(rate, results_detail(results, longest, "loaded_sm_mhz") / rate.value));
    results_add_constant(results, "slowest_sm_slowdown",
                         (struct estimate){results_detail(results, longest, "slowest_sm"),
                                           results_detail(results, longest, "slowest_sm_low"),
                                           results_detail(results, longest, "slowest_sm_high")});
}

const struct experiment health_experiment = {
    .name = "health",
    .bottleneck = BOTTLENECK_TAIL,
    .question = "Does the card hold its clock under load, and is every SM as fast as the rest?",
    .how_to_read =
        "Every SM does the same integer multiply-adds, after the card has worked without rest for "
        "some time. On a sound card the clock stays level, or settles where the power limit "
        "allows, and the slowest SM is within a few percent of the median one. A grid lasts as "
        "long as its slowest SM, so one slow SM holds up the whole card.",
    .variants = {{.name = "loaded", .description = "one wave of equal blocks, after the load"}},
    .axes = {{.name = "load_ms",
              .unit = UNIT_MS,
              .description = "how long the card works before it is timed",
              .min = 0,
              .max = 60000,
              .step = 1}},
    .full = {{.variants = ALL_VARIANTS, .values = {"0,30,100"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"0,100"}}},
    .result = {.name = "gop_per_s",
               .unit = UNIT_GOP_PER_S,
               .description = "operations a second, with a multiply-add as two"},
    .details =
        {
            {.name = "loaded_sm_mhz",
             .unit = UNIT_MHZ,
             .description = "SM clock after the load, from the cycles that the blocks counted"},
            {.name = "working_sms", .unit = UNIT_COUNT, .description = "SMs that ran a block"},
            {.name = "slowest_sm_id",
             .unit = UNIT_COUNT,
             .description = "the id that the card gives its slowest SM"},
            {.name = "slowest_sm",
             .unit = UNIT_RATIO,
             .description = "the slowest SM's time for a block, over the median SM's"},
            {.name = "slowest_sm_low",
             .unit = UNIT_RATIO,
             .description = "lower end of the 95% interval of slowest_sm"},
            {.name = "slowest_sm_high",
             .unit = UNIT_RATIO,
             .description = "upper end of the 95% interval of slowest_sm"},
        },
    .constants =
        {
            {.name = "loaded_sm_mhz",
             .unit = UNIT_MHZ,
             .better = BETTER_HIGHER,
             .kind = KIND_CEILING,
             .description = "SM clock after a stretch of integer multiply-adds on every SM"},
            {.name = "slowest_sm_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Time that the slowest SM takes for a block, against the median SM"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.2,
};
