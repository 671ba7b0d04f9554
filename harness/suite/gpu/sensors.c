/* Clock, power, heat and the link, from NVML. */

#include "harness/core/base/stats.h"
#include "harness/suite/gpu/gpu.h"
#include "harness/suite/gpu/nvml_library.h"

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

void sensors_open(const struct card *card)
{
    nvml_open(card);
}

static bool read_reasons(throttle_set *reasons)
{
    union nvml_function function = nvml_find("nvmlDeviceGetCurrentClocksEventReasons");
    if (!function.address)
        function = nvml_find("nvmlDeviceGetCurrentClocksThrottleReasons");
    unsigned long long mask = 0;
    if (!function.address || function.long_number(nvml_device, &mask) != NVML_SUCCESS)
        return false;
    for (enum throttle reason = 0; reason < THROTTLE_COUNT; reason++)
        *reasons |= mask & REASON_BITS[reason] ? THROTTLE(reason) : 0;
    return true;
}

double sensors_processes(void)
{
    const union nvml_function function = nvml_find("nvmlDeviceGetComputeRunningProcesses_v3");
    if (!function.address)
        return NO_VALUE;
    /* Given no room for the list, it reports the list's length. */
    unsigned count = 0;
    const int status = function.processes(nvml_device, &count, NULL);
    return status == NVML_SUCCESS || status == NVML_ERROR_INSUFFICIENT_SIZE ? count : NO_VALUE;
}

struct sensor_reading sensors_read(void)
{
    struct sensor_reading reading = {nvml_number_of("nvmlDeviceGetClockInfo", NVML_CLOCK_SM),
                                     NO_VALUE};
    if (read_reasons(&reading.reasons))
        reading.throttled = reading.reasons != 0;
    return reading;
}

double sensors_instant_power_w(void)
{
    const union nvml_function function = nvml_find("nvmlDeviceGetFieldValues");
    struct nvml_field field = {.id = NVML_FI_DEV_POWER_INSTANT};
    const bool instant =
        function.address && function.fields(nvml_device, 1, &field) == NVML_SUCCESS &&
        field.status == NVML_SUCCESS && field.value_type == NVML_VALUE_TYPE_UNSIGNED_INT;
    return instant ? field.value.number / 1e3 : NO_VALUE;
}

double sensors_power_w(void)
{
    const double instant_w = sensors_instant_power_w();
    return isnan(instant_w) ? nvml_number("nvmlDeviceGetPowerUsage") / 1e3 : instant_w;
}

double sensors_energy_j(void)
{
    const union nvml_function function = nvml_find("nvmlDeviceGetTotalEnergyConsumption");
    unsigned long long millijoules = 0;
    const bool known =
        function.address && function.long_number(nvml_device, &millijoules) == NVML_SUCCESS;
    return known ? (double)millijoules / 1e3 : NO_VALUE;
}

double sensors_power_limit_w(void)
{
    return nvml_number("nvmlDeviceGetEnforcedPowerLimit") / 1e3;
}

double sensors_temperature_c(void)
{
    return nvml_number_of("nvmlDeviceGetTemperature", NVML_TEMPERATURE_GPU);
}

struct card_status sensors_status(void)
{
    struct card_status status = {
        .power_limit_w = sensors_power_limit_w(),
        .default_power_limit_w = nvml_number("nvmlDeviceGetPowerManagementDefaultLimit") / 1e3,
        .temperature_c = sensors_temperature_c(),

        .pcie_generation = nvml_number("nvmlDeviceGetCurrPcieLinkGeneration"),
        .pcie_width = nvml_number("nvmlDeviceGetCurrPcieLinkWidth"),
        .max_pcie_generation = nvml_number("nvmlDeviceGetMaxPcieLinkGeneration"),
        .max_pcie_width = nvml_number("nvmlDeviceGetMaxPcieLinkWidth"),
        .index = nvml_number("nvmlDeviceGetIndex"),
    };
    const union nvml_function version = nvml_find("nvmlSystemGetDriverVersion");
    if (!version.address || version.text(status.driver, sizeof status.driver) != NVML_SUCCESS)
        status.driver[0] = '\0';
    return status;
}

void sensors_close(void)
{
    nvml_close();
}
