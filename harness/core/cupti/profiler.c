/* CUPTI's range profiler: an automatic range round one kernel, or several that the caller marks. */

#include "harness/core/cupti/profiler.h"

#include "harness/core/cupti/metric_set.h"

#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <stdio.h>
#include <stdlib.h>

struct profiler {
    struct cupti cupti;
    CUcontext context;
    const char *chip;
    uint8_t *availability;
    CUpti_RangeProfiler_Object *object;
    struct metric_set known, selected;
    uint8_t *data;
    size_t data_bytes;
    /* The ranges that there is room for, and those that this pass has marked. */
    size_t most_ranges, ranges;
    bool initialized, between_passes, is_marked;
};

static bool find_chip(struct profiler *profiler, unsigned device, struct error *error)
{
    CUpti_Device_GetChipName_Params chip =
        CUPTI_PARAMETERS(Device_GetChipName, .deviceIndex = device);
    CUpti_Profiler_GetCounterAvailability_Params availability =
        CUPTI_PARAMETERS(Profiler_GetCounterAvailability, .ctx = profiler->context);
    /* Without the field that CUDA 13.2 added, which an older libcupti.so.13 does not know. */
    availability.structSize = CUPTI_PROFILER_STRUCT_SIZE(
        CUpti_Profiler_GetCounterAvailability_Params, pCounterAvailabilityImage);
    if (!CUPTI_CALL(profiler->cupti, error, cuptiDeviceGetChipName, &chip) ||
        !CUPTI_CALL(profiler->cupti, error, cuptiProfilerGetCounterAvailability, &availability))
        return false;
    profiler->chip = chip.pChipName;
    profiler->availability = calloc(availability.counterAvailabilityImageSize, 1);
    if (!profiler->availability)
        return fail(error, "out of host memory");
    availability.pCounterAvailabilityImage = profiler->availability;
    return CUPTI_CALL(profiler->cupti, error, cuptiProfilerGetCounterAvailability, &availability);
}

static struct metric_set set_of(const struct profiler *profiler, const char *const *names,
                                size_t count)
{
    return (struct metric_set){.cupti = profiler->cupti,
                               .chip = profiler->chip,
                               .availability = profiler->availability,
                               .names = names,
                               .count = count};
}

static bool start(struct profiler *profiler, unsigned device, struct error *error)
{
    profiler->initialized = cupti_load(&profiler->cupti, error) &&
                            CUPTI_CALL(profiler->cupti, error, cuptiProfilerInitialize,
                                       &CUPTI_PARAMETERS(Profiler_Initialize, NULL));
    if (!profiler->initialized || !find_chip(profiler, device, error))
        return false;
    profiler->known = set_of(profiler, NULL, 0);
    return metric_set_open(&profiler->known, error);
}

struct profiler *profiler_open(void *context, unsigned device, struct error *error)
{
    struct profiler *profiler = calloc(1, sizeof *profiler);
    if (!profiler) {
        fail(error, "out of host memory");
        return NULL;
    }
    profiler->context = context;
    if (start(profiler, device, error))
        return profiler;
    profiler_close(profiler);
    return NULL;
}

bool profiler_knows(struct profiler *profiler, const char *metric)
{
    return metric_set_has(&profiler->known, metric);
}

size_t profiler_passes(struct profiler *profiler, const char *const *metrics, size_t count)
{
    struct error ignored;
    struct metric_set set = set_of(profiler, metrics, count);
    const size_t passes = metric_set_open(&set, &ignored) && metric_set_configure(&set, &ignored)
                              ? metric_set_passes(&set)
                              : 0;
    metric_set_close(&set);
    return passes;
}

/* An enabled profiler that is given other metrics reads nonsense, so each selection has its own. */
static void deselect(struct profiler *profiler)
{
    struct error ignored;
    if (profiler->object)
        (void)CUPTI_CALL(
            profiler->cupti, &ignored, cuptiRangeProfilerDisable,
            &CUPTI_PARAMETERS(RangeProfiler_Disable, .pRangeProfilerObject = profiler->object));
    metric_set_close(&profiler->selected);
    free(profiler->data);
    profiler->object = NULL;
    profiler->data = NULL;
    profiler->between_passes = false;
}

static bool enable(struct profiler *profiler, const char *const *metrics, size_t count,
                   size_t most_ranges, struct error *error)
{
    deselect(profiler);
    profiler->most_ranges = most_ranges;
    profiler->selected = set_of(profiler, metrics, count);
    CUpti_RangeProfiler_Enable_Params enabling =
        CUPTI_PARAMETERS(RangeProfiler_Enable, .ctx = profiler->context);
    if (!metric_set_open(&profiler->selected, error) ||
        !metric_set_configure(&profiler->selected, error) ||
        !CUPTI_CALL(profiler->cupti, error, cuptiRangeProfilerEnable, &enabling))
        return false;
    profiler->object = enabling.pRangeProfilerObject;

    CUpti_RangeProfiler_GetCounterDataSize_Params size = CUPTI_PARAMETERS(
        RangeProfiler_GetCounterDataSize, .pRangeProfilerObject = profiler->object,
        .pMetricNames = (const char **)metrics, .numMetrics = count, .maxNumOfRanges = most_ranges,
        .maxNumRangeTreeNodes = (uint32_t)most_ranges);
    if (!CUPTI_CALL(profiler->cupti, error, cuptiRangeProfilerGetCounterDataSize, &size))
        return false;
    profiler->data_bytes = size.counterDataSize;
    profiler->data = calloc(profiler->data_bytes, 1);
    return profiler->data || fail(error, "out of host memory");
}

