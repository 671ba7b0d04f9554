#include "bench/experiments.h"
#include "harness/cli/command.h"

int main(int argc, char **argv)
{
#ifdef WARPGAUGE_MEASURES
    const struct suite suite = all_experiments();
#else
    const struct suite suite = {0};
#endif
    return (int)cli_main(argc, argv, suite);
}
