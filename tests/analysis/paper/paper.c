/* `table`, `cite`, and what `plot` does for a paper. */

#include "harness/core/base/files.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#define PLOT(...) WARPGAUGE("plot", "--out", scratch_path("out"), __VA_ARGS__)

static const char *drawn(const char *file)
{
    return file_text(scratch_path(kept(text_format("out/%s", file))));
}

static const char *published(const char *text)
{
    put_file(scratch_path("Old.csv"), text);
    return scratch_path("Old.csv");
}

static const char *of_generation(const char *capability, const char *label)
{
    struct run *run = loaded(H100);
    run_set_metadata(run, "compute_capability", capability);
    run_set_metadata(run, "label", label);
    return saved(run, capability);
}

Test(paper, a_table_has_values_alone_rounded_alike_in_order_of_generation)
{
    struct run *run = loaded(H100);
    scale_constant(run, "l1_latency_cycles", 0.25);
    run_set_metadata(run, "compute_capability", "10.0");
    const char *table = WARPGAUGE("table", "--format", "latex", "--constant", "l1_latency*",
                                  "--constant", "dram_read*", "--constant", "gtx*", "--name", "new",
                                  "--name", "old", saved(run, "new"), H200)
                            .out;
    EXPECT_HAS(table, "constant & unit & old & new \\\\\n\\midrule\n"
                      "L1 latency & cycles & $32.01$ & $8.00$ \\\\\n"
                      "DRAM read & GB/s & $4629$ & $3242$ \\\\\nSlowdown when two blocks");
    EXPECT_LACKS(table, "GTX");
    ASSERT_STATUS(WARPGAUGE("table", "--constant", "darm*", H100), 2);
    EXPECT_HAS(WARPGAUGE("table", test_data("spoiled/debug-build")).out, "?\n");
}

Test(paper, published_figures_are_converted_placed_and_credited)
{
    const char *file = published("\xEF\xBB\xBFName;Value;Unit;Source\r\n"
                                 "dram_read_gb_per_s;1,4;TB/s;A & B\r\nl2_size_bytes;40;MiB;C\r\n"
                                 "compute_capability;8;;\r\nl9_cycles;1;cycles;D\r\n");
    const struct outcome_of_program table =
        WARPGAUGE("table", "--format", "markdown", "--published", file, H100);
    EXPECT_HAS(table.out, "| DRAM read | GB/s | 1400 | 3242 |");
    EXPECT_HAS(table.out, "| L2 size | MiB | 40.0 | ");
    EXPECT_HAS(table.err, "line 5: no run here has the constant l9_cycles");
    const char *latex =
        WARPGAUGE("table", "--format", "latex", "--constant", "dram_*", "--published", file, H100)
            .out;
    EXPECT_HAS(latex, "Old (published): A \\& B");
    EXPECT_LACKS(latex, ": C");
}

