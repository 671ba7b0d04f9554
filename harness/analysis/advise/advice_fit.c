/* Data that is more than the card's memory passes in pieces, on every iteration. */

#include "harness/analysis/advise/advice.h"

#include "harness/core/base/units.h"

/* A table is only read and counters are only results, so each goes one way. A transfer that is as
 * large is taken to hold it already. Gives the bytes that this places. */
static double place_array(const struct advice *advice, double array_bytes, double *transfer_bytes)
{
    if (*transfer_bytes >= array_bytes)
        return 0;
    /* One that the card can hold stays there while the pieces pass. */
    if (array_bytes >= advice->memory_bytes)
        *transfer_bytes += array_bytes;
    return array_bytes;
}

/* Of data that was to lie on the card. Only a product says which of it is input. */
static void place_streams(struct workload *workload, double unplaced_bytes)
{
    workload->resident = false;
    if (workload->gemm.k == 0) {
        workload->upload_bytes += unplaced_bytes / 2;
        workload->download_bytes += unplaced_bytes / 2;
        return;
    }
    const double input_bytes = workload_gemm_input_bytes(workload);
    workload->upload_bytes = fmax(workload->upload_bytes, input_bytes);
    workload->download_bytes = fmax(
        workload->download_bytes, workload_total(workload, workload->bytes_per_item) - input_bytes);
}

void advice_fit(struct advice *advice)
{
    struct workload *workload = &advice->workload;
    advice->footprint_bytes = workload_footprint_bytes(workload);
    advice->memory_bytes = parse_number(run_metadata(advice->run, "memory_bytes"));
    advice->pieces = advice->memory_bytes > 0
                         ? fmax(1, ceil(advice->footprint_bytes / advice->memory_bytes))
                         : NO_VALUE;
    advice->too_large = advice->pieces > 1;
    if (!advice->too_large)
        return;
    advice->table_crosses = workload->table_bytes >= advice->memory_bytes;
    const bool streams_are_placed = workload_ping_pongs(workload);
    double unplaced = advice->footprint_bytes - workload->upload_bytes - workload->download_bytes;
    unplaced -= place_array(advice, workload->table_bytes, &workload->upload_bytes);
    unplaced -= place_array(advice, workload_counter_bytes(workload), &workload->download_bytes);
    if (!streams_are_placed)
        place_streams(workload, fmax(0, unplaced));
}
