#include "harness/core/model/workload.h"

#include "harness/core/base/stats.h"

size_t number_type_bytes(enum number_type type)
{
    static const size_t bytes[TYPE_COUNT] = {
        [TYPE_FP32] = 4, [TYPE_FP64] = 8, [TYPE_FP16] = 2, [TYPE_BF16] = 2,
        [TYPE_TF32] = 4, [TYPE_FP8] = 1,  [TYPE_INT8] = 1, [TYPE_INT32] = 4,
    };
    return bytes[type];
}

bool number_type_is_integer(enum number_type type)
{
    return type == TYPE_INT8 || type == TYPE_INT32;
}

struct workload workload_plain(void)
{
    return (struct workload){
        .items = NO_VALUE,
        .flop_per_item = NO_VALUE,
        .bytes_per_item = NO_VALUE,
        .items_per_thread = 1,
        .gather_bytes = 4,
        .iterations = 1,
        .branch_paths = 1,
        .stride = 1,
        .cpu_code = CPU_CODE_ALL,
        .cpu_s = NO_VALUE,
        .kernel_s = NO_VALUE,
        .bus_bytes_per_s = NO_VALUE,
        .footprint_bytes = NO_VALUE,
    };
}

void workload_set_gemm(struct workload *workload, struct gemm gemm)
{
    const double in_bytes = (double)number_type_bytes(workload->type);
    /* INT8 sums in 32 bits, and FP8 gives its results in 16. */
    const double out_bytes = workload->type == TYPE_INT8 ? 4 : fmax(2, in_bytes);
    workload->gemm = gemm;
    workload->items = gemm.m * gemm.n;
    workload->flop_per_item = 2 * gemm.k;
    workload->bytes_per_item = out_bytes + in_bytes * (gemm.k / gemm.m + gemm.k / gemm.n);
}

bool workload_has_work(const struct workload *workload)
{
    return !isnan(workload->items) &&
           (workload->flop_per_item > 0 || workload->bytes_per_item > 0 ||
            workload->gathers_per_item > 0 || workload->atomics_per_item > 0);
}

double workload_total(const struct workload *workload, double per_item)
{
    return fmax(0, workload->items * per_item);
}

double workload_footprint_bytes(const struct workload *workload)
{
    if (!isnan(workload->footprint_bytes))
        return workload->footprint_bytes;
    return fmax(workload_total(workload, workload->bytes_per_item) + workload->table_bytes +
                    workload_counter_bytes(workload),
                workload->upload_bytes + workload->download_bytes);
}

double workload_row_rest_bytes(const struct workload *workload, double fetch_bytes)
{
    return fmax(0, workload->gather_bytes - fetch_bytes);
}

double workload_gemm_input_bytes(const struct workload *workload)
{
    const struct gemm *gemm = &workload->gemm;
    return (double)number_type_bytes(workload->type) * gemm->k * (gemm->m + gemm->n);
}

bool workload_has_plain_halves(const struct workload *workload)
{
    return !workload->tensor && number_type_bytes(workload->type) == 2;
}

double workload_counter_bytes(const struct workload *workload)
{
    return workload->atomic_addresses * fmax(4, (double)number_type_bytes(workload->type));
}

double workload_blocks(const struct workload *workload)
{
    return ceil(workload->items / workload->items_per_thread / BLOCK_THREADS);
}

bool workload_ping_pongs(const struct workload *workload)
{
    return !workload->resident && workload->upload_bytes + workload->download_bytes > 0;
}

double workload_stride_factor(const struct workload *workload, double fetch_bytes)
{
    const double element_bytes = (double)number_type_bytes(workload->type);
    return fmax(1, fmin(workload->stride, fetch_bytes / element_bytes));
}