Test(paper, a_published_figure_needs_its_unit_its_value_and_its_source)
{
    static const char *const cases[][2] = {
        {"dram_latency_cycles,300,ns,A", "line 2: dram_latency_cycles is in cycles"},
        {"dram_read_gb_per_s,300,Gb/s,A", "does not convert"},
        {"l2_size_bytes,40,,A", "does not convert"},
        {"dram_read_gb_per_s,,GB/s,A", "no value"},
        {"dram_read_gb_per_s,1,GB/s,", "no source"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *file =
            published(kept(text_format("name,value,unit,source\n%s\n", cases[i][0])));
        const struct outcome_of_program table = WARPGAUGE("table", "--published", file, H100);
        ASSERT_STATUS(table, 1);
        EXPECT_HAS(table.err, cases[i][1]);
    }
}

Test(paper, the_shipped_figures_all_name_constants_of_today)
{
    const struct words cards = WORDS("V100", "A100", "A40", "L40", "GH200");
    for (size_t i = 0; i < cards.count; i++) {
        const char *file = source_path(kept(text_format("docs/published/%s.csv", cards.items[i])));
        const struct outcome_of_program table =
            WARPGAUGE("table", "--published", file, LATEST_H100);
        cr_expect_str_empty(table.err);
        EXPECT_HAS(table.out, "gpu-benches");
    }
}

Test(paper, the_figure_of_constants_has_a_row_for_each_card_by_generation)
{
    const char *file = published("name,value,unit,source\ndram_latency_cycles,434,cycles,A\n");
    const struct outcome_of_program outcome =
        PLOT("--constant", "dram_latency_cycles", "--constant", "fp64_gflop_per_s", "--published",
             file, of_generation("10.0", "later"), of_generation("7.5", "earlier"));
    ASSERT_STATUS(outcome, 0);
    EXPECT_HAS(outcome.err, "Old (published): A");
    const char *rest = drawn("constants.svg");
    const struct words in_order = WORDS(">(a) DRAM latency<", ">earlier<", ">later<",
                                        ">Old (published)<", ">(b) FP64<", ">no result<");
    for (size_t i = 0; i < in_order.count; i++)
        cr_assert(rest = strstr(rest, in_order.items[i]), "%s", in_order.items[i]);
    EXPECT_HAS(drawn("constants.svg"), ">434<");
    EXPECT_HAS(drawn("constants.svg"), ">TFLOP/s<");
    ASSERT_STATUS(PLOT("--constant", "*", H100), 2);
    ASSERT_STATUS(PLOT("--published", file, H100), 2);
}

Test(paper, with_five_cards_each_curve_has_a_frame_of_its_own)
{
    ASSERT_STATUS(PLOT("--panels", "--only", "divergence-branch", H100, H200), 0);
    cr_expect_eq(count_of(drawn("divergence-branch-a.svg"), ">32<"), 1);
    ASSERT_STATUS(PLOT("--replace", "--panels", "--only", "divergence-branch", H100, H200,
                       H100_OF_1_1, H200_OF_1_1, LATEST_H100),
                  0);
    const char *figure = drawn("divergence-branch-a.svg");
    cr_expect_eq(count_of(figure, ">32<"), 3);
    cr_expect(count_of(figure, ">grouped<") == 1 && count_of(figure, ">paths in a warp<") == 1);
}

Test(paper, a_figure_of_other_cards_or_constants_is_not_replaced_unasked)
{
    const struct words formats = WORDS("svg", "png", "pdf", "tex");
    for (size_t i = 0; i < formats.count; i++) {
        const char *format = formats.items[i];
        ASSERT_STATUS(PLOT("--format", format, "--only", "reduction", H100), 0);
        ASSERT_STATUS(PLOT("--format", format, "--only", "reduction", H100_OF_1_1), 0);
        const struct outcome_of_program other =
            PLOT("--format", format, "--only", "reduction", H200);
        ASSERT_STATUS(other, 1);
        EXPECT_HAS(other.err, "shows other cards");
    }
    EXPECT_LACKS(drawn("reduction.svg"), "H200");
    ASSERT_STATUS(PLOT("--replace", "--only", "reduction", H200), 0);
    EXPECT_HAS(drawn("reduction.svg"), "H200");
    ASSERT_STATUS(PLOT("--constant", "dram_read*", H100), 0);
    ASSERT_STATUS(PLOT("--constant", "dram_write*", H100), 1);
}

Test(paper, one_list_of_colours_restyles_curves_and_texts)
{
    cr_assert(make_folders(scratch_path("look"), &(struct error){0}));
    EXPECT_HAS(PLOT("--scripts", scratch_path("look"), H100).err, "has no .gp file");
    put_in(scratch_path("look"), "style.gp", file_text(source_path("plots/style.gp")));
    edit_file(scratch_path("look"), "style.gp", "#0072B2 #E69F00", "#AA0000 #00FF00");
    ASSERT_STATUS(PLOT("--scripts", scratch_path("look"), "--only", "reduction", H100, H200), 0);
    const char *figure = drawn("reduction.svg");
    cr_expect(strstr(figure, "rgb(170,   0,   0)") && strstr(figure, "rgb(  0, 255,   0)"));
    EXPECT_HAS(figure, "rgb(0,125,0)");
    EXPECT_LACKS(figure, "114, 178");
}

Test(paper, only_a_typed_name_is_mathematics)
{
    const char *odd = of_generation("9.0", "[a]{$\\input{b}$_%}");
    ASSERT_STATUS(PLOT("--format", "tex", "--only", "barrier", odd), 0);
    EXPECT_HAS(drawn("barrier.tex"),
               "\\strut{}{[}a]\\{\\$\\textbackslash{}input\\{b\\}\\$\\_\\%\\}}}%\n");
    EXPECT_HAS(drawn("barrier.tex"), "\\_\\_syncwarp");
    EXPECT_HAS(drawn("barrier.tex"), "{barrier-art}");
    EXPECT_HAS(drawn("barrier-art.pdf"), "%PDF");
    ASSERT_STATUS(PLOT("--format", "tex", "--only", "barrier", "--name", "$a_1$ at 5% or $2", odd),
                  0);
    EXPECT_HAS(drawn("barrier.tex"), "\\strut{}$a_1$ at 5\\% or \\$2}}%\n");
}

Test(paper, a_citation_has_the_runs_own_facts_and_no_host)
{
    struct run *run = loaded(H100_OF_1_1);
    run_set_metadata(run, "host", "secret");
    run_set_metadata(run, "cpu_name", "50% & more");
    run_set_metadata(run, "precision_pct", "2");
    run_set_metadata(run, "counters", "off, by --no-counters");
    run_set_metadata(run, "options", "--no-counters");
    const char *folder = saved(run, "secret"), *text = WARPGAUGE("cite", folder).out;
    const struct words facts =
        WORDS("@misc{warpgauge-1-1-0,", "1.1.0~\\cite{warpgauge-1-1-0}", "within 2\\% of it",
              "not that between runs", "CPU & 50\\% \\& more", "L2 & 50 MiB", "-{}-no-counters");
    for (size_t i = 0; i < facts.count; i++)
        EXPECT_HAS(text, facts.items[i]);
    EXPECT_LACKS(text, "secret");
    EXPECT_LACKS(text, "Hardware counters");
    EXPECT_LACKS(text, "energy");
    EXPECT_HAS(WARPGAUGE("cite", LATEST_H100).out, "less its idle power");
    const char *entries = WARPGAUGE("cite", "--part", "bibtex", H100, H200, folder).out;
    cr_expect(count_of(entries, "@misc") == 2 && !strchr(entries, '%'));
    EXPECT_HAS(WARPGAUGE("cite", test_data("spoiled/debug-build")).out,
               "Some results are in doubt");
}
