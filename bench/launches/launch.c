#include "bench/common/advance.h"
#include "harness/core/base/clock.h"

enum {
    WAITING,
    QUEUED,
    GRAPH,
    FUSED,
    DEPENDENT,
    DEPENDENT_GRAPH,
    AHEAD,
    DEPENDENT_AHEAD,
    DEPENDENT_GRAPH_AHEAD,
    VARIANTS
};
enum { KERNELS };

/* From the first length on, the chain's one wait no longer hides what a kernel adds. */
enum { LONG_CHAIN = 64, QUOTED_CHAIN = 256 };
/* A stream holds about twice as many, and then makes the host wait. */
enum { MOST_KERNELS_AHEAD = 512 };
/* A kernel's time differs by up to 15% with where its words lie in L2, so a chain walks through
 * many places. */
enum { PLACES = 1024 };
enum { TWO_STREAM_ROUNDS = 128 };

struct chain {
    unsigned variant, kernels;
    const uint32_t *in;
    /* The last kernel writes the first of the places here. */
    uint32_t *out;
    /* How long the host took to queue the last chain. */
    double *queuing_us;
};

static bool is_graph(unsigned variant)
{
    return variant == GRAPH || variant == DEPENDENT_GRAPH || variant == DEPENDENT_GRAPH_AHEAD;
}

static bool is_ahead(unsigned variant)
{
    return variant == AHEAD || variant == DEPENDENT_AHEAD || variant == DEPENDENT_GRAPH_AHEAD;
}

static struct launch launch_for(unsigned variant, const struct advance_args *args)
{
    const bool dependent = variant == DEPENDENT || variant == DEPENDENT_GRAPH ||
                           variant == DEPENDENT_AHEAD || variant == DEPENDENT_GRAPH_AHEAD;
    return (struct launch){.kernel = dependent ? advance_dependent_kernel() : advance_kernel(),
                           .args = args,
                           .blocks = 1,
                           .threads = ADVANCE_THREADS,
                           .dependent = dependent};
}

/* Each kernel takes up the words of the one before, so none can be lost or run out of turn. */
static void queue_chain(struct trial *trial, const void *context)
{
    const struct chain *chain = context;
    const uint32_t steps_each = chain->variant == FUSED ? chain->kernels : 1;
    struct advance_args args = {chain->out, chain->in, ADVANCE_THREADS, recurrence_of(steps_each)};
    const struct launch launch = launch_for(chain->variant, &args);
    for (unsigned left = chain->kernels; left > 0; left -= steps_each) {
        if (chain->variant == WAITING && left < chain->kernels)
            trial_wait(trial, 0);
        args.out = chain->out + (size_t)(left - steps_each) % PLACES * ADVANCE_THREADS;
        trial_launch(trial, &launch);
        args.in = args.out;
    }
}

static void start_chain(struct trial *trial, const struct chain *chain)
{
    if (is_graph(chain->variant))
        trial_replay_graph(trial);
    else
        queue_chain(trial, chain);
}

static void run_chain(struct trial *trial, const void *context)
{
    start_chain(trial, context);
    trial_wait(trial, 0);
}

static void hold_stream(struct trial *trial, const void *context)
{
    trial_hold_stream(trial, 1.5 * *((const struct chain *)context)->queuing_us + 100);
}

static void queue_ahead(struct trial *trial, const void *context)
{
    const double start = clock_seconds();
    start_chain(trial, context);
    *((const struct chain *)context)->queuing_us = (clock_seconds() - start) * 1e6;
}

/* Once two streams have often waited for each other, graphs are up to a fifth slower for the rest
 * of the process. Other experiments bring that about, so a run without them must too. */
static void use_two_streams(struct trial *trial, const struct chain *chain)
{
    for (unsigned round = 0; round < TWO_STREAM_ROUNDS; round++) {
        trial_order(trial, 0, 1);
        for (unsigned stream = 0; stream < 2; stream++) {
            const struct advance_args args = {chain->out + (size_t)stream * ADVANCE_THREADS,
                                              chain->in, ADVANCE_THREADS, recurrence_of(1)};
            struct launch launch = launch_for(QUEUED, &args);
            launch.stream = stream;
            trial_launch(trial, &launch);
        }
        trial_order(trial, 1, 0);
        trial_wait(trial, 0);
    }
}

