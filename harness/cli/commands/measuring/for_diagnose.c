#include "harness/cli/commands/measuring/for_diagnose.h"

#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/measuring/each_device.h"
#include "harness/cli/commands/measuring/naming.h"
#include "harness/core/base/files.h"
#include "harness/core/base/version.h"
#include "harness/profiler/capture/derive.h"
#include "harness/profiler/capture/files.h"
#include "harness/profiler/diagnosis/save.h"
#include "harness/profiler/trace/trace.h"
#include "harness/suite/machine/environment.h"
#include "harness/suite/machine/interrupt.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LIBRARY_NAME "libwarpgauge-trace.so"

enum { LONGEST_NAME_BYTES = 100 };

/* Installed, or in the build folder. */
static char *find_library(struct error *error)
{
    char *found = find_beside_program(WORDS("../lib/warpgauge", "."), LIBRARY_NAME);
    if (!found)
        fail(error,
             LIBRARY_NAME " is neither beside this program nor in ../lib/warpgauge from there; it "
                          "is built only with CUDA 12.6 or later and its CUPTI and NVTX headers");
    return found;
}

static bool check_text(const struct arguments *arguments, const char *option, struct error *error)
{
    const char *text = option_text(arguments, option, NULL);
    return !text || (*text && text_is_utf8(text)) ||
           fail_as(error, ERROR_USAGE, "--%s needs a name, in UTF-8", option);
}

/* Without its folder, which may name a person or a project. */
static char *program_name(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const size_t length = text_utf8_length(name, strnlen(name, LONGEST_NAME_BYTES));
    return length > 0 ? text_format("%.*s", (int)length, name) : text_copy("program");
}

/* No other argument is recorded. */
static char *script_name(struct words command)
{
    for (size_t i = 0; i < command.count; i++) {
        const char *ending = strrchr(command.items[i], '.');
        if (ending && text_equal(ending, ".py") && path_exists(command.items[i]))
            return program_name(command.items[i]);
    }
    return NULL;
}

/* As a reader will find it, so that judging it again gives the same. */
static void round_as_saved(struct capture *capture)
{
    static const enum capture_file facts[] = {FILE_CAPTURE, FILE_SHAPES, FILE_SITES, FILE_LINES};
    struct capture saved = {0};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        struct table table = capture_table(capture, facts[i]);
        struct error impossible;
        capture_take(&saved, facts[i], &table, &(size_t){0}, &impossible);
        table_free(&table);
    }
    /* The events' times are whole numbers. */
    saved.recording.events = capture->recording.events;
    saved.recording.event_count = capture->recording.event_count;
    for (struct event *event = saved.recording.events;
         event < saved.recording.events + saved.recording.event_count; event++)
        event->weight = isnan(event->weight) ? NO_VALUE : parse_number(as_cell(event->weight).text);
    capture->recording.events = NULL;
    capture_free(capture);
    *capture = saved;
}

static bool save(const struct capture *capture, struct run *run, struct error *error)
{
    struct diagnosis diagnosis = diagnose(capture, run, NULL);
    const bool ok = diagnosis_save(&diagnosis, run, error);
    diagnosis_free(&diagnosis);
    return ok;
}

static void copy_rows(const struct table *from, struct table *to, const struct run *source)
{
    for (size_t row = 0; row < table_rows(from); row++) {
        const char *experiment = table_text(from, row, "experiment");
        for (size_t column = 0;
             (!source || run_lists(source, experiment)) && column < to->column_count; column++)
            table_add(to, table_text(from, row, to->names[column]));
    }
}

static struct table copy_of(const struct table *table)
{
    struct table copy = {0};
    for (size_t column = 0; column < table->column_count; column++)
        table_add_column(&copy, "%s", table->names[column]);
    copy_rows(table, &copy, NULL);
    return copy;
}

static bool adopt_prices(const struct run *given, const struct run_options *options,
                         struct run *run, struct error *error)
{
    struct words wanted = rates_experiments();
    table_free(&run->metadata);
    run->metadata = copy_of(&given->metadata);
    run_set_metadata(run, "mode", mode_names[MODE_CUSTOM]);
    for (size_t i = 0; options->anonymous && i < 3; i++)
        run_set_metadata(run, (const char *[]){"host", "uuid", "pci_address"}[i], "");
    bool ok = true;
    for (size_t i = 0; ok && i < wanted.count; i++) {
        const char *name = wanted.items[i];
        const struct table *points = run_points(given, name);
        if (points) {
            TABLE_ADD(&run->experiments, name, run_about(given, name, "bottleneck"),
                      run_about(given, name, "question"), run_about(given, name, "how_to_read"));
            ok = run_write_table(run, name, points, error);
        }
    }
    copy_rows(&given->columns, &run->columns, run);
    copy_rows(&given->summary, &run->summary, run);
    words_free(&wanted);
    return ok;
}

