#include "kernels/latency/granularity.h"
#include "bench/latency/knees.h"
#include "harness/suite/experiment.h"

/* The many pages come last: while the driver wipes their memory, DRAM is busy. */
enum { IN_ORDER, SCATTERED, PAGES, FROM_DRAM, MANY_PAGES };
enum { STRIDE_BYTES, FOOTPRINT_BYTES };
enum { STEPS = 2048, MOST_NODES = 1 << 20 };

/* Each node has its own distance from the SM. With so many, their mean hardly changes from one
 * footprint to the next, and they still fit every L2. */
enum { PAGE_NODES = 8192 };

/* No line is shorter than the first, and a line must be shorter than the second to be found. */
enum { DENSE_STRIDE_BYTES = 32, SPARSE_STRIDE_BYTES = 512 };

/* It fits the L1 of every card. */
static const double L1_FOOTPRINT_BYTES = 8 * KIB;

/* Where the sweep of many pages ends. */
static const double MANY_PAGES_BYTES = 72.0 * GIB;

static const enum granularity_walk walks[] = {
    [IN_ORDER] = GRANULARITY_IN_ORDER,  [SCATTERED] = GRANULARITY_SCATTERED,
    [PAGES] = GRANULARITY_PAGES,        [MANY_PAGES] = GRANULARITY_PAGES,
    [FROM_DRAM] = GRANULARITY_IN_ORDER,
};

static const struct counter counter_l1_hits = {
    .column = {.name = "l1_hits",
               .unit = UNIT_COUNT,
               .description = "loaded sectors found in L1, the warming included"},
    .metric = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum",
};

static double offset_reached(size_t index, const void *context)
{
    (void)index;
    const struct granularity_args *args = context;
    return (uint32_t)(granularity_offset(args, args->steps) / sizeof(void *));
}

/* No chase is a whole number of laps, or one that never moved would end at the right node. */
static struct granularity_args shape_chase(struct trial *trial, struct point point)
{
    struct granularity_args args = {.walk = walks[point.variant], .steps = STEPS};
    const double footprint_bytes = point.keys[FOOTPRINT_BYTES];
    double nodes = STEPS + 1;
    if (args.walk == GRANULARITY_PAGES) {
        nodes = PAGE_NODES;
        args.stride_bytes =
            (size_t)(footprint_bytes / nodes) / LATENCY_NODE_BYTES * LATENCY_NODE_BYTES;
        args.steps = PAGE_NODES;
    } else {
        args.stride_bytes = (size_t)point.keys[STRIDE_BYTES];
        if (point.variant == SCATTERED)
            nodes = floor(footprint_bytes / point.keys[STRIDE_BYTES]);
    }
    if (args.stride_bytes == 0)
        trial_skip(trial, "%d nodes with a line each need %s", PAGE_NODES,
                   as_size(PAGE_NODES * LATENCY_NODE_BYTES).text);
    if (nodes <= GRANULARITY_UNROLLED || nodes > MOST_NODES)
        trial_skip(trial, "a ring needs %d to %d nodes, and this one has %.0f",
                   GRANULARITY_UNROLLED + 1, MOST_NODES, nodes);
    args.ring = ring_of_nodes((uint32_t)nodes, trial_seed(trial));
    if (args.steps % args.ring.nodes == 0)
        args.steps -= GRANULARITY_UNROLLED;
    args.warmed = point.variant == FROM_DRAM ? 0 : args.ring.nodes;
    return args;
}

static void expect_hits(struct trial *trial, struct point point, double steps)
{
    /* What every card that has counters fetches at the least, and at the most. */
    const double sector_bytes = 32, line_bytes = 128, stride_bytes = point.keys[STRIDE_BYTES];
    const enum granularity_walk walk = walks[point.variant];
    if (walk == GRANULARITY_PAGES || (walk == GRANULARITY_IN_ORDER && stride_bytes >= line_bytes))
        trial_expect(trial, &counter_l1_hits, 0, 0.01 * steps);
    else if (walk == GRANULARITY_IN_ORDER)
        trial_expect(trial, &counter_l1_hits, fmax(0, 0.99 - stride_bytes / sector_bytes) * steps,
                     (1.01 - stride_bytes / line_bytes) * steps);
    else if (point.keys[FOOTPRINT_BYTES] <= L1_FOOTPRINT_BYTES)
        trial_expect(trial, &counter_l1_hits, 0.99 * steps, HUGE_VAL);
}

/* One buffer serves a variant's default ladder, since allocating costs more than a chase. */
static size_t buffer_bytes(struct trial *trial, struct point point, double ring_bytes)
{
    if (point.variant != MANY_PAGES)
        return (size_t)fmax(ring_bytes, (double)trial_dram_bytes(trial, 1, 40));
    const struct card *card = trial_card(trial);
    const double free_bytes = (double)trial_free_bytes(trial), most_bytes = 0.95 * free_bytes;
    if (card->integrated || card->watchdog || free_bytes < 0.9 * (double)card->memory_bytes)
        trial_skip(trial, "it would take memory that the host, a display or another program needs");
    if (ring_bytes > most_bytes)
        trial_skip(trial, "needs %s of device memory, and may take %s", as_size(ring_bytes).text,
                   as_size(most_bytes).text);
    return (size_t)fmax(ring_bytes, fmin(MANY_PAGES_BYTES, most_bytes));
}

