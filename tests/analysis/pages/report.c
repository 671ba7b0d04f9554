#include "tests/support/program.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"
#include "tests/support/small_run.h"

#include <criterion/criterion.h>
#include <string.h>

/* Of one run, or of two. */
static const char *page_of(const char *first, const char *second)
{
    const char *out = scratch_path("new/report.html");
    const struct outcome_of_program written = second
                                                  ? WARPGAUGE("report", "--out", out, first, second)
                                                  : WARPGAUGE("report", "--out", out, first);
    cr_assert_eq(written.status, 0, "%s", written.err);
    return file_text(out);
}

/* So that only one experiment is drawn. */
static const char *file_in(const char *folder, const char *experiment)
{
    return kept(text_format("%s/%s.csv", folder, experiment));
}

static const char *part_of(const char *page, const char *start, const char *end)
{
    const char *from = strstr(page, start), *to = from ? strstr(from, end) : NULL;
    cr_assert(to, "the page has no %s", start);
    from += strlen(start);
    return kept(text_format("%.*s", (int)(to - from), from));
}

static const char *answer_in(const char *page)
{
    return part_of(page, "<p class=answer>", "</p>");
}

#define EXPECT_IN(text, part) cr_expect(strstr(text, part), "no '%s' in: %.600s", part, text)

Test(report, two_cards_make_one_file_under_4_mb_with_every_experiment)
{
    const char *page = page_of(LATEST_H100, LATEST_H200);
    const size_t experiments = loaded(LATEST_H100)->points_count, files = 2 * (experiments + 1);
    cr_expect_lt(strlen(page), 4000000);
    cr_expect_eq(count_of(page, "<section class=experiment"), experiments);
    cr_expect_eq(count_of(page, "<figure role=img aria-label="), experiments + 1);
    cr_expect_eq(count_of(page, " href=\"data:text/csv"), files);
    cr_expect_eq(count_of(page, " download=\"latency-2-h200.csv\""), 1);
    cr_expect_eq(count_of(page, " href="),
                 count_of(page, " href=\"#") + count_of(page, " href=#") + files);
    cr_expect_eq(count_of(page, " src="), 0);
    cr_expect_lt(strstr(page, "<p class=answer>"), strstr(page, "<div id=doubts>"));
    cr_expect_lt(strstr(page, "<div id=doubts>"), strstr(page, "<h2>Ceilings"));
}

Test(report, the_answer_says_what_a_card_reaches_and_what_costs_it_most)
{
    cr_expect_str_eq(answer_in(page_of(H100, NULL)),
                     "H100 80GB HBM3 reaches 3242 GB/s in DRAM read, 66.6 TFLOP/s in FP32 and "
                     "45.4 GB/s in pinned copy to the device. Of the bottlenecks inside the card, "
                     "memory bandwidth costs most here: 82.7×, with 1 multiply-add per 2 floats.");
    EXPECT_IN(answer_in(page_of(file_in(H100, "stride"), NULL)),
              "32 elements apart: 17.5× on H100");
}

Test(report, the_answer_says_which_card_is_faster_whichever_is_first)
{
    const char *h100 = file_in(H100, "bandwidth"), *h200 = file_in(H200, "bandwidth");
    EXPECT_IN(answer_in(page_of(h100, h200)),
              "Against H100 80GB HBM3, H200 is faster at DRAM read, DRAM copy, DRAM triad and DRAM "
              "write (1.40× to 1.43×).");
    EXPECT_IN(answer_in(page_of(h200, h100)),
              "Against H200, H100 80GB HBM3 is slower at DRAM read");
}

Test(report, the_answer_gives_the_memory_where_the_cards_differ_in_it)
{
    const char *h100 = file_in(H100, "bandwidth"), *h200 = file_in(H200, "bandwidth");
    EXPECT_IN(answer_in(page_of(h100, h200)), "It has 140 GiB of memory, against 79.2 GiB.");
    cr_expect_null(
        strstr(answer_in(page_of(h100, file_in(LATEST_H100, "bandwidth"))), "of memory"));
}

