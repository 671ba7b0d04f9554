/* The fake's new programs. The nth takes n times as long as the first. */

#include "harness/suite/gpu/new_program.h"
#include "tests/support/fake/internal.h"

bool gpu_start_program(uint32_t seed, struct program_start *start, struct error *error)
{
    static const double first_us[START_STAGES] = {10e3, 100e3, 100, 10};
    if (fake.exclusive)
        return fail_as(error, ERROR_NO_ROOM, "the fake admits one program");
    fake.programs_started++;
    for (size_t stage = 0; stage < START_STAGES; stage++) {
        start->stage_us[stage] = first_us[stage] * (double)fake.programs_started;
        fake.now_us += start->stage_us[stage];
    }
    for (size_t i = 0; i < START_WORDS; i++)
        start->words[i] = pattern_word(seed, i);
    return fake_alive(error);
}

bool gpu_act_as_new_program(int argc, char **argv)
{
    (void)argc, (void)argv;
    return false;
}

double gpu_own_driver_start_us(void)
{
    return 90e3;
}
