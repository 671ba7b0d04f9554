#include "harness/cli/commands/measuring/for_check.h"

#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/measuring/each_device.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/points/check_plan.h"
#include "harness/suite/runner/runner.h"

struct errand {
    struct plan plan;
    struct run_options options;
    run_receiver *receive;
    void *context;
};

static enum exit_status measure_card(unsigned device, void *context, struct error *error)
{
    struct errand *errand = context;
    errand->options.device = device;
    struct run run;
    const bool measured = runner_run(&errand->plan, &errand->options, &run, error);
    enum exit_status status = exit_status_of(measured, error);
    if (interrupt_signal()) {
        fail(error, "interrupted, so the card was not judged");
        status = (enum exit_status)(EXIT_SIGNAL + interrupt_signal());
    } else if (run.points_count > 0 && !errand->receive(&run, errand->context, error)) {
        status = EXIT_FAILED;
    }
    run_free(&run);
    return status;
}

enum exit_status measure_for_check(const struct arguments *arguments, run_receiver *receive,
                                   void *context, struct error *error)
{
    const char *device = option_text(arguments, "device", "0"),
               *into = option_text(arguments, "into", NULL);
    struct errand errand = {.options = {.destination = {.into = into},
                                        .sampling = {.precision = 0.005, .seed = 1},
                                        .label = "",
                                        .choices = "",
                                        .deadline_seconds = CHECK_DEADLINE_SECONDS},
                            .receive = receive,
                            .context = context};
    if (into && !*into)
        return exit_status_of(fail_as(error, ERROR_USAGE, "--into needs a folder's name"), error);
    if (!check_device_choice(device, error) ||
        !check_plan_make(arguments->suite, &errand.plan, error))
        return exit_status_of(false, error);
    interrupt_watch();
    const enum exit_status status = for_each_device(device, measure_card, &errand, error);
    plan_free(&errand.plan);
    return status;
}