struct region {
    void *start;
    size_t bytes;
};

static void push_out_of_l2(struct trial *trial, const void *context)
{
    const struct region *other = context;
    trial_zero(trial, other->start, other->bytes);
}

static void measure(struct trial *trial, struct point point)
{
    const unsigned link_threads = 256;
    struct granularity_args args = shape_chase(trial, point);
    args.cycles = trial_buffer(trial, sizeof *args.cycles);
    args.reached_offset = trial_buffer(trial, sizeof *args.reached_offset);
    args.warm_sums = trial_buffer(trial, WARP_LANES * sizeof *args.warm_sums);
    args.ring.base = trial_buffer(
        trial, buffer_bytes(trial, point, (double)args.ring.nodes * (double)args.stride_bytes));
    struct region other = {0};
    if (point.variant == FROM_DRAM) {
        other.bytes = trial_dram_bytes(trial, 1, 10);
        other.start = trial_buffer(trial, other.bytes);
    }
    trial_launch(trial,
                 &(struct launch){.kernel = granularity_link_kernel(),
                                  .args = &args,
                                  .blocks = (args.ring.nodes + link_threads - 1) / link_threads,
                                  .threads = link_threads});

    const struct launch launch = {.kernel = granularity_chase_kernel(args.walk),
                                  .args = &args,
                                  .blocks = 1,
                                  .threads = GRANULARITY_THREADS};
    trial_detail(trial, "nodes", args.ring.nodes);
    trial_detail(trial, "loads", args.steps);
    expect_hits(trial, point, args.steps);
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_CYCLES,
                             .launch = &launch,
                             .prepare = other.start ? push_out_of_l2 : NULL,
                             .context = &other,
                             .cycles = args.cycles,
                             .amount = args.steps,
                             .check = {.output = args.reached_offset,
                                       .count = 1,
                                       .element = ELEMENT_U32,
                                       .reference = offset_reached,
                                       .context = &args},
                         });
}

/* For the pages, so few that any TLB holds them. For the others, a chase that always hits L1. */
static struct point control(struct point point)
{
    if (walks[point.variant] == GRANULARITY_PAGES)
        return (struct point){PAGES, {[FOOTPRINT_BYTES] = 8 * MIB}};
    return (struct point){SCATTERED, {DENSE_STRIDE_BYTES, L1_FOOTPRINT_BYTES}};
}

/* At half a sector every other load hits, so only from a whole sector on is the climb near its top.
 */
static struct estimate sector_bytes(struct results *results)
{
    const struct estimate knee = knee_of_climb(
        results_series(results, (struct point){IN_ORDER}, STRIDE_BYTES, 0, SPARSE_STRIDE_BYTES),
        0.75);
    return (struct estimate){knee.high, knee.low, knee.high};
}

/* Up to so many nodes that L1 cannot hold them, and not so many that L2 cannot. */
static struct estimate overflow_bytes(struct results *results, double stride_bytes,
                                      double most_bytes)
{
    const struct point like = {SCATTERED, {stride_bytes}};
    return knee_of_climb(results_series(results, like, FOOTPRINT_BYTES, 0, most_bytes), 0.5);
}

/* Dense nodes overflow L1 at its size in bytes. Sparse ones take a whole line each, and overflow it
 * at its number of lines. */
static struct estimate line_bytes(struct results *results)
{
    const struct estimate bytes = overflow_bytes(results, DENSE_STRIDE_BYTES, MIB);
    const struct estimate lines = estimate_scale(
        overflow_bytes(results, SPARSE_STRIDE_BYTES, 4 * MIB), 1.0 / SPARSE_STRIDE_BYTES);
    const struct estimate line = estimate_ratio(bytes, lines);
    const double whole = exp2(round(log2(line.value)));
    return whole < SPARSE_STRIDE_BYTES
               ? (struct estimate){whole, fmin(whole, line.low), fmax(whole, line.high)}
               : NO_ESTIMATE;
}

static struct series pages_from(struct results *results, unsigned variant, double from_bytes)
{
    return results_series(results, (struct point){variant}, FOOTPRINT_BYTES, from_bytes, HUGE_VAL);
}

/* A ring of just the TLB's reach fits in some processes and not in others. So the sweep passes
 * a little below each power of two. */
static struct estimate second_tlb_reach(struct results *results, double first_bytes)
{
    /* From there on, nearly every load misses the first level, and the curve is flat again. */
    struct estimate reach = knee_of_ramp(pages_from(results, MANY_PAGES, 8 * first_bytes));
    const double whole = exp2(ceil(log2(reach.low)));
    reach.value = whole < reach.high ? whole : reach.low;
    return reach;
}

