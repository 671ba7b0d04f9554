#include "harness/cli/commands/reading/advise_question.h"

#include "harness/analysis/advise/advice_text.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/core/base/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The upper bounds are far beyond any machine, and keep every product finite. */
static bool read_numbers(const struct arguments *arguments, struct question *question,
                         struct error *error)
{
    const struct bounds count = {1, 1e18, true, "a whole number from 1 to 1e18"},
                        number = {0, 1e18, false, "a number from 0 to 1e18"},
                        some_size = {1, 1e18, false, "a size from 1 to 1e18 bytes"},
                        size = {0, 1e18, false, "a size from 0 to 1e18 bytes"},
                        time = {1e-12, 1e9, false, "a time from 0.001ns to 1e9s"};
    struct workload *workload = &question->workload;
    const struct {
        const char *name;
        enum quantity quantity;
        struct bounds bounds;
        double *value;
    } numbers[] = {
        {"items", QUANTITY_PLAIN, count, &workload->items},
        {"flop-per-item", QUANTITY_PLAIN, number, &workload->flop_per_item},
        {"bytes-per-item", QUANTITY_SIZE, size, &workload->bytes_per_item},
        {"items-per-thread", QUANTITY_PLAIN, count, &workload->items_per_thread},
        {"reread-per-item", QUANTITY_SIZE, size, &workload->reread_bytes_per_item},
        {"gathers-per-item", QUANTITY_PLAIN, number, &workload->gathers_per_item},
        {"gather-table", QUANTITY_SIZE, some_size, &workload->table_bytes},
        {"gather-width", QUANTITY_SIZE, some_size, &workload->gather_bytes},
        {"atomics-per-item", QUANTITY_PLAIN, number, &workload->atomics_per_item},
        {"atomic-addresses", QUANTITY_PLAIN, count, &workload->atomic_addresses},
        {"footprint", QUANTITY_SIZE, some_size, &workload->footprint_bytes},
        {"upload", QUANTITY_SIZE, size, &workload->upload_bytes},
        {"download", QUANTITY_SIZE, size, &workload->download_bytes},
        {"iterations", QUANTITY_PLAIN, count, &workload->iterations},
        {"calls", QUANTITY_PLAIN, count, &question->calls},
        {"branch-paths",
         QUANTITY_PLAIN,
         {1, 32, true, "a whole number from 1 to 32"},
         &workload->branch_paths},
        {"stride", QUANTITY_PLAIN, count, &workload->stride},
        {"fraction",
         QUANTITY_PLAIN,
         {DBL_MIN, 1, false, "above 0 and at most 1"},
         &question->fraction},
        {"budget", QUANTITY_TIME, time, &question->budget_s},
        {"cpu-time", QUANTITY_TIME, time, &workload->cpu_s},
        {"kernel-time", QUANTITY_TIME, time, &workload->kernel_s},
        {"bus-rate",
         QUANTITY_RATE,
         {1, 1e18, false, "a rate from 1B/s to 1e18B/s"},
         &workload->bus_bytes_per_s},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!option_number(arguments, numbers[i].name, numbers[i].quantity, numbers[i].bounds,
                           numbers[i].value, error))
            return false;
    return true;
}

static bool options_agree(const struct arguments *arguments, struct error *error)
{
    static const char *const exclusions[][2] = {
        {"streaming", "resident"},   {"cpu-code", "cpu-time"},     {"gemm", "items"},
        {"gemm", "flop-per-item"},   {"gemm", "bytes-per-item"},   {"gemm", "items-per-thread"},
        {"gemm", "reread-per-item"}, {"gemm", "gathers-per-item"}, {"gemm", "atomics-per-item"},
        {"gemm", "stride"},          {"gemm", "branch-paths"},     {"gemm", "serial"},
        {"tensor", "serial"},
    };
    static const char *const needs[][2] = {
        {"gathers-per-item", "gather-table"},     {"gather-table", "gathers-per-item"},
        {"atomics-per-item", "atomic-addresses"}, {"atomic-addresses", "atomics-per-item"},
        {"private-atomics", "atomics-per-item"},  {"gather-width", "gathers-per-item"},
    };
    for (size_t i = 0; i < COUNT_OF(exclusions); i++)
        if (!options_exclude(arguments, exclusions[i][0], exclusions[i][1], error))
            return false;
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (option_given(arguments, needs[i][0]) && !option_given(arguments, needs[i][1]))
            return fail_as(error, ERROR_USAGE, "--%s needs --%s as well", needs[i][0], needs[i][1]);
    return true;
}

