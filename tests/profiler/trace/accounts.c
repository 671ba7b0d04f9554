#include "harness/core/base/random.h"
#include "harness/core/base/text.h"
#include "harness/profiler/trace/kernel_list.h"
#include "harness/profiler/trace/timeline.h"
#include "tests/profiler/trace/events.h"

#include <stdlib.h>

Test(accounts, time_runs_from_the_first_work_to_the_last)
{
    struct capture capture = RECORD(call(CALL_ALLOCATE, 0, 400), kernel(1, 500, 600),
                                    kernel(1, 602, 702), call(CALL_FREE, 800, 5000));
    EXPECT_US(capture.startup_s, 500);
    EXPECT_US(capture.program_s, 202);
    EXPECT_US(capture.seconds[ACCOUNT_KERNELS], 200);
    EXPECT_US(capture.seconds[ACCOUNT_LAUNCHES], 2);
    cr_expect_eq(capture.kernels[0].launches, 2);
    capture_free(&capture);
}

Test(accounts, a_gap_belongs_to_what_the_host_did_in_it)
{
    struct event queued = kernel(1, 4000, 4100);
    queued.queued_ns = at(3010);
    struct capture capture =
        RECORD(kernel(1, 0, 100), kernel(1, 1100, 1200), call(CALL_FREE, 1150, 1500),
               kernel(1, 1500, 1600), kernel(2, 3000, 3100), queued);
    EXPECT_US(capture.seconds[ACCOUNT_HOST], 1000);
    EXPECT_US(capture.seconds[ACCOUNT_ALLOCATION], 300);
    EXPECT_US(capture.seconds[ACCOUNT_SETUP], 1400);
    EXPECT_US(capture.seconds[ACCOUNT_UNEXPLAINED], 900);
    EXPECT_US(capture.kernels[0].host_before_s, 1000);
    capture_free(&capture);
}

Test(accounts, only_time_alone_is_a_kernels_or_a_copys_own)
{
    struct capture capture =
        RECORD(copy(DIRECTION_UP, 1 << 20, 0, 300), kernel(1, 100, 700), kernel(2, 500, 800));
    EXPECT_US(capture.program_s, 800);
    EXPECT_US(capture.copies[0].alone_s, 100);
    EXPECT_US(capture.kernels[0].alone_s, 200);
    EXPECT_US(capture.kernels[0].among_kernels_s, 100);
    EXPECT_US(capture.kernels[1].alone_s, 100);
    capture_free(&capture);
}

Test(accounts, the_staging_of_a_copy_is_the_copys_time)
{
    struct capture capture =
        RECORD(kernel(1, 0, 100), call(CALL_COPY, 100, 900), copy(DIRECTION_UP, 1 << 20, 700, 900));
    EXPECT_US(capture.seconds[ACCOUNT_COPIES], 800);
    EXPECT_US(capture.copies[0].idle_s, 600);
    cr_expect_eq(capture.copies[0].after_kernel, 1);
    capture_free(&capture);
}

Test(accounts, what_tracing_adds_to_a_copy_is_not_the_programs_time)
{
    struct capture capture = RECORD(copy(DIRECTION_UP, 16, 0, 1), copy(DIRECTION_UP, 16, 11, 12));
    EXPECT_US(capture.copies[0].idle_s, 9);
    EXPECT_US(capture.program_s, 11);
    capture_free(&capture);
}

Test(accounts, a_counted_launch_and_its_pause_give_way_to_an_ordinary_launch)
{
    struct event counted = kernel(1, 5000, 9000);
    counted.kernel.was_counted = true;
    const struct event pause = {.kind = EVENT_PAUSE,
                                .start_ns = at(10),
                                .end_ns = at(50000),
                                .pause = {shape_of(1), at(1000), 1200000}};
    /* The host's 1500 us would have been hidden behind the two launches. */
    struct capture capture = RECORD(kernel(1, 0, 1000), pause, counted, kernel(1, 51500, 52500));
    EXPECT_US(capture.program_s, 3000);
    EXPECT_US(capture.kernels[0].total_s, 3000);
    cr_expect_eq(capture.kernels[0].launches, 3);
    capture_free(&capture);
}

Test(accounts, time_between_two_ranges_is_left_out)
{
    struct event second = kernel(1, 9000, 9100);
    second.opens_range = true;
    struct capture capture = RECORD(kernel(1, 0, 100), second);
    EXPECT_US(capture.program_s, 200);
    capture_free(&capture);
}

