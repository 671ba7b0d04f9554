#pragma once

/* Running the body of a user's experiment, and answering what it asks of warpgauge_engine. */

#include "harness/suite/own/include/warpgauge_engine.h"
#include "harness/suite/own/outline.h"

struct body {
    struct warpgauge_file *file;
    void (*run)(void);
    const struct outlines *outlines;
    struct outline *outline;
    double limit_seconds;
};

/* With no GPU, to fill the outline. */
bool body_declare(const struct body *body, struct error *error);
void body_measure(const struct body *body, struct trial *trial);
