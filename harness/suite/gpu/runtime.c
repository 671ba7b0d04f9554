#include "harness/suite/gpu/runtime.h"

struct open_card open_card;

struct gpu_versions gpu_versions(void)
{
    struct gpu_versions versions = {.runtime = CUDART_VERSION};
    cudaDriverGetVersion(&versions.driver);
    return versions;
}