struct pricing {
    struct plan plan;
    struct run_options options;
    struct run *run;
};

static enum exit_status price_card(unsigned device, void *context, struct error *error)
{
    struct pricing *pricing = context;
    pricing->options.device = device;
    struct run measured;
    const bool ok = runner_run(&pricing->plan, &pricing->options, &measured, error);
    if (measured.folder) {
        const struct run blank = *pricing->run;
        *pricing->run = measured;
        measured = blank;
    }
    run_free(&measured);
    return exit_status_of(ok, error);
}

/* A diagnosis does without the prices that it cannot get, and says so. */
static void measure_prices(struct suite suite, const struct card *card, struct run_options options,
                           struct run *run)
{
    struct pricing pricing = {.options = options, .run = run};
    pricing.options.destination = (struct destination){0};
    pricing.options.claimed_folder = run->folder;
    struct words experiments = rates_experiments();
    struct error error = {0};
    interrupt_watch();
    if (!plan_make(suite, &(struct request){experiments, .quick = true}, &pricing.plan, &error) ||
        for_each_device(card->uuid, price_card, &pricing, &error) != EXIT_DONE)
        tell("the prices are not whole: %s", error.message);
    plan_free(&pricing.plan);
    words_free(&experiments);
}

static struct run blank_run(void)
{
    struct run run = run_empty();
    run_set_number(&run, "format_version", FORMAT_VERSION);
    run_set_metadata(&run, "complete", "false");
    run_set_metadata(&run, "version", program_version);
    run_set_metadata(&run, "doubts", "");
    run_set_metadata(&run, "mode", mode_names[MODE_CUSTOM]);
    run_set_metadata(&run, "gpu_name", "none");
    return run;
}

static bool run_program(const struct arguments *arguments, struct destination destination,
                        struct capture *capture, struct card *card, struct run *run,
                        struct error *error)
{
    char *library = find_library(error), *name = program_name(arguments->operands.items[0]);
    struct trace_request request = {.command = arguments->operands,
                                    .variables = environment_ignored(),
                                    .library = library,
                                    .kernel_glob = option_text(arguments, "kernel", NULL),
                                    .range = option_text(arguments, "range", NULL),
                                    .counters = !option_given(arguments, "no-counters")};
    const bool existed = destination.out && is_folder(destination.out);
    const bool claimed = library && run_claim_folder(run, destination, name, error);
    request.folder = run->folder;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
    const bool ok = claimed && trace_program(&request, capture, card, error);
    if (ok) {
        capture->program = text_copy(name);
        capture->script = script_name(arguments->operands);
        capture->started = text_copy(started);
        capture->range = text_copy(request.range ? request.range : "");
        if (!request.counters)
            text_append(&capture->no_counters, "", "--no-counters was given");
    } else if (claimed) {
        /* It holds only the index that claimed it. */
        remove_tree(run->folder);
        if (existed)
            make_folders(run->folder, &(struct error){0});
    }
    free(name);
    free(library);
    return ok;
}

bool capture_program(const struct arguments *arguments, const struct run *given_prices,
                     struct capture *capture, struct run *run, struct error *error)
{
    struct run_options options = {.sampling = {.precision = 0.01, .seed = 1, .quick = true},
                                  .choices = ""};
    if (!read_naming(arguments, &options, error) || !check_text(arguments, "kernel", error) ||
        !check_text(arguments, "range", error))
        return false;
    if (environment_has_profiler())
        return fail(
            error, "CUDA_INJECTION64_PATH is set, and CUDA takes one profiler at a time; unset it");
    struct card card;
    *run = blank_run();
    if (!run_program(arguments, options.destination, capture, &card, run, error))
        return false;
    capture->label = text_copy(options.label);
    round_as_saved(capture);
    capture_derive(capture);
    if (!recording_save(capture, run, error))
        return false;
    if (given_prices)
        return adopt_prices(given_prices, &options, run, error) && save(capture, run, error);
    /* First without prices, in case measuring them is cut short. */
    if (!save(capture, run, error))
        return false;
    if (capture->program_s > 0)
        measure_prices(arguments->suite, &card, options, run);
    return run->points_count == 0 || save(capture, run, error);
}
