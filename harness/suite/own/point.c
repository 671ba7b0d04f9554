#include "harness/suite/own/point.h"

#include "harness/suite/own/ceilings.h"
#include "harness/suite/own/expecting.h"
#include "harness/suite/own/guard.h"
#include "harness/suite/own/timing.h"
#include "harness/suite/points/axis.h"
#include "harness/suite/trial/trial_state.h"

#include <stdlib.h>

/* A reference on the CPU takes far longer than the kernel does. */
static const double HOST_TIMES_LIMIT = 10;
/* Of a ceiling. Tensor cores run a tenth faster on zeros than on its random data. */
static const double MOST_PCT = 115;

/* One body runs at a time. While it only declares, its trial has no device and no row. */
static struct running {
    const struct body *body;
    struct trial *trial;
    struct arrays arrays;
    double bytes, flops;
    struct ceiling arithmetic;
    bool is_timed, is_verified;
    double checked_pct;
} now;

static bool is_declaring(void)
{
    return !now.trial->row;
}

static bool is_timing_pass(void)
{
    return !is_declaring() && !now.trial->reading;
}

static void allow_gpu(void)
{
    guard_allow(now.body->limit_seconds, "waiting for a kernel");
}

static void allow_host(void)
{
    if (!is_declaring())
        guard_allow(HOST_TIMES_LIMIT * now.body->limit_seconds, "its code around the timed work");
}

static double axis(const char *name, const char *values)
{
    unsigned place = 0;
    trial_require(now.trial,
                  outline_axis(now.body->outline, name, values, false, &place, &now.trial->error));
    if (!is_declaring())
        return now.trial->row->point.keys[place];
    struct values all = {0};
    axis_parse(&now.trial->experiment->axes[place], values, &all, &now.trial->error);
    const double first = all.items[0];
    values_free(&all);
    return first;
}

static size_t choice(const char *name, const char *words)
{
    unsigned place = 0;
    trial_require(now.trial,
                  outline_axis(now.body->outline, name, words, true, &place, &now.trial->error));
    if (is_declaring())
        return 0;
    const struct point point = now.trial->row->point;
    return place == MAX_AXES ? point.variant : (size_t)point.keys[place];
}

static size_t place_of(const char *name, const char *word)
{
    size_t place = 0;
    trial_require(now.trial,
                  outline_word(now.body->outline, name, word, &place, &now.trial->error));
    return place;
}

static void about(const char *text)
{
    trial_require(now.trial, outline_question(now.body->outline, text, &now.trial->error));
}

static void counter(const char *metric)
{
    trial_require(now.trial, outline_counter(now.body->outline, metric, &now.trial->error));
    if (is_timing_pass())
        now.trial->row->counted = true;
}

static void constant(const char *name)
{
    unsigned place = 0;
    trial_require(now.trial, outline_constant(now.body->outlines, now.body->outline, name, &place,
                                              &now.trial->error));
    if (is_timing_pass())
        now.trial->row->stands_for |= ONLY(place);
}

static void fail_point(const char *what, const char *cause)
{
    /* With no GPU every CUDA call fails, and that is no mistake in the file. */
    if (is_declaring())
        trial_end(now.trial, OUTCOME_SKIPPED);
    /* An earlier kernel's fault comes to light in whatever call is next. */
    allow_gpu();
    trial_require(now.trial, gpu_wait_for_all(&now.trial->error) &&
                                 fail(&now.trial->error, "%s: %s", what, cause));
}

static const struct warpgauge_array *array(size_t count, size_t element_bytes,
                                           enum warpgauge_contents contents,
                                           void (*write)(void *, size_t, const void *),
                                           const void *closure)
{
    if (is_declaring()) {
        /* Its process ends with the body. */
        struct warpgauge_array *hollow = allocate(1, sizeof *hollow);
        *hollow = (struct warpgauge_array){NULL, count, element_bytes, WARPGAUGE_ZEROS};
        return hollow;
    }
    if (count > PTRDIFF_MAX / element_bytes)
        fail_point("an array", "its size is negative or too large; did an int overflow?");
    if (count * element_bytes > trial_free_bytes(now.trial))
        trial_skip(now.trial, "no room for %s in device memory",
                   as_size((double)(count * element_bytes)).text);
    void *given = write ? trial_scratch(now.trial, count * element_bytes) : NULL;
    if (write)
        write(given, count, closure);
    allow_gpu();
    const struct warpgauge_array *made =
        arrays_add(now.trial, &now.arrays, count, element_bytes, contents, given);
    allow_host();
    return made;
}

static void require_timed(const char *call)
{
    trial_require(now.trial, now.is_timed || fail(&now.trial->error,
                                                  "%s must come after time or cycles", call));
}

static const void *copy_result(const struct warpgauge_array *shown)
{
    require_timed("result");
    struct array *asked = (struct array *)shown;
    if (!asked->result) {
        allow_gpu();
        asked->result = trial_download(now.trial, asked->shown.data, array_bytes(asked));
        allow_host();
    }
    return asked->result;
}

