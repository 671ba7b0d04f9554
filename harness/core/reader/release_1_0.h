#pragma once

/* Release 1.0 wrote no `doubts`, `metric`, `subject` and `control` columns. They are worked out
 * here from what its runs do hold, so that nothing else need know of such runs. */

#include "harness/core/store/run.h"

/* Whether the run's doubts can be known only from its points. */
bool lacks_doubts(const struct run *run);
/* These leave alone the files that already have the column. */
void derive_doubts(struct run *run);
/* After derive_doubts, for points that were not read. */
void derive_from_skimmed(struct run *run, const char *experiment, doubt_set doubts);
void derive_metrics(struct table *columns);
void derive_subjects(struct run *run);
/* Finds each ratio's control among the points. A ratio that is no quotient of two points gets
 * none. */
void derive_controls(struct run *run);

/* Replaces those of the release's descriptions that make no sense alone, unless they were
 * edited. */
void reword_descriptions(struct table *summary);
/* The release's "FP16" would pass for the card's ceiling, which is that of the tensor cores. */
void reword_headlines(struct table *summary);