static void fit(struct results *results)
{
    results_add_constant(results, "sector_bytes", sector_bytes(results));
    results_add_constant(results, "cache_line_bytes", line_bytes(results));
    const struct estimate first = knee_after_plateau(pages_from(results, PAGES, 0));
    results_add_constant(results, "tlb_reach_bytes", first);
    results_add_constant(results, "tlb_second_reach_bytes", second_tlb_reach(results, first.value));
}

const struct experiment granularity_experiment = {
    .name = "granularity",
    .bottleneck = BOTTLENECK_LATENCY,
    .question = "In what pieces does L1 fetch and keep data, and how far does the TLB reach?",
    .how_to_read =
        "A walk in order gets slower with its stride until every load needs a new sector. A random "
        "walk overflows L1 at one footprint for all strides up to a line, and later for wider "
        "ones. A fixed number of nodes in L2 gets slower once they span more than the TLB maps.",
    .variants =
        {
            {.name = "in-order",
             .description = "one thread follows pointers up through memory that is in L2",
             .without_axes = ONLY(FOOTPRINT_BYTES)},
            {.name = "scattered",
             .description = "one thread follows a ring in random order, lap after lap"},
            {.name = "pages",
             .description = "one thread follows 8192 nodes in L2, spread over the footprint",
             .without_axes = ONLY(STRIDE_BYTES)},
            {.name = "from-dram",
             .description = "one thread follows pointers up through memory that is in no cache",
             .without_axes = ONLY(FOOTPRINT_BYTES)},
            {.name = "many-pages",
             .description = "one thread follows 8192 nodes in L2, spread over up to 95% of the "
                            "memory of a card that nothing else uses",
             .without_axes = ONLY(STRIDE_BYTES)},
        },
    .axes =
        {
            {.name = "stride_bytes",
             .unit = UNIT_BYTES,
             .description = "distance between neighbouring nodes",
             .allowed = "8:4096:x2"},
            {.name = "footprint_bytes",
             .unit = UNIT_BYTES,
             .description = "memory over which the nodes are spread",
             .min = 4 * KIB,
             .max = 256.0 * GIB,
             .step = KIB},
        },
    .full =
        {
            {.variants = ONLY(IN_ORDER), .values = {"8:512:x2"}},
            {.variants = ONLY(SCATTERED), .values = {"32,128", "8KiB:1MiB:x2,24KiB:384KiB:x2"}},
            {.variants = ONLY(SCATTERED), .values = {"512", "32KiB:4MiB:x2,96KiB:1536KiB:x2"}},
            {.variants = ONLY(PAGES), .values = {[FOOTPRINT_BYTES] = "8MiB:2GiB:x2"}},
            {.variants = ONLY(FROM_DRAM), .values = {"32,64,128"}},
            {.variants = ONLY(MANY_PAGES),
             .values = {[FOOTPRINT_BYTES] = "3840MiB:60GiB:x2,68GiB,72GiB"}},
        },
    .quick =
        {
            {.variants = ONLY(IN_ORDER), .values = {"8:256:x2"}},
            {.variants = ONLY(SCATTERED), .values = {"32", "8KiB:1MiB:x2"}},
            {.variants = ONLY(SCATTERED), .values = {"512", "32KiB:4MiB:x2"}},
            {.variants = ONLY(PAGES), .values = {[FOOTPRINT_BYTES] = "8MiB:1GiB:x2"}},
        },
    .counted = {{.variants = ONLY(IN_ORDER), .values = {"8,128"}},
                {.variants = ONLY(PAGES), .values = {[FOOTPRINT_BYTES] = "8MiB"}}},
    .result = {.name = "cycles", .unit = UNIT_CYCLES, .description = "time for one dependent load"},
    .details =
        {
            {.name = "nodes", .unit = UNIT_COUNT, .description = "pointers in the ring"},
            {.name = "loads", .unit = UNIT_COUNT, .description = "loads that one launch times"},
        },
    .counters = {&counter_l1_hits},
    .constants =
        {
            {.name = "sector_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Bytes that L1 fetches for a load that misses. Low and high are the "
                            "strides of the sweep that bracket it, not a 95% interval"},
            {.name = "cache_line_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Room that a lone word takes in L1, to the nearest power of two. Low "
                            "and high follow from the footprints of the sweep that bracket it, and "
                            "are not a 95% interval"},
            {.name = "tlb_reach_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description =
                 "Reach of the first TLB level that shows: the largest span over which loads from "
                 "L2 are as fast as within a few pages. The step beyond may be only 1 to 3%, and "
                 "later levels reach further. Low and high are footprints of the sweep"},
            {.name = "tlb_second_reach_bytes",
             .unit = UNIT_BYTES,
             .better = BETTER_NEITHER,
             .kind = KIND_FIT,
             .description = "Reach of the second TLB level that shows: the largest span over which "
                            "loads from L2 pay only for missing the first. It is the power of two "
                            "between low and high, which are footprints of the sweep"},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 0.3,
};
