#pragma once

/* CUPTI, opened at run time so that the program starts where it is missing.
 *
 * This folder is also meant to run inside other people's programs. So it never aborts or prints:
 * where memory runs out, a function fails. */

#include "harness/core/base/error.h"

#include <cupti_result.h>

/* clang-format off */
#define CUPTI_FUNCTIONS(X) \
    X(cuptiActivityDisable) X(cuptiActivityEnable) \
    X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivityRegisterTimestampCallback) \
    X(cuptiDeviceGetChipName) X(cuptiEnableCallback) \
    X(cuptiGetCallbackName) X(cuptiGetResultString) \
    X(cuptiGetCubinCrc) X(cuptiProfilerDeInitialize) \
    X(cuptiProfilerGetCounterAvailability) X(cuptiProfilerHostConfigAddMetrics) \
    X(cuptiProfilerHostDeinitialize) X(cuptiProfilerHostEvaluateToGpuValues) \
    X(cuptiProfilerHostGetConfigImage) X(cuptiProfilerHostGetConfigImageSize) \
    X(cuptiProfilerHostGetNumOfPasses) X(cuptiProfilerHostInitialize) \
    X(cuptiProfilerInitialize) X(cuptiRangeProfilerCounterDataImageInitialize) \
    X(cuptiRangeProfilerDecodeData) X(cuptiRangeProfilerDisable) \
    X(cuptiRangeProfilerEnable) X(cuptiRangeProfilerGetCounterDataSize) \
    X(cuptiRangeProfilerPopRange) X(cuptiRangeProfilerPushRange) \
    X(cuptiRangeProfilerSetConfig) X(cuptiRangeProfilerStart) \
    X(cuptiRangeProfilerStop) X(cuptiSassMetricsDisable) \
    X(cuptiSassMetricsEnable) X(cuptiSassMetricsFlushData) \
    X(cuptiSassMetricsGetDataProperties) X(cuptiSassMetricsGetProperties) \
    X(cuptiSassMetricsSetConfig) X(cuptiSubscribe)
/* clang-format on */

typedef void any_function(void);

/* All are looked up at once. dlsym takes the loader's lock, and a thread that holds that lock may
 * be waiting for a counted launch to end. */
struct cupti {
#define FUNCTION_FIELD(name) any_function *name;
    CUPTI_FUNCTIONS(FUNCTION_FIELD)
};

/* Only the first call that succeeds uses the loader. No two threads may make it at once. */
bool cupti_load(struct cupti *cupti, struct error *error);

/* Calls a function of CUPTI, with the arguments checked against its prototype. On failure, the
 * error has the cause and the remedy. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `function` is a name. */
#define CUPTI_CALL(cupti, error, function, ...)                                                    \
    ((cupti).function                                                                              \
         ? cupti_ok(&(cupti), ((__typeof__(&function))(cupti).function)(__VA_ARGS__), #function,   \
                    error)                                                                         \
         : (fail(error, "this CUPTI lacks " #function "; use that of CUDA 12.6 or later"), false))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The size comes from CUPTI's macro: sizeof is refused where a struct ends in padding. */
#define CUPTI_PARAMETERS(type, ...)                                                                \
    ((CUpti_##type##_Params){CUpti_##type##_Params_STRUCT_SIZE, __VA_ARGS__})

bool cupti_ok(const struct cupti *cupti, CUptiResult result, const char *name, struct error *error);

/* NULL where the library lacks it. */
any_function *function_in(void *library, const char *name);
