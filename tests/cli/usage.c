#include "harness/core/base/memory.h"
#include "tests/cli/toy_command.h"

/* With no GPU, a command that looked for one would give status 3. */
static void without_a_gpu(void)
{
    toys_reset();
    fake.card_count = 0;
}

TestSuite(usage, .init = without_a_gpu);

struct mistake {
    const char *line, *names, *advises;
};

static void expect_refused(const struct mistake *mistakes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct outcome_of_program outcome = toy_command(mistakes[i].line);
        cr_expect_eq(outcome.status, 2, "%s: status %d", mistakes[i].line, outcome.status);
        cr_expect_str_empty(outcome.out);
        EXPECT_HAS(outcome.err, mistakes[i].names);
        EXPECT_HAS(outcome.err, mistakes[i].advises);
    }
    cr_expect_eq(written_paths("*").count, 0);
}

Test(usage, a_mistyped_name_is_answered_with_the_nearest)
{
    static const struct mistake mistakes[] = {
        {"rnu", "'rnu'", "'run'"},
        {"--verison", "'--verison'", "'--version'"},
        {"run --quik", "--quik", "--quick"},
        {"run --precison=1", "--precison", "--precision"},
        {"run -quick", "-quick", "--quick"},
        {"run rmap", "'rmap'", "'ramp'"},
        {"run fl*x", "'fl*x'", "'flat'"},
        {"list cpy", "'cpy'", "'copy'"},
        {"run --variant plane", "--variant", "'plain'"},
        {"run --set size=4", "--set", "'size_bytes'"},
        {"run copy --set steps=1", "--set", "no axis 'steps'"},
        {"run flat --set steps=1", "--set", "no axis at all"},
    };
    expect_refused(mistakes, COUNT_OF(mistakes));
}

Test(usage, a_bad_value_is_refused_by_its_option)
{
    static const struct mistake mistakes[] = {
        {"run --out", "--out", "needs a value"},
        {"run --out=", "--out", "folder"},
        {"run --into=", "--into", "folder"},
        {"run --raw=yes", "--raw", "takes no value"},
        {"run --precision 0", "--precision", "0.001 to 100"},
        {"run --precision nan", "--precision", "percentage"},
        {"run --precision 0,5", "--precision", "with a point"},
        {"run --seed -1", "--seed", "whole number"},
        {"run --seed 1.5", "--seed", "whole number"},
        {"run --seed 4294967296", "--seed", "4294967295"},
        {"run --device first", "--device", "'all'"},
        {"run --device -1", "--device", "'all'"},
        {"run --out a --into b", "--out", "--into"},
        {"run --device all --out a", "--out", "use --into"},
        {"run --label \xff", "--label", "UTF-8"},
        {"devices all", "'all'", "too many"},
    };
    expect_refused(mistakes, COUNT_OF(mistakes));
    expect_refused(&(struct mistake){kept(text_format("run --label %0201d", 0)), "--label", "200"},
                   1);
}

Test(usage, a_set_that_may_hold_thousands_is_refused_or_explained)
{
    expect_refused(&(struct mistake){"run --set size_bytes=4,096", "'4,096'", "no thousands"}, 1);
    const struct outcome_of_program list =
        toy_command("run copy --dry-run --set size_bytes=16,384");
    ASSERT_STATUS(list, 0);
    EXPECT_HAS(list.err, "is read as a list; if its commas part thousands, write size_bytes=16384");
    EXPECT_LACKS(toy_command("run copy --dry-run --set size_bytes=4,16,384").err, "thousands");
    EXPECT_LACKS(toy_command("run ramp --dry-run --set steps=64,128,256").err, "thousands");
}

Test(usage, an_absurd_set_is_refused_with_the_limit)
{
    static const struct mistake mistakes[] = {
        {"run --set steps", "--set", "AXIS=VALUES"},
        {"run --set steps=", "--set steps=", "plain number"},
        {"run --set steps=0", "--set steps=0", "1 to 1000000"},
        {"run --set steps=-3", "--set steps=-3", "1 to 1000000"},
        {"run --set steps=1.5", "--set steps=1.5", "in steps of 1"},
        {"run --set steps=1e300", "--set steps=1e300", "1 to 1000000"},
        {"run --set steps=1e999", "--set steps=1e999", "plain number"},
        {"run --set size_bytes=900TiB", "--set size_bytes=900TiB", "1 TiB"},
        {"run --set size_bytes=4Gb", "'Gb'", "GiB"},
        {"run --set memory=managed", "'managed'", "pageable, pinned"},
        {"run --set steps=8:1", "--set steps=8:1", "backwards"},
        {"run --set steps=1:8:0", "--set steps=1:8:0", "never gets"},
        {"run --set steps=1:1e6", "1000000 values", "limit is 100000"},
        {"run --set steps=1:1e18", "--set steps=1:1e18", "limit is 100000"},
        {"run --set steps=1:60000", "120000 points", "limit is 100000"},
        {"run --set steps=1:30000 --set size_bytes=4:120000:4", "--set", "limit of 100000"},
    };
    expect_refused(mistakes, COUNT_OF(mistakes));
}

Test(usage, no_gpu_is_status_3_and_leaves_nothing)
{
    static const char *const lines[] = {"devices", "run", "run --device all", "run --out r",
                                        "run --device GPU-fa"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const struct outcome_of_program outcome = toy_command(lines[i]);
        ASSERT_STATUS(outcome, 3);
        cr_expect_str_eq(outcome.err, "warpgauge: the fake has no GPU\n");
    }
    cr_expect_eq(written_paths("*").count, 0);
}

Test(usage, help_goes_to_standard_output_only_when_asked_for)
{
    const struct outcome_of_program asked = toy_command("--help"), bare = toy_command("");
    ASSERT_STATUS(asked, 0);
    ASSERT_STATUS(bare, 2);
    EXPECT_HAS(asked.out, "advise");
    cr_expect_str_eq(bare.err, asked.out);
    cr_expect_str_empty(bare.out);

    const struct outcome_of_program options = toy_command("run --help");
    ASSERT_STATUS(options, 0);
    EXPECT_HAS(options.out, "--set AXIS=VALUES");
    EXPECT_HAS(options.out, "It runs all experiments");
    EXPECT_HAS(toy_command("--version").out, "warpgauge 1.");
}

Test(usage, a_dry_run_lists_the_points)
{
    const struct outcome_of_program outcome =
        toy_command("run c* --dry-run --set size_bytes=1kB:2KiB:x2 --set memory=pinned flat");
    ASSERT_STATUS(outcome, 0);
    cr_expect_str_eq(outcome.out, "copy up memory=pinned size_bytes=1000\n"
                                  "copy up memory=pinned size_bytes=2000\n"
                                  "flat only\n");
    EXPECT_HAS(outcome.err, "3 points; nothing was measured");
}

Test(usage, list_describes_an_experiment)
{
    EXPECT_HAS(toy_command("list").out, "How fast is an upload?");
    const struct outcome_of_program outcome = toy_command("list ramp");
    ASSERT_STATUS(outcome, 0);
    static const char *const parts[] = {
        "What does a step cost", "A line, with a slope.", "doubled",     "1 to 1000000",
        "time_us_low",           "divergent_branches",    "ramp_step_us"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        EXPECT_HAS(outcome.out, parts[i]);
}
