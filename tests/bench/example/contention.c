/* CONTRIBUTING.md's worked example. Its kernel is compiled and linked, but the fake cannot run
 * machine code: it gets the same additions as a loop, which the example's own check then judges. */

#include "harness/analysis/figures/figures.h"
#include "tests/support/command.h"
#include "tests/support/fake/fake.h"
#include "tests/support/scratch.h"
#include "tests/support/wrap.h"
#include "tests/support/written.h"

extern const struct experiment contention_experiment;

/* As the example's header has it. That header is written by the build, after lint has run. */
struct contention_args {
    uint32_t *counters;
    size_t counter_count;
};

enum { POINTS = 21, THREADS = 1 << 20 };

static size_t lost_additions;

/* With the fake's 2 us for events: 1000 us with one counter, and 10 with one for each thread. */
static double add_on_the_host(const void *context)
{
    const struct contention_args *args = context;
    const size_t threads = fake.last_launch.blocks * fake.last_launch.threads - lost_additions;
    for (size_t thread = 0, counter = 0; thread < threads; thread++) {
        args->counters[counter++]++;
        counter = counter == args->counter_count ? 0 : counter;
    }
    return fmax(10, 1000 / (double)args->counter_count) - 2;
}

REAL_AND_WRAPPED(const void *, contention_kernel, (void))
{
    static const struct fake_kernel kernel = {add_on_the_host};
    return real_contention_kernel() ? &kernel : NULL;
}

TestSuite(example, .init = fake_reset);

static struct outcome_of_program example_command(const char *line)
{
    return command_run((struct suite){(const struct experiment *[]){&contention_experiment}, 1},
                       line);
}

static const struct run *measured(void)
{
    const struct outcome_of_program outcome = example_command("run contention --out run");
    ASSERT_STATUS(outcome, 0);
    return written_run("run");
}

Test(example, its_plan_is_verified_measured_fitted_and_counted)
{
    const struct run *run = measured();
    const struct table *points = run_points(run, "contention");
    cr_expect_eq(rows_with(points, "status", "ok"), POINTS);
    cr_expect_eq(rows_with(points, "l2_hit_pct", ""), POINTS - 2);
    cr_expect_float_eq(table_number(points, 0, "gop_per_s"), THREADS / 1000e3, 1e-5);
    cr_expect_float_eq(written_constant(run, "contention_slowdown"), 100, 1e-3);
}

Test(example, its_check_notices_one_lost_addition)
{
    lost_additions = 1;
    const struct outcome_of_program outcome = example_command("run --quick --out run");
    ASSERT_STATUS(outcome, 1);
    const struct table *points = run_points(written_run("run"), "contention");
    cr_expect_eq(rows_with(points, "status", "failed"), table_rows(points));
    EXPECT_HAS(outcome.err, "wrong result");
}

Test(example, its_script_draws_every_point)
{
    struct run run = *measured();
    run.name = "fake";
    struct figures figures;
    struct error error;
    cr_assert(figures_draw((struct runs){&run, 1}, WORDS("contention"), "svg", &figures, &error),
              "%s", error.message);
    EXPECT_HAS(figures.items[0].log, " 21 atomicAdd");
    cr_expect(strstr(figures.items[0].bytes, ">additions (GOP/s)<"));
    figures_free(&figures);
}
