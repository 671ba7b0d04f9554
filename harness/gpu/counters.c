/* CUPTI's range profiler: an automatic range round one kernel, replayed by the caller. */

#include "harness/base/memory.h"
#include "harness/gpu/cupti_host.h"
#include "harness/gpu/runtime.h"

#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <dlfcn.h>
#include <stdlib.h>

/* The size comes from CUPTI's macro: sizeof is refused where a struct ends in padding. */
#define PARAMETERS(type, ...)                                                                      \
    ((CUpti_##type##_Params){CUpti_##type##_Params_STRUCT_SIZE, __VA_ARGS__})

static struct profiler {
    const char *chip;
    uint8_t *availability;
    CUpti_RangeProfiler_Object *object;
    struct metric_set known, selected;
    uint8_t *data;
    size_t data_bytes;
    bool between_passes;
} profiler;

static bool find_chip(struct error *error)
{
    CUpti_Device_GetChipName_Params chip =
        PARAMETERS(Device_GetChipName, .deviceIndex = open_card.index);
    CUpti_Profiler_GetCounterAvailability_Params availability =
        PARAMETERS(Profiler_GetCounterAvailability, NULL);
    if (!cupti_call("cuptiDeviceGetChipName", &chip, error) ||
        !cupti_call("cuptiProfilerGetCounterAvailability", &availability, error))
        return false;
    profiler.chip = chip.pChipName;
    profiler.availability = allocate(availability.counterAvailabilityImageSize, 1);
    availability.pCounterAvailabilityImage = profiler.availability;
    return cupti_call("cuptiProfilerGetCounterAvailability", &availability, error);
}

bool counters_open(struct error *error)
{
    return cupti_load(error) &&
           cupti_call("cuptiProfilerInitialize", &PARAMETERS(Profiler_Initialize, NULL), error) &&
           find_chip(error) &&
           metric_set_open(&profiler.known, profiler.chip, profiler.availability, error);
}

bool counters_know(const char *metric)
{
    return metric_set_has(&profiler.known, metric);
}

/* An enabled profiler that is given other metrics reads nonsense, so each selection has its own. */
static void deselect(void)
{
    struct error ignored;
    if (profiler.object)
        cupti_call("cuptiRangeProfilerDisable",
                   &PARAMETERS(RangeProfiler_Disable, .pRangeProfilerObject = profiler.object),
                   &ignored);
    metric_set_close(&profiler.selected);
    free(profiler.data);
    profiler.object = NULL;
    profiler.data = NULL;
    profiler.between_passes = false;
}

/* The runtime has no call that gives its context, and has already loaded the driver's library. */
static CUcontext current_context(void)
{
    const union {
        void *address;
        CUresult (*call)(CUcontext *context);
    } function = {dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent")};
    CUcontext context = NULL;
    if (function.call)
        function.call(&context);
    return context;
}

bool counters_select(const char *const *metrics, size_t count, struct error *error)
{
    deselect();
    profiler.selected = (struct metric_set){metrics, count};
    CUpti_RangeProfiler_Enable_Params enable =
        PARAMETERS(RangeProfiler_Enable, .ctx = current_context());
    if (!metric_set_open(&profiler.selected, profiler.chip, profiler.availability, error) ||
        !metric_set_configure(&profiler.selected, error) ||
        !cupti_call("cuptiRangeProfilerEnable", &enable, error))
        return false;
    profiler.object = enable.pRangeProfilerObject;

    CUpti_RangeProfiler_GetCounterDataSize_Params size =
        PARAMETERS(RangeProfiler_GetCounterDataSize, .pRangeProfilerObject = profiler.object,
                   .pMetricNames = (const char **)metrics, .numMetrics = count, .maxNumOfRanges = 1,
                   .maxNumRangeTreeNodes = 1);
    if (!cupti_call("cuptiRangeProfilerGetCounterDataSize", &size, error))
        return false;
    profiler.data_bytes = size.counterDataSize;
    profiler.data = allocate(profiler.data_bytes, 1);
    return true;
}

static bool begin_point(struct error *error)
{
    return cupti_call("cuptiRangeProfilerCounterDataImageInitialize",
                      &PARAMETERS(RangeProfiler_CounterDataImage_Initialize,
                                  .pRangeProfilerObject = profiler.object,
                                  .counterDataSize = profiler.data_bytes,
                                  .pCounterData = profiler.data),
                      error) &&
           cupti_call("cuptiRangeProfilerSetConfig",
                      &PARAMETERS(RangeProfiler_SetConfig, .pRangeProfilerObject = profiler.object,
                                  .configSize = profiler.selected.config_bytes,
                                  .pConfig = profiler.selected.config,
                                  .counterDataImageSize = profiler.data_bytes,
                                  .pCounterDataImage = profiler.data, .range = CUPTI_AutoRange,
                                  .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1,
                                  .numNestingLevels = 1, .minNestingLevel = 1,
                                  .targetNestingLevel = 1),
                      error);
}

bool counters_begin_pass(struct error *error)
{
    return (profiler.between_passes || begin_point(error)) &&
           cupti_call("cuptiRangeProfilerStart",
                      &PARAMETERS(RangeProfiler_Start, .pRangeProfilerObject = profiler.object),
                      error);
}

bool counters_end_pass(bool *ready, double *values, struct error *error)
{
    CUpti_RangeProfiler_Stop_Params stop =
        PARAMETERS(RangeProfiler_Stop, .pRangeProfilerObject = profiler.object);
    if (!cupti_call("cuptiRangeProfilerStop", &stop, error))
        return false;
    *ready = stop.isAllPassSubmitted;
    profiler.between_passes = !*ready;
    return !*ready || (cupti_call("cuptiRangeProfilerDecodeData",
                                  &PARAMETERS(RangeProfiler_DecodeData,
                                              .pRangeProfilerObject = profiler.object),
                                  error) &&
                       metric_set_evaluate(&profiler.selected, profiler.data, profiler.data_bytes,
                                           values, error));
}

void counters_close(void)
{
    deselect();
    metric_set_close(&profiler.known);
    free(profiler.availability);
    struct error ignored;
    if (profiler.chip)
        cupti_call("cuptiProfilerDeInitialize", &PARAMETERS(Profiler_DeInitialize, NULL), &ignored);
    profiler = (struct profiler){0};
}
