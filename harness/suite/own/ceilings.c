#include "harness/suite/own/ceilings.h"

#include "harness/suite/points/plan.h"
#include "harness/suite/trial/trial_state.h"

#include <stdlib.h>

/* A process measures one card. */
static struct constants measured;
static struct words tried;

static void measure(struct trial *trial, struct suite suite, const char *experiment,
                    struct words variants)
{
    struct plan plan;
    const char *key = variants.count > 0 ? variants.items[0] : experiment;
    if (words_have(tried, key))
        return;
    words_add(&tried, key);
    if (!plan_make(suite, &(struct request){WORDS(experiment), variants, .quick = true}, &plan,
                   &(struct error){0}))
        return;
    buffer_cache_end_point(trial->buffers);
    for (struct row *row = plan.tables->rows; row < plan.tables->rows + plan.tables->row_count;
         row++) {
        struct trial inner = {.device = trial->device,
                              .buffers = trial->buffers,
                              .sampling = trial->sampling,
                              .constants = &measured,
                              .experiment = plan.tables->experiment,
                              .row = row};
        trial_run(&inner);
        if (inner.outcome != OUTCOME_DONE) {
            row_free(row);
            row->status = STATUS_FAILED;
        }
        row->tried = true;
    }
    point_table_fit(plan.tables, trial_card(trial), &measured);
    plan_free(&plan);
}

const struct constant *ceiling_of_dram(struct trial *trial, struct suite suite)
{
    measure(trial, suite, "bandwidth", WORDS("read", "write"));
    const struct constant *read = constants_find(&measured, "dram_read_gb_per_s"),
                          *write = constants_find(&measured, "dram_write_gb_per_s");
    return read && write && write->estimate.value > read->estimate.value ? write : read;
}

const struct constant *ceiling_of_arithmetic(struct trial *trial, struct suite suite,
                                             struct ceiling ceiling)
{
    /* Sparse products raise what the user's later points draw, so they run only if asked for. */
    const struct words variants = strstr(ceiling.constant, "sparse") ? WORDS("sparse", "burst")
                                  : text_equal(ceiling.experiment, "tensor") ? WORDS("burst")
                                                                             : (struct words){0};
    measure(trial, suite, ceiling.experiment, variants);
    return constants_find(&measured, ceiling.constant);
}

bool ceiling_find(struct suite suite, const char *arithmetic, struct ceiling *ceiling,
                  struct error *error)
{
    char *names = text_copy("");
    *ceiling = (struct ceiling){0};
    for (size_t i = 0; i < suite.count; i++) {
        const struct experiment *experiment = suite.experiments[i];
        for (size_t j = 0; words_have(WORDS("roofline", "tensor"), experiment->name) &&
                           j < MAX_CONSTANTS && experiment->constants[j].name;
             j++) {
            const char *name = experiment->constants[j].name, *unit = strstr(name, "_g");
            if (experiment->constants[j].kind != KIND_CEILING || !unit || strstr(name, "sustained"))
                continue;
            const size_t length = (size_t)(unit - name);
            if (strlen(arithmetic) == length && strncmp(name, arithmetic, length) == 0)
                *ceiling = (struct ceiling){experiment->name, name};
            text_append(&names, ", ", "%.*s", (int)length, name);
        }
    }
    const bool ok = ceiling->constant ||
                    fail(error, "flops cannot be of '%.60s'; they can be of %s", arithmetic, names);
    free(names);
    return ok;
}
