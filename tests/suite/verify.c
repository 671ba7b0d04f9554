#include "tests/suite/one_trial.h"

TestSuite(verify, .init = open_fake, .fini = close_fake);

/* Far more than are compared one by one. */
enum { COUNT = 100000, MIDDLE = 54321 };

/* A kernel that writes half of each index, and what it does differently at one. */
static struct planted {
    enum element element;
    size_t width, pitch;
    bool on_host, as_second;
    double tolerance;
    size_t odd_index;
    bool odd_unwritten;
    double odd_value, odd_reference;
} planted;

static double reference(size_t index, const void *context)
{
    (void)context;
    if (index == planted.odd_index && planted.odd_reference != 0)
        return planted.odd_reference;
    return floor((double)index / 2);
}

static double write_output(const void *args)
{
    void *out = *(void *const *)args;
    for (size_t i = 0; i < COUNT; i++) {
        const bool odd = i == planted.odd_index;
        if ((odd && planted.odd_unwritten) || (planted.pitch && i % planted.pitch >= planted.width))
            continue;
        const double value = odd && planted.odd_value != 0 ? planted.odd_value : reference(i, NULL);
        if (planted.element == ELEMENT_U32)
            ((uint32_t *)out)[i] = (uint32_t)value;
        else if (planted.element == ELEMENT_F32)
            ((float *)out)[i] = (float)value;
        else
            ((double *)out)[i] = value;
    }
    return 10;
}

static void measure_planted(struct trial *trial, struct point point)
{
    (void)point;
    static const struct fake_kernel kernel = {write_output};
    const size_t bytes = COUNT * sizeof(double);
    void *out = planted.on_host ? trial_pinned(trial, bytes) : trial_buffer(trial, bytes);
    const size_t count = planted.pitch ? COUNT / planted.pitch * planted.width : COUNT;
    const struct check check = {.output = out,
                                .count = count,
                                .element = planted.element,
                                .reference = reference,
                                .context = NULL,
                                .tolerance = planted.tolerance,
                                .width = planted.width,
                                .pitch = planted.pitch};
    struct measurement measurement = {
        .launch = &(struct launch){.kernel = &kernel, .args = &out, .blocks = 1, .threads = 1},
        .verify = accept_anything};
    *(planted.as_second ? &measurement.second_check : &measurement.check) = check;
    trial_measure(trial, &measurement);
}

static struct one_trial with(struct planted wanted)
{
    planted = wanted;
    return one_trial(UNIT_US, measure_planted);
}

Test(verify, one_unwritten_element_is_found_though_the_last_point_left_it_right)
{
    for (enum element element = ELEMENT_U32; element <= ELEMENT_F64; element++) {
        EXPECT_END(with((struct planted){element}), OUTCOME_DONE, "");
        EXPECT_END(with((struct planted){element, .odd_index = MIDDLE, .odd_unwritten = true}),
                   OUTCOME_FAILED, "wrong result: element 54321");
    }
}

Test(verify, both_ends_are_always_compared_on_the_device_and_the_host)
{
    for (unsigned on_host = 0; on_host < 2; on_host++) {
        EXPECT_END(with((struct planted){.on_host = on_host}), OUTCOME_DONE, "");
        EXPECT_END(with((struct planted){.on_host = on_host, .odd_unwritten = true}),
                   OUTCOME_FAILED, "element 0 is 4294967295");
        EXPECT_END(
            with((struct planted){.on_host = on_host, .odd_index = COUNT - 1, .odd_value = 7}),
            OUTCOME_FAILED, "element 99999 is 7, and the CPU gives 49999");
    }
}

Test(verify, a_right_value_that_looks_like_poison_passes)
{
    EXPECT_END(with((struct planted){.odd_index = MIDDLE, .odd_reference = UINT32_MAX}),
               OUTCOME_DONE, "");
}

Test(verify, gaps_are_not_judged_and_what_lies_between_them_is)
{
    EXPECT_END(with((struct planted){ELEMENT_F64, 2, 5}), OUTCOME_DONE, "");
    EXPECT_END(
        with((struct planted){ELEMENT_F64, 2, 5, .odd_index = MIDDLE, .odd_unwritten = true}),
        OUTCOME_FAILED, "element 54321");
}

Test(verify, the_tolerance_is_relative_and_never_admits_nan)
{
    struct planted near = {ELEMENT_F32, .tolerance = 0.01, .odd_index = 200, .odd_value = 100.9};
    EXPECT_END(with(near), OUTCOME_DONE, "");
    near.odd_value = 101.1;
    EXPECT_END(with(near), OUTCOME_FAILED, "element 200");
    near.tolerance = HUGE_VAL;
    near.odd_value = NO_VALUE;
    EXPECT_END(with(near), OUTCOME_FAILED, "element 200");
}

Test(verify, a_second_check_counts_without_a_first)
{
    EXPECT_END(with((struct planted){.as_second = true, .odd_value = 7}), OUTCOME_FAILED,
               "element 0");
}

static void measure_unverified(struct trial *trial, struct point point)
{
    (void)point;
    trial_measure(trial, &(struct measurement){.work = accept_anything});
}

static void measure_nothing(struct trial *trial, struct point point)
{
    (void)trial, (void)point;
}

static void reject_afterwards(struct trial *trial, struct point point)
{
    (void)point;
    trial_measure(trial, &(struct measurement){.work = accept_anything, .verify = accept_anything});
    trial_reject(trial, "first");
    trial_reject(trial, "second");
}

Test(verify, a_point_is_ok_only_if_it_was_measured_verified_and_not_rejected)
{
    EXPECT_END(one_trial(UNIT_US, measure_unverified), OUTCOME_FAILED, "does not verify");
    EXPECT_END(one_trial(UNIT_US, measure_nothing), OUTCOME_FAILED, "measured nothing");
    EXPECT_END(one_trial(UNIT_US, reject_afterwards), OUTCOME_FAILED, "wrong result: first");
}