static void time_work(const struct warpgauge_timing *timing)
{
    struct error *error = &now.trial->error;
    const bool is_rate = timing->bytes > 0 || timing->flops > 0;
    const enum outline_result result =
        timing->flops > 0   ? RESULT_FLOPS
        : timing->bytes > 0 ? RESULT_BYTES
        : timing->per > 0   ? (timing->by_cycles ? RESULT_CYCLES_EACH : RESULT_TIME_EACH)
        : timing->by_cycles ? RESULT_CYCLES
                            : RESULT_TIME;
    trial_require(
        now.trial,
        (!now.is_timed || fail(error, "a point is timed once; make the second timing a variant")) &&
            (!is_rate || !(timing->by_cycles || timing->per > 0) ||
             fail(error, "bytes and flops give a rate, and go with neither cycles nor per")) &&
            (result != RESULT_FLOPS || ceiling_find(now.body->outlines->built_in,
                                                    timing->arithmetic, &now.arithmetic, error)) &&
            outline_result(now.body->outline, result, error));
    if (is_declaring())
        trial_end(now.trial, OUTCOME_DONE);
    allow_gpu();
    own_time(now.trial, &now.arrays, timing, now.body->limit_seconds);
    allow_host();
    now.bytes = timing->bytes;
    now.flops = timing->flops;
    now.is_timed = true;
}

static void expect_elements(const struct warpgauge_array *output,
                            struct warpgauge_reference reference)
{
    require_timed("expect");
    if (is_timing_pass())
        now.checked_pct = fmin(now.checked_pct, own_expect(now.trial, *output, reference));
    now.is_verified = true;
}

static void expect(bool holds, const char *what)
{
    if (is_declaring())
        return;
    if (!holds && is_timing_pass())
        trial_require(now.trial,
                      fail(&now.trial->error, "wrong result: it does not hold that %s", what));
    now.is_verified = now.is_verified || now.is_timed;
}

static void skip(const char *reason)
{
    trial_skip(now.trial, "%s", reason);
}

static const struct warpgauge_engine engine = {
    .axis = axis,
    .choice = choice,
    .place_of = place_of,
    .about = about,
    .counter = counter,
    .constant = constant,
    .array = array,

    .result = copy_result,
    .time = time_work,
    .expect_elements = expect_elements,
    .expect = expect,
    .skip = skip,
    .fail = fail_point,
};

static void run_body(void)
{
    now.body->file->engine = &engine;
    now.trial->unwind = now.body->file->unwind;
    allow_host();
    now.body->run();
    now.trial->unwind = NULL;
}

bool body_declare(const struct body *body, struct error *error)
{
    struct trial trial = {.experiment = &body->outline->experiment};
    now = (struct running){body, &trial};
    run_body();
    now = (struct running){0};
    return trial.outcome != OUTCOME_FAILED ||
           fail(error, "%s: %s", trial.experiment->name, trial.error.message);
}

static void run_body_to_its_end(void)
{
    run_body();
    allow_gpu();
    struct error late;
    if (now.trial->outcome != OUTCOME_DEVICE_LOST && !gpu_wait_for_all(&late)) {
        now.trial->error = late;
        now.trial->outcome = OUTCOME_DEVICE_LOST;
    }
}

static double share_pct(double rate, const struct constant *ceiling)
{
    return ceiling ? 100 * rate / ceiling->estimate.value : NO_VALUE;
}

/* What L2 holds before and after a run need not pass through DRAM, and no L2 is 5 times as fast. */
static double most_pct_for_bytes(const struct trial *trial)
{
    const double beyond_l2 = now.bytes - 2 * (double)trial_card(trial)->l2_bytes;
    return MOST_PCT * now.bytes / fmax(beyond_l2, now.bytes / 5);
}

static void doubt_above(struct trial *trial, double pct, double most_pct)
{
    trial_doubt(trial, pct > most_pct ? DOUBT(DOUBT_ABOVE_CEILING) : 0);
}

static void record_shares(struct trial *trial, struct suite suite)
{
    const double rate = trial->row->result.value;
    double pct = NO_VALUE;
    if (now.bytes > 0) {
        const double gb_per_s = now.flops > 0 ? rate * now.bytes / now.flops : rate;
        pct = share_pct(gb_per_s, ceiling_of_dram(trial, suite));
        doubt_above(trial, pct, most_pct_for_bytes(trial));
        if (now.flops > 0)
            trial_detail(trial, "gb_per_s", gb_per_s);
        else
            trial->row->pct_of_peak = 100 * rate / card_peak_gb_per_s(trial_card(trial));
    }
    if (now.flops > 0) {
        const struct constant *ceiling = ceiling_of_arithmetic(trial, suite, now.arithmetic);
        doubt_above(trial, share_pct(rate, ceiling), MOST_PCT);
        pct = ceiling ? fmax(pct, share_pct(rate, ceiling)) : NO_VALUE;
        trial->row->pct_of_peak =
            ceiling ? share_pct(rate, ceiling) * ceiling->pct_of_peak / 100 : NO_VALUE;
    }
    if (now.bytes > 0 || now.flops > 0)
        trial_detail(trial, "pct_of_ceiling", pct);
}

void body_measure(const struct body *body, struct trial *trial)
{
    now = (struct running){body, trial, .checked_pct = NO_VALUE};
    gpu_use_default_stream(true);
    if (!guard_run(run_body_to_its_end, &trial->error)) {
        trial->unwind = NULL;
        trial->device->is_abandoned = true;
        trial->outcome = OUTCOME_DEVICE_LOST;
    }
    gpu_use_default_stream(false);
    if (trial->outcome != OUTCOME_DONE)
        trial_end(trial, trial->outcome);
    trial_require(trial,
                  now.is_timed || fail(&trial->error, "the body calls neither time nor cycles"));
    if (!is_timing_pass())
        return;
    trial_doubt(trial, now.is_verified ? 0 : DOUBT(DOUBT_UNVERIFIED));
    trial_detail(trial, "checked_pct", now.checked_pct);
    if (!trial_is_once(trial))
        record_shares(trial, body->outlines->built_in);
}