bool profiler_select(struct profiler *profiler, const char *const *metrics, size_t count,
                     struct error *error)
{
    profiler->is_marked = false;
    return enable(profiler, metrics, count, 1, error);
}

bool profiler_select_ranges(struct profiler *profiler, const char *const *metrics, size_t count,
                            size_t most_ranges, struct error *error)
{
    profiler->is_marked = true;
    return enable(profiler, metrics, count, most_ranges, error);
}

static bool clear(struct profiler *profiler, struct error *error)
{
    return CUPTI_CALL(profiler->cupti, error, cuptiRangeProfilerCounterDataImageInitialize,
                      &CUPTI_PARAMETERS(RangeProfiler_CounterDataImage_Initialize,
                                        .pRangeProfilerObject = profiler->object,
                                        .counterDataSize = profiler->data_bytes,
                                        .pCounterData = profiler->data));
}

static bool configure(struct profiler *profiler, enum replay replay, struct error *error)
{
    return CUPTI_CALL(
        profiler->cupti, error, cuptiRangeProfilerSetConfig,
        &CUPTI_PARAMETERS(
            RangeProfiler_SetConfig, .pRangeProfilerObject = profiler->object,
            .configSize = profiler->selected.config_bytes, .pConfig = profiler->selected.config,
            .counterDataImageSize = profiler->data_bytes, .pCounterDataImage = profiler->data,
            .range = profiler->is_marked ? CUPTI_UserRange : CUPTI_AutoRange,
            .replayMode = replay == REPLAY_KERNEL ? CUPTI_KernelReplay : CUPTI_UserReplay,
            .maxRangesPerPass = profiler->most_ranges, .numNestingLevels = 1, .minNestingLevel = 1,
            .targetNestingLevel = 1));
}

static bool start_pass(struct profiler *profiler, struct error *error)
{
    profiler->ranges = profiler->is_marked ? 0 : 1;
    return CUPTI_CALL(
        profiler->cupti, error, cuptiRangeProfilerStart,
        &CUPTI_PARAMETERS(RangeProfiler_Start, .pRangeProfilerObject = profiler->object));
}

static bool stop_pass(struct profiler *profiler, bool *was_last, struct error *error)
{
    CUpti_RangeProfiler_Stop_Params stop =
        CUPTI_PARAMETERS(RangeProfiler_Stop, .pRangeProfilerObject = profiler->object);
    const bool ok = CUPTI_CALL(profiler->cupti, error, cuptiRangeProfilerStop, &stop);
    *was_last = stop.isAllPassSubmitted;
    return ok;
}

static bool decode(struct profiler *profiler, struct error *error)
{
    return CUPTI_CALL(
        profiler->cupti, error, cuptiRangeProfilerDecodeData,
        &CUPTI_PARAMETERS(RangeProfiler_DecodeData, .pRangeProfilerObject = profiler->object));
}

static bool evaluate(struct profiler *profiler, double *values, struct error *error)
{
    bool ok = decode(profiler, error);
    for (size_t range = 0; ok && range < profiler->ranges; range++)
        ok = metric_set_evaluate(&profiler->selected, profiler->data, profiler->data_bytes, range,
                                 values + range * profiler->selected.count, error);
    return ok;
}

/* The image is cleared each time, since it keeps the passes of only one round. */
bool launch_begin(struct profiler *profiler, enum replay replay, struct error *error)
{
    return clear(profiler, error) && configure(profiler, replay, error) &&
           start_pass(profiler, error);
}

bool launch_end(struct profiler *profiler, double *values, struct error *error)
{
    bool was_last;
    return stop_pass(profiler, &was_last, error) && evaluate(profiler, values, error);
}

bool profiler_begin_pass(struct profiler *profiler, struct error *error)
{
    return profiler->between_passes ? start_pass(profiler, error)
                                    : launch_begin(profiler, REPLAY_NONE, error);
}

bool profiler_end_pass(struct profiler *profiler, bool *ready, double *values, struct error *error)
{
    if (!stop_pass(profiler, ready, error))
        return false;
    profiler->between_passes = !*ready;
    return !*ready || evaluate(profiler, values, error);
}

bool profiler_begin_range(struct profiler *profiler, struct error *error)
{
    /* Ranges of one name would be added up. */
    char name[24];
    snprintf(name, sizeof name, "%06zu", profiler->ranges++);
    return CUPTI_CALL(profiler->cupti, error, cuptiRangeProfilerPushRange,
                      &CUPTI_PARAMETERS(RangeProfiler_PushRange,
                                        .pRangeProfilerObject = profiler->object,
                                        .pRangeName = name));
}

bool profiler_end_range(struct profiler *profiler, struct error *error)
{
    return CUPTI_CALL(
        profiler->cupti, error, cuptiRangeProfilerPopRange,
        &CUPTI_PARAMETERS(RangeProfiler_PopRange, .pRangeProfilerObject = profiler->object));
}

void profiler_close(struct profiler *profiler)
{
    if (!profiler)
        return;
    deselect(profiler);
    metric_set_close(&profiler->known);
    free(profiler->availability);
    struct error ignored;
    if (profiler->initialized)
        (void)CUPTI_CALL(profiler->cupti, &ignored, cuptiProfilerDeInitialize,
                         &CUPTI_PARAMETERS(Profiler_DeInitialize, NULL));
    free(profiler);
}
