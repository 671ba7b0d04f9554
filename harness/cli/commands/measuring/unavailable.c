/* The measuring commands, in a build that has no CUDA. */

#include "harness/cli/commands/measuring/commands.h"
#include "harness/cli/commands/measuring/for_check.h"
#include "harness/cli/commands/measuring/for_diagnose.h"

static const char MISSING[] =
    "this build has no CUDA; install the CUDA Toolkit "
    "(nvidia-cuda-toolkit, or NVIDIA's cuda-toolkit) and run `make` again";

const struct command devices_command = {"devices", "", "list this machine's GPUs",
                                        .missing = MISSING};
const struct command list_command = {"list", "[FILE.cu] [EXPERIMENT]", "list the experiments",
                                     .missing = MISSING};
const struct command run_command = {"run", "[FILE.cu] [EXPERIMENT|GLOB]...", "measure a GPU",
                                    .missing = MISSING};

bool act_as_new_program(int argc, char **argv)
{
    (void)argc, (void)argv;
    return false;
}

enum exit_status measure_for_check(const struct arguments *arguments, run_receiver *receive,
                                   void *context, struct error *error)
{
    (void)arguments, (void)receive, (void)context;
    return exit_status_of(fail(error, "cannot measure a GPU: %s", MISSING), error);
}

bool capture_program(const struct arguments *arguments, const struct run *given_prices,
                     struct capture *capture, struct run *run, struct error *error)
{
    (void)arguments, (void)given_prices, (void)capture, (void)run;
    return fail(error, "cannot trace a program: %s", MISSING);
}
