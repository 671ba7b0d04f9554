#include "harness/core/cupti/library.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *open_in(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return dlopen(path, RTLD_NOW);
}

static int find_loaded(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    if (strstr(object->dlpi_name, "/libcupti.so"))
        *(const char **)path = object->dlpi_name;
    return *(const char **)path != NULL;
}

any_function *function_in(void *library, const char *name)
{
    const union {
        void *address;
        any_function *function;
    } found = {dlsym(library, name)};
    return found.function;
}

static bool open_library(struct cupti *cupti, struct error *error)
{
    /* A Python wheel brings its own CUPTI, and two of them in one process break each other. */
    const char *loaded = NULL;
    dl_iterate_phdr(find_loaded, (void *)&loaded);
    char name[32];
    snprintf(name, sizeof name, "libcupti.so.%d", CUDART_VERSION / 1000);
    const char *chosen = getenv("WARPGAUGE_CUPTI_DIR");
    void *library =
        chosen && !loaded ? open_in(chosen, name) : dlopen(loaded ? loaded : name, RTLD_NOW);
    if (!library && !chosen)
        library = open_in(TOOLKIT_CUPTI_FOLDER, name);
    if (!library)
        return fail(
            error,
            "%s was not found; set WARPGAUGE_CUPTI_DIR to the toolkit's folder that holds it",
            name);
    /* CUPTI opens these two by bare name, which works only once they are loaded. */
    char folder[PATH_MAX];
    if (dlinfo(library, RTLD_DI_ORIGIN, folder) == 0) {
        open_in(folder, "libnvperf_host.so");
        open_in(folder, "libnvperf_target.so");
    }
#define LOOK_UP(name) cupti->name = function_in(library, #name);
    CUPTI_FUNCTIONS(LOOK_UP)
    return true;
}

bool cupti_load(struct cupti *cupti, struct error *error)
{
    static struct cupti loaded;
    static bool is_loaded;
    is_loaded = is_loaded || open_library(&loaded, error);
    *cupti = loaded;
    return is_loaded;
}

/* The headers of CUDA 12.6 have no names for these, but a later library may be the one loaded. */
enum { MIG_DEVICE_NOT_SUPPORTED = 43, SLI_DEVICE_NOT_SUPPORTED, WSL_DEVICE_NOT_SUPPORTED };

static const char *cause_and_remedy(CUptiResult result, const char *function)
{
    /* This is how CUDA 12 reports a chip that it does not know. */
    if (result == CUPTI_ERROR_INVALID_PARAMETER &&
        strcmp(function, "cuptiProfilerHostInitialize") == 0)
        result = CUPTI_ERROR_NOT_SUPPORTED;
    switch ((int)result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
        return "the driver keeps them for administrators (ERR_NVGPUCTRPERM); run as root, or load "
               "the nvidia module with NVreg_RestrictProfilingToAdminUsers=0";
    case CUPTI_ERROR_HARDWARE_BUSY:
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
        return "another profiler holds them; close Nsight, or run `dcgmi profile --pause`";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
        return "this virtual GPU does not offer them; have profiling enabled for the virtual "
               "machine";
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
    case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
    case MIG_DEVICE_NOT_SUPPORTED:
    case SLI_DEVICE_NOT_SUPPORTED:
    case WSL_DEVICE_NOT_SUPPORTED:
        return "CUPTI does not profile a card that is set up like this one; count on another, or "
               "pass --no-counters";
    case CUPTI_ERROR_NOT_SUPPORTED:
    case CUPTI_ERROR_INVALID_DEVICE:
#if CUDART_VERSION >= 13000
    case CUPTI_ERROR_INVALID_CHIP_NAME:
#endif
        return "CUPTI does not support this chip or its mode; if it is Volta or later, build with "
               "a toolkit that knows it";
    default:
        return "CUPTI cannot profile here; check that no other profiler or DCGM runs, that the "
               "driver allows profiling, and that it is no older than the toolkit";
    }
}

bool cupti_ok(const struct cupti *cupti, CUptiResult result, const char *name, struct error *error)
{
    if (result == CUPTI_SUCCESS)
        return true;
    const char *code = "an unknown error";
    __typeof__(&cuptiGetResultString) describe = (__typeof__(describe))cupti->cuptiGetResultString;
    if (describe)
        describe(result, &code);
    return fail(error, "%s (%s from %s)", cause_and_remedy(result, name), code, name);
}