static bool read_gemm(const struct arguments *arguments, struct workload *workload,
                      struct error *error)
{
    const char *given = option_text(arguments, "gemm", NULL);
    if (!given)
        return true;
    char *copy = text_copy(given), *rest = copy;
    double sides[3];
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = rest ? parse_number(strsep(&rest, "xX")) : NO_VALUE;
        ok = ok && sides[i] >= 1 && sides[i] <= 1e9 && sides[i] == floor(sides[i]);
    }
    ok = ok && !rest;
    free(copy);
    if (!ok)
        return fail_as(
            error, ERROR_USAGE,
            "--gemm takes three whole numbers from 1 to 1e9, as in 4096x4096x1024, not '%s'",
            given);
    workload_set_gemm(workload, (struct gemm){sides[0], sides[1], sides[2]});
    return true;
}

/* TF32 exists only on tensor cores, and a library puts every product of a narrow type there. */
static bool read_type(const struct arguments *arguments, struct workload *workload,
                      struct error *error)
{
    unsigned type = TYPE_FP32;
    if (!option_choice(arguments, "type", &type, error))
        return false;
    workload->type = (enum number_type)type;
    workload->tensor =
        option_given(arguments, "tensor") || type == TYPE_TF32 ||
        (option_given(arguments, "gemm") && number_type_bytes(workload->type) < sizeof(float));
    if (type == TYPE_FP8 && !workload->tensor)
        return fail_as(error, ERROR_USAGE,
                       "only tensor cores compute in fp8: give --tensor or --gemm, or the --type "
                       "that the numbers are converted to");
    return !workload->tensor || (type != TYPE_FP32 && type != TYPE_INT32) ||
           fail_as(error, ERROR_USAGE,
                   "--tensor needs a --type that tensor cores take: fp16, bf16, fp8, int8, fp64, "
                   "or tf32 for FP32 data");
}

static bool counters_fit(const struct workload *workload, struct error *error)
{
    /* The most shared memory that any card gives a block. */
    const double most_bytes = 227 * KIB;
    return !workload->private_atomics || workload_counter_bytes(workload) <= most_bytes ||
           fail_as(
               error, ERROR_USAGE,
               "--private-atomics needs the addresses in shared memory, and %s is more than its %s",
               as_size(workload_counter_bytes(workload)).text, as_size(most_bytes).text);
}

static bool figures_agree(const struct question *question, struct error *error)
{
    const struct workload *workload = &question->workload;
    if (workload->streaming && workload->upload_bytes + workload->download_bytes == 0)
        return fail_as(
            error, ERROR_USAGE,
            "--streaming needs the size of each iteration's new data: give --upload or --download");
    if (workload->serial && workload->cpu_code != CPU_CODE_SCALAR && question->cpu_code_given)
        return fail_as(error, ERROR_USAGE,
                       "--serial work runs on one thread, so --cpu-code must be scalar");
    if (question->gather_width_given && workload->gather_bytes > workload->table_bytes)
        return fail_as(error, ERROR_USAGE, "--gather-width is more than the whole --gather-table");
    /* What is not resident may pass through a smaller buffer. */
    const struct {
        const char *name;
        double bytes;
    } held[] = {
        {"a resident --upload", workload->resident ? workload->upload_bytes : 0},
        {"a resident --download", workload->resident ? workload->download_bytes : 0},
        {"a --gather-table", workload->table_bytes},
        {"--atomic-addresses", workload_counter_bytes(workload)},
    };
    for (size_t i = 0; i < COUNT_OF(held); i++)
        if (held[i].bytes > workload->footprint_bytes)
            return fail_as(error, ERROR_USAGE, "a --footprint of %s cannot hold %s of %s",
                           as_decimal(workload->footprint_bytes, "B").text, held[i].name,
                           as_decimal(held[i].bytes, "B").text);
    return true;
}

static bool each_has_one_value(const struct arguments *arguments, struct error *error)
{
    for (size_t i = 0; i < MAX_OPTIONS; i++) {
        const struct words values = arguments->values[i];
        for (size_t later = 1; later < values.count; later++)
            if (!text_equal(values.items[0], values.items[later]))
                return fail_as(error, ERROR_USAGE, "--%s is given as both %s and %s; give one",
                               arguments->command->options[i].name, values.items[0],
                               values.items[later]);
    }
    return true;
}

