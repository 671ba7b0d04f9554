#include "harness/core/base/random.h"
#include "harness/core/base/text.h"
#include "harness/profiler/capture/timeline.h"
#include "harness/profiler/trace/shape_list.h"
#include "tests/profiler/trace/events.h"

#include <stdlib.h>

Test(accounts, time_runs_from_the_first_work_to_the_last)
{
    struct capture capture = RECORD(call(CALL_ALLOCATE, 0, 400), kernel(1, 500, 600),
                                    kernel(1, 602, 702), call(CALL_FREE, 800, 5000));
    EXPECT_US(capture.startup_s, 501);
    EXPECT_US(capture.program_s, 202);
    EXPECT_US(capture.seconds[ACCOUNT_KERNELS], 200);
    EXPECT_US(capture.seconds[ACCOUNT_LAUNCHES], 2);
    cr_expect_eq(capture.kernels[0].launches, 2);
    capture_free(&capture);
}

Test(accounts, a_gap_belongs_to_what_the_host_did_in_it)
{
    struct message queued = kernel(1, 4000, 4100);
    queued.queued_ns = at(3010);
    struct capture capture =
        RECORD(kernel(1, 0, 100), kernel(1, 1100, 1200), call(CALL_FREE, 1150, 1500),
               kernel(1, 1500, 1600), kernel(2, 3000, 3100), queued);
    EXPECT_US(capture.seconds[ACCOUNT_HOST], 1000);
    EXPECT_US(capture.seconds[ACCOUNT_ALLOCATION] + capture.tracing_s, 300);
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
    /* Less what tracing adds to a call. */
    EXPECT_US(capture.seconds[ACCOUNT_COPIES], 799);
    EXPECT_US(capture.copies[0].idle_s, 599);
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
    struct message counted = kernel(1, 1000, 2200);
    counted.kernel.was_counted = true;
    /* The host's 1500 us would have been hidden behind the two launches, all but the least gap. */
    struct capture capture =
        RECORD(kernel(1, 0, 1000), held(10, 50000), counted, kernel(1, 51500, 52500));
    EXPECT_US(capture.program_s, 3001);
    EXPECT_US(capture.kernels[0].total_s, 3000);
    cr_expect_eq(capture.kernels[0].launches, 3);
    capture_free(&capture);
}

Test(accounts, time_between_two_ranges_is_left_out)
{
    struct message second = kernel(1, 9000, 9100);
    second.opens_range = true;
    struct capture capture = RECORD(kernel(1, 0, 100), second);
    EXPECT_US(capture.program_s, 200);
    capture_free(&capture);
}

Test(accounts, a_launch_without_a_record_is_counted_as_lost)
{
    struct message launch = call(CALL_LAUNCH, 0, 5), unfinished = kernel(1, 200, 0);
    launch.call.queued_kernel = true;
    unfinished.end_ns = 0;
    struct capture capture = RECORD(launch, launch, kernel(1, 10, 110), unfinished);
    cr_expect_eq(capture.lost_kernels, 1);
    EXPECT_US(capture.program_s, 100);
    capture_free(&capture);
}

/* Twenty launches, of which every fourth follows k2 and takes `odd_us`, and the others 100. */
static bool keeps_counters(bool passes_span_launches, uint64_t after, double odd_us, bool has_k2)
{
    const struct counter_facts facts = {{[COUNTED_DURATION_NS] = 1e5, [COUNTED_INSTRUCTIONS] = 1},
                                        .passes_span_launches = passes_span_launches,
                                        .after = shape_hash(shape_of(after))};
    struct capture capture;
    struct recorder *recorder = begin_recording(&capture);
    for (unsigned i = 0; i < 20; i++) {
        if (has_k2 && i % 4 == 0)
            put(recorder, kernel(2, 1000 * i, 1000 * i + 1));
        put(recorder, kernel(1, 1000 * i + 2, 1000 * i + 2 + (i % 4 ? 100 : odd_us)));
    }
    PUT_FACTS(recorder, 0, MESSAGE_COUNTERS, shape_hash(shape_of(1)), facts);
    end_recording(recorder, &capture);
    const bool is_counted = kernel_is_counted(&capture.kernels[0]);
    capture_free(&capture);
    return is_counted;
}