static void measure(struct trial *trial, struct point point)
{
    const struct launch launch = launch_for(point.variant, NULL);
    trial_resources(trial, &launch);
    const size_t bytes = ADVANCE_THREADS * sizeof(uint32_t);
    const struct input in = trial_input(trial, bytes, PATTERN_WORDS);
    const bool ahead = is_ahead(point.variant);
    double queuing_us = 0;
    const struct chain chain = {point.variant, (unsigned)point.keys[KERNELS], in.data,
                                trial_buffer(trial, PLACES * bytes), &queuing_us};
    if (is_graph(point.variant) && trial_is_first_to_ask(trial))
        use_two_streams(trial, &chain);
    /* Or a kernel that ran out of turn could find the right words from the point before. */
    trial_zero(trial, chain.out, PLACES * bytes);
    if (is_graph(point.variant))
        trial_record_graph(trial, queue_chain, &chain);
    const struct estimate time_us = trial_measure(
        trial,
        &(struct measurement){
            .timer = ahead ? TIMER_EVENTS : TIMER_HOST,
            .work = ahead ? queue_ahead : run_chain,
            .prepare = ahead ? hold_stream : NULL,
            .context = &chain,
            .check = advanced_check(trial, chain.out, ADVANCE_THREADS, in.seed, chain.kernels),
        });
    trial_detail(trial, "per_kernel_us", time_us.value / chain.kernels);
}

static bool applies(struct point point)
{
    return !is_ahead(point.variant) || is_graph(point.variant) ||
           point.keys[KERNELS] <= MOST_KERNELS_AHEAD;
}

/* A control has the timer of its point. A graph ahead is its own, since no stream holds as many. */
static struct point control(struct point point)
{
    if (point.variant != DEPENDENT_GRAPH_AHEAD)
        point.variant = is_ahead(point.variant) ? DEPENDENT_AHEAD : FUSED;
    return point;
}

struct chain_cost {
    struct estimate first_us, further_us;
};

/* A median over the long chains, which outvotes a busy host. In a dependent graph the cost still
 * grows with the length, and only the longest chain repeats well. */
static struct chain_cost fit_chain(struct results *results, unsigned variant)
{
    const struct point single = {variant, {1}};
    const struct estimate first_us = results_at(results, single);
    const struct series series = results_series(results, single, KERNELS, LONG_CHAIN, HUGE_VAL);
    for (size_t i = 0; i < series.count; i++)
        series.y[i] = (series.y[i] - first_us.value) / (series.x[i] - 1);
    const size_t left_out =
        variant == DEPENDENT_GRAPH_AHEAD && series.count > 0 ? series.count - 1 : 0;
    return (struct chain_cost){first_us, median_of(series.y + left_out, series.count - left_out)};
}

static double model(const struct results *results, struct point point, const void *costs)
{
    (void)results;
    const struct chain_cost cost = ((const struct chain_cost *)costs)[point.variant];
    /* A fused kernel's steps cost so little that the host's noise can tilt their line downward. */
    const double further_us = cost.further_us.value < 0 ? 0 : cost.further_us.value;
    return cost.first_us.value + (point.keys[KERNELS] - 1) * further_us;
}

static void fit(struct results *results)
{
    struct chain_cost costs[VARIANTS];
    for (unsigned variant = 0; variant < VARIANTS; variant++)
        costs[variant] = fit_chain(results, variant);
    results_add_constant(results, "launch_wait_us", costs[WAITING].further_us);
    results_add_constant(results, "launch_queued_us", costs[QUEUED].further_us);
    results_add_constant(results, "launch_graph_us", costs[GRAPH].further_us);
    results_add_constant(results, "launch_dependent_graph_us",
                         costs[DEPENDENT_GRAPH_AHEAD].further_us);

    const struct point queued = {QUEUED, {QUOTED_CHAIN}}, graph = {GRAPH, {QUOTED_CHAIN}};
    results_add_constant(results, "launch_chain_slowdown", results_slowdown(results, queued));
    results_add_constant(results, "graph_speedup",
                         estimate_ratio(results_at(results, queued), results_at(results, graph)));
    results_fill_model(results, model, costs);
}

