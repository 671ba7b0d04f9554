#include "harness/suite/runner/runner.h"

#include "harness/core/base/clock.h"
#include "harness/core/base/version.h"
#include "harness/suite/columns/run_keys.h"
#include "harness/suite/machine/build_flags.h"
#include "harness/suite/machine/environment.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/runner/runner_state.h"
#include "harness/suite/trial/counting.h"

static bool wants_counters(const struct runner *runner)
{
    bool has_any = !runner->options->source.name;
    for (size_t i = 0; i < runner->plan->table_count; i++)
        has_any = has_any || counter_count(runner->plan->tables[i].experiment) > 0;
    return has_any && runner->options->counters && !runner->options->sampling.once;
}

static double expected_seconds(const struct runner *runner)
{
    double seconds = 0;
    for (size_t i = 0; i < runner->plan->table_count; i++) {
        const struct point_table *table = &runner->plan->tables[i];
        seconds += point_seconds(table->experiment) * (double)table->row_count;
        if (wants_counters(runner))
            seconds += COUNTED_POINT_SECONDS * (double)counted_points(table);
    }
    return seconds;
}

static doubt_set standing_doubts(const struct device_context *device, struct source source)
{
    /* The clock also gives away a debug build whose options were hidden, as by a wrapper of nvcc.
     */
    const doubt_set of_suite =
        build_flag_doubts(kernel_build_flags) |
        (device->clock_overhead_cycles > DEBUG_CLOCK_CYCLES ? DOUBT(DOUBT_DEBUG_BUILD) : 0) |
        (device->card.code_is_jit ? DOUBT(DOUBT_JIT) : 0);
    /* Users choose the other options for their own files. */
    return (source.name ? build_flag_doubts(source.flags) & DOUBT(DOUBT_DEBUG_BUILD) : of_suite) |
           (device->card.mps ? DOUBT(DOUBT_MPS) : 0) |
           (environment_has_profiler() ? DOUBT(DOUBT_PROFILER) : 0);
}

static void warn_of_conditions(struct runner *runner)
{
    const struct device_context *device = &runner->device;
    if (*run_metadata(runner->run, "environment_ignored"))
        tell("ignoring these variables, which would change the results: %s",
             run_metadata(runner->run, "environment_ignored"));
    /* A profiler is what --once is for. */
    runner->told_doubts = runner->options->sampling.once ? DOUBT(DOUBT_PROFILER) : 0;
    const struct row exposed = {.used_card = true,
                                .used_all_cores = true,
                                .timer = runner->options->source.name ? TIMER_EVENTS : TIMER_HOST};
    tell_doubts(runner, runner->standing_doubts | watch_would_doubt(&runner->watch, &exposed));
    if (device->card.mig)
        tell("this is a MIG slice: its figures are not those of the whole card");
    if (device->free_bytes < device->card.memory_bytes / 2)
        tell("only %s of the card's %s is free, so large points may shrink or be skipped; see "
             "nvidia-smi for what holds the rest",
             as_size((double)device->free_bytes).text,
             as_size((double)device->card.memory_bytes).text);
}

static bool measure_all(struct runner *runner)
{
    struct plan *plan = runner->plan;
    runner->standing_doubts = standing_doubts(&runner->device, runner->options->source);
    runner->watch = watch_start(&runner->device);
    warn_of_conditions(runner);
    tell("measuring %zu point%s on %s%s%s", plan->point_count, plan->point_count == 1 ? "" : "s",
         runner->device.card.name, runner->run->folder ? " into " : "",
         runner->run->folder ? runner->run->folder : "");
    runner->progress = progress_start(expected_seconds(runner));
    const bool ok = time_all(runner) &&
                    (runner->options->sampling.once || time_disturbed_again(runner)) &&
                    (!wants_counters(runner) || interrupt_signal() || count_all(runner)) &&
                    (runner->options->soak.seconds == 0 || interrupt_signal() || soak_card(runner));
    progress_clear(&runner->progress);
    if (runner->options->counters && !runner->options->sampling.once && !wants_counters(runner))
        run_set_metadata(runner->run, "counters", "off, as the file names none");
    const struct error_state errors = sensors_errors();
    metadata_record_end(runner->run, errors, sensors_end_xid_watch());
    if (!ok) {
        /* An Xid error says why a card was lost. If this fails too, the first cause stands. */
        if (runner->error->kind == ERROR_DEVICE_LOST)
            run_write_index(runner->run, &(struct error){0});
        return false;
    }
    run_set_metadata(runner->run, "complete",
                     interrupt_signal() || runner->cut_short ? "false" : "true");
    return save_index(runner) &&
           (runner->failed_points == 0 ||
            fail(runner->error, "%zu point%s failed; the note column says why",
                 runner->failed_points, runner->failed_points == 1 ? "" : "s"));
}

bool runner_run(struct plan *plan, const struct run_options *options, struct run *run,
                struct error *error)
{
    struct runner runner = {plan, options, run, error, .start_seconds = clock_seconds()};
    *run = run_empty();
    if (!destination_check(options->destination, error) ||
        !device_open(&runner.device, options->device, !options->sampling.once, error))
        return false;
    runner.buffers.host_bytes = runner.device.host.memory_bytes;
    runner.buffers.is_for_quick_run = plan->mode == MODE_QUICK;
    metadata_record(run, &runner.device, options, plan->mode);
    run->folder = options->claimed_folder ? text_copy(options->claimed_folder) : NULL;
    const bool ok = (run->folder ||
                     run_claim_folder(run, options->destination, runner.device.card.name, error)) &&
                    measure_all(&runner);
    constants_free(&runner.constants);
    if (!runner.device.is_abandoned) {
        buffer_cache_free(&runner.buffers);
        device_close(&runner.device);
    }
    return ok;
}