Test(accounts, passes_from_launches_of_unlike_length_are_not_put_together)
{
    cr_expect(keeps_counters(true, 1, 110, false));
    cr_expect(!keeps_counters(true, 1, 30, false));
    cr_expect(keeps_counters(false, 1, 30, false));
    cr_expect(keeps_counters(true, 1, 30, true));
    cr_expect(keeps_counters(true, 2, 30, true));
}

/* A hundred launches, whose calls take `call_us` and come every 10 us. Then the host works for 300
 * us, after a wait or without one. */
static struct capture launch_and_work(double call_us, double kernel_us, bool waits)
{
    struct capture capture;
    struct recorder *recorder = begin_recording(&capture);
    double free_us = 0;
    for (unsigned i = 0; i < 100; i++) {
        struct message launch = call(CALL_LAUNCH, 10 * i, 10 * i + call_us);
        launch.call.own_ns = 500;
        put(recorder, launch);
        const double start = fmax(free_us, 10 * i + call_us);
        put(recorder, kernel(1, start, free_us = start + kernel_us));
    }
    if (waits)
        put(recorder, call(CALL_WAIT, 999, free_us));
    put(recorder, kernel(1, free_us + 300, free_us + 300 + kernel_us));
    end_recording(recorder, &capture);
    return capture;
}

Test(accounts, the_price_of_tracing_follows_the_hosts_own_calls)
{
    struct capture fast = launch_and_work(4, 2, true), slow = launch_and_work(8, 2, true);
    EXPECT_NEAR_US(fast.tracing_s, 99 * (0.5 + 0.4 * 4), 3);
    EXPECT_NEAR_US(slow.tracing_s, 99 * (0.5 + 0.4 * 8), 5);
    capture_free(&fast);
    capture_free(&slow);
}

Test(accounts, tracing_that_a_busy_card_hid_shortens_the_next_gap_unless_the_host_waits)
{
    struct capture ahead = launch_and_work(5, 50, false), waiting = launch_and_work(5, 50, true);
    EXPECT_NEAR_US(ahead.seconds[ACCOUNT_HOST], 300 - 99 * 2.5, 2);
    EXPECT_NEAR_US(waiting.seconds[ACCOUNT_HOST], 300, 0.5);
    capture_free(&ahead);
    capture_free(&waiting);
}

/* Ten pieces of work of 200 us. The calls that launch the last nine take 300. */
static double idle_us_after_slow_calls(bool of_graphs)
{
    struct capture capture;
    struct recorder *recorder = begin_recording(&capture);
    put(recorder, kernel(1, 100, 300));
    for (unsigned i = 1; i < 10; i++) {
        struct message launch = call(CALL_LAUNCH, 300 * i, 300 * i + 299);
        launch.in_graph = of_graphs;
        put(recorder, launch);
        put(recorder, kernel(1, 300 * i + 10, 300 * i + 210));
    }
    end_recording(recorder, &capture);
    const double idle_us = 1e6 * capture.program_s - 10 * 200;
    capture_free(&capture);
    return idle_us;
}

Test(accounts, a_slow_launch_of_a_graph_is_the_price_of_tracing_its_nodes)
{
    cr_expect_lt(idle_us_after_slow_calls(true), 9 * 5);
    cr_expect_gt(idle_us_after_slow_calls(false), 8 * 90);
}

Test(accounts, no_lead_hides_the_round_trip_of_a_wait)
{
    struct message launch = call(CALL_LAUNCH, 102, 130);
    launch.in_graph = true;
    struct capture capture = RECORD(kernel(1, 0, 50), call(CALL_WAIT, 1, 101), kernel(1, 50, 100),
                                    launch, kernel(1, 120, 220));
    EXPECT_US(capture.program_s, 200 + 5);
    capture_free(&capture);
}

