/* Made-up captures whose answers can be worked out by hand, at the prices of 1.0's H100. */

#include "harness/core/base/random.h"
#include "harness/profiler/diagnosis/diagnosis.h"
#include "harness/profiler/rules/residency.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const double DRAM_BYTES_PER_S = 3069.763e9, ISSUED_PER_S = 4 * 132 * 1980e6;

static const struct captured_card card = {"NVIDIA H100 80GB HBM3",
                                          90,
                                          132,
                                          1980,
                                          52428800,
                                          3352.32,
                                          66908.16,
                                          33454.08,
                                          2048,
                                          32,
                                          65536,
                                          233472,
                                          1024};

/* 100 launches of 10 ms, with full warps on a full card, at these shares of two ceilings. */
static struct kernel_record kernel_at(double dram_share, double issue_share)
{
    struct kernel_record kernel = {"step(float*)",
                                   "step.cu:7",
                                   "",
                                   {1e5, 1, 1},
                                   {256, 1, 1},
                                   .registers = 32,
                                   .launches = 100,
                                   .total_s = 1,
                                   .alone_s = 1,
                                   .median_s = {0.01, 0.01, 0.01}};
    double *count = kernel.counters;
    const double bytes = dram_share * DRAM_BYTES_PER_S * 0.01 / 2;
    kernel.argument_bytes = 2 * bytes;
    count[COUNTED_DURATION_NS] = 1e7;
    count[COUNTED_ACTIVE_CYCLES] = count[COUNTED_LONGEST_ACTIVE_CYCLES] =
        count[COUNTED_ELAPSED_CYCLES] = count[COUNTED_L2_CYCLES] = 1.98e7;
    count[COUNTED_INSTRUCTIONS] = issue_share * ISSUED_PER_S * 0.01;
    count[COUNTED_BUSIEST_SM_INSTRUCTIONS] = count[COUNTED_INSTRUCTIONS] / 132;
    count[COUNTED_LANE_INSTRUCTIONS] = 32 * count[COUNTED_INSTRUCTIONS];
    count[COUNTED_DRAM_READ_BYTES] = count[COUNTED_DRAM_WRITE_BYTES] = count[COUNTED_LOADED_BYTES] =
        count[COUNTED_STORED_BYTES] = bytes;
    count[COUNTED_LOAD_SECTORS] = count[COUNTED_STORE_SECTORS] =
        count[COUNTED_MISSED_LOAD_SECTORS] = bytes / 32;
    return kernel;
}

static void waste_sectors(struct kernel_record *kernel, double factor)
{
    kernel->counters[COUNTED_LOADED_BYTES] /= factor;
    kernel->counters[COUNTED_STORED_BYTES] /= factor;
}

static struct capture capture_of(struct kernel_record *kernel)
{
    return (struct capture){"program",
                            "",
                            "",
                            "",
                            "",
                            "",
                            .card = card,
                            .program_s = 1,
                            .seconds = {[ACCOUNT_KERNELS] = 1},
                            .kernels = kernel,
                            .kernel_count = 1};
}

/* Of the first priced finding of that cause, or 0. */
static double saving_of(struct capture capture, enum cause cause)
{
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    double saving_s = 0;
    for (size_t i = diagnosis_priced(&diagnosis); i-- > 0;)
        saving_s =
            diagnosis.findings[i].cause == cause ? diagnosis.findings[i].saving_s.value : saving_s;
    diagnosis_free(&diagnosis);
    return saving_s;
}

Test(diagnose_rules, a_stream_at_the_ceiling_is_named_and_promised_nothing)
{
    struct kernel_record kernel = kernel_at(0.97, 0.1);
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_assert_eq(diagnosis.finding_count, 1);
    cr_expect_eq(diagnosis.findings[0].cause, CAUSE_BANDWIDTH);
    cr_expect_eq(diagnosis_priced(&diagnosis), 0);
    cr_expect_float_eq(diagnosis.ceilings[0].share, 0.97, 0.001);
    cr_expect_eq(diagnosis.at_roof_s, 1);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, waste_at_the_ceiling_is_saved_and_waste_behind_another_limit_is_not)
{
    struct kernel_record at_ceiling = kernel_at(1, 0.01), hidden = kernel_at(0.3, 1);
    waste_sectors(&at_ceiling, 4);
    waste_sectors(&hidden, 4);
    cr_expect_float_eq(saving_of(capture_of(&at_ceiling), CAUSE_COALESCING), 0.75, 0.005);
    cr_expect_eq(saving_of(capture_of(&hidden), CAUSE_COALESCING), 0);
}

