/* C++ only because cupti_profiler_host.h includes <string>. */

#include "harness/core/cupti/metric_set.h"

#include <cstdlib>
#include <cupti_profiler_host.h>

/* The size comes from CUPTI's macro: sizeof is refused where a struct ends in padding. */
#define PARAMETERS(name, function)                                                                 \
    CUpti_Profiler_Host_##function##_Params name = {};                                             \
    (name).structSize = CUpti_Profiler_Host_##function##_Params_STRUCT_SIZE

bool metric_set_open(metric_set *set, error *error)
{
    PARAMETERS(start, Initialize);
    /* Without the field that CUDA 13.2 added, for which an older libcupti.so.13 refuses the call.
     */
    start.structSize =
        CUPTI_PROFILER_STRUCT_SIZE(CUpti_Profiler_Host_Initialize_Params, pHostObject);
    start.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    start.pChipName = set->chip;
    start.pCounterAvailabilityImage = set->availability;
    if (!CUPTI_CALL(set->cupti, error, cuptiProfilerHostInitialize, &start))
        return false;
    set->host = start.pHostObject;

    PARAMETERS(add, ConfigAddMetrics);
    add.pHostObject = start.pHostObject;
    add.ppMetricNames = const_cast<const char **>(set->names);
    add.numMetrics = set->count;
    return set->count == 0 ||
           CUPTI_CALL(set->cupti, error, cuptiProfilerHostConfigAddMetrics, &add);
}

bool metric_set_has(metric_set *set, const char *name)
{
    PARAMETERS(add, ConfigAddMetrics);
    add.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    add.ppMetricNames = &name;
    add.numMetrics = 1;
    error ignored;
    if (CUPTI_CALL(set->cupti, &ignored, cuptiProfilerHostConfigAddMetrics, &add))
        return true;
    /* CUPTI keeps the name that it refused, and would refuse every later one because of it. */

    metric_set_close(set);
    metric_set_open(set, &ignored);
    return false;
}

bool metric_set_configure(metric_set *set, error *error)
{
    PARAMETERS(size, GetConfigImageSize);
    size.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    if (!CUPTI_CALL(set->cupti, error, cuptiProfilerHostGetConfigImageSize, &size))
        return false;
    set->config_bytes = size.configImageSize;
    set->config = static_cast<uint8_t *>(calloc(set->config_bytes, 1));
    if (!set->config)
        return fail(error, "out of host memory");

    PARAMETERS(image, GetConfigImage);
    image.pHostObject = size.pHostObject;
    image.configImageSize = set->config_bytes;
    image.pConfigImage = set->config;
    return CUPTI_CALL(set->cupti, error, cuptiProfilerHostGetConfigImage, &image);
}

size_t metric_set_passes(const metric_set *set)
{
    PARAMETERS(passes, GetNumOfPasses);
    passes.configImageSize = set->config_bytes;
    passes.pConfigImage = set->config;
    error ignored;
    return CUPTI_CALL(set->cupti, &ignored, cuptiProfilerHostGetNumOfPasses, &passes)
               ? passes.numOfPasses
               : 0;
}

bool metric_set_evaluate(const metric_set *set, const uint8_t *data, size_t data_bytes,
                         size_t range, double *values, error *error)
{
    PARAMETERS(evaluate, EvaluateToGpuValues);
    evaluate.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    evaluate.pCounterDataImage = data;
    evaluate.counterDataImageSize = data_bytes;
    evaluate.rangeIndex = range;
    evaluate.ppMetricNames = const_cast<const char **>(set->names);
    evaluate.numMetrics = set->count;
    evaluate.pMetricValues = values;
    return CUPTI_CALL(set->cupti, error, cuptiProfilerHostEvaluateToGpuValues, &evaluate);
}

void metric_set_close(metric_set *set)
{
    PARAMETERS(stop, Deinitialize);
    stop.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    error ignored;
    if (set->host)
        (void)CUPTI_CALL(set->cupti, &ignored, cuptiProfilerHostDeinitialize, &stop);
    free(set->config);
    set->host = set->config = nullptr;
}