Test(accounts, building_a_kernel_is_set_up_also_if_a_fill_comes_between)
{
    for (uint64_t name = 1; name <= 2; name++) {
        struct capture capture =
            RECORD(kernel(1, 0, 10), copy(DIRECTION_FILL, 64, 10, 11),
                   copy(DIRECTION_FILL, 64, 9011, 9012), kernel(name, 9012, 9022));
        EXPECT_US(capture.seconds[name == 2 ? ACCOUNT_SETUP : ACCOUNT_HOST], 9000);
        capture_free(&capture);
    }
}

Test(accounts, events_in_any_order_account_for_all_the_time)
{
    enum { COUNT = 2000 };
    struct random random = {7};
    struct message *events = calloc(COUNT, sizeof *events);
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

Test(accounts, endless_shapes_and_names_take_bounded_room_and_lose_no_time)
{
    enum { LAUNCHES = 100000 };
    struct capture capture;
    struct recorder *recorder = begin_recording(&capture);
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        const struct shape_facts facts = {{1 + i % (2 * MOST_NAMES), {1 + i}}};
        struct message launch = kernel(1, 10.0 * i, 10.0 * i + 10);
        launch.kernel.hash = shape_hash(facts.shape);
        PUT_FACTS(recorder, 0, MESSAGE_SHAPE, 0, facts);
        put(recorder, launch);
    }
    end_recording(recorder, &capture);
    double launches = 0;
    for (size_t i = 0; i < capture.kernel_count; i++)
        launches += capture.kernels[i].launches;
    cr_expect_eq(launches, LAUNCHES);
    cr_expect_leq(capture.kernel_count, MOST_SHAPES + MOST_NAMES + 1);
    cr_expect_str_eq(capture.kernels[0].name, "(other kernels)");
    cr_expect_float_eq(capture.totals.kernels_s, LAUNCHES * 10e-6, 1e-6);
    capture_free(&capture);
}

/* Steps of 1,000 launches, each followed by the host's work. Once, the host stalls for 3 s. */
Test(accounts, a_sample_of_a_long_program_gives_its_accounts)
{
    enum { STEPS = 2000, LAUNCHES = 1000 };
    struct capture capture;
    struct recorder *recorder = begin_recording(&capture);
    double now = 0;
    for (unsigned step = 0; step < STEPS; step++) {
        now += step == 0 ? 0 : step == STEPS / 2 ? 3e6 : 2000;
        for (unsigned i = 0; i < LAUNCHES; i++)
            put(recorder, kernel(i < 3 ? 2 + i : 1, now + 10 * i, now + 10 * i + 6));
        now += 10 * LAUNCHES;
    }
    end_recording(recorder, &capture);
    cr_expect_leq(capture.recording.event_count, MOST_EVENTS);
    cr_expect_gt(capture.skipped_share, 0.5);
    cr_expect_eq(capture.kernels[0].launches, STEPS * (LAUNCHES - 3));
    cr_expect_eq(capture.steps, STEPS);
    EXPECT_NEAR_US(capture.program_s, now, now / 1e4);
    EXPECT_NEAR_US(capture.seconds[ACCOUNT_KERNELS], STEPS * LAUNCHES * 6, now / 100);
    EXPECT_NEAR_US(capture.seconds[ACCOUNT_HOST], STEPS * 2000 + 3e6, now / 50);
    capture_free(&capture);
}

Test(accounts, a_name_that_is_no_utf8_is_made_so)
{
    struct capture capture;
    struct recorder *recorder = begin_recording(&capture);
    const struct shape_facts facts = {shape_of(10)};
    PUT_FACTS(recorder, 0, MESSAGE_SHAPE, 0, facts);
    put_text(recorder, (struct message){.kind = MESSAGE_NAME, .kernel.hash = 10}, "a\xff\xc3\xa9z");
    put(recorder, kernel(10, 0, 10));
    end_recording(recorder, &capture);
    cr_expect_str_eq(capture.kernels[0].name, "a?\xc3\xa9z");
    capture_free(&capture);
}
