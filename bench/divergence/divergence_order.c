#include "kernels/divergence/divergence_order.h"
#include "bench/common/counters.h"
#include "harness/suite/experiment.h"

enum { IF_LANES, SYNCWARP, PATH, MOMENT };
enum { IF, ELSE };
enum { HALF = WARP_LANES / 2 };

struct branch {
    struct divergence_order_args args;
    bool loads, syncwarp;
};

static uint32_t next_line(uint32_t line)
{
    return (line + 3) % ORDER_STEPS;
}

static const uint32_t *ring_of(struct trial *trial)
{
    uint32_t ring[ORDER_STEPS * ORDER_LINE_WORDS];
    for (uint32_t word = 0; word < COUNT_OF(ring); word++)
        ring[word] = next_line(word / ORDER_LINE_WORDS);
    return trial_upload(trial, ring, sizeof ring);
}

static double reference(size_t lane, const void *context)
{
    const struct branch *branch = context;
    const uint32_t factor = lane < branch->args.if_lanes ? ORDER_IF_FACTOR : ORDER_ELSE_FACTOR;
    uint32_t value = pattern_word(branch->args.seed, lane), at = 0;
    for (unsigned step = 0; step < ORDER_STEPS; step++) {
        at = branch->loads ? next_line(at) : at;
        value = value * factor + at;
    }
    return value;
}

static const uint64_t *stamps_of(struct trial *trial, const struct branch *branch)
{
    return trial_download(trial, branch->args.cycles,
                          sizeof(uint64_t) * ORDER_MOMENTS * WARP_LANES);
}

static size_t stamp_index(unsigned moment, unsigned path)
{
    return (size_t)moment * WARP_LANES + (path == IF ? 0 : WARP_LANES - 1);
}

/* Only what every card promises: a lane keeps its own order, and __syncwarp waits for all. */
static void verify_stamps(struct trial *trial, const void *context)
{
    const struct branch *branch = context;
    const uint64_t *stamps = stamps_of(trial, branch);
    for (unsigned path = IF; path <= ELSE; path++) {
        for (unsigned moment = 1; moment < ORDER_MOMENTS; moment++)
            if (stamps[stamp_index(moment, path)] <= stamps[stamp_index(moment - 1, path)])
                trial_reject(trial, "moment %u of a path is out of order", moment);
        if (branch->syncwarp && stamps[stamp_index(ORDER_AFTER_BRANCH, path)] <=
                                    stamps[stamp_index(ORDER_STEPS, path == IF ? ELSE : IF)])
            trial_reject(trial, "a path passed __syncwarp before the other had ended");
    }
}

/* Merges the two paths' stamps by time, and counts how often the path changes. */
static unsigned count_switches(const uint64_t *stamps)
{
    unsigned next[] = {[IF] = 0, [ELSE] = 0}, turns = 0, running = IF;
    while (next[IF] <= ORDER_STEPS && next[ELSE] <= ORDER_STEPS) {
        const unsigned path =
            stamps[stamp_index(next[IF], IF)] < stamps[stamp_index(next[ELSE], ELSE)] ? IF : ELSE;
        turns += turns == 0 || path != running;
        running = path;
        next[path]++;
    }
    /* Each turn so far has ended in a switch, the last one to the path that is left. */
    return turns;
}

static void measure(struct trial *trial, struct point point)
{
    if (point.variant == ORDER_SLEEP)
        trial_need_architecture(trial, 70, "sleeping in a kernel");
    struct branch branch = {.args = {.if_lanes = (uint32_t)point.keys[IF_LANES],
                                     .passes = ORDER_PASSES,
                                     .steps = ORDER_STEPS,
                                     /* No line of the ring holds this. */
                                     .awaited = ORDER_STEPS,
                                     .seed = trial_seed(trial)},
                            .loads = point.variant != ORDER_SLEEP,
                            .syncwarp = point.keys[SYNCWARP] > 0};
    struct divergence_order_args *args = &branch.args;
    args->ring = ring_of(trial);
    args->out = trial_buffer(trial, sizeof *args->out * WARP_LANES);
    args->together = trial_buffer(trial, sizeof *args->together * WARP_LANES);
    args->cycles = trial_buffer(trial, sizeof *args->cycles * ORDER_MOMENTS * WARP_LANES);
    const struct launch launch = {
        .kernel = divergence_order_kernel((enum order_wait)point.variant, branch.syncwarp),
        .args = args,
        .blocks = 1,
        .threads = WARP_LANES};

    const bool parts = args->if_lanes < WARP_LANES;
    const unsigned path = (unsigned)point.keys[PATH];
    trial_expect(trial, &counter_divergent_branches, parts * ORDER_PASSES, parts * ORDER_PASSES);
    trial_measure(trial,
                  &(struct measurement){
                      .timer = TIMER_CYCLES,
                      .launch = &launch,
                      .context = &branch,
                      .cycles = args->cycles + stamp_index((unsigned)point.keys[MOMENT], path),
                      .check = {.output = args->out,
                                .count = WARP_LANES,
                                .element = ELEMENT_U32,
                                .reference = reference,
                                .context = &branch},
                      .verify = verify_stamps,
                  });
    const uint32_t *together =
        trial_download(trial, args->together + stamp_index(0, path), sizeof *together);
    trial_detail(trial, "lanes_together", *together);
    trial_detail(trial, "switches", parts ? count_switches(stamps_of(trial, &branch)) : 0);
}

