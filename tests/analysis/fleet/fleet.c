#include "harness/analysis/checks/judge.h"
#include "harness/analysis/fleet/fleet_words.h"
#include "harness/core/base/random.h"
#include "tests/analysis/checks/faults.h"
#include "tests/support/command.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

/* One of two real sittings, with their unlike hosts, and noise on top. */
static struct run *noisy_card(struct random *random)
{
    struct run *run =
        card_of(random_below(random, 2) ? H200_OF_1_1 : test_data("sound/h200-slow-host"));
    for (size_t row = 0; row < table_rows(&run->summary); row++) {
        const double reach = row_subject(&run->summary, row) == SUBJECT_CARD ? 0.005 : 0.02;
        scale_constant(run, table_text(&run->summary, row, "name"),
                       1 + reach * (2 * random_unit(random) - 1));
    }
    return run;
}

/* The first `faulty` cards have the fault. */
static void expect_found(size_t count, size_t faulty, const struct fault *fault,
                         enum card_verdict verdict)
{
    struct random random = {count + faulty};
    struct fleet fleet = fleet_with_room(count, (struct terms){.allowed_loss = USUAL_ALLOWED_LOSS});
    for (size_t i = 0; i < count; i++) {
        struct run *run = noisy_card(&random);
        if (i < faulty)
            plant(run, fault);
        fleet_add(&fleet, *run);
    }
    fleet_judge(&fleet);
    for (const struct member *member = fleet.members; member < fleet.members + count; member++) {
        const bool has_fault = member->run < fleet.runs.items + faulty;
        const char *cause = kept(member_cause(member));
        cr_assert(has_fault ? member->verdict == verdict && strstr(cause, fault->named)
                            : member->verdict == CARD_SOUND,
                  "'%s' in %zu of %zu: %s has '%s'", fault->named, faulty, count, member->host,
                  cause);
    }
    fleet_free(&fleet);
}

Test(fleet, each_fault_in_one_half_or_most_of_the_cards_is_named_in_exactly_those)
{
    const size_t counts[] = {1, 6, 9};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (const struct fault *fault = faults; fault < faults + FAULT_COUNT; fault++)
            expect_found(12, counts[i], fault, CARD_BAD);
}

Test(fleet, in_a_small_group_one_sound_card_is_enough)
{
    for (const struct fault *fault = faults; fault < faults + FAULT_COUNT; fault++)
        expect_found(8, 7, fault, CARD_BAD);
}

Test(fleet, what_all_cards_but_one_share_is_still_the_fault)
{
    expect_found(32, 31, &(struct fault){"Memory is ", .glob = "dram_*_gb_per_s", 0.93}, CARD_BAD);
    expect_found(32, 31, &(struct fault){"124 SMs of 132", "sm_count", "124"}, CARD_BAD);
    expect_found(32, 31, &(struct fault){"ECC off", "ecc", "false"}, CARD_BAD);
    expect_found(32, 31, &(struct fault){"Memory 64 GiB of", "memory_bytes", "68719476736"},
                 CARD_BAD);
    expect_found(32, 20, &(struct fault){"Stated clock 1755 MHz of 1980", "sm_mhz", "1755"},
                 CARD_BAD);
}

Test(fleet, one_card_that_was_given_more_puts_no_other_in_the_wrong)
{
    const struct fault boosts[] = {
        {"more than 700", "power_limit_w", "750", "tensor_*_per_s", 1.15},
        {"more than 1980", "sm_mhz", "2100", "@(fp*_per_s|loaded_sm_mhz)", 1.06},
        {"Driver 570.86.15, not 580.178.04", "driver_version", "570.86.15"}};
    for (size_t i = 0; i < COUNT_OF(boosts); i++)
        expect_found(8, 1, &boosts[i], CARD_SET_UP_DIFFERS);
}

Test(fleet, a_large_sound_fleet_has_no_outlier)
{
    expect_found(300, 0, faults, CARD_BAD);
}

Test(fleet, a_host_with_slow_cores_and_memory_is_no_bad_card)
{
    expect_found(8, 2, &(struct fault){"", .glob = "@(cpu|pageable)_*_per_s", 0.1}, CARD_SOUND);
}

static const char *spoiled_run(const char *name)
{
    return saved(slim(test_data(kept(text_format("spoiled/%s", name)))), name);
}