/* Each of its 25.6 million threads moves 32 bytes. */
static double saving_without_counters(double slowdown, enum line_count also)
{
    const double seconds = slowdown * 25.6e6 * 32 / DRAM_BYTES_PER_S;
    struct kernel_record kernel = kernel_at(1, 1);
    for (enum kernel_counter counter = 0; counter < KERNEL_COUNTER_COUNT; counter++)
        kernel.counters[counter] = NO_VALUE;
    kernel.median_s = estimate_exact(seconds);
    struct line_record line = {
        0, "step.cu:9",
        .counts = {[LINE_INSTRUCTIONS] = 20, [LINE_GLOBAL_ACCESSES] = 4, [LINE_LANE_BYTES] = 32}};
    line.counts[also]++;
    struct capture capture = capture_of(&kernel);
    capture.recording =
        (struct recording){.shapes = &kernel, .shape_count = 1, .lines = &line, .line_count = 1};
    return saving_of(capture, CAUSE_COALESCING);
}

Test(diagnose_rules, without_counters_only_code_with_no_branch_is_known_to_scatter)
{
    cr_expect_float_eq(saving_without_counters(8, LINE_INSTRUCTIONS), 1 - 1 / (8 * 0.85), 0.001);
    cr_expect_eq(saving_without_counters(8, LINE_IRREGULAR), 0);
    cr_expect_eq(saving_without_counters(8, LINE_DOUBLES), 0);
    cr_expect_eq(saving_without_counters(2, LINE_INSTRUCTIONS), 0);
    /* That is the pace of the host's memory. */
    cr_expect_eq(saving_without_counters(60, LINE_INSTRUCTIONS), 0);
}

Test(diagnose_rules, two_cures_together_may_save_more_than_their_sum)
{
    struct kernel_record kernel = kernel_at(0.84, 0.84);
    waste_sectors(&kernel, 4);
    kernel.counters[COUNTED_LANE_INSTRUCTIONS] /= 4;
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_assert_eq(diagnosis_priced(&diagnosis), 2);
    cr_expect_float_eq(diagnosis.findings[0].saving_s.value, 0.16, 0.005);
    cr_expect_float_eq(diagnosis.cured_s.value, 0.25, 0.005);
    cr_expect_float_eq(diagnosis.findings[0].all_cures_s.value, 0.75, 0.005);
    cr_expect(diagnosis.findings[0].other_faults && !diagnosis.findings[1].other_faults);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, the_first_finding_names_a_fault_that_hides_behind_it)
{
    struct kernel_record kernel = kernel_at(1, 0.4);
    waste_sectors(&kernel, 8);
    kernel.counters[COUNTED_LANE_INSTRUCTIONS] /= 4;
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_assert_eq(diagnosis_priced(&diagnosis), 1);
    cr_expect_float_eq(diagnosis.findings[0].saving_s.value, 0.6, 0.01);
    cr_expect_str_eq(diagnosis.findings[0].other_faults, "divergence");
    cr_expect_float_eq(diagnosis.findings[0].all_cures_s.value, 0.865, 0.015);
    diagnosis_free(&diagnosis);
}

static const char *source_among(bool were_counted, double first, double second)
{
    struct kernel_record kernel = kernel_at(1, 0.01);
    waste_sectors(&kernel, 4);
    struct line_record lines[] = {{0, "step.cu:8", were_counted},
                                  {0, "step.cu:9", were_counted},
                                  {1, "other.cu:1", true, {[LINE_WASTED_SECTORS] = 1e9}}};
    const enum line_count count = were_counted ? LINE_WASTED_SECTORS : LINE_GLOBAL_ACCESSES;
    lines[0].counts[count] = first;
    lines[1].counts[count] = second;
    struct capture capture = capture_of(&kernel);
    capture.recording = (struct recording){.lines = lines, .line_count = COUNT_OF(lines)};
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    const char *source = diagnosis.findings[0].source;
    diagnosis_free(&diagnosis);
    return source;
}

