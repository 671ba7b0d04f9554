#pragma once

/* `compare --fail-above`: counts what is too much worse, and tells of it on standard error. */

#include "harness/analysis/compare/comparison.h"

struct gate {
    /* As a share of the baseline. NAN lets everything pass. */
    double allowed_loss;
    bool judges_host;
    /* Of figures, and in a fleet of checks. */
    size_t judged, failures, failed_checks;
    /* Figures that pass, but that gate_conclude mentions. */
    size_t doubted, unclear_losses, host_losses;
    double greatest_unclear_loss;
};

bool gate_is_set(const struct gate *gate);

void gate_fail_check(struct gate *gate, const char *run, const char *words);
void gate_judge(struct gate *gate, const char *run, const char *experiment, const char *name,
                struct difference difference, doubt_set doubts);
/* Judges every line. Without `losses_too`, only a missing or failed figure stops the gate. */
void gate_judge_all(struct gate *gate, const struct comparison *comparison, bool losses_too);

/* Tells what passed with reservations, and fails if anything did not pass. */
bool gate_conclude(const struct gate *gate, struct error *error);
