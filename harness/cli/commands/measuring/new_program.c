#include "harness/suite/gpu/new_program.h"
#include "harness/cli/commands/measuring/commands.h"

bool act_as_new_program(int argc, char **argv)
{
    return gpu_act_as_new_program(argc, argv);
}
