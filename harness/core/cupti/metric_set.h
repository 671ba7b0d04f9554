#pragma once

/* CUPTI's host API, which knows each chip's metrics and needs no GPU. */

#ifdef __cplusplus
extern "C" {
#endif

#include "harness/core/cupti/library.h"

#include <stddef.h>
#include <stdint.h>

struct metric_set {
    struct cupti cupti;
    const char *chip;
    /* May be NULL. */
    const uint8_t *availability;
    const char *const *names;
    size_t count;

    /* The set's own, while it is open. */
    void *host;
    uint8_t *config;
    size_t config_bytes;
};

/* Fails if the chip lacks any of the set's names. */
bool metric_set_open(struct metric_set *set, struct error *error);
/* Asks by adding the metric, so use a set that is kept for asking. */
bool metric_set_has(struct metric_set *set, const char *name);
bool metric_set_configure(struct metric_set *set, struct error *error);
/* Of a configured set; 0 on failure. */
size_t metric_set_passes(const struct metric_set *set);
bool metric_set_evaluate(const struct metric_set *set, const uint8_t *data, size_t data_bytes,
                         size_t range, double *values, struct error *error);
void metric_set_close(struct metric_set *set);

#ifdef __cplusplus
}
#endif
