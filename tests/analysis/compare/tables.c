/* `show` and `compare` as tables for a document. */

#include "harness/core/base/latex.h"
#include "harness/core/base/memory.h"
#include "harness/core/model/title.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

Test(tables, show_writes_csv_markdown_and_latex)
{
    const char *csv = WARPGAUGE("show", "--format", "csv", H100).out;
    cr_expect_eq(count_of(csv, "\n"), 1 + table_rows(&loaded(H100)->summary));
    EXPECT_HAS(csv, "\nroofline,fp32_gflop_per_s,66580.62,");
    EXPECT_HAS(WARPGAUGE("show", "--format", "markdown", H100).out,
               "| DRAM read | 3242 | GB/s | 96.7% | 3242 to 3242 |\n");
    const char *latex = WARPGAUGE("show", "--format", "latex", H100).out;
    EXPECT_HAS(latex, " & DRAM read & $3241.9^{+0.5}_{-0.3}$ & GB/s & 96.7\\% \\\\\n");
    EXPECT_LACKS(latex, "L1 size");
    EXPECT_HAS(WARPGAUGE("show", "--all", "--format", "latex", H100).out, "L1 size");
}

Test(tables, latex_holds_only_tables_and_a_label_stays_text)
{
    struct run *run = loaded(H200);
    run_set_metadata(run, "label", "\\input{a}_&%$#~^");
    const struct outcome_of_program latex =
        WARPGAUGE("compare", "--format", "latex", "--only", "dram_*", H100, saved(run, "odd"));
    EXPECT_HAS(latex.out,
               "\\textbackslash{}input\\{a\\}\\_\\&\\%\\$\\#\\textasciitilde{}\\textasciicircum{}");
    EXPECT_HAS(
        latex.out,
        "\nDRAM read (GB/s) & $3241.9^{+0.5}_{-0.3}$ & $4629^{+3}_{-3}$ & 1.428 & better \\\\\n");
    cr_expect_str_eq(strstr(latex.out, "\\bottomrule"), "\\bottomrule\n\\end{tabular}}\\par\n\n");
    EXPECT_HAS(latex.err, "the set-up differs in gpu_name");
}

Test(tables, a_verdict_stands_beside_the_figure_that_it_rests_on)
{
    const char *latex = WARPGAUGE("compare", "--format", "latex", "--only", "gather_slowdown",
                                  "--name", "old", "--name", "new", H100_OF_1_1, H200_OF_1_1)
                            .out;
    EXPECT_HAS(latex, "constant & old & new & ratio & verdict");
    EXPECT_HAS(latex, " &  \\\\\nits slow case (GB/s) & $126$ & $155$ & 1.227 & better \\\\\n");
    cr_expect_eq(count_of(latex, "better"), 1);
    const char *markdown = WARPGAUGE("compare", "--format", "markdown", "--only", "gather_slowdown",
                                     H100_OF_1_1, H200_OF_1_1)
                               .out;
    EXPECT_HAS(markdown, "| 1.161 |  |\n| stride | gather_slowdown, slow case | GB/s | 126 | 155 | "
                         "1.227 | better |\n");
    const char *csv = WARPGAUGE("compare", "--format", "csv", "--only", "gather_slowdown",
                                H100_OF_1_1, H200_OF_1_1)
                          .out;
    EXPECT_HAS(csv, ",154.7714,126.1597,GB/s\n");
}

Test(tables, a_row_names_its_experiment_and_plain_fp16_is_not_the_tensor_cores)
{
    const char *table =
        WARPGAUGE("show", "--format", "markdown", "--only", "*fp16_gflop_per_s", LATEST_H100).out;
    EXPECT_HAS(table, "| roofline | FP16, no tensor cores | ");
    EXPECT_HAS(table, "| tensor | Tensor FP16 | ");
}

Test(tables, a_long_latex_table_comes_in_pieces_that_hold_every_row_once)
{
    const char *latex = WARPGAUGE("show", "--all", "--format", "latex", H100).out;
    const size_t pieces = count_of(latex, "\\begin{tabular}");
    cr_expect_geq(pieces, 3);
    cr_expect_eq(count_of(latex, " \\\\\n"), pieces + table_rows(&loaded(H100)->summary));
    EXPECT_LACKS(latex, "longtable");
}

Test(tables, an_estimate_has_the_digits_that_show_its_interval)
{
    static const struct {
        struct estimate estimate;
        const char *cell;
    } cases[] = {{{49.79, 47.77, 51.54}, "$49.8^{+1.8}_{-2.0}$"},
                 {{1831.62, 1830.86, 1832.04}, "$1831.6^{+0.4}_{-0.8}$"},
                 {{834.38, 824.1, 834.85}, "$834^{+1}_{-10}$"},
                 {{834, 824, 834}, "$834^{+0}_{-10}$"},
                 {{13, 13, 13}, "$13$"},
                 {{0.60390, NAN, NAN}, "$0.604$"},
                 {{NAN, NAN, NAN}, ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text_table table = {"e"};
        latex_add_estimate(&table, cases[i].estimate);
        cr_expect_str_eq(table.cells[0], cases[i].cell);
        text_table_free(&table);
    }
}

Test(tables, titles_and_units_read_as_in_a_paper)
{
    const char *table = WARPGAUGE("show", "--all", "--format", "markdown", LATEST_H100).out;
    const struct words titles = WORDS(
        "| TLB reach | ", "| FP32 FMA latency | ", "| Block dispatch, 1024 threads | ",
        "| Pageable copy to device of 256 KiB (host) | ", " | µs | ", " | TFLOP/s | ", " | MiB | ");
    for (size_t i = 0; i < titles.count; i++)
        EXPECT_HAS(table, titles.items[i]);
    const struct titled_unit rate = unit_title("GFLOP/s", 1831623),
                             size = unit_title("bytes", 268435456);
    cr_expect_float_eq(1831623 * rate.factor, 1831.623, 1e-9);
    cr_expect_eq(268435456 * size.factor, 256);
    cr_expect_str_eq(size.name, "MiB");
}

Test(tables, show_takes_only_what_is_named_and_every_listing_has_the_interval)
{
    const char *one = WARPGAUGE("show", "--only", "dram_read*", H100).out;
    EXPECT_HAS(one, "dram_read_gb_per_s  3242 GB/s  3242 to 3242");
    EXPECT_LACKS(one, "dram_write");
    cr_expect_eq(count_of(WARPGAUGE("show", "--format", "csv", "--only", "bandwidth", "--ignore",
                                    "dram_*", H100)
                              .out,
                          "\n"),
                 4);
    ASSERT_STATUS(WARPGAUGE("show", "--only", "darm*", H100), 2);
    EXPECT_HAS(WARPGAUGE("compare", "--format", "csv", "--only", "dram_read*", H100, H200).out,
               ",card,GB/s,4626.124,4631.711,3241.622,3242.405,,,\n");
}

Test(tables, a_doubted_figure_is_marked)
{
    const struct outcome_of_program shown =
        WARPGAUGE("show", "--format", "markdown", source_path("tests/data/spoiled/debug-build"));
    EXPECT_HAS(shown.out, "DRAM read (doubted)");
    EXPECT_HAS(shown.err, "built for debugging");
}
