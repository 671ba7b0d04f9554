#include "harness/measure/rig.h"

#include "harness/base/clock.h"
#include "harness/base/units.h"

enum { PROBES = 9 };

static bool time_spin(uint64_t cycles, double *time_us, struct error *error)
{
    double times_us[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        if (!gpu_start_timer(error) || !gpu_spin(cycles, error) ||
            !gpu_stop_timer(&times_us[i], error))
            return false;
    *time_us = median_of(times_us, PROBES).value;
    return true;
}

bool rig_measure_sm_mhz(double *sm_mhz, struct error *error)
{
    const uint64_t cycles = 200000;
    double empty_us = 0, full_us = 0;
    const bool ok = time_spin(0, &empty_us, error) && time_spin(cycles, &full_us, error);
    *sm_mhz = (double)cycles / (full_us - empty_us);
    return ok;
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
static bool warm_up(struct rig *rig, struct error *error)
{
    const double warm_up_us = rig->sampling.once ? 0 : 150e3;
    const size_t bytes = (size_t)fmin(256 * MIB, (double)rig->free_bytes / 4) / 4 * 4;
    void *buffer = NULL;
    if (!gpu_allocate(GPU_DEVICE_MEMORY, bytes, &buffer, error))
        return false;
    double total_us = 0, time_us = 0;
    bool ok = true;
    for (unsigned pass = 0; ok && (pass < 2 || total_us < warm_up_us); pass++) {
        ok = gpu_start_timer(error) && gpu_fill(buffer, bytes, PATTERN_WORDS, pass, error) &&
             gpu_stop_timer(&time_us, error);
        total_us += time_us;
        rig->fill_gb_per_s = fmax(rig->fill_gb_per_s, (double)bytes / time_us / 1e3);
    }
    /* An idle link drops to a slower generation, so it is read while a copy is under way. */
    void *pinned = NULL;
    struct error refusal;
    const size_t copy_bytes = bytes < 16 * MIB ? bytes : 16 * MIB;
    if (ok && gpu_allocate(GPU_PINNED_MEMORY, copy_bytes, &pinned, &refusal))
        for (unsigned i = 0; ok && i < 32; i++)
            ok = gpu_copy(pinned, buffer, copy_bytes, 0, error);
    rig->sensor_facts = sensors_facts();
    ok = ok && gpu_wait(0, error);
    if (pinned)
        gpu_release(GPU_PINNED_MEMORY, pinned);
    gpu_release(GPU_DEVICE_MEMORY, buffer);
    return ok;
}

bool rig_open(struct rig *rig, unsigned device, struct sampling sampling, struct error *error)
{
    *rig = (struct rig){.sampling = sampling, .last_reading_seconds = -HUGE_VAL};
    if (!gpu_describe(device, &rig->card, error))
        return false;
    rig->host = host_describe("", rig->card.pci_address);
    rig->stock.host_bytes = rig->host.memory_bytes;
    host_bind(&rig->host, true);
    sensors_open(&rig->card);
    /* Before this process is one of them. The other slices of a MIG card do not disturb this one.
     */
    rig->other_processes = rig->card.mig ? NO_VALUE : sensors_facts().processes;
    rig->host_clock_overhead_us = host_clock_overhead_us();
    if (gpu_open(device, error) && gpu_free_bytes(&rig->free_bytes, error) && warm_up(rig, error) &&
        time_spin(0, &rig->event_overhead_us, error) &&
        gpu_clock_overhead(&rig->clock_overhead_cycles, error))
        return true;
    rig_close(rig);
    if (error->kind == ERROR_NO_ROOM)
        return fail(error,
                    "the GPU has too little free memory to be opened; see nvidia-smi for the "
                    "process that holds it");
    return false;
}

void rig_close(struct rig *rig)
{
    stock_free(&rig->stock);
    constants_free(&rig->constants);
    gpu_close();
    sensors_close();
    host_bind(&rig->host, false);
}

void rig_count_other_processes(struct rig *rig)
{
    if (!isnan(rig->other_processes))
        rig->other_processes = fmax(rig->other_processes, sensors_facts().processes - 1);
}

struct sensor_reading rig_read_sensors(struct rig *rig)
{
    if (clock_seconds() - rig->last_reading_seconds > 0.02) {
        rig->last_reading = sensors_read();
        rig->last_reading_seconds = clock_seconds();
    }
    return rig->last_reading;
}
