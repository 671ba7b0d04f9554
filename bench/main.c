#include "bench/experiments.h"
#include "harness/cli/commands/program.h"

int main(int argc, char **argv)
{
    return (int)program_main(argc, argv, all_experiments());
}
