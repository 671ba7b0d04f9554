#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a kernel's code would let it wait for. Each includes those before. */
enum waiting {
    WAITS_NEVER,
    /* It has atomics or fences, as many kernels do that wait for nothing. */
    WAITS_ON_CARD,
    /* It reads volatile memory, or its code is unknown. */
    WAITS_FOR_HOST,
};

struct module_facts {
    /* The most of any of its functions. */
    enum waiting waiting;
    bool has_managed_variable;
};

/* Takes a cubin, and remembers each of its kernels. */
struct module_facts waiting_read_module(const void *bytes, size_t size);
/* By the hash of the kernel's mangled name, once its module has been read. */
enum waiting waiting_of(uint64_t name_hash);
