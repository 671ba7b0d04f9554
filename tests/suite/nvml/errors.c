/* The real harness/suite/gpu, over a stand-in for NVML. */

#include "harness/suite/gpu/gpu.h"
#include "tests/suite/nvml/stand_in.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

enum { NOT_SUPPORTED = 3, TIMEOUT = 10, GPU_IS_LOST = 15 };

static void expect_figures(const char *uuid, struct error_state expected)
{
    struct card card = {0};
    snprintf(card.uuid, sizeof card.uuid, "%s", uuid);
    sensors_open(&card);
    const struct error_state state = sensors_errors();
    for (enum error_figure figure = 0; figure < ERROR_FIGURE_COUNT; figure++)
        cr_expect(state.figures[figure] == expected.figures[figure] ||
                      (isnan(state.figures[figure]) && isnan(expected.figures[figure])),
                  "%s is %g", error_figure_key(figure, MOMENT_BEFORE), state.figures[figure]);
    sensors_close();
}

Test(nvml, a_card_tells_what_it_has_and_the_rest_is_unknown)
{
    expect_figures("GPU-1", (struct error_state){{5e9, 2, 7, 1, 0, NAN, NAN, 4, 18, 17, 16}});
    stand_in.is_old = true;
    expect_figures("GPU-1",
                   (struct error_state){{5e9, 2, NAN, NAN, NAN, 11, NAN, 4, NAN, NAN, NAN}});
    expect_figures("", error_state_unknown());
}

Test(nvml, energy_is_in_joules_or_unknown)
{
    sensors_open(&(struct card){.uuid = "GPU-1"});
    cr_expect_eq(sensors_energy_j(), 6000000.5);
    stand_in.is_old = true;
    cr_expect(isnan(sensors_energy_j()));
    sensors_close();
}

static struct xids xids_of(struct stand_in planted)
{
    stand_in = planted;
    sensors_open(&(struct card){.uuid = "GPU-1"});
    sensors_start_xid_watch();
    const struct xids xids = sensors_end_xid_watch();
    sensors_close();
    cr_expect_eq(stand_in.open_sets, 0);
    return xids;
}

Test(nvml, no_xid_is_known_only_if_the_watch_worked)
{
    const struct xids none = xids_of((struct stand_in){.after_events = TIMEOUT});
    cr_expect(none.known && none.count == 0);
    cr_expect(!xids_of((struct stand_in){.after_events = GPU_IS_LOST}).known);
    cr_expect(
        !xids_of((struct stand_in){.registering = NOT_SUPPORTED, .after_events = TIMEOUT}).known);
    const struct xids some =
        xids_of((struct stand_in){.xids = {48, 48, 79}, .after_events = GPU_IS_LOST});
    cr_expect(some.known && some.count == 2 && some.numbers[0] == 48 && some.numbers[1] == 79);
}
