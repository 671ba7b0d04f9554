#include "harness/core/base/units.h"
#include "tests/suite/one_trial.h"

TestSuite(loans, .init = open_fake, .fini = close_fake);

static enum lender lender;
static size_t bytes = MIB;

static void borrow_and_give_back(struct trial *trial, const void *context)
{
    (void)context;
    trial_borrow(trial, lender, bytes);
    cr_assert_eq(lender_pins(lender) ? fake.pinned_bytes : fake.device_bytes, bytes);
    trial_give_back(trial);
}

static void measure_loans(struct trial *trial, struct point point)
{
    (void)point;
    trial_measure(trial, &(struct measurement){.timer = TIMER_HOST,
                                               .work = borrow_and_give_back,
                                               .verify = accept_anything});
}

static void end_with_a_loan(struct trial *trial, struct point point)
{
    (void)point;
    trial_borrow(trial, lender, bytes);
    trial_skip(trial, "in the middle");
}

Test(loans, nothing_stays_allocated_however_the_point_ends)
{
    for (lender = LENDER_MALLOC; lender <= LENDER_HOST_REGISTER; lender++) {
        EXPECT_END(one_trial(UNIT_US, measure_loans), OUTCOME_DONE, "");
        cr_expect(fake.device_bytes == 0 && fake.pinned_bytes == 0, "lender %d", lender);
        EXPECT_END(one_trial(UNIT_US, end_with_a_loan), OUTCOME_SKIPPED, "in the middle");
        cr_expect(fake.device_bytes == 0 && fake.pinned_bytes == 0, "lender %d", lender);
    }
}

static size_t allocations_by(enum lender chosen, size_t *samples)
{
    lender = chosen;
    const size_t before = fake.device_allocations;
    *samples = one_trial(UNIT_US, measure_loans).row.samples;
    return fake.device_allocations - before;
}

Test(loans, every_run_allocates_afresh_unless_a_pool_keeps_the_memory)
{
    size_t samples = 0;
    allocations_by(LENDER_MALLOC, &samples);
    const size_t by_malloc = allocations_by(LENDER_MALLOC, &samples);
    cr_expect_eq(by_malloc, samples + 1);
    cr_expect_eq(allocations_by(LENDER_POOL, &samples), 1);
}

static void note_unwiped_bytes(struct trial *trial, struct point point)
{
    (void)point;
    trial_skip(trial, "%s", trial->buffers->released_bytes >= bytes ? "wiping" : "clean");
}

Test(loans, the_next_point_knows_of_memory_that_the_driver_must_wipe)
{
    for (lender = LENDER_MALLOC; lender <= LENDER_HOST_REGISTER; lender++) {
        one_trial(UNIT_US, measure_loans);
        EXPECT_END(one_trial(UNIT_US, note_unwiped_bytes), OUTCOME_SKIPPED,
                   lender_pins(lender) ? "clean" : "wiping");
    }
}

Test(loans, a_loan_that_does_not_fit_skips_the_point)
{
    bytes = (size_t)1 << 50;
    EXPECT_END(one_trial(UNIT_US, measure_loans), OUTCOME_SKIPPED, "out of memory");
    lender = LENDER_HOST_ALLOC;
    EXPECT_END(one_trial(UNIT_US, measure_loans), OUTCOME_SKIPPED, "a quarter of the host's");
}

static void borrow_twice(struct trial *trial, struct point point)
{
    trial_borrow(trial, lender, bytes);
    end_with_a_loan(trial, point);
}

Test(loans, a_second_loan_fails_the_point_and_the_first_goes_back)
{
    EXPECT_END(one_trial(UNIT_US, borrow_twice), OUTCOME_FAILED, "one loan at a time");
    cr_expect_eq(fake.device_bytes, 0);
}