Test(report, the_answer_counts_a_loss_that_is_no_ceiling)
{
    struct run *slower = loaded(H100);
    scale_constant(slower, "divergent_branch_cycles", 2);
    const char *page = page_of(file_in(H100, "divergence-loop"),
                               file_in(saved(slower, "slower"), "divergence-loop"));
    EXPECT_IN(answer_in(page), "none is better and 1 is worse.");
    EXPECT_IN(part_of(page, "that is better or worse", "</details>"), "divergent_branch_cycles");
}

Test(report, the_answer_counts_what_is_too_noisy_to_judge)
{
    EXPECT_IN(answer_in(page_of(file_in(H100, "transfer"), file_in(H200, "transfer"))),
              " unclear.");
}

Test(report, the_answer_says_what_a_run_lacks)
{
    const char *other = small_run("other");
    edit_file(other, "summary.csv", "read_rate", "write_rate");
    EXPECT_IN(answer_in(page_of(small_run("first"), other)),
              "lacks 1 constant that the first run has.");
}

Test(report, a_faster_host_is_not_a_faster_card)
{
    const char *page = page_of(file_in(H100, "offload"), file_in(H200, "offload"));
    cr_expect_null(strstr(answer_in(page), "faster"));
    const char *host = part_of(page, "<table class=\"constants host\">", "</table>");
    EXPECT_IN(host, "<th>host of H200");
    EXPECT_IN(host, "CPU FP32, all cores");
}

Test(report, sizes_and_dates_are_written_for_people)
{
    const char *setup = part_of(page_of(file_in(H100, "tail"), file_in(H200, "tail")),
                                "<section id=\"setup\">", "</section>");
    EXPECT_IN(setup, "<tr><td>L2<td>50 MiB<td>60 MiB");
    EXPECT_IN(setup, "Measured on 25 December 2026, 15:19 UTC.");
}

Test(report, a_failed_and_a_doubted_point_show_in_their_section)
{
    struct run *run = loaded(H100);
    struct table points = {0};
    for (size_t i = 0; i < run->points_count; i++)
        points = text_equal(run->points[i].experiment, "divergence-loop") ? run->points[i].table
                                                                          : points;
    set_cell(&points, 3, "status", "failed");
    set_cell(&points, 3, "note", "wrong result");
    set_cell(&points, 5, "doubts", "throttled");
    const char *section = part_of(page_of(file_in(saved(run, "run"), "divergence-loop"), NULL),
                                  "<section class=experiment", "</section>");
    EXPECT_IN(section, "1 of 64 points failed. It is double, early lanes 3: wrong result.");
    EXPECT_IN(section, "1 of 64 points doubted for throttled. It is double, early lanes 5.");
    cr_expect_eq(count_of(section, "<td class=failed>"), 1);
    cr_expect_eq(count_of(section, "<td class=doubt>"), 1);
}

Test(report, an_experiment_says_which_cards_reached_their_power_limit_in_it)
{
    const char *page = page_of(file_in(H100_OF_1_1, "tensor"), file_in(H200_OF_1_1, "tensor"));
    cr_expect_eq(count_of(page, "reached its power limit"), 2);
    EXPECT_IN(part_of(page, "<section class=experiment", "</section>"),
              "H200 reached its power limit of 700 W here, which held its clock down in one point: "
              "sustained, data random, format fp16.");
    cr_expect_eq(count_of(page_of(file_in(H100_OF_1_1, "stride"), NULL), "reached its power"), 0);
}

