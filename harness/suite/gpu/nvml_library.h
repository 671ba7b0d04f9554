#pragma once

/* NVML, opened at run time. What is needed of it is restated here, because the library comes with
 * every driver and the header does not. */

#include "harness/core/model/card.h"

enum { NVML_SUCCESS = 0, NVML_ERROR_INSUFFICIENT_SIZE = 7, NVML_ERROR_TIMEOUT = 10 };

/* nvmlFieldValue_t */
struct nvml_field {
    unsigned id, scope;
    long long timestamp, latency_us;
    int value_type, status;
    union {
        unsigned number;
        double widest;
    } value;
};

/* nvmlEventData_t */
struct nvml_event {
    void *device;
    unsigned long long type, data;
    unsigned gpu_instance, compute_instance;
};

union nvml_function {
    void *address;
    int (*plain)(void);
    int (*handle)(const char *name, void **device);
    int (*text)(char *text, unsigned size);
    int (*number)(void *device, unsigned *value);
    int (*number_of)(void *device, int which, unsigned *value);
    int (*long_number)(void *device, unsigned long long *value);
    int (*processes)(void *device, unsigned *count, void *list);
    int (*fields)(void *device, int count, struct nvml_field *fields);
    int (*ecc_errors)(void *device, int type, int counter, unsigned long long *count);
    int (*remapped_rows)(void *device, unsigned *corrected, unsigned *uncorrected,
                         unsigned *pending, unsigned *failed);
    int (*retired_pages)(void *device, int cause, unsigned *count, unsigned long long *addresses);
    int (*new_set)(void **set);
    int (*register_events)(void *device, unsigned long long types, void *set);
    int (*next_event)(void *set, struct nvml_event *event, unsigned timeout_ms);
    int (*free_set)(void *set);
};

/* The open card's handle. */
extern void *nvml_device;

void nvml_open(const struct card *card);
void nvml_close(void);
/* Its address is NULL if the library is missing, lacks the function, or does not know the card. */
union nvml_function nvml_find(const char *name);
/* For the functions that give one number of a card; NAN if they fail. */
double nvml_number(const char *name);
double nvml_number_of(const char *name, int which);
