#include "harness/analysis/summary/summary.h"
#include "harness/cli/arguments/arguments.h"
#include "harness/cli/commands/measuring/commands.h"
#include "harness/cli/commands/measuring/each_device.h"
#include "harness/cli/commands/measuring/naming.h"
#include "harness/cli/commands/measuring/own_operand.h"
#include "harness/cli/commands/measuring/repeat.h"
#include "harness/core/base/memory.h"
#include "harness/core/base/text_table.h"
#include "harness/suite/machine/interrupt.h"
#include "harness/suite/runner/runner.h"

#include <stdlib.h>
#include <string.h>

struct run_request {
    const struct arguments *arguments;
    struct plan plan;
    struct run_options options;
    struct repetition repetition;
};

/* For scripts, which cannot otherwise know the folders that --into names. */
static void add_to_run_list(const char *folder)
{
    const char *path = getenv("WARPGAUGE_RUN_LIST");
    FILE *list = path ? fopen(path, "ae") : NULL;
    const bool written = list && fwrite(folder, strlen(folder) + 1, 1, list) == 1;
    if (path && (!list || fclose(list) != 0 || !written))
        tell("cannot add %s to the list %s", folder, path);
}

/* Whether a --variant or a --set means anything to the experiments that are left. */
static bool is_heeded(struct suite suite, struct request left, const char *option,
                      const char *value)
{
    struct request probe = {left.experiments};
    const struct words one = {&value, 1};
    if (text_equal(option, "variant"))
        probe.variants = one;
    if (text_equal(option, "set"))
        probe = (struct request){left.experiments, left.variants, one};
    struct error ignored;
    return request_check(suite, &probe, &ignored);
}

/* The options that chose the points of these experiments; not those that name a path, a machine or
 * a person. Each has passed its check, so none holds a quote. */
static char *choices_typed(const struct arguments *arguments, struct words experiments)
{
    static const char *const names[] = {"quick",     "once", "variant", "set",
                                        "precision", "seed", "raw",     "no-counters"};
    struct request left = {experiments};
    char *text = text_copy("");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct words values = option_values(arguments, names[i]);
        for (size_t j = 0; j < values.count; j++) {
            const char *value = values.items[j], *quote = strpbrk(value, " \t\n") ? "'" : "";
            if (!is_heeded(arguments->suite, left, names[i], value))
                continue;
            if (text_equal(names[i], "variant"))
                words_add(&left.variants, value);
            text_append(&text, " ", "--%s%s%s%s%s", names[i], *value ? " " : "", quote, value,
                        quote);
        }
    }
    words_free(&left.variants);
    return text;
}

static void add_command_for_the_rest(const struct run_request *asked, struct error *error)
{
    struct words rest = {0};
    char *command = text_copy("warpgauge run");
    for (size_t i = asked->plan.timed_tables; i < asked->plan.table_count; i++) {
        words_add(&rest, asked->plan.tables[i].experiment->name);
        text_append(&command, " ", "%s", asked->plan.tables[i].experiment->name);
    }
    char *choices = choices_typed(asked->arguments, rest);
    if (*choices)
        text_append(&command, " ", "%s", choices);
    if (asked->options.device > 0)
        text_append(&command, " ", "--device %u", asked->options.device);
    const struct error loss = *error;
    fail(error, "%s, then measure the rest with: %s", loss.message, command);
    free(choices);
    free(command);
    words_free(&rest);
}

static enum exit_status run_on(unsigned device, void *context, struct error *error)
{
    struct run_request *asked = context;
    asked->options.device = device;
    if (device > 0 && text_equal(option_text(asked->arguments, "device", "0"), "all"))
        putchar('\n');
    const struct repetition *repetition = &asked->repetition;
    struct run_options options = asked->options;
    char repeat_folder[PATH_MAX];
    if (repetition->count > 1) {
        if (!repeat_claim(repetition, device, options.destination, repeat_folder, error))
            return exit_status_of(false, error);
        options.destination = (struct destination){repeat_folder};
    }
    struct run run;
    const bool ok = runner_run(&asked->plan, &options, &run, error);
    if (run.points_count > 0) {
        if (!ok && error->kind == ERROR_DEVICE_LOST && !options.source.name)
            add_command_for_the_rest(asked, error);
        if (repetition->done == 0)
            add_to_run_list(repetition->count > 1 ? repetition->folders[device] : run.folder);
        summary_print(&run, false, stdout);
        putchar('\n');
        print_paragraph(stdout, 0, "Measured in %s s:", run_metadata(&run, "seconds"));
        printf("  %s\n", run.folder);
    }
    enum exit_status status = exit_status_of(ok, error);
    if (interrupt_signal()) {
        if (ok)
            fail(error, "interrupted; the finished points are in %s", run.folder);
        status = (enum exit_status)(EXIT_SIGNAL + interrupt_signal());
    }
    run_free(&run);
    return status;
}

static enum exit_status run_on_chosen(unsigned unused, void *context, struct error *error)
{
    (void)unused;
    const struct run_request *asked = context;
    return for_each_device(option_text(asked->arguments, "device", "0"), run_on, context, error);
}