Test(diagnose_rules, the_source_is_the_line_that_wastes_most_and_no_mere_guess)
{
    cr_expect_str_eq(source_among(true, 10, 11), "step.cu:9");
    cr_expect_str_eq(source_among(false, 16, 1), "step.cu:8");
    cr_expect_str_eq(source_among(false, 10, 11), "step.cu:7");
}

Test(diagnose_rules, a_kernel_saves_only_what_comes_off_the_program)
{
    struct kernel_record kernel = kernel_at(1, 0.01);
    waste_sectors(&kernel, 4);
    kernel.alone_s = 0.1;
    cr_expect_float_eq(saving_of(capture_of(&kernel), CAUSE_COALESCING), 0.1, 1e-9);
}

Test(diagnose_rules, a_slow_kernel_with_no_known_cause_is_unexplained)
{
    struct kernel_record kernel = kernel_at(0.2, 0.2);
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect_eq(diagnosis.finding_count, 0);
    cr_expect_eq(diagnosis.unexplained_s, 1);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, a_librarys_kernel_gets_advice_for_its_caller)
{
    struct kernel_record kernel = kernel_at(1, 0.01);
    kernel.name = "void at::native::elementwise_kernel<128, 2>(int)";
    waste_sectors(&kernel, 4);
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_assert_eq(diagnosis.finding_count, 1);
    cr_expect_str_eq(diagnosis.findings[0].where, "element-wise (PyTorch)");
    cr_expect(strstr(diagnosis.findings[0].cure, "contiguous"));
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, without_counters_a_small_grid_is_still_found_and_the_lack_is_told)
{
    struct kernel_record kernel = kernel_at(0, 0);
    kernel.grid[0] = 33;
    struct capture capture = capture_of(&kernel);
    capture.no_counters = "the driver keeps them for administrators";
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect(strstr(diagnosis.remarks.items[0], capture.no_counters));
    cr_expect_float_eq(saving_of(capture, CAUSE_PARTIAL_WAVE), 0.75, 0.005);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, a_kernel_that_may_be_waiting_is_promised_nothing_for_its_grid)
{
    struct kernel_record kernel = kernel_at(0, 0);
    kernel.grid[0] = 1;
    kernel.uncounted = "it may share memory with the host while it runs";
    cr_expect_eq(saving_of(capture_of(&kernel), CAUSE_PARTIAL_WAVE), 0);
}

Test(diagnose_rules, a_pageable_copy_saves_nothing_where_kernels_hide_it)
{
    struct kernel_record kernel = kernel_at(0.1, 1);
    /* Pinned, these take 0.1 s. */
    struct copy_record copy = {DIRECTION_UP,        .pageable = true, .count = 1,
                               .bytes = 4.542133e9, .total_s = 0.5,   .alone_s = 0.5};
    struct capture capture = capture_of(&kernel);
    capture.copies = &copy;
    capture.copy_count = 1;
    cr_expect_float_eq(saving_of(capture, CAUSE_PAGEABLE), 0.4, 0.001);
    copy.alone_s = 0;
    cr_expect_eq(saving_of(capture, CAUSE_PAGEABLE), 0);
}

