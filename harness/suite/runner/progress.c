#include "harness/suite/runner/progress.h"

#include "harness/core/base/clock.h"
#include "harness/core/base/text_table.h"

#include <math.h>

enum { BAR_WIDTH = 24 };

struct progress progress_start(double total)
{
    return (struct progress){.total = total, .start_seconds = clock_seconds()};
}

void progress_advance(struct progress *progress, double work, const char *activity)
{
    progress->done += work;
    const double now = clock_seconds();
    if (now - progress->drawn_seconds < 0.1 || !is_terminal(stderr))
        return;
    const double share = fmin(1, progress->done / progress->total);
    /* The second added to both sides keeps the first estimates near the expected pace. */
    const double pace = (now - progress->start_seconds + 1) / (progress->done + 1);
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < share * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %3.0f%%  %.0f s left  %.32s\033[K", bar, 100 * share,
            ceil(pace * (1 - share) * progress->total), activity);
    progress->drawn_seconds = now;
    progress->visible = true;
}

void progress_clear(struct progress *progress)
{
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
}
