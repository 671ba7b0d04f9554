#pragma once

/* The sets of rules. Each adds its findings. */

#include "harness/profiler/rules/replay.h"

/* A smaller copy costs its latency rather than its bytes, whatever the memory. */
enum { SMALL_COPY_BYTES = 64 * 1024 };

/* Programmatic dependent launch needs compute capability 9.0, and launches that the user writes. */
static inline bool can_launch_dependents(const struct capture *capture)
{
    return capture->card.architecture >= 90 && !capture->is_python;
}

/* These come first, and the rest leave out what they have explained. */
void judge_libraries(struct replay *replay);
void judge_fusion(struct replay *replay);
void judge_graphs(struct replay *replay);
void judge_host(struct replay *replay);

/* These give the seconds that their cures save together. */
struct estimate judge_kernels(struct diagnosis *diagnosis, const struct rates *rates);
struct estimate judge_copies(struct diagnosis *diagnosis, const struct rates *rates);
/* `busy_s` is the card's work once the other cures are made, behind which the host's can hide. */
struct estimate judge_gaps(struct diagnosis *diagnosis, const struct rates *rates, double busy_s);
