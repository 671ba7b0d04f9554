#include "harness/suite/machine/device_context.h"

#include "harness/core/base/clock.h"
#include "harness/core/base/stats.h"
#include "harness/core/base/units.h"

enum { PROBES = 9, CLOCK_PROBES = 3 };

static bool time_spin(uint64_t cycles, size_t probes, double *time_us, struct error *error)
{
    double times_us[PROBES];
    for (size_t i = 0; i < probes; i++)
        if (!gpu_start_timer(error) || !gpu_spin(cycles, error) ||
            !gpu_stop_timer(&times_us[i], error))
            return false;
    *time_us = median_of(times_us, probes).value;
    return true;
}

/* Events resolve half a microsecond, so a spin of a millisecond gives the clock to 0.1%. */
static bool time_clock(struct device_context *device, struct error *error)
{
    const double spin_us = 1000, fastest_mhz = 3200;
    const double last_mhz = device->clock.sm_mhz;
    const uint64_t cycles =
        (uint64_t)(spin_us * (last_mhz > 100 ? fmin(last_mhz, fastest_mhz) : fastest_mhz));
    double empty_us = 0, full_us = 0;
    if (!time_spin(0, CLOCK_PROBES, &empty_us, error) ||
        !time_spin(cycles, CLOCK_PROBES, &full_us, error))
        return false;
    device->clock = (struct clock_reading){(double)cycles / (full_us - empty_us),
                                           device->last_reading.sm_mhz, clock_seconds()};
    return true;
}

bool device_measure_sm_mhz(struct device_context *device, double *sm_mhz, struct error *error)
{
    const double valid_seconds = 0.1;
    const bool moved = fabs(device->last_reading.sm_mhz - device->clock.nvml_mhz) > 0;
    const bool ok = (!moved && clock_seconds() - device->clock.seconds < valid_seconds) ||
                    time_clock(device, error);
    *sm_mhz = device->clock.sm_mhz;
    return ok;
}

static bool find_free_bytes(struct device_context *device, struct error *error)
{
    size_t unused_bytes = 0;
    if (!gpu_free_bytes(&unused_bytes, error))
        return false;
    device->free_bytes = host_card_free_bytes("", &device->card, unused_bytes);
    return true;
}

static double host_clock_overhead_us(void)
{
    enum { READS = 1000 };
    const double start = clock_seconds();
    double end = start;
    for (size_t i = 0; i < READS; i++)
        end = clock_seconds();
    return (end - start) / READS * 1e6;
}

/* Brings the clocks up from idle, and finds how fast the memory is. */
static bool warm_up(struct device_context *device, double seconds, struct error *error)
{
    const size_t bytes = (size_t)fmin(256 * MIB, (double)device->free_bytes / 4) / 4 * 4;
    void *buffer = NULL;
    if (!gpu_allocate(GPU_DEVICE_MEMORY, bytes, &buffer, error))
        return false;
    const double end_seconds = clock_seconds() + seconds;
    double time_us = 0;
    bool ok = true;
    for (unsigned pass = 0; ok && (pass < 2 || clock_seconds() < end_seconds); pass++) {
        ok = gpu_start_timer(error) && gpu_fill(buffer, bytes, PATTERN_WORDS, pass, error) &&
             gpu_stop_timer(&time_us, error);
        device->fill_gb_per_s = fmax(device->fill_gb_per_s, (double)bytes / time_us / 1e3);
    }
    /* An idle link drops to a slower generation, so it is read while a copy is under way. */
    void *pinned = NULL;
    struct error refusal;
    const size_t copy_bytes = bytes < 16 * MIB ? bytes : 16 * MIB;
    if (ok && gpu_allocate(GPU_PINNED_MEMORY, copy_bytes, &pinned, &refusal))
        for (unsigned i = 0; ok && i < 32; i++)
            ok = gpu_copy(pinned, buffer, copy_bytes, 0, error);
    device->status = sensors_status();
    ok = ok && gpu_wait(0, error);
    if (pinned)
        gpu_release(GPU_PINNED_MEMORY, pinned);
    gpu_release(GPU_DEVICE_MEMORY, buffer);
    return ok;
}

bool device_open(struct device_context *device, unsigned index, bool warms_up, struct error *error)
{
    *device = (struct device_context){.opened_seconds = clock_seconds(),
                                      .last_reading_seconds = -HUGE_VAL,
                                      .clock.seconds = -HUGE_VAL};
    if (!gpu_count(&device->visible_cards, error) || !gpu_describe(index, &device->card, error))
        return false;
    device->host = host_describe("", device->card.pci_address);

    host_bind(&device->host, true);
    sensors_open(&device->card);
    sensors_start_xid_watch();
    device->errors = sensors_errors();
    /* Before this process is one of them. The other slices of a MIG card do not disturb this one.
     */
    device->other_processes = device->card.mig ? NO_VALUE : sensors_processes();
    device->host_clock_overhead_us = host_clock_overhead_us();
    if (gpu_open(index, &device->card, error) && find_free_bytes(device, error) &&
        warm_up(device, warms_up ? 0.15 : 0, error) &&
        device_measure_sm_mhz(device, &device->card.measured_sm_mhz, error) &&
        time_spin(0, PROBES, &device->event_overhead_us, error) &&
        gpu_clock_overhead(&device->clock_overhead_cycles, error))
        return true;
    device_close(device);
    if (error->kind == ERROR_NO_ROOM)
        return fail(error,
                    "the GPU has too little free memory to be opened; see nvidia-smi for the "
                    "process that holds it");
    return false;
}

void device_close(struct device_context *device)
{
    gpu_close();
    sensors_end_xid_watch();
    sensors_close();
    host_bind(&device->host, false);
}

double device_other_processes(const struct device_context *device)
{
    /* This process is one of them, unless a container hides it from NVML. */
    return isnan(device->other_processes) ? NO_VALUE : fmax(0, sensors_processes() - 1);
}

struct sensor_reading device_read_sensors(struct device_context *device)
{
    if (clock_seconds() - device->last_reading_seconds > 0.02) {
        device->last_reading = sensors_read();
        device->last_reading_seconds = clock_seconds();
        device->readings += device->last_reading.throttled >= 0;
        device->slowdown_readings += !!(device->last_reading.reasons & THROTTLE(THROTTLE_HARDWARE));
    }
    return device->last_reading;
}