static void print_plan(const struct plan *plan)
{
    for (size_t i = 0; i < plan->table_count; i++) {
        for (size_t row = 0; row < plan->tables[i].row_count; row++) {
            char *text = point_text(plan->tables[i].experiment, plan->tables[i].rows[row].point);
            puts(text);
            free(text);
        }
    }
    tell("%zu point%s; nothing was measured", plan->point_count, plan->point_count == 1 ? "" : "s");
}

static bool read_options(const struct arguments *arguments, struct run_options *options,
                         struct error *error)
{
    double precision_pct = 0.5, seed = 1;
    const char *device = option_text(arguments, "device", "0");
    if (!option_number(arguments, "precision", QUANTITY_PERCENT,
                       (struct bounds){0.001, 100, false, "a percentage from 0.001 to 100"},
                       &precision_pct, error) ||
        !option_number(arguments, "seed", QUANTITY_PLAIN,
                       (struct bounds){0, UINT32_MAX, true, "a whole number from 0 to 4294967295"},
                       &seed, error) ||
        !check_device_choice(device, error))
        return false;
    *options = (struct run_options){
        .sampling = {precision_pct / 100, (uint32_t)seed, option_given(arguments, "once"),
                     option_given(arguments, "raw"), option_given(arguments, "quick")},
        .counters = !option_given(arguments, "no-counters"),
    };
    return read_naming(arguments, options, error) &&
           (!options->destination.out || !text_equal(device, "all") ||
            fail_as(error, ERROR_USAGE,
                    "--out is the folder of one run; with --device all, use --into"));
}

static enum exit_status run_plan(struct run_request *asked, struct error *error)
{
    const struct arguments *arguments = asked->arguments;
    const struct request request = {
        arguments->operands, option_values(arguments, "variant"), option_values(arguments, "set"),
        option_given(arguments, "quick"), option_given(arguments, "once")};
    if (!plan_make(arguments->suite, &request, &asked->plan, error))
        return EXIT_USAGE;
    enum exit_status status = EXIT_DONE;
    char *choices = choices_typed(arguments, arguments->operands);
    asked->options.choices = choices;
    if (option_given(arguments, "dry-run")) {
        print_plan(&asked->plan);
    } else {
        interrupt_watch();
        status = asked->repetition.count > 1
                     ? repeat_each(&asked->repetition, run_on_chosen, asked, error)
                 : asked->options.source.name ? in_fresh_process(run_on_chosen, asked)
                                              : run_on_chosen(0, asked, error);
    }
    free(choices);
    plan_free(&asked->plan);
    return status;
}

static enum exit_status run_experiments(const struct arguments *arguments, struct error *error)
{
    struct arguments chosen;
    struct run_request asked = {&chosen};
    double repeats = 1, limit_seconds = 10;
    if (!read_options(arguments, &asked.options, error) ||
        !option_number(arguments, "repeat", QUANTITY_PLAIN,
                       (struct bounds){1, REPEAT_LIMIT, true, "a whole number from 1 to 100"},
                       &repeats, error) ||
        !option_number(arguments, "time-limit", QUANTITY_TIME,
                       (struct bounds){0.1, 86400, false, "a time from 0.1s to a day"},
                       &limit_seconds, error) ||
        !options_exclude(arguments, "repeat", "once", error))
        return EXIT_USAGE;
    if (!take_own_file(arguments, option_text(arguments, "device", "0"), limit_seconds, &chosen,
                       &asked.options.source, error))
        return exit_status_of(false, error);
    asked.repetition.count = (unsigned)repeats;
    const enum exit_status status = run_plan(&asked, error);
    free(asked.options.source.flags);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "[FILE.cu] [EXPERIMENT|GLOB]...",
    .summary = "measure a GPU into a new folder of CSV files",
    .description =
        "It runs all experiments, or those named, and prints a summary. With FILE.cu, the "
        "experiments are that file's, and options for nvcc follow --. An existing run "
        "is never overwritten, and an interrupted one keeps its finished points. In "
        "--set a comma always separates two values, so write thousands without one.",
    .most_operands = SIZE_MAX,
    .options =
        {
            {"device", "N|UUID|all",
             "the GPU, by its number or the start of its UUID, or each in turn; 0 by default"},
            {"label", "TEXT", "the run's name in tables and figures, of up to 200 characters"},
            {"anonymous", NULL, "record no host name, UUID or PCI address"},
            {"out", "DIR", "the folder of the new run"},
            {"into", "DIR",
             "make a folder in here, named after the card and the time; results by default"},
            {"quick", NULL, "fewer points with the same precision, for a first look"},
            {"set", "AXIS=VALUES",
             "replace an axis by 1,2,4 or 1:32 or 1:32:2 or 4KiB:1GiB:x2; may be repeated"},
            {"variant", "NAME", "measure only this variant; may be repeated"},
            {"precision", "PCT",
             "sample until the median is known to within this many percent; 0.5 by default"},
            {"repeat", "N", "measure N times, each in a fresh process, for intervals between runs"},
            {"raw", NULL, "keep every sample"},
            {"seed", "N", "the seed of the random inputs; 1 by default"},
            {"no-counters", NULL, "read no hardware counters"},
            {"time-limit", "TIME",
             "for FILE.cu: give up if one run of a point's work takes longer; 10s by default"},
            {"dry-run", NULL, "list the points, and measure nothing; needs no GPU"},
            {"once", NULL, "one launch a point, for a profiler: no counters, no constants"},
        },
    .run = run_experiments,
};
