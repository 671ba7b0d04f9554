#include "harness/core/model/title.h"

#include "harness/core/base/memory.h"
#include "harness/core/base/text.h"
#include "harness/core/base/units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* As names end in it: gb_per_s for GB/s. */
static char *suffix_for(const char *unit)
{
    const char *slash = strchr(unit, '/');
    char *suffix = text_equal(unit, "%") ? text_copy("_pct")
                   : slash ? text_format("_%.*s_per_%s", (int)(slash - unit), unit, slash + 1)
                           : text_format("_%s", unit);
    text_lower(suffix);
    return suffix;
}

static const char *spelled_out(const char *word)
{
    static const char *const spellings[][2] = {
        {"h2d", "copy to device"},
        {"d2h", "copy to host"},
        {"both", "both ways"},
        {"speedup", "speed-up"},
        {"soa", "structure of arrays"},
        {"32way", "32-way"},
        {"80kb", "80 kB"},
        {"800kb", "800 kB"},
        {"8mb", "8 MB"},
        {"80mb", "80 MB"},
        {"256kib", "of 256 KiB"},
        {"4mib", "of 4 MiB"},
        {"p50", "(median)"},
        {"p99", "(99th percentile)"},
        {"mma", "mma.sync"},
        {"pj", "energy above idle"},
        {"flop", "FLOP"},
        {"memcpy", "copy within the device"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_equal(word, spellings[i][0]))
            return spellings[i][1];
    return word;
}

static bool is_acronym(const char *word)
{
    return words_have(WORDS("bf16", "cpu", "dram", "fp8", "fp16", "fma", "fp32", "fp64", "gpu",
                            "int8", "int32", "l1", "l2", "sm", "tf32", "tlb"),
                      word);
}

/* For the names whose words, one by one, do not say it. */
static const char *whole_title(const char *name)
{
    static const char *const titles[][2] = {
        {"block_dispatch_1024_ns", "Block dispatch, 1024 threads"},
        {"branch_if_else_slowdown", "If-else slowdown"},
        {"branch_free_short_speedup", "Branch-free speed-up, short arms"},
        {"branch_free_long_speedup", "Branch-free speed-up, long arms"},
        {"fp16_gflop_per_s", "FP16, no tensor cores"},
        {"gtx570_slowdown", "Slowdown when two blocks share an SM"},
        {"stride_32_slowdown", "Slowdown at stride 32"},
        {"ridge_flop_per_byte", "Roofline ridge"},
        {"int32_multiply_add_latency_cycles", "INT32 multiply-add latency"},
        {"barrier_cycles_per_warp", "Barrier, each warp"},
        {"malloc_free_us", "cudaMalloc and cudaFree"},
        {"host_alloc_free_us", "Pinned allocation and release"},
        {"host_register_us", "Pinning host memory"},
        {"cpu_gb_per_s", "CPU memory, all cores"},
        {"cpu_core_gb_per_s", "CPU memory, one core"},
        {"cpu_core_gflop_per_s", "CPU FP32, one core"},
        {"cluster_read_cycles", "Cluster read of 512 bytes"},
        {"tensor_map_speedup", "Speed-up by a tensor map and eight stages"},
        {"multicast_gb_per_s", "Multicast, summed over the receivers"},
        {"tensor_fp16_sparse_gflop_per_s", "Tensor FP16 sparse, counting the zeros"},
        {"launch_dependent_graph_us", "Dependent launch in a graph"},
        {"order_fewer_first_pct", "Branches whose smaller path runs first"},
        {"order_lanes_after_poll", "Lanes together after two polling paths"},
        {"order_load_slowdown", "Slowdown of two paths that load"},
        {"order_poll_slowdown", "Slowdown of two paths that poll"},
        {"loaded_sm_mhz", "SM clock under load"},
    };
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (text_equal(name, titles[i][0]))
            return titles[i][1];
    return NULL;
}

char *figure_title(const char *name, const char *unit)
{
    if (whole_title(name))
        return text_copy(whole_title(name));
    char *words = text_copy(text_after(name, "variant=")), *suffix = suffix_for(unit),
         *title = text_copy("");
    const size_t length = strlen(words), cut = strlen(suffix);
    if (length > cut && text_equal(words + length - cut, suffix))
        words[length - cut] = '\0';
    for (char *rest = words, *word; (word = strsep(&rest, "_"));) {
        const bool in_capitals = is_acronym(word);
        for (char *at = word; in_capitals && *at; at++)
            *at = (char)toupper((unsigned char)*at);
        text_append(&title, " ", "%s", spelled_out(word));
    }
    if (text_equal(unit, unit_name(UNIT_MHZ)))
        text_append(&title, " ", "clock");
    *title = (char)toupper((unsigned char)*title);
    free(suffix);
    free(words);
    return title;
}

struct titled_unit unit_title(const char *unit, double value)
{
    /* The first that fits. */
    static const struct {
        enum unit stored;
        double from;
        struct titled_unit title;
    } steps[] = {
        {UNIT_RATIO, 0, {"ratio", 1}},
        {UNIT_COUNT, 0, {"", 1}},
        {UNIT_BYTES, GIB, {"GiB", 1.0 / GIB}},
        {UNIT_BYTES, MIB, {"MiB", 1.0 / MIB}},
        {UNIT_BYTES, KIB, {"KiB", 1.0 / KIB}},
        {UNIT_US, 1e3, {"ms", 1e-3}},
        {UNIT_US, 0, {"µs", 1}},
        {UNIT_GB_PER_S, 1e4, {"TB/s", 1e-3}},
        {UNIT_GFLOP_PER_S, 1e4, {"TFLOP/s", 1e-3}},
        {UNIT_GOP_PER_S, 1e4, {"TOP/s", 1e-3}},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (text_equal(unit, unit_name(steps[i].stored)) && fmax(fabs(value), 0) >= steps[i].from)
            return steps[i].title;
    return (struct titled_unit){unit, 1};
}

struct estimate estimate_in(struct estimate estimate, struct titled_unit unit)
{
    return (struct estimate){estimate.value * unit.factor, estimate.low * unit.factor,
                             estimate.high * unit.factor};
}