Test(diagnose_rules, a_short_name_tells_the_instances_of_a_template_apart)
{
    static const char *const names[][2] = {
        {"step(float*)", "step"},
        {"void adjust<Gain>(float4*)", "adjust<Gain>"},
        {"void fold<std::vector<int, std::allocator<int> > >(int)", "fold"},
        {"void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float>, "
         "std::array<char*, 3ul> >(int)",
         "add (PyTorch)"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *name = kernel_short_name(&(struct kernel_record){.name = (char *)names[i][0]});
        cr_expect_str_eq(name, names[i][1]);
        free(name);
    }
}

Test(diagnose_rules, a_kernel_of_a_microsecond_is_neither_at_the_roof_nor_unexplained)
{
    struct kernel_record kernel = kernel_at(1e-5, 1e-5);
    kernel.median_s = estimate_exact(1e-6);
    kernel.counters[COUNTED_DURATION_NS] = 2000;
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect_eq(diagnosis.finding_count, 0);
    cr_expect_eq(diagnosis.at_roof_s + diagnosis.unexplained_s, 0);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, bytes_that_dram_could_not_have_moved_came_from_l2)
{
    struct kernel_record kernel = kernel_at(0.002, 1e-4);
    kernel.median_s = estimate_exact(10e-6);
    kernel.counters[COUNTED_DURATION_NS] = 22000;
    kernel.grid[0] = 1056;
    kernel.counters[COUNTED_L2_SECTORS] = 2 * kernel.counters[COUNTED_LOAD_SECTORS];
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect_eq(diagnosis.ceilings[0].resource, RESOURCE_L2);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, an_upload_of_the_last_download_is_kept_on_the_card_and_not_overlapped)
{
    struct kernel_record kernel = kernel_at(0.1, 1);
    struct copy_record copies[] = {
        {DIRECTION_UP, .history = HISTORY_RETURNED, .count = 6, .bytes = 6e9, .after_kernel = 6,
         .total_s = 0.15, .alone_s = 0.15},
        {DIRECTION_UP, .count = 4, .bytes = 4e9, .after_kernel = 4, .total_s = 0.1, .alone_s = 0.1},
        {DIRECTION_DOWN, .count = 10, .bytes = 10e9, .after_kernel = 10, .total_s = 0.25,
         .alone_s = 0.25}};
    struct capture capture = capture_of(&kernel);
    capture.copies = copies;
    capture.copy_count = COUNT_OF(copies);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_assert_eq(diagnosis.findings[0].cause, CAUSE_ROUND_TRIPS);
    cr_expect(strstr(diagnosis.findings[0].cure, "leave the data on the card"));
    cr_expect_float_eq(diagnosis.findings[0].saving_s.value, 0.3, 1e-9);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, an_sm_has_four_tensor_cores)
{
    struct kernel_record kernel = kernel_at(0.1, 0.1);
    kernel.counters[COUNTED_TENSOR_CYCLES] = 2 * kernel.counters[COUNTED_ELAPSED_CYCLES];
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect_eq(diagnosis.ceilings[0].resource, RESOURCE_TENSOR);
    cr_expect_float_eq(diagnosis.ceilings[0].share, 0.5, 0.001);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, a_geforce_whose_tensor_cores_are_half_busy_is_at_its_roof)
{
    struct kernel_record kernel = kernel_at(0.1, 0.1);
    kernel.counters[COUNTED_TENSOR_CYCLES] = 1.9 * kernel.counters[COUNTED_ELAPSED_CYCLES];
    struct capture capture = capture_of(&kernel);
    capture.card.name = "NVIDIA GeForce RTX 4090";
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect_float_eq(diagnosis.ceilings[0].share, 0.95, 0.001);
    cr_expect(diagnosis.at_roof_s == 1 && diagnosis.unexplained_s == 0);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, without_counters_of_dram_waste_is_found_and_no_roof_is_claimed)
{
    struct kernel_record kernel = kernel_at(1, 0.01);
    double *count = kernel.counters;
    count[COUNTED_L2_WRITE_SECTORS] = count[COUNTED_STORE_SECTORS];
    count[COUNTED_L2_SECTORS] = 2 * count[COUNTED_STORE_SECTORS];
    count[COUNTED_DRAM_READ_BYTES] = count[COUNTED_DRAM_WRITE_BYTES] = NO_VALUE;
    const struct capture capture = capture_of(&kernel);
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_expect(diagnosis.finding_count == 0 && diagnosis.at_roof_s == 0 &&
              diagnosis.unexplained_s == 0);
    cr_expect(strstr(diagnosis.remarks.items[0], "DRAM's bytes were not counted"));
    diagnosis_free(&diagnosis);
    waste_sectors(&kernel, 4);
    cr_expect_float_eq(saving_of(capture, CAUSE_COALESCING), 0.75, 0.02);
}

Test(diagnose_rules, a_partial_wave_leaves_out_the_shapes_that_fill_the_card)
{
    struct kernel_record kernels[] = {kernel_at(0.1, 0.1), kernel_at(0.1, 0.1)};
    kernels[0].grid[0] = 8 * 132;
    kernels[0].counters[COUNTED_ACTIVE_CYCLES] *= 0.8;
    kernels[1].grid[0] = 33;
    kernels[1].counters[COUNTED_ACTIVE_CYCLES] /= 4;
    kernels[1].total_s = kernels[1].alone_s = 0.25;
    struct capture capture = capture_of(kernels);
    capture.kernel_count = 2;
    struct diagnosis diagnosis = diagnose(&capture, loaded(H100), NULL);
    cr_assert(diagnosis.finding_count == 1 && diagnosis.findings[0].cause == CAUSE_PARTIAL_WAVE);
    cr_expect_str_eq(diagnosis.findings[0].evidence, "33 blocks for 132 SMs");
    cr_expect_eq(diagnosis.findings[0].time_s, 0.25);
    diagnosis_free(&diagnosis);
}

Test(diagnose_rules, residency_names_its_limit)
{
    struct kernel_record kernel = kernel_at(0, 0);
    cr_expect_eq(residency_of(&kernel, &card).limit, LIMIT_NONE);
    kernel.block[0] = 32;
    cr_expect(residency_of(&kernel, &card).limit == LIMIT_BLOCK_SIZE &&
              residency_of(&kernel, &card).warps == 32);
    kernel.block[0] = 128;
    kernel.registers = 168;
    cr_expect(residency_of(&kernel, &card).limit == LIMIT_REGISTERS &&
              residency_of(&kernel, &card).warps == 12);
    kernel.dynamic_shared_bytes = 100 << 10;
    cr_expect(residency_of(&kernel, &card).limit == LIMIT_SHARED_MEMORY &&
              residency_of(&kernel, &card).warps == 8);
}

Test(diagnose_rules, another_card_changes_only_the_time_of_what_differs)
{
    struct kernel_record streaming = kernel_at(1, 0.01), computing = kernel_at(0.01, 1);
    const struct capture captures[] = {capture_of(&streaming), capture_of(&computing)};
    const double expected_s[] = {3070.0 / 4291, 1};
    for (size_t i = 0; i < COUNT_OF(captures); i++) {
        struct diagnosis diagnosis = diagnose(&captures[i], loaded(H100), loaded(H200));
        cr_expect_float_eq(diagnosis.elsewhere_s.value, expected_s[i], 0.005);
        diagnosis_free(&diagnosis);
    }
}

Test(diagnose_rules, whatever_the_counters_a_saving_lies_in_its_range_and_within_the_time)
{
    struct random random = {11};
    const struct run *prices = loaded(H100);
    for (size_t trial = 0; trial < 2000; trial++) {
        struct kernel_record kernel = kernel_at(random_unit(&random), random_unit(&random));
        kernel.grid[0] = (double)(1 + random_below(&random, 2000));
        kernel.registers = (double)(16 + random_below(&random, 240));
        for (enum kernel_counter counter = COUNTED_ELAPSED_CYCLES; counter < KERNEL_COUNTER_COUNT;
             counter++) {
            const size_t choice = random_below(&random, 8);
            const double most =
                counter >= COUNTED_BARRIER_STALL_PCT ? 100 : pow(10, 10 * random_unit(&random));
            kernel.counters[counter] = choice == 0   ? NO_VALUE
                                       : choice == 1 ? 0
                                       : choice < 5  ? most * random_unit(&random)
                                                     : kernel.counters[counter];
        }
        const struct capture capture = capture_of(&kernel);
        struct diagnosis diagnosis = diagnose(&capture, prices, NULL);
        for (size_t i = 0; i < diagnosis_priced(&diagnosis); i++) {
            const struct finding *finding = &diagnosis.findings[i];
            const struct estimate saving = finding->saving_s;
            cr_assert(saving.low >= 0 && saving.low <= saving.value &&
                          saving.value <= saving.high && saving.high <= 1,
                      "trial %zu: %g %g %g", trial, saving.low, saving.value, saving.high);
            cr_assert(!strstr(finding->evidence, "nan") && !strstr(finding->evidence, "inf"), "%s",
                      finding->evidence);
            cr_assert_leq(diagnosis.cured_s.value, 1 - saving.value + 1e-3, "trial %zu", trial);
        }
        diagnosis_free(&diagnosis);
    }
}

enum { GRAPH_KERNELS = 1000 };

/* One launch of a graph, whose kernels take 2 us each. The host then works, and waits. */
struct graph_program {
    struct kernel_record kernel;
    struct kernel_use use;
    struct site site;
    struct scheduled items[GRAPH_KERNELS + 1];
    struct capture capture;
};

static struct graph_program *graph_program(double host_s)
{
    static struct graph_program program;
    const double kernels_s = 2e-6 * (GRAPH_KERNELS + 1);
    program.kernel = kernel_at(0.01, 0.01);
    program.kernel.launches = program.kernel.graph_launches = GRAPH_KERNELS + 1;
    program.kernel.total_s = program.kernel.alone_s = kernels_s;
    program.kernel.median_s = estimate_exact(2e-6);
    program.site = (struct site){SITE_KERNEL, .caller = "", .in_graph = true};
    for (size_t i = 0; i <= GRAPH_KERNELS; i++)
        program.items[i] = (struct scheduled){0, NO_INDEX, NO_INDEX, .card_s = 2e-6};
    program.items[GRAPH_KERNELS].before_wait_s = host_s;
    program.capture = capture_of(&program.kernel);
    program.capture.program_s = fmax(kernels_s, host_s);
    program.capture.seconds[ACCOUNT_KERNELS] = kernels_s;
    program.use = (struct kernel_use){0, program.kernel.launches, kernels_s};
    program.capture.uses = &program.use;
    program.capture.use_count = 1;
    program.capture.recording =
        (struct recording){&program.kernel, &program.site, .shape_count = 1, .site_count = 1};
    program.capture.schedule = (struct schedule){program.items, COUNT_OF(program.items)};
    return &program;
}

static double dependent_saving_s(const struct graph_program *program, const struct run *prices)
{
    struct diagnosis diagnosis = diagnose(&program->capture, prices, NULL);
    const bool is_found = diagnosis_priced(&diagnosis) > 0 &&
                          strstr(diagnosis.findings[0].cure, "ProgrammaticStreamSerialization");
    const double saving_s = is_found ? diagnosis.findings[0].saving_s.value : 0;
    diagnosis_free(&diagnosis);
    return saving_s;
}

Test(diagnose_rules, a_dependent_launch_is_priced_for_each_kernel_of_a_graph_that_can_take_it)
{
    const char *newer = copied(source_path("tests/data/captures/coalescing-slow"), "newer");
    edit_file(newer, "summary.csv", "\nlaunch,launch_wait_us,",
              "\nlaunch,launch_dependent_graph_us,0.6,,,us,,,,,,,,,,,,\nlaunch,launch_wait_us,");
    const struct run *prices = loaded(newer);
    const double each_s = rates_of(prices).graph_launch_s - 0.6e-6;
    cr_expect_float_eq(dependent_saving_s(graph_program(0), prices) / each_s, GRAPH_KERNELS, 5);
    cr_expect_eq(dependent_saving_s(graph_program(2.1e-3), prices), 0, "the host is the limit");

    struct graph_program *program = graph_program(0);
    program->capture.program_s *= 2;
    cr_expect_float_eq(dependent_saving_s(program, prices) / each_s, GRAPH_KERNELS, 5,
                       "idle time adds no kernels");
    graph_program(0)->kernel.alone_s /= 2;
    cr_expect_eq(dependent_saving_s(program, prices), 0, "they overlap already");
    graph_program(0)->kernel.name = "void cub::DeviceScanKernel<float>(float*)";
    cr_expect_eq(dependent_saving_s(program, prices), 0, "they are a library's");
    graph_program(0)->capture.card.architecture = 89;
    cr_expect_eq(dependent_saving_s(program, prices), 0, "the card is too old");
}

Test(diagnose_rules, older_prices_say_that_they_cannot_judge_a_dependent_launch)
{
    for (size_t in_graph = 0; in_graph < 2; in_graph++) {
        struct graph_program *program = graph_program(0);
        program->site.in_graph = in_graph;
        cr_expect_eq(dependent_saving_s(program, loaded(H100)), 0);
        struct diagnosis diagnosis = diagnose(&program->capture, loaded(H100), NULL);
        size_t told = 0;
        for (size_t i = 0; i < diagnosis.remarks.count; i++)
            told += strstr(diagnosis.remarks.items[i], "lack launch_dependent_graph_us") != NULL;
        cr_expect_eq(told, in_graph);
        diagnosis_free(&diagnosis);
    }
}
