#pragma once

#include "harness/suite/gpu/pattern.h"

/* Writes a pattern into the host's memory, as gpu_fill does into the card's. */
void host_fill(void *buffer, size_t bytes, enum pattern pattern, uint32_t seed);