Test(fleet, a_spoiled_run_is_measured_again_and_is_no_bad_card)
{
    const char *cases[][2] = {{"busy-cpus", "Other work kept the host"},
                              {"launch-blocking", "Queued launches took as long"},
                              {"debug-build", "built for debugging"},
                              {"second-process", "Another process was using the card"},
                              {"omp-proc-bind", "was one core"}};
    const char *sound = stored(card_of(test_data("sound/h200-quick-1"))),
               *other = stored(card_of(test_data("sound/h200-quick-2")));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *spoiled = spoiled_run(cases[i][0]);
        const struct outcome_of_program fleet =
            WARPGAUGE("compare", "--fleet", "--fail-above", "5", "--format", "markdown", sound,
                      other, spoiled);
        ASSERT_STATUS(fleet, 1);
        EXPECT_HAS(fleet.out, "3 runs, 0 outliers. 1 must be measured again.");
        const char *row = strstr(fleet.out, "| measure again |");
        cr_assert(row, "%s", fleet.out);
        EXPECT_HAS(kept(text_format("%.*s", (int)strcspn(row, "\n"), row)), cases[i][1]);
    }
}

Test(fleet, a_doubt_names_each_run_once_by_its_card_and_folder)
{
    const char *shared = spoiled_run("second-process");
    const struct outcome_of_program twice =
        WARPGAUGE("compare", "--fleet", "--format", "csv", shared, shared);
    EXPECT_HAS(twice.err, "Doubt about node3 0000:17:00.0 (second-process): other-process");
}

/* Four cards, of which node0 has a narrow link now and was sound a month before. */
static void save_small_fleet(void)
{
    struct random random = {1};
    for (size_t i = 0; i < 5; i++) {
        struct run *run = noisy_card(&random);
        run_set_metadata(run, "uuid", kept(text_format("GPU-%zu", i % 4)));
        run_set_metadata(run, "started", i == 4 ? "2025-02-01T08:00:00Z" : "2025-03-01T08:00:00Z");
        if (i == 0) {
            plant(run, faults);
            run_set_metadata(run, "host", "<b>node0");
        }
        saved(run, kept(text_format("%zu", i)));
    }
}

#define SMALL_FLEET                                                                                \
    scratch_path("0"), scratch_path("1"), scratch_path("2"), scratch_path("3"), scratch_path("4")

Test(fleet, an_outlier_is_named_by_host_address_and_uuid_and_stops_the_gate)
{
    save_small_fleet();
    const struct outcome_of_program table =
        WARPGAUGE("compare", "--fleet", "--fail-above", "90", SMALL_FLEET);
    ASSERT_STATUS(table, 4);
    EXPECT_HAS(table.out, ": 4 cards in 5 runs, 1 outlier.");
    EXPECT_HAS(table.err, ": 1 run fails\n");
    EXPECT_HAS(
        WARPGAUGE("compare", "--fleet", scratch_path("0"), scratch_path("0"), scratch_path("4"))
            .out,
        ": 1 card in 3 runs, 1 outlier.");
    EXPECT_HAS(table.err, "<b>node0 0000:17:00.0: PCIe x8 of x16");
    EXPECT_HAS(table.out, "\n<b>node0  0000:17:00.0  GPU-0  bad      PCIe x8 of x16");
    EXPECT_HAS(WARPGAUGE("compare", "--fleet", "--format", "csv", SMALL_FLEET).out,
               ",8,16,0.5,failed,,link,<b>node0,0000:17:00.0,GPU-0,bad,PCIe x8 of x16,");
    ASSERT_STATUS(WARPGAUGE("compare", "--fleet", "--fail-above", "5", "--ignore", "pcie_width",
                            "--ignore", "transfer", SMALL_FLEET),
                  0);
    ASSERT_STATUS(
        WARPGAUGE("compare", "--fleet", "--fail-above", "5", "--only", "darm*", SMALL_FLEET), 2);
    const struct outcome_of_program despite =
        WARPGAUGE("compare", "--fleet", scratch_path("absent"), SMALL_FLEET);
    ASSERT_STATUS(despite, 1);
    EXPECT_HAS(despite.out, "PCIe x8 of x16");
}