Test(report, counters_say_what_was_expected_and_that_they_are_a_sample)
{
    const char *run = small_run("run");
    put_in(run, "columns.csv",
           COLUMNS_HEADER "\nsweep,variant,key,,,,\nsweep,step,key,count,,,\nsweep,status,"
                          "detail,,,,\nsweep,cycles,result,cycles,lower,,\n"
                          "sweep,loads,detail,count,,loads "
                          "issued,loads.sum\nsweep,loads_least,detail,count,,,\nsweep,loads_"
                          "most,detail,count,,,\nsweep,doubts,detail,,,,\n");
    put_in(run, "sweep.csv",
           "variant,step,status,cycles,loads,loads_least,loads_most,doubts\n"
           "a,1,ok,1,5,5,5,\na,2,ok,1,5,4,6,\na,3,ok,1,5,1,,\na,4,ok,1,5,5,5,\na,5,ok,1,5,5,5,\n"
           "a,6,ok,1,5,,,\na,7,ok,1,5,,,\na,8,ok,1,2000000001,2000000000,2000000000,counter-"
           "mismatch\na,9,ok,1,,,,\n");
    const char *page = page_of(run, NULL),
               *table = part_of(page, "<table class=readings>", "</table>");
    EXPECT_IN(page, "8 of 9 points counted, and 1 did not read as expected.");
    EXPECT_IN(table, "A sample: 6 of 8 points");
    EXPECT_IN(
        table,
        "<tbody><tr><td>a, step 8<td class=doubt>2000000001<small>expected 2000000000</small>");
    EXPECT_IN(table, "step 2<td>5<small>expected 4 to 6</small>");
    EXPECT_IN(table, "step 3<td>5<small>expected 1 or more</small>");
}

Test(report, a_run_by_release_1_0_shows_its_counters_and_says_what_it_lacks)
{
    const char *page = page_of(file_in(H100, "divergence-loop"), NULL);
    EXPECT_IN(page, "64 of 64 points counted, with no mismatch");
    EXPECT_IN(page, "It does not record the host");
}

Test(report, runs_with_unlike_points_share_one_table)
{
    const char *other = small_run("other");
    edit_file(other, "sweep.csv", "a,2,ok,200", "a,10,ok,200.125");
    cr_expect_str_eq(
        part_of(part_of(page_of(small_run("first"), other), "<table class=points", "</div>"),
                "<tbody>", "</table>"),
        "<tr><th>a<th>1<td>100<td>100\n<tr><th>a<th>2<td>200<td>–\n<tr><th>a<th>3<td>300<td>300\n<"
        "tr><th>a<th>10<td>–<td>200.125\n");
}

Test(report, what_users_wrote_stays_text)
{
    const char *folder = copied(H100, "odd");
    edit_file(folder, "run.csv", "label,", "label,</title><script>x</script>");
    edit_file(folder, "divergence-loop.csv", "single,3,ok,",
              "single,3,ok,counter mismatch: <img onerror=x>");
    const char *page = page_of(file_in(folder, "divergence-loop"), NULL);
    cr_expect(!strstr(page, "<script>x") && !strstr(page, "<img"));
    EXPECT_IN(page, "It is single, early lanes 3: counter mismatch: &#60;img");
}

Test(report, a_diagnosis_writes_times_and_counts_for_people)
{
    const char *page = page_of(source_path("tests/data/pytorch-capture"), NULL);
    EXPECT_IN(answer_in(page),
              "Fix this first: copies through pageable memory (200 uploads of 48 MiB and 200 of");
    EXPECT_IN(part_of(page, "id=\"findings\"", "</section>"), "1279 times for 165\u00A0µs while");
    EXPECT_IN(part_of(page, "id=\"kernels\"", "</section>"), "<small>132 × 384 threads: ");
    EXPECT_IN(part_of(page, "id=\"timeline\"", "</section>"), "<td>2.00\u00A0s<td>66.7%");
}

Test(show, each_of_the_seven_bottlenecks_has_a_cost_and_a_cure)
{
    const struct outcome_of_program shown = WARPGAUGE("show", LATEST_H100);
    cr_assert_eq(shown.status, 0);
    for (enum bottleneck bottleneck = 0; bottleneck <= BOTTLENECK_TAIL; bottleneck++) {
        const char *line =
            strstr(shown.out, kept(text_format("\n%s ", bottleneck_names[bottleneck])));
        cr_assert(line, "%s", bottleneck_names[bottleneck]);
        cr_expect_geq(
            count_of(kept(text_format("%.*s", (int)strcspn(line + 1, "\n"), line + 1)), "x  "), 2);
    }
    cr_expect(strstr(shown.out, "of theoretical"));
    cr_expect(strstr(WARPGAUGE("show", source_path("tests/data/h100-quick")).err,
                     "is a quick run, not a full one"));
}
