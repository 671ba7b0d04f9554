#pragma once

/* The stand-in's buffers of records. As in CUPTI, one comes back only once all its work has ended.
 */

#include <stddef.h>
#include <stdint.h>

uint64_t records_now_ns(void);
/* Kernels leave none while their tracing is off. */
void records_add(const void *record, size_t bytes, uint64_t end_ns);