Test(fleet, a_check_is_chosen_by_its_plain_name_and_a_glob_that_names_nothing_is_told)
{
    struct run *run = h200_with((struct fault){.key = "ecc", "false"});
    const char *good = stored(SOUND_H200), *odd = stored(run);
    static const struct {
        const char *option, *glob;
        int status;
        const char *said;
    } cases[] = {{"--ignore", "ecc", 0, ""},
                 {"--ignore", "same_ecc", 0, ""},
                 {"--only", "ecc", 4, "ECC off, not on\nwarpgauge: 1 run fails\n"},
                 {"--only", "pcie_width", 0, ""},
                 {"--ignore", "ec", 4, "--ignore 'ec' names no check"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome_of_program fleet =
            WARPGAUGE("compare", "--fleet", "--fail-above", "5", cases[i].option, cases[i].glob,
                      good, good, odd);
        ASSERT_STATUS(fleet, cases[i].status);
        if (*cases[i].said)
            EXPECT_HAS(fleet.err, cases[i].said);
        else
            cr_expect_str_empty(fleet.err);
    }
}

Test(fleet, the_page_has_the_bad_cards_then_the_spread_then_each_history_by_date)
{
    save_small_fleet();
    ASSERT_STATUS(WARPGAUGE("report", "--fleet", "--out", scratch_path("fleet.html"), SMALL_FLEET),
                  0);
    const struct words in_order = WORDS(
        "1 of 4 cards is bad.", "&#60;b&#62;node0", "PCIe x8 of x16", "DRAM read (GB/s)</text>",
        "2 runs, now bad", "2025-02-01 08:00", ">sound<", "2025-03-01 08:00", ">bad<", "fleet.csv");
    const char *page = file_text(scratch_path("fleet.html")), *at = page;
    for (size_t i = 0; i < in_order.count; i++)
        cr_assert(at = strstr(at, in_order.items[i]), "no '%s'", in_order.items[i]);
    EXPECT_LACKS(page, "<b><b>");
}

Test(fleet, the_page_gives_each_bad_card_its_place_its_cause_and_what_to_do)
{
    const char *runs[4] = {stored(SOUND_H200)}, *path = scratch_path("fleet.html");
    for (size_t i = 1; i < COUNT_OF(runs); i++) {
        struct run *run = h200_with((struct fault){.glob = "dram_*_gb_per_s", 0.8});
        run_set_number(run, "gpu_index", (double)i);
        runs[i] = stored(run);
    }
    ASSERT_STATUS(WARPGAUGE("report", "--fleet", "--out", path, runs[0], runs[1], runs[2], runs[3]),
                  0);
    const char *page = file_text(path);
    EXPECT_HAS(page, "<b>node3, GPU 3</b>");
    cr_expect_eq(count_of(page, "Memory is 20% slower than on its peers.<small>Look at the memory"),
                 3);
    ASSERT_STATUS(
        WARPGAUGE("report", "--fleet", "--ignore", "dram_*", "--out", path, runs[0], runs[1]), 0);
    EXPECT_HAS(file_text(path), "No bad card was found.");
}

static const char *fleet_page_of(const char *first, const char *second)
{
    const char *path = scratch_path("fleet.html");
    ASSERT_STATUS(WARPGAUGE("report", "--fleet", "--out", path, first, second), 0);
    return file_text(path);
}

Test(fleet, runs_without_a_uuid_are_not_passed_off_as_different_cards)
{
    struct run *run = loaded(H100);
    run_set_metadata(run, "uuid", "GPU-1");
    const char *known = saved(run, "known");
    run_set_metadata(run, "uuid", "");
    const char *first = saved(run, "first"), *second = saved(run, "second");
    EXPECT_HAS(WARPGAUGE("compare", "--fleet", known, first, second).out,
               "3 runs, 0 outliers. 2 runs have no UUID, so a card may be counted twice.");
    EXPECT_HAS(fleet_page_of(known, first), "found. 1 run has no UUID");
    EXPECT_LACKS(WARPGAUGE("compare", "--fleet", known, known).out, "no UUID");
}

Test(fleet, the_page_does_not_clear_cards_that_it_could_not_judge_or_compare)
{
    EXPECT_HAS(fleet_page_of(H100, H200),
               "No card could be judged. 2 have no other card of the model");
    const char *page = fleet_page_of(spoiled_run("debug-build"), spoiled_run("debug-build"));
    EXPECT_HAS(page, "No card could be judged.");
    EXPECT_LACKS(page, "No bad card");
}

Test(fleet, a_run_that_was_stopped_or_has_failed_points_is_among_the_doubts)
{
    EXPECT_HAS(WARPGAUGE("compare", "--fleet", LATEST_H100, H100).out,
               "These runs have no doubts.");
    static const char *const cases[][3] = {{"complete", "false", "stopped before its end."},
                                           {"failed_points", "2", "Some points failed."}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct run *run = loaded(LATEST_H100);
        run_set_metadata(run, cases[i][0], cases[i][1]);
        const char *folder = saved(run, cases[i][0]),
                   *table = WARPGAUGE("compare", "--fleet", folder, H100).out;
        EXPECT_HAS(table, "Doubt about");
        EXPECT_LACKS(table, "no doubts");
        EXPECT_HAS(fleet_page_of(folder, H100), cases[i][2]);
    }
}

Test(fleet, what_only_the_points_of_a_run_of_1_0_record_is_found)
{
    const char *edits[][3] = {
        {",1980,0,", ",1980,1,", "measure again  Throttled, for an unknown reason"},
        {",ok,,", ",ok,\"counter mismatch: 3, not 4\",", "counter-mismatch:"},
        {",ok,,", ",failed,\"a, b\",", "Wrong or no result at 1 point"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *folder = copied(H100, kept(text_format("edit%zu", i)));
        edit_file(folder, "stride.csv", edits[i][0], edits[i][1]);
        const char *told = WARPGAUGE("compare", "--fleet", H100, H100, folder).out;
        EXPECT_HAS(told, edits[i][2]);
        EXPECT_HAS(told, "Each of 3 runs does not record");
    }
}
