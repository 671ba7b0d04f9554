#pragma once

/* An open card, with what was found out about it before the first point. */

#include "harness/measure/host.h"
#include "harness/measure/stock.h"
#include "harness/model/constants.h"

struct sampling {
    /* The half-width of the interval at which sampling stops, as a share of the result. */
    double precision;
    uint32_t seed;
    bool once, raw;
};

struct rig {
    struct card card;
    struct host host;
    struct sampling sampling;
    struct stock stock;
    struct constants constants;

    struct sensor_facts sensor_facts;
    double other_processes;
    size_t free_bytes;
    /* Rough, and only to size launches. */
    double fill_gb_per_s;
    double event_overhead_us, clock_overhead_cycles, host_clock_overhead_us;

    struct sensor_reading last_reading;
    double last_reading_seconds;
};

bool rig_open(struct rig *rig, unsigned device, struct sampling sampling, struct error *error);
void rig_close(struct rig *rig);

/* Brings `other_processes` up to date, where NVML can tell. */
void rig_count_other_processes(struct rig *rig);

/* No more than 20 ms old: NVML is slower than most points. */
struct sensor_reading rig_read_sensors(struct rig *rig);
bool rig_measure_sm_mhz(double *sm_mhz, struct error *error);