Test(accounts, a_launch_without_a_record_is_counted_as_lost)
{
    struct event launch = call(CALL_LAUNCH, 0, 5), unfinished = kernel(1, 200, 0);
    launch.call.queued_kernel = true;
    unfinished.end_ns = 0;
    struct capture capture = RECORD(launch, launch, kernel(1, 10, 110), unfinished);
    cr_expect_eq(capture.lost_kernels, 1);
    EXPECT_US(capture.program_s, 100);
    capture_free(&capture);
}

/* Twenty launches, of which every fourth takes `odd_us` and the others 100. */
static bool keeps_counters(bool passes_span_launches, double odd_us)
{
    double values[KERNEL_COUNTER_COUNT] = {[COUNTED_DURATION_NS] = 1e5, [COUNTED_INSTRUCTIONS] = 1};
    struct capture capture = {0};
    struct recorder *recorder = recorder_open(&capture, at(0));
    for (unsigned i = 0; i < 20; i++) {
        const struct event launch = kernel(1, 1000 * i, 1000 * i + (i % 4 ? 100 : odd_us));
        recorder_take(recorder, &launch, NULL);
    }
    recorder_take(
        recorder,
        &(struct event){.kind = EVENT_COUNTERS,
                        .extra_bytes = sizeof values,
                        .counters = {shape_of(1), .passes_span_launches = passes_span_launches}},
        values);
    recorder_close(recorder, &(struct card){0});
    const bool is_counted = kernel_is_counted(&capture.kernels[0]);
    capture_free(&capture);
    return is_counted;
}

Test(accounts, passes_from_launches_of_unlike_length_are_not_put_together)
{
    cr_expect(keeps_counters(true, 110));
    cr_expect(!keeps_counters(true, 30));
    cr_expect(keeps_counters(false, 30));
}

Test(accounts, events_in_any_order_account_for_all_the_time)
{
    enum { COUNT = 2000 };
    struct random random = {7};
    struct event *events = calloc(COUNT, sizeof *events);
    uint64_t first_ns = UINT64_MAX, last_ns = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const double start = 1e5 * random_unit(&random),
                     end = start + 1 + 80 * random_unit(&random);
        events[i] = i % 3 ? kernel(1 + i % 5, start, end)
                          : copy(i % 2 ? DIRECTION_ON_CARD : DIRECTION_FILL, i, start, end);
        first_ns = events[i].start_ns < first_ns ? events[i].start_ns : first_ns;
        last_ns = events[i].end_ns > last_ns ? events[i].end_ns : last_ns;
    }
    struct capture capture = record(events, COUNT);
    double accounts_s = 0;
    for (enum account account = 0; account < ACCOUNT_COUNT; account++)
        accounts_s += capture.seconds[account];
    EXPECT_US(capture.program_s, (double)(last_ns - first_ns) / 1000);
    EXPECT_US(accounts_s, (double)(last_ns - first_ns) / 1000);
    cr_expect_leq(capture.slice_count, MOST_SLICES);
    capture_free(&capture);
    free(events);
}

Test(accounts, endless_launches_shapes_and_names_take_bounded_room_and_lose_no_time)
{
    enum { LAUNCHES = 400000 };
    struct capture capture = {0};
    struct recorder *recorder = recorder_open(&capture, at(0));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        struct event event = kernel(1 + i % (2 * MOST_NAMES), 10.0 * i, 10.0 * i + 10);
        event.kernel.shape.grid[0] = 1 + i;
        recorder_take(recorder, &event, NULL);
    }
    recorder_close(recorder, &(struct card){0});
    double launches = 0;
    for (size_t i = 0; i < capture.kernel_count; i++)
        launches += capture.kernels[i].launches;
    cr_expect_eq(launches, LAUNCHES);
    cr_expect_leq(capture.kernel_count, MOST_SHAPES + MOST_NAMES + 1);
    cr_expect_str_eq(capture.kernels[0].name, "(other kernels)");
    cr_expect_float_eq(capture.totals.kernels_s, LAUNCHES * 10e-6, 1e-6);
    capture_free(&capture);
}

Test(accounts, a_name_that_is_no_utf8_is_made_so)
{
    struct capture capture = {0};
    struct recorder *recorder = recorder_open(&capture, at(0));
    const struct event run = kernel(1, 0, 10);
    recorder_take(
        recorder,
        &(struct event){.kind = EVENT_NAME, .extra_bytes = 5, .kernel.shape.name_hash = 1},
        "a\xff\xc3\xa9z and more");
    recorder_take(recorder, &run, NULL);
    recorder_close(recorder, &(struct card){0});
    cr_expect_str_eq(capture.kernels[0].name, "a?\xc3\xa9z");
    capture_free(&capture);
}
