#pragma once

/* The CPU side of the machine. */

#include "harness/core/model/card.h"

#include <sched.h>
#include <stdbool.h>

struct host {
    char cpu_name[128];
    /* The cores that the affinity mask and the container's quota both permit. */
    unsigned cores;
    /* The machine's memory, or the job's limit if that is less. */
    size_t memory_bytes;
    /* NAN where the card has no node, or the process may not run on it. */
    double numa_node;
    /* The most that the PCIe port above the card can do; NAN where the system shows none. */
    double slot_width, slot_generation;
    cpu_set_t permitted, near_card;
};

/* `root` is what comes before /proc and /sys: empty, except in tests. */
struct host host_describe(const char *root, const char *card_pci_address);

/* Binds the thread to the cores near the card, or to all permitted ones. That binds its memory too,
 * which is placed on the node of the thread that first touches it. */
void host_bind(const struct host *host, bool near_card);
/* Binds the thread to the nth permitted core. Under a quota it stays free, since other jobs would
 * choose the same cores. */
void host_take_core(const struct host *host, unsigned nth);

/* Where Linux manages the card's memory, as on GH200 and GB10, it fills what nobody uses with the
 * page cache, and gives that back on demand. The driver's `unused_bytes` leave it out. */
size_t host_card_free_bytes(const char *root, const struct card *card, size_t unused_bytes);
