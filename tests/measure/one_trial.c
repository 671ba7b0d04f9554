#include "tests/measure/one_trial.h"

struct sampling trial_sampling;

static struct rig rig;
static bool is_open;

void open_fake(void)
{
    fake_reset();
    trial_sampling = (struct sampling){0.005, 1};
}

void close_fake(void)
{
    if (is_open)
        rig_close(&rig);
    is_open = false;
}

void accept_anything(struct trial *trial, const void *context)
{
    (void)trial, (void)context;
}

struct one_trial one_trial(enum unit unit, void (*measure)(struct trial *, struct point))
{
    struct error error;
    cr_assert(is_open || rig_open(&rig, 0, trial_sampling, &error), "%s", error.message);
    is_open = true;
    rig.sampling = trial_sampling;
    const struct experiment experiment = {
        .name = "test", .variants = {{"only"}}, .result = {"result", unit}, .measure = measure};
    struct row row = row_at((struct point){0});
    struct trial trial = {&rig, &experiment, &row};
    trial_run(&trial);
    return (struct one_trial){trial.outcome, trial.error, row};
}
