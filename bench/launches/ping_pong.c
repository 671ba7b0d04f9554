#include "kernels/launches/ping_pong.h"
#include "harness/suite/experiment.h"

#include <string.h>

enum { PING_PONG, RESIDENT };
enum { STEPS, UNKNOWNS };

enum { MOST_STEPS = 256, QUOTED_STEPS = 32, FEWEST_UNKNOWNS = 256, QUOTED_UNKNOWNS = 1 << 18 };

struct solver {
    struct solver_args device;
    /* Pinned, which is the best case for the variant that copies. */
    float *x, *residual;
    unsigned steps;
    uint32_t b_seed;
};

/* After n steps an unknown depends on its n neighbours to either side, and on no others. */
static double solved(size_t index, const void *context)
{
    const struct solver *solver = context;
    const size_t first = index > solver->steps ? index - solver->steps : 0;
    const size_t beyond = index + solver->steps + 1;
    const size_t count =
        (beyond < solver->device.unknowns ? beyond : solver->device.unknowns) - first;
    double x[2 * MOST_STEPS + 2] = {0}, b[2 * MOST_STEPS + 1];
    for (size_t i = 0; i < count; i++)
        b[i] = pattern_float(solver->b_seed, first + i);
    for (unsigned step = 0; step < solver->steps; step++) {
        double left = 0;
        for (size_t i = 0; i < count; i++) {
            const double residual = b[i] - (2 * x[i] - left - x[i + 1]);
            left = x[i];
            x[i] += (double)SOLVER_DAMPING * residual;
        }
    }
    return x[index - first];
}

static size_t vector_bytes(const struct solver *solver)
{
    return solver->device.unknowns * sizeof(float);
}

static void guess_zero(struct trial *trial, const void *context)
{
    (void)trial;
    const struct solver *solver = context;
    memset(solver->x, 0, vector_bytes(solver));
}

static void queue_kernel(struct trial *trial, const struct solver *solver, const void *kernel)
{
    const size_t blocks = (solver->device.unknowns + SOLVER_THREADS - 1) / SOLVER_THREADS;
    trial_launch(trial, &(struct launch){.kernel = kernel,
                                         .args = &solver->device,
                                         .blocks = blocks,
                                         .threads = SOLVER_THREADS});
}

static void update_on_host(float *x, const float *residual, size_t unknowns)
{
#pragma omp simd
    for (size_t i = 0; i < unknowns; i++)
        x[i] += SOLVER_DAMPING * residual[i];
}

static void solve_by_ping_pong(struct trial *trial, const void *context)
{
    const struct solver *solver = context;
    for (unsigned step = 0; step < solver->steps; step++) {
        trial_copy(trial, solver->device.x, solver->x, vector_bytes(solver), 0);
        queue_kernel(trial, solver, residual_kernel());
        trial_copy(trial, solver->residual, solver->device.residual, vector_bytes(solver), 0);
        trial_wait(trial, 0);
        update_on_host(solver->x, solver->residual, solver->device.unknowns);
    }
}

/* It too starts and ends on the host, so both variants do the same job. */
static void solve_resident(struct trial *trial, const void *context)
{
    const struct solver *solver = context;
    trial_copy(trial, solver->device.x, solver->x, vector_bytes(solver), 0);
    for (unsigned step = 0; step < solver->steps; step++) {
        queue_kernel(trial, solver, residual_kernel());
        queue_kernel(trial, solver, update_kernel());
    }
    trial_copy(trial, solver->x, solver->device.x, vector_bytes(solver), 0);
    trial_wait(trial, 0);
}

