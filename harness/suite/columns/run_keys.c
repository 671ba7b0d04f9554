#include "harness/suite/columns/run_keys.h"

#include "harness/core/base/version.h"
#include "harness/suite/machine/environment.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

static void set_flag(struct run *run, const char *key, bool value)
{
    run_set_metadata(run, key, value ? "true" : "false");
}

static void set_version(struct run *run, const char *key, int major, int minor)
{
    char *text = text_format("%d.%d", major, minor);
    run_set_metadata(run, key, text);
    free(text);
}

static void record_card(struct run *run, const struct card *card)
{
    run_set_metadata(run, "gpu_name", card->name);
    set_version(run, "compute_capability", (int)card->architecture / 10,
                (int)card->architecture % 10);
    run_set_number(run, "sm_count", card->sm_count);
    run_set_number(run, "sm_mhz", card->sm_mhz);
    run_set_number(run, "measured_sm_mhz", round(card->measured_sm_mhz * 10) / 10);
    run_set_number(run, "memory_mhz", card->memory_mhz);
    run_set_number(run, "memory_bus_bits", card->memory_bus_bits);
    run_set_number(run, "memory_bytes", (double)card->memory_bytes);
    run_set_number(run, "l2_bytes", (double)card->l2_bytes);
    run_set_number(run, "shared_bytes_per_sm", (double)card->shared_bytes_per_sm);
    run_set_number(run, "max_threads_per_sm", card->max_threads_per_sm);
    run_set_number(run, "copy_engines", card->copy_engines);
    run_set_number(run, "peak_dram_gb_per_s", card_peak_gb_per_s(card));
    run_set_number(run, "peak_fp32_gflop_per_s", card_peak_gop_per_s(card, ARITHMETIC_FP32));
    run_set_number(run, "peak_fp64_gflop_per_s", card_peak_gop_per_s(card, ARITHMETIC_FP64));
    set_flag(run, "ecc", card->ecc);
    set_flag(run, "mig", card->mig);
    set_flag(run, "mps", card->mps);
    set_flag(run, "integrated", card->integrated);
    set_flag(run, "watchdog", card->watchdog);
}

static void record_state(struct run *run, const struct device_context *device)
{
    const struct card_status *sensors = &device->status;
    const struct gpu_versions versions = gpu_versions();
    run_set_metadata(run, "driver_version", sensors->driver);
    set_version(run, "driver_cuda_version", versions.driver / 1000, versions.driver % 1000 / 10);
    set_version(run, "toolkit_version", versions.runtime / 1000, versions.runtime % 1000 / 10);
    run_set_number(run, "power_limit_w", sensors->power_limit_w);
    run_set_number(run, "default_power_limit_w", sensors->default_power_limit_w);
    run_set_number(run, "temperature_c", sensors->temperature_c);
    run_set_number(run, "pcie_generation", sensors->pcie_generation);
    run_set_number(run, "pcie_width", sensors->pcie_width);
    run_set_number(run, "pcie_max_generation", sensors->max_pcie_generation);
    run_set_number(run, "pcie_max_width", sensors->max_pcie_width);
    run_set_number(run, "pcie_slot_generation", device->host.slot_generation);
    run_set_number(run, "pcie_slot_width", device->host.slot_width);
    run_set_number(run, "other_processes", device->other_processes);
    run_set_number(run, "free_memory_bytes", (double)device->free_bytes);
    run_set_number(run, "event_overhead_us", device->event_overhead_us);
    run_set_number(run, "clock64_overhead_cycles", device->clock_overhead_cycles);
    run_set_number(run, "host_clock_overhead_us", device->host_clock_overhead_us);
}

static void record_errors(struct run *run, struct error_state state, enum moment moment)
{
    for (enum error_figure figure = 0; figure < ERROR_FIGURE_COUNT; figure++)
        run_set_number(run, error_figure_key(figure, moment), state.figures[figure]);
}

void metadata_record_end(struct run *run, struct error_state errors, struct xids xids)
{
    record_errors(run, errors, MOMENT_AFTER);
    char *numbers = text_copy(xids.known && xids.count == 0 ? "none" : "");
    for (size_t i = 0; i < xids.count; i++)
        text_append(&numbers, " ", "%u", xids.numbers[i]);
    run_set_metadata(run, "xids", numbers);
    free(numbers);
}

static void record_host(struct run *run, const struct device_context *device, bool anonymous)
{
    struct utsname system;
    uname(&system);
    run_set_metadata(run, "cpu_name", device->host.cpu_name);
    run_set_number(run, "cpu_cores", device->host.cores);
    run_set_number(run, "host_memory_bytes", (double)device->host.memory_bytes);
    run_set_number(run, "numa_node", device->host.numa_node);
    run_set_number(run, "visible_cards", device->visible_cards);
    run_set_metadata(run, "host", anonymous ? "" : system.nodename);
    run_set_number(run, "gpu_index", anonymous ? NO_VALUE : device->status.index);
    run_set_metadata(run, "uuid", anonymous ? "" : device->card.uuid);
    run_set_metadata(run, "pci_address", anonymous ? "" : device->card.pci_address);
}

static void record_software(struct run *run, const struct card *card)
{
    char *ignored = environment_ignored_text(), *in_force = environment_text();
    run_set_metadata(run, "version", program_version);
    run_set_metadata(run, "commit", program_commit);
    run_set_metadata(run, "build_flags", kernel_build_flags);
    run_set_metadata(run, "kernel_code", card->code_is_jit ? "jit" : "native");
    run_set_metadata(run, "environment", in_force);
    run_set_metadata(run, "environment_ignored", ignored);
    free(ignored);
    free(in_force);
}

static void record_source(struct run *run, struct source source)
{
    run_set_metadata(run, "source", source.name);
    run_set_metadata(run, "build_flags", source.flags);
    run_set_metadata(run, "kernel_code", "native");
    set_version(run, "toolkit_version", source.toolkit_version / 1000,
                source.toolkit_version % 1000 / 10);
}

void metadata_record(struct run *run, const struct device_context *device,
                     const struct run_options *options, enum mode mode)
{
    char started[32];
    const time_t now = time(NULL);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    run_set_number(run, "format_version", FORMAT_VERSION);
    set_flag(run, "complete", false);
    run_set_metadata(run, "mode", mode_names[mode]);
    run_set_metadata(run, "label", options->label);
    run_set_metadata(run, "started", started);
    run_set_number(run, "seconds", 0);
    run_set_metadata(run, "counters",
                     options->sampling.once ? "off, by --once"
                     : options->counters    ? "the run ended before they were read"
                                            : "off, by --no-counters");
    record_card(run, &device->card);
    record_state(run, device);
    record_errors(run, device->errors, MOMENT_BEFORE);
    metadata_record_end(run, error_state_unknown(), (struct xids){0});
    record_host(run, device, options->anonymous);
    if (options->expected_cards > 0)
        run_set_number(run, "expected_cards", options->expected_cards);
    if (options->soak.seconds > 0)
        run_set_number(run, "soak_asked_s", options->soak.seconds);
    record_software(run, &device->card);
    if (options->source.name)
        record_source(run, options->source);
    run_set_metadata(run, "options", options->choices);
    run_set_number(run, "precision_pct", options->sampling.precision * 100);
    run_set_number(run, "seed", options->sampling.seed);
}
