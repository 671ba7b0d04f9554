#pragma once

/* An open card, with what was found out about it before the first point. */

#include "harness/suite/gpu/gpu.h"
#include "harness/suite/gpu/new_program.h"
#include "harness/suite/machine/host.h"

struct clock_reading {
    /* The SM clock as measured, what NVML said at that moment, and when that was. */
    double sm_mhz, nvml_mhz, seconds;
};

/* New processes that are started to time a program's start. Each takes 0.2 s or more. */
enum { PROGRAM_STARTS = 3 };

struct device_context {
    struct card card;
    struct host host;
    double opened_seconds;

    struct card_status status;
    /* Before any work. */
    struct error_state errors;
    /* The GPUs that this process can see. */
    unsigned visible_cards;
    /* The processes that were on the card before this one opened it. */
    double other_processes;
    size_t free_bytes;
    /* Rough, and only to size launches. */
    double fill_gb_per_s;
    double event_overhead_us, clock_overhead_cycles, host_clock_overhead_us;

    struct sensor_reading last_reading;
    double last_reading_seconds;
    /* All readings, and those that showed a hardware slowdown. */
    size_t readings, slowdown_readings;
    struct clock_reading clock;
    /* The last reading, or 0, and when it was taken. */
    double idle_power_w, idle_seconds;
    /* The experiment that last called trial_is_first_to_ask. */
    const void *last_to_ask;

    struct program_start starts[PROGRAM_STARTS];
    size_t start_count;
    /* The variants that have already used these starts, as a set of bits. */
    unsigned start_users;

    /* A user's kernel may still be running, so any call to the GPU could wait for ever. */
    bool is_abandoned;
};

bool device_open(struct device_context *device, unsigned index, bool warms_up, struct error *error);
void device_close(struct device_context *device);

/* As of now; NAN where NVML cannot tell. */
double device_other_processes(const struct device_context *device);

/* A reading may be up to 20 ms old, because asking NVML takes longer than most points. */
struct sensor_reading device_read_sensors(struct device_context *device);
/* Measures the SM clock to 0.1%. That takes 3 ms, so a reading is reused for 100 ms, or until NVML
 * shows another clock. */
bool device_measure_sm_mhz(struct device_context *device, double *sm_mhz, struct error *error);
