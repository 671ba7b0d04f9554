#pragma once

/* The programs of the prediction experiment. The counts in a description come from the source, by
 * the rules that the manual gives to users, and must never be changed to fit a measurement. */

#include "bench/common/task.h"
#include "harness/core/model/workload.h"

enum program_size { SMALL, MEDIUM, LARGE, PROGRAM_SIZES };

/* What a division, root, exp, log or sine counts as. In FP64, a division or root counts as the
 * second, and the others as the third; a lone addition or multiplication is 2 there. */
enum { FUNCTION_FLOP = 20, FP64_DIVISION_FLOP = 25, FP64_FUNCTION_FLOP = 60 };

/* A count of `each` for every item, plus `more`. */
struct extent {
    double each, more;
};

struct NAMED_FIELDS program {
    /* 0 for a size that does not run. */
    size_t items[PROGRAM_SIZES];

    /* The description. `pair_` counts are for each pair of items. */
    double flop, pair_flop, reread_bytes, pair_reread_bytes;
    struct extent bytes;
    double gathers, gather_bytes, table_bytes_each, atomics, atomic_addresses;
    enum number_type type;
    bool tensor, private_atomics, pageable;
    /* 0 means the default: TASK_THREADS for `threads`, and 1 for the others. */
    unsigned steps, thread_items, stride, branch_paths, threads;

    /* The arrays, in elements. */
    struct extent reals_in, words_in, out;
    const void *(*kernel)(void);
    /* Optional. */
    cpu_version *on_cpu;
    struct check check;
};

/* In the order of the experiment's `program` axis. A held-out program whose time has been used to
 * change the model moves to the shaping ones, and a new one takes its place. */
enum { TEXTBOOK_PROGRAMS = 6, SHAPING_PROGRAMS = 21, HELD_OUT_PROGRAMS = 18 };
extern const struct program textbook_programs[TEXTBOOK_PROGRAMS],
    shaping_programs[SHAPING_PROGRAMS], held_out_programs[HELD_OUT_PROGRAMS];

const struct program *program_at(size_t index);
bool program_is_held_out(size_t index);

struct task program_task(const struct program *program, enum program_size size, uint32_t seed);
/* What a user would tell `advise` of that task. */
struct workload program_workload(const struct program *program, enum program_size size,
                                 bool round_trip);
