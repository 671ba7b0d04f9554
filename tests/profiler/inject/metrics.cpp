/* C++ only because cupti_profiler_host.h includes <string>. Every counter reads the same. */

#include <cupti_profiler_host.h>

CUptiResult cuptiProfilerHostGetNumOfPasses(CUpti_Profiler_Host_GetNumOfPasses_Params *pParams)
{
    pParams->numOfPasses = 3;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *pParams)
{
    for (size_t i = 0; i < pParams->numMetrics; i++)
        pParams->pMetricValues[i] = 1e5;
    return CUPTI_SUCCESS;
}