static bool options_apply(const struct arguments *arguments, const struct workload *workload,
                          struct error *error)
{
    const bool copies = workload->upload_bytes + workload->download_bytes > 0;
    const struct {
        const char *name, *needs;
        bool has;
    } options[] = {
        {"pageable", "--upload or --download", copies},
        {"bus-rate", "--upload or --download", copies},
        {"stride", "--bytes-per-item", workload->bytes_per_item > 0},
        {"branch-paths", "--flop-per-item", workload->flop_per_item > 0},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (option_given(arguments, options[i].name) && !options[i].has)
            return fail_as(error, ERROR_USAGE,
                           "--%s has nothing to apply to: leave it out, or give %s above 0",
                           options[i].name, options[i].needs);
    return true;
}

/* Someone who means megabytes writes a small number, which is tiny beside the work. */
static bool sizes_have_units(const struct arguments *arguments, const struct workload *workload,
                             struct error *error)
{
    static const char *const names[] = {"upload", "download", "footprint", "gather-table"};
    const double most_bytes = 1e4, times_smaller = 1000;
    const double work_bytes = workload->items * fmax(1, workload->bytes_per_item);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = option_text(arguments, names[i], "");
        const double bytes = parse_number(text);
        if (bytes > 0 && bytes < most_bytes && !(times_smaller * bytes > work_bytes))
            return fail_as(error, ERROR_USAGE,
                           "--%s %s needs a unit: write %sMB for megabytes, or %sB for bytes",
                           names[i], text, text, text);
    }
    return true;
}

/* The model needs the work, unless the user has timed both sides. */
static bool describes_work(const struct workload *workload, struct error *error)
{
    const bool has_work = workload->flop_per_item > 0 || workload->bytes_per_item > 0 ||
                          workload->gathers_per_item > 0 || workload->atomics_per_item > 0;
    if (!has_work && workload->flop_per_item == 0 && workload->bytes_per_item == 0)
        return fail_as(error, ERROR_USAGE, "--flop-per-item and --bytes-per-item cannot both be 0");
    if (!isnan(workload->cpu_s + workload->kernel_s) || (has_work && !isnan(workload->items)))
        return true;
    return fail_as(error, ERROR_USAGE, "describe the work with %s, or give %s",
                   has_work                 ? "--items as well"
                   : isnan(workload->items) ? "--items, --flop-per-item and --bytes-per-item"
                                            : "--flop-per-item and --bytes-per-item as well",
                   !isnan(workload->cpu_s)      ? "--kernel-time"
                   : !isnan(workload->kernel_s) ? "--cpu-time"
                                                : "--cpu-time and --kernel-time");
}

bool question_read(const struct arguments *arguments, struct question *question,
                   struct error *error)
{
    *question = (struct question){
        workload_plain(),
        .transfers_given = option_given(arguments, "upload") || option_given(arguments, "download"),
        .cpu_code_given = option_given(arguments, "cpu-code"),
        .gather_width_given = option_given(arguments, "gather-width"),
        .calls = NO_VALUE,
        .fraction = 1,
        .budget_s = NO_VALUE,
    };
    struct workload *workload = &question->workload;
    unsigned cpu_code = workload->cpu_code;
    if (!each_has_one_value(arguments, error) || !read_numbers(arguments, question, error) ||
        !options_agree(arguments, error) || !read_type(arguments, workload, error) ||
        !read_gemm(arguments, workload, error) ||
        !option_choice(arguments, "cpu-code", &cpu_code, error))
        return false;
    workload->pageable = option_given(arguments, "pageable");
    workload->resident = option_given(arguments, "resident");
    workload->streaming = option_given(arguments, "streaming");
    workload->serial = option_given(arguments, "serial");
    workload->private_atomics = option_given(arguments, "private-atomics");
    workload->cpu_code =
        workload->serial && !question->cpu_code_given ? CPU_CODE_SCALAR : (enum cpu_code)cpu_code;
    return counters_fit(workload, error) && describes_work(workload, error) &&
           sizes_have_units(arguments, workload, error) && figures_agree(question, error) &&
           options_apply(arguments, workload, error);
}
