/* C++ only because cupti_profiler_host.h includes <string>. */

#include "harness/gpu/cupti_host.h"

extern "C" {
#include "harness/base/memory.h"
}

#include <cstdlib>
#include <cupti_profiler_host.h>

/* The size comes from CUPTI's macro: sizeof is refused where a struct ends in padding. */
#define PARAMETERS(name, function)                                                                 \
    CUpti_Profiler_Host_##function##_Params name = {};                                             \
    (name).structSize = CUpti_Profiler_Host_##function##_Params_STRUCT_SIZE

bool metric_set_open(metric_set *set, const char *chip, const uint8_t *availability, error *error)
{
    set->chip = chip;
    set->availability = availability;
    PARAMETERS(start, Initialize);
    start.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    start.pChipName = chip;
    start.pCounterAvailabilityImage = availability;
    if (!cupti_call("cuptiProfilerHostInitialize", &start, error))
        return false;
    set->host = start.pHostObject;

    PARAMETERS(add, ConfigAddMetrics);
    add.pHostObject = start.pHostObject;
    add.ppMetricNames = const_cast<const char **>(set->names);
    add.numMetrics = set->count;
    return set->count == 0 || cupti_call("cuptiProfilerHostConfigAddMetrics", &add, error);
}

bool metric_set_has(metric_set *set, const char *name)
{
    PARAMETERS(add, ConfigAddMetrics);
    add.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    add.ppMetricNames = &name;
    add.numMetrics = 1;
    error ignored;
    if (cupti_call("cuptiProfilerHostConfigAddMetrics", &add, &ignored))
        return true;
    /* CUPTI keeps the name that it refused, and would refuse every later one because of it. */
    const metric_set spoilt = *set;
    metric_set_close(set);
    metric_set_open(set, spoilt.chip, spoilt.availability, &ignored);
    return false;
}

bool metric_set_configure(metric_set *set, error *error)
{
    PARAMETERS(size, GetConfigImageSize);
    size.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    if (!cupti_call("cuptiProfilerHostGetConfigImageSize", &size, error))
        return false;
    set->config_bytes = size.configImageSize;
    set->config = static_cast<uint8_t *>(allocate(set->config_bytes, 1));

    PARAMETERS(image, GetConfigImage);
    image.pHostObject = size.pHostObject;
    image.configImageSize = set->config_bytes;
    image.pConfigImage = set->config;
    return cupti_call("cuptiProfilerHostGetConfigImage", &image, error);
}

bool metric_set_evaluate(const metric_set *set, const uint8_t *data, size_t data_bytes,
                         double *values, error *error)
{
    PARAMETERS(evaluate, EvaluateToGpuValues);
    evaluate.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    evaluate.pCounterDataImage = data;
    evaluate.counterDataImageSize = data_bytes;
    evaluate.ppMetricNames = const_cast<const char **>(set->names);
    evaluate.numMetrics = set->count;
    evaluate.pMetricValues = values;
    return cupti_call("cuptiProfilerHostEvaluateToGpuValues", &evaluate, error);
}

void metric_set_close(metric_set *set)
{
    PARAMETERS(stop, Deinitialize);
    stop.pHostObject = static_cast<CUpti_Profiler_Host_Object *>(set->host);
    error ignored;
    if (set->host)
        cupti_call("cuptiProfilerHostDeinitialize", &stop, &ignored);
    free(set->config);
    *set = {};
}
