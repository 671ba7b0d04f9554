/* NVML, opened at run time. Its few prototypes are restated here, because the library comes with
 * every driver and the header does not. */

#include "harness/core/base/stats.h"
#include "harness/suite/gpu/gpu.h"

#include <dlfcn.h>
#include <string.h>

enum { NVML_SUCCESS = 0, NVML_ERROR_INSUFFICIENT_SIZE = 7 };
enum { NVML_CLOCK_SM = 1, NVML_TEMPERATURE_GPU = 0 };

/* NVML's bits. Its other reasons, such as idling and an application's clock setting, are not
 * throttling. */
static const unsigned long long REASON_BITS[THROTTLE_COUNT] = {
    [THROTTLE_POWER_LIMIT] = 0x04,
    [THROTTLE_HEAT] = 0x20 | 0x40,
    [THROTTLE_POWER_BRAKE] = 0x80,
    [THROTTLE_HARDWARE] = 0x08,
};

enum { NVML_FI_DEV_POWER_INSTANT = 186, NVML_VALUE_TYPE_UNSIGNED_INT = 1 };

/* nvmlFieldValue_t */
struct field {
    unsigned id, scope;
    long long timestamp, latency_us;
    int value_type, status;
    union {
        unsigned number;
        double widest;
    } value;
};

static void *library, *device;

union function {
    void *address;
    int (*plain)(void);
    int (*handle)(const char *name, void **device);
    int (*text)(char *text, unsigned size);
    int (*number)(void *device, unsigned *value);
    int (*number_of)(void *device, int which, unsigned *value);
    int (*reasons)(void *device, unsigned long long *mask);
    int (*processes)(void *device, unsigned *count, void *list);
    int (*fields)(void *device, int count, struct field *fields);
};

static union function find(const char *name)
{
    return (union function){library ? dlsym(library, name) : NULL};
}

static bool find_device(const char *function_name, const char *name)
{
    const union function function = find(function_name);
    return function.address && function.handle(name, &device) == NVML_SUCCESS;
}

void sensors_open(const struct card *card)
{
    library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    const union function start = find("nvmlInit_v2");
    if (!start.address || start.plain() != NVML_SUCCESS) {
        library = NULL;
        return;
    }
    /* Never by index, which NVML and CUDA count differently. A MIG slice's clocks are its card's.
     */
    if ((card->mig || !find_device("nvmlDeviceGetHandleByUUID", card->uuid)) &&
        !find_device("nvmlDeviceGetHandleByPciBusId_v2", card->pci_address))
        device = NULL;
}

static double number(const char *name)
{
    const union function function = find(name);
    unsigned value = 0;
    const bool known =
        device && function.address && function.number(device, &value) == NVML_SUCCESS;
    return known ? value : NO_VALUE;
}

static double number_of(const char *name, int which)
{
    const union function function = find(name);
    unsigned value = 0;
    const bool known =
        device && function.address && function.number_of(device, which, &value) == NVML_SUCCESS;
    return known ? value : NO_VALUE;
}

static bool read_reasons(throttle_set *reasons)
{
    union function function = find("nvmlDeviceGetCurrentClocksEventReasons");
    if (!function.address)
        function = find("nvmlDeviceGetCurrentClocksThrottleReasons");
    unsigned long long mask = 0;
    if (!device || !function.address || function.reasons(device, &mask) != NVML_SUCCESS)
        return false;
    for (enum throttle reason = 0; reason < THROTTLE_COUNT; reason++)
        *reasons |= mask & REASON_BITS[reason] ? THROTTLE(reason) : 0;
    return true;
}

double sensors_processes(void)
{
    const union function function = find("nvmlDeviceGetComputeRunningProcesses_v3");
    if (!device || !function.address)
        return NO_VALUE;
    /* Given no room for the list, it reports the list's length. */
    unsigned count = 0;
    const int status = function.processes(device, &count, NULL);
    return status == NVML_SUCCESS || status == NVML_ERROR_INSUFFICIENT_SIZE ? count : NO_VALUE;
}

struct sensor_reading sensors_read(void)
{
    struct sensor_reading reading = {number_of("nvmlDeviceGetClockInfo", NVML_CLOCK_SM), NO_VALUE};
    if (read_reasons(&reading.reasons))
        reading.throttled = reading.reasons != 0;
    return reading;
}

double sensors_power_w(void)
{
    const union function function = find("nvmlDeviceGetFieldValues");
    struct field field = {.id = NVML_FI_DEV_POWER_INSTANT};
    const bool instant =
        device && function.address && function.fields(device, 1, &field) == NVML_SUCCESS &&
        field.status == NVML_SUCCESS && field.value_type == NVML_VALUE_TYPE_UNSIGNED_INT;
    return (instant ? field.value.number : number("nvmlDeviceGetPowerUsage")) / 1e3;
}

struct card_status sensors_status(void)
{
    struct card_status status = {
        .power_limit_w = number("nvmlDeviceGetEnforcedPowerLimit") / 1e3,
        .default_power_limit_w = number("nvmlDeviceGetPowerManagementDefaultLimit") / 1e3,
        .temperature_c = number_of("nvmlDeviceGetTemperature", NVML_TEMPERATURE_GPU),

        .pcie_generation = number("nvmlDeviceGetCurrPcieLinkGeneration"),
        .pcie_width = number("nvmlDeviceGetCurrPcieLinkWidth"),
        .max_pcie_generation = number("nvmlDeviceGetMaxPcieLinkGeneration"),
        .max_pcie_width = number("nvmlDeviceGetMaxPcieLinkWidth"),
    };
    const union function version = find("nvmlSystemGetDriverVersion");
    if (!version.address || version.text(status.driver, sizeof status.driver) != NVML_SUCCESS)
        status.driver[0] = '\0';
    return status;
}

void sensors_close(void)
{
    const union function stop = find("nvmlShutdown");
    if (stop.address)
        stop.plain();
    library = device = NULL;
}
