#pragma once

#include <stdbool.h>

/* A piece of a program, as `advise` takes it. All but `iterations` describe one iteration. */
struct workload {
    double items, flop_per_item, bytes_per_item;
    bool fp64;

    /* These cross the bus on every iteration, or once if the data is resident. */
    double upload_bytes, download_bytes;
    double iterations;
    bool pageable, resident;

    /* Paths taken within a warp, and elements from one item's access to the next's. */
    double branch_paths, stride;
    /* Each item needs the one before. */
    bool serial;

    /* The user's own figures in place of the model's, or NAN. */
    double cpu_s, kernel_s, bus_bytes_per_s;
};

/* One regular iteration that moves nothing, and whose work is still NAN. */
struct workload workload_plain(void);

/* Whether data crosses the bus between iterations, so that the host waits for each. */
bool workload_ping_pongs(const struct workload *workload);
/* How many times the bytes asked for must move, if memory is fetched in pieces of this size. */
double workload_stride_factor(const struct workload *workload, double fetch_bytes);