static bool applies(struct point point)
{
    return point.keys[IF_LANES] < WARP_LANES || point.keys[PATH] == IF;
}

/* The same moment in a warp that does not part. */
static struct point control(struct point point)
{
    point.keys[IF_LANES] = WARP_LANES;
    point.keys[PATH] = IF;
    return point;
}

static struct point end_of(unsigned variant, unsigned path)
{
    return (struct point){variant, {HALF, 0, path, ORDER_AFTER_BRANCH}};
}

static struct estimate slowdown_of_last_path(const struct results *results, unsigned variant)
{
    const struct estimate of_if = results_slowdown(results, end_of(variant, IF)),
                          of_else = results_slowdown(results, end_of(variant, ELSE));
    return isnan(of_if.value) || of_if.value > of_else.value ? of_if : of_else;
}

static struct estimate fewer_first_pct(struct results *results)
{
    const struct series ifs = results_series(results, (struct point){ORDER_LOAD, {0, 0, IF, 0}},
                                             IF_LANES, 1, WARP_LANES - 1);
    double splits = 0, fewer_first = 0;
    for (size_t i = 0; i < ifs.count; i++) {
        const double else_starts =
            results_at(results, (struct point){ORDER_LOAD, {ifs.x[i], 0, ELSE, 0}}).value;
        if (isnan(else_starts))
            return NO_ESTIMATE;
        splits += ifs.x[i] != HALF;
        fewer_first += ifs.x[i] != HALF && (ifs.y[i] < else_starts) == (ifs.x[i] < HALF);
    }
    return estimate_exact(100 * fewer_first / splits);
}

static void fit(struct results *results)
{
    results_add_constant(results, "order_fewer_first_pct", fewer_first_pct(results));
    results_add_constant(results, "order_load_slowdown",
                         slowdown_of_last_path(results, ORDER_LOAD));
    results_add_constant(results, "order_poll_slowdown",
                         slowdown_of_last_path(results, ORDER_POLL));
    results_add_constant(
        results, "order_lanes_after_poll",
        estimate_exact(results_detail(results, end_of(ORDER_POLL, IF), "lanes_together")));
}

const struct experiment divergence_order_experiment = {
    .name = "divergence-order",
    .bottleneck = BOTTLENECK_DIVERGENCE,
    .question = "In which order does a warp run its paths, and where do they meet again?",
    .how_to_read =
        "One warp parts at an if/else, and each path waits eight times. If one path's marks all "
        "come before the other's, it ran to its end first. Marks that alternate show paths that "
        "take turns, which saves time only if both end when one alone would. Under 32 lanes after "
        "the branch mean that the warp has not reconverged.",
    .variants =
        {
            [ORDER_LOAD] = {.name = "load", .description = "each step waits for a load from L2"},
            [ORDER_POLL] = {.name = "poll",
                            .description = "each step waits for a load from L2, whose value could "
                                           "end the loop"},
            [ORDER_SLEEP] = {.name = "sleep", .description = "each step calls __nanosleep"},
        },
    .axes =
        {
            {.name = "if_lanes",
             .unit = UNIT_COUNT,
             .description = "lanes that take the if, while the rest take the else",
             .min = 1,
             .max = WARP_LANES,
             .step = 1},
            {.name = "syncwarp",
             .unit = UNIT_TEXT,
             .description = "whether __syncwarp follows the branch",
             .choices = {"no", "yes"}},
            {.name = "path",
             .unit = UNIT_TEXT,
             .description = "the path that is watched",
             .choices = {[IF] = "if", [ELSE] = "else"}},
            {.name = "moment",
             .unit = UNIT_COUNT,
             .description =
                 "0 is the path's start, 1 to 8 end its steps, and 9 is after the branch",
             .min = 0,
             .max = ORDER_AFTER_BRANCH,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"16,32", "no", "if,else", "0:9"}},
             {.variants = ALL_VARIANTS, .values = {"16,32", "yes", "if,else", "9"}},
             {.variants = ONLY(ORDER_LOAD), .values = {"1:31:2", "no", "if,else", "0"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"16,32", "no", "if,else", "4,9"}},
              {.variants = ALL_VARIANTS, .values = {"16,32", "yes", "if", "9"}},
              {.variants = ONLY(ORDER_LOAD), .values = {"1,15,17,31,32", "no", "if,else", "0"}}},
    .counted = {{.variants = ONLY(ORDER_LOAD), .values = {"16,32", "no", "if", "9"}}},
    .result = {.name = "cycles",
               .unit = UNIT_CYCLES,
               .description = "time from the branch until a moment of one path"},
    .details =
        {
            {.name = "switches",
             .unit = UNIT_COUNT,
             .description = "times that the warp went from one path to the other"},
            {.name = "lanes_together",
             .unit = UNIT_COUNT,
             .description = "lanes in __activemask after the branch, for the watched path"},
        },
    .counters = {&counter_divergent_branches, &counter_active_lanes},
    .constants =
        {
            {.name = "order_fewer_first_pct",
             .unit = UNIT_PERCENT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Share of uneven splits in which the path with fewer lanes starts first"},
            {.name = "order_load_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Time for two paths that wait for loads, against one path"},
            {.name = "order_poll_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_LOWER,
             .kind = KIND_FIT,
             .description = "Time for two paths that poll memory, against one path"},
            {.name = "order_lanes_after_poll",
             .unit = UNIT_COUNT,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Lanes that run together after two halves of a warp have polled "
                            "memory, with no __syncwarp"},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.15,
};
