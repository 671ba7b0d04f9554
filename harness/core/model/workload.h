#pragma once

#include <stdbool.h>
#include <stddef.h>

enum number_type {
    TYPE_FP32,
    TYPE_FP64,
    TYPE_FP16,
    TYPE_BF16,
    TYPE_TF32,
    TYPE_FP8,
    TYPE_INT8,
    TYPE_INT32,
    TYPE_COUNT,
};

/* The code that the CPU would run. */
enum cpu_code { CPU_CODE_SCALAR, CPU_CODE_VECTOR, CPU_CODE_ALL, CPU_CODE_COUNT };

/* A product of an M by K and a K by N matrix. */
struct gemm {
    double m, n, k;
};

/* A piece of a program, as `advise` takes it. All but `iterations` describe one iteration. */
struct workload {
    double items, flop_per_item, bytes_per_item;
    enum number_type type;
    /* The arithmetic is matrix products on the tensor cores. */
    bool tensor;
    /* All zero unless a library's matrix product does the work. */
    struct gemm gemm;
    double items_per_thread;
    /* Loads of what was loaded before, which a cache or shared memory serves. */
    double reread_bytes_per_item;
    /* Loads from random places in a table, which `bytes_per_item` leaves out. Each reads a row of
     * adjacent bytes. */
    double gathers_per_item, table_bytes, gather_bytes;
    /* Private atomics go to a block's own copy of the addresses, in shared memory. */
    double atomics_per_item, atomic_addresses;
    bool private_atomics;

    /* These cross the bus on every iteration, or once if the data is resident. */
    double upload_bytes, download_bytes;
    double iterations;
    bool pageable, resident;
    /* Every iteration has new data, so none can stay on the card. */
    bool streaming;

    /* Paths taken within a warp, and elements from one item's access to the next's. */
    double branch_paths, stride;
    /* Each item needs the one before. */
    bool serial;

    enum cpu_code cpu_code;

    /* The user's own figures in place of the model's, or NAN. */
    double cpu_s, kernel_s, bus_bytes_per_s, footprint_bytes;
};

size_t number_type_bytes(enum number_type type);
bool number_type_is_integer(enum number_type type);

/* The defaults: one iteration with no copies, strides or branches. Its counts of work are NAN. */
struct workload workload_plain(void);

/* Counts the items, FLOP and bytes of the product, in the workload's type. */
void workload_set_gemm(struct workload *workload, struct gemm gemm);

/* Whether there are items, and something to do for each. */
bool workload_has_work(const struct workload *workload);
/* The total of a count for each item; 0 where that was not given. */
double workload_total(const struct workload *workload, double per_item);
/* What a gather reads beyond a first fetch of this size. */
double workload_row_rest_bytes(const struct workload *workload, double fetch_bytes);
/* The two matrices that a product reads. */
double workload_gemm_input_bytes(const struct workload *workload);
/* Whether its arithmetic is on 16-bit numbers, outside the tensor cores. */
bool workload_has_plain_halves(const struct workload *workload);
/* The size of the addresses that its atomics add to. */
double workload_counter_bytes(const struct workload *workload);
/* Its grid, in blocks of the usual size. */
enum { BLOCK_THREADS = 256 };
double workload_blocks(const struct workload *workload);
/* What the card must hold at once. */
double workload_footprint_bytes(const struct workload *workload);
/* Whether data crosses the bus between iterations, so that the host waits for each. */
bool workload_ping_pongs(const struct workload *workload);
/* How many times the bytes asked for must move, if memory is fetched in pieces of this size. */
double workload_stride_factor(const struct workload *workload, double fetch_bytes);