const struct experiment launch_experiment = {
    .name = "launch",
    .bottleneck = BOTTLENECK_LAUNCHES,
    .question = "What does it cost to launch a kernel?",
    .how_to_read =
        "The kernels do next to nothing, so the time is that of launching them. Waiting after each "
        "costs most. Queued launches cost what the host needs to issue them, a graph leaves the "
        "host out, and one fused kernel pays a single launch. A programmatic dependent launch "
        "starts each kernel while the one before still runs, which helps once the host is out of "
        "the way: in a graph, or where it has queued the chain ahead. Times are the host's, from "
        "the first call until the last kernel has finished, but the card's for a chain that was "
        "queued ahead.",
    .variants =
        {
            {.name = "waiting", .description = "the host waits for each kernel"},
            {.name = "queued", .description = "the host launches all, then waits"},
            {.name = "graph",
             .description = "the chain is replayed as a graph recorded beforehand"},
            {.name = "fused", .description = "one kernel does the work of all"},
            {.name = "dependent",
             .description = "the host queues programmatic dependent launches, then waits"},
            {.name = "dependent-graph",
             .description = "programmatic dependent launches are replayed as a graph"},
            {.name = "ahead",
             .description = "the host has queued all kernels before the first starts"},
            {.name = "dependent-ahead",
             .description =
                 "the host has queued all programmatic dependent launches before the first starts"},
            {.name = "dependent-graph-ahead",
             .description = "the host has queued the graph of dependent launches before it starts"},
        },
    .axes = {{.name = "kernels",
              .unit = UNIT_COUNT,
              .description = "kernels in the chain, each of one block",
              .min = 1,
              .max = 16384,
              .step = 1}},
    .full = {{.variants = ALL_VARIANTS, .values = {"1:1024:x2"}}},
    .quick = {{.variants = ONLY(WAITING) | ONLY(QUEUED) | ONLY(GRAPH) | ONLY(DEPENDENT_GRAPH),
               .values = {"1,128,256"}},
              {.variants = ONLY(DEPENDENT_GRAPH_AHEAD), .values = {"1,1024"}},
              {.variants = ONLY(AHEAD) | ONLY(DEPENDENT_AHEAD), .values = {"128"}},
              {.variants = ONLY(FUSED), .values = {"256"}}},
    .result = {.name = "time_us", .unit = UNIT_US, .description = "time for the whole chain"},
    .details = {{.name = "per_kernel_us",
                 .unit = UNIT_US,
                 .description = "the chain's time, divided by its kernels"}},
    .constants =
        {
            {.name = "launch_wait_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "One small kernel, launched and waited for",
             .side = SIDE_HOST},
            {.name = "launch_queued_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Each further small kernel queued in a stream",
             .side = SIDE_HOST},
            {.name = "launch_graph_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description = "Each further small kernel in a graph",
             .side = SIDE_HOST},
            {.name = "launch_dependent_graph_us",
             .unit = UNIT_US,
             .better = BETTER_LOWER,
             .kind = KIND_COST,
             .description =
                 "Each further small kernel in a graph, with programmatic dependent launch",
             .side = SIDE_HOST},
            {.name = "launch_chain_slowdown",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_COST,
             .description =
                 "Slowdown of 256 small queued kernels, against their work fused into one",
             .headline = "256 small kernels against one",
             .side = SIDE_HOST},
            {.name = "graph_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description = "Gain from replaying 256 queued kernels as a graph",
             .headline = "replaying them as a graph",
             .side = SIDE_HOST},
        },
    .applies = applies,
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 1,
};