static void measure(struct trial *trial, struct point point)
{
    const size_t unknowns = (size_t)point.keys[UNKNOWNS], bytes = unknowns * sizeof(float);
    const struct input b = trial_input(trial, bytes, PATTERN_FLOATS);
    struct solver solver = {.device = {.b = b.data, .unknowns = unknowns},
                            .steps = (unsigned)point.keys[STEPS],
                            .b_seed = b.seed};
    solver.device.x = trial_buffer(trial, bytes);
    solver.device.residual = trial_buffer(trial, bytes);
    solver.x = trial_pinned(trial, bytes);
    solver.residual = trial_pinned(trial, bytes);
    const bool resident = point.variant == RESIDENT;
    trial_measure(trial, &(struct measurement){
                             .timer = TIMER_HOST,
                             .work = resident ? solve_resident : solve_by_ping_pong,
                             .prepare = guess_zero,
                             .context = &solver,
                             .amount = solver.steps,
                             /* A lost step is an error of about 1 / steps, far above this. */
                             .check = {.output = solver.x,
                                       .count = unknowns,
                                       .element = ELEMENT_F32,
                                       .reference = solved,
                                       .context = &solver,
                                       .tolerance = 1e-4,
                                       .samples = 256},
                         });
    trial_detail(trial, "bus_bytes", 2 * (double)bytes * (resident ? 1 : solver.steps));
}

static struct point control(struct point point)
{
    point.variant = RESIDENT;
    return point;
}

static double solve_us(const struct results *results, unsigned variant, double steps,
                       double unknowns)
{
    return steps * results_at(results, (struct point){variant, {steps, unknowns}}).value;
}

/* Every step of ping-pong costs what the first does. A further resident step costs two launches,
 * which the smallest system shows; a system whose kernels outlast their launches takes longer. */
static double model(const struct results *results, struct point point, const void *context)
{
    (void)context;
    const double first_us = solve_us(results, point.variant, 1, point.keys[UNKNOWNS]);
    if (point.variant == PING_PONG)
        return first_us;
    const double further_us = (solve_us(results, RESIDENT, QUOTED_STEPS, FEWEST_UNKNOWNS) -
                               solve_us(results, RESIDENT, 1, FEWEST_UNKNOWNS)) /
                              (QUOTED_STEPS - 1);
    return (first_us + (point.keys[STEPS] - 1) * further_us) / point.keys[STEPS];
}

static void fit(struct results *results)
{
    results_add_constant(
        results, "resident_speedup",
        results_slowdown(results, (struct point){PING_PONG, {QUOTED_STEPS, QUOTED_UNKNOWNS}}));
    results_fill_model(results, model, NULL);
}

const struct experiment ping_pong_experiment = {
    .name = "ping-pong",
    .bottleneck = BOTTLENECK_LAUNCHES,
    .question = "What does a solver lose by returning to the host on every step?",
    .how_to_read =
        "Both variants solve the same system, from a guess on the host to an answer on the host. "
        "Ping-pong pays a round trip on every step: its latency for small systems, and the bus "
        "and the host's update for large ones. The resident solver pays it once, so its time a "
        "step falls as steps are added, towards that of its two kernels.",
    .variants =
        {
            {.name = "ping-pong",
             .description =
                 "each step copies in, launches, copies out, waits and updates on the host"},
            {.name = "resident",
             .description = "the data stays on the card, and a second kernel makes the update"},
        },
    .axes =
        {
            {.name = "steps",
             .unit = UNIT_COUNT,
             .description = "steps of the solver",
             .min = 1,
             .max = MOST_STEPS,
             .step = 1},
            {.name = "unknowns",
             .unit = UNIT_COUNT,
             .description = "floats in the solution",
             .min = 1,
             .max = 1 << 24,
             .step = 1},
        },
    .full = {{.variants = ALL_VARIANTS, .values = {"1,32", "256:1048576:x4"}},
             {.variants = ALL_VARIANTS, .values = {"1:64:x2", "262144"}}},
    .quick = {{.variants = ALL_VARIANTS, .values = {"32", "262144"}}},
    .result = {.name = "step_us",
               .unit = UNIT_US,
               .description = "time of the whole solve, over its steps"},
    .details = {{.name = "bus_bytes",
                 .unit = UNIT_BYTES,
                 .description = "bytes copied in the whole solve, both ways"}},
    .constants =
        {
            {.name = "resident_speedup",
             .unit = UNIT_RATIO,
             .better = BETTER_NEITHER,
             .kind = KIND_CURE,
             .description =
                 "Gain from keeping a solver's 1 MiB of unknowns on the card for 32 steps",
             .side = SIDE_HOST},
        },
    .control = control,
    .measure = measure,
    .fit = fit,
    .seconds = 1,
};
